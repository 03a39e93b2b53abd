"""From a question to a verified result: a tour, a "no" with its reason, or "unknown"."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from dataclasses import replace

from ktsat.core.certificate import Certificate, Certification
from ktsat.core.choices import EngineChoice, Evidence, Status, choose
from ktsat.core.graph import MoveGraph
from ktsat.core.problem import Problem
from ktsat.core.result import Result, stats_of, with_advice
from ktsat.core.words import listed
from ktsat.runtime.budget import Budget
from ktsat.runtime.errors import InputError, Undecided, why_undecided
from ktsat.runtime.memory import collector_paused
from ktsat.solver.engine import Certified, NotYet, Outcome, Refuted, Toured
from ktsat.solver.portfolio import quick_tour, search
from ktsat.verifier.gate import result_of, verified_certificate, verified_proof, verified_tour

SUGGEST_UP_TO = 1000  # Squares. On more, finding a nearby question that has a tour would delay a "no".


def settle(problem: Problem, budget: Budget, engine: str = EngineChoice.AUTO) -> Result:
    """As `decide`, but a "no" also names a nearby question that has a tour, or gets its certificate."""
    choice = choose(EngineChoice, "engine", engine)
    result = decide(problem, budget, choice)
    if result.status is not Status.IMPOSSIBLE:
        return result
    if result.proof:
        result = _with_suggestion(result, budget)
    else:
        from ktsat.solver.certifier import with_certificate

        result = with_certificate(result, budget)
    result.stats.update(stats_of(result.stats["engine"], budget))
    return result


def decide(
    problem: Problem,
    budget: Budget,
    choice: EngineChoice = EngineChoice.AUTO,
    *,
    effort: int | None = None,
) -> Result:
    """A tour, a "no", or "unknown".

    It looks for no certificate, so a "no" that hangs on the rules may be only the solver's word.
    """
    try:
        with collector_paused(len(problem.board)):
            answer, engine = search(problem.instance, budget, effort, choice=choice)
            result = _verified(problem, answer, budget)
    except (Undecided, MemoryError) as stop:
        stats = stats_of(choice, budget)
        return Result(problem=problem, status=Status.UNKNOWN, reason=why_undecided(stop), stats=stats)
    result.stats.update(stats_of("prover" if isinstance(answer, Refuted) else engine, budget))
    return result


def _verified(problem: Problem, answer: Outcome, budget: Budget) -> Result:
    if isinstance(answer, Toured):
        return Result(problem=problem, status=Status.FOUND, tour=verified_tour(problem, answer.order, budget))
    if isinstance(answer, Refuted):
        from ktsat.solver.explain.reasons import explain  # A tour has no need of it.

        proof = verified_proof(problem, answer.steps, budget)
        return result_of(proof, explain(problem.instance, proof.steps, budget))
    if isinstance(answer, NotYet):
        raise Undecided("A short search does not settle it.")
    if isinstance(answer, Certified):
        return _certified(problem, answer.certification, budget)
    asked = "rules" if problem.custom_rules else listed(rule.noun() for rule in problem.rules)
    return Result(
        problem=problem,
        status=Status.IMPOSSIBLE,
        evidence=Evidence.SOLVER,
        reason=denial_of(asked, problem.graph),
    )


def _certified(problem: Problem, found: Certification, budget: Budget) -> Result:
    """The "no" stands even if its certificate cannot be checked to the end."""
    no = Result(
        problem=problem,
        status=Status.IMPOSSIBLE,
        evidence=Evidence.SOLVER,
        reason=found.reason,
        figures=found.figures,
    )
    with contextlib.suppress(InputError, Undecided, MemoryError):
        return replace(no, certificate=verified_certificate(Certificate(problem, found.data), budget))
    return no


def denial_of(rules: str, graph: MoveGraph) -> str:
    return f"The solver finds no tour with the {rules} asked for, though the {graph.whole} has one without."


def _with_suggestion(result: Result, budget: Budget) -> Result:
    """End the reason with the nearest question that has a tour, if one comes easily."""
    problem = result.problem
    if len(problem.board) > SUGGEST_UP_TO or not problem.instance.is_plain or problem.goal:
        return result
    with contextlib.suppress(Undecided):
        for nearby, words in _nearby_questions(problem):
            order = quick_tour(nearby.instance, budget.part(seed=0, quiet=True))
            if order is not None:
                start = problem.graph.label(verified_tour(nearby, order)[0])
                return with_advice(result, words.format(start=start))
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
