"""Where no peer finishes: ktsat beside one NumPy check of a finished tour."""

import argparse
import tempfile
import tracemalloc
from functools import partial

import boards
import numpy as np
from timing import best_of, whole_process

import ktsat
from ktsat.core.board import Array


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


def hundred_million() -> None:
    with tempfile.TemporaryDirectory() as folder:
        process = whole_process(
            "-m", "ktsat", "solve", "10000x10000", "--closed", "-o", f"{folder}/tour.json"
        )
    assert process.code == 0
    figures = f"{process.seconds:.1f} s and {process.peak_bytes / 1e9:.2f} GB"
    print(f"\n10000x10000, closed, verified and written, as a whole process: {figures}")


if __name__ == "__main__":
    argparse.ArgumentParser(description=__doc__).parse_args()
    in_process()
    hundred_million()
