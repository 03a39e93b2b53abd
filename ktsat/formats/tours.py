"""Anyone's tour, in a text or a Python value: a numbered grid, a list of squares or of nodes, or several."""

from __future__ import annotations

import contextlib
import json
import math
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any, TypeVar

import numpy as np

from ktsat.checker import Fault
from ktsat.core.board import Array, Board, is_chess_name
from ktsat.core.piece import Piece, PieceLike
from ktsat.core.problem import Problem
from ktsat.formats.edges import refuse_labels
from ktsat.formats.grids import Grid, find_grid, named_marks
from ktsat.formats.layers import Arrangement, arrangements, layers_of
from ktsat.formats.lists import AXES, Entries, filled_size, written
from ktsat.formats.marks import MarkReader, Marks, legend, with_blank_rows
from ktsat.formats.masks import reading_line
from ktsat.formats.node_lists import NodeFinder, find_nodes, tours_among
from ktsat.formats.options import asked_on, overridden, without_options
from ktsat.formats.routes import cells_from
from ktsat.formats.square_lists import Notation, are_rows_of_a_grid, are_steps, find_squares, notation_of
from ktsat.formats.table import from_tokens
from ktsat.formats.text import SAMPLE, tidy, with_plain_line_ends
from ktsat.formats.written import Asked, Written
from ktsat.runtime.errors import InputError

Part = TypeVar("Part")

# How ktsat begins its own tours: a line of options, and right below it a grid, or the nodes of a graph.
_TOP_OF_A_GRID = re.compile(r"^ktsat: --.*\n(?=[ .#\d-]|layer )", re.MULTILINE)
_TOP_OF_A_LIST = re.compile(r'^"?ktsat:.*\n(?:step,node\s*$|.* ->(?: |$))', re.MULTILINE)
_STEP_IN_FULL = re.compile(r"^step +[0-9]+: .*", re.MULTILINE)  # With --verbose, it lists the steps again.
# A line that begins with a word, and is no row of a matrix.
_TITLE = r"^[^\w\n]*+(?!(?i:nan|none|null|x+)\b)[^\W\d_]{3}[^\[{\n]*+$"
_TITLE_LINE = re.compile(_TITLE, re.MULTILINE)
# Where a block of lines ends: at a blank line, a line of dashes, a title, or the end of a matrix.
_END_OF_A_BLOCK = re.compile(
    rf"\n[ \t\r,;]*+\n|^[-=*]{{3,}}\r?\n|(?={_TITLE})|[\]}}] *[\]}}][),;]*\r?\n|;[^\n\[\]]*+\];?\r?\n",
    re.MULTILINE,
)
_RULE_BELOW = re.compile(r"^[-=*]{3,}\s*\Z", re.MULTILINE)
_NUMBER = re.compile(r"[0-9]+")
# A number above 0 that is no part of a name. Holes are written as 0 or -1.
_STEP = re.compile(r"(?<![\w-])0*([1-9][0-9]{0,17})\b")

_FIRST_STEPS = frozenset((1, 2, 3, 4))  # A grid has all of these, or all but one if it has a fault.
_DISTINCT_SHARE = 0.6  # Of a grid's numbers, even with those of its axes. In pairs it is at most a half.
_FEWEST_NUMBERS = 8  # In a block whose form can be told.
_MOST_MIXED_BLOCKS = 10_000

_NO_STEP = -1
_NO_ORDER = np.empty(0, dtype=np.int32)
_DEEPEST = 4  # Tours, their layers, their rows or squares, and the numbers in those.
_FORMS = "an answer is a path, a text, a result, a document, a numbered grid or a list of squares"
_GIVE_THE_GRAPH = "a list of nodes needs its graph: give that as --mask"


def tours_in(
    text: str, name: str, spelling: Mapping[str, Any], asked: Asked, is_whole: bool = False
) -> list[Written]:
    """There are none if the text is a mask. With `is_whole`, so is a grid with both numbers and marks of squares."""
    text = with_plain_line_ends(text)
    if _TOP_OF_A_GRID.search(text) or _TOP_OF_A_LIST.search(text):
        text = _STEP_IN_FULL.sub("", text)
    if asked.about_a_graph is not None:
        return _tours_of_a_graph(text, name, asked)
    text = tidy(text)
    if asked.problem is None and _TOP_OF_A_LIST.search(text):
        with contextlib.suppress(InputError):
            if "step,node" not in text and (lists := _lists_in(text, name, spelling, asked)):
                return lists
        raise InputError(_GIVE_THE_GRAPH)
    parts = _separate(text)
    if len(parts) == 1:
        return _lists_or_grid(text, name, spelling, asked, is_whole)
    return _of_each(
        parts, lambda part: _lists_or_grid(part, name, spelling, asked, is_whole=False) or _refuse_a_mask()
    )


