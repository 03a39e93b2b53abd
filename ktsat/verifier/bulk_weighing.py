"""The two sums of one large weighing, a whole board at a time.

The checker takes ten seconds for a million named squares. This works from the same written step, and
shares nothing with the search that found it.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce
from operator import countOf, iadd
from typing import Any, NamedTuple

import numpy as np

from ktsat.core.board import Array
from ktsat.core.graph import LIGHT, MoveGraph, Moves
from ktsat.core.instance import Instance
from ktsat.core.leaper_graph import LeaperGraph
from ktsat.core.problem import Problem
from ktsat.core.proof import Step
from ktsat.runtime.budget import Budget
from ktsat.runtime.errors import InputError

_KEYS = {"even", "odd", "squares", "hub", "regions"}
_ENTRIES_A_REPORT = 1 << 16
_MOST_REGIONS = 16  # Each has one bit of a node's 16.
_HEAVIEST = 1 << 20  # With so few regions, no worth can then leave 32 bits, and no sum 64.


class _Weighing(NamedTuple):
    """A step, laid out by node. A set of regions is a number, with bit `i` for region `i`."""

    weights: Array  # Of each node.
    hub: int
    regions_at: Array  # For each node, the set of regions that hold it.
    tolls: Array  # For each set of regions, the sum of their weights. The last is that of all.


def bulk_sums(problem: Problem, step: Step, budget: Budget) -> tuple[int, int] | None:
    """Available, and required. None for a step that is malformed or unsuited: the checker judges those."""
    weighing = _read(problem, step, budget)
    if weighing is None:
        return None
    graph = problem.graph
    available = _from_ends(problem.instance, weighing) + _from_asked_moves(problem.instance, weighing)
    if isinstance(graph, LeaperGraph):
        available += _from_leaps(graph, weighing, budget)
    else:
        available += _from_edges(graph, weighing)
    of_squares = int(weighing.weights.sum(where=graph.present, dtype=np.int64))
    return available, 2 * (of_squares + weighing.hub + int(weighing.tolls[-1]))


def _from_leaps(graph: LeaperGraph, weighing: _Weighing, budget: Budget) -> int:
    """The sum of the positive worths of all moves between squares, one offset at a time."""
    cells, tolls = graph.board.cells, weighing.tolls
    weights, regions_at = weighing.weights.reshape(cells.shape), weighing.regions_at.reshape(cells.shape)
    landings = zip(graph.shifted(cells), graph.shifted(weights), graph.shifted(regions_at), strict=True)
    from_both_ends = 0
    for lands, weights_there, regions_there in landings:
        budget.report("checking the proof")
        worths = weights + weights_there + tolls[regions_at ^ regions_there]
        from_both_ends += int(np.where(cells & lands & (worths > 0), worths, 0).sum(dtype=np.int64))
    return from_both_ends // 2


def _from_edges(graph: MoveGraph, weighing: _Weighing) -> int:
    """The same sum, where the moves are listed."""
    worths = _worths(graph.moves_from(graph.nodes()), weighing)
    return int(worths.sum(where=worths > 0)) // 2


def _from_ends(instance: Instance, weighing: _Weighing) -> int:
    """What the hub's moves add, and the moves that the given ends make used, which count even if negative."""
    weights, hub, regions_at, tolls = weighing
    ends = np.unique(np.array(instance.binding_ends, dtype=np.int64))
    if instance.closed:
        return min(0, int(_worths(Moves(ends[:1], ends[1:]), weighing).sum()))
    worths = weights + hub + tolls[regions_at]
    total = int(worths.sum(where=instance.graph.present & (worths > 0), dtype=np.int64))
    return total + int(np.minimum(0, worths[ends]).sum())


def _from_asked_moves(instance: Instance, weighing: _Weighing) -> int:
    """A used move counts even if it is negative, and an avoided one does not even if it is positive."""
    used = _worths(instance.inner_used_moves(), weighing)
    avoided = _worths(instance.avoided_moves, weighing)
    return int(used[used < 0].sum() - avoided[avoided > 0].sum())


def _worths(moves: Moves, weighing: _Weighing) -> Array:
    weights, regions_at = weighing.weights, weighing.regions_at
    tails, heads = moves
    worths = weights[tails] + weights[heads] + weighing.tolls[regions_at[tails] ^ regions_at[heads]]
    return np.asarray(worths, dtype=np.int64)


