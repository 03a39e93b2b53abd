"""Planted number puzzles: `ktsat.solve` beside CaDiCaL on the plain encoding of models/plain_steps.py.

python benchmarks/puzzles.py [--seeds N] [--first-seed N] [--cap SECONDS]

Times are CPU seconds in a warm process, and include building the model on both sides.
"""

import argparse
import random
import runpy
import statistics
import time
from collections.abc import Callable
from pathlib import Path

from timing import capped

import ktsat

Square = tuple[int, int]

PLAIN = runpy.run_path(str(Path(__file__).parent.parent / "models" / "plain_steps.py"))
REVERSALS_A_SQUARE = 60
KINDS = [  # The piece, the side of the board, and the percentage of steps that are given.
    ("knight", 10, 25),
    ("knight", 10, 20),
    ("king", 10, 25),
    ("wazir", 10, 12),
    ("knight", 15, 25),
    ("knight", 15, 20),
    ("knight", 20, 30),
    ("king", 20, 25),
    ("wazir", 20, 12),
    ("knight", 50, 40),
]


def board_of(side: int) -> set[Square]:
    return {(row, col) for row in range(side) for col in range(side)}


def planted(piece: str, side: int, percentage: int, seed: int) -> dict[int, Square]:
    """Both ends and a random share of the steps of a tour that is scrambled by reversing its ends."""
    chance = random.Random(f"{piece} {side} {percentage} {seed}")
    neighbours = {square: sorted(near) for square, near in PLAIN["move_graph"](board_of(side), piece).items()}
    first = ktsat.solve(f"{side}x{side}", piece=piece).tour
    assert first is not None
    squares = sorted(neighbours)
    number = {square: index for index, square in enumerate(squares)}
    # As a string, with a character for each square, the tour is quick to search and to reverse.
    tour = "".join(chr(number[square]) for square in first)
    for _ in range(REVERSALS_A_SQUARE * len(tour)):
        if chance.random() < 0.5:
            tour = tour[::-1]
        pivot = tour.index(chr(number[chance.choice(neighbours[squares[ord(tour[-1])]])]))
        tour = tour[: pivot + 1] + tour[:pivot:-1]
    inner = chance.sample(range(2, len(tour)), len(tour) * percentage // 100 - 2)
    return {step: squares[ord(tour[step - 1])] for step in sorted([1, *inner, len(tour)])}


def cpu_seconds(solves: Callable[[], object], cap: float) -> float:
    """The cap itself, for a run that reaches it."""

    def timed() -> tuple[float, bool]:
        began = time.process_time()
        is_solved = solves() is not None
        return time.process_time() - began, is_solved

    seconds, is_solved = capped(timed, cap) or (cap, True)
    if not is_solved:
        raise SystemExit("a planted puzzle was not solved")
    return seconds


def race(piece: str, side: int, clues: dict[int, Square], cap: float) -> tuple[float, float]:
    """The seconds of ktsat, and those of the plain encoding."""
    ours = cpu_seconds(lambda: ktsat.solve(f"{side}x{side}", piece=piece, clues=clues).tour, cap)
    plain = cpu_seconds(lambda: PLAIN["find_tour"](PLAIN["move_graph"](board_of(side), piece), clues), cap)
    return ours, plain


def print_row(name: str, races: list[tuple[float, float]], cap: float) -> None:
    ratios = [ours / plain for ours, plain in races]
    ours, plain = zip(*races, strict=True)
    print(
        f"| {name} | {statistics.median(ours):.3f} | {statistics.median(plain):.3f} "
        f"| {statistics.median(ratios):.2f} | {max(ratios):.2f} | {ours.count(cap)}, {plain.count(cap)} |",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=3, help="puzzles of each kind")
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--cap", type=float, default=10, help="seconds at which a run is stopped")
    options = parser.parse_args()
    ktsat.solve("6x6", clues=planted("knight", 6, 25, seed=0))  # Loads what is loaded lazily.
    print("| Puzzle | ktsat, median | Plain, median | Median ratio | Worst ratio | Capped: ktsat, plain |")
    print("|---|---|---|---|---|---|")
    seeds = range(options.first_seed, options.first_seed + options.seeds)
    all_races = []
    for piece, side, percentage in KINDS:
        races = [race(piece, side, planted(piece, side, percentage, seed), options.cap) for seed in seeds]
        print_row(f"{piece} {side}x{side}, {percentage}%", races, options.cap)
        all_races += races
    print_row("All", all_races, options.cap)


if __name__ == "__main__":
    main()
