from __future__ import annotations

import click

from elog2xslt.cli.common import load_program, output_option, write_output


@click.command("compile")
@click.argument("wrapper")
@output_option
def command(wrapper: str, output: str | None) -> None:
    """Compile a wrapper to one self-contained XSLT 1.0 stylesheet."""
    from elog2xslt.backends.xslt.stylesheet import portable_stylesheet

    stylesheet = portable_stylesheet(load_program(wrapper))
    for warning in stylesheet.warnings:
        click.echo(str(warning), err=True)
    write_output(output, stylesheet.text)
