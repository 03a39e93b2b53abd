"""Trimming a grid's edges: a line with its size, the labels of its rows and columns, and empty margins."""

from __future__ import annotations

import re
import string
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np

from ktsat.formats.splitting import Rows, parted
from ktsat.formats.table import Table, is_a_number
from ktsat.formats.text import Line, tokens_of
from ktsat.runtime.errors import InputError

# A line of one or two numbers: "5", "5;;;;", "3,4", "3 4" or "# 3 x 4".
_SIZE = re.compile(r'(?:#+ +| *)"?([0-9]{1,9})"?(?:( *[x×,;\t] *| +)"?([0-9]{1,9})"?)?[\s,;]*')
_LONGEST_SIZE = 10_000  # Characters, with a spreadsheet's empty cells.


def _run_from_1(numbers: dict[int, int]) -> bool:
    """Whether they have no gap and no repeat. Zeros do not count."""
    steps = {number: times for number, times in numbers.items() if number}
    return max(steps, default=0) == len(steps) == sum(steps.values())


# The size


def size_lines(lines: list[Line]) -> tuple[list[Line], list[int]]:
    """Those at the top that give the size of what follows, and their numbers. Mostly there are none."""
    filled = [index for index, (_, text) in enumerate(lines) if text.strip(" \t,;")]
    stated = [_SIZE.fullmatch(lines[index][1][:_LONGEST_SIZE]) for index in filled[:2]]
    for count in (2, 1):
        found = [each for each in stated[:count] if each is not None]
        size = [int(side) for each in found for side in each.group(1, 3) if side]
        if len(found) < count or len(filled) <= count or len(size) > 2:
            continue
        if _is_the_size(size, found[0], lines[filled[count - 1] + 1 :]):
            return lines[: filled[count - 1] + 1], size
    return [], []


def _is_the_size(size: list[int], line: re.Match[str], rest: list[Line]) -> bool:
    """Whether these numbers fit the lines below them, and make no sense as a row themselves."""
    try:
        table = parted(rest).table()
    except InputError:
        return False
    heights = {len(table.lines), len(table.filled_rows())}  # Empty rows may be spacers.
    if (line[2] or "").strip() in ("x", "×"):  # It is a row itself only where x is a mark.
        return bool(heights & set(size)) and ("x" not in table.marks or table.width in size)
    numbers = table.numbers()
    if len(table.lines) < 2 or table.width <= len(size):
        return False
    if line[0].startswith("#") and any(len(row.split()) == len(line[0].split()) for _, row in rest):
        return False  # Its "#" is a square, as it has as many cells as another row.
    is_all_numbers = len(numbers) == len(table.marks) - 1
    if is_all_numbers and _run_from_1(
        Counter(numbers) + Counter(size)
    ):  # They are steps that a tour would lack.
        return False
    if len(size) == 2 and line[2] and line[2].isspace() and "\t" not in line[2]:
        return bool(heights & set(size))  # Blank holes at the right may hide its width.
    if len(size) == 2 and sorted(size) not in [sorted([height, table.width]) for height in heights]:
        return False
    fits = heights | {table.width} | {height * table.width for height in heights}
    if size[0] in fits and any(number in numbers for number in size):  # No step stands in two places.
        return True
    if table.has_blanks() and len(parted([(0, line[0]), *rest]).cells[0]) >= table.width:  # A full row.
        return False
    return len(size) == 2 or (size[0] in heights and (table.width >= size[0] or not table.has_blanks()))


# Labels


def counts(labels: list[str]) -> bool:
    """From 0 or from 1, in either direction."""
    for first in {"0", "1"} & {*labels[:1], *labels[-1:]}:
        counting = [str(int(first) + index) for index in range(len(labels))]
        if labels in (counting, counting[::-1]):
            return True
    return False


def is_alphabet(labels: list[str]) -> bool:
    """Such as a chessboard's files, forwards or backwards."""
    letters = list(string.ascii_lowercase[: len(labels)])
    return 1 < len(labels) == len(letters) and [label.lower() for label in labels] in (letters, letters[::-1])


