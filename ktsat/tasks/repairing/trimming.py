"""Changing a large board until it has a tour, guided by where its cover falls short."""

from __future__ import annotations

from collections import deque

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from ktsat.core.board import Array, Board
from ktsat.core.budget import Budget
from ktsat.core.errors import InputError
from ktsat.core.legacy import changes_colour, landings, moves_from, neighbours_among
from ktsat.core.problem import Problem
from ktsat.solving.stitching.grid import HOLE, HUB, NONE, SQUARE, cell_of, node_of, unlink
from ktsat.solving.stitching.stitcher import FIRST_EFFORT, Stitcher

_NEARBY = 300  # How many squares around a gap are weighed for the change that mends it.
_ROUNDS = 40


def usable_part(problem: Problem, cells: Array, kept: Array) -> tuple[Array, int]:
    """The largest part that a tour could stay within, and the size of the next largest."""
    cells = cells.copy()
    poor = np.flatnonzero(cells & (neighbours_among(problem, cells) < 2 * problem.closed))
    while len(poor):
        cells.flat[poor] = False
        near = np.unique(moves_from(problem, poor)[1])
        near = near[cells.flat[near]]
        table = landings(problem, near)
        poor = near[(cells.flat[table] & (table >= 0)).sum(axis=1) < 2]
    squares = np.flatnonzero(cells)
    if not len(squares):
        return cells, 0
    tails, heads = moves_from(problem, squares)
    joined = cells.flat[heads] & (tails < heads)
    ends = np.searchsorted(squares, tails[joined]), np.searchsorted(squares, heads[joined])
    labels = connected_components(
        csr_array((np.ones(len(ends[0])), ends), (len(squares),) * 2), directed=False
    )[1]
    sizes = np.bincount(labels)
    chosen = labels[np.searchsorted(squares, kept[0]) % len(squares)] if len(kept) else sizes.argmax()
    cells.flat[squares[labels != chosen]] = False
    return cells, 0 if len(kept) else int(np.delete(sizes, chosen).max(initial=0))


class Trimmer(Stitcher):
    """A cover that takes squares away, or adds them, wherever it cannot be completed."""

    def __init__(self, problem: Problem, budget: Budget, kept: Array, adding: bool) -> None:
        super().__init__(problem.instance, budget)
        self.kept, self.adding = kept, adding
        self.cells = problem.board.cells.copy()
        self.whole_grid = problem.replace(board=Board.rectangle(*self.cells.shape))
        self.gaps = self.greatest_cover()

    @property
    def fewest_changes(self) -> int:
        """No change fills more than two gaps. Where the graph has odd cycles, the cover may not be the greatest."""
        return self.wanted(self.gaps) if changes_colour(self.problem) and self.wanted(self.gaps) > 0 else 0

    def trim(self) -> bool:
        reach = {gap: len(self.explore(gap, _NEARBY)[1]) for gap in self.gaps.tolist()}
        pending = deque(sorted(reach, key=reach.__getitem__))  # Local trouble first: the rest may come free.
        spared: list[int] = []
        for _ in range(4 * self.size + 50):
            self.budget.report("changing squares")
            while pending and not self._lacks(pending[0]):
                pending.popleft()
            if not pending or (len(pending) < 20 and self.wanted(self._open([*pending, *spared])) <= 0):
                break
            filled, reached = self.explore(pending[0], _NEARBY)
            if not filled and not (changed := self._add(reached) if self.adding else self._remove(reached)):
                spared.append(pending.popleft())
            elif not filled:
                for node in changed:
                    while self._lacks(node) and self.explore(node, self.size)[0]:
                        pass
                    pending.append(node)
        gaps = self._open([*pending, *spared])
        if self.wanted(gaps) > 0 or self.cells.sum() < 4:
            return False
        self.problem, self.size = self.problem.replace(board=Board(self.cells)), int(self.cells.sum())
        return self.tie_ends(gaps.tolist())

    def _lacks(self, node: int) -> bool:
        return bool(self.grid.kinds[node] == SQUARE and self.links[2 * node + 1] == NONE)

    def _open(self, nodes: list[int]) -> Array:
        return np.array([node for node in set(nodes) if self._lacks(node)], dtype=np.int64)

    def _degrees(self, cells: Array) -> Array:
        table = landings(self.whole_grid, cells)
        return np.asarray((self.cells.flat[table] & (table >= 0)).sum(axis=1))

    def _remove(self, reached: Array) -> list[int]:
        """Any square that the search reached can be made the gap. One at the edge spoils the shape least."""
        cells = cell_of(self.grid, reached)
        cells = cells[~np.isin(cells, self.kept)]
        if not len(cells):
            return []
        cell = int(cells[self._degrees(cells).argmin()])
        node = node_of(self.grid, cell)
        freed = [other for other in self.links[2 * node : 2 * node + 2].tolist() if other > HUB]
        for other in freed:
            unlink(self.links, node, other)
        self.grid.kinds[node], self.cells.flat[cell] = HOLE, False
        return [node, *freed]

    def _add(self, reached: Array) -> list[int]:
        """The hole that most of the needy squares could use."""
        heads = moves_from(self.whole_grid, cell_of(self.grid, reached))[1]
        holes, wanted_by = np.unique(
            heads[~self.cells.flat[heads] & ~np.isin(heads, self.kept)], return_counts=True
        )
        if (
            not len(holes)
            and len(reached) >= _NEARBY
            and len(further := self.explore(int(reached[0]), self.size)[1]) > len(reached)
        ):
            return self._add(further)
        if not len(holes):
            return []
        cell = int(holes[(16 * np.minimum(wanted_by, 2) + self._degrees(holes)).argmax()])
        self.grid.kinds[node_of(self.grid, cell)], self.cells.flat[cell] = SQUARE, True
        self.size += 1
        return [node_of(self.grid, cell)]


