"""The verbs, as Python calls: each reads its arguments, and hands over to an engine."""

from __future__ import annotations

import importlib.util
import itertools
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, Unpack

from ktsat.api.model import Model
from ktsat.core.board import SquareLike
from ktsat.core.budget import Budget, Effort
from ktsat.core.choices import CHANGES, DIFFICULTIES, GOALS, METHODS, TIE_BREAKS, check_choice, check_count
from ktsat.core.errors import InputError
from ktsat.core.legacy import networkx_graph
from ktsat.core.problem import Problem, Question
from ktsat.core.result import Result
from ktsat.core.tour import Tour
from ktsat.formats.files import PathLike
from ktsat.formats.masks import Source, as_problem
from ktsat.solving.solver import settle

if TYPE_CHECKING:
    import networkx as nx

    from ktsat.api.live import LiveBoard
    from ktsat.tasks.counting.counter import Count
    from ktsat.tasks.optimizing.optimizer import Optimum
    from ktsat.tasks.puzzles.hints import Hint
    from ktsat.tasks.puzzles.making import Puzzle
    from ktsat.tasks.repairing.repairer import Repair
    from ktsat.tasks.starts import StartMap
    from ktsat.tasks.teaching.lesson import Lesson


class Options(Question, Effort, total=False):
    """The keyword arguments that every verb takes."""


def prepare(board: Source, options: Mapping[str, Any], in_progress: bool = False) -> tuple[Problem, Budget]:
    effort = {key: value for key, value in options.items() if key in Effort.__annotations__}
    budget = Budget(**effort)
    problem = as_problem(
        board, {key: value for key, value in options.items() if key not in effort}, in_progress
    )
    return problem.replace(goal=None, custom_rules=False), budget


def solve(
    board: Source | Model, *, engine: str = "auto", unique: bool = False, **options: Unpack[Options]
) -> Result:
    """Find a tour, or prove that there is none.

    `board` is a size such as "8x8", a path, a Board, a Problem, or a Model from `build_model`.
    With `unique`, the result also has `unique` (True, False, or None if undecided) and a `second` tour.

    >>> solve("8x8", closed=True).status
    'found'
    >>> solve("5x5", closed=True).proof.argument
    'colour-count'
    """
    if not isinstance(board, Model):
        problem, budget = prepare(board, options)
        if not unique:
            return settle(problem, budget, engine)
        from ktsat.tasks.puzzles.uniqueness import with_uniqueness

        return with_uniqueness(settle(problem, budget, engine), budget)
    if unique:
        raise InputError("unique is for a question, not for a model")
    if given := set(options) & set(Question.__annotations__):
        raise InputError(f"a model has its question built in: give {min(given)} to build_model")
    problem, budget = prepare(board.problem, options)
    return settle(
        problem.replace(custom_rules=board._inner.has_custom_rules()), budget, engine, model=board._inner
    )


def prove(board: Source, *, engine: str = "auto", **options: Unpack[Options]) -> Result:
    """Look for a proof that there is no tour. If there is a tour, the result holds that instead.

    >>> prove("4x4").proof.argument
    'too-many-pieces'
    """
    return settle(*prepare(board, options), engine)


def move_graph(board: Source, **question: Unpack[Question]) -> nx.Graph:
    """The squares, as `(row, col)`, and the moves between them.

    >>> move_graph("8x8").number_of_edges()
    168
    """
    return networkx_graph(as_problem(board, question), Budget())


def build_model(board: Source, **question: Unpack[Question]) -> Model:
    """The CP-SAT model of a question, to which you can add rules before you `solve` it."""

    return Model(*prepare(board, question))


def count(
    board: Source,
    *,
    directed: bool = False,
    up_to_symmetry: bool = False,
    memory: int | str | None = None,
    checkpoint: PathLike | None = None,
    **options: Unpack[Options],
) -> Count:
    """Count the tours exactly. `memory` is in bytes, or a text such as "8G".

    >>> count("5x6", closed=True).value
    8
    """
    from ktsat.tasks.counting.counter import count_tours, parse_memory

    problem, budget = _without_symmetry(board, options)
    return count_tours(problem, budget, directed, up_to_symmetry, parse_memory(memory), checkpoint)


def tours(
    board: Source,
    *,
    limit: int | None = None,
    sample: int | None = None,
    up_to_symmetry: bool = False,
    memory: int | str | None = None,
    **options: Unpack[Options],
) -> Iterator[Tour]:
    """Distinct tours, lazily; or with `sample`, so many independent and uniform draws.

    Raises `Undecided` if time or memory runs out, so that a short list never passes for a whole one.

    >>> len(list(tours("3x4", start=(0, 0))))
    2
    """
    from ktsat.tasks.counting.counter import parse_memory
    from ktsat.tasks.counting.listing import distinct_tours
    from ktsat.tasks.counting.sampling import sampled_tours

    problem, budget = _without_symmetry(board, options)
    most = min(
        (check_count(*each) for each in (("limit", limit), ("sample", sample)) if each[1] is not None),
        default=None,
    )
    if sample:
        return itertools.islice(sampled_tours(problem, budget, up_to_symmetry, parse_memory(memory)), most)
    return itertools.islice(distinct_tours(problem, budget, up_to_symmetry), most)


