"""A list of squares as it is written, and where it lies on a board."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import numpy as np

from ktsat.core.board import MAX_CELLS, Array, Board, file_of
from ktsat.core.leaper_graph import NOWHERE
from ktsat.core.problem import Problem

AXES = {2: "row and column", 3: "layer, row and column"}

_AXES_REVERSED = {2: "column and row", 3: "column, row and layer"}
_FEWEST_IN_A_CIRCUIT = 3
_ENTRIES_FOR_A_REPEAT = 4  # Moves repeat every other square. So many entries hold one repeat, at the least.


@dataclass(frozen=True)
class SquareList:
    """Squares in the writer's own terms."""

    pairs: Array  # Two numbers for each, or in a box three. Of a chess name, they are its rank and column.
    is_chess: bool = False
    is_bare: bool = False  # Written without brackets.
    may_be_swapped: bool = False  # Nothing says that the row comes first.

    def __len__(self) -> int:
        return len(self.pairs)

    @property
    def axes(self) -> int:
        return int(self.pairs.shape[1])

    def part(self, which: slice | Array) -> SquareList:
        return replace(self, pairs=self.pairs[which])

    def entry(self, index: int) -> str:
        """One of them, for a message."""
        numbers = self.pairs[index].tolist()
        if self.is_chess:
            rank, col = numbers
            return f"{file_of(col)}{rank}"
        return str(numbers)

    def distinct(self) -> int:
        ordered = self.pairs[np.lexsort(self.pairs.T)]
        return 1 + int(np.count_nonzero(np.diff(ordered, axis=0).any(axis=1)))

    def visits(self) -> SquareList:
        """A list of moves, such as "b1-c3 c3-e4", names each square twice. This names it once."""
        repeats = (self.pairs[1:] == self.pairs[:-1]).all(axis=1)
        if _ENTRIES_FOR_A_REPEAT * np.count_nonzero(repeats) < max(len(self), _ENTRIES_FOR_A_REPEAT):
            return self
        return self.part(np.append(True, ~repeats))

    @property
    def returns(self) -> bool:
        """Whether it names its start again at its end."""
        return len(self) > _FEWEST_IN_A_CIRCUIT and np.array_equal(self.pairs[0], self.pairs[-1])

    def without_return(self) -> SquareList:
        return self.part(slice(-1)) if self.returns else self


def are_rows_of_a_grid(squares: SquareList, board: Board | None) -> bool:
    """Whether the pairs are rather the rows of a numbered grid, or of a mask, that is just as wide."""
    pairs = squares.pairs
    if squares.is_chess:
        return False
    if board is None:
        return pairs.max() <= 1 or are_steps(pairs)
    if ((pairs >= 0) & (pairs < board.cells.shape)).all():
        return False
    if board.cols == squares.axes:
        return pairs.size <= board.cells.size and are_steps(pairs)
    fit_from_1 = ((pairs > 0) & (pairs <= board.cells.shape)).all()
    return squares.is_bare and not fit_from_1 and are_steps(pairs)


def are_steps(pairs: Array) -> bool:
    """Steps are nearly all different. Rows and columns come again and again."""
    numbers = pairs[pairs > 0]
    return 3 * len(np.unique(numbers)) > 2 * len(numbers)


def filled_size(squares: SquareList) -> tuple[int, ...] | None:
    """The sides of the rectangle or box that has as many squares as the list, and holds them all."""
    pairs = squares.visits().without_return().pairs
    lowest = pairs.min(axis=0).tolist()
    if lowest not in ([[1, 0]] if squares.is_chess else [[0] * squares.axes, [1] * squares.axes]):
        return None
    sides = tuple((pairs.max(axis=0) - lowest + 1).tolist())
    if math.prod(sides) != len(pairs) or len(pairs) > MAX_CELLS:
        return None
    return sides


@dataclass(frozen=True)
class Placed:
    """One reading of a list."""

    cells: Array  # NOWHERE for an entry that is off the grid.
    misfits: int  # How many entries are no square of the board.
    words: str
    is_usual: bool = True  # Whether ktsat's names for the squares are the writer's.


def place(squares: SquareList, problem: Problem) -> Placed:
    """The reading that puts most of the list on the board. Of equals, the usual one wins."""
    board, places = problem.board, squares.pairs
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


def _placed(places: Array, board: Board, words: str, is_usual: bool = True) -> Placed:
    sides = board.cells.shape
    # A seam joins moves, but gives no square a second name.
    on_grid = ((places >= 0) & (places < sides)).all(axis=1)
    cells = np.where(on_grid, np.ravel_multi_index(tuple(places.T), sides, "clip"), NOWHERE).astype(np.int32)
    fits = np.count_nonzero(board.cells.ravel()[cells[on_grid]])
    return Placed(cells, len(cells) - int(fits), words, is_usual)


def _misses_the_start(reading: Placed, problem: Problem) -> bool:
    start = problem.instance.start
    return start is not None and bool(reading.cells[0] != start)
