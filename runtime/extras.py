"""Tells users which extra a feature needs."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from elog2xslt.compiler.diagnostics import Error


@contextmanager
def extra(name: str, feature: str) -> Iterator[None]:
    """Goes around the imports of an extra's packages."""
    try:
        yield
    except ModuleNotFoundError as error:
        remedy = f"""in elog2xslt's source folder, run: pip install ".[{name}]\""""
        raise Error(f"{feature} needs the `{name}` extra ({error.name} is not installed); {remedy}") from None
