"""The search for a repair of one kind, in one frame.

A repair is a path over the cells that may be squares: what it misses is removed, and the holes that it
visits are added. So this is a contest like those of `optimize`, whose cost is the number of changes.
"""

from __future__ import annotations

import math
import random
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ktsat.core.board import Array, Board
from ktsat.core.choices import Change, Goal
from ktsat.core.graph import LIGHT, Name
from ktsat.core.problem import Problem
from ktsat.runtime.budget import Budget
from ktsat.verbs.optimize.contest import MINIMISE, Contest
from ktsat.verbs.optimize.long_paths import deep_path, widen
from ktsat.verbs.optimize.orbits import Orbits
from ktsat.verbs.optimize.trimmer import change_until_toured, on_cells
from ktsat.verbs.repair.bridges import bridged_boards

if TYPE_CHECKING:
    from ktsat.solver.cpsat.model import TourModel

EXACT_UP_TO = 400  # Cells that may be squares.
WORK_TO_PROVE = 5.0  # CP-SAT's deterministic seconds, for a proof that the repair in hand is the smallest.
_MOST_WINDOWS = 40


class Keep(NamedTuple):
    """What a repair must leave as it is."""

    cells: Sequence[Name] = ()
    symmetry: bool = False


class Search:
    """Its `contest` holds the best repair so far, if that changes fewer squares than `to_beat`."""

    def __init__(
        self, problem: Problem, budget: Budget, change: Change, keep: Keep, to_beat: float = math.inf
    ) -> None:
        self.problem, self.budget, self.change = problem, budget, change
        graph = problem.graph
        self.orbits = Orbits(graph.motions() if keep.symmetry else ())
        kept = self.orbits.of(
            np.append(graph.nodes_named(keep.cells), problem.instance.needed_nodes()).astype(int)
        )
        if self.orbits and change is not Change.REMOVE:
            kept = np.append(kept, self.orbits.cut_by_the_frame(np.flatnonzero(~graph.present)))
        self.keep = list(graph.names(kept))
        widest = self._widest().replace(goal=Goal.LONGEST)
        self.contest = Contest(widest, budget, MINIMISE, self._changes, 0)
        self.contest.cost = to_beat
        self._has_bridged = False
        self.bound_anywhere = 0  # It holds in any frame.

    def _widest(self) -> Problem:
        """The question on all the cells that may be squares."""
        problem, graph = self.problem, self.problem.graph
        starts_where_it_ends = graph.size == 1 and problem.end is not None
        if self.change is Change.REMOVE or starts_where_it_ends:
            return problem
        cells, kept = np.ones_like(graph.present), graph.nodes_named(self.keep)
        cells[kept] = graph.present[kept]
        return on_cells(problem, cells)

    def _changes(self, order: Array) -> float:
        """How many squares this path misses, and how many holes it visits. One that spoils a symmetry is no repair."""
        if not self.orbits.are_whole(order):
            return math.inf
        kept = int(np.count_nonzero(self.problem.graph.present[order]))
        return (len(self.problem.board) - kept) + (len(order) - kept)

    @property
    def is_small(self) -> bool:
        return len(self.contest.problem.board) <= EXACT_UP_TO

    def by_the_cover(self) -> None:
        """Quick at any size."""
        if not self.problem.instance.is_plain:
            return
        contest = self.contest
        if self.change is not Change.ADD:
            order, fewest = self._toured(self.problem, adding=False)
            contest.offer(order)
            if self.change is Change.REMOVE:
                contest.raise_bound(fewest)
        if self.change is not Change.REMOVE:
            self.over_bridges()
            # This bound comes from the 2-factor alone, and holds for any change.
            order, self.bound_anywhere = self._toured(self.problem, adding=True)
            contest.offer(order)
            contest.raise_bound(self.bound_anywhere)

    def _toured(self, problem: Problem, adding: bool) -> tuple[Array | None, int]:
        kept = problem.graph.nodes_named(self.keep)
        is_square = problem.graph.present[kept]
        return change_until_toured(
            problem, self.budget, kept[~is_square if adding else is_square], adding, self.orbits
        )

    def over_bridges(self) -> None:
        """Join the pieces of a board first, and then mend what is left."""
        contest, may_remove = self.contest, self.change is Change.EITHER
        if contest.settled or self.is_small or not self.problem.instance.is_plain or self._has_bridged:
            return
        self._has_bridged = True
        kept = self.problem.graph.nodes_named(self.keep)
        for cells in bridged_boards(self.problem, contest.problem.graph, kept, may_remove, self.budget):
            cells[self.orbits.of(np.flatnonzero(cells))] = True
            if self._changes(np.flatnonzero(cells)) >= contest.cost:
                continue
            joined = on_cells(self.problem, cells)
            order, _ = self._toured(joined, adding=True)
            if order is None and may_remove:
                order, _ = self._toured(joined, adding=False)
            contest.offer(order)

    def thoroughly(self) -> None:
        """Improve on what the 2-factor gave. Without a repair in hand, go on until the time is up."""
        contest, budget = self.contest, self.budget
        is_far_off = contest.tour is None
        if is_far_off and not isinstance(self.problem.board, Board):
            path = deep_path(contest.problem.instance, budget)
            if path is not None and np.isin(self.problem.graph.nodes_named(self.keep), path).all():
                contest.offer(path)
        if contest.settled:
            return
        if is_far_off or self.is_small:
            is_limited = contest.tour is not None and budget.time_limit is None
            self.exactly(WORK_TO_PROVE if is_limited else None)
        elif self.change is Change.REMOVE and not self.orbits:
            windows = min(_MOST_WINDOWS, 2 * (contest.value - contest.bound))
            widen(contest, random.Random(budget.seed), windows, self.keep)

    def near(self, moves: int) -> Array:
        """Which cells are within so many moves of a square."""
        cells = self.problem.graph.present.copy()
        for _ in range(moves):
            cells |= self.contest.problem.graph.neighbour_counts(cells) > 0
        return np.asarray(cells & self.contest.problem.graph.present)

    def _can_be_joined(self, among: Array) -> bool:
        """Whether moves among those cells join all the squares that must stay. CP-SAT is slow to see that."""
        graph = self.problem.graph
        must_stay = graph.present.copy()
        if self.change is not Change.ADD:
            must_stay &= np.isin(np.arange(must_stay.size), graph.nodes_named(self.keep))
        parts = self.contest.problem.graph.components(among, self.budget)
        return len(np.unique(parts[must_stay[among]])) <= 1

    def exactly(self, work: float | None, among: Array | None = None) -> None:
        """Ask CP-SAT, for so many deterministic seconds. The bound then holds only `among` those cells."""
        from ktsat.solver.cpsat.model import TourModel

        contest, graph = self.contest, self.problem.graph
        if contest.settled:
            return
        if among is not None and not self._can_be_joined(among):
            contest.raise_bound(math.inf)
            return
        allowed = contest.problem if among is None else on_cells(contest.problem, among)
        model = TourModel(allowed.instance, self.budget)
        changes: list[Any] = []
        keep = set(self.keep)
        for node, visited in model.visits.items():
            if not graph.present[node]:
                changes.append(visited)
                continue
            changes.append(1 - visited)
            if self.change is Change.ADD or graph.name(node) in keep:
                model.cp_model.add_bool_or([visited])
        if self.orbits:
            self._tie_orbits(model)
        parameters: dict[str, float] = {"linearization_level": 2}
        if work is not None:
            parameters["max_deterministic_time"] = work
        contest.ask_cp_sat(model, sum(changes), self.budget, parameters)
        self.budget.check()

    def _tie_orbits(self, model: TourModel) -> None:
        visits, graph = model.visits, model.graph
        for cell, *images in self.orbits.images(np.array(list(visits))).T.tolist():
            for image in images:
                model.cp_model.add(visits[cell] == visits.get(image, 0))
        # Whole orbits may never level the colours, which CP-SAT sees only from this sum.
        if graph.changes_colour:
            surplus = sum(
                visited if graph.colour(node) == LIGHT else -visited for node, visited in visits.items()
            )
            slack = 0 if self.problem.closed else 1
            model.cp_model.add_linear_constraint(surplus, -slack, slack)
