"""The same question in a larger frame, for a repair that adds squares beyond the old one."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import numpy as np

from ktsat.core.board import Array, Board, Name, check_grid_size
from ktsat.core.problem import Problem
from ktsat.runtime.errors import InputError

Margins = tuple[tuple[int, int], ...]  # For each axis, the new lines before the old ones and after them.


def has_grown(margins: Margins) -> bool:
    return any(before or after for before, after in margins)


def longest_leap(problem: Problem) -> int:
    return max(map(max, problem.piece.leaps))


def open_axes(problem: Problem) -> list[bool]:
    """For each axis, whether the frame can grow along it. A graph has no axes, and a seam no far side."""
    if not isinstance(problem.board, Board):
        return []
    if problem.wrap is None:
        return [True] * problem.board.cells.ndim
    return [not problem.wrap.joins_rows, False]


def margins_all_round(problem: Problem, width: int) -> Margins:
    return tuple((width, width) if is_open else (0, 0) for is_open in open_axes(problem))


def least_margins(problem: Problem, places: Array) -> Margins:
    """Those that take in these places, whose coordinates are the present frame's and may be negative."""
    assert isinstance(problem.board, Board)
    before = np.maximum(0, -places.min(axis=0))
    after = np.maximum(0, places.max(axis=0) + 1 - problem.board.cells.shape)
    if problem.wrap is not None and problem.wrap.twists:
        before = after = np.maximum(before, after)
    return tuple(zip(before.tolist(), after.tolist(), strict=True))


def shifted(squares: Iterable[Name], margins: Margins) -> list[Name]:
    """What these squares are called in the larger frame."""
    return [_shifted(square, margins) for square in squares]


def _shifted(square: Name, margins: Margins) -> Name:
    if square is None:
        return None
    return tuple(place + before for place, (before, _) in zip(square, margins, strict=True))


def grown(problem: Problem, margins: Margins) -> Problem:
    """The question with margins of holes. Its ends, clues and moves stay on their squares. Raises `InputError`."""
    if not has_grown(margins):
        return problem
    _check_margins(problem, margins)
    assert isinstance(problem.board, Board)
    cells = problem.board.cells
    check_grid_size(*(side + sum(margin) for side, margin in zip(cells.shape, margins, strict=True)))

    def moves(pairs: Iterable[Sequence[Name]]) -> list[tuple[Name, Name]]:
        return [(_shifted(a, margins), _shifted(b, margins)) for a, b in pairs]

    return problem.replace(
        board=Board(np.pad(cells, margins)),
        start=_shifted(problem.start, margins),
        end=_shifted(problem.end, margins),
        clues=[(step, _shifted(square, margins)) for step, square in problem.clues],
        use=moves(problem.use),
        avoid=moves(problem.avoid),
        reading=None,
    )


def _check_margins(problem: Problem, margins: Margins) -> None:
    axes = open_axes(problem)
    if len(margins) != len(axes) or min(map(min, margins)) < 0:
        raise InputError("the margins must be two numbers from 0 for each axis of a board")
    if any(any(margin) and not is_open for margin, is_open in zip(margins, axes, strict=True)):
        raise InputError("a frame cannot grow across a seam")
    before, after = margins[0]
    if problem.wrap is not None and problem.wrap.twists and before != after:
        raise InputError(
            "a twisted board must grow equally above and below, or its seam would join other rows"
        )
