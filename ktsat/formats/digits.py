"""Millions of numbers as text, without a Python loop."""

import numpy as np

from ktsat.core.board import Array

SKIP = 0  # A byte that `joined` leaves out.


def digits(numbers: Array, width: int, padding: int = SKIP) -> Array:
    """A row of `width` ASCII bytes for each number, aligned right."""
    table = np.empty((width, numbers.size), dtype=np.uint8)
    rest = numbers.ravel().astype(np.uint32)
    for place in reversed(range(width)):
        higher = rest // 10
        last_digit = rest - 10 * higher  # NumPy's remainder would divide a second time.
        table[place] = last_digit + ord("0")
        if place < width - 1:  # The number 0 keeps its one digit.
            table[place][rest == 0] = padding
        rest = higher
    return table.T


def joined(*columns: Array | str) -> str:
    """Tables of bytes and fixed strings, side by side, row after row."""
    rows = next(len(column) for column in columns if not isinstance(column, str))
    table = np.concatenate([_as_table(column, rows) for column in columns], axis=1)
    return table.tobytes().replace(bytes([SKIP]), b"").decode()


def _as_table(column: Array | str, rows: int) -> Array:
    if isinstance(column, str):
        return np.broadcast_to(np.frombuffer(column.encode(), np.uint8), (rows, len(column)))
    return column
