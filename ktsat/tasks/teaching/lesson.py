"""A method's steps, and how it ended."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from ktsat.core.budget import Budget
from ktsat.core.display import player_frame
from ktsat.core.figure import Figure
from ktsat.core.legacy import tour_through
from ktsat.core.problem import Problem, describe
from ktsat.core.result import Result, stats_of
from ktsat.core.showing import LessonStep
from ktsat.solving.deciding import decide
from ktsat.verifying.gate import verified_tour
from ktsat.verifying.tours import tour_fault

_NAMES = {"warnsdorff": "Warnsdorff's rule", "diamonds": "Diamonds and squares"}


@dataclass(frozen=True, kw_only=True, repr=False)
class Lesson(Result):
    """If the method got stuck, there is no `tour`, and `tour_exists` says whether the question has one anyway."""

    method: str
    steps: tuple[LessonStep, ...] = field(default=())
    tour_exists: bool | None = None

    @property
    def headline(self) -> str:
        if self.tour is not None:
            return f"{_NAMES[self.method]} finds {'a' if self.problem.closed else 'an'} {describe(self.problem)}."
        if len(self.steps) == len(self.problem.board):
            return f"{_NAMES[self.method]} finds a tour, but not the one asked for."
        return f"{_NAMES[self.method]} gets stuck after {len(self.steps):,} of {len(self.problem.board):,} squares."

    def _repr_html_(self) -> str | None:
        return player_frame(self) if len(self.steps) <= 400 else None

    def _stored(self) -> dict[str, Any]:
        return {
            "summary": self.headline,
            "method": self.method,
            "steps": self.steps,
            "tour_exists": self.tour_exists,
        }


def conclude(
    problem: Problem, method: str, steps: list[LessonStep], budget: Budget, figures: tuple[Figure, ...] = ()
) -> Lesson:
    tour = tour_through(problem, (step.square for step in steps))
    common: dict[str, Any] = {"problem": problem, "method": method, "steps": tuple(steps), "figures": figures}
    if not (fault := tour_fault(problem.instance, tour.cells)):
        return Lesson(
            status="found",
            evidence="checked",
            tour=verified_tour(problem, tour.cells),
            tour_exists=True,
            stats=stats_of(method, budget),
            **common,
        )
    # A method's failure says nothing about the board, so ask.
    truth = decide(problem, budget)
    reason = f"It visits every square, but {fault}. " if len(steps) == len(problem.board) else ""
    reason += {
        "found": "A tour exists all the same: the method missed it.",
        "impossible": "No method could do better: there is no such tour, and ktsat solve says why.",
        "unknown": "Whether a tour exists anyway is undecided.",
    }[truth.status]
    if truth.status == "impossible":
        common |= {
            "status": "impossible",
            "evidence": truth.evidence,
            "proof": truth.proof,
            "tour_exists": False,
        }
    else:
        common |= {"status": "unknown", "tour_exists": truth.status == "found" or None}
    return Lesson(reason=reason, stats=stats_of(method, budget), **common)
