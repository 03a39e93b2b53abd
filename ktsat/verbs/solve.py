"""`solve` and `prove`: is there a tour?"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any, Literal, Unpack, overload

from ktsat.core.choices import EngineChoice, choose
from ktsat.core.problem import Problem
from ktsat.core.result import Result
from ktsat.core.rules.custom import CustomRules
from ktsat.formats.files import PathLike
from ktsat.formats.options import question_keys
from ktsat.formats.reading import Source
from ktsat.runtime.budget import Budget
from ktsat.runtime.errors import InputError
from ktsat.solver.answers import settle
from ktsat.verbs.arguments import Options, prepare
from ktsat.verbs.model import Asked, Model, prepare_any
from ktsat.verbs.other_readings import with_other_readings

if TYPE_CHECKING:
    from ktsat.verbs.theorem.statement import Theorem
    from ktsat.verbs.uniqueness import Uniqueness


@overload
def solve(
    board: Source | Model,
    *,
    engine: str = ...,
    unique: Literal[True],
    texture: str | None = ...,
    parameters: Mapping[str, Any] | None = ...,
    **options: Unpack[Options],
) -> Uniqueness: ...
@overload
def solve(
    board: Source | Model,
    *,
    engine: str = ...,
    unique: bool = ...,
    texture: str | None = ...,
    by: PathLike | Theorem | None = ...,
    parameters: Mapping[str, Any] | None = ...,
    **options: Unpack[Options],
) -> Result: ...
def solve(
    board: Source | Model,
    *,
    engine: str = "auto",
    unique: bool = False,
    texture: str | None = None,
    by: PathLike | Theorem | None = None,
    parameters: Mapping[str, Any] | None = None,
    **options: Unpack[Options],
) -> Result:
    """Find a tour, or prove that there is none.

    Args:
        board: A size such as `"8x8"`, a path, the text of a mask, a `Board`, a NetworkX graph or a `Problem`;
            or a `Model` from `build_model`.
        engine: `"auto"` chooses by the question. `"cpsat"` models the whole board, whatever its size.
        unique: Whether to look for a second tour as well.
        texture: The look to give the tour. `"random"` mixes it well, so that each slope has about its share
            everywhere; it is no uniform sample. `"lace"` knots it evenly, with many crossings, and needs a flat
            or wrapped board. Both keep the question's rules, and `seed` chooses the tour. The `reason` says how
            many moves changed, or why none could. At the time limit or on Ctrl-C, it gives the tour so far.
        by: A `Theorem`, or the path of its file. The tour or proof of a full rectangle is then built from it,
            with no search, and verified as any other. It supplies `piece` and `closed` where the question does
            not give them. A size that it leaves open is `"unknown"`.
        parameters: For a `Model`: CP-SAT's parameters, such as `{"log_search_progress": True}`. The answer then
            comes from CP-SAT's search, and a limit among them ends it.
        **options: The question and the effort. A `Model` has its question built in.

    Returns:
        A `Result` whose status is `"found"`, with a `tour`; `"impossible"`, with a `proof` or a
        `certificate` unless it rests on the solver's word; or `"unknown"`, if time or memory ran out. With
        `unique`, the only tour has a `certificate` too, and it adds:

        - `unique`: True if there is exactly one tour, False if there is none or several, None if undecided.
        - `second`: Another tour, or None.

        For a `Model`, `value_of` reads your variables, and after a "no" `conflict` names the constraints that clash.
        With an objective, the tour is the best that was reached in time, and it adds:

        - `value`: The objective's value.
        - `bound`: No tour has a better value. None if no bound is known.
        - `optimal`: Whether the solver has proved the value to be the best.

    Raises:
        InputError: The board cannot be read, an argument is invalid, or a `Model` comes with
            a keyword of the question, or with an edit to its `graph` other than removed moves. Or the theorem
            is about another question, or the part of it that settles this board does not hold. Or
            `texture` comes with `unique`, or is `"lace"` for a box or a graph.

    >>> solve("8x8", closed=True).status
    'found'
    >>> solve("5x5", closed=True).proof.argument
    'colour-count'
    """
    if unique and texture is not None:
        raise InputError("a texture is a choice among many tours, and unique asks for the only one: drop one")
    if by is not None:
        return _by_theorem(by, board, engine, unique, texture, options)
    return _answer(prepare_any(board, options, parameters), engine, unique, texture)


def _settled(problem: Problem, budget: Budget, engine: EngineChoice) -> Result:
    return with_other_readings(settle(problem, budget, engine), budget)


def _answer(asked: Asked, engine: str, unique: bool = False, texture: str | None = None) -> Result:
    (problem, budget, own), choice = asked, choose(EngineChoice, "engine", engine)
    if own is not None and own.parameters:
        choice = EngineChoice.CPSAT
    if own is not None and own.model.cp_model.has_objective():
        if unique or texture is not None:
            raise InputError(
                f"{'unique' if unique else 'a texture'} would ignore the model's objective: drop one of them"
            )
        from ktsat.verbs.optimize.own_objective import best_by_model

        result: Result = best_by_model(problem, budget, choice)
    else:
        result = with_texture(partial(_settled, problem, budget, choice), texture, problem, budget)
    if own is not None:
        from ktsat.solver.conflict import with_conflict

        result = with_conflict(result, budget)
    if unique:
        from ktsat.verbs.uniqueness import with_uniqueness

        result = with_uniqueness(result, budget)
    if own is not None:
        vars(result)["_asked_by"] = CustomRules(own)
    return result


def with_texture(search: Callable[[], Result], word: str | None, problem: Problem, budget: Budget) -> Result:
    """The search's answer, textured if that is asked for. A texture that cannot be had is refused first."""
    if word is None:
        return search()
    from ktsat.verbs.textures import texture_for, textured

    texture = texture_for(problem, word)
    return textured(search(), texture, budget)


def _by_theorem(
    by: PathLike | Theorem,
    board: Source | Model,
    engine: str,
    unique: bool,
    texture: str | None,
    options: Mapping[str, Any],
) -> Result:
    from ktsat.verbs.theorem.by_theorem import answer_by, refuse_a_search

    refuse_a_search(engine, unique, options)
    if isinstance(board, Model):
        raise InputError("by is for a question, not for a model")
    given = question_keys() if isinstance(board, Problem) else options.keys()
    problem, budget = prepare(board, options)
    return with_texture(partial(answer_by, by, problem, budget, given), texture, problem, budget)


def prove(
    board: Source | Model,
    *,
    engine: str = "auto",
    by: PathLike | Theorem | None = None,
    **options: Unpack[Options],
) -> Result:
    """Look for a proof that there is no tour. If there is a tour, the result holds that instead.

    Args:
        board: A size such as `"8x8"`, a path, the text of a mask, a `Board`, a NetworkX graph or a `Problem`;
            or a `Model`.
        engine: `"auto"` chooses by the question. `"cpsat"` models the whole board, whatever its size.
        by: A `Theorem`, or the path of its file, to build the answer from, as in `solve`.
        **options: The question and the effort.

    Returns:
        A `Result`, as from `solve`. Its `proof` is None if there is a tour, if the question is undecided, or
        if "impossible" rests on a `certificate` or on the solver's word.

    Raises:
        InputError: The board cannot be read, or an argument is invalid.

    >>> prove("4x4").proof.argument
    'too-many-pieces'
    """
    if by is not None:
        return _by_theorem(by, board, engine, False, None, options)
    return _answer(prepare_any(board, options), engine)