def _refuse_a_mask() -> list[Written]:
    raise no_tour()


def no_tour() -> InputError:
    return InputError(
        "this holds no tour to check: it is no numbered grid, list of squares or ktsat document. "
        "If it is a mask, ktsat solve looks for a tour of it"
    )


def _of_each(parts: list[Part], read: Callable[[Part], list[Written]]) -> list[Written]:
    tours: list[Written] = []
    for part in parts:
        try:
            tours += read(part)
        except InputError as error:
            raise InputError(f"tour {len(tours) + 1}: {error}") from None
    return tours


def _lists_in(text: str, name: str, spelling: Mapping[str, Any], asked: Asked) -> list[Written]:
    text, options = without_options(text)
    listing = find_squares(text, asked.cells, is_a_box=layers_of(spelling, options) is not None)
    return [] if listing is None else listing.tours(name, asked.with_options(options))


def _lists_or_grid(
    text: str, name: str, spelling: Mapping[str, Any], asked: Asked, is_whole: bool
) -> list[Written]:
    complaint = None
    try:
        if lists := _lists_in(text, name, spelling, asked):
            return lists
    except InputError as error:
        complaint = error  # A grid may look like a list with a slip in it.
    try:
        layers = layers_of(spelling, without_options(text)[1]) or (asked.cells and asked.cells.layers) or None
        grid = find_grid(text, {**spelling, "layers": layers})
        tour = _numbered(grid, name, spelling, asked, is_whole)
    except InputError as error:
        raise complaint or error from None
    if complaint is not None and (tour is None or (tour.fault is not None and not grid.options)):
        raise complaint
    return [] if tour is None else [tour]


def _tours_of_a_graph(text: str, name: str, asked: Asked) -> list[Written]:
    text, options = without_options(text)
    asked = asked.with_options(options)
    assert asked.problem is not None
    finder = NodeFinder(asked.problem.graph)
    if text[:SAMPLE].lstrip().startswith("["):
        with contextlib.suppress(json.JSONDecodeError, RecursionError):
            return [written(each, name, asked) for each in tours_among(json.loads(text), finder)]
    return find_nodes(text, finder).tours(name, asked)


# A numbered grid, from 0 or from 1


def _numbered(
    grid: Grid, name: str, spelling: Mapping[str, Any], asked: Asked, is_whole: bool = False
) -> Written | None:
    """None if the grid is a mask."""
    reader = MarkReader(grid.table, *named_marks(spelling))
    if not reader.is_numbered(grid.options, asked.may_miss_squares):
        return None
    options = asked_on(grid.options)
    marks = reader.as_tour()
    if is_whole and marks.squares and "goal" not in options:
        return None
    first_step = _first_step(marks)
    step_of_code = _step_of_code(marks, first_step, len(grid.table.marks))
    keywords = options or _keywords_for_a_bare_grid(asked, is_a_box=grid.layers is not None)
    if grid.layers is None:
        table, lie = with_blank_rows(grid.table, marks), []
    else:
        ways = arrangements(grid.table, grid.layers, grid.across, has_hole_marks=bool(marks.holes))
        best = _likeliest(ways, step_of_code, keywords.get("piece", Piece()), asked.cells)
        table, lie = replace(grid.table, codes=best.codes), [best.words]
    steps = step_of_code[table.codes]
    board = Board((steps != _NO_STEP) | table.holding(marks.squares))
    order = _in_order(steps)
    fault = _numbering_fault(steps.flat[order], order, first_step, board, _wants_chess_names(asked))
    if fault is not None and grid.options is None:
        refuse_labels(grid.table if lie else table)
    notes = legend(table, marks, f"steps from {first_step}") + lie + grid.notes()
    problem = Problem(board, reading=reading_line(name, board, notes), **keywords)
    if fault is not None:
        return Written(problem, _NO_ORDER, fault=fault)
    return Written(problem, order, asked, first_step, takes_the_users_board=not options)


def _keywords_for_a_bare_grid(asked: Asked, is_a_box: bool) -> dict[str, Any]:
    """Without a line of options, the user's stand in."""
    question = asked.problem
    if question is None:
        return overridden({}, asked.keywords)
    return {
        "piece": question.piece,
        "wrap": None if is_a_box else question.wrap,
        "chess_names": question.chess_names,
    }


def _wants_chess_names(asked: Asked) -> bool:
    if asked.problem is not None:
        return asked.problem.chess_names
    return any(is_chess_name(asked.keywords.get(end)) for end in ("start", "end"))


