"""`hint`: the next forced step and why, or where a tour in progress went wrong."""

from __future__ import annotations

import itertools
from dataclasses import dataclass, replace
from typing import Any

from ktsat.core.budget import Budget
from ktsat.core.choices import Evidence, Status
from ktsat.core.errors import InputError, Undecided
from ktsat.core.figure import Figure, Mark
from ktsat.core.graph import Name
from ktsat.core.problem import Problem, fixed_steps
from ktsat.core.result import Result, stats_of
from ktsat.core.rules.clues import Clues
from ktsat.core.rules.moves import MoveRule
from ktsat.solving.clashes import backing_of
from ktsat.solving.deciding import decide
from ktsat.solving.remainder import remainder, walked_path
from ktsat.solving.solver import settle
from ktsat.tasks.puzzles.deducing import MAX_SQUARES, Deducer
from ktsat.verifying.certificates import hint_fault


@dataclass(frozen=True, kw_only=True, repr=False)
class Hint(Result):
    """If the status is "found", `step` can go on any of `squares`, and is forced if that is one square.

    If it is "impossible", `step` is the earliest after which the tour cannot be finished.
    """

    step: int | None = None
    squares: tuple[Name, ...] = ()

    @property
    def headline(self) -> str:
        if self.step is None:
            return self._headline_without_a_step()
        label = self.problem.graph.label
        if self.status == Status.IMPOSSIBLE:
            return f"The tour cannot be finished after step {self.step}, at {label(self.squares[0])}."
        if len(self.squares) > 1:
            return f"Step {self.step} is not forced."
        return f"Step {self.step} must be at {label(self.squares[0])}."

    def _headline_without_a_step(self) -> str:
        if self.status != Status.FOUND:
            return super().headline
        if len(fixed_steps(self.problem)) == len(self.problem.board):
            return "The tour is finished."
        return "No step is plainly forced."

    def _is_checked(self) -> bool:
        if not super()._is_checked():
            return False
        if self.certificate is None or self.step is None:
            return True
        return hint_fault(self.certificate, self.step, self._stored_squares()) is None

    def _stored(self) -> dict[str, Any]:
        return {"summary": self.headline, "step": self.step, "squares": self._stored_squares()}

    def _stored_squares(self) -> list[Any]:
        return [self.problem.graph.stored(square) for square in self.squares]


def give_hint(problem: Problem, budget: Budget) -> Hint:
    if problem.instance.end_clashes():
        return Hint._extending(settle(problem, budget))
    adviser = _Adviser(problem, budget)
    try:
        if adviser.can_finish(adviser.walked):
            return adviser.next_step()
        return adviser.where_it_went_wrong()
    except Undecided as stop:
        return adviser.hint(Status.UNKNOWN, str(stop))


def _joined(progress: Figure, reasons: tuple[Figure, ...]) -> tuple[Figure, ...]:
    """One figure where the reason's fits on the tour in progress, as the live board has room for only one."""
    if len(reasons) != 1 or not set(reasons[0].numbers) <= set(progress.numbers):
        return (progress, *reasons)
    marks = progress.marks + reasons[0].marks
    return (replace(reasons[0], marks=marks, numbers=progress.numbers, caption=""),)


