from __future__ import annotations

import json
from pathlib import Path

import click

from elog2xslt.cli.common import limit_options, load_program, output_option, read_page, write_output
from elog2xslt.compiler.diagnostics import Error
from elog2xslt.runtime.engines import ENGINES, Page, make_engine
from elog2xslt.runtime.output.instances import check_multiplicities, flattened
from elog2xslt.runtime.output.records import RecordWriter
from elog2xslt.runtime.output.report import Report
from elog2xslt.runtime.output.xml import XmlWriter
from elog2xslt.runtime.pages import Limits


@click.command("run")
@click.argument("wrapper")
@click.argument("inputs", metavar="[INPUT]...", nargs=-1)
@output_option
@click.option("--format", "format_", type=click.Choice(["xml", "json"]))
@click.option("--url", default="")
@click.option("--engine", type=click.Choice(list(ENGINES)), default="libxslt")
@limit_options
def command(
    wrapper: str,
    inputs: tuple[str, ...],
    output: str | None,
    format_: str | None,
    url: str,
    engine: str,
    max_page_size: int,
    max_nesting: int,
) -> None:
    """Run a wrapper on pages."""
    program = load_program(wrapper)
    runner, report = make_engine(program, engine), Report()
    files = [
        str(file)
        for name in inputs or ("-",)
        for file in (sorted(Path(name).rglob("*.htm*")) if Path(name).is_dir() else [name])
    ]
    instances, failures = [], 0
    for file in files:
        try:
            root = runner.apply(Page(read_page(file, max_page_size), url, None, Limits(max_page_size, max_nesting)))
        except Error as error:
            click.echo(f"{file}: {str(error).removeprefix(f'{file}: ')}", err=True)
            failures += 1
            continue
        check_multiplicities(program, root, report)
        instances += [*flattened(program, root)]
    if failures == len(files):
        raise click.exceptions.Exit(1)
    if (format_ or ("json" if (output or "").lower().endswith(".json") else "xml")) == "json":
        text = json.dumps(RecordWriter(program).to_dict(instances, report), ensure_ascii=False, indent=2) + "\n"
    else:
        text = "".join(XmlWriter(program).document(instances))
    write_output(output, text)
    for message in report.messages():
        click.echo(f"warning: {message}", err=True)
    raise click.exceptions.Exit(3 if failures else 0)