@dataclass
class _Labelled:
    """One way to part the lines into labels and a body."""

    rows: Rows
    headers: list[str]  # The lines that number the columns.
    left: list[str]
    right: list[str]

    def __post_init__(self) -> None:
        self.sides = [side for side in (self.left, self.right) if side]
        self.axes = [*map(_column_labels, self.headers), *self.sides]
        self.labels = [label for axis in self.axes for label in axis]


def without_labels(lines: list[Line], files: int, marks: str) -> tuple[Rows, bool]:
    """The rows, and whether labels were dropped. `files` is how many columns a line of letters has named."""
    whole = parted(lines)
    ways = []
    for way in sorted(_ways_to_label(lines, whole, marks), key=lambda way: -len(way.axes)):
        try:
            body = way.rows.table()
        except InputError:
            continue
        if body.codes.any() and all(len(_column_labels(each)) >= _filled_width(body) for each in way.headers):
            ways.append((way, body))
    for is_certain in (_surround_a_tour, _are_no_clues):
        for way, body in ways:
            if is_certain(way, body, files):
                return way.rows, True
    return whole, False


def _ways_to_label(lines: list[Line], whole: Rows, marks: str) -> Iterator[_Labelled]:
    lines = [line for line in lines if whole.numbers[0] <= line[0] <= whole.numbers[-1]]
    ends = [[False, True] if _column_labels(text) else [False] for _, text in (lines[0], lines[-1])]
    for has_top, has_bottom in product(*ends):
        body = lines[has_top : len(lines) - has_bottom]
        headers = [text for _, text in lines[:has_top] + lines[len(lines) - has_bottom :]]
        if not any(text.strip() for _, text in body):
            continue
        rows = parted(body) if headers else whole
        for left, rest in _with_and_without_a_side(rows, marks, is_left=True):
            for right, inner in _with_and_without_a_side(rest, marks, is_left=False):
                if (headers or left or right) and not (left and right and left != right):
                    yield _Labelled(inner, headers, left, right)


def _with_and_without_a_side(rows: Rows, marks: str, is_left: bool) -> Iterator[tuple[list[str], Rows]]:
    labels, rest = rows.edge(is_left)
    if (counts(labels) or is_alphabet(labels)) and set(marks).isdisjoint(labels):
        yield labels, rest
    yield [], rows


def _column_labels(line: str) -> list[str]:
    """The numbers of a line that counts the columns, after whatever stands in the corner."""
    tokens = tokens_of(line)
    if len(tokens) > 2 and not tokens[0].isdigit():
        tokens = tokens[1:]
    return tokens if len(tokens) > 1 and counts(tokens) else []


def _filled_width(table: Table) -> int:
    return int(np.count_nonzero(table.codes, axis=1).max())


def _could_be_steps(way: _Labelled, body: Table) -> bool:
    """Whether the labels and the body's numbers together run from 1."""
    if not all(map(is_a_number, way.labels)):
        return False
    return _run_from_1(Counter(body.numbers()) + Counter(map(int, way.labels)))


