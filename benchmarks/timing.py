"""Timing one call in a process of its own, under caps on time and memory."""

import os
import pickle
import resource
import signal
import tempfile
import time
from collections.abc import Callable
from typing import Any

MEMORY_CAP = 8 << 30


def best_of(call: Callable[[], Any], repeats: int = 5, patience: float = 1.0) -> tuple[float, Any]:
    """The shortest of several runs, or of as many as begin within `patience` seconds."""
    times: list[float] = []
    while len(times) < repeats and sum(times) < patience:
        began = time.perf_counter()
        value = call()
        times.append(time.perf_counter() - began)
    return min(times), value


def capped(call: Callable[[], tuple[float, Any]], cap: float) -> tuple[float, Any] | None:
    """What the call returns, or None if a cap ends it. The process is a fork, so it starts warm."""
    with tempfile.TemporaryFile() as file:
        if not (child := os.fork()):
            try:
                resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))
                signal.setitimer(signal.ITIMER_REAL, cap)
                file.write(pickle.dumps(call()))
                file.flush()
            except MemoryError:
                pass
            except Exception as error:
                file.write(pickle.dumps(error))
                file.flush()
            finally:
                os._exit(0)
        os.waitpid(child, 0)
        file.seek(0)
        outcome = pickle.loads(data) if (data := file.read()) else None
    if isinstance(outcome, Exception):
        raise outcome
    return outcome
