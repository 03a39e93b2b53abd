"""The ordinary tour or proof of one board, built from a theorem with no search."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from ktsat.checker import Fault
from ktsat.core.board import Board
from ktsat.core.choices import Status
from ktsat.core.problem import Problem
from ktsat.core.result import Result, stats_of
from ktsat.runtime.budget import Budget
from ktsat.runtime.dialect import as_typed
from ktsat.runtime.errors import InputError, Undecided, why_undecided
from ktsat.runtime.memory import collector_paused, need_memory
from ktsat.theorem_checker import Family, check_part, family_of
from ktsat.verbs.theorem.single_proofs import Size, no_by
from ktsat.verbs.theorem.splices import Frame, extended_tour
from ktsat.verifier.gate import verified_tour
from ktsat.verifier.theorems import beyond_a_theorem, checkers_errors, claim_of, contradiction

_ENGINE = "theorem"


_BYTES_PER_SQUARE = 20  # A few copies of the tour, while it is spliced.


@dataclass(frozen=True)
class _Match:
    """A checked part that settles a board."""

    part: dict[str, Any]
    size: Size  # The board's, as the part has it.
    transposed: bool


class Builder:
    """Answers questions from a theorem's parsed file. `is_checked` says that all its parts are known to hold."""

    def __init__(self, document: dict[str, Any], is_checked: bool = False) -> None:
        self.claim = claim_of(document)
        self._parts: Any = document.get("parts")
        self._extenders: Any = document.get("extenders", [])
        if not (isinstance(self._parts, list) and isinstance(self._extenders, list)):
            raise InputError("the theorem is malformed: extenders and parts must be lists")
        self._says_it_is_complete = document.get("complete") is True
        self._is_checked = is_checked
        self._families = list(map(self._family, range(len(self._parts))))

    def _family(self, index: int) -> Family:
        with _blaming(index):
            return family_of(self._parts[index], self._extenders)

    def answer(self, problem: Problem, budget: Budget) -> Result:
        """Raises `InputError` if the theorem is about something else, or what is needed of it does not hold."""
        if beyond := beyond_a_theorem(problem):
            raise InputError(
                f"a theorem is about plain tours of full rectangles, and the question has {beyond}: leave out --by"
            )
        if complaint := contradiction(self.claim, problem):
            raise InputError(complaint)
        try:
            with collector_paused(len(problem.board)):
                result = self._built(problem, budget)
        except (Undecided, MemoryError) as stop:
            result = Result(problem=problem, status=Status.UNKNOWN, reason=why_undecided(stop))
        result.stats.update(stats_of(_ENGINE, budget))
        return result

    def _built(self, problem: Problem, budget: Budget) -> Result:
        board = problem.board
        assert isinstance(board, Board)
        match = self._match(board.rows, board.cols)
        if match is None:
            raise Undecided(self._why_open(board))
        if match.part["by"] != "tour":
            return no_by(match.part, problem, match.size, match.transposed, budget)
        need_memory(_BYTES_PER_SQUARE * math.prod(match.size), "Building this tour", "Try a smaller board.")
        frame = Frame(tuple(sorted(problem.piece.shifts())), down=board.cols, right=1)
        if match.transposed:
            frame = frame.transposed()
        order = extended_tour(match.part, self._extenders, match.size, frame, problem.closed, budget)
        if problem.start is not None:
            order = np.roll(order, -int(np.argmax(order == problem.instance.start)))
        return Result(problem=problem, status=Status.FOUND, tour=verified_tour(problem, order, budget))

    def _why_open(self, board: Board) -> str:
        advice = as_typed("Without --by, ktsat searches this one board.")
        if self.claim.rows not in (None, board.rows, board.cols):
            return f"The theorem is only about boards with a side of {self.claim.rows:,}. {advice}"
        if self._says_it_is_complete:
            raise InputError(f"the theorem is called complete, but none of its parts settles {board.outline}")
        return f"The theorem leaves this size open. {advice}"

    def _match(self, rows: int, cols: int) -> _Match | None:
        for index, family in enumerate(self._families):
            for size, transposed in (((rows, cols), False), ((cols, rows), True)):
                if family.covers(*size):
                    return _Match(self._checked_part(index), size, transposed)
        return None

    def _checked_part(self, index: int) -> dict[str, Any]:
        part: dict[str, Any] = self._parts[index]
        if not self._is_checked:
            with _blaming(index):
                check_part(self.claim, part, self._extenders)
        return part


@contextlib.contextmanager
def _blaming(index: int) -> Iterator[None]:
    try:
        with checkers_errors():
            yield
    except Fault as fault:
        raise InputError(f"the theorem does not hold. Fault: part {index}: {fault}.") from None
