"""Opening a saved answer, a numbered grid or a mask, in order to show it."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise
from string import ascii_lowercase
from typing import Any, Unpack, cast

from ktsat.api.checking import content_of, what_is_asked
from ktsat.api.loaded import Loaded
from ktsat.core.choices import Status
from ktsat.core.display import Drawable
from ktsat.core.errors import InputError
from ktsat.core.figure import Figure, Mark
from ktsat.core.graph import MoveGraph
from ktsat.core.graph_board import GraphBoard, is_network
from ktsat.core.problem import Problem
from ktsat.core.proof import Proof, Step, shared_weights_in_words
from ktsat.core.result import Result
from ktsat.core.showing import LessonStep
from ktsat.core.tour import Tour
from ktsat.core.words import printable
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
from ktsat.verifying.documents import judge_document, judge_value
from ktsat.verifying.judging import judge_written
from ktsat.verifying.other_boards import in_the_names_of
from ktsat.verifying.verdict import Verdict

_BEFORE_A_POINT = re.compile(r"\n(?=\d\d?\. )")  # A numbered point of a caption keeps its own line.
_MOST_STEPS_DRAWN = 15  # Of a proof. Eight weighings, and the splits between them, fill a picture.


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
        from ktsat.tasks.theorems.theorem import opened_theorem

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
    verb_keys = verb_keys_from(document)
    if verdict._second is not None:
        verb_keys["second"] = verdict._second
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
    return tuple(
        _weights(step, proof.problem.graph) for step in proof.steps[:_MOST_STEPS_DRAWN] if "split" not in step
    )


def _weights(weighing: Step, graph: MoveGraph) -> Figure:
    marks = []
    for index, region in enumerate(weighing.get("regions", [])):
        letter = ascii_lowercase[index % len(ascii_lowercase)]
        squares = tuple(map(graph.from_coordinates, region["squares"]))
        marks.append(Mark(letter, f"a region of weight {region['weight']}", squares))
    sentences = shared_weights_in_words(weighing)
    return Figure(
        tuple(marks),
        numbers=tuple(
            (graph.from_coordinates(place), weight) for *place, weight in weighing.get("squares", [])
        ),
        colours=bool(weighing.get("even") or weighing.get("odd")),
        caption=" ".join(sentences),
    )