def _in_order(steps: Array) -> Array:
    """The cells that have a step."""
    visited = np.flatnonzero(steps != _NO_STEP)
    return visited[np.argsort(steps.flat[visited], kind="stable")]


def _likeliest(
    ways: list[Arrangement], step_of_code: Array, piece: PieceLike, board: Board | None
) -> Arrangement:
    """The one that has the board's shape, or else the one in which most steps are moves."""
    if board is not None:
        ways = [way for way in ways if way.codes.shape == board.cells.shape] or ways
    if len(ways) == 1:
        return ways[0]

    def moves(way: Arrangement) -> int:
        graph = Problem(Board.box(*way.codes.shape), piece=piece).graph
        return int(np.count_nonzero(graph.are_moves(_in_order(step_of_code[way.codes]))))

    return max(ways, key=moves)


def _first_step(marks: Marks) -> int:
    """It is 0 if there is a 0, or if an S comes before the 1."""
    numbers = marks.steps.values()
    if 0 in numbers or ("start" in marks.ends and 1 in numbers):
        return 0
    return 1


def _step_of_code(marks: Marks, first_step: int, codes: int) -> Array:
    steps = np.full(codes, _NO_STEP, dtype=np.int64)
    steps[list(marks.steps)] = list(marks.steps.values())
    if "start" in marks.ends:
        steps[marks.ends["start"]] = first_step
    if "end" in marks.ends:
        steps[marks.ends["end"]] = steps.max() + 1
    return steps


def _numbering_fault(
    steps: Array, order: Array, first_step: int, board: Board, chess_names: bool
) -> str | None:
    """The first number that is repeated, and the first that is missing. `steps` are sorted."""
    faults = []
    repeats = np.flatnonzero(np.diff(steps) == 0)
    if len(repeats):
        index = repeats[0]
        graph = Problem(board, chess_names=chess_names).graph
        one, other = map(graph.label, graph.names(order[index : index + 2]))
        faults.append(f"the number {steps[index]} is repeated, at {one} and {other}")
    wanted = np.arange(first_step, first_step + len(steps))
    missing = wanted[~np.isin(wanted, steps[steps < first_step + len(steps)], kind="table")]
    if len(missing):
        faults.append(f"the number {missing[0]} is missing")
    return ", and ".join(faults) or None


# Several tours in one text


def _separate(text: str) -> list[str]:
    """The text, cut between its numbered grids, and between tours that are written in different forms."""
    if cuts := [top.start() for top in _TOP_OF_A_GRID.finditer(text)][1:]:
        return _cut(text, cuts)
    blocks = _cut(text, [end.end() for end in _END_OF_A_BLOCK.finditer(text)])
    if sum(1 for block in blocks if _NUMBER.search(block)) < 2:
        return [text]
    options = next((line for line in text[:SAMPLE].split("\n") if without_options(line)[1] is not None), None)
    if options is None:
        tours = _by_form(blocks)
        return tours if len(tours) > 1 else _by_numbers(blocks)
    # One line of options speaks for all the grids below it.
    return [
        f"{options}\n{tour}" if without_options(tour)[1] is None else tour for tour in _by_numbers(blocks)
    ]


def _cut(text: str, cuts: list[int]) -> list[str]:
    return [text[start:stop] for start, stop in pairwise([0, *cuts, len(text)])]


def _by_form(blocks: list[str]) -> list[str]:
    """A new tour begins where chess names, pairs and grids give way to each other."""
    if len(blocks) > _MOST_MIXED_BLOCKS:
        return ["".join(blocks)]
    tours: list[list[str]] = [[]]
    forms: list[Notation | None] = []
    for block in blocks:
        sample = block[:SAMPLE]
        notation = notation_of(sample)
        if notation is None:
            sample = _TITLE_LINE.sub("", sample)
        elif notation.is_bare:  # These may be the short rows of a grid.
            notation = None
        if len(_NUMBER.findall(sample)) >= _FEWEST_NUMBERS:
            if forms and notation != forms[-1]:
                tours.append([])
            forms.append(notation)
        tours[-1].append(block)
    return ["".join(tour) for tour in tours]


@dataclass
class _Blocks:
    """Blocks that may make one numbered grid."""

    blocks: list[str] = field(default_factory=list)
    numbers: list[int] = field(default_factory=list)
    distinct: set[int] = field(default_factory=set)

    def is_whole(self) -> bool:
        is_an_axis = self.numbers == sorted(self.distinct) and "".join(self.blocks).strip().count("\n") == 0
        has_first_steps = len(_FIRST_STEPS - self.distinct) <= 1
        return has_first_steps and not is_an_axis and len(self.distinct) > _DISTINCT_SHARE * len(self.numbers)


