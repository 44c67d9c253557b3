"""Runs the `elog2xslt` command inside the test's process, which saves starting Python each time."""

import sys
from unittest.mock import patch

import click
from click.testing import CliRunner

from elog2xslt.cli.main import main


@click.command()
def _through_main():
    main()


def elog2xslt(*words, stdin=None):
    """Gives click's `Result`: `exit_code`, `stdout`, `stderr`, and both streams in `output`."""
    with patch.object(sys, "argv", ["elog2xslt", *map(str, words)]):
        return CliRunner().invoke(_through_main, [], input=stdin, catch_exceptions=False)
