"""Learning from the first two records of a page, beside autoscraper.

Each case is a folder with page.html and expected.json, whose first list holds the right records. Fields that are not
plain text are left out. A record counts if all its fields are right; "values" is the share of single values found.
"""

from __future__ import annotations

import json
import operator
import time
import warnings
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from unittest.mock import patch

from autoscraper import AutoScraper

import elog2xslt
from benchmarks.measure import Options, table
from elog2xslt.builder.learning.examples import examples_of
from elog2xslt.builder.learning.learner import learn
from elog2xslt.runtime import pages

Record = dict[str, str]

_SAMPLES = Path(__file__).parent.parent / "samples"
_EXAMPLES = 2


class _AutoScraper(AutoScraper):
    """autoscraper 1.1.14 finds nothing with Beautiful Soup 4.13 or later, where "" no longer matches an absent
    attribute. This gives it back its behaviour."""

    @staticmethod
    def _get_valid_attrs(item: object) -> dict[str, object]:
        return {name: value or False for name, value in AutoScraper._get_valid_attrs(item).items()}


def _records(data: object) -> list[Record]:
    """The first list of at least three objects, however deep."""
    if isinstance(data, list) and len(data) > _EXAMPLES and all(isinstance(each, dict) for each in data):
        return [{name: value for name, value in each.items() if isinstance(value, str) and value} for each in data]
    inner = data.values() if isinstance(data, dict) else data if isinstance(data, list) else ()
    return next(filter(None, map(_records, inner)), [])


def _ours(page: bytes, examples: list[Record]) -> list[Record]:
    tree = pages.to_lxml(pages.parse(page), odd_names=False)
    try:
        source = learn([tree], examples_of(examples)).source
    except elog2xslt.Error:
        return []
    return _records_of(elog2xslt.loads(source).extract(page).to_dict()["item"])


def _records_of(found: list[Record]) -> list[Record]:
    return [{name: value for name, value in record.items() if value} for record in found]


def _autoscraper(page: bytes, examples: list[Record], wanted: list[Record]) -> list[Record]:
    """It learns several rules for each field and gives a list for each. The best rule is picked for it, by looking at
    the right answers, and the lists are joined by position."""
    html = pages.parse(page).serialize()
    columns: dict[str, list[str | None]] = {}
    for name in dict.fromkeys(name for example in examples for name in example):
        scraper = _AutoScraper()
        scraper.build(html=html, wanted_list=[example[name] for example in examples if name in example])
        found = scraper.get_result_similar(html=html, grouped=True, keep_blank=True, keep_order=True)
        lists = [
            [" ".join(text.split()) if isinstance(text, str) else None for text in each] for each in found.values()
        ]
        right = [record.get(name) for record in wanted]
        columns[name] = max(lists, key=lambda texts: sum(map(operator.eq, texts, right)), default=[])
    count = max(map(len, columns.values()), default=0)
    return [{name: text for name, texts in columns.items() for text in texts[n : n + 1] if text} for n in range(count)]


def _judged(run: Callable[[], list[Record]], wanted: list[Record]) -> list[str]:
    start = time.process_time()
    found = run()
    seconds = time.process_time() - start
    got, right = (Counter(json.dumps(each, sort_keys=True) for each in records) for records in (found, wanted))
    hits = (got & right).total()
    values, right_values = (Counter(pair for each in records for pair in each.items()) for records in (found, wanted))
    share = (values & right_values).total() / right_values.total()
    return [f"{hits} ({hits / len(wanted):.0%})", str(len(found) - hits), f"{share:.0%}", f"{seconds:.1f} s"]


def _rows(options: Options) -> Iterator[list[object]]:
    folders = (each for given in options.cases or (_SAMPLES,) for each in (given, *sorted(given.iterdir())))
    for folder in folders:
        if options.only in folder.name and (folder / "page.html").exists() and (folder / "expected.json").exists():
            page = (folder / "page.html").read_bytes()
            records = _records(json.loads((folder / "expected.json").read_bytes()))
            examples = records[:_EXAMPLES]
            names = {name for example in examples for name in example}
            wanted = [{name: value for name, value in record.items() if name in names} for record in records]
            if examples and all(examples):
                ours, theirs = partial(_ours, page, examples), partial(_autoscraper, page, examples, wanted)
                yield [folder.name, len(wanted), len(names), *_judged(ours, wanted), *_judged(theirs, wanted)]


def main(options: Options) -> None:
    columns = (
        f"{tool}: {what}" for tool in ("elog2xslt", "autoscraper") for what in ("right", "wrong", "values", "CPU")
    )
    # Beautiful Soup walks the stack for each of autoscraper's deprecated calls, which would be most of its time.
    with warnings.catch_warnings(), patch("inspect.stack", lambda **_: []):
        warnings.simplefilter("ignore")
        table(["Page", "Records", "Fields", *columns], _rows(options))
