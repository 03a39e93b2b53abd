"""The moves that a tour may make, as flat arrays. Its squares are numbered from 0, and the hub comes last."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ktsat.core.board import Array
from ktsat.core.graph import Moves
from ktsat.core.instance import Instance
from ktsat.core.rules.symmetric import Symmetric
from ktsat.solving.folding.fold import Fold, folds_of

NO_MOVE = -1


class Web(NamedTuple):
    """An *arc* is a move as seen from one of its ends."""

    starts: Array  # For each square, its first arc.
    heads: Array  # For each arc, the square that it leads to,
    moves: Array  # and the number of its move.
    hub: int
    hub_move: int  # The one number of all moves to the hub, after those of the real ones.
    period: int  # How many images a square has under the symmetry, itself included.
    images: Array  # For each square.
    move_images: Array  # For each move.
    is_clue: Array  # For each square.


class Numbering:
    """Between the question's nodes and moves, and the numbers that the web gives them."""

    def __init__(self, instance: Instance, order: Array) -> None:
        self.instance = instance
        graph = instance.graph
        self.nodes = graph.nodes()
        self.square_of = np.cumsum(graph.present, dtype=np.int32) - 1
        self.fold = _fold_of(instance, order)
        self._arcs = self._allowed(graph.moves_from(self.nodes))
        self.moves = self._arcs.where(self._arcs.tails < self._arcs.heads)
        keys = graph.move_keys(*self.moves)
        rising = np.argsort(keys, kind="stable")
        self.moves, self._keys = self.moves.where(rising), keys[rising]

    def _allowed(self, moves: Moves) -> Moves:
        """A symmetric tour cannot make a move whose image it must avoid."""
        if self.fold is None:
            return self.instance.allowed(moves)
        images = map(Moves, self.fold.orbit(moves.tails), self.fold.orbit(moves.heads))
        return moves.where(~np.any([self.instance.is_avoided(each) for each in images], axis=0))

    def numbers_of(self, moves: Moves) -> Array:
        """The number of each move, or NO_MOVE."""
        keys = self.instance.graph.move_keys(*moves)
        numbers = np.searchsorted(self._keys, keys).clip(max=len(self._keys) - 1)
        return np.where(self._keys[numbers] == keys, numbers, NO_MOVE).astype(np.int32)

    def web(self) -> Web:
        hub, hub_move = len(self.nodes), len(self._keys)
        images: Array
        period, images, move_images = 1, np.arange(hub), np.arange(hub_move)
        if self.fold is not None:
            image = self.fold.image
            period, images = self.fold.period, self.square_of[image[self.nodes]]
            move_images = self.numbers_of(Moves(image[self.moves.tails], image[self.moves.heads]))
        is_clue = np.zeros(hub + 1, dtype=np.uint8)
        is_clue[self.square_of[[node for _, node in self.instance.clue_steps()]]] = 1
        return Web(
            starts=np.searchsorted(self.square_of[self._arcs.tails], np.arange(hub + 2)),
            heads=self.square_of[self._arcs.heads],
            moves=self.numbers_of(self._arcs),
            hub=hub,
            hub_move=hub_move,
            period=period,
            images=np.append(images, hub).astype(np.int32),
            move_images=np.append(move_images, hub_move).astype(np.int32),
            is_clue=is_clue,
        )


def _fold_of(instance: Instance, order: Array) -> Fold | None:
    """Of the motions that would give the symmetry asked for, the one that this tour has."""
    if instance.rule(Symmetric) is None:
        return None
    tails, heads = instance.moves_along(order)
    keys = instance.graph.move_keys
    own = np.sort(keys(tails, heads))
    for fold in folds_of(instance):
        if np.array_equal(np.sort(keys(fold.image[tails], fold.image[heads])), own):
            return None if fold.moves_nothing else fold
    raise AssertionError("a verified tour has the symmetry that was asked for")
