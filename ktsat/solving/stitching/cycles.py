"""Cycles that can be cut and joined in logarithmic time, so that a mend never costs the whole board.

Each cycle or path is a binary tree whose slots, read from left to right, are in the order of its links.
A cycle's last slot leads back to its first.

                                      d
    a - b - c - d - e      is       b   e
                                   a c

They are splay trees (Sleator and Tarjan, "Self-adjusting binary search trees", 1985): whichever slot is asked
about is first rotated to the root. To cut beside the root is then to take off one of its children, and to
join two paths is to hang one root under the other. Where a path must first be turned round, its root is
only marked REVERSED, and the mark is passed down when someone goes that way.

A slot has four numbers in the array `tree`: `tree[FIELDS * slot + LEFT]`, and so on. Those of NONE are written
like any others, which saves testing for a missing child. Its size stays 0.
"""

from __future__ import annotations

from ktsat.core.board import Array
from ktsat.solving.jit import helper, kernel
from ktsat.solving.stitching.kernel_graph import NONE
from ktsat.solving.stitching.links import link, onward, unlink

FIELDS = 4
LEFT, RIGHT, PARENT, TALLY = 0, 1, 2, 3  # The side opposite to `side` is `RIGHT - side`.

# To save memory, a tally holds the size of the slot's subtree above two bits of marks.
REVERSED = 1  # The subtree is yet to be turned round.
CLOSED = 2  # At a root: the tree is a cycle.
MARK_BITS = 2
WITHOUT_MARKS = ~(REVERSED | CLOSED)

# The two ways of `exchange`: the index of the first move that it drops.
MAKE, UNDO = 1, 0


# The trees


@kernel
def plant(tree: Array, links: Array, anchors: Array, order: Array) -> None:
    """Build a balanced tree for the cycle through each anchor. `order` is room to work in.

    Number a cycle's slots from 1. As in a complete binary tree, a number's lowest set bit is its `reach`:
    its subtree has the numbers that differ from it by less than that.

                  4
              2       6
            1   3   5   7
    """
    for anchor in anchors:
        size = 0
        previous, slot = links[2 * anchor + 1], anchor
        while size == 0 or slot != anchor:
            size += 1
            order[size] = slot
            previous, slot = slot, onward(links, previous, slot)
        root = NONE
        for number in range(1, size + 1):
            slot = order[number]
            reach = number & -number
            subtree = min(number + reach - 1, size) - (number - reach)
            tree[FIELDS * slot + TALLY] = subtree << MARK_BITS
            # The next bit up is set in a right child. A left child whose parent is past the end becomes one.
            if number & (2 * reach) or number + reach > size:
                above, side = number - reach, RIGHT
            else:
                above, side = number + reach, LEFT
            if above == 0:
                root = slot
            else:
                tree[FIELDS * slot + PARENT] = order[above]
                tree[FIELDS * order[above] + side] = slot
        tree[FIELDS * root + TALLY] |= CLOSED


@helper
def splay(tree: Array, slot: int) -> int:
    """Make the slot the root of its tree, and return how many slots come before it."""
    _pass_down(tree, slot)
    while tree[FIELDS * slot + PARENT] != NONE:
        parent = tree[FIELDS * slot + PARENT]
        above = tree[FIELDS * parent + PARENT]
        _pass_down(tree, above)
        _pass_down(tree, parent)
        _pass_down(tree, slot)
        if above != NONE:
            in_line = (tree[FIELDS * above + LEFT] == parent) == (tree[FIELDS * parent + LEFT] == slot)
            _rotate(tree, parent if in_line else slot)
        _rotate(tree, slot)
    left = tree[FIELDS * slot + LEFT]
    return tree[FIELDS * left + TALLY] >> MARK_BITS  # type: ignore[no-any-return]


@helper
def _pass_down(tree: Array, slot: int) -> None:
    """If the slot is marked REVERSED, swap its children and hand the mark to them."""
    at = FIELDS * slot
    if tree[at + TALLY] & REVERSED:
        left, right = tree[at + LEFT], tree[at + RIGHT]
        tree[at + LEFT] = right
        tree[at + RIGHT] = left
        tree[at + TALLY] ^= REVERSED
        tree[FIELDS * left + TALLY] ^= REVERSED
        tree[FIELDS * right + TALLY] ^= REVERSED


