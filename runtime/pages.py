"""Reads a page into the tree that a browser builds."""

import re
from dataclasses import dataclass
from functools import cache

import turbohtml

from elog2xslt.runtime.bridge import PageError, to_lxml, to_xml

__all__ = ["Limits", "PageError", "parse", "tidy", "to_lxml"]

# turbohtml stops nesting at 512 open elements. A few of those may be no ancestors: a table's, around stray content.
_TRUSTED_DEPTH = 500
_FORM_FEED_REFERENCE = r"&#(?:0*12(?![0-9])|[xX]0*[cC](?![0-9a-fA-F]))"


@dataclass(frozen=True)
class Limits:
    """The largest page that is read. `html` is the first level of nesting."""

    max_bytes: int = 100_000_000
    max_depth: int = 2000


_DEFAULT_LIMITS = Limits()


def parse(
    page: bytes | str, *, encoding: str | None = None, limits: Limits = _DEFAULT_LIMITS, ignore: tuple[str, ...] = ()
) -> turbohtml.Document:
    """The page's tree. `encoding` is the HTTP charset; the tags in `ignore` are unwrapped."""
    if _size(page) > limits.max_bytes:
        raise PageError(f"the page is larger than {limits.max_bytes:,} bytes; --max-page-size raises the limit")
    if isinstance(page, str):
        page = page.removeprefix("\ufeff")
    document = _parse(page, encoding)
    if _elements_below(min(limits.max_depth, _TRUSTED_DEPTH))(document):
        from elog2xslt.runtime.deep_pages import rebuild

        if not rebuild(document, page, limits.max_depth):
            raise PageError(
                f"the page's elements are nested more than {limits.max_depth:,} deep; --max-nesting raises the limit"
            )
    if _may_hold_form_feed(page, document):
        _space_form_feeds(document)
    if ignore and document.root is not None:
        document.root.strip_tags(",".join(map(_type_selector, ignore))).normalize()
    return document


def tidy(
    page: bytes | str, *, encoding: str | None = None, limits: Limits = _DEFAULT_LIMITS, ignore: tuple[str, ...] = ()
) -> bytes:
    """The page's tree as UTF-8 XML that any XSLT processor reads."""
    return to_xml(parse(page, encoding=encoding, limits=limits, ignore=ignore))


def _size(page: bytes | str) -> int:
    return len(page) if isinstance(page, bytes) or page.isascii() else len(page.encode(errors="replace"))


def _parse(page: bytes | str, encoding: str | None) -> turbohtml.Document:
    try:
        return turbohtml.parse(page, encoding=encoding, positions=False, allow_declarative_shadow_roots=False)
    except (LookupError, ValueError):
        if encoding is None:
            raise
        return _parse(page, None)  # Browsers ignore a charset that they do not know.


@cache
def _elements_below(depth: int) -> turbohtml.XPath:
    return turbohtml.XPath("/*" * (depth + 1))


def _type_selector(tag: str) -> str:
    return "".join(f"\\{ord(character):06x}" for character in tag)


def _may_hold_form_feed(page: bytes | str, document: turbohtml.Document) -> bool:
    if isinstance(page, str):
        return "\f" in page or bool(re.search(_FORM_FEED_REFERENCE, page))
    if b"\f" in page or (document.encoding or "").upper().startswith("UTF-16"):
        return True
    return bool(re.search(_FORM_FEED_REFERENCE.encode(), page))


def _space_form_feeds(document: turbohtml.Document) -> None:
    """A form feed is white space that XML cannot hold. Dropping it would join two words."""
    for node in document.descendants:
        if isinstance(node, turbohtml.Text):
            if "\f" in node.data:
                node.data = node.data.replace("\f", " ")
        elif isinstance(node, turbohtml.Element):
            for name in list(node.attrs):
                if "\f" in (value := node.attr(name) or ""):
                    node.attrs[name] = value.replace("\f", " ")
