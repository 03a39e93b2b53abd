"""A board whose blocks repeat, as shapes: a tour with its extenders, or a periodic weighing."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ktsat.core.grid_graph import as_grid
from ktsat.core.problem import Problem
from ktsat.core.showing import Block, Pattern, Role
from ktsat.render import drawing as d
from ktsat.render.drawing import Box, Drawing, Lines
from ktsat.render.grids import Grid
from ktsat.render.legend import frame_key, line_key
from ktsat.render.panels import Exhibited, Panel
from ktsat.render.placement import SMALLEST_CELL, Key, Scale
from ktsat.render.scene import View, squares_in, view_of

_LONGEST_SIDE = 140  # Squares in view.

# In pixels.
_SMALLEST_MARKED_CELL = 16  # It has room for a symbol,
_SMALLEST_NUMBERED_CELL = 20  # and this for a weight.
_LARGEST_CELL = 40
_FRAME_WIDTH = 3
_HALO = 2.5

_TRIM = 0.3  # A bold move stops so many squares short of the centres, where the symbols are.
_GREEN = "#009e73"


class _Style(NamedTuple):
    words: str
    colour: str
    width: float
    dashed: bool = False
    trim: float = 0


# From the lowest to the uppermost. Only the first two differ by colour alone, and a frame parts those.
_STYLES = {
    Role.BASE: _Style("the base tour", d.FAINT, 0.7),
    Role.EXTENDER: _Style("the extender", d.BLUE, 0.7),
    Role.NEXT_HOOK: _Style("the next hook", _GREEN, 4.5, trim=_TRIM),
    Role.HOOK: _Style("a hook, which is cut", d.ALERT, 3, dashed=True, trim=_TRIM),
    Role.LINK: _Style("a new link", d.INK, 2.6, trim=_TRIM),
}


def pattern_panel(problem: Problem, pattern: Pattern, scale: Scale) -> Exhibited:
    grid = _placed(problem, pattern, scale)
    panel = Panel(grid, pattern.figure)
    drawing = Drawing(grid.width + _FRAME_WIDTH, grid.height + _FRAME_WIDTH)
    drawing.add(*panel.below_the_path())
    drawing.add(Lines([d.corners_of(box) for box in _boxes(grid, pattern.blocks)], d.BLUE, _FRAME_WIDTH))
    drawing.add(*_lines(grid, pattern), *panel.symbols(None))
    return Exhibited(drawing, pattern.figure, grid, list(_keys(pattern)))


def _placed(problem: Problem, pattern: Pattern, scale: Scale) -> Grid:
    """Always as shapes, since pixels would show no hook and no weight."""
    graph = as_grid(problem.graph, "a pattern")
    view = view_of(squares_in(pattern.figure), View.whole(graph.board), _LONGEST_SIDE, _LONGEST_SIDE)
    smallest = _SMALLEST_MARKED_CELL if pattern.figure.marks else SMALLEST_CELL
    if pattern.figure.numbers:
        smallest = _SMALLEST_NUMBERED_CELL
    fitting = scale.side // max(len(view.rows), len(view.cols))
    return Grid(graph, view, min(_LARGEST_CELL, max(smallest, fitting)), scale)


def _boxes(grid: Grid, blocks: tuple[Block, ...]) -> Iterator[Box]:
    for block in blocks:
        if _overlap(block.rows, grid.view.rows) and _overlap(block.cols, grid.view.cols):
            yield grid.squares.box_of(block.rows, block.cols)


def _overlap(one: range, other: range) -> bool:
    return max(one.start, other.start) < min(one.stop, other.stop)


def _lines(grid: Grid, pattern: Pattern) -> Iterator[Lines]:
    for role, style in _STYLES.items():
        moves = grid.graph.moves_named(tuple(move for each, move in pattern.moves if each is role))
        runs = [stroke for move in grid.strokes(*moves, style.trim) for stroke in move]
        if style.trim:  # A bold move needs clear paper beside it, to stand out of a dense tour.
            yield Lines(runs, d.PAPER, style.width + _HALO)
        yield Lines(runs, style.colour, style.width, style.dashed)


def _keys(pattern: Pattern) -> Iterator[Key]:
    roles = {role for role, _ in pattern.moves}
    for role, style in _STYLES.items():
        if role in roles:
            yield line_key(style.words, style.colour, style.width, style.dashed)
    if pattern.blocks:
        yield frame_key("a block that repeats", d.BLUE)
