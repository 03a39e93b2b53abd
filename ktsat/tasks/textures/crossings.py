"""For every move, made or not, how many of the tour's moves cross it. An exchange is then weighed at a glance.

A *site* is a cell and a direction, on the grid with a margin round it. The margin shows what lies past a seam.
Whether two moves cross hangs only on the one's direction, and on the difference of their sites.

The counts only guide the search. Those of an exchange that straddles a seam may be off by a crossing or two.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ktsat.core.board import Array
from ktsat.core.budget import Budget
from ktsat.core.geometry import conflicts, directions
from ktsat.core.graph import Moves
from ktsat.core.grid_graph import NOWHERE, GridGraph, as_grid
from ktsat.core.memory import need_memory
from ktsat.solving.jit import inlined_helper
from ktsat.tasks.textures.web import NO_MOVE, Numbering

_BYTES_PER_SITE = 24


class Crossings(NamedTuple):
    counts: Array  # For each move, for those to the hub, and last for the sites that have no move.
    sites: Array  # For each real move.
    ways: Array  # For each real move, its direction.
    move_at: Array  # For each site.
    starts: Array  # For each direction, its first offset.
    offsets: Array  # From a move's site to those of the moves that cross it.
    reach: int  # No offset is greater.
    is_offset: Array  # For each direction, a row from `-reach` to `reach`.


def no_crossings() -> Crossings:
    """For a texture that does not count them."""
    numbers = np.empty(0, dtype=np.int32)
    return Crossings(numbers, numbers, numbers, numbers, numbers, numbers, 0, np.empty(0, dtype=np.uint8))


def crossings_of(numbering: Numbering, made: Array, budget: Budget) -> Crossings:
    """The counts for a tour that makes the moves of these numbers."""
    grid = as_grid(numbering.instance.graph, "counting crossings")
    leaps = directions(grid)
    way, down, right, other_way = conflicts(leaps).T
    margin = 3 * int(
        np.abs(leaps).max()
    )  # A move may begin one leap out, and be crossed from two leaps further.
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
    starts = np.searchsorted(way, np.arange(len(leaps) + 1)).astype(np.int32)
    return Crossings(
        counts, sites, ways, move_at.ravel(), starts, offsets.astype(np.int32), reach, is_offset.ravel()
    )


def _is_inside(grid: GridGraph, rows: Array, cols: Array) -> Array:
    return (rows >= 0) & (rows < grid.rows) & (cols >= 0) & (cols < grid.cols)


@inlined_helper
def enter(crossings: Crossings, move: int, change: int) -> None:
    """Count a move that the tour gains, with a change of 1, or loses, with -1."""
    if move < len(crossings.sites):
        site, way = crossings.sites[move], crossings.ways[move]
        for index in range(crossings.starts[way], crossings.starts[way + 1]):
            crossings.counts[crossings.move_at[site + crossings.offsets[index]]] += change


@inlined_helper
def cross(crossings: Crossings, one: int, other: int) -> int:
    """1 if two moves cross each other, and else 0."""
    if max(one, other) >= len(crossings.sites):
        return 0
    offset, reach = crossings.sites[other] - crossings.sites[one], crossings.reach
    if abs(offset) > reach:
        return 0
    return crossings.is_offset[crossings.ways[one] * (2 * reach + 1) + reach + offset]  # type: ignore[no-any-return]
