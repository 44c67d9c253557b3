"""Reads a wrapper of either language from a file or from text."""

from __future__ import annotations

import codecs
import re
from os import PathLike
from pathlib import Path

from elog2xslt.compiler import ir
from elog2xslt.compiler.diagnostics import Diagnostic, Error, Source, Span, fault
from elog2xslt.compiler.elog import terms
from elog2xslt.compiler.elog.lower import lower
from elog2xslt.compiler.names import NOT_XML

MAX_BYTES = 2_000_000


def compile_file(file: str | PathLike[str]) -> ir.Program:
    path = Path(file)
    return compile_text(decode(read_bytes(path), str(path)), str(path), path.parent)


def compile_text(text: str, name: str = "<wrapper>", folder: Path | None = None) -> ir.Program:
    """Compiles Elog. Pattern files that it names are looked for in `folder`."""
    source = Source(name, re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff")))
    if len(source.text) > MAX_BYTES:
        raise Error(f"{name}: the wrapper is larger than {MAX_BYTES:,} bytes")
    if found := NOT_XML.search(source.text):
        message = f"the wrapper holds the control character U+{ord(found[0]):04X}"
        raise fault(Span(source, found.start(), found.end()), message, "a wrapper is a text file, saved as UTF-8")

    def read_tree(file: terms.Text, _warnings: list[Diagnostic]) -> ir.TreeNode:
        raise fault(file.span, f"cannot read {(folder or Path()) / file.text}", "write the pattern inline")

    return lower(source, read_tree)


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as stream:
            data = stream.read(MAX_BYTES + 1)
    except OSError as error:
        raise Error(f"{path}: cannot read the wrapper: {error.strerror}") from None
    if len(data) > MAX_BYTES:
        raise Error(f"{path}: the wrapper is larger than {MAX_BYTES:,} bytes")
    return data


def decode(data: bytes, name: str) -> str:
    """Elog is UTF-8, or UTF-16 with a byte-order mark. Nothing in it could name another encoding."""
    encoding = "utf-16" if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8"
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        before = len(data[: error.start].decode(encoding, "replace"))
        span = Span(Source(name, data.decode(encoding, "replace")), before, before + 1)
        raise fault(span, f"the wrapper is not {encoding.upper()} text", "save it as UTF-8") from None