@helper
def _rotate(tree: Array, slot: int) -> None:
    """Lift the slot above its parent, keeping the order. Its inner child goes over to the parent."""
    parent = tree[FIELDS * slot + PARENT]
    at, at_parent = FIELDS * slot, FIELDS * parent
    above = tree[at_parent + PARENT]
    side = RIGHT if tree[at_parent + RIGHT] == slot else LEFT
    inner = tree[at + RIGHT - side]
    tree[at_parent + side] = inner
    tree[FIELDS * inner + PARENT] = parent
    tree[at + RIGHT - side] = parent
    tree[at_parent + PARENT] = slot
    tree[at + PARENT] = above
    if above != NONE:
        parents_side = RIGHT if tree[FIELDS * above + RIGHT] == parent else LEFT
        tree[FIELDS * above + parents_side] = slot
    # The slot, which has no marks, takes over the whole subtree's tally, and with it CLOSED.
    whole = tree[at_parent + TALLY]
    handed_over = tree[FIELDS * inner + TALLY] & WITHOUT_MARKS
    tree[at_parent + TALLY] = (whole & WITHOUT_MARKS) - tree[at + TALLY] + handed_over
    tree[at + TALLY] = whole


@helper
def _outermost(tree: Array, slot: int, side: int) -> int:
    """The first or last slot under a root. It becomes the root."""
    _pass_down(tree, slot)
    while tree[FIELDS * slot + side] != NONE:
        slot = tree[FIELDS * slot + side]
        _pass_down(tree, slot)
    splay(tree, slot)
    return slot


@helper
def _attach(tree: Array, root: int, side: int, child: int) -> None:
    tree[FIELDS * root + side] = child
    tree[FIELDS * child + PARENT] = root
    tree[FIELDS * root + TALLY] += tree[FIELDS * child + TALLY] & WITHOUT_MARKS


# Questions


@helper
def cycle_size(tree: Array, slot: int) -> int:
    splay(tree, slot)
    return tree[FIELDS * slot + TALLY] >> MARK_BITS  # type: ignore[no-any-return]


@helper
def same_cycle(tree: Array, a: int, b: int) -> bool:
    """Whether two different slots are in one tree: then `b` takes the place of `a` as its root."""
    splay(tree, a)
    splay(tree, b)
    return tree[FIELDS * a + PARENT] != NONE  # type: ignore[no-any-return]


@helper
def far_end(tree: Array, end: int) -> int:
    """The other end of a path."""
    if splay(tree, end) == 0:
        return _outermost(tree, end, RIGHT)
    return _outermost(tree, end, LEFT)


# Changes


@helper
def cut(tree: Array, links: Array, a: int, b: int) -> int:
    """Drop a link. Return how many cycles that opens: 1 or 0."""
    unlink(links, a, b)
    place_of_a = splay(tree, a)
    place_of_b = splay(tree, b)
    closed = tree[FIELDS * b + TALLY] & CLOSED
    tree[FIELDS * b + TALLY] ^= closed
    # Unless the link led from the last slot back to the first, all that lies on the side of `a` comes off.
    if abs(place_of_a - place_of_b) == 1:
        side = RIGHT if place_of_a > place_of_b else LEFT
        part = tree[FIELDS * b + side]
        tree[FIELDS * b + side] = NONE
        tree[FIELDS * part + PARENT] = NONE
        tree[FIELDS * b + TALLY] -= tree[FIELDS * part + TALLY] & WITHOUT_MARKS
        if closed:  # The two parts are still linked at their far ends.
            opposite = RIGHT - side
            _attach(tree, _outermost(tree, b, opposite), opposite, part)
    return 1 if closed else 0


@helper
def join(tree: Array, links: Array, a: int, b: int) -> int:
    """Link two ends of paths. Return how many cycles that closes: 1 or 0."""
    link(links, a, b)
    if same_cycle(tree, a, b):
        tree[FIELDS * b + TALLY] |= CLOSED
        return 1
    # Both are roots. `b` goes on the free side of `a`, with the rest of its path facing away.
    side = RIGHT if tree[FIELDS * a + RIGHT] == NONE else LEFT
    if tree[FIELDS * b + RIGHT - side] != NONE:
        tree[FIELDS * b + TALLY] ^= REVERSED
    _attach(tree, a, side, b)
    return 0


@helper
def exchange(tree: Array, links: Array, path: Array, length: int, way: int) -> int:
    """MAKE or UNDO the swap along an alternating cycle. Return the change in the number of cycles."""
    change = 0
    for index in range(way, length, 2):
        following = index + 1 if index + 1 < length else 0
        change -= cut(tree, links, path[index], path[following])
    for index in range(1 - way, length, 2):
        following = index + 1 if index + 1 < length else 0
        change += join(tree, links, path[index], path[following])
    return change