def _read(problem: Problem, step: Step, budget: Budget) -> _Weighing | None:
    regions = step.get("regions", [])
    hub = step.get("hub", 0)
    region_weights = [region["weight"] for region in regions]
    if (
        not set(step) <= _KEYS
        or (problem.closed and "hub" in step)
        or not _are_weights([hub, *region_weights])
    ):
        return None
    if len(regions) > _MOST_REGIONS or not all(each > 0 for each in region_weights):
        return None
    weights = _node_weights(problem.graph, step, budget)
    regions_at = _regions_at(problem, [region["squares"] for region in regions], budget)
    if weights is None or regions_at is None:
        return None
    tolls = np.zeros(1, dtype=np.int32)
    for weight in region_weights:
        tolls = np.concatenate([tolls, tolls + weight])  # The sets without this region, and then with it.
    return _Weighing(weights, hub, regions_at, tolls)


def _are_weights(values: list[Any]) -> bool:
    return _are_integers(values) and max(map(abs, set(values))) <= _HEAVIEST


def _are_integers(values: list[Any]) -> bool:
    """True and False are none."""
    return countOf(map(type, values), int) == len(values)


def _node_weights(graph: MoveGraph, step: Step, budget: Budget) -> Array | None:
    even, odd = step.get("even", 0), step.get("odd", 0)
    entries = step.get("squares", [])
    if not _are_weights([even, odd]) or ((even or odd) and not graph.is_chequered):
        return None
    nodes = _nodes(graph, entries, budget, has_weights=True)
    if nodes is None:
        return None
    weights = np.full(graph.span, odd, dtype=np.int32)
    if even != odd:
        weights[graph.colour(np.arange(graph.span, dtype=np.int32)) == LIGHT] = even
    for part in _parts(entries, budget):
        extras = [entry[-1] for entry in entries[part]]
        if not _are_weights(extras):
            return None
        weights[nodes[part]] += np.array(extras, dtype=np.int32)
    return weights


def _regions_at(problem: Problem, regions: list[list[list[Any]]], budget: Budget) -> Array | None:
    graph = problem.graph
    largest = graph.size - 1 if problem.closed else graph.size  # A region needs a node outside it.
    regions_at = np.zeros(graph.span, dtype=np.uint16)
    for index, squares in enumerate(regions):
        nodes = _nodes(graph, squares, budget, has_weights=False)
        if nodes is None or not 0 < len(nodes) <= largest:
            return None
        regions_at[nodes] |= 1 << index
    return regions_at


def _nodes(graph: MoveGraph, entries: list[list[Any]], budget: Budget, has_weights: bool) -> Array | None:
    """The node of each entry, if each names one that no other does."""
    nodes = np.empty(len(entries), dtype=np.int64)
    try:
        for part in _parts(entries, budget):
            if isinstance(graph, LeaperGraph):
                nodes[part] = _cells(graph.board.cells.shape, entries[part], has_weights)
            else:
                places = (entry[:-1] if has_weights else entry for entry in entries[part])
                nodes[part] = graph.nodes_named(map(graph.from_coordinates, places))
    except (InputError, OverflowError, ValueError):
        return None
    named = np.zeros(graph.span, dtype=bool)
    named[nodes] = True
    if np.count_nonzero(named & graph.present) != len(entries):
        return None
    return nodes


def _parts(entries: list[list[Any]], budget: Budget) -> Iterator[slice]:
    for first in range(0, len(entries), _ENTRIES_A_REPORT):
        budget.report("checking the proof")
        yield slice(first, first + _ENTRIES_A_REPORT)


def _cells(shape: tuple[int, ...], entries: list[list[Any]], has_weights: bool) -> Array:
    """All at once. Raises `ValueError` or `OverflowError` unless each entry is integers that name a cell."""
    width = len(shape) + 1 if has_weights else len(shape)
    numbers: list[Any] = reduce(iadd, entries, [])  # Quicker than a chain, as lists are copied whole.
    if not (set(map(len, entries)) <= {width} and _are_integers(numbers)):
        raise ValueError(f"an entry is not {width} integers")
    table = np.fromiter(numbers, np.int32, len(numbers)).reshape(-1, width)
    # Unlike the grid's own arithmetic, this refuses a place past a seam, as the checker does.
    return np.asarray(np.ravel_multi_index(tuple(table.T[: len(shape)]), shape))
