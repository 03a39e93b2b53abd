"""One run of a survey: which cases are done, and where each answer goes."""

from __future__ import annotations

import contextlib
import csv
import io
import json
import math
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from ktsat.api.surveys.cases import Case, Plan, Task
from ktsat.api.surveys.earlier import Earlier
from ktsat.api.surveys.journal import Journal, tagged
from ktsat.api.surveys.pool import Pool
from ktsat.api.surveys.report import Report, Survey, columns_of, csv_row
from ktsat.api.surveys.widening import widen
from ktsat.core.budget import Budget
from ktsat.core.choices import Status
from ktsat.core.result import stats_of
from ktsat.formats import files


class Run:
    """Every line, whether from an earlier run or from a worker, goes to the report, the table and the hooks.

    The hooks hear of the earlier lines first. The report and the table get all in the order of the cases.
    """

    def __init__(self, plan: Plan, task: Task, budget: Budget, on_line: Callable[[str], None] | None) -> None:
        self._plan = plan
        self._task = task
        self._budget = budget
        self._on_line = on_line
        self._identity = plan.identity(task)
        self._report = Report(plan)
        self._columns = columns_of(plan)
        self._earlier = Earlier(task.time_limit)
        self._done = 0
        self._journal: Journal | None = None
        self._table: files.Entries | None = None

    @contextlib.contextmanager
    def keeping_journal(self, path: files.PathLike) -> Iterator[None]:
        """The journal grows by a line as each case is answered."""
        with contextlib.closing(Journal(path)) as journal:
            self._journal = journal
            yield

    @contextlib.contextmanager
    def keeping_table(self, path: files.PathLike) -> Iterator[None]:
        """The CSV file appears when the run ends, with the rows so far if it is cut short."""
        with files.collecting(path) as table:
            self._table = table
            yield
            if table.count == 0:
                table.add([_csv_line(self._columns)])

    def take_up_earlier_lines(self) -> None:
        journal = self._journal
        if journal is None:
            return
        if not self._earlier.read(journal, self._identity):
            widen(journal, self._plan, self._task, self._identity, self._budget)
            self._earlier.read(journal, self._identity)
        journal.mend_the_end()
        for offset in self._earlier.offsets():
            self._announce(journal.entry_at(offset).line)

    def answer_the_rest(self, pool: Pool) -> None:
        rest = ((number, case) for number, case in enumerate(self._plan) if not self._earlier.settles(number))
        with contextlib.closing(pool.answers(rest, self._task)) as answers:
            for number, case, text in answers:
                document = json.loads(text)
                document["survey"] = self._tag(number, case, document["status"])
                line = tagged(text, document["survey"])
                if self._journal is not None:
                    self._journal.append(line)
                self._record_earlier(before=number)
                self._record(document, is_fresh=True)
                self._announce(line)
        self._record_earlier(before=math.inf)
        if self._journal is not None:
            self._earlier.drop_outdated_lines(self._journal)

    def result(self) -> Survey:
        return self._report.survey(stats_of("survey", self._budget))

    def _tag(self, number: int, case: Case, status: str) -> dict[str, Any]:
        tag: dict[str, Any] = {
            "id": self._identity,
            "case": number,
            "cases": self._plan.total,
            "name": case.name,
        }
        if status == Status.UNKNOWN:
            limit = self._task.time_limit
            tag["time_limit"] = None if limit == math.inf else limit  # JSON has no infinity.
        return tag

    def _record_earlier(self, before: float) -> None:
        if self._journal is not None:
            for offset in self._earlier.take_offsets(before):
                self._record(self._journal.entry_at(offset).document, is_fresh=False)

    def _record(self, document: dict[str, Any], is_fresh: bool) -> None:
        self._report.add(document, is_fresh)
        if self._table is not None:
            heading = _csv_line(self._columns) if self._table.count == 0 else ""
            self._table.add([heading, _csv_line(csv_row(document, self._columns))])

    def _announce(self, line: str) -> None:
        if self._on_line is not None:
            self._on_line(line)
        self._done += 1
        self._budget.show(f"{self._done:,} cases done", self._done, self._plan.total)


def _csv_line(row: Iterable[object]) -> str:
    text = io.StringIO()
    csv.writer(text).writerow(row)
    return text.getvalue()
