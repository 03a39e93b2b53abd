"""Fewer turns, and fewer or more crossings, by simulated annealing over alternating cycles.

Each try finds a short alternating cycle (patching/alternating_paths.py) at a random place, and works out what swapping along
it would cost. A change for the better is kept. So is one for the worse by `cost`, with the chance
exp(-cost / heat), which lets the tour climb out of a hollow. As the heat falls, the tour settles.
See Kirkpatrick, Gelatt and Vecchi, "Optimization by simulated annealing", 1983.

Turns and crossings need a grid or a box, where every slot has the same directions.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ktsat.core.board import Array
from ktsat.runtime.budget import Budget
from ktsat.runtime.compiled import (
    SLICE,
    Bytes,
    Int32s,
    Int64s,
    bytes_of,
    int32s,
    int64s,
    slices,
)
from ktsat.runtime.random_numbers import Random
from ktsat.solver.patching.alternating_paths import Search
from ktsat.solver.patching.slots import HUB, NONE, KernelGraph, Links
from ktsat.solver.patching.splay_trees import MAKE, UNDO, Cycles

SEARCH_LIMIT = 40  # Longer changes are seldom kept.
COUNT_TURNS = 0  # As the cost of a crossing.

_CONFLICT = 3  # Numbers that describe one.
_STEPS_A_TRY = 16


class Costs(NamedTuple):
    """What moves cost."""

    crossing: int  # What a crossing costs: 1 or -1. Or COUNT_TURNS, where going straight on costs -1.
    straight: Array  # For two directions out of a slot, 1 if they lie in one line.
    starts: Array  # For each direction, the index of its first conflict.
    conflicts: Array  # The moves that would cross one: rows down, columns to the right, and direction.
    flipped: Array  # On a twisted board, each direction upside down.


class Annealing:
    """A tour, and what its moves come to."""

    graph: KernelGraph
    links: Links
    random: Random
    search: Search
    trees: Cycles
    # As in `Costs`:
    crossing: int
    straight: Bytes
    starts: Int64s
    conflicts: Int64s
    flipped: Int64s
    used: Bytes  # For each slot and direction, 1 if the tour has that move.
    cost: int
    cycles: int
    least_cost: int  # With one cycle.
    best: Int32s  # The links at that least cost. If this is empty, the tour must never come apart.

    def __init__(
        self, search: Search, trees: Cycles, costs: Costs, may_come_apart: bool, budget: Budget
    ) -> None:
        self.graph, self.links, self.random = search.graph, search.links, search.random
        self.search, self.trees = search, trees
        self.crossing, self.straight = costs.crossing, bytes_of(costs.straight)
        self.starts, self.conflicts, self.flipped = map(
            int64s, (costs.starts, costs.conflicts, costs.flipped)
        )
        slots = len(self.links.pairs)
        self.used = bytes_of(np.zeros(slots * len(self.graph.moves), dtype=np.uint8))
        self.best = int32s(self.links.pairs.copy() if may_come_apart else [])
        self.cost, self.cycles = 0, 1
        for first, last in slices(slots, budget, "weighing the tour", SLICE // _STEPS_A_TRY):
            self._mark_moves(first, last)
        self.least_cost = self.cost

    def cool(self, window: Array, tries: int, hot: float, cold: float, budget: Budget) -> None:
        """Try so many changes that begin at these slots, while the heat falls evenly."""
        roots, stride = int32s(window), SLICE // _STEPS_A_TRY
        for begin in range(0, tries, stride):
            budget.check()
            self._try_changes(roots, tries, hot, cold, begin, min(begin + stride, tries))

    def _mark_moves(self, first: int, last: int) -> None:
        """Enter the links of these slots in `used`."""
        for slot in range(first, last):
            for side in range(2):
                other = self.links.both[2 * slot + side]
                if other > slot:
                    self.cost += self._toggle(slot, other)

    def _try_changes(self, window: Int32s, tries: int, hot: float, cold: float, begin: int, end: int) -> None:
        """Of all the tries, make those from `begin` to `end`. Each further cycle costs 1."""
        may_come_apart = len(self.best) > 0
        for attempt in range(begin, end):
            root = window[self.random.below(len(window))]
            first = self.graph.neighbour(root, self.random.below(self.graph.degree(root)))
            if first == NONE:
                continue
            length = self.search.find_path(root, first, self.search.cycle_goals(), SEARCH_LIMIT, NONE)
            if length <= 0:
                continue
            heat: float = hot + (cold - hot) * attempt / tries
            allowed: float = heat * self.random.slack()
            change = self._toggle_cycle(length)
            # The trees are slow, so they are asked only if the change could pass with a cycle fewer.
            hoped_for = 1 if self.cycles > 1 else 0
            if change <= allowed + hoped_for:
                more_cycles = self.trees.exchange(self.search, length, MAKE)
                if change + more_cycles <= allowed and (more_cycles == 0 or may_come_apart):
                    self.cost += change
                    self.cycles += more_cycles
                    if self.cycles == 1 and self.cost < self.least_cost:
                        self.least_cost = self.cost
                        for index in range(len(self.best)):
                            self.best[index] = self.links.both[index]
                    continue
                self.trees.exchange(self.search, length, UNDO)
            self._toggle_cycle(length)

    def _toggle_cycle(self, length: int) -> int:
        """Enter an alternating cycle's swap in `used`, and return its cost. A second call takes it back."""
        change = 0
        for index in range(length):
            following = index + 1 if index + 1 < length else 0
            cost = self._toggle(self.search.path[index], self.search.path[following])
            if index % 2 == 0:
                change += cost
            else:
                change -= cost
        return change

    def _toggle(self, a: int, b: int) -> int:
        """Add or drop a move, and return the cost that it has with the others that are there."""
        if a == HUB or b == HUB:
            return 0
        directions = self.graph.degree(a)
        out, back = self._direction(a, b), self._direction(b, a)
        self.used[a * directions + out] ^= 1
        self.used[b * directions + back] ^= 1

        if self.crossing == COUNT_TURNS:
            straights = 0
            for other in range(directions):
                straights += self.used[a * directions + other] & self.straight[out * directions + other]
                straights += self.used[b * directions + other] & self.straight[back * directions + other]
            return -straights

        crossings = 0
        row, col = self.graph.place(a)
        for index in range(self.starts[out], self.starts[out + 1]):
            at = _CONFLICT * index
            other_col, direction = col + self.conflicts[at + 1], self.conflicts[at + 2]
            slot = self.graph.slot_at(row + self.conflicts[at], other_col)
            if self.graph.twists and other_col // self.graph.cols % 2 == 1:
                direction = self.flipped[direction]
            if slot != NONE:
                crossings += self.used[slot * directions + direction]
        return crossings * self.crossing

    def _direction(self, a: int, b: int) -> int:
        """The direction that leads from a slot to its neighbour."""
        direction = 0
        while self.graph.neighbour(a, direction) != b:
            direction += 1
        return direction
