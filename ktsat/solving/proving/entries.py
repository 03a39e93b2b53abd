"""Writing nodes into a step of a proof."""

from __future__ import annotations

from typing import Any

from ktsat.core.board import Array
from ktsat.core.graph import MoveGraph


def entries_of(graph: MoveGraph, nodes: Array, weight: int) -> list[list[Any]]:
    """The entries of a step that give these nodes one weight."""
    return [[*place, weight] for place in graph.coordinates(nodes).tolist()]
