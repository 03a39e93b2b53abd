"""Few turns, and few or many crossings, by the local search: on a small board as a whole, and else window by window."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product

import numpy as np

from ktsat.core.board import Array
from ktsat.core.choices import Goal
from ktsat.core.leaper_graph import LeaperGraph
from ktsat.solver.local_search.annealer import Annealer
from ktsat.solver.local_search.costs import crossings, turns
from ktsat.verbs.optimize.contest import Contest

WHOLE_UP_TO = 400  # Squares.
_WINDOW = {2: 12, 3: 6}  # Cells a side, by the board's dimensions.
_FIRST_SWEEPS, _FULL_SWEEPS = 10, 5000  # In a pass. The first meets the bound, if that is easy.
_COLD = 0.15
_HEAT_FROM_SWEEPS = {
    1000: 0.7,
    100: 3 * _COLD,
    0: _COLD,
}  # A short pass has no time to recover from much heat.


class Polisher:
    """It offers the contest better and better tours, from the one that it has."""

    def __init__(self, contest: Contest) -> None:
        problem = contest.problem
        assert contest.tour is not None and isinstance(problem.graph, LeaperGraph)
        self.contest, self.first_cost = contest, contest.cost
        self.cells = problem.graph.board.cells
        self.is_small = len(problem.board) <= WHOLE_UP_TO
        cost = (
            turns(problem.graph)
            if problem.goal is Goal.FEWEST_TURNS
            else crossings(problem.graph, contest.sign)
        )
        # A small tour gains by coming apart now and then. A large one would never be whole again.
        cycle_price = 1 if self.is_small and problem.instance.is_plain else 0
        self.annealer = Annealer(problem.instance, contest.tour.cells, cost, contest.budget, cycle_price)
        self._cool(_FIRST_SWEEPS)

    def polish(self, turn: int) -> None:
        """Each turn tries harder."""
        if not self.is_small:
            self._cool(_FIRST_SWEEPS * 4 ** (turn + 1))
            return
        for _ in range(min(8, len(self.contest.problem.board) // 8) * 6**turn):
            if not self.contest.settled:
                self._cool(_FULL_SWEEPS)

    @property
    def _cost_in_sight(self) -> float:
        annealer = self.annealer
        return self.first_cost + (annealer.least_cost if annealer.cycle_price else annealer.cost)

    def _cool(self, sweeps: int) -> None:
        """One pass over the board."""
        hot = next(heat for least, heat in _HEAT_FROM_SWEEPS.items() if sweeps >= least)
        try:
            for window in self._windows():
                self.annealer.anneal(window, sweeps, hot, _COLD)
                self.contest.report(self._cost_in_sight)
        finally:  # A time-out must not lose what was gained.
            if self._cost_in_sight < self.contest.cost:
                self.contest.offer(self.annealer.order())

    def _windows(self) -> Iterator[Array]:
        """The nodes of each window that has any."""
        cells = self.cells
        side = max(cells.shape) if self.is_small else _WINDOW[cells.ndim]
        for corner in product(*(range(0, length, side) for length in cells.shape)):
            places = np.argwhere(cells[tuple(slice(first, first + side) for first in corner)]) + corner
            if len(places) > 0:
                yield np.ravel_multi_index(tuple(places.T), cells.shape)
