"""Builds the tree of a page that is nested too deeply for turbohtml's parser.

Past 512 levels that parser leaves each element empty, puts its content after it and lets its end tag close an outer
element. A listing with one unclosed `div` a row would lose its later records. Lexbor follows the standard at any depth.
"""

import re
from collections import Counter
from collections.abc import Iterator
from html import escape

import turbohtml
import turbohtml.detect  # Registers the `whatwg-*` codecs.
from selectolax.lexbor import LexborHTMLParser, LexborNode

_BUILDABLE_NAME = re.compile(r"""[^A-Z\x00-\x20/<>="']+""")
_TAG = re.compile(r"<(/?)([a-zA-Z][^\s/>]*)")


def rebuild(document: turbohtml.Document, page: bytes | str, max_depth: int) -> bool:
    """Replaces all below the root element by what `page` holds there. False where that is deeper than `max_depth`."""
    text = page if isinstance(page, str) else page.decode(f"whatwg-{document.encoding}").removeprefix("\ufeff")
    # Parsing costs the square of the depth, so a page that is far too deep has to be caught by its beginning.
    for end in _checkpoints(text, max_depth):
        if any(depth > max_depth and node.is_element_node for node, depth in _walk(text[:end])):
            return False
    assert document.root is not None
    document.root.clear()
    ancestors = [document.root]
    for node, depth in _walk(text):
        if depth > max_depth and node.is_element_node:
            return False
        copy = _copy(node)
        del ancestors[depth - 1 :]
        ancestors[-1].append(copy)
        if isinstance(copy, turbohtml.Element):
            ancestors.append(copy)
    return True


def _checkpoints(text: str, max_depth: int) -> Iterator[int]:
    """The offsets at which the number of start tags that have had no end tag doubles."""
    unclosed: Counter[str] = Counter()
    total, threshold = 0, 2 * max_depth
    for tag in _TAG.finditer(text):
        name = tag[2].lower()
        change = -min(1, unclosed[name]) if tag[1] else 1
        unclosed[name] += change
        total += change
        if total > threshold:
            yield tag.start()
            threshold *= 2


def _walk(text: str) -> Iterator[tuple[LexborNode, int]]:
    """The nodes below the root element in page order, each with its level."""
    root = LexborHTMLParser(text).root
    pending = [(root.first_child if root else None, 2)]
    while pending:
        node, depth = pending.pop()
        if node is not None:
            yield node, depth
            # An HTML template keeps its content apart. One in SVG is an ordinary element.
            content = node.template_fragments() if node.tag == "template" and node.first_child is None else []
            pending += [(node.next, depth), ((content[0] if content else node).first_child, depth + 1)]


def _copy(node: LexborNode) -> turbohtml.Node:
    if node.is_text_node:
        return turbohtml.Text(node.text_content or "")
    if not node.is_element_node:
        return turbohtml.parse_fragment(node.html or "")[0]
    tag, attributes = node.tag or "", node.attributes
    if all(_BUILDABLE_NAME.fullmatch(name) for name in (tag, *attributes)):
        return turbohtml.Element(tag, attributes)
    # Only the parser makes names with capitals, as in SVG, or with quotes in them. It does so for any tag in SVG.
    written = "".join(f' {name}="{_escape(value or "")}"' for name, value in attributes.items())
    element = turbohtml.parse_fragment(f"<{'math' if 'definitionURL' in attributes else 'svg'}><{tag}{written}>")
    return list(element.iter_elements())[-1]


def _escape(value: str) -> str:
    return escape(value).replace("\r", "&#13;")
