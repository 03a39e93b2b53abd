"""A number puzzle on one page: a Boolean for each square and step, with CaDiCaL's default options.

python models/plain_steps.py models/shapes/numbers_6x6.txt
python models/plain_steps.py hidoku.txt --piece king

The file has a word for each square: its step, # if that is to be found, or . for a hole.
"""

import argparse
import itertools
import sys
from collections.abc import Iterator
from pathlib import Path

from pysat.solvers import Cadical195

Square = tuple[int, int]
Graph = dict[Square, set[Square]]

LEAPS = {"knight": [(1, 2)], "king": [(0, 1), (1, 1)], "wazir": [(0, 1)]}
PAIRWISE_UP_TO = 6


def move_graph(squares: set[Square], piece: str) -> Graph:
    leaps = [leap for a, b in LEAPS[piece] for leap in ((a, b), (b, a))]
    moves = {(down, right) for a, b in leaps for down in (a, -a) for right in (b, -b)}
    return {(r, c): {(r + down, c + right) for down, right in moves} & squares for r, c in squares}


def reachable(graph: Graph, clues: dict[int, Square], steps: range) -> dict[int, set[Square]]:
    """For each step, the squares to which free squares lead from the last clue in this order of steps."""
    free = set(graph) - set(clues.values())
    reach: dict[int, set[Square]] = {}
    near = set(graph)
    for step in steps:
        reach[step] = near & ({clues[step]} if step in clues else free)
        near = {other for square in reach[step] for other in graph[square]}
    return reach


def exactly_one(group: list[int], numbers: Iterator[int]) -> Iterator[list[int]]:
    yield group
    if len(group) <= PAIRWISE_UP_TO:
        yield from ([-a, -b] for a, b in itertools.combinations(group, 2))
        return
    # The sequential encoding: one more Boolean for each member says that it or an earlier one is true.
    earlier = group[0]
    for member in group[1:]:
        so_far = next(numbers)
        yield from ([-earlier, -member], [-earlier, so_far], [-member, so_far])
        earlier = so_far


def find_tour(graph: Graph, clues: dict[int, Square]) -> list[Square] | None:
    steps = range(1, len(graph) + 1)
    forwards, backwards = reachable(graph, clues, steps), reachable(graph, clues, steps[::-1])
    numbers = itertools.count(1)
    at = {
        step: {square: next(numbers) for square in sorted(forwards[step] & backwards[step])} for step in steps
    }
    on: dict[Square, list[int]] = {square: [] for square in sorted(graph)}
    with Cadical195() as solver:
        for step in steps:
            beside = [at[other] for other in (step - 1, step + 1) if other in at]
            for square, variable in at[step].items():
                on[square].append(variable)
                # A step's square has a neighbour at the step before, and at the step after.
                for row in beside:
                    solver.add_clause([-variable, *(row[other] for other in graph[square] if other in row)])
        # Each step has one square, and each square one step.
        for group in [*(list(row.values()) for row in at.values()), *on.values()]:
            solver.append_formula(exactly_one(group, numbers))
        if not solver.solve():
            return None
        true = set(solver.get_model())
    return [square for step in steps for square, variable in at[step].items() if variable in true]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("puzzle", type=Path)
    parser.add_argument("--piece", choices=LEAPS, default="knight")
    options = parser.parse_args()
    if not options.puzzle.is_file():
        parser.error(f"there is no file {options.puzzle}")
    rows = [line.split() for line in options.puzzle.read_text(errors="replace").splitlines()]
    words = {(r, c): word for r, row in enumerate(rows) for c, word in enumerate(row) if word != "."}
    clues: dict[int, Square] = {}
    for square, word in words.items():
        if word.isdecimal() and 1 <= int(word) <= len(words) and int(word) not in clues:
            clues[int(word)] = square
        elif word != "#":
            parser.error(f"{word!r} in line {square[0] + 1} is not #, . or an unused step up to {len(words)}")
    if not words:
        parser.error(f"{options.puzzle} has no squares")
    tour = find_tour(move_graph(set(words), options.piece), clues)
    if tour is None:
        print("no tour")
        return 1
    steps = {square: str(step) for step, square in enumerate(tour, 1)}
    for r, row in enumerate(rows):
        print(*(steps.get((r, c), ".").rjust(len(str(len(tour)))) for c in range(len(row))))
    return 0


if __name__ == "__main__":
    sys.exit(main())
