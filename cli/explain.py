from __future__ import annotations

import click

from elog2xslt.cli.common import limit_options, load_program, read_page, write_output
from elog2xslt.runtime.engines import Page
from elog2xslt.runtime.explaining.report import explanation
from elog2xslt.runtime.explaining.trace import Trace, entry_named
from elog2xslt.runtime.fetch.sources import FetchOptions, is_url
from elog2xslt.runtime.pages import Limits, PageError

url_option = click.option("--url", default="", metavar="URL", help="The address of a saved page.")
document_option = click.option(
    "--document", metavar="PATTERN", help="Read the page as this document pattern, not as the start page."
)


def load_page(name: str, url: str, limits: Limits) -> Page:
    """A file, `-` or a URL."""
    if not is_url(name):
        return Page(read_page(name, limits.max_bytes), url, None, limits)
    from elog2xslt.runtime.fetch.http import fetch

    try:
        document = fetch(name, FetchOptions(max_bytes=limits.max_bytes))
    except PageError as error:
        raise PageError(f"{name}: {error}") from None
    return Page(document.content, url or document.url, document.encoding, limits)


@click.command("explain")
@click.argument("wrapper")
@click.argument("page", required=False)
@url_option
@document_option
@limit_options
def command(
    wrapper: str, page: str | None, url: str, document: str | None, max_page_size: int, max_nesting: int
) -> None:
    """Show how a wrapper is compiled, or what each atom keeps on a page.

    Alone: the patterns and their kinds, strata and recursion, where the wrapper runs, and each rule's binding order
    and XPath. With PAGE (a file, `-` or a URL): the candidates left after each atom, why an atom keeps none, and the
    near misses of tree patterns.
    """
    if page is None and (url or document):
        raise click.UsageError("--url and --document need a PAGE")
    program = load_program(wrapper)
    trace = None
    if page is not None:
        entry, loaded = entry_named(program, document), load_page(page, url, Limits(max_page_size, max_nesting))
        try:
            trace = Trace(program, loaded, entry)
        except PageError as error:
            raise PageError(f"{page}: {error}") from None
    write_output(None, "".join(f"{line}\n" for line in explanation(program, trace)))
