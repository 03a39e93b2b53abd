"""`count`: from a question to its number of tours, in words and as a document."""

from __future__ import annotations

import re
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, Unpack

from ktsat.core.choices import Status
from ktsat.core.instance import Instance
from ktsat.core.problem import Problem, describe
from ktsat.core.result import Result, stats_of
from ktsat.core.words import quoted
from ktsat.formats.document import problem_fields
from ktsat.formats.files import PathLike
from ktsat.formats.reading import Source
from ktsat.runtime.budget import Budget
from ktsat.runtime.dialect import as_typed
from ktsat.runtime.errors import InputError, Undecided, why_undecided
from ktsat.runtime.memory import free_memory
from ktsat.solver.answers import decide
from ktsat.solver.proofs.obvious import obvious_proof
from ktsat.verbs.arguments import Options
from ktsat.verbs.count.checkpoint import Checkpoint
from ktsat.verbs.count.conventions import convention_in_words
from ktsat.verbs.count.enumeration import filtering_rules
from ktsat.verbs.count.symmetries import Symmetries
from ktsat.verbs.count.tally import Counting, Shortcuts, Tally
from ktsat.verbs.count.tally import refuse_uncountable as refuse_uncountable
from ktsat.verbs.model import Model, prepare_any
from ktsat.verbs.other_readings import with_other_readings
from ktsat.verifier.gate import verified_proof


def count(
    board: Source | Model,
    *,
    directed: bool = False,
    up_to_symmetry: bool = False,
    shifts: bool = False,
    memory: int | str | None = None,
    checkpoint: PathLike | None = None,
    **options: Unpack[Options],
) -> Count:
    """Count the tours exactly.

    Tours that differ only in direction, or in where a closed tour's numbering begins, are one. Where the
    question fixes the numbering, as a clue or `magic` does, each numbering that fits is one tour. Under `via` or a
    `Model`'s constraints, a tour counts once if some numbering of it keeps them.

    Args:
        board: A size such as `"8x8"`, a path, the text of a mask, a `Board`, a NetworkX graph or a `Problem`;
            or a `Model`, whose objective is ignored.
        directed: Whether a tour and its reverse are two.
        up_to_symmetry: Whether the rotations and reflections of a tour are one. Only those count that keep
            the board, every given step, and the moves to use and to avoid. On a graph they are its
            automorphisms, of which there may be 100,000, or 50,000,000 divided by the nodes if that is less.
        shifts: Whether the shifts of a wrapped board are among those symmetries, within the same limit.
        memory: The most to use, in bytes or as a text such as `"8G"`. None is nine tenths of what is free.
        checkpoint: A file in which the work is saved now and then. The same call goes on from it.
        **options: The question and the effort.

    Returns:
        A `Result` whose status is `"counted"`, or `"unknown"` if time or memory ran out. It adds:

        - `value`, also called `count`: The number of tours, or None.
        - `closing`: How many of the open tours are a move from closing. None if the question is closed.
        - `convention`: Which tours count as one, in words.
        - `symmetries`: The size of the group that `up_to_symmetry` used. None without it, or if none was needed.

    Raises:
        InputError: The board cannot be read, an argument is invalid, or the checkpoint is damaged or
            belongs to another count.

    >>> count("5x6", closed=True).value
    8
    >>> count("6x6", closed=True, symmetry="quarter-turn").value
    10
    """

    problem, budget, _ = prepare_any(board, options)
    result = count_tours(problem, budget, directed, up_to_symmetry, parse_memory(memory), checkpoint, shifts)
    return with_other_readings(result, budget, found_none=result.count == 0)


_PROVE_ABOVE = 64  # Squares. On a larger board, a proof is far quicker than a count of nothing.
_PROVING_EFFORT = 3
_SHARE_OF_FREE_MEMORY = 0.9
_LEAST_WITHOUT_A_UNIT = 10_000  # Whoever writes a smaller number does not mean bytes.
_AMOUNT = re.compile(
    r"\s*(?P<number>\d{1,18}(?:\.\d*)?)\s*(?:(?P<prefix>[kmgt])(?P<binary>i?))?b?\s*", re.IGNORECASE
)
_POWERS = {"k": 1, "m": 2, "g": 3, "t": 4}


@dataclass(frozen=True, kw_only=True, repr=False)
class Count(Result):
    """How many tours there are. It has the attributes of every `Result`, and these.

    Args:
        count: The number, or None if the status is `"unknown"`. `value` is the same.
        closing: Of open tours, how many are a move from closing.
        convention: Which tours count as one, in words.
        symmetries: Up to symmetry, the size of the group that was used, if one was needed.
    """

    count: int | None = None
    closing: int | None = None
    convention: str
    symmetries: int | None = None

    @property
    def value(self) -> int | None:
        return self.count

    @property
    def headline(self) -> str:
        question = describe(self.problem)
        if self.count != 1:
            question = question.replace(" tour ", " tours ", 1)
        if self.count is None:
            return f"Unknown: the count of the {question} did not finish."
        return f"{_with_commas(self.count)} {question}."

    def _stored(self) -> dict[str, Any]:
        return {
            "summary": self.headline,
            "count": _digits(self.count),
            "closing": _digits(self.closing),
            "convention": self.convention,
            "symmetries": self.symmetries,
        }


