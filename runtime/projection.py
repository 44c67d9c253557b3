"""Cuts a page down to the subtrees that a wrapper can read, before it is carried over to lxml."""

from __future__ import annotations

import turbohtml

from elog2xslt.compiler import ir
from elog2xslt.compiler.analysis.confinement import confinement
from elog2xslt.runtime.turbo.code import Unsupported
from elog2xslt.runtime.turbo.selectors import for_css


def kept_selector(program: ir.Program) -> str | None:
    """Selects the roots of those subtrees. None where the wrapper may read any part of the page."""
    found = confinement(program)
    if found is None:
        return None
    try:
        roots = for_css(found.roots, "document").below
    except Unsupported:
        return None
    return f"{roots},table:has(> :is({roots}), > * > :is({roots}))" if found.whole_tables else roots


def projected(document: turbohtml.Document, selector: str) -> turbohtml.Document:
    if document.root is not None and not document.root.matches(selector):
        document.root.prune(selector)
    return document
