"""A listed tour, of squares or of a graph's nodes: its entries, where one tour ends, and what they stand for.

square_lists.py and node_lists.py find the entries in a text. All that follows is the same for both.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from ktsat.core.board import MAX_CELLS, Array, Board, file_of
from ktsat.core.leaper_graph import NOWHERE
from ktsat.core.problem import Problem
from ktsat.core.words import counted, quoted
from ktsat.formats.masks import reading_line
from ktsat.formats.options import overridden
from ktsat.formats.text import dropped_note
from ktsat.formats.written import Asked, Written
from ktsat.runtime.errors import InputError

AXES = {2: "row and column", 3: "layer, row and column"}

_AXES_REVERSED = {2: "column and row", 3: "column, row and layer"}
_FEWEST_IN_A_CIRCUIT = 3
_ENTRIES_FOR_A_REPEAT = 4  # Moves repeat every other square. So many entries hold one repeat, at the least.


@dataclass(frozen=True)
class Entries:
    """Squares or nodes in the writer's own terms."""

    # A row for each: the numbers of a square, or the rank and column of a chess name. A node has one number.
    # An entry that is no node has ~i, where `strangers[i]` is what was written.
    places: Array
    is_chess: bool = False
    is_bare: bool = False  # Written without brackets.
    may_be_swapped: bool = False  # Nothing says that the row comes first.
    strangers: Sequence[Any] = ()

    @classmethod
    def of_nodes(cls, written: Sequence[Any], nodes: Sequence[int | None]) -> Entries:
        strangers = {repr(entry): entry for entry, node in zip(written, nodes, strict=True) if node is None}
        index = {text: number for number, text in enumerate(strangers)}
        places = [
            ~index[repr(entry)] if node is None else node for entry, node in zip(written, nodes, strict=True)
        ]
        return cls(np.array(places, dtype=np.int64).reshape(-1, 1), strangers=list(strangers.values()))

    def __len__(self) -> int:
        return len(self.places)

    @property
    def axes(self) -> int:
        return int(self.places.shape[1])

    def part(self, which: slice | Array) -> Entries:
        return replace(self, places=self.places[which])

    def entry(self, index: int) -> str:
        """One of them, for a message."""
        numbers = self.places[index].tolist()
        if self.axes == 1:
            return quoted(self.strangers[~numbers[0]])
        if self.is_chess:
            rank, col = numbers
            return f"{file_of(col)}{rank}"
        return str(numbers)

    def distinct(self) -> int:
        ordered = self.places[np.lexsort(self.places.T)]
        return 1 + int(np.count_nonzero(np.diff(ordered, axis=0).any(axis=1)))

    def visits(self) -> Entries:
        """A list of moves, such as "b1-c3 c3-e4", names each square twice. This names it once."""
        repeats = (self.places[1:] == self.places[:-1]).all(axis=1)
        if _ENTRIES_FOR_A_REPEAT * np.count_nonzero(repeats) < max(len(self), _ENTRIES_FOR_A_REPEAT):
            return self
        return self.part(np.append(True, ~repeats))

    @property
    def returns(self) -> bool:
        """Whether it names its start again at its end."""
        return len(self) > _FEWEST_IN_A_CIRCUIT and np.array_equal(self.places[0], self.places[-1])

    def without_return(self) -> Entries:
        return self.part(slice(-1)) if self.returns else self


def filled_size(squares: Entries) -> tuple[int, ...] | None:
    """The sides of the rectangle or box that has as many squares as the list, and holds them all."""
    places = squares.visits().without_return().places
    lowest = places.min(axis=0).tolist()
    if lowest not in ([[1, 0]] if squares.is_chess else [[0] * squares.axes, [1] * squares.axes]):
        return None
    sides = tuple((places.max(axis=0) - lowest + 1).tolist())
    if math.prod(sides) != len(places) or len(places) > MAX_CELLS:
        return None
    return sides


# Several tours in one list


@dataclass
class Listing:
    """All the entries of a text, which may make several tours."""

    entries: Entries
    # For each kind of break, the plainest first: the indices of the entries that follow one.
    ways_to_cut: list[list[int]]
    # Each line that was left out: how many entries come before it, its number and its text.
    titles: list[tuple[int, int, str]] = field(default_factory=list)
    steps: Array | None = None  # The number beside each entry, if each has one.

    def tours(self, name: str, asked: Asked) -> list[Written]:
        """`name` is what the user is told was read."""
        cuts = self._cuts(asked)
        between_tours = {0, *cuts, len(self.entries)}
        for before, line, text in self.titles:
            if before not in between_tours:
                raise slip(line, text, "node" if self.entries.axes == 1 else "square")
        parts = _parts(self.entries, cuts)
        if not cuts and self.steps is not None and (np.diff(np.sort(self.steps)) == 1).all():
            parts = [self.entries.part(np.argsort(self.steps))]  # A table may be sorted by square.
        notes = dropped_note((line, text) for _, line, text in self.titles)
        return [written(part, name, asked, notes) for part in parts]

    def _cuts(self, asked: Asked) -> list[int]:
        """Lines may break anywhere in one tour, so a break counts only if it leaves a whole tour beside it."""
        at_blank_lines, at_lines, *_ = self.ways_to_cut
        if asked.may_miss_squares and at_blank_lines and at_blank_lines != at_lines:  # Not just spaced out.
            return at_blank_lines
        visits = self.entries.visits().without_return()
        if len(visits) == visits.distinct():
            return []
        for cuts in self.ways_to_cut:
            # Pieces of a square or a move each are no tours.
            if cuts and len(self.entries) > 3 * len(cuts) and _are_tours(_parts(self.entries, cuts), asked):
                return cuts
        return []


