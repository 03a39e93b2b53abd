"""Answers as plain text. A tour's text reads back as the same tour of the same question."""

from __future__ import annotations

import math
import textwrap
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from ktsat.core.board import Board, Square
from ktsat.core.figure import Figure, Mark
from ktsat.core.legacy import tour_through
from ktsat.core.result import Posed, Result
from ktsat.core.tour import CHUNK, Tour
from ktsat.core.words import listed, square_name, square_names
from ktsat.formats.digits import SKIP, digits, joined
from ktsat.formats.document import rows_of
from ktsat.formats.files import label
from ktsat.formats.masks import mask_text
from ktsat.formats.options import options_line
from ktsat.render.scene import as_result, is_puzzle, view_of
from ktsat.verifying.verdict import Verdict

_TALLEST = 1000  # Rows of a grid on a screen.


def as_text(value: object, *, width: float = math.inf, verbose: bool = False) -> Iterator[str]:
    """`width` is that of the screen: a grid that is wider gives way to a summary."""
    result = as_result(value)
    problem, tour = result.problem, result.tour
    if isinstance(result, Posed):
        if problem.board.cols > width or (problem.board.rows > _TALLEST and width < math.inf):
            yield result.headline + "\n"
        else:
            yield from (f"{row}\n" for row in rows_of(problem.board)) if result.bare else mask_text(problem)
        return
    if problem.reading:
        yield problem.reading + "\n"
    yield from _lesson_text(result, width, verbose)
    yield result.headline + "\n"
    if isinstance(result, Verdict):
        return
    if tour is None and getattr(result, "steps", None):
        yield f"{result.reason}\n"
        yield from _tour_text(
            tour_through(problem, (step.square for step in vars(result)["steps"])), width, False, ()
        )
        return
    if result.reason:
        yield (result.reason if tour is not None else _wrapped(result.reason, width)) + "\n"
    if is_puzzle(result):
        yield from mask_text(problem)
        yield from ("\nSolution:\n", *numbered_rows(tour)) if verbose and tour else ()
    elif tour is not None:
        yield from _tour_text(tour, width, verbose and not hasattr(result, "method"), result.figures)
        if (second := getattr(result, "second", None)) is not None:
            yield "\nA second solution:\n"
            yield from _tour_text(second, width, verbose, ())
    if tour is not None:
        return
    table = getattr(result, "table", ())
    widest = max((len(ascii(name)) for name, _ in table), default=0)
    for name, outcome in table:
        # A long table is no use beside the map, but what went wrong always is.
        if (
            len(table) == sum(vars(result)["tally"].values())
            or outcome.startswith("undecided")
            or outcome.isdigit()
        ):
            yield f"  {label(name):{widest}}{outcome}\n"
    for figure in result.figures:
        yield "\n"
        yield from figure_text(figure, problem.board, width)
    if result.status == "impossible":
        yield f"\n{_evidence(result)}\n"


def _lesson_text(result: Result, width: float, verbose: bool) -> Iterator[str]:
    steps, board = getattr(result, "steps", ()), result.problem.board
    for figure in result.figures if steps else ():
        yield from figure_text(figure, board, width)
    for number, step in enumerate(steps, 1):
        if verbose and number > 1 and len(steps) <= 400:
            walked = tuple((each.square, index) for index, each in enumerate(steps[: number - 1], 1))
            yield "\n"
            yield from figure_text(
                Figure((Mark("*", "the next step", (step.square,)),), numbers=walked), board, width
            )
        counts = ", ".join(f"({row},{col}) {count}" for row, col, count in step.onward)
        yield f"step {number:>{len(str(len(steps)))}}: {square_name(step.square)}. {step.why}"
        yield f" Onward: {counts}.\n" if len(step.onward) > 1 else "\n"


def _wrapped(text: str, width: float) -> str:
    return textwrap.fill(text, max(20, int(min(width, 100)) - 1), break_on_hyphens=False)


def _evidence(result: Result) -> str:
    if result.proof:
        return "The proof was checked. Save it with -o FILE.json, and anyone can check it again."
    return "This rests on the solver's word: there is no proof to check."


