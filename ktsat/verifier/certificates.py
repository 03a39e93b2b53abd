"""Finding the first fault of a certificate, by its stand-alone checker."""

from __future__ import annotations

from ktsat.certificate_checker import BadInput, Fault, Question, Square, check_certificate, check_hint
from ktsat.core.certificate import Certificate
from ktsat.core.problem import Problem
from ktsat.core.tour import Tour
from ktsat.formats.document import problem_fields
from ktsat.runtime.budget import Budget
from ktsat.runtime.errors import InputError

_PULSES_A_REPORT = 1 << 10


class TimedQuestion(Question):
    """The checker's question, with an eye on the clock."""

    stage = "checking the certificate"

    def __init__(self, problem: Problem, budget: Budget) -> None:
        self.graph, self.budget = problem.graph, budget
        self.pulses = 0
        super().__init__(problem_fields(problem))

    def squares_of(self, tour: Tour | None) -> list[Square] | None:
        """A tour as the checker knows it."""
        return None if tour is None else [self.named(self.graph.stored(name)) for name in tour]

    def pulse(self) -> None:
        self.pulses += 1
        if self.pulses % _PULSES_A_REPORT == 0:
            self.budget.report(self.stage)


def certificate_fault(claim: Certificate, budget: Budget | None = None) -> str | None:
    """The first thing that keeps it from showing what it says. Past the checker's limits it raises `InputError`."""
    try:
        question = TimedQuestion(claim.problem, budget or Budget())
        check_certificate(question, claim.data, question.squares_of(claim.only))
        if claim.lost_after is not None:
            check_hint(question, claim.data, claim.lost_after)
    except Fault as fault:
        return str(fault)
    except BadInput as error:
        raise InputError(str(error)) from None
    return None
