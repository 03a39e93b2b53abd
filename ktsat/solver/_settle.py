"""`solve`: the answer, with what a reader wants beside a "no"."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from ktsat.core.choices import EngineChoice, Status, choose
from ktsat.core.problem import Problem
from ktsat.core.result import Result, stats_of
from ktsat.runtime.budget import Budget
from ktsat.runtime.errors import Undecided
from ktsat.solver import thresholds
from ktsat.solver.answers import decide
from ktsat.solver.certificates.certifier import with_certificate
from ktsat.solver.patching.engine import quick_order
from ktsat.verifier.gate import verified_tour

if TYPE_CHECKING:
    from ktsat.solver.cpsat.model import TourModel


def settle(
    problem: Problem, budget: Budget, engine: str = EngineChoice.AUTO, *, model: TourModel | None = None
) -> Result:
    """As `decide`, but a "no" also names a nearby question that has a tour, or gets its certificate."""
    choice = choose(EngineChoice, "engine", engine)
    result = decide(problem, budget, choice, model)
    if result.status is not Status.IMPOSSIBLE:
        return result
    result = _with_suggestion(result, budget) if result.proof else with_certificate(result, budget)
    result.stats.update(stats_of(result.stats["engine"], budget))
    return result


def _with_suggestion(result: Result, budget: Budget) -> Result:
    """End the reason with the nearest question that has a tour, if one comes easily."""
    problem = result.problem
    if len(problem.board) > thresholds.SUGGEST_UP_TO or not problem.instance.is_plain or problem.goal:
        return result
    with contextlib.suppress(Undecided):
        for nearby, words in _nearby_questions(problem):
            order = quick_order(nearby.instance, budget.part(seed=0, quiet=True))
            if order is not None:
                start = problem.graph.label(verified_tour(nearby, order)[0])
                return replace(result, reason=f"{result.reason} {words.format(start=start)}")
    return result


def _nearby_questions(problem: Problem) -> Iterator[tuple[Problem, str]]:
    """The nearest first, each with what to say if it has a tour."""
    move = problem.graph.move_noun
    if problem.use:
        yield problem.replace(use=()), f"A tour exists if no {move} has to be used."
    if problem.avoid:
        yield problem.replace(avoid=()), f"A tour exists if no {move} has to be avoided."
    if problem.end is not None:
        yield problem.replace(end=None), "A tour exists that ends elsewhere."
    if problem.closed:
        yield problem.replace(closed=False), "An open tour exists."
    if problem.start is not None:
        anywhere = problem.replace(closed=False, start=None, end=None)
        if problem.closed:
            yield anywhere, "An open tour exists, such as one from {start}."
        else:
            yield anywhere, "A tour exists from another start, such as {start}."
