"""Runs the annealing: on a small board as a whole, and on a large one window by window."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from ktsat.core.board import Array
from ktsat.core.budget import Budget
from ktsat.core.geometry import conflicts, directions, goes_straight
from ktsat.core.problem import Problem
from ktsat.solving.stitching.alternating import new_search
from ktsat.solving.stitching.annealing import BEST, COST, CYCLES, Costs, anneal, mark_moves
from ktsat.solving.stitching.grid import node_of
from ktsat.solving.stitching.stitcher import Stitcher

WHOLE_UP_TO = 400  # Squares.
_WINDOW = 12  # Cells a side.
_HOT, _COLD = 0.7, 0.15
_SLICE = 100_000  # Tries.


class Polisher:
    def __init__(self, problem: Problem, cells: Array, budget: Budget) -> None:
        self.problem, self.budget = problem, budget
        self.stitcher = stitcher = Stitcher.holding(problem, cells, budget)
        stitcher.run.compiled = True
        self.search = new_search(stitcher.flags, stitcher.random, 64)
        self.whole = len(cells) <= WHOLE_UP_TO
        self.costs = self._costs()
        for first, last in stitcher.slices("weighing the tour", len(stitcher.grid.kinds)):
            stitcher.run(mark_moves, stitcher.grid, stitcher.links, self.costs, first, last)
        self.costs.totals[[CYCLES, BEST]] = 1, self.costs.totals[COST]
        self._first_cost = int(self.costs.totals[COST])

    @property
    def gain(self) -> int:
        """How much better `cells` is than the tour that this began with."""
        return self._first_cost - int(self.costs.totals[BEST if self.whole else COST])

    def cells(self) -> Array:
        return self.stitcher.tour(self.costs.best if self.whole else None, Budget()).cells

    def cool(self, tries_a_square: int) -> Iterator[None]:
        """One pass over the board, yielding between slices."""
        stitcher = self.stitcher
        # A short pass has no time to recover from much heat.
        hot = _HOT if tries_a_square >= 1000 else _COLD * (1 + 2 * (tries_a_square >= 100))
        for window in self._windows():
            tries = tries_a_square * len(window)
            heats = np.linspace(hot, _COLD, 2 + tries // _SLICE).tolist()
            for warmer, cooler in pairwise(heats):
                self.budget.check()
                arguments = (self.search, self.costs, window, tries // (len(heats) - 1), warmer, cooler)
                stitcher.run(anneal, stitcher.grid, stitcher.links, stitcher.mending.tree, *arguments)
                yield

    def _windows(self) -> Iterator[Array]:
        board = self.problem.board
        side = max(board.cells.shape) if self.whole else _WINDOW
        for top in range(0, board.rows, side):
            for left in range(0, board.cols, side):
                rows, cols = np.nonzero(board.cells[top : top + side, left : left + side])
                if len(rows):
                    yield node_of(self.stitcher.grid, (rows + top) * board.cols + cols + left)

    def _costs(self) -> Costs:
        problem, stitcher = self.problem, self.stitcher
        ways = directions(problem.graph)
        signed = [(way, sign) for way in range(len(ways)) for sign in (1, -1)]
        leaps = np.array([np.multiply(ways[way], sign) for way, sign in signed])
        # The grid's offsets are the leaps as they look after wrapping, in the same order as the problem's.
        wrapped = [problem.shortest(*leap) for leap in leaps.tolist()]
        chosen = [wrapped.index(offset) for offset in problem.offsets]
        crossing = {"fewest-turns": 0, "fewest-crossings": 1, "most-crossings": -1}[problem.goal or ""]
        rows: list[list[tuple[int, int, int]]] = [[] for _ in chosen]
        for first, down, right, second in conflicts(ways).tolist() if crossing else ():
            for index in (2 * first, 2 * first + 1):
                if index in chosen and 2 * second in chosen:
                    shift = leaps[index] * (index % 2)
                    rows[chosen.index(index)].append(
                        (down + shift[0], right + shift[1], chosen.index(2 * second))
                    )
        return Costs(
            crossing,
            goes_straight(-leaps[chosen][:, None], leaps[chosen][None, :]).astype(np.uint8).ravel(),
            np.cumsum([0, *map(len, rows)]),
            np.array([number for each in rows for row in each for number in row], dtype=np.int64),
            np.zeros(len(stitcher.grid.kinds) * len(chosen), dtype=np.uint8),
            {None: 0, "cylinder": 1, "torus": 2}[problem.wrap],
            np.zeros(3, dtype=np.int64),
            stitcher.links.copy() if self.whole else np.empty(0, dtype=np.int32),
        )
