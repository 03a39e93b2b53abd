"""Writing nodes into a step of a proof."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain
from typing import Any

import numpy as np

from ktsat.core.board import Array
from ktsat.core.graph import MoveGraph, Name
from ktsat.runtime.budget import Budget

_NODES_A_REPORT = 1 << 16


def entries_of(graph: MoveGraph, nodes: Array, weight: int) -> list[list[Any]]:
    """The entries of a step that give these nodes one weight."""
    return [[*place, weight] for place in graph.coordinates(nodes).tolist()]


def long_entries(
    graph: MoveGraph, nodes: Array, budget: Budget, weights: Array | None = None
) -> list[list[Any]]:
    """The entries of a region, or with `weights` those of weighted nodes, where there may be millions."""
    entries: list[list[Any]] = []
    for part in _parts(nodes, budget):
        table = graph.coordinates(nodes[part])
        if weights is not None:
            table = np.column_stack([table, weights[part]])
        entries += table.tolist()
    return entries


def long_names(graph: MoveGraph, nodes: Array, budget: Budget) -> tuple[Name, ...]:
    """The nodes as a figure holds them, where there may be millions."""
    return tuple(chain.from_iterable(graph.names(nodes[part]) for part in _parts(nodes, budget)))


def _parts(nodes: Array, budget: Budget) -> Iterator[slice]:
    for first in range(0, len(nodes), _NODES_A_REPORT):
        if len(nodes) > _NODES_A_REPORT:
            budget.show("writing the proof", first, len(nodes))
        budget.check()
        yield slice(first, first + _NODES_A_REPORT)