def _tour_text(tour: Tour, width: float, verbose: bool, figures: tuple[Figure, ...]) -> Iterator[str]:
    board = tour.problem.board
    if board.cols * (len(str(len(tour))) + 1) - 1 > width or (board.rows > _TALLEST and width < math.inf):
        yield f"It has {len(tour):,} squares, from {square_name(tour[0])} to {square_name(tour[-1])}. "
        yield "The grid is too large for this screen: save it with -o tour.txt, .json or .png.\n"
    else:
        yield options_line(tour.problem) + "\n"
        removed = [
            square
            for figure in figures
            for mark in figure.marks
            for square in mark.squares
            if square not in board
        ]
        yield from numbered_rows(tour, removed=removed)
    for first in range(0, len(tour) if verbose else 0, CHUNK):
        rows, cols = np.divmod(tour.cells[first : first + CHUNK], board.cols)
        steps = digits(np.arange(first + 1, first + 1 + len(rows)), len(str(len(tour))), ord(" "))
        yield joined("step ", steps, ": ", digits(rows, 9), ",", digits(cols, 9), "\n")


def numbered_rows(tour: Tour, separator: str = " ", removed: Sequence[Square] = ()) -> Iterator[str]:
    """The grid of steps: aligned with holes as full stops, or with another separator, as bare cells.

    A square that the tour misses is #, and one that a repair removed is a dash, which reads back as a hole.
    """
    board, steps = tour.problem.board, tour.to_grid().ravel()
    gone = np.array([row * board.cols + col for row, col in removed], dtype=np.int64)
    aligned, width = separator == " ", len(str(len(tour)))
    for first in range(0, len(steps), CHUNK):
        chunk = steps[first : first + CHUNK]
        table = digits(chunk, width, ord(" ") if aligned else SKIP)
        # An empty cell alone on its line would be a blank line, not a row.
        table[chunk == 0, -1] = ord(".") if aligned or board.cols == 1 else SKIP
        table[(chunk == 0) & board.cells.ravel()[first : first + CHUNK], -1] = ord("#")
        table[gone[(gone >= first) & (gone < first + CHUNK)] - first, -1] = ord("-")
        last = np.arange(first + 1, first + 1 + len(chunk)) % board.cols == 0
        yield joined(table, np.where(last, ord("\n"), ord(separator)).astype(np.uint8)[:, None])


def figure_text(figure: Figure, board: Board, width: float) -> Iterator[str]:
    labels: dict[Square, str] = defaultdict(str, {square: str(number) for square, number in figure.numbers})
    for mark in figure.marks:
        for square in mark.squares:
            labels[square] += mark.symbol
    cell = max([*map(len, labels.values()), 1])
    view = view_of(figure, board, 60, max(4, int(min(width, 200) - 10) // (max(cell, 2) + 1)))
    cell = max(cell, min(2, len(str(view.cols[-1]))))
    margin = len(str(view.rows[-1]))

    def text_of(square: Square) -> str:
        plain = "LD"[sum(square) % 2] if figure.colours else "_"
        return labels.get(square, plain if square in board else "")

    if figure.caption:
        yield _wrapped(figure.caption, width) + "\n"
    yield " " * (margin + 2) + " ".join(str(col)[-cell:].rjust(cell) for col in view.cols) + "\n"
    for row in view.rows:
        yield (
            f"{row:>{margin}}  {' '.join(text_of((row, col)).rjust(cell) for col in view.cols)}".rstrip()
            + "\n"
        )
    legend = ["L light, D dark"] * figure.colours
    legend += dict.fromkeys(f"{mark.symbol}  {mark.meaning}" for mark in figure.marks[:12])
    for name, moves in (
        (f"{figure.moves_are.capitalize()} moves", figure.forced),
        ("Unused moves", figure.unused),
    ):
        if moves:
            legend.append(
                f"{name}: {listed((square_names([a]) + '-' + square_names([b]) for a, b in moves), most=12)}"
            )
    for line in filter(None, [*legend, view.note(board)]):
        yield _wrapped(line, width) + "\n"
