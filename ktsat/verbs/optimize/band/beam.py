"""The moves of a lining's band, by a beam search that gives each square in turn its onward moves.

A *state* is all that the squares to come need to know. For each of the next few it has the directions from
which moves have arrived, and its *mate*: the other end of the path that it ends. So no loop closes too soon.
States are ranked by their cost so far and an *outlook*, which the tolls give, for each of those squares.
A move is also charged for the crossings that later moves are expected to bring, until these are decided.
"""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from ktsat.core.board import Array
from ktsat.core.choices import Goal
from ktsat.core.leaper_graph import NOWHERE
from ktsat.runtime.budget import Budget
from ktsat.verbs.optimize.band.band import Lining
from ktsat.verbs.optimize.lagrangian import Tolls, bends, pairs_of

_WAYS = 8  # A set of directions is one byte.
_BITS = 1 << np.arange(_WAYS)
_PAIRS = pairs_of(_WAYS)
_PAIR_BYTES = (_PAIRS @ _BITS).astype(np.uint8)
_ARRIVED, _MATE = 0, 1
_NEVER = 1e6  # The cost of what cannot be.
_ROUNDS = 200
_DAMPING = 0.05


class BandSearch:
    def __init__(self, lining: Lining, goal: Goal, heat: float, budget: Budget) -> None:
        self.lining, self.heat, self.budget = lining, heat, budget
        self.size = size = len(lining.squares)
        self.is_free = lining.neighbours != NOWHERE
        reach = int((lining.neighbours - np.arange(size)[:, None]).max())
        self.ring = 4 * (reach // 4 + 2)  # A state keeps a square at its place modulo this.
        self.links_wanted = size - int(lining.is_fixed.sum()) // 2
        self.factors = np.random.default_rng(0).integers(1 << 63, size=self.ring // 2, dtype=np.uint64)

        unfit = ~(self.is_free | lining.is_fixed) @ _PAIRS.T + lining.is_fixed @ (1 - _PAIRS.T)
        self.costs = np.where(unfit > 0, _NEVER, 0.0)  # For each square and pair of directions.
        if goal is Goal.FEWEST_TURNS:
            self.costs += bends(lining.grid)
            lines_crossed, crossing = np.zeros((size, _WAYS)), np.empty((0, 2), dtype=np.int64)
        else:
            lines_crossed, crossing = lining.crossings()
        self._estimate(lines_crossed, *crossing.T)
        self.crossed_by: dict[int, list[tuple[int, int]]] = {}  # The head and way back of each earlier move.
        for earlier, later in crossing.tolist():
            arrival = int(lining.neighbours.flat[earlier]), _WAYS - 1 - earlier % _WAYS
            self.crossed_by.setdefault(later, []).append(arrival)

    def _estimate(self, lines_crossed: Array, earlier: Array, later: Array) -> None:
        """Find how likely each move is, what it is charged when made, and its price at each end until then."""
        neighbours = self.lining.neighbours
        tolls = Tolls(neighbours)
        self.likely = np.where(self.lining.is_onward, 0.25, 0.0)
        places, ways = np.nonzero(self.lining.is_onward)

        def expected(moves: Array, others: Array) -> Array:
            return np.bincount(moves, self.likely.ravel()[others], neighbours.size).reshape(neighbours.shape)

        for _ in range(_ROUNDS):
            self.budget.check()
            self.charges = lines_crossed + expected(earlier, later)
            shares = (self.charges + expected(later, earlier)) / 2
            shares[neighbours[places, ways], _WAYS - 1 - ways] = shares[places, ways]
            wanted = tolls.adjust(self.costs + shares @ _PAIRS.T, self.heat)
            self.likely += _DAMPING * (wanted - self.likely)
        self.prices = shares + tolls.values

    def _outlook(self, square: int, step: int) -> Array:
        """For each set of arrivals, what the square will cost, once the squares before `step` have moved."""
        is_decided = self.is_free[square] & (self.lining.neighbours[square] < step)
        costs = self.costs[square] + _PAIRS @ np.where(is_decided, 0, self.prices[square])
        least = costs.min()
        weights = np.exp((least - costs) / self.heat)
        totals = np.bincount(_PAIR_BYTES & int(is_decided @ _BITS), weights, 1 << _WAYS)
        outlook = np.full(len(totals), _NEVER)
        outlook[totals > 0] = least - self.heat * np.log(totals[totals > 0])
        return outlook

    def search(self, width: int, check: Callable[[int], None]) -> Array | None:
        """The best closed tour that a beam of so many states finds. `check` is told each square's place."""
        states = np.zeros((1, 2, self.ring), dtype=np.uint8)
        for square in range(self.ring):
            self._enter(states, square)
        scores, links = np.zeros(1), np.zeros(1, dtype=np.int32)
        history = []
        for square in range(self.size):
            check(square)
            parents, pairs, scores = self._best_choices(states, scores, square, width)
            states, links = states.take(parents, axis=0), links[parents]
            is_sound = self._move(states, links, square, _PAIR_BYTES[pairs])
            self._enter(states, square + self.ring)
            kept = self._best_of_equals(states, scores, np.flatnonzero(is_sound))
            if len(kept) == 0:
                return None
            states, scores, links = states.take(kept, axis=0), scores[kept], links[kept]
            history.append((parents[kept].astype(np.int32), pairs[kept].astype(np.uint8)))
        chosen, state = np.zeros((self.size, _WAYS), dtype=bool), scores.argmin()
        for square, (parents, pairs) in reversed(list(enumerate(history))):
            chosen[square], state = _PAIRS[pairs[state]], parents[state]
        return self.lining.loop(chosen & self.lining.is_onward)

    def _enter(self, states: Array, square: int) -> None:
        mate = self.lining.other_ends[square] if square < self.size else square
        states[:, _ARRIVED, square % self.ring] = 0
        states[:, _MATE, square % self.ring] = mate % self.ring

    def _best_choices(self, states: Array, scores: Array, square: int, width: int) -> tuple[Array, ...]:
        """The best ways to go on: for each, its state, the square's pair of directions, and the new score."""
        arrived = states[:, _ARRIVED]
        own = arrived[:, square % self.ring].copy()
        scores = scores - self._outlook(square, square).take(own)
        extras = np.zeros((_WAYS, len(states)))  # What it costs to move in each direction, against not to.
        for way in np.flatnonzero(self.lining.is_onward[square]).tolist():
            head = self.lining.neighbours[square, way]
            there = arrived[:, head % self.ring].copy()
            crossed = np.zeros(len(states), dtype=np.uint8)
            for other, back in self.crossed_by.get(square * _WAYS + way, ()):
                crossed += arrived[:, other % self.ring] >> back & 1
            before, without = self._outlook(head, square), self._outlook(head, square + 1)
            made = without[np.arange(len(without)) | _BITS[_WAYS - 1 - way]]
            scores += (without - before).take(there) - self.likely[square, way] * crossed
            extras[way] = (made - without + self.charges[square, way]).take(there) + crossed

        behind = int((self.is_free[square] & ~self.lining.is_onward[square]) @ _BITS)
        fitting = []
        for pair in np.flatnonzero(self.costs[square] < _NEVER):
            fit = np.flatnonzero(own == _PAIR_BYTES[pair] & behind)
            first, second = np.flatnonzero(_PAIRS[pair])
            total = scores[fit] + extras[first][fit] + extras[second][fit] + self.costs[square, pair]
            fitting.append((fit, np.full(len(fit), pair), total))
        parents, pairs, totals = map(np.concatenate, zip(*fitting, strict=True))
        best = np.flatnonzero(totals < _NEVER / 2)
        if len(best) > width:
            best = best[np.argpartition(totals[best], width)[:width]]
        return parents[best], pairs[best], totals[best]

    def _move(self, states: Array, links: Array, square: int, directions: Array) -> Array:
        """Make each state's onward moves. Say which states have closed no loop but the whole tour."""
        is_sound = np.ones(len(states), dtype=bool)
        flat, tail = states.reshape(-1), square % self.ring
        for way in np.flatnonzero(self.lining.is_onward[square]).tolist():
            head = int(self.lining.neighbours[square, way]) % self.ring
            moving = np.flatnonzero(directions & (1 << way))
            arrived, mates = (2 * moving + _ARRIVED) * self.ring, (2 * moving + _MATE) * self.ring
            flat[arrived + head] |= 1 << (_WAYS - 1 - way)
            links[moving] += 1
            one_end, other_end = flat[mates + tail], flat[mates + head]
            is_sound[moving] &= (one_end != head) | (links[moving] == self.links_wanted)
            flat[mates + head] = head  # A square inside a path has no mate to tell states apart by.
            flat[mates + one_end], flat[mates + other_end] = other_end, one_end
        return is_sound

    def _best_of_equals(self, states: Array, scores: Array, among: Array) -> Array:
        """States are compared by a hash. A collision only loses one."""
        hashes = np.einsum("ij,j->i", states.reshape(-1, 2 * self.ring).view(np.uint32), self.factors)
        ranked = among[np.argsort(scores[among])]
        return np.asarray(ranked[np.unique(hashes[ranked], return_index=True)[1]])
