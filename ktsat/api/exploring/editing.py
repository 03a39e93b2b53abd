"""What the user does to a live board, and how that is undone. render/web/live.js reports these events."""

from __future__ import annotations

from typing import Any, NamedTuple

from ktsat.api.exploring.game import Game
from ktsat.api.exploring.question import HOLE, MAX_SIDE, SQUARE, LiveQuestion, board_of, edited, size_of
from ktsat.core.errors import InputError
from ktsat.core.problem import Problem

Event = dict[str, Any]


class _Edit(NamedTuple):
    before: LiveQuestion
    after: LiveQuestion


class Editor:
    """It remembers the edits. Modes, steps and hints are none: in play, Undo takes a step off the path."""

    def __init__(self, original: Problem) -> None:
        self._original = original
        self._edits: list[_Edit] = []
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
                return question | {"mode": mode}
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
        if (row, col) not in board_of(question):
            raise InputError(f"there is no square at {row},{col}")
        if question["mode"] == "play":
            game = self._game(question)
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

    def _game(self, question: LiveQuestion) -> Game:
        return Game(edited(self._original, question), question["path"])

    # Undo

    def note(self, before: LiveQuestion, after: LiveQuestion) -> None:
        """Take note of any change of the question, be it by an event or from Python."""
        is_an_undo = after == self._restored
        self._restored = None
        if not is_an_undo and _what_is_asked(before) != _what_is_asked(after):
            self._edits.append(_Edit(before, after))

    def can_undo(self, question: LiveQuestion) -> bool:
        return self._undoes_an_edit(question) or self._a_step_back(question) is not None

    def _undoes_an_edit(self, question: LiveQuestion) -> bool:
        """In play, only one that was made in play, and after the last step."""
        if not self._edits or question["mode"] != "play":
            return bool(self._edits)
        latest = self._edits[-1].after
        if latest["mode"] != "play":
            return False
        return question["path"] == latest["path"] or not self._has_moved_since(question, latest)

    def _has_moved_since(self, question: LiveQuestion, earlier: LiveQuestion) -> bool:
        try:
            return len(self._game(question).steps) > len(self._game(earlier).steps)
        except InputError:
            return False

    def _a_step_back(self, question: LiveQuestion) -> list[int] | None:
        if question["mode"] != "play":
            return None
        try:
            game = self._game(question)
        except InputError:  # There is no game until the question is mended.
            return None
        return game.steps[:-1] if game.can_go_back else None

    def _undone(self, question: LiveQuestion) -> LiveQuestion:
        if not self._undoes_an_edit(question):
            path = self._a_step_back(question)
            return question if path is None else question | {"path": path}
        before, after = self._edits.pop()
        path = before["path"]
        if question["mode"] != "play" and question["path"] != after["path"]:  # Later steps are kept.
            path = _path_at_size(question, *size_of(before))
        self._restored = before | {"mode": question["mode"], "path": path, "hint": False}
        return self._restored


def _what_is_asked(question: LiveQuestion) -> LiveQuestion:
    return question | {"mode": "edit", "path": [], "hint": False}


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