def starts(board: Source, **options: Unpack[Options]) -> StartMap:
    """The squares from which a tour can begin; with a `start`, those where it can end.

    >>> len(starts("5x5").starts)
    13
    """
    from ktsat.tasks.starts import map_starts

    return map_starts(*prepare(board, options))


def optimize(board: Source, goal: str, **options: Unpack[Options]) -> Optimum:
    """The best tour for a goal, within 60 seconds unless `time_limit` says otherwise.

    An interrupt ends the search too, and returns the best so far.

    >>> best = optimize("4x4", "longest")
    >>> best.value, best.optimal
    (14, True)
    """
    from ktsat.tasks.optimizing.optimizer import optimize_tour

    check_choice("goal", goal, GOALS)
    problem, budget = prepare(board, {"time_limit": 60.0, **options})
    return optimize_tour(problem.replace(goal=goal), budget)


def repair(
    board: Source, *, change: str = "remove", keep: Iterable[SquareLike] = (), **options: Unpack[Options]
) -> Repair:
    """The fewest squares to "remove", to "add", or "either", so that there is a tour. `keep` protects cells.

    >>> len(repair("3x7", closed=True).remove)
    1
    """
    from ktsat.tasks.repairing.repairer import repair_board

    check_choice("change", change, CHANGES)
    problem, budget = prepare(board, options)
    return repair_board(problem, budget, change, [problem.board.locate(square) for square in keep])


def puzzle(
    board: Source | None = None,
    *,
    difficulty: str | None = None,
    shape: int | None = None,
    **options: Unpack[Options],
) -> Puzzle:
    """Clues with exactly one solution; or with `shape`, a new board of so many squares and its start.

    >>> puzzle("5x5", difficulty="easy").difficulty
    'easy'
    """
    from ktsat.tasks.puzzles.making import MAX_SHAPE, invent_shape, make_puzzle

    if difficulty is not None:
        check_choice("difficulty", difficulty, DIFFICULTIES)
    if (board is None) == (shape is None):
        raise InputError("give either a board, or a number of squares as --shape")
    if board is not None:
        return make_puzzle(*prepare(board, options), difficulty)
    if given := {key for key in Question.__annotations__ if options.get(key)} - {"piece"}:
        raise InputError(
            f"an invented shape has an open tour and a start of its own: drop --{min(given).rstrip('s')}"
        )
    problem, budget = prepare("1x1", options)
    return invent_shape(
        check_count("the shape's squares", shape, 2, MAX_SHAPE), problem.piece, budget, difficulty
    )


def hint(board: Source, **options: Unpack[Options]) -> Hint:
    """The next forced step of a puzzle or a tour in progress, or the earliest that ruined it.

    >>> hint("3x4", clues={1: (0, 0), 2: (1, 2)}).step
    3
    """
    from ktsat.tasks.puzzles.hints import give_hint

    return give_hint(*prepare(board, options, in_progress=True))


def teach(
    method: str, board: Source = "8x8", *, tie_break: str = "outward", **options: Unpack[Options]
) -> Lesson:
    """Follow "warnsdorff" or "diamonds" step by step.

    >>> teach("warnsdorff").steps[1].why
    '2 squares tie with 5 onward moves, and it is farthest from the centre.'
    """
    from ktsat.tasks.teaching.diamonds import diamonds
    from ktsat.tasks.teaching.warnsdorff import warnsdorff

    check_choice("method", method, METHODS)
    check_choice("tie-break", tie_break, TIE_BREAKS)
    problem, budget = prepare(board, options)
    return diamonds(problem, budget) if method == "diamonds" else warnsdorff(problem, budget, tie_break)


def explore(board: Source = "8x8", **question: Unpack[Question]) -> LiveBoard:
    """A live board for a notebook. Its `board`, `problem`, `path` and `result` follow the edits."""
    if not importlib.util.find_spec("anywidget"):
        raise InputError('the live board needs anywidget: in ktsat\'s folder, run pip install ".[notebook]"')
    from ktsat.api.live import LiveBoard

    return LiveBoard(prepare(board, question)[0])


def _without_symmetry(board: Source, options: Mapping[str, Any]) -> tuple[Problem, Budget]:
    problem, budget = prepare(board, options)
    if problem.symmetry:
        raise InputError("symmetric tours can be solved for, but not counted or listed: see --up-to-symmetry")
    return problem, budget
