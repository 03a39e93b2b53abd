"""One deadline, cancel flag and progress hook for all engines."""

from __future__ import annotations

import copy
import itertools
import math
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import SupportsIndex, TypedDict

from ktsat.runtime.errors import OUT_OF_TIME, InputError, Undecided

MAX_WORKERS = 1024
_FOR_EVER = 10**9  # Seconds: thirty years. A longer limit is none, and would overflow the solvers' clocks.


@dataclass(frozen=True)
class Progress:
    """What a `progress` callback is told.

    Args:
        stage: What is being done, in a few words.
        done: How much of it is done, if that is known.
        total: How much there is in all, if that is known.
        notice: Whether this deserves to be shown even where there is no terminal.
    """

    stage: str
    done: float | None = None
    total: float | None = None
    notice: bool = False


class Effort(TypedDict, total=False):
    """The keyword arguments that say how hard to try.

    Attributes:
        time_limit (float or None): The seconds after which to give up. Defaults to None.
        seed (int): One question and seed give one answer, unless a time limit or several CP-SAT workers
            cut in. Defaults to 0.
        workers (int or None): How many cores to use. None leaves that to ktsat. Defaults to None.
        progress (function or None): It is called with each `Progress`, and maybe from other threads.
            Defaults to None.
    """

    time_limit: float | None
    seed: int
    workers: int | None
    progress: Callable[[Progress], None] | None


class Budget:
    """What one call may spend, and where it reports. Engines look at it between slices of their work."""

    def __init__(
        self,
        time_limit: float | None = None,
        seed: int = 0,
        workers: int | None = None,
        progress: Callable[[Progress], None] | None = None,
    ) -> None:
        if time_limit is not None and not (isinstance(time_limit, int | float) and time_limit > 0):
            raise InputError(f"the time limit must be a number of seconds above 0, not {time_limit!r}")
        if not isinstance(seed, SupportsIndex):
            raise InputError(f"the seed must be a whole number, not {seed!r}")
        if workers is not None and not (isinstance(workers, int) and 1 <= workers <= MAX_WORKERS):
            raise InputError(f"workers must be a whole number from 1 to {MAX_WORKERS}, not {workers!r}")
        if progress is not None and not callable(progress):
            raise InputError(f"progress must be a function, not {progress!r}")
        self.time_limit = time_limit
        self.seed = int(seed)
        self.workers = workers
        self.started = time.monotonic()
        self._deadline = math.inf
        if time_limit is not None and time_limit < _FOR_EVER:
            self._deadline = self.started + time_limit
        self.cancelled = threading.Event()
        self._progress = progress
        self._slices_left: Iterator[int] | None = None  # Its parts draw on the same.

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self.started

    @property
    def remaining(self) -> float:
        if self.cancelled.is_set():
            return 0.0
        return max(0.0, self._deadline - time.monotonic())

    def check(self) -> None:
        """Raise `Undecided` if the time is up."""
        if self.cancelled.is_set():
            raise Undecided("The search was stopped.")
        if time.monotonic() >= self._deadline:
            raise Undecided(OUT_OF_TIME)
        if self._slices_left is not None and next(self._slices_left) <= 0:
            raise Undecided("The allowance is spent.")

    def report(self, stage: str, done: float | None = None, total: float | None = None) -> None:
        """Tell the hook, and stop here if the time is up."""
        self.show(stage, done, total)
        self.check()

    def show(self, stage: str, done: float | None = None, total: float | None = None) -> None:
        if self._progress:
            self._progress(Progress(stage, done, total))

    def notify(self, notice: str) -> None:
        if self._progress:
            self._progress(Progress(notice, notice=True))

    def part(self, seconds: float = math.inf, *, seed: int | None = None, quiet: bool = False) -> Budget:
        """The budget of a sub-task: it ends no later than this one, and is cancelled with it."""
        part = copy.copy(self)
        part._deadline = min(self._deadline, time.monotonic() + seconds)
        if seed is not None:
            part.seed = seed
        if quiet:
            part._progress = self._pass_on_notices
        return part

    def for_slices(self, slices: int) -> Budget:
        """A quiet part that ends after so many looks at it. That counts work, so it ends alike on every machine."""
        part = self.part(quiet=True)
        part._slices_left = itertools.count(slices, -1)
        return part

    def _pass_on_notices(self, news: Progress) -> None:
        if self._progress and news.notice:
            self._progress(news)
