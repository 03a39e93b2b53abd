"""`explore`: a live board in a notebook."""

from __future__ import annotations

import importlib.util
from typing import TYPE_CHECKING, Unpack

from ktsat.core.problem import Question
from ktsat.formats.reading import Source
from ktsat.runtime.errors import InputError
from ktsat.verbs.arguments import prepare

if TYPE_CHECKING:
    from ktsat.verbs.explore.live_board import LiveBoard


def explore(board: Source = "8x8", **question: Unpack[Question]) -> LiveBoard:
    """Show a live board in a notebook, which solves again after every edit.

    Args:
        board: A size such as `"8x8"`, a path, the text of a mask, a `Board` or a `Problem`.
        **question: The question to begin with. One with clues opens as a puzzle to play.

    Returns:
        A widget, whose attributes follow the edits:

        - `board` and `problem`: What it shows.
        - `path`: The squares visited in play.
        - `result`: The answer to the latest edit, or the tour finished by hand. None while there is none.
        - `wait(seconds=None)`: Waits for that answer, and returns it.

    Raises:
        InputError: The `notebook` extra is not installed, an argument is invalid, or the board cannot be
            read, is too large, or is a box or a graph.

    >>> explore("5x5").wait().status  # doctest: +SKIP
    'found'
    """
    if not importlib.util.find_spec("anywidget"):
        raise InputError('the live board needs anywidget: in ktsat\'s folder, run pip install ".[notebook]"')
    from ktsat.verbs.explore.live_board import LiveBoard

    problem, _ = prepare(board, question)
    return LiveBoard(problem)
