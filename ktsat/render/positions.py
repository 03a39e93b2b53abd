"""Where a graph's nodes stand: where the user put them, at their (row, col), or where a layout puts them."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from itertools import count, islice
from numbers import Integral
from typing import TYPE_CHECKING

import numpy as np

from ktsat.core.board import Array
from ktsat.core.graph import MoveGraph, Name
from ktsat.core.graph_board import GraphBoard

if TYPE_CHECKING:
    import networkx as nx

# In nodes.
_NETWORKX_UP_TO = 400  # The time of its layouts grows with the square.
_EVEN_UP_TO = 120  # Kamada and Kawai's layout spreads the nodes most evenly, and is the slowest.
_TRIES_UP_TO = 40  # So small a graph is laid out again, until no edge runs through a node.

_TRIES = 8
_CLEAR = 0.09  # In half the width of a layout.
_DENSE_FROM = 6  # Edges for each node. Such a graph stands in a circle.
_LANDMARKS = 12
_SEED = 1


def positions_of(graph: MoveGraph, board: GraphBoard, nodes: Array) -> tuple[Array, str]:
    """For each node, how far right and down it lies in a unit square; and what to say of that."""
    if board.positions is not None:
        return _fitted(board.positions[nodes] * (1, -1)), ""
    names = graph.names(nodes)
    if all(_is_a_square(name, 2) for name in names):
        return _fitted(np.array(names, dtype=float)[:, ::-1]), ""
    if all(_is_a_square(name, 3) for name in names):
        layers, rows, cols = np.array(names, dtype=float).T
        return _fitted(np.stack([layers * (np.ptp(cols) + 2) + cols, rows], axis=1)), ""  # Side by side.
    edges = np.searchsorted(nodes, np.stack(graph.moves_among(nodes), axis=1))
    if len(nodes) <= _NETWORKX_UP_TO:
        return _fitted(_by_networkx(len(nodes), edges.astype(np.int64).tobytes())), ""
    note = f"Past {_NETWORKX_UP_TO} nodes the layout is rough: give each node a pos to choose your own."
    return _fitted(_by_landmarks(len(nodes), edges)), note


def _is_a_square(name: Name, axes: int) -> bool:
    if not isinstance(name, tuple) or len(name) != axes:
        return False
    return all(isinstance(part, Integral) and abs(int(part)) < 2**53 for part in name)


def _fitted(points: Array) -> Array:
    """The same shape, with its longer side from 0 to 1."""
    halved = points / 2  # So that no difference overflows.
    moved = halved - halved.min(axis=0)
    return np.asarray(moved / (moved.max() or 1))


@lru_cache(maxsize=1)  # Each case of a proof draws the same graph.
def _by_networkx(size: int, packed_edges: bytes) -> Array:
    import networkx as nx

    edges = np.frombuffer(packed_edges, np.int64).reshape(-1, 2)
    network = nx.empty_graph(size)
    network.add_edges_from(edges.tolist())
    if len(edges) > _DENSE_FROM * size:  # Springs would end in a heap.
        return _points_of(nx.circular_layout(network))
    if size > _EVEN_UP_TO:
        return _points_of(
            nx.spring_layout(network, pos=dict(enumerate(_by_landmarks(size, edges))), seed=_SEED)
        )
    tried = []
    for layout in islice(_even_layouts(network, edges), _TRIES if size <= _TRIES_UP_TO else 1):
        tried.append(_points_of(layout))
        if _clearance(tried[-1], edges) >= _CLEAR:
            break
    return max(tried, key=lambda points: _clearance(points, edges))


def _even_layouts(network: nx.Graph, edges: Array) -> Iterator[dict[int, Array]]:
    """Ever more of them, the likeliest to please first."""
    import networkx as nx

    distances = _distances(len(network), edges, np.arange(len(network)))
    lengths = {node: dict(enumerate(row)) for node, row in enumerate(distances.tolist())}
    for start in (nx.spring_layout(network, seed=_SEED), nx.circular_layout(network)):
        yield nx.kamada_kawai_layout(network, dist=lengths, pos=start)
    for seed in count(_SEED):
        yield nx.spring_layout(network, seed=seed)


def _points_of(layout: dict[int, Array]) -> Array:
    return np.array([layout[node] for node in range(len(layout))])


def _clearance(points: Array, edges: Array) -> float:
    """How near an edge comes to a node that is not its end. One that runs through a node would mislead."""
    tails, heads = points[edges[:, 0], None], points[edges[:, 1], None]
    ways = heads - tails
    along = ((points - tails) * ways).sum(axis=2) / np.maximum((ways**2).sum(axis=2), 1e-12)
    gaps = np.linalg.norm(tails + along.clip(0, 1)[..., None] * ways - points, axis=2)
    np.put_along_axis(gaps, edges, np.inf, axis=1)
    return round(float(gaps.min(initial=np.inf)), 3)  # So that rounding errors choose none.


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
    return np.asarray(np.where(reached, distances, distances[reached].max() + 1))
