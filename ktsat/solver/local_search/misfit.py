"""How far a tour's steps are from keeping some rules, as it stands and after an exchange."""

from __future__ import annotations

from collections.abc import Sequence
from math import sqrt

import numpy as np

from ktsat.core.board import Array
from ktsat.runtime.compiled import Int64s, int64s
from ktsat.solver.local_search.costs import StepRule
from ktsat.solver.local_search.exchange import Exchange


class Misfit:
    """It follows only the *watched* nodes, which are those that the rules speak of."""

    places: Int64s  # For each watched node, its place along the cycle,
    new_places: Int64s  # and that after the exchange.
    starts: Int64s  # For each rule, its first term.
    watched: Int64s  # For each term, the index of its node,
    factors: Int64s  # and its factor.
    lows: Int64s  # For each rule, in places.
    highs: Int64s
    total: float

    def __init__(self, rules: Sequence[StepRule], order: Array, step_of_anchor: int) -> None:
        """The anchor has the place 0."""
        terms = np.array([term for rule in rules for term in rule.factors.items()], dtype=np.int64).reshape(
            -1, 2
        )
        nodes, watched = np.unique(terms[:, 0], return_inverse=True)
        indices = np.flatnonzero(np.isin(order, nodes))
        self.places = int64s(indices[np.argsort(order[indices])] + 1 - step_of_anchor)
        self.new_places = int64s(np.array(self.places))
        self.starts = int64s(np.cumsum([0, *(len(rule.factors) for rule in rules)]))
        self.watched, self.factors = int64s(watched), int64s(terms[:, 1])
        self.lows = int64s([rule.low - step_of_anchor * sum(rule.factors.values()) for rule in rules])
        self.highs = int64s([rule.high - step_of_anchor * sum(rule.factors.values()) for rule in rules])
        self.total = self._of_new_places()

    def after(self, exchange: Exchange) -> float:
        for node in range(len(self.places)):
            self.new_places[node] = exchange.new_place(self.places[node])
        return self._of_new_places()

    def accept(self, total: float) -> None:
        """The exchange that `after` has just weighed."""
        self.total = total
        for node in range(len(self.places)):
            self.places[node] = self.new_places[node]

    def _of_new_places(self) -> float:
        """The square root makes it worth more to keep one rule than to come nearer to keeping two."""
        total: float = 0
        for rule in range(len(self.lows)):
            value = 0
            for term in range(self.starts[rule], self.starts[rule + 1]):
                value += self.factors[term] * self.new_places[self.watched[term]]
            total += sqrt(max(0, self.lows[rule] - value, value - self.highs[rule]))
        return total
