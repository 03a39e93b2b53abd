"""Opening a saved answer, a numbered grid or a mask, in order to show it."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, Unpack

from ktsat.api.checking import Answer, check
from ktsat.core.display import Drawable
from ktsat.core.errors import InputError
from ktsat.core.figure import Figure, Mark
from ktsat.core.result import Result
from ktsat.core.showing import LessonStep
from ktsat.formats import files
from ktsat.formats.document import figures_from, parse_json
from ktsat.formats.masks import ReadOptions, Source, is_document, load_content, naming, problem_in
from ktsat.formats.numbered import numbered_grid, separate_grids
from ktsat.render.scene import as_result
from ktsat.verifying.gate import checked_proof


@dataclass(frozen=True, kw_only=True, repr=False)
class Loaded(Result):
    """What it takes to show the document of any verb."""

    summary: str | None = None
    difficulty: str | None = None
    steps: tuple[LessonStep, ...] = ()

    @property
    def headline(self) -> str:
        return self.summary or super().headline

    def _is_checked(self) -> bool:
        return self.tour is not None or self.proof is not None

    def _stored(self) -> dict[str, Any]:
        return {"summary": self.summary, "difficulty": self.difficulty, "steps": self.steps}


def draw(
    path: files.PathLike | Drawable, board: Source | None = None, **options: Unpack[ReadOptions]
) -> Result:
    """Open a ktsat document, a numbered grid or a mask, as a result that shows itself and can be saved.

    A tour or proof is verified first, as by `check`.
    """
    if not isinstance(path, str | os.PathLike):
        return as_result(path)
    with naming(path):
        content, name = load_content(path), files.label(path)
        if isinstance(content, bytes) or not (is_document(content) or _is_tour(content, name, options)):
            return as_result(problem_in(content, name, options, in_progress=True))
        answer: Answer = parse_json(content) if is_document(content) else content + "\n"
        verdict = check(answer, board, **options)
        if verdict.status == "faulty":
            raise InputError(f"it does not hold. {verdict.reason}")
        return _from_document(answer, verdict) if isinstance(answer, dict) else as_result(verdict.tour)


def _is_tour(text: str, name: str, options: Mapping[str, Any]) -> bool:
    """Numbers among squares that have none are clues, unless the grid's goal lets a path miss squares."""
    if len(separate_grids(text)) > 1:
        raise InputError("the file holds several tours: draw takes one at a time")
    grid = numbered_grid(text, name, options)
    return grid is not None and (len(grid.cells) == len(grid.board) or "goal" in grid.options)


def _from_document(document: dict[str, Any], verdict: Result) -> Result:
    def text(key: str) -> str | None:
        return document[key] if isinstance(document.get(key), str) else None

    problem, proof = verdict.problem, verdict.proof
    figures = figures_from(document, problem) or (
        tuple(_weights(step) for step in proof.steps[:15] if "split" not in step)
        if proof and "steps" not in document
        else ()
    )
    try:
        steps = tuple(
            LessonStep(
                problem.board.locate(each["square"]),
                str(each["why"]),
                tuple((*problem.board.locate((r, c)), int(n)) for r, c, n in each["onward"]),
            )
            for each in document.get("steps") or ()
        )
        if any(b.square not in problem.neighbours(a.square) for a, b in pairwise(steps)):
            raise ValueError
    except (TypeError, ValueError, KeyError, OverflowError):
        raise InputError("the document's steps are malformed") from None
    summary = text("summary")
    if verdict.status == "empty" and text("status") in ("impossible", "found", "partial", "repaired"):
        summary = f"Not verified: {summary or Result(problem=problem, status=document['status']).headline}"
    return Loaded(
        problem=problem,
        status=text("status") or "unknown",
        evidence=verdict.evidence,
        tour=verdict.tour,
        proof=proof and checked_proof(replace(proof, reason=text("reason") or "", figures=figures)),
        reason=text("reason"),
        figures=figures,
        summary=summary,
        difficulty=text("difficulty"),
        steps=steps,
    )


def _weights(weighing: Mapping[str, Any]) -> Figure:
    """A figure for a proof from elsewhere, which comes without one."""
    regions = weighing.get("regions", [])
    marks = tuple(
        Mark(
            chr(ord("a") + index % 26),
            f"a region of weight {each['weight']}",
            tuple(map(tuple, each["squares"])),
        )
        for index, each in enumerate(regions)
    )
    shared = {
        "even": "Each light square adds {}.",
        "odd": "Each dark square adds {}.",
        "hub": "The hub weighs {}.",
    }
    caption = " ".join(words.format(weighing[key]) for key, words in shared.items() if weighing.get(key))
    numbers = tuple(((row, col), weight) for row, col, weight in weighing.get("squares", []))
    return Figure(
        marks, numbers=numbers, colours=bool(weighing.get("even") or weighing.get("odd")), caption=caption
    )
