"""A tour in a document: a list of `[row, col]`, or a *route*, which is a start and one base64 digit a move.

Reading raises the checker's `Fault`, and verifies no more than that each square is on the grid.
"""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import Any

import numpy as np

from ktsat.checker import DIGITS, Fault
from ktsat.core.board import Array
from ktsat.core.grid_graph import NOWHERE, GridGraph
from ktsat.core.tour import CHUNK, Tour
from ktsat.core.words import quoted
from ktsat.formats.digits import digits, joined

_DIGIT_BYTES = np.frombuffer(DIGITS.encode(), np.uint8)
_BYTE_VALUES = 256
_OFFSET_LIMIT = 2**31  # Below this, the sum of a chunk of offsets cannot overflow.


def squares_text(tour: Tour) -> Iterator[str]:
    """The JSON list of the squares, in pieces."""
    graph = tour.problem.graph
    row_width, col_width = len(str(graph.rows)), len(str(graph.cols))
    yield "["
    for first in range(0, len(tour), CHUNK):
        rows, cols = graph.places(tour.cells[first : first + CHUNK])
        text = joined(",[", digits(rows, row_width), ",", digits(cols, col_width), "]")
        if first == 0:
            text = text.removeprefix(",")
        yield text
    yield "]"


def route_text(tour: Tour) -> Iterator[str]:
    """The JSON of the route, in pieces."""
    graph = tour.problem.graph
    opening = json.dumps({"from": tour[0], "offsets": graph.offsets}, separators=(",", ":"))
    yield opening.removesuffix("}") + ',"moves":"'
    for first in range(0, len(tour), CHUNK):
        indices = graph.offset_indices(tour.cells[first : first + CHUNK + 1])
        yield _DIGIT_BYTES[indices].tobytes().decode()
    yield '"}'


def tour_cells(document: dict[str, Any], graph: GridGraph) -> Array | None:
    """The cells of the document's tour or route, if it has one."""
    squares, route = document.get("tour"), document.get("route")
    if squares is not None and route is not None:
        raise Fault("the document holds both a tour and a route")
    if squares is not None:
        return cells_from(squares, graph)
    if route is not None:
        return _cells_along(route, graph)
    return None


def cells_from(squares: Any, graph: GridGraph, what: str = "the tour") -> Array:
    """The cells of a list of `[row, col]`. `what` is the list's name in a fault."""
    if type(squares) is not list:
        raise Fault(f"{what} must be a list of [row, col]")
    for number, square in enumerate(squares, 1):
        if not (_is_pair(square) and 0 <= square[0] < graph.rows and 0 <= square[1] < graph.cols):
            raise Fault(f"entry {number} of {what}, {quoted(square)}, is not a cell of the board")
    return np.fromiter(map(graph.node, squares), np.int32, len(squares))


def _is_pair(value: Any) -> bool:
    """Whether this is a list of two integers. JSON's true and false are none."""
    return type(value) is list and len(value) == 2 and type(value[0]) is int and type(value[1]) is int


def _cells_along(route: Any, graph: GridGraph) -> Array:
    if type(route) is not dict or type(route.get("moves")) is not str:
        raise Fault("a route needs its moves as text")
    moves = route["moves"]
    is_digit, down, right = _offsets_by_byte(route.get("offsets"))
    cells = np.empty(len(moves) + 1, dtype=np.int32)
    cells[0] = cells_from([route.get("from")], graph, "the route's start")[0]
    for first in range(0, len(moves), CHUNK):
        codes = np.frombuffer(moves[first : first + CHUNK].encode("ascii", "replace"), np.uint8)
        if not is_digit[codes].all():
            raise Fault("a move of the route names no offset")
        row, col = graph.name(cells[first])
        landings = graph.cells_at(row + np.cumsum(down[codes]), col + np.cumsum(right[codes]))
        outside = np.flatnonzero(landings == NOWHERE)
        if len(outside):
            step = first + outside[0] + 2  # Move 0 lands on step 2.
            raise Fault(f"step {step} of the route leaves the board")
        cells[first + 1 : first + 1 + len(landings)] = landings
    return cells


def _offsets_by_byte(offsets: Any) -> tuple[Array, Array, Array]:
    """For each byte: whether it names an offset, and that offset's rows down and columns to the right."""
    if type(offsets) is not list or not all(map(_is_offset, offsets)):
        raise Fault("a route's offsets must be pairs of integers")
    is_digit = np.zeros(_BYTE_VALUES, dtype=bool)
    down = np.zeros(_BYTE_VALUES, dtype=np.int64)
    right = np.zeros(_BYTE_VALUES, dtype=np.int64)
    for byte, offset in zip(_DIGIT_BYTES, offsets, strict=False):
        is_digit[byte] = True
        down[byte], right[byte] = offset
    return is_digit, down, right


def _is_offset(value: Any) -> bool:
    return _is_pair(value) and max(map(abs, value)) < _OFFSET_LIMIT
