"""`repair`: the nearest board that has a tour.

A repair is a path over the cells that may be squares: what it misses is removed, and the holes that it
visits are added. So this is a contest like those of `optimize`, whose cost is the number of changes.
"""

from __future__ import annotations

import random
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from ktsat.core.board import Array, Board
from ktsat.core.budget import Budget
from ktsat.core.choices import Change, Evidence, Goal, Status
from ktsat.core.errors import InputError, Undecided, why_undecided
from ktsat.core.figure import Figure, Mark
from ktsat.core.graph import Name
from ktsat.core.problem import Problem, describe
from ktsat.core.result import Result, stats_of
from ktsat.core.rules.clues import Clues
from ktsat.core.rules.moves import MoveRule
from ktsat.core.showing import Passage, StepGrid
from ktsat.core.words import counted, square_names
from ktsat.solving.clashes import with_certificate
from ktsat.solving.deciding import decide
from ktsat.solving.proving.asked import crowded_square
from ktsat.tasks.optimizing.contest import MINIMISE, Contest
from ktsat.tasks.optimizing.deep_paths import deep_path
from ktsat.tasks.optimizing.trimming import change_until_toured, on_cells
from ktsat.tasks.optimizing.widening import widen
from ktsat.verifying.gate import verified_tour

_EXACT_UP_TO = 400  # Cells that may be squares.
_MOST_WINDOWS = 40
_NO_ROOM = "Only holes can be filled: draw some around the board to give it room."


@dataclass(frozen=True, kw_only=True, repr=False)
class Repair(Result):
    """`problem` is the original question, and `tour.problem` the one that works. No repair beats `bound`."""

    remove: tuple[Name, ...] = ()
    add: tuple[Name, ...] = ()
    value: int | None = None
    bound: int | None = None
    optimal: bool = False

    @property
    def headline(self) -> str:
        question = describe(self.problem)
        if self.status == Status.IMPOSSIBLE:
            return f"Impossible: there is no repair for the {question}."
        if self.status != Status.REPAIRED:
            return f"Unknown: found no repair for the {question}."
        noun = self.problem.graph.noun
        changes = []
        if self.remove:
            changes.append(f"remove {counted(len(self.remove), noun)}")
        if self.add:
            changes.append(f"add {counted(len(self.add), noun)}")
        return f"For the {question}, {' and '.join(changes) or 'nothing needs to change'}."

    def _body(self, verbose: bool) -> Iterator[Passage]:
        if self.tour is None:
            yield from super()._body(verbose)
            return
        if self.reason:
            yield self.reason
        yield StepGrid(self.tour, lists_moves=verbose, removed=self.remove)

    def _stored(self) -> dict[str, Any]:
        graph = self.problem.graph
        return {
            "summary": self.headline,
            "remove": graph.stored_all(self.remove),
            "add": graph.stored_all(self.add),
            "value": self.value,
            "bound": self.bound,
            "optimal": self.optimal,
        }


def repair_board(problem: Problem, budget: Budget, change: str, keep: list[Name]) -> Repair:
    if not isinstance(problem.board, Board):
        if change == Change.ADD:
            raise InputError("repair cannot add to a graph, which has no holes to fill: drop --add")
        change = Change.REMOVE
    for rule in problem.rules:
        if not isinstance(rule, Clues | MoveRule):
            raise InputError(f"repair does not keep {rule.words()}: drop {rule.flag}")
    if crowded_square(problem.instance):
        as_it_is = decide(problem, budget)
        reason = f"{as_it_is.reason} No change of {problem.graph.noun}s mends that."
        return Repair._extending(as_it_is, reason=reason)
    repairer = _Repairer(problem, budget, Change(change), keep)
    contest = repairer.contest
    if change == Change.ADD and contest.problem.board == problem.board:
        as_it_is = with_certificate(decide(problem, budget), budget)
        if as_it_is.status is Status.IMPOSSIBLE:
            return Repair._extending(as_it_is, reason=f"{_NO_ROOM} {as_it_is.reason}")
    why_stopped = None
    try:
        repairer.search()
    except (Undecided, MemoryError) as stop:
        why_stopped = why_undecided(stop)
    stats = stats_of("repair", budget)
    if contest.tour is not None:
        return _repaired(problem, contest, contest.tour.cells, stats)
    if why_stopped or not contest.settled:
        return Repair(problem=problem, status=Status.UNKNOWN, reason=why_stopped, stats=stats)
    reason = "CP-SAT finds no such change that allows a tour."
    if change != Change.REMOVE:
        reason += f" {_NO_ROOM}"
    return Repair(
        problem=problem, status=Status.IMPOSSIBLE, evidence=Evidence.SOLVER, reason=reason, stats=stats
    )


