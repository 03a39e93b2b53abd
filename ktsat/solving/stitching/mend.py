"""Mend: rework the links around each cycle that merging has left, along alternating cycles of any length.

A *contact* is a slot that is one move from another cycle. Take that move, and search (alternating.py) for
a way back to the contact. Swapping along the way keeps two links at every slot, but joins them up anew:

    contact . . . a             contact ===== a
      ||          ||               :          :         Merging is the case of four moves.
       e          b     becomes    e          b         Here are six.
       :          :               ||          ||
       d ======== c                d . . . .  c

The trees of cycles.py tell how many cycles that leaves. With more than before, the swap is undone. With as
many it is kept, since it opens ways that were shut. The longer a cycle holds out, the bolder the tries:
they search further, stir the surroundings, and at last accept more cycles for a while.

Lin and Kernighan ("An effective heuristic algorithm for the traveling-salesman problem", 1973) improve tours
by the same exchanges.
"""

from __future__ import annotations

from typing import NamedTuple

from ktsat.core.board import Array
from ktsat.solving.jit import helper, kernel, random_below
from ktsat.solving.stitching.alternating import (
    ALL_FLAGS,
    FREE_END,
    LISTED,
    ON_PATH,
    Search,
    cycle_goals,
    find_path,
)
from ktsat.solving.stitching.cycles import (
    FIELDS,
    MAKE,
    PARENT,
    UNDO,
    cycle_size,
    exchange,
    same_cycle,
)
from ktsat.solving.stitching.kernel_graph import HUB, NONE, KernelGraph, degree, neighbour, wander
from ktsat.solving.stitching.links import onward

ANCHORS, CYCLES, TROUBLE = 0, 1, 2  # The places in `Mending.counts`.

# Work is counted in steps of the search.
_TREE_WORK = 4  # What one use of the trees counts for.
_SHORT_SEARCH = 48  # The limit of the first searches.
_HEAD_START = 100  # Work that a cycle is credited with, so that even its first search may be longer.
_STIR_AFTER = 200  # Work on one cycle before its surroundings are stirred.
_STIR_WITHIN = 12  # Moves.
_DARE_AFTER = 600  # Work on one cycle before a change for the worse is kept.


class Mending(NamedTuple):
    """What is known of the cycles."""

    tree: Array
    anchors: Array  # At least one slot of every cycle. Each has the flag LISTED.
    contacts: Array  # Slots that are, or lately were, a move from another cycle.
    counts: Array  # How many anchors and cycles there are, and the slot where a mend was last tried.


class Lesser(NamedTuple):
    """The cycles to mend, smallest first."""

    anchors: Array  # A slot of each.
    sizes: Array


class Attempt(NamedTuple):
    """How hard to try."""

    effort: int  # The work for each cycle.
    limit: int  # Of each search.
    kick: bool  # Bring a free end of the tour to the cycle, however far it is and whatever that breaks.
    work: int  # One call of the kernel returns after about so much.


@kernel
def mend_cycles(
    graph: KernelGraph,
    links: Array,
    search: Search,
    mending: Mending,
    lesser: Lesser,
    attempt: Attempt,
    at: int,
) -> int:
    """Try each cycle from index `at` on that still has its size. Return where to go on."""
    search.work[0] = 0
    while at < len(lesser.anchors) and search.work[0] < attempt.work and mending.counts[CYCLES] > 1:
        anchor, size = lesser.anchors[at], lesser.sizes[at]
        if cycle_size(mending.tree, anchor) == size:
            count = _find_contacts(graph, links, search.flags, mending.contacts, anchor, size)
            search.work[0] += size
            _mend_cycle(graph, links, search, mending, attempt, count)
        at += 1
    return at


@helper
def _find_contacts(
    graph: KernelGraph, links: Array, flags: Array, contacts: Array, anchor: int, size: int
) -> int:
    """List the cycle's slots in `contacts`, its contacts first. Return how many those are."""
    previous, slot = links[2 * anchor + 1], anchor
    for index in range(size):
        flags[slot] |= ON_PATH
        contacts[index] = slot
        previous, slot = slot, onward(links, previous, slot)
    count = 0
    for index in range(size):
        slot = contacts[index]
        if slot == HUB:
            continue
        for direction in range(degree(graph, slot)):
            other = neighbour(graph, slot, direction)
            if other != NONE and not flags[other] & ON_PATH:
                contacts[index] = contacts[count]
                contacts[count] = slot
                count += 1
                break
    for index in range(size):
        flags[contacts[index]] &= ALL_FLAGS - ON_PATH
    return count


