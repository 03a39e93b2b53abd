"""Joining two cycles: where they run side by side, swap two of their links for two that join them.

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
from ktsat.runtime.budget import Budget
from ktsat.runtime.compiled import (
    Int32s,
    int32s,
    slices,
)
from ktsat.solver.two_factor.slot_graph import HUB, NONE, Links, SlotGraph


class CycleMerge:
    """The cycles of a 2-factor."""

    graph: SlotGraph
    links: Links
    leaders: Int32s  # The union-find.
    cycles: int

    def __init__(self, links: Links, budget: Budget) -> None:
        self.graph, self.links = links.graph, links
        self.leaders = int32s(np.zeros(len(links.pairs), dtype=np.int32))
        self.cycles = 0
        for first, last in slices(len(links.pairs), budget, "finding cycles"):
            self._label(first, last)

    def merge(self, budget: Budget) -> None:
        """One pass of swaps."""
        for first, last in slices(len(self.leaders), budget, "merging cycles"):
            self._merge_at(first, last)

    def leader_of_each(self) -> Array:
        """For each slot, its cycle's leader; or NONE."""
        leaders = np.asarray(self.leaders)
        while not np.array_equal(further := leaders[leaders], leaders):
            leaders = further
        return np.asarray(further)

    def anchors(self, budget: Budget) -> Array:
        """The slots that lead themselves: one of each cycle."""
        leaders, found = np.asarray(self.leaders), []
        for first, last in slices(len(leaders), budget, "merging cycles"):
            found.append(
                first + np.flatnonzero(leaders[first:last] == np.arange(first, last, dtype=np.int32))
            )
        slots = np.concatenate(found).astype(np.int32)
        return np.asarray(slots[slots != NONE])

    def _label(self, first: int, last: int) -> None:
        """Add these slots to the union-find, which holds all lower ones. Count the cycles that they close."""
        for slot in range(first, last):
            low = min(self.links.first[slot], self.links.second[slot])
            high = max(self.links.first[slot], self.links.second[slot])
            if low == NONE:
                continue
            if low > slot:
                self.leaders[slot] = slot
                continue
            one = self._leader(low)
            if high < slot:
                other = self._leader(high)
                if one == other:
                    self.cycles += 1
                self.leaders[max(one, other)] = min(one, other)
            self.leaders[slot] = one

    def _leader(self, slot: int) -> int:
        while self.leaders[slot] != slot:
            self.leaders[slot] = self.leaders[self.leaders[slot]]  # Halve the way for the next time.
            slot = self.leaders[slot]
        return slot

    def _merge_at(self, first: int, last: int) -> None:
        """Make every swap that joins two cycles at one of these slots."""
        for slot in range(max(first, HUB + 1), last):
            if self.cycles == 1:
                break
            if self.links.first[slot] == NONE:
                continue
            own = self._leader(slot)
            self.leaders[slot] = own
            for direction in range(self.graph.degree(slot) - self.graph.spare_directions):
                other = self.graph.neighbour(slot, direction)
                if other != NONE and self.leaders[other] != own:
                    theirs = self._leader(other)
                    if theirs != own and self._join_cycles(slot, other):
                        self.leaders[max(own, theirs)] = min(own, theirs)
                        own = min(own, theirs)
                        self.cycles -= 1

    def _join_cycles(self, a: int, b: int) -> bool:
        """Make the swap in the picture, if the two have such links. Say whether they had."""
        for side in range(2):
            beside_a = self.links.both[2 * a + side]
            if beside_a == HUB or self.graph.must_stay(a, beside_a):
                continue
            for direction in range(self.graph.degree(beside_a)):
                beside_b = self.graph.neighbour(beside_a, direction)
                if beside_b == self.links.first[b] or beside_b == self.links.second[b]:
                    if self.graph.must_stay(b, beside_b):
                        continue
                    self.links.unlink(a, beside_a)
                    self.links.unlink(b, beside_b)
                    self.links.link(a, b)
                    self.links.link(beside_a, beside_b)
                    return True
        return False
