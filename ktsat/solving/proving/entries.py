"""Writing nodes into a step of a proof."""

from __future__ import annotations

from ktsat.core.board import Array
from ktsat.core.graph import MoveGraph


def entries_of(graph: MoveGraph, nodes: Array, weight: int) -> list[list[int]]:
    """The entries of a step that give these nodes one weight."""
    return [[*place, weight] for place in graph.coordinates(nodes).tolist()]
