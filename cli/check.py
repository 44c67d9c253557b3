from __future__ import annotations

import click

from elog2xslt.cli.common import load_program
from elog2xslt.compiler.diagnostics import Error


@click.command("check")
@click.argument("wrappers", metavar="WRAPPER...", nargs=-1, required=True)
@click.option("--strict", is_flag=True, help="Fail on a warning too.")
def command(wrappers: tuple[str, ...], strict: bool) -> None:
    """Show all the errors and warnings in wrappers."""
    failed = False
    for wrapper in wrappers:
        try:
            failed |= bool(load_program(wrapper).warnings) and strict
        except Error as error:
            click.echo(str(error), err=True)
            failed = True
    raise click.exceptions.Exit(int(failed))
