"""`count`: from a problem to its number of tours, in words and as a document."""

from __future__ import annotations

import re
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from ktsat.core.budget import Budget
from ktsat.core.choices import Status
from ktsat.core.errors import InputError, Undecided, why_undecided
from ktsat.core.instance import Instance
from ktsat.core.memory import free_memory
from ktsat.core.problem import Problem, describe
from ktsat.core.result import Result, stats_of
from ktsat.core.stoppable import stoppably
from ktsat.core.words import quoted
from ktsat.formats.document import problem_fields
from ktsat.formats.files import PathLike
from ktsat.solving.deciding import decide
from ktsat.solving.proving.obvious import obvious_refutation
from ktsat.tasks.counting.checkpoint import Checkpoint
from ktsat.tasks.counting.conventions import convention_in_words
from ktsat.tasks.counting.enumerating import filtering_rules
from ktsat.tasks.counting.symmetries import Symmetries
from ktsat.tasks.counting.tally import Counting, Shortcuts, Tally
from ktsat.tasks.counting.tally import refuse_uncountable as refuse_uncountable
from ktsat.verifying.gate import verified_proof

_PROVE_ABOVE = 64  # Squares. On a larger board, a proof is far quicker than a count of nothing.
_PROVING_SECONDS = 5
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
    if path is not None:
        checkpoint.keep_in(path, problem_fields(problem))
    counting = Counting(
        problem.instance, budget, memory, checkpoint, CheckedProofs(problem, budget), symmetries
    )
    convention = convention_in_words(problem.instance, directed, up_to_symmetry, shifts)

    def counted() -> tuple[Tally, str, int | None]:
        return counting.tally(directed=directed), counting.method, symmetries.size

    try:
        # Laying out a huge board has no look at the clock. A checkpoint must stay in this process, to be saved.
        tally, method, group_size = (
            counted() if path is not None else stoppably(counted, budget, len(problem.board))
        )
    except (Undecided, MemoryError) as stop:
        reason = why_undecided(stop)
        if path is not None:
            reason += " The same command goes on from the checkpoint."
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
        refutation = obvious_refutation(instance.plain())
        if refutation is None:
            return False
        verified_proof(self._without_clues(instance), refutation)
        return True

    def refute_with_effort(self, instance: Instance) -> bool:
        if instance.size <= _PROVE_ABOVE and not filtering_rules(instance):
            return False
        result = decide(self._without_clues(instance), self._budget.part(_PROVING_SECONDS))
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
