"""Joining a board that is in pieces, such as the letters of a word, by short lanes of new squares.

The pieces are joined along a minimum spanning tree. A tour that goes out along a branch must come back, so
a branch gets two lanes. But an open tour can run from one end of the tree to another, and those branches need
only one.
"""

from __future__ import annotations

from collections.abc import Iterator

import networkx as nx
import numpy as np

from ktsat.core.board import Array
from ktsat.core.graph import MoveGraph
from ktsat.core.problem import Problem
from ktsat.runtime.budget import Budget

_MOST_PIECES = 300  # Each lane costs a pass over the frame.
_NO_PIECE = -1


def bridged_boards(
    problem: Problem, frame: MoveGraph, kept: Array, may_remove: bool, budget: Budget
) -> Iterator[Array]:
    """The cells of boards in one piece, the most promising first. `frame` has all that may be squares."""
    present = problem.graph.present
    squares = np.flatnonzero(present)
    piece_of = np.full(present.size, _NO_PIECE, dtype=np.int32)
    piece_of[squares] = problem.graph.components(present, budget)
    sizes = np.bincount(piece_of[squares])
    if not 1 < len(sizes) <= _MOST_PIECES:
        return
    tree = _spanning_tree(frame, piece_of, budget)
    if may_remove:
        _drop_specks(tree, sizes, needed=set(piece_of[kept].tolist()))
    if not nx.is_connected(tree):
        return
    trunks = [set() if problem.closed else _trunk(tree, problem, piece_of)]
    if trunks[0]:
        trunks.append(set())  # Single lanes leave the tour little freedom, and may fail.
    for trunk in trunks:
        cells = np.isin(piece_of, list(tree))
        for one, other in tree.edges:
            lanes = 1 if frozenset((one, other)) in trunk else 2
            smaller, larger = sorted((one, other), key=lambda piece: sizes[piece])
            _lay_lanes(frame, cells, piece_of == smaller, piece_of == larger, lanes, budget)
        yield cells


def _spanning_tree(frame: MoveGraph, piece_of: Array, budget: Budget) -> nx.Graph:
    """All pieces spread through the holes at once. Where two meet, the holes between them are an edge's weight."""
    nearest, depth = piece_of.copy(), np.zeros_like(piece_of)
    meetings = nx.empty_graph(int(piece_of.max()) + 1)
    front = np.flatnonzero(piece_of != _NO_PIECE)
    while len(front) > 0 and not nx.is_connected(meetings):
        budget.report("joining pieces")
        tails, heads = frame.moves_from(front)
        is_new = nearest[heads] == _NO_PIECE
        nearest[heads[is_new]] = nearest[tails[is_new]]
        depth[heads[is_new]] = depth[tails[is_new]] + 1
        found = np.column_stack([depth[tails] + depth[heads], nearest[tails], nearest[heads]])
        for holes, one, other in np.unique(found[found[:, 1] != found[:, 2]], axis=0).tolist():
            if not meetings.has_edge(one, other):
                meetings.add_edge(one, other, weight=holes)
        front = np.unique(heads[is_new])
    return nx.minimum_spanning_tree(meetings)


def _drop_specks(tree: nx.Graph, sizes: Array, needed: set[int]) -> None:
    """Take out each branch that has fewer squares than its lanes would."""
    root = max(needed - {_NO_PIECE} or tree, key=lambda piece: sizes[piece])
    worth = {piece: np.inf if piece in needed else float(sizes[piece]) for piece in tree}
    for parent, child in reversed(list(nx.bfs_edges(tree, root))):
        gain = worth[child] - 2 * tree.edges[parent, child]["weight"]
        if gain > 0:
            worth[parent] += gain
        else:
            tree.remove_edge(parent, child)
    tree.remove_nodes_from(set(tree) - nx.node_connected_component(tree, root) - needed)


def _trunk(tree: nx.Graph, problem: Problem, piece_of: Array) -> set[frozenset[int]]:
    """The edges of the tree's longest path that suits the question's ends."""

    def farthest_from(piece: int) -> int:
        lengths = nx.single_source_dijkstra_path_length(tree, piece)
        return int(max(lengths, key=lengths.get))

    given = (problem.instance.start, problem.instance.end)
    ends = [int(piece_of[node]) for node in given if node is not None]
    if not ends:
        ends.append(farthest_from(next(iter(tree))))
    if len(ends) == 1:
        ends.append(farthest_from(ends[0]))
    return set(map(frozenset, nx.utils.pairwise(nx.shortest_path(tree, *ends))))


def _lay_lanes(
    frame: MoveGraph, cells: Array, shore: Array, far_shore: Array, lanes: int, budget: Budget
) -> None:
    """Fill holes in `cells`. No two lanes share a landing, unless a shore has no other square."""
    for _ in range(lanes):
        lane = frame.shortest_way(np.flatnonzero(shore), far_shore, ~cells, budget)
        cells[lane] = True
        for side in (shore, far_shore):
            if np.count_nonzero(side) > 1:
                side[lane] = False
