"""Splice: join the last few cycles of a large board, without the trees that mending needs (see mend.py).

Those trees take more memory than all the rest, and a few swaps do not repay them. Here the slots are numbered
once, along each cycle. Between two slots that swaps have touched, the stretch of a cycle is still as it was:

    a - . - . - . - b        counts as one link        a ----- b

So the cycles after any swaps can be counted on the touched slots alone. Whatever is left goes to mending.
"""

from __future__ import annotations

import bisect
from typing import NamedTuple

import numpy as np

from ktsat.core.board import Array
from ktsat.solving.jit import kernel, random_below
from ktsat.solving.stitching.alternating import ROOT, Search, find_path
from ktsat.solving.stitching.covering import Cover
from ktsat.solving.stitching.kernel_graph import HUB, NONE, KernelGraph, degree, neighbour, wander
from ktsat.solving.stitching.links import link, onward, unlink

_SPLICE_FROM = 200_000  # Nodes. Below this, the trees take little memory.
_MOST_CYCLES = 32
_MOST_CONTACTS = 64  # Of each cycle.
_CONTACTS_WITHIN = 1 << 14  # Slots along it.
_TRIES = 100  # In a row without a cycle fewer.
_STIR_AFTER = 8  # Tries.
_STIR_WITHIN = 6  # Moves.
_SEARCH_LIMIT = 400
_SLOTS_A_SCAN = 1 << 15


class _Cycle(NamedTuple):
    """One as it was before any swap. Its slots have the numbers from `first` up to, but without, `stop`."""

    anchor: int
    first: int
    stop: int


@kernel
def number_along(links: Array, numbers: Array, anchor: int, state: Array, work: int) -> None:
    """Go on numbering the anchor's cycle. `state` is the last slot, the next (at last NONE), and its number."""
    previous, slot, number = state[0], state[1], state[2]
    last = number + work
    while slot != NONE and number < last:
        numbers[slot] = number
        number += 1
        previous, slot = slot, onward(links, previous, slot)
        if slot == anchor:
            slot = NONE
    state[0], state[1], state[2] = previous, slot, number


@kernel
def list_contacts(graph: KernelGraph, links: Array, numbers: Array, cycle: _Cycle, contacts: Array) -> int:
    """Write pairs of a slot of the cycle and a neighbour on another. Return how many numbers those are."""
    count = 0
    previous, slot = links[2 * cycle.anchor], cycle.anchor
    for _ in range(min(_CONTACTS_WITHIN, cycle.stop - cycle.first)):
        for direction in range(degree(graph, slot) if slot != HUB else 0):
            other = neighbour(graph, slot, direction)
            if other != NONE and not cycle.first <= numbers[other] < cycle.stop:
                contacts[count], contacts[count + 1] = slot, other
                count += 2
                if count == len(contacts):
                    return count
        previous, slot = slot, onward(links, previous, slot)
    return count


@kernel
def find_swap(graph: KernelGraph, links: Array, search: Search, root: int, first: int, stir: int) -> int:
    """An alternating cycle by the move from `root` to `first`, or else from `stir` random moves away."""
    if stir > 0:
        root, first = wander(graph, search.random, root, stir), NONE
    return find_path(graph, links, search, root, first, ROOT, _SEARCH_LIMIT, NONE)


def splice_cycles(cover: Cover, leaders: Array, cycles: int) -> bool:
    """Try to leave one cycle, and say whether that worked. If not, the links and `leaders` are as they were."""
    if cover.size < _SPLICE_FROM or cycles > _MOST_CYCLES:
        return False
    splicer = _Splicer(cover, leaders)
    if splicer.join_all():
        return True
    splicer.restore()
    return False


