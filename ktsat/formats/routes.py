"""A tour in a document: a list of squares or nodes, or a *route*, which is a start and one base64 digit a move.

Reading raises the checker's `Fault`, and verifies no more than that each square is on the grid.
"""

from __future__ import annotations

import json
from collections.abc import Iterator
from itertools import chain
from typing import Any

import numpy as np

from ktsat.checker import DIGITS, Fault
from ktsat.core.board import Array
from ktsat.core.graph import MoveGraph
from ktsat.core.leaper_graph import NOWHERE, LeaperGraph
from ktsat.core.tour import CHUNK, Tour
from ktsat.core.words import quoted
from ktsat.formats.digits import digits, joined
from ktsat.runtime.errors import InputError

_DIGIT_BYTES = np.frombuffer(DIGITS.encode(), np.uint8)
_BYTE_VALUES = 256
_OFFSET_LIMIT = 2**31  # Below this, the sum of a chunk of offsets cannot overflow.
_TIGHT = (",", ":")
_WRITTEN_AS = {2: "[row, col]", 3: "[layer, row, col]"}


def squares_text(tour: Tour) -> Iterator[str]:
    """The JSON list of the squares, in pieces."""
    yield "["
    for first in range(0, len(tour), CHUNK):
        text = _entries_text(tour.problem.graph, tour.cells[first : first + CHUNK])
        if first == 0:
            text = text.removeprefix(",")
        yield text
    yield "]"


def _entries_text(graph: MoveGraph, nodes: Array) -> str:
    """The JSON of each node, after a comma."""
    if not isinstance(graph, LeaperGraph):
        return "," + json.dumps(graph.stored_all(graph.names(nodes)), separators=_TIGHT)[1:-1]
    columns: list[Array | str] = []
    for along, side in zip(graph.coordinates(nodes).T, graph.board.cells.shape, strict=True):
        columns += [",", digits(along, len(str(side)))]
    return joined(",[", *columns[1:], "]")


def route_text(tour: Tour) -> Iterator[str] | None:
    """The JSON of the route, in pieces. None on a graph, or if a piece has more moves than there are digits."""
    graph = tour.problem.graph
    if not isinstance(graph, LeaperGraph) or len(graph.offsets) > len(DIGITS):
        return None
    return _route_text(tour, graph)


def _route_text(tour: Tour, graph: LeaperGraph) -> Iterator[str]:
    opening = json.dumps({"from": tour[0], "offsets": graph.offsets}, separators=_TIGHT)
    yield opening.removesuffix("}") + ',"moves":"'
    for first in range(0, len(tour), CHUNK):
        indices = graph.offset_indices(tour.cells[first : first + CHUNK + 1])
        yield _DIGIT_BYTES[indices].tobytes().decode()
    yield '"}'


def tour_cells(document: dict[str, Any], graph: MoveGraph) -> Array | None:
    """The cells of the document's tour or route, if it has one."""
    squares, route = document.get("tour"), document.get("route")
    if squares is not None and route is not None:
        raise Fault("the document holds both a tour and a route")
    if squares is not None:
        return cells_from(squares, graph)
    if route is None:
        return None
    if not isinstance(graph, LeaperGraph):
        raise Fault("a tour of a graph lists its nodes, and has no route")
    return _cells_along(route, graph)


def cells_from(squares: Any, graph: MoveGraph, what: str = "the tour") -> Array:
    """The cells or nodes of a list, as a document has it. `what` is the list's name in a fault."""
    if not isinstance(graph, LeaperGraph):
        return _nodes_from(squares, graph, what)
    sides = graph.board.cells.shape
    if type(squares) is not list:
        raise Fault(f"{what} must be a list of {_WRITTEN_AS[len(sides)]}")
    cells = _cells_at(squares, sides)
    if cells is None:
        index = next(index for index, square in enumerate(squares) if _cells_at([square], sides) is None)
        raise Fault(f"entry {index + 1} of {what}, {quoted(squares[index])}, is not a cell of the board")
    return cells


def _cells_at(squares: list[Any], sides: tuple[int, ...]) -> Array | None:
    """None unless each is a list of integers that names a cell. There may be millions, so all are taken at once."""
    if not (set(map(type, squares)) <= {list} and set(map(len, squares)) <= {len(sides)}):
        return None
    numbers = list(chain.from_iterable(squares))
    if not set(map(type, numbers)) <= {int}:  # JSON's true and false are none.
        return None
    try:
        places = np.array(numbers, dtype=np.int64).reshape(-1, len(sides))
        return np.asarray(np.ravel_multi_index(tuple(places.T), sides), dtype=np.int32)
    except (OverflowError, ValueError):  # One lies outside.
        return None


def _nodes_from(names: Any, graph: MoveGraph, what: str) -> Array:
    if type(names) is not list:
        raise Fault(f"{what} must be a list of nodes")
    nodes = np.empty(len(names), dtype=np.int32)
    for index, name in enumerate(names):
        try:
            nodes[index] = graph.node(graph.from_stored(name))
        except InputError:
            raise Fault(f"entry {index + 1} of {what}, {quoted(name)}, is no node of the graph") from None
    return nodes


def _are_integers(value: Any, length: int) -> bool:
    """Whether this is a list of so many integers. JSON's true and false are none."""
    return type(value) is list and len(value) == length and set(map(type, value)) == {int}


def _cells_along(route: Any, graph: LeaperGraph) -> Array:
    if type(route) is not dict or type(route.get("moves")) is not str:
        raise Fault("a route needs its moves as text")
    moves = route["moves"]
    is_digit, shifts = _offsets_by_byte(route.get("offsets"), graph.board.cells.ndim)
    cells = np.empty(len(moves) + 1, dtype=np.int32)
    cells[0] = cells_from([route.get("from")], graph, "the route's start")[0]
    for first in range(0, len(moves), CHUNK):
        codes = np.frombuffer(moves[first : first + CHUNK].encode("ascii", "replace"), np.uint8)
        if not is_digit[codes].all():
            raise Fault("a move of the route names no offset")
        landings = graph.cells_along(cells[first], shifts.take(codes, axis=0))
        outside = np.flatnonzero(landings == NOWHERE)
        if len(outside):
            step = first + outside[0] + 2  # Move 0 lands on step 2.
            raise Fault(f"step {step} of the route leaves the board")
        cells[first + 1 : first + 1 + len(landings)] = landings
    return cells


def _offsets_by_byte(offsets: Any, axes: int) -> tuple[Array, Array]:
    """For each byte: whether it names an offset, and that offset."""
    if type(offsets) is not list or not all(_is_offset(each, axes) for each in offsets):
        raise Fault(f"a route's offsets must be {'pairs' if axes == 2 else 'triples'} of integers")
    is_digit = np.zeros(_BYTE_VALUES, dtype=bool)
    shifts = np.zeros((_BYTE_VALUES, axes), dtype=np.int64)
    for byte, offset in zip(_DIGIT_BYTES, offsets, strict=False):
        is_digit[byte] = True
        shifts[byte] = offset
    return is_digit, shifts


def _is_offset(value: Any, axes: int) -> bool:
    return _are_integers(value, axes) and max(map(abs, value)) < _OFFSET_LIMIT
