"""Symmetric tours beside plain ones of the same boards:  python benchmarks/symmetry.py [--squares N] [--all]

Each figure is the least CPU time of a few runs, verifying included. The target is a ratio of at most 5.
"""

import argparse
import itertools
import random
import re
import time
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import boards
import numpy as np

import ktsat
from ktsat.core.board import Array

HALF, QUARTER, MIRROR = "half-turn", "quarter-turn", "mirror"
CLOSED: dict[str, Any] = {"closed": True}
PERIODS = {HALF: 2, QUARTER: 4, MIRROR: 2}
TIME_LIMIT = 30
REPEATS = 3
PATIENCE = 1.0  # Seconds, after which no further run begins.


class Case(NamedTuple):
    name: str
    symmetry: str
    cells: Callable[[], Array]
    question: dict[str, Any]
    is_slow: bool = False


def full(rows: int, cols: int) -> Callable[[], Array]:
    return lambda: np.ones((rows, cols), dtype=bool)


def with_odd_laps(cells: Array, symmetry: str) -> Array:
    """A motion that swaps the colours needs a lap of odd length. If need be, drop one square and its images."""
    if cells.sum() // PERIODS[symmetry] % 2 == 1:
        return cells
    from scipy.ndimage import uniform_filter

    # The square with the fullest surroundings is the least likely to be missed.
    hole = np.zeros_like(cells)
    hole.flat[np.argmax(uniform_filter(cells.astype(float), 9, mode="constant") * cells)] = True
    return np.asarray(cells & ~with_images(hole, symmetry))


def with_images(cells: Array, symmetry: str) -> Array:
    for _ in range(PERIODS[symmetry] - 1):
        cells = cells | boards.MOTIONS[symmetry](cells)
    return cells


def tiled(tile: Array, symmetry: str) -> Array:
    """A square tile and its images, round a plain block that joins them and gives the lap its parity."""
    side = len(tile)
    cells = np.zeros((2 * side, 2 * side), dtype=bool)
    cells[:side, :side] = tile
    if symmetry == HALF:
        cells[:side, side:] = np.fliplr(tile)
    cells[side - 16 : side + 16, side - 16 : side + 16] = True
    if symmetry == MIRROR:
        cells = cells[:side]
    cells = with_images(cells, symmetry)
    return cells if symmetry == HALF else with_odd_laps(cells, symmetry)


