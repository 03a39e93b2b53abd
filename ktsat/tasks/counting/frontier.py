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

from ktsat.core.board import Array
from ktsat.solving.jit import inlined_helper, kernel

UNUSED, FULL, END = 0, 1, 2  # What a slot holds. An end holds END plus the slot of its other end.

SLOT_BITS = 6
SLOT_MASK = (1 << SLOT_BITS) - 1
SLOTS_A_WORD = 10
MAX_SLOTS = (1 << SLOT_BITS) - END  # A slot must be able to name any other.
PARITY_SLOT = (
    0  # It holds no node, but what the edges taken have climbed. A large modulus takes further slots.
)
LIMB_BITS = 62  # Two limbs and a carry fit a signed word.
LIMB_MASK = (1 << LIMB_BITS) - 1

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


class Expansion(NamedTuple):
    """What a step reads, and what it writes beside the table."""

    source: Array  # The rows before the step.
    state: Array  # Room for the state that is being built.
    trace: Array  # Room for a record of each transition, or empty if none is wanted.


@kernel
def expand(step: Step, work: Expansion, table: Table, size: int, first: int, last: int) -> tuple[int, int]:
    """Add to a table of `size` rows what follows from some rows of the source.

    Return its new size, and the length of the trace. This is the hottest loop, so its helpers take as few
    arrays as they can.
    """
    source, state, trace = work
    words = table.words
    width = table.words + table.limbs
    node = step.touched[SLOT]
    left = step.touched[LEFT]
    traced = 0
    for row in range(first, last):
        at = row * width
        lacking = _lacking(get(source, at, node))
        # Every choice of up to `lacking` edges: none, one alone, or one and an earlier one.
        ones = len(step.targets) if lacking > 0 else 0
        for one in range(NO_EDGE, ones):
            twos = max(one, 0) if lacking == 2 else 0
            for two in range(NO_EDGE, twos):
                if not _takes_enough(one, two, lacking - left, step.forced):
                    continue

                # The state that this choice leads to.
                for word in range(words):
                    state[word] = source[at + word]
                if one != NO_EDGE:
                    if not _take(state, node, step.targets[one], step.live):
                        continue
                    _climb(state, step.climbs[one], step.modulus, step.climb_mask)
                if two != NO_EDGE:
                    if not _take(state, node, step.targets[two], step.live):
                        continue
                    _climb(state, step.climbs[two], step.modulus, step.climb_mask)
                if not _settle(state, step.touched, step.hub):
                    continue

                # Its row, which may be new.
                bucket = _bucket(table, state, 0)
                if table.buckets[bucket] == 0:
                    for word in range(width):
                        table.rows[size * width + word] = state[word] if word < words else 0
                    size += 1
                    table.buckets[bucket] = size
                target = table.buckets[bucket] - 1

                # It gains the count of the source's row.
                carry = 0
                for limb in range(words, width):
                    carry += table.rows[target * width + limb] + source[at + limb]
                    table.rows[target * width + limb] = carry & LIMB_MASK
                    carry >>= LIMB_BITS

                if len(trace) > 0:
                    trace[traced + TRACE_FROM] = row
                    trace[traced + TRACE_TO] = target
                    trace[traced + TRACE_ONE] = one
                    trace[traced + TRACE_TWO] = two
                    traced += TRACE_RECORD
    return size, traced


@inlined_helper
def get(words: Array, at: int, slot: int) -> int:
    """What a slot holds, in the state that begins at `words[at]`."""
    word: int = words[at + slot // SLOTS_A_WORD]
    return (word >> (slot % SLOTS_A_WORD * SLOT_BITS)) & SLOT_MASK


@inlined_helper
def _put(state: Array, slot: int, value: int) -> None:
    word = slot // SLOTS_A_WORD
    shift = slot % SLOTS_A_WORD * SLOT_BITS
    state[word] = (state[word] & ~(SLOT_MASK << shift)) | (value << shift)


@inlined_helper
def _climb(state: Array, sheets: int, modulus: int, mask: int) -> None:
    if sheets > 0:
        state[PARITY_SLOT] += sheets if (state[PARITY_SLOT] & mask) + sheets < modulus else sheets - modulus


@inlined_helper
def _lacking(value: int) -> int:
    """How many more edges a node needs."""
    if value == UNUSED:
        return 2
    if value == FULL:
        return 0
    return 1


@inlined_helper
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


@inlined_helper
def _take(state: Array, a: int, b: int, live: Array) -> bool:
    """Add an edge between two slots, if the state allows it."""
    at_a = get(state, 0, a)
    at_b = get(state, 0, b)
    if at_a == FULL or at_b == FULL:
        return False
    _put(state, a, FULL)
    _put(state, b, FULL)
    if at_a == END + b:  # It closes a loop, which must be the whole circuit.
        for slot in live:
            if get(state, 0, slot) != FULL:
                return False
        return len(live) > 0
    # The ends of the joined path. A node that was unused is one of them itself, and so is not full after all.
    end_a = a if at_a == UNUSED else at_a - END
    end_b = b if at_b == UNUSED else at_b - END
    _put(state, end_a, END + end_b)
    _put(state, end_b, END + end_a)
    return True


@inlined_helper
def _settle(state: Array, touched: Array, hub: int) -> bool:
    """Whether each touched node can still get its two edges. Those that leave the frontier free their slots."""
    usable = LEFT
    if hub != NO_HUB and get(state, 0, hub) == FULL:
        usable = LEFT_WITHOUT_HUB
    for record in range(0, len(touched), RECORD):
        slot = touched[record + SLOT]
        if _lacking(get(state, 0, slot)) > touched[record + usable]:
            return False
        if touched[record + LEFT] == 0:
            _put(state, slot, UNUSED)
    return True


@inlined_helper
def _bucket(table: Table, words: Array, at: int) -> int:
    """Where the state that begins at `words[at]` is, or belongs."""
    # A multiplicative hash with arbitrary odd factors. Each word enters in halves of 30 bits, as no product may
    # overflow: Python's would not wrap round, and the compiler would take it as a licence to drop the masks.
    mixed = 0
    for word in range(table.words):
        low = words[at + word] & 0x3FFFFFFF
        high = words[at + word] >> 30
        mixed = mixed * 0x2545F491 + low * 0x5851F42D + high * 0x4F6CDD1D
        mixed = (mixed ^ (mixed >> 29)) & 0xFFFFFFFF
    mixed *= 0x4C957F2D
    last_bucket = len(table.buckets) - 1
    bucket: int = (mixed ^ (mixed >> 31)) & last_bucket
    while table.buckets[bucket] != 0:
        occupant = (table.buckets[bucket] - 1) * (table.words + table.limbs)
        difference = 0
        for word in range(table.words):
            difference |= table.rows[occupant + word] ^ words[at + word]
        if difference == 0:
            break
        bucket = (bucket + 1) & last_bucket
    return bucket


@kernel
def fill_buckets(table: Table, first: int, last: int) -> None:
    """Enter some rows in buckets that have been made anew."""
    for row in range(first, last):
        table.buckets[_bucket(table, table.rows, row * (table.words + table.limbs))] = row + 1
