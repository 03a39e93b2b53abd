"""One attempt at a large board: runs the loops of this package in slices, under a budget."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ktsat.board import Array
from ktsat.budget import Budget, need_memory
from ktsat.jit import Runner, random_state
from ktsat.problem import Problem
from ktsat.stitching import cover, merge
from ktsat.stitching.alternating import LISTED, new_search
from ktsat.stitching.cycles import plant
from ktsat.stitching.grid import (
    HUB,
    NONE,
    SQUARE,
    cell_of,
    grid_of,
    link,
    neighbour,
    node_of,
    padded_shape,
    unlink,
)
from ktsat.stitching.mend import ANCHORS, CYCLES, TROUBLE, Mending, mend_cycles, thin_anchors
from ktsat.tour import Tour

COMPILE_FROM = 2000  # Squares. Below this, loading numba takes longer than plain Python does.
FIRST_EFFORT = 500
_CURE = "Try a smaller board, or a machine with more memory."


class Stitcher:
    def __init__(self, problem: Problem, budget: Budget) -> None:
        height, width, _, _ = padded_shape(problem)
        need_memory(18 * height * width, "Touring this board", _CURE)
        self.problem, self.budget = problem, budget
        self.size = len(problem.board)
        self.run = Runner(budget, compiled=self.size >= COMPILE_FROM or height * width > 100 * COMPILE_FROM)
        self.slice = 1 << (21 if self.run.compiled else 14)
        self.grid = grid_of(problem)
        self.links = np.zeros(2 * len(self.grid.kinds), dtype=np.int32)
        self.flags = np.zeros(len(self.grid.kinds), dtype=np.uint8)
        self.random = random_state(budget.seed)
        self.has_hub = not problem.closed or problem.end is not None
        fixed = [end for end in (self.grid.fixed_start, self.grid.fixed_end) if end]
        self.free_ends = 2 - len(fixed) if self.has_hub else 0
        for end in fixed:
            link(self.links, HUB, end)
        self.cycles = 0
        self.trouble = np.empty(0, dtype=np.int64)  # Cells at which the last step failed.

    def cover(self) -> bool:
        """Give every square two links, counting those to the hub."""
        grid, links = self.grid, self.links
        self._scatter_links()
        found = np.empty(min(self.slice, len(grid.kinds)), dtype=np.int32)
        gaps = np.concatenate(
            [
                found[: self.run(cover.cover_greedily, grid, links, first, last, found)].copy()
                for first, last in self._slices("covering", len(grid.kinds))
            ]
        )
        hopeless = np.zeros(len(gaps), dtype=np.uint8)
        limit, retries = 32, 0
        while True:
            still = links[2 * gaps + 1] == NONE
            gaps, hopeless = gaps[still], hopeless[still]
            lacking = 1 + (links[2 * gaps] == NONE)
            wanted = (int(lacking.sum()) - self.free_ends) // 2
            if wanted <= 0:
                self._tie_ends(gaps.tolist())
                return True
            retries += limit >= self.size
            if lacking[hopeless == 1].sum() > self.free_ends or retries > 2:
                self.trouble = cell_of(grid, gaps[hopeless == 1] if hopeless.any() else gaps)
                return False
            search, at = new_search(self.flags, self.random, limit), 0
            while at < len(gaps) and wanted:
                self.budget.report("covering")
                at, made = self.run(
                    cover.fill_gaps, grid, links, search, gaps, hopeless, at, limit, wanted, self.slice
                )
                wanted -= made
            limit = min(8 * limit, self.size)

    def merge(self) -> None:
        nodes = len(self.grid.kinds)
        leaders = np.zeros(nodes, dtype=np.int32)
        for first, last in self._slices("finding cycles", nodes):
            self.cycles += self.run(merge.label_cycles, self.links, leaders, first, last)
        for first, last in self._slices("merging cycles", nodes):
            self.cycles = self.run(
                merge.merge_cycles, self.grid, self.links, leaders, first, last, self.cycles
            )
        if self.cycles > 1:
            anchors = [
                first + np.flatnonzero(leaders[first:last] == np.arange(first, last, dtype=np.int32))
                for first, last in self._slices("merging cycles", nodes)
            ]
            del leaders
            self._plant(np.concatenate(anchors)[1:].astype(np.int32))

    def stalls(self, most_effort: int) -> Iterator[int]:
        """Mend with ever more effort, and yield the effort each time that it achieves nothing."""
        effort, kicks = FIRST_EFFORT, 0
        while self.cycles > 1 and effort <= most_effort:
            if self.mend(effort):
                continue
            if self.free_ends and FIRST_EFFORT * 2**kicks < effort and self.cycles <= 8:
                kicks += 1
                self.mend(effort, kick=True)
                continue
            if effort > FIRST_EFFORT:
                yield effort
            effort *= 4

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
        anchors, sizes = self.lesser_cycles()
        if sizes[0] > most:
            return self.trouble
        cells, node = np.empty(sizes[0], dtype=np.int32), int(anchors[0])
        self.run(merge.walk, self.grid, self.links, int(self.links[2 * node]), node, cells)
        return cells[cells >= 0]  # The hub is no cell.

    def lesser_cycles(self) -> tuple[Array, Array]:
        """A node and the size of every cycle but the largest, smallest first."""
        sizes = np.empty(self.cycles, dtype=np.int32)
        self.run(thin_anchors, self.mending, self.flags, sizes)
        order = np.argsort(sizes, kind="stable")[:-1]
        return self.mending.anchors[order], sizes[order]

    def tour(self) -> Tour:
        problem, grid, links = self.problem, self.grid, self.links
        if self.has_hub:
            ends = sorted(links[2 * HUB : 2 * HUB + 2].tolist(), key=lambda end: end == grid.fixed_end)
            previous, node = HUB, grid.fixed_start or ends[0]
        else:
            row, col = problem.start or divmod(int(problem.board.cells.argmax()), grid.cols)
            node = node_of(grid, row * grid.cols + col)
            previous = int(links[2 * node])
        cells = np.empty(self.size, dtype=np.int32)
        for first, last in self._slices("reading the tour", self.size):
            previous, node = self.run(merge.walk, grid, links, previous, node, cells[first:last])
        return Tour(problem, cells)

    def _slices(self, stage: str, total: int) -> Iterator[tuple[int, int]]:
        for first in range(0, total, self.slice):
            self.budget.report(stage, first, total)
            yield first, min(first + self.slice, total)

    def _scatter_links(self) -> None:
        """The greedy cover has no chance in it, so a seed other than 0 lays a few links at random first."""
        if self.budget.seed:
            random = np.random.default_rng(self.random)
            for node in random.integers(len(self.grid.kinds), size=min(self.size // 2, 64)).tolist():
                if self.grid.kinds[node] == SQUARE and self.links[2 * node] == NONE:
                    other = int(neighbour(self.grid, node, int(random.integers(len(self.grid.offsets)))))
                    if other and self.links[2 * other] == NONE:
                        link(self.links, node, other)

    def _tie_ends(self, ends: list[int]) -> None:
        """Join the hub to the squares that lack a move, or make two such squares."""
        links = self.links
        if self.free_ends == 2 and len(ends) < 2:
            if ends:
                # A square with no links at all takes one from a neighbour.
                around = (neighbour(self.grid, ends[0], way) for way in range(len(self.grid.offsets)))
                node = int(max(around))
                ends.append(int(links[2 * node]))
                unlink(links, node, ends[1])
                link(links, node, ends[0])
            else:
                node = int(np.argmax(links != NONE)) // 2
                ends = [node, int(links[2 * node])]
                unlink(links, *ends)
        for end in ends:
            link(links, HUB, end)

    def _plant(self, anchors: Array) -> None:
        nodes = len(self.grid.kinds)
        need_memory(16 * nodes + 8 * self.size, "Mending this board", _CURE)
        listed, contacts = (np.empty(self.size + 2, dtype=np.int32) for _ in range(2))
        self.mending = Mending(
            np.zeros(4 * nodes, dtype=np.int32), listed, contacts, np.zeros(3, dtype=np.int64)
        )
        self.run(plant, self.mending.tree, self.links, anchors, contacts)
        listed[: len(anchors)] = anchors
        self.flags[anchors] |= LISTED
        self.mending.counts[[ANCHORS, CYCLES]] = len(anchors)
