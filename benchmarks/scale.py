"""Where no peer finishes: ktsat beside one NumPy check of a finished tour, and as a whole process."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
import tracemalloc
from functools import partial
from pathlib import Path

import boards
import numpy as np
from timing import best_of

import ktsat
from ktsat.core.board import Array

KTSAT = [sys.executable, "-m", "ktsat"]
PLAIN = [sys.executable, str(Path(__file__).parent.parent / "models" / "plain_circuit.py")]


def numpy_check(squares: Array, side: int) -> bool:
    """Every step is a knight's move, the last one home included, and every square is visited once."""
    steps = np.abs(squares - np.roll(squares, 1, axis=0))
    visits = np.bincount(squares[:, 0] * side + squares[:, 1], minlength=side * side)
    return bool((steps[:, 0] * steps[:, 1] == 2).all() and (visits == 1).all())


def peak_memory(problem: ktsat.Problem) -> int:
    tracemalloc.start()
    ktsat.solve(problem)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def in_process() -> None:
    boards.warm_up()
    squares = np.asarray(ktsat.solve("1000x1000", closed=True).tour, dtype=np.int64)
    check, valid = best_of(partial(numpy_check, squares, 1000), 20)
    assert valid
    print(f"One NumPy check of 1000x1000: {check:.4f} s\n")
    print("| Board | Answer | Seconds | Checks | Time, ten times the squares | Memory, likewise |")
    print("|---" * 6 + "|")
    for family in boards.FAMILIES:
        small, large = (boards.problem_of(family, size) for size in (10**5, 10**6))
        (before, _), (seconds, result) = (
            best_of(partial(ktsat.solve, each), 5, 8) for each in (small, large)
        )
        exact = 10 * len(small.board) / len(large.board)
        growth = f"{exact * seconds / before:.1f} | {exact * peak_memory(large) / peak_memory(small):.1f}"
        checks = seconds / check * 10**6 / len(large.board)
        print(f"| {family} | {result.status} | {seconds:.3f} | {checks:.1f} | {growth} |", flush=True)


def process(*command: str, **environment: str) -> tuple[float, int]:
    """Seconds, and peak memory in bytes."""
    began = time.perf_counter()
    child = subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, env=os.environ | environment
    )
    _, status, usage = os.wait4(child.pid, 0)
    assert os.waitstatus_to_exitcode(status) in (0, 1), command
    return time.perf_counter() - began, usage.ru_maxrss * 1024


def whole_processes(folder: str) -> None:
    def seconds(*command: str) -> float:
        return min(process(*command)[0] for _ in range(3))

    print("| Whole process | Seconds | Beside | Seconds | Ratio |\n" + "|---" * 5 + "|")

    def row(name: str, ours: float, peer: str, theirs: float) -> None:
        print(f"| {name} | {ours:.2f} | {peer} | {theirs:.2f} | {ours / theirs:.2f} |", flush=True)

    row("solve 8x8", seconds(*KTSAT, "solve", "8x8"), "plain_circuit.py 8x8", seconds(*PLAIN, "8x8"))
    mask = f"{folder}/mask.txt"
    ktsat.save(boards.problem_of("planted 44%", 200_000), mask)
    cold = process(*KTSAT, "solve", mask, "--json", NUMBA_CACHE_DIR=f"{folder}/cache")[0]
    row(
        "planted 44%, 200,000 squares: first run",
        cold,
        "the same, run again",
        seconds(*KTSAT, "solve", mask, "--json"),
    )
    taken, memory = process(*KTSAT, "solve", "10000x10000", "--closed", "-o", f"{folder}/tour.json")
    print(f"\n10000x10000, closed, verified and written: {taken:.1f} s and {memory / 1e9:.2f} GB\n")


if __name__ == "__main__":
    argparse.ArgumentParser(description=__doc__).parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        whole_processes(scratch)
    in_process()
