"""Mend: rework the links around each cycle that is left, along alternating cycles of any length.

A change that leaves as many cycles as before is kept too, since it opens ways that were shut.
"""

from __future__ import annotations

from typing import NamedTuple

from ktsat.core.board import Array
from ktsat.solving.jit import helper, kernel, random_below
from ktsat.solving.stitching.alternating import FREE_END, LISTED, ON_PATH, ROOT, Search, find_path
from ktsat.solving.stitching.cycles import PARENT, TALLY, cut, cycle_size, join, same_cycle, splay
from ktsat.solving.stitching.grid import HUB, NONE, Grid, neighbour, onward

ANCHORS, CYCLES, TROUBLE = 0, 1, 2
SHORT_SEARCH = 48
PATIENCE = 600  # Work on one cycle before a change for the worse is kept.


class Mending(NamedTuple):
    tree: Array
    anchors: Array  # At least one node of every cycle.
    contacts: Array  # Nodes that are, or lately were, a move from another cycle.
    counts: Array  # How many anchors and cycles there are, and a node where a mend last failed.


@helper
def add_anchor(anchors: Array, counts: Array, flags: Array, node: int) -> None:
    if not flags[node] & LISTED:
        flags[node] |= LISTED
        anchors[counts[ANCHORS]] = node
        counts[ANCHORS] += 1


@helper
def exchange(tree: Array, links: Array, path: Array, length: int, dropped: int) -> int:
    """Drop every second move of a cycle, from the move `dropped` on, and add the others.

    Return the change in the number of cycles.
    """
    change = 0
    for index in range(dropped, length, 2):
        change -= cut(tree, links, path[index], path[index + 1 if index + 1 < length else 0])
    for index in range(1 - dropped, length, 2):
        change += join(tree, links, path[index], path[index + 1 if index + 1 < length else 0])
    return change


@helper
def _find_contacts(grid: Grid, links: Array, flags: Array, contacts: Array, anchor: int, size: int) -> int:
    previous, node = links[2 * anchor + 1], anchor
    for index in range(size):
        flags[node] |= ON_PATH
        contacts[index] = node
        previous, node = node, onward(links, previous, node)
    count = 0
    for index in range(size):
        node = contacts[index]
        for direction in range(len(grid.offsets) if node != HUB else 0):
            other = neighbour(grid, node, direction)
            if other != NONE and not flags[other] & ON_PATH:
                contacts[index] = contacts[count]
                contacts[count] = node
                count += 1
                break
    for index in range(size):
        flags[contacts[index]] &= 255 - ON_PATH
    return count


@helper
def _mend_cycle(
    grid: Grid, links: Array, search: Search, mending: Mending, count: int, work: int, limit: int, kick: bool
) -> None:
    """Try changes near the first `count` contacts, until there is a cycle fewer or the work is done."""
    tree, contacts, random, path = mending.tree, mending.contacts, search.random, search.path
    directions = len(grid.offsets)
    begun, excess = search.work[0], 0
    while count and excess >= 0 and search.work[0] < begun + work:
        search.work[0] += 4
        pick = random_below(random, count)
        root, first = contacts[pick], NONE
        turn = random_below(random, directions)
        for direction in range(directions):
            other = neighbour(grid, root, (direction + turn) % directions)
            if other != NONE and not same_cycle(tree, root, other):
                first = other
                break
        if first == NONE:
            count -= 1
            contacts[pick] = contacts[count]
            continue
        mending.counts[TROUBLE] = root
        if random_below(random, 2):
            root, first = first, root
        if not kick and search.work[0] > begun + 200 and random_below(random, 3) == 0:
            # Stir the surroundings, which may be what holds the contact shut.
            first = NONE
            for _ in range(random_below(random, 12)):
                other = neighbour(grid, root, random_below(random, directions))
                root = root if other == NONE else other
        reach = limit if kick else SHORT_SEARCH
        while reach < limit and 2 * reach < search.work[0] - begun + 100 and random_below(random, 4):
            reach *= 2
        goals = FREE_END if kick else ROOT + FREE_END * random_below(random, 2)
        length = find_path(grid, links, search, root, first, goals, min(reach, limit), NONE)
        if length <= 0:
            continue
        search.work[0] += 4 * length
        change = exchange(tree, links, path, length, 1)
        # Some cycles can be entered only at the price of new ones, which are mostly easy to merge again.
        daring = first != NONE and excess == 0 and PATIENCE < search.work[0] - begun < work // 2
        if change > 0 and not kick and not daring:
            exchange(tree, links, path, length, 0)
            continue
        excess = -1 if kick else excess + change
        mending.counts[CYCLES] += change
        for index in range(0, length, 2):
            add_anchor(mending.anchors, mending.counts, search.flags, path[index])
            if path[index] != HUB and count < len(contacts):
                contacts[count] = path[index]
                count += 1


@kernel
def mend_cycles(
    grid: Grid,
    links: Array,
    search: Search,
    mending: Mending,
    anchors: Array,
    sizes: Array,
    at: int,
    effort: int,
    limit: int,
    kick: bool,
    work: int,
) -> int:
    """Spend `effort` on each cycle from `at` on that is still as it was. Return where to go on.

    A kick brings a free end of the tour to the cycle, however far it is and whatever that breaks.
    """
    search.work[0] = 0
    while at < len(anchors) and search.work[0] < work and mending.counts[CYCLES] > 1:
        size = sizes[at]
        if cycle_size(mending.tree, anchors[at]) == size:
            count = _find_contacts(grid, links, search.flags, mending.contacts, anchors[at], size)
            search.work[0] += size
            _mend_cycle(grid, links, search, mending, count, effort, limit, kick)
        at += 1
    return at


@kernel
def thin_anchors(mending: Mending, flags: Array, sizes: Array) -> None:
    """Keep one anchor a cycle, and give each cycle's size."""
    tree, anchors = mending.tree, mending.anchors
    count, mending.counts[ANCHORS] = mending.counts[ANCHORS], 0
    for index in range(count):
        splay(tree, anchors[index])
    for index in range(count):
        node = anchors[index]
        flags[node] &= 255 - LISTED
        if tree[4 * node + PARENT] == NONE:
            sizes[mending.counts[ANCHORS]] = tree[4 * node + TALLY] >> 2
            add_anchor(anchors, mending.counts, flags, node)
