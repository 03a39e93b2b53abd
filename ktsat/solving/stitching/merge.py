"""Merge: where two cycles run side by side, swap two of their links for two that join them.

     ... a ===== beside_a ...             ... a       beside_a ...
         :       :              becomes       |       |
     ... b ===== beside_b ...             ... b       beside_b ...

This is Karp's patching ("A patching algorithm for the nonsymmetric traveling-salesman problem", 1979).
One pass makes every such swap that it meets, and on most boards that leaves one cycle, or a few.

A union-find tells the cycles apart. Each slot points to a lower one of its cycle, and the lowest, the
cycle's *leader*, points to itself.
"""

from __future__ import annotations

import numpy as np

from ktsat.core.board import Array
from ktsat.solving.jit import helper, kernel
from ktsat.solving.stitching.kernel_graph import HUB, NONE, KernelGraph, degree, must_stay, neighbour, node_in
from ktsat.solving.stitching.links import link, onward, unlink


@kernel
def label_cycles(links: Array, leaders: Array, first: int, last: int) -> int:
    """Add these slots to the union-find, which holds all lower ones. Return how many cycles they close."""
    cycles = 0
    for slot in range(first, last):
        low = min(links[2 * slot], links[2 * slot + 1])
        high = max(links[2 * slot], links[2 * slot + 1])
        if low == NONE:
            continue
        if low > slot:
            leaders[slot] = slot
            continue
        one = _leader(leaders, low)
        if high < slot:
            other = _leader(leaders, high)
            if one == other:
                cycles += 1
            leaders[max(one, other)] = min(one, other)
        leaders[slot] = one
    return cycles


def leader_of_each(leaders: Array) -> Array:
    """For each slot, its cycle's leader; or NONE."""
    while not np.array_equal(further := leaders[leaders], leaders):
        leaders = further
    return np.asarray(further)


@helper
def _leader(leaders: Array, slot: int) -> int:
    while leaders[slot] != slot:
        leaders[slot] = leaders[leaders[slot]]  # Halve the way for the next time.
        slot = leaders[slot]
    return slot


@kernel
def merge_cycles(graph: KernelGraph, links: Array, leaders: Array, first: int, last: int, cycles: int) -> int:
    """Make every swap that joins two cycles at one of these slots. Return how many cycles are left."""
    for slot in range(max(first, HUB + 1), last):
        if cycles == 1:
            break
        if links[2 * slot] == NONE:
            continue
        own = _leader(leaders, slot)
        leaders[slot] = own
        for direction in range(degree(graph, slot) - graph.spare_directions):
            other = neighbour(graph, slot, direction)
            if other != NONE and leaders[other] != own:
                theirs = _leader(leaders, other)
                if theirs != own and _swap_across(graph, links, slot, other):
                    leaders[max(own, theirs)] = min(own, theirs)
                    own = min(own, theirs)
                    cycles -= 1
    return cycles


@helper
def _swap_across(graph: KernelGraph, links: Array, a: int, b: int) -> bool:
    """Make the swap in the picture, if the two have such links. Say whether they had."""
    for side in range(2):
        beside_a = links[2 * a + side]
        if beside_a == HUB or must_stay(graph, a, beside_a):
            continue
        for direction in range(degree(graph, beside_a)):
            beside_b = neighbour(graph, beside_a, direction)
            if beside_b == links[2 * b] or beside_b == links[2 * b + 1]:
                if must_stay(graph, b, beside_b):
                    continue
                unlink(links, a, beside_a)
                unlink(links, b, beside_b)
                link(links, a, b)
                link(links, beside_a, beside_b)
                return True
    return False


@kernel
def walk(graph: KernelGraph, links: Array, previous: int, slot: int, nodes: Array) -> tuple[int, int]:
    """Follow the links from `slot`, away from `previous`, and fill `nodes`. Return where to go on."""
    for index in range(len(nodes)):
        nodes[index] = node_in(graph, slot)
        previous, slot = slot, onward(links, previous, slot)
    return previous, slot
