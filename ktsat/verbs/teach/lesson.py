"""A method's steps, and how it ended."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ktsat.core.choices import Evidence, Method, Status
from ktsat.core.display import player_frame
from ktsat.core.explicit_graph import ExplicitGraph
from ktsat.core.figure import Figure
from ktsat.core.graph import MoveGraph
from ktsat.core.problem import Problem, describe
from ktsat.core.result import Result, stats_of
from ktsat.core.showing import LessonStep, Passage, Scene, StepGrid, Walkthrough, path_through
from ktsat.core.words import with_article
from ktsat.runtime.budget import Budget
from ktsat.runtime.dialect import as_typed
from ktsat.solver.answers import decide
from ktsat.solver.certifier import with_certificate
from ktsat.verifier.gate import verified_tour
from ktsat.verifier.tours import tour_fault

_NAMES = {Method.WARNSDORFF: "Warnsdorff's rule", Method.DIAMONDS: "Diamonds and squares"}
_PLAYER_UP_TO = 400  # Steps. A notebook shows a longer lesson as a picture.


@dataclass(frozen=True, kw_only=True, repr=False)
class Lesson(Result):
    """If the method got stuck, there is no `tour`, and `tour_exists` says whether the question has one anyway."""

    method: Method
    steps: tuple[LessonStep, ...] = ()
    tour_exists: bool | None = None

    @property
    def headline(self) -> str:
        name, squares = _NAMES[self.method], len(self.problem.board)
        if self.tour is not None:
            return f"{name} finds {with_article(describe(self.problem))}."
        if len(self.steps) == squares:
            return f"{name} finds a tour, but not the one asked for."
        return f"{name} gets stuck after {len(self.steps):,} of {squares:,} {self.problem.graph.noun}s."

    def _repr_html_(self) -> str | None:
        return player_frame(self) if len(self.steps) <= _PLAYER_UP_TO else None

    def _passages(self, verbose: bool) -> Iterator[Passage]:
        if self.problem.reading:
            yield self.problem.reading
        yield Walkthrough(self.problem.board, self.steps, self.figures, draws_each_step=verbose)
        yield self.headline
        if self.reason:
            yield self.reason
        if self.tour is not None:
            yield StepGrid(self.tour)
        elif self.steps:
            yield StepGrid(path_through(self.problem, self.steps))
        yield from self._caveat()

    def _scene(self) -> Scene:
        scene = replace(super()._scene(), steps=self.steps)
        if self.tour is None and self.steps:
            return replace(scene, path=path_through(self.problem, self.steps).cells)
        return scene

    def _stored(self) -> dict[str, Any]:
        return {
            "summary": self.headline,
            "method": self.method,
            "steps": [_stored_step(step, self.problem.graph) for step in self.steps],
            "tour_exists": self.tour_exists,
        }


def _stored_step(step: LessonStep, graph: MoveGraph) -> dict[str, Any]:
    onward: Sequence[Any] = step.onward
    if isinstance(graph, ExplicitGraph):  # A square's coordinates are stored as they are.
        onward = [[graph.stored(name), count] for name, count in onward]
    return {"square": graph.stored(step.square), "why": step.why, "onward": onward}


def conclude(
    problem: Problem,
    method: Method,
    steps: list[LessonStep],
    budget: Budget,
    figures: tuple[Figure, ...] = (),
) -> Lesson:
    """The lesson of a method that has gone as far as it can."""
    attempt = Lesson(
        problem=problem, status=Status.UNKNOWN, method=method, steps=tuple(steps), figures=figures
    )
    order = path_through(problem, steps).cells
    if fault := tour_fault(problem.instance, order):
        lesson = _failed(attempt, fault, budget)
    else:
        lesson = replace(attempt, status=Status.FOUND, tour=verified_tour(problem, order), tour_exists=True)
    return replace(lesson, stats=stats_of(method, budget))


def _failed(attempt: Lesson, fault: str, budget: Budget) -> Lesson:
    """A method's failure says nothing about the board, so the solver is asked."""
    truth = with_certificate(decide(attempt.problem, budget), budget)
    opening = ""
    if len(attempt.steps) == len(attempt.problem.board):
        opening = f"It visits every {attempt.problem.graph.noun}, but {fault}. "
    if truth.status == Status.FOUND:
        reason = opening + "A tour exists all the same: the method missed it."
        return replace(attempt, reason=reason, tour_exists=True)
    if truth.status == Status.IMPOSSIBLE:
        reason = opening + as_typed(
            "No method could do better: there is no such tour, and ktsat solve says why."
        )
        if truth.evidence is Evidence.SOLVER:
            reason += f" {truth.reason}"
        return replace(
            attempt,
            status=Status.IMPOSSIBLE,
            evidence=truth.evidence,
            proof=truth.proof,
            certificate=truth.certificate,
            reason=reason,
            tour_exists=False,
        )
    return replace(attempt, reason=opening + "Whether a tour exists anyway is undecided.")
