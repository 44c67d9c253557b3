"""What the commands share: loading a wrapper, reading a page, and writing a file whole or not at all."""

from __future__ import annotations

import os
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, TypeVar

import click

from elog2xslt.compiler import ir
from elog2xslt.compiler.diagnostics import Error

_Command = TypeVar("_Command", bound=Callable[..., Any])

output_option = click.option("-o", "--output", metavar="FILE", help="Write here, not to standard output.")


def limit_options(command: _Command) -> _Command:
    """Adds `max_page_size`, in bytes, and `max_nesting`: the arguments of `Limits`."""
    from elog2xslt.runtime.pages import Limits

    size = click.option(
        "--max-page-size",
        type=click.FloatRange(0, 1e6, min_open=True),
        default=Limits.max_bytes // 10**6,
        callback=lambda _context, _option, megabytes: int(megabytes * 10**6),
        show_default=True,
        metavar="MB",
        help="Refuse a larger page.",
    )
    nesting = click.option(
        "--max-nesting",
        type=click.IntRange(1),
        default=Limits.max_depth,
        show_default=True,
        metavar="N",
        help="Refuse a page whose elements nest deeper.",
    )
    return size(nesting(command))


def load_program(wrapper: str) -> ir.Program:
    """Compiles the wrapper and shows its warnings."""
    from elog2xslt.compiler.frontend import compile_file

    program = compile_file(wrapper)
    for warning in program.warnings:
        click.echo(str(warning), err=True)
    return program


def read_page(file: str, max_bytes: int) -> bytes:
    """A file, or `-` for standard input. One byte past the limit is read, so that parsing refuses the page."""
    try:
        with click.open_file(file, "rb") as stream:
            content: bytes = stream.read(max_bytes + 1)
    except OSError as error:
        raise Error(f"{file}: cannot read the page: {error.strerror}") from None
    return content


@contextmanager
def open_output(file: str | None) -> Iterator[BinaryIO]:
    """Standard output, or a file that takes the old one's place only if the block ends without an error."""
    if file in (None, "-"):
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    target = Path(str(file))
    try:
        if target.exists() and not target.is_file():
            with target.open("wb") as device:
                yield device
            return
        target = target.resolve()
        draft = target.with_name(f".{target.name}.{os.getpid()}.part")
        try:
            with draft.open("wb") as stream:
                yield stream
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise Error(f"{file}: cannot write the output: {error.strerror}") from None


def write_output(file: str | None, content: str | bytes) -> None:
    with open_output(file) as stream:
        stream.write(content.encode() if isinstance(content, str) else content)
