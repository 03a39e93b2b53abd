"""The size of certificates, and the CPU time to find and to check them, beside that of the bare answer.

python benchmarks/certificates.py [--more] [PUZZLE ...]

Each file is a puzzle with no solution, or with one. Without `--more`, the largest boards are left out.
"""

import argparse
import json
import random
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import ktsat
from ktsat.runtime.budget import Budget
from ktsat.solver.answers import decide
from ktsat.solver.certificates.clashes import glaring_clash
from ktsat.solver.certificates.hall_violators import MOST_NODES, find_crowd

Case = tuple[str, Callable[[], ktsat.Result]]

SECONDS = 20
REVERSALS_A_SQUARE = 20


def planted(side: int, piece: str, chance: random.Random) -> list[tuple[int, int]]:
    """A tour, scrambled by reversing its end again and again."""
    problem = ktsat.Problem(ktsat.Board.rectangle(side, side), piece=piece)
    path = list(ktsat.solve(problem).tour or ())
    for _ in range(REVERSALS_A_SQUARE * len(path)):
        pivot = path.index(chance.choice(problem.neighbours(path[-1])))
        path[pivot + 1 :] = path[:pivot:-1]
        if chance.random() < 0.5:
            path.reverse()
    return path


def spoilt(side: int, piece: str, share: float) -> ktsat.Problem:
    """A planted puzzle, with wrong clues added until it has no solution, and no plain reason for that."""
    chance = random.Random(side)
    path = planted(side, piece, chance)
    clues = {step: square for step, square in enumerate(path, 1) if chance.random() < share}
    problem = ktsat.Problem(ktsat.Board.rectangle(side, side), piece=piece, clues=clues)
    for step in chance.choices(range(2, len(path)), k=len(path)):
        square = chance.choice(problem.neighbours(path[step - 2]))
        if step in clues or square in clues.values() or square == path[step - 1]:
            continue
        changed = problem.replace(clues=clues | {step: square})
        budget = Budget(SECONDS)
        if glaring_clash(changed.instance, budget) or find_crowd(
            changed.instance, budget, len(path), MOST_NODES
        ):
            continue
        clues[step], problem = square, changed
        if decide(problem, budget).status == "impossible":
            break
    return problem


def wandered(side: int, closed: bool) -> ktsat.Problem:
    """A tour in progress that was walked at random, until it was stuck."""
    chance = random.Random(side)
    problem = ktsat.Problem(ktsat.Board.rectangle(side, side), closed=closed)
    path = [(0, 0)]
    while onward := sorted(set(problem.neighbours(path[-1])) - set(path)):
        path.append(chance.choice(onward))
    return problem.replace(clues=dict(enumerate(path, 1)))


def cases(files: list[Path], more: bool) -> Iterator[Case]:
    solve = partial(ktsat.solve, time_limit=SECONDS)
    puzzle_sides = (8, 10, 20) if more else (8, 10)
    for file in files:
        yield file.name, partial(solve, file, unique=True)
    crossing = {9: (0, 0), 16: (7, 7), 35: (2, 6), 39: (6, 2)}
    for size in ("8x8", "1000x1000"):
        yield f"No: crossing stretches, king {size}", partial(solve, size, piece="king", clues=crossing)
    for side, piece, share in [
        (10, "knight", 0.25),
        (20, "knight", 0.4),
        (20, "king", 0.35),
        (20, "wazir", 0.2),
    ]:
        yield f"No: spoilt puzzle, {piece} {side}x{side}", partial(solve, spoilt(side, piece, share))
    yield "No: quarter turn, closed 12x12", partial(solve, "12x12", closed=True, symmetry="quarter-turn")
    yield "No: half turn, closed 3x12", partial(solve, "3x12", closed=True, symmetry="half-turn")
    for side in puzzle_sides:
        puzzle = ktsat.puzzle(f"{side}x{side}", difficulty="hard").problem
        yield f"Only one: hard puzzle {side}x{side}", partial(solve, puzzle, unique=True)
    for side in (8, 30, 100):
        for kind, closed in (("open", False), ("closed", True)):
            yield (
                f"Hint: {kind} {side}x{side}",
                partial(ktsat.hint, wandered(side, closed), time_limit=SECONDS),
            )


def row(name: str, answer: Callable[[], ktsat.Result]) -> str:
    began = time.process_time()
    result = answer()
    answered = time.process_time()
    if result.certificate is None:
        return f"| {name} | none: {result.status} | | | | {answered - began:.2f} | |"
    if ktsat.check(result).status != "valid":
        raise SystemExit(f"the certificate of {name} does not hold")
    checked = time.process_time()
    decide(result.problem, Budget(SECONDS))
    decided = time.process_time()
    data = result.certificate.data
    arguments = ", ".join(sorted({case["by"] for case in data["cases"]}))
    lemmas = sum(len(case.get("lemmas", ())) for case in data["cases"])
    size = len(json.dumps(data, separators=(",", ":")))
    seconds = f"{decided - checked:.2f} | {answered - began:.2f} | {checked - answered:.2f}"
    return f"| {name} | {arguments} | {lemmas:,} | {size:,} | {seconds} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, metavar="PUZZLE")
    parser.add_argument("--more", action="store_true", help="take the largest boards too")
    options = parser.parse_args()
    for size in ("8x8", "100x100"):  # The libraries load.
        ktsat.solve(size)
    print("| Claim | Argument | Lemmas | Bytes | One bare search, s | Certified answer, s | Check, s |")
    print("|---|---|---|---|---|---|---|")
    for name, answer in cases(options.files, options.more):
        print(row(name, answer), flush=True)


if __name__ == "__main__":
    main()
