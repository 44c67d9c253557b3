"""Timing, and printing tables."""

from __future__ import annotations

import gc
import os
import platform
import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path


@dataclass(frozen=True)
class Options:
    cases: tuple[Path, ...] = ()
    only: str = ""
    seconds: float = 1.5


def best_times(runs: Mapping[str, Callable[[], object]], seconds: float, rounds: int = 3) -> dict[str, float]:
    """Each one's least CPU time in at least `rounds` runs. They take turns, so that a change in load meets them all."""
    best = dict.fromkeys(runs, float("inf"))
    deadline = time.process_time() + seconds
    gc.collect()
    while rounds > 0 or time.process_time() < deadline:
        for name, run in runs.items():
            start = time.process_time()
            run()
            best[name] = min(best[name], time.process_time() - start)
        rounds -= 1
    return best


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1000:,.{2 if seconds < 0.01 else 1 if seconds < 0.1 else 0}f} ms"


def table(headings: Iterable[str], rows: Iterable[Iterable[object]]) -> None:
    """Prints each row as soon as it is known."""
    names = list(headings)
    print(f"| {' | '.join(names)} |\n|{'---|' * len(names)}")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
    print()


def machine() -> str:
    libraries = ", ".join(f"{name} {version(name)}" for name in ("lxml", "turbohtml", "selectolax"))
    system = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores"
    return f"{system}, Python {platform.python_version()}, {libraries}"
