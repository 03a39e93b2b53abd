"""One deadline, cancel flag and progress hook for all engines."""

from __future__ import annotations

import contextlib
import copy
import math
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TypedDict

from ktsat.core.errors import InputError, Undecided

MAX_WORKERS = 1024


@dataclass(frozen=True)
class Progress:
    """What a `progress` callback is told. A notice deserves to be shown even where there is no terminal."""

    stage: str
    done: float | None = None
    total: float | None = None
    notice: bool = False


class Effort(TypedDict, total=False):
    """The keyword arguments that say how hard to try."""

    time_limit: float | None
    seed: int
    workers: int | None
    progress: Callable[[Progress], None] | None


class Budget:
    def __init__(
        self,
        time_limit: float | None = None,
        seed: int = 0,
        workers: int | None = None,
        progress: Callable[[Progress], None] | None = None,
    ) -> None:
        if time_limit is not None and not (isinstance(time_limit, int | float) and time_limit > 0):
            raise InputError(f"the time limit must be a number of seconds above 0, not {time_limit!r}")
        if not hasattr(seed, "__index__"):
            raise InputError(f"the seed must be a whole number, not {seed!r}")
        if workers is not None and not (isinstance(workers, int) and 1 <= workers <= MAX_WORKERS):
            raise InputError(f"workers must be a whole number from 1 to {MAX_WORKERS}, not {workers!r}")
        if progress is not None and not callable(progress):
            raise InputError(f"progress must be a function, not {progress!r}")
        self.time_limit = time_limit
        self.seed = int(seed)
        self.workers = workers
        self.started = time.monotonic()
        self._pauses = [0.0]  # Shared with every part.
        self._deadline = math.inf if time_limit is None else self.started + time_limit
        self.cancelled = threading.Event()
        self._progress = progress

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self.started

    @property
    def remaining(self) -> float:
        return 0.0 if self.cancelled.is_set() else max(0.0, self._deadline - self._now())

    def check(self) -> None:
        if self.cancelled.is_set():
            raise Undecided("The search was stopped.")
        if self._now() >= self._deadline:
            raise Undecided("The time limit ran out first. A longer --time-limit may settle it.")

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
        part._deadline = min(self._deadline, self._now() + seconds)
        part.seed = self.seed if seed is None else seed
        if quiet and (hook := self._progress):
            part._progress = lambda news: hook(news) if news.notice else None
        return part

    @contextlib.contextmanager
    def paused(self) -> Iterator[None]:
        """Stop the clock, so that a first run's compiling does not use up the time for the search."""
        before = time.monotonic()
        yield
        self._pauses[0] += time.monotonic() - before

    def _now(self) -> float:
        return time.monotonic() - self._pauses[0]


def free_memory() -> int:
    """Bytes that this process can still take, under its own limits and its container's."""
    import psutil

    room = [psutil.virtual_memory().available]
    process = psutil.Process()
    if hasattr(process, "rlimit") and (cap := process.rlimit(psutil.RLIMIT_AS)[0]) > 0:
        room.append(cap - process.memory_info().vms)
    try:
        with open("/sys/fs/cgroup/memory.max") as limit:
            room.append(int(limit.read()) - process.memory_info().rss)
    except (OSError, ValueError):
        pass
    return max(0, int(min(room)))


def need_memory(size: float, purpose: str, cure: str) -> None:
    """Give up before the system kills the process."""
    if size > 200e6 and size > (free := free_memory()):
        raise Undecided(f"{purpose} needs about {size / 1e9:.1f} GB, and {free / 1e9:.1f} GB is free. {cure}")
