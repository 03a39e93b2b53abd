"""Running a few tasks side by side. Compiled loops release the interpreter's lock, so threads will do."""

from __future__ import annotations

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from ktsat.runtime.budget import Budget

T = TypeVar("T")

THREADS_ABOVE = 30_000  # States. Fewer do not pay for starting threads.
_POLL_SECONDS = 0.05


def run_all(tasks: Sequence[Callable[[], T]], budget: Budget, states: int) -> list[T]:
    """The results of tasks that work on so many states."""
    if states <= THREADS_ABOVE:
        return [task() for task in tasks]
    try:
        return _in_threads(tasks, budget)
    except BaseException:
        budget.cancelled.set()  # The other threads stop at their next look at the budget.
        raise


def _in_threads(tasks: Sequence[Callable[[], T]], budget: Budget) -> list[T]:
    """This thread only waits, so that it hears Ctrl-C and the deadline at once."""
    results: dict[int, T] = {}
    errors: list[BaseException] = []
    turn = threading.Semaphore(budget.workers or len(tasks))
    finished = threading.Semaphore(0)

    def work(index: int) -> None:
        try:
            with turn:
                results[index] = tasks[index]()
        except BaseException as error:
            errors.append(error)
        finished.release()

    for index in range(len(tasks)):
        threading.Thread(target=work, args=(index,), daemon=True).start()
    for _ in tasks:
        while not finished.acquire(timeout=_POLL_SECONDS):
            budget.check()
        if errors:
            raise errors[0]
    return [results[index] for index in range(len(tasks))]


# Keeping Ctrl-C safe from a library that answers it by itself.


def off_the_main_thread(function: Callable[..., Any], *arguments: Any) -> Any:
    """For python-sat. On the main thread it answers Ctrl-C by jumping out of its C code, which can hang."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(function, *arguments).result()