class _Splicer:
    """It borrows the union-find's memory for the numbers."""

    def __init__(self, cover: Cover, leaders: Array) -> None:
        self.cover = cover
        self.links = cover.links
        self.numbers = leaders
        self.cycles: list[_Cycle] = []
        cover.expect(number_along, cover.size // 16)
        for anchor in _own_leaders(leaders):
            self._number(anchor)
        self.firsts = [cycle.first for cycle in self.cycles]
        self.links_before: dict[int, Array] = {}  # Of each slot that a swap has touched.
        self.random = cover.random.copy()
        self.search = cover.new_search(_SEARCH_LIMIT)._replace(random=self.random)
        self._count_cycles()

    def _number(self, anchor: int) -> None:
        cover = self.cover
        first = self.cycles[-1].stop if self.cycles else 0
        state = np.array([self.links[2 * anchor], anchor, first], dtype=np.int64)
        while state[1] != NONE:
            cover.budget.report("splicing cycles")
            cover.run(
                number_along, cover.links, self.numbers, anchor, state, cover.steps_a_call(number_along)
            )
        self.cycles.append(_Cycle(anchor, first, int(state[2])))

    def join_all(self) -> bool:
        cover = self.cover
        found = np.empty(2 * _MOST_CONTACTS, dtype=np.int32)
        contacts: list[list[int]] = []
        for cycle in sorted(self.cycles, key=lambda each: each.stop - each.first)[:-1]:
            cover.budget.report("splicing cycles")
            count = cover.run(list_contacts, cover.graph, cover.links, self.numbers, cycle, found)
            contacts += found[:count].reshape(-1, 2).tolist()
        tries = 0
        while self.count > 1 and tries < _TRIES and contacts:
            cover.budget.check()
            pick = self._below(len(contacts))
            root, first = contacts[pick]
            if self._cycle_now(root) == self._cycle_now(first):
                del contacts[pick]
                contacts = contacts or self._contacts_of_touched_slots()
                continue
            before = self.count
            stir = self._below(_STIR_WITHIN) if tries > _STIR_AFTER and self._below(2) else 0
            if self._below(2):
                root, first = first, root
            self._try_swap(root, first, stir)
            tries = 0 if self.count < before else tries + 1
        return self.count == 1

    def _contacts_of_touched_slots(self) -> list[list[int]]:
        """A swap can move a cycle away from all its old contacts."""
        graph = self.cover.graph
        contacts = []
        for slot in sorted(self.links_before.keys() - {HUB}):
            for direction in range(degree(graph, slot)):
                other = int(neighbour(graph, slot, direction))
                if other != NONE and self._cycle_now(other) != self._cycle_now(slot):
                    contacts.append([slot, other])
        return contacts

    def _below(self, bound: int) -> int:
        return int(random_below(self.random, bound))

    def _try_swap(self, root: int, first: int, stir: int) -> None:
        """Keep it unless it leaves more cycles. One that leaves as many may open a way that was shut."""
        cover = self.cover
        length = cover.run(find_swap, cover.graph, self.links, self.search, root, first, stir)
        if length <= 0:
            return
        path = self.search.path[:length].tolist()
        fresh = [slot for slot in path if slot not in self.links_before]
        for slot in fresh:
            self.links_before[slot] = self.links[2 * slot : 2 * slot + 2].copy()
        before = self.count
        self._swap(path)
        self._count_cycles()
        if self.count > before:
            self._swap([*path[1:], path[0]])
            for slot in fresh:
                self._put_back(slot)
            self._count_cycles()

    def _swap(self, path: list[int]) -> None:
        """Drop every second move of an alternating cycle, and link the others, beginning with the first."""
        moves = list(zip(path, [*path[1:], path[0]], strict=True))
        for a, b in moves[1::2]:
            unlink(self.links, a, b)
        for a, b in moves[::2]:
            link(self.links, a, b)

    def _put_back(self, slot: int) -> None:
        self.links[2 * slot : 2 * slot + 2] = self.links_before.pop(slot)

    def _count_cycles(self) -> None:
        """Follow the links and stretches among the touched slots. The first of each cycle counts as one too."""
        slots = list({*self.links_before, *(cycle.anchor for cycle in self.cycles)})
        self.marks = sorted(zip(self.numbers[slots].tolist(), slots, strict=True))
        beside = dict(zip(slots, self.links.reshape(-1, 2)[slots].tolist(), strict=True))
        for index, (number, slot) in enumerate(self.marks):
            cycle = self.cycles[bisect.bisect_right(self.firsts, number) - 1]
            next_number, next_slot = cycle.stop, cycle.anchor
            if index + 1 < len(self.marks) and self.marks[index + 1][0] < cycle.stop:
                next_number, next_slot = self.marks[index + 1]
            if next_number > number + 1:  # Untouched slots lie between the two.
                beside[slot].append(next_slot)
                beside[next_slot].append(slot)
        self.labels = _components(beside)
        self.count = len(set(self.labels.values()))

    def _cycle_now(self, slot: int) -> int:
        """A label of the slot's cycle. An untouched slot has that of the last touched one before it."""
        index = bisect.bisect_left(self.marks, (int(self.numbers[slot]) + 1, NONE)) - 1
        return self.labels[self.marks[index][1]]

    def restore(self) -> None:
        """Take back every swap, and turn each number into the leader of its cycle."""
        for slot in list(self.links_before):
            self._put_back(slot)
        anchors = np.array([cycle.anchor for cycle in self.cycles], dtype=np.int32)
        for first, last in self.cover.slices("splicing cycles", len(self.numbers)):
            leaders = anchors[np.searchsorted(self.firsts, self.numbers[first:last], side="right") - 1]
            self.numbers[first:last] = np.where(self.links[2 * first : 2 * last : 2] == NONE, NONE, leaders)


def _own_leaders(leaders: Array) -> list[int]:
    """One slot of each cycle. Short scans keep the memory small."""
    found: list[int] = []
    for first in range(HUB, len(leaders), _SLOTS_A_SCAN):
        some = leaders[first : first + _SLOTS_A_SCAN]
        slots = np.arange(first, first + len(some), dtype=np.int32)
        found += slots[some == slots].tolist()
    return found


def _components(beside: dict[int, list[int]]) -> dict[int, int]:
    """For each key, one key of its component. Neighbours that are no keys do not count."""
    labels: dict[int, int] = {}
    for start in beside:
        waiting = [start]
        while waiting:
            slot = waiting.pop()
            if slot in beside and slot not in labels:
                labels[slot] = start
                waiting += beside[slot]
    return labels
