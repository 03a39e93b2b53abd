"""Millions of numbers as text, without a Python loop."""

import numpy as np

from ktsat.core.board import Array

SKIP = 0  # A byte that `joined` leaves out.


def digits(numbers: Array, width: int, padding: int = SKIP) -> Array:
    """A row of `width` ASCII bytes for each number, aligned right."""
    table = np.empty((width, numbers.size), dtype=np.uint8)
    rest = numbers.ravel().astype(np.uint32)
    for place in range(width - 1, -1, -1):
        higher = rest // 10
        table[place] = rest - 10 * higher + ord("0")
        if place < width - 1:
            table[place][rest == 0] = padding
        rest = higher
    return table.T


def joined(*columns: Array | str) -> str:
    """Tables of bytes and fixed strings, side by side, row after row."""
    length = next(len(each) for each in columns if not isinstance(each, str))
    tables = [
        np.broadcast_to(np.frombuffer(each.encode(), np.uint8), (length, len(each)))
        if isinstance(each, str)
        else each
        for each in columns
    ]
    return np.concatenate(tables, axis=1).tobytes().replace(bytes([SKIP]), b"").decode()
