"""Where a graph's nodes stand: where the user put them, at their (row, col), or where a layout puts them."""

from __future__ import annotations

from numbers import Integral

import numpy as np

from ktsat.core.board import Array
from ktsat.core.graph import MoveGraph, Name
from ktsat.core.graph_board import GraphBoard

_SPRINGS_UP_TO = 400  # Nodes. Their time grows with the square.
_LANDMARKS = 12
_SEED = 1


def positions_of(graph: MoveGraph, board: GraphBoard, nodes: Array) -> tuple[Array, str]:
    """For each node, how far right and down it lies in a unit square; and what to say of that."""
    if board.positions is not None:
        return _fitted(board.positions[nodes] * (1, -1)), ""
    names = graph.names(nodes)
    if all(map(_is_a_square, names)):
        return _fitted(np.array(names, dtype=float)[:, ::-1]), ""
    edges = np.searchsorted(nodes, np.stack(graph.moves_among(nodes), axis=1))
    if len(nodes) <= _SPRINGS_UP_TO:
        return _fitted(_by_springs(len(nodes), edges)), ""
    note = f"Past {_SPRINGS_UP_TO} nodes the layout is rough: give each node a pos to choose your own."
    return _fitted(_by_landmarks(len(nodes), edges)), note


def _is_a_square(name: Name) -> bool:
    if not isinstance(name, tuple) or len(name) != 2:
        return False
    return all(isinstance(part, Integral) and abs(int(part)) < 2**53 for part in name)


def _fitted(points: Array) -> Array:
    """The same shape, with its longer side from 0 to 1."""
    halved = points / 2  # So that no difference overflows.
    moved = halved - halved.min(axis=0)
    return np.asarray(moved / (moved.max() or 1))


def _by_springs(size: int, edges: Array) -> Array:
    """Kamada and Kawai's layout, which spreads nodes evenly, from a seeded start that has few folds."""
    import networkx as nx

    network = nx.empty_graph(size)
    network.add_edges_from(edges.tolist())
    distances = _distances(size, edges, np.arange(size))
    start = nx.spring_layout(network, seed=_SEED)
    lengths = {node: dict(enumerate(row)) for node, row in enumerate(distances.tolist())}
    places = nx.kamada_kawai_layout(network, dist=lengths, pos=start)
    return np.array([places[node] for node in range(size)])


def _by_landmarks(size: int, edges: Array) -> Array:
    """A node is known by its distances from a few others. The two directions in which those vary most are kept."""
    chance = np.random.default_rng(_SEED)
    squared = _distances(size, edges, chance.choice(size, _LANDMARKS, replace=False)).T ** 2
    squared -= squared.mean(axis=0)
    squared -= squared.mean(axis=1, keepdims=True)
    spreads, directions = np.linalg.eigh(squared.T @ squared)
    points = _fitted(squared @ directions[:, :-3:-1] / np.maximum(spreads[:-3:-1], 1) ** 0.25)
    return np.asarray(points + chance.random((size, 2)) / np.sqrt(size))  # Nodes with equal distances part.


def _distances(size: int, edges: Array, sources: Array) -> Array:
    """A row for each source. What it cannot reach lies just beyond all that can be reached."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import dijkstra

    matrix = csr_array((np.ones(len(edges)), tuple(edges.T.astype(np.int32))), (size, size))
    distances = dijkstra(matrix, directed=False, indices=sources, unweighted=True)
    reached = np.isfinite(distances)
    return np.where(reached, distances, distances[reached].max() + 1)
