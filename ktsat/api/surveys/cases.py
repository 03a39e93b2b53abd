"""The cases of a survey, made one at a time, and the work of answering one."""

from __future__ import annotations

import hashlib
import itertools
import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ktsat.core.board import Board, Square, check_grid_size
from ktsat.core.budget import Budget
from ktsat.core.errors import InputError, Undecided
from ktsat.core.legacy import symmetries
from ktsat.core.piece import Piece
from ktsat.core.problem import Problem, fixed_steps
from ktsat.core.result import Result
from ktsat.core.words import quoted, square_name
from ktsat.formats import files
from ktsat.formats.document import FORMAT, document_text, problem_fields
from ktsat.formats.masks import load_content, problem_in, with_question
from ktsat.solving.deciding import decide
from ktsat.tasks.counting.counter import count_tours

Sizes = int | str | Iterable[int]


@dataclass(frozen=True)
class Case:
    """It holds all that a worker needs, as a worker may not see the same files."""

    name: str
    source: tuple[int, int] | Problem | str | bytes | InputError
    options: Mapping[str, Any]
    removed: tuple[Square, ...] = ()


@dataclass(frozen=True)
class Task:
    """What is done with every case."""

    count: Mapping[str, Any] | None
    time_limit: float | None
    seed: int


@dataclass(frozen=True)
class Plan:
    rows: list[int] | range
    cols: list[int] | range
    masks: list[Path]
    board: Problem | None
    remove: int
    pieces: list[Piece | None]
    options: Mapping[str, Any]

    def __iter__(self) -> Iterator[Case]:
        for piece in self.pieces:
            options = {**self.options, "piece": piece} if piece else self.options
            for name, source, removed in self._boards():
                yield Case(
                    f"{name} {piece.name}" if piece and len(self.pieces) > 1 else name,
                    source,
                    options,
                    removed,
                )

    def total(self) -> int | None:
        return (
            None
            if self.remove
            else len(self.pieces)
            * (len(self.rows) * len(self.cols) + len(self.masks) + (self.board is not None))
        )

    def identity(self, task: Task) -> str:
        """Equal for two runs of one survey, whatever their time limits and workers."""
        masks = (
            (path.name, hashlib.sha256(repr(_content(path)).encode()).hexdigest()) for path in self.masks
        )
        sizes = [
            [each[0], each[-1], len(each)] if isinstance(each, range) and each else list(each)
            for each in (self.rows, self.cols)
        ]
        pieces = [piece and piece.leaps for piece in self.pieces]
        options = {
            key: value for key, value in self.options.items() if value or (key == "closed" and self.masks)
        }
        counting = task.count and [task.count["directed"], task.count["up_to_symmetry"]]
        parts = [
            sizes,
            list(masks),
            self.board and problem_fields(self.board),
            self.remove,
            pieces,
            options,
            counting,
        ]
        return hashlib.sha256(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()[:16]

    def _boards(self) -> Iterator[tuple[str, Any, tuple[Square, ...]]]:
        for rows in self.rows:
            for cols in self.cols:
                for name, removed in self._removals(self._rectangle(rows, cols)):
                    yield f"{rows}x{cols}{name}", (rows, cols), removed
        for path in self.masks:
            yield path.name, _content(path), ()
        if board := self.board:
            for name, removed in self._removals(board):
                yield f"{board.board.rows}x{board.board.cols}{name}", board, removed

    def _rectangle(self, rows: int, cols: int) -> Problem | None:
        try:
            return Problem(Board.rectangle(rows, cols), **self.options) if self.remove else None
        except InputError:  # The case itself will say so.
            return None

    def _removals(self, problem: Problem | None) -> Iterator[tuple[str, tuple[Square, ...]]]:
        """One of each set of squares that a symmetry of the question maps onto each other."""
        if problem is None or not self.remove:
            yield "", ()
            return
        given = [square for _, square in fixed_steps(problem)]
        group = [
            each
            for each in symmetries(problem.board, problem.wrap)
            if all(each(square) == square for square in given)
        ]
        for removed in itertools.combinations(
            (each for each in problem.board if each not in given), self.remove
        ):
            if all(removed <= tuple(sorted(map(each, removed))) for each in group):
                yield f" less {' '.join(map(square_name, removed))}", removed


def _content(path: Path) -> str | bytes | InputError:
    try:
        return load_content(path)
    except (InputError, Undecided) as error:
        return InputError(str(error))


def parse_sizes(sizes: Sizes | None, what: str) -> list[int] | range:
    """Such as 8, "1..20", "7,9,11" or "7..11..2"."""
    if isinstance(sizes, str) and (
        found := re.fullmatch(r"\s*(\d{1,9})\s*(?:\.\.|-)\s*(\d{1,9})(?:\.\.([1-9]\d{0,8}))?\s*", sizes)
    ):
        sizes = range(int(found[1]), int(found[2]) + 1, int(found[3] or 1))
    try:
        if sizes is None or isinstance(sizes, range):
            values: list[int] | range = [] if sizes is None else sizes
        else:
            each = sizes.split(",") if isinstance(sizes, str) else sizes
            values = list(dict.fromkeys(map(int, [each] if isinstance(each, int) else each)))
    except (TypeError, ValueError):
        raise InputError(f"{what} {quoted(sizes)} is no range: write 8, 1..20, 7..11..2 or 7,9,11") from None
    if sizes is not None and (not values or extremes(values)[0] < 1):
        raise InputError(f"{what} must be sizes from 1 up, the smaller first, such as 1..20")
    return values


def extremes(values: list[int] | range) -> tuple[int, int]:
    ends = (values[0], values[-1]) if isinstance(values, range) else values
    return min(ends), max(ends)


def masks_in(folder: files.PathLike) -> list[Path]:
    try:
        paths = sorted(
            path
            for path in Path(folder).iterdir()
            if not path.name.upper().startswith((".", "README")) and path.is_file()
        )
    except OSError as error:
        raise InputError(f"cannot read the folder {files.label(folder)}: {error.strerror}") from None
    if not paths:
        raise InputError(f"the folder {files.label(folder)} holds no masks")
    return paths


def check_sizes(rows: list[int] | range, cols: list[int] | range) -> None:
    if bool(rows) != bool(cols):
        raise InputError("give both --rows and --cols")
    if rows:
        check_grid_size(extremes(rows)[1], extremes(cols)[1])


def answer_case(case: Case, task: Task) -> str:
    """The case's document. This runs in a worker."""
    budget = Budget(task.time_limit, task.seed, workers=1)
    try:
        problem = _problem_of(case)
        result: Result
        if task.count is None:
            result = decide(problem, budget)
        else:
            result = count_tours(problem, budget, path=None, **task.count)
    except (InputError, Undecided) as error:
        return failure(str(error))
    return "".join(document_text(result))


def _problem_of(case: Case) -> Problem:
    source = case.source
    if isinstance(source, InputError):
        raise source
    if isinstance(source, str | bytes):
        return problem_in(source, case.name, case.options)
    problem = (
        Problem(Board.rectangle(*source), **case.options)
        if isinstance(source, tuple)
        else with_question(source, case.options)
    )
    return problem.replace(board=problem.board.without(case.removed)) if case.removed else problem


def failure(reason: str) -> str:
    """The line of a case that has no question, or whose worker died."""
    fields = {
        "format": FORMAT,
        "problem": None,
        "status": "unknown",
        "evidence": None,
        "tour": None,
        "proof": None,
    }
    return json.dumps(fields | {"reason": reason, "stats": {}}, separators=(",", ":")) + "\n"


def is_within(path: files.PathLike | None, folder: files.PathLike) -> bool:
    return path is not None and os.path.realpath(Path(path).parent) == os.path.realpath(folder)
