"""Changing a large board until it has a tour, guided by where its 2-factor falls short.

A gap that no alternating path can fill shows a set of squares with too few neighbours. Taking one of them
away, or filling a hole beside them, eases that. Once there is a 2-factor, it is patched as usual. If some cycles
will not merge, squares are changed there too, and all begins again.

`cells` is an array like a move graph's `present`. Nodes keep their numbers through every change.
"""

from __future__ import annotations

from collections import deque
from dataclasses import replace
from typing import Any

import numpy as np

from ktsat.core.board import Array, Board
from ktsat.core.graph import MoveGraph
from ktsat.core.instance import Instance
from ktsat.core.problem import Problem, on_board
from ktsat.runtime.budget import Budget
from ktsat.runtime.errors import InputError
from ktsat.solver.patching.patcher import FEWEST_NODES, FIRST_EFFORT, Patcher
from ktsat.solver.proofs.obvious import clashing_moves
from ktsat.solver.two_factor.slot_graph import HOLE, HUB, NONE, SQUARE, node_in, slot_of
from ktsat.solver.two_factor.two_factor import TwoFactor
from ktsat.verbs.optimize.orbits import SINGLE_CELLS, Orbits

_ROUNDS = 40
_FEW_CHOSEN = 50  # For over one cell in so many, a pass over all is quicker.
_NEARBY = 300  # How many squares around a gap are weighed for the change that mends it.
_FEW_PENDING = 20  # Below this, it is cheap to count whether the 2-factor is already complete.
_WANTED_WEIGHT = 16  # A second needy square beside a hole counts for as much as so many other neighbours.


def on_cells(problem: Problem, cells: Array, **changes: Any) -> Problem:
    """The same question on these cells. A graph numbers its nodes afresh, in the same order."""
    board = problem.board
    if isinstance(board, Board):
        return on_board(problem, Board(cells.reshape(board.cells.shape)), **changes)
    return on_board(problem, board.without(problem.graph.names(np.flatnonzero(~cells))), **changes)


