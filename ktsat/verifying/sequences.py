"""Judging a Python list or array: squares, chess names, a numbered grid, or several of these."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from ktsat.checker import Fault
from ktsat.core.board import Board, is_chess_name
from ktsat.core.errors import InputError
from ktsat.formats.placing import AXES, SquareList, are_rows_of_a_grid, are_steps, filled_size
from ktsat.formats.routes import cells_from
from ktsat.verifying.judging import Asked, faulty, judge_tours, valid_tour
from ktsat.verifying.lists import judge_list
from ktsat.verifying.node_lists import judge_node_values
from ktsat.verifying.verdict import Verdict
from ktsat.verifying.written import judge_text

_NAME = "the list"
_DEEPEST = 4  # Tours, their layers, their rows or squares, and the numbers in those.
_FORMS = "an answer is a path, a text, a result, a document, a numbered grid or a list of squares"


def judge_sequence(answer: Iterable[Any], spelling: Mapping[str, Any], asked: Asked) -> Verdict:
    if asked.about_a_graph is not None:
        return judge_node_values(_as_items(answer), _NAME, asked.about_a_graph)
    items = _as_lists(answer, _DEEPEST)
    if not isinstance(items, list):
        raise InputError(_FORMS)
    if items and all(map(_is_a_whole_tour, items)) and not _are_layers(items, asked):
        return judge_tours(items, lambda tour: _judge_one(tour, spelling, asked))
    return _judge_one(items, spelling, asked)


def _as_items(answer: Any) -> list[Any]:
    """Its items stay as they are, since any value may be a node."""
    if isinstance(answer, np.ndarray):
        answer = answer.tolist()
    if isinstance(answer, bytes) or not isinstance(answer, Iterable):
        raise InputError("a tour of a graph is a path, a text, a result, a document or a list of its nodes")
    return list(answer)


def _as_lists(value: Any, depth: int) -> Any:
    """Tuples, arrays and NumPy's numbers as plain Python, and whole numbers as integers."""
    if isinstance(value, np.ndarray | np.generic):
        return _as_lists(value.tolist(), depth)
    if isinstance(value, float) and value.is_integer():
        return int(value)
    if depth == 0 or isinstance(value, int | str | bytes | Mapping) or not isinstance(value, Iterable):
        return value
    return [_as_lists(item, depth - 1) for item in value]


def _is_a_whole_tour(item: Any) -> bool:
    """Whether it holds rows or squares, where a row or a square would hold numbers."""
    if not isinstance(item, list) or not item:
        return False
    return isinstance(item[0], list) or (len(item) > 2 and all(map(is_chess_name, item)))


def _are_layers(items: list[Any], asked: Asked) -> bool:
    """Whether these grids make one box. In several tours, the numbers come again."""
    if not all(isinstance(item, list) and all(isinstance(row, list) for row in item) for item in items):
        return False
    if len(items) == 1 and (asked.cells is None or asked.cells.layers is None):
        return False
    numbers = [cell for layer in items for row in layer for cell in row if type(cell) is int]
    return bool(numbers) and are_steps(np.array(numbers))


def _judge_one(items: list[Any], spelling: Mapping[str, Any], asked: Asked) -> Verdict:
    if items and _are_layers(items, asked):
        text = "".join(f"layer {number}\n{_grid_text(layer)}" for number, layer in enumerate(items))
        return judge_text(text, _NAME, {**spelling, "layers": len(items)}, asked)
    if items and all(isinstance(item, str) for item in items):
        return judge_text("\n".join(items), _NAME, spelling, asked)
    if items and all(isinstance(item, list) for item in items):
        if all(len(item) == 2 and all(map(is_chess_name, item)) for item in items):  # Moves.
            return judge_text("\n".join(map("-".join, items)), _NAME, spelling, asked)
        board = asked.cells
        squares = _as_squares(items, len(items[0]) if board is None else board.cells.ndim)
        if squares is not None and not _are_rows(squares, board):
            return judge_list(squares, _NAME, asked)
        if squares is not None or not _are_mostly_squares(items, board):
            return judge_text(_grid_text(items), _NAME, spelling, asked)
    return _judge_odd_entries(items, asked)


def _as_squares(rows: list[list[Any]], axes: int) -> SquareList | None:
    """None unless each row is an integer for each axis."""
    if axes not in AXES or any(len(row) != axes or set(map(type, row)) != {int} for row in rows):
        return None
    try:
        return SquareList(np.array(rows, dtype=np.int32).astype(np.int64))
    except OverflowError:
        return None


def _are_rows(squares: SquareList, board: Board | None) -> bool:
    """A value is never a mask, so squares that fill a board are squares."""
    return filled_size(squares) is None and are_rows_of_a_grid(squares, board)


def _are_mostly_squares(rows: list[list[Any]], board: Board | None) -> bool:
    """Whether these are squares, of which some are malformed."""
    if board is None:
        return False
    axes = board.cells.ndim
    if board.cols == axes and axes * len(rows) <= board.cells.size:
        return False
    return 2 * sum(len(row) == axes for row in rows) > len(rows)


def _grid_text(rows: list[list[Any]]) -> str:
    return "".join(" ".join(map(_cell_text, row)) + "\n" for row in rows)


def _cell_text(cell: Any) -> str:
    """None, NaN and an empty string are holes."""
    if cell is None or cell == "" or (isinstance(cell, float) and math.isnan(cell)):
        return "."
    return str(cell)


def _judge_odd_entries(items: list[Any], asked: Asked) -> Verdict:
    """The fault names the first entry that is no square."""
    if asked.problem is None or asked.cells is None:
        raise InputError(f"{_FORMS}; a list of nodes needs its graph as the second argument")
    try:
        squares = [_located(item, asked.cells) for item in items]
        return valid_tour(asked.problem, cells_from(squares, asked.problem.graph))
    except Fault as fault:
        return faulty(asked.problem, fault)


def _located(item: Any, board: Board) -> Any:
    """A name among pairs is a square too."""
    if isinstance(item, str):
        with contextlib.suppress(InputError):
            return list(board.locate(item))
    return item
