"""Reads example records from JSON or CSV."""

from __future__ import annotations

import codecs
import csv
import io
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from elog2xslt.builder.learning.occurrences import tidied
from elog2xslt.compiler.diagnostics import Error
from elog2xslt.compiler.ir.program import ValueType

MAX_BYTES = 2_000_000
MAX_FIELDS = 100
_FORM = 'examples read [{"title": "Emma", "price": "7.50"}, ...]'


class _Number(str):
    """A JSON number as it was written, since the page has `7.50` and not `7.5`."""

    __slots__ = ()


@dataclass(frozen=True)
class Examples:
    records: list[dict[str, list[str]]]
    """Each field's values: none where the record lacks it."""
    lists: frozenset[str]
    types: dict[str, ValueType]
    source: str = "examples"


def read_examples(file: str) -> Examples:
    try:
        with Path(file).open("rb") as stream:
            data = stream.read(MAX_BYTES + 1)
    except OSError as error:
        raise Error(f"{file}: cannot read the examples: {error.strerror}") from None
    if len(data) > MAX_BYTES:
        raise Error(f"{file}: the examples are larger than {MAX_BYTES:,} bytes; two or three records are enough")
    try:
        text = data.decode("utf-16" if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise Error(f"{file}:{line}: the examples are not UTF-8 text; save them as UTF-8") from None
    suffix = Path(file).suffix.lower()
    is_json = suffix in (".json", ".jsonl") or (suffix not in (".csv", ".tsv") and text.lstrip().startswith(("[", "{")))
    return examples_of(_json(text, file) if is_json else _csv(text, file), file)


def _json(text: str, file: str) -> Any:
    """A list, one record, JSON Lines, or what `run` writes."""
    decoder = json.JSONDecoder(parse_int=_Number, parse_float=_Number, parse_constant=str, strict=False)
    found, end = [], 0
    try:
        while (start := len(text) - len(text[end:].lstrip())) < len(text):
            value, end = decoder.raw_decode(text, start)
            found.append(value)
    except json.JSONDecodeError as error:
        raise Error(f"{file}:{error.lineno}:{error.colno}: bad JSON: {error.msg}\n  hint: {_FORM}") from None
    except RecursionError:
        raise Error(f"{file}: the JSON nests too deep\n  hint: {_FORM}") from None
    match found:
        case [list() as records]:
            return records
        case [dict() as only] if len(only) == 1 and isinstance(inner := next(iter(only.values())), list):
            return inner if inner and isinstance(inner[0], dict) else found
    return found


def _csv(text: str, file: str) -> list[dict[str, str]]:
    lines = text.count("\n")
    text = text.lstrip("\r\n")
    if text[:4].lower() == "sep=":
        delimiter, text = text[4:5] or ",", text.partition("\n")[2]
    else:
        # A title may stand above the names, with a blank line between.
        text = re.sub(r'\A(?:"[^"]*"|[^,;\t\r\n]*)[,;\t]*\r?\n[,;\t]*\r?\n(?=[^\r\n]+[,;\t].*\n.*\w)', "", text)
        delimiter = max(",;\t|", key=lambda mark: len(next(_rows(text, mark, file), (0, []))[1]))
    rows = _rows("\n" * (lines - text.count("\n")) + text, delimiter, file)  # so that lines keep their numbers
    names = [name.strip() for name in next(rows, (0, []))[1]]
    if repeated := [name for name in names if name and names.count(name) > 1]:
        raise Error(f"{file}: two columns are named `{repeated[0]}`")
    records = []
    for line, cells in rows:
        if any(cell.strip() and not name for name, cell in zip([*names, *[""] * len(cells)], cells, strict=False)):
            hint = f"the first row names the fields; put quotes around a value that holds `{delimiter}`"
            raise Error(f"{file}:{line}: a value stands in a column with no name\n  hint: {hint}")
        records.append({name: cell for name, cell in zip(names, cells, strict=False) if name})
    return records


def _rows(text: str, delimiter: str, file: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    try:
        yield from ((reader.line_num, cells) for cells in reader if "".join(cells).strip())
    except csv.Error as error:
        raise Error(f"{file}:{reader.line_num}: bad CSV: {error}") from None


def examples_of(rows: list[Any], source: str = "examples") -> Examples:
    if not rows:
        raise Error(
            f"{source}: there is no example record\n  hint: {_FORM}, or as a CSV, a row of names and then records"
        )
    records: list[dict[str, list[str]]] = []
    given: dict[str, list[Any]] = {}
    for number, row in enumerate(rows, 1):
        if not isinstance(row, dict):
            raise Error(f"{source}: example {number} is not a record\n  hint: {_FORM}")
        records.append({})
        for name, value in row.items():
            members = [each for each in (value if isinstance(value, list) else [value]) if each is not None]
            if not name.strip():
                raise Error(f"{source}: example {number} has a field with no name")
            if not all(isinstance(each, str) for each in members):
                hint = "a value is text as the page shows it, a number, or a list of those"
                raise Error(f"{source}: example {number}: `{name}` cannot be looked for in a page\n  hint: {hint}")
            records[-1][name] = [text for each in members if (text := tidied(each))]
            given.setdefault(name, []).extend(each for each in members if tidied(each))
        if not any(records[-1].values()):
            raise Error(f"{source}: example {number} has no value")
    if len(given) > MAX_FIELDS:
        raise Error(f"{source}: the examples have more than {MAX_FIELDS} fields")
    lists = frozenset(name for row in rows for name, value in row.items() if isinstance(value, list))
    numbers = [name for name, values in given.items() if values and all(isinstance(v, _Number) for v in values)]
    return Examples(records, lists, dict.fromkeys(numbers, "number"), source)
