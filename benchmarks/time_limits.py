"""How long after its time limit `solve` returns, on boards of millions of squares."""

import argparse
import time
from collections.abc import Callable
from functools import partial

import boards

import ktsat
from ktsat.formats.reading import as_problem

SHARES = (0.05, 0.25, 0.5, 0.7, 0.9)  # Of the time that the job takes with no limit.


def box(squares: int) -> ktsat.Problem:
    """It has no closed tour, which only a search of the whole board shows."""
    return as_problem(f"2x2x{squares // 4}", {"closed": True})


def symmetric(squares: int) -> ktsat.Problem:
    return boards.problem_of("square", squares).replace(symmetry="half-turn")


def family(name: str) -> Callable[[int], ktsat.Problem]:
    return partial(boards.problem_of, name)


BOARDS: dict[str, tuple[Callable[[int], ktsat.Problem], int]] = {
    "square": (family("square"), 8_000_000),
    "square, half-turn": (symmetric, 8_000_000),
    "torus, odd": (family("torus, odd"), 8_000_000),
    "strip 3": (family("strip 3"), 4_000_000),
    "maze 6": (family("maze 6"), 4_000_000),
    "random holes 2%": (family("random holes 2%"), 4_000_000),
    "no: strip 4": (family("no: strip 4"), 8_000_000),
    "no: box 2x2xN": (box, 3_600_000),
}


def timed(problem: ktsat.Problem, limit: float | None) -> tuple[float, str]:
    """The seconds until `solve` returns, and its answer."""
    began = time.perf_counter()
    result = ktsat.solve(problem, time_limit=limit)
    return time.perf_counter() - began, result.status


def main() -> None:
    boards.warm_up()
    print("| Board | Squares | Answer | Seconds with no limit | Worst overshoot, in seconds |")
    print("|---" * 5 + "|")
    for name, (make, squares) in BOARDS.items():
        ktsat.solve(make(squares // 20))  # The libraries load.
        problem = make(squares)
        unlimited, answer = timed(problem, None)
        worst = 0.0
        for share in SHARES:
            limit = share * unlimited
            seconds, status = timed(problem, limit)
            assert status in (answer, "unknown"), name
            worst = max(worst, seconds - limit)
        print(f"| {name} | {len(problem.board):,} | {answer} | {unlimited:.2f} | {worst:.2f} |", flush=True)


if __name__ == "__main__":
    argparse.ArgumentParser(description=__doc__).parse_args()
    main()
