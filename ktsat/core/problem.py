"""The whole question: a board, a piece, and what the tour must satisfy."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any, TypedDict

from ktsat.core.board import Board, Square, SquareLike
from ktsat.core.choices import GOALS, SYMMETRIES, WRAPS, check_choice
from ktsat.core.display import Drawable
from ktsat.core.errors import InputError
from ktsat.core.piece import Piece, PieceLike
from ktsat.core.symmetry import symmetries
from ktsat.core.words import counted, quoted, square_name

CluesLike = Mapping[int, SquareLike] | Iterable[tuple[int, SquareLike]]


class Question(TypedDict, total=False):
    """The keyword arguments that say what is asked. Each overrides what a mask file says."""

    closed: bool
    start: SquareLike | None
    end: SquareLike | None
    clues: CluesLike
    piece: PieceLike
    wrap: str | None
    symmetry: str | None


@dataclass(frozen=True, init=False, repr=False)
class Problem(Drawable):
    """An immutable question. `clues` holds `(step, square)` in step order; step 1 is stored as `start`.

    >>> Problem(Board.rectangle(8, 8), closed=True, start="a1").start
    (7, 0)
    """

    board: Board
    closed: bool
    start: Square | None
    end: Square | None
    clues: tuple[tuple[int, Square], ...]
    piece: Piece
    wrap: str | None
    symmetry: str | None
    goal: str | None
    custom_rules: bool
    reading: str | None = field(compare=False)  # How the file was read, if there was one.

    def __init__(
        self,
        board: Board,
        *,
        closed: bool = False,
        start: SquareLike | None = None,
        end: SquareLike | None = None,
        clues: CluesLike = (),
        piece: PieceLike = "knight",
        wrap: str | None = None,
        symmetry: str | None = None,
        goal: str | None = None,
        custom_rules: bool = False,
        reading: str | None = None,
    ) -> None:
        if not isinstance(board, Board):
            raise InputError(f"a Problem needs a Board, not {quoted(board)}")
        if closed not in (True, False):
            raise InputError(f"closed must be True or False, not {quoted(closed)}")
        for what, value, choices in (
            ("wrap", wrap, WRAPS),
            ("symmetry", symmetry, SYMMETRIES),
            ("goal", goal, GOALS),
        ):
            if value is not None:
                check_choice(what, value, choices)
        steps = _read_clues(board, clues, None if start is None else _square(board, start, "the start"))
        vars(self).update(
            board=board,
            closed=bool(closed),
            start=steps.pop(1, None),
            end=None if end is None else _square(board, end, "the end"),
            clues=tuple(sorted(steps.items())),
            piece=Piece(piece),
            wrap=wrap,
            symmetry=symmetry,
            goal=goal,
            custom_rules=custom_rules,
            reading=reading,
        )
        self._check_ends()
        if symmetry and all(each.kind != symmetry for each in symmetries(board, wrap)):
            raise InputError(f"the board has no {symmetry} symmetry, so no tour of it can: drop --symmetry")

    def replace(self, **changes: Any) -> Problem:
        """The same question with some fields changed."""
        return Problem(**{each.name: getattr(self, each.name) for each in fields(self)} | changes)

    @cached_property
    def offsets(self) -> tuple[tuple[int, int], ...]:
        """The `(rows, cols)` that a move can shift by. On a wrapped board no two land on one cell."""
        found = set()
        for a, b in self.piece.leaps:
            for down, right in ((a, b), (b, a)):
                found |= {self.shortest(r, c) for r in (down, -down) for c in (right, -right)}
        rows, cols = self.board.rows, self.board.cols
        return tuple(sorted((r, c) for r, c in found - {(0, 0)} if abs(r) < rows and abs(c) < cols))

    def neighbours(self, square: Square) -> list[Square]:
        """The squares one move away."""
        rows, cols = self.board.rows, self.board.cols
        landings = [(square[0] + r, square[1] + c) for r, c in self.offsets]
        if self.wrap:
            landings = [(r % rows if self.wrap == "torus" else r, c % cols) for r, c in landings]
        return [landing for landing in landings if landing in self.board]

    def shortest(self, down: int, right: int) -> tuple[int, int]:
        """A shift as it looks after wrapping."""
        rows, cols = self.board.rows, self.board.cols
        if self.wrap == "torus":
            down = (down + rows // 2) % rows - rows // 2
        if self.wrap:
            right = (right + cols // 2) % cols - cols // 2
        return down, right

    def _check_ends(self) -> None:
        if self.end is None:
            return
        if self.end == self.start and len(self.board) > 1:
            raise InputError(
                f"the start and the end are both {square_name(self.end)}: "
                "for a tour that returns to its start, give --closed and no end"
            )
        if self.closed and (self.start is None or self.end not in self.neighbours(self.start)):
            raise InputError(
                "on a closed tour the end is the last square before the return, "
                "so it needs a start one move away: give such a --start, or ask for --open"
            )

    def __repr__(self) -> str:
        return f"<Problem: {describe(self)}>"


def describe(problem: Problem) -> str:
    """The question as a noun phrase."""
    board = problem.board
    text = f"{'closed' if problem.closed else 'open'} {problem.piece}'s tour of the "
    text += f"{board.rows}x{board.cols} {problem.wrap or 'board'}"
    if len(board) < board.cells.size:
        text += f" ({counted(len(board), 'square')})"
    if problem.start:
        text += f" from {square_name(problem.start)}"
    if problem.end:
        text += f" {'to' if problem.start else 'ending at'} {square_name(problem.end)}"
    extras = [
        counted(len(problem.clues), "clue") if problem.clues else "",
        f"{problem.symmetry} symmetry" if problem.symmetry else "",
        "custom rules" if problem.custom_rules else "",
    ]
    return text + (f" with {' and '.join(filter(None, extras))}" if any(extras) else "")


def fixed_steps(problem: Problem) -> list[tuple[int, Square]]:
    """Every step whose square the question gives, the ends of a full tour included."""
    steps = [(1, problem.start), *problem.clues, (len(problem.board), problem.end)]
    return list(dict.fromkeys((step, square) for step, square in steps if square))


def end_clashes(problem: Problem) -> bool:
    """Whether a clue gives the end's step to another square, or its square to another step."""
    last = len(problem.board)
    return bool(problem.end) and any((step == last) != (at == problem.end) for step, at in problem.clues)


