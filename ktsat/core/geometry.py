"""Moves as line segments: where a tour turns, on a grid or in a box, and where it crosses itself on a grid."""

from __future__ import annotations

import itertools
from functools import cache

import numpy as np

from ktsat.core.board import Array, Board
from ktsat.core.box_graph import BoxGraph
from ktsat.core.choices import Goal, Wrap
from ktsat.core.graph import MoveGraph
from ktsat.core.grid_graph import GridGraph, Shift, as_grid
from ktsat.runtime.errors import InputError

MAX_DRAWN_LEAP = 100


def refuse_unsuited_goal(graph: MoveGraph, goal: Goal | None) -> None:
    """Every board has lengths and costs. Turns need directions, and crossings a surface."""
    if goal in (None, Goal.LONGEST, Goal.CHEAPEST) or isinstance(graph, GridGraph):
        return
    if not isinstance(graph, BoxGraph):
        raise InputError(
            f"the goal {goal} makes no sense on a graph, whose edges neither turn nor cross: try {Goal.LONGEST}"
        )
    if goal is not Goal.FEWEST_TURNS:
        raise InputError(
            f"the goal {goal} makes no sense in a box, as crossings are counted on a surface: "
            f"try {Goal.FEWEST_TURNS} or {Goal.LONGEST}"
        )


def directions(grid: GridGraph) -> tuple[Shift, ...]:
    """The piece's leaps, shortest first, one of each two opposite ones."""
    forward = [leap for leap in grid.piece.shifts() if leap > (0, 0)]
    if grid.wrap is None:
        forward = [(down, right) for down, right in forward if down < grid.rows and abs(right) < grid.cols]
    return tuple(sorted(forward, key=lambda leap: (leap[0] ** 2 + leap[1] ** 2, leap)))


def _landing(grid: GridGraph, cells: Array, down: int, right: int) -> Array:
    rows, cols = grid.places(cells.astype(np.int64))
    return grid.cells_at(rows + down, cols + right)


def segments(grid: GridGraph, tails: Array, heads: Array) -> tuple[Array, Array]:
    """For each move on a board with no twist, the cell that its segment starts from, and its index in `directions`.

    On a wrapped board several leaps may make one move. The shortest is taken, whichever way the move is made.
    """
    low, high = np.minimum(tails, heads), np.maximum(tails, heads)
    anchors = low.copy()
    ways = np.zeros(len(low), dtype=np.int64)
    longest_first = reversed(list(enumerate(directions(grid))))
    for way, (down, right) in longest_first:
        for origin, target in ((high, low), (low, high)):
            fits = _landing(grid, origin, down, right) == target
            anchors[fits] = origin[fits]
            ways[fits] = way
    return anchors, ways


def vectors(graph: MoveGraph, tails: Array, heads: Array) -> Array:
    """The leap of each move, as seen from its tail."""
    if isinstance(graph, BoxGraph):
        return np.asarray(graph.coordinates(heads).astype(np.int64) - graph.coordinates(tails))
    grid = as_grid(graph, "counting turns")
    if grid.twists:
        return _twisted_vectors(grid, tails, heads)
    anchors, ways = segments(grid, tails, heads)
    leaps = np.array(directions(grid), dtype=np.int64).reshape(-1, 2)[ways]
    leaps[anchors != tails] *= -1
    return leaps


def _twisted_vectors(grid: GridGraph, tails: Array, heads: Array) -> Array:
    """The shortest leap is chosen from a move's lower end, so that both ways along it are one segment."""
    low, high = np.minimum(tails, heads), np.maximum(tails, heads)
    leaps = np.zeros((len(low), 2), dtype=np.int64)
    for down, right in reversed(directions(grid)):
        for leap in ((-down, -right), (down, right)):
            leaps[_landing(grid, low, *leap) == high] = leap
    _, cols = grid.places(low)
    flips = (cols + leaps[:, 1]) // grid.cols % 2 == 1
    is_reversed = tails != low
    leaps[is_reversed] *= -1
    leaps[is_reversed & flips, 0] *= -1
    return leaps


def goes_straight(arriving: Array, leaving: Array) -> Array:
    """For each two leaps, whether the second goes on in the direction of the first."""
    straight = (arriving * leaving).sum(axis=-1) > 0
    for a, b in itertools.combinations(range(arriving.shape[-1]), 2):
        straight &= arriving[..., a] * leaving[..., b] == arriving[..., b] * leaving[..., a]
    return np.asarray(straight)


