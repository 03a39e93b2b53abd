"""The one search behind covering and mending: a path whose moves are by turns unused and used.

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

from typing import NamedTuple

import numpy as np

from ktsat.core.board import Array
from ktsat.solving.jit import helper, random_below
from ktsat.solving.stitching.kernel_graph import (
    HUB,
    NONE,
    KernelGraph,
    degree,
    distance,
    must_stay,
)
from ktsat.solving.stitching.links import is_linked, list_unlinked

# Goals, as bits. Any search ends at a gap, a slot that lacks a link. It may also end at its root or a free end.
GAP, ROOT, FREE_END = 0, 1, 2
# How a search fails: no goal can be reached, or another search may do better.
EXHAUSTED, GAVE_UP = -1, 0
# The bits of a slot's flags. LISTED is for mending.
QUEUED, ON_PATH, LISTED = 1, 2, 4
ALL_FLAGS = QUEUED | ON_PATH | LISTED
# An entry of the queue: a slot that loses a link, the slot whose link that was, and the entry before.
ENTRY = 3
TAKER, BEFORE = 1, 2

NARROW_FRONT = 6
_LONGEST_HEAD = 3  # Slots that a path can have beyond those in the queue.


class Search(NamedTuple):
    """The room that searches work in."""

    flags: Array  # For each slot.
    queue: Array
    path: Array  # What was found, from the goal back to the root.
    takers: Array  # The unlinked neighbours of the slot in hand.
    random: Array
    work: Array  # One number: the steps taken since a kernel last reset it.
    front: int  # How far an aimed search may fall behind its best slot, roughly in moves.


def new_search(flags: Array, random: Array, limit: int, most_moves: int) -> Search:
    """Room for searches up to this limit."""
    # There is always the root, and the last slot to be looked at adds up to two entries a move.
    entries = max(1, limit) + 2 * most_moves
    queue = np.empty(ENTRY * entries, dtype=np.int32)
    path = np.empty(2 * limit + _LONGEST_HEAD, dtype=np.int32)
    takers = np.empty(most_moves, dtype=np.int32)
    return Search(flags, queue, path, takers, random, work=np.zeros(1, dtype=np.int64), front=NARROW_FRONT)


@helper
def cycle_goals(random: Array) -> int:
    """The goals of a search for an alternating cycle. Half of the time, it may move an end of the tour."""
    if random_below(random, 2) == 0:
        return ROOT
    return ROOT | FREE_END


@helper
def find_path(
    graph: KernelGraph, links: Array, search: Search, root: int, first: int, goals: int, limit: int, aim: int
) -> int:
    """Search from `root`, leaving it by the move to `first` unless that is NONE, and queue about `limit` slots.

    Return EXHAUSTED, GAVE_UP, or the length of `search.path`. Its first move is to be added, its second
    dropped, and so on. If it is a cycle, its last move leads to its first slot, and is to be dropped.
    With an `aim`, which needs a grid, the search keeps to a front that heads for that slot.
    """
    queue, path, flags = search.queue, search.path, search.flags
    queue[0] = root
    flags[root] |= QUEUED
    entry = 0
    queued = 1
    length = 0
    saw_a_goal = False
    closest = distance(graph, root, aim) if aim != NONE else 0
    while entry < queued and queued <= limit and length == 0:
        slot = queue[ENTRY * entry]
        if aim != NONE:
            away = distance(graph, slot, aim)
            closest = min(closest, away)
            if away > closest + search.front * graph.leap:
                entry += 1
                continue
        direction = random_below(search.random, degree(graph, slot))
        for index in range(list_unlinked(graph, links, slot, direction, search.takers)):
            taker = search.takers[index]
            if entry == 0 and first != NONE and taker != first:
                continue

            # If this move reaches a goal, write the path's head: its slots beyond those in the queue.
            head = 0
            if links[2 * taker + 1] == NONE:
                if taker != root or links[2 * root] == NONE:  # To be both ends, the root must lack two links.
                    path[0] = taker
                    head = 1
            elif goals & ROOT and is_linked(links, taker, root) and not must_stay(graph, taker, root):
                path[0] = taker
                head = 1
            elif (
                goals & FREE_END
                and is_linked(links, taker, HUB)
                and taker != graph.fixed_start
                and taker != graph.fixed_end
            ):
                # That end is taken up, and a slot beside the root becomes an end in its place.
                path[0] = links[2 * root + random_below(search.random, 2)]
                path[1] = HUB
                path[2] = taker
                if not must_stay(graph, root, path[0]):
                    head = _LONGEST_HEAD
            if head > 0:
                saw_a_goal = True
                length = _trace_back(search, entry, head, goals)
                if length > 0:
                    break

            # Otherwise the taker must give up one of its links, and the search goes on from the loser.
            for side in range(2):
                loser = links[2 * taker + side]
                if loser > HUB and not flags[loser] & QUEUED and not must_stay(graph, taker, loser):
                    flags[loser] |= QUEUED
                    queue[ENTRY * queued] = loser
                    queue[ENTRY * queued + TAKER] = taker
                    queue[ENTRY * queued + BEFORE] = entry
                    queued += 1
        entry += 1

    for index in range(queued):
        flags[queue[ENTRY * index]] &= ALL_FLAGS - QUEUED
    search.work[0] += entry + length
    if length > 0:
        return length
    if entry == queued and aim == NONE and not saw_a_goal:
        return EXHAUSTED
    return GAVE_UP


@helper
def _trace_back(search: Search, entry: int, length: int, goals: int) -> int:
    """Append the way from an entry to the root. Return the new length, or 0 if the path meets itself.

    One to a gap may cross itself, as a slot can swap both its links. But it must take no move twice,
    which would show as two slots in a row that it has met before.
    """
    queue, path, flags = search.queue, search.path, search.flags
    while entry > 0:
        path[length] = queue[ENTRY * entry]
        path[length + 1] = queue[ENTRY * entry + TAKER]
        length += 2
        entry = queue[ENTRY * entry + BEFORE]
    path[length] = queue[0]
    length += 1

    may_cross = goals == GAP
    begin = 1 if path[0] == path[length - 1] and not may_cross else 0  # The root may be both ends.
    meets_itself = False
    just_crossed = False
    for index in range(begin, length):
        crosses = flags[path[index]] & ON_PATH != 0
        if crosses and (just_crossed or not may_cross):
            meets_itself = True
        just_crossed = crosses
        flags[path[index]] |= ON_PATH
    for index in range(length):
        flags[path[index]] &= ALL_FLAGS - ON_PATH
    return 0 if meets_itself else length
