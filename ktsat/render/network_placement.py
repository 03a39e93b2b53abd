"""A graph on the paper: faint edges, a disc for each node, and the names where they fit."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from ktsat.core.board import Array
from ktsat.core.graph import DARK, LIGHT, MoveGraph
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
from ktsat.render.positions import positions_of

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
