"""How far a tour's steps are from keeping some rules, as it stands and after an exchange."""

from __future__ import annotations

from collections.abc import Sequence
from math import sqrt

import numpy as np

from ktsat.core.board import Array
from ktsat.core.rules.rule import StepRule
from ktsat.runtime.compiled import Int64s, int64s
from ktsat.solver.local_search.exchange import Exchange

NO_HEAD = -1  # Of a term that is a step, and no arc.


class Misfit:
    """It follows only the *watched* nodes, which are those that the rules speak of."""

    length: int  # Of the cycle, with the hub if there is one.
    lowest_step: int  # 0 with the hub, and else 1.
    step_of_anchor: int  # The anchor has the place 0.
    places: Int64s  # For each watched node, its place along the cycle,
    new_places: Int64s  # and that after the exchange.
    starts: Int64s  # For each rule, its first term.
    tails: Int64s  # For each term, the index of its node;
    heads: Int64s  # that of the other end, if it is an arc;
    factors: Int64s  # and its factor.
    lows: Int64s  # For each rule.
    highs: Int64s
    total: float

    def __init__(self, rules: Sequence[StepRule], ring: Array, lowest_step: int, step_of_anchor: int) -> None:
        """The ring lists the cycle's nodes from the anchor."""
        self.length, self.lowest_step, self.step_of_anchor = len(ring), lowest_step, step_of_anchor
        terms = [
            (*(term if isinstance(term, tuple) else (term, NO_HEAD)), factor)
            for rule in rules
            for term, factor in rule.factors.items()
        ]
        tails, heads, factors = np.array(terms, dtype=np.int64).reshape(-1, 3).T
        watched = np.unique(np.append(tails, heads[heads != NO_HEAD]))
        places = np.flatnonzero(np.isin(ring, watched))
        self.places = int64s(places[np.argsort(ring[places])])
        self.new_places = int64s(np.array(self.places))
        self.starts = int64s(np.cumsum([0, *(len(rule.factors) for rule in rules)]))
        self.tails, self.factors = int64s(np.searchsorted(watched, tails)), int64s(factors)
        self.heads = int64s(np.where(heads == NO_HEAD, NO_HEAD, np.searchsorted(watched, heads)))
        self.lows, self.highs = int64s([rule.low for rule in rules]), int64s([rule.high for rule in rules])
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
                value += self.factors[term] * self._value_of(term)
            miss = max(self.lows[rule] - value, value - self.highs[rule])
            if miss > 0:
                total += sqrt(miss)
        return total

    def _value_of(self, term: int) -> int:
        place = self.new_places[self.tails[term]]
        if self.heads[term] != NO_HEAD:
            ahead = self.new_places[self.heads[term]] - place
            return 1 if ahead == 1 or ahead == 1 - self.length else 0
        step = self.step_of_anchor + place
        return step - self.length if step >= self.lowest_step + self.length else step
