"""Mending by k-opt: rework the links around each cycle that merging has left, along alternating cycles of any length.

A *contact* is a slot that is one move from another cycle. Take that move, and search for an alternating path
back to the contact. Swapping along the way keeps two links at every slot, but joins them up anew:

    contact . . . a             contact ===== a
      ||          ||               :          :         Merging is the case of four moves.
       e          b     becomes    e          b         Here are six.
       :          :               ||          ||
       d ======== c                d . . . .  c

The trees of splay_trees.py tell how many cycles that leaves. With more than before, the swap is undone. With as
many it is kept, since it opens ways that were shut. The longer a cycle holds out, the bolder the tries:
they search further, stir the surroundings, and at last accept more cycles for a while.

Lin and Kernighan ("An effective heuristic algorithm for the traveling-salesman problem", 1973) improve tours
by the same exchanges.
"""

from __future__ import annotations

import numpy as np

from ktsat.core.board import Array
from ktsat.runtime.budget import Budget
from ktsat.runtime.compiled import (
    SLICE,
    Bytes,
    Int32s,
    bytes_of,
    int32s,
)
from ktsat.runtime.random_numbers import Random
from ktsat.solver.patching.splay_trees import MAKE, UNDO, SplayTrees
from ktsat.solver.two_factor.alternating_paths import ALL_FLAGS, FREE_END, LISTED, ON_PATH, AlternatingSearch
from ktsat.solver.two_factor.slot_graph import HUB, NONE, Links, SlotGraph

# Work is counted in steps of the search.
_TREE_WORK = 4  # What one use of the trees counts for.
_SHORT_SEARCH = 48  # The limit of the first searches.
_HEAD_START = 100  # Work that a cycle is credited with, so that even its first search may be longer.
_STIR_AFTER = 200  # Work on one cycle before its surroundings are stirred.
_STIR_WITHIN = 12  # Moves.
_DARE_AFTER = 600  # Work on one cycle before a change for the worse is kept.


