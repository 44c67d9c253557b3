"""A wrapper's text, cut and joined at its statements. No change loses a comment."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping

from elog2xslt.compiler.diagnostics import Diagnostic, Error, Source, Span
from elog2xslt.compiler.elog import syntax, terms

STRING = r""""(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'"""
_COMMENT = re.compile(rf"{STRING}|\\.|(%[^\n]*)", re.DOTALL)
_REST_OF_LINE = re.compile(r"[ \t]*(?:%[^\n]*)?$", re.MULTILINE)

Change = tuple[Span, str]


class EditError(Error):
    """An edit that cannot be made. The wrapper stays as it was."""


class WrapperText:
    def __init__(self, text: str) -> None:
        self.text = text
        self.source = Source("", text)
        errors: list[Diagnostic] = []
        statements = syntax.parse(self.source, errors)
        self.has_syntax_errors = bool(errors)
        self.rules = statements.rules
        self.directives = statements.directives

    def rule(self, number: int) -> terms.WrittenRule:
        if not 0 <= number < len(self.rules):
            raise EditError("That rule is no longer in the wrapper.")
        return self.rules[number]

    def rules_of(self, pattern: str) -> list[terms.WrittenRule]:
        return [rule for rule in self.rules if rule.head.name.text == pattern]

    def between(self, start: int, end: int) -> Span:
        return Span(self.source, start, end)

    def changed(self, changes: Iterable[Change]) -> WrapperText:
        """Comments in the text that goes move to the lines above it."""
        pieces: list[str] = []
        done = 0
        for span, new in sorted(changes, key=lambda change: change[0].start):
            kept = self.text[done : span.start]
            line = kept.rfind("\n") + 1
            comments = [f"{found[1]}\n" for found in _COMMENT.finditer(span.text) if found[1]]
            pieces += [kept[:line], *comments, kept[line:], new]
            done = max(done, span.end)
        return WrapperText("".join([*pieces, self.text[done:]]))

    def removal(self, statement: Span) -> Change:
        """With its line, where nothing else is on it."""
        start = statement.start - statement.column + 1
        line_end = re.compile(r"[ \t]*(?:\n|\Z)").match(self.text, statement.end)
        if line_end and not self.text[start : statement.start].strip():
            return self.between(start, line_end.end()), ""
        return statement, ""

    def with_rule(self, rule: str, after: terms.WrittenRule | None = None) -> WrapperText:
        """By default it follows the last rule."""
        if not self.rules:
            return self.with_statement(rule)
        end = (after or self.rules[-1]).span.end
        rest = _REST_OF_LINE.match(self.text, end)
        place = rest.end() if rest else end
        return self.changed([(self.between(place, place), f"\n{rule}")])

    def with_statement(self, statement: str) -> WrapperText:
        line_break = "\n" * bool(self.text and not self.text.endswith("\n"))
        return WrapperText(f"{self.text}{line_break}{statement}\n")

    def with_atom(self, number: int, atom: str) -> WrapperText:
        end = self.rule(number).body[-1].span.end
        return self.changed([(self.between(end, end), f", {atom}")])

    def without_atom(self, number: int, place: int) -> WrapperText:
        body = self.rule(number).body
        if not 0 < place < len(body):
            raise EditError("That condition is no longer in the rule.")
        return self.changed([(self.between(body[place - 1].span.end, body[place].span.end), "")])

    def with_range(self, number: int, bounds: tuple[int, int] | None) -> WrapperText:
        rule = self.rule(number)
        written = "" if bounds is None else f" [{','.join(map(str, dict.fromkeys(bounds)))}]"
        return self.changed([(self.between(rule.body[-1].span.end, rule.span.end), f"{written}.")])


def atoms_of(atoms: Iterable[terms.WrittenAtom]) -> Iterator[terms.WrittenAtom]:
    """The atoms, and those under their `not`s."""
    for atom in atoms:
        yield atom
        if isinstance(atom, terms.Negation):
            yield from atoms_of(atom.atoms)


def head_variables(rule: terms.WrittenRule) -> tuple[str, str]:
    source, target = rule.head.arguments
    return source.span.text, target.span.text


def unused_variable(rule: terms.WrittenRule, wanted: str) -> str:
    used = set(re.findall(r"\w+", rule.span.text))
    return next(name for number in range(len(used) + 1) if (name := f"{wanted}{number or ''}") not in used)


def with_variables(atoms: str, names: Mapping[str, str]) -> str:
    """Atoms that the builder wrote, with their variables renamed."""
    return re.sub(rf"{STRING}|\b[A-Z]\w*(?=[,)])", lambda found: names.get(found[0], found[0]), atoms, flags=re.DOTALL)
