"""Cycles that can be cut and joined in logarithmic time, so that a mend never costs the whole board.

Each cycle or path is a splay tree in the order of its nodes; a cycle's last node leads back to its first.
A node has four numbers: its two children, its parent, and its subtree's size with two flags.
"""

from __future__ import annotations

from ktsat.core.board import Array
from ktsat.solving.jit import helper, kernel
from ktsat.solving.stitching.grid import NONE, link, onward, unlink

LEFT, RIGHT, PARENT, TALLY = 0, 1, 2, 3
REVERSED, CLOSED = 1, 2  # A subtree is yet to be reversed; a root's tree is a cycle.


@helper
def _push(tree: Array, node: int) -> None:
    if tree[4 * node + TALLY] & REVERSED:
        left, right = tree[4 * node + LEFT], tree[4 * node + RIGHT]
        tree[4 * node + LEFT] = right
        tree[4 * node + RIGHT] = left
        tree[4 * node + TALLY] ^= REVERSED
        tree[4 * left + TALLY] ^= REVERSED
        tree[4 * right + TALLY] ^= REVERSED


@helper
def _rotate(tree: Array, node: int) -> None:
    parent = tree[4 * node + PARENT]
    above = tree[4 * parent + PARENT]
    side = tree[4 * parent + RIGHT] == node
    inner = tree[4 * node + 1 - side]
    tree[4 * parent + side] = inner
    tree[4 * inner + PARENT] = parent
    tree[4 * node + 1 - side] = parent
    tree[4 * parent + PARENT] = node
    tree[4 * node + PARENT] = above
    if above != NONE:
        tree[4 * above + (tree[4 * above + RIGHT] == parent)] = node
    whole = tree[4 * parent + TALLY]
    tree[4 * parent + TALLY] = (whole & -4) - tree[4 * node + TALLY] + (tree[4 * inner + TALLY] & -4)
    tree[4 * node + TALLY] = whole


@helper
def splay(tree: Array, node: int) -> int:
    """Make the node the root of its tree, and return how many nodes come before it."""
    _push(tree, node)
    while tree[4 * node + PARENT] != NONE:
        parent = tree[4 * node + PARENT]
        above = tree[4 * parent + PARENT]
        _push(tree, above)
        _push(tree, parent)
        _push(tree, node)
        if above != NONE:
            straight = (tree[4 * above + LEFT] == parent) == (tree[4 * parent + LEFT] == node)
            _rotate(tree, parent if straight else node)
        _rotate(tree, node)
    return tree[4 * tree[4 * node + LEFT] + TALLY] >> 2  # type: ignore[no-any-return]


@helper
def cycle_size(tree: Array, node: int) -> int:
    splay(tree, node)
    return tree[4 * node + TALLY] >> 2  # type: ignore[no-any-return]


@helper
def same_cycle(tree: Array, a: int, b: int) -> bool:
    splay(tree, a)
    splay(tree, b)
    return tree[4 * a + PARENT] != NONE  # type: ignore[no-any-return]


@helper
def _outermost(tree: Array, node: int, side: int) -> int:
    _push(tree, node)
    while tree[4 * node + side] != NONE:
        node = tree[4 * node + side]
        _push(tree, node)
    splay(tree, node)
    return node


@helper
def far_end(tree: Array, end: int) -> int:
    """The other end of a path."""
    return _outermost(tree, end, LEFT if splay(tree, end) else RIGHT)


@helper
def _attach(tree: Array, root: int, side: int, child: int) -> None:
    tree[4 * root + side] = child
    tree[4 * child + PARENT] = root
    tree[4 * root + TALLY] += tree[4 * child + TALLY] & -4


@helper
def cut(tree: Array, links: Array, a: int, b: int) -> int:
    """Drop a link. Return 1 if that opens a cycle."""
    unlink(links, a, b)
    gap = splay(tree, a)
    gap -= splay(tree, b)
    closed = tree[4 * b + TALLY] & CLOSED
    tree[4 * b + TALLY] ^= closed
    if abs(gap) == 1:
        side = RIGHT if gap == 1 else LEFT
        part = tree[4 * b + side]
        tree[4 * b + side] = NONE
        tree[4 * part + PARENT] = NONE
        tree[4 * b + TALLY] -= tree[4 * part + TALLY] & -4
        if closed:
            _attach(tree, _outermost(tree, b, 1 - side), 1 - side, part)
    return 1 if closed else 0


@helper
def join(tree: Array, links: Array, a: int, b: int) -> int:
    """Link the ends of paths. Return 1 if that closes a cycle."""
    link(links, a, b)
    if same_cycle(tree, a, b):
        tree[4 * b + TALLY] |= CLOSED
        return 1
    side = RIGHT if tree[4 * a + RIGHT] == NONE else LEFT
    if tree[4 * b + 1 - side] != NONE:
        tree[4 * b + TALLY] ^= REVERSED
    _attach(tree, a, side, b)
    return 0


@kernel
def plant(tree: Array, links: Array, anchors: Array, order: Array) -> None:
    """Build a balanced tree for the cycle through each anchor."""
    for anchor in anchors:
        size, previous, node = 0, links[2 * anchor + 1], anchor
        while size == 0 or node != anchor:
            size += 1
            order[size] = node
            previous, node = node, onward(links, previous, node)
        root = NONE
        for place in range(1, size + 1):
            # A place's lowest set bit is its height, as in a complete binary tree.
            height = place & -place
            node = order[place]
            tree[4 * node + TALLY] = 4 * (min(place + height - 1, size) - place + height)
            above = place - height if place & 2 * height or place + height > size else place + height
            if above:
                tree[4 * node + PARENT] = order[above]
                tree[4 * order[above] + (above < place)] = node
            else:
                root = node
        tree[4 * root + TALLY] |= CLOSED
