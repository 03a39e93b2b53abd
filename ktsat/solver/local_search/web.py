"""The moves that a tour may make, as flat arrays. Its squares are numbered from 0, and the hub comes last."""

from __future__ import annotations

from collections.abc import Callable, Iterator

import numpy as np

from ktsat.core.board import Array
from ktsat.core.graph import Moves
from ktsat.core.instance import Instance
from ktsat.core.rules.symmetric import Symmetric
from ktsat.runtime.budget import Budget
from ktsat.runtime.compiled import (
    Bytes,
    Int32s,
    Int64s,
    bytes_of,
    int32s,
    int64s,
)
from ktsat.solver.symmetry.orbits import Fold, folds_of

NO_MOVE = -1
_ITEMS_A_CHECK = 1 << 17


class Numbering:
    """Between the question's nodes and moves, and the numbers that the web gives them."""

    def __init__(self, instance: Instance, order: Array, budget: Budget) -> None:
        self.instance = instance
        self._budget = budget
        graph = instance.graph
        self.nodes = graph.nodes()
        self.square_of = np.cumsum(graph.present, dtype=np.int32) - 1
        self.fold = _fold_of(instance, order, budget)
        # In parts, whose tails rise from each to the next.
        self._arcs = [self._allowed(graph.moves_from(self.nodes[part])) for part in self._parts(graph.size)]
        self._keys = self.for_all_arcs(self._rising_keys)
        self.moves = Moves(np.empty_like(self._keys), np.empty_like(self._keys))
        for part in self._parts(len(self._keys)):
            self.moves.tails[part], self.moves.heads[part] = np.divmod(self._keys[part], graph.span)

    def _parts(self, length: int) -> Iterator[slice]:
        for first in range(0, length, _ITEMS_A_CHECK):
            self._budget.check()
            yield slice(first, first + _ITEMS_A_CHECK)

    def for_all_arcs(self, function: Callable[[Moves], Array]) -> Array:
        """What the function gives for each part of the arcs, joined."""
        values = []
        for arcs in self._arcs:
            self._budget.check()
            values.append(function(arcs))
        return np.concatenate(values)

    def _rising_keys(self, arcs: Moves) -> Array:
        return np.sort(self.instance.graph.move_keys(*arcs.where(arcs.tails < arcs.heads)))

    def _allowed(self, moves: Moves) -> Moves:
        """A symmetric tour cannot make a move whose image it must avoid."""
        if self.fold is None:
            return self.instance.allowed(moves)
        images = map(Moves, self.fold.orbit(moves.tails), self.fold.orbit(moves.heads))
        return moves.where(~np.any([self.instance.is_avoided(each) for each in images], axis=0))

    def numbers_of(self, moves: Moves) -> Array:
        """The number of each move, or NO_MOVE."""
        numbers = np.empty(len(moves.tails), dtype=np.int32)
        for part in self._parts(len(numbers)):
            keys = self.instance.graph.move_keys(moves.tails[part], moves.heads[part])
            places = np.searchsorted(self._keys, keys).clip(max=len(self._keys) - 1)
            numbers[part] = np.where(self._keys[places] == keys, places, NO_MOVE)
        return numbers


class Web:
    """An *arc* is a move as seen from one of its ends."""

    starts: Int64s  # For each square, its first arc.
    heads: Int32s  # For each arc, the square that it leads to,
    moves: Int32s  # and the number of its move.
    hub: int
    hub_move: int  # The one number of all moves to the hub, after those of the real ones.
    period: int  # How many images a square has under the symmetry, itself included.
    images: Int32s  # For each square.
    move_images: Int32s  # For each move.
    is_clue: Bytes  # For each square.

    def __init__(self, numbering: Numbering) -> None:
        hub, hub_move = len(numbering.nodes), len(numbering.moves.tails)
        images: Array
        period, images, move_images = 1, np.arange(hub), np.arange(hub_move)
        if numbering.fold is not None:
            image = numbering.fold.image
            period, images = numbering.fold.period, numbering.square_of[image[numbering.nodes]]
            move_images = numbering.numbers_of(
                Moves(image[numbering.moves.tails], image[numbering.moves.heads])
            )
        is_clue = np.zeros(hub + 1, dtype=np.uint8)
        is_clue[numbering.square_of[[node for _, node in numbering.instance.clue_steps()]]] = 1
        tails = numbering.for_all_arcs(lambda arcs: numbering.square_of[arcs.tails])
        self.starts = int64s(np.searchsorted(tails, np.arange(hub + 2, dtype=np.int32)))
        self.heads = int32s(numbering.for_all_arcs(lambda arcs: numbering.square_of[arcs.heads]))
        self.moves = int32s(numbering.for_all_arcs(numbering.numbers_of))
        self.hub = hub
        self.hub_move = hub_move
        self.period = period
        self.images = int32s(np.append(images, hub))
        self.move_images = int32s(np.append(move_images, hub_move))
        self.is_clue = bytes_of(is_clue)


def _fold_of(instance: Instance, order: Array, budget: Budget) -> Fold | None:
    """Of the motions that would give the symmetry asked for, the one that this tour has."""
    if instance.rule(Symmetric) is None:
        return None
    tails, heads = instance.moves_along(order)
    keys = instance.graph.move_keys
    own = np.sort(keys(tails, heads))
    for fold in folds_of(instance):
        budget.check()
        if np.array_equal(np.sort(keys(fold.image[tails], fold.image[heads])), own):
            return None if fold.moves_nothing else fold
    raise AssertionError("a verified tour has the symmetry that was asked for")
