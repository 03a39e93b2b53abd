"""Stretches, which are the steps that run on from a given one, and the squares on which those can be."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator
from typing import Any

from ktsat.core.certificate import Certification
from ktsat.core.figure import Figure, Mark
from ktsat.core.graph import MoveGraph
from ktsat.core.instance import Instance
from ktsat.core.words import listed
from ktsat.runtime.budget import Budget

Stretch = list[int]  # Steps in a row, up or down. The first is given, and the last may be.
Places = dict[int, set[int]]  # The nodes on which each free step can be.

_STUB = 2  # Of a stretch that is too long, so many steps beside a given one are kept.


def stretches_of(instance: Instance, longest: int) -> list[Stretch]:
    """Those that have free steps, the shortest first. Of any longer than `longest` moves, only the stubs."""
    size = instance.size
    given = sorted(step for step, _ in instance.given_steps())
    if not given:
        return []
    gaps = [range(step, later + 1) for step, later in itertools.pairwise(given)]
    tails = []
    if instance.closed:
        gaps.append(range(given[-1], given[0] + size + 1))
    else:
        tails = [range(given[0], 0, -1), range(given[-1], size + 1)]
    runs = []
    for gap in gaps:
        if len(gap) - 1 > max(longest, 2 * _STUB + 1):
            runs += [gap[: _STUB + 1], gap[::-1][: _STUB + 1]]
        elif len(gap) > 2:
            runs.append(gap)
    for tail in tails:
        if len(tail) - 1 > longest:
            runs.append(tail[: _STUB + 1])
        elif len(tail) > 1:
            runs.append(tail)
    return [[(step - 1) % size + 1 for step in run] for run in sorted(runs, key=len)]


def as_ranges(steps: Iterable[int]) -> list[list[int]]:
    """The steps as a certificate writes them: pairs of a first and a last."""
    ranges: list[list[int]] = []
    for step in sorted(set(steps)):
        if ranges and ranges[-1][1] == step - 1:
            ranges[-1][1] = step
        else:
            ranges.append([step, step])
    return ranges


class Placer:
    """It finds where the steps of stretches can be, until it has looked at its allowance of nodes."""

    def __init__(self, instance: Instance, given: dict[int, int], budget: Budget, allowance: float) -> None:
        self.graph, self.given, self.budget, self.allowance = instance.graph, given, budget, allowance
        self.taken = set(given.values())
        self.in_the_way: set[int] = set()  # The given nodes that a stretch would otherwise have passed.
        self._beside: dict[int, list[int]] = {}

    def places(self, stretch: Stretch) -> Places | None:
        """On a chain of free nodes from the stretch's given ends. None once the allowance is used up."""
        free = [step for step in stretch if step not in self.given]
        places: Places = {}
        layer = {self.given[stretch[0]]}
        for step in free:
            if self.allowance < 0:
                return None
            layer = self._onward(layer)
            places[step] = layer
        if stretch[-1] in self.given:
            layer = {self.given[stretch[-1]]}
            for step in reversed(free):
                layer = self._onward(layer) & places[step]
                places[step] = layer
        return places

    def each(self, stretches: list[Stretch]) -> Iterator[tuple[Stretch, Places]]:
        """As many as the allowance reaches to."""
        for stretch in stretches:
            places = self.places(stretch)
            if places is None:
                return
            yield stretch, places

    def _onward(self, layer: set[int]) -> set[int]:
        self.budget.check()
        self.allowance -= len(layer)
        reached: set[int] = set()
        for node in layer:
            if node not in self._beside:
                self._beside[node] = self.graph.neighbours(node)
            reached.update(self._beside[node])
        self.in_the_way |= reached & self.taken
        return reached - self.taken


# What every certificate about given steps says and shows.

Given = tuple[int, int]  # A step, and its node.

_MOST_NAMED = 12  # Steps in one sentence. The figure shows them all.


def named(graph: MoveGraph, given: Iterable[Given]) -> str:
    """Such as "step 3 at 0,0 and step 5 at 5,5"."""
    names = (f"step {step} at {graph.label(graph.name(node))}" for step, node in sorted(given))
    return listed(names, most=_MOST_NAMED)


def clash_figure(
    graph: MoveGraph, given: Iterable[Given], marks: tuple[Mark, ...] = (), colours: bool = False
) -> Figure:
    numbers = tuple((graph.name(node), step) for step, node in sorted(given))
    return Figure(marks, numbers=numbers, colours=colours, caption="The clues that clash.")


def clash(
    graph: MoveGraph,
    given: list[Given],
    argument: dict[str, Any],
    why: str,
    marks: tuple[Mark, ...] = (),
    colours: bool = False,
) -> Certification:
    """A certificate of one case, which leans on these given steps alone."""
    data = {"steps": sorted({step for step, _ in given}), "cases": [argument]}
    reason = f"No tour has {named(graph, given)}. {why}" if given else why
    return Certification(data, reason, (clash_figure(graph, given, marks, colours),))
