"""Writes tables to any database that SQLAlchemy knows."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import date
from typing import Any

from elog2xslt.compiler.diagnostics import Error
from elog2xslt.runtime.extras import extra
from elog2xslt.runtime.output.tables import ID, Table, has_foreign_key

with extra("sql", "writing to a database URL"):
    import sqlalchemy as sql

_TYPES: dict[str, Any] = {
    "text": sql.UnicodeText,
    "number": sql.Double,
    "integer": sql.BigInteger,
    "boolean": sql.Boolean,
    "date": sql.Date,
}


@contextmanager
def transaction(url: str, tables: list[Table]) -> Iterator[Alchemy]:
    try:
        address = sql.make_url(url)
        name = address.difference_update_query(["password"]).render_as_string(hide_password=True)
    except (sql.exc.ArgumentError, ValueError):
        raise Error("-o: this is not a database URL, such as postgresql://user:password@host/database") from None
    try:
        with ExitStack() as cleanup:
            try:
                engine = sql.create_engine(address)
            except ImportError as error:
                raise Error(f"{name}: the database's driver, {error.name or error}, is not installed") from None
            cleanup.callback(engine.dispose)
            connection = cleanup.enter_context(engine.begin())
            if engine.dialect.name == "sqlite":
                connection.exec_driver_sql("BEGIN")  # Its driver would let DROP TABLE go before the transaction.
            yield Alchemy(name, connection, tables)
    except sql.exc.SQLAlchemyError as error:
        cause = str(getattr(error, "orig", None) or error).strip().splitlines()[0]
        raise Error(f"{name}: cannot write the database: {cause}") from None


class Alchemy:
    def __init__(self, name: str, connection: sql.Connection, tables: list[Table]) -> None:
        self.name = name
        self._connection = connection
        self._tables: dict[Table, sql.Table] = {}
        metadata = sql.MetaData()
        for table in tables:
            made = sql.Table(
                table.name, metadata, sql.Column(ID, sql.BigInteger, primary_key=True, autoincrement=False)
            )
            self._tables[table] = made
            for parent, column in table.parents.items():
                keys = [sql.ForeignKey(self._tables[parent].c[ID])] if has_foreign_key(table, parent) else []
                made.append_column(sql.Column(column, sql.BigInteger, *keys))
            for column, kind in table.columns.values():
                made.append_column(sql.Column(column, _TYPES[kind]))

    def table_names(self) -> list[str]:
        return sql.inspect(self._connection).get_table_names()

    def column_names(self, name: str) -> list[str] | None:
        inspector = sql.inspect(self._connection)
        return [each["name"] for each in inspector.get_columns(name)] if inspector.has_table(name) else None

    def drop(self, name: str) -> None:
        sql.Table(name, sql.MetaData()).drop(self._connection)

    def create(self, table: Table) -> None:
        self._tables[table].create(self._connection)

    def last_id(self, table: Table) -> int:
        return self._connection.scalar(sql.select(sql.func.max(self._tables[table].c[ID]))) or 0

    def insert(self, table: Table, rows: list[list[Any]]) -> None:
        names, dates = table.column_names, [name for name, kind in table.columns.values() if kind == "date"]
        named = [dict(zip(names, row, strict=True)) for row in rows]
        for row in named:
            row.update({name: date.fromisoformat(row[name]) for name in dates if row[name]})
        self._connection.execute(self._tables[table].insert(), named)
