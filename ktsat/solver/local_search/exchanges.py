"""Exchanging a few moves of a circuit for others, again and again.

A random walk drops a move, adds one, drops one, and so on, as in Lin and Kernighan's heuristic. Whenever it can
get back to its root, it has an exchange. That is made, together with its images under the symmetry, if

    it loses few enough crossings, by the rule of annealing (see annealing.py),
    the pieces between the dropped moves join up into one circuit, and
    every piece that holds a clue keeps its steps.

The link at place `p` has two *ends*: `2 * p` at the square before it, and `2 * p + 1` at the square after it.
So `end ^ 1` is the link's other end, `end >> 1` is its place, and `(end + 1) >> 1` is the place of the square.
"""

from __future__ import annotations

import numpy as np

from ktsat.runtime.compiled import (
    Int32s,
    Int64s,
    int32s,
    int64s,
)
from ktsat.runtime.random_numbers import Random
from ktsat.solver.local_search.circuits import Circuit
from ktsat.solver.local_search.crossings import Crossings
from ktsat.solver.local_search.web import NO_MOVE, Web

WALKS_A_ROOT = 4

_ELSEWHERE = -1  # The place of a square that is not in the circuit.
_MOST_DROPS = 12  # In one walk.
_MISSTEPS = 8  # A walk ends when so many of its steps have proved impossible or hopeless.
_NEAR_MISS = 2  # Crossings. An exchange that misses by no more at first sight is weighed exactly.


