"""Covering a twisted board on which colours take turns, except across a seam.

Some moves across that seam are *odd*: they join two squares of one colour. Aimed searches and the flow cannot
run over those, and without them each far gap costs a search of the whole board. So choose the odd links first,
so many that the gaps of the two colours are level. Hold them fast, and the rest is covered as a flat board is.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from ktsat.core.board import Array
from ktsat.core.graph import MoveGraph, Moves
from ktsat.core.grid_graph import GridGraph
from ktsat.solver.patching.patcher import Stitcher
from ktsat.solver.patching.slots import HUB, NONE, colours, slot_of
from ktsat.solver.patching.two_factor import NEARBY_STAGES

_WIDE_FROM = 16  # Leaps. On a narrower board, no gap is far from a seam.
_ROUNDS = 2


def has_odd_seam(graph: MoveGraph) -> bool:
    """Whether it is a twisted board whose only odd moves cross a seam."""
    if not isinstance(graph, GridGraph) or not graph.twists or graph.changes_colour:
        return False
    return all((down + right) % 2 == 1 for down, right in graph.offsets)


def has_far_odd_seam(graph: MoveGraph) -> bool:
    """Whether the board is one for a `TwistedStitcher`."""
    if not isinstance(graph, GridGraph) or not has_odd_seam(graph):
        return False
    return min(graph.rows, graph.cols) >= _WIDE_FROM * max(graph.reach)


def odd_moves_of(grid: MoveGraph) -> Moves:
    """Those of a board with an odd seam, some of them both ways. Each has an end in the first few rows or columns."""
    assert isinstance(grid, GridGraph)
    down, right = grid.reach
    is_near = grid.board.cells.copy()
    is_near[down:, right:] = False
    moves = grid.moves_from(np.flatnonzero(is_near))
    return moves.where(grid.colour(moves.tails) == grid.colour(moves.heads))


class TwistedStitcher(Stitcher):
    """A stitcher for such a board."""

    def cover(self) -> bool:
        graph, odd_moves = self.graph, self._odd_moves()
        whole = graph.kinds, graph.asked
        for _ in range(_ROUNDS):
            gaps = self.greatest_cover(stages=NEARBY_STAGES)
            if self.wanted(gaps) <= 0:
                return self.tie_ends(gaps.tolist())
            self._level(gaps, odd_moves)
            is_link = (self.links.pairs[odd_moves[:, 0]] == odd_moves[:, 1:]).any(axis=1)
            graph.settle(odd_moves[is_link], odd_moves[~is_link])
            self.greatest_cover(stages=[*NEARBY_STAGES, *self.stages_by_colour()])
            graph.kinds, graph.asked = whole
        return super().cover()

    def _colour(self, slots: Any) -> Any:
        return colours(self.graph, self.instance.graph, slots)

    def _odd_moves(self) -> Array:
        """A row of two slots for each."""
        odd = self.instance.allowed(odd_moves_of(self.instance.graph))
        ends = slot_of(self.graph, np.column_stack(odd).astype(np.int64))
        return np.unique(np.sort(ends, axis=1), axis=0)

    def _level(self, gaps: Array, odd_moves: Array) -> None:
        """Make gaps of the colour that has fewer, two at a time."""
        lacking = np.bincount(self._colour(gaps), self.lacking(gaps), minlength=2)
        wanted = int(lacking.max() - lacking.min()) // 2
        for a, b in self.random.for_arrays().permutation(odd_moves).tolist():
            if wanted == 0:
                break
            change = self._take if self._colour(a) == lacking.argmax() else self._drop
            if change(a, b):
                wanted -= 1

    def _drop(self, a: int, b: int) -> bool:
        """Drop an odd link, if it is one that may go. That makes two gaps of its own colour."""
        if not self.links.is_linked(a, b) or self.graph.must_stay(a, b):
            return False
        self.links.unlink(a, b)
        return True

    def _take(self, a: int, b: int) -> bool:
        """Link an odd move, if both ends can make room. That makes two gaps of the other colour."""
        loser_at_a, loser_at_b = self._loser_at(a), self._loser_at(b)
        if NONE in (loser_at_a, loser_at_b) or self.links.is_linked(a, b):
            return False
        self.links.unlink(a, loser_at_a)
        self.links.unlink(b, loser_at_b)
        self.links.link(a, b)
        return True

    def _loser_at(self, slot: int) -> int:
        """A slot of the other colour whose link to this one may be dropped, or NONE."""
        graph = self.graph
        for other in self.links.pairs[slot].tolist():
            if other > HUB and self._colour(other) != self._colour(slot) and not graph.must_stay(slot, other):
                return int(other)
        return NONE
