"""Moves as line segments: where a tour turns, and where it crosses itself."""

from __future__ import annotations

from functools import cache

import numpy as np

from ktsat.core.board import Array
from ktsat.core.errors import InputError
from ktsat.core.problem import Problem

MAX_DRAWN_LEAP = 100


def directions(problem: Problem) -> tuple[tuple[int, int], ...]:
    """The piece's leaps, shortest first, one of each two opposite ones."""
    leaps = {(r, c * sign) for a, b in problem.piece.leaps for r, c in ((a, b), (b, a)) for sign in (1, -1)}
    fits = (
        leap
        for leap in leaps
        if problem.wrap or (leap[0] < problem.board.rows and abs(leap[1]) < problem.board.cols)
    )
    return tuple(
        sorted((leap for leap in fits if leap > (0, 0)), key=lambda leap: (leap[0] ** 2 + leap[1] ** 2, leap))
    )


def _landing(problem: Problem, cells: Array, down: int, right: int) -> Array:
    """Where a shift leads, or -1 off the grid."""
    board = problem.board
    row, col = np.divmod(cells.astype(np.int64), board.cols)
    row = (row + down) % board.rows if problem.wrap == "torus" else row + down
    col = (col + right) % board.cols if problem.wrap else col + right
    return np.where(
        (row >= 0) & (row < board.rows) & (col >= 0) & (col < board.cols), row * board.cols + col, -1
    )


def segments(problem: Problem, tails: Array, heads: Array) -> tuple[Array, Array]:
    """For each move, the cell that its segment starts from, and its direction.

    On a wrapped board several leaps may make one move. The shortest is taken, whichever way the move is made.
    """
    low, high = np.minimum(tails, heads), np.maximum(tails, heads)
    anchors, ways = low.copy(), np.zeros(len(low), dtype=np.int64)
    for way, (down, right) in reversed(list(enumerate(directions(problem)))):
        for origin, target in ((high, low), (low, high)):
            fits = _landing(problem, origin, down, right) == target
            anchors[fits], ways[fits] = origin[fits], way
    return anchors, ways


def vectors(problem: Problem, tails: Array, heads: Array) -> Array:
    """The leap of each move, from its tail."""
    anchors, ways = segments(problem, tails, heads)
    leaps = np.array(directions(problem), dtype=np.int64).reshape(-1, 2)
    return np.asarray(leaps[ways] * np.where(anchors == tails, 1, -1)[:, None])


def moves_of(problem: Problem, cells: Array) -> tuple[Array, Array]:
    return (cells, np.roll(cells, -1)) if problem.closed else (cells[:-1], cells[1:])


def goes_straight(arriving: Array, leaving: Array) -> Array:
    parallel = arriving[..., 0] * leaving[..., 1] == arriving[..., 1] * leaving[..., 0]
    return np.asarray(parallel & ((arriving * leaving).sum(axis=-1) > 0))


@cache
def conflicts(ways: tuple[tuple[int, int], ...]) -> Array:
    """Rows of (direction, down, right, other direction): two segments so placed meet away from their ends."""
    reach = max((abs(part) for way in ways for part in way), default=0)
    if reach > MAX_DRAWN_LEAP:
        raise InputError(f"crossings are counted for leaps up to the limit of {MAX_DRAWN_LEAP} cells")
    down, right = (axis.ravel() for axis in np.mgrid[-reach : reach + 1, -2 * reach : 2 * reach + 1])
    table = [np.empty((0, 4), dtype=np.int64)]
    for first, (a, b) in enumerate(ways):
        for second, (c, d) in enumerate(ways):
            if area := a * d - b * c:
                along, across = (down * d - right * c) / area, (down * b - right * a) / area
                meet = (along > 0) & (along < 1) & (across > 0) & (across < 1)
            else:
                begin = down * a + right * b
                meet = (down * b == right * a) & (begin < a * a + b * b) & (begin + a * c + b * d > 0)
                meet &= (first != second) | (begin != 0)
            table.append(np.stack(np.broadcast_arrays(first, down[meet], right[meet], second), axis=1))
    return np.concatenate(table)


def crossing_pairs(problem: Problem, tails: Array, heads: Array) -> Array:
    """The pairs of these moves that cross, by their indices."""
    ways = directions(problem)
    anchors, way_of = segments(problem, tails, heads)
    owners = np.zeros((len(ways), problem.board.cells.size + 1), dtype=np.int32)
    owners[way_of, anchors] = np.arange(1, len(tails) + 1)
    members = [np.flatnonzero(way_of == way) for way in range(len(ways))]
    pairs = [np.empty(0, dtype=np.int64)]
    for first, down, right, second in conflicts(ways).tolist():
        own = members[first]
        others = owners[second, _landing(problem, anchors[own], down, right)] - 1
        pairs.append((own * len(tails) + others)[others > own])
    found = np.concatenate(pairs)
    # Round a narrow seam, two moves can meet twice.
    return np.stack(np.divmod(np.unique(found) if problem.wrap else found, max(1, len(tails))), axis=1)


def goal_value(problem: Problem, cells: Array) -> int:
    """Turns, crossings or moves, counted from the tour alone."""
    tails, heads = moves_of(problem, cells)
    if problem.goal == "fewest-turns":
        leaps = vectors(problem, tails, heads)
        straight = goes_straight(leaps, np.roll(leaps, -1, axis=0))
        return int(np.count_nonzero(~straight[: None if problem.closed else -1]))
    return len(crossing_pairs(problem, tails, heads)) if "crossings" in (problem.goal or "") else len(tails)
