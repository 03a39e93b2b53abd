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

import numpy as np

from ktsat.core.board import Array
from ktsat.core.budget import Budget
from ktsat.core.compiled import (
    SLICE,
    Bytes,
    Int32s,
    bytes_of,
    int32s,
    slices,
)
from ktsat.solving.stitching.alternating import EXHAUSTED, GAP, Search
from ktsat.solving.stitching.kernel_graph import NONE, KernelGraph, Links

_NEARBY_GAPS = 2000  # A partner to aim at is sought among so many gaps either way.


def cover_greedily(links: Links, budget: Budget) -> Array:
    """Link each slot to those ahead that have room, and return the gaps."""
    found = np.empty(min(SLICE, len(links.pairs)), dtype=np.int32)
    gaps = []
    for first, last in slices(len(links.pairs), budget, "covering"):
        gaps.append(found[: _link_ahead(links.graph, links, first, last, int32s(found))].copy())
    return np.concatenate(gaps)


def _link_ahead(graph: KernelGraph, links: Links, first: int, last: int, gaps: Int32s) -> int:
    """List the gaps among these slots, and return how many they are."""
    count = 0
    for slot in range(first, last):
        if links.second[slot] != NONE or not graph.is_square(slot):
            continue
        for direction in range(graph.spare_directions, graph.degree(slot)):
            other = graph.neighbour(slot, direction)
            if other > slot and links.second[other] == NONE and not links.is_linked(slot, other):
                links.link(slot, other)
                if links.second[slot] != NONE:
                    break
        if links.second[slot] == NONE:
            gaps[count] = slot
            count += 1
    return count


class Filling:
    """One pass over the gaps."""

    graph: KernelGraph
    links: Links
    search: Search
    gaps: Int32s  # Their slots, in rising order.
    hopeless: Bytes  # For each, whether a search from it has shown that no gap is in reach.
    # For each, if every search is to head for the nearest gap of the other colour. Else empty.
    colours: Bytes
    limit: int  # Of each search.

    def __init__(
        self, search: Search, gaps: Array, hopeless: Array, limit: int, colours: Array | None = None
    ) -> None:
        self.graph, self.links, self.search = search.graph, search.links, search
        self.gaps, self.hopeless = int32s(gaps), bytes_of(hopeless.view(np.uint8))
        self.colours = bytes_of([] if colours is None else colours)
        self.limit = limit

    def fill(self, wanted: int, budget: Budget) -> None:
        """Make at most so many pairs."""
        at = 0
        while at < len(self.gaps) and wanted > 0:
            budget.report("covering")
            at, made = self.pair_off(at, wanted, SLICE)
            wanted -= made

    def pair_off(self, at: int, wanted: int, work: int) -> tuple[int, int]:
        """Pair off the gaps from index `at` on, making at most `wanted` pairs, in about so many steps.

        Return where to go on, and how many pairs were made.
        """
        self.search.work = 0
        made = 0
        while at < len(self.gaps) and made < wanted and self.search.work < work:
            gap = self.gaps[at]
            if self.links.second[gap] != NONE or self.hopeless[at]:
                at += 1
                continue
            aim = self._nearest_partner(at) if len(self.colours) else NONE
            length = self.search.find_path(gap, NONE, GAP, self.limit, aim)
            if length <= 0:
                self.hopeless[at] = length == EXHAUSTED
                at += 1
                continue
            for index in range(1, length - 1, 2):
                self.links.unlink(self.search.path[index], self.search.path[index + 1])
            for index in range(0, length, 2):
                self.links.link(self.search.path[index], self.search.path[index + 1])
            made += 1  # The gap may lack a second link, so `at` stays.
        return at, made

    def _nearest_partner(self, at: int) -> int:
        """The nearest gap of the other colour, or NONE."""
        gap = self.gaps[at]
        nearest = NONE
        least = 3 * len(self.graph.kinds)  # More than any distance.
        for way in range(-1, 2, 2):  # Backwards through the gaps, then forwards.
            stop = min(max(at + way * _NEARBY_GAPS, -1), len(self.gaps))
            for passed in range(abs(stop - at)):
                index = at + way * passed
                other = self.gaps[index]
                if 2 * abs(other - gap) > least * self.graph.tier():
                    break  # The tiers between already make it further than the nearest.
                if self.links.second[other] == NONE and self.colours[index] != self.colours[at]:
                    away = self.graph.distance(gap, other)
                    if away < least:
                        nearest, least = other, away
        return nearest
