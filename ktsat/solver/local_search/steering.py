"""Meeting a few clues where distant_clues/growth.py cannot: rework a tour until each clue's node has its step.

This is slower, but its changes need no short cycles in the graph, and it begins with every node visited.

The clues cut the tour into stretches, each of which must have a given length. Where two stretches run side by
side, a local change moves nodes from one to the other:

    A - o - o - o - o - B                 A - o - o   o - o - B
                                                  |   |
            x - x             becomes             x - x
            |   |
    C - o - o   o - o - D                 C - o - o - o - o - D

So annealing (see annealing.py) on how far the stretches are from their lengths can bring all clues home.
The trees of patching/splay_trees.py give each clue's place after every change. Failure proves nothing.
"""

from __future__ import annotations

from math import sqrt

import numpy as np

from ktsat.core.board import Array
from ktsat.core.instance import Instance
from ktsat.runtime.budget import Budget
from ktsat.runtime.compiled import (
    Int32s,
    Int64s,
    int32s,
    int64s,
)
from ktsat.runtime.random_numbers import Random
from ktsat.solver.local_search.annealing import SEARCH_LIMIT
from ktsat.solver.patching.alternating_paths import Search
from ktsat.solver.patching.patcher import Stitcher
from ktsat.solver.patching.slots import HUB, NONE, KernelGraph, Links, slot_of
from ktsat.solver.patching.splay_trees import MAKE, UNDO, Cycles

_HOT, _COLD = 0.5, 0.1
_FIRST_HEATS, _MOST_HEATS = 4, 10**6  # How many heats a turn passes through.
_LOOKS_A_HEAT = 2000  # Each try looks at every clue, so more clues get fewer tries.
_FEWEST_TRIES = 100
_NEAR_A_CLUE = 6  # Moves.


def steered(instance: Instance, order: Array, budget: Budget, turn: int) -> Array | None:
    """Rework a tour that ignores the clues. Each turn tries for twice as long as the last."""
    stitcher = Stitcher.holding(instance.plain(), order, budget)
    course = Course(instance, stitcher, order)
    heats = np.geomspace(_HOT, _COLD, min(_FIRST_HEATS * 2**turn, _MOST_HEATS))
    for heat in heats.tolist():
        budget.report("steering towards the clues")
        if course.steer(heat) == 0:
            return instance.renumbered(stitcher.order())
    return None


class Course:
    """A tour, and what it is steered towards."""

    graph: KernelGraph
    links: Links
    random: Random
    search: Search
    trees: Cycles
    clues: Int64s  # The slots whose steps are given, in their order. The hub, if there is one, has step 0.
    steps: Int64s
    squares: Int32s  # The slots of all nodes.
    length: int  # Of the cycle, with the hub.
    tries: int  # At each heat.

    def __init__(self, instance: Instance, stitcher: Stitcher, order: Array) -> None:
        self.graph, self.links, self.random = stitcher.graph, stitcher.links, stitcher.random
        self.search, self.trees = stitcher.new_search(SEARCH_LIMIT), stitcher.mending.trees
        given = [(step, slot_of(self.graph, node)) for step, node in instance.given_steps()]
        if stitcher.has_hub:
            given.insert(0, (0, HUB))
        self.steps, self.clues = map(int64s, np.transpose(given))
        self.squares = int32s(slot_of(self.graph, order.astype(np.int32)))
        self.length = len(order) + stitcher.has_hub
        self.tries = max(_FEWEST_TRIES, _LOOKS_A_HEAT // len(given))

    def steer(self, heat: float) -> float:
        """Try changes that keep one cycle, and return the misfit that is left."""
        misfit: float = self._misfit()
        for _ in range(self.tries):
            if misfit == 0:
                break
            root = self.squares[self.random.below(len(self.squares))]
            if self.random.below(2) == 1:  # Short stretches can change only beside their clues.
                root = self.clues[self.random.below(len(self.clues))]
                if root == HUB:
                    root = self.links.both[2 * HUB + self.random.below(2)]
                root = self.graph.wander(self.random, root, self.random.below(_NEAR_A_CLUE))
            first = self.graph.neighbour(root, self.random.below(self.graph.degree(root)))
            length = self.search.find_path(root, first, self.search.cycle_goals(), SEARCH_LIMIT, NONE)
            if length <= 0:
                continue
            more_cycles = self.trees.exchange(self.search, length, MAKE)
            if more_cycles == 0:
                after: float = self._misfit()
                # Far from home, it runs hotter.
                allowed: float = heat * (1 + misfit / len(self.clues)) * self.random.slack()
                if after <= misfit + allowed:
                    misfit = after
                    continue
            self.trees.exchange(self.search, length, UNDO)
        return misfit

    def _misfit(self) -> float:
        """How far the stretches between clues are from their lengths, going round the better way.

        The square root makes it worth more to get one stretch right than to get two half right.
        """
        forwards: float = 0
        backwards: float = 0
        before = len(self.clues) - 1
        previous_place = self.trees.splay(self.clues[before])
        for index in range(len(self.clues)):
            place = self.trees.splay(self.clues[index])
            stretch = (place - previous_place) % self.length
            wanted = (self.steps[index] - self.steps[before]) % self.length
            miss = abs(stretch - wanted)
            miss_backwards = abs(self.length - stretch - wanted)
            forwards += sqrt(min(miss, self.length - miss))
            backwards += sqrt(min(miss_backwards, self.length - miss_backwards))
            before, previous_place = index, place
        return min(forwards, backwards)
