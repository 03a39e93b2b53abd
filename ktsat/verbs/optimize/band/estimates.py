"""What the squares of a band will probably cost. It is how the beam compares tours that are only begun.

Each square takes one *pair* of its eight directions. The Lagrangian relaxation lets each choose alone, and gives
each move a price that makes neighbours agree. A square's *cost to go* is the soft minimum (log-sum-exp) over the
pairs that it can still take.

Crossings do not fit that mould, as they join two moves. So each move is charged for the
crossings that it can expect, given how likely the other moves are.
"""

from __future__ import annotations

import numpy as np

from ktsat.core.board import Array
from ktsat.core.choices import Goal
from ktsat.core.leaper_graph import NOWHERE
from ktsat.runtime.budget import Budget
from ktsat.verbs.optimize.band.lining import Lining
from ktsat.verbs.optimize.lagrangian import Multipliers, bends, pairs_of

DIRECTIONS = 8  # So a set of them is one byte.
BITS = 1 << np.arange(DIRECTIONS)
PAIRS = pairs_of(DIRECTIONS)  # A row for each pair, with 1 at both its directions.
PAIR_BYTES = (PAIRS @ BITS).astype(np.uint8)
NEVER = 1e6  # The cost of what cannot be.

_ROUNDS = 200
_DAMPING = 0.05


def opposite(direction: int) -> int:
    return DIRECTIONS - 1 - direction


class Estimates:
    """All tables have a row for each square of the band."""

    pair_costs: Array  # For each pair: a turn, or NEVER.
    likelihoods: Array  # For each onward direction, how likely that move is.
    charges: (
        Array  # For each onward direction, the crossings with lines, and those expected with later moves.
    )
    prices: (
        Array  # For each direction, this square's share of what the move will cost, while it is undecided.
    )

    def __init__(self, lining: Lining, goal: Goal, heat: float, budget: Budget) -> None:
        self.lining, self.heat = lining, heat
        self.stays_in_band = lining.neighbours != NOWHERE
        has_no_such_move = ~(self.stays_in_band | lining.is_fixed) @ PAIRS.T
        misses_its_line = lining.is_fixed @ (1 - PAIRS.T)
        self.pair_costs = np.where(has_no_such_move + misses_its_line > 0, NEVER, 0.0)
        if goal is Goal.FEWEST_TURNS:
            self.pair_costs += bends(lining.grid)
            lines_crossed, crossing = np.zeros(lining.neighbours.shape), np.empty((0, 2), dtype=np.int64)
        else:
            lines_crossed, crossing = lining.crossings()
        self._relax(lines_crossed, crossing[:, 0], crossing[:, 1], budget)

        # For a move, each earlier one that it would cross: the square at which that arrives, and from where.
        self.crossed_by: dict[tuple[int, int], list[tuple[int, int]]] = {}
        for earlier, later in crossing.tolist():
            arrival = int(lining.neighbours.flat[earlier]), opposite(earlier % DIRECTIONS)
            self.crossed_by.setdefault(divmod(later, DIRECTIONS), []).append(arrival)

    def _relax(self, lines_crossed: Array, earlier: Array, later: Array, budget: Budget) -> None:
        """Adjust the multipliers and the likelihoods to each other. The moves `earlier[i]` and `later[i]` cross."""
        neighbours = self.lining.neighbours
        multipliers = Multipliers(neighbours)
        self.likelihoods = np.where(self.lining.is_onward, 0.25, 0.0)
        squares, directions = np.nonzero(self.lining.is_onward)

        def expected_crossings(moves: Array, others: Array) -> Array:
            chances = self.likelihoods.ravel()[others]
            return np.bincount(moves, chances, neighbours.size).reshape(neighbours.shape)

        for _ in range(_ROUNDS):
            budget.check()
            self.charges = lines_crossed + expected_crossings(earlier, later)
            halves = (self.charges + expected_crossings(later, earlier)) / 2  # Each end of a move bears one.
            halves[neighbours[squares, directions], DIRECTIONS - 1 - directions] = halves[squares, directions]
            wanted = multipliers.adjust(self.pair_costs + halves @ PAIRS.T, self.heat)
            self.likelihoods += _DAMPING * (wanted - self.likelihoods)
        self.prices = halves + multipliers.values

    def cost_to_go(self, square: int, squares_done: int) -> Array:
        """For each set of directions from which moves have arrived, once so many squares have made theirs."""
        is_decided = self.stays_in_band[square] & (self.lining.neighbours[square] < squares_done)
        costs = self.pair_costs[square] + PAIRS @ np.where(is_decided, 0, self.prices[square])
        least = costs.min()
        weights = np.exp((least - costs) / self.heat)
        totals = np.bincount(PAIR_BYTES & int(is_decided @ BITS), weights, 1 << DIRECTIONS)
        to_go = np.full(len(totals), NEVER)
        to_go[totals > 0] = least - self.heat * np.log(totals[totals > 0])
        return to_go
