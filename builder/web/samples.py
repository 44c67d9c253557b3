"""The sample pages that are open. They are read as `run` reads them, under the same guards."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from lxml import etree

from elog2xslt.compiler import ir
from elog2xslt.runtime import pages
from elog2xslt.runtime.engines import Page
from elog2xslt.runtime.fetch.fetcher import Fetcher
from elog2xslt.runtime.fetch.sources import Document, FetchOptions, Request, Source, is_url, local_file
from elog2xslt.runtime.pages import PageError

LIMITS = pages.Limits(max_bytes=20_000_000)
MAX_ELEMENTS = 100_000
_DOCTYPE = re.compile(rb"<!doctype\s+html(?!\s+public\s+.-//W3C//DTD HTML (?:[23]|4\.0 )[^>]*)", re.IGNORECASE)


@dataclass(eq=False)
class SamplePage:
    id: int
    document: Document
    read_as: str
    _trees: dict[tuple[str, ...], etree._ElementTree] = field(default_factory=dict)

    @property
    def url(self) -> str:
        return Page(b"", self.document.url).address

    @property
    def has_quirks(self) -> bool:
        """Whether a browser would lay it out in quirks mode, near enough."""
        return not _DOCTYPE.search(self.document.content, 0, 4096)

    def tree(self, ignored_tags: tuple[str, ...]) -> etree._ElementTree:
        if ignored_tags not in self._trees:
            content, encoding = self.document.content, self.document.encoding
            parsed = pages.parse(content, encoding=encoding, limits=LIMITS, ignore=ignored_tags)
            self._trees = {ignored_tags: pages.to_lxml(parsed, odd_names=True)}
        return self._trees[ignored_tags]


class Samples:
    def __init__(self) -> None:
        self.open: dict[int, SamplePage] = {}
        self._numbers = count(1)
        self._fetcher = Fetcher(FetchOptions(max_bytes=LIMITS.max_bytes, retries=1))

    def named(self, address: str, url: str = "") -> Source:
        """A file or a URL that the user gave."""
        return Request(address, home=address) if is_url(address) else local_file(Path(address).expanduser(), url=url)

    def find(self, source: Source) -> SamplePage | None:
        keys = {
            each: (each.document.key, each.document.source and each.document.source.key) for each in self.open.values()
        }
        return next((each for each, known in keys.items() if source.key in known), None)

    def add(self, source: Source, read_as: str = ir.START) -> SamplePage:
        if sample := self.find(source):
            sample.read_as = read_as
            return sample
        try:
            sample = SamplePage(next(self._numbers), self._fetcher.start(source).result(), read_as)
            if len(sample.document.content) > LIMITS.max_bytes:
                raise PageError(f"the builder shows pages of up to {LIMITS.max_bytes:,} bytes")
            if sum(1 for _ in sample.tree(()).iter()) > MAX_ELEMENTS:
                raise PageError(f"the builder shows pages of up to {MAX_ELEMENTS:,} elements")
        except PageError as error:
            # The builder has none of the flags that the message may go on to name.
            raise PageError(f"{source.name}: {re.sub('; --max-.*', '', str(error))}") from None
        self.open[sample.id] = sample
        return sample

    def close(self) -> None:
        self._fetcher.close()
