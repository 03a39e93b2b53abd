"""What earlier runs left in a survey's file.

A line is known by its own name and question. To resume a survey, or to widen it, is to skip the cases that
have a line already.
"""

from __future__ import annotations

import hashlib
import json
import math
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from ktsat.core.choices import Status
from ktsat.formats.document import problem_fields
from ktsat.runtime.budget import Budget
from ktsat.runtime.errors import InputError, Undecided
from ktsat.verbs.count.conventions import convention_in_words
from ktsat.verbs.survey.cases import Case, Plan, Task
from ktsat.verbs.survey.journal import Entry, Journal
from ktsat.verbs.survey.report import csv_row
from ktsat.verbs.survey.worker import problem_of


class _Line(NamedTuple):
    """What is kept of a line in memory, as there may be millions."""

    offset: int
    key: bytes
    has_a_question: bool  # That of a bad mask or a dead worker has none, and so no answer to lose.
    is_decided: bool
    seconds: float  # A time limit up to this one would do no better.


class Earlier:
    """The line of each case that has one.

    A case that is tried again gets a second line, and its first is dropped only at the end of the run. So a
    crash loses neither.
    """

    def __init__(self, journal: Journal, plan: Plan, task: Task, budget: Budget) -> None:
        """The file is numbered for this survey, or else refused and left as it is."""
        self._journal = journal
        self._time_limit = math.inf if task.time_limit is None else task.time_limit
        self._lines = self._matched(plan, task, budget)  # By the number of the case, in order.
        journal.mend_the_end()

    def _matched(self, plan: Plan, task: Task, budget: Budget) -> dict[int, _Line]:
        journal = self._journal
        by_name: dict[str, list[_Line]] = defaultdict(list)
        for entry in journal.entries():
            by_name[str(entry.tag.get("name"))].append(_line_of(entry, journal))
        unmatched = count = sum(map(len, by_name.values()))
        chosen: dict[int, tuple[_Line, str]] = {}
        asked_otherwise = set()
        for case in plan:
            if not unmatched:
                break
            budget.show(f"finding the cases that {journal.name} holds", case.number, plan.total)
            names = _names_of(case) & by_name.keys()
            key = _key_of(case, task) if names else None
            own = [line for name in names for line in by_name[name] if line.key == key]
            for name in names:
                by_name[name] = [line for line in by_name[name] if line.key != key]
                asked_otherwise.update([name] if by_name[name] else [])
            unmatched -= len(own)
            if own:
                chosen[case.number] = max(own, key=lambda line: (line.is_decided, line.seconds)), case.name
        for name, lines in by_name.items():
            if any(line.has_a_question for line in lines):
                raise _refusal(journal, name, name in asked_otherwise)
        return self._numbered(chosen, plan.total, has_others=len(chosen) < count)

    def _numbered(
        self, chosen: dict[int, tuple[_Line, str]], total: int, has_others: bool
    ) -> dict[int, _Line]:
        """The file is rewritten only if it must be, as a line has moved or is outdated."""
        journal = self._journal

        def retagged() -> Iterator[tuple[Entry, dict[str, Any]]]:
            for number, (line, name) in chosen.items():
                yield journal.entry_at(line.offset), {"case": number, "cases": total, "name": name}

        lines = {number: line for number, (line, _) in chosen.items()}
        if not has_others and all(entry.fits(tag) for entry, tag in retagged()):
            return lines
        offsets = journal.rewrite(entry.line_with(tag) for entry, tag in retagged())
        return {
            number: lines[number]._replace(offset=offset)
            for number, offset in zip(lines, offsets, strict=True)
        }

    def settles(self, case: int) -> bool:
        """Whether this run can leave the case alone."""
        return case in self._lines and self._time_limit <= self._lines[case].seconds

    def entries(self) -> Iterator[Entry]:
        """Of the cases that are settled, in order."""
        return (
            self._journal.entry_at(line.offset) for case, line in self._lines.items() if self.settles(case)
        )

    def drop_outdated_lines(self) -> None:
        """Call this once every case has its line."""
        if outdated := {line.offset for case, line in self._lines.items() if not self.settles(case)}:
            self._journal.rewrite(
                entry.line for entry in self._journal.entries() if entry.offset not in outdated
            )


def _refusal(journal: Journal, name: str, is_asked_otherwise: bool) -> InputError:
    cause = "is not among these, and a survey can only be widened"
    if is_asked_otherwise:
        cause = "has another question, or its mask has changed"
    return journal.refusal(f"{journal.name} holds a different survey: its case {name!r} {cause}")


def _line_of(entry: Entry, journal: Journal) -> _Line:
    """A line that lacks what a report needs is refused, before any work is done."""
    document = entry.document
    is_decided = document["status"] != Status.UNKNOWN
    try:
        csv_row(document)
        seconds = math.inf if is_decided else _seconds_allowed(entry)
    except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError):
        raise InputError(f"case {entry.tag['case']} in {journal.name} is damaged: delete its line") from None
    if not document.get("problem"):
        return _Line(entry.offset, _digest(document.get("reason")), False, is_decided, seconds)
    return _Line(
        entry.offset, _digest([document["problem"], document.get("convention")]), True, is_decided, seconds
    )


def _seconds_allowed(entry: Entry) -> float:
    """The time limit under which the case stayed undecided."""
    seconds_taken = entry.document.get("stats", {}).get("seconds")  # All that a line of 1.0.0 tells.
    seconds = entry.tag.get("time_limit", seconds_taken)
    return math.inf if seconds is None else float(seconds)


def _key_of(case: Case, task: Task) -> bytes:
    """That of the case's line: a digest of its question, or of why it has none."""
    try:
        problem = problem_of(case)
    except (InputError, Undecided) as error:
        return _digest(str(error))
    convention = None
    if task.counting is not None:
        directed, up_to_symmetry, _, shifts = task.counting
        convention = convention_in_words(problem.instance, directed, up_to_symmetry, shifts)
    return _digest([problem_fields(problem), convention])


def _digest(value: object) -> bytes:
    return hashlib.blake2b(json.dumps(value, sort_keys=True).encode(), digest_size=16).digest()


def _names_of(case: Case) -> set[str]:
    """What the case is called in a survey of one piece, and in one of several."""
    if "piece" not in case.options:
        return {case.name}
    return {case.board_name, f"{case.board_name} {case.options['piece'].name}"}
