"""Running cases on an executor, a few at a time and in order, so that a dead worker costs one case at most."""

from __future__ import annotations

import contextlib
import os
import signal
import threading
import time
from collections import deque
from collections.abc import Generator, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future
from typing import Any

from ktsat.api.surveys.cases import Case, Task, answer_case, failure
from ktsat.core.errors import InputError, Undecided

_IN_FLIGHT = 256


def _serve(parent: int) -> None:
    """A worker leaves Ctrl-C to the survey, and does not outlive it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.3)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


class Pool:
    """The caller's executor, or else local processes, which are replaced when one dies."""

    def __init__(self, executor: Executor | None, workers: int) -> None:
        self.given, self.workers = executor, workers
        self.local: Any = None

    def close(self) -> None:
        if self.local:
            self.local.shutdown(kill_workers=True)
            self.local = None

    def answers(
        self, cases: Iterator[tuple[int, Case]], task: Task
    ) -> Generator[tuple[int, Case, str], None, None]:
        waiting: deque[tuple[int, Case, Future[str]]] = deque()
        try:
            while True:
                while len(waiting) < _IN_FLIGHT and (following := next(cases, None)):
                    waiting.append((*following, self._submit(following[1], task)))
                if not waiting:
                    return
                if _went_well(waiting[0][2]):
                    index, case, future = waiting.popleft()
                    yield index, case, future.result()
                    continue
                # A death fails every case in flight. Run one at a time, the guilty one shows.
                suspects = [
                    (index, case, _went_well(future) and future.result()) for index, case, future in waiting
                ]
                waiting.clear()
                for index, case, line in suspects:
                    yield index, case, line or self._alone(case, task)
        finally:
            for _, _, future in waiting if self.given else ():
                future.cancel()

    def _alone(self, case: Case, task: Task) -> str:
        if _went_well(future := self._submit(case, task)):
            return future.result()
        if future.cancelled() or isinstance(future.exception(), CancelledError):
            raise Undecided("The executor has dropped the work. The same command goes on from here.")
        return failure(f"The worker failed on this case: {type(future.exception()).__name__}.")

    def _submit(self, case: Case, task: Task) -> Future[str]:
        if self.given:
            try:
                return self.given.submit(answer_case, case, task)
            except Exception as error:
                raise Undecided(
                    f"The executor takes no more work ({error}). The same command goes on from here."
                ) from None
        if self.local:
            with contextlib.suppress(BrokenExecutor):
                return self.local.submit(answer_case, case, task)  # type: ignore[no-any-return]
        # Unlike the standard pool, loky needs no main guard in the user's script, and can end its workers.
        from loky import ProcessPoolExecutor

        self.close()
        self.local = ProcessPoolExecutor(
            self.workers, initializer=_serve, initargs=(os.getpid(),), env={"PYTHONFAULTHANDLER": ""}
        )
        return self._submit(case, task)


def _went_well(future: Future[str]) -> bool:
    try:
        return future.exception() is None
    except CancelledError:
        return False


@contextlib.contextmanager
def dask_executor(address: str) -> Iterator[Executor]:
    try:
        from distributed import Client
    except ImportError:
        raise InputError('--scheduler needs Dask: in ktsat\'s folder, run pip install ".[cluster]"') from None
    try:
        client = Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError, RuntimeError, TypeError) as error:
        raise InputError(
            f"cannot reach a Dask scheduler at {address!r} ({error}): start one with dask scheduler"
        ) from None
    with client:
        yield client.get_executor(pure=False)
