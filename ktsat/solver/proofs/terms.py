"""The words of a reason. A board has squares and moves, and a graph has nodes and edges."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from ktsat.core.graph import MoveGraph, Name
from ktsat.core.words import listed


class Terms(NamedTuple):
    """Each takes a plain "s" in the plural."""

    square: str
    move: str


def terms_of(graph: MoveGraph) -> Terms:
    return Terms(graph.noun, graph.move_noun)


def named(graph: MoveGraph, nodes: Sequence[int], most: int = 8) -> str:
    """Such as "(0,0) and (2,3)", or "nodes 4 and 7": a graph's bare names could pass for numbers or words."""
    labels = listed((graph.labels([node]) for node in nodes), most=most)
    if graph.noun == "square":
        return labels
    return f"node {labels}" if len(nodes) == 1 else f"nodes {labels}"


def opening(words: str) -> str:
    """The words with a capital, to begin a sentence. Unlike `capitalize`, it leaves the names in them alone."""
    return words[:1].upper() + words[1:]


def move_name(graph: MoveGraph, a: Name, b: Name) -> str:
    """Such as "(0,0)-(1,2)" or "4-7", as a figure's legend has it."""
    return "-".join(graph.labels([graph.node(end)]) for end in (a, b))
