"""Holding the time limit over a call that cannot look at the clock, such as SciPy's on a whole board.

Such a call keeps Python's lock, so no thread can end it. It runs in a fork instead, which shares this
process's arrays at no cost, sends its value back through a pipe, and can be killed.
"""

from __future__ import annotations

import contextlib
import io
import math
import os
import pickle
import select
import signal
import warnings
from collections.abc import Callable
from typing import Any, NoReturn, TypeVar

from ktsat.core.budget import Budget

T = TypeVar("T")

_MILLISECONDS_A_CHECK = 20


def stoppably(call: Callable[[], T], budget: Budget) -> T:
    """What the call returns, or `Undecided` as soon as the time is up. It must change nothing, and report nothing.

    With no time limit, or where the system makes no fork, it simply runs.
    """
    budget.check()
    if budget.remaining == math.inf or not hasattr(os, "fork"):
        return call()
    reading, writing = os.pipe()
    with _WatchedPipe(reading, budget) as pipe:
        child = _fork()
        if child == 0:
            pipe.close()
            _answer(call, writing)
        os.close(writing)
        if child is None:
            return call()
        try:
            value, error = pickle.load(io.BufferedReader(pipe))
        except (EOFError, pickle.UnpicklingError):
            raise MemoryError from None  # That is why the system ends a process.
        finally:
            _end(child)
    if error is not None:
        raise error
    return value  # type: ignore[no-any-return]


def _fork() -> int | None:
    try:
        with warnings.catch_warnings():
            # Python warns of locks that other threads hold. The child only computes, and takes none of them.
            warnings.simplefilter("ignore", DeprecationWarning)
            return os.fork()
    except OSError:
        return None


def _answer(call: Callable[[], Any], writing: int) -> NoReturn:
    try:
        try:
            outcome: tuple[Any, BaseException | None] = call(), None
        except BaseException as error:
            outcome = None, error
        with open(writing, "wb") as pipe:
            pickle.dump(outcome, pipe, pickle.HIGHEST_PROTOCOL)
    finally:
        os._exit(0)  # Tidying up is the parent's business.


def _end(child: int) -> None:
    with contextlib.suppress(
        ProcessLookupError, ChildProcessError
    ):  # A program may reap its children itself.
        os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)


class _WatchedPipe(io.RawIOBase):
    """The reading end of a pipe, which looks at the clock while it waits."""

    def __init__(self, descriptor: int, budget: Budget) -> None:
        self._file = io.FileIO(descriptor)
        self._budget = budget
        self._poll = select.poll()
        self._poll.register(descriptor, select.POLLIN)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int | None:
        self._budget.check()
        while not self._poll.poll(_MILLISECONDS_A_CHECK):
            self._budget.check()
        return self._file.readinto(buffer)

    def close(self) -> None:
        self._file.close()
        super().close()
