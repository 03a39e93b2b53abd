"""The searches that a plan asks for. Each is a small value, which any process can carry out."""

from __future__ import annotations

import contextlib
from dataclasses import dataclass, field
from typing import ClassVar, NamedTuple

from ktsat.core.problem import Problem
from ktsat.formats.sizes import full_board
from ktsat.runtime.budget import Budget
from ktsat.runtime.errors import Undecided
from ktsat.solver.engine import Refuted, Toured
from ktsat.solver.portfolio import search
from ktsat.theorem_checker import BadInput, Fault
from ktsat.verbs.theorem.corner_hooks import find_base, find_extender
from ktsat.verbs.theorem.findings import Extender, Finding, Growth, Subject, checked, unnumbered
from ktsat.verbs.theorem.hooks import Missing, Stored, stored_path
from ktsat.verbs.theorem.periodic import periodic_parts
from ktsat.verbs.theorem.strips import settle_row

_FIRST_TURNS = 2  # Of each engine at one board. Each effort adds one.

Outcome = list[Finding] | Extender | Missing


class Terms(NamedTuple):
    """What all the jobs of a round share."""

    subject: Subject
    effort: int
    seed: int


@dataclass(frozen=True)
class Job:
    rows: int
    cols: int

    @property
    def name(self) -> str:
        """How an unfinished file says that it was tried."""
        return f"{type(self).__name__} {self.rows}x{self.cols}"

    def search(self, subject: Subject, budget: Budget, effort: int) -> Outcome:
        raise NotImplementedError


@dataclass(frozen=True)
class FindExtender(Job):
    """A block with the corner hook."""

    takes_corner: ClassVar[bool] = False

    def search(self, subject: Subject, budget: Budget, effort: int) -> Outcome:
        found = find_extender(
            subject.leap, self.rows, self.cols, budget, takes_corner=self.takes_corner, effort=effort
        )
        return found if isinstance(found, Missing) else Extender.of(found)


@dataclass(frozen=True)
class FindStackable(FindExtender):
    """Such a block that a square one can make taller."""

    takes_corner = True


@dataclass(frozen=True)
class FindBase(Job):
    """A tour that has the hooks of these extenders."""

    growth: Growth

    def search(self, subject: Subject, budget: Budget, effort: int) -> Outcome:
        wider, taller, _ = self.growth
        found = find_base(
            subject.leap,
            subject.closed,
            self.rows,
            self.cols,
            budget,
            wider=wider.stored() if wider else None,
            taller=taller.stored() if taller else None,
            effort=effort,
        )
        return found if isinstance(found, Missing) else [_grown(subject, found, self.growth)]


@dataclass(frozen=True)
class Decide(Job):
    """A tour or a proof for one board. The tour is given the extenders if it happens to have their hooks."""

    growth: Growth = field(default_factory=Growth, compare=False)

    def search(self, subject: Subject, budget: Budget, effort: int) -> Outcome:
        problem = Problem(full_board((self.rows, self.cols)), piece=subject.leap, closed=subject.closed)
        # The theorem's checker verifies it.
        answer, _ = search(problem.instance, budget, _FIRST_TURNS + effort)
        size = {"rows": self.rows, "cols": self.cols}
        if isinstance(answer, Toured):
            path = stored_path(subject.leap, list(problem.graph.names(answer.order)))
            return [_grown(subject, {"by": "tour", **size, "path": path}, self.growth)]
        if isinstance(answer, Refuted):
            return [checked(subject, {"by": "proof", **size, "proof": answer.steps})]
        return Missing.NOT_FOUND


@dataclass(frozen=True)
class WeighRow(Job):
    """Periodic weighings for a row, from a long board of it that has no tour."""

    def search(self, subject: Subject, budget: Budget, effort: int) -> Outcome:
        parts = periodic_parts(subject.leap, subject.closed, self.rows, self.cols, budget)
        return [checked(subject, part) for part in parts]


@dataclass(frozen=True)
class TourRow(Job):
    """Extenders with hooks of their own, and bases among these lengths, where the corner hook fails."""

    lengths: tuple[int, ...] = field(compare=False)

    def search(self, subject: Subject, budget: Budget, effort: int) -> Outcome:
        found = settle_row(subject.leap, subject.closed, self.rows, list(self.lengths), budget, effort=effort)
        return [checked(subject, *unnumbered(part, found.extenders)) for part in found.parts]


def _grown(subject: Subject, tour: Stored, growth: Growth) -> Finding:
    """The tour, with as many of the extenders as fit it."""
    for fewer in (growth, Growth(growth.wider)):
        with contextlib.suppress(Fault):
            return checked(subject, tour, fewer)
    return checked(subject, tour)


def carry_out(job: Job, terms: Terms, time_limit: float) -> Outcome:
    """What a worker does. A search that is cut short has found nothing, which says nothing of the board."""
    # A search that strayed is likelier to succeed on another course than on the same one for longer.
    budget = Budget(time_limit, terms.seed + terms.effort - 1, workers=1)
    try:
        return job.search(terms.subject, budget, terms.effort)
    except (Undecided, MemoryError):
        return Missing.NOT_FOUND
    except BadInput:  # What it found is past a limit of the checker.
        return Missing.NONE
