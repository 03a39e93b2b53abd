"""What the user does to a live board, and how that is undone. render/web/live.js reports these events."""

from __future__ import annotations

from typing import Any

import numpy as np

from ktsat.core.board import Array
from ktsat.core.problem import Problem
from ktsat.runtime.errors import InputError
from ktsat.verbs.explore.question import HOLE, MAX_SIDE, SQUARE, LiveQuestion, edited, size_of, without_rules

Event = dict[str, Any]


class Editor:
    """Edits and steps share one history. A change of mode, a hint and a look at the solution are no part of it."""

    def __init__(self, original: Problem) -> None:
        self._original = original
        self._history: list[LiveQuestion] = []  # The question before each edit or step.
        self._restored: LiveQuestion | None = None  # What the latest Undo made.

    def after(self, question: LiveQuestion, event: Event) -> LiveQuestion:
        """The question that an event leads to. Raises `InputError` to refuse the event."""
        changed = self._changed(question, event)
        if event["kind"] == "hint" or changed == question:
            return changed
        return changed | {"hint": False}

    def _changed(self, question: LiveQuestion, event: Event) -> LiveQuestion:
        match event:
            case {"kind": "paint", "cells": cells, "square": square}:
                return _painted(question, cells, SQUARE if square else HOLE)
            case {"kind": "press", "cell": [row, col]}:
                return self._pressed(question, row, col)
            case {"kind": "size", "rows": rows, "cols": cols}:
                return _resized(question, rows, cols)
            case {"kind": "mode", "value": mode}:
                hidden = question | {"solution": False} if mode == "play" else question
                return hidden | {"mode": mode}
            case {"kind": "solution", "value": is_shown}:
                return question | {"solution": bool(is_shown)}
            case {"kind": "closed", "value": closed}:
                return question | {"closed": closed}
            case {"kind": "piece", "value": piece}:
                return question | {"piece": piece}
            case {"kind": "remove", "keyword": keyword}:
                return _without(question, keyword)
            case {"kind": "hint"}:
                return question | {"hint": True}
            case {"kind": "undo"}:
                return self._undone(question)
        return question

    def _pressed(self, question: LiveQuestion, row: int, col: int) -> LiveQuestion:
        bare = without_rules(self._original, question)
        if (row, col) not in bare.board:
            raise InputError(f"there is no square at {bare.graph.label((row, col))}")
        if question["mode"] == "play":
            game = Game(edited(self._original, question), question["path"])
            node = game.problem.graph.node((row, col))
            if objection := game.objection(node):
                raise InputError(objection)
            return question | {"path": [*game.steps, node]}
        place = [row, col]
        start, end = (None if each == place else each for each in (question["start"], question["end"]))
        if question["mode"] == "start" and question["start"] != place:
            start = place
        if question["mode"] == "end" and question["end"] != place:
            end = place
        return question | {"start": start, "end": end}

    # Undo

    def note(self, before: LiveQuestion, after: LiveQuestion) -> None:
        """Take note of any change of the question, be it by an event or from Python."""
        is_an_undo = after == self._restored
        self._restored = None
        if not is_an_undo and _work_in(before) != _work_in(after):
            self._history.append(before)

    @property
    def can_undo(self) -> bool:
        return bool(self._history)

    def _undone(self, question: LiveQuestion) -> LiveQuestion:
        if not self._history:
            return question
        before = self._history.pop()
        is_a_step = _work_in(before) | {"path": question["path"]} == _work_in(question)
        mode = "play" if is_a_step else question["mode"]  # No step is taken back out of sight.
        self._restored = before | {"mode": mode, "hint": False, "solution": question["solution"]}
        return self._restored


def _work_in(question: LiveQuestion) -> LiveQuestion:
    """What Undo cares for."""
    return question | {"mode": "edit", "hint": False, "solution": False}