def _by_numbers(blocks: list[str]) -> list[str]:
    """A new grid begins where the numbers come again. A blank line alone may be a row of holes."""
    grids = [_Blocks()]
    for block in blocks:
        numbers = list(map(int, _STEP.findall(_TITLE_LINE.sub("", block))))
        again = grids[-1].distinct.intersection(numbers)
        has_first_steps_again = len(_FIRST_STEPS - again) <= 1
        if 2 * len(again) > len(set(numbers)) or has_first_steps_again:
            grids.append(_Blocks())
        grids[-1].blocks.append(block)
        grids[-1].numbers += numbers
        grids[-1].distinct.update(numbers)
    if len(grids) == 1 or not all(grid.is_whole() for grid in grids):
        return ["".join(blocks)]
    return [_RULE_BELOW.sub("", "".join(grid.blocks)) for grid in grids]


# Values in Python


def tours_of_value(
    answer: Iterable[Any], spelling: Mapping[str, Any], asked: Asked, name: str = "the list"
) -> list[Written]:
    """An array, or lists within lists."""
    if asked.about_a_graph is not None:
        finder = NodeFinder(asked.about_a_graph.graph)
        return [written(each, name, asked) for each in tours_among(_as_items(answer), finder)]
    items = _as_lists(answer, _DEEPEST)
    if not isinstance(items, list):
        raise InputError(_FORMS)
    if items and all(map(_is_a_whole_tour, items)) and not _are_layers(items, asked):
        return _of_each(items, lambda tour: _one_value(tour, name, spelling, asked))
    return _one_value(items, name, spelling, asked)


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


def _one_value(items: list[Any], name: str, spelling: Mapping[str, Any], asked: Asked) -> list[Written]:
    if items and _are_layers(items, asked):
        return _grid_of_values([row for layer in items for row in layer], len(items), name, spelling, asked)
    if items and all(isinstance(item, str) for item in items):
        return tours_in("\n".join(items), name, spelling, asked) or _refuse_a_mask()
    if items and all(isinstance(item, list) for item in items):
        if all(len(item) == 2 and all(map(is_chess_name, item)) for item in items):  # Moves.
            return tours_in("\n".join(map("-".join, items)), name, spelling, asked)
        board = asked.cells
        squares = _as_squares(items, len(items[0]) if board is None else board.cells.ndim)
        if squares is not None and not _are_rows(squares, board):
            return [written(squares, name, asked)]
        if squares is not None or not _are_mostly_squares(items, board):
            return _grid_of_values(items, None, name, spelling, asked)
    return [_with_odd_entries(items, asked)]


def _grid_of_values(
    rows: list[list[Any]], layers: int | None, name: str, spelling: Mapping[str, Any], asked: Asked
) -> list[Written]:
    table = from_tokens(list(range(1, len(rows) + 1)), [list(map(_cell_text, row)) for row in rows])
    cut_into = layers or layers_of(spelling) or (asked.cells and asked.cells.layers) or None
    tour = _numbered(Grid(table, layers=cut_into, across=layers and 1), name, spelling, asked)
    return _refuse_a_mask() if tour is None else [tour]


def _as_squares(rows: list[list[Any]], axes: int) -> Entries | None:
    """None unless each row is an integer for each axis."""
    if axes not in AXES or any(len(row) != axes or set(map(type, row)) != {int} for row in rows):
        return None
    try:
        return Entries(np.array(rows, dtype=np.int32).astype(np.int64))
    except OverflowError:
        return None


def _are_rows(squares: Entries, board: Board | None) -> bool:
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


def _cell_text(cell: Any) -> str:
    """None, NaN and an empty string are holes."""
    if cell is None or cell == "" or (isinstance(cell, float) and math.isnan(cell)):
        return "."
    return str(cell)


def _with_odd_entries(items: list[Any], asked: Asked) -> Written:
    """Its fault names the first entry that is no square."""
    if asked.problem is None or asked.cells is None:
        raise InputError(f"{_FORMS}; a list of nodes needs its graph as the second argument")
    try:
        return Written(
            asked.problem, cells_from([_located(item, asked.cells) for item in items], asked.problem.graph)
        )
    except Fault as fault:
        return Written(asked.problem, _NO_ORDER, fault=str(fault))


def _located(item: Any, board: Board) -> Any:
    """A name among pairs is a square too."""
    if isinstance(item, str):
        with contextlib.suppress(InputError):
            return list(board.locate(item))
    return item
