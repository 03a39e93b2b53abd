"""One step of a sweep: from every state of the frontier, with its count, to the next.

A state has six bits a slot: the node there is unused, is full, or ends a path whose other end is in a
given slot. A row of a table is the state's words, then its count in limbs of 62 bits.
"""

from __future__ import annotations

from typing import NamedTuple

from ktsat.core.board import Array
from ktsat.solving.jit import helper, kernel
from ktsat.tasks.counting.plan import Step

UNUSED, FULL, END = 0, 1, 2
SLOTS_A_WORD = 10
LIMB_BITS = 62


class Table(NamedTuple):
    rows: Array
    buckets: Array  # Open addressing: one more than the number of a row, or 0.
    words: int
    limbs: int


@helper
def get(words: Array, at: int, slot: int) -> int:
    return words[at + slot // SLOTS_A_WORD] >> slot % SLOTS_A_WORD * 6 & 63  # type: ignore[no-any-return]


@helper
def _put(key: Array, slot: int, value: int) -> None:
    shift = slot % SLOTS_A_WORD * 6
    key[slot // SLOTS_A_WORD] = key[slot // SLOTS_A_WORD] & ~(63 << shift) | value << shift


@helper
def _lacking(value: int) -> int:
    return 2 if value == UNUSED else 0 if value == FULL else 1


@helper
def _take(key: Array, a: int, b: int, live: Array) -> bool:
    """Add an edge between two slots, if the state allows it."""
    first, second = get(key, 0, a), get(key, 0, b)
    if first == FULL or second == FULL:
        return False
    _put(key, a, FULL)
    _put(key, b, FULL)
    if first == END + b:
        complete = len(live) > 0
        for slot in live:
            complete &= get(key, 0, slot) == FULL
        return complete
    a = a if first == UNUSED else first - END
    b = b if second == UNUSED else second - END
    _put(key, a, END + b)
    _put(key, b, END + a)
    return True


@helper
def _bucket(table: Table, words: Array, at: int) -> int:
    """Where this state is, or belongs."""
    mixed = 0
    for word in range(table.words):
        # No product may overflow, which the compiler would take as a licence to drop the masks.
        low, high = words[at + word] & 0x3FFFFFFF, words[at + word] >> 30
        mixed = mixed * 0x2545F491 + low * 0x5851F42D + high * 0x4F6CDD1D
        mixed = (mixed ^ mixed >> 29) & 0xFFFFFFFF
    mixed *= 0x4C957F2D
    bucket: int = (mixed ^ mixed >> 31) & (len(table.buckets) - 1)
    while table.buckets[bucket]:
        row, same = (table.buckets[bucket] - 1) * (table.words + table.limbs), True
        for word in range(table.words):
            same &= table.rows[row + word] == words[at + word]
        if same:
            break
        bucket = (bucket + 1) & (len(table.buckets) - 1)
    return bucket


@kernel
def fill_buckets(table: Table, first: int, last: int) -> None:
    for row in range(first, last):
        table.buckets[_bucket(table, table.rows, row * (table.words + table.limbs))] = row + 1


@kernel
def expand(
    step: Step, source: Array, first: int, last: int, table: Table, size: int, key: Array, trace: Array
) -> tuple[int, int]:
    """Add what follows from some rows of the source. Return the table's size, and that of the trace.

    If the trace has room, it gets four numbers a transition: from, to, and the two edges taken or -1.
    """
    words, width = table.words, table.words + table.limbs
    node, edges, traced = step.touched[0], len(step.targets), 0
    for row in range(first, last):
        at = row * width
        lacking = _lacking(get(source, at, node))
        for one in range(-1, edges if lacking else 0):
            for two in range(-1, max(one, 0) if lacking == 2 else 0):
                taken = (one >= 0) + (two >= 0)
                if (
                    lacking - taken > step.touched[1]
                    or (0 <= one < step.forced) + (0 <= two < step.forced) < step.forced
                ):
                    continue
                for word in range(words):
                    key[word] = source[at + word]
                if one >= 0 and not _take(key, node, step.targets[one], step.live):
                    continue
                if two >= 0 and not _take(key, node, step.targets[two], step.live):
                    continue
                key[0] ^= (step.odd[one] if one >= 0 else 0) ^ (step.odd[two] if two >= 0 else 0)
                limit, viable = 2 if step.hub and get(key, 0, step.hub) == FULL else 1, True
                for index in range(0, len(step.touched), 3):
                    viable &= _lacking(get(key, 0, step.touched[index])) <= step.touched[index + limit]
                    if step.touched[index + 1] == 0:
                        _put(key, step.touched[index], UNUSED)
                if not viable:
                    continue
                bucket = _bucket(table, key, 0)
                if table.buckets[bucket] == 0:
                    for word in range(width):
                        table.rows[size * width + word] = key[word] if word < words else 0
                    size += 1
                    table.buckets[bucket] = size
                target, carry = (table.buckets[bucket] - 1) * width, 0
                for limb in range(words, width):
                    carry += table.rows[target + limb] + source[at + limb]
                    table.rows[target + limb] = carry & (1 << LIMB_BITS) - 1
                    carry >>= LIMB_BITS
                if len(trace):
                    trace[traced] = row
                    trace[traced + 1] = table.buckets[bucket] - 1
                    trace[traced + 2] = one
                    trace[traced + 3] = two
                    traced += 4
    return size, traced