def _without(question: LiveQuestion, keyword: str) -> LiveQuestion:
    if keyword == "start":
        return question | {"start": None}
    if keyword == "end":
        return question | {"end": None}
    return question | {"dropped": sorted({*question["dropped"], keyword})}


def _painted(question: LiveQuestion, cells: list[list[int]], mark: str) -> LiveQuestion:
    height, width = size_of(question)
    marks = [list(row) for row in question["rows"]]
    for row, col in cells:
        if 0 <= row < height and 0 <= col < width:
            marks[row][col] = mark
    return _with_rows(question, ["".join(row) for row in marks])


def _resized(question: LiveQuestion, height: float, width: float) -> LiveQuestion:
    """The holes and the steps stay where they are, and new cells are squares."""
    if any(side not in range(1, MAX_SIDE + 1) for side in (height, width)):
        raise InputError(f"a side of a live board is a whole number from 1 to {MAX_SIDE}")
    height, width = int(height), int(width)
    kept = (question["rows"] + [""] * height)[:height]
    rows = [row.ljust(width, SQUARE)[:width] for row in kept]
    return _with_rows(question, rows) | {"path": _path_at_size(question, height, width)}


def _with_rows(question: LiveQuestion, rows: list[str]) -> LiveQuestion:
    if not any(SQUARE in row for row in rows):
        raise InputError("a board needs at least one square")
    return question | {"rows": rows}


def _path_at_size(question: LiveQuestion, height: int, width: int) -> list[int]:
    """The same squares as the nodes of another size, until one lies outside that."""
    _, old_width = size_of(question)
    path = []
    for node in question["path"]:
        row, col = divmod(node, old_width)
        if row >= height or col >= width:
            break
        path.append(row * width + col)
    return path


# A tour that is played by hand: which steps stand, and which may follow


class Game:
    """It begins at the start, if there is one, and takes the nodes `played` until one breaks a rule."""

    def __init__(self, problem: Problem, played: list[int]) -> None:
        self.problem = problem
        self.steps: list[int] = []
        self._graph = problem.graph
        given = problem.instance.given_steps()
        self._node_at = dict(given)
        self._step_at = {node: step for step, node in given}
        self._avoided = set(map(frozenset, problem.instance.avoided_moves.pairs()))
        self._visited: set[int] = set()
        start = problem.instance.start
        if start is not None and played[:1] != [start]:
            played = [start]
        for node in played:
            if self.objection(node):
                break
            self.steps.append(node)
            self._visited.add(node)

    @property
    def order(self) -> Array:
        return np.array(self.steps, dtype=np.int32)

    def objection(self, node: int) -> str | None:
        """Why the next step cannot be there, if it cannot."""
        return self._objection(node, len(self.steps) + 1, self.steps[-1] if self.steps else None)

    def choices(self) -> dict[int, int]:
        """Each node that may follow the last step, with the number of those that may follow it in turn."""
        if not self.steps:
            return {}
        step = len(self.steps) + 1
        return {node: len(self._onward(node, step + 1)) for node in self._onward(self.steps[-1], step)}

    def _onward(self, here: int, step: int) -> list[int]:
        return [node for node in self._graph.neighbours(here) if not self._objection(node, step, here)]

    def _objection(self, node: int, step: int, before: int | None) -> str | None:
        if not 0 <= node < self._graph.span or not self._graph.present[node]:
            return "there is no square there"
        if node in self._visited:
            return f"{self._label(node)} is visited already"
        if self._step_at.get(node, step) != step:
            return f"{self._label(node)} is kept for step {self._step_at[node]}, and this is step {step}"
        if self._node_at.get(step, node) != node:
            return f"step {step} is given: it is at {self._label(self._node_at[step])}"
        if before is not None and node not in self._graph.neighbours(before):
            return f"{self._label(node)} is not {self._graph.a_move} from {self._label(before)}"
        if frozenset((before, node)) in self._avoided:
            return f"the move to {self._label(node)} is one to avoid"
        return None

    def _label(self, node: int) -> str:
        return self._graph.label(self._graph.name(node))
