"""Step 3 of reading a grid: what each mark means."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any, NoReturn

import numpy as np

from ktsat.core.errors import InputError
from ktsat.core.words import listed, quoted
from ktsat.formats.cells import BLANK, HOLE_MARKS, Cells
from ktsat.formats.shades import square_of_two

SQUARE_MARKS = tuple("#XxOo0@*■█⬛●?")

_KNOWN_MARKS = (*SQUARE_MARKS, *HOLE_MARKS)
_ROLE_OF_MARK = {"S": "start", "s": "start", "E": "end", "e": "end"}
_LONGEST_STEP = 18  # Digits. So many fit in 64 bits.
_CURE = "say which marks are which with --square and --hole"


@dataclass
class Marks:
    """Codes of the cells, by meaning. Whatever is not listed is a hole."""

    squares: list[int] = field(default_factory=list)
    holes: list[int] = field(default_factory=list)
    steps: dict[int, int] = field(default_factory=dict)  # code -> number
    ends: dict[str, int] = field(default_factory=dict)  # "start" or "end" -> code
    reason: str = ""  # Why the square's mark was taken for it, if that is not plain.


class MarkReader:
    """It first sorts the marks that can mean only one thing. `as_mask` or `as_tour` then settles the others.

    `square` and `hole` are the characters that the user has named.
    """

    def __init__(self, cells: Cells, square: str, hole: str) -> None:
        if both := set(square) & set(hole):
            raise InputError(f"--square and --hole both name {quoted(min(both))}")
        self.cells = cells
        self.counts = cells.counts()
        self.square, self.hole = square, hole
        self.meanings = Marks()
        self.others: dict[str, int] = {}  # mark -> code
        for code, mark in enumerate(cells.marks):
            if code != BLANK:
                self._sort(code, mark)

    def _sort(self, code: int, mark: str) -> None:
        if len(mark) == 1 and mark in self.square:
            self.meanings.squares.append(code)
        elif len(mark) == 1 and mark in self.hole:
            self.meanings.holes.append(code)
        elif mark in _ROLE_OF_MARK:
            self._add_end(code, mark)
        elif mark.isascii() and mark.isdigit() and mark != "0" and len(mark) <= _LONGEST_STEP:
            self.meanings.steps[code] = int(mark)
        else:
            self.others[mark] = code

    def _add_end(self, code: int, mark: str) -> None:
        role = _ROLE_OF_MARK[mark]
        is_repeated = self.counts[code] > 1
        if is_repeated or role in self.meanings.ends:
            place = self.cells.place_of(code, nth=1 if is_repeated else 0)
            raise InputError(f"{place} has a second {role}, {quoted(mark)}: keep one")
        self.meanings.ends[role] = code

    def _count(self, codes: Iterable[int]) -> int:
        """How many cells have one of these codes."""
        return int(self.counts[list(codes)].sum())

    def _zeros(self) -> int:
        if "0" not in self.cells.marks:
            return 0
        return int(self.counts[self.cells.marks.index("0")])

    def _refuse(self, mark: str, complaint: str) -> NoReturn:
        raise InputError(f"{quoted(mark)} at {self.cells.place_of(self.others[mark])} {complaint}: {_CURE}")

    def _refuse_touching_digits(self) -> None:
        """In a packed grid, 12 could be one step or two."""
        cells, steps = self.cells, self.meanings.steps
        if not cells.packed or not steps:
            return
        is_step = cells.holding(list(steps))
        may_follow = is_step
        if self._zeros() == 1 and set(steps.values()) != {1}:  # Such a 0 is no mark, but may be part of 20.
            may_follow = cells.holding([*steps, cells.marks.index("0")])
        touching = is_step[:, :-1] & may_follow[:, 1:]
        if touching.any():
            row, col = np.argwhere(touching)[0]
            raise InputError(
                f"{cells.place(row, col)} has two digits side by side: one number "
                f"or two? Put spaces between all the cells, or if the digits are marks, {_CURE}"
            )

    # As a mask

    def as_mask(self, in_progress: bool) -> Marks:
        """Numbers are clues. With `in_progress`, they may be the steps so far."""
        if self.square or self.hole:
            self._settle_as_named()
        elif self._is_ones_and_zeros():
            ones = list(self.meanings.steps)
            return Marks(squares=ones, holes=list(self.others.values()), ends=self.meanings.ends)
        else:
            self._settle_by_custom(in_progress)
        if self._needs_blanks_as_squares():
            self.meanings.squares = [BLANK]
        self._refuse_touching_digits()
        for code, step in self.meanings.steps.items():
            if self.counts[code] > 1:
                place = self.cells.place_of(code, nth=1)
                raise InputError(f"{place} repeats the clue {step}: keep one, or if it is a mark, {_CURE}")
        return self.meanings

    def _needs_blanks_as_squares(self) -> bool:
        """Whether no mark is a square, and a clue is too high for a board of the clues alone."""
        meanings = self.meanings
        if meanings.squares or not self.cells.has_blanks():
            return False
        return max(meanings.steps.values(), default=0) > self._count(
            [*meanings.steps, *meanings.ends.values()]
        )

    def _ones(self) -> int:
        """How many cells hold a 1, if that is the only number; and else 0."""
        if list(self.meanings.steps.values()) != [1]:
            return 0
        return self._count(self.meanings.steps)

    def _is_ones_and_zeros(self) -> bool:
        """Whether 1 is the mark of a square. A lone 1 among several zeros is instead the start."""
        ones = self._ones()
        if ones == 1:
            return set(self.others) <= {"0"} and self._zeros() <= 1
        return ones > 1 and set(self.others) <= {"0", *HOLE_MARKS}

    def _settle_as_named(self) -> None:
        """The user has named the squares or the holes, so all else is of the other kind."""
        if self._ones() > 1:  # Then 1 is a mark like any other.
            code, _ = self.meanings.steps.popitem()
            self.others["1"] = code
        for mark, code in self.others.items():
            if self.square and self.hole:
                self._refuse(mark, "is in neither --square nor --hole")
            if len(mark) > 1 and mark != "-1":
                self._refuse(mark, "is not one mark")
            if self.square or mark == "-1":
                self.meanings.holes.append(code)
            else:
                self.meanings.squares.append(code)

    def _settle_by_custom(self, in_progress: bool) -> None:
        if not in_progress:
            self._refuse_a_tour()
        square = self._customary_square()
        rest = [code for mark, code in self.others.items() if mark != square]
        if square is not None:
            self.meanings.squares = [self.others[square]]
            self.meanings.holes = rest
        elif not in_progress:
            self.meanings.holes = rest
        elif rest:  # In a tour in progress, -1 or else a blank is a square that is still to be visited.
            self.meanings.squares = rest
        elif self.cells.has_blanks():
            self.meanings.squares = [BLANK]

    def _refuse_a_tour(self) -> None:
        if any(mark in SQUARE_MARKS for mark in self.others):
            return
        steps = sorted(self.meanings.steps.values())
        if len(steps) > 1 and steps == list(range(1, len(steps) + 1)):
            self._refuse_touching_digits()
            raise InputError(
                f"the numbers run from 1 to {len(steps)}, and no mark is plainly a square. Is this a finished "
                "tour (see ktsat check), or one in progress (see ktsat hint)? "
                "To solve it, write # on each empty square"
            )

    def _customary_square(self) -> str | None:
        """The one mark that stands for a square, if any does. The rarest mark is blamed for any doubt."""
        by_rarity = sorted(self.others, key=lambda mark: self.counts[self.others[mark]])
        if len(by_rarity) == 1 and len(by_rarity[0]) == 1:  # A board needs squares, whatever their mark.
            return by_rarity[0]
        if shade := square_of_two({mark: int(self.counts[code]) for mark, code in self.others.items()}):
            square, self.meanings.reason = shade
            return square
        for mark in by_rarity:
            if mark not in _KNOWN_MARKS:
                self._refuse(mark, "is not a known mark")
        squares = [mark for mark in by_rarity if mark in SQUARE_MARKS]
        if len(squares) > 1:
            self._refuse(squares[0], f"could be a square, and so could {quoted(squares[-1])}")
        if squares:
            return squares[0]
        # Only the marks of holes are left. Beside -1, which is never a square, one of them can be.
        candidates = [mark for mark in by_rarity if mark != "-1"]
        if len(candidates) > 1:
            self._refuse(by_rarity[0], f"could be a hole, and so could {quoted(by_rarity[-1])}")
        return candidates[0] if candidates else None

    # As a tour

    def is_numbered(self, options: dict[str, Any] | None, partial: bool) -> bool:
        """Whether this is a grid of distinct, or nearly distinct, numbers.

        With `partial`, or a goal among the `options` of its ktsat: line, a few numbers are enough.
        """
        if options is not None and "goal" in options:
            partial = True
        numbered = self._count(self.meanings.steps)
        unvisited = self._count(
            code for mark, code in self.others.items() if mark in SQUARE_MARKS and mark != "0"
        )
        if numbered <= unvisited and not partial:
            return False
        if numbered == 1:  # A lone 1 among full stops is more likely a mask with its start.
            return options is not None or not self.others or self.cells.codes.shape[1] == 1
        return 2 * len(self.meanings.steps) > numbered

    def as_tour(self) -> Marks:
        """Numbers are steps, and a square that has a mark in place of one is unvisited."""
        meanings = self.meanings
        zero = self.others.pop("0", None)
        if zero is not None and self.counts[zero] == 1:
            meanings.steps[zero] = 0
        elif zero is not None:
            meanings.holes.append(zero)
        for mark, code in self.others.items():
            if self.square or mark in HOLE_MARKS:
                meanings.holes.append(code)
            elif mark in SQUARE_MARKS:
                meanings.squares.append(code)
            else:
                self._refuse(mark, "is neither a step nor a known mark")
        self._refuse_touching_digits()
        return meanings


def with_blank_rows(cells: Cells, marks: Marks) -> Cells:
    """Settle whether the blank rows inside the grid are holes, or only spacing."""
    if marks.holes and BLANK not in marks.squares:  # Holes have a mark, so blanks are not needed for them.
        return _without_spacing(cells)
    gaps = set(cells.gaps)
    is_double_spaced = all(line + 1 in gaps for line in cells.lines[:-1])
    if not gaps or is_double_spaced:
        return cells
    if not cells.has_blanks():
        raise InputError(
            f"line {cells.gaps[0]} is blank inside the grid: "
            "remove it, or if it is a row of holes, fill it with full stops. "
            "If it parts the layers of a box, give --layers"
        )
    codes = np.insert(cells.codes, np.searchsorted(cells.lines, cells.gaps), BLANK, axis=0)
    return Cells(cells.marks, codes, sorted([*cells.lines, *gaps]), cells.first_column, cells.pitch)


def _without_spacing(cells: Cells) -> Cells:
    """Without a spreadsheet's empty rows, and its empty columns at the right."""
    if not cells.has_blanks():
        return cells
    rows = np.flatnonzero(cells.codes.any(axis=1))
    width = np.flatnonzero(cells.codes.any(axis=0))[-1] + 1
    return replace(cells, codes=cells.codes[rows, :width], lines=[cells.lines[row] for row in rows])


def legend(cells: Cells, marks: Marks, numbers: str) -> list[str]:
    """Which mark meant what. `numbers` is what the numbers are, such as "clues"."""

    def name(code: int) -> str:
        return "blank" if code == BLANK else quoted(cells.marks[code])

    holes = list(marks.holes)
    if cells.has_blanks() and BLANK not in marks.squares:
        holes.append(BLANK)
    parts = []
    if marks.squares:
        parts.append(f"{listed(map(name, marks.squares), 'or')} is a square {marks.reason}".rstrip())
    if holes:
        parts.append(f"{listed(map(name, holes), 'or')} is a hole")
    parts += [f"{name(code)} is the {role}" for role, code in marks.ends.items()]
    if list(marks.steps.values()) == [1]:
        parts.append("1 is the start")
    elif marks.steps:
        parts.append(f"numbers are {numbers}")
    return parts