def grown(squares: int, holes: float, symmetry: str) -> Array:
    """A board planted round a symmetric tour, by detours and their images. Any straight cut of it is ragged."""
    side = boards.even_side(squares / (1 - holes)) // 4 * 4 + 2
    chance = random.Random(1)
    free = ~with_images(np.random.default_rng(1).random((side, side)) < holes / PERIODS[symmetry], symmetry)
    core = ktsat.solve("6x6" if symmetry != MIRROR else "7x6", closed=True, symmetry=symmetry).tour
    assert core is not None
    margin = side // 2 - 3
    loop = [(row + margin, col + margin) for row, col in core]
    orbits = np.arange(side * side).reshape(side, side)
    for _ in range(PERIODS[symmetry]):
        orbits = np.minimum(orbits, boards.MOTIONS[symmetry](orbits))
    orbit_of = {(row, col): int(orbits[row, col]) for row, col in [*np.argwhere(free).tolist(), *loop]}
    taken = {orbit_of[square] for square in loop}
    moves = list(itertools.pairwise(loop[: len(loop) // PERIODS[symmetry] + 1]))
    while moves:
        pick = chance.randrange(len(moves))
        moves[pick], moves[-1] = moves[-1], moves[pick]
        here, there = moves.pop()
        for down, right in chance.sample(boards.KNIGHT, len(boards.KNIGHT)):
            a, b = (here[0] + down, here[1] + right), (there[0] + down, there[1] + right)
            pair = {orbit_of[square] for square in (a, b) if square in orbit_of}
            if len(pair - taken) == 2:
                taken |= pair
                moves += [(here, a), (a, b), (b, there)]
                break
    return np.isin(orbits, list(taken))


def rectangles(squares: int) -> Iterator[Case]:
    side = boards.even_side(squares) // 4 * 4
    odd, singly_even = side + 1, side + 2
    yield Case("square", HALF, full(side, side), CLOSED)
    yield Case("square", QUARTER, full(singly_even, singly_even), CLOSED)
    yield Case("square, given ends", HALF, full(side, side), CLOSED | {"start": (7, 7), "end": (8, 9)})
    yield Case("odd square, open", HALF, full(odd, odd), {})
    yield Case("odd square, from a corner", HALF, full(odd, odd), {"start": (0, 0)})
    yield Case("oblong, open", HALF, full(odd, side), {})
    yield Case("oblong, reversed", HALF, full(odd, side), CLOSED)
    yield Case("oblong", MIRROR, full(odd, singly_even), CLOSED)
    yield Case("oblong, upright", MIRROR, full(singly_even, odd), CLOSED)
    yield Case("king, open", MIRROR, full(side, side), {"piece": "king"})
    yield Case("wazir", MIRROR, full(side, side), CLOSED | {"piece": "wazir"})
    yield Case("giraffe", HALF, full(side, side), CLOSED | {"piece": "giraffe"})
    yield Case("zebra", QUARTER, full(singly_even, singly_even), CLOSED | {"piece": "zebra"})
    yield Case("cylinder", HALF, full(side, side), CLOSED | {"wrap": "cylinder"})
    yield Case("torus", QUARTER, full(singly_even, singly_even), CLOSED | {"wrap": "torus"})
    yield Case("odd torus", HALF, full(odd, odd), CLOSED | {"wrap": "torus"})
    for width in (3, 5, 6):
        length = squares // width // 4 * 4 + 2
        yield Case(f"strip {width}", HALF, full(width, length), CLOSED, is_slow=width != 6)
        yield Case(f"strip {width}, upright", HALF, full(length, width), CLOSED, is_slow=True)


def masks(squares: int) -> Iterator[Case]:
    for symmetry in (HALF, QUARTER, MIRROR):
        yield from _masks(squares, symmetry)


def _masks(squares: int, symmetry: str) -> Iterator[Case]:
    def ring(inner: float) -> Array:
        cells = boards.ring(squares, inner)
        return cells if symmetry == HALF else with_odd_laps(cells, symmetry)

    def maze(lane: int) -> Array:
        return tiled(boards.maze(share, lane, seed=1), symmetry)

    share = squares // (2 if symmetry == MIRROR else 4)
    yield Case("disc", symmetry, lambda: ring(0.0), CLOSED)
    yield Case("ring", symmetry, lambda: ring(0.6), CLOSED)
    yield Case("maze 6", symmetry, lambda: maze(6), CLOSED)
    yield Case("maze 6, upright", symmetry, lambda: maze(6).T, CLOSED, is_slow=True)
    yield Case("maze 5", symmetry, lambda: maze(5), CLOSED, is_slow=True)
    yield Case(
        "planted 10%", symmetry, lambda: grown(squares, 0.1, symmetry), CLOSED, is_slow=symmetry != HALF
    )
    yield Case("planted 30%", symmetry, lambda: grown(squares, 0.3, symmetry), CLOSED, is_slow=True)


def timed(board: ktsat.Board, question: dict[str, Any]) -> tuple[float, str]:
    times: list[float] = []
    while len(times) < REPEATS and sum(times) < PATIENCE:
        began = time.process_time()
        result = ktsat.solve(board, time_limit=TIME_LIMIT, **question)
        times.append(time.process_time() - began)
    return min(times), result.status


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--squares", type=int, default=1_000_000)
    parser.add_argument("--all", action="store_true", help="add the slower boards")
    parser.add_argument("--only", default="", help="a pattern for the names of the boards")
    options = parser.parse_args()
    boards.warm_up()
    print("| Board | Squares | Symmetry | Plain, s | Symmetric, s | Ratio | Answers |")
    print("|---|---|---|---|---|---|---|")
    for case in (*rectangles(options.squares), *masks(options.squares)):
        if (case.is_slow and not options.all) or not re.search(options.only, case.name):
            continue
        board = ktsat.Board(np.ascontiguousarray(case.cells()))
        plain, plain_status = timed(board, case.question)
        symmetric, status = timed(board, case.question | {"symmetry": case.symmetry})
        figures = f"{plain:.3f} | {symmetric:.3f} | {symmetric / plain:.1f} | {plain_status}, {status}"
        print(f"| {case.name} | {len(board):,} | {case.symmetry} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