class _Repairer:
    def __init__(self, problem: Problem, budget: Budget, change: Change, keep: list[Name]) -> None:
        self.problem, self.budget, self.change = problem, budget, change
        self.keep = [*keep, *problem.graph.names(problem.instance.needed_nodes())]
        widest = self._widest().replace(goal=Goal.LONGEST)
        self.contest = Contest(widest, budget, MINIMISE, self._changes, 0)

    def _widest(self) -> Problem:
        """The question on all the cells that may be squares."""
        problem, graph = self.problem, self.problem.graph
        starts_where_it_ends = graph.size == 1 and problem.end is not None
        if self.change is Change.REMOVE or starts_where_it_ends:
            return problem
        cells, kept = np.ones_like(graph.present), graph.nodes_named(self.keep)
        cells[kept] = graph.present[kept]
        return on_cells(problem, cells)

    def _changes(self, order: Array) -> int:
        """How many squares this path misses, and how many holes it visits."""
        kept = int(np.count_nonzero(self.problem.graph.present[order]))
        return (len(self.problem.board) - kept) + (len(order) - kept)

    def search(self) -> None:
        contest, budget = self.contest, self.budget
        as_it_is = decide(self.problem, budget.part(budget.remaining / 2))
        if as_it_is.tour is not None:
            contest.offer(as_it_is.tour.cells)
            return
        if as_it_is.status is Status.IMPOSSIBLE:
            contest.raise_bound(1)
        if self.problem.instance.is_plain:
            self._by_the_cover()
        is_far_off = contest.tour is None
        if is_far_off and not isinstance(self.problem.board, Board):
            path = deep_path(contest.problem.instance, budget)
            if path is not None and np.isin(self.problem.graph.nodes_named(self.keep), path).all():
                contest.offer(path)
        if contest.settled:
            return
        if is_far_off or len(contest.problem.board) <= _EXACT_UP_TO:
            self._exactly()
        elif self.change is Change.REMOVE:
            windows = min(_MOST_WINDOWS, 2 * (contest.value - contest.bound))
            widen(contest, random.Random(budget.seed), windows, self.keep)

    def _by_the_cover(self) -> None:
        graph, contest = self.problem.graph, self.contest
        kept = graph.nodes_named(self.keep)
        is_square = graph.present[kept]
        if self.change is not Change.ADD:
            order, fewest = change_until_toured(self.problem, self.budget, kept[is_square], adding=False)
            contest.offer(order)
            if self.change is Change.REMOVE:
                contest.raise_bound(fewest)
        if self.change is not Change.REMOVE:
            order, fewest = change_until_toured(self.problem, self.budget, kept[~is_square], adding=True)
            contest.offer(order)
            contest.raise_bound(fewest)  # This one comes from the cover alone, and holds for any change.

    def _exactly(self) -> None:
        from ktsat.solving.cpsat.model import TourModel

        contest, graph = self.contest, self.problem.graph
        model = TourModel(contest.problem.instance, self.budget)
        changes: list[Any] = []
        keep = set(self.keep)
        for node, visited in model.visits.items():
            if not graph.present[node]:
                changes.append(visited)
                continue
            changes.append(1 - visited)
            if self.change is Change.ADD or graph.name(node) in keep:
                model.cp_model.add_bool_or([visited])
        parameters = {"linearization_level": 2}
        if contest.tour is not None and self.budget.time_limit is None:
            # With a repair in hand, the proof that it is the smallest gets only so much work.
            parameters["max_deterministic_time"] = 5
        contest.ask_cp_sat(model, sum(changes), self.budget, parameters)
        self.budget.check()


def _repaired(problem: Problem, contest: Contest, order: Array, stats: dict[str, Any]) -> Repair:
    before = problem.graph.present
    after = np.zeros_like(before)
    after[order] = True
    repaired = on_cells(problem, after, reading=None)
    renumbered = repaired.graph.nodes()[np.searchsorted(np.flatnonzero(after), order)]
    remove = problem.graph.names(np.flatnonzero(before & ~after))
    add = problem.graph.names(np.flatnonzero(after & ~before))
    marks = tuple(mark for mark in (Mark("x", "removed", remove), Mark("+", "added", add)) if mark.squares)
    return Repair(
        problem=problem,
        status=Status.REPAIRED,
        tour=verified_tour(repaired, renumbered),
        reason=_reason(contest, remove, add),
        figures=(Figure(marks),) if marks else (),
        remove=remove,
        add=add,
        value=contest.value,
        bound=contest.bound,
        optimal=contest.settled,
        stats=stats,
    )


def _in_words(names: tuple[Name, ...], problem: Problem) -> str:
    if isinstance(problem.board, Board):
        return square_names(names)
    return problem.graph.labels(map(problem.graph.node, names))


def _reason(contest: Contest, remove: tuple[Name, ...], add: tuple[Name, ...]) -> str | None:
    if contest.value == 0:
        return None
    sentences = []
    if remove:
        sentences.append(f"Remove {_in_words(remove, contest.problem)}.")
    if add:
        sentences.append(f"Add {_in_words(add, contest.problem)}.")
    if contest.settled:
        sentences.append("No smaller change works.")
    else:
        sentences.append(f"A smaller change may work, but none below {contest.bound:,}.")
    return " ".join(sentences)
