"""The loops that join two half sweeps: which pairs of states make one circuit together?

Two states fit if their degrees are complementary, and their pairings of path ends form a single cycle.
A pairing is one number: its first digit says which of the other ends the first is paired with, and so on.
One side's pairings are walked as a trie. Each pair on the way is contracted in all of the other side's at
once, and what becomes equal is merged, which is far less work than trying every pair of states.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ktsat.core.board import Array
from ktsat.solving.jit import helper, kernel
from ktsat.tasks.counting.frontier import END, FULL, UNUSED, get

PAIRING_BITS = 26  # Nine pairs have 34,459,425 pairings.
MOST_PAIRS = 9
REMEMBERED = 8  # Contractions of up to so many pairs are kept in a table.
WAYS = np.array([1, *np.cumprod(range(1, 2 * MOST_PAIRS, 2))], dtype=np.int64)
OFFSETS = np.cumsum([0, *(WAYS[: REMEMBERED + 1] * 2 * np.arange(REMEMBERED + 1))])


class Scratch(NamedTuple):
    ways: Array  # How many pairings so many pairs have.
    offsets: Array  # Where each number of pairs begins in `contractions`.
    contractions: Array  # Two more than the result, or 0 if not yet known.
    mates: Array
    starts: Array  # Where the list of each depth begins in `codes` and `counts`.
    codes: Array
    counts: Array
    positions: Array  # Of a code in the list that is being built, plus one.


@helper
def _encode(mates: Array, ends: int, left: int) -> int:
    """The number of the pairing among the ends whose bits are set in `left`."""
    code = 0
    for end in range(ends):
        if left >> end & 1:
            left ^= 1 << end
            digit, radix = 0, 0
            for other in range(end + 1, ends):
                radix += left >> other & 1
                digit += left >> other & 1 if other < mates[end] else 0
            left ^= 1 << mates[end]
            code = code * radix + digit
    return code


@helper
def _contract(scratch: Scratch, code: int, pairs: int, digit: int) -> int:
    """Join end 0 to end `digit + 1` from outside. Return the pairing that is left, or -1 for a cycle."""
    mates, everything = scratch.mates, (1 << 2 * pairs) - 1
    left, end = everything, 0
    for remaining in range(pairs - 1, -1, -1):
        while not left >> end & 1:
            end += 1
        skip, other = code // scratch.ways[remaining], end
        code %= scratch.ways[remaining]
        while skip >= 0:
            other += 1
            skip -= left >> other & 1
        mates[end], mates[other] = other, end
        left ^= 1 << end | 1 << other
    a, b = mates[0], mates[digit + 1]
    if a == digit + 1:
        return -1
    mates[a], mates[b] = b, a
    return _encode(mates, 2 * pairs, everything ^ 1 ^ 1 << digit + 1)


@kernel
def sort_keys(
    rows: Array, width: int, slots: Array, flip: int, parity: int, mates: Array, keys: Array
) -> None:
    """Each row's degrees at the shared slots, complemented if `flip`, above the number of its pairing."""
    for row in range(len(keys)):
        pattern, ends = get(rows, row * width, 0) ^ parity, 0
        for index in range(len(slots)):
            value = get(rows, row * width, slots[index])
            pattern = 3 * pattern + (flip if value == UNUSED else 1 - flip if value == FULL else 2)
            if value >= END:
                ends |= 1 << index
                mates[index] = mates[64 + value - END]
        keys[row] = pattern << PAIRING_BITS | _encode(mates, len(slots), ends)


@helper
def _join_pattern(scratch: Scratch, keys: Array, counts: Array, first: int, last: int, pairs: int) -> int:
    """The circuits that these rows make with the list at depth 0."""
    ways, starts, codes, sums = scratch.ways, scratch.starts, scratch.codes, scratch.counts
    total, previous = 0, -1
    for row in range(first, last):
        code, depth = keys[row] & (1 << PAIRING_BITS) - 1, 0
        while previous >= 0 and code // ways[pairs - 1 - depth] == previous // ways[pairs - 1 - depth]:
            depth += 1
        previous = code
        for left in range(pairs - depth, 1, -1):
            digit, depth = code % ways[left] // ways[left - 1], pairs - left
            size = starts[depth + 1]
            for index in range(starts[depth], starts[depth + 1]):
                if left > REMEMBERED:
                    result = _contract(scratch, codes[index], left, digit)
                else:
                    place = scratch.offsets[left] + digit * ways[left] + codes[index]
                    if scratch.contractions[place] == 0:
                        scratch.contractions[place] = _contract(scratch, codes[index], left, digit) + 2
                    result = scratch.contractions[place] - 2
                if result >= 0:
                    if scratch.positions[result] == 0:
                        codes[size] = result
                        sums[size] = 0
                        size += 1
                        scratch.positions[result] = size
                    sums[scratch.positions[result] - 1] += sums[index]
            starts[depth + 2] = size
            for index in range(starts[depth + 1], size):
                scratch.positions[codes[index]] = 0
        if starts[pairs] > starts[pairs - 1]:
            total += sums[starts[pairs - 1]] * counts[row]
    return total


@kernel
def join_rows(
    scratch: Scratch, keys: Array, counts: Array, far_keys: Array, far_counts: Array, slots: int
) -> int:
    """The circuits that two sorted lists of states make."""
    total, row, far = 0, 0, 0
    while row < len(keys) and far < len(far_keys):
        pattern, first, far_first = min(keys[row], far_keys[far]) >> PAIRING_BITS, row, far
        while row < len(keys) and keys[row] >> PAIRING_BITS == pattern:
            row += 1
        while far < len(far_keys) and far_keys[far] >> PAIRING_BITS == pattern:
            far += 1
        if row == first or far == far_first:
            continue
        ends = 0
        for _ in range(slots):
            ends += pattern % 3 == 2
            pattern //= 3
        for index in range(far - far_first):
            scratch.codes[index] = far_keys[far_first + index] & (1 << PAIRING_BITS) - 1
            scratch.counts[index] = far_counts[far_first + index]
        scratch.starts[1] = far - far_first
        if ends:
            total += _join_pattern(scratch, keys, counts, first, row, ends // 2)
    return total
