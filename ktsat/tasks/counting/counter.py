"""`count`: the conventions, and the choice of method."""

from __future__ import annotations

import contextlib
import decimal
import re
from dataclasses import dataclass
from typing import Any

import numpy as np

from ktsat.core.board import Array
from ktsat.core.budget import Budget
from ktsat.core.errors import OUT_OF_MEMORY, InputError, Undecided
from ktsat.core.memory import free_memory
from ktsat.core.problem import Problem, describe
from ktsat.core.result import Result, stats_of
from ktsat.core.tour import Tour
from ktsat.core.words import quoted, square_name
from ktsat.formats.files import PathLike
from ktsat.solving.deciding import decide
from ktsat.solving.proving.obvious import obvious_refutation
from ktsat.tasks.counting.checkpoint import Checkpoint
from ktsat.tasks.counting.circuits import Circuits, circuits_of, fixes_numbering, permutations, quotient
from ktsat.tasks.counting.layers import Sweeper
from ktsat.tasks.counting.listing import Sameness
from ktsat.tasks.counting.plan import MAX_SLOTS, best_order
from ktsat.tasks.counting.search import Search, every_tour
from ktsat.tasks.counting.sweep import count_by_sweep
from ktsat.verifying.gate import verified_proof

_TINY = 8  # Squares. Folding so few by a symmetry can leave too little for a circuit, so they are listed.
_NARROW = 18  # Up to this frontier a sweep is the better way, however sparse the graph.
_TRIAL_SLICES = 100


def decimal_digits(number: int) -> str:
    """Unlike `str`, this has no limit on the length."""
    return format(decimal.Decimal(number), "f")


@dataclass(frozen=True, kw_only=True, repr=False)
class Count(Result):
    """`value` is the number, or None if the status is "unknown".

    Of open tours, `closing` are a move from closing.
    """

    count: int | None = None
    closing: int | None = None
    convention: str

    @property
    def value(self) -> int | None:
        return self.count

    @property
    def headline(self) -> str:
        question = describe(self.problem).replace(" tour ", " tour " if self.count == 1 else " tours ", 1)
        if self.count is None:
            return f"Unknown: the count of the {question} did not finish."
        return f"{decimal.Decimal(self.count):,f} {question}."

    def _stored(self) -> dict[str, Any]:
        return {
            "summary": self.headline,
            "count": None if self.count is None else decimal_digits(self.count),
            "closing": None if self.closing is None else decimal_digits(self.closing),
            "convention": self.convention,
        }


def parse_memory(memory: int | str | None) -> int:
    if memory is None:
        return int(0.9 * free_memory())
    found = re.fullmatch(r"\s*(\d{1,18}(?:\.\d*)?)\s*(?:([kmgt])(i?))?b?\s*", str(memory), re.IGNORECASE)
    if not found or not float(found[1]):
        raise InputError(f"{quoted(memory)} is no amount of memory: write it as 500M or 8G")
    unit = (1024 if found[3] else 1000) ** ("kmgt".index(found[2].lower()) + 1) if found[2] else 1
    if isinstance(memory, str) and not found[2] and float(found[1]) < 10_000:
        raise InputError(f"{quoted(memory)} needs a unit: write it as {found[1]}M or {found[1]}G")
    return int(float(found[1]) * unit)


def count_tours(
    problem: Problem, budget: Budget, directed: bool, up_to_symmetry: bool, memory: int, path: PathLike | None
) -> Count:
    checkpoint = Checkpoint(path, problem)
    counter = _Counter(problem, budget, memory, checkpoint)
    convention = _convention(problem, directed, up_to_symmetry)
    try:
        value, closing = counter.count(directed, permutations(problem) if up_to_symmetry else [])
    except (Undecided, MemoryError) as stop:
        reason = str(stop) if isinstance(stop, Undecided) else OUT_OF_MEMORY
        reason += " The same command goes on from the checkpoint." if path else ""
        return Count(
            problem=problem,
            status="unknown",
            reason=reason,
            convention=convention,
            stats=stats_of(counter.method, budget),
        )
    finally:
        checkpoint.save()
    reason = f"Convention: {convention}."
    if not problem.closed:
        reason += (
            f" Of these, {decimal.Decimal(closing):,f} {'is' if closing == 1 else 'are'} a move from closing."
        )
    return Count(
        problem=problem,
        status="counted",
        count=value,
        closing=None if problem.closed else closing,
        convention=convention,
        reason=reason,
        stats=stats_of(counter.method, budget),
    )


