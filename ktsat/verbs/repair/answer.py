"""What `repair` returns, and its words."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ktsat.core.board import Array, Board
from ktsat.core.choices import Status
from ktsat.core.figure import Figure, Mark
from ktsat.core.frames import Margins, grown, has_grown, least_margins, margins_all_round
from ktsat.core.graph import Name
from ktsat.core.problem import Problem, describe
from ktsat.core.result import Result
from ktsat.core.showing import Passage, Scene, StepGrid
from ktsat.core.words import counted, listed, square_names
from ktsat.verbs.optimize.trimmer import on_cells
from ktsat.verifier.gate import verified_tour

_SIDES = (("layer", "before", "behind"), ("row", "above", "below"), ("column", "on the left", "on the right"))


@dataclass(frozen=True, kw_only=True, repr=False)
class Repair(Result):
    """`problem` is the original question, and `tour.problem` the one that works. No repair beats `bound`.

    `remove`, `add` and the figures name squares as the tour does: in the frame with its `margins`.
    """

    remove: tuple[Name, ...] = ()
    add: tuple[Name, ...] = ()
    margins: Margins = ()
    value: int | None = None
    bound: int | None = None
    optimal: bool = False
    _among: str = ""  # The repairs that its "impossible" speaks of, if not all.

    @property
    def headline(self) -> str:
        question = describe(self.problem)
        if self.status == Status.IMPOSSIBLE:
            return f"Impossible: there is no repair{self._among} for the {question}."
        if self.status != Status.REPAIRED:
            return f"Unknown: found no repair for the {question}."
        return f"For the {question}, {changes_in_words(self) or 'nothing needs to change'}."

    def _body(self, verbose: bool) -> Iterator[Passage]:
        if self.tour is None:
            yield from super()._body(verbose)
            return
        if self.reason:
            yield self.reason
        if self.remove and isinstance(self.problem.board, Board):
            yield "In the grid, a removed square is a dash."
        yield StepGrid(self.tour, lists_moves=verbose, removed=self.remove)

    def _scene(self) -> Scene:
        return replace(super()._scene(), problem=grown(self.problem, self.margins))

    def _stored(self) -> dict[str, Any]:
        graph = self.problem.graph
        stored: dict[str, Any] = {
            "summary": self.headline,
            "remove": graph.stored_all(self.remove),
            "add": graph.stored_all(self.add),
            "value": self.value,
            "bound": self.bound,
            "optimal": self.optimal,
        }
        if has_grown(self.margins):
            stored["margins"] = self.margins
        return stored


def changes_in_words(repair: Repair) -> str:
    changes = (("remove", repair.remove), ("add", repair.add))
    noun = repair.problem.graph.noun
    return " and ".join(f"{verb} {counted(len(names), noun)}" for verb, names in changes if names)


def repair_beyond(problem: Problem, places: Array, bound: int, kind: str = "change") -> Repair:
    """From a tour's coordinates, which may lie outside the frame. The frame grows no more than it must."""
    assert isinstance(problem.board, Board)
    margins = least_margins(problem, places)
    before, after = np.array(margins).T
    order = np.ravel_multi_index(
        tuple((places + before).T), tuple(before + problem.board.cells.shape + after)
    )
    return _repair(problem, margins, np.asarray(order), bound, kind)


def repair_within(problem: Problem, order: Array, bound: int, kind: str = "change") -> Repair:
    """`kind` names the repairs of which the bound holds, such as "removal"."""
    return _repair(problem, margins_all_round(problem, 0), order, bound, kind)


def _repair(problem: Problem, margins: Margins, order: Array, bound: int, kind: str) -> Repair:
    framed = grown(problem, margins)
    before = framed.graph.present
    after = np.zeros_like(before)
    after[order] = True
    repaired = on_cells(framed, after, reading=None)
    renumbered = repaired.graph.nodes()[np.searchsorted(np.flatnonzero(after), order)]
    remove = framed.graph.names(np.flatnonzero(before & ~after))
    add = framed.graph.names(np.flatnonzero(after & ~before))
    marks = tuple(mark for mark in (Mark("x", "removed", remove), Mark("+", "added", add)) if mark.squares)
    value = len(remove) + len(add)
    sentences = [*_growth_in_words(framed, margins), *_steps_in_words(framed, remove, add)]
    if value > bound:
        sentences.append(f"A smaller change may work, but the solver finds no {kind} below {bound:,}.")
    elif value > 0:
        sentences.append(f"The solver finds that no smaller {kind} works.")
    return Repair(
        problem=problem,
        status=Status.REPAIRED,
        tour=verified_tour(repaired, renumbered),
        reason=" ".join(sentences) or None,
        figures=(Figure(marks),) if marks else (),
        remove=remove,
        add=add,
        margins=margins,
        value=value,
        bound=min(bound, value),
        optimal=value <= bound,
    )


def _growth_in_words(framed: Problem, margins: Margins) -> Iterator[str]:
    if not has_grown(margins):
        return
    assert isinstance(framed.board, Board)
    gains = [
        f"{counted(count, line)} {side}"
        for margin, (line, *sides) in zip(margins, _SIDES[-len(margins) :], strict=True)
        for count, side in zip(margin, sides, strict=True)
        if count
    ]
    yield f"The frame grows to {framed.board.outline}, by {listed(gains)}."
    corner = [before for before, _ in margins]
    if any(corner):
        old, new = square_names([(0,) * len(corner)]), square_names([tuple(corner)])
        yield f"Squares are named in the new frame, where the old {old} is {new}."


def _steps_in_words(problem: Problem, remove: tuple[Name, ...], add: tuple[Name, ...]) -> Iterator[str]:
    for verb, names in (("Remove", remove), ("Add", add)):
        if names:
            yield f"{verb} {problem.graph.labels(map(problem.graph.node, names))}."
