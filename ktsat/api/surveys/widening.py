"""Taking over the file of a narrower survey.

A survey's id is a digest of all its cases, and so does not show that one survey lies within another. Each line
is therefore recognised by its own name and question, and then given its place in the wider survey.
"""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from ktsat.api.surveys.answering import WORKER_FAILED, failure, problem_of
from ktsat.api.surveys.cases import Case, Plan, Task
from ktsat.api.surveys.earlier import check_whole
from ktsat.api.surveys.journal import Entry, Journal, tagged
from ktsat.core.budget import Budget
from ktsat.core.errors import InputError, Undecided
from ktsat.formats.document import problem_fields
from ktsat.tasks.counting.conventions import convention_in_words


class _Question(NamedTuple):
    """What a line of this case must say was asked."""

    problem: dict[str, Any]
    convention: str | None  # Of a count.


class _Place(NamedTuple):
    """Where an old line belongs in the wider survey."""

    number: int
    name: str
    why_no_question: str | None = None


def widen(journal: Journal, plan: Plan, task: Task, identity: str, budget: Budget) -> None:
    """Make every line one of this survey, or else refuse the file and leave it as it is."""
    lines = _OldLines(journal, task, identity)
    for number, case in enumerate(plan):
        if not lines.unplaced:
            break
        budget.show(f"finding the cases that {journal.name} holds", number, plan.total)
        lines.place_those_of(number, case)
    lines.check_all_are_placed()
    journal.rewrite(lines.renumbered(plan.total))


class _OldLines:
    """The lines that have the id of another survey. Each is known by its offset."""

    def __init__(self, journal: Journal, task: Task, identity: str) -> None:
        self._journal = journal
        self._task = task
        self._identity = identity
        self.unplaced: dict[str, list[int]] = defaultdict(list)  # By name.
        self._places: dict[int, _Place] = {}
        self._ids: set[str] = set()
        self._recognised_ids: set[str] = set()
        for entry in journal.entries():
            check_whole(entry, journal)
            if entry.tag.get("id") != identity:
                self.unplaced[str(entry.tag["name"])].append(entry.offset)
                self._ids.add(_id_of(entry))

    def place_those_of(self, number: int, case: Case) -> None:
        for name in _names_of(case) & self.unplaced.keys():
            question = _question_of(case, self._task)
            for offset in self.unplaced.pop(name):
                entry = self._journal.entry_at(offset)
                if not entry.document.get("problem"):
                    self._place_failure(entry, number, case, question)
                elif self._answers(entry, question):
                    self._recognised_ids.add(_id_of(entry))
                    self._places[offset] = _Place(number, case.name)
                else:
                    self.unplaced[name].append(offset)

    def _answers(self, entry: Entry, question: _Question | str) -> bool:
        """False if the line may yet be that of another piece."""
        problem = entry.document["problem"]
        if isinstance(question, str):
            return False
        if problem.get("leaps") != question.problem.get("leaps"):
            return False
        if _Question(problem, entry.document.get("convention")) != question:
            raise self._refusal(
                f"its case {entry.tag['name']!r} has another question, or its mask has changed"
            )
        return True

    def _place_failure(self, entry: Entry, number: int, case: Case, question: _Question | str) -> None:
        """Such a line holds neither question nor answer. If it gets no place, its case is done again."""
        reason = str(entry.document.get("reason"))
        worker_failed = reason.startswith(WORKER_FAILED)
        if worker_failed or reason == question:
            self._recognised_ids.add(_id_of(entry))
        if isinstance(question, str):
            self._places[entry.offset] = _Place(number, case.name, question)
        elif worker_failed and entry.tag["name"] == case.name:
            self._places[entry.offset] = _Place(number, case.name)

    def check_all_are_placed(self) -> None:
        if self.unplaced:
            name = next(iter(self.unplaced))
            raise self._refusal(f"its case {name!r} is not among these, and a survey can only be widened")
        if self._ids != self._recognised_ids:
            raise self._refusal("its cases failed for reasons that do not hold here")

    def _refusal(self, cause: str) -> InputError:
        return self._journal.refusal(f"{self._journal.name} holds a different survey: {cause}")

    def renumbered(self, total: int) -> Iterator[str]:
        for entry in self._journal.entries():
            if entry.tag.get("id") == self._identity:
                yield entry.line
            elif entry.offset in self._places:
                yield self._moved(entry, self._places[entry.offset], total)

    def _moved(self, entry: Entry, place: _Place, total: int) -> str:
        tag = entry.tag | {"id": self._identity, "case": place.number, "cases": total, "name": place.name}
        if place.why_no_question is not None:
            return tagged(failure(place.why_no_question), tag)
        return json.dumps(entry.document | {"survey": tag}, separators=(",", ":")) + "\n"


def _id_of(entry: Entry) -> str:
    return str(entry.tag.get("id"))


def _names_of(case: Case) -> set[str]:
    """What the case is called in a survey of one piece, and in one of several."""
    if "piece" not in case.options:
        return {case.name}
    return {case.board_name, f"{case.board_name} {case.options['piece'].name}"}


def _question_of(case: Case, task: Task) -> _Question | str:
    """The question, or why the case has none."""
    try:
        problem = problem_of(case)
    except (InputError, Undecided) as error:
        return str(error)
    as_stored = json.loads(json.dumps(problem_fields(problem)))
    if task.counting is None:
        return _Question(as_stored, None)
    directed, up_to_symmetry, _, shifts = task.counting
    return _Question(as_stored, convention_in_words(problem.instance, directed, up_to_symmetry, shifts))
