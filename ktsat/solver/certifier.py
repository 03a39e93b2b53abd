"""Giving a certificate to a claim that hangs on a question's rules, or saying why it has none."""

from __future__ import annotations

import contextlib
import threading
from collections.abc import Iterator
from dataclasses import dataclass, replace

from ktsat.certificate_checker import BadInput, Case, by_no_way
from ktsat.core.certificate import Certificate, Certification
from ktsat.core.choices import Evidence
from ktsat.core.figure import Figure
from ktsat.core.problem import Problem
from ktsat.core.result import Result
from ktsat.core.tour import Tour
from ktsat.runtime.budget import Budget
from ktsat.runtime.errors import InputError, Undecided
from ktsat.solver.certificates.cases import by_cases
from ktsat.solver.certificates.clashes import glaring_clash
from ktsat.solver.certificates.hall_violators import (
    MOST_NODES,
    SHORT_STRETCH,
    crowd_certification,
    find_crowd,
)
from ktsat.solver.certificates.tight_cuts import tight_cut
from ktsat.solver.remainder import by_remainder
from ktsat.verifier.certificates import TimedQuestion
from ktsat.verifier.gate import verified_certificate

_NOTICE_AFTER = 1.0  # Seconds of certifying.


@dataclass(frozen=True)
class Backing:
    """A checked certificate with its words, or else the words for why there is none."""

    certificate: Certificate | None
    reason: str
    figures: tuple[Figure, ...] = ()


def certify(problem: Problem, budget: Budget, only: Tour | None = None) -> Certification:
    """What shows that there is no tour, or none but `only`. That must be known to be so.

    Raises `BadInput` past a limit or for a rule that the checker does not know, and `Undecided`.
    """
    if problem.instance.may_miss_nodes:
        return _no_way(problem, budget)
    if only is None and (found := _plain_reason(problem, budget)):
        return found
    if problem.custom_rules:
        raise BadInput("the checker does not know your own constraints")
    return by_cases(problem, budget, only)


def _no_way(problem: Problem, budget: Budget) -> Certification:
    """For a goal that lets a path miss squares. All other arguments count on a full tour."""
    question = TimedQuestion(problem, budget)
    whole, squares, moves = problem.graph.whole, f"{problem.graph.noun}s", f"{problem.graph.move_noun}s"
    if not by_no_way(Case(question, question.given, None), {}):
        raise BadInput(
            f"it is a claim about the best path, and the {whole}'s connections alone do not show it"
        )
    if not problem.closed:
        reason = f"No {moves} join the given {squares}."
    elif question.given:
        reason = f"No loop passes through the given {squares}, whichever others are left out."
    else:
        reason = f"The {moves} on this {whole} form no loop at all, whichever {squares} are left out."
    return Certification({"cases": [{"by": "no-way"}]}, reason)


def _plain_reason(problem: Problem, budget: Budget) -> Certification | None:
    """One that a person can follow."""
    instance = problem.instance
    if not instance.given_steps():
        return None
    if found := glaring_clash(instance, budget):
        return found
    for longest in (SHORT_STRETCH, instance.size):
        if crowd := find_crowd(instance, budget, longest, MOST_NODES):
            return crowd_certification(instance, crowd, budget)
    return by_remainder(problem, budget) or tight_cut(instance, budget)


def backing_of(
    problem: Problem,
    budget: Budget,
    only: Tour | None = None,
    *,
    lost_after: int | None = None,
    by_way_of: Problem | None = None,
) -> Backing:
    """The claim is never lost here. For a hint, `by_way_of` is the question with only the steps to lean on."""
    claim = "there is no tour" if only is None else "there is only one tour"
    try:
        with _notice_after_a_second(budget, f"{claim}; looking for a certificate of that"):
            found = certify(by_way_of or problem, budget, only)
            if by_way_of is not None:
                steps = [step for step, _ in by_way_of.instance.given_steps()]
                found = replace(found, data={"steps": steps} | found.data)
            certificate = verified_certificate(Certificate(problem, found.data, only, lost_after), budget)
            return Backing(certificate, found.reason, found.figures)
    except (BadInput, InputError) as limit:
        return Backing(None, f"There is no certificate: {limit}.")
    except Undecided:
        return Backing(None, "There is no certificate: the time limit ran out before one was ready.")
    except MemoryError:
        return Backing(None, "There is no certificate: memory ran out before one was ready.")


def with_certificate(result: Result, budget: Budget) -> Result:
    """If it is a "no" on the solver's word: the same with a certificate, or with why there is none."""
    if result.evidence is not Evidence.SOLVER:
        return result
    backing = backing_of(result.problem, budget)
    if backing.certificate is None:
        return replace(result, reason=f"{result.reason} {backing.reason}")
    return replace(result, certificate=backing.certificate, reason=backing.reason, figures=backing.figures)


def words_on_uniqueness(backing: Backing) -> str:
    """That "it is the only one" has a certificate, or why it has none."""
    if backing.certificate is None:
        return backing.reason
    return "The certificate of that was checked."


@contextlib.contextmanager
def _notice_after_a_second(budget: Budget, notice: str) -> Iterator[None]:
    timer = threading.Timer(_NOTICE_AFTER, budget.notify, [notice])
    timer.daemon = True
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
