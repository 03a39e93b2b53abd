"""The first command: whole processes with an empty compile cache, beside the ratios that they should keep."""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time

RUNS = 5
FILL_THE_CACHE = """
import ktsat
from ktsat.solving import jit

jit.compile_large_jobs()
ktsat.solve("1000x1000", closed=True)
"""


def timed(arguments: list[str], cache: str) -> float:
    environment = os.environ | {"NUMBA_CACHE_DIR": cache}
    began = time.perf_counter()
    subprocess.run([sys.executable, *arguments], env=environment, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - began


def solving(size: str, cache: str | None = None) -> float:
    """The median seconds for a closed tour. Without a `cache`, each run has an empty one."""
    times = []
    for _ in range(RUNS):
        with tempfile.TemporaryDirectory() as empty:
            times.append(timed(["-m", "ktsat", "solve", size, "--closed"], cache or empty))
    return statistics.median(times)


def row(name: str, seconds: float, other: str, others_seconds: float, most: float) -> None:
    ratio = seconds / others_seconds
    print(f"| {name} | {seconds:.2f} | {other} | {others_seconds:.2f} | {ratio:.2f} | {most} |", flush=True)


def main() -> None:
    print("| First run | Seconds | Beside | Seconds | Ratio | Target, at most |\n" + "|---" * 6 + "|")
    row("100x100", solving("100x100"), "44x44", solving("44x44"), 2)
    row("300x300", solving("300x300"), "8x8", solving("8x8"), 2)
    with tempfile.TemporaryDirectory() as cache:
        timed(["-c", FILL_THE_CACHE], cache)
        cached = solving("1000x1000", cache)
    row("1000x1000", solving("1000x1000"), "the same, with the cache filled", cached, 2.5)


if __name__ == "__main__":
    argparse.ArgumentParser(description=__doc__).parse_args()
    main()