@cache
def conflicts(ways: tuple[Shift, ...]) -> Array:
    """Rows of (direction, down, right, other direction): two segments so placed meet away from their ends."""
    reach = max((abs(part) for way in ways for part in way), default=0)
    if reach > MAX_DRAWN_LEAP:
        raise InputError(f"crossings are counted for leaps up to the limit of {MAX_DRAWN_LEAP} cells")
    down, right = (axis.ravel() for axis in np.mgrid[-reach : reach + 1, -2 * reach : 2 * reach + 1])
    table = [np.empty((0, 4), dtype=np.int64)]
    for first, first_leap in enumerate(ways):
        for second, second_leap in enumerate(ways):
            meet = _meet(first_leap, second_leap, down, right)
            table.append(np.stack(np.broadcast_arrays(first, down[meet], right[meet], second), axis=1))
    return np.concatenate(table)


def _meet(first: Shift, second: Shift, down: Array, right: Array) -> Array:
    """Whether a segment from the origin meets another that begins at each of these places."""
    (first_down, first_right), (second_down, second_right) = first, second
    area = first_down * second_right - first_right * second_down
    if area:
        # The two lines meet at these fractions of the two segments.
        along_first = (down * second_right - right * second_down) / area
        along_second = (down * first_right - right * first_down) / area
        return np.asarray((along_first > 0) & (along_first < 1) & (along_second > 0) & (along_second < 1))
    # Parallel segments meet only by overlapping on one line. Measure along it by the dot product.
    in_line = down * first_right == right * first_down
    first_ends = first_down**2 + first_right**2
    second_begins = down * first_down + right * first_right
    second_ends = second_begins + first_down * second_down + first_right * second_right
    overlap = in_line & (second_begins < first_ends) & (second_ends > 0)
    if first == second:
        overlap &= second_begins != 0  # That would be the same segment.
    return np.asarray(overlap)


def crossing_pairs(grid: GridGraph, tails: Array, heads: Array) -> Array:
    """The pairs of these moves that cross, by their indices."""
    total = len(tails)
    if grid.twists:
        surface, anchors, way_of = _untwisted(grid, tails, heads)
    else:
        surface = grid
        anchors, way_of = segments(grid, tails, heads)
    ways = directions(grid)
    # For each direction and cell, one more than the index of the move there. The last column is NOWHERE.
    owners = np.zeros((len(ways), surface.span + 1), dtype=np.int32)
    owners[way_of, anchors] = np.resize(np.arange(1, total + 1), len(anchors))
    moves_by_way = [np.flatnonzero(way_of[:total] == way) for way in range(len(ways))]
    found = [np.empty(0, dtype=np.int64)]
    for first, down, right, second in conflicts(ways).tolist():
        own = moves_by_way[first]
        others = owners[second, _landing(surface, anchors[own], down, right)] - 1
        found.append((own * total + others)[others > own])
    pairs = np.concatenate(found)
    if grid.wrap:
        # Round a narrow seam, two moves can meet twice. `np.unique` is ten times slower on millions.
        pairs.sort()
        pairs = pairs[np.diff(pairs, prepend=-1) > 0]
    return np.stack(np.divmod(pairs, max(1, total)), axis=1)


def _untwisted(grid: GridGraph, tails: Array, heads: Array) -> tuple[GridGraph, Array, Array]:
    """A twisted board and its upside-down copy, side by side, make a cylinder or a torus.

    That, and the `segments` on it: first each move's own, and then each move's copy.
    """
    wrap = Wrap.TORUS if grid.joins_rows else Wrap.CYLINDER
    surface = GridGraph(Board.rectangle(grid.rows, 2 * grid.cols), grid.piece, wrap)
    rows, cols = grid.places(tails.astype(np.int64))
    starts = surface.cells_at(np.append(rows, grid.rows - 1 - rows), np.append(cols, grid.cols + cols))
    own_leaps = vectors(grid, tails, heads)
    leaps = np.concatenate([own_leaps, own_leaps * (-1, 1)])
    anchors = starts.copy()
    ways = np.zeros(len(starts), dtype=np.int64)
    for way, (down, right) in enumerate(directions(grid)):
        backwards = (leaps == (-down, -right)).all(axis=1)
        anchors[backwards] = _landing(surface, starts[backwards], -down, -right)
        ways[backwards | (leaps == (down, right)).all(axis=1)] = way
    return surface, anchors, ways
