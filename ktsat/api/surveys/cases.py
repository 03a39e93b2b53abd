"""The cases of a survey. They are made one at a time, since there may be millions."""

from __future__ import annotations

import hashlib
import itertools
import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from ktsat.core.board import Board, Square
from ktsat.core.errors import InputError, Undecided
from ktsat.core.piece import Piece
from ktsat.core.problem import Problem, fixed_steps
from ktsat.core.symmetry import Motion
from ktsat.core.words import square_name
from ktsat.formats.content import Content, load_content
from ktsat.formats.document import problem_fields
from ktsat.formats.fingerprints import fingerprint

Sides = list[int] | range
# A rectangle's sides, a question, the content of a mask's file, or why that file could not be read.
CaseSource = tuple[int, int] | Problem | Content | InputError

_ID_DIGITS = 16


@dataclass(frozen=True)
class Case:
    """One question. It holds all that a worker needs, as a worker may not see the same files."""

    name: str
    source: CaseSource
    options: Mapping[str, Any]
    removed: tuple[Square, ...]
    board_name: str  # The name without the piece, which it has only in a survey of several.


class Share(NamedTuple):
    """Stands for a part of the memory that is free on the worker's own machine."""

    run: str  # A worker measures once in each run.
    workers: int | None  # How many share that machine, if the user has said so.


class Counting(NamedTuple):
    """How the tours of each case are counted."""

    directed: bool
    up_to_symmetry: bool
    memory: int | Share  # Bytes, for each worker.


@dataclass(frozen=True)
class Task:
    """What is done with every case: it is counted, or else solved."""

    counting: Counting | None
    time_limit: float | None
    seed: int


@dataclass(frozen=True)
class Plan:
    """All the cases, in a fixed order. The boards come from `rows` and `cols`, from `masks` or from `board`."""

    rows: Sides
    cols: Sides
    masks: list[Path]
    board: Problem | None
    remove: int
    pieces: list[Piece | None]  # None leaves the piece to the board or mask.
    options: Mapping[str, Any]

    def __iter__(self) -> Iterator[Case]:
        for piece in self.pieces:
            options = dict(self.options)
            if piece is not None:
                options["piece"] = piece
            for board_name, source, removed in self._boards():
                name = board_name
                if piece is not None and len(self.pieces) > 1:
                    name = f"{board_name} {piece.name}"
                yield Case(name, source, options, removed, board_name)

    def total(self) -> int | None:
        """How many cases there are. With removals, that is known only once they are all made."""
        if self.remove:
            return None
        if self.board is not None:
            return len(self.pieces)
        return len(self.pieces) * (len(self.rows) * len(self.cols) + len(self.masks))

    def identity(self, task: Task) -> str:
        """Equal for two runs of one survey, whatever their time limits and workers.

        Every line of a survey's file holds it. A line with another must be recognised by its question.
        """
        parts = [
            [_sides_in_brief(self.rows), _sides_in_brief(self.cols)],
            [(path.name, _digest(fingerprint(path))) for path in self.masks],
            None if self.board is None else problem_fields(self.board),
            self.remove,
            [None if piece is None else piece.leaps for piece in self.pieces],
            self._options_that_matter(),
            None if task.counting is None else [task.counting.directed, task.counting.up_to_symmetry],
        ]
        return _digest(json.dumps(parts, sort_keys=True, default=str))[:_ID_DIGITS]

    def _options_that_matter(self) -> dict[str, Any]:
        options = {key: value for key, value in self.options.items() if value}
        if self.masks and "closed" in self.options:
            options["closed"] = self.options["closed"]  # Even False overrides what a mask says.
        return options

    def _boards(self) -> Iterator[tuple[str, CaseSource, tuple[Square, ...]]]:
        """The name, source and removed squares of each case of one piece."""
        for rows in self.rows:
            for cols in self.cols:
                for removed in self._removals_from_rectangle(rows, cols):
                    yield _name(rows, cols, removed), (rows, cols), removed
        for path in self.masks:
            yield path.name, _content(path, self.options.get("encoding")), ()
        if self.board is not None:
            grid = self.board.board
            for removed in _removals(self.board, self.remove):
                yield _name(grid.rows, grid.cols, removed), self.board, removed

    def _removals_from_rectangle(self, rows: int, cols: int) -> Iterator[tuple[Square, ...]]:
        if not self.remove:
            yield ()
            return
        try:
            problem = Problem(Board.rectangle(rows, cols), **self.options)
        except InputError:
            yield ()  # One case stands for this size, and its answer says what is wrong.
        else:
            yield from _removals(problem, self.remove)


def _removals(problem: Problem, how_many: int) -> Iterator[tuple[Square, ...]]:
    """The sets of so many squares. Of those that a symmetry of the question makes alike, only the least."""
    if how_many == 0:
        yield ()
        return
    given = [square for _, square in fixed_steps(problem)]
    motions = [
        motion
        for motion in problem.graph.motions()
        if all(motion(square) == square for square in given) and _keeps_the_asked_moves(motion, problem)
    ]
    needed = set(problem.graph.names(problem.instance.needed_nodes()))
    free = [square for square in problem.board if square not in needed]
    for removed in itertools.combinations(free, how_many):
        images = (tuple(sorted(map(motion, removed))) for motion in motions)
        if all(removed <= image for image in images):
            yield removed


def _keeps_the_asked_moves(motion: Motion, problem: Problem) -> bool:
    for moves in (problem.use, problem.avoid):
        if {frozenset(map(motion, move)) for move in moves} != set(map(frozenset, moves)):
            return False
    return True


def _name(rows: int, cols: int, removed: tuple[Square, ...]) -> str:
    if not removed:
        return f"{rows}x{cols}"
    return f"{rows}x{cols} less {' '.join(map(square_name, removed))}"


def _content(path: Path, encoding: str | None) -> Content | InputError:
    """A file that cannot be read costs its own case, and not the survey."""
    try:
        return load_content(path, encoding)
    except (InputError, Undecided) as error:
        return InputError(str(error))


def _sides_in_brief(sides: Sides) -> list[int]:
    if isinstance(sides, range) and sides:
        return [sides[0], sides[-1], len(sides)]
    if len(sides) == 3 and sides[2] < sides[1]:
        return [*sides, 0]  # Or else 1,5,3 would pass for the three sizes from 1 to 5.
    return list(sides)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def extremes(sides: Sides) -> tuple[int, int]:
    """The least and the greatest, without going through a long range."""
    if isinstance(sides, range):
        sides = [sides[0], sides[-1]]
    return min(sides), max(sides)