class _Adviser:
    """It parts the given steps into the path that was `walked` from step 1, and the `later` clues."""

    def __init__(self, problem: Problem, budget: Budget) -> None:
        self.problem, self.budget = problem, budget
        self.given = dict(fixed_steps(problem))
        self.walked = walked_path(problem)
        self.later = {step: square for step, square in self.given.items() if step > len(self.walked)}

    def hint(self, status: Status, reason: str | None, step: int | None = None, *squares: Name) -> Hint:
        is_a_no = status is Status.IMPOSSIBLE
        mark = Mark("!" if is_a_no else "*", f"step {step}", squares)
        numbers = tuple((square, step) for step, square in self.given.items())
        return Hint(
            problem=self.problem,
            status=status,
            evidence=Evidence.SOLVER if is_a_no else None,
            reason=reason,
            step=step,
            squares=squares,
            figures=(Figure((mark,) if squares else (), numbers=numbers),),
            stats=stats_of("hint", self.budget),
        )

    def where_it_went_wrong(self) -> Hint:
        walked = self.walked
        step, is_earliest = self._shortest_lost_path()
        if step == 0:
            return Hint._extending(settle(self.problem, self.budget))
        square = walked[step - 1]
        if not is_earliest:
            reason = "It may have been lost sooner: the time limit ran out first."
        elif step == 1:
            reason = "It can from another start."
        elif square not in self.problem.neighbours(walked[step - 2]):
            _, _, move = self.problem.graph.a_move.partition(" ")
            reason = f"It is no {move} from step {step - 1}."
        else:
            reason = f"Up to step {step - 1} it still could be."
        return self._certified(self.hint(Status.IMPOSSIBLE, reason, step, square), walked[:step])

    def _shortest_lost_path(self) -> tuple[int, bool]:
        """Its length, and whether there was time to rule out all shorter ones."""
        # A path that cannot be finished stays so as it grows, so halving finds the shortest.
        shortest, longest = 0, len(self.walked)
        while shortest < longest:
            middle = (shortest + longest) // 2
            try:
                if self.can_finish(self.walked[:middle]):
                    shortest = middle + 1
                else:
                    longest = middle
            except Undecided:
                return longest, False
        return longest, True

    def _certified(self, hint: Hint, path: list[Name]) -> Hint:
        """The certificate leans only on this path and the later clues."""
        backing = backing_of(self.problem, self.budget, by_way_of=self._with_only(path))
        is_no_move = len(path) > 1 and path[-1] not in self.problem.neighbours(path[-2])
        if backing.certificate is not None and is_no_move:  # The hint has said all.
            return replace(hint, certificate=backing.certificate, stats=stats_of("hint", self.budget))
        return replace(
            hint,
            certificate=backing.certificate,
            reason=f"{hint.reason} {backing.reason}",
            figures=_joined(hint.figures[0], backing.figures),
            stats=stats_of("hint", self.budget),
        )

    def next_step(self) -> Hint:
        size = len(self.problem.board)
        if len(self.given) == size:
            return self.hint(Status.FOUND, None)
        if size <= MAX_SQUARES and (found := Deducer(self.problem, self.budget).next_step(self.given)):
            return self.hint(
                Status.FOUND, f"Why ({found.difficulty}): {found.why}.", found.step, found.square
            )
        return self._onward_moves() if self.walked else self._some_start()

    def _some_start(self) -> Hint:
        tour = decide(self.problem, self.budget).tour
        if tour is None:
            raise Undecided("The time limit ran out first.")
        reason = f"No simple deduction places a step. One tour begins at {self.problem.graph.label(tour[0])}."
        return self.hint(Status.FOUND, reason)

    def _onward_moves(self) -> Hint:
        free = [
            square for square in self.problem.neighbours(self.walked[-1]) if square not in self.given.values()
        ]
        good = [square for square in free if self.can_finish([*self.walked, square])]
        graph = self.problem.graph
        if len(good) == 1:
            why = f"a search shows that no other {graph.move_noun} can be finished"
        else:
            why = f"it can be finished from each of {graph.labels(map(graph.node, good))}"
        return self.hint(Status.FOUND, f"Why: {why}.", len(self.walked) + 1, *good)

    def can_finish(self, path: list[Name]) -> bool:
        if any(b not in self.problem.neighbours(a) for a, b in itertools.pairwise(path)):
            return False
        try:
            rest = self._what_is_left(path)
        except InputError:
            return False
        result = decide(rest, self.budget.part(quiet=True))
        if result.status is Status.UNKNOWN:
            raise Undecided(result.reason)
        return result.status is Status.FOUND

    def _what_is_left(self, path: list[Name]) -> Problem:
        """If it can be, a smaller board with a start, which the fast methods and the proofs can take."""
        problem = self.problem
        if self._is_about_moves_alone() and 2 <= len(path) < len(problem.board):
            use = [*problem.use, *itertools.pairwise(path)]
            return problem.replace(start=path[0], end=self.later.get(len(problem.board)), clues=(), use=use)
        needs_the_whole_tour = any(not isinstance(rule, Clues) for rule in problem.rules)
        if len(path) < 2 or len(path) == len(problem.board) or needs_the_whole_tour:
            return self._with_only(path)
        return remainder(problem, path, self.later)

    def _is_about_moves_alone(self) -> bool:
        """Whether the question has moves to use or avoid, and no other rule but the path that was walked."""
        rules = [rule for rule in self.problem.rules if not isinstance(rule, Clues)]
        has_later_clues = any(step < len(self.problem.board) for step in self.later)
        return bool(rules) and all(isinstance(rule, MoveRule) for rule in rules) and not has_later_clues

    def _with_only(self, path: list[Name]) -> Problem:
        """The question as it was when no more than this path had been walked."""
        return self.problem.replace(start=None, end=None, clues=dict(enumerate(path, 1)) | self.later)
