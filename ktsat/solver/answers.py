"""From a problem to a verified result."""

from __future__ import annotations

import contextlib
from dataclasses import replace
from typing import TYPE_CHECKING

from ktsat.core.board import Array
from ktsat.core.certificate import Certificate, Certification
from ktsat.core.choices import EngineChoice, Evidence, Status
from ktsat.core.graph import MoveGraph
from ktsat.core.instance import Instance
from ktsat.core.problem import Problem
from ktsat.core.result import Result, stats_of
from ktsat.core.rules.custom import CustomRules
from ktsat.core.words import listed
from ktsat.runtime.budget import Budget
from ktsat.runtime.errors import InputError, Undecided, why_undecided
from ktsat.runtime.memory import collector_paused
from ktsat.solver import thresholds
from ktsat.solver.dense_clues.engine import STEPS, head_start
from ktsat.solver.engine import Answer, Certified, Job, Refuted, Toured
from ktsat.solver.magic.engine import SUMS, ruled_out_by_sums
from ktsat.solver.portfolio import schedule, symmetric_answer
from ktsat.solver.proofs.asked import with_asked_moves
from ktsat.verifier.gate import verified_certificate, verified_no, verified_tour

if TYPE_CHECKING:
    from ktsat.solver.cpsat.model import TourModel


def decide(
    problem: Problem, budget: Budget, choice: EngineChoice = EngineChoice.AUTO, model: TourModel | None = None
) -> Result:
    """A tour, a "no", or "unknown". With a `model`, the tour must be one of its solutions.

    It looks for no certificate, so a "no" that hangs on the rules may be only the solver's word.
    """
    try:
        with collector_paused(len(problem.board) > thresholds.PAUSE_COLLECTOR_ABOVE):
            answer, engine = answer_of(problem.instance, budget, choice, model)
            result = _verified(problem, answer, budget, model is not None)
    except (Undecided, MemoryError) as stop:
        stats = stats_of(choice, budget)
        return Result(problem=problem, status=Status.UNKNOWN, reason=why_undecided(stop), stats=stats)
    result.stats.update(stats_of("prover" if isinstance(answer, Refuted) else engine, budget))
    return result


def answer_of(
    instance: Instance,
    budget: Budget,
    choice: EngineChoice = EngineChoice.AUTO,
    model: TourModel | None = None,
) -> tuple[Answer, str]:
    """First the plain question: a "no" then has a proof, and a tour is a lead for the engines of other rules.

    Only a dense puzzle is tried before that, as it is mostly solved sooner than its bare board is toured.
    So is a symmetric question, which has no use for a lead. And a large board is not toured only to learn
    that its lines cannot have magic sums.
    """
    if model is None:
        if instance.size > thresholds.MODEL_FIRST_UP_TO:
            certified = ruled_out_by_sums(Job(instance, budget, choice))
            if certified is not None:
                return certified, SUMS.name
        solution = head_start(Job(instance, budget, choice))
        if solution is not None:
            return Toured(solution), STEPS.name
        if early := symmetric_answer(Job(replace(instance, goal=None), budget, choice)):
            return early
    answer, engine = schedule(Job(instance.plain(), budget, choice))
    if not isinstance(answer, Toured):
        return answer, engine
    if model is not None:
        return schedule(_job_of(model, budget))
    if not instance.is_plain:
        return schedule(Job(replace(instance, goal=None), budget, choice, lead=answer.order))
    return answer, engine


def order_by_model(model: TourModel, budget: Budget) -> Array | None:
    """A solution of this very model, or None if CP-SAT says that it has none."""
    answer, _ = schedule(_job_of(model, budget))
    return answer.order if isinstance(answer, Toured) else None


def _job_of(model: TourModel, budget: Budget) -> Job:
    # Whatever was added to the model is a rule that only CP-SAT takes.
    instance = replace(model.instance, rules=(*model.instance.rules, CustomRules()))
    return Job(instance, budget, EngineChoice.CPSAT, model=model)


def _verified(problem: Problem, answer: Answer, budget: Budget, from_a_model: bool) -> Result:
    if isinstance(answer, Toured):
        return Result(problem=problem, status=Status.FOUND, tour=verified_tour(problem, answer.order, budget))
    if isinstance(answer, Refuted):
        return verified_no(problem, with_asked_moves(problem.instance, answer.refutation, budget), budget)
    if isinstance(answer, Certified):
        return _certified(problem, answer.certification, budget)
    if from_a_model:
        problem = problem.replace(custom_rules=True)
    asked = "rules" if from_a_model else listed(rule.noun() for rule in problem.rules)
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
