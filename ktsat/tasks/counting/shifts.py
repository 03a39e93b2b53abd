"""The symmetries of a wrapped board with its shifts: each is a rotation or reflection, and then a shift.

A twisted board is laid beside a copy of itself that is upside down. That *cover* wraps without a twist, so a
shift along its columns flips what passes the seam. A shift along its rows moves the two halves opposite ways,
and is a shift of the board only where those are the same: by none of the rows, or by half of them.
"""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ktsat.core.board import Array
from ktsat.core.budget import Budget
from ktsat.core.errors import InputError
from ktsat.core.graph import MoveGraph
from ktsat.core.grid_graph import GridGraph
from ktsat.core.memory import need_memory
from ktsat.tasks.counting.groups import Group, refuse_a_large_group
from ktsat.tasks.step_maps import permutations

_HOLE = -1
_BYTES_A_CELL = 100  # For the cover and its transforms.


def wrapped_grid(graph: MoveGraph) -> GridGraph:
    """The graph, if it has shifts."""
    if not isinstance(graph, GridGraph) or graph.wrap is None:
        raise InputError(f"this {graph.whole} has no wrap, and so no shifts: drop --shifts")
    return graph


def motions_and_shifts(graph: MoveGraph, budget: Budget) -> Group:
    """All that keep the board. Those without a shift come first, and so have the numbers that they have alone."""
    grid = wrapped_grid(graph)
    need_memory(_BYTES_A_CELL * grid.span, "Finding the shifts of this board", "Drop --shifts.")
    cover = _cover(grid)
    is_square = cover != _HOLE
    candidates: list[tuple[Array, tuple[int, int]]] = []
    for moved in _motions(cover, grid):
        budget.report("finding the shifts")
        shifts = np.argwhere(_fits(is_square, moved != _HOLE) & _shifts_of_the_surface(cover, grid))
        refuse_a_large_group(len(candidates) + len(shifts), grid.size, "motions and shifts", "drop --shifts")
        candidates += [(moved, (down, right)) for down, right in shifts.tolist()]

    distinct = {each.astype(np.int32).tobytes(): None for each in permutations(grid, grid.symmetries())}
    symmetry = np.empty(grid.size, dtype=np.int32)
    for done, (moved, shift) in enumerate(candidates):
        budget.report("finding the shifts", done, len(candidates))
        symmetry[np.roll(moved, shift, axis=(0, 1))[is_square]] = cover[is_square]
        distinct[symmetry.tobytes()] = None
    return Group([np.frombuffer(each, dtype=np.int32) for each in distinct])


def _cover(grid: GridGraph) -> Array:
    """Each cell holds the index of its node."""
    cells: Array = np.full((grid.rows, grid.cols), _HOLE, dtype=np.int32)
    cells.flat[grid.nodes()] = np.arange(grid.size)
    if grid.twists:
        cells = np.hstack([cells, np.flipud(cells)])
    if grid.joins_rows:
        return cells
    occupied = np.flatnonzero((cells != _HOLE).any(axis=1))  # Empty margins do not count.
    return cells[occupied[0] : occupied[-1] + 1]


def _motions(cover: Array, grid: GridGraph) -> Iterator[Array]:
    is_a_square_torus = grid.joins_rows and not grid.twists and grid.rows == grid.cols
    for turned in (cover, cover.T) if is_a_square_torus else (cover,):
        yield from (turned, np.flipud(turned), np.fliplr(turned), np.flip(turned))


def _fits(squares: Array, moved: Array) -> Array:
    """For each shift, whether it lays the moved squares on the squares. One correlation tries them all."""
    overlaps = np.fft.irfft2(np.fft.rfft2(squares) * np.fft.rfft2(moved).conj(), squares.shape)
    return np.asarray(np.rint(overlaps) == np.count_nonzero(squares))


def _shifts_of_the_surface(cover: Array, grid: GridGraph) -> Array:
    """For each shift of the cover, whether it is one. A whole round of a twisted board is only a flip."""
    down, right = np.ogrid[: cover.shape[0], : cover.shape[1]]
    allowed = np.broadcast_to(right < grid.cols, cover.shape)
    if not grid.joins_rows:
        return np.asarray(allowed & (down == 0))
    if grid.twists:
        return np.asarray(allowed & (2 * down % grid.rows == 0))
    return allowed
