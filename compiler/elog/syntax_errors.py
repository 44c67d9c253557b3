"""Puts a parser's complaint into words, with a hint for the mistakes that people make."""

from __future__ import annotations

import re

from lark import UnexpectedInput, UnexpectedToken

from elog2xslt.compiler.diagnostics import Diagnostic, Span

_WORDS = {
    "_ARROW": "`<-`",
    "_COMMA": "`,`",
    "_RPAR": "`)`",
    "_RSQB": "`]`",
    "_RBRACE": "`}`",
    "_DOT": "`.`",
    "RAW": "an argument",
    "INTEGER": "a position",
    "NAME": "a name",
    "_LPAR": "`(`",
    "STRING": "a string",
    "COMPARATOR": "a comparison",
    "QUESTION": "`?`",
}
_MOST_NAMED = 3
_RULE_FORM = "a rule reads `name(S, X) <- parent(_, S), subelem(S, path, X).`"


def describe(error: UnexpectedInput, statement: Span) -> Diagnostic:
    text = statement.source.text
    expected = error.interactive_parser.accepts() if hasattr(error, "interactive_parser") else set()  # type: ignore[no-untyped-call]
    if isinstance(error, UnexpectedToken) and error.token.type == "$END":
        position, rest, found = (error.token.end_pos or statement.start + 1) - 1, "", "the end of the statement"
    else:
        position = error.pos_in_stream or 0
        rest = text[position : statement.end]
        found = f"`{re.split(r'(?<=.)(?![A-Za-z0-9_])', rest, maxsplit=1)[0][:30]}`"
    wanted = " or ".join([word for name, word in _WORDS.items() if name in expected][:_MOST_NAMED])
    message = f"syntax error: expected {wanted}, found {found}" if wanted else f"syntax error at {found}"
    hint = _hint(text[statement.start : position + (not rest)], rest, expected)
    return Diagnostic(Span(statement.source, position, position + 1), message, hint)


def _hint(before: str, rest: str, expected: set[str]) -> str:
    code = re.sub(r""""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'""", '""', before)
    inside_brackets = code.count("(") > code.count(")")
    if rest.startswith(("#", "//")):
        return "a comment starts with `%`"
    if re.search("[“”‘’]", rest[:1]):
        return "use straight quotes"
    if rest.startswith(('"', "'")):
        return "close the string, and put a comma between arguments"
    if code.lstrip().startswith("@"):
        return "a directive ends in a dot, as in `@hide row.`"
    if "_ARROW" in expected and re.search(r"(<-|:-|←)", code):
        return "put a comma between the atoms of a body, and `<-` after a rule's head"
    if inside_brackets and "%" in code.rpartition("(")[2]:
        return "`%` starts a comment: put quotes around a value that holds one"
    if inside_brackets:
        return "close each bracket; a regex or value with a comma, a quote or a lone bracket needs quotes"
    if rest.startswith("="):
        return "equality is written `=`"
    return _RULE_FORM
