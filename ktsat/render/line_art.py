"""A tour alone, as one line for a pen. Its points stay in arrays, as there may be a million."""

from __future__ import annotations

import math

import numpy as np

from ktsat.core.board import Array
from ktsat.core.box_graph import BoxGraph
from ktsat.core.geometry import vectors
from ktsat.core.graph_board import GraphBoard
from ktsat.core.grid_graph import GridGraph, as_grid
from ktsat.core.instance import Instance
from ktsat.core.problem import Problem
from ktsat.render import drawing as d
from ktsat.render.drawing import Drawing, Lines, Run
from ktsat.render.grids import Grid
from ktsat.render.layout import PAGE
from ktsat.render.network_placement import positions_of
from ktsat.render.scene import View
from ktsat.runtime.errors import InputError

MOST_STEPS = 1_000_000  # At a few bytes each, they stay below the 10 MB that libxml2 allows an attribute.

# In pixels. Points are whole numbers, which keeps the file small.
_SIDE = 720  # What a board aims for.
_SMALLEST_CELL, _LARGEST_CELL = 4, 56
_SMALLEST_BOX_CELL = 12
_GRAPH_SIDE = 2000
_WIDEST_LINE = 2

_WIDEST_PEN = 0.5 / 25.4  # Inches.
_LINES_TO_A_CELL = 7  # A broader line would blot the paper.
_LAYER_SHIFT = (5 / 12, -1 / 4)  # In cells: each layer of a box lies so far right of the last, and below it.


def line_art(problem: Problem, path: Array, closed: bool, inches: float | None) -> Drawing:
    """It ends where the board's squares do, which leaves half a cell round the line."""
    graph = problem.graph
    if len(path) > MOST_STEPS:
        raise InputError(
            f"--style line draws at most {MOST_STEPS:,} {graph.noun}s, and this tour has {len(path):,}"
        )
    places, cell = _places(problem)
    corner = places.min(axis=0) - cell // 2
    width, height = (places.max(axis=0) + cell // 2 - corner).tolist()
    order = np.append(path, path[0]) if closed else path
    points = places[np.searchsorted(graph.nodes(), order)] - corner
    runs: list[Run] = [points]
    if problem.wrap is not None:
        runs = _cut_at_the_seams(as_grid(graph, "a wrapped line"), path, closed, points, cell)
    widest = _WIDEST_LINE if inches is None else _WIDEST_PEN * width / inches
    drawing = Drawing(width, height, inches=inches, has_paper=False)
    drawing.add(Lines(runs, d.BLACK, min(widest, cell / _LINES_TO_A_CELL)))
    return drawing


def _places(problem: Problem) -> tuple[Array, int]:
    """How far right and down each of the board's nodes lies, and the room that it has."""
    graph = problem.graph
    nodes = graph.nodes()
    if isinstance(problem.board, GraphBoard):
        in_unit_square, _ = positions_of(graph, problem.board, nodes)
        cell = _cell_for(math.sqrt(len(nodes)), _SMALLEST_CELL)
        return np.rint(in_unit_square * _GRAPH_SIDE).astype(np.int64), cell
    *layers, rows, cols = np.unravel_index(nodes, problem.board.cells.shape)
    squares = np.stack([cols, rows], axis=1)
    side = np.ptp(squares, axis=0).max() + 1
    if isinstance(graph, BoxGraph):  # Seen aslant, since layers side by side would be a tangle.
        cell = _cell_for(side, _SMALLEST_BOX_CELL)
        shift = np.rint(np.multiply(_LAYER_SHIFT, cell)).astype(np.int64)
        return squares * cell + np.outer(layers[0], shift), cell
    cell = _cell_for(side, _SMALLEST_CELL)
    return squares * cell, cell


def _cell_for(side: float, smallest: int) -> int:
    """An even number, so that the centres are whole."""
    fitting = 2 * int(_SIDE / side / 2)
    return min(_LARGEST_CELL, max(smallest, fitting))


def _cut_at_the_seams(graph: GridGraph, path: Array, closed: bool, points: Array, cell: int) -> list[Run]:
    """The pen lifts where a move leaves by one edge, and comes down where it enters by the other."""
    tails, heads = Instance(graph, closed).moves_along(path)
    as_drawn = np.diff(points, axis=0)[:, ::-1] // cell
    wrapping = np.flatnonzero((vectors(graph, tails, heads) != as_drawn).any(axis=1))
    rows, cols = graph.places(graph.nodes())
    view = View(range(rows.min(), rows.max() + 1), range(cols.min(), cols.max() + 1))
    grid = Grid(graph, view, cell, PAGE)
    corner = np.array(grid.squares.bounds[:2])
    runs: list[Array] = []
    entry = np.empty((0, 2))
    first = 0
    for move, strokes in zip(wrapping.tolist(), grid.strokes(tails[wrapping], heads[wrapping]), strict=True):
        leaving, entering = np.array(strokes) - corner
        runs.append(np.concatenate([entry, points[first : move + 1], leaving[1:]]))
        entry, first = entering[:1], move + 1
    runs.append(np.concatenate([entry, points[first:]]))
    if closed and len(runs) > 1:
        runs[0] = np.concatenate([runs.pop(), runs[0][1:]])
    return list(runs)
