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

The fields of NONE are written like any others, which saves testing for a missing child. Its size stays 0.
"""

from __future__ import annotations

import numpy as np

from ktsat.core.board import Array
from ktsat.runtime.compiled import (
    Column,
    Int32s,
    Table32,
    columns,
    int32s,
)
from ktsat.solver.two_factor.alternating_paths import AlternatingSearch
from ktsat.solver.two_factor.slot_graph import NONE, Links

FIELDS = 4  # Of each slot.
LEFT, RIGHT = 0, 1  # The side opposite to `side` is `RIGHT - side`.

# To save memory, a tally holds the size of the slot's subtree above two bits of marks.
REVERSED = 1  # The subtree is yet to be turned round.
CLOSED = 2  # At a root: the tree is a cycle.
MARK_BITS = 2
WITHOUT_MARKS = ~(REVERSED | CLOSED)

_DEEP = 48

# The two ways of `exchange`: the index of the first move that it drops.
MAKE, UNDO = 1, 0


class SplayTrees:
    """The trees of all the cycles of some links."""

    links: Links
    left: Column
    right: Column
    children: Table32  # The same two, by slot and side.
    parent: Column
    tally: Column
    too_deep: int  # A slot that `place_of` has found far from its root, or NONE.

    def __init__(self, links: Links, anchors: Array, room: Array) -> None:
        """There is an anchor in each cycle. The `room` to work in has a number for every node and the hub, from 1."""
        self.links, self.too_deep = links, NONE
        fields = np.zeros((len(links.pairs), FIELDS), dtype=np.int32)
        self.left, self.right, self.parent, self.tally = columns(fields)
        self.children = fields.data
        order = int32s(room)
        for anchor in anchors.tolist():
            self._plant(anchor, order)

    # The trees

    def _plant(self, anchor: int, order: Int32s) -> None:
        """Build a balanced tree for the cycle through the anchor.

        Number a cycle's slots from 1. As in a complete binary tree, a number's lowest set bit is its `reach`:
        its subtree has the numbers that differ from it by less than that.

                      4
                  2       6
                1   3   5   7
        """
        size = 0
        previous, slot = self.links.second[anchor], anchor
        while size == 0 or slot != anchor:
            size += 1
            order[size] = slot
            previous, slot = slot, self.links.onward(previous, slot)
        root = NONE
        for number in range(1, size + 1):
            slot = order[number]
            reach = number & -number
            subtree = min(number + reach - 1, size) - (number - reach)
            self.tally[slot] = subtree << MARK_BITS
            # The next bit up is set in a right child. A left child whose parent is past the end becomes one.
            if number & (2 * reach) or number + reach > size:
                above, side = number - reach, RIGHT
            else:
                above, side = number + reach, LEFT
            if above == 0:
                root = slot
            else:
                self.parent[slot] = order[above]
                self.children[order[above], side] = slot
        self.tally[root] |= CLOSED

    def splay(self, slot: int) -> int:
        """Make the slot the root of its tree, and return how many slots come before it."""
        self._pass_down(slot)
        while self.parent[slot] != NONE:
            parent = self.parent[slot]
            above = self.parent[parent]
            self._pass_down(above)
            self._pass_down(parent)
            self._pass_down(slot)
            if above != NONE:
                in_line = (self.left[above] == parent) == (self.left[parent] == slot)
                self._rotate(parent if in_line else slot)
            self._rotate(slot)
        left = self.left[slot]
        return self.tally[left] >> MARK_BITS

    def _pass_down(self, slot: int) -> None:
        """If the slot is marked REVERSED, swap its children and hand the mark to them."""
        if self.tally[slot] & REVERSED:
            left, right = self.left[slot], self.right[slot]
            self.left[slot] = right
            self.right[slot] = left
            self.tally[slot] ^= REVERSED
            self.tally[left] ^= REVERSED
            self.tally[right] ^= REVERSED

    def _rotate(self, slot: int) -> None:
        """Lift the slot above its parent, keeping the order. Its inner child goes over to the parent."""
        parent = self.parent[slot]
        above = self.parent[parent]
        side = RIGHT if self.right[parent] == slot else LEFT
        inner = self.children[slot, RIGHT - side]
        self.children[parent, side] = inner
        self.parent[inner] = parent
        self.children[slot, RIGHT - side] = parent
        self.parent[parent] = slot
        self.parent[slot] = above
        if above != NONE:
            parents_side = RIGHT if self.right[above] == parent else LEFT
            self.children[above, parents_side] = slot
        # The slot, which has no marks, takes over the whole subtree's tally, and with it CLOSED.
        whole = self.tally[parent]
        handed_over = self.tally[inner] & WITHOUT_MARKS
        self.tally[parent] = (whole & WITHOUT_MARKS) - self.tally[slot] + handed_over
        self.tally[slot] = whole

    def _outermost(self, slot: int, side: int) -> int:
        """The first or last slot under a root. It becomes the root."""
        self._pass_down(slot)
        while self.children[slot, side] != NONE:
            slot = self.children[slot, side]
            self._pass_down(slot)
        self.splay(slot)
        return slot

    def _attach(self, root: int, side: int, child: int) -> None:
        self.children[root, side] = child
        self.parent[child] = root
        self.tally[root] += self.tally[child] & WITHOUT_MARKS

    # Questions

    def size_at(self, slot: int) -> int:
        self.splay(slot)
        return self.tally[slot] >> MARK_BITS

    def size_under(self, root: int) -> int:
        return self.tally[root] >> MARK_BITS

    def place_of(self, slot: int) -> tuple[int, int]:
        """The slot's root, and how many slots come before it. Unlike `splay` it changes no tree, and is quicker."""
        first, depth = slot, 0
        place = self.size_under(self.left[slot])
        while True:
            if self.tally[slot] & REVERSED:
                place = self.size_under(slot) - 1 - place
            parent = self.parent[slot]
            if parent == NONE:
                break
            place += (self.right[parent] == slot) * (self.size_under(parent) - self.size_under(slot))
            slot = parent
            depth += 1
        if depth > _DEEP:
            self.too_deep = first
        return slot, place

    def tidy(self) -> None:
        """Splay a slot that was slow to find. That keeps the trees shallow where only `place_of` looks."""
        if self.too_deep != NONE:
            self.splay(self.too_deep)
            self.too_deep = NONE

    def same_cycle(self, a: int, b: int) -> bool:
        """Whether two different slots are in one tree: then `b` takes the place of `a` as its root."""
        self.splay(a)
        self.splay(b)
        return self.parent[a] != NONE

    def far_end(self, end: int) -> int:
        """The other end of a path."""
        if self.splay(end) == 0:
            return self._outermost(end, RIGHT)
        return self._outermost(end, LEFT)

    # Changes

    def cut(self, a: int, b: int) -> int:
        """Drop a link. Return how many cycles that opens: 1 or 0."""
        self.links.unlink(a, b)
        place_of_a = self.splay(a)
        place_of_b = self.splay(b)
        closed = self.tally[b] & CLOSED
        self.tally[b] ^= closed
        # Unless the link led from the last slot back to the first, all that lies on the side of `a` comes off.
        if abs(place_of_a - place_of_b) == 1:
            side = RIGHT if place_of_a > place_of_b else LEFT
            part = self.children[b, side]
            self.children[b, side] = NONE
            self.parent[part] = NONE
            self.tally[b] -= self.tally[part] & WITHOUT_MARKS
            if closed:  # The two parts are still linked at their far ends.
                opposite = RIGHT - side
                self._attach(self._outermost(b, opposite), opposite, part)
        return 1 if closed else 0

    def join(self, a: int, b: int) -> int:
        """Link two ends of paths. Return how many cycles that closes: 1 or 0."""
        self.links.link(a, b)
        if self.same_cycle(a, b):
            self.tally[b] |= CLOSED
            return 1
        # Both are roots. `b` goes on the free side of `a`, with the rest of its path facing away.
        side = RIGHT if self.right[a] == NONE else LEFT
        if self.children[b, RIGHT - side] != NONE:
            self.tally[b] ^= REVERSED
        self._attach(a, side, b)
        return 0

    def exchange(self, search: AlternatingSearch, length: int, way: int) -> int:
        """MAKE or UNDO the swap along the cycle that was found. Return the change in the number of cycles."""
        change = 0
        for index in range(way, length, 2):
            following = index + 1 if index + 1 < length else 0
            change -= self.cut(search.path[index], search.path[following])
        for index in range(1 - way, length, 2):
            following = index + 1 if index + 1 < length else 0
            change += self.join(search.path[index], search.path[following])
        return change
