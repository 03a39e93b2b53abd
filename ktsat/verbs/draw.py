"""`draw`: a saved answer, a numbered grid or a mask, opened in order to show it."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import islice, pairwise
from typing import Any, ClassVar, Unpack, cast

from ktsat.core.board import Name
from ktsat.core.choices import TOUR_STATUSES, Status
from ktsat.core.display import Drawable
from ktsat.core.figure import Figure, Mark
from ktsat.core.graph import MoveGraph
from ktsat.core.graph_board import GraphBoard, is_network
from ktsat.core.instructions import rules_of
from ktsat.core.problem import Problem, describe, fixed_steps
from ktsat.core.proof import Proof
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
from ktsat.core.tour import Tour
from ktsat.core.words import counted, printable, with_article
from ktsat.formats import files
from ktsat.formats.document import figures_from, problem_from, theorem_in, verb_keys_from
from ktsat.formats.reading import (
    Documents,
    Found,
    Graphs,
    ReadOptions,
    SeveralGraphs,
    Source,
    Wanted,
    as_problem,
    understand,
)
from ktsat.formats.tours import tours_of_value
from ktsat.formats.written import Asked
from ktsat.render.scene import as_result
from ktsat.runtime.budget import Budget
from ktsat.runtime.errors import InputError
from ktsat.verbs.check import content_of, what_is_asked
from ktsat.verifier.documents import judge_document, judge_value
from ktsat.verifier.judging import judge_written
from ktsat.verifier.other_boards import in_the_names_of
from ktsat.verifier.verdict import Verdict

_BEFORE_A_POINT = re.compile(r"\n(?=\d\d?\. )")  # A numbered point of a caption keeps its own line.


def draw(
    path: files.PathLike | Drawable | Iterable[Any],
    board: Source | None = None,
    **options: Unpack[ReadOptions],
) -> Result:
    """Open a ktsat document, a tour, a mask or a graph file, as a result that shows itself and can be saved.

    A tour, proof or certificate is verified first, as by `check`. The headline says only what was verified.
    A document's own words are shown as a quotation, and its marks and captions with a remark that they are
    not verified.

    Args:
        path: The file or its text; a result, tour, proof, problem, board or NetworkX graph; or a tour as a
            list or array, as `check` takes it.
        board: A question that the tour or proof must also answer: a size, a mask, a `Board`, a graph
            or a `Problem`.
        **options: The keywords of the question, and those for reading a file.

    Returns:
        A result. That of a document has the `status` and `reason` that were stored, and its `evidence` is
        `"checked"` only if it holds a tour, proof or certificate. That of a mask has the status `"posed"`.
        The file of a theorem is verified, and gives a `Theorem`.

    Raises:
        InputError: The file cannot be read, holds several tours, or holds a tour, proof or certificate that
            is false or answers another question.
    """
    asked = what_is_asked(board, None, options)
    if isinstance(path, Result | Tour | Proof):
        if asked.problem is not None or asked.keywords:
            _unless_faulty(judge_value(path, asked))
        return as_result(path)
    if isinstance(path, Drawable) or (is_network(path) and board is None):
        return _posed_value(path, asked)
    if isinstance(path, str | os.PathLike):
        with content_of(path, options, asked) as content:
            return _shown(understand(content, options, Wanted.EITHER, asked), asked)
    if isinstance(path, dict):
        return _from_json(path, asked)
    return _shown(tours_of_value(path, options, asked), asked)


def _posed_value(value: Any, asked: Asked) -> Result:
    if asked.problem is not None:
        raise InputError(
            "this is a board or a question, and holds no answer to hold against another: give one"
        )
    if isinstance(value, Drawable) and not asked.keywords:
        return as_result(value)
    return as_result(as_problem(value, asked.keywords))


def _shown(found: Found, asked: Asked) -> Result:
    if isinstance(found, Documents):
        return _from_json(found.only(), asked)
    if isinstance(found, Graphs):
        raise SeveralGraphs(found)
    if isinstance(found, Problem):
        return as_result(found)
    tour = _unless_faulty(judge_written(found)).tour
    if tour is None:
        raise InputError("there are several tours here: draw takes one at a time")
    return as_result(tour)


def _from_json(document: Any, asked: Asked) -> Result:
    if theorem := theorem_in(document):
        from ktsat.verbs.theorem.statement import opened_theorem

        return opened_theorem(theorem, asked)
    return _from_document(document, _unless_faulty(judge_document(document, asked)), asked)


def _unless_faulty(verdict: Verdict) -> Verdict:
    if verdict.status == Status.FAULTY:
        raise InputError(f"it does not hold. {verdict.headline}")
    return verdict


def _from_document(document: dict[str, Any], verdict: Verdict, asked: Asked) -> Loaded:
    """The tour and the proof are the verdict's, which carry none of the document's words."""
    figures: tuple[Figure, ...] = ()
    # A repair's figure marks what is gone, and unlike a square, a node leaves no hole to mark.
    if not (_status(document) == Status.REPAIRED and isinstance(verdict.problem.board, GraphBoard)):
        figures = tuple(map(_on_one_line, figures_from(document, verdict.problem)))
    ours: tuple[Figure, ...] = ()
    if not figures and verdict.proof is not None and "steps" not in document:
        ours = _figures_of(verdict.proof)
    before_repair = None
    if _status(document) == Status.REPAIRED and verdict.tour is not None:
        before_repair = in_the_names_of(asked.problem, problem_from(document))
    verb_keys = verb_keys_from(document) | verdict._witnesses
    return Loaded(
        problem=verdict.problem,
        status=_status(document),
        tour=verdict.tour,
        proof=verdict.proof,
        certificate=verdict.certificate,
        reason=_text(document, "reason"),
        figures=figures or ours,
        summary=_text(document, "summary"),
        difficulty=_text(document, "difficulty"),
        steps=_lesson_steps(document, verdict.problem),
        _figures_are_ours=bool(ours),
        _verb_keys=verb_keys,
        _before_repair=before_repair,
    )


def _text(document: dict[str, Any], key: str) -> str | None:
    value = document.get(key)
    return value if isinstance(value, str) else None


def _status(document: dict[str, Any]) -> Status:
    word = _text(document, "status") or Status.UNKNOWN
    try:
        return Status(word)
    except ValueError:
        return cast(Status, word)  # A word that this release does not know stays as it was stored.


def _on_one_line(figure: Figure) -> Figure:
    """The figure, with nothing but printable characters in its words."""
    caption = "\n".join(map(printable, _BEFORE_A_POINT.split(figure.caption)))
    marks = (Mark(printable(mark.symbol), printable(mark.meaning), mark.squares) for mark in figure.marks)
    return replace(figure, marks=tuple(marks), caption=caption, moves_are=printable(figure.moves_are))


def _lesson_steps(document: dict[str, Any], problem: Problem) -> tuple[LessonStep, ...]:
    malformed = InputError("the document's steps are malformed")
    try:
        steps = tuple(_lesson_step(stored, problem.graph) for stored in document.get("steps") or ())
    except (TypeError, ValueError, KeyError, OverflowError):
        raise malformed from None
    if any(step.square not in problem.neighbours(before.square) for before, step in pairwise(steps)):
        raise malformed
    return steps


def _lesson_step(stored: dict[str, Any], graph: MoveGraph) -> LessonStep:
    onward = tuple(_onward(place, moves, graph) for *place, moves in stored["onward"])
    return LessonStep(graph.from_stored(stored["square"]), printable(str(stored["why"])), onward)


def _onward(place: list[Any], moves: Any, graph: MoveGraph) -> tuple[Any, ...]:
    """A square is spread out before its count of moves. A graph's node stays whole."""
    name = graph.from_coordinates(place)
    if len(place) == 1:
        return name, int(moves)
    return *name, int(moves)


def _figures_of(proof: Proof) -> tuple[Figure, ...]:
    """Figures for a proof from elsewhere, which comes without any."""
    from ktsat.solver.explain.bare_weights import CASES_SHOWN, weights_figure
    from ktsat.solver.explain.stored_proof import cases_of

    cases = cases_of(proof.problem.instance, proof.steps, Budget())
    return tuple(weights_figure(case, []) for case in islice(cases, CASES_SHOWN))


# The document of any verb, as a result that shows itself.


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
