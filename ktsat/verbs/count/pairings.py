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
far less work than trying every pair of states. sweep.py runs these loops.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ktsat.core.board import Array
from ktsat.runtime.compiled import (
    Int32s,
    Int64s,
    int32s,
    int64s,
    without_the_lock,
)
from ktsat.verbs.count.frontier import END, FULL, MAX_SLOTS, PARITY_SLOT, UNUSED, States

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


class Pairing:
    """One pairing, spelt out."""

    mates: Int64s  # Each end's other end.
    ways: Int64s  # How many pairings so many pairs have.

    def __init__(self) -> None:
        self.mates, self.ways = int64s(np.zeros(MAX_SLOTS)), int64s(WAYS)

    def contract(self, pairing: int, pairs: int, digit: int) -> int:
        """Join end 0 to end `digit + 1` from outside. Return the pairing that is left, or LOOP."""
        self._spell_out(pairing, pairs)
        joined = digit + 1
        a, b = self.mates[0], self.mates[joined]
        if a == joined:
            return LOOP
        self.mates[a], self.mates[b] = b, a
        all_ends = (1 << (2 * pairs)) - 1
        return self.number(2 * pairs, all_ends - 1 - (1 << joined))

    def number(self, length: int, ends: int) -> int:
        """The number of the pairing in `mates`, among the places whose bits are set in `ends`."""
        number = 0
        for end in range(length):
            if (ends >> end) & 1:
                digit = 0  # How many unpaired ends come before its mate.
                radix = 0  # How many it could be paired with.
                for other in range(end + 1, length):
                    bit = (ends >> other) & 1
                    radix += bit
                    if other < self.mates[end]:
                        digit += bit
                ends ^= 1 << self.mates[end]
                number = number * radix + digit
        return number

    def _spell_out(self, number: int, pairs: int) -> None:
        """Fill `mates` with the pairing of this number."""
        unpaired = (1 << (2 * pairs)) - 1  # A bit for each end.
        end = 0
        for later_pairs in range(pairs - 1, -1, -1):
            while not (unpaired >> end) & 1:
                end += 1
            to_skip = number // self.ways[later_pairs]
            number %= self.ways[later_pairs]
            mate = end
            while to_skip >= 0:
                mate += 1
                to_skip -= (unpaired >> mate) & 1
            self.mates[end], self.mates[mate] = mate, end
            unpaired ^= (1 << end) | (1 << mate)


class Keys:
    """How to make keys of the rows of one half."""

    width: int  # Of a row.
    slots: Int64s  # Those of the shared nodes, in an order on which both halves agree.
    index_of_slot: Int64s  # The inverse of that.
    unused_digit: int
    full_digit: int
    parity: int  # It is added to the state's own, which leads the pattern.
    pairing: Pairing

    def __init__(self, slots: list[int], width: int, is_far: bool, parity: int) -> None:
        index_of_slot = np.zeros(MAX_SLOTS, dtype=np.int64)
        index_of_slot[slots] = np.arange(len(slots))
        self.width, self.slots, self.index_of_slot = width, int64s(slots), int64s(index_of_slot)
        self.unused_digit, self.full_digit, self.parity = (1, 0, parity) if is_far else (0, 1, 0)
        self.pairing = Pairing()

    def make(self, rows: States, keys: Int64s) -> None:
        with without_the_lock:
            for row in range(len(keys)):
                keys[row] = self._key(rows, row * self.width)

    def _key(self, rows: States, at: int) -> int:
        pattern = rows.get(at, PARITY_SLOT) ^ self.parity
        ends = 0  # A bit for each.
        for index in range(len(self.slots)):
            value = rows.get(at, self.slots[index])
            if value == UNUSED:
                digit = self.unused_digit
            elif value == FULL:
                digit = self.full_digit
            else:
                digit = END_DIGIT
                ends |= 1 << index
                self.pairing.mates[index] = self.index_of_slot[value - END]
            pattern = 3 * pattern + digit
        return (pattern << PAIRING_BITS) | self.pairing.number(len(self.slots), ends)


