"""Runs the loops that merge and mend a cover, in slices and under a budget."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ktsat.core.board import Array
from ktsat.core.budget import Budget
from ktsat.core.memory import need_memory
from ktsat.core.problem import Problem
from ktsat.core.tour import Tour
from ktsat.solving.stitching import merge
from ktsat.solving.stitching.alternating import LISTED, new_search
from ktsat.solving.stitching.covering import CURE, Cover
from ktsat.solving.stitching.cycles import plant
from ktsat.solving.stitching.grid import (
    HUB,
    cell_of,
    node_of,
)
from ktsat.solving.stitching.mend import ANCHORS, CYCLES, TROUBLE, Mending, mend_cycles, thin_anchors

FIRST_EFFORT = 500


class Stitcher(Cover):
    """A cover on its way to being one cycle."""

    cycles = 0

    @classmethod
    def holding(cls, problem: Problem, cells: Array, budget: Budget) -> Stitcher:
        """One whose links are a finished tour, ready to be reworked."""
        stitcher = cls(problem.instance, budget)
        ring = node_of(stitcher.grid, cells.astype(np.int32))
        ring = np.append(np.int32(HUB), ring) if stitcher.has_hub else ring
        stitcher.links[2 * ring], stitcher.links[2 * ring + 1] = np.roll(ring, 1), np.roll(ring, -1)
        stitcher.cycles = 1
        stitcher._plant(ring[:1].copy())
        return stitcher

    def merge(self) -> None:
        nodes = len(self.grid.kinds)
        leaders = np.zeros(nodes, dtype=np.int32)
        for first, last in self.slices("finding cycles", nodes):
            self.cycles += self.run(merge.label_cycles, self.links, leaders, first, last)
        for first, last in self.slices("merging cycles", nodes):
            self.cycles = self.run(
                merge.merge_cycles, self.grid, self.links, leaders, first, last, self.cycles
            )
        if self.cycles > 1:
            anchors = [
                first + np.flatnonzero(leaders[first:last] == np.arange(first, last, dtype=np.int32))
                for first, last in self.slices("merging cycles", nodes)
            ]
            del leaders
            self._plant(np.concatenate(anchors)[1:].astype(np.int32))

    def stalls(self, most_effort: int) -> Iterator[int]:
        """Mend with ever more effort, and yield the effort each time that it achieves nothing."""
        effort, kicks, fruitless = FIRST_EFFORT, 0, False
        while self.cycles > 1 and effort <= most_effort:
            before = self.cycles
            self.mend(effort)
            stuck = self.cycles == before
            if stuck and self.free_ends and FIRST_EFFORT * 2**kicks < effort and self.cycles <= 8:
                kicks += 1
                self.mend(effort, kick=True)
                while self.cycles > 1 and self.mend(FIRST_EFFORT):
                    pass
                continue
            while self.cycles > before and self.mend(FIRST_EFFORT):
                pass
            if self.cycles < before:
                fruitless = False
                continue
            if fruitless:
                yield effort
                if self.cycles < before:  # The caller has joined some.
                    continue
            effort, fruitless = 4 * effort, True

    def mend(self, effort: int, *, kick: bool = False) -> bool:
        """Give every cycle but the largest one try. Say whether there are fewer afterwards."""
        before = self.cycles
        anchors, sizes = self.lesser_cycles()
        if kick:
            anchors, sizes = anchors[:1], sizes[:1]
        limit = self.size if kick else min(self.size, effort)
        search, at = new_search(self.flags, self.random, limit), 0
        while at < len(anchors) and self.cycles > 1:
            self.budget.report(f"mending: {self.cycles:,} cycles left")
            arguments = (
                self.mending,
                anchors,
                sizes,
                at,
                min(effort, self.slice),
                limit,
                kick,
                self.slice // 4,
            )
            at = self.run(mend_cycles, self.grid, self.links, search, *arguments)
            self.cycles = int(self.mending.counts[CYCLES])
        node = self.mending.counts[TROUBLE] or max(self.links[2 * anchors[0] : 2 * anchors[0] + 2])
        self.trouble = cell_of(self.grid, np.array([node]))
        return self.cycles < before

    def smallest_cycle(self, most: int) -> Array:
        """Its cells; or if it has more than `most`, just the place where mending last failed."""
        return self.trouble if self.lesser_cycles()[1][0] > most else next(self.stuck_cycles())

    def stuck_cycles(self) -> Iterator[Array]:
        for node, size in zip(*(each.tolist() for each in self.lesser_cycles()), strict=True):
            cells = np.empty(size, dtype=np.int32)
            self.run(merge.walk, self.grid, self.links, int(self.links[2 * node]), node, cells)
            yield cells[cells >= 0]  # The hub is no cell.

    def lesser_cycles(self) -> tuple[Array, Array]:
        """A node and the size of every cycle but the largest, smallest first."""
        sizes = np.empty(self.cycles, dtype=np.int32)
        self.run(thin_anchors, self.mending, self.flags, sizes)
        order = np.argsort(sizes, kind="stable")[:-1]
        return self.mending.anchors[order], sizes[order]

    def order(self) -> Array:
        return self.tour().cells

    def tour(self, links: Array | None = None, budget: Budget | None = None) -> Tour:
        problem, grid, links = self.problem, self.grid, self.links if links is None else links
        if self.has_hub:
            ends = sorted(links[2 * HUB : 2 * HUB + 2].tolist(), key=lambda end: end == grid.fixed_end)
            previous, node = HUB, grid.fixed_start or ends[0]
        else:
            row, col = problem.start or divmod(int(problem.board.cells.argmax()), grid.cols)
            node = node_of(grid, row * grid.cols + col)
            previous = int(links[2 * node])
        cells = np.empty(self.size, dtype=np.int32)
        for first, last in self.slices("reading the tour", self.size, budget):
            previous, node = self.run(merge.walk, grid, links, previous, node, cells[first:last])
        return Tour(problem, cells)

    def _plant(self, anchors: Array) -> None:
        nodes = len(self.grid.kinds)
        need_memory(16 * nodes + 8 * self.size, "Mending this board", CURE)
        listed, contacts = (np.empty(self.size + 2, dtype=np.int32) for _ in range(2))
        self.mending = Mending(
            np.zeros(4 * nodes, dtype=np.int32), listed, contacts, np.zeros(3, dtype=np.int64)
        )
        self.run(plant, self.mending.tree, self.links, anchors, contacts)
        listed[: len(anchors)] = anchors
        self.flags[anchors] |= LISTED
        self.mending.counts[[ANCHORS, CYCLES]] = len(anchors)
