"""The one search behind the 2-factor and k-opt: a path whose moves are by turns unused and used.

Swap the two kinds along such a path. Each slot inside it gains a link and loses one, and each end gains one:

    before    root . . . taker ===== loser . . . gap         ===  a link
    after     root ===== taker . . . loser ===== gap         . .  an unused move

These are the alternating paths of Berge ("Two theorems in graph theory", 1957). If the path comes back
to its root it is an alternating cycle: the swap leaves every slot with two links, but joins them up anew.

The search is breadth first, over the slots that would lose a link. Where every move changes colour, it finds
a path to a gap if there is one. With odd cycles it can miss one, as it does not shrink Edmonds's blossoms.
It tries the directions from a random one on, so the next search may do better.
"""

from __future__ import annotations

import numpy as np

from ktsat.core.board import Array
from ktsat.runtime.compiled import (
    Bytes,
    Column,
    Int32s,
    bytes_of,
    columns,
    int32s,
)
from ktsat.runtime.random_numbers import Random
from ktsat.solver.two_factor.slot_graph import HUB, NONE, Links, SlotGraph

# Goals, as bits. Any search ends at a gap, a slot that lacks a link. It may also end at its root or a free end.
GAP, ROOT, FREE_END = 0, 1, 2
# How a search fails: no goal can be reached, or another search may do better.
EXHAUSTED, GAVE_UP = -1, 0
# The bits of a slot's flags. LISTED is for mending.
QUEUED, ON_PATH, LISTED = 1, 2, 4
ALL_FLAGS = QUEUED | ON_PATH | LISTED

NARROW_FRONT = 6
_LONGEST_HEAD = 3  # Slots that a path can have beyond those in the queue.


class AlternatingSearch:
    """The room that searches work in."""

    graph: SlotGraph
    links: Links
    random: Random
    flags: Bytes  # For each slot.
    # An entry of the queue has a slot that loses a link, the slot whose link that was, and the entry before.
    losers: Column
    takers: Column
    befores: Column
    path: Int32s  # What was found, from the goal back to the root.
    work: int  # The steps taken since it was last reset.
    front: int  # How far an aimed search may fall behind its best slot, roughly in moves.

    def __init__(self, links: Links, flags: Array, random: Random, limit: int) -> None:
        """For searches up to this limit."""
        self.graph, self.links, self.random = links.graph, links, random
        self.flags = bytes_of(flags)
        # There is always the root, and the last slot to be looked at adds up to two entries a move.
        entries = max(1, limit) + 2 * len(links.unlinked)
        self.losers, self.takers, self.befores = columns(np.empty((entries, 3), dtype=np.int32))
        self.path = int32s(np.empty(2 * limit + _LONGEST_HEAD, dtype=np.int32))
        self.work, self.front = 0, NARROW_FRONT

    def cycle_goals(self) -> int:
        """The goals of a search for an alternating cycle. Half of the time, it may move an end of the tour."""
        if self.random.below(2) == 0:
            return ROOT
        return ROOT | FREE_END

    def find_path(self, root: int, first: int, goals: int, limit: int, aim: int) -> int:
        """Search from `root`, leaving it by the move to `first` unless that is NONE, and queue about `limit` slots.

        Return EXHAUSTED, GAVE_UP, or the length of `path`. Its first move is to be added, its second
        dropped, and so on. If it is a cycle, its last move leads to its first slot, and is to be dropped.
        With an `aim`, which needs a grid, the search keeps to a front that heads for that slot.
        """
        self.losers[0] = root
        self.flags[root] |= QUEUED
        entry = 0
        queued = 1
        length = 0
        saw_a_goal = False
        closest = self.graph.distance(root, aim) if aim != NONE else 0
        while entry < queued and queued <= limit and length == 0:
            slot = self.losers[entry]
            if aim != NONE:
                away = self.graph.distance(slot, aim)
                closest = min(closest, away)
                if away > closest + self.front * self.graph.leap:
                    entry += 1
                    continue
            direction = self.random.below(self.graph.degree(slot))
            for index in range(self.links.list_unlinked(slot, direction)):
                taker = self.links.unlinked[index]
                if entry == 0 and first != NONE and taker != first:
                    continue

                # If this move reaches a goal, write the path's head: its slots beyond those in the queue.
                head = 0
                if self.links.second[taker] == NONE:
                    if (
                        taker != root or self.links.first[root] == NONE
                    ):  # To be both ends, the root must lack two links.
                        self.path[0] = taker
                        head = 1
                elif (
                    goals & ROOT
                    and self.links.is_linked(taker, root)
                    and not self.graph.must_stay(taker, root)
                ):
                    self.path[0] = taker
                    head = 1
                elif (
                    goals & FREE_END
                    and self.links.is_linked(taker, HUB)
                    and taker != self.graph.fixed_start
                    and taker != self.graph.fixed_end
                ):
                    # That end is taken up, and a slot beside the root becomes an end in its place.
                    self.path[0] = self.links.both[2 * root + self.random.below(2)]
                    self.path[1] = HUB
                    self.path[2] = taker
                    if not self.graph.must_stay(root, self.path[0]):
                        head = _LONGEST_HEAD
                if head > 0:
                    saw_a_goal = True
                    length = self._trace_back(entry, head, goals)
                    if length > 0:
                        break

                # Otherwise the taker must give up one of its links, and the search goes on from the loser.
                for side in range(2):
                    loser = self.links.both[2 * taker + side]
                    if (
                        loser > HUB
                        and not self.flags[loser] & QUEUED
                        and not self.graph.must_stay(taker, loser)
                    ):
                        self.flags[loser] |= QUEUED
                        self.losers[queued] = loser
                        self.takers[queued] = taker
                        self.befores[queued] = entry
                        queued += 1
            entry += 1

        for index in range(queued):
            self.flags[self.losers[index]] &= ALL_FLAGS - QUEUED
        self.work += entry + length
        if length > 0:
            return length
        if entry == queued and aim == NONE and not saw_a_goal:
            return EXHAUSTED
        return GAVE_UP

    def _trace_back(self, entry: int, length: int, goals: int) -> int:
        """Append the way from an entry to the root. Return the new length, or 0 if the path meets itself.

        One to a gap may cross itself, as a slot can swap both its links. But it must take no move twice,
        which would show as two slots in a row that it has met before.
        """
        while entry > 0:
            self.path[length] = self.losers[entry]
            self.path[length + 1] = self.takers[entry]
            length += 2
            entry = self.befores[entry]
        self.path[length] = self.losers[0]
        length += 1

        may_cross = goals == GAP
        # The root may be both ends.
        begin = 1 if self.path[0] == self.path[length - 1] and not may_cross else 0
        meets_itself = False
        just_crossed = False
        for index in range(begin, length):
            crosses = self.flags[self.path[index]] & ON_PATH != 0
            if crosses and (just_crossed or not may_cross):
                meets_itself = True
            just_crossed = crosses
            self.flags[self.path[index]] |= ON_PATH
        for index in range(length):
            self.flags[self.path[index]] &= ALL_FLAGS - ON_PATH
        return 0 if meets_itself else length
