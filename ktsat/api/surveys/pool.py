"""Running cases on an executor, a few at a time and in order, so that a dead worker costs one case at most."""

from __future__ import annotations

import contextlib
import itertools
import os
import signal
import threading
import time
from collections import deque
from collections.abc import Generator, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future, wait
from typing import Any, NamedTuple

from ktsat.api.surveys.answering import WORKER_FAILED, answer_case, failure
from ktsat.api.surveys.cases import Case, Task
from ktsat.api.surveys.cluster import Cluster, cluster_behind, connected
from ktsat.core.budget import Budget
from ktsat.core.errors import InputError, Undecided
from ktsat.core.version import __version__

_MOST_IN_FLIGHT = 256  # Cases.
_SECONDS_BETWEEN_LOOKS = 0.3  # By a worker, at whether the survey is still there.
_PATIENCE = 1  # Seconds of waiting for a case, between two looks at the cluster.

Answer = tuple[int, Case, str]  # A case's number, the case, and its document.


class _InFlight(NamedTuple):
    """A case that has been handed to the executor."""

    number: int
    case: Case
    future: Future[str]


class Pool:
    """A Dask cluster, the caller's executor, or else local processes, which are replaced when one dies."""

    def __init__(self, executor: Executor | None, cluster: Cluster | None, workers: int) -> None:
        self._given = executor
        self._cluster = cluster
        self._workers = workers
        self._local: Any = None

    def close(self) -> None:
        if self._local is not None:
            self._local.shutdown(kill_workers=True)
            self._local = None

    def answers(self, cases: Iterator[tuple[int, Case]], task: Task) -> Generator[Answer, None, None]:
        """In the order of the cases. Closing the generator withdraws those that are still waiting."""
        waiting: deque[_InFlight] = deque()
        try:
            while True:
                for number, case in itertools.islice(cases, _MOST_IN_FLIGHT - len(waiting)):
                    waiting.append(_InFlight(number, case, self._submit(case, task)))
                if not waiting:
                    return
                if self._went_well(waiting[0].future):
                    first = waiting.popleft()
                    yield first.number, first.case, first.future.result()
                else:
                    yield from self._after_a_failure(waiting, task)
        finally:
            if self._cluster is not None:
                self._cluster.withdraw(each.future for each in waiting)
            elif self._given is not None:  # Local processes are killed instead.
                for each in waiting:
                    each.future.cancel()

    def _after_a_failure(self, waiting: deque[_InFlight], task: Task) -> Iterator[Answer]:
        """A death fails every case in flight. When they are run one at a time, the guilty one shows."""
        # Wait for them all first, so that a case which is run again is really alone.
        succeeded = {each.number for each in waiting if self._went_well(each.future)}
        while waiting:
            number, case, future = waiting.popleft()
            if number in succeeded:
                yield number, case, future.result()
            else:
                yield number, case, self._answer_alone(case, task)

    def _answer_alone(self, case: Case, task: Task) -> str:
        future = self._submit(case, task)
        if self._went_well(future):
            return future.result()
        if future.cancelled() or isinstance(future.exception(), CancelledError):
            raise Undecided("The executor has dropped the work. The same command goes on from here.")
        return failure(f"{WORKER_FAILED}: {type(future.exception()).__name__}.")

    def _submit(self, case: Case, task: Task) -> Future[str]:
        if self._cluster is not None:
            return self._cluster.submit(case, task)
        if self._given is None:
            return self._submit_locally(case, task)
        try:
            return self._given.submit(answer_case, case, task)
        except Exception as error:
            raise Undecided(
                f"The executor takes no more work ({error}). The same command goes on from here."
            ) from None

    def _submit_locally(self, case: Case, task: Task) -> Future[str]:
        if self._local is None:
            self._local = local_processes(self._workers)
        try:
            future: Future[str] = self._local.submit(answer_case, case, task)
        except BrokenExecutor:
            self.close()
            return self._submit_locally(case, task)
        return future

    def _went_well(self, future: Future[str]) -> bool:
        """Waits for it to end. A failure that is no fault of the case ends the survey."""
        while self._cluster is not None and not wait([future], _PATIENCE).done:
            self._cluster.check()
        try:
            error = future.exception()
        except CancelledError as cancelled:
            error = cancelled
        if isinstance(error, ImportError):
            raise InputError(
                f"a worker cannot import ktsat {__version__} ({error}): install that version for every "
                "worker. The same command goes on from here"
            )
        if error is not None and self._cluster is not None:
            self._cluster.check()
        return error is None


def local_processes(workers: int) -> Any:
    # Unlike the standard pool, loky needs no main guard in the user's script, and can end its workers.
    from loky import ProcessPoolExecutor

    return ProcessPoolExecutor(
        workers, initializer=_start_worker, initargs=(os.getpid(),), env={"PYTHONFAULTHANDLER": ""}
    )


def _start_worker(parent: int) -> None:
    """A worker leaves Ctrl-C to the survey, and does not outlive it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def exit_with_parent() -> None:
        import psutil

        # Windows keeps giving a dead parent's id, so `os.getppid` would not tell.
        with contextlib.suppress(psutil.NoSuchProcess):
            survey = psutil.Process(parent)
            while survey.is_running() and survey.status() != psutil.STATUS_ZOMBIE:
                time.sleep(_SECONDS_BETWEEN_LOOKS)
        os._exit(1)

    threading.Thread(target=exit_with_parent, daemon=True).start()


@contextlib.contextmanager
def open_pool(
    executor: Executor | None, scheduler: str | None, workers: int, budget: Budget
) -> Iterator[Pool]:
    """A pool on the Dask scheduler if there is one, or else on the executor, or else on local processes."""
    with contextlib.ExitStack() as stack:
        if scheduler:
            cluster: Cluster | None = stack.enter_context(connected(scheduler, budget))
        else:
            cluster = cluster_behind(executor, budget)
        yield stack.enter_context(contextlib.closing(Pool(executor, cluster, workers)))
