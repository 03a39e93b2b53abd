"""The document of any verb, as a result that shows itself."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar

from ktsat.core.board import Name
from ktsat.core.choices import TOUR_STATUSES, Status
from ktsat.core.graph import MoveGraph
from ktsat.core.instructions import rules_of
from ktsat.core.problem import Problem, describe, fixed_steps
from ktsat.core.result import Posed, Result, status_of
from ktsat.core.secondhand import Secondhand
from ktsat.core.showing import (
    LessonStep,
    Mask,
    Passage,
    Scene,
    Sheet,
    StatusAndBoard,
    StepGrid,
    Walkthrough,
    path_through,
    puzzle_passages,
)
from ktsat.core.words import counted, with_article


@dataclass(frozen=True, kw_only=True, repr=False)
class Loaded(Secondhand):
    """Its attributes are as they were stored. Its headline says only what its tour or proof bears out."""

    _SPEAKER: ClassVar[str] = "The document"

    summary: str | None = None
    difficulty: str | None = None  # Only a puzzle has one.
    steps: tuple[LessonStep, ...] = ()  # Only a lesson has these.
    _figures_are_ours: bool = False  # They were made from the proof, as the document had none.
    _verb_keys: dict[str, Any] = field(default_factory=dict, compare=False)  # They are stored again.
    _before_repair: Problem | None = None  # Where there is one, `problem` is the question after it.

    def _has_a_witness(self) -> bool:
        if self.tour is not None and self.tour.problem != self.problem:
            return False
        # A document may call a full tour partial, and one that `check` wrote calls any answer valid.
        if self.status == Status.VALID or (self.status == Status.PARTIAL and self.tour is not None):
            return self._bare_answer()._has_a_witness()
        return super()._has_a_witness()

    def _said(self) -> Mapping[str, Any]:
        return self._verb_keys | {"difficulty": self.difficulty}

    def _bare_answer(self) -> Result:
        """What its tour or proof comes to, whatever the document calls it."""
        status = self.status
        if self.tour is not None:
            status = status_of(self.tour)
        elif self.proof is not None or self.certificate is not None:
            status = Status.IMPOSSIBLE
        return Result(
            problem=self.problem,
            status=status,
            tour=self.tour,
            proof=self.proof,
            certificate=self.certificate,
        )

    def _needs_a_witness(self) -> bool:
        return False  # Without one, its headline says that nothing is verified.

    @property
    def _is_unverified(self) -> bool:
        """Whether its status claims something that nothing bears out."""
        claims_nothing = self.status in (Status.UNKNOWN, Status.POSED)
        holds_nothing = self.tour is None and self.proof is None and self.certificate is None
        return holds_nothing and not claims_nothing

    @property
    def headline(self) -> str:
        if self._is_unverified:
            return "Not verified: the document holds no tour and no proof."
        if self.status == Status.POSED:
            return Posed(problem=self.problem, status=Status.POSED).headline
        if self.difficulty is not None and self.tour is not None:
            question = describe(self.problem.replace(start=None, end=None, clues=()))
            given = counted(len(fixed_steps(self.problem)), "given step")
            return f"Puzzle: find {with_article(question)} that fits {given}."
        return self._bare_answer().headline

    def _their_words(self) -> str:
        claim = self.summary
        if not claim and self._is_unverified and self.status in (Status.IMPOSSIBLE, *TOUR_STATUSES):
            claim = self._bare_answer().headline
        if claim in (self.headline, self.reason):
            claim = None  # It is said already.
        return " ".join(words for words in (claim, self.reason) if words)

    def _remark(self) -> str | None:
        if self.steps:
            return f"{self._SPEAKER} supplied the steps, notes, marks and captions, which are not verified."
        if self._figures_are_ours:
            return None
        return super()._remark()

    def _body(self, verbose: bool) -> Iterator[Passage]:
        if self.tour is None and not self.steps and self.difficulty is None:
            yield from super()._body(verbose)
            return
        yield from self._hearsay()
        if self.steps:
            yield Walkthrough(self.problem.board, self.steps, self.figures, draws_each_step=verbose)
        if self.difficulty is not None:
            yield from puzzle_passages(self.problem, self.tour, verbose)
        elif self.tour is not None:
            yield StepGrid(self.tour, lists_moves=verbose, removed=self._marked_holes())
        else:
            yield StepGrid(path_through(self.problem, self.steps))

    def _marked_holes(self) -> tuple[Name, ...]:
        """The squares that a repair removed."""
        marked = (square for figure in self.figures for mark in figure.marks for square in mark.squares)
        return tuple(square for square in marked if square not in self.problem.board)

    def _scene(self) -> Scene:
        scene = replace(super()._scene(), steps=self.steps)
        if self.difficulty is not None:
            words = "\n".join([" ".join(rules_of(self.problem)), *self._hearsay()])
            return replace(scene, reason=words, path=None, path_closes=False)
        if self.tour is None and self.steps:
            return replace(scene, path=path_through(self.problem, self.steps).cells)
        return scene

    def _sheet(self) -> Sheet:
        if self.difficulty is not None:
            return Mask(self.problem)
        if self._is_unverified:
            return StatusAndBoard(Status.UNKNOWN, self.problem.board)
        return super()._sheet()

    def _stored_problem(self) -> Problem:
        return self.problem if self._before_repair is None else self._before_repair

    def _stored(self) -> dict[str, Any]:
        steps = [self._stored_step(step) for step in self.steps]
        return {"summary": self.summary, "difficulty": self.difficulty, "steps": steps} | self._verb_keys

    def _stored_step(self, step: LessonStep) -> dict[str, Any]:
        graph = self.problem.graph
        onward = [[*_stored_place(place, graph), moves] for *place, moves in step.onward]
        return {"square": graph.stored(step.square), "why": step.why, "onward": onward}


def _stored_place(place: list[Any], graph: MoveGraph) -> list[Any]:
    """A square's coordinates are stored as they are. A graph's node has its name there."""
    return [graph.stored(place[0])] if len(place) == 1 else place
