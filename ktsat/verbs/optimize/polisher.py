"""Runs the annealing: on a small board as a whole, and on a large one window by window."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise, product

import numpy as np

from ktsat.core.board import Array
from ktsat.core.choices import Goal
from ktsat.core.geometry import conflicts, directions, goes_straight
from ktsat.core.graph import MoveGraph
from ktsat.core.grid_graph import GridGraph, Shift, as_grid
from ktsat.core.leaper_graph import LeaperGraph
from ktsat.core.problem import Problem
from ktsat.runtime.budget import Budget
from ktsat.runtime.compiled import notice_if_slow
from ktsat.solver.local_search.annealing import COUNT_TURNS, SEARCH_LIMIT, Annealing, Costs
from ktsat.solver.patching.patcher import Stitcher
from ktsat.solver.patching.slots import Links, slot_of

WHOLE_UP_TO = 400  # Squares.

_WINDOW = {2: 12, 3: 6}  # Cells a side, by the board's dimensions.
_COLD = 0.15
_WARM, _WARM_FROM = 3 * _COLD, 100  # A heat to begin at, and the tries a square that it needs.
_HOT, _HOT_FROM = 0.7, 1000
_SLICE = 100_000  # Tries.
_COST_OF_A_CROSSING = {Goal.FEWEST_TURNS: COUNT_TURNS, Goal.FEWEST_CROSSINGS: 1, Goal.MOST_CROSSINGS: -1}

Conflict = tuple[int, int, int]  # Where a crossing move begins, in rows and columns, and its direction.


def can_polish(graph: MoveGraph) -> bool:
    """Annealing knows a move by its direction. On a narrow twisted board, a move may have several."""
    if not isinstance(graph, GridGraph) or not graph.twists:
        return True
    leaps = _leaps(graph)
    return not graph.may_double and all((-down, right) in leaps for down, right in leaps)


class Polisher:
    """A tour that gets better with each pass of `cool`."""

    def __init__(self, problem: Problem, cells: Array, budget: Budget) -> None:
        assert problem.goal is not None
        assert isinstance(problem.graph, LeaperGraph)
        self.grid = problem.graph
        self.budget = budget
        self.whole = len(cells) <= WHOLE_UP_TO
        self.stitcher = stitcher = Stitcher.holding(problem.instance, cells, budget)
        search, costs = stitcher.new_search(SEARCH_LIMIT), self._costs(_COST_OF_A_CROSSING[problem.goal])
        self.annealing = Annealing(search, stitcher.mending.trees, costs, self.whole, budget)
        self._first_cost = self.annealing.cost

    @property
    def gain(self) -> int:
        """How much better `cells` is than the tour that this began with."""
        if self.whole:
            return self._first_cost - self.annealing.least_cost
        return self._first_cost - self.annealing.cost

    def cells(self) -> Array:
        """The best tour so far on a small board, and the latest on a large one. It works after the deadline."""
        links = self.stitcher.links
        if self.whole:
            links = Links(links.graph, np.asarray(self.annealing.best).reshape(-1, 2))
        return self.stitcher.order_along(links, Budget())

    def cool(self, tries_a_square: int) -> Iterator[None]:
        """One pass over the board, yielding between slices."""
        notice_if_slow(SEARCH_LIMIT * tries_a_square * self.stitcher.size, self.budget)
        for window in self._windows():
            tries = tries_a_square * len(window)
            slices = 1 + tries // _SLICE
            heats = np.linspace(_first_heat(tries_a_square), _COLD, slices + 1)
            for warmer, cooler in pairwise(heats.tolist()):
                self.annealing.cool(window, tries // slices, warmer, cooler, self.budget)
                yield

    def _windows(self) -> Iterator[Array]:
        """The slots of each window that has any squares."""
        cells = self.grid.board.cells
        side = max(cells.shape) if self.whole else _WINDOW[cells.ndim]
        for corner in product(*(range(0, length, side) for length in cells.shape)):
            places = np.argwhere(cells[tuple(slice(first, first + side) for first in corner)]) + corner
            if len(places) > 0:
                yield slot_of(self.stitcher.graph, np.ravel_multi_index(tuple(places.T), cells.shape))

    def _costs(self, crossing: int) -> Costs:
        grid = self.grid
        leaps = _leaps(grid) if isinstance(grid, GridGraph) else grid.offsets
        vectors = np.array(leaps)
        straight = goes_straight(-vectors[:, None], vectors[None, :])
        crossed: list[list[Conflict]] = [[] for _ in leaps]
        flipped: list[int] = []
        if crossing != COUNT_TURNS:
            surface = as_grid(grid, "counting crossings")
            crossed, flipped = _conflicts_of(surface), _flipped(surface)
        return Costs(
            crossing=crossing,
            straight=straight.astype(np.uint8).ravel(),
            starts=np.cumsum([0, *map(len, crossed)]),
            conflicts=np.array([conflict for each in crossed for conflict in each], dtype=np.int64).ravel(),
            flipped=np.array(flipped, dtype=np.int64),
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


def _flipped(grid: GridGraph) -> list[int]:
    """The direction that each becomes past a twisted seam, if there is one."""
    if not grid.twists:
        return []
    leaps = _leaps(grid)
    return [leaps.index((-down, right)) for down, right in leaps]


def _conflicts_of(grid: GridGraph) -> list[list[Conflict]]:
    """For each leap, the moves that cross it, as seen from the square that it leaves."""
    ways, leaps = directions(grid), _leaps(grid)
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
