"""A grid as a table of cells, in which each distinct cell (a *mark*) has a number (its *code*)."""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import dataclass, field, replace
from itertools import count

import numpy as np

from ktsat.core.board import Array, check_grid_size
from ktsat.runtime.memory import need_memory

BLANK = 0  # The code of an empty cell.
HOLE_MARKS = (".", "-", "_", "·", "□", "⬜", "░", "○", "-1")

# What is plainly one cell: a character, a whole number such as -1 or 3.0, or NumPy's 1.000e+00.
ONE_CELL = re.compile(r"\S|-?[0-9]+(\.0*)?|-?[0-9](\.[0-9]+)?[eE]\+[0-9]{2}")
# A mark that is doubled or tripled to fill its column: "..", "###".
WIDE_MARK = re.compile(r"([.#_?-])\1{1,2}")
# A number such as 1.200e+01, with an exponent below ten.
_SCIENTIFIC = re.compile(r"-?[0-9](\.[0-9]+)?[eE]\+0[0-9]")
# The zeros before a number, as in 007, or after it, as in 7.0 and 7,00.
_IDLE_ZEROS = re.compile(r"^0+(?=\d)|(?<=\d)[.,]0*$")

_BYTES_PER_TOKEN = 100
_COUNT_AT_ONCE = 1 << 20  # Cells. `bincount` makes a copy of eight bytes a cell.


@dataclass
class Table:
    """The cells, and where in the file each came from."""

    marks: list[str]  # Every distinct cell. The first is the blank one.
    codes: Array  # For each cell, an index into `marks`.
    lines: list[int]  # Each row's line in the file.
    first_column: int = 1  # Where the first cell stands in its line.
    pitch: int = 1  # How far apart cells stand.
    packed: bool = False  # One character a cell, with nothing between.
    # Of each blank line: the row below, and its number.
    gaps: list[tuple[int, int]] = field(default_factory=list)

    @property
    def width(self) -> int:
        return int(self.codes.shape[1])

    def counts(self) -> Array:
        """How many cells have each code."""
        total = np.zeros(len(self.marks), dtype=np.int64)
        flat = self.codes.ravel()
        step = max(_COUNT_AT_ONCE, len(self.marks))
        for first in range(0, len(flat), step):
            total += np.bincount(flat[first : first + step], minlength=len(total))
        return total

    def has_blanks(self) -> bool:
        return not self.codes.all()

    def holding(self, codes: list[int]) -> Array:
        """For each cell, whether it has one of these codes."""
        is_wanted = np.zeros(len(self.marks), dtype=bool)
        is_wanted[codes] = True
        return np.asarray(is_wanted[self.codes])

    def filled_rows(self) -> Array:
        return np.flatnonzero(self.codes.any(axis=1))

    def filled_columns(self) -> Array:
        return np.flatnonzero(self.codes.any(axis=0))

    def part(self, rows: Array | None = None, width: int | None = None) -> Table:
        """These rows, up to this width. What goes must be empty, so that the marks stay as they are."""
        if rows is None:
            return replace(self, codes=self.codes[:, :width])
        gaps = [(int(np.searchsorted(rows, row)), line) for row, line in self.gaps]
        gaps = [(row, line) for row, line in gaps if 0 < row < len(rows)]
        return replace(
            self, codes=self.codes[rows, :width], lines=[self.lines[row] for row in rows], gaps=gaps
        )

    def with_gaps_as_rows(self) -> Table:
        rows, lines = [row for row, _ in self.gaps], [line for _, line in self.gaps]
        codes = np.insert(self.codes, rows, BLANK, axis=0)
        return replace(self, codes=codes, lines=np.insert(self.lines, rows, lines).tolist(), gaps=[])

    def numbers(self) -> dict[int, int]:
        """How often each whole number stands in it."""
        counts = self.counts().tolist()
        return {int(mark): counts[code] for code, mark in enumerate(self.marks) if is_a_number(mark)}

    def place(self, row: int, col: int) -> str:
        """A cell's place in the file, for a message."""
        return f"line {self.lines[row]}, column {self.first_column + self.pitch * col}"

    def place_of(self, code: int, nth: int = 0) -> str:
        """The place of a cell with this code: the first, unless `nth` counts on from there."""
        row, col = np.argwhere(self.codes == code)[nth]
        return self.place(row, col)


def is_a_number(mark: str) -> bool:
    return mark.isascii() and mark.isdigit() and len(mark) <= 18  # So many digits fit in 64 bits.


def check_room_for_tokens(rows: int, cols: int) -> None:
    """Refuse a grid that is too large to hold as one string a cell."""
    check_grid_size(rows, cols)
    need_memory(
        _BYTES_PER_TOKEN * rows * cols,
        "Reading so many separated cells",
        "One character a cell takes far less.",
    )


def from_tokens(numbers: list[int], rows: list[list[str]]) -> Table:
    """From one string a cell. `numbers` are the rows' lines, and short rows end in blanks."""
    width = max(map(len, rows), default=0)
    check_grid_size(len(rows), width)
    code_of_token = _numbering()
    codes = np.zeros((len(rows), width), dtype=np.int32)
    for row_of_codes, row in zip(codes, rows, strict=True):
        row_of_codes[: len(row)] = [code_of_token[token] for token in row]
    # Each distinct token is simplified only once. Those that come out alike then share a code.
    code_of_mark = _numbering()
    recode = np.array([code_of_mark[plain_mark(token)] for token in code_of_token], dtype=np.int32)
    return Table(list(code_of_mark), recode[codes], numbers)


def _numbering() -> dict[str, int]:
    """A dictionary that gives each new key the next code."""
    return defaultdict(count(BLANK + 1).__next__, {"": BLANK})


def plain_mark(token: str) -> str:
    """A spreadsheet's 1.0, NumPy's 1.000e+00 and a padded 01 are all 1; and a wide mark is its character."""
    token = token.strip()
    if token.isdigit() and token[0] != "0":
        return token
    if WIDE_MARK.fullmatch(token):
        return token[0]
    if _SCIENTIFIC.fullmatch(token) and float(token).is_integer():
        return str(int(float(token)))
    return _IDLE_ZEROS.sub("", token)


def from_characters(numbers: list[int], texts: list[str], first_column: int, pitch: int) -> Table:
    """From one character a cell, with no Python object for each."""
    width = max(map(len, texts))
    check_grid_size(len(texts), width)
    points = _code_points("".join(text.ljust(width) for text in texts))
    occurs = np.zeros(max(int(points.max()), ord(" ")) + 1, dtype=bool)
    occurs[points] = True
    occurs[ord(" ")] = False
    marks = ["", *map(chr, np.flatnonzero(occurs))]
    code_of_point = np.full(len(occurs), BLANK, dtype=np.min_scalar_type(len(marks)))
    code_of_point[occurs] = np.arange(1, len(marks))
    codes = code_of_point[points].reshape(len(texts), width)
    return Table(marks, codes, numbers, first_column, pitch, packed=pitch == 1)


def _code_points(text: str) -> Array:
    if text.isascii():
        return np.frombuffer(text.encode("ascii"), np.uint8)
    return np.frombuffer(text.encode("utf-32-le", "replace"), np.uint32)
