"""The moves of a lining's band, by beam search: each square in turn makes its onward moves.

Moves reach only a few squares ahead, so those are all that a begun tour need remember. For each, its *state* has

    arrived   the directions from which moves have come to it, as a byte
    mate      the other end of the path that it ends, so that no loop is closed too soon

The beam keeps the `width` best begun tours by their *score*: the cost so far, and the estimated cost to go of the
squares ahead. Of those with one state, only the best then stays, as in dynamic programming.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ktsat.core.board import Array
from ktsat.verbs.optimize.band.estimates import (
    BITS,
    DIRECTIONS,
    NEVER,
    PAIR_BYTES,
    PAIRS,
    Estimates,
    opposite,
)
from ktsat.verbs.optimize.band.lining import Lining

_ARRIVED, _MATE = 0, 1


class _Choices(NamedTuple):
    """Some ways to go on. Each has its parent state, the pair of directions that the square takes, and its score."""

    parents: Array
    pairs: Array
    scores: Array

    def among(self, kept: Array) -> _Choices:
        return _Choices(self.parents[kept], self.pairs[kept], self.scores[kept])


def beam_search(estimates: Estimates, width: int, on_square: Callable[[int], None]) -> Array | None:
    """The best closed tour that a beam of so many states finds. `on_square` is told each square's place."""
    lining = estimates.lining
    states, scores = _States(lining), np.zeros(1)
    history = []
    for square in range(len(lining.squares)):
        on_square(square)
        choices = _best_choices(estimates, states, scores, square, width)
        states.keep(choices.parents)
        is_sound = states.move(square, PAIR_BYTES[choices.pairs])
        kept = states.best_of_equals(choices.scores, np.flatnonzero(is_sound))
        if len(kept) == 0:
            return None
        states.keep(kept)
        parents, pairs, scores = choices.among(kept)
        history.append((parents.astype(np.int32), pairs.astype(np.uint8)))

    chosen, state = np.zeros(lining.is_onward.shape, dtype=bool), scores.argmin()
    for square, (parents, pairs) in reversed(list(enumerate(history))):
        chosen[square], state = PAIRS[pairs[state]], parents[state]
    return lining.loop(chosen & lining.is_onward)


def _best_choices(estimates: Estimates, states: _States, scores: Array, square: int, width: int) -> _Choices:
    scores, extras = _scores_of_moves(estimates, states, scores, square)
    arrived = states.arrived(square)
    backwards = int((estimates.stays_in_band[square] & ~estimates.lining.is_onward[square]) @ BITS)
    by_pair = []
    for pair in np.flatnonzero(estimates.pair_costs[square] < NEVER):
        fit = np.flatnonzero(arrived == PAIR_BYTES[pair] & backwards)
        first, second = np.flatnonzero(PAIRS[pair])
        totals = scores[fit] + extras[first][fit] + extras[second][fit] + estimates.pair_costs[square, pair]
        by_pair.append((fit, np.full(len(fit), pair), totals))
    choices = _Choices(*map(np.concatenate, zip(*by_pair, strict=True)))
    best = np.flatnonzero(choices.scores < NEVER / 2)
    if len(best) > width:
        best = best[np.argpartition(choices.scores[best], width)[:width]]
    return choices.among(best)


def _scores_of_moves(
    estimates: Estimates, states: _States, scores: Array, square: int
) -> tuple[Array, Array]:
    """Each state's score if the square made no onward move; and for each direction, what that move would add."""
    lining = estimates.lining
    scores = scores - estimates.cost_to_go(square, square).take(states.arrived(square))
    extras = np.zeros((DIRECTIONS, len(scores)))
    for direction in np.flatnonzero(lining.is_onward[square]).tolist():
        head = lining.neighbours[square, direction]
        at_head = states.arrived(head)
        before = estimates.cost_to_go(head, square)
        without_it = estimates.cost_to_go(head, square + 1)
        with_it = without_it[np.arange(len(without_it)) | BITS[opposite(direction)]]
        crossed = np.zeros(len(scores), dtype=np.uint8)
        for other, whence in estimates.crossed_by.get((square, direction), ()):
            crossed += states.arrived(other) >> whence & 1
        # The earlier moves were charged for the chance of this crossing. Now it is decided.
        refund = estimates.likelihoods[square, direction] * crossed
        scores += (without_it - before).take(at_head) - refund
        extras[direction] = (with_it - without_it + estimates.charges[square, direction]).take(
            at_head
        ) + crossed
    return scores, extras


class _States:
    """All the beam's states. Each is a ring buffer, which keeps a square at `square % ring`."""

    def __init__(self, lining: Lining) -> None:
        self.lining, self.size = lining, len(lining.squares)
        reach = int((lining.neighbours - np.arange(self.size)[:, None]).max())
        self.ring = 4 * (reach // 4 + 2)  # Past any move's reach, and whole words for the hash.
        self.table = np.zeros((1, 2, self.ring), dtype=np.uint8)
        self.moves_made = np.zeros(1, dtype=np.int32)
        self.moves_of_a_tour = self.size - int(lining.is_fixed.sum()) // 2
        self.hash_factors = np.random.default_rng(0).integers(1 << 63, size=self.ring // 2, dtype=np.uint64)
        for square in range(self.ring):
            self._enter(square)

    def _enter(self, square: int) -> None:
        """A square comes into reach. If a line through the inside ends there, the other end is its mate."""
        mate = self.lining.other_ends[square] if square < self.size else square
        self.table[:, _ARRIVED, square % self.ring] = 0
        self.table[:, _MATE, square % self.ring] = mate % self.ring

    def arrived(self, square: int) -> Array:
        return self.table[:, _ARRIVED, square % self.ring].copy()

    def keep(self, states: Array) -> None:
        self.table, self.moves_made = self.table.take(states, axis=0), self.moves_made[states]

    def move(self, square: int, directions: Array) -> Array:
        """Make each state's onward moves. Say which states have closed no loop but the whole tour."""
        is_sound = np.ones(len(self.table), dtype=bool)
        flat, tail = self.table.reshape(-1), square % self.ring
        for direction in np.flatnonzero(self.lining.is_onward[square]).tolist():
            head = int(self.lining.neighbours[square, direction]) % self.ring
            moving = np.flatnonzero(directions & (1 << direction))
            arrived, mates = (2 * moving + _ARRIVED) * self.ring, (2 * moving + _MATE) * self.ring
            flat[arrived + head] |= 1 << opposite(direction)
            self.moves_made[moving] += 1
            one_end, other_end = flat[mates + tail], flat[mates + head]
            is_sound[moving] &= (one_end != head) | (self.moves_made[moving] == self.moves_of_a_tour)
            flat[mates + head] = head  # A square inside a path has no mate to tell states apart by.
            flat[mates + one_end], flat[mates + other_end] = other_end, one_end
        self._enter(square + self.ring)
        return is_sound

    def best_of_equals(self, scores: Array, among: Array) -> Array:
        """States are compared by a hash. A collision only loses one."""
        words = self.table.reshape(-1, 2 * self.ring).view(np.uint32)
        hashes = np.einsum("ij,j->i", words, self.hash_factors)
        ranked = among[np.argsort(scores[among])]
        return np.asarray(ranked[np.unique(hashes[ranked], return_index=True)[1]])
