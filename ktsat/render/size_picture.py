"""A theorem's table of sizes as shapes. It is a survey's map, with what goes on for ever marked."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice

import numpy as np

from ktsat.core.board import Board, Name
from ktsat.core.figure import Figure
from ktsat.core.grid_graph import as_grid
from ktsat.core.problem import Problem
from ktsat.core.showing import SizeTable
from ktsat.render import drawing as d
from ktsat.render.drawing import Boxes, Drawing, Labels, Lines, Point, Shape
from ktsat.render.grids import Grid
from ktsat.render.panels import Exhibited, Panel
from ktsat.render.placement import Key, Scale
from ktsat.render.scene import View
from ktsat.render.sizes import CAPTION, Band, bands_of, large_boards
from ktsat.render.verdicts import verdict_map

_BAND_COLS = 50
_MOST_BANDS = 20

# In pixels.
_SMALLEST_CELL, _LARGEST_CELL = 18, 30  # The symbols must be legible.
_BETWEEN_BANDS = 10
_ARROW_AT, _ARROW_SIZE = 10, 5  # Beyond the table's edge.
_WORDS_AT, _WORDS_SIZE = 20, 11
_BAR_WIDTH = 3.0
_FRAME_WIDTH = 2.5

_BAR_COLOUR = d.ALERT
_FRAME_COLOUR = "#f0e442"
_RIGHT, _DOWN = (1, 0), (0, 1)


def size_panel(table: SizeTable, scale: Scale) -> Exhibited:
    # The first band has room for the corner of the large boards.
    bands = list(islice(bands_of(table, max(_BAND_COLS, 2 * len(table.rows))), _MOST_BANDS + 1))
    cell = min(_LARGEST_CELL, max(_SMALLEST_CELL, scale.side // len(bands[0].cols)))
    shown = bands[:_MOST_BANDS]
    grids = [_grid_of(band, cell, scale) for band in shown]
    whole = Drawing(0)
    for band, grid in zip(shown, grids, strict=True):
        part = Panel(grid, _map_of([band])).drawing()
        _add_endings(part, band, grid)
        if band is bands[0] and table.large_from is not None:
            part.add(*_large_boards(grid, table.large_from))
            part.height += _ARROW_AT + _ARROW_SIZE
        whole.place(part, 0, whole.height + (_BETWEEN_BANDS if whole.shapes else 0))
        whole.width = max(whole.width, part.width)
    grids[0].note = ""
    if len(bands) > len(shown):
        grids[0].note = f"Shown: columns 1 to {shown[-1].cols[-1]:,}. A .csv file holds the whole table."
    return Exhibited(whole, _map_of(shown), grids[0], list(_keys(table)))


def _grid_of(band: Band, cell: float, scale: Scale) -> Grid:
    """The square at row m and column n stands for the board of m x n."""
    rows = [row.rows for row in band.rows]
    cells = np.zeros((rows[-1] + 1, band.cols.stop), dtype=bool)
    cells[np.ix_(rows, band.cols)] = True
    graph = as_grid(Problem(Board(cells)).graph, "a table of sizes")
    return Grid(graph, View(range(rows[0], rows[-1] + 1), band.cols), cell, scale)


def _map_of(bands: list[Band]) -> Figure:
    places: dict[bool | None, list[Name]] = defaultdict(list)
    for band in bands:
        for row in band.rows:
            for col in band.cols:
                places[row.has_tour(col)].append((row.rows, col))
    return verdict_map(places, CAPTION)


def _add_endings(drawing: Drawing, band: Band, grid: Grid) -> None:
    """A bar where each row begins to repeat, and at its end an arrow and a few words."""
    bars, texts = [], []
    for row in band.rows:
        if row.repeats_from in band.cols:
            left, top, _, height = grid.squares.box((row.rows, row.repeats_from))
            bars.append((left - _BAR_WIDTH / 2, top, _BAR_WIDTH, height))
        x, y = grid.squares.centre((row.rows, band.cols[-1] + 0.5))
        ending = band.ending(row)
        if ending is not None:
            drawing.add(_arrow((x + _ARROW_AT, y), _RIGHT))
        texts.append(((x + _WORDS_AT, y), f"{row.rows} x n: {ending or 'continued below'}"))
    drawing.add(Boxes(bars, _BAR_COLOUR), Labels(texts, _WORDS_SIZE, centred=False))
    drawing.width = max(x + d.text_width(text, _WORDS_SIZE) for (x, _), text in texts)


def _large_boards(grid: Grid, side: int) -> Iterator[Shape]:
    """A frame that is open to the right and below, where arrows lead on."""
    rows, cols = range(side, grid.view.rows.stop), range(side, grid.view.cols.stop)
    corner, top_right, _, bottom_left, _ = d.corners_of(grid.squares.box_of(rows, cols))
    frame = [[bottom_left, corner, top_right]]
    yield Lines(frame, d.INK, 2 * _FRAME_WIDTH + 1)
    yield Lines(frame, _FRAME_COLOUR, _FRAME_WIDTH)
    for col in cols:
        x, y = grid.squares.centre((rows[-1] + 0.5, col))
        yield _arrow((x, y + _ARROW_AT), _DOWN)


def _arrow(middle: Point, way: Point) -> Shape:
    return d.arrowhead(middle, way, _ARROW_SIZE, d.INK)


def _keys(table: SizeTable) -> Iterator[Key]:
    x, y = d.KEY_CENTRE
    bar = Boxes([(x - _BAR_WIDTH / 2, 1, _BAR_WIDTH, 2 * (y - 1))], _BAR_COLOUR)
    yield Key([bar], "the row repeats from here")
    yield Key([_arrow(d.KEY_CENTRE, _RIGHT)], "and so on, for ever")
    if table.large_from is not None:
        corner: list[list[Point]] = [[(3, 15), (3, 4), (14, 4)]]
        shapes: list[Shape] = [
            Lines(corner, d.INK, 2 * _FRAME_WIDTH + 1),
            Lines(corner, _FRAME_COLOUR, _FRAME_WIDTH),
        ]
        yield Key(shapes, large_boards(table.large_from))
