"""All the ways in which a puzzle's steps may be placed, as arrays.

A *candidate* is a step on a square. A *link* leads from a candidate to one of the next step, a move away. A
solution is a chain of links that takes one candidate of each step, and one of each square.

Squares are numbered by their place in `graph.nodes()`, and steps from 0.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ktsat.core.board import Array
from ktsat.core.instance import Instance
from ktsat.runtime.budget import Budget
from ktsat.runtime.errors import Undecided
from ktsat.runtime.memory import need_memory

NONE = -1  # In place of an index. As an index, it reads the entry that `padded` appends.


@dataclass(frozen=True)
class Trellis:
    size: int  # How many squares there are, and so how many steps.
    steps: Array  # For each candidate. They are sorted by step, and then by square.
    squares: Array
    is_first: Array  # Whether it has no step before it, and so needs no link to it.
    is_last: Array
    tails: Array  # For each link, its earlier candidate. They are sorted by this, and then by their heads.
    heads: Array
    moves: Array  # For each link, a number for its move, which is the same in both directions.
    turns_back: Array  # For each link, the link of the next step that returns to its square, or NONE.

    @cached_property
    def turned_back(self) -> Array:
        """For each link, the link of the step before that it undoes, or NONE."""
        earlier = np.flatnonzero(self.turns_back != NONE)
        undone = np.full(len(self.tails), NONE)
        undone[self.turns_back[earlier]] = earlier
        return undone

    def per_step(self, weights: Array | None = None) -> Array:
        """For each step, the number of its candidates, or the sum of their weights."""
        return np.bincount(self.steps, weights, self.size)

    def per_square(self, weights: Array | None = None) -> Array:
        return np.bincount(self.squares, weights, self.size)

    def has_room(self) -> bool:
        """Whether each step and each square has a candidate."""
        return bool(self.per_step().all() and self.per_square().all())

    def arriving(self, weights: Array | None = None) -> Array:
        """For each candidate, the number of links that lead to it, or the sum of their weights."""
        return np.bincount(self.heads, weights, len(self.steps))

    def leaving(self, weights: Array | None = None) -> Array:
        return np.bincount(self.tails, weights, len(self.steps))

    def keeping(self, candidates: Array, links: Array | None = None) -> Trellis:
        """What is left with only the candidates and links that are true in these masks."""
        usable = candidates[self.tails] & candidates[self.heads]
        if links is not None:
            usable &= links
        kept = np.flatnonzero(usable)
        candidate_numbers = np.cumsum(candidates) - 1
        link_numbers = np.full(len(usable) + 1, NONE)
        link_numbers[kept] = np.arange(len(kept))
        return Trellis(
            size=self.size,
            steps=self.steps[candidates],
            squares=self.squares[candidates],
            is_first=self.is_first[candidates],
            is_last=self.is_last[candidates],
            tails=candidate_numbers[self.tails[kept]],
            heads=candidate_numbers[self.heads[kept]],
            moves=self.moves[kept],
            turns_back=link_numbers[self.turns_back[kept]],
        )


def padded(values: Array) -> Array:
    """The values and then a zero, for NONE to read."""
    return np.concatenate((values, np.zeros(1, values.dtype)))


# From a puzzle to its trellis. A *gap* is a run of steps that are not given.

_BYTES_A_MOVE = 150  # For each move from a candidate: in these arrays, and then in two solvers.


class TooLarge(Undecided):
    """The clues leave more candidates than there is room for."""


def trellis_of(instance: Instance, budget: Budget, most_candidates: int) -> Trellis:
    """The candidates to which chains of free squares lead from the given steps on both sides.

    The instance must give a step, and no step twice. Raises `TooLarge`.
    """
    return _Builder(instance, budget, most_candidates).trellis()


class _Builder:
    """Knows a candidate by its key, which is its step times the size, plus its square."""

    def __init__(self, instance: Instance, budget: Budget, most_candidates: int) -> None:
        self._budget = budget
        self._most_candidates = most_candidates
        self._size = instance.size
        self._closed = instance.closed
        present = instance.graph.present
        self._mean_moves = int(instance.graph.neighbour_counts(present).sum(where=present)) // self._size + 1
        self._need_room_for(self._size)
        nodes = instance.graph.nodes()
        tails, heads = instance.graph.moves_from(nodes)
        tails = np.searchsorted(nodes, tails)
        heads = np.searchsorted(nodes, heads)
        self._neighbours = heads[np.lexsort((heads, tails))]
        self._degrees = np.bincount(tails, minlength=self._size)
        self._starts = np.cumsum(self._degrees) - self._degrees
        given = np.array(sorted(instance.given_steps()))
        self._given_steps = given[:, 0] - 1
        self._given_squares = np.searchsorted(nodes, given[:, 1])
        self._is_free_step = np.ones(self._size, dtype=bool)
        self._is_free_step[self._given_steps] = False
        self._is_free_square = np.ones(self._size, dtype=bool)
        self._is_free_square[self._given_squares] = False

    def trellis(self) -> Trellis:
        given = self._given_steps * self._size + self._given_squares
        forwards = self._reached(given, 1)
        backwards = self._reached(given, -1)
        found = [given, np.intersect1d(forwards, backwards, assume_unique=True)]
        if not self._closed:
            # Before the first given step and after the last, there is only one side to come from.
            found += [backwards[backwards < given[0]], forwards[forwards > given[-1]]]
        return self._linked(np.sort(np.concatenate(found)))

    def _reached(self, given: Array, direction: int) -> Array:
        """The keys that walks from the given steps reach, in all gaps at once, before the next given step."""
        layers = [given[:0]]
        layer = given
        total = 0
        while len(layer):
            self._budget.report("following the clues")
            _, steps, squares = self._one_move_on(layer, direction)
            is_free = self._is_free_step[steps] & self._is_free_square[squares]
            layer = _distinct(steps[is_free] * self._size + squares[is_free])
            layers.append(layer)
            total += len(layer)
            self._need_room_for(total)
        return np.concatenate(layers)

    def _need_room_for(self, candidates: int) -> None:
        if candidates > self._most_candidates:
            raise TooLarge(
                f"The clues leave over {self._most_candidates:,} ways to put a step on a square. Give more clues."
            )
        size = candidates * self._mean_moves * _BYTES_A_MOVE
        try:
            need_memory(size, "The step-by-square model", "Give more clues.")
        except Undecided as lack:
            raise TooLarge(str(lack)) from None

    def _one_move_on(self, keys: Array, direction: int) -> tuple[Array, Array, Array]:
        """For each move from these candidates: the index of its key, and the step and square that it reaches."""
        steps, squares = np.divmod(keys, self._size)
        steps += direction
        degrees = self._degrees[squares]
        if not self._closed:
            degrees[(steps < 0) | (steps == self._size)] = 0
        sources = np.repeat(np.arange(len(keys)), degrees)
        offsets = self._starts[squares] - (np.cumsum(degrees) - degrees)
        return (
            sources,
            (steps % self._size)[sources],
            self._neighbours[offsets[sources] + np.arange(len(sources))],
        )

    def _linked(self, keys: Array) -> Trellis:
        steps, squares = np.divmod(keys, self._size)
        tails, next_steps, next_squares = self._one_move_on(keys, 1)
        heads = _places(keys, next_steps * self._size + next_squares)
        tails = tails[heads != NONE]
        heads = heads[heads != NONE]
        self._budget.check()
        left, entered = squares[tails], squares[heads]
        _, moves = np.unique(
            np.minimum(left, entered) * self._size + np.maximum(left, entered), return_inverse=True
        )
        turns_back = _places(tails * self._size + entered, heads * self._size + left)
        is_first = (steps == 0) & (not self._closed)
        is_last = (steps == self._size - 1) & (not self._closed)
        return Trellis(self._size, steps, squares, is_first, is_last, tails, heads, moves, turns_back)


def _distinct(keys: Array) -> Array:
    """As `np.unique`, which hashes, and is several times slower on these keys."""
    keys = np.sort(keys)
    is_new = np.ones(len(keys), dtype=bool)
    is_new[1:] = keys[1:] != keys[:-1]
    return np.asarray(keys[is_new])


def _places(rising: Array, wanted: Array) -> Array:
    """The index of each wanted value, or NONE."""
    places = np.searchsorted(rising, wanted)
    is_there = (places < len(rising)) & (padded(rising)[places] == wanted)
    return np.where(is_there, places, NONE)
