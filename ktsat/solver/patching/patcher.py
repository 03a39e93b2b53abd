"""From a cover to one cycle: merging, and then mending with ever more effort."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ktsat.core.board import Array
from ktsat.core.instance import Instance
from ktsat.runtime.budget import Budget
from ktsat.runtime.memory import need_memory
from ktsat.solver.patching.cycle_merge import Merging
from ktsat.solver.patching.k_opt import Mending
from ktsat.solver.patching.slot_layout import turn_directions
from ktsat.solver.patching.slots import HUB, NONE, Links, node_in, slot_of
from ktsat.solver.patching.splay_trees import FIELDS
from ktsat.solver.patching.two_factor import CURE, Cover

FIRST_EFFORT = 500  # Steps of search for each cycle.

_KICK_UP_TO = 8  # Cycles. A kick can cost the whole board, and deals with only one.
_MANY_CYCLES = 100  # Fewer are quick to mend, however short they are.
_SQUARES_A_SHRED = 256  # With cycles shorter than this on average, covering anew costs less than mending.
_BYTES_PER_NUMBER = 4
_MOST_EFFORT_AT_ONCE = 1 << 21  # For one cycle, as the budget is not looked at meanwhile.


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
        stitcher.links.pairs[ring, 0] = np.roll(ring, 1)
        stitcher.links.pairs[ring, 1] = np.roll(ring, -1)
        stitcher.cycles = 1
        stitcher._plant(ring[:1].copy())
        return stitcher

    def take(self, cover: Array) -> None:
        """Put a cover that was found elsewhere in place of the links. It has a row of two slots for each."""
        by_slot = np.argsort(cover.ravel(), kind="stable")
        slots, others = cover.ravel()[by_slot], cover[:, ::-1].ravel()[by_slot]
        self.links.pairs[slots[::2]] = others.reshape(-1, 2)

    # Merging

    def merge(self, *, may_cover_anew: bool = False) -> None:
        """Join the cycles that run side by side, and get ready to mend any others."""
        merging = self._merged()
        is_in_shreds = merging.cycles > max(_MANY_CYCLES, self.size // _SQUARES_A_SHRED)
        if may_cover_anew and is_in_shreds and self.graph.is_grid:
            merging = self._or_another_pattern(merging)
        self.cycles = merging.cycles
        if self.cycles > 1:
            anchors = merging.anchors(self.budget)
            del merging  # The trees need its memory.
            self._plant(anchors)

    def _merged(self) -> Merging:
        merging = Merging(self.links, self.budget)
        merging.merge(self.budget)
        return merging

    def _or_another_pattern(self, merging: Merging) -> Merging:
        """Cover and merge again with the directions in another order, and keep that if it leaves fewer cycles.

        The greedy cover repeats a pattern. On a strip that can be a short cycle, whose copies do not merge.
        """
        other = type(self)(self.instance, self.budget)
        turn_directions(other.graph)
        if not other.cover() or (its_merging := other._merged()).cycles >= merging.cycles:
            return merging
        self.links.pairs[:] = other.links.pairs
        return its_merging

    def _plant(self, anchors: Array) -> None:
        need_memory(_BYTES_PER_NUMBER * (FIELDS * self.slots + 2 * self.size), "Mending this board", CURE)
        self.mending = Mending(self.links, self.flags, self.random, anchors, self.size)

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
        anchors, sizes = self.mending.lesser_cycles()
        limit = min(self.size, effort)
        if kick:
            anchors, sizes, limit = anchors[:1], sizes[:1], self.size
        self.mending.mend(anchors, sizes, min(effort, _MOST_EFFORT_AT_ONCE), limit, kick, self.budget)
        self.cycles, slot = self.mending.cycles, self.mending.trouble
        if slot == NONE:  # No cycle has a contact. The higher of an anchor's two links is never the hub.
            slot = self.links.pairs[anchors[0]].max()
        self.trouble = node_in(self.graph, np.array([slot]))
        return self.cycles < before

    # Reading the cycles

    def stuck_cycles(self) -> Iterator[Array]:
        """The nodes of every cycle but the largest, smallest first."""
        anchors, sizes = self.mending.lesser_cycles()
        for anchor, size in zip(anchors.tolist(), sizes.tolist(), strict=True):
            nodes = self.links.walk(self.links.first[anchor], anchor, size, self.budget)
            yield nodes[nodes >= 0]  # The hub is no node.

    def smallest_cycle(self, most: int) -> Array:
        """Its nodes; or if it has more than `most`, just the place where mending last failed."""
        if self.mending.lesser_cycles()[1][0] > most:
            return self.trouble
        return next(self.stuck_cycles())

    def order(self) -> Array:
        """The tour, once there is one cycle."""
        return self.order_along(self.links, self.budget)

    def order_along(self, links: Links, budget: Budget) -> Array:
        """The tour that these links make."""
        return links.walk(*self._first_step(links), self.size, budget)

    def _first_step(self, links: Links) -> tuple[int, int]:
        """The slot before the tour's first, and the first."""
        graph, instance = self.graph, self.instance
        if not self.has_hub:
            start = instance.graph.first_node() if instance.start is None else instance.start
            slot = int(slot_of(graph, start))
            return int(links.first[slot]), slot
        if graph.fixed_start != NONE:
            return HUB, graph.fixed_start
        one, other = links.pairs[HUB].tolist()
        if one == graph.fixed_end:
            return HUB, other
        return HUB, one
