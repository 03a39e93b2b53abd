"""How much longer a large board takes with moves to use or avoid:  python benchmarks/moves.py [--side N]

The moves to use come from a planted tour, which is the mirror image of the one that the solver finds by itself.
The moves to avoid come from the solver's own tour, so every question has a tour and needs a new one.
"""

import argparse
import random
import statistics
import time
from collections.abc import Iterator
from typing import Any

import ktsat

Square = tuple[int, int]
Move = tuple[Square, Square]


def scattered(tour: list[Square], count: int, chance: random.Random) -> list[Move]:
    return chains(tour, count, 1, chance)


def chains(tour: list[Square], count: int, length: int, chance: random.Random) -> list[Move]:
    """So many stretches of the tour, each of so many moves."""
    firsts = chance.sample(range(len(tour) - length), count)
    return [(tour[at], tour[at + 1]) for first in firsts for at in range(first, first + length)]


def questions(side: int, chance: random.Random) -> Iterator[tuple[str, dict[str, Any]]]:
    own = list(ktsat.solve(f"{side}x{side}", closed=True).tour or ())
    planted = [(row, side - 1 - col) for row, col in own]
    in_planted = set(map(frozenset, zip(planted, planted[1:] + planted[:1], strict=True)))

    def to_avoid(count: int) -> list[Move]:
        return [move for move in scattered(own, count, chance) if frozenset(move) not in in_planted]

    yield "none", {}
    yield "3 used, up to 3 avoided", {"use": scattered(planted, 3, chance), "avoid": to_avoid(3)}
    yield "5,000 used", {"use": scattered(planted, 5000, chance)}
    yield "up to 5,000 avoided", {"avoid": to_avoid(5000)}
    yield "both of those", {"use": scattered(planted, 5000, chance), "avoid": to_avoid(5000)}
    yield "100 chains of 50", {"use": chains(planted, 100, 50, chance)}
    yield "1 chain of 5,000", {"use": chains(planted, 1, 5000, chance)}
    middle = side // 2
    star = [((middle, middle), (middle + down, middle + right)) for down, right in ((1, 2), (2, 1), (-1, 2))]
    yield "3 used at one square", {"use": star}
    yield "a loop forced at a corner", {"use": [((1, 2), (3, 3)), ((3, 3), (2, 1))]}


def measure(side: int, question: dict[str, Any], seeds: int) -> tuple[float, str]:
    """The median of the processor's seconds, and the statuses."""
    seconds, statuses = [], set()
    for seed in range(seeds):
        began = time.process_time()
        result = ktsat.solve(f"{side}x{side}", closed=True, seed=seed, time_limit=30, **question)
        seconds.append(time.process_time() - began)
        statuses.add(str(result.status))
    return statistics.median(seconds), ", ".join(sorted(statuses))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--side", type=int, default=1000, help="of the square board; even, and at least 100")
    parser.add_argument("--seeds", type=int, default=3)
    options = parser.parse_args()
    print(f"Closed tours of {options.side}x{options.side}, median of {options.seeds} seeds.\n")
    print("| Moves asked for | Answer | CPU seconds | Against none |\n|---|---|---|---|")
    baseline = None
    for name, question in questions(options.side, random.Random(1)):
        seconds, statuses = measure(options.side, question, options.seeds)
        if baseline is None:
            baseline = seconds
        print(f"| {name} | {statuses} | {seconds:.2f} | {seconds / baseline:.1f} |", flush=True)


if __name__ == "__main__":
    main()
