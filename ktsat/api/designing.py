"""Making something: the best tour, a board that has one, or a puzzle."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, Unpack

from ktsat.api.arguments import Options, prepare
from ktsat.core.board import Name
from ktsat.core.budget import Budget
from ktsat.core.choices import Change, Difficulty, Goal, check_count, choose
from ktsat.core.errors import InputError
from ktsat.core.words import quoted
from ktsat.formats.options import question_keys
from ktsat.formats.reading import Source
from ktsat.solving.rereading import with_other_readings

if TYPE_CHECKING:
    from ktsat.tasks.optimizing.optimizer import Optimum
    from ktsat.tasks.puzzles.making import Puzzle, Setter
    from ktsat.tasks.repairing.answer import Repair

_SECONDS_TO_OPTIMIZE = 60.0


def optimize(board: Source, goal: str, **options: Unpack[Options]) -> Optimum:
    """Find the best tour for a goal.

    The search ends at the time limit, or on an interrupt, with the best tour so far.

    Args:
        board: A size such as `"8x8"`, a path, the text of a mask, a `Board`, a NetworkX graph or a `Problem`.
        goal: `"fewest-turns"`, `"fewest-crossings"`, `"most-crossings"`, `"longest"` or
            `"longest-uncrossed"`. The last two count moves, and allow a path that misses squares. A box has
            no crossings, and a graph neither turns nor crossings.
        **options: The question and the effort. Here `time_limit` is 60 seconds unless it is given.

    Returns:
        A `Result` whose status is `"found"`, `"partial"` if its `tour` misses squares, `"impossible"` or
        `"unknown"`. It adds:

        - `value`: The tour's turns, crossings or moves, or None without a tour.
        - `bound`: A value that no tour beats.
        - `optimal`: Whether the value meets that bound.

    Raises:
        InputError: The board cannot be read or does not suit the goal, or an argument is invalid.

    >>> best = optimize("4x4", "longest")
    >>> best.value, best.optimal
    (14, True)
    """
    from ktsat.tasks.optimizing.optimizer import optimize_tour

    chosen = choose(Goal, "goal", goal)
    options.setdefault("time_limit", _SECONDS_TO_OPTIMIZE)
    problem, budget = prepare(board, options)
    return with_other_readings(optimize_tour(problem.replace(goal=chosen), budget), budget)


def repair(
    board: Source,
    *,
    change: str = "remove",
    keep: Iterable[Name] = (),
    grow: bool = False,
    texture: str | None = None,
    **options: Unpack[Options],
) -> Repair:
    """Find the fewest squares to change so that the board has a tour.

    If the repair is costly, or there is none, its `reason` names a far smaller one of another kind, if a short
    search finds one.

    Args:
        board: A size such as `"8x8"`, a path, the text of a mask, a `Board`, a NetworkX graph or a `Problem`.
        change: `"remove"`, `"add"` or `"either"`. A graph only loses nodes.
        keep: Cells that must stay as they are. The squares of the start, the end and the clues always do.
        grow: Whether squares may be added beyond the board's frame, wherever that makes the repair smaller.
            No frame grows across a seam.
        texture: The look to give the tour, `"random"` or `"lace"`, as for `solve`.
        **options: The question and the effort.

    Returns:
        A `Result` whose status is `"repaired"`, `"impossible"` or `"unknown"`. Its `problem` is the question
        that was asked, and `tour.problem` the one that works. It adds:

        - `remove`: The squares to take away.
        - `add`: The holes to fill.
        - `margins`: For each axis, the lines that the frame gains before and after, as `numpy.pad` takes them.
          `remove`, `add` and the tour name squares in that new frame.
        - `value`: How many cells change, or None without a repair.
        - `bound`: No repair changes fewer. Without `grow`, that means no repair within the frame.
        - `optimal`: Whether the value meets that bound.

    Raises:
        InputError: The board cannot be read, an argument is invalid, or the question has a `symmetry` or
            is `magic`.

    >>> len(repair("3x7", closed=True).remove)
    1
    >>> len(repair("4x4", change="add", grow=True, closed=True).add)
    2
    """
    from ktsat.tasks.repairing.repairer import repair_board
    from ktsat.tasks.textures.texturing import texture_for, textured

    chosen = choose(Change, "change", change)
    if grow not in (True, False):
        raise InputError(f"grow must be True or False, not {quoted(grow)}")
    problem, budget = prepare(board, options)
    kept = [problem.board.locate(square) for square in keep]
    look = texture_for(problem, texture)
    result = repair_board(problem, budget, chosen, kept, bool(grow))
    has_changed = result.tour is not None and result.tour.problem != problem
    return textured(with_other_readings(result, budget, found_none=has_changed), look, budget)


def puzzle(
    board: Source | None = None,
    *,
    difficulty: str | None = None,
    shape: int | None = None,
    **options: Unpack[Options],
) -> Puzzle:
    """Make a puzzle of numbered clues that has exactly one solution. Another `seed` makes another.

    The question's rules, such as a `symmetry`, are part of the puzzle: no other tour keeps both them and the clues.

    Args:
        board: A size such as `"8x8"`, a path, the text of a mask, a `Board`, a NetworkX graph or a `Problem`.
            The ends and clues that you give are kept.
        difficulty: `"easy"`, `"medium"` or `"hard"`: the weakest set of deductions that solves it. On a
            board, None is medium, or easy where the board is too small for that.
        shape: Instead of taking a board, invent one of so many squares, whose only clue is the start.
        **options: The question and the effort. Of the question, a `shape` takes only the `piece`.

    Returns:
        A `Result` whose status is `"found"`, `"impossible"` if the board has no tour, or `"unknown"` if no
        puzzle was made. Its `problem` is the puzzle, and its `tour` the solution. It adds:

        - `difficulty`: How hard the puzzle is.

    Raises:
        InputError: There is not exactly one of `board` and `shape`, the board cannot be read or is too large,
            or an argument is invalid.

    >>> puzzle("5x5", difficulty="easy").difficulty
    'easy'
    """
    chosen = None if difficulty is None else choose(Difficulty, "difficulty", difficulty)
    setter, budget = prepare_setter(board, shape, options)
    return setter.make(chosen, budget)


def prepare_setter(
    board: Source | None, shape: int | None, options: Mapping[str, Any]
) -> tuple[Setter, Budget]:
    """What making puzzles begins with."""
    from ktsat.tasks.puzzles.making import ClueSetter

    if board is not None and shape is None:
        problem, budget = prepare(board, options)
        return ClueSetter(problem, budget), budget
    if shape is not None and board is None:
        return _shape_setter(shape, options)
    raise InputError("give either a board, or a number of squares as --shape")


def _shape_setter(squares: int, options: Mapping[str, Any]) -> tuple[Setter, Budget]:
    from ktsat.tasks.puzzles.making import MAX_SHAPE, ShapeSetter

    unwanted = [key for key in question_keys() if options.get(key) and key != "piece"]
    if unwanted:
        flag = min(unwanted).removesuffix("s")  # The flag for `clues` is --clue.
        raise InputError(f"an invented shape has an open tour and a start of its own: drop --{flag}")
    # There is no board yet, and any will do for reading the piece.
    problem, budget = prepare("1x1", options)
    squares = check_count("the shape's squares", squares, 2, MAX_SHAPE)
    return ShapeSetter(squares, problem.piece, budget), budget
