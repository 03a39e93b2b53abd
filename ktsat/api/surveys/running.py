"""One run of a survey: which cases are done, and where each answer goes."""

from __future__ import annotations

import contextlib
import csv
import io
import json
from collections.abc import Callable, Iterable, Iterator
from typing import Any, BinaryIO

from ktsat.api.surveys.cases import Case, Plan, Task
from ktsat.api.surveys.journal import Journal
from ktsat.api.surveys.pool import Pool
from ktsat.api.surveys.report import COLUMNS, Report, Survey, csv_row
from ktsat.core.budget import Budget
from ktsat.core.errors import InputError
from ktsat.core.result import stats_of
from ktsat.formats import files


class Run:
    """Every line, whether from an earlier run or from a worker, goes to the report, the table and the hooks."""

    def __init__(self, plan: Plan, task: Task, budget: Budget, on_line: Callable[[str], None] | None) -> None:
        self._plan = plan
        self._task = task
        self._budget = budget
        self._on_line = on_line
        self._identity = plan.identity(task)
        self._report = Report(plan)
        self._done_earlier = _CaseNumbers()
        self._journal: Journal | None = None
        self._table: BinaryIO | None = None

    @contextlib.contextmanager
    def keeping_journal(self, path: files.PathLike) -> Iterator[None]:
        """The journal grows by a line as each case is answered."""
        with contextlib.closing(Journal(path, self._identity)) as journal:
            self._journal = journal
            yield

    @contextlib.contextmanager
    def keeping_table(self, path: files.PathLike) -> Iterator[None]:
        """The CSV file appears, whole, if the run ends well."""
        with files.writing(path) as table:
            self._table = table
            _write_row(table, COLUMNS)
            yield

    def take_up_earlier_lines(self) -> None:
        if self._journal is None:
            return
        for line, document in self._journal.replay():
            number = document["survey"]["case"]
            if number in self._done_earlier:
                continue
            self._done_earlier.add(number)
            try:
                self._record(line, document)
            except (KeyError, TypeError, IndexError, AttributeError):
                raise InputError(
                    f"case {number} in {self._journal.name} is damaged: delete its line"
                ) from None

    def answer_the_rest(self, pool: Pool) -> None:
        rest = ((number, case) for number, case in enumerate(self._plan) if number not in self._done_earlier)
        with contextlib.closing(pool.answers(rest, self._task)) as answers:
            for number, case, document in answers:
                line = self._tagged(document, number, case)
                if self._journal is not None:
                    self._journal.append(line)
                self._record(line, json.loads(line))

    def result(self) -> Survey:
        return self._report.survey(stats_of("survey", self._budget))

    def _tagged(self, document: str, number: int, case: Case) -> str:
        """The document with one more key, which names the survey and the case."""
        tag = json.dumps({"id": self._identity, "case": number, "name": case.name}, separators=(",", ":"))
        unclosed = document.removesuffix("}\n")
        return unclosed + ',"survey":' + tag + "}\n"

    def _record(self, line: str, document: dict[str, Any]) -> None:
        self._report.add(document)
        if self._table is not None:
            _write_row(self._table, csv_row(document))
        if self._on_line is not None:
            self._on_line(line)
        done = self._report.tally.total()
        self._budget.show(f"{done:,} cases done", done, self._plan.total())


class _CaseNumbers:
    """A set that stays small while its numbers come more or less in order, as a journal's do."""

    def __init__(self) -> None:
        self._all_below = 0
        self._others: set[int] = set()

    def add(self, number: int) -> None:
        self._others.add(number)
        while self._all_below in self._others:
            self._others.remove(self._all_below)
            self._all_below += 1

    def __contains__(self, number: int) -> bool:
        return number < self._all_below or number in self._others


def _write_row(table: BinaryIO, row: Iterable[object]) -> None:
    text = io.StringIO()
    csv.writer(text).writerow(row)
    table.write(text.getvalue().encode(errors="backslashreplace"))
