"""Writes tables to an SQLite file."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from elog2xslt.compiler.diagnostics import Error
from elog2xslt.runtime.output.tables import ID, Table, has_foreign_key

_TYPES = {"text": "TEXT", "number": "REAL", "integer": "INTEGER", "boolean": "BOOLEAN", "date": "DATE"}


@contextmanager
def transaction(file: str) -> Iterator[Sqlite]:
    """If the block fails, the file is as it was, or is not made."""
    path = Path(file).absolute()
    is_unwanted = not path.exists()
    try:
        with closing(sqlite3.connect(path, isolation_level=None)) as connection:
            connection.execute("BEGIN IMMEDIATE")
            yield Sqlite(file, connection)
            connection.execute("COMMIT")
            is_unwanted = False
    except sqlite3.Error as error:
        raise Error(f"{file}: cannot write the database: {error}") from None
    finally:
        if is_unwanted and path.exists():
            path.unlink()


def _quoted(name: str) -> str:
    return '"{}"'.format(name.replace('"', '""'))


class Sqlite:
    def __init__(self, name: str, connection: sqlite3.Connection) -> None:
        self.name = name
        self._connection = connection

    def table_names(self) -> list[str]:
        return [name for (name,) in self._connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]

    def column_names(self, name: str) -> list[str] | None:
        found = self._connection.execute("SELECT name FROM pragma_table_info(?)", [name])
        return [column for (column,) in found] or None

    def drop(self, name: str) -> None:
        self._connection.execute(f"DROP TABLE {_quoted(name)}")

    def create(self, table: Table) -> None:
        columns = [f"{ID} INTEGER PRIMARY KEY"]
        for parent, name in table.parents.items():
            reference = f" REFERENCES {_quoted(parent.name)} ({ID})" if has_foreign_key(table, parent) else ""
            columns.append(f"{_quoted(name)} INTEGER{reference}")
        columns += [f"{_quoted(name)} {_TYPES[kind]}" for name, kind in table.columns.values()]
        self._connection.execute(f"CREATE TABLE {_quoted(table.name)} ({', '.join(columns)})")

    def last_id(self, table: Table) -> int:
        return self._connection.execute(f"SELECT max({ID}) FROM {_quoted(table.name)}").fetchone()[0] or 0

    def insert(self, table: Table, rows: list[list[Any]]) -> None:
        names, marks = ", ".join(map(_quoted, table.column_names)), ", ".join("?" * len(rows[0]))
        self._connection.executemany(f"INSERT INTO {_quoted(table.name)} ({names}) VALUES ({marks})", rows)