def _convention(problem: Problem, directed: bool, up_to_symmetry: bool) -> str:
    if fixes_numbering(problem):
        words = f"tours from {square_name(problem.start)}; " if problem.start else ""
        words += "each numbering that fits the question is one tour"
    else:
        words = (
            "directed; a tour and its reverse are two"
            if directed
            else "undirected; a tour and its reverse are one"
        )
        words += ", wherever the numbering begins" if problem.closed else ""
    return words + "; tours that are rotations or reflections of each other are one" * up_to_symmetry


class _Counter:
    def __init__(self, problem: Problem, budget: Budget, memory: int, checkpoint: Checkpoint) -> None:
        self.problem, self.budget, self.memory, self.checkpoint = problem, budget, memory, checkpoint
        self.method = "search"

    def count(self, directed: bool, group: list[Array]) -> tuple[int, int]:
        """The tours, and those that close. By Burnside's lemma, classes are the mean number that a symmetry fixes."""
        problem, size = self.problem, len(self.problem.board)
        numbered, order = fixes_numbering(problem), max(1, len(group))
        twice = 2 if directed and not numbered else 1
        if size <= _TINY:
            sameness = Sameness(problem, group, directed)
            tours = [
                each[::way]
                for each in every_tour(problem, self.budget)
                if each is not None
                for way in (1, -1)[:twice]
            ]
            classes = {sameness.key(each): Tour(problem, each).closed for each in tours}
            return len(classes), sum(classes.values())
        value = twice * self._tours("tours", problem)
        closing = twice * self._closing() if value and not problem.closed else 0
        # A symmetry that keeps a numbering, or the direction of a path, would have to fix every square.
        for index, image in enumerate(group[1:] if value and not numbered else (), 1):
            if problem.closed:
                value += twice * self._folded(f"turned {index}", problem, image, False)
            if not directed:
                value += self._folded(f"reflected {index}", problem, image, True)
            if closing and not directed:
                loops = self._folded(f"closing, reflected {index}", problem.replace(closed=True), image, True)
                closing += loops * (2 - int(np.count_nonzero(image == np.arange(size))))
        return value // order, closing // order

    def _closing(self) -> int:
        problem, size = self.problem, len(self.problem.board)
        if problem.start and problem.end:
            return self._tours("tours", problem) if problem.end in problem.neighbours(problem.start) else 0
        if problem.clues:
            clues = (*problem.clues, *[(size, problem.end)] * bool(problem.end))
            return self._tours("closing", problem.replace(closed=True, end=None, clues=clues))
        loops = self._tours("closing", problem.replace(closed=True, start=None, end=None))
        return loops * (2 if problem.start or problem.end else size)

    def _tours(self, part: str, problem: Problem) -> int:
        if found := obvious_refutation(problem.instance):
            verified_proof(problem, found)
            return 0
        return self._part(part, problem, problem if problem.clues else None)

    def _folded(self, part: str, problem: Problem, image: Array, reflecting: bool) -> int:
        circuits = quotient(circuits_of(problem), image, reflecting)
        return 0 if circuits is None else self._part(part, None, circuits)

    def _part(self, part: str, problem: Problem | None, subject: Problem | Circuits | None) -> int:
        checkpoint = self.checkpoint
        checkpoint.part = part
        if (count := checkpoint.finished(part)) is None:
            checkpoint.finish(count := self._compute(problem, subject))
        return count

    def _compute(self, problem: Problem | None, subject: Problem | Circuits | None) -> int:
        budget, checkpoint = self.budget, self.checkpoint
        method = checkpoint.resume()[0].get("method")
        if problem and len(problem.board) > 64 and not method:
            # A proof is far quicker than a count of nothing.
            with contextlib.suppress(Undecided):
                if decide(problem.replace(clues=()), budget.part(5)).proof:
                    return 0
        subject = subject or circuits_of(problem)  # type: ignore[arg-type]
        if isinstance(subject, Circuits):
            if (
                np.bincount(np.array(subject.edges, dtype=np.int64).ravel(), minlength=subject.nodes).min()
                < 2
            ):
                return 0
            order, width = best_order(subject, budget)
            sparse = sum(max(edge) < len(subject.places) for edge in subject.edges) < 2.5 * subject.nodes
            worth_a_try = width > _NARROW and sparse and not method
            if (
                worth_a_try
                and (count := Search(subject, budget).count(checkpoint, _TRIAL_SLICES)) is not None
            ):
                return count
            if method == "sweep" or (
                not method and width < MAX_SLOTS - 8 and not (sparse and width > 2 * _NARROW)
            ):
                self.method = "sweep"
                return count_by_sweep(subject, order, Sweeper(budget, self.memory), checkpoint)
            if not method and not sparse:
                raise Undecided(
                    f"The narrowest sweep has a frontier of {width:,} squares, whose states no memory can hold, and "
                    "a search would meet too many tours. Ask about a narrower board, or see some with ktsat list."
                )
        return Search(subject, budget).count(checkpoint) or 0
