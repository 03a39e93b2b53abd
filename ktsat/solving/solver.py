"""From a problem to a checked result."""

from __future__ import annotations

import contextlib
import gc
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from ktsat.core.budget import Budget
from ktsat.core.choices import ENGINES, check_choice
from ktsat.core.errors import Undecided
from ktsat.core.figure import Figure
from ktsat.core.problem import Problem
from ktsat.core.proof import Proof
from ktsat.core.result import Result, stats_of
from ktsat.core.tour import Tour
from ktsat.core.words import listed, square_name
from ktsat.solving.engines import find, quick_tour
from ktsat.solving.extra_rules import tour_by_model, with_extra_rules
from ktsat.verifying.gate import verified_proof, verified_tour

if TYPE_CHECKING:
    from ktsat.solving.cpsat.model import Model

_SUGGEST_UP_TO = 1000  # Squares.
_PARING_SECONDS = 30
OUT_OF_MEMORY = "Memory ran out first. Try a smaller board, or a machine with more memory."


def settle(
    problem: Problem,
    budget: Budget,
    engine: str = "auto",
    *,
    model: Model | None = None,
    explain: bool = True,
) -> Result:
    """Answer the problem. Without `explain`, skip what only a reader needs: suggestions and clashing clues."""
    check_choice("engine", engine, ENGINES)
    try:
        with _collector_paused(len(problem.board) > 20_000):
            result = _settle(problem, budget, engine, model)
    except (Undecided, MemoryError) as stop:
        reason = str(stop) if isinstance(stop, Undecided) else OUT_OF_MEMORY
        return Result(problem=problem, status="unknown", reason=reason, stats=stats_of(engine, budget))
    if explain and result.status == "impossible":
        result = _with_suggestion(result, budget) if result.proof else _with_clash(result, budget, engine)
    return replace(result, stats=stats_of(result.stats["engine"], budget))


@contextlib.contextmanager
def _collector_paused(wanted: bool) -> Iterator[None]:
    """A large proof or model is millions of small lists and no garbage. Scanning them would double the time."""
    paused = wanted and gc.isenabled()
    if paused:
        gc.disable()
    try:
        yield
    finally:
        if paused:
            gc.enable()


def plain(problem: Problem) -> Problem:
    """The part of the question that proofs can speak of."""
    return problem.replace(clues=(), symmetry=None, goal=None, custom_rules=False)


def _settle(problem: Problem, budget: Budget, engine: str, model: Model | None) -> Result:
    outcome, name = find(plain(problem), budget, engine)
    if isinstance(outcome, Proof):
        proof = verified_proof(replace(outcome, problem=problem), budget)
        answer: dict[str, Any] = {"proof": proof, "reason": proof.reason, "figures": proof.figures}
        return Result(
            problem=problem, status="impossible", evidence="checked", stats={"engine": name}, **answer
        )
    tour: Tour | None = outcome
    if model:
        tour, name = tour_by_model(problem, budget, model), "cpsat"
    elif problem.clues or problem.symmetry:
        tour, name = with_extra_rules(problem, outcome, budget, engine)
    if tour is None:
        rule = "rules" if model else f"{problem.symmetry} symmetry" if problem.symmetry else "clues"
        reason = f"The solver finds no tour with the {rule} asked for, though the board has one without."
        problem = problem.replace(custom_rules=model is not None)
        return Result(
            problem=problem, status="impossible", evidence="solver", reason=reason, stats={"engine": name}
        )
    tour = verified_tour(problem, tour.cells, budget)
    return Result(problem=problem, status="found", evidence="checked", tour=tour, stats={"engine": name})


def _with_suggestion(result: Result, budget: Budget) -> Result:
    """End the reason with the nearest question that has a tour, if one comes easily."""
    problem = result.problem
    if len(problem.board) > _SUGGEST_UP_TO or problem != plain(problem):
        return result
    nearby = []
    if problem.end:
        nearby.append((problem.replace(end=None), "A tour exists that ends elsewhere."))
    if problem.start and not problem.closed:
        nearby.append(
            (problem.replace(start=None, end=None), "A tour exists from another start, such as {}.")
        )
    if problem.closed:
        nearby.append((problem.replace(closed=False), "An open tour exists."))
    if problem.closed and problem.start:
        nearby.append(
            (problem.replace(closed=False, start=None, end=None), "An open tour exists, such as one from {}.")
        )
    with contextlib.suppress(Undecided):
        for other, words in nearby:
            if (tour := quick_tour(other, budget.part(seed=0, quiet=True))) is not None:
                start = square_name(verified_tour(other, tour.cells)[0])
                return replace(result, reason=f"{result.reason} {words.format(start)}")
    return result


def _with_clash(result: Result, budget: Budget, engine: str) -> Result:
    """Drop every clue that the contradiction does not need."""
    problem = result.problem
    if problem.custom_rules or not problem.clues:
        return result
    clues = [(1, problem.start)] if problem.start and not (problem.closed and problem.end) else []
    clues, minimal = [*clues, *problem.clues], True
    bare = problem.replace(clues=(), start=None) if len(clues) > len(problem.clues) else problem

    # The answer stands already, so a hard question about fewer clues must not hold it up for ever.
    budget = budget.part(max(_PARING_SECONDS, 20 * budget.elapsed))

    def drop(suspects: list[Any]) -> None:
        """Halves first: few of many clues are usually to blame."""
        nonlocal clues, minimal
        rest = [clue for clue in clues if clue not in suspects]
        status = settle(bare.replace(clues=rest), budget, engine, explain=False).status
        minimal &= status != "unknown"
        if status == "impossible":
            clues = rest
        elif status == "found" and len(suspects) > 1:
            for half in np.array_split(np.arange(len(suspects)), 2):
                drop([suspects[index] for index in half])

    drop(list(clues))
    if not clues:
        return replace(
            result, reason=f"The solver finds no tour with {problem.symmetry} symmetry, whatever the clues."
        )
    names = listed((f"step {step} at {square_name(square)}" for step, square in clues), most=1000)
    reason = f"The solver finds that no tour has {names}."
    if not minimal:
        reason += " Time ran out before these clues were pared down."
    elif len(clues) > 1:
        reason += " Any fewer of these clues can be met."
    numbers = tuple((square, step) for step, square in clues)
    return replace(result, reason=reason, figures=(Figure(numbers=numbers, caption="The clues that clash."),))
