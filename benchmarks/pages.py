"""Generated pages. The same arguments give the same bytes."""

from __future__ import annotations

from collections.abc import Iterable
from random import Random

_WORDS = "amber birch cedar delta ember fjord grove heath inlet juniper kelp larch moss north oak pine".split()  # noqa: SIM905


def words(seed: int, count: int) -> str:
    return " ".join(Random(seed).choices(_WORDS, k=count))


def document(body: Iterable[str], *, menu_links: int = 0) -> bytes:
    """`menu_links` sizes the menus, styles and scripts that real pages have around their content."""
    menu = "".join(
        f'<li class="menu-item"><a href="/c/{n}"><span>{words(n, 2)}</span></a></li>\n' for n in range(menu_links)
    )
    style = "".join(f".c{n} {{ margin: {n}px; color: #333 }}\n" for n in range(menu_links))
    script = "".join(f"track({n}, 'view');\n" for n in range(menu_links))
    return (
        f'<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8"><title>Shop</title><style>{style}</style></head>'
        f"<body><nav><ul>{menu}</ul></nav>\n<main>{''.join(body)}</main>\n"
        f"<footer><ul>{menu}</ul></footer><script>{script}</script></body></html>"
    ).encode()


def product(n: int) -> str:
    return f"""<article class="product card">
  <a class="photo" href="/p/{n}"><img src="/img/{n}.jpg" alt=""></a>
  <h3><a href="/p/{n}">{words(n, 4)}</a></h3>
  <div class="offer"><p class="price">£{n % 90 + 5}.{n % 100:02}</p>
  <p class="stock"><i class="icon"></i> {n % 20} in stock</p></div>
</article>
"""


def listing(records: int, *, menu_links: int = 0) -> bytes:
    return document(map(product, range(records)), menu_links=menu_links)


def long_article(sections: int) -> bytes:
    """One product above a great deal of prose."""
    prose = (
        f'<section id="s{n}"><h2>{words(n, 3)}</h2><p>{words(n, 30)} <a href="/w/{n}">{words(n, 2)}</a> '
        f"<em>{words(n, 3)}</em> {words(-n, 30)}<sup><a href='#n{n}'>[{n}]</a></sup></p></section>\n"
        for n in range(sections)
    )
    return document([product(1), *prose], menu_links=200)


def auction(records: int) -> bytes:
    """A table for each lot between two landmarks, as in the Lixto paper."""
    lots = "".join(
        f'<table class="lot"><tr><td><img src="new.gif"></td><td class="what"><a href="/i/{n}">{words(n, 4)}</a></td>'
        f'<td class="price"><b>{"$£"[n % 2]}{n + 3}.50</b></td><td class="bids">{n % 17}</td>'
        f'<td class="ends">Jun-28 23:{n % 60:02}</td></tr></table>\n'
        for n in range(records)
    )
    heading = "<table><tr><td>Status</td><td>Current items</td><td>Price</td><td>Bids</td><td>Ends</td></tr></table>"
    ending = '<img src="/pics/spacer.gif"><table><tr><td>For more items</td></tr></table>'
    return document([f"<center>{heading}{lots}{ending}</center>"], menu_links=40)


def adverts(records: int) -> bytes:
    """Records whose fields are only to be had from running text."""
    return document(
        (
            f'<div class="advert"><p>Ref. AB-{n:05}: {words(n, 8)}, {n % 5 + 1} rooms, {40 + n % 90} m², '
            f"€{900 + n}.00 a month from 2025-{n % 12 + 1:02}-01. Write to agent{n}@example.org or ring "
            f"+44 20 7946 {n % 1000:04}.</p></div>\n"
            for n in range(records)
        ),
        menu_links=40,
    )
