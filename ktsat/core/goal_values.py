"""What a tour scores: its turns, its crossings, its cost or its moves."""

from __future__ import annotations

import numpy as np

from ktsat.core.board import Array
from ktsat.core.choices import Goal
from ktsat.core.costs import Number, as_number
from ktsat.core.geometry import (
    conflicts,
    crossing_pairs,
    directions,
    goes_straight,
    refuse_unsuited_goal,
    vectors,
)
from ktsat.core.graph import Moves
from ktsat.core.grid_graph import GridGraph, as_grid
from ktsat.core.instance import Instance
from ktsat.runtime.errors import InputError


def goal_value(instance: Instance, order: Array) -> Number:
    """Turns, crossings, cost or moves, counted from the tour alone."""
    graph = instance.graph
    refuse_unsuited_goal(graph, instance.goal)
    tails, heads = instance.moves_along(order)
    if instance.goal is Goal.CHEAPEST:
        if instance.costs is None:
            raise InputError("the goal cheapest needs the costs, which only the answer's .json file holds")
        return as_number(instance.costs.total(Moves(tails, heads)))
    if isinstance(graph, GridGraph) and _lies_flat(graph) and graph.offsets and len(tails):
        # Each move is one offset here, which is many times quicker on millions of squares.
        if instance.goal is Goal.FEWEST_TURNS:
            return _flat_turns(graph, np.append(tails, heads[-1]), instance.closed)
        if instance.goal in (Goal.FEWEST_CROSSINGS, Goal.MOST_CROSSINGS):
            return _flat_crossings(graph, np.append(tails, heads[-1]))
    if instance.goal is Goal.FEWEST_TURNS:
        # Both leaps are seen from the square between them, as a twisted seam turns a leap upside down.
        arriving, leaving = -vectors(graph, heads, tails), vectors(graph, tails, heads)
        straight = goes_straight(arriving, np.roll(leaving, -1, axis=0))
        if not instance.closed:
            straight = straight[:-1]
        return int(np.count_nonzero(~straight))
    if instance.goal in (Goal.FEWEST_CROSSINGS, Goal.MOST_CROSSINGS):
        return len(crossing_pairs(as_grid(graph, "counting crossings"), tails, heads))
    return len(tails)


def _flat_turns(grid: GridGraph, route: Array, closed: bool) -> int:
    """A closed route ends with its first cell."""
    offsets = np.array(grid.offsets, dtype=np.int64)
    is_turn = ~goes_straight(offsets[:, None], offsets[None, :])
    leaving = grid.offset_indices(route)
    arriving = leaving
    if grid.twists:  # A leap across the seam arrives upside down.
        upside_down = np.array([grid.offsets.index((-down, right)) for down, right in grid.offsets])
        arriving = np.where(_crosses_the_seam(grid, route), upside_down[leaving], leaving)
    turns = is_turn[arriving, np.roll(leaving, -1)]
    return int(np.count_nonzero(turns if closed else turns[:-1]))


def _crosses_the_seam(grid: GridGraph, route: Array) -> Array:
    return np.asarray(2 * np.abs(np.diff(route % grid.cols)) > grid.cols)


def _flat_segments(grid: GridGraph, route: Array) -> Array:
    """For each direction, a grid of the cells that its segments start from.

    A twisted board has its upside-down copy beside it, as in `_untwisted`.
    """
    # One more than the index of the offset that leaves each cell.
    leaps = np.zeros(grid.span, dtype=np.int32)
    leaps[route[:-1]] = grid.offset_indices(route) + 1
    leaps_at = leaps.reshape(grid.rows, grid.cols)
    leaving = {offset: leaps_at == index for index, offset in enumerate(grid.offsets, 1)}
    if grid.twists:
        leaving = {
            (down, right): np.hstack([own, leaving[-down, right][::-1]])
            for (down, right), own in leaving.items()
        }
    return np.array(
        [
            leaving[down, right] | np.roll(leaving[-down, -right], (-down, -right), axis=(0, 1))
            for down, right in directions(grid)
        ]
    )


def _flat_crossings(grid: GridGraph, route: Array) -> int:
    """Lay the segments of each direction over those of each other, in every way in which two can meet."""
    starts = _flat_segments(grid, route)
    from_both = 0
    for first, down, right, second in conflicts(directions(grid)).tolist():
        meet = starts[first] & np.roll(starts[second], (-down, -right), axis=(0, 1))
        if not grid.joins_rows:
            meet = meet[_staying(grid.rows, down)]
        if not grid.joins_cols:
            meet = meet[:, _staying(grid.cols, right)]
        from_both += int(np.count_nonzero(meet))
    copies = 2 if grid.twists else 1
    return from_both // (2 * copies)


def _staying(length: int, shift: int) -> slice:
    """The places along a line from which a shift does not leave it."""
    return slice(max(0, -shift), max(0, length - shift))


def _lies_flat(grid: GridGraph) -> bool:
    """Whether each move is one leap, and no two can meet twice round a seam."""
    if grid.wrap is None:
        return True
    longest = max(map(max, grid.piece.shifts()))
    shortest_lap = min(grid.rows, grid.cols) if grid.joins_rows else grid.cols
    fits_the_rows = longest < grid.rows
    return fits_the_rows and shortest_lap > 4 * longest
