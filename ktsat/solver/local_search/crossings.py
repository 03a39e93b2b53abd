"""For every move, made or not, how many of the tour's moves cross it. An exchange is then weighed at a glance.

A *site* is a cell and a direction, on the grid with a margin round it. The margin shows what lies past a seam.
Whether two moves cross hangs only on the one's direction, and on the difference of their sites.

The counts only guide the search. Those of an exchange that straddles a seam may be off by a crossing or two.
"""

from __future__ import annotations

import numpy as np

from ktsat.core.board import Array
from ktsat.core.geometry import conflicts, directions
from ktsat.core.graph import Moves
from ktsat.core.grid_graph import NOWHERE, GridGraph, as_grid
from ktsat.runtime.budget import Budget
from ktsat.runtime.compiled import (
    Bytes,
    Int32s,
    bytes_of,
    int32s,
)
from ktsat.runtime.memory import need_memory
from ktsat.solver.local_search.web import NO_MOVE, Numbering

_BYTES_PER_SITE = 24


class Crossings:
    """It begins empty, as a texture that does not count them has it."""

    counts: Int32s  # For each move, for those to the hub, and last for the sites that have no move.
    sites: Int32s  # For each real move.
    ways: Int32s  # For each real move, its direction.
    move_at: Int32s  # For each site.
    starts: Int32s  # For each direction, its first offset.
    offsets: Int32s  # From a move's site to those of the moves that cross it.
    reach: int  # No offset is greater.
    is_offset: Bytes  # For each direction, a row from `-reach` to `reach`.

    def __init__(self) -> None:
        self.counts = self.sites = self.offsets = int32s([])

    def count(self, numbering: Numbering, made: Array, budget: Budget) -> None:
        """For a tour that makes the moves of these numbers."""
        grid = as_grid(numbering.instance.graph, "counting crossings")
        leaps = directions(grid)
        way, down, right, other_way = conflicts(leaps).T
        # A move may begin one leap out, and be crossed from two leaps further.
        margin = 3 * int(np.abs(leaps).max())
        site_count = (grid.rows + 2 * margin) * (grid.cols + 2 * margin) * len(leaps)
        need_memory(_BYTES_PER_SITE * site_count, "Counting crossings", "Try a smaller board.")
        rows, cols = np.mgrid[-margin : grid.rows + margin, -margin : grid.cols + margin]

        total = len(numbering.moves.tails)
        move_at = np.empty((rows.size, len(leaps)), dtype=np.int32)
        sites = np.empty(total, dtype=np.int32)
        tails = grid.cells_at(rows, cols).ravel()
        for index, leap in reversed(list(enumerate(leaps))):  # Round a narrow seam, the shortest leap counts.
            budget.check()
            heads = grid.cells_at(rows + leap[0], cols + leap[1]).ravel()
            numbers = numbering.numbers_of(Moves(tails, heads))
            is_move = (numbers != NO_MOVE) & (tails != NOWHERE) & (heads != NOWHERE)
            move_at[:, index] = np.where(is_move, numbers, total + 1)
            # Across a twisted seam, a move may point backwards as seen from either of its ends.
            for shift in (leap, (0, 0)):
                cells = np.flatnonzero(is_move & _is_inside(grid, rows + shift[0], cols + shift[1]).ravel())
                sites[numbers[cells]] = cells * len(leaps) + index

        offsets = (down * rows.shape[1] + right) * len(leaps) + other_way - way
        reach = int(np.abs(offsets).max(initial=0))
        is_offset = np.zeros((len(leaps), 2 * reach + 1), dtype=np.uint8)
        is_offset[way, offsets + reach] = 1
        counts = np.zeros(total + 2, dtype=np.int32)
        ways = sites % len(leaps)
        made_sites = [sites[made[ways[made] == index]] for index in range(len(leaps))]
        for index, offset in zip(way.tolist(), offsets.tolist(), strict=True):
            budget.check()
            np.add.at(counts, move_at.ravel()[made_sites[index] + offset], np.int32(1))
        self.counts, self.sites, self.ways, self.move_at = map(int32s, (counts, sites, ways, move_at))
        self.starts = int32s(np.searchsorted(way, np.arange(len(leaps) + 1)))
        self.offsets, self.reach, self.is_offset = int32s(offsets), reach, bytes_of(is_offset)

    def enter(self, move: int, change: int) -> None:
        """Count a move that the tour gains, with a change of 1, or loses, with -1."""
        if move < len(self.sites):
            site, way = self.sites[move], self.ways[move]
            for index in range(self.starts[way], self.starts[way + 1]):
                self.counts[self.move_at[site + self.offsets[index]]] += change

    def cross(self, one: int, other: int) -> int:
        """1 if two moves cross each other, and else 0."""
        if max(one, other) >= len(self.sites):
            return 0
        offset, reach = self.sites[other] - self.sites[one], self.reach
        if abs(offset) > reach:
            return 0
        return self.is_offset[self.ways[one] * (2 * reach + 1) + reach + offset]


def _is_inside(grid: GridGraph, rows: Array, cols: Array) -> Array:
    return (rows >= 0) & (rows < grid.rows) & (cols >= 0) & (cols < grid.cols)
