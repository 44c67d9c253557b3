"""A record-and-fields task, as a wrapper and as code for each peer library.

The peers do the least that gives the right records on the page in hand: selectors are prepared once, each field costs
one query, and nothing is checked.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import frostwork
import parsel
import turbohtml
from selectolax.lexbor import LexborHTMLParser

Records = dict[str, list[dict[str, Any]]]
Scraper = Callable[[bytes], Records]


@dataclass(frozen=True)
class Field:
    name: str
    selector: str
    attribute: str | None = None
    regex: str | None = None
    """Its group `X` is the value."""
    many: bool = False


@dataclass(frozen=True)
class Task:
    record: str
    fields: tuple[Field, ...]
    encoding: str = "utf-8"
    """Peers are told it. The wrapper has to find it out."""

    def wrapper(self) -> str:
        rules = [f'item(S, X) <- page(_, S), subelem(S, css("{self.record}"), X).']
        for field in self.fields:
            path, found = f'css("{field.selector}")', "Y" if field.regex else "X"
            atoms = [
                f"subatt(S, {path}, {field.attribute}, {found})" if field.attribute else f"subelem(S, {path}, {found})"
            ]
            atoms += [f'subtext(Y, "{field.regex}", X)'] if field.regex else []
            rules.append(f"{field.name}(S, X) <- item(_, S), {', '.join(atoms)}.")
            rules += [f"@multiplicity {field.name} [0,*]."] if field.many else []
        return "\n".join(rules)

    def columns(self) -> list[tuple[str, str, str | None, Any, bool]]:
        return [(f.name, f.selector, f.attribute, f.regex and re.compile(f.regex).search, f.many) for f in self.fields]


def with_parsel(task: Task) -> Scraper:
    # XPath is faster here than `.css("b ::text")`, which makes a Selector of each text node.
    rows = parsel.css2xpath(task.record)
    columns = [
        (name, _xpath(parsel.css2xpath(css), attribute, many), not attribute, search, many)
        for name, css, attribute, search, many in task.columns()
    ]

    def scrape(page: bytes) -> Records:
        records = []
        for row in parsel.Selector(body=page, encoding=task.encoding).xpath(rows):
            record: dict[str, Any] = {}
            for name, xpath, is_text, search, many in columns:
                if many:
                    record[name] = row.xpath(xpath).getall()
                elif value := row.xpath(xpath).get():
                    value = " ".join(value.split()) if is_text else value
                    if value := (found := search(value)) and found["X"] if search else value:
                        record[name] = value
            records.append(record)
        return {"item": records}

    return scrape


def _xpath(elements: str, attribute: str | None, many: bool) -> str:
    return f"{elements}/@{attribute}" if attribute else f"{elements}/text()" if many else f"string({elements})"


def with_selectolax(task: Task) -> Scraper:
    columns = task.columns()

    def scrape(page: bytes) -> Records:
        records = []
        for row in LexborHTMLParser(page if task.encoding == "utf-8" else page.decode(task.encoding)).css(task.record):
            record: dict[str, Any] = {}
            for name, css, attribute, search, many in columns:
                if many:
                    record[name] = [node.attrs[attribute] if attribute else node.text() for node in row.css(css)]
                elif (node := row.css_first(css)) is not None:
                    value = node.attrs.get(attribute) if attribute else " ".join(node.text().split())
                    if value := (found := search(value)) and found["X"] if search else value:
                        record[name] = value
            records.append(record)
        return {"item": records}

    return scrape


def with_turbohtml(task: Task) -> Scraper:
    columns = task.columns()

    def scrape(page: bytes) -> Records:
        records = []
        for row in turbohtml.parse(page, encoding=task.encoding, positions=False).select(task.record):
            record: dict[str, Any] = {}
            for name, css, attribute, search, many in columns:
                if many:
                    record[name] = [node.attr(attribute) if attribute else node.text for node in row.select(css)]
                elif (node := row.select_one(css)) is not None:
                    value = node.attr(attribute) if attribute else " ".join(node.text.split())
                    if value := (found := search(value)) and found["X"] if search else value:
                        record[name] = value
            records.append(record)
        return {"item": records}

    return scrape


def with_frostwork(task: Task) -> Scraper:
    columns = task.columns()
    queries: dict[str, Any] = {}
    for name, css, attribute, _, many in columns:
        query = f"{css}::attr({attribute})" if attribute else f"{css} ::text"
        queries[name] = (query, "all") if many else query if attribute else (query, "join", "")
    schema = frostwork.Page().many("item", task.record, queries)

    def scrape(page: bytes) -> Records:
        records = schema.extract(page, encoding=task.encoding).value("item")
        for record in records:
            for name, _, attribute, search, many in columns:
                if not many:
                    value = record[name] if attribute else " ".join(record[name].split())
                    if value := (found := search(value or "")) and found["X"] if search else value:
                        record[name] = value
                    else:
                        del record[name]
        return {"item": records}

    return scrape


PEERS = {"parsel": with_parsel, "selectolax": with_selectolax, "turbohtml": with_turbohtml, "frostwork": with_frostwork}
