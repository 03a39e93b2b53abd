"""One run of a survey: which cases are done, and where each answer goes."""

from __future__ import annotations

import contextlib
import heapq
import json
import math
from collections.abc import Callable, Generator
from typing import Any

from ktsat.api.surveys.answering import answer_case, failure
from ktsat.api.surveys.cases import Case, Plan, Task
from ktsat.api.surveys.earlier import Earlier
from ktsat.api.surveys.journal import Journal, tagged
from ktsat.api.surveys.report import Report, Survey, columns_of, csv_row
from ktsat.api.workers import Workers, completed
from ktsat.core.budget import Budget
from ktsat.core.choices import Status
from ktsat.core.result import stats_of
from ktsat.formats import files
from ktsat.formats.spreadsheets import csv_line


class Run:
    """Every line, whether from an earlier run or from a worker, goes to the report, the table and the hook.

    The hook hears of the earlier lines first. The report and the table get all in the order of the cases.
    """

    def __init__(
        self,
        plan: Plan,
        task: Task,
        budget: Budget,
        journal: Journal | None,
        on_line: Callable[[str], None] | None,
    ) -> None:
        self._plan = plan
        self._task = task
        self._budget = budget
        self._journal = journal
        self._on_line = on_line
        self._done = 0
        self._earlier = None if journal is None else Earlier(journal, plan, task, budget)

    def survey(self, workers: Workers, table: files.Entries | None) -> Survey:
        report, columns = Report(self._plan), columns_of(self._plan)
        earlier = self._earlier
        for entry in earlier.entries() if earlier else ():
            self._announce(entry.line)
        old = ((entry.document, False) for entry in (earlier.entries() if earlier else ()))
        with contextlib.closing(self._answers(workers)) as answers:
            fresh = ((document, True) for document in answers)
            for document, is_fresh in heapq.merge(old, fresh, key=lambda each: each[0]["survey"]["case"]):
                report.add(document, is_fresh)
                if table is not None:
                    table.add(
                        [csv_line(columns) if table.count == 0 else "", csv_line(csv_row(document, columns))]
                    )
        if table is not None and table.count == 0:
            table.add([csv_line(columns)])
        if earlier:
            earlier.drop_outdated_lines()
        return report.survey(stats_of("survey", self._budget))

    def _answers(self, workers: Workers) -> Generator[dict[str, Any], None, None]:
        """Of the cases that are still to do. Each is in the journal before anything else is done with it."""
        earlier = self._earlier
        jobs = ((case, self._task) for case in self._plan if not (earlier and earlier.settles(case.number)))
        with contextlib.closing(completed(workers, answer_case, jobs, in_order=True)) as ended:
            for (case, _), future in ended:
                error = future.exception()
                text = (
                    failure(f"The worker failed on this case: {type(error).__name__}.")
                    if error
                    else future.result()
                )
                document = json.loads(text)
                document["survey"] = self._tag(case, document["status"])
                line = tagged(text, document["survey"])
                if self._journal is not None:
                    self._journal.append(line)
                yield document
                self._announce(line)

    def _tag(self, case: Case, status: str) -> dict[str, Any]:
        tag: dict[str, Any] = {"case": case.number, "cases": self._plan.total, "name": case.name}
        if status == Status.UNKNOWN:
            limit = self._task.time_limit
            tag["time_limit"] = None if limit == math.inf else limit  # JSON has no infinity.
        return tag

    def _announce(self, line: str) -> None:
        if self._on_line is not None:
            self._on_line(line)
        self._done += 1
        self._budget.show(f"{self._done:,} cases done", self._done, self._plan.total)
