"""Runs the kernels that turn a cover into one cycle. merge.py and mend.py teach the method."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ktsat.core.board import Array
from ktsat.core.budget import Budget
from ktsat.core.instance import Instance
from ktsat.core.memory import need_memory
from ktsat.solving.jit import Forecast
from ktsat.solving.stitching import bulk
from ktsat.solving.stitching.alternating import LISTED
from ktsat.solving.stitching.covering import Cover
from ktsat.solving.stitching.cycles import FIELDS, plant
from ktsat.solving.stitching.kernel_graph import HUB, NONE, node_in, slot_of
from ktsat.solving.stitching.laying_out import with_directions_turned
from ktsat.solving.stitching.mend import (
    ANCHORS,
    CYCLES,
    TROUBLE,
    Attempt,
    Lesser,
    Mending,
    mend_cycles,
    thin_anchors,
)
from ktsat.solving.stitching.merge import label_cycles, merge_cycles, walk
from ktsat.solving.stitching.splicing import splice_cycles
from ktsat.solving.stitching.workbench import CURE

FIRST_EFFORT = 500  # Steps of search for each cycle.

_KICK_UP_TO = 8  # Cycles. A kick can cost the whole board, and deals with only one.
_MANY_CYCLES = 100  # Fewer are quick to mend, however short they are.
_SQUARES_A_SHRED = 256  # With cycles shorter than this on average, covering anew costs less than mending.
_BYTES_PER_NUMBER = 4
_MENDING_TIMES = 3  # All rounds of mending take about so many times as long as the one at hand.
_BULK_SQUARES_A_CYCLE = 100  # With more cycles than that allows, nearly every slot is a contact.


class Stitcher(Cover):
    """A cover on its way to being one cycle: call `cover`, `merge`, `stalls` and `order`, in that order."""

    cycles = 0

    @classmethod
    def holding(cls, instance: Instance, order: Array, budget: Budget) -> Stitcher:
        """One whose links are a finished tour, ready to be reworked."""
        stitcher = cls(instance, budget)
        ring = slot_of(stitcher.graph, order.astype(np.int32))
        if stitcher.has_hub:
            ring = np.append(np.int32(HUB), ring)
        stitcher.links[2 * ring] = np.roll(ring, 1)
        stitcher.links[2 * ring + 1] = np.roll(ring, -1)
        stitcher.cycles = 1
        stitcher._plant(ring[:1].copy())
        return stitcher

    def take(self, cover: Array) -> None:
        """Put a cover that was found elsewhere in place of the links. It has a row of two slots for each."""
        by_slot = np.argsort(cover.ravel(), kind="stable")
        slots, others = cover.ravel()[by_slot], cover[:, ::-1].ravel()[by_slot]
        self.links.reshape(-1, 2)[slots[::2]] = others.reshape(-1, 2)

    # Merging

    def merge(self, *, may_cover_anew: bool = False) -> None:
        """Join the cycles that run side by side, and get ready to mend any others."""
        leaders = self.find_cycles()
        self.merge_side_by_side(leaders)
        is_in_shreds = self.cycles > max(_MANY_CYCLES, self.size // _SQUARES_A_SHRED)
        if may_cover_anew and is_in_shreds and self.graph.is_grid:
            self._try_another_pattern(leaders)
        if self.cycles > 1 and splice_cycles(self, leaders, self.cycles):
            self.cycles = 1
        if self.cycles > 1:
            anchors = self._own_leaders(leaders)
            del leaders  # The trees need its memory.
            self._plant(anchors)

    def _try_another_pattern(self, leaders: Array) -> None:
        """Cover and merge again with the directions in another order, and keep that if it leaves fewer cycles.

        The greedy cover repeats a pattern. On a strip that can be a short cycle, whose copies do not merge.
        """
        other = type(self)(self.instance, self.budget)
        other.graph = with_directions_turned(other.graph)
        if not other.cover():
            return
        its_leaders = other.find_cycles()
        other.merge_side_by_side(its_leaders)
        if other.cycles < self.cycles:
            self.links[:], leaders[:], self.cycles = other.links, its_leaders, other.cycles

    def find_cycles(self) -> Array:
        """Count the cycles, and return the union-find that tells them apart."""
        if self.leaves_to_numpy(label_cycles):
            leaders, self.cycles = bulk.label_all(self.links, self.budget)
            return leaders
        leaders = np.zeros(self.slots, dtype=np.int32)
        self.cycles = 0
        for first, last in self.sweep(label_cycles, "finding cycles", self.slots):
            self.cycles += self.run(label_cycles, self.links, leaders, first, last)
        return leaders

    def merge_side_by_side(self, leaders: Array) -> None:
        """One pass of swaps, which keeps the union-find up to date."""
        has_few_cycles = _BULK_SQUARES_A_CYCLE * self.cycles < self.size
        if has_few_cycles and bulk.suits(self.graph) and self.leaves_to_numpy(merge_cycles):
            self.cycles = bulk.merge_at_contacts(self.graph, self.links, leaders, self.cycles, self.budget)
            return
        for first, last in self.sweep(merge_cycles, "merging cycles", self.slots):
            self.cycles = self.run(merge_cycles, self.graph, self.links, leaders, first, last, self.cycles)

    def _own_leaders(self, leaders: Array) -> Array:
        """The slots that lead themselves: one of each cycle."""
        found = []
        for first, last in self.slices("merging cycles", self.slots):
            leads = leaders[first:last] == np.arange(first, last, dtype=np.int32)
            found.append(first + np.flatnonzero(leads))
        slots = np.concatenate(found).astype(np.int32)
        return np.asarray(slots[slots != NONE])

    def _plant(self, anchors: Array) -> None:
        numbers = FIELDS * self.slots + 2 * self.size
        need_memory(_BYTES_PER_NUMBER * numbers, "Mending this board", CURE)
        room = self.size + 2  # Every node and the hub, which `plant` numbers from 1.
        self.mending = Mending(
            tree=np.zeros(FIELDS * self.slots, dtype=np.int32),
            anchors=np.empty(room, dtype=np.int32),
            contacts=np.empty(room, dtype=np.int32),
            counts=np.zeros(3, dtype=np.int64),
        )
        self.expect(plant, self.size // 4)
        self.run(plant, self.mending.tree, self.links, anchors, self.mending.contacts)
        self.mending.anchors[: len(anchors)] = anchors
        self.flags[anchors] |= LISTED
        self.mending.counts[[ANCHORS, CYCLES]] = len(anchors)

    # Mending

    def stalls(self, most_effort: int) -> Iterator[int]:
        """Mend with ever more effort. Yield the effort whenever raising it has achieved nothing."""
        effort = FIRST_EFFORT
        kick_above = FIRST_EFFORT  # Each kick doubles the effort that the next one waits for.
        just_raised = False
        while self.cycles > 1 and effort <= most_effort:
            before = self.cycles
            self.mend(effort)
            if self.cycles == before and self.free_ends > 0 and effort > kick_above and before <= _KICK_UP_TO:
                kick_above *= 2
                self.mend(effort, kick=True)
                self._mend_lightly(down_to=1)
                continue
            self._mend_lightly(down_to=before)  # A daring change may have left more cycles.
            if self.cycles < before:
                just_raised = False
                continue
            if just_raised:
                yield effort
                if self.cycles < before:  # The caller has joined some.
                    continue
            effort *= 4
            just_raised = True

    def _mend_lightly(self, down_to: int) -> None:
        while self.cycles > down_to:
            if not self.mend(FIRST_EFFORT):
                break

    def mend(self, effort: int, *, kick: bool = False) -> bool:
        """Try each cycle but the largest once, or kick the smallest. Say whether there are fewer afterwards."""
        before = self.cycles
        lesser = self.lesser_cycles()
        limit = min(self.size, effort)
        if kick:
            lesser = Lesser(lesser.anchors[:1], lesser.sizes[:1])
            limit = self.size
        effort = min(effort, self.slice)
        self.expect(mend_cycles, max(effort, limit, int(lesser.sizes.max(initial=0))))
        forecast = Forecast(self.run, mend_cycles, len(lesser.anchors), _MENDING_TIMES)
        search = self.new_search(limit)
        at = 0
        while at < len(lesser.anchors) and self.cycles > 1:
            self.budget.report(f"mending: {self.cycles:,} cycles left")
            forecast.reach(at)
            attempt = Attempt(effort, limit, kick, work=self.steps_a_call(mend_cycles) // 4)
            at = self.run(mend_cycles, self.graph, self.links, search, self.mending, lesser, attempt, at)
            self.cycles = int(self.mending.counts[CYCLES])
        slot = self.mending.counts[TROUBLE]
        if slot == NONE:  # No cycle has a contact. The higher of an anchor's two links is never the hub.
            slot = self.links.reshape(-1, 2)[lesser.anchors[0]].max()
        self.trouble = node_in(self.graph, np.array([slot]))
        return self.cycles < before

    # Reading the cycles

    def lesser_cycles(self) -> Lesser:
        """Every cycle but the largest."""
        sizes = np.empty(self.cycles, dtype=np.int32)
        self.expect(thin_anchors, int(self.mending.counts[ANCHORS]))
        self.run(thin_anchors, self.mending, self.flags, sizes)
        smallest_first = np.argsort(sizes, kind="stable")[:-1]
        return Lesser(self.mending.anchors[smallest_first], sizes[smallest_first])

    def stuck_cycles(self) -> Iterator[Array]:
        """The nodes of every cycle but the largest, smallest first."""
        anchors, sizes = self.lesser_cycles()
        for anchor, size in zip(anchors.tolist(), sizes.tolist(), strict=True):
            nodes = np.empty(size, dtype=np.int32)
            self.expect(walk, size // 8)
            self.run(walk, self.graph, self.links, int(self.links[2 * anchor]), anchor, nodes)
            yield nodes[nodes >= 0]  # The hub is no node.

    def smallest_cycle(self, most: int) -> Array:
        """Its nodes; or if it has more than `most`, just the place where mending last failed."""
        if self.lesser_cycles().sizes[0] > most:
            return self.trouble
        return next(self.stuck_cycles())

    def order(self) -> Array:
        """The tour, once there is one cycle."""
        return self.order_along(self.links, self.budget)

    def order_along(self, links: Array, budget: Budget) -> Array:
        """The tour that these links make."""
        previous, slot = self._first_step(links)
        if self.leaves_to_numpy(walk):
            return bulk.walk_all(self.graph, links, previous, slot, self.size, budget)
        order = np.empty(self.size, dtype=np.int32)
        for first, last in self.sweep(walk, "reading the tour", self.size, budget):
            previous, slot = self.run(walk, self.graph, links, previous, slot, order[first:last])
        return order

    def _first_step(self, links: Array) -> tuple[int, int]:
        """The slot before the tour's first, and the first."""
        graph, instance = self.graph, self.instance
        if not self.has_hub:
            start = instance.graph.first_node() if instance.start is None else instance.start
            slot = int(slot_of(graph, start))
            return int(links[2 * slot]), slot
        if graph.fixed_start != NONE:
            return HUB, graph.fixed_start
        one, other = links.reshape(-1, 2)[HUB].tolist()
        if one == graph.fixed_end:
            return HUB, other
        return HUB, one
