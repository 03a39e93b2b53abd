"""Finding tours by hand: a hint, a lesson, and a board to play on."""

from __future__ import annotations

import importlib.util
from typing import TYPE_CHECKING, Unpack

from ktsat.api.arguments import Options, prepare
from ktsat.core.choices import Method, TieBreak, choose
from ktsat.core.errors import InputError
from ktsat.core.problem import Question
from ktsat.formats.reading import Source
from ktsat.solving.rereading import with_other_readings

if TYPE_CHECKING:
    from ktsat.api.live import LiveBoard
    from ktsat.tasks.puzzles.hints import Hint
    from ktsat.tasks.teaching.lesson import Lesson


def hint(board: Source, **options: Unpack[Options]) -> Hint:
    """Give the next forced step of a puzzle or a tour in progress, or the earliest step that ruined it.

    Args:
        board: A size such as `"8x8"`, a path, the text of a mask, a `Board`, a NetworkX graph or a `Problem`.
            The numbers in a mask are the steps so far.
        **options: The question and the effort. Its `clues` are the steps so far too.

    Returns:
        A `Result` whose status is `"found"`, `"impossible"` if the tour cannot be finished, or `"unknown"`.
        Its `reason` explains the hint. It adds:

        - `step`: The step to take, or the earliest after which the tour cannot be finished. None if there is
          no one step to name.
        - `squares`: Where that step can go, or where it went. A step with one square is forced.

    Raises:
        InputError: The board cannot be read, or an argument is invalid.

    >>> hint("3x4", clues={1: (0, 0), 2: (1, 2)}).step
    3
    """
    from ktsat.tasks.puzzles.hints import give_hint

    problem, budget = prepare(board, options, in_progress=True)
    return with_other_readings(give_hint(problem, budget), budget)


def teach(
    method: str, board: Source = "8x8", *, tie_break: str = "outward", **options: Unpack[Options]
) -> Lesson:
    """Follow a hand method step by step, each step with its reason.

    Args:
        method: `"warnsdorff"` goes to a square with the fewest onward moves. `"diamonds"` is the method of
            diamonds and squares, for the knight on 8x8.
        board: A size such as `"8x8"`, a path, the text of a mask, a `Board`, a NetworkX graph or a `Problem`.
        tie_break: Where Warnsdorff's ties go: `"outward"` (farthest from the centre), to the `"first"` in
            reading order, by `"look-ahead"`, or at `"random"`. A graph's centre is that of its nodes' `pos`;
            without those, outward is away from the start. Its order is that of its nodes.
        **options: The question and the effort.

    Returns:
        A `Result` that has a `tour` if the method finished. It adds:

        - `method`: The method that was followed.
        - `steps`: Each has its `square`, `why` the method goes there, and `onward`: the squares in reach, as
          row, column and number of onward moves. In a box the layer comes first, and a graph has node and number.
        - `tour_exists`: Whether the question has a tour even if the method got stuck, or None if undecided.

    Raises:
        InputError: The board cannot be read, is too large or does not suit the method, or an argument is
            invalid.

    >>> teach("warnsdorff").steps[1].why
    '2 squares tie with 5 onward moves. They are equally far from the centre, and it comes first in reading order.'
    """
    from ktsat.tasks.teaching.diamonds import diamonds
    from ktsat.tasks.teaching.warnsdorff import warnsdorff

    chosen_method = choose(Method, "method", method)
    chosen_tie_break = choose(TieBreak, "tie-break", tie_break)
    problem, budget = prepare(board, options)
    if chosen_method is Method.DIAMONDS:
        return with_other_readings(diamonds(problem, budget), budget)
    return with_other_readings(warnsdorff(problem, budget, chosen_tie_break), budget)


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
    from ktsat.api.live import LiveBoard

    problem, _ = prepare(board, question)
    return LiveBoard(problem)
