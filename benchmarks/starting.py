"""The first command: whole processes with an empty compile cache, beside the same with the cache filled."""

import argparse
import statistics
import tempfile
from pathlib import Path
from typing import NamedTuple

import boards
from timing import whole_process

import ktsat

RUNS = 5
FILL_THE_CACHE = """
from ktsat.cli.main import main
from ktsat.solving import jit

jit.compile_large_jobs()
main()
"""
FAMILIES = ("square", "torus, even", "ring", "maze 4", "planted 44%", "no: strip 4")
SIZES = (10_000, 100_000, 300_000, 1_000_000)
VERBS = (
    "prove 4x4",
    "count 6x6 --closed",
    "list 6x6 --closed --limit 100",
    "starts 20x20",
    "optimize 6x6 --closed --goal fewest-turns",
    "repair 31x31 --closed",
    "puzzle 8x8",
    "hint 8x8 --start a1",
    "solve 8x8 --magic",
    "solve 102x102 --closed --symmetry quarter-turn",
    "solve 30x30 --closed --texture random",
    "theorem --closed",
)


class Times(NamedTuple):
    first: float  # With an empty compile cache.
    second: float  # With what the first run has left there.
    cached: float  # With every loop that the job can use.

    def __str__(self) -> str:
        return " / ".join(f"{each:.1f}" for each in self)


def seconds(arguments: list[str], compile_cache: str | None) -> float:
    process = whole_process("-m", "ktsat", *arguments, compile_cache=compile_cache)
    assert process.code in (0, 1), arguments
    return process.seconds


def medians(arguments: list[str], runs: int) -> Times:
    whole_process("-c", FILL_THE_CACHE, *arguments)
    rounds = []
    for _ in range(runs):
        with tempfile.TemporaryDirectory() as cache:
            rounds.append([seconds(arguments, cache), seconds(arguments, cache), seconds(arguments, None)])
    return Times(*map(statistics.median, zip(*rounds, strict=True)))


def rectangles() -> None:
    def closed(size: str) -> Times:
        return medians(["solve", size, "--closed"], RUNS)

    def row(name: str, taken: float, other: str, beside: float) -> None:
        print(f"| {name} | {taken:.2f} | {other} | {beside:.2f} | {taken / beside:.2f} |", flush=True)

    print("| First run | Seconds | Beside | Seconds | Ratio |\n" + "|---" * 5 + "|")
    row("100x100", closed("100x100").first, "44x44", closed("44x44").first)
    row("300x300", closed("300x300").first, "8x8", closed("8x8").first)
    million = closed("1000x1000")
    row("1000x1000", million.first, "The same, cached", million.cached)


def families(folder: Path, runs: int) -> None:
    heads = " | ".join(f"{size:,}" for size in SIZES)
    print(f"\n| First / second / cached, s | {heads} |\n" + "|---" * (len(SIZES) + 1) + "|")
    mask = folder / "mask.txt"
    for family in FAMILIES:
        cells = [family]
        for size in SIZES:
            ktsat.save(boards.problem_of(family, size), mask)
            cells.append(str(medians(["solve", str(mask)], runs)))
        print(f"| {' | '.join(cells)} |", flush=True)


def verbs(runs: int) -> None:
    print("\n| Command | First / second / cached, s |\n|---|---|")
    for command in VERBS:
        print(f"| `{command}` | {medians(command.split(), runs)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=3, help="for each family and verb")
    options = parser.parse_args()
    rectangles()
    with tempfile.TemporaryDirectory() as folder:
        families(Path(folder), options.runs)
    verbs(options.runs)


if __name__ == "__main__":
    main()
