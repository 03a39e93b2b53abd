"""Squares, moves and paths of a single leap, and how a theorem's file writes them."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise, product
from typing import Any

Leap = tuple[int, int]  # The shorter side first.
Square = tuple[int, int]
Stored = dict[str, Any]  # A path, an extender or a part, as the file has it.


def shifts_of(leap: Leap) -> list[Square]:
    """Down and right, in the order in which a path's digits count them."""
    sides = (leap, leap[::-1])
    return sorted({(down * i, right * j) for down, right in sides for i, j in product((1, -1), repeat=2)})


def squares_of(rows: int, cols: int) -> list[Square]:
    return list(product(range(rows), range(cols)))


def landings(leap: Leap, square: Square, rows: int, cols: int) -> list[Square]:
    """The squares of rows x cols that are a move from this one, which may itself lie outside."""
    reached = ((square[0] + down, square[1] + right) for down, right in shifts_of(leap))
    return [(row, col) for row, col in reached if 0 <= row < rows and 0 <= col < cols]


def mirror_images(squares: list[Square], rows: int, cols: int) -> list[list[Square]]:
    """As they are, upside down, and each of those from right to left."""
    upside_down = [(rows - 1 - row, col) for row, col in squares]
    reversals = [[(row, cols - 1 - col) for row, col in each] for each in (squares, upside_down)]
    return [squares, upside_down, *reversals]


def stored_path(leap: Leap, path: Sequence[Square]) -> Stored:
    digits = {shift: str(index) for index, shift in enumerate(shifts_of(leap))}
    moves = (digits[there[0] - here[0], there[1] - here[1]] for here, there in pairwise(path))
    return {"from": list(path[0]), "moves": "".join(moves)}


def path_in(leap: Leap, stored: Stored) -> list[Square]:
    shifts = shifts_of(leap)
    row, col = stored["from"]
    path = [(row, col)]
    for digit in stored["moves"]:
        down, right = shifts[int(digit)]
        row, col = row + down, col + right
        path.append((row, col))
    return path
