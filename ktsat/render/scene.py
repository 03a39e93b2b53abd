"""What there is to show of any value."""

from __future__ import annotations

from dataclasses import dataclass

from ktsat.core.board import Array, Board
from ktsat.core.errors import InputError
from ktsat.core.figure import Figure
from ktsat.core.legacy import tour_through
from ktsat.core.problem import Problem
from ktsat.core.proof import Proof
from ktsat.core.result import Posed, Result
from ktsat.core.tour import Tour
from ktsat.core.words import quoted


@dataclass(frozen=True)
class View:
    """The rows and columns that are drawn."""

    rows: range
    cols: range

    def __contains__(self, square: tuple[int, int]) -> bool:
        return square[0] in self.rows and square[1] in self.cols

    def note(self, board: Board) -> str:
        if (len(self.rows), len(self.cols)) == board.cells.shape:
            return ""
        return f"Shown: rows {self.rows[0]} to {self.rows[-1]}, columns {self.cols[0]} to {self.cols[-1]}."


def as_result(value: object) -> Result:
    """Any value, in the one form that is drawn."""
    if isinstance(value, Result):
        return value
    if isinstance(value, Tour):
        status = "found" if len(value) == len(value.problem.board) else "partial"
        return Result(problem=value.problem, status=status, evidence="checked", tour=value)
    if isinstance(value, Proof):
        shown = {"proof": value, "reason": value.reason, "figures": value.figures}
        return Result(problem=value.problem, status="impossible", evidence="checked", **shown)  # type: ignore[arg-type]
    if isinstance(value, Board | Problem):
        return Posed(
            problem=value if isinstance(value, Problem) else Problem(value),
            status="posed",
            bare=isinstance(value, Board),
        )
    raise InputError(f"{quoted(value)} is nothing that ktsat can show")


def is_puzzle(result: Result) -> bool:
    """A puzzle is shown without its solution."""
    return getattr(result, "difficulty", None) is not None


def path_of(result: Result) -> tuple[Array | None, bool]:
    """The cells of the line to draw, if there is one, and whether it returns to its start."""
    if result.tour is not None and not is_puzzle(result):
        return result.tour.cells, result.problem.closed
    steps = getattr(result, "steps", ())
    return tour_through(result.problem, (step.square for step in steps)).cells if steps else None, False


def view_of(figure: Figure, board: Board, most_rows: int, most_cols: int) -> View:
    """The whole board if it fits; else the part that is marked, or the beginning of that."""
    named = [square for mark in figure.marks for square in mark.squares] + [
        square for square, _ in figure.numbers
    ]
    named += [square for move in figure.forced + figure.unused for square in move]

    def span(values: list[int], size: int, most: int) -> range:
        if size <= most:
            return range(size)
        first = max(0, min(values, default=0) - 2)
        return range(first, min(size, first + most, max(values, default=7) + 3))

    rows = span([row for row, _ in named], board.rows, most_rows)
    return View(rows, span([col for row, col in named if row in rows], board.cols, most_cols))