def change_until_toured(
    problem: Problem, budget: Budget, kept: Array, adding: bool, orbits: Orbits = SINGLE_CELLS
) -> tuple[Array | None, int]:
    """A tour of a nearby board if one is found, and a bound on how many squares must change in this way."""
    cells = problem.graph.present
    frame = on_cells(problem, np.ones_like(cells)).graph if adding else problem.graph
    bound = 0
    for turn in range(_ROUNDS):
        runner_up = 0
        if not adding:
            cells, runner_up = usable_part(problem, cells, kept, budget)
            if not cells[kept].all():
                break
            if orbits and not orbits.are_whole(np.flatnonzero(problem.graph.present & ~cells)):
                break
        if cells.sum() < FEWEST_NODES:
            break
        try:
            rules = on_cells(problem, cells).rules
        except InputError:
            break
        changed = replace(problem.instance, graph=_only(frame, cells), rules=rules, goal=None)
        if clashing_moves(changed, budget):
            break
        trimmer = Trimmer(changed, frame, budget, kept, adding, orbits)
        if turn == 0:
            bound = trimmer.fewest_changes
            if not adding:
                # A tour stays within this part, or within another that is no larger than the runner-up.
                size = len(problem.board)
                bound = min(size - int(cells.sum()) + bound, size - runner_up)
        if not trimmer.trim():
            break
        patcher = Patcher(trimmer, may_start_again=False)
        # Changing squares is cheaper than more.
        patcher.mend_up_to(FIRST_EFFORT * min(16, 1 + trimmer.size // 25))
        if patcher.cycles == 1:
            return patcher.tour(), bound
        # Deal with the cycles that will not merge, and begin again: that may also level the colours.
        loosened = _loosened(trimmer, patcher, cells, turn)
        if np.array_equal(loosened, cells):
            break
        cells = loosened
    return None, bound


def _only(frame: MoveGraph, cells: Array) -> MoveGraph:
    return frame.without(np.flatnonzero(frame.present & ~cells))


def usable_part(problem: Problem, cells: Array, kept: Array, budget: Budget) -> tuple[Array, int]:
    """The part that a tour could stay within, and the size of the largest other that it might choose.

    That is the part with the first kept square, or else the largest.
    """
    cells = cells.copy()
    if problem.closed:
        _remove_dead_ends(problem.graph, cells, budget)
    squares = np.flatnonzero(cells)
    if len(squares) == 0:
        return cells, 0
    parts = problem.graph.components(cells, budget)
    if len(kept) > 0:
        # If the kept square is gone, any part will do: the caller gives up.
        chosen = parts[np.searchsorted(squares, kept[0]) % len(squares)]
        runner_up = 0
    else:
        sizes = np.bincount(parts)
        chosen = sizes.argmax()
        runner_up = int(np.delete(sizes, chosen).max(initial=0))
    cells[squares[parts != chosen]] = False
    return cells, runner_up


def _remove_dead_ends(graph: MoveGraph, cells: Array, budget: Budget) -> None:
    """Take away the squares with fewer than two neighbours, until there are none."""
    dead_ends = np.flatnonzero(cells & (graph.neighbour_counts(cells) < 2))
    while len(dead_ends) > 0:
        budget.check()
        cells[dead_ends] = False
        near = np.unique(graph.moves_from(dead_ends).heads)
        near = near[cells[near]]
        dead_ends = near[_degrees(graph, cells, near) < 2]


def _degrees(graph: MoveGraph, cells: Array, chosen: Array) -> Array:
    """For each chosen cell, how many of its neighbours are true in `cells`."""
    if _FEW_CHOSEN * len(chosen) > graph.span:
        return np.asarray(graph.neighbour_counts(cells)[chosen])
    distinct, places = np.unique(chosen, return_inverse=True)
    tails, heads = graph.moves_from(distinct)
    return np.bincount(np.searchsorted(distinct, tails[cells[heads]]), minlength=len(distinct))[places]


class Trimmer(TwoFactor):
    """A 2-factor that takes squares away, or adds them, wherever it cannot be completed."""

    def __init__(
        self, instance: Instance, frame: MoveGraph, budget: Budget, kept: Array, adding: bool, orbits: Orbits
    ) -> None:
        super().__init__(instance, budget)
        self.kept = kept  # The cells that must stay as they are.
        self.adding = adding
        self.orbits = orbits  # A cell changes together with its images.
        self.cells = instance.graph.present.copy()
        self.frame = frame  # It has every cell that may become a square.
        self.gaps = self.maximize()

    @property
    def fewest_changes(self) -> int:
        """No change fills more than two gaps."""
        if not self.instance.graph.changes_colour:
            return 0  # Where the graph has odd cycles, the 2-factor may not be the greatest.
        return max(0, self.wanted(self.gaps))

    def trim(self) -> bool:
        """Change squares until the 2-factor is complete. Say whether that worked."""
        gaps = self._change_at_gaps()
        if self.wanted(gaps) > 0 or self.cells.sum() < FEWEST_NODES:
            return False
        self.instance = replace(self.instance, graph=_only(self.frame, self.cells))
        self.size = self.instance.size
        return self.tie_ends(gaps)

    def _change_at_gaps(self) -> Array:
        """Fill each gap, by a search or else by a change. Return those that are left."""
        # Local trouble first: the rest may come free.
        reach = {gap: len(self.explore(gap, _NEARBY)[1]) for gap in self.gaps.tolist()}
        pending = deque(sorted(reach, key=lambda gap: reach[gap]))
        spared: list[int] = []  # Gaps at which nothing may change.
        most_steps = 4 * self.size + 50  # A change can open new gaps, so there must be a stop.
        for _ in range(most_steps):
            self.budget.report("changing squares")
            while pending and not self._is_gap(pending[0]):
                pending.popleft()
            if not pending:
                break
            wanted = _FEW_PENDING
            if len(pending) < _FEW_PENDING:
                wanted = self.wanted(self._gaps_among([*pending, *spared]))
            if wanted <= 0:
                break
            filled, reached = self.explore(pending[0], _NEARBY)
            if filled:
                continue
            if wanted < self.orbits.largest:  # Only a cell on an axis may do, however far off.
                filled, reached = self.explore(pending[0], self.size)
                if filled:
                    continue
            changed = self._add(reached, wanted) if self.adding else self._remove(reached, wanted)
            if not changed:
                spared.append(pending.popleft())
            for slot in changed:
                self._fill_from_afar(slot)
                pending.append(slot)
        return self._gaps_among([*pending, *spared])

    def _is_gap(self, slot: int) -> bool:
        return bool(self.graph.is_square(slot) and self.links.second[slot] == NONE)

    def _gaps_among(self, slots: list[int]) -> Array:
        return np.array([slot for slot in set(slots) if self._is_gap(slot)], dtype=np.int64)

    def _fill_from_afar(self, slot: int) -> None:
        filled = True
        while filled and self._is_gap(slot):
            filled, _ = self.explore(slot, self.size)

    def degrees(self, cells: Array) -> Array:
        """How many squares are a move from each cell, on the board as it has been changed."""
        return _degrees(self.frame, self.cells, cells)

    def _not_too_many(self, cells: Array, wanted: int) -> Array:
        """A mask of the cells whose orbits change no more than is wanted; or if there is none, the fewest."""
        sizes = self.orbits.sizes(cells)
        return np.asarray(sizes <= max(wanted, sizes.min()))

    def _remove(self, reached: Array, wanted: int) -> list[int]:
        """Take away a square that the search reached. Return the slots whose links have changed."""
        cells = node_in(self.graph, reached)
        cells = cells[~np.isin(cells, self.kept)]
        if len(cells) == 0:
            return []
        cells = cells[self._not_too_many(cells, wanted)]
        changed = []
        # Any of them can be made the gap. One at the edge spoils the shape least.
        for cell in self.orbits.of(cells[[self.degrees(cells).argmin()]]).tolist():
            slot = slot_of(self.graph, cell)
            freed = [other for other in self.links.pairs[slot].tolist() if other > HUB]
            for other in freed:
                self.links.unlink(slot, other)
            self.graph.kinds[slot] = HOLE
            self.cells[cell] = False
            changed += [slot, *freed]
        return changed

    def _add(self, reached: Array, wanted: int) -> list[int]:
        """Fill a hole that the squares which the search reached could use. Return the new slots."""
        heads = self.frame.moves_from(node_in(self.graph, reached)).heads
        may_be_filled = ~self.cells[heads] & ~np.isin(heads, self.kept)
        holes, wanted_by = np.unique(heads[may_be_filled], return_counts=True)
        if len(holes) == 0:
            return self._add_further_off(reached, wanted)
        merit = _WANTED_WEIGHT * np.minimum(wanted_by, 2) + self.degrees(holes)
        cells = self.orbits.of(holes[[(merit * self._not_too_many(holes, wanted)).argmax()]])
        slots = [slot_of(self.graph, cell) for cell in cells.tolist()]
        for slot in slots:
            self.graph.kinds[slot] = SQUARE
        self.cells[cells] = True
        self.size += len(cells)
        return slots

    def _add_further_off(self, reached: Array, wanted: int) -> list[int]:
        if len(reached) < _NEARBY:
            return []
        _, further = self.explore(int(reached[0]), self.size)
        if len(further) <= len(reached):
            return []
        return self._add(further, wanted)


def _loosened(trimmer: Trimmer, patcher: Patcher, cells: Array, turn: int) -> Array:
    """The cells, with changes at each stuck cycle. Later turns change more."""
    cells = cells.copy()
    for stuck in patcher.stuck_cycles():
        trimmer.budget.check()
        if trimmer.adding:
            cells[trimmer.orbits.of(_lanes(trimmer, stuck, pairs=1 + turn // 8))] = True
        else:
            cells[trimmer.orbits.of(_least_connected(trimmer, stuck, count=2 ** (turn // 2)))] = False
    return cells


def _least_connected(trimmer: Trimmer, stuck: Array, count: int) -> Array:
    removable = np.sort(stuck[~np.isin(stuck, trimmer.kept)])
    degrees = trimmer.degrees(removable)
    return np.asarray(removable[np.argsort(degrees, kind="stable")[:count]])


def _lanes(trimmer: Trimmer, stuck: Array, pairs: int) -> Array:
    """Holes that lead from a stuck cycle to other squares. A tour needs one lane in and one out."""
    blocked = np.zeros(trimmer.cells.size, dtype=bool)
    blocked[trimmer.kept] = True
    blocked[stuck] = True
    beside = np.unique(trimmer.frame.moves_from(stuck).heads)
    lanes: list[int] = []
    for _ in range(2 * pairs):
        holes, squares = ~trimmer.cells & ~blocked, trimmer.cells & ~blocked
        lane = trimmer.frame.shortest_way(beside[holes[beside]], squares, holes, trimmer.budget)[1:]
        blocked[lane] = True
        lanes += lane
    return np.array(lanes, dtype=np.int64)
