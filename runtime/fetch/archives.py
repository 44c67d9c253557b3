"""Reads the pages in WARC archives."""

from __future__ import annotations

import zlib
from collections.abc import Iterator
from contextlib import suppress
from email.message import Message
from pathlib import Path
from typing import Any

from elog2xslt.runtime import urls
from elog2xslt.runtime.extras import extra
from elog2xslt.runtime.fetch.sources import Archived, Document, Source, Unreadable, normalised
from elog2xslt.runtime.pages import PageError

with extra("warc", "reading a WARC archive"):
    from warcio.archiveiterator import ArchiveIterator  # type: ignore[import-untyped]
    from warcio.exceptions import ArchiveLoadFailed  # type: ignore[import-untyped]
    from warcio.statusandheaders import StatusAndHeadersParserException  # type: ignore[import-untyped]

_DAMAGE = (OSError, EOFError, zlib.error, ArchiveLoadFailed, StatusAndHeadersParserException)
_PAGE_TYPES = ("text/html", "application/xhtml+xml")
_MAX_REDIRECTS = 20


def documents(file: Path, max_bytes: int) -> Iterator[Source]:
    """The HTML pages that were served with status 200, in one pass."""
    found = False
    try:
        for record, _ in _responses(file):
            if _is_page(record):
                found = True
                try:
                    yield _document(record, max_bytes, None)
                except PageError as error:
                    yield Unreadable(_url(record), str(error))
        if not found:
            yield Unreadable(str(file), "the archive holds no HTML page")
    except _DAMAGE as error:
        yield Unreadable(str(file), _cause(error))


def indexed(file: Path) -> Iterator[Source]:
    """The same pages, for a wrapper that follows links: they lead to other pages of the archive."""
    index: dict[str, tuple[Path, int]] = {}
    pages: dict[str, Source] = {}
    try:
        for record, reader in _responses(file):
            key = normalised(_url(record))
            if key not in pages:
                if _is_page(record):
                    pages[key] = Archived(_url(record), index)
                index[key] = file, reader.get_record_offset()
    except _DAMAGE as error:
        pages[""] = Unreadable(str(file), _cause(error))
    yield from pages.values() or [Unreadable(str(file), "the archive holds no HTML page")]


def read_archived(page: Archived, max_bytes: int) -> Document:
    url = page.name
    for _ in range(_MAX_REDIRECTS + 1):
        if normalised(url) not in page.index:
            raise PageError("it is not in the archive")
        file, offset = page.index[normalised(url)]
        try:
            with file.open("rb") as stream:
                stream.seek(offset)
                record = next(ArchiveIterator(stream))
                if _status(record) == "200":
                    return _document(record, max_bytes, page)
        except _DAMAGE as error:
            raise PageError(_cause(error)) from None
        if not (_status(record).startswith("3") and (location := record.http_headers.get_header("Location"))):
            raise PageError(f"HTTP {_status(record)} in the archive")
        url = urls.resolve(location, url)
    raise PageError(f"more than {_MAX_REDIRECTS} redirects")


def _responses(file: Path) -> Iterator[tuple[Any, Any]]:
    with file.open("rb") as stream:
        reader, end = ArchiveIterator(stream), 0
        # Where a file is cut within a record's headers, warcio ends in silence or trips over a missing one.
        with suppress(AttributeError):
            for record in reader:
                if record.format == "warc" and not record.rec_headers.get_header("Content-Length"):
                    break
                if record.rec_type in ("response", "resource"):
                    yield record, reader
                after = reader.get_record_offset() + reader.get_record_length()
                if getattr(record.raw_stream, "limit", 0):
                    break
                end = after
        stream.seek(end)
        if stream.read(100).strip():
            raise EOFError(f"it is cut short or damaged after byte {end:,}")


def _url(record: Any) -> str:
    return str(record.rec_headers.get_header("WARC-Target-URI", ""))


def _status(record: Any) -> str:
    return str(record.http_headers.get_statuscode()) if record.http_headers else "200"


def _content_type(record: Any) -> Message:
    header = Message()
    header["Content-Type"] = (record.http_headers or record.rec_headers).get_header("Content-Type", "text/html")
    return header


def _is_page(record: Any) -> bool:
    return _status(record) == "200" and _content_type(record).get_content_type() in _PAGE_TYPES


def _document(record: Any, max_bytes: int, source: Archived | None) -> Document:
    content = record.content_stream().read(max_bytes + 1)
    if len(content) <= max_bytes:
        record.raw_stream.read(max_bytes)
        if getattr(record.raw_stream, "limit", 0) or _is_truncated(record):
            raise PageError("the archive holds only a part of this page")
    header = _content_type(record)
    return Document(
        content, _url(record), _url(record), header.get_content_charset(), header.get_content_type(), source
    )


def _is_truncated(record: Any) -> bool:
    headers = record.http_headers
    declared = (
        headers.get_header("Content-Length", "") if headers and not headers.get_header("Transfer-Encoding") else ""
    )
    is_short = declared.isdecimal() and 0 <= record.payload_length < float(declared)
    return bool(is_short or record.rec_headers.get_header("WARC-Truncated"))


def _cause(error: Exception) -> str:
    message = " ".join(str(error).split())
    if "multi-member gzip" in message:
        return "cannot read the archive: it is gzipped whole, not record by record; gunzip it first"
    detail = getattr(error, "strerror", None) or message[:120]
    return f"cannot read the archive: {detail}"
