"""A board that is no grid: any nodes, and the edges between them."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator, Sequence
from numbers import Real
from typing import TYPE_CHECKING, Any, TypeGuard

import numpy as np
from numpy.typing import ArrayLike

from ktsat.core.board import Array, Board
from ktsat.core.display import Drawable
from ktsat.core.explicit_graph import ExplicitGraph
from ktsat.core.graph import Name
from ktsat.core.words import counted
from ktsat.runtime.errors import InputError

if TYPE_CHECKING:
    import networkx as nx

MAX_NODES = 2_000_000
MAX_EDGES = 10_000_000
_RECEDING = (0.4, 0.3)  # How far right and up a third coordinate moves a point, in an oblique view.


def check_graph_size(nodes: int, edges: int) -> None:
    if nodes < 1:
        raise InputError("the graph has no nodes")
    if nodes > MAX_NODES:
        raise InputError(f"a graph of {nodes:,} nodes is past the limit of {MAX_NODES:,}")
    if edges > MAX_EDGES:
        raise InputError(f"a graph of {edges:,} edges is past the limit of {MAX_EDGES:,}")


def is_network(value: object) -> TypeGuard[nx.Graph]:
    """Whether it is a NetworkX graph. Whoever has one has imported NetworkX, so this need not."""
    module = sys.modules.get("networkx")
    return module is not None and isinstance(value, module.Graph)


class GraphBoard(Drawable):
    """An immutable copy of a user's graph. `edges` are pairs of indices into `names`.

    `positions` has an x to the right and a y upwards for each node. It plays no part in equality.
    """

    outline = "graph"

    def __init__(self, names: Sequence[Name], edges: ArrayLike, positions: ArrayLike | None = None) -> None:
        pairs = np.asarray(edges, dtype=np.int64).reshape(-1, 2)
        check_graph_size(len(names), len(pairs))
        self.names = names if isinstance(names, range) else tuple(names)
        self.graph = ExplicitGraph(self.names, pairs)
        self.positions = _points(positions, len(names))

    @classmethod
    def of(cls, network: nx.Graph) -> GraphBoard:
        if network.is_directed():
            raise InputError(
                "the graph is directed, and a tour takes an edge either way: give graph.to_undirected()"
            )
        check_graph_size(len(network), 0)
        number_of = {name: number for number, name in enumerate(network)}
        degrees = [len(neighbours) for _, neighbours in network.adjacency()]
        check_graph_size(len(network), sum(degrees) // 2)
        heads = (number_of[other] for _, neighbours in network.adjacency() for other in neighbours)
        tails = np.repeat([number_of[name] for name, _ in network.adjacency()], degrees)
        pairs = np.stack([tails, np.fromiter(heads, np.int64, len(tails))], axis=1)
        positions = [position for _, position in network.nodes(data="pos")]
        return cls(tuple(network), pairs[pairs[:, 0] < pairs[:, 1]], positions)

    @property
    def edges(self) -> Array:
        """Each edge once, as two indices into `names`, the lower first."""
        tails, heads = self.graph.moves_from(self.graph.nodes())
        return np.stack([tails, heads], axis=1)[tails < heads]

    @property
    def extent(self) -> str:
        """Such as "10 nodes, 15 edges"."""
        return f"{counted(len(self), 'node')}, {counted(len(self.graph.targets) // 2, 'edge')}"

    def locate(self, name: Any) -> Name:
        return self.graph.locate(name, "the name")

    def without(self, names: Iterable[Name]) -> GraphBoard:
        """The graph of the other nodes, which are numbered afresh."""
        kept = np.ones(len(self), dtype=bool)
        kept[self.graph.nodes_named(map(self.locate, names))] = False
        edges = self.edges
        new_numbers = np.cumsum(kept) - 1
        positions = None if self.positions is None else self.positions[kept]
        left = self.graph.names(np.flatnonzero(kept))
        return GraphBoard(left, new_numbers[edges[kept[edges].all(axis=1)]], positions)

    def __len__(self) -> int:
        return len(self.names)

    def __iter__(self) -> Iterator[Name]:
        return iter(self.names)

    def __contains__(self, name: Name) -> bool:
        return self.graph.has(name)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, GraphBoard):
            return False
        if self is other:
            return True
        return tuple(self.names) == tuple(other.names) and np.array_equal(self.edges, other.edges)

    def __hash__(self) -> int:
        return hash((len(self), self.graph.targets.tobytes()))

    def __repr__(self) -> str:
        return f"<Graph, {self.extent}>"


AnyBoard = Board | GraphBoard


def _points(positions: ArrayLike | None, count: int) -> Array | None:
    """None unless every node has two or three finite numbers, as a layout does better than a part of a picture."""
    try:
        points = np.array(positions, dtype=np.float64)
    except (TypeError, ValueError, OverflowError):
        return None
    if points.shape not in ((count, 2), (count, 3)) or not np.isfinite(points).all():
        return None
    if len(points[0]) == 3:
        return np.asarray(points[:, :2] + points[:, 2:] * _RECEDING)
    return points


def marked_edges(network: nx.Graph, attribute: str) -> list[tuple[Name, Name]]:
    """Those on which the attribute is True, as `move_graph` marks the moves to use and to avoid."""
    return [(a, b) for a, b, value in network.edges(data=attribute) if _is_true(value) and a != b]


def _is_true(value: object) -> bool:
    """A table or an array gives True as 1, or as NumPy's own. Any other value is some other data."""
    return isinstance(value, Real | np.bool_) and bool(value == 1)