def _digits(number: int | None) -> str | None:
    if number is None:
        return None
    return f"{Decimal(number):f}"  # Unlike `str`, Decimal has no limit on the length.


def _with_commas(number: int) -> str:
    return f"{Decimal(number):,f}"


def count_tours(
    problem: Problem,
    budget: Budget,
    directed: bool,
    up_to_symmetry: bool,
    memory: int,
    path: PathLike | None,
    shifts: bool = False,
) -> Count:
    """The count, or "unknown" if time or memory runs out. `path` names its checkpoint."""
    refuse_uncountable(problem.instance)
    symmetries = Symmetries(problem.instance, budget, up_to_symmetry, shifts)
    checkpoint = Checkpoint()
    if path is not None and problem.custom_rules:
        raise InputError(
            "a checkpoint cannot hold your own constraints, and so could not tell if they change: drop it"
        )
    if path is not None:
        checkpoint.keep_in(path, problem_fields(problem))
    counting = Counting(
        problem.instance, budget, memory, checkpoint, CheckedProofs(problem, budget), symmetries
    )
    convention = convention_in_words(problem.instance, directed, up_to_symmetry, shifts)
    try:
        tally, method, group_size = counting.tally(directed=directed), counting.method, symmetries.size
    except (Undecided, MemoryError) as stop:
        reason = why_undecided(stop)
        if not problem.closed and not problem.instance.binding_ends and not problem.rules:
            reason += " Closed tours, or those with given ends, cost far less to count."
        if path is not None:
            reason += " The same count goes on from the checkpoint."
        elif budget.remaining <= 0 and not problem.custom_rules:
            reason += as_typed(" With --checkpoint, a count that is stopped can go on later.")
        stats = stats_of(counting.method, budget)
        return Count(
            problem=problem, status=Status.UNKNOWN, reason=reason, convention=convention, stats=stats
        )
    finally:
        checkpoint.save()
    return Count(
        problem=problem,
        status=Status.COUNTED,
        count=tally.tours,
        closing=tally.closing,
        convention=convention,
        symmetries=group_size,
        reason=_explained(tally, convention, group_size),
        stats=stats_of(method, budget),
    )


def _explained(tally: Tally, convention: str, symmetries: int | None) -> str:
    if symmetries is not None:
        convention += f" (a group of order {symmetries:,})"
    reason = f"Convention: {convention}."
    if tally.closing is None:
        return reason
    verb = "is" if tally.closing == 1 else "are"
    return f"{reason} Of these, {_with_commas(tally.closing)} {verb} a move from closing."


class CheckedProofs(Shortcuts):
    """A part has no tours if the verifier passes a proof or a certificate of that."""

    def __init__(self, problem: Problem, budget: Budget) -> None:
        self._problem = problem
        self._budget = budget

    def refute_at_a_glance(self, instance: Instance) -> bool:
        proof = obvious_proof(instance.plain(), self._budget)
        if proof is None:
            return False
        verified_proof(self._without_clues(instance), [proof])
        return True

    def refute_with_effort(self, instance: Instance) -> bool:
        if instance.size <= _PROVE_ABOVE and not filtering_rules(instance):
            return False
        result = decide(self._without_clues(instance), self._budget, effort=_PROVING_EFFORT)
        return result.proof is not None or result.certificate is not None

    def _without_clues(self, instance: Instance) -> Problem:
        start = None if instance.start is None else instance.graph.name(instance.start)
        end = None if instance.end is None else instance.graph.name(instance.end)
        return self._problem.replace(closed=instance.closed, start=start, end=end, clues=())


def parse_memory(memory: int | str | None) -> int:
    """Bytes, from a number or a text such as "8G" or "2GiB". None stands for most of what is free."""
    if memory is None:
        return int(_SHARE_OF_FREE_MEMORY * free_memory())
    amount = _AMOUNT.fullmatch(str(memory))
    if amount is None or float(amount["number"]) == 0:
        raise InputError(f"{quoted(memory)} is no amount of memory: write it as 500M or 8G")
    digits = amount["number"]
    if amount["prefix"]:
        base = 1024 if amount["binary"] else 1000
        return int(float(digits) * base ** _POWERS[amount["prefix"].lower()])
    if isinstance(memory, str) and float(digits) < _LEAST_WITHOUT_A_UNIT:
        raise InputError(f"{quoted(memory)} needs a unit: write it as {digits}M or {digits}G")
    return int(float(digits))
