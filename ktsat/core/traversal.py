"""Colouring an explicit graph as a chessboard is coloured, by a breadth-first search."""

from __future__ import annotations

import numpy as np

from ktsat.core.board import Array
from ktsat.runtime.compiled import Int64s, int64s

_UNSEEN = -1


def colours_by_distance(starts: Array, targets: Array) -> Array:
    """1 for a node that is an odd number of moves from the first node of its piece of the graph, and else 0."""
    colours = np.full(len(starts) - 1, _UNSEEN, dtype=np.int64)
    _colour(int64s(starts), int64s(targets), int64s(colours), int64s(np.empty_like(colours)))
    return colours


def _colour(starts: Int64s, targets: Int64s, colours: Int64s, queue: Int64s) -> None:
    at = queued = 0
    for first in range(len(colours)):
        if colours[first] == _UNSEEN:
            colours[first] = 0
            queue[queued] = first
            queued += 1
        while at < queued:
            node = queue[at]
            at += 1
            for move in range(starts[node], starts[node + 1]):
                other = targets[move]
                if colours[other] == _UNSEEN:
                    colours[other] = 1 - colours[node]
                    queue[queued] = other
                    queued += 1
