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
import sys
import threading
import warnings
from collections.abc import Callable
from typing import Any, NoReturn, TypeVar

from ktsat.runtime.budget import Budget, Progress

T = TypeVar("T")
_Outcome = tuple[Any, BaseException | None]  # What the call returned, or else what it raised.

CAN_FORK = sys.platform == "linux"  # On macOS, the system's libraries may crash in a fork.
_FORK_FROM = 50_000  # Nodes. On fewer, even a flow takes a small part of a second.
_MILLISECONDS_A_CHECK = 20

_in_a_fork = threading.Event()  # A fork makes none of its own, which would outlive it.


def stoppably(call: Callable[[], T], budget: Budget, size: int) -> T:
    """What the call returns, or `Undecided` as soon as the time is up.

    What it changes may be lost, and it must report through this budget alone. `size` is the number of nodes
    that it works on. With few of them, with no time limit, or outside Linux, it simply runs.
    """
    if size < _FORK_FROM:
        return call()
    budget.check()
    if budget.remaining == math.inf or _in_a_fork.is_set() or not CAN_FORK:
        return call()
    reading, writing = os.pipe()
    with _WatchedPipe(reading, budget) as pipe:
        child = _fork()
        if child == 0:
            pipe.close()
            _answer(call, budget, writing)
        os.close(writing)
        if child is None:
            return call()
        try:
            value, error = _outcome(pipe, budget)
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


def _answer(call: Callable[[], Any], budget: Budget, writing: int) -> NoReturn:
    """The child's whole life."""
    try:
        _in_a_fork.set()
        with open(writing, "wb") as pipe:
            lock = threading.Lock()

            def send(message: object) -> None:
                with lock:
                    pickle.dump(message, pipe, pickle.HIGHEST_PROTOCOL)
                    pipe.flush()

            budget.relay(send)
            try:
                outcome: _Outcome = call(), None
            except BaseException as error:
                outcome = None, error
            send(outcome)
    finally:
        os._exit(0)  # Tidying up is the parent's business.


def _outcome(pipe: _WatchedPipe, budget: Budget) -> _Outcome:
    """The child's last message. Those before it are its news."""
    messages = io.BufferedReader(pipe)
    while isinstance(message := pickle.load(messages), Progress):
        budget.pass_on(message)
    value, error = message
    return value, error


def _end(child: int) -> None:
    # A program may reap its children itself.
    with contextlib.suppress(ProcessLookupError, ChildProcessError):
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
        while True:
            self._budget.check()
            if self._poll.poll(_MILLISECONDS_A_CHECK):
                return self._file.readinto(buffer)

    def close(self) -> None:
        self._file.close()
        super().close()
