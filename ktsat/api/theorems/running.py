"""One search for a theorem: the plan's jobs go to the workers, and what they find goes to the file."""

from __future__ import annotations

import contextlib
import time
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor

from ktsat.api.theorems.saved import save_draft
from ktsat.api.workers import Processes, completed
from ktsat.core.budget import Budget
from ktsat.core.errors import Undecided
from ktsat.core.result import stats_of
from ktsat.formats.files import PathLike
from ktsat.tasks.theorems.assembling import document_of
from ktsat.tasks.theorems.hooks import Missing
from ktsat.tasks.theorems.jobs import Job, Outcome, Terms, carry_out
from ktsat.tasks.theorems.paths import Stored
from ktsat.tasks.theorems.plan import LAST_EFFORT, Plan

_SECONDS_BETWEEN_SAVES = 3
_WORK_PER_SAVE = 20  # A large file is saved less often, so that searching has so many times as long.
_LEAST_TIME = 1e-9  # A budget cannot be made with none.


class Run:
    def __init__(self, plan: Plan, budget: Budget, output: PathLike | None) -> None:
        self._plan = plan
        self._budget = budget
        self._output = output
        self._next_save = time.monotonic() + _SECONDS_BETWEEN_SAVES

    def document(self) -> Stored:
        plan = self._plan
        stats = stats_of("theorem", self._budget) | {"effort": plan.effort}
        if not plan.findings.are_complete():  # Or a later search could spend all its time on failing again.
            stats["failures"] = sorted(plan.failures)
        return document_of(plan.findings, stats)

    def search(self, workers: int) -> None:
        """Until the table is complete, the time is up, or the last round is over."""
        try:
            with (
                contextlib.closing(Processes(workers, self._budget.check)) as pool,
                contextlib.suppress(Undecided),
            ):
                self._do_rounds(pool if workers > 1 else None)
        finally:  # Ctrl-C may come now, or while the whole is verified.
            self._save()

    def _do_rounds(self, workers: Processes | None) -> None:
        plan = self._plan
        while True:
            while jobs := plan.wanted():
                self._do(jobs, workers)
            if plan.findings.are_complete() or plan.effort >= LAST_EFFORT:
                return
            plan.begin_next_round()

    def _do(self, jobs: list[Job], workers: Processes | None) -> None:
        plan = self._plan
        self._show(jobs[0])
        for job, outcome in self._outcomes(jobs, workers):
            if outcome is Missing.NOT_FOUND:
                self._budget.check()  # A job that the time limit ended has not failed, and is for a later search.
            plan.record(job, outcome)
            self._show(job)
            if time.monotonic() >= self._next_save:
                self._save()

    def _outcomes(self, jobs: list[Job], workers: Processes | None) -> Iterator[tuple[Job, Outcome]]:
        """As the jobs end. Without workers, they are done in this very process."""
        terms = Terms(self._plan.subject, self._plan.effort, self._budget.seed)
        calls = ((job, terms, self._time_left()) for job in jobs)
        if workers is None:
            yield from ((call[0], carry_out(*call)) for call in calls)
            return
        for call, future in completed(workers, carry_out, calls, in_order=False):
            has_died = isinstance(future.exception(), BrokenExecutor)
            yield call[0], Missing.NOT_FOUND if has_died else future.result()

    def _time_left(self) -> float:
        self._budget.check()
        return max(self._budget.remaining, _LEAST_TIME)

    def _show(self, job: Job) -> None:
        parts = len(self._plan.findings.all)
        stage = f"round {self._plan.effort}, at {job.rows}x{job.cols}, {parts:,} parts found"
        self._budget.show(stage)

    def _save(self) -> None:
        began = time.monotonic()
        if self._output is not None:
            save_draft(self._output, self.document())
        ended = time.monotonic()
        self._next_save = ended + max(_SECONDS_BETWEEN_SAVES, _WORK_PER_SAVE * (ended - began))