def _square(board: Board, name: SquareLike, role: str) -> Square:
    try:
        square = board.locate(name)
    except InputError as error:
        raise InputError(f"{role} {error}") from None
    if square not in board:
        raise InputError(
            f"{role} {square_name(square)} is a hole: "
            f"choose a square, such as {square_name(next(iter(board)))} (ROW,COL from 0 at the top left)"
        )
    return square


def _read_clues(board: Board, clues: CluesLike, start: Square | None) -> dict[int, Square]:
    try:
        pairs = [(step, name) for step, name in (clues.items() if isinstance(clues, Mapping) else clues)]
    except (TypeError, ValueError):
        raise InputError("clues are a mapping from step to square, such as {5: (2, 0)}") from None
    squares = {1: start} if start else {}
    steps = {start: 1} if start else {}
    for step, name in pairs:
        if isinstance(step, bool) or not hasattr(step, "__index__") or not 1 <= int(step) <= len(board):
            raise InputError(
                f"clue {quoted(step)} is no step of this board: steps run from 1 to {len(board)}"
            )
        square = _square(board, name, f"clue {step} at")
        if squares.setdefault(int(step), square) != square:
            places = f"{square_name(squares[int(step)])} and {square_name(square)}"
            raise InputError(f"step {step} is given twice, at {places}: keep one")
        if steps.setdefault(square, int(step)) != step:
            raise InputError(f"{square_name(square)} is given as steps {steps[square]} and {step}: keep one")
    return squares
