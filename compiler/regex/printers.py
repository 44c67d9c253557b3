"""Writes a regex's tree for other engines, with no flags and the same group numbers."""

from __future__ import annotations

from typing import ClassVar

from elog2xslt.compiler.regex import charsets, nodes
from elog2xslt.compiler.regex.model import Regex, RegexError


def to_python(root: nodes.Node) -> str:
    """For both `re` and `regex`."""
    return _Python().write(root)


def to_javascript(regex: Regex) -> str:
    """For `new RegExp(..., "u")`. Refuses what would match otherwise there."""
    for node in nodes.walk(regex.root):
        if difference := _javascript_difference(node):
            raise RegexError(f"JavaScript has no exact counterpart for {difference}")
    return _JavaScript().write(regex.root)


def _javascript_difference(node: nodes.Node) -> str | None:
    match node:
        case nodes.Backreference() | nodes.Conditional():
            return "a reference to a group"  # One to an unset group matches there, and fails in Python.
        case nodes.Atomic():
            return "an atomic group or possessive quantifier"
        case nodes.Repeat(body, least, most) if least != most and nodes.nullable(body):
            return "repeating a part that can be empty"  # It rejects an empty round; Python accepts one.
        case nodes.Repeat(body, _, most) if most != 1 and _may_skip_group(body):
            return "an optional group inside a repetition"  # It forgets the groups of earlier rounds.
        case nodes.Look(body, behind=True) if nodes.has_group(body):
            return "a capturing group inside a lookbehind"  # It matches those from right to left.
    return None


def _may_skip_group(node: nodes.Node) -> bool:
    return any(
        (isinstance(part, nodes.Choice) or (isinstance(part, nodes.Repeat) and not part.least))
        and nodes.has_group(part)
        for part in nodes.walk(node)
    )


class _Python:
    anchors: ClassVar[dict[nodes.Node, str]] = {
        nodes.START: r"\A",
        nodes.END: r"\Z",
        nodes.DOLLAR: "$",
        nodes.ASCII_BOUNDARY: r"(?a:\b)",
    }

    def escape(self, code: int) -> str:
        return rf"\u{code:04x}" if code <= 0xFFFF else rf"\U{code:08x}"

    def write(self, node: nodes.Node) -> str:
        if isinstance(node, nodes.Look | nodes.Choice):
            for anchor, written in self.anchors.items():
                if node == anchor:
                    return written
        match node:
            case nodes.Chars(ranges):
                return self._chars(ranges)
            case nodes.Sequence(items):
                return "".join(map(self.write, items))
            case nodes.Choice(options):
                return f"(?:{'|'.join(map(self.write, options))})"
            case nodes.Repeat(body, least, most, lazy):
                unit = self.write(body) if isinstance(body, nodes.Chars | nodes.Group) else f"(?:{self.write(body)})"
                signs = {(0, None): "*", (1, None): "+", (0, 1): "?", (least, least): f"{{{least}}}"}
                return unit + signs.get((least, most), f"{{{least},{most or ''}}}") + "?" * lazy
            case nodes.Group(_, body):
                return f"({self.write(body)})"
            case nodes.Look(body, behind, negated):
                return f"(?{'<' * behind}{'!' if negated else '='}{self.write(body)})"
            case nodes.Atomic(body):
                return f"(?>{self.write(body)})"
            case nodes.Backreference(number, flags):
                return rf"(?{flags}:\{number})"
            case nodes.Conditional(number, yes, no):
                return f"(?({number}){self.write(yes)}|{self.write(no)})"

    def _chars(self, ranges: charsets.Ranges) -> str:
        if not ranges:
            return "(?:(?!))"
        if ranges == charsets.ANY:
            return r"[\s\S]"
        if charsets.size(ranges) == 1:
            return self._character(ranges[0][0])
        negated = ranges[-1][1] == charsets.LAST
        listed = (
            self._character(low) + ("" if low == high else "-" + self._character(high))
            for low, high in (charsets.complement(ranges) if negated else ranges)
        )
        return f"[{'^' * negated}{''.join(listed)}]"

    def _character(self, code: int) -> str:
        if code >= 128:
            return self.escape(code)
        return chr(code) if chr(code).isalnum() else rf"\x{code:02x}"


class _JavaScript(_Python):
    anchors: ClassVar[dict[nodes.Node, str]] = {nodes.START: "^", nodes.END: "$", nodes.ASCII_BOUNDARY: r"\b"}

    def escape(self, code: int) -> str:
        return rf"\u{{{code:x}}}"