def change_until_toured(
    problem: Problem, budget: Budget, kept: Array, adding: bool
) -> tuple[Array | None, int]:
    """A tour of a nearby board if one is found, and a bound on how many squares must change in this way."""
    cells, bound = problem.board.cells, 0
    for turn in range(_ROUNDS):
        runner_up = 0
        if not adding:
            cells, runner_up = usable_part(problem, cells, kept)
        if cells.sum() < 4 or not (adding or cells.flat[kept].all()):
            break
        try:
            trimmer = Trimmer(problem.replace(board=Board(cells), goal=None), budget, kept, adding)
        except InputError:
            break
        if not turn:
            size = len(problem.board)
            bound = (
                min(size - int(cells.sum()) + trimmer.fewest_changes, size - runner_up)
                if not adding
                else trimmer.fewest_changes
            )
        if not trimmer.trim():
            break
        trimmer.merge()
        for _ in trimmer.stalls(FIRST_EFFORT * min(16, 1 + trimmer.size // 25)):
            pass
        if trimmer.cycles == 1:
            return trimmer.tour().cells, bound
        # Deal with the cycles that will not merge, and begin again: that may also level the colours.
        before, cells = cells, cells.copy()
        for stuck in trimmer.stuck_cycles():
            cells.flat[_loosening(trimmer, stuck, 1 + turn // 8 if adding else 1 << turn // 2)] = adding
        if np.array_equal(before, cells):
            break
    return None, bound


def _loosening(trimmer: Trimmer, stuck: Array, count: int) -> Array:
    """Squares of a stuck cycle to remove, or holes to fill."""
    if not trimmer.adding:
        stuck = np.setdiff1d(stuck, trimmer.kept)
        return np.asarray(stuck[np.argsort(trimmer._degrees(stuck), kind="stable")[:count]])
    # Two lanes of holes, each the shortest way to other squares.
    blocked = np.zeros(trimmer.cells.size, dtype=bool)
    blocked[trimmer.kept] = blocked[stuck] = True
    lanes = [np.empty(0, dtype=np.int64)]
    for _ in range(2 * count):
        lanes.append(_lane(trimmer, stuck, blocked))
        blocked[lanes[-1]] = True
    return np.concatenate(lanes)


def _lane(trimmer: Trimmer, stuck: Array, blocked: Array) -> Array:
    seen, layers = blocked.copy(), [(stuck, stuck)]
    while len(layers[-1][0]):
        trimmer.budget.check()
        tails, heads = moves_from(trimmer.whole_grid, layers[-1][0])
        fresh = ~seen[heads]
        if len(layers) > 1 and (arrived := fresh & trimmer.cells.flat[heads]).any():
            lane = [tails[arrived.argmax()]]
            for cells, before in layers[:1:-1]:
                lane.append(before[np.searchsorted(cells, lane[-1])])
            return np.array(lane)
        fresh &= ~trimmer.cells.flat[heads]
        cells, first = np.unique(heads[fresh], return_index=True)
        seen[cells] = True
        layers.append((cells, tails[fresh][first]))
    return np.empty(0, dtype=np.int64)
