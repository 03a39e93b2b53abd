"""Runs the loops that cover a board, in slices and under a budget."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ktsat.core.board import Array
from ktsat.core.budget import Budget
from ktsat.core.instance import Instance
from ktsat.core.legacy import changes_colour, moves_from, problem_of
from ktsat.core.memory import need_memory
from ktsat.solving.jit import Runner, random_state
from ktsat.solving.stitching import cover, flow
from ktsat.solving.stitching.alternating import new_search
from ktsat.solving.stitching.grid import (
    HUB,
    NONE,
    SQUARE,
    cell_of,
    colour,
    grid_of,
    link,
    neighbour,
    node_of,
    padded_shape,
    unlink,
)
from ktsat.solving.thresholds import COMPILE_FROM

CURE = "Try a smaller board, or a machine with more memory."


class Cover:
    """The links on a board, from none to two at every square."""

    def __init__(self, instance: Instance, budget: Budget) -> None:
        problem = problem_of(instance)
        height, width, _, _ = padded_shape(problem)
        need_memory(18 * height * width, "Touring this board", CURE)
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
        self.trouble = np.empty(0, dtype=np.int64)  # Cells at which the last step failed.

    def cover(self) -> bool:
        """Give every square two links, counting those to the hub."""
        gaps = self.greatest_cover(give_up=True)
        return self.wanted(gaps) <= 0 and self.tie_ends(gaps.tolist())

    def greatest_cover(self, give_up: bool = False) -> Array:
        """Lay as many links as can be, or give up once some square is hopeless. Return the gaps."""
        self._scatter_links()
        found = np.empty(min(self.slice, len(self.grid.kinds)), dtype=np.int32)
        gaps = np.concatenate(
            [
                found[: self.run(cover.cover_greedily, self.grid, self.links, first, last, found)].copy()
                for first, last in self.slices("covering", len(self.grid.kinds))
            ]
        )
        hopeless = np.zeros(len(gaps), dtype=np.uint8)
        for method, limit in self._ways_to_fill():
            still = self._lacking(gaps) > 0
            gaps, hopeless = gaps[still], hopeless[still]
            if self.wanted(gaps) <= 0 or (
                give_up and self._lacking(gaps[hopeless == 1]).sum() > self.free_ends
            ):
                break
            many = len(gaps) > 4
            if method == "aim far" and many and len(gaps) * limit > 3 * self.size:
                continue  # So many long searches would cost more than the flow.
            if method != "flow":
                self._fill(gaps, hopeless, min(limit, self.size), method != "search")
            elif many:
                gaps = self._flow(gaps)
                hopeless = np.zeros(len(gaps), dtype=np.uint8)
        self._hopeless = gaps[hopeless == 1]
        self.trouble = cell_of(self.grid, self._hopeless if hopeless.any() else gaps)
        return np.asarray(gaps[self._lacking(gaps) > 0])

    def explore(self, gap: int, limit: int) -> tuple[bool, Array]:
        """Try to give one square one more link. Say whether that worked, and if not, which nodes were reached."""
        search = new_search(self.flags, self.random, limit)
        arguments = (
            search,
            np.array([gap], dtype=np.int32),
            np.zeros(1, dtype=np.uint8),
            0,
            limit,
            False,
            1,
            1,
        )
        _, made = self.run(cover.fill_gaps, self.grid, self.links, *arguments)
        return made > 0, search.queue[: 0 if made else 3 * search.work[0] : 3].copy()

    def shortage(self) -> tuple[Array, Array]:
        """After `cover` has failed: cells that cannot all get two moves, and those that they compete for."""
        reached = [self.explore(gap, self.size)[1] for gap in self._hopeless[: self.free_ends + 1]]
        needy = cell_of(self.grid, np.unique(np.concatenate([self._hopeless[:0], *reached])))
        tails, heads = moves_from(self.problem, needy)
        linked = self.links.reshape(-1, 2)[node_of(self.grid, tails)] == node_of(self.grid, heads)[:, None]
        return needy, np.unique(heads[~linked.any(axis=1)])

    def _ways_to_fill(self) -> Iterator[tuple[str, int]]:
        """Cheap and local first, which also finds a local shortage at once."""
        yield from (("search", 24), ("search", 200))
        if changes_colour(self.problem):
            yield from (
                ("aim", 1600),
                ("search", 1600),
                ("aim far", min(12_800, self.size // 64)),
                ("aim far", self.size // 8),
                ("flow", 0),
                ("aim", self.size // 8),
            )
        limit = 1600
        while limit < self.size:
            yield "search", limit
            limit *= 8
        # Where the graph has odd cycles, a search can miss a path that the next one finds.
        yield from [("search", self.size)] * 3

    def _lacking(self, nodes: Array) -> Array:
        return np.asarray((self.links.reshape(-1, 2)[nodes] == NONE).sum(axis=1))

    def wanted(self, gaps: Array) -> int:
        """How many more moves the cover needs."""
        return (int(self._lacking(gaps).sum()) - self.free_ends) // 2

    def _fill(self, gaps: Array, hopeless: Array, limit: int, aimed: bool) -> None:
        search, at, wanted = new_search(self.flags, self.random, limit), 0, self.wanted(gaps)
        while at < len(gaps) and wanted:
            self.budget.report("covering")
            arguments = (search, gaps, hopeless, at, limit, aimed, wanted, self.slice)
            at, made = self.run(cover.fill_gaps, self.grid, self.links, *arguments)
            wanted -= made

    def _flow(self, gaps: Array) -> Array:
        """Pair off all but the last few gaps, and return those."""
        grid, links, wanted = self.grid, self.links, self.wanted(gaps)
        light = colour(grid, gaps) == 0
        movers, targets = sorted((gaps[light], gaps[~light]), key=len)
        movers = np.repeat(movers, self._lacking(movers))
        queue, nearness = (np.empty(size, dtype=np.int32) for size in (self.size, len(grid.kinds)))
        stride = min(self.slice, 1 + self.size // 32)  # The measuring stops once it has reached every mover.
        for _ in range(100):
            targets = targets[self._lacking(targets) > 0]
            if len(movers) <= 2 or not wanted:
                break
            nearness.fill(0)
            at, size = 0, len(targets)
            queue[:size], nearness[targets] = targets, flow.NEAREST
            while at < size and not nearness[movers].all():
                self.budget.report("covering")
                at, size = self.run(flow.measure, grid, links, nearness, queue, at, size, stride)
            if np.count_nonzero(nearness[movers]) <= 2:
                break
            for first, last in self.slices("covering", self.size // 3):
                count, made = self.run(
                    flow.push, grid, links, nearness, movers, len(movers), wanted, last - first
                )
                movers, wanted = movers[:count], wanted - made
        return np.union1d(movers, targets)

    def slices(self, stage: str, total: int, budget: Budget | None = None) -> Iterator[tuple[int, int]]:
        for first in range(0, total, self.slice):
            (budget or self.budget).report(stage, first, total)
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

    def tie_ends(self, ends: list[int]) -> bool:
        """Join the hub to the squares that lack a move, or make two such squares."""
        links = self.links
        if self.free_ends == 2 and len(ends) < 2:
            if ends:
                # A square with no links at all takes one from a neighbour.
                around = (neighbour(self.grid, ends[0], way) for way in range(len(self.grid.offsets)))
                if (node := int(max(around))) == NONE:
                    return False
                ends.append(int(links[2 * node]))
                unlink(links, node, ends[1])
                link(links, node, ends[0])
            else:
                node = int(np.argmax(links != NONE)) // 2
                ends = [node, int(links[2 * node])]
                unlink(links, *ends)
        for end in ends:
            link(links, HUB, end)
        return True
