"""The passes over all slots, in NumPy. Each ends as its kernel would, and needs no compiling.

Labelling and walking serve any graph. Covering and merging need one that `suits`.
"""

from __future__ import annotations

from functools import partial

import numpy as np

from ktsat.core.board import Array
from ktsat.core.budget import Budget
from ktsat.solving.jit import as_view
from ktsat.solving.stitching.cover import cover_greedily
from ktsat.solving.stitching.kernel_graph import FLAT, HOLE, NONE, KernelGraph, node_in
from ktsat.solving.stitching.merge import leader_of_each, merge_cycles

_NARROWEST = 64  # On a narrower board, NumPy's calls cost more than the slots that they deal with.
_LONGEST_LEAP = 8
_ROWS_REMEMBERED = 64
_NO_LINK = np.iinfo(np.int32).min  # Among links that are counted from the start of a row.
_STRETCH = 1 << 13  # Slots that are looked at together.
_FEW_CONTACTS = 32  # Trying so many is cheaper than listing them anew.


def suits(graph: KernelGraph) -> bool:
    """Whether it is a wide grid on which the kinds of the slots nearby tell all of a slot's moves."""
    if not graph.is_grid or graph.pitch != FLAT or graph.joins_rows or graph.joins_cols:
        return False
    is_wide = min(graph.rows, graph.cols) >= _NARROWEST
    return is_wide and graph.leap <= _LONGEST_LEAP and len(graph.moves) > 0 and len(graph.asked) == 0


def cover_rows(graph: KernelGraph, links: Array, budget: Budget) -> Array:
    """`cover_greedily`, but a row that finds things as an earlier one did copies its links. Return the gaps."""
    plain_graph = as_view(graph)
    found = np.empty(graph.width, dtype=np.int32)
    reach = graph.width + int(graph.moves.max())
    outcomes: dict[bytes, tuple[Array, Array]] = {}
    gaps = []
    for row in range(graph.rows):
        budget.report("covering", row, graph.rows)
        first = (graph.top + row) * graph.width
        ahead = links[2 * first : 2 * (first + reach)]
        situation = graph.kinds[first : first + reach].tobytes() + _counted_from(first, ahead).tobytes()
        if situation in outcomes:
            laid, left_open = outcomes[situation]
            ahead[:] = np.where(laid == _NO_LINK, NONE, laid + first)
        else:
            count = cover_greedily(plain_graph, as_view(links), first, first + graph.width, as_view(found))
            left_open = found[:count] - first
            if len(outcomes) == _ROWS_REMEMBERED:
                outcomes.clear()
            outcomes[situation] = _counted_from(first, ahead), left_open
        gaps.append(left_open + first)
    return np.concatenate(gaps)


def _counted_from(first: int, links: Array) -> Array:
    return np.where(links == NONE, _NO_LINK, links - first)


def label_all(links: Array, budget: Budget) -> tuple[Array, int]:
    """`label_cycles`: the union-find, and the number of cycles."""
    slots = np.arange(len(links) // 2, dtype=np.int32)
    high = np.maximum(links[::2], links[1::2])
    leaders = leader_of_each(np.minimum(np.minimum(links[::2], links[1::2]), slots))
    # Each slot has followed its lower link down. Two such ways meet at a slot whose other link is lower too.
    peaks = np.flatnonzero((high < slots) & (leaders != NONE))
    one, other = leaders[peaks], leaders[high[peaks]]
    while (apart := one != other).any():
        budget.report("finding cycles")
        one, other = one[apart], other[apart]
        leaders[np.maximum(one, other)] = np.minimum(one, other)  # Of several offers, any one will do.
        leaders = leader_of_each(leaders)
        one, other = leaders[one], leaders[other]
    return leaders, int(np.count_nonzero(leaders[1:] == slots[1:]))


def merge_at_contacts(graph: KernelGraph, links: Array, leaders: Array, cycles: int, budget: Budget) -> int:
    """`merge_cycles`, at only the slots that are a move from another cycle. Return how many cycles are left."""
    merge = partial(merge_cycles, as_view(graph), as_view(links), as_view(leaders))
    first, end = graph.top * graph.width, (graph.top + graph.rows) * graph.width
    while first < end and cycles > 1:
        budget.report("merging cycles", first, end)
        last = min(first + _STRETCH, end)
        contacts = _contacts(graph, leaders, first, last)
        before = cycles
        for tried, slot in enumerate(as_view(contacts), start=1):
            cycles = merge(slot, slot + 1, cycles)
            if cycles < before and tried >= _FEW_CONTACTS:  # Most of the others may be contacts no longer.
                last = slot + 1
                break
        first = last
    return cycles


def _contacts(graph: KernelGraph, leaders: Array, first: int, last: int) -> Array:
    """Those of these slots from which a move back leads to another cycle."""
    moves = graph.moves[: len(graph.moves) - graph.spare_directions].tolist()
    nearby = leaders[first + moves[0] : last]
    while not np.array_equal(further := leaders[nearby], nearby):
        nearby[:] = further
    own = leaders[first:last]
    is_contact = np.zeros(last - first, dtype=bool)
    for move in moves:
        others = slice(first + move, last + move)
        is_contact |= (leaders[others] != own) & (graph.kinds[others] != HOLE)
    return first + np.flatnonzero(is_contact & (own != NONE))


def walk_all(graph: KernelGraph, links: Array, previous: int, slot: int, size: int, budget: Budget) -> Array:
    """`walk`: the nodes of so many slots."""
    sums = as_view(links[::2] + links[1::2])  # As in `onward`.
    slots = np.empty(size, dtype=np.int32)
    met = as_view(slots)
    for first in range(0, size, _STRETCH):
        budget.report("reading the tour", first, size)
        for index in range(first, min(first + _STRETCH, size)):
            met[index] = slot
            previous, slot = slot, sums[slot] - previous
    return np.asarray(node_in(graph, slots))
