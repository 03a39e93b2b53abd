"""A board of squares on the paper. The layers of a box stand side by side, and a flat board is one layer."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from ktsat.core.board import Array, Square
from ktsat.core.box_graph import BoxGraph
from ktsat.core.geometry import vectors
from ktsat.core.graph import MoveGraph
from ktsat.core.grid_graph import GridGraph, Shift
from ktsat.render import drawing as d
from ktsat.render.bands import layer_heading
from ktsat.render.drawing import Box, Boxes, Labels, Point, Polygon, Shape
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
from ktsat.render.scene import View, axes_of, box_view_of, view_of
from ktsat.render.squares import THINNEST, Squares, sampled

_CLOSE_UP_ROWS, _CLOSE_UP_COLS = 30, 40
_ZOOM_UP_TO = 1000  # Pixels along the longer side.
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


def place_grid(graph: GridGraph, scale: Scale, focus: Array | None, frame: View) -> Fine | Coarse:
    """The whole frame; or if that is large, the part round the `focus`."""
    view = frame
    if focus is not None and max(graph.rows, graph.cols) > _CLOSE_UP_COLS:
        view = view_of(graph.names(focus), frame, _CLOSE_UP_ROWS, _CLOSE_UP_COLS)
    rows, cols = len(view.rows), len(view.cols)
    smallest = scale.smallest_cell if focus is None else SMALLEST_CELL_CLOSE_UP
    cell = min(scale.largest_cell, max(smallest, scale.side // max(rows, cols)))
    if rows * cols > scale.cells or max(rows, cols) * cell > scale.longest:
        return CoarseGrid(graph, frame, scale)
    grid = Grid(graph, view, cell, scale)
    grid.note = view.note(frame)
    return grid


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
        return Grid(graph, view, max(fitting, SMALLEST_CELL_CLOSE_UP), scale, shown)
    if cells <= scale.cells:
        for room in _SIGNPOST_ROOMS:
            placement = Grid(graph, view, max(fitting, cell_for_numbers(graph.size) + room), scale, shown)
            if max(placement.width, placement.height) <= scale.longest:
                return placement
    return CoarseGrid(graph, view, scale)


class _Bands:
    """Room for some layers of one size, each below its heading. A flat board, whose `layers` are None, has none."""

    def __init__(self, layers: list[int] | None, width: float, height: float, scale: Scale) -> None:
        self._headed = layers or []
        self._heading_size = max(_HEADING_SIZE, scale.small_print)
        if layers is None:
            self.corners: dict[int, Point] = {0: (0, 0)}
            self.width, self.height = width, height
            return
        across = max(width, _HEADING_LETTER * len(layer_heading(layers[-1]))) + _GAP
        down = _HEADING_HEIGHT + height + _GAP
        as_wide_as_high = math.sqrt(len(layers) * across * down)
        fitting = max(1, int(_BAND_IN_SIDES * scale.side / across), round(as_wide_as_high / across))
        bands = math.ceil(len(layers) / fitting)
        abreast = math.ceil(len(layers) / bands)  # So that the last band is not left almost empty.
        self.corners = {
            layer: (index % abreast * across, index // abreast * down + _HEADING_HEIGHT)
            for index, layer in enumerate(layers)
        }
        self.width, self.height = abreast * across - _GAP, bands * down - _GAP

    def headings(self, indent: float = 0) -> Iterator[Labels]:
        places = [(self.corners[layer], layer_heading(layer)) for layer in self._headed]
        if texts := [((x + indent, y - _HEADING_HEIGHT / 2), text) for (x, y), text in places]:
            yield Labels(texts, self._heading_size, centred=False, bold=True)


class Grid(Fine):
    """One view of each of some layers, at `cell` pixels a square. A move between two layers is an arc."""

    graph: GridGraph | BoxGraph

    def __init__(
        self,
        graph: GridGraph | BoxGraph,
        view: View,
        cell: float,
        scale: Scale,
        layers: list[int] | None = None,
    ) -> None:
        self.graph = graph
        self.view = view
        self.cell = cell
        self.small_print = scale.small_print
        board = graph.board
        self.note = view.note(View.whole(board)) if layers is None else view.note_on_layers(layers, board)
        self._cells = board.cells.reshape(-1, board.rows, board.cols)

        axes = axes_of(graph, view)

        def squares(layer: int, corner: Point) -> Squares:
            return Squares(self._cells[layer], view, cell, axes, corner, _room_for_seams(graph))

        one = squares(0, (0, 0))
        self.axes_take = one.axes_take if layers is None else (one.axes_take[0], 0)
        self._bands = _Bands(layers, one.width, one.height, scale)
        self._layers = {layer: squares(layer, corner) for layer, corner in self._bands.corners.items()}
        self.width, self.height = self._bands.width, self._bands.height

    @property
    def squares(self) -> Squares:
        """Those of a flat board."""
        return self._layers[0]

    def first_square(self) -> Box | None:
        return self.squares.box((0, 0)) if isinstance(self.graph, GridGraph) else None

    def _places(self, nodes: Array) -> list[list[int]]:
        """The layer, row and column of each."""
        return list(np.transpose(np.unravel_index(nodes, self._cells.shape)).tolist())

    def shows(self, nodes: Array) -> Array:
        layers, rows, cols = np.unravel_index(nodes, self._cells.shape)
        return np.asarray(np.isin(layers, list(self._layers)) & self.view.holds(rows, cols))

    def centres(self, nodes: Array) -> list[Point]:
        return [self._layers[layer].centre((row, col)) for layer, row, col in self._places(nodes)]

    def strokes(self, tails: Array, heads: Array, trim: float = 0) -> list[list[Stroke]]:
        graph = self.graph
        if isinstance(graph, GridGraph):
            moves = zip(
                graph.names(tails), graph.names(heads), vectors(graph, tails, heads).tolist(), strict=True
            )
            return [self._across_seams(graph, tail, head, leap, trim) for tail, head, leap in moves]
        both_show = (self.shows(tails) & self.shows(heads)).tolist()
        ends = zip(self._places(tails), self._places(heads), both_show, strict=True)
        return [self._across_layers(tail, head, shown, trim) for tail, head, shown in ends]

    def _across_seams(
        self, graph: GridGraph, tail: Square, head: Square, leap: Shift, trim: float
    ) -> list[Stroke]:
        """A move that wraps has two: it leaves by one edge, and comes in by the other."""
        down, right = leap
        strokes = self.squares.stroke(tail, leap, trim)
        seams_crossed = (tail[1] + right) // graph.cols
        if graph.twists and seams_crossed % 2 == 1:
            down = -down  # It comes in upside down.
        behind_head = head[0] - down, head[1] - right
        if behind_head != tail:
            strokes += self.squares.stroke(behind_head, (down, right), trim)
        return strokes

    def _across_layers(self, tail: list[int], head: list[int], shown: bool, trim: float) -> list[Stroke]:
        (layer, row, col), (far_layer, far_row, far_col) = tail, head
        if layer == far_layer and layer in self._layers:
            return self._layers[layer].stroke((row, col), (far_row - row, far_col - col), trim)
        if not shown:
            return []
        beginning = self._layers[layer].centre((row, col))
        end = self._layers[far_layer].centre((far_row, far_col))
        return [_arc(shortened(beginning, end, trim * self.cell), _BOW * self.cell)]

    def signposts(self, tails: Array, heads: Array) -> list[str]:
        moves = zip(self._places(tails), self._places(heads), strict=True)
        return ["" if tail[0] == head[0] else str(head[0]) for tail, head in moves]

    def ground(self, strong_colours: bool) -> Iterator[Shape]:
        for layer, squares in self._layers.items():
            yield from squares.chequers(strong_colours, layer)
            yield squares.axes(self.small_print)

    def blank_ground(self) -> Iterator[Shape]:
        for squares in self._layers.values():
            yield from squares.holes()

    def rulings(self) -> Iterator[Shape]:
        yield from (squares.rulings() for squares in self._layers.values())

    def frame(self) -> Iterator[Shape]:
        for squares in self._layers.values():
            yield squares.outline()
            yield from _seam_arrows(self.graph, self.view, squares.bounds)
        yield from self._bands.headings(indent=self.axes_take[0])

    def keys(self, has_path: bool) -> Iterator[Key]:
        yield from _seam_keys(self.graph)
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


class CoarseGrid(Coarse):
    """A patch of pixels for each layer. A board that is too large shows every so many layers and squares."""

    graph: GridGraph | BoxGraph

    def __init__(self, graph: GridGraph | BoxGraph, view: View, scale: Scale) -> None:
        self.graph = graph
        self.view = view
        board = graph.board
        every = math.ceil((board.layers or 1) / _MOST_COARSE_LAYERS)
        layers = None if board.layers is None else list(range(0, board.layers, every))
        if every > 1:
            self.note = f"Shown: one layer in {every:,}."
        abreast = math.ceil(math.sqrt(len(layers or [0])))
        nodes = sampled(view, board.cols, scale.pixels // abreast)
        room = min(scale.pixels, _ZOOM_UP_TO) if layers is None else scale.side // abreast
        width, height = (max(THINNEST, side * max(1, room // max(nodes.shape))) for side in nodes.shape[::-1])
        gap = _room_for_seams(graph)
        self._bands = _Bands(layers, width + 2 * gap, height + 2 * gap, scale)
        self.patches = [
            Patch((x + gap, y + gap, width, height), nodes + layer * board.rows * board.cols)
            for layer, (x, y) in self._bands.corners.items()
        ]
        self.width, self.height = self._bands.width, self._bands.height

    def first_square(self) -> Box | None:
        left, top, width, height = self.patches[0].box
        across, down = width / len(self.view.cols), height / len(self.view.rows)
        box = left - across * self.view.cols[0], top - down * self.view.rows[0], across, down
        return box if isinstance(self.graph, GridGraph) else None

    def frame(self) -> Iterator[Shape]:
        yield from _seam_arrows(self.graph, self.view, self.patches[0].box)
        yield from self._bands.headings()

    def keys(self, has_path: bool) -> Iterator[Key]:
        return _seam_keys(self.graph)


# The topologist's arrows: two edges with like arrows are joined so that the arrows agree


_SIDES_COLOUR = "#a8327d"
_ENDS_COLOUR = "#00795a"  # The top and the bottom.
_UP, _DOWN, _RIGHT = (0, -1), (0, 1), (1, 0)

# In pixels.
_ROOM = 16  # Round a wrapped board. The arrows run down the middle of it.
_SHAFT = 2
_HEAD = 7  # From its middle to its tip.
_KEY_HEAD = 5


def _room_for_seams(grid: MoveGraph) -> int:
    return _ROOM if isinstance(grid, GridGraph) and grid.joins_cols else 0


def _seam_arrows(grid: MoveGraph, view: View, bounds: Box) -> Iterator[Shape]:
    """One along each joined edge that is in view. Those at the top and the bottom have two heads."""
    if not isinstance(grid, GridGraph):
        return
    left, top, width, height = bounds
    away = _ROOM / 2
    if grid.joins_cols:
        way_on_the_right = _DOWN if grid.twists else _UP
        for col, x, way in ((0, left - away, _UP), (grid.cols - 1, left + width + away, way_on_the_right)):
            if col in view.cols:
                yield Boxes([(x - _SHAFT / 2, top, _SHAFT, height)], _SIDES_COLOUR)
                yield _single_head((x, top + height / 2), way, _HEAD)
    if grid.joins_rows:
        for row, y in ((0, top - away), (grid.rows - 1, top + height + away)):
            if row in view.rows:
                yield Boxes([(left, y - _SHAFT / 2, width, _SHAFT)], _ENDS_COLOUR)
                yield from _double_head((left + width / 2, y), _HEAD)


def _single_head(middle: Point, way: Point, size: float) -> Polygon:
    return d.arrowhead(middle, way, size, _SIDES_COLOUR)


def _double_head(middle: Point, size: float) -> list[Shape]:
    x, y = middle
    return [d.arrowhead((x + shift, y), _RIGHT, size, _ENDS_COLOUR) for shift in (-size, size / 2)]


def _seam_keys(grid: MoveGraph) -> Iterator[Key]:
    if not isinstance(grid, GridGraph):
        return
    if grid.joins_cols:
        words = "left joins right, upside down" if grid.twists else "left joins right"
        yield Key([_single_head(d.KEY_CENTRE, _UP, _HEAD)], words)
    if grid.joins_rows:
        yield Key(_double_head(d.KEY_CENTRE, _KEY_HEAD), "top joins bottom")
