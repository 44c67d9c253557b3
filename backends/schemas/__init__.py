"""What a wrapper's output looks like, as a DTD, an XML Schema or a JSON Schema."""

from __future__ import annotations

from elog2xslt.backends.schemas.dtd import dtd
from elog2xslt.backends.schemas.json_schema import json_schema
from elog2xslt.backends.schemas.xsd import xsd
from elog2xslt.compiler import ir

FORMATS = {"dtd": dtd, "xsd": xsd, "json": json_schema}


def schema(program: ir.Program, format: str) -> str:
    """It accepts the output of any run, on one page or many, that keeps every `@multiplicity`."""
    return FORMATS[format](program)
