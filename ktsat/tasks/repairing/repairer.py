"""`repair`: the nearest board that has a tour."""

from __future__ import annotations

import random
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ktsat.core.board import Array, Board, Square, squares_of
from ktsat.core.budget import Budget
from ktsat.core.errors import OUT_OF_MEMORY, InputError, Undecided
from ktsat.core.figure import Figure, Mark
from ktsat.core.legacy import around
from ktsat.core.problem import Problem, describe, fixed_steps
from ktsat.core.result import Result, stats_of
from ktsat.core.showing import Passage, StepGrid
from ktsat.core.words import counted, square_names
from ktsat.solving.deciding import decide
from ktsat.tasks.optimizing.contest import Contest
from ktsat.tasks.repairing.trimming import change_until_toured
from ktsat.verifying.gate import verified_tour

_EXACT_UP_TO = 400  # Cells that may be squares.
_NO_ROOM = "Only holes can be filled: draw some around the board to give it room."
_WINDOW = 70  # Squares.


@dataclass(frozen=True, kw_only=True, repr=False)
class Repair(Result):
    """`problem` is the original question, and `tour.problem` the one that works. No repair beats `bound`."""

    remove: tuple[Square, ...] = ()
    add: tuple[Square, ...] = ()
    value: int | None = None
    bound: int | None = None
    optimal: bool = False

    @property
    def headline(self) -> str:
        question = describe(self.problem)
        if self.status != "repaired":
            verdict = "Impossible: there is" if self.status == "impossible" else "Unknown: found"
            return f"{verdict} no repair for the {question}."
        changes = [
            f"{verb} {counted(len(squares), 'square')}"
            for verb, squares in (("remove", self.remove), ("add", self.add))
            if squares
        ]
        return f"For the {question}, {' and '.join(changes) or 'nothing needs to change'}."

    def _stored(self) -> dict[str, Any]:
        return {
            "summary": self.headline,
            "remove": self.remove,
            "add": self.add,
            "value": self.value,
            "bound": self.bound,
            "optimal": self.optimal,
        }

    def _body(self, verbose: bool) -> Iterator[Passage]:
        if self.tour is None:
            yield from super()._body(verbose)
            return
        if self.reason:
            yield self.reason
        yield StepGrid(self.tour, lists_moves=verbose, removed=self.remove)


def _cells_of(squares: Iterable[Square], board: Board) -> Array:
    return np.array([row * board.cols + col for row, col in squares], dtype=np.int64)


def shorten_until_toured(
    problem: Problem, budget: Budget, keep: Iterable[Square]
) -> tuple[Array | None, int]:
    return change_until_toured(problem, budget, _cells_of(keep, problem.board), adding=False)


def widen(contest: Contest, chance: random.Random, windows: int, keep: Iterable[Square] = ()) -> None:
    """Lengthen the best partial tour, one window at a time. Keeping equals lets it drift out of dead ends."""
    from ktsat.core.legacy import renumbered
    from ktsat.solving.cpsat.detours import lengthen

    problem = contest.problem
    if contest.tour is None or (problem.closed and problem.end):
        return
    cells, required = (
        contest.tour.cells,
        _cells_of([*keep, *(square for _, square in fixed_steps(problem))], problem.board),
    )
    for _ in range(windows):
        contest.report()
        contest.budget.check()
        missed = problem.board.cells.ravel().copy()
        missed[cells] = False
        if contest.settled or not missed.any():
            return
        centres = (
            np.flatnonzero(missed)
            if problem.goal == "longest"
            else cells[[0, -1]]
            if chance.random() < 0.5
            else cells
        )
        window = around(problem, centres[[chance.randrange(len(centres))]], _WINDOW)
        if problem.goal == "longest" and missed[window].sum() < 1 + problem.closed:
            continue
        longer = lengthen(
            problem, cells, window, required, contest.budget.part(seed=chance.randrange(1 << 30), quiet=True)
        )
        if (
            longer is not None
            and len(longer) >= len(cells)
            and (tour := renumbered(problem, longer)) is not None
        ):
            contest.offer(cells := tour.cells)


