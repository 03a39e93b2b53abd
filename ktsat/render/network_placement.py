"""A graph on the paper: faint edges, a disc for each node, and the names where they fit."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import lru_cache
from itertools import count, islice
from numbers import Integral
from typing import TYPE_CHECKING

import numpy as np

from ktsat.core.board import Array
from ktsat.core.graph import DARK, LIGHT, MoveGraph, Name
from ktsat.core.graph_board import GraphBoard
from ktsat.render import drawing as d
from ktsat.render.drawing import Boxes, Discs, Labels, Lines, Point, Shape
from ktsat.render.placement import (
    NO_NODE,
    SMALLEST_CELL,
    Coarse,
    Fine,
    Key,
    Patch,
    Scale,
    Stroke,
    cell_for_numbers,
    shortened,
)

_WHOLE_UP_TO = 400  # Nodes. A proof about a larger graph is seen close up, if it marks few enough.
_CLOSE_UP_NODES = 80
_NAME_COLOUR = "#4b5563"
_EDGE_COLOUR = "#d3cec2"
_CROWDED = 15  # The percentage of nodes that may lie nearer to another than the cell allows for.
_MOST_STRETCH = 1.7  # A graph may be so much wider than a flat board, to make room for its numbers.
_LONGEST_NAME = 24  # Characters.

# In cells.
_SPACING = 1.3  # From a node to the next, if names are to fit between them.
_WIDEST_SPACING = 1.5  # Of the largest cell that the scale allows.
_NODE_RADIUS = 0.27
_NAME_DROP = 0.35

# In pixels.
_LARGEST_CELL = 42
_NAME_SIZE = 10.5
_NAMES_FROM = 18  # The cell.
_NAME_GAP = 3
_RASTER_UP_TO = 1000
_WIDEST_DOT = 8


def place_network(graph: MoveGraph, board: GraphBoard, scale: Scale, focus: Array | None) -> Fine | Coarse:
    """The whole graph; or if that is large, the `focus` and its neighbours."""
    nodes = graph.nodes()
    if focus is not None and graph.size > _WHOLE_UP_TO and 0 < len(np.unique(focus)) <= _CLOSE_UP_NODES:
        nodes = _with_neighbours(graph, focus)
    points, note = positions_of(graph, board, nodes)
    if len(nodes) > scale.cells // 2:  # A node takes twice the shapes that a square does.
        return CoarseNetwork(graph, points, scale, note)
    return Network(graph, nodes, points, scale, note)


def _with_neighbours(graph: MoveGraph, focus: Array) -> Array:
    neighbours = np.setdiff1d(graph.moves_from(np.unique(focus)).heads, focus)
    return np.union1d(focus, neighbours[:_CLOSE_UP_NODES])


class Network(Fine):
    """Some nodes in rising order, at these points of a unit square."""

    tile = 0.66

    def __init__(self, graph: MoveGraph, nodes: Array, points: Array, scale: Scale, note: str) -> None:
        self.graph = graph
        self._nodes = nodes
        nearest = _nearest(points)
        wanted = _SPACING * cell_for_numbers(graph.size) / nearest
        side = max(scale.side, wanted) if wanted <= _MOST_STRETCH * scale.side else scale.side
        side = min(side, _WIDEST_SPACING * scale.largest_cell / nearest)
        self.cell = min(
            _LARGEST_CELL, scale.largest_cell, max(SMALLEST_CELL, round(side * nearest / _SPACING))
        )
        self._names = self._short_names()
        margin_x = max([self.cell, *(d.text_width(name, _NAME_SIZE) for name in self._names)]) / 2
        self._points = points * side + (margin_x, self.cell / 2)
        right, bottom = self._points.max(axis=0).tolist()
        self.width, self.height = right + margin_x, bottom + self.cell / 2 + _NAME_SIZE
        self._edges = graph.moves_among(nodes)
        self._draws_edges = len(self._edges.tails) <= 2 * scale.cells
        self.note = " ".join([*self._notes(), note]).strip()

    def _short_names(self) -> list[str]:
        if self.cell < _NAMES_FROM:
            return []
        labels = map(self.graph.label, self.graph.names(self._nodes))
        return [each if len(each) <= _LONGEST_NAME else each[: _LONGEST_NAME - 3] + "..." for each in labels]

    def _notes(self) -> Iterator[str]:
        if len(self._nodes) < self.graph.size:
            yield f"Shown: {len(self._nodes):,} of the {self.graph.size:,} nodes."
        if not self._draws_edges:
            yield f"The {len(self._edges.tails):,} edges are too many to draw."

    def shows(self, nodes: Array) -> Array:
        return np.isin(nodes, self._nodes)

    def centres(self, nodes: Array) -> list[Point]:
        return [(x, y) for x, y in self._points[np.searchsorted(self._nodes, nodes)].tolist()]

    def strokes(self, tails: Array, heads: Array, trim: float = 0) -> list[list[Stroke]]:
        shown = self.shows(tails) & self.shows(heads)
        ends = zip(self.centres(tails[shown]), self.centres(heads[shown]), strict=True)
        return [[shortened(*next(ends), trim * self.cell)] if both else [] for both in shown.tolist()]

    def ground(self, strong_colours: bool) -> Iterator[Shape]:
        yield from self._edge_lines(_EDGE_COLOUR)
        colours = self.graph.colour(self._nodes)
        for colour, fill in ((LIGHT, d.LIGHT), (DARK, d.DEEP if strong_colours else d.LIGHT)):
            yield Discs(self.centres(self._nodes[colours == colour]), _NODE_RADIUS * self.cell, fill, d.EDGE)

    def blank_ground(self) -> Iterator[Shape]:
        yield from self._edge_lines(d.EDGE)
        yield self.shaded(self.centres(self._nodes), d.PAPER)

    def shaded(self, centres: list[Point], fill: str) -> Shape:
        return Discs(centres, _NAME_DROP * self.cell, fill, d.EDGE)

    def _edge_lines(self, colour: str) -> Iterator[Lines]:
        if self._draws_edges:
            yield Lines([stroke for (stroke,) in self.strokes(*self._edges)], colour, 1)

    def name_plates(self) -> Iterator[Shape]:
        texts = list(self._fitting_names())
        widths = [d.text_width(name, _NAME_SIZE) for _, name in texts]
        plates = zip(texts, widths, strict=True)
        yield Boxes(
            [(x - width / 2, y - _NAME_SIZE / 2, width, _NAME_SIZE) for ((x, y), _), width in plates], d.PAPER
        )
        yield Labels(texts, _NAME_SIZE, _NAME_COLOUR)

    def _fitting_names(self) -> Iterator[tuple[Point, str]]:
        """A name stands below its node, unless a node or an earlier name is there."""
        xs, ys = self._points.T
        radius = _NODE_RADIUS * self.cell
        drop = _NAME_DROP * self.cell + _NAME_SIZE / 2
        taken = np.full(len(xs), -np.inf)  # Half the width of each name that is written.
        for index, name in enumerate(self._names):
            half = d.text_width(name, _NAME_SIZE) / 2
            across, down = np.abs(xs - xs[index]), ys - ys[index]
            on_a_node = (across < half + radius) & (np.abs(down - drop) < radius + _NAME_SIZE / 2)
            on_a_name = (across < half + taken + _NAME_GAP) & (np.abs(down) < _NAME_SIZE)
            if not (on_a_node | on_a_name).any():
                taken[index] = half
                yield (float(xs[index]), float(ys[index]) + drop), name

    def disc_keys(self) -> Iterator[Key]:
        if self.cell >= cell_for_numbers(self.graph.size):
            disc = Discs([d.KEY_CENTRE], 7, d.PAPER, d.EDGE)
            yield Key([disc, Labels([(d.KEY_CENTRE, "2")], 9)], "a step, above its node's name")


def _nearest(points: Array) -> float:
    """How far all but the most crowded nodes lie from any other."""
    from scipy.spatial import KDTree

    distinct = np.unique(points, axis=0)
    if len(distinct) < 2:
        return 1
    distances, _ = KDTree(distinct).query(distinct, k=2)
    return max(1e-9, float(np.percentile(distances[:, 1], _CROWDED)))


class CoarseNetwork(Coarse):
    """A dot for each node, and no edges."""

    def __init__(self, graph: MoveGraph, points: Array, scale: Scale, note: str) -> None:
        self.graph = graph
        self.note = note
        side = min(scale.pixels, _RASTER_UP_TO)
        area = float(np.prod(points.max(axis=0) * side + 1))
        dot = min(_WIDEST_DOT, math.ceil(math.sqrt(area / graph.size)))  # Evenly spread, they would touch.
        xs, ys = np.rint(points * side).astype(np.int64).T
        nodes = np.full((ys.max() + dot, xs.max() + dot), NO_NODE, dtype=np.int32)
        for down, right in np.ndindex(dot, dot):
            nodes[ys + down, xs + right] = graph.nodes()
        self.height, self.width = (max(_WIDEST_DOT, length) for length in nodes.shape)
        self.patches = [Patch((0, 0, self.width, self.height), nodes)]


# Where a graph's nodes stand: where the user put them, at their (row, col), or where a layout puts them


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
