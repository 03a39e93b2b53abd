"""What each mark of a table means: a square, a hole, an end, a clue or a step."""

from __future__ import annotations

import shlex
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NoReturn

import numpy as np

from ktsat.core.board import Array
from ktsat.core.words import counted, listed, quoted
from ktsat.formats.table import BLANK, HOLE_MARKS, Table, is_a_number
from ktsat.runtime.errors import InputError, UnclearMarks

SQUARE_MARKS = tuple("#XxOo0@*■█⬛●?")

_KNOWN_MARKS = (*SQUARE_MARKS, *HOLE_MARKS)
_ROLE_OF_MARK = {"S": "start", "s": "start", "E": "end", "e": "end"}
_CURE = "say which marks are which with --square and --hole"
_FEWEST_IN_A_SHAPE = 1 / 6  # Of the cells. Fewer may be obstacles.
_SMALLEST_PIECES = 4  # Squares, on average. Smaller ones may be obstacles.

_GREENS = "🟩🟢✅"
_OTHER_COLOURS = "🟦🟨🟧🟪🟫🔵🟡🟠🟣🟤"
_REDS = "🟥🔴"
# Of two marks, the one in the earlier group is the square.
_BY_STRENGTH = (
    "#",
    _GREENS,
    _OTHER_COLOURS,
    _REDS,
    "⬛■█●⚫◼◾▪◆",
    "▓",
    "▒",
    "⬜□░○◯⚪◻◽▫◇❌",
    "".join(mark for mark in HOLE_MARKS if mark.isascii() and len(mark) == 1) + "·",
)
_RANK = {mark: rank for rank, group in enumerate(_BY_STRENGTH) for mark in group}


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

    def __init__(self, table: Table, square: str, hole: str) -> None:
        if both := set(square) & set(hole):
            raise InputError(f"--square and --hole both name {quoted(min(both))}")
        self.table = table
        self.counts = table.counts()
        self.square, self.hole = square, hole
        self.meanings = Marks()
        self.others: dict[str, int] = {}  # mark -> code
        for code, mark in enumerate(table.marks):
            if code != BLANK:
                self._sort(code, mark)

    def _sort(self, code: int, mark: str) -> None:
        if len(mark) == 1 and mark in self.square:
            self.meanings.squares.append(code)
        elif len(mark) == 1 and mark in self.hole:
            self.meanings.holes.append(code)
        elif mark in _ROLE_OF_MARK:
            self._add_end(code, mark)
        elif is_a_number(mark) and mark != "0":
            self.meanings.steps[code] = int(mark)
        else:
            self.others[mark] = code

    def _add_end(self, code: int, mark: str) -> None:
        role = _ROLE_OF_MARK[mark]
        is_repeated = self.counts[code] > 1
        if is_repeated or role in self.meanings.ends:
            place = self.table.place_of(code, nth=1 if is_repeated else 0)
            raise InputError(f"{place} has a second {role}, {quoted(mark)}: keep one")
        self.meanings.ends[role] = code

    def _count(self, codes: Iterable[int]) -> int:
        """How many cells have one of these codes."""
        return int(self.counts[list(codes)].sum())

    def _zeros(self) -> int:
        if "0" not in self.table.marks:
            return 0
        return int(self.counts[self.table.marks.index("0")])

    def _refuse(self, mark: str, complaint: str) -> NoReturn:
        raise UnclearMarks(f"{quoted(mark)} at {self.table.place_of(self.others[mark])} {complaint}: {_CURE}")

    def _refuse_touching_digits(self) -> None:
        """In a packed grid, 12 could be one step or two."""
        table, steps = self.table, self.meanings.steps
        if not table.packed or not steps:
            return
        is_step = table.holding(list(steps))
        may_follow = is_step
        if self._zeros() == 1 and set(steps.values()) != {1}:  # Such a 0 is no mark, but may be part of 20.
            may_follow = table.holding([*steps, table.marks.index("0")])
        touching = is_step[:, :-1] & may_follow[:, 1:]
        if touching.any():
            row, col = np.argwhere(touching)[0]
            raise UnclearMarks(
                f"{table.place(row, col)} has two digits side by side: one number "
                f"or two? Put spaces between all the cells, or if the digits are marks, {_CURE}"
            )

    # As a mask

    def as_mask(self, in_progress: bool, in_order: bool = False) -> Marks:
        """Numbers are clues. With `in_progress`, they may be the steps so far; and `in_order`, they are ranks."""
        if self.square or self.hole:
            self._settle_as_named()
        elif self._is_ones_and_zeros():
            ones = list(self.meanings.steps)
            return Marks(squares=ones, holes=list(self.others.values()), ends=self.meanings.ends)
        else:
            self._settle_by_custom(in_progress or in_order)
        if self._needs_blanks_as_squares():
            self.meanings.squares = [BLANK]
        self._refuse_touching_digits()
        for code, step in self.meanings.steps.items():
            if self.counts[code] > 1:
                place = self.table.place_of(code, nth=1)
                raise InputError(f"{place} repeats the clue {step}: keep one, or if it is a mark, {_CURE}")
        return self.meanings

    def _needs_blanks_as_squares(self) -> bool:
        """Whether no mark is a square, and a clue is too high for a board of the clues alone."""
        meanings = self.meanings
        if meanings.squares or not self.table.has_blanks():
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
        elif self.table.has_blanks():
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
                "To solve it, write # on each empty square; or if the numbers give only an order, add --in-order"
            )

    def _customary_square(self) -> str | None:
        """The one mark that stands for a square, if any does. The rarest mark is blamed for any doubt."""
        by_rarity = sorted(self.others, key=lambda mark: self.counts[self.others[mark]])
        if len(by_rarity) == 1 and len(by_rarity[0]) == 1:  # A board needs squares, whatever their mark.
            return by_rarity[0]
        if shade := _square_of_two({mark: int(self.counts[code]) for mark, code in self.others.items()}):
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
            return options is not None or not self.others or self.table.codes.shape[1] == 1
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


