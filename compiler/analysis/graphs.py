"""Walks over a directed graph, given as each node's successors."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Mapping

Graph = Mapping[str, Iterable[str]]


def reachable(graph: Graph, starts: Iterable[str]) -> dict[str, str | None]:
    """Each node that the starts lead to, themselves included, with the one before it on a shortest way."""
    found: dict[str, str | None] = dict.fromkeys(starts)
    queue = deque(found)
    while queue:
        node = queue.popleft()
        for successor in graph.get(node, ()):
            if successor not in found:
                found[successor] = node
                queue.append(successor)
    return found


def shortest_way(graph: Graph, start: str, end: str) -> list[str]:
    previous = reachable(graph, [start])
    way = [end]
    while (node := previous[way[-1]]) is not None:
        way.append(node)
    return way[::-1]


def post_order(graph: Graph) -> list[str]:
    """Each node after those that it leads to, cycles apart."""
    order, seen = [], set()
    stack = [("", iter(graph))]
    while stack:
        node = next((each for each in stack[-1][1] if each not in seen), None)
        if node is None:
            order.append(stack.pop()[0])
        else:
            seen.add(node)
            stack.append((node, iter(graph.get(node, ()))))
    return order[:-1]


def components(graph: Graph) -> list[list[str]]:
    """The strongly connected components (Kosaraju), each after those that it leads to."""
    backwards: dict[str, list[str]] = {}
    for node, successors in graph.items():
        for successor in successors:
            backwards.setdefault(successor, []).append(node)
    found, placed = [], set()
    for root in reversed(post_order(graph)):
        if root not in placed:
            placed.add(root)
            component = [root]
            for node in component:
                fresh = [each for each in dict.fromkeys(backwards.get(node, ())) if each not in placed]
                placed.update(fresh)
                component += fresh
            found.append(component)
    return found[::-1]
