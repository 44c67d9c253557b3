"""Concepts such as `isNumber`: the built-in ones for each locale, and a wrapper's own."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache

from elog2xslt.compiler.concepts.model import Concept
from elog2xslt.compiler.concepts.words import word_concept
from elog2xslt.compiler.regex import Regex, nodes
from elog2xslt.compiler.regex.parser import from_tree

__all__ = ["BUILT_IN", "Concept", "built_in", "check_locale", "from_regex", "from_words"]

BUILT_IN = ("isCountry", "isCurrency", "isDate", "isEmail", "isNumber", "isTime", "isUrl", "isYear")


def check_locale(name: str) -> str:
    """The locale's name as Babel writes it: `de-de` gives `de_DE`."""
    from babel import Locale, UnknownLocaleError

    try:
        return str(Locale.parse(name.replace("-", "_")))
    except (UnknownLocaleError, ValueError):
        raise ValueError(f"unknown locale `{name}`") from None


@cache
def built_in(name: str, locale: str) -> Concept:
    from elog2xslt.compiler.concepts import forms

    if name in forms.UNIVERSAL:
        return forms.universal(name)

    from babel import Locale

    from elog2xslt.compiler.concepts import dates, localised

    makers = {
        "isCountry": localised.country,
        "isCurrency": localised.currency,
        "isDate": dates.date,
        "isNumber": localised.number,
    }
    return makers[name](Locale.parse(locale))


def from_regex(name: str, regex: Regex) -> Concept:
    return Concept(name, from_tree(regex.source, _unanchored(regex.root)), regex.whole())


def from_words(name: str, words: Iterable[str]) -> Concept:
    return word_concept(name, words)


def _unanchored(node: nodes.Node) -> nodes.Node:
    r"""In a concept `^` and `$` mean its own ends, not those of the text in which `\var` looks for it."""
    match node:
        case nodes.Choice(options):
            return nodes.choice(map(_unanchored, options))
        case nodes.Group(number, body):
            return nodes.Group(number, _unanchored(body))
        case nodes.Sequence(items):
            return nodes.sequence(map(_unanchored, items))
    return nodes.EMPTY if node in (nodes.START, nodes.END, nodes.DOLLAR) else node
