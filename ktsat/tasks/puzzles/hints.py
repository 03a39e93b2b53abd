"""`hint`: the next forced step and why, or where a tour in progress went wrong."""

from __future__ import annotations

import bisect
import itertools
from dataclasses import dataclass
from typing import Any

from ktsat.core.board import Square
from ktsat.core.budget import Budget
from ktsat.core.errors import InputError, Undecided
from ktsat.core.figure import Figure, Mark
from ktsat.core.legacy import end_clashes
from ktsat.core.problem import Problem, fixed_steps
from ktsat.core.result import Result, stats_of
from ktsat.core.words import square_name, square_names
from ktsat.solving.deciding import decide
from ktsat.solving.solver import settle
from ktsat.tasks.puzzles.deducing import MAX_SQUARES, Deducer


@dataclass(frozen=True, kw_only=True, repr=False)
class Hint(Result):
    """If the status is "found", `step` can go on any of `squares`, and is forced if that is one square.
    If it is "impossible", `step` is the earliest after which the tour cannot be finished."""

    step: int | None = None
    squares: tuple[Square, ...] = ()

    @property
    def headline(self) -> str:
        if self.step is None:
            finished = len(fixed_steps(self.problem)) == len(self.problem.board)
            return (
                super().headline
                if self.status != "found"
                else "The tour is finished."
                if finished
                else "No step is plainly forced."
            )
        if self.status == "impossible":
            return f"The tour cannot be finished after step {self.step}, at {square_name(self.squares[0])}."
        if len(self.squares) > 1:
            return f"Step {self.step} is not forced."
        return f"Step {self.step} must be at {square_name(self.squares[0])}."

    def _stored(self) -> dict[str, Any]:
        return {"summary": self.headline, "step": self.step, "squares": self.squares}


def give_hint(problem: Problem, budget: Budget) -> Hint:
    if end_clashes(problem):
        return Hint(**vars(settle(problem, budget)))
    steps = dict(fixed_steps(problem))
    walked = [steps[step] for step in itertools.takewhile(steps.__contains__, itertools.count(1))]
    later = {step: square for step, square in steps.items() if step > len(walked)}

    def hint(
        status: str, reason: str | None, step: int | None = None, squares: tuple[Square, ...] = ()
    ) -> Hint:
        mark = Mark("!" if status == "impossible" else "*", f"step {step}", squares)
        figure = Figure(
            (mark,) * bool(squares), numbers=tuple((square, step) for step, square in steps.items())
        )
        evidence = "solver" if status == "impossible" else None
        answer = {"step": step, "squares": squares, "figures": (figure,), "stats": stats_of("hint", budget)}
        return Hint(problem=problem, status=status, evidence=evidence, reason=reason, **answer)  # type: ignore[arg-type]

    def can_finish(path: list[Square]) -> bool:
        return _can_finish(problem, path, later, budget)

    try:
        if not can_finish(walked):
            last = bisect.bisect_left(
                range(len(walked)), True, key=lambda length: not can_finish(walked[:length])
            )
            if not last:
                return Hint(**vars(settle(problem, budget)))
            if last > 1 and walked[last - 1] not in problem.neighbours(walked[last - 2]):
                return hint(
                    "impossible",
                    f"It is no {problem.piece}'s move from step {last - 1}.",
                    last,
                    (walked[last - 1],),
                )
            return hint(
                "impossible",
                f"Up to step {last - 1} it still could be." if last > 1 else "It can from another start.",
                last,
                (walked[last - 1],),
            )
        if len(steps) == len(problem.board):
            return hint("found", None)
        if len(problem.board) <= MAX_SQUARES and (found := Deducer(problem, budget).next_step(steps)):
            return hint("found", f"Why ({found.difficulty}): {found.why}.", found.step, (found.square,))
        if not walked:
            first = decide(problem, budget).tour
            if first is None:
                raise Undecided("The time limit ran out first.")
            return hint(
                "found", f"No simple deduction places a step. One tour begins at {square_name(first[0])}."
            )
        onward = [square for square in problem.neighbours(walked[-1]) if square not in steps.values()]
        good = tuple(square for square in onward if can_finish([*walked, square]))
    except Undecided as stop:
        return hint("unknown", str(stop))
    why = (
        "a search shows that no other move can be finished"
        if len(good) == 1
        else f"it can be finished from each of {square_names(good)}"
    )
    return hint("found", f"Why: {why}.", len(walked) + 1, good)


def _can_finish(problem: Problem, path: list[Square], later: dict[int, Square], budget: Budget) -> bool:
    """What is left after a path is a smaller board with a start, which the fast methods and proofs can take."""
    if any(b not in problem.neighbours(a) for a, b in itertools.pairwise(path)):
        return False
    size, steps = len(problem.board), dict(enumerate(path, 1)) | later
    try:
        if len(path) < 2 or len(path) == size or problem.symmetry:
            rest = problem.replace(start=None, end=None, clues=steps)
        else:
            # A closed tour must get back to its first square, which therefore stays, as the end.
            board = problem.board.without(path[problem.closed : -1])
            clues = {step - len(path) + 1: square for step, square in later.items()}
            end = path[0] if problem.closed else clues.pop(len(board), None)
            rest = problem.replace(board=board, closed=False, start=path[-1], end=end, clues=clues)
    except InputError:
        return False
    result = decide(rest, budget.part(quiet=True))
    if result.status == "unknown":
        raise Undecided(result.reason)
    return result.status == "found"
