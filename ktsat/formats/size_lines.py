"""The size of a grid, written above it."""

from __future__ import annotations

import re

from ktsat.formats.cells import ONE_CELL, tokens_of
from ktsat.formats.labels import is_whole_numbering

# A line that is only two numbers: "3x4", "# 3 x 4" or "3 4".
_SIZE = re.compile(r"[#\s]*(?P<first>\d{1,9})(?P<between> *[x×] *| +)(?P<second>\d{1,9})[\s,;]*")
# One or two numbers in the first cells of a line: "5", "5;;;;" or "3,4".
_NUMBERS = re.compile(r' *"?([0-9]{1,9})"?(?: *[,;\t] *"?([0-9]{1,9})"?)?[\s,;]*')
# A digit that can only be part of a step, as 0 and 1 may be marks.
_HIGH_DIGIT = re.compile(r"[2-9]")
_LONGEST_SIZE = 100  # Characters.


def count_size_lines(lines: list[str]) -> int:
    """How many of the first lines are the size of what follows, as "3x4", "3 4" or a square's "5"."""
    if len(lines) < 2:
        return 0
    first, *rows = lines
    if _is_two_sides(first, rows):
        return 1
    size = _numbers_in(first)
    if not size or len(rows) < 2:
        return 0
    below = _numbers_in(rows[0])
    if len(size) == len(below) == 1 and len(rows) > 2 and _is_size(size + below, rows[0], rows[1:]):
        return 2
    if _is_side_of_plain_mask(first, rows) or _is_size(size, first, rows):
        return 1
    return 0


def _numbers_in(line: str) -> list[int]:
    found = _NUMBERS.fullmatch(line)
    if found is None:
        return []
    return [int(number) for number in found.groups() if number is not None]


def _is_two_sides(first: str, rows: list[str]) -> bool:
    size = _SIZE.fullmatch(first[:_LONGEST_SIZE])
    if size is None or len(rows) not in (int(size["first"]), int(size["second"])):
        return False
    if size["between"].strip():  # "3x4" is a row itself, if x is a mark and the numbers do not fit.
        fits = sorted([len(rows), max(map(_width, rows))]) == sorted(map(int, size.group("first", "second")))
        return fits or not any("x" in row for row in rows)
    # And so is "3 4", in a grid that is two cells wide.
    return "#" not in first and max(len(row.split()) for row in rows) != 2


def _is_side_of_plain_mask(first: str, rows: list[str]) -> bool:
    if first.rstrip() != str(len(rows)):
        return False
    return min(map(len, rows)) >= len(rows) and not any(map(_HIGH_DIGIT.search, rows))


def _is_size(size: list[int], line: str, rows: list[str]) -> bool:
    """Whether these numbers fit the rows, and make no sense as a row themselves."""
    widths = set(map(_width, rows))
    height, width = len(rows), max(widths)
    if width <= len(size) or not {height, width, height * width} & set(size):
        return False
    if len(size) == 2 and sorted(size) != sorted([height, width]):
        return False
    cells = [token for row in rows for token in tokens_of(row)]
    if all(map(str.isdigit, cells)) and is_whole_numbering([*map(str, size), *cells]):
        return False  # They are the steps that a tour would lack.
    if any(str(number) in cells for number in size):  # No step stands in two places.
        return True
    if _width(line) >= width and len(cells) < height * width:  # A full row, among others with blank cells.
        return False
    return len(size) == 2 or (size == [height] and (width == height or len(widths) == 1))


def _width(row: str) -> int:
    """How many cells a row seems to have."""
    row = row.strip(" ")
    for delimiter in "|;,\t":
        if delimiter in row:
            return row.strip("|").count(delimiter) + 1
    tokens = row.split()
    if all(map(ONE_CELL.fullmatch, tokens)):
        return len(tokens)
    return len(row)
