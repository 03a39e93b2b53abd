"""Timing a call or a command, in a process of its own and under caps on time and memory."""

import os
import pickle
import resource
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

MEMORY_CAP = 8 << 30


def best_of(call: Callable[[], Any], repeats: int = 5, patience: float = 1.0) -> tuple[float, Any]:
    """The shortest of several runs, or of as many as begin within `patience` seconds."""
    times: list[float] = []
    while len(times) < repeats and sum(times) < patience:
        began = time.perf_counter()
        value = call()
        times.append(time.perf_counter() - began)
    return min(times), value


def restart_cap(seconds: float) -> None:
    """Inside a capped call: end this process after so long from now."""
    signal.setitimer(signal.ITIMER_REAL, seconds)


def capped(call: Callable[[], tuple[float, Any]], cap: float) -> tuple[float, Any] | None:
    """What the call returns, or None if a cap ends it. The process is a fork, so it starts warm."""
    with tempfile.TemporaryFile() as file:
        if not (child := os.fork()):
            try:
                resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))
                restart_cap(cap)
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


class Process(NamedTuple):
    seconds: float
    code: int | None  # None if a cap ended it.
    peak_bytes: int


def whole_process(
    *arguments: str | Path,
    cap: float = 3600,
    output: str | Path = os.devnull,
    folder: Path = Path(__file__).parent,
    memory: int | None = MEMORY_CAP,
) -> Process:
    """Run Python with these arguments, from its start to its exit."""
    environment = dict(os.environ)
    environment.pop("PYTHONDONTWRITEBYTECODE", None)  # Without bytecode, imports are several times slower.
    with open(output, "wb") as file:
        began = time.perf_counter()
        child = subprocess.Popen(
            [sys.executable, *arguments], stdout=file, stderr=subprocess.DEVNULL, env=environment, cwd=folder
        )
        if memory:
            resource.prlimit(child.pid, resource.RLIMIT_DATA, (memory, memory))
        timer = threading.Timer(cap, os.kill, [child.pid, signal.SIGKILL])  # Popen's own time-out polls.
        timer.start()
        try:
            _, status, usage = os.wait4(child.pid, 0)
        finally:
            timer.cancel()
        seconds = time.perf_counter() - began
    child.returncode = os.waitstatus_to_exitcode(status)
    return Process(seconds, child.returncode if child.returncode >= 0 else None, usage.ru_maxrss * 1024)
