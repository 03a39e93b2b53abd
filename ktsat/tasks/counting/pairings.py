"""The frontier join: which pairs of states, one from each half of a sweep, make one circuit together?

The two halves stop at a cut, where they have the same nodes on their frontiers. Two states fit if

1. each of those nodes has two edges in all: it is full in one and unused in the other, or an end in both; and
2. their paths, which meet at those ends, form a single loop.

The first is easy. A state's *pattern* has a digit for each node, with "full" and "unused" swapped in the far
half, so that states can fit only if their patterns are equal. Both halves are sorted by pattern.

The second depends on a state's *pairing*: which end is joined to which. A pairing has a number. Its first digit
says which of the other ends the first is paired with, its second says the same of the ends that are left, and
so on. Four ends have three pairings:

    0: (0 1)(2 3)        1: (0 2)(1 3)        2: (0 3)(1 2)

Say that the near half has pairing 0 in 2 ways, and the far half has the three in 5, 7 and 11 ways. Take the near
half's first path, from 0 to 1, and *contract* it in all of the far half's at once:

    (0 1)(2 3)   5 ways    it closes a loop that misses 2 and 3, and is dropped
    (0 2)(1 3)   7 ways    it makes the path 2-0-1-3, which leaves the pairing (2 3)
    (0 3)(1 2)  11 ways    it makes the path 3-0-1-2, which leaves the pairing (2 3)

What has become equal is merged: (2 3) in 18 ways. The near half's last path closes that, so there are
2 * 18 = 36 circuits.

Each contraction shortens the list. And near states whose numbers begin with the same digits begin with the same
contractions, so, taken in sorted order, they share those lists as words share the branches of a trie. That is
far less work than trying every pair of states. joining.py runs these loops.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ktsat.core.board import Array
from ktsat.solving.jit import inlined_helper, kernel
from ktsat.tasks.counting.frontier import END, FULL, MAX_SLOTS, PARITY_SLOT, UNUSED, get

# A state's *key* is its pattern, in base 3, above the number of its pairing.
MAX_SHARED = 19  # Nodes at the cut. With more, a key would not fit a word.
MOST_PAIRS = MAX_SHARED // 2
PAIRING_BITS = 26  # Nine pairs have 34,459,425 pairings.
PAIRING_MASK = (1 << PAIRING_BITS) - 1
END_DIGIT = 2

REMEMBERED = 8  # Contractions of up to so many pairs are kept in a table.
LOOP = -1  # What is left of a contraction that closes one.
UNKNOWN = 0  # In that table. A known result is stored plus KNOWN, which keeps LOOP apart from it.
KNOWN = 2

WAYS = np.array([1, *np.cumprod(range(1, 2 * MOST_PAIRS, 2))], dtype=np.int64)  # 1, 1, 3, 15, 105, ...
OFFSETS = np.cumsum([0, *(WAYS[pairs] * 2 * pairs for pairs in range(REMEMBERED + 1))])


class Half(NamedTuple):
    """States at the cut, sorted by key."""

    keys: Array
    counts: Array


class Reading(NamedTuple):
    """How to make keys of the rows of one half."""

    width: int  # Of a row.
    slots: Array  # Those of the shared nodes, in an order on which both halves agree.
    index_of_slot: Array  # The inverse of that.
    unused_digit: int
    full_digit: int
    parity: int  # It is added to the state's own, which leads the pattern.
    mates: Array  # Room for a pairing: each end's other end.


class Scratch(NamedTuple):
    """What one thread needs for a join. The list at depth `d` is the far states after `d` contractions."""

    ways: Array  # How many pairings so many pairs have.
    offsets: Array  # Where each number of pairs begins in `contractions`.
    contractions: Array  # The table of known results, by pairs, digit and pairing. Threads share it.
    mates: Array  # Room for a pairing: each end's other end.
    starts: Array  # Where the list of each depth begins in `pairings` and `counts`.
    pairings: Array
    counts: Array
    positions: Array  # For each pairing, one more than its place in the list that is being built, or 0.


def reading_of(slots: list[int], width: int, is_far: bool, parity: int) -> Reading:
    index_of_slot = np.zeros(MAX_SLOTS, dtype=np.int64)
    index_of_slot[slots] = np.arange(len(slots))
    mates = np.zeros(MAX_SLOTS, dtype=np.int64)
    near = Reading(width, np.array(slots, dtype=np.int64), index_of_slot, 0, 1, 0, mates)
    if is_far:
        return near._replace(unused_digit=1, full_digit=0, parity=parity)
    return near


def scratches_for(threads: int, shared: int, longest: int) -> list[Scratch]:
    """`longest` is the most far states that have one pattern."""
    pairs = shared // 2
    contractions = np.zeros(OFFSETS[min(pairs, REMEMBERED) + 1], dtype=np.int32)
    return [
        Scratch(
            ways=WAYS,
            offsets=OFFSETS,
            contractions=contractions,
            # These two are longer than they need be, so that two threads share no cache line.
            mates=np.zeros(MAX_SLOTS, dtype=np.int64),
            starts=np.zeros(MAX_SLOTS, dtype=np.int64),
            pairings=np.zeros(longest * (pairs + 1), dtype=np.int64),
            counts=np.zeros(longest * (pairs + 1), dtype=np.int64),
            positions=np.zeros(WAYS[max(0, pairs - 1)], dtype=np.int64),
        )
        for _ in range(threads)
    ]


@kernel
def make_keys(reading: Reading, rows: Array, keys: Array) -> None:
    for row in range(len(keys)):
        at = row * reading.width
        pattern = get(rows, at, PARITY_SLOT) ^ reading.parity
        ends = 0  # A bit for each.
        for index in range(len(reading.slots)):
            value = get(rows, at, reading.slots[index])
            if value == UNUSED:
                digit = reading.unused_digit
            elif value == FULL:
                digit = reading.full_digit
            else:
                digit = END_DIGIT
                ends |= 1 << index
                reading.mates[index] = reading.index_of_slot[value - END]
            pattern = 3 * pattern + digit
        keys[row] = (pattern << PAIRING_BITS) | _number_of(reading.mates, len(reading.slots), ends)


@kernel
def join_rows(scratch: Scratch, near: Half, far: Half, shared: int) -> int:
    """The circuits that two sorted lists of states make."""
    total = 0
    row = 0
    far_row = 0
    while row < len(near.keys) and far_row < len(far.keys):
        pattern = min(near.keys[row], far.keys[far_row]) >> PAIRING_BITS
        first = row
        while row < len(near.keys) and near.keys[row] >> PAIRING_BITS == pattern:
            row += 1
        far_first = far_row
        while far_row < len(far.keys) and far.keys[far_row] >> PAIRING_BITS == pattern:
            far_row += 1
        if row == first or far_row == far_first:
            continue
        # The far states of this pattern are the list at depth 0.
        for index in range(far_row - far_first):
            scratch.pairings[index] = far.keys[far_first + index] & PAIRING_MASK
            scratch.counts[index] = far.counts[far_first + index]
        scratch.starts[1] = far_row - far_first
        pairs = _ends_in(pattern, shared) // 2
        if pairs > 0:
            total += _join_pattern(scratch, near, first, row, pairs)
    return total


@inlined_helper
def _ends_in(pattern: int, digits: int) -> int:
    ends = 0
    for _ in range(digits):
        if pattern % 3 == END_DIGIT:
            ends += 1
        pattern //= 3
    return ends


@inlined_helper
def _join_pattern(scratch: Scratch, near: Half, first: int, last: int, pairs: int) -> int:
    """The circuits that these near states make with the list at depth 0."""
    ways = scratch.ways
    starts = scratch.starts
    total = 0
    previous = 0
    for row in range(first, last):
        pairing = near.keys[row] & PAIRING_MASK
        # The lists of the digits that it shares with the previous state are there already.
        common = 0
        while row > first and pairing // ways[pairs - 1 - common] == previous // ways[pairs - 1 - common]:
            common += 1
        for depth in range(common, pairs - 1):
            left = pairs - depth
            _contract_list(scratch, depth, left, pairing % ways[left] // ways[left - 1])
        # One pair has one pairing, so the last list has one entry at most.
        if starts[pairs] > starts[pairs - 1]:
            total += scratch.counts[starts[pairs - 1]] * near.counts[row]
        previous = pairing
    return total


@inlined_helper
def _contract_list(scratch: Scratch, depth: int, pairs: int, digit: int) -> None:
    """From the list at this depth, whose pairings have so many pairs, make the next."""
    pairings, counts, positions = scratch.pairings, scratch.counts, scratch.positions
    begin = scratch.starts[depth + 1]
    end = begin
    for index in range(scratch.starts[depth], begin):
        if pairs > REMEMBERED:
            result = _contract(scratch.mates, scratch.ways, pairings[index], pairs, digit)
        else:
            place = scratch.offsets[pairs] + digit * scratch.ways[pairs] + pairings[index]
            if scratch.contractions[place] == UNKNOWN:
                result = _contract(scratch.mates, scratch.ways, pairings[index], pairs, digit)
                scratch.contractions[place] = result + KNOWN
            result = scratch.contractions[place] - KNOWN
        if result == LOOP:
            continue
        if positions[result] == 0:
            pairings[end] = result
            counts[end] = 0
            end += 1
            positions[result] = end
        counts[positions[result] - 1] += counts[index]
    scratch.starts[depth + 2] = end
    for index in range(begin, end):
        positions[pairings[index]] = 0


@inlined_helper
def _contract(mates: Array, ways: Array, pairing: int, pairs: int, digit: int) -> int:
    """Join end 0 to end `digit + 1` from outside. Return the pairing that is left, or LOOP."""
    _spell_out(mates, ways, pairing, pairs)
    joined = digit + 1
    a, b = mates[0], mates[joined]
    if a == joined:
        return LOOP
    mates[a], mates[b] = b, a
    all_ends = (1 << (2 * pairs)) - 1
    return _number_of(mates, 2 * pairs, all_ends - 1 - (1 << joined))


@inlined_helper
def _number_of(mates: Array, length: int, ends: int) -> int:
    """The number of the pairing in `mates`, among the places whose bits are set in `ends`."""
    number = 0
    for end in range(length):
        if (ends >> end) & 1:
            digit = 0  # How many unpaired ends come before its mate.
            radix = 0  # How many it could be paired with.
            for other in range(end + 1, length):
                bit = (ends >> other) & 1
                radix += bit
                if other < mates[end]:
                    digit += bit
            ends ^= 1 << mates[end]
            number = number * radix + digit
    return number


@inlined_helper
def _spell_out(mates: Array, ways: Array, number: int, pairs: int) -> None:
    """Fill `mates` with the pairing of this number."""
    unpaired = (1 << (2 * pairs)) - 1  # A bit for each end.
    end = 0
    for later_pairs in range(pairs - 1, -1, -1):
        while not (unpaired >> end) & 1:
            end += 1
        to_skip = number // ways[later_pairs]
        number %= ways[later_pairs]
        mate = end
        while to_skip >= 0:
            mate += 1
            to_skip -= (unpaired >> mate) & 1
        mates[end], mates[mate] = mate, end
        unpaired ^= (1 << end) | (1 << mate)
