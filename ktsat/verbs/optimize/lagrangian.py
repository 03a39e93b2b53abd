"""The linear programme in which each square chooses a pair of its moves, and neighbours must agree.

It is solved from the dual side. Each square chooses alone, but pays a Lagrange *multiplier* for each move that it
takes, and the square at the move's other end is paid as much. In a tour those cancel. So whatever they are, no
tour costs less than the squares' cheapest choices do together. Good multipliers are found by gradient ascent with
momentum, on a minimum that is softened by a *heat*.
"""

from __future__ import annotations

from itertools import combinations

import numpy as np

from ktsat.core.board import Array
from ktsat.core.geometry import goes_straight
from ktsat.core.leaper_graph import NOWHERE, LeaperGraph

_MOMENTUM = 0.95
_STEP = 0.7  # As a share of the heat.
_FAINTEST = -50.0  # The logarithm of a weight. Smaller ones count for nothing, and are slow to compute.


def pairs_of(directions: int) -> Array:
    """A row for each pair of directions, with 1 in the columns of both."""
    return np.asarray(np.eye(directions)[list(combinations(range(directions), 2))].sum(axis=1))


def bends(graph: LeaperGraph) -> Array:
    """For each pair of directions, 1 if a square with those two moves is a turn."""
    first, second = np.array(list(combinations(graph.offsets, 2))).swapaxes(0, 1)
    return np.where(goes_straight(-first, second), 0.0, 1.0)


def neighbours_among(graph: LeaperGraph, squares: Array) -> Array:
    """For each of these squares and each direction, the index of the one that lies there, or NOWHERE."""
    index = np.full(graph.span + 1, NOWHERE)  # The last place is that of NOWHERE itself.
    index[squares] = np.arange(len(squares))
    return np.asarray(index[graph.landings(squares)])


class Multipliers:
    """For some squares of a board with no seam. A move to any other square is free."""

    def __init__(self, neighbours: Array) -> None:
        directions = neighbours.shape[1]
        self.pairs = pairs_of(directions)
        self.values = np.zeros(neighbours.shape)  # For each square and direction.
        self._speed = np.zeros(neighbours.shape)
        # Sorted offsets mirror each other. A free move is its own other end, so its multiplier stays 0.
        back = neighbours * directions + np.arange(directions)[::-1]
        self._other_end = np.where(neighbours == NOWHERE, np.arange(back.size).reshape(back.shape), back)

    def adjust(self, costs: Array, heat: float) -> Array:
        """Take one step, given each square's cost for each pair. Return how much each square wants each move."""
        priced = self.pairs @ (self.values + _MOMENTUM * self._speed).T + costs.T
        weights = np.exp(np.maximum((priced.min(axis=0) - priced) / heat, _FAINTEST))
        wanted = (weights / weights.sum(axis=0)).T @ self.pairs
        self._speed = _MOMENTUM * self._speed + _STEP * heat * (wanted - wanted.ravel()[self._other_end])
        self.values += self._speed
        return np.asarray(wanted)
