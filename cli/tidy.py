from __future__ import annotations

import click

from elog2xslt.cli.common import limit_options, output_option, read_page, write_output
from elog2xslt.runtime.pages import Limits, PageError, tidy


@click.command("tidy")
@click.argument("page")
@output_option
@limit_options
def command(page: str, output: str | None, max_page_size: int, max_nesting: int) -> None:
    """Write a page as well-formed XML: the tree that `run` sees. PAGE is a file or `-`."""
    try:
        xml = tidy(read_page(page, max_page_size), limits=Limits(max_page_size, max_nesting))
    except PageError as error:
        raise PageError(f"{page}: {error}") from None
    write_output(output, xml)
