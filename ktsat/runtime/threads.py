"""Work on other threads, while the caller's thread listens for Ctrl-C and watches the budget.

Compiled loops and the solvers release the interpreter's lock, so threads can use every core.
"""

from __future__ import annotations

import atexit
import math
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import Any, Generic, TypeVar

from ktsat.runtime.budget import Budget
from ktsat.runtime.errors import Undecided

T = TypeVar("T")

_POLL_SECONDS = 0.05
_GRACE = 0.4  # Seconds. CP-SAT does not listen while it loads a large model, and is then left to end alone.

# A thread that is still inside a solver when Python shuts down aborts the process. So each is noted, and ended first.
_running: dict[threading.Thread, Callable[[], object]] = {}
_noting = threading.Lock()
_exiting = threading.Event()


class Task(Generic[T]):
    """One call on a thread of its own. `ask_to_stop` may be called at any time, and often."""

    def __init__(self, function: Callable[[], T], ask_to_stop: Callable[[], object]) -> None:
        self._function, self._ask_to_stop = function, ask_to_stop
        self._future: Future[T] = Future()
        self.finished = threading.Event()

    def run(self, budget: Budget) -> None:
        """Return when the call has ended, or has been stopped as the time is up."""
        try:
            self.start()
            while budget.remaining and not self.finished.wait(_POLL_SECONDS):
                pass
        finally:
            self._insist(until=time.monotonic() + _GRACE)
            if not self.finished.is_set() and not _exiting.is_set():
                self._spawn(partial(self._insist, until=math.inf))

    def start(self) -> None:
        self._spawn(self._work)

    def result(self) -> T:
        """What the finished call returned, or else what it raised."""
        return self._future.result()

    def _work(self) -> None:
        try:
            self._future.set_result(self._function())
        except BaseException as error:
            self._future.set_exception(error)
        self.finished.set()

    def _insist(self, until: float) -> None:
        """A stop that comes before a solver has begun is lost, so it is repeated."""
        while not self.finished.is_set() and time.monotonic() < until:
            self._ask_to_stop()
            self.finished.wait(0.01)

    def _spawn(self, work: Callable[[], None]) -> None:
        def work_and_sign_off() -> None:
            work()
            with _noting:
                del _running[thread]

        thread = threading.Thread(target=work_and_sign_off, name="ktsat", daemon=True)
        with _noting:
            if _exiting.is_set():
                raise Undecided("The program is ending.")
            _running[thread] = self._ask_to_stop
            thread.start()


@atexit.register
def _end_every_task() -> None:
    with _noting:
        _exiting.set()
        running = dict(_running)
    for thread, ask_to_stop in running.items():
        while thread.is_alive():
            ask_to_stop()
            thread.join(0.01)


def side_by_side(functions: Sequence[Callable[[], T]], budget: Budget) -> list[T]:
    """Their results. Each must look at the budget, which is cancelled if one fails."""
    turn = threading.Semaphore(budget.workers or len(functions))

    def in_turn(function: Callable[[], T]) -> T:
        with turn:
            return function()

    tasks = [Task(partial(in_turn, function), budget.cancelled.set) for function in functions]
    try:
        for task in tasks:
            task.start()
        while waiting := [task for task in tasks if not task.finished.is_set()]:
            waiting[0].finished.wait(_POLL_SECONDS)
            budget.check()
            for task in tasks:
                if task.finished.is_set():
                    task.result()  # A failure is heard at once.
        return [task.result() for task in tasks]
    except BaseException:
        budget.cancelled.set()
        raise


def off_the_main_thread(function: Callable[..., Any], *arguments: Any) -> Any:
    """For python-sat. On the main thread it answers Ctrl-C by jumping out of its C code, which can hang."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(function, *arguments).result()