def repair_board(problem: Problem, budget: Budget, change: str, keep: list[Square]) -> Repair:
    if problem.symmetry:
        raise InputError("repair does not keep a symmetry: drop --symmetry")
    board, keep = problem.board, [*keep, *(square for _, square in fixed_steps(problem))]
    # The contest is for a partial tour of every cell that may be a square.
    possible = board.cells | (change != "remove")
    for square in keep:
        possible[square] = board.cells[square]
    wide = problem.replace(
        board=Board(possible) if len(board) > 1 or not problem.end else board, goal="longest"
    )

    def changes(cells: Array) -> int:
        return len(board) + len(cells) - 2 * int(np.count_nonzero(board.cells.flat[cells]))

    if change == "add" and wide.board == board and (whole := decide(problem, budget)).status == "impossible":
        return Repair(**vars(replace(whole, reason=f"{_NO_ROOM} {whole.reason}")))
    contest, stopped = Contest(wide, budget, 1, changes, 0), None
    try:
        _search(problem, contest, change, keep)
    except (Undecided, MemoryError) as stop:
        stopped = str(stop) if isinstance(stop, Undecided) else OUT_OF_MEMORY
    stats = stats_of("repair", budget)
    if contest.tour is None:
        if stopped or not contest.settled:
            return Repair(problem=problem, status="unknown", reason=stopped, stats=stats)
        room = f" {_NO_ROOM}" * (change != "remove")
        reason = f"CP-SAT finds no such change that allows a tour.{room}"
        return Repair(problem=problem, status="impossible", evidence="solver", reason=reason, stats=stats)
    return _repaired(problem, contest, stats)


def _search(problem: Problem, contest: Contest, change: str, keep: list[Square]) -> None:
    budget, kept = contest.budget, _cells_of(keep, problem.board)
    as_it_is = decide(problem, budget.part(budget.remaining / 2))
    if as_it_is.tour is not None:
        contest.offer(as_it_is.tour.cells)
        return
    contest.bound = int(as_it_is.status == "impossible")
    if not problem.clues:
        for adding in {"remove": [False], "add": [True], "either": [False, True]}[change]:
            cells, bound = change_until_toured(
                problem, budget, kept[problem.board.cells.flat[kept] != adding], adding
            )
            contest.offer(cells)
            if (
                change != "either" or adding
            ):  # A bound on additions comes from the cover alone, and holds for any change.
                contest.bound = max(contest.bound, bound)
    if contest.settled:
        return
    if contest.tour is None or len(contest.problem.board) <= _EXACT_UP_TO:
        _exactly(problem, contest, change, keep)
    elif change == "remove":
        widen(contest, random.Random(budget.seed), min(40, 2 * int(contest.value - contest.bound)), keep)


def _exactly(problem: Problem, contest: Contest, change: str, keep: list[Square]) -> None:
    from ktsat.solving.cpsat.model import TourModel

    model = TourModel(contest.problem.instance, contest.budget)
    terms = []
    for node, visited in model.visits.items():
        square = problem.graph.name(node)
        terms.append(1 - visited if square in problem.board else visited)
        if square in problem.board and (square in keep or change == "add"):
            model.cp_model.add_bool_or([visited])
    # With a repair in hand, the proof that it is the smallest gets only so much work, unless there is a time limit.
    limited = contest.tour is not None and contest.budget.time_limit is None
    parameters: dict[str, Any] = {"linearization_level": 2} | (
        {"max_deterministic_time": 5} if limited else {}
    )
    contest.ask_cp_sat(model, sum(terms), contest.budget, parameters)
    contest.budget.check()


def _repaired(problem: Problem, contest: Contest, stats: dict[str, Any]) -> Repair:
    assert contest.tour is not None
    board, cells = problem.board, np.zeros_like(problem.board.cells)
    cells.flat[contest.tour.cells] = True
    tour = verified_tour(problem.replace(board=Board(cells), reading=None), contest.tour.cells)
    remove, add = (
        squares_of(np.flatnonzero(each), board.cols) for each in (board.cells & ~cells, cells & ~board.cells)
    )
    value, bound = int(contest.value), int(min(contest.bound, contest.value))
    words = [
        f"{verb} {square_names(squares)}." for verb, squares in (("Remove", remove), ("Add", add)) if squares
    ]
    if value:
        words.append(
            "No smaller change works."
            if contest.settled
            else f"A smaller change may work, but none below {bound:,}."
        )
    marks = tuple(mark for mark in (Mark("x", "removed", remove), Mark("+", "added", add)) if mark.squares)
    return Repair(
        problem=problem,
        status="repaired",
        evidence="checked",
        tour=tour,
        reason=" ".join(words) or None,
        figures=(Figure(marks),) if marks else (),
        remove=remove,
        add=add,
        value=value,
        bound=bound,
        optimal=contest.settled,
        stats=stats,
    )
