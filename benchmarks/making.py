"""Making large puzzles, and counting symmetric tours. Prints Markdown tables.

A puzzle's baseline is the plain way to the same clues: drop each in turn, and deduce everything anew. A count's
baseline is to meet every circuit of the same folded graph by backtracking.
"""

import argparse
import random
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import ktsat
from ktsat.core.choices import Difficulty
from ktsat.runtime.budget import Budget
from ktsat.verbs.count.checkpoint import Checkpoint
from ktsat.verbs.count.enumeration import branches
from ktsat.verbs.puzzle.deducer import Deducer

PIECES = ("knight", "king", "wazir")
HALF_TURN: dict[str, Any] = {"closed": True, "symmetry": "half-turn"}
TOURS, CLASSES = 2_432_932, 608_233  # Of closed 8x8 with a half turn, as Knuth gives them.


def timed(call: Callable[[], Any]) -> tuple[float, Any]:
    began = time.process_time()
    value = call()
    return time.process_time() - began, value


def one_by_one(deducer: Deducer, tour: ktsat.Tour, steps: list[int], level: Difficulty) -> list[int]:
    clues = dict(enumerate(tour, 1))
    for step in steps:
        square = clues.pop(step)
        if not deducer.solves(clues, level):
            clues[step] = square
    return [step for step in steps if step in clues]


def gain_from_halving(made: Any, level: Difficulty) -> str:
    if level is Difficulty.HARD:
        return ""  # The baseline would take most of the run.
    deducer = Deducer(made.problem, Budget())
    steps = random.Random(0).sample(range(1, len(made.tour) + 1), len(made.tour))
    ours, kept = timed(partial(deducer.needed, list(made.tour), [], steps, level))
    plain, expected = timed(partial(one_by_one, deducer, made.tour, steps, level))
    assert kept == expected
    return f"{plain / ours:.0f}"


def puzzles(size: str, seeds: int) -> None:
    print(
        f"| Puzzle, {size} | Difficulty | Given steps | Slowest of {seeds}, CPU s | Baseline's dropping / ours |"
    )
    print("|---|---|---|---|---|")
    questions: list[tuple[str, dict[str, Any]]] = [(piece, {"piece": piece}) for piece in PIECES]
    for name, options in [*questions, ("knight, closed, half turn", HALF_TURN)]:
        for level in Difficulty:
            make = partial(ktsat.puzzle, size, difficulty=level, **options)
            runs = [timed(partial(make, seed=seed)) for seed in range(seeds)]
            seconds, made = max(runs, key=lambda run: run[0])
            assert all(each.difficulty == level for _, each in runs)
            given = len(made.problem.instance.given_steps())
            print(
                f"| {name} | {level} | {given} | {seconds:.2f} | {gain_from_halving(made, level)} |",
                flush=True,
            )


def by_backtracking(problem: ktsat.Problem) -> int:
    return sum(branch.search.count(Checkpoint()) for branch in branches(problem.instance, Budget()))


def counts() -> None:
    for _ in range(2):  # The first round loads the libraries.
        ours, counted = timed(partial(ktsat.count, "8x8", **HALF_TURN))
    classes_time, classes = timed(partial(ktsat.count, "8x8", up_to_symmetry=True, **HALF_TURN))
    plain, met = timed(partial(by_backtracking, counted.problem))
    assert (counted.value, classes.value, met) == (TOURS, CLASSES, TOURS)
    print("\n| Closed 8x8 with a half turn | Count | CPU s | Backtracking / ours |\n|---|---|---|---|")
    print(f"| Tours | {counted.value:,} | {ours:.2f} | {plain / ours:.0f} |")
    print(f"| Up to symmetry | {classes.value:,} | {classes_time:.2f} | |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", default="20x20", help="of the puzzles; a half turn needs even sides")
    parser.add_argument("--seeds", type=int, default=2, help="how many puzzles of each kind")
    arguments = parser.parse_args()
    puzzles(arguments.size, arguments.seeds)
    counts()
