"""An answer's own board beside the one that the user asks about."""

from __future__ import annotations

import numpy as np

from ktsat.checker import Fault
from ktsat.core.board import Array, Name
from ktsat.core.explicit_graph import ExplicitGraph
from ktsat.core.graph import MoveGraph
from ktsat.core.graph_board import GraphBoard
from ktsat.core.leaper_graph import LeaperGraph
from ktsat.core.problem import Problem
from ktsat.runtime.errors import InputError


def carried_over(order: Array, source: MoveGraph, target: MoveGraph) -> Array:
    """The same squares or nodes, as the numbers of another move graph. Raises `Fault`."""
    if source is target:
        return order
    if isinstance(source, LeaperGraph) and isinstance(target, LeaperGraph):
        return _on_other_cells(order, source, target)
    nodes = np.empty(len(order), dtype=np.int32)
    for index, name in enumerate(source.names(order)):
        twin = _twin(name, source, target)
        if twin is None:
            raise Fault(
                f"the tour visits {source.label(name)}, "
                f"which is no {target.noun} of the {target.whole} that was asked about"
            )
        nodes[index] = twin
    return nodes


def _on_other_cells(order: Array, source: LeaperGraph, target: LeaperGraph) -> Array:
    sides = target.board.cells.shape
    if source.board.cells.shape == sides:
        return order
    if source.board.cells.ndim != len(sides):
        raise Fault(
            f"the tour is of a {source.board.outline} board, and {target.board.outline} was asked about"
        )
    places = source.coordinates(order)
    outside = np.flatnonzero((places >= sides).any(axis=1))
    if len(outside):
        square = source.label(source.name(order[outside[0]]))
        raise Fault(
            f"the tour visits {square}, which is off the {target.board.outline} board that was asked about"
        )
    return np.asarray(np.ravel_multi_index(tuple(places.T), sides))


def _twin(name: Name, source: MoveGraph, target: MoveGraph) -> int | None:
    """A document holds some names only as text, so a node is also known by how it is stored."""
    if isinstance(target, ExplicitGraph) and target.has(name):
        return target.node(name)
    try:
        return target.node(target.from_stored(source.stored(name)))
    except InputError:
        return None


def _twins(own: GraphBoard, other: GraphBoard) -> list[int | None]:
    return [_twin(name, own.graph, other.graph) for name in own]


def in_the_order_of(own: Problem, question: Problem) -> Problem:
    """The question, with its graph's nodes listed as the answer lists them. A certificate leans on that order."""
    board = question.board
    if not (isinstance(own.board, GraphBoard) and isinstance(board, GraphBoard)) or own.board == board:
        return question
    twins = _twins(own.board, board)
    if None in twins or len(set(twins)) != len(board):
        return question
    order = np.array(twins)
    positions = None if board.positions is None else board.positions[order]
    return question.replace(
        board=GraphBoard(board.graph.names(order), np.argsort(order)[board.edges], positions)
    )


def in_the_names_of(question: Problem | None, own: Problem) -> Problem:
    """A document's question, with the user's own nodes in place of the texts that stand for them.

    Each node keeps its number, so the document's tour is still one of it.
    """
    if question is None or not (isinstance(own.board, GraphBoard) and isinstance(question.board, GraphBoard)):
        return own
    theirs = in_the_order_of(own, question).board
    assert isinstance(theirs, GraphBoard)
    if theirs.graph.stored_all(theirs) != own.board.graph.stored_all(own.board):
        return own
    positions = own.board.positions if theirs.positions is None else theirs.positions
    name_of = dict(zip(own.board, theirs, strict=True))
    return own.replace(
        board=GraphBoard(theirs.names, own.board.edges, positions),
        start=name_of.get(own.start),
        end=name_of.get(own.end),
        clues=[(step, name_of[name]) for step, name in own.clues],
        via=[name_of[name] for name in own.via],
        costs=None if own.costs is None else [(name_of[a], name_of[b], cost) for a, b, cost in own.costs],
        use=[(name_of[a], name_of[b]) for a, b in own.use],
        avoid=[(name_of[a], name_of[b]) for a, b in own.avoid],
    )


def graph_difference(own: Problem, question: Problem) -> str | None:
    """The first node or edge that only one of them has, if both are about graphs."""
    ours, theirs = own.board, question.board
    if not (isinstance(ours, GraphBoard) and isinstance(theirs, GraphBoard)) or ours == theirs:
        return None
    for one, other, words in ((ours, theirs, "has"), (theirs, ours, "lacks")):
        twins = _twins(one, other)
        if None in twins:
            return f"it {words} the node {one.graph.label(one.names[twins.index(None)])}"
    for one, other, words in ((ours, theirs, "has"), (theirs, ours, "lacks")):
        is_shared = other.graph.are_moves(np.array(_twins(one, other))[one.edges].ravel())[::2]
        if not is_shared.all():
            return f"it {words} the edge between {one.graph.labels(one.edges[is_shared.argmin()].tolist())}"
    return None
