"""The topologist's arrows: two edges with like arrows are joined so that the arrows agree."""

from __future__ import annotations

from collections.abc import Iterator

from ktsat.core.graph import MoveGraph
from ktsat.core.grid_graph import GridGraph
from ktsat.render import drawing as d
from ktsat.render.drawing import Box, Boxes, Point, Polygon, Shape
from ktsat.render.placement import Key
from ktsat.render.scene import View

_SIDES_COLOUR = "#a8327d"
_ENDS_COLOUR = "#00795a"  # The top and the bottom.
_UP, _DOWN, _RIGHT = (0, -1), (0, 1), (1, 0)

# In pixels.
_ROOM = 16  # Round a wrapped board. The arrows run down the middle of it.
_SHAFT = 2
_HEAD = 7  # From its middle to its tip.
_KEY_HEAD = 5


def room_for(grid: MoveGraph) -> int:
    return _ROOM if isinstance(grid, GridGraph) and grid.joins_cols else 0


def arrows(grid: MoveGraph, view: View, bounds: Box) -> Iterator[Shape]:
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


def keys(grid: MoveGraph) -> Iterator[Key]:
    if not isinstance(grid, GridGraph):
        return
    if grid.joins_cols:
        words = "left joins right, upside down" if grid.twists else "left joins right"
        yield Key([_single_head(d.KEY_CENTRE, _UP, _HEAD)], words)
    if grid.joins_rows:
        yield Key(_double_head(d.KEY_CENTRE, _KEY_HEAD), "top joins bottom")
