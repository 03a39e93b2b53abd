"""The two sums of one large weighing, a whole grid at a time.

The checker takes ten seconds for a million named squares. This works from the same written step, and
shares nothing with the search that found it.
"""

from __future__ import annotations

from itertools import chain
from typing import NamedTuple

import numpy as np

from ktsat.core.board import Array
from ktsat.core.budget import Budget
from ktsat.core.graph import LIGHT, Moves
from ktsat.core.grid_graph import GridGraph
from ktsat.core.instance import Instance
from ktsat.core.problem import Problem
from ktsat.core.proof import Step

_KEYS = {"even", "odd", "squares", "hub", "regions"}
_MOST_REGIONS = 16  # Each has one bit of a cell's 16.
_HEAVIEST = 1 << 20  # With so few regions, no worth can then leave 32 bits, and no sum 64.


class _Weighing(NamedTuple):
    """A step, laid out on the grid. A set of regions is a number, with bit `i` for region `i`."""

    weights: Array  # Of each cell.
    hub: int
    regions_at: Array  # For each cell, the set of regions that hold it.
    tolls: Array  # For each set of regions, the sum of their weights. The last is that of all.


def bulk_sums(problem: Problem, step: Step, budget: Budget) -> tuple[int, int] | None:
    """Available, and required. None for a step that is malformed or unsuited: the checker judges those."""
    weighing = _read(problem, step)
    if weighing is None:
        return None
    available = _from_moves(problem.graph, weighing, budget) + _from_ends(problem, weighing)
    available += _from_asked_moves(problem.instance, weighing)
    of_squares = int(weighing.weights.sum(where=problem.board.cells, dtype=np.int64))
    return available, 2 * (of_squares + weighing.hub + int(weighing.tolls[-1]))


def _from_moves(grid: GridGraph, weighing: _Weighing, budget: Budget) -> int:
    """The sum of the positive worths of all moves between squares."""
    cells = grid.board.cells
    weights, _, regions_at, tolls = weighing
    landings = zip(grid.shifted(cells), grid.shifted(weights), grid.shifted(regions_at), strict=True)
    from_both_ends = 0
    for lands, weights_there, regions_there in landings:
        budget.report("checking the proof")
        worths = weights + weights_there + tolls[regions_at ^ regions_there]
        from_both_ends += int(worths.sum(where=cells & lands & (worths > 0), dtype=np.int64))
    return from_both_ends // 2


def _from_ends(problem: Problem, weighing: _Weighing) -> int:
    """What the hub's moves add, and the moves that the given ends make used, which count even if negative."""
    weights, hub, regions_at, tolls = weighing
    start, end = problem.start, problem.end
    if problem.closed:
        if start is None or end is None:
            return 0
        return min(0, int(weights[start] + weights[end] + tolls[regions_at[start] ^ regions_at[end]]))
    worths = weights + hub + tolls[regions_at]
    total = int(worths.sum(where=problem.board.cells & (worths > 0), dtype=np.int64))
    for square in {start, end}:
        if square is not None:
            total += min(0, int(worths[square]))
    return total


def _from_asked_moves(instance: Instance, weighing: _Weighing) -> int:
    """A used move counts even if it is negative, and an avoided one does not even if it is positive."""
    used = _worths(instance.inner_used_moves(), weighing)
    avoided = _worths(instance.avoided_moves, weighing)
    return int(used[used < 0].sum() - avoided[avoided > 0].sum())


def _worths(moves: Moves, weighing: _Weighing) -> Array:
    weights, regions_at = weighing.weights.ravel(), weighing.regions_at.ravel()
    tails, heads = moves
    worths = weights[tails] + weights[heads] + weighing.tolls[regions_at[tails] ^ regions_at[heads]]
    return np.asarray(worths, dtype=np.int64)


def _read(problem: Problem, step: Step) -> _Weighing | None:
    regions = step.get("regions", [])
    hub = step.get("hub", 0)
    if not set(step) <= _KEYS or (problem.closed and "hub" in step) or not _is_weight(hub):
        return None
    region_weights = [region["weight"] for region in regions]
    if len(regions) > _MOST_REGIONS or not all(_is_weight(each) and each > 0 for each in region_weights):
        return None
    weights = _cell_weights(problem.graph, step)
    regions_at = _regions_at(problem, [region["squares"] for region in regions])
    if weights is None or regions_at is None:
        return None
    tolls = np.zeros(1, dtype=np.int32)
    for weight in region_weights:
        tolls = np.concatenate([tolls, tolls + weight])  # The sets without this region, and then with it.
    return _Weighing(weights, hub, regions_at, tolls)


def _is_weight(value: object) -> bool:
    return type(value) is int and abs(value) <= _HEAVIEST


def _cell_weights(grid: GridGraph, step: Step) -> Array | None:
    even, odd = step.get("even", 0), step.get("odd", 0)
    entries = _table(grid, step.get("squares", []), 3)
    if entries is None:
        return None
    rows, cols, extras = entries.T
    if not (_is_weight(even) and _is_weight(odd) and _is_weight(int(np.abs(extras).max(initial=0)))):
        return None
    is_even = grid.colour(np.arange(grid.span, dtype=np.int32)) == LIGHT
    weights = np.where(is_even, np.int32(even), np.int32(odd)).reshape(grid.rows, grid.cols)
    weights[rows, cols] += extras
    return weights


def _regions_at(problem: Problem, regions: list[list[list[int]]]) -> Array | None:
    grid = problem.graph
    largest = grid.size - 1 if problem.closed else grid.size  # A region needs a node outside it.
    regions_at = np.zeros((grid.rows, grid.cols), dtype=np.uint16)
    for index, squares in enumerate(regions):
        table = _table(grid, squares, 2)
        if table is None or not 0 < len(table) <= largest:
            return None
        rows, cols = table.T
        regions_at[rows, cols] |= 1 << index
    return regions_at


def _table(grid: GridGraph, entries: list[list[int]], width: int) -> Array | None:
    """The entries as an array, if each is `width` integers and names a square that no other does."""
    numbers = list(chain.from_iterable(entries))
    if not (set(map(len, entries)) <= {width} and set(map(type, numbers)) <= {int}):
        return None
    try:
        table = np.array(numbers, dtype=np.int32).astype(np.int64).reshape(-1, width)
        # Unlike the grid's own arithmetic, this refuses a place past a seam, as the checker does.
        cells = np.ravel_multi_index((table[:, 0], table[:, 1]), (grid.rows, grid.cols))
    except (OverflowError, ValueError):
        return None
    named = np.zeros(grid.span, dtype=bool)
    named[cells] = True
    if np.count_nonzero(named & grid.present) != len(table):
        return None
    return table
