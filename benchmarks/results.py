"""The comparison's raw results: a CSV file with one line for each run, under comments that name the machine."""

from __future__ import annotations

import csv
import os
import platform
from collections.abc import Iterable
from enum import StrEnum
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

import ktsat

OURS = "ktsat"
CAP_LINE = "# The cap on each run, in seconds: "
LIBRARIES = ("numba", "ortools", "python-sat", "clingo", "elkai")


class Mode(StrEnum):
    WARM = "warm"  # One call, with the libraries loaded.
    FIRST = "first run"  # A whole process of ktsat.
    PROCESS = "process"  # A peer's whole process.


class Outcome(StrEnum):
    TOUR = "tour"
    NO = "no"
    GAVE_UP = "gave up"  # A heuristic ended without a tour.
    CAPPED = "capped"  # By time or memory.
    STOPPED = "stopped"  # By --race, as another peer had been faster. That is no failure.
    SKIPPED = "skipped"  # By --race, after no answer when warm, or running out of time on a smaller board.


ANSWERS = (Outcome.TOUR, Outcome.NO)


class Run(NamedTuple):
    group: str
    family: str
    size: int
    seed: int
    nodes: int
    solver: str
    mode: Mode
    outcome: Outcome
    seconds: float  # Until it ended or was stopped.


def begin(path: Path, cap: float) -> None:
    """Write the head of a new file."""
    models = (
        line for line in Path("/proc/cpuinfo").read_text().splitlines() if line.startswith("model name")
    )
    processor = next(models, platform.machine()).rpartition(": ")[2]
    libraries = ", ".join(f"{name} {version(name)}" for name in LIBRARIES)
    path.write_text(
        f"# {os.cpu_count()} cores of {processor}\n"
        f"# Python {platform.python_version()}, ktsat {ktsat.__version__}, {libraries}\n"
        f"{CAP_LINE}{cap:g}\n{','.join(Run._fields)}\n",
        encoding="utf-8",
    )


def append(path: Path, runs: Iterable[Run]) -> None:
    with path.open("a", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows((*run[:-1], f"{run.seconds:.3g}") for run in runs)


def read(path: Path) -> list[Run]:
    lines = [line for line in path.read_text(encoding="utf-8").splitlines() if not line.startswith("#")]
    return [
        Run(
            group,
            family,
            int(size),
            int(seed),
            int(nodes),
            solver,
            Mode(mode),
            Outcome(outcome),
            float(taken),
        )
        for group, family, size, seed, nodes, solver, mode, outcome, taken in csv.reader(lines[1:])
    ]


def cap_of(path: Path) -> float:
    return float(path.read_text(encoding="utf-8").partition(CAP_LINE)[2].split()[0])