class Joining:
    """One thread's part in a join. The list at depth `d` is the far states after `d` contractions."""

    near_keys: Int64s
    near_counts: Int64s
    far_keys: Int64s
    far_counts: Int64s
    shared: int  # Nodes at the cut.
    ways: Int64s  # How many pairings so many pairs have.
    offsets: Int64s  # Where each number of pairs begins in `contractions`.
    contractions: Int32s  # The table of known results, by pairs, digit and pairing. Threads share it.
    pairing: Pairing
    starts: Int64s  # Where the list of each depth begins in `pairings` and `counts`.
    pairings: Int64s
    counts: Int64s
    positions: Int64s  # For each pairing, one more than its place in the list that is being built, or 0.

    def __init__(self, near: Half, far: Half, shared: int, longest: int, contractions: Array) -> None:
        """`longest` is the most far states that have one pattern."""
        self.near_keys, self.near_counts, self.far_keys, self.far_counts = map(int64s, (*near, *far))
        self.shared, pairs = shared, shared // 2
        self.ways, self.offsets, self.contractions = int64s(WAYS), int64s(OFFSETS), int32s(contractions)
        self.pairing = Pairing()
        # Longer than it need be, so that threads share no cache line.
        self.starts = int64s(np.zeros(MAX_SLOTS))
        self.pairings, self.counts = map(int64s, np.zeros((2, longest * (pairs + 1)), dtype=np.int64))
        self.positions = int64s(np.zeros(WAYS[max(0, pairs - 1)], dtype=np.int64))

    def circuits(self, first: int, last: int, far_first: int, far_last: int) -> int:
        """Those that these near rows make with these far ones."""
        with without_the_lock:
            return self._join_rows(first, last, far_first, far_last)

    def _join_rows(self, row: int, last: int, far_row: int, far_last: int) -> int:
        total = 0
        while row < last and far_row < far_last:
            pattern = min(self.near_keys[row], self.far_keys[far_row]) >> PAIRING_BITS
            first = row
            while row < last and self.near_keys[row] >> PAIRING_BITS == pattern:
                row += 1
            far_first = far_row
            while far_row < far_last and self.far_keys[far_row] >> PAIRING_BITS == pattern:
                far_row += 1
            if row == first or far_row == far_first:
                continue
            # The far states of this pattern are the list at depth 0.
            for index in range(far_row - far_first):
                self.pairings[index] = self.far_keys[far_first + index] & PAIRING_MASK
                self.counts[index] = self.far_counts[far_first + index]
            self.starts[1] = far_row - far_first
            pairs = _ends_in(pattern, self.shared) // 2
            if pairs > 0:
                total += self._join_pattern(first, row, pairs)
        return total

    def _join_pattern(self, first: int, last: int, pairs: int) -> int:
        """The circuits that these near states make with the list at depth 0."""
        total = 0
        previous = 0
        for row in range(first, last):
            pairing = self.near_keys[row] & PAIRING_MASK
            # The lists of the digits that it shares with the previous state are there already.
            common = 0
            while (
                row > first
                and pairing // self.ways[pairs - 1 - common] == previous // self.ways[pairs - 1 - common]
            ):
                common += 1
            for depth in range(common, pairs - 1):
                left = pairs - depth
                self._contract_list(depth, left, pairing % self.ways[left] // self.ways[left - 1])
            # One pair has one pairing, so the last list has one entry at most.
            if self.starts[pairs] > self.starts[pairs - 1]:
                total += self.counts[self.starts[pairs - 1]] * self.near_counts[row]
            previous = pairing
        return total

    def _contract_list(self, depth: int, pairs: int, digit: int) -> None:
        """From the list at this depth, whose pairings have so many pairs, make the next."""
        begin = self.starts[depth + 1]
        end = begin
        for index in range(self.starts[depth], begin):
            if pairs > REMEMBERED:
                result = self.pairing.contract(self.pairings[index], pairs, digit)
            else:
                place = self.offsets[pairs] + digit * self.ways[pairs] + self.pairings[index]
                if self.contractions[place] == UNKNOWN:
                    result = self.pairing.contract(self.pairings[index], pairs, digit)
                    self.contractions[place] = result + KNOWN
                result = self.contractions[place] - KNOWN
            if result == LOOP:
                continue
            if self.positions[result] == 0:
                self.pairings[end] = result
                self.counts[end] = 0
                end += 1
                self.positions[result] = end
            self.counts[self.positions[result] - 1] += self.counts[index]
        self.starts[depth + 2] = end
        for index in range(begin, end):
            self.positions[self.pairings[index]] = 0


def _ends_in(pattern: int, digits: int) -> int:
    ends = 0
    for _ in range(digits):
        if pattern % 3 == END_DIGIT:
            ends += 1
        pattern //= 3
    return ends


def no_contractions(shared: int) -> Array:
    """The table of known results, with none in it."""
    return np.zeros(OFFSETS[min(shared // 2, REMEMBERED) + 1], dtype=np.int32)
