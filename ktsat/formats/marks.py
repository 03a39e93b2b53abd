"""Step 3 of reading a grid: what each mark means."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import NoReturn

import numpy as np

from ktsat.core.board import Array
from ktsat.core.errors import InputError
from ktsat.core.words import listed, quoted
from ktsat.formats.cells import HOLE_MARKS, Cells

SQUARE_MARKS = tuple("#XxOo0@*■█⬛?")
_CURE = "say which marks are which with --square and --hole"


@dataclass
class Marks:
    """Codes of the cells, by meaning. Whatever is not listed is a hole."""

    squares: list[int] = field(default_factory=list)
    holes: list[int] = field(default_factory=list)
    steps: dict[int, int] = field(default_factory=dict)  # code -> number
    ends: dict[str, int] = field(default_factory=dict)  # "start" or "end" -> code


class MarkReader:
    def __init__(self, cells: Cells, square: str, hole: str) -> None:
        if both := set(square) & set(hole):
            raise InputError(f"--square and --hole both name {quoted(min(both))}")
        self.cells, self.counts = cells, cells.counts()
        self.named = bool(square or hole)
        self.square, self.hole = square, hole
        self.read = Marks()
        self.others: dict[str, int] = {}
        for code, mark in enumerate(cells.marks):
            if not code:
                continue
            if len(mark) == 1 and mark in square + hole:
                (self.read.squares if mark in square else self.read.holes).append(code)
            elif mark in ("S", "s", "E", "e"):
                role = "start" if mark in "Ss" else "end"
                if self.counts[code] > 1 or role in self.read.ends:
                    place = cells.place_of(code, int(self.counts[code] > 1))
                    raise InputError(f"{place} has a second {role}, {quoted(mark)}: keep one")
                self.read.ends[role] = code
            elif mark.isascii() and mark.isdigit() and mark != "0" and len(mark) < 19:
                self.read.steps[code] = int(mark)
            else:
                self.others[mark] = code

    def as_mask(self, in_progress: bool) -> Marks:
        read, others = self.read, self.others
        one = next((code for code, step in read.steps.items() if step == 1), None)
        if one is not None and len(read.steps) == 1:
            zeros = self.counts[others["0"]] if "0" in others else 0
            lone = self.counts[one] == 1
            alone = not set(others) - {"0"} or (not lone and set(others) <= {"0", *HOLE_MARKS})
            if not lone and self.named:
                others["1"] = one
                read.steps.clear()
            elif alone and not (lone and zeros > 1) and not self.named:
                read.squares, read.holes, read.steps = [one], list(others.values()), {}
                return read
        if self.named:
            self._as_named()
        else:
            self._by_custom(in_progress)
        self._check_digits()
        for code, step in read.steps.items():
            if self.counts[code] > 1:
                place = self.cells.place_of(code, 1)
                raise InputError(f"{place} repeats the clue {step}: keep one, or if it is a mark, {_CURE}")
        return read

    def as_tour(self) -> Marks:
        """Numbers are steps, and a square that has a mark in place of one is unvisited."""
        read, others = self.read, self.others
        if "0" in others:
            zero = others.pop("0")
            if self.counts[zero] == 1:
                read.steps[zero] = 0
            else:
                read.holes.append(zero)
        for mark, code in others.items():
            if mark not in (*SQUARE_MARKS, *HOLE_MARKS) and not self.square:
                self._refuse(mark, "is neither a step nor a known mark")
            (read.squares if mark in SQUARE_MARKS and not self.square else read.holes).append(code)
        self._check_digits()
        return read

    def is_numbered(self, options: dict[str, object] | None, partial: bool) -> bool:
        """Whether this is a grid of distinct, or nearly distinct, numbers. Its ktsat: line can tell."""
        ours, partial = options is not None, partial or "goal" in (options or ())
        numbered = sum(self.counts[code] for code in self.read.steps)
        marked = sum(
            self.counts[code] for mark, code in self.others.items() if mark in SQUARE_MARKS and mark != "0"
        )
        if numbered == 1:  # A lone 1 among full stops is more likely a mask with its start.
            return (partial or not marked) and (ours or not self.others or self.cells.codes.shape[1] == 1)
        return bool((numbered > marked or partial) and 2 * len(self.read.steps) > numbered)

    def _as_named(self) -> None:
        for mark, code in self.others.items():
            if self.square and self.hole:
                self._refuse(mark, "is in neither --square nor --hole")
            if len(mark) > 1 and mark != "-1":
                self._refuse(mark, "is not one mark")
            (self.read.holes if self.square or mark == "-1" else self.read.squares).append(code)

    def _by_custom(self, in_progress: bool) -> None:
        read, others = self.read, self.others
        by_rarity = sorted(others, key=lambda mark: self.counts[others[mark]])
        squares = [mark for mark in by_rarity if mark in SQUARE_MARKS]
        unknown = [mark for mark in by_rarity if mark not in (*SQUARE_MARKS, *HOLE_MARKS)]
        steps = sorted(read.steps.values())
        if not squares and not in_progress and len(steps) > 1 and steps == list(range(1, len(steps) + 1)):
            self._check_digits()
            raise InputError(
                f"the numbers run from 1 to {len(steps)}, and no mark is plainly a square. Is this a finished "
                f"tour (see ktsat check), or one in progress (see ktsat hint)? To solve it, {_CURE}"
            )
        if not squares and len(others) == 1 and len(by_rarity[0]) == 1:
            squares, unknown = by_rarity, []
        if unknown:
            self._refuse(unknown[0], "is not a known mark")
        if len(squares) > 1:
            self._refuse(squares[0], f"could be a square, and so could {quoted(squares[-1])}")
        if not squares and len(set(others) - {"-1"}) > 1:
            self._refuse(by_rarity[0], f"could be a hole, and so could {quoted(by_rarity[-1])}")
        squares = squares or [mark for mark in others if mark != "-1"]
        read.squares = [others[mark] for mark in squares]
        read.holes = [code for mark, code in others.items() if mark not in squares]
        if in_progress and not squares:  # Then -1, or a blank, is a square that is still to be visited.
            read.squares, read.holes = read.holes or [0] * (not self.cells.codes.all()), []

    def _check_digits(self) -> None:
        if self.cells.packed and self.read.steps:
            digits = chosen(self.cells, list(self.read.steps))
            touching = digits[:, :-1] & digits[:, 1:]
            if (
                "0" in self.cells.marks
                and set(self.read.steps.values()) != {1}
                and self.counts[self.cells.marks.index("0")] == 1
            ):
                touching |= digits[:, :-1] & chosen(self.cells, [self.cells.marks.index("0")])[:, 1:]
            if touching.any():
                row, col = np.argwhere(touching)[0]
                raise InputError(
                    f"{self.cells.place(row * digits.shape[1] + col)} has two digits side by side: one number "
                    f"or two? Put spaces between all the cells, or if the digits are marks, {_CURE}"
                )

    def _refuse(self, mark: str, complaint: str) -> NoReturn:
        raise InputError(f"{quoted(mark)} at {self.cells.place_of(self.others[mark])} {complaint}: {_CURE}")


def chosen(cells: Cells, codes: list[int]) -> Array:
    table = np.zeros(len(cells.marks), dtype=bool)
    table[codes] = True
    return np.asarray(table[cells.codes])


def refuse_labels(cells: Cells) -> None:
    """Numbers that count the rows or the columns, with nothing to say that they are labels."""
    codes, (rows, cols) = cells.codes, cells.codes.shape
    edges = [("row", codes[:, col], col) for col in {0, cols - 1}] + [
        ("column", codes[0], 0),
        ("column", codes[0, 1:], 1),
    ]
    for kind, edge, cell in edges if rows > 1 and cols > 1 else ():
        if len(edge) > 1 + (kind == "column") and all(cells.marks[code].isdigit() for code in edge[:2]):
            marks = [cells.marks[code] for code in edge]
            for first in (1, 0) if len(edge) > 2 else (1,):
                if list(map(str, range(first, first + len(edge)))) in (marks, marks[::-1]):
                    raise InputError(
                        f"the numbers from {cells.place(cell)} could be {kind} numbers or steps: remove them, "
                        "label the files a, b, c ... along an edge, or give clues with --clue"
                    )


def with_blank_rows(cells: Cells, marks: Marks) -> Cells:
    """Settle what the blank lines inside the grid are."""
    gaps = set(cells.gaps)
    if marks.holes and not cells.codes.all():
        # Where holes have a mark, a spreadsheet's empty rows and last columns are only spacing.
        rows, width = np.flatnonzero(cells.codes.any(axis=1)), np.flatnonzero(cells.codes.any(axis=0))[-1] + 1
        return replace(cells, codes=cells.codes[rows, :width], lines=[cells.lines[row] for row in rows])
    if not gaps or marks.holes or all(line + 1 in gaps for line in cells.lines[:-1]):
        return cells
    if cells.codes.all():
        raise InputError(
            f"line {cells.gaps[0]} is blank inside the grid: "
            "remove it, or if it is a row of holes, fill it with full stops"
        )
    codes = np.insert(cells.codes, np.searchsorted(cells.lines, cells.gaps), 0, axis=0)
    return Cells(cells.marks, codes, sorted([*cells.lines, *gaps]), cells.first_column, cells.pitch)


def legend(cells: Cells, marks: Marks, numbers: str) -> list[str]:
    """Which mark meant what."""
    holes = [quoted(cells.marks[code]) for code in marks.holes] + ["blank"] * (
        not cells.codes.all() and 0 not in marks.squares
    )
    squares = [quoted(cells.marks[code]) if code else "blank" for code in marks.squares]
    parts = [
        f"{listed(names, 'or')} is a {noun}"
        for names, noun in ((squares, "square"), (holes, "hole"))
        if names
    ]
    parts += [f"{quoted(cells.marks[code])} is the {role}" for role, code in marks.ends.items()]
    if marks.steps:
        parts.append("1 is the start" if list(marks.steps.values()) == [1] else f"numbers are {numbers}")
    return parts
