"""Runners for jobs that know their work beforehand, and calls that stay short in plain Python."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

from ktsat.core.budget import Budget
from ktsat.solving.jit import Runner, runner_by_loop

_PLAIN_CALL = 0.02  # Seconds. Ctrl-C and the time limit wait for one call.


def runner_expecting(function: Callable[..., Any], seconds: float, budget: Budget) -> Runner:
    """For a job that is known to spend so long in this kernel, if in plain Python."""
    run = runner_by_loop(function, seconds, budget)
    run.foresee(function, seconds)
    return run


def pieces(run: Runner, function: Callable[..., Any], work: int, pace: float) -> Iterator[tuple[int, int]]:
    """The bounds of the calls that do so many units of work, each of `pace` seconds in plain Python.

    Once the kernel is compiled, one call does all the rest. So the work must come out the same however it is cut.
    """
    most = 1 + int(_PLAIN_CALL / pace)
    done = 0
    while work - done > most and not run.compiles(function):
        yield done, done + most
        done += most
        run.budget.check()
    yield done, work
