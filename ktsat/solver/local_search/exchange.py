"""An exchange of some links for as many other moves, and what it would make of the tour.

Dropping k links cuts the tour into k *pieces*, which the new moves join up in another order:

    before    A ... a | b ... c | d ... e | f ... A          |  a dropped link
    after     A ... a - d ... e - c ... b - f ... A          -  a new move

The splay trees give each link's place. All else takes time only for the k pieces, however long they are.
"""

from __future__ import annotations

import numpy as np

from ktsat.runtime.compiled import Int64s, int64s
from ktsat.solver.patching.splay_trees import SplayTrees
from ktsat.solver.two_factor.slot_graph import NONE

UNSOUND = 1 << 20  # As a number of cycles: it drops a link twice, or adds a move twice.
_PLACE_BITS = 31


class Exchange:
    """Link `i` has the *ends* `2 * i` and `2 * i + 1`. A new move leads from each odd end to the next link."""

    trees: SplayTrees
    count: int  # Of the links.
    slots: Int64s  # For each end.
    joined_to: Int64s  # For each end, the one to which its new move leads.

    located: int  # So many links have the next three.
    roots: Int64s  # For each link, the root of its cycle's tree.
    places: Int64s  # For each end, its place along that cycle.
    earlier: Int64s  # For each link, the end that comes first.
    # While there is one cycle, places can be counted from a given slot, and towards a given one.
    anchor: int
    after_anchor: int
    origin: int
    sense: int

    keys: Int64s  # For each link.
    by_place: Int64s  # The links in their order. Piece `r` follows link `by_place[r]`.
    piece_at: Int64s  # For each end.
    far_end: Int64s  # For each end, the other of its piece.
    # After `renumber`, a slot of piece `r` moves from its place to `shifts[r] + signs[r] * place`.
    shifts: Int64s
    signs: Int64s

    def __init__(self, trees: SplayTrees, most_links: int) -> None:
        self.trees, self.count, self.located = trees, 0, 0
        self.anchor, self.after_anchor, self.origin, self.sense = NONE, NONE, 0, 1
        rows = map(int64s, np.zeros((11, 2 * most_links), dtype=np.int64))
        self.slots, self.joined_to, self.roots, self.places, self.earlier, self.keys, *others = rows
        self.by_place, self.piece_at, self.far_end, self.shifts, self.signs = others

    def count_from(self, anchor: int, after_anchor: int) -> None:
        """From now on, these two slots have the places 0 and 1."""
        self.anchor, self.after_anchor = anchor, after_anchor
        self.origin = self.trees.splay(anchor)
        size = self.trees.size_at(anchor)
        self.sense = 1 if self.trees.splay(after_anchor) == (self.origin + 1) % size else -1

    def more_cycles(self) -> int:
        """By how much it would change the number of cycles, or UNSOUND."""
        while self.located < self.count:
            self._locate(self.located)
            self.located += 1
        if not self._sort():
            return UNSOUND
        before = self._find_pieces()
        return self._cycles_after() - before

    def _locate(self, link: int) -> None:
        for end in range(2 * link, 2 * link + 2):
            root, place = self.trees.place_of(self.slots[end])
            place = (place - self.origin) * self.sense
            self.places[end] = place + self.trees.size_under(root) if place < 0 else place
        ahead = self.places[2 * link + 1] - self.places[2 * link]
        is_forwards = ahead == 1 or ahead < -1  # The last place leads back to the first.
        self.earlier[link] = 2 * link if is_forwards else 2 * link + 1
        self.roots[link] = root
        self.keys[link] = (root << _PLACE_BITS) + self.places[self.earlier[link]]

    def _sort(self) -> bool:
        """False if a link stands twice."""
        rank_sum = 0
        for link in range(self.count):
            rank = 0
            for other in range(self.count):
                rank += self.keys[other] < self.keys[link]
            self.by_place[rank] = link
            rank_sum += rank
        return 2 * rank_sum == self.count * (self.count - 1)  # Equal keys share the lower rank.

    def _find_pieces(self) -> int:
        """Each runs from one link to the next of its cycle. Return how many cycles those are."""
        cycles = first_of_cycle = 0
        for piece in range(self.count):
            link, following = self.by_place[piece], piece + 1
            if following == self.count or self.roots[self.by_place[following]] != self.roots[link]:
                following, first_of_cycle = first_of_cycle, following
                cycles += 1
            begin, end = self.earlier[link] ^ 1, self.earlier[self.by_place[following]]
            self.far_end[begin], self.far_end[end] = end, begin
            self.piece_at[begin] = self.piece_at[end] = piece
        return cycles

    def _cycles_after(self) -> int:
        cycles = 0
        met, one = 0, 1  # A bit for each piece. A plain 1 would have only 32 of them in C.
        for piece in range(self.count):
            if met >> piece & 1:
                continue
            cycles += 1
            end = self.earlier[self.by_place[piece]] ^ 1
            pieces = lone_slots = 0
            while not met >> self.piece_at[end] & 1:
                met |= one << self.piece_at[end]
                pieces += 1
                lone_slots += self.slots[end] == self.slots[self.far_end[end]]
                end = self.joined_to[self.far_end[end]]
            if pieces == lone_slots and pieces <= 2:
                return 2 * UNSOUND
        return cycles

    def renumber(self) -> None:
        """For one cycle that stays one. The last piece holds the anchor, and keeps its places."""
        last = self.count - 1
        self.shifts[last], self.signs[last] = 0, 1
        way_out = self.earlier[self.by_place[0]]
        for _ in range(last):
            next_place = (
                self.shifts[self.piece_at[way_out]]
                + self.signs[self.piece_at[way_out]] * self.places[way_out]
                + 1
            )
            way_in = self.joined_to[way_out]
            way_out, piece = self.far_end[way_in], self.piece_at[way_in]
            self.signs[piece] = 1 if self.places[way_in] <= self.places[way_out] else -1
            self.shifts[piece] = next_place - self.signs[piece] * self.places[way_in]

    def last_before(self, piece: int) -> int:
        """The place just before a piece."""
        return self.places[self.earlier[self.by_place[piece]]]

    def new_place(self, place: int) -> int:
        piece = -1
        for each in range(self.count):
            piece += self.last_before(each) < place
        return place if piece < 0 else self.shifts[piece] + self.signs[piece] * place

    def make(self) -> None:
        for link in range(self.count):
            self.trees.cut(self.slots[2 * link], self.slots[2 * link + 1])
        for link in range(self.count):
            self.trees.join(self.slots[2 * link + 1], self.slots[self.joined_to[2 * link + 1]])
        if self.anchor != NONE:
            if self.last_before(0) == 0:
                self.after_anchor = self.slots[self.joined_to[self.earlier[self.by_place[0]]]]
            self.count_from(self.anchor, self.after_anchor)
