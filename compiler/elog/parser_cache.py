"""Keeps the parser's tables where Python keeps this package's bytecode. Building them is a sixth of a short run.

Lark's own cache is a pickle under a known name in the shared temporary folder, where another user could plant one.
"""

from __future__ import annotations

import os
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from importlib.util import cache_from_source
from pathlib import Path

import lark


def cached(build: Callable[[], lark.Lark], *inputs: str) -> lark.Lark:
    """`inputs` are all that the tables depend on."""
    digest = sha256(repr((lark.__version__, inputs)).encode()).hexdigest()[:16]
    path = Path(cache_from_source(Path(__file__).with_name(f"tables-{digest}.py")))
    with suppress(OSError, EOFError, pickle.UnpicklingError), path.open("rb") as stream:
        return lark.Lark.load(stream)
    parser = build()
    if not sys.dont_write_bytecode:
        unfinished = path.with_suffix(f".{os.getpid()}.pyc")
        with suppress(OSError):
            with unfinished.open("wb") as stream:
                parser.save(stream, exclude_options={"edit_terminals"})
            unfinished.replace(path)
    return parser
