"""Carrying out a theorem's jobs, here or in local processes."""

from __future__ import annotations

from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from typing import Any

from ktsat.api.surveys.pool import local_processes
from ktsat.core.budget import Budget
from ktsat.tasks.theorems.hooks import Missing
from ktsat.tasks.theorems.jobs import Job, Outcome, Terms, carry_out

_SECONDS_BETWEEN_LOOKS = 0.1  # At the time limit.
_LEAST_TIME = 1e-9  # A budget cannot be made with none.


class Workers:
    """One worker is this very process. More are started when they are first needed."""

    def __init__(self, count: int, budget: Budget) -> None:
        self._count = count
        self._budget = budget
        self._processes: Any = None

    def close(self) -> None:
        if self._processes is not None:
            self._processes.shutdown(kill_workers=True)
            self._processes = None

    def outcomes(self, jobs: list[Job], terms: Terms) -> Iterator[tuple[Job, Outcome]]:
        """As the jobs end. Raises `Undecided` when the time is up."""
        if self._count > 1:
            yield from self._in_processes(jobs, terms)
            return
        for job in jobs:
            self._budget.check()
            yield job, self._unless_cut_short(carry_out(job, terms, self._time_left()))

    def _unless_cut_short(self, outcome: Outcome) -> Outcome:
        """A job that the time limit ended has not failed, and is for a later search to try again."""
        if outcome is Missing.NOT_FOUND:
            self._budget.check()
        return outcome

    def _time_left(self) -> float:
        return max(self._budget.remaining, _LEAST_TIME)

    def _in_processes(self, jobs: list[Job], terms: Terms) -> Iterator[tuple[Job, Outcome]]:
        self._budget.check()
        running = {self._submit(job, terms): job for job in jobs}
        lost = []
        while running:
            for future in wait(running, _SECONDS_BETWEEN_LOOKS, FIRST_COMPLETED).done:
                job = running.pop(future)
                if isinstance(future.exception(), BrokenExecutor):
                    lost.append(job)
                else:
                    yield job, self._unless_cut_short(future.result())
            self._budget.check()
        # A worker's death fails every job in flight. When they are run one at a time, the guilty one shows.
        for job in lost:
            if len(jobs) == 1:
                yield job, Missing.NOT_FOUND
            else:
                yield from self._in_processes([job], terms)

    def _submit(self, job: Job, terms: Terms) -> Future[Outcome]:
        if self._processes is None:
            self._processes = local_processes(self._count)
        try:
            future: Future[Outcome] = self._processes.submit(carry_out, job, terms, self._time_left())
        except BrokenExecutor:
            self.close()
            return self._submit(job, terms)
        return future
