"""Content models: regular expressions over element names.

No name occurs twice in one, which makes it deterministic, as DTDs and XML Schema demand.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise

from elog2xslt.compiler import ir


@dataclass(frozen=True)
class Particle:
    """One of the `choices`, or else the `parts` in order, from `least` to `most` times."""

    choices: tuple[str, ...] = ()
    parts: tuple[Particle, ...] = ()
    least: int = 1
    most: int | None = 1

    @cached_property
    def names(self) -> tuple[str, ...]:
        return self.choices or tuple(name for part in self.parts for name in part.names)

    @property
    def in_order(self) -> tuple[Particle, ...]:
        return self.parts if not self.choices and self.least == self.most == 1 else (self,)

    def counts(self) -> dict[str, tuple[int, int | None]]:
        """How often each name can occur."""
        inner: dict[str, tuple[int, int | None]] = dict.fromkeys(self.choices, (int(len(self.choices) == 1), 1))
        for part in self.parts:
            inner |= part.counts()
        return {name: (least * self.least, _times(most, self.most)) for name, (least, most) in inner.items()}


EMPTY = Particle()


def _times(left: int | None, right: int | None) -> int | None:
    return left * right if left and right and left * right <= ir.MAX_POSITION else None


def element(name: str) -> Particle:
    return Particle((name,))


def any_of(names: Iterable[str]) -> Particle:
    choices = tuple(dict.fromkeys(names))
    return Particle(choices, least=0, most=None) if choices else EMPTY


def repeated(particle: Particle, least: int, most: int | None) -> Particle:
    if particle == EMPTY or (least, most) == (1, 1):
        return particle
    if particle.choices or (particle.least, particle.most) != (1, 1):
        return replace(particle, least=min(particle.least * least, ir.MAX_POSITION), most=_times(particle.most, most))
    if most is None and all(part.least == 0 for part in particle.parts):
        return any_of(particle.names)
    return replace(particle, least=least, most=most)


def sequence(particles: Iterable[Particle]) -> Particle:
    """Where a name comes again, all from its first place to its second is loosened into one part."""
    parts: list[Particle] = []
    seen: set[str] = set()
    for part in (part for particle in particles for part in particle.in_order):
        if seen.isdisjoint(part.names):
            parts.append(part)
        elif part.choices and parts[-1].choices == part.choices:
            last = parts.pop()
            most = last.most + part.most if last.most and part.most else None
            parts.append(replace(part, least=min(last.least + part.least, ir.MAX_POSITION), most=_times(most, 1)))
        else:
            first = next(n for n, earlier in enumerate(parts) if not set(earlier.names).isdisjoint(part.names))
            parts[first:] = [any_of(name for each in (*parts[first:], part) for name in each.names)]
        seen.update(part.names)
    return parts[0] if len(parts) == 1 else Particle(parts=tuple(parts))


def either(particles: Sequence[Particle]) -> Particle:
    """A model that accepts what any of these does: one sequence, if they agree on the order."""
    if len(set(particles)) == 1:
        return particles[0]
    loosest = any_of(name for particle in particles for name in particle.names)
    order: TopologicalSorter[Particle] = TopologicalSorter()
    uses: dict[Particle, list[Particle]] = {}
    for particle in particles:
        once = {replace(part, least=1, most=1): part for part in particle.in_order}
        for key, part in once.items():
            order.add(key)
            uses.setdefault(key, []).append(part)
        for earlier, later in pairwise(once):
            order.add(later, earlier)
    if sum(len(key.names) for key in uses) > len(loosest.names):
        return loosest
    try:
        return sequence([_widest(uses[key], len(particles)) for key in order.static_order()])
    except CycleError:
        return loosest


def _widest(parts: list[Particle], alternatives: int) -> Particle:
    least = min(part.least for part in parts) if len(parts) == alternatives else 0
    most = max(part.most or 0 for part in parts) if all(part.most for part in parts) else None
    return replace(parts[0], least=least, most=most)
