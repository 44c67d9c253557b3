"""CSS selectors as hops."""

from __future__ import annotations

import string

from elog2xslt.backends.xpath import nodes
from elog2xslt.backends.xpath.hops import Axis, Hop, ends_here, follow
from elog2xslt.backends.xpath.nodes import Node, relative
from elog2xslt.compiler import html, ir
from elog2xslt.compiler.xpath import tree as x

_AXES: dict[str, Axis] = {" ": "descendant", ">": "child", "+": "next", "~": "later"}


def hops_of(selector: ir.Selector) -> list[Hop]:
    return [_hop(compound) for compound in selector]


def _hop(compound: ir.Compound) -> Hop:
    # Only a repeating position needs the siblings counted.
    counted = [test for test in compound.tests if isinstance(test, ir.Nth) and abs(test.step) > 1 and not test.tag]
    return Hop(
        _AXES[compound.combinator],
        nodes.spelled(compound.name) if compound.name else "*",
        tuple(_predicate(test) for test in compound.tests if test not in counted),
        tuple((_nth(test), _repeats(_position(test), test)) for test in counted),
        any(
            isinstance(test, ir.AttributeTest) and (test.name, test.operator) == ("id", "=") for test in compound.tests
        ),
    )


def _predicate(test: ir.CssTest) -> x.Expr:
    match test:
        case ir.AttributeTest():
            return _attribute(test)
        case ir.Nth():
            return _nth(test)
        case ir.AnyOf():
            fits = x.any_of(*(ends_here(hops_of(selector)) for selector in test.selectors))
            return x.negate(fits) if test.negated else fits
        case ir.Has():
            return x.any_of(*(follow(Node(x.HERE), hops_of(each), nodes.inline, many=False) for each in test.selectors))
        case ir.Structural("root"):
            return x.negate(relative("parent", "*"))
    return x.negate(x.any_of(relative("child", "*"), relative("child", "text()")))


def _attribute(test: ir.AttributeTest) -> x.Expr:
    attribute = relative("attribute", nodes.spelled(test.name))
    value, wanted = attribute, test.value
    if test.ignore_case:
        wanted = html.fold(wanted)
        letters = "".join(sorted(set(wanted) & set(string.ascii_lowercase)))
        value = x.call("translate", attribute, letters.upper(), letters) if letters else attribute
    # An absent attribute reads as the empty string.
    present = x.TRUE if wanted else attribute
    match test.operator:
        case "":
            return attribute
        case "=":
            return x.equal(value, wanted)
        case "~=":
            return nodes.has_word(value, wanted)
        case "|=":
            return x.all_of(present, x.call("starts-with", x.concat(value, "-"), f"{wanted}-"))
        case "$=" if wanted:
            # Processors count some characters twice, so each measures the ending itself.
            rest = x.binary(x.call("string-length", value), "-", x.call("string-length", wanted))
            return x.equal(x.call("substring", value, x.binary(rest, "+", 1)), wanted)
    return x.call("starts-with" if test.operator == "^=" else "contains", value, wanted) if wanted else x.FALSE


def _nth(test: ir.Nth) -> x.Expr:
    axis = "following-sibling" if test.from_end else "preceding-sibling"
    counted = nodes.spelled(test.tag) if test.tag else "*"

    def at_least(position: int) -> x.Expr:
        return relative(axis, counted, position - 1) if position > 1 else x.TRUE

    if abs(test.step) > 1:
        return _repeats(x.binary(x.call("count", relative(axis, counted)), "+", 1), test)
    from_below = at_least(test.offset) if test.step >= 0 else x.TRUE
    from_above = x.negate(at_least(test.offset + 1)) if test.step <= 0 else x.TRUE
    return x.all_of(from_below, from_above)


def _position(test: ir.Nth) -> x.Expr:
    return x.binary(x.binary(x.LAST, "+", 1), "-", x.POSITION) if test.from_end else x.POSITION


def _repeats(position: x.Expr, test: ir.Nth) -> x.Expr:
    """position = step * n + offset for some n >= 0."""
    in_step = x.equal(x.binary(position, "mod", abs(test.step)), test.offset % abs(test.step))
    if test.step > 0:
        return x.all_of(in_step, x.binary(position, ">=", test.offset) if test.offset > test.step else x.TRUE)
    return x.all_of(in_step, x.binary(position, "<=", test.offset)) if test.offset > 0 else x.FALSE
