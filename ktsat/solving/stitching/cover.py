"""Cover: give every node exactly two links, so that the links fall into cycles. That is a 2-factor.

A tour is a cover with one cycle. Finding a tour is hard, but finding some cover is a matching problem.

1. One greedy pass links each slot to the first ones ahead of it that have room. That leaves some *gaps*,
   slots that lack a link.
2. An alternating path (see alternating.py) from one gap to another gives both a link, and takes none from
   the slots between:

       gap . . a === b . . c === d . . gap      becomes      gap === a . . b === c . . d === gap

By Berge's theorem, which carries over from matchings, no more links can be laid once no such path is left.
Most gaps have a partner close by. For those that have not, see flow.py.
"""

from __future__ import annotations

from typing import NamedTuple

from ktsat.core.board import Array
from ktsat.solving.jit import helper, kernel
from ktsat.solving.stitching.alternating import EXHAUSTED, GAP, Search, find_path
from ktsat.solving.stitching.kernel_graph import (
    NONE,
    KernelGraph,
    colour,
    degree,
    distance,
    is_square,
    neighbour,
    tier,
)
from ktsat.solving.stitching.links import is_linked, link, unlink

_NEARBY_GAPS = 2000  # A partner to aim at is sought among so many gaps either way.


class Filling(NamedTuple):
    """One pass over the gaps."""

    gaps: Array  # Their slots, in rising order.
    hopeless: Array  # For each, whether a search from it has shown that no gap is in reach.
    limit: int  # Of each search.
    aimed: bool  # Whether each search heads for the nearest gap of the other colour.
    work: int  # One call of the kernel returns after about so many steps.


@kernel
def cover_greedily(graph: KernelGraph, links: Array, first: int, last: int, gaps: Array) -> int:
    """Link each of these slots to those ahead that have room. List the gaps, and return how many they are."""
    count = 0
    for slot in range(first, last):
        if links[2 * slot + 1] != NONE or not is_square(graph, slot):
            continue
        for direction in range(graph.spare_directions, degree(graph, slot)):
            other = neighbour(graph, slot, direction)
            if other > slot and links[2 * other + 1] == NONE and not is_linked(links, slot, other):
                link(links, slot, other)
                if links[2 * slot + 1] != NONE:
                    break
        if links[2 * slot + 1] == NONE:
            gaps[count] = slot
            count += 1
    return count


@kernel
def fill_gaps(
    graph: KernelGraph, links: Array, search: Search, filling: Filling, at: int, wanted: int
) -> tuple[int, int]:
    """Pair off the gaps from index `at` on, making at most `wanted` pairs.

    Return where to go on, and how many pairs were made.
    """
    gaps, hopeless, path = filling.gaps, filling.hopeless, search.path
    search.work[0] = 0
    made = 0
    while at < len(gaps) and made < wanted and search.work[0] < filling.work:
        gap = gaps[at]
        if links[2 * gap + 1] != NONE or hopeless[at]:
            at += 1
            continue
        aim = _nearest_partner(graph, links, gaps, at) if filling.aimed else NONE
        length = find_path(graph, links, search, gap, NONE, GAP, filling.limit, aim)
        if length <= 0:
            hopeless[at] = length == EXHAUSTED
            at += 1
            continue
        for index in range(1, length - 1, 2):
            unlink(links, path[index], path[index + 1])
        for index in range(0, length, 2):
            link(links, path[index], path[index + 1])
        made += 1  # The gap may lack a second link, so `at` stays.
    return at, made


@helper
def _nearest_partner(graph: KernelGraph, links: Array, gaps: Array, at: int) -> int:
    """The nearest gap of the other colour, or NONE."""
    gap = gaps[at]
    nearest = NONE
    least = 3 * len(graph.kinds)  # More than any distance.
    for way in range(-1, 2, 2):  # Backwards through the gaps, then forwards.
        stop = min(max(at + way * _NEARBY_GAPS, -1), len(gaps))
        for index in range(at, stop, way):
            other = gaps[index]
            if 2 * abs(other - gap) > least * tier(graph):
                break  # The tiers between already make it further than the nearest.
            if links[2 * other + 1] == NONE and colour(graph, other) != colour(graph, gap):
                away = distance(graph, gap, other)
                if away < least:
                    nearest, least = other, away
    return nearest