@helper
def _mend_cycle(
    graph: KernelGraph, links: Array, search: Search, mending: Mending, attempt: Attempt, count: int
) -> None:
    """Try changes near the first `count` contacts, until there is a cycle fewer or the effort is spent."""
    tree, contacts = mending.tree, mending.contacts
    random, path, work = search.random, search.path, search.work
    begun = work[0]
    excess = 0  # How many more cycles there are than at first.
    while count > 0 and excess >= 0 and work[0] - begun < attempt.effort:
        work[0] += _TREE_WORK

        # Choose a move between two cycles, to be taken in either direction.
        pick = random_below(random, count)
        root = contacts[pick]
        first = _way_out(graph, tree, random, root)
        if first == NONE:  # It is a contact no longer.
            count -= 1
            contacts[pick] = contacts[count]
            continue
        mending.counts[TROUBLE] = root
        if random_below(random, 2) == 1:
            root, first = first, root

        # Choose how to search from there.
        if attempt.kick:
            goals, limit = FREE_END, attempt.limit
        else:
            spent = work[0] - begun
            if spent > _STIR_AFTER and random_below(random, 3) == 0:
                # Stir the surroundings, which may be what holds the contact shut.
                root = wander(graph, random, root, random_below(random, _STIR_WITHIN))
                first = NONE
            limit = _random_limit(random, attempt.limit, spent)
            goals = cycle_goals(random)
        length = find_path(graph, links, search, root, first, goals, limit, NONE)
        if length <= 0:
            continue

        # Make the change, and keep it or not.
        work[0] += _TREE_WORK * length
        change = exchange(tree, links, path, length, MAKE)
        # Some cycles can be entered only at the price of new ones, which are mostly easy to merge again.
        daring = first != NONE and excess == 0 and _DARE_AFTER < work[0] - begun < attempt.effort // 2
        if change > 0 and not attempt.kick and not daring:
            exchange(tree, links, path, length, UNDO)
            continue
        excess += change
        mending.counts[CYCLES] += change

        # Every new cycle passes through the path, and so may new contacts.
        for index in range(0, length, 2):
            _add_anchor(mending.anchors, mending.counts, search.flags, path[index])
            if path[index] != HUB and count < len(contacts):
                contacts[count] = path[index]
                count += 1
        if attempt.kick:
            break


@helper
def _way_out(graph: KernelGraph, tree: Array, random: Array, slot: int) -> int:
    """A random neighbour on another cycle, or NONE."""
    directions = degree(graph, slot)
    turn = random_below(random, directions)
    for direction in range(directions):
        other = neighbour(graph, slot, (direction + turn) % directions)
        if other != NONE and not same_cycle(tree, slot, other):
            return other
    return NONE


@helper
def _random_limit(random: Array, most: int, spent: int) -> int:
    """A search's limit. It doubles with chance 3 in 4, for as long as the work spent so far warrants that."""
    limit = _SHORT_SEARCH
    while limit < most and 2 * limit < spent + _HEAD_START and random_below(random, 4) > 0:
        limit *= 2
    return min(limit, most)


@helper
def _add_anchor(anchors: Array, counts: Array, flags: Array, slot: int) -> None:
    if not flags[slot] & LISTED:
        flags[slot] |= LISTED
        anchors[counts[ANCHORS]] = slot
        counts[ANCHORS] += 1


@kernel
def thin_anchors(mending: Mending, flags: Array, sizes: Array) -> None:
    """Keep the last anchor of each cycle, and write each cycle's size."""
    tree, anchors, counts = mending.tree, mending.anchors, mending.counts
    listed = counts[ANCHORS]
    # Climbing is cheaper than splaying. The last anchor of a cycle goes first, so it alone reaches the root.
    for index in range(listed - 1, -1, -1):
        if not _climb_to_the_root(tree, flags, anchors[index]):
            flags[anchors[index]] &= ALL_FLAGS - LISTED
    counts[ANCHORS] = 0
    for index in range(listed):
        anchor = anchors[index]
        _wipe_trail(tree, flags, anchor)
        if flags[anchor] & LISTED:  # Its tree has no trail left, and may be splayed.
            anchors[counts[ANCHORS]] = anchor
            sizes[counts[ANCHORS]] = cycle_size(tree, anchor)
            counts[ANCHORS] += 1


@helper
def _climb_to_the_root(tree: Array, flags: Array, slot: int) -> bool:
    """Leave a trail up the tree, but stop at an earlier one. Say whether there was none."""
    while slot != NONE and not flags[slot] & ON_PATH:
        flags[slot] |= ON_PATH
        slot = tree[FIELDS * slot + PARENT]
    return slot == NONE


@helper
def _wipe_trail(tree: Array, flags: Array, slot: int) -> None:
    while slot != NONE and flags[slot] & ON_PATH:
        flags[slot] &= ALL_FLAGS - ON_PATH
        slot = tree[FIELDS * slot + PARENT]
