"""The frontier sweep: counting circuits without meeting them one by one.

Take the nodes in some order, and at each decide which of its undecided edges the circuit uses. Part of the way
through, the edges taken so far form separate paths. The *frontier* is the nodes that have both decided and
undecided edges. What can still happen depends only on the *state* of those nodes, each of which is

    unused   it has no edge yet,
    full     it has its two, or
    an end   it has one, and ends a path whose other end is a given node of the frontier.

So choices that lead to the same state are merged, and only their number is kept. A choice is dropped if it
gives a node a third edge, leaves a node too few, or closes a loop that misses a node.

Take four nodes a, b, c and d, each joined to all the others. A state is written as its paths, by their ends.

    a takes two of its edges    b-c: 1 way       b-d: 1 way       c-d: 1 way
    b takes what it lacks       edge bd          edge bc          edges bc and bd
    which leaves                c-d: 1 way       c-d: 1 way       closed: 1 way
    equal states merge          c-d: 2 ways                       closed: 1 way
    c takes what it lacks       edge cd                           nothing
    equal states merge          closed: 3 ways, which are the three circuits.

This is the mate table of Knuth's SIMPATH (The Art of Computer Programming, volume 4A, section 7.1.4), with a
count for each state in place of a decision diagram.

A frontier node sits in a *slot* of six bits, which it gives up to a later node when its last edge is decided.
A row of a table is the words that hold a state's slots, and then its count in limbs, the lowest first.
Checkpoints hold these rows as they are. This file is one step; sweep.py runs them all.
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

UNUSED, FULL, END = 0, 1, 2  # What a slot holds. An end holds END plus the slot of its other end.

SLOT_BITS = 6
SLOT_MASK = (1 << SLOT_BITS) - 1
SLOTS_A_WORD = 10
MAX_SLOTS = (1 << SLOT_BITS) - END  # A slot must be able to name any other.
# It holds no node, but what the edges taken have climbed. A large modulus takes further slots.
PARITY_SLOT = 0
LIMB_BITS = 62  # Two limbs and a carry fit a signed word.
LIMB_MASK = (1 << LIMB_BITS) - 1

_HASH_MASK = (1 << 32) - 1
_CACHE_PADDING = 16  # Words, so that two threads share no cache line.

NO_EDGE = -1
NO_HUB = PARITY_SLOT

# A record in `Step.touched`: a node's slot, its edges still to decide, and those less the ones to the hub.
SLOT, LEFT, LEFT_WITHOUT_HUB, RECORD = 0, 1, 2, 3
# A record in a trace: two rows, and the edges that lead from one to the other.
TRACE_FROM, TRACE_TO, TRACE_ONE, TRACE_TWO, TRACE_RECORD = 0, 1, 2, 3, 4


class Step(NamedTuple):
    """Decides some edges of one node."""

    targets: Array  # For each edge, the slot at its other end.
    climbs: Array  # Of each edge.
    modulus: int  # Of the climbs.
    climb_mask: int  # The bits that hold their sum.
    forced: int  # The first so many edges must be taken.
    touched: Array  # A record for the node, and then one for each other end.
    live: Array  # Every slot in use if a circuit may close in this step, and else empty.
    hub: int  # Its slot, or NO_HUB.


class Table(NamedTuple):
    """States with their counts, in a hash table with linear probing."""

    rows: Array
    buckets: Array  # One more than the number of a row, or 0. Its length is a power of two.
    words: int
    limbs: int


class States:
    """The words of some states."""

    words: Int64s

    def __init__(self, words: Array) -> None:
        self.words = int64s(words)

    def get(self, at: int, slot: int) -> int:
        """What a slot holds, in the state that begins at `words[at]`."""
        return (self.words[at + slot // SLOTS_A_WORD] >> (slot % SLOTS_A_WORD * SLOT_BITS)) & SLOT_MASK

    def put(self, slot: int, value: int) -> None:
        """In the first state."""
        word = slot // SLOTS_A_WORD
        shift, mask = slot % SLOTS_A_WORD * SLOT_BITS, SLOT_MASK
        self.words[word] = (self.words[word] & ~(mask << shift)) | (value << shift)


class Expansion:
    """One step, from the rows before it to the table after it."""

    source: States
    state: States  # The one that is being built.
    trace: Int32s  # Room for a record of each transition, or empty if none is wanted.
    traced: int  # How much of that the last call has filled.
    size: int  # The rows that are in use.
    # As in a `Step`:
    targets: Int64s
    climbs: Int64s
    modulus: int
    climb_mask: int
    forced: int
    touched: Int64s
    live: Int64s
    hub: int
    # As in a `Table`:
    rows: States
    buckets: Int32s
    words: int
    limbs: int

    def __init__(self, step: Step, source: Array, trace: Array, table: Table) -> None:
        self.source, self.trace = States(source), int32s(trace)
        self.state = States(np.zeros(table.words + _CACHE_PADDING, dtype=np.int64))
        self.targets, self.climbs = int64s(step.targets), int64s(step.climbs)
        self.touched, self.live = int64s(step.touched), int64s(step.live)
        self.modulus, self.climb_mask, self.forced, self.hub = (
            step.modulus,
            step.climb_mask,
            step.forced,
            step.hub,
        )
        self.size = self.traced = 0
        self.write_to(table)

    def write_to(self, table: Table) -> None:
        self.rows, self.buckets = States(table.rows), int32s(table.buckets)
        self.words, self.limbs = table.words, table.limbs

    def expand(self, first: int, last: int) -> None:
        """Add to the table what follows from some rows of the source."""
        self.traced = 0
        with without_the_lock:
            for row in range(first, last):
                self._expand(row)

    def _expand(self, row: int) -> None:
        """Every choice of up to `lacking` edges: none, one alone, or one and an earlier one."""
        at = row * (self.words + self.limbs)
        node, left = self.touched[SLOT], self.touched[LEFT]
        lacking = _lacking(self.source.get(at, node))
        for one in range(NO_EDGE, len(self.targets) if lacking > 0 else 0):
            for two in range(NO_EDGE, max(one, 0) if lacking == 2 else 0):
                if _takes_enough(one, two, lacking - left, self.forced) and self._choose(at, node, one, two):
                    self._enter(row, one, two)

    def _choose(self, at: int, node: int, one: int, two: int) -> bool:
        """Build the state that a choice leads to, if there is one."""
        for word in range(self.words):
            self.state.words[word] = self.source.words[at + word]
        if one != NO_EDGE:
            if not self._take(node, self.targets[one]):
                return False
            self._climb(self.climbs[one])
        if two != NO_EDGE:
            if not self._take(node, self.targets[two]):
                return False
            self._climb(self.climbs[two])
        return self._settle()

    def _enter(self, row: int, one: int, two: int) -> None:
        """The state's row, which may be new, gains the count of the source's row."""
        words, width = self.words, self.words + self.limbs
        bucket = self._bucket(self.state, 0)
        if self.buckets[bucket] == 0:
            for word in range(width):
                self.rows.words[self.size * width + word] = self.state.words[word] if word < words else 0
            self.size += 1
            self.buckets[bucket] = self.size
        target = self.buckets[bucket] - 1
        carry = 0
        for limb in range(words, width):
            carry += self.rows.words[target * width + limb] + self.source.words[row * width + limb]
            self.rows.words[target * width + limb] = carry & LIMB_MASK
            carry >>= LIMB_BITS
        if len(self.trace) > 0:
            self.trace[self.traced + TRACE_FROM] = row
            self.trace[self.traced + TRACE_TO] = target
            self.trace[self.traced + TRACE_ONE] = one
            self.trace[self.traced + TRACE_TWO] = two
            self.traced += TRACE_RECORD

    def _climb(self, sheets: int) -> None:
        if sheets > 0:
            goes_round = (self.state.words[PARITY_SLOT] & self.climb_mask) + sheets >= self.modulus
            self.state.words[PARITY_SLOT] += sheets - self.modulus if goes_round else sheets

    def _take(self, a: int, b: int) -> bool:
        """Add an edge between two slots, if the state allows it."""
        at_a = self.state.get(0, a)
        at_b = self.state.get(0, b)
        if at_a == FULL or at_b == FULL:
            return False
        self.state.put(a, FULL)
        self.state.put(b, FULL)
        if at_a == END + b:  # It closes a loop, which must be the whole circuit.
            for index in range(len(self.live)):
                if self.state.get(0, self.live[index]) != FULL:
                    return False
            return len(self.live) > 0
        # The ends of the joined path. A node that was unused is one of them itself, and so is not full after all.
        end_a = a if at_a == UNUSED else at_a - END
        end_b = b if at_b == UNUSED else at_b - END
        self.state.put(end_a, END + end_b)
        self.state.put(end_b, END + end_a)
        return True

    def _settle(self) -> bool:
        """Whether each touched node can still get its two edges. Those that leave the frontier free their slots."""
        usable = LEFT
        if self.hub != NO_HUB and self.state.get(0, self.hub) == FULL:
            usable = LEFT_WITHOUT_HUB
        for record in range(0, len(self.touched), RECORD):
            slot = self.touched[record + SLOT]
            if _lacking(self.state.get(0, slot)) > self.touched[record + usable]:
                return False
            if self.touched[record + LEFT] == 0:
                self.state.put(slot, UNUSED)
        return True

    def _bucket(self, states: States, at: int) -> int:
        """Where the state that begins at `at` is, or belongs."""
        # A multiplicative hash with arbitrary odd factors. Each word enters in halves of 30 bits, as no product may
        # overflow: Python's would not wrap round, and the compiler would take it as a licence to drop the masks.
        mixed = 0
        for word in range(self.words):
            low = states.words[at + word] & 0x3FFFFFFF
            high = states.words[at + word] >> 30
            mixed = mixed * 0x2545F491 + low * 0x5851F42D + high * 0x4F6CDD1D
            mixed = (mixed ^ (mixed >> 29)) & _HASH_MASK
        mixed *= 0x4C957F2D
        last_bucket = len(self.buckets) - 1
        bucket = (mixed ^ (mixed >> 31)) & last_bucket
        while self.buckets[bucket] != 0:
            occupant = (self.buckets[bucket] - 1) * (self.words + self.limbs)
            difference = 0
            for word in range(self.words):
                difference |= self.rows.words[occupant + word] ^ states.words[at + word]
            if difference == 0:
                break
            bucket = (bucket + 1) & last_bucket
        return bucket

    def fill_buckets(self, first: int, last: int) -> None:
        """Enter some rows in buckets that have been made anew."""
        with without_the_lock:
            for row in range(first, last):
                self.buckets[self._bucket(self.rows, row * (self.words + self.limbs))] = row + 1


def _lacking(value: int) -> int:
    """How many more edges a node needs."""
    if value == UNUSED:
        return 2
    if value == FULL:
        return 0
    return 1


def _takes_enough(one: int, two: int, needed: int, forced: int) -> bool:
    """Whether a choice has the edges that its node cannot get later, and all the forced ones."""
    if one != NO_EDGE:
        needed -= 1
    if two != NO_EDGE:
        needed -= 1
    if forced == 0:
        return needed <= 0
    missing = forced
    if 0 <= one < forced:
        missing -= 1
    if 0 <= two < forced:
        missing -= 1
    return needed <= 0 and missing == 0