def _surround_a_tour(way: _Labelled, body: Table, _: int) -> bool:
    """Whether the body is a whole numbering, which fills much of it and goes beyond the labels."""
    numbers = body.numbers()
    steps = len(numbers.keys() - {0})
    is_filled = steps > max(len(body.lines), _filled_width(body), int(np.count_nonzero(body.codes)) // 2)
    return is_filled and _run_from_1(numbers) and not _could_be_steps(way, body)


def _are_no_clues(way: _Labelled, body: Table, files: int) -> bool:
    if way.sides and all(map(is_alphabet, way.sides)):
        return True
    numbers = body.numbers()
    if files:
        return not way.headers and _are_ranks(way, body, files)
    if _could_be_steps(way, body):
        return False
    if way.headers and way.sides:  # Rows and columns that both count hold 1 twice, which clues cannot.
        is_from_pandas = way.headers[0].startswith((",0,", ";0;", "\t0\t"))
        if is_from_pandas:
            return way.left[:1] == ["0"] and not way.right
        return len(body.lines) > 1 and not set(way.labels) <= {"0", "1"}
    if len(way.axes) > 1 or len(way.labels) < 3:
        return False
    # A count from 0 beside plain marks, or any count beside many ones.
    return (numbers.keys() <= {0, 1} and numbers.get(1, 0) > 1) if numbers else "0" in way.labels


def _are_ranks(way: _Labelled, body: Table, files: int) -> bool:
    if "0" in way.labels:
        return bool(way.left) and not way.right and (body.width == files or len(way.left) > 2)
    is_all_numbers = all(map(is_a_number, body.marks[1:])) and "0" not in body.marks
    if is_all_numbers and _could_be_steps(way, body):  # A bare tour, some of whose steps look like ranks.
        return False
    return not way.right or body.width >= files or bool(way.left)


def refuse_labels(table: Table) -> None:
    """Refuse numbers that count the rows or the columns, with nothing to say that they are labels."""
    if min(table.codes.shape) < 2:
        return
    edges = [("row", col, table.codes[:, col]) for col in (0, table.width - 1)]
    edges += [("column", col, table.codes[0, col:]) for col in (0, 1) if table.width - col > 2]
    for kind, col, codes in edges:
        if not table.marks[codes[0]].isdigit():
            continue
        labels = [table.marks[code] for code in codes]
        if counts(labels) and (len(labels) > 2 or "0" not in labels):
            raise InputError(
                f"the numbers from {table.place(0, col)} could be {kind} numbers or steps: "
                "remove them if they are labels, and otherwise put a line 'ktsat:' above the grid"
            )


# A spreadsheet's empty margins


def without_margins(
    table: Table, titles: list[Line], size: list[int], keeps_columns: bool, in_progress: bool
) -> Table:
    """Without the spacer rows beside a title, and the columns that trailing delimiters make."""
    if not table.has_blanks() or not table.codes.any():
        return table
    filled = table.filled_rows()
    spacers: list[int] = []
    if any(number < table.lines[0] for number, _ in titles):
        spacers += range(filled[0])
    if any(number > table.lines[-1] for number, _ in titles):
        spacers += range(filled[-1] + 1, len(table.lines))
    if size:
        table = _as_wide_as_stated(table, size)
        spacers = [] if len(table.lines) in size else spacers
    elif _is_a_puzzle(table, in_progress):
        spacers = _spacers_of_a_puzzle(table, spacers, titles)
    elif not keeps_columns:
        table = _without_last_columns(table)
    return table.part(np.setdiff1d(np.arange(len(table.lines)), spacers)) if spacers else table


def _is_a_puzzle(table: Table, in_progress: bool) -> bool:
    """Whether its empty cells are squares: it holds only the steps so far, or too few clues for a board."""
    marks = [mark for mark in table.marks if mark not in ("", "S", "s", "E", "e")]
    if "0" in marks or not all(map(is_a_number, marks)):
        return False
    return in_progress or max(map(int, marks), default=0) > int(np.count_nonzero(table.codes))


def _spacers_of_a_puzzle(table: Table, empty: list[int], titles: list[Line]) -> list[int]:
    """An empty row of a puzzle looks like a spacer. Only a board that comes out square settles it."""
    is_from_a_sheet = any(text.endswith((",", ";", "\t")) for _, text in titles)
    spare = len(table.lines) - table.width
    if not empty or not is_from_a_sheet or spare == 0:
        return []
    if 0 < spare <= len(empty):
        if spare == len(empty) or empty[-1] == len(empty) - 1:
            return empty[:spare]
        if empty[0] > 0:
            return empty[-spare:]
    raise InputError(
        f"line {table.lines[empty[0]]} could be a spacer or an empty row of the puzzle: "
        "remove the title or remark, and any spacer with it"
    )


def _as_wide_as_stated(table: Table, size: list[int]) -> Table:
    width = size[0] if size[-1] == len(table.lines) else size[-1]
    return _without_last_columns(table) if table.codes[:, width:].any() else table.part(width=width)


def _without_last_columns(table: Table) -> Table:
    """Empty columns at the right come of trailing delimiters, unless the left has such a margin too."""
    filled = table.filled_columns()
    return table if filled[0] > 0 else table.part(width=filled[-1] + 1)
