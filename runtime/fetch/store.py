"""Keeps fetched pages in SQLite: for one run in a temporary file, or for good in a `--state` folder."""

from __future__ import annotations

import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from elog2xslt.compiler.diagnostics import Error

VERSION = 1
_SCHEMA = f"""
    BEGIN;
    CREATE TABLE responses (
        key TEXT PRIMARY KEY, url TEXT, status INTEGER, media_type TEXT, charset TEXT, is_private INTEGER,
        is_posted INTEGER, zlib_content BLOB
    );
    CREATE TABLE cookies (origin TEXT, name TEXT, url TEXT, header TEXT, PRIMARY KEY (origin, name));
    PRAGMA user_version = {VERSION};
    COMMIT;
"""


@dataclass(frozen=True, slots=True)
class Response:
    url: str
    status: int
    media_type: str
    charset: str | None
    is_private: bool
    is_posted: bool
    content: bytes = field(repr=False)
    headers: tuple[tuple[str, str], ...] = ()
    """Not stored."""


class Store:
    """Used by one thread at a time. Each page is committed at once, so a killed run loses none."""

    def __init__(self, folder: Path | None) -> None:
        self._name = f"{folder}: cannot use the state" if folder else "cannot keep pages in a temporary file"
        with self._reporting():
            if folder:
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)  # It holds cookies.
            file = folder / "pages.sqlite" if folder else ""
            self._database = sqlite3.connect(file, isolation_level=None, check_same_thread=False)
            (version,) = self._database.execute("PRAGMA user_version").fetchone()
            if version not in (0, VERSION):
                raise Error(f"{self._name}: it has version {version}, and this elog2xslt reads version {VERSION}")
            self._database.execute(f"PRAGMA journal_mode = {'WAL' if folder else 'OFF'}")
            self._database.execute("PRAGMA synchronous = NORMAL")
            if not version:
                self._database.executescript(_SCHEMA)

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError, zlib.error) as error:
            raise Error(f"{self._name}: {getattr(error, 'strerror', None) or error}") from None

    def get(self, key: str) -> Response | None:
        with self._reporting():
            row = self._database.execute("SELECT * FROM responses WHERE key = ?", [key]).fetchone()
            if row is None:
                return None
            _, url, status, media_type, charset, is_private, is_posted, content = row
            return Response(
                url, status, media_type, charset, bool(is_private), bool(is_posted), zlib.decompress(content)
            )

    def put(self, keys: set[str], page: Response) -> None:
        content = zlib.compress(page.content, 1)
        row = page.url, page.status, page.media_type, page.charset, page.is_private, page.is_posted, content
        with self._reporting():
            self._database.executemany("REPLACE INTO responses VALUES (?,?,?,?,?,?,?,?)", [(k, *row) for k in keys])

    def cookies(self) -> list[tuple[str, str]]:
        """Each `Set-Cookie` header, after the URL that sent it, oldest first."""
        with self._reporting():
            return self._database.execute("SELECT url, header FROM cookies ORDER BY rowid").fetchall()

    def put_cookie(self, origin: str, url: str, header: str) -> None:
        header = header.encode(errors="replace").decode()
        with self._reporting():
            self._database.execute("REPLACE INTO cookies VALUES (?,?,?,?)", [origin, header.split("=")[0], url, header])

    def close(self) -> None:
        self._database.close()
