"""From a puzzle to its trellis. A *gap* is a run of steps that are not given."""

from __future__ import annotations

import numpy as np

from ktsat.core.board import Array
from ktsat.core.budget import Budget
from ktsat.core.errors import Undecided
from ktsat.core.instance import Instance
from ktsat.core.memory import need_memory
from ktsat.solving.sat.trellis import NONE, Trellis, padded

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
