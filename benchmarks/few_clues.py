"""Puzzles with ten planted clues on large boards: how many are solved within ten seconds.

python benchmarks/few_clues.py [--more]

The baseline is the time for the same board without clues. `--more` adds other pieces, kinds and numbers of clues.
"""

import random
import statistics
import sys
import time
from functools import cache
from typing import Any, NamedTuple

import numba
import numpy as np

import ktsat

TIME_LIMIT = 10
PUZZLES = 20
REVERSALS_A_SQUARE = 60
MORE_REVERSALS_A_SQUARE = 3  # Between one puzzle and the next.


class Case(NamedTuple):
    piece: str
    side: int
    clues: int = 10  # Beside the ends.
    kind: str = "with ends"  # Or "no ends", or "closed".


TARGET = [Case("knight", 50), Case("knight", 100)]
MORE = [
    Case(piece, side, 10, kind)
    for piece in ("knight", "king", "wazir")
    for side in (50, 100)
    for kind in ("with ends", "no ends", "closed")
] + [Case(piece, 100, clues) for piece in ("knight", "king", "wazir") for clues in (50, 200)]


@numba.njit  # type: ignore[untyped-decorator]
def scramble(order: Any, neighbours: Any, degrees: Any, reversals: int, closed: bool, seed: int) -> None:
    """Join an end to a random neighbour and reverse what lies between; for a closed tour, until it closes."""
    np.random.seed(seed)
    last = len(order) - 1
    places = np.argsort(order)
    while reversals > 0 or (closed and order[0] not in neighbours[order[last], : degrees[order[last]]]):
        reversals -= 1
        at_start = np.random.random() < 0.5
        end = order[0] if at_start else order[last]
        place = places[neighbours[end, np.random.randint(degrees[end])]]
        low, high = (0, place - 1) if at_start else (place + 1, last)
        while low < high:
            order[low], order[high] = order[high], order[low]
            places[order[low]] = low
            places[order[high]] = high
            low += 1
            high -= 1


@cache
def planted_tours(piece: str, side: int, closed: bool) -> list[list[tuple[int, int]]]:
    """One tour for each puzzle. Each is scrambled further from the one before."""
    board = ktsat.Board.rectangle(side, side)
    graph = ktsat.Problem(board, piece=piece).instance.graph
    adjacency = graph.adjacency()
    degrees = np.array([len(each) for each in adjacency])
    neighbours = np.array([np.resize(each, graph.most_moves) for each in adjacency])
    tour = ktsat.solve(board, piece=piece).tour
    assert tour is not None
    order = graph.nodes_named(tour)
    scramble(order, neighbours, degrees, REVERSALS_A_SQUARE * graph.size, False, 0)
    tours = []
    for seed in range(1, PUZZLES + 1):
        scramble(order, neighbours, degrees, MORE_REVERSALS_A_SQUARE * graph.size, closed, seed)
        tours.append(list(graph.names(order)))
    return tours


def planted_clues(case: Case, seed: int) -> dict[int, tuple[int, int]]:
    tour = planted_tours(case.piece, case.side, case.kind == "closed")[seed]
    steps = [1, len(tour)] if case.kind == "with ends" else []
    steps += random.Random(seed).sample(range(2, len(tour)), case.clues)
    return {step: tour[step - 1] for step in steps}


def seconds(case: Case, clues: dict[int, tuple[int, int]]) -> float:
    """The time to solve it, or infinity."""
    board = ktsat.Board.rectangle(case.side, case.side)
    began = time.perf_counter()
    result = ktsat.solve(
        board, piece=case.piece, closed=case.kind == "closed", clues=clues, time_limit=TIME_LIMIT
    )
    taken = time.perf_counter() - began
    if result.status == "impossible":
        raise SystemExit(f"a planted puzzle was called impossible: {case}, {clues}")
    return taken if result.status == "found" and taken <= TIME_LIMIT else float("inf")


def main(cases: list[Case]) -> None:
    seconds(cases[0], planted_clues(cases[0], 0))  # This loads the libraries.
    print(
        f"| Piece | Board | Clues | Solved in {TIME_LIMIT} s | Median, s | Slowest, s | Median over no clues |"
    )
    print("|---|---|---|---|---|---|---|")
    for case in cases:
        times = [seconds(case, planted_clues(case, seed)) for seed in range(PUZZLES)]
        baseline = statistics.median(seconds(case, {}) for _ in range(5))
        solved = sum(each <= TIME_LIMIT for each in times)
        median = statistics.median(times)
        print(
            f"| {case.piece} | {case.side}x{case.side} | {case.clues}, {case.kind} | {solved} of {PUZZLES} "
            f"| {median:.2f} | {max(times):.2f} | {median / baseline:.0f} |",
            flush=True,
        )


if __name__ == "__main__":
    main(MORE if "--more" in sys.argv[1:] else TARGET)
