"""Clues that lie a few steps from an end, or from each other: walk those steps, and tour what is left.

Steering changes a tour here and there, and seldom hits on a stretch that is short and exact.

    step 1 ... clue ..................................... clue ... last step
    `--- head ---'                                          `--- tail ---'
               `---------------- the rest -------------------'
"""

from __future__ import annotations

import random
from dataclasses import dataclass, replace

import numpy as np

from ktsat.core.board import Array
from ktsat.core.graph import MoveGraph
from ktsat.core.instance import Instance
from ktsat.core.rules.clues import Clues

Given = dict[int, int]  # The node of each step that is given.

_SHORT = 60  # Steps. A longer stretch is left to steering.
_TRIES = 50  # Walks for each stretch.
_WHIM = 3  # By how many exits chance can overrule Warnsdorff's rule.


@dataclass(frozen=True)
class Peeled:
    """`rest` is an open question on fewer nodes. Its tour goes between the nodes `before` and `after`."""

    whole: Instance
    rest: Instance
    before: list[int]
    after: list[int]

    def joined(self, order: Array) -> Array | None:
        """The whole tour, from a tour of the rest."""
        return self.whole.renumbered(np.array([*self.before, *order.tolist(), *self.after]))


def peel(instance: Instance, seed: int) -> Peeled | None:
    """Walk the short stretches at both ends. None if there is none, or none could be walked."""
    given = dict(instance.given_steps())
    last = instance.size
    if instance.closed:
        given = _cut_open(given, instance.size)
        last += 1
    walker = _Walker(instance.graph, set(given.values()), random.Random(seed), last)
    head = walker.from_end(given)
    tail = walker.from_end({last + 1 - step: node for step, node in given.items()})
    if len(head) < 2 and len(tail) < 2:
        return None

    # The inner ends of the head and the tail stay, as the ends of the rest.
    before = head[:-1]
    after = list(reversed(tail[:-1]))
    steps = range(len(before) + 1, last - len(after) + 1)
    if instance.closed:
        # The node at the cut is both first and last, and must be visited once.
        if after:
            after.pop()
        else:
            before.pop(0)
    return Peeled(instance, _rest(instance, given, steps, before + after), before, after)


def _cut_open(given: Given, size: int) -> Given:
    """Number a circuit from the clue that begins its shortest stretch, so that this is both first and last."""
    steps = sorted(given)
    following = steps[1:] + steps[:1]
    stretches = {step: (after - step) % size for step, after in zip(steps, following, strict=True)}
    cut = min(steps, key=lambda step: stretches[step])
    renumbered = {(step - cut) % size + 1: node for step, node in given.items()}
    renumbered[size + 1] = renumbered[1]
    return renumbered


def _rest(instance: Instance, given: Given, steps: range, walked: list[int]) -> Instance:
    """The question of these steps alone, numbered from 1, on the nodes that were not walked."""
    graph = instance.graph.without(np.array(walked, dtype=np.int64))
    inner = {step - steps.start + 1: node for step, node in given.items() if step in steps}
    start = inner.pop(1, None)
    end = inner.pop(len(steps), None)
    clues = Clues.of({step: graph.name(node) for step, node in inner.items()})
    rules = () if clues is None else (clues,)
    return replace(instance, graph=graph, closed=False, start=start, end=end, rules=rules)


class _Walker:
    """Walks stretches of exact lengths, over nodes that no clue and no earlier stretch has taken."""

    def __init__(self, graph: MoveGraph, taken: set[int], chance: random.Random, steps: int) -> None:
        self.graph = graph
        self.taken = taken
        self.chance = chance
        # Most of the board must be left, or the rest will have no tour.
        self.longest_stretch = min(_SHORT, steps // 4)
        self.longest_path = steps // 3
        self._neighbours: dict[int, list[int]] = {}

    def from_end(self, given: Given) -> list[int]:
        """The nodes of steps 1, 2, ... up to a given one, for as long as the stretches are short."""
        path: list[int] = []
        for step in sorted(given):
            if step - len(path) > self.longest_stretch or step > self.longest_path:
                break
            target = path[-1] if path else None
            stretch = self._stretch(given[step], step - len(path) - 1, target)
            if stretch is None:
                break
            self.taken.update(stretch)
            path.extend(reversed(stretch))
        return path

    def _stretch(self, clue: int, moves: int, target: int | None) -> list[int] | None:
        """So many moves back from a clue, ending beside the target if there is one."""
        away = None if target is None else self._distances(target, moves)
        for _ in range(_TRIES):
            path = self._walk(clue, moves, away)
            if path is not None and (target is None or target in self._beside(path[-1])):
                return path
        return None

    def _walk(self, node: int, moves: int, away: dict[int, int] | None) -> list[int] | None:
        """One try. It keeps near enough to the target, whose distances are `away`, to get there in time."""
        path = [node]
        for moves_left in range(moves, 0, -1):
            choices = self._exits(path[-1], path)
            if away is not None:
                choices = [each for each in choices if each in away and away[each] <= moves_left]
            if not choices:
                return None
            # Mostly Warnsdorff's rule, which leaves few nodes stranded.
            path.append(
                min(choices, key=lambda each: len(self._exits(each, path)) + _WHIM * self.chance.random())
            )
        return path

    def _exits(self, node: int, path: list[int]) -> list[int]:
        return [each for each in self._beside(node) if each not in self.taken and each not in path]

    def _beside(self, node: int) -> list[int]:
        if node not in self._neighbours:
            self._neighbours[node] = self.graph.neighbours(node)
        return self._neighbours[node]

    def _distances(self, target: int, most: int) -> dict[int, int]:
        """How many moves each free node is from the target, up to `most`."""
        away: dict[int, int] = {}
        layer = [target]
        for distance in range(1, most + 1):
            reached = np.unique(self.graph.moves_from(np.array(layer, dtype=np.int64)).heads)
            layer = [node for node in reached.tolist() if node not in away and node not in self.taken]
            away |= dict.fromkeys(layer, distance)
        return away