def _square_of_two(counts: dict[str, int]) -> tuple[str, str] | None:
    """Which of two shades is the square, and why. `counts` says how many cells have each mark."""
    if len(counts) != 2 or not all(mark in _RANK for mark in counts):
        return None
    square, hole = sorted(counts, key=lambda mark: (_RANK[mark], -counts[mark], mark))
    if hole in _OTHER_COLOURS and square in _OTHER_COLOURS:
        return square, "as it is no rarer"
    if _RANK[square] == _RANK[hole]:
        return None
    if square not in _GREENS + _OTHER_COLOURS + _REDS:
        return square, ""
    if hole not in _OTHER_COLOURS + _REDS:
        return square, "as it is coloured"
    if square in _GREENS:
        return square, "as it is green"
    return square, "as it is not red"


def refuse_obstacles(table: Table, marks: Marks) -> None:
    """A few marks among many full stops are as likely obstacles on a board as its squares. A # never is."""
    if len(marks.squares) != 1 or not marks.holes or table.marks[marks.squares[0]] in ("", "#", "0"):
        return
    counts = table.counts()
    squares, holes = int(counts[marks.squares].sum()), int(counts[marks.holes].sum())
    mark, hole = table.marks[marks.squares[0]], table.marks[marks.holes[0]]
    if squares >= holes or hole == "-1":
        return
    is_scattered = squares < _SMALLEST_PIECES * _about_its_pieces(table.holding(marks.squares))
    if is_scattered or squares < _FEWEST_IN_A_SHAPE * (squares + holes):
        given = int(counts[[*marks.steps, *marks.ends.values()]].sum())
        raise UnclearMarks(
            f"{quoted(mark)} could mark the squares, or obstacles among them: "
            f"give --hole {shlex.quote(mark)} for a board of {counted(holes + given, 'square')}, "
            f"or --square {shlex.quote(mark)} for one of {squares + given:,}"
        )


def _about_its_pieces(cells: Array) -> int:
    """Euler's number: the pieces of a shape, less their holes."""
    across, down = cells[:, 1:] & cells[:, :-1], cells[1:] & cells[:-1]
    return int(cells.sum() - across.sum() - down.sum() + (across[1:] & across[:-1]).sum())


def with_blank_rows(table: Table, marks: Marks) -> Table:
    """Settle whether the blank rows inside the grid are holes, or only spacing."""
    if marks.holes and BLANK not in marks.squares:  # Holes have a mark, so blanks are not needed for them.
        return (
            table.part(table.filled_rows(), table.filled_columns()[-1] + 1) if table.has_blanks() else table
        )
    is_double_spaced = len({row for row, _ in table.gaps}) == len(table.lines) - 1
    if not table.gaps or is_double_spaced:
        return table
    if not table.has_blanks():
        raise InputError(
            f"line {table.gaps[0][1]} is blank inside the grid: "
            "remove it, or if it is a row of holes, fill it with full stops. "
            "If it parts the layers of a box, give --layers"
        )
    return table.with_gaps_as_rows()


def legend(table: Table, marks: Marks, numbers: str) -> list[str]:
    """Which mark meant what. `numbers` is what the numbers are, such as "clues"."""

    def name(code: int) -> str:
        return "blank" if code == BLANK else quoted(table.marks[code])

    holes = list(marks.holes)
    if table.has_blanks() and BLANK not in marks.squares:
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
