"""Write a web wrapper once, as Elog rules or a DEiXTo pattern; run it here, or compile it to XSLT 1.0.

Everything that this module does not export is internal.
"""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from elog2xslt.compiler.diagnostics import Error, WrapperError
    from elog2xslt.runtime.pages import PageError
    from elog2xslt.wrapper import ExtractionWarning, Result, Wrapper, load, loads

__all__ = ["Error", "ExtractionWarning", "PageError", "Result", "Wrapper", "WrapperError", "load", "loads"]

# Each command imports this package, and most need only a part of it.
_HOMES = {"Error": "compiler.diagnostics", "WrapperError": "compiler.diagnostics", "PageError": "runtime.pages"}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_HOMES.get(name, 'wrapper')}"), name)

    def __dir__() -> list[str]:
        return __all__