class KOpt:
    """What is known of the cycles, and how hard to try."""

    graph: SlotGraph
    links: Links
    random: Random
    flags: Bytes
    trees: SplayTrees
    cycles: int
    anchors: Int32s  # At least one slot of every cycle. Each has the flag LISTED.
    listed: int  # How many those are.
    contacts: Int32s  # Slots that are, or lately were, a move from another cycle.
    trouble: int  # The slot where a mend was last tried.
    search: AlternatingSearch
    effort: int  # The work for each cycle.
    limit: int  # Of each search.
    kick: bool  # Bring a free end of the tour to the cycle, however far it is and whatever that breaks.

    def __init__(self, links: Links, flags: Array, random: Random, anchors: Array, size: int) -> None:
        """There is an anchor in each cycle."""
        self.graph, self.links, self.random, self.flags = links.graph, links, random, bytes_of(flags)
        listed, contacts = (np.empty(size + 2, dtype=np.int32) for _ in range(2))
        self.trees = SplayTrees(links, anchors, room=contacts)
        listed[: len(anchors)] = anchors
        flags[anchors] |= LISTED
        self.anchors, self.contacts = int32s(listed), int32s(contacts)
        self.cycles = self.listed = len(anchors)
        self.trouble = NONE

    def lesser_cycles(self) -> tuple[Array, Array]:
        """A slot of every cycle but the largest, and its size, smallest first."""
        sizes = np.empty(self.cycles, dtype=np.int32)
        self._thin_anchors(int32s(sizes))
        smallest_first = np.argsort(sizes, kind="stable")[:-1]
        return np.asarray(self.anchors)[smallest_first], sizes[smallest_first]

    def mend(self, anchors: Array, sizes: Array, effort: int, limit: int, kick: bool, budget: Budget) -> None:
        """Try each of these cycles that still has its size."""
        self.search = AlternatingSearch(self.links, np.asarray(self.flags), self.random, limit)
        self.effort, self.limit, self.kick = effort, limit, kick
        at = 0
        while at < len(anchors) and self.cycles > 1:
            budget.report(f"mending: {self.cycles:,} cycles left")
            at = self._mend_some(int32s(anchors), int32s(sizes), at, SLICE)

    def _mend_some(self, anchors: Int32s, sizes: Int32s, at: int, work: int) -> int:
        """Those from index `at` on, for about so much work. Return where to go on."""
        self.search.work = 0
        while at < len(anchors) and self.search.work < work and self.cycles > 1:
            if self.trees.size_at(anchors[at]) == sizes[at]:
                self.search.work += sizes[at]
                self._mend_cycle(self._find_contacts(anchors[at], sizes[at]))
            at += 1
        return at

    def _find_contacts(self, anchor: int, size: int) -> int:
        """List the cycle's slots in `contacts`, its contacts first. Return how many those are."""
        previous, slot = self.links.second[anchor], anchor
        for index in range(size):
            self.flags[slot] |= ON_PATH
            self.contacts[index] = slot
            previous, slot = slot, self.links.onward(previous, slot)
        count = 0
        for index in range(size):
            slot = self.contacts[index]
            if slot == HUB:
                continue
            for direction in range(self.graph.degree(slot)):
                other = self.graph.neighbour(slot, direction)
                if other != NONE and not self.flags[other] & ON_PATH:
                    self.contacts[index] = self.contacts[count]
                    self.contacts[count] = slot
                    count += 1
                    break
        for index in range(size):
            self.flags[self.contacts[index]] &= ALL_FLAGS - ON_PATH
        return count

    def _mend_cycle(self, count: int) -> None:
        """Try changes near the first `count` contacts, until there is a cycle fewer or the effort is spent."""
        begun = self.search.work
        excess = 0  # How many more cycles there are than at first.
        while count > 0 and excess >= 0 and self.search.work - begun < self.effort:
            self.search.work += _TREE_WORK

            # Choose a move between two cycles, to be taken in either direction.
            pick = self.random.below(count)
            root = self.contacts[pick]
            first = self._way_out(root)
            if first == NONE:  # It is a contact no longer.
                count -= 1
                self.contacts[pick] = self.contacts[count]
                continue
            self.trouble = root
            if self.random.below(2) == 1:
                root, first = first, root

            # Choose how to search from there.
            if self.kick:
                goals, limit = FREE_END, self.limit
            else:
                spent = self.search.work - begun
                if spent > _STIR_AFTER and self.random.below(3) == 0:
                    # Stir the surroundings, which may be what holds the contact shut.
                    root = self.graph.wander(self.random, root, self.random.below(_STIR_WITHIN))
                    first = NONE
                limit = self._random_limit(self.limit, spent)
                goals = self.search.cycle_goals()
            length = self.search.find_path(root, first, goals, limit, NONE)
            if length <= 0:
                continue

            # Make the change, and keep it or not.
            self.search.work += _TREE_WORK * length
            change = self.trees.exchange(self.search, length, MAKE)
            # Some cycles can be entered only at the price of new ones, which are mostly easy to merge again.
            daring = (
                first != NONE and excess == 0 and _DARE_AFTER < self.search.work - begun < self.effort // 2
            )
            if change > 0 and not self.kick and not daring:
                self.trees.exchange(self.search, length, UNDO)
                continue
            excess += change
            self.cycles += change

            # Every new cycle passes through the path, and so may new contacts.
            for index in range(0, length, 2):
                self._add_anchor(self.search.path[index])
                if self.search.path[index] != HUB and count < len(self.contacts):
                    self.contacts[count] = self.search.path[index]
                    count += 1
            if self.kick:
                break

    def _way_out(self, slot: int) -> int:
        """A random neighbour on another cycle, or NONE."""
        directions = self.graph.degree(slot)
        turn = self.random.below(directions)
        for direction in range(directions):
            other = self.graph.neighbour(slot, (direction + turn) % directions)
            if other != NONE and not self.trees.same_cycle(slot, other):
                return other
        return NONE

    def _random_limit(self, most: int, spent: int) -> int:
        """A search's limit. It doubles with chance 3 in 4, for as long as the work spent so far warrants that."""
        limit = _SHORT_SEARCH
        while limit < most and 2 * limit < spent + _HEAD_START and self.random.below(4) > 0:
            limit *= 2
        return min(limit, most)

    def _add_anchor(self, slot: int) -> None:
        if not self.flags[slot] & LISTED:
            self.flags[slot] |= LISTED
            self.anchors[self.listed] = slot
            self.listed += 1

    def _thin_anchors(self, sizes: Int32s) -> None:
        """Keep the last anchor of each cycle, and write each cycle's size."""
        listed = self.listed
        # Climbing is cheaper than splaying. The last anchor of a cycle goes first, so it alone reaches the root.
        for index in range(listed - 1, -1, -1):
            if not self._climb_to_the_root(self.anchors[index]):
                self.flags[self.anchors[index]] &= ALL_FLAGS - LISTED
        self.listed = 0
        for index in range(listed):
            anchor = self.anchors[index]
            self._wipe_trail(anchor)
            if self.flags[anchor] & LISTED:  # Its tree has no trail left, and may be splayed.
                self.anchors[self.listed] = anchor
                sizes[self.listed] = self.trees.size_at(anchor)
                self.listed += 1

    def _climb_to_the_root(self, slot: int) -> bool:
        """Leave a trail up the tree, but stop at an earlier one. Say whether there was none."""
        while slot != NONE and not self.flags[slot] & ON_PATH:
            self.flags[slot] |= ON_PATH
            slot = self.trees.parent[slot]
        return slot == NONE

    def _wipe_trail(self, slot: int) -> None:
        while slot != NONE and self.flags[slot] & ON_PATH:
            self.flags[slot] &= ALL_FLAGS - ON_PATH
            slot = self.trees.parent[slot]
