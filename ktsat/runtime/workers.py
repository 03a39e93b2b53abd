"""Running many jobs on workers, so that the death of one costs a single job at most."""

from __future__ import annotations

import contextlib
import itertools
import os
import signal
import threading
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, CancelledError, Executor, Future, wait
from typing import Any, Protocol, TypeVar

from ktsat.runtime.errors import InputError, Undecided
from ktsat.runtime.version import __version__

GOING_ON = "The same command goes on from here."

_MOST_IN_FLIGHT = 256  # Jobs.
_SECONDS_BETWEEN_LOOKS = 0.3  # At whether waiting is still of use.

Arguments = TypeVar("Arguments", bound=tuple[Any, ...])
Value = TypeVar("Value")


class Workers(Protocol):
    """Local processes, the caller's executor, or a cluster."""

    def submit(self, function: Callable[..., Value], *arguments: Any) -> Future[Value]: ...

    def check(self) -> None:
        """Raise `Undecided` if waiting is no use."""

    def withdraw(self, futures: Iterable[Future[Any]]) -> None: ...


def completed(
    workers: Workers, function: Callable[..., Value], jobs: Iterator[Arguments], in_order: bool
) -> Generator[tuple[Arguments, Future[Value]], None, None]:
    """Each job with its future, which holds an error only if the job failed while it ran alone.

    Closing the generator withdraws the jobs that are still waiting.
    """
    running: dict[Future[Value], Arguments] = {}
    try:
        while True:
            for job in itertools.islice(jobs, _MOST_IN_FLIGHT - len(running)):
                running[workers.submit(function, *job)] = job
            if not running:
                return
            first = _first_to_end(workers, [next(iter(running))] if in_order else list(running))
            if _went_well(workers, first):
                yield running.pop(first), first
                continue
            # A death fails every job in flight. When those are run one at a time, the guilty one shows.
            failed = {future for future in running if not _went_well(workers, future)}
            for future in list(running):
                job = running.pop(future)
                yield job, _run_alone(workers, function, job) if future in failed else future
    finally:
        workers.withdraw(running)


def _first_to_end(workers: Workers, futures: list[Future[Value]]) -> Future[Value]:
    while not (ended := [future for future in futures if future.done()]):
        if not wait(futures, _SECONDS_BETWEEN_LOOKS, FIRST_COMPLETED).done:
            workers.check()
    return ended[0]


def _went_well(workers: Workers, future: Future[Any]) -> bool:
    """Waits for it to end. A failure that is no fault of the job ends all the work."""
    _first_to_end(workers, [future])
    error = CancelledError() if future.cancelled() else future.exception()
    if isinstance(error, ImportError):
        cure = "install that version for every worker. The same command goes on from here"
        raise InputError(f"a worker cannot import ktsat {__version__} ({error}): {cure}")
    if error is not None:
        workers.check()
    return error is None


def _run_alone(workers: Workers, function: Callable[..., Value], job: tuple[Any, ...]) -> Future[Value]:
    future = workers.submit(function, *job)
    if not _went_well(workers, future) and (
        future.cancelled() or isinstance(future.exception(), CancelledError)
    ):
        raise Undecided(f"The executor has dropped the work. {GOING_ON}")
    return future


class Borrowed:
    """The caller's executor."""

    def __init__(self, executor: Executor) -> None:
        self._executor = executor

    def submit(self, function: Callable[..., Value], *arguments: Any) -> Future[Value]:
        try:
            return self._executor.submit(function, *arguments)
        except Exception as error:
            raise Undecided(f"The executor takes no more work ({error}). {GOING_ON}") from None

    def check(self) -> None:
        pass

    def withdraw(self, futures: Iterable[Future[Any]]) -> None:
        for future in futures:
            future.cancel()


class Processes:
    """Local processes. They start when they are first needed, and anew when one dies."""

    def __init__(self, count: int, check: Callable[[], None] = lambda: None) -> None:
        self._count = count
        self._executor: Any = None
        self.check = check

    def submit(self, function: Callable[..., Value], *arguments: Any) -> Future[Value]:
        # Unlike the standard pool, loky needs no main guard in the user's script, and can end its workers.
        from loky import ProcessPoolExecutor

        if self._executor is None:
            self._executor = ProcessPoolExecutor(
                self._count,
                initializer=_start_worker,
                initargs=(os.getpid(),),
                env={"PYTHONFAULTHANDLER": ""},
            )
        try:
            future: Future[Value] = self._executor.submit(function, *arguments)
        except BrokenExecutor:
            self.close()
            return self.submit(function, *arguments)
        return future

    def withdraw(self, futures: Iterable[Future[Any]]) -> None:
        if list(futures):
            self.close()

    def close(self) -> None:
        if self._executor is not None:
            self._executor.shutdown(kill_workers=True)
            self._executor = None


def cores() -> int:
    """Those that this process may use, under its affinity and its quota."""
    from loky import cpu_count

    return int(cpu_count())


def _start_worker(parent: int) -> None:
    """A worker leaves Ctrl-C to its parent, and does not outlive it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def exit_with_parent() -> None:
        import psutil

        # Windows keeps giving a dead parent's id, so `os.getppid` would not tell.
        with contextlib.suppress(psutil.NoSuchProcess):
            process = psutil.Process(parent)
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(_SECONDS_BETWEEN_LOOKS)
        os._exit(1)

    threading.Thread(target=exit_with_parent, daemon=True).start()
