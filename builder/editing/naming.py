"""Guesses a name for what was pointed at, from what the page calls it."""

from __future__ import annotations

import re
from itertools import islice

from elog2xslt.runtime.evaluator.css import words
from elog2xslt.runtime.evaluator.nodes import Node

_BY_ATTRIBUTE = {"href": "link", "src": "image", "datetime": "date", "alt": "caption"}
_BY_TAG = {"img": "image", "time": "date", "address": "address", **{f"h{level}": "title" for level in range(1, 7)}}
_LAYOUT = re.compile(r"(col|row|pull|btn|text|is|has|js|d|m[trblxy]?|p[trblxy]?)([-_].*)?|.*[0-9].*|.?.?")


def name_for(node: Node, attribute: str = "") -> str:
    if attribute:
        return _BY_ATTRIBUTE.get(attribute, attribute.removeprefix("data-").replace("-", "_"))
    for holder in islice((each for each in node.ancestors_and_self() if each.is_element), 3):
        if holder is not node and holder.leaves_to_end - holder.leaves_before > _leaves(node) + 1:
            break
        called = [*words(holder.attributes.get("itemprop", "")), *words(holder.attributes.get("class", ""))]
        if name := next((word for word in called if not _LAYOUT.fullmatch(word)), _BY_TAG.get(holder.name)):
            return name.rpartition("__")[2].replace("-", "_").lower() or name
    return "field"


def _leaves(node: Node) -> int:
    return node.leaves_to_end - node.leaves_before
