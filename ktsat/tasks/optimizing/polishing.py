"""Runs the annealing: on a small board as a whole, and on a large one window by window."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from ktsat.core.board import Array
from ktsat.core.budget import Budget
from ktsat.core.choices import Goal
from ktsat.core.geometry import conflicts, directions, goes_straight
from ktsat.core.grid_graph import GridGraph, Shift
from ktsat.core.problem import Problem
from ktsat.solving.stitching.annealing import (
    BEST,
    COST,
    COUNT_TURNS,
    CYCLES,
    SEARCH_LIMIT,
    Cooling,
    Costs,
    anneal,
    mark_moves,
)
from ktsat.solving.stitching.kernel_graph import slot_of
from ktsat.solving.stitching.stitcher import Stitcher

WHOLE_UP_TO = 400  # Squares.

_WINDOW = 12  # Cells a side.
_COLD = 0.15
_WARM, _WARM_FROM = 3 * _COLD, 100  # A heat to begin at, and the tries a square that it needs.
_HOT, _HOT_FROM = 0.7, 1000
_SLICE = 100_000  # Tries.
_COST_OF_A_CROSSING = {Goal.FEWEST_TURNS: COUNT_TURNS, Goal.FEWEST_CROSSINGS: 1, Goal.MOST_CROSSINGS: -1}

Conflict = tuple[int, int, int]  # Where a crossing move begins, in rows and columns, and its direction.


class Polisher:
    """A tour that gets better with each pass of `cool`."""

    def __init__(self, problem: Problem, cells: Array, budget: Budget) -> None:
        assert problem.goal is not None
        self.grid = problem.graph
        self.budget = budget
        self.whole = len(cells) <= WHOLE_UP_TO
        self.stitcher = stitcher = Stitcher.holding(problem.instance, cells, budget)
        stitcher.run.compiled = True
        self.search = stitcher.new_search(SEARCH_LIMIT)
        self.costs = self._empty_costs(_COST_OF_A_CROSSING[problem.goal])
        for first, last in stitcher.slices("weighing the tour", stitcher.slots):
            stitcher.run(mark_moves, stitcher.graph, stitcher.links, self.costs, first, last)
        self._first_cost = int(self.costs.totals[COST])
        self.costs.totals[BEST] = self._first_cost
        self.costs.totals[CYCLES] = 1

    @property
    def gain(self) -> int:
        """How much better `cells` is than the tour that this began with."""
        if self.whole:
            return self._first_cost - int(self.costs.totals[BEST])
        return self._first_cost - int(self.costs.totals[COST])

    def cells(self) -> Array:
        """The best tour so far on a small board, and the latest on a large one. It works after the deadline."""
        links = self.costs.best if self.whole else self.stitcher.links
        return self.stitcher.order_along(links, Budget())

    def cool(self, tries_a_square: int) -> Iterator[None]:
        """One pass over the board, yielding between slices."""
        stitcher = self.stitcher
        tree = stitcher.mending.tree
        for window in self._windows():
            tries = tries_a_square * len(window)
            slices = 1 + tries // _SLICE
            heats = np.linspace(_first_heat(tries_a_square), _COLD, slices + 1)
            for warmer, cooler in pairwise(heats.tolist()):
                self.budget.check()
                cooling = Cooling(window, tries // slices, warmer, cooler)
                stitcher.run(anneal, stitcher.graph, stitcher.links, tree, self.search, self.costs, cooling)
                yield

    def _windows(self) -> Iterator[Array]:
        """The slots of each window that has any squares."""
        grid = self.grid
        side = max(grid.rows, grid.cols) if self.whole else _WINDOW
        for top in range(0, grid.rows, side):
            for left in range(0, grid.cols, side):
                rows, cols = np.nonzero(grid.board.cells[top : top + side, left : left + side])
                if len(rows) > 0:
                    yield slot_of(self.stitcher.graph, grid.cells_at(rows + top, cols + left))

    def _empty_costs(self, crossing: int) -> Costs:
        """The kernel's tables, with no move entered yet."""
        leaps = _leaps(self.grid)
        vectors = np.array(leaps)
        straight = goes_straight(-vectors[:, None], vectors[None, :])
        crossed: list[list[Conflict]] = [[] for _ in leaps]
        if crossing != COUNT_TURNS:
            crossed = _conflicts_of(self.grid, leaps)
        return Costs(
            crossing=crossing,
            straight=straight.astype(np.uint8).ravel(),
            starts=np.cumsum([0, *map(len, crossed)]),
            conflicts=np.array([conflict for each in crossed for conflict in each], dtype=np.int64).ravel(),
            used=np.zeros(self.stitcher.slots * len(leaps), dtype=np.uint8),
            totals=np.zeros(3, dtype=np.int64),
            best=self.stitcher.links.copy() if self.whole else np.empty(0, dtype=np.int32),
        )


def _first_heat(tries_a_square: int) -> float:
    """A short pass has no time to recover from much heat."""
    if tries_a_square >= _HOT_FROM:
        return _HOT
    if tries_a_square >= _WARM_FROM:
        return _WARM
    return _COLD


def _leaps(grid: GridGraph) -> list[Shift]:
    """The leap that is drawn for each of the grid's offsets. Round a seam several may fit: take the shortest."""
    leap_of: dict[Shift, Shift] = {}
    for down, right in directions(grid):
        for leap in ((down, right), (-down, -right)):
            leap_of.setdefault(grid.shortest(*leap), leap)
    return [leap_of[offset] for offset in grid.offsets]


def _conflicts_of(grid: GridGraph, leaps: list[Shift]) -> list[list[Conflict]]:
    """For each leap, the moves that cross it, as seen from the square that it leaves."""
    ways = directions(grid)
    direction_of = {leap: direction for direction, leap in enumerate(leaps)}
    crossed: list[list[Conflict]] = [[] for _ in leaps]
    for own_way, down, right, other_way in conflicts(ways).tolist():
        other = direction_of.get(ways[other_way])
        if other is None:
            continue
        forwards = ways[own_way]
        if forwards in direction_of:
            crossed[direction_of[forwards]].append((down, right, other))
        # The leap back draws the same segment, from its far end.
        backwards = (-forwards[0], -forwards[1])
        if backwards in direction_of:
            crossed[direction_of[backwards]].append((down - forwards[0], right - forwards[1], other))
    return crossed