class Exchanges:
    """The circuit in hand, and the room to work in."""

    web: Web
    crossings: Crossings
    random: Random
    # As in a `Circuit`:
    squares: Int32s
    links: Int32s
    lengths: Int64s
    clues_within: Int64s
    places: Int32s  # For each square, its place in the circuit.
    arcs: Int64s  # For each square, the arc that led to it from the latest root beside it.
    # The exchange, in the order of the walk, and then its images:
    dropped: Int32s  # The end at which the walk meets each dropped link.
    added: Int32s  # The move from that link's other end to the next link.
    # The same in the order of the circuit. Here the ends are numbered as if there were no other links.
    ranks: Int32s  # For each dropped link, how many come before it.
    cuts: Int32s  # Their places, rising.
    partners: Int32s  # For each end, the one that it is joined to,
    joins: Int32s  # and by which move.
    # For each place:
    steps: Int32s  # How many steps come before it, if there are clues,
    clues: Int32s  # and how many clues.
    new_squares: Int32s
    new_links: Int32s

    def __init__(self, web: Web, crossings: Crossings, random: Random) -> None:
        self.web, self.crossings, self.random = web, crossings, random
        squares, drops = web.hub + 2, _MOST_DROPS * web.period
        self.arcs = int64s(np.full(squares, -1))
        by_square = np.full((5, squares), _ELSEWHERE, dtype=np.int32)
        self.places, self.steps, self.clues, self.new_squares, self.new_links = map(int32s, by_square)
        by_end = np.full((6, 2 * drops), _ELSEWHERE, dtype=np.int32)
        self.dropped, self.added, self.ranks, self.cuts, self.partners, self.joins = map(int32s, by_end)

    def take_up(self, circuit: Circuit) -> None:
        """It is changed in place."""
        self.squares, self.links = int32s(circuit.squares), int32s(circuit.links)
        self.lengths, self.clues_within = int64s(circuit.lengths), int64s(circuit.clues)

    def stir(self, roots: int, heat: float) -> None:
        """Walk from so many random roots."""
        size = len(self.links)
        for place in range(size):
            self.places[self.squares[place]] = place
        is_stale = True
        for _ in range(roots):
            root = self.squares[1 + self.random.below(size - 1)]
            for arc in range(self.web.starts[root], self.web.starts[root + 1]):
                self.arcs[self.web.heads[arc]] = arc
            for _ in range(WALKS_A_ROOT):
                if is_stale and len(self.lengths) > 0:
                    self._count_steps()
                drops = self._walk(root, heat)
                is_stale = drops > 0
                if drops > 0:
                    self._make(drops)
        for place in range(size):
            self.places[self.squares[place]] = _ELSEWHERE

    # Finding an exchange

    def _walk(self, root: int, heat: float) -> int:
        """Look for an exchange that may be made. Return how many links it drops, with its images, or else 0."""
        end = 2 * self.places[root] - self.random.below(2)
        loose = self.squares[((end ^ 1) + 1) >> 1]  # The square that lacks a link.
        if self.links[end >> 1] < 0 or loose == self.web.hub:
            return 0
        self.dropped[0] = end
        weighs = len(self.crossings.counts) > 0
        spare = 0  # The crossings that may yet be lost.
        hope = 0  # Those that the move back to the root might bring: as many as the first move had.
        if weighs:
            spare = int(heat * self.random.slack()) - self.crossings.counts[self.links[end >> 1]]
            hope = self.crossings.counts[self.links[end >> 1]]
        drops, missteps = 1, 0
        while drops < _MOST_DROPS and missteps < _MISSTEPS and loose != self.web.hub:
            # One draw chooses both a move, and which link its far square gives up.
            choice = self.random.below(2 * (self.web.starts[loose + 1] - self.web.starts[loose]))
            arc = self.web.starts[loose] + (choice >> 1)
            move, place = self.web.moves[arc], self.places[self.web.heads[arc]]
            end = 2 * place - (choice & 1)
            if (
                place <= 0
                or self.links[place] == move
                or self.links[place - 1] == move
                or self.links[end >> 1] < 0
            ):
                missteps += 1
                continue
            if weighs:
                gain = self.crossings.counts[move] - self.crossings.counts[self.links[end >> 1]]
                if spare + gain + hope < 0:
                    missteps += 1
                    continue
                spare += gain
            self.added[drops - 1] = move
            self.dropped[drops] = end
            drops += 1
            loose = self.squares[((end ^ 1) + 1) >> 1]
            home = self._move_to_root(root, loose)
            if home == NO_MOVE:
                continue
            self.added[drops - 1] = home
            if weighs and not self._is_affordable(drops, spare + self.crossings.counts[home]):
                continue
            if self._is_sound(drops):
                return drops * self.web.period
        return 0

    def _move_to_root(self, root: int, square: int) -> int:
        """From the hub there always is one: the root becomes an end of the tour."""
        if square == self.web.hub:
            return self.web.hub_move
        arc = self.arcs[square]
        if self.web.starts[root] <= arc < self.web.starts[root + 1]:
            return self.web.moves[arc]
        return NO_MOVE

    # Judging it

    def _is_affordable(self, drops: int, spare: int) -> bool:
        """`spare` has weighed each move against the old tour. That leaves the crossings among the moves themselves."""
        if spare + _NEAR_MISS < 0:
            return False
        for one in range(drops):
            gone, new = self.links[self.dropped[one] >> 1], self.added[one]
            for other in range(drops):
                other_gone = self.links[self.dropped[other] >> 1]
                spare -= self.crossings.cross(new, other_gone)
                if other < one:
                    spare += self.crossings.cross(new, self.added[other]) + self.crossings.cross(
                        gone, other_gone
                    )
        return spare >= 0

    def _is_sound(self, drops: int) -> bool:
        """Whether the exchange and its images leave one circuit, with the clues at their steps."""
        if not (self._add_images(drops) and self._pair_ends(drops, drops * self.web.period)):
            return False
        last_end = 2 * drops * self.web.period - 1
        step = self.steps[self.cuts[0]] + 1
        pieces = 1
        entry = self.partners[0]
        while entry != last_end:
            way_out = _far_end(entry)
            if len(self.lengths) > 0:
                first, last = self._place_of(entry), self._place_of(way_out)
                has_clue = self.clues[max(first, last) + 1] > self.clues[min(first, last)]
                if has_clue and (last < first or self.steps[first] != step):
                    return False
                step += abs(self.steps[last] - self.steps[first]) + 1
            pieces += 1
            entry = self.partners[way_out]
        return pieces == drops * self.web.period

    def _add_images(self, drops: int) -> bool:
        """False if the image of a dropped link must stay."""
        for index in range(drops * (self.web.period - 1)):
            end = self.dropped[index]
            place = self.places[self.web.images[self.squares[(end + 1) >> 1]]]
            if place <= 0:
                return False
            move = self.web.move_images[self.links[end >> 1]]
            if self.links[place] == move:
                self.dropped[drops + index] = 2 * place
            elif self.links[place - 1] == move:
                self.dropped[drops + index] = 2 * place - 1
            else:
                return False
            self.added[drops + index] = self.web.move_images[self.added[index]]
        return True

    def _pair_ends(self, drops: int, total: int) -> bool:
        """Put the exchange in the order of the circuit. False if it drops a link twice."""
        for index in range(total):
            cut = self.dropped[index] >> 1
            rank = 0
            for other in range(total):
                if self.dropped[other] >> 1 < cut:
                    rank += 1
            self.ranks[index] = rank
            self.cuts[rank] = cut
        rank_sum = 0
        for index in range(total):
            rank_sum += self.ranks[index]
            following = index + 1 if (index + 1) % drops else index + 1 - drops
            one = 2 * self.ranks[index] + 1 - (self.dropped[index] & 1)
            other = 2 * self.ranks[following] + (self.dropped[following] & 1)
            self.partners[one] = other
            self.partners[other] = one
            self.joins[one] = self.joins[other] = self.added[index]
        return 2 * rank_sum == total * (total - 1)  # Equal cuts share the lower rank.

    def _place_of(self, end: int) -> int:
        return self.cuts[end >> 1] + (end & 1)

    def _count_steps(self) -> None:
        self.steps[0] = self.clues[0] = 0
        for place in range(len(self.links)):
            link = self.links[place]
            self.steps[place + 1] = self.steps[place] + 1
            self.clues[place + 1] = self.clues[place] + self.web.is_clue[self.squares[place]]
            if link < 0:
                self.steps[place + 1] += self.lengths[~link] - 1
                self.clues[place + 1] += self.clues_within[~link]

    # Making it

    def _make(self, drops: int) -> None:
        """Only the places between the first cut and the last change."""
        for index in range(drops):
            self.crossings.enter(self.links[self.cuts[index]], -1)
            self.crossings.enter(self.added[index], 1)
        filled = self.cuts[0]
        entry = self.partners[0]
        for _ in range(drops - 1):
            way_out = _far_end(entry)
            first, last = self._place_of(entry), self._place_of(way_out)
            way, behind = 1 if entry & 1 else -1, entry & 1
            for count in range(abs(last - first) + 1):
                place = first + way * count
                self.new_links[filled + count] = self.links[place - behind]
                self.new_squares[filled + count] = self.squares[place]
            self.new_links[filled] = self.joins[entry]
            filled += abs(last - first) + 1
            entry = self.partners[way_out]
        for place in range(self.cuts[0], filled):
            self.links[place] = self.new_links[place]
            self.squares[place + 1] = self.new_squares[place]
            self.places[self.new_squares[place]] = place + 1
        self.links[filled] = self.joins[entry]


def _far_end(end: int) -> int:
    """The other end of the piece that begins here."""
    return end + 1 if end & 1 else end - 1
