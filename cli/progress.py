"""What `run` tells on standard error: a bar on a terminal, failures, and the closing summary."""

from __future__ import annotations

import sys
import time
from typing import TYPE_CHECKING

import click

from elog2xslt.runtime.run.tally import Tally

if TYPE_CHECKING:
    from rich.progress import Progress

_QUIET_START = 0.5
"""Seconds. A short run shows no bar, and does not pay for importing one."""


class Display:
    def __init__(self, *, has_bar: bool, total: int | None) -> None:
        self._has_bar = has_bar
        self._total = total
        self._started = time.monotonic()
        self._bar: Progress | None = None

    def failure(self, name: str, cause: str) -> None:
        if self._bar:
            self._bar.console.out(f"{name}: {cause}", highlight=False)
        else:
            click.echo(f"{name}: {cause}", err=True)

    def update(self, tally: Tally) -> None:
        sys.stdout.buffer.flush()  # Records reach a pipe while the next page is awaited.
        if not self._has_bar or time.monotonic() - self._started < _QUIET_START:
            return
        self._bar = self._bar or _started_bar()
        done = tally.pages + tally.failures
        total = done + tally.waiting + 1 if tally.waiting else self._total
        if tally.bounds.max_pages:
            total = min(total or tally.bounds.max_pages, tally.bounds.max_pages)
        self._bar.update(self._bar.task_ids[0], completed=done, total=total, description=counts(tally))

    def close(self) -> None:
        if self._bar:
            self._bar.stop()


def _started_bar() -> Progress:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TimeElapsedColumn

    columns = BarColumn(), TimeElapsedColumn(), "{task.description}"
    bar = Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False, redirect_stderr=False)
    bar.add_task("", total=None)
    bar.start()
    return bar


def counts(tally: Tally) -> str:
    figures = {"page": tally.pages, "record": tally.records, **({"failure": tally.failures} if tally.failures else {})}
    return ", ".join(f"{count:,} {noun}{'s' * (count != 1)}" for noun, count in figures.items())


def summary(tally: Tally, unmatched: list[str], file: str | None) -> str:
    parts = [counts(tally)]
    parts += [f"written to {file}"] if file else []
    parts += [f"limited by {' and '.join(sorted(tally.limits_met))}"] if tally.limits_met else []
    parts += [f"never matched: {', '.join(unmatched)}"] if unmatched else []
    return "; ".join(parts)
