"""The words of a reason. A board has squares and moves, and a graph has nodes and edges."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from ktsat.core.board import Array
from ktsat.core.figure import Move
from ktsat.core.graph import DARK, LIGHT, MoveGraph, Moves, Name
from ktsat.core.words import counted, listed
from ktsat.runtime.budget import Budget
from ktsat.runtime.compiled import slices

COLOUR_NAMES = {LIGHT: "light", DARK: "dark"}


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


def marked(say: Terms, number: int, symbol: str) -> str:
    """Such as "the 3 squares marked x"."""
    return f"the {say.square if number == 1 else counted(number, say.square)} marked {symbol}"


def colour_tally(graph: MoveGraph, first: int) -> str:
    """Such as "13 light squares and 12 dark"."""
    counts, other = graph.colour_counts(), LIGHT + DARK - first
    return f"{counted(counts[first], f'{COLOUR_NAMES[first]} square')} and {counts[other]:,} {COLOUR_NAMES[other]}"


def opening(words: str) -> str:
    """The words with a capital, to begin a sentence. Unlike `capitalize`, it leaves the names in them alone."""
    return words[:1].upper() + words[1:]


def move_name(graph: MoveGraph, a: Name, b: Name) -> str:
    """Such as "(0,0)-(1,2)" or "4-7", as a figure's legend has it."""
    return "-".join(graph.labels([graph.node(end)]) for end in (a, b))


def names_of(graph: MoveGraph, nodes: Array, budget: Budget) -> tuple[Name, ...]:
    """The nodes as a figure holds them, where there may be millions."""
    return tuple(
        chain.from_iterable(graph.names(nodes[first:last]) for first, last in slices(len(nodes), budget))
    )


def moves_by_name(graph: MoveGraph, moves: Moves) -> tuple[Move, ...]:
    return tuple(zip(graph.names(moves.tails), graph.names(moves.heads), strict=True))
