"""A box on the paper: its layers side by side, in as many bands as it takes."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from ktsat.core.board import Array
from ktsat.core.box_graph import BoxGraph
from ktsat.render import drawing as d
from ktsat.render.bands import layer_heading
from ktsat.render.drawing import Labels, Point, Shape
from ktsat.render.placement import (
    SMALLEST_CELL_CLOSE_UP,
    Coarse,
    Fine,
    Key,
    Patch,
    Scale,
    Stroke,
    cell_for_numbers,
    shortened,
    signpost_shapes,
)
from ktsat.render.scene import View, box_view_of
from ktsat.render.squares import THINNEST, Squares, sampled

_CLOSE_UP_LAYERS, _CLOSE_UP_SIDE = 6, 16
_WHOLE_UP_TO = 1000  # Cells. A proof about a larger box is seen close up.
_LONGEST_WHOLE = 40  # So is one about a box with a longer side.
_MOST_COARSE_LAYERS = 100

_BAND_IN_SIDES = 1.9  # A band may be so much wider than a flat board.
_SIGNPOST_ROOMS = (12, 6)  # Pixels that a cell has beside its number: with ease, and at a pinch.
_BOW = 0.45  # How far an arc swings out, in cells: between two rows, and never off the board.
_ARC_PIECES = 12

# In pixels.
_GAP = 16
_HEADING_HEIGHT = 18
_HEADING_SIZE = 12
_HEADING_LETTER = 6.8


def place_layers(graph: BoxGraph, scale: Scale, focus: Array | None) -> Fine | Coarse:
    """The whole box; or if that is large, the part round the `focus`. Its squares have room for numbers."""
    layers, rows, cols = graph.board.cells.shape
    shown, view = list(range(layers)), View(range(rows), range(cols))
    if focus is not None and (graph.span > _WHOLE_UP_TO or max(layers, rows, cols) > _LONGEST_WHOLE):
        sides = _CLOSE_UP_SIDE, _CLOSE_UP_SIDE
        shown, view = box_view_of(graph.names(focus), graph.board, _CLOSE_UP_LAYERS, *sides)
    cells = len(shown) * len(view.rows) * len(view.cols)
    fitting = min(scale.largest_cell, int(scale.side / math.sqrt(cells)))
    if focus is not None:
        return Layers(graph, shown, view, max(fitting, SMALLEST_CELL_CLOSE_UP), scale)
    if cells <= scale.cells:
        for room in _SIGNPOST_ROOMS:
            placement = Layers(graph, shown, view, max(fitting, cell_for_numbers(graph.size) + room), scale)
            if max(placement.width, placement.height) <= scale.longest:
                return placement
    return CoarseLayers(graph, scale)


class _Bands:
    """Room for some layers of one size, each below its heading."""

    def __init__(self, layers: list[int], width: float, height: float, scale: Scale) -> None:
        across = max(width, _HEADING_LETTER * len(layer_heading(layers[-1]))) + _GAP
        down = _HEADING_HEIGHT + height + _GAP
        as_wide_as_high = math.sqrt(len(layers) * across * down)
        fitting = max(1, int(_BAND_IN_SIDES * scale.side / across), round(as_wide_as_high / across))
        bands = math.ceil(len(layers) / fitting)
        abreast = math.ceil(len(layers) / bands)  # So that the last band is not left almost empty.
        self.corners: dict[int, Point] = {
            layer: (index % abreast * across, index // abreast * down + _HEADING_HEIGHT)
            for index, layer in enumerate(layers)
        }
        self.width, self.height = abreast * across - _GAP, bands * down - _GAP

    def headings(self, indent: float = 0) -> Labels:
        texts = [
            ((x + indent, y - _HEADING_HEIGHT / 2), layer_heading(layer))
            for layer, (x, y) in self.corners.items()
        ]
        return Labels(texts, _HEADING_SIZE, centred=False, bold=True)


class Layers(Fine):
    """One view of each of some layers. A move between two of them is an arc."""

    graph: BoxGraph

    def __init__(self, graph: BoxGraph, layers: list[int], view: View, cell: float, scale: Scale) -> None:
        self.graph = graph
        self.cell = cell
        self.note = view.note_on_layers(layers, graph.board)
        self._view = view
        cells = graph.board.cells
        one = Squares(cells[0], view, cell)
        self.axes_take = one.axes_take[0], 0
        self._bands = _Bands(layers, one.width, one.height, scale)
        self._layers = {
            layer: Squares(cells[layer], view, cell, corner) for layer, corner in self._bands.corners.items()
        }
        self.width, self.height = self._bands.width, self._bands.height

    def shows(self, nodes: Array) -> Array:
        layers, rows, cols = np.unravel_index(nodes, self.graph.board.cells.shape)
        return np.asarray(np.isin(layers, list(self._layers)) & self._view.holds(rows, cols))

    def centres(self, nodes: Array) -> list[Point]:
        return [self._layers[layer].centre((row, col)) for layer, row, col in self.graph.names(nodes)]

    def strokes(self, tails: Array, heads: Array, trim: float = 0) -> list[list[Stroke]]:
        both_show = (self.shows(tails) & self.shows(heads)).tolist()
        moves = zip(self.graph.names(tails), self.graph.names(heads), both_show, strict=True)
        return [self._strokes_of(tail, head, shown, trim) for tail, head, shown in moves]

    def _strokes_of(
        self, tail: tuple[int, ...], head: tuple[int, ...], shown: bool, trim: float
    ) -> list[Stroke]:
        (layer, row, col), (far_layer, far_row, far_col) = tail, head
        if layer == far_layer and layer in self._layers:
            return self._layers[layer].stroke((row, col), (far_row - row, far_col - col), trim)
        if not shown:
            return []
        beginning = self._layers[layer].centre((row, col))
        end = self._layers[far_layer].centre((far_row, far_col))
        return [_arc(shortened(beginning, end, trim * self.cell), _BOW * self.cell)]

    def signposts(self, tails: Array, heads: Array) -> list[str]:
        moves = zip(self.graph.names(tails), self.graph.names(heads), strict=True)
        return ["" if tail[0] == head[0] else str(head[0]) for tail, head in moves]

    def ground(self, strong_colours: bool) -> Iterator[Shape]:
        for layer, squares in self._layers.items():
            yield from squares.chequers(strong_colours, layer)
            yield squares.axes()

    def blank_ground(self) -> Iterator[Shape]:
        for squares in self._layers.values():
            yield from squares.holes()

    def rulings(self) -> Iterator[Shape]:
        yield from (squares.rulings() for squares in self._layers.values())

    def frame(self) -> Iterator[Shape]:
        yield from (squares.outline() for squares in self._layers.values())
        yield self._bands.headings(indent=self.axes_take[0])

    def keys(self, has_path: bool) -> Iterator[Key]:
        if has_path and len(self._layers) > 1:
            yield Key(
                signpost_shapes([(d.KEY_CENTRE, "1")], size=11),
                "the layer of the next step, if it is another",
            )


def _arc(chord: Stroke, swing: float) -> Stroke:
    """A straight line would run through the squares of its row, and hide the other moves along it."""
    (x, y), (far_x, far_y) = chord
    dx, dy = far_x - x, far_y - y
    points = []
    for piece in range(_ARC_PIECES + 1):
        along = piece / _ARC_PIECES
        aside = 4 * along * (1 - along) * swing / math.hypot(dx, dy)
        points.append((x + along * dx + aside * dy, y + along * dy - aside * dx))
    return points


class CoarseLayers(Coarse):
    """A patch of pixels for each layer. A box that is too large shows every so many layers and squares."""

    def __init__(self, graph: BoxGraph, scale: Scale) -> None:
        self.graph = graph
        layers, rows, cols = graph.board.cells.shape
        every = math.ceil(layers / _MOST_COARSE_LAYERS)
        shown = list(range(0, layers, every))
        if every > 1:
            self.note = f"Shown: one layer in {every:,}."
        abreast = math.ceil(math.sqrt(len(shown)))
        first = sampled(View(range(rows), range(cols)), cols, scale.pixels // abreast)
        zoom = max(1, scale.side // abreast // max(first.shape))
        height, width = (max(THINNEST, side * zoom) for side in first.shape)
        self._bands = _Bands(shown, width, height, scale)
        self.patches = [
            Patch((x, y, width, height), first + layer * rows * cols)
            for layer, (x, y) in self._bands.corners.items()
        ]
        self.width, self.height = self._bands.width, self._bands.height

    def frame(self) -> Iterator[Shape]:
        yield self._bands.headings()
