"""The search for a repair that adds squares beyond the frame.

The plane has no end, so it is searched to a depth: the cells within so many moves of the board. A tour that
goes deeper adds many squares on its way, and that makes a bound found at one depth true of the whole plane.
"""

from __future__ import annotations

import math

import numpy as np

from ktsat.core.board import MAX_CELLS, Array, Board
from ktsat.core.choices import Change
from ktsat.core.frames import Margins, grown, longest_leap, margins_all_round, shifted
from ktsat.core.problem import Problem
from ktsat.runtime.budget import Budget
from ktsat.verbs.repair.search import EXACT_UP_TO, Keep, Search

_DEEPEST = 8  # Moves.
_DEEPEST_COVER = 2
_MOST_NEW_CELLS = 4_000_000  # A long leap must not make a small board huge.


class SearchBeyond:
    """It looks for a repair of fewer changes than `to_beat`. The board must be known to need `bound`."""

    def __init__(
        self, problem: Problem, budget: Budget, change: Change, keep: Keep, to_beat: float, bound: int
    ) -> None:
        self.problem, self.budget, self.change, self.keep = problem, budget, change, keep
        self.cost, self.bound = to_beat, bound
        self.places: Array | None = (
            None  # The best tour, in the question's coordinates, which may be negative.
        )

    def run(self, work: float) -> None:
        """`work` is CP-SAT's deterministic seconds at each depth."""
        for depth in range(1, _DEEPEST + 1):
            margins = margins_all_round(self.problem, depth * longest_leap(self.problem))
            if self.cost <= self.bound or not self._fits(margins):
                return
            wider = grown(self.problem, margins)
            keep = self.keep._replace(cells=shifted(self.keep.cells, margins))
            search = Search(wider, self.budget, self.change, keep, self.cost)
            search.contest.raise_bound(self.bound)
            try:
                self._run_at(search, depth, work)
            finally:  # What was found before the time ran out still counts.
                self._take_from(search, depth, margins)
            # Where this depth is not exhausted, the next will not be. Only a first repair is worth one more try.
            if not search.contest.settled and (self.places is not None or depth >= _DEEPEST_COVER):
                return

    def _fits(self, margins: Margins) -> bool:
        assert isinstance(self.problem.board, Board)
        cells = self.problem.board.cells
        size = math.prod(side + sum(margin) for side, margin in zip(cells.shape, margins, strict=True))
        return size <= min(MAX_CELLS, 2 * cells.size + _MOST_NEW_CELLS)

    def _run_at(self, search: Search, depth: int, work: float) -> None:
        if depth <= _DEEPEST_COVER:
            search.by_the_cover()
        if len(self.problem.board) <= EXACT_UP_TO:
            near = search.near(depth)
            if np.count_nonzero(near) <= EXACT_UP_TO:
                search.exactly(work, among=near)

    def _take_from(self, search: Search, depth: int, margins: Margins) -> None:
        contest = search.contest
        if contest.tour is not None:
            self.cost = contest.cost
            assert isinstance(contest.problem.board, Board)
            places = np.unravel_index(contest.tour.cells, contest.problem.board.cells.shape)
            self.places = np.column_stack(places) - [before for before, _ in margins]
        # A deeper tour goes out and comes back, as an end out there could be cut off. But that would shift clues.
        deeper = depth + 1 if self.problem.clues else 2 * depth + 1
        self.bound = max(self.bound, search.bound_anywhere, int(min(contest.least_cost, deeper)))
