"""Textured tours beside plain ones, and lace beside `optimize`:  python benchmarks/textures.py [--squares N]

slopes      The least and the greatest share of a slope. A fair one is 25%.
locally     The same in the most lopsided full block of 20x20 squares. Chance alone gives about 17 to 34%.
shared      The moves that the tours of two seeds have in common. Chance gives a little over 25%.
crossings   For each square, and then the least and the most in a full block.
time        CPU seconds, and their ratio to those of the same texture on the first board.
"""

import argparse
import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import boards
import numpy as np

import ktsat
from ktsat.core.board import Array
from ktsat.core.geometry import crossing_pairs, segments
from ktsat.core.grid_graph import as_grid

BLOCK = 20
ROW = "{:<24} {:<9} {:>9} {:>8} {:>7} {:>17} {:>16}"


def problems(squares: int) -> Iterator[tuple[str, ktsat.Problem]]:
    side = boards.even_side(squares)
    odd_laps = side + 2 - side % 4  # A quarter turn needs a side of 4k + 2.
    yield "square, closed", ktsat.Problem(ktsat.Board.rectangle(side, side), closed=True)
    yield "square, open", ktsat.Problem(ktsat.Board.rectangle(side, side))
    yield "lettering, closed", ktsat.Problem(ktsat.Board(boards.lettering(squares)), closed=True)
    yield "flower, open", ktsat.Problem(ktsat.Board(boards.flower(squares)))
    for symmetry, rows, cols in (
        ("half-turn", side, side),
        ("quarter-turn", odd_laps, odd_laps),
        ("mirror", side + 1, odd_laps),
    ):
        board = ktsat.Board.rectangle(rows, cols)
        yield f"{symmetry}, closed", ktsat.Problem(board, closed=True, symmetry=symmetry)


def in_full_blocks(tour: ktsat.Tour, cells: Array) -> Array:
    """How many of these cells lie in each block that has no hole."""
    grid = as_grid(tour.problem.graph, "this benchmark")
    rows, cols = grid.rows // BLOCK, grid.cols // BLOCK

    def sums(values: Array) -> Array:
        cropped = values.reshape(grid.rows, grid.cols)[: rows * BLOCK, : cols * BLOCK]
        return np.asarray(cropped.reshape(rows, BLOCK, cols, BLOCK).sum(axis=(1, 3)))

    return np.asarray(sums(np.bincount(cells, minlength=grid.span))[sums(grid.present) == BLOCK**2])


def measures(tour: ktsat.Tour, other: ktsat.Tour | None) -> list[str]:
    grid, instance = as_grid(tour.problem.graph, "this benchmark"), tour.problem.instance
    moves = instance.moves_along(tour.cells)
    anchors, ways = segments(grid, *moves)
    shares = np.bincount(ways, minlength=4) / len(ways)
    local = np.array([in_full_blocks(tour, anchors[ways == way]) for way in range(4)])
    local = local / local.sum(axis=0)
    pairs = crossing_pairs(grid, *moves)
    crossed = in_full_blocks(tour, np.concatenate([ends[pairs.ravel()] for ends in moves])) / (4 * BLOCK**2)
    shared = ""
    if other is not None:
        other_keys = grid.move_keys(*instance.moves_along(other.cells))
        shared = f"{np.isin(grid.move_keys(*moves), other_keys).mean():.1%}"
    return [
        f"{100 * shares.min():.0f}-{shares.max():.0%}",
        f"{100 * local.min():.0f}-{local.max():.0%}",
        shared,
        f"{len(pairs) / len(tour):.2f} ({crossed.min():.2f}-{crossed.max():.2f})",
    ]


def timed(call: Callable[..., Any], **options: Any) -> tuple[ktsat.Tour, float]:
    began = time.process_time()
    result = call(**options)
    assert result.tour is not None, result.reason
    return result.tour, time.process_time() - began


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--squares", type=int, default=40_000, help="about so many, and at least 20,000")
    parser.add_argument("--optimize", type=float, default=60, metavar="SECONDS", help="its time limit")
    options = parser.parse_args()
    ktsat.solve("50x50", texture="lace")
    print(ROW.format("board", "texture", "slopes", "locally", "shared", "crossings", "time"))
    cases = list(problems(options.squares))
    first_seconds: dict[str | None, float] = {}
    for name, problem in cases:
        ktsat.solve(problem)  # This loads its loops.
        for texture in (None, "random", "lace"):
            solve = partial(ktsat.solve, problem, texture=texture)
            (tour, seconds), (other, other_seconds) = timed(solve, seed=0), timed(solve, seed=1)
            seconds = min(seconds, other_seconds)
            cost = f"{seconds:.2f} s, {seconds / first_seconds.setdefault(texture, seconds):.1f}x"
            print(ROW.format(name, texture or "none", *measures(tour, other), cost), flush=True)
    name, problem = cases[0]
    tour, seconds = timed(partial(ktsat.optimize, problem, "most-crossings"), time_limit=options.optimize)
    print(ROW.format(name, "optimize", *measures(tour, None), f"{seconds:.2f} s"))
    print(f"\n`optimize` took {seconds / first_seconds['lace']:.0f} times as long as lace.")
    _, quarter = next(problems(options.squares // 4))
    for texture in ("random", "lace"):
        _, seconds = timed(partial(ktsat.solve, quarter, texture=texture))
        print(f"Four times the squares take {texture} {first_seconds[texture] / seconds:.1f} times as long.")


if __name__ == "__main__":
    main()