def _parts(entries: Entries, cuts: list[int]) -> list[Entries]:
    return [entries.part(slice(start, stop)) for start, stop in pairwise([0, *cuts, len(entries)])]


def _are_tours(parts: list[Entries], asked: Asked) -> bool:
    lengths = [len(part.visits().without_return()) for part in parts]
    if asked.problem is None:
        return filled_size(parts[int(np.argmax(lengths))]) is not None
    if asked.may_miss_squares:
        return all(np.array_equal(part.places[0], parts[0].places[0]) for part in parts)
    size = len(asked.problem.board)
    slack = max(1, size // 4)  # A tour with a fault may be a little too long or too short.
    return abs(max(lengths) - size) <= slack and sum(lengths) > size + slack


def slip(line: int, text: str, noun: str = "square") -> InputError:
    return InputError(f"line {line} holds {quoted(text)} in a list of {noun}s, and that is no {noun}")


# What the entries stand for


class _Placed(NamedTuple):
    """One reading of a list."""

    cells: Array  # Below 0 for an entry that is off the grid, or no node.
    misfits: int  # How many entries are no square of the board.
    words: str
    is_usual: bool = True  # Whether ktsat's names for the squares are the writer's.


def written(entries: Entries, name: str, asked: Asked, notes: Sequence[str] = ()) -> Written:
    """One tour. A list that returns to its start says that it is closed, whatever was asked."""
    visits = entries.visits()
    stops = visits.without_return()
    question = asked.problem or _on_the_filled_board(stops, asked)
    placed = _Placed(stops.places[:, 0], 0, "nodes") if stops.axes == 1 else _place(stops, question)

    understood = [f"a list of {placed.words}"]
    if asked.problem is None:
        understood.append("on the board that it fills")
    if visits.returns:
        understood.append("back to its start")
    question = question.replace(
        reading=reading_line(name, question.board, [*understood, *notes]),
        chess_names=question.chess_names or entries.is_chess,
    )
    remark = "" if placed.is_usual else f"The list gives {placed.words}."
    if remark and not question.chess_names:
        remark += f" Squares are named here by {AXES[entries.axes]} from 0."
    if (placed.cells < 0).any():
        index = int(np.argmax(placed.cells < 0))
        what = "no node of the graph" if stops.axes == 1 else "not a cell of the board"
        fault = f"entry {index + 1} of the tour, {stops.entry(index)}, is {what}"
        return Written(question, placed.cells[:index], fault=fault, remark=remark)
    claim = question.replace(closed=True, end=None) if visits.returns and not question.closed else question
    return Written(claim, placed.cells, Asked(question), remark=remark)


def _on_the_filled_board(squares: Entries, asked: Asked) -> Problem:
    size = filled_size(squares)
    if size is None:
        shape = "rectangle" if squares.axes == 2 else "box"
        raise InputError(
            f"this list of {counted(len(squares), 'square')} fills no {shape}, so give the board too: "
            "a size or a mask, as --mask"
        )
    return Problem(Board(np.broadcast_to(True, size)), **overridden({}, asked.keywords))


def _place(squares: Entries, problem: Problem) -> _Placed:
    """The reading that puts most of the list on the board. Of equals, the usual one wins."""
    board, places = problem.board, squares.places
    assert isinstance(board, Board)
    if squares.is_chess:
        ranks, cols = places.T
        return _placed(np.column_stack([board.rows - ranks, cols]), board, "chess names")
    readings = [
        _placed(places, board, f"{AXES[squares.axes]} from 0"),
        _placed(places - 1, board, f"{AXES[squares.axes]} from 1", is_usual=False),
    ]
    best = min(readings, key=lambda each: (each.misfits, _misses_the_start(each, problem)))
    if best.misfits == 0 or not squares.may_be_swapped:
        return best
    for origin in (0, 1):
        words = f"{_AXES_REVERSED[squares.axes]} from {origin}"
        swapped = _placed(places[:, ::-1] - origin, board, words, is_usual=False)
        if 2 * swapped.misfits < best.misfits:  # A slight gain may be chance.
            best = swapped
    return best


def _placed(places: Array, board: Board, words: str, is_usual: bool = True) -> _Placed:
    sides = board.cells.shape
    # A seam joins moves, but gives no square a second name.
    on_grid = ((places >= 0) & (places < sides)).all(axis=1)
    cells = np.where(on_grid, np.ravel_multi_index(tuple(places.T), sides, "clip"), NOWHERE).astype(np.int32)
    fits = np.count_nonzero(board.cells.ravel()[cells[on_grid]])
    return _Placed(cells, len(cells) - int(fits), words, is_usual)


def _misses_the_start(reading: _Placed, problem: Problem) -> bool:
    start = problem.instance.start
    return start is not None and bool(reading.cells[0] != start)
