"""`hint`: the next forced step and why, or where a tour in progress went wrong."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Unpack

from ktsat.core.choices import Evidence, Status
from ktsat.core.figure import Figure, Mark
from ktsat.core.graph import Name
from ktsat.core.problem import Problem, fixed_steps
from ktsat.core.result import Result, stats_of
from ktsat.core.rules.clues import Clues
from ktsat.core.rules.moves import MoveRule
from ktsat.formats.reading import Source
from ktsat.runtime.budget import Budget
from ktsat.runtime.errors import InputError, Undecided
from ktsat.solver.answers import decide, settle
from ktsat.solver.certifier import backing_of
from ktsat.solver.remainder import remainder, walked_path
from ktsat.verbs.arguments import Options, prepare
from ktsat.verbs.other_readings import with_other_readings
from ktsat.verbs.puzzle.deducer import MAX_SQUARES, Deducer, Deduction


def hint(board: Source, **options: Unpack[Options]) -> Hint:
    """Give the next forced step of a puzzle or a tour in progress, or the earliest step that ruined it.

    Args:
        board: A size such as `"8x8"`, a path, the text of a mask, a `Board`, a NetworkX graph or a `Problem`.
            The numbers in a mask are the steps so far.
        **options: The question and the effort. Its `clues` are the steps so far too.

    Returns:
        A `Result` whose status is `"found"`, `"impossible"` if the tour cannot be finished, or `"unknown"`.
        Its `reason` explains the hint. It adds:

        - `step`: The step to take, or the earliest after which the tour cannot be finished. None if there is
          no one step to name.
        - `squares`: Where that step can go, or where it went. A step with one square is forced.

    Raises:
        InputError: The board cannot be read, or an argument is invalid.

    >>> hint("3x4", clues={1: (0, 0), 2: (1, 2)}).step
    3
    """

    problem, budget = prepare(board, options, in_progress=True)
    return with_other_readings(give_hint(problem, budget), budget)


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

    def _stored(self) -> dict[str, Any]:
        squares = self.problem.graph.stored_all(self.squares)
        return {"summary": self.headline, "step": self.step, "squares": squares}


@dataclass(frozen=True, kw_only=True, repr=False)
class _Opening(Hint):
    """One square that a tour can begin on. There may be others."""

    @property
    def headline(self) -> str:
        return f"Step 1 can be at {self.problem.graph.label(self.squares[0])}."


def give_hint(problem: Problem, budget: Budget) -> Hint:
    """The plainest step to place, wherever in the tour it comes."""
    return _advice(_Adviser(problem, budget))


def hint_in_play(puzzle: Problem, played: Sequence[Name], budget: Budget) -> Hint:
    """Help with the very next step, for one who plays in order. The steps played must agree with the clues."""
    return _advice(_Companion(puzzle, list(played), budget))


def marks_of(hint: Hint) -> tuple[Mark, ...]:
    """What points out its squares."""
    return _marks(hint.status, hint.step, hint.squares)


def _marks(status: Status, step: int | None, squares: tuple[Name, ...]) -> tuple[Mark, ...]:
    if not squares:
        return ()
    return (Mark("!" if status is Status.IMPOSSIBLE else "*", f"step {step}", squares),)


def _advice(adviser: _Adviser) -> Hint:
    if adviser.problem.instance.end_clashes():
        return Hint._extending(settle(adviser.problem, adviser.budget))
    try:
        if adviser.can_finish(adviser.walked):
            return adviser.next_step()
        return adviser.where_it_went_wrong()
    except Undecided as stop:
        return adviser.hint(Status.UNKNOWN, str(stop))


def _joined(progress: Figure, reasons: tuple[Figure, ...]) -> tuple[Figure, ...]:
    """One figure where the reason's fits on the tour in progress."""
    if len(reasons) != 1 or not set(reasons[0].numbers) <= set(progress.numbers):
        return (progress, *reasons)
    marks = progress.marks + reasons[0].marks
    return (replace(reasons[0], marks=marks, numbers=progress.numbers, caption=""),)


class _Adviser:
    """It parts the given steps into the path that was `walked` from step 1, and the `later` clues."""

    def __init__(self, problem: Problem, budget: Budget) -> None:
        self.problem, self.budget = problem, budget
        self.as_posed = problem  # What a "no" that no step is to blame for speaks of.
        self.given = dict(fixed_steps(problem))
        self.walked = walked_path(problem)
        self.later = {step: square for step, square in self.given.items() if step > len(self.walked)}

    def hint(self, status: Status, reason: str | None, step: int | None = None, *squares: Name) -> Hint:
        is_a_no = status is Status.IMPOSSIBLE
        # What was walked after the step that went wrong plays no part in the reason.
        needless = (
            set(range(step + 1, len(self.walked) + 1)) - self.later.keys() if is_a_no and step else set()
        )
        numbers = tuple((square, each) for each, square in self.given.items() if each not in needless)
        return Hint(
            problem=self.problem,
            status=status,
            evidence=Evidence.SOLVER if is_a_no else None,
            reason=reason,
            step=step,
            squares=squares,
            figures=(Figure(_marks(status, step, squares), numbers=numbers),),
            stats=stats_of("hint", self.budget),
        )

    def where_it_went_wrong(self) -> Hint:
        walked = self.walked
        step, is_earliest = self._shortest_lost_path()
        if step == 0:
            return Hint._extending(settle(self.as_posed, self.budget))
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
        # In play, a clue that follows on from the steps played would pass for one of them.
        walked = len(walked_path(self.problem))
        leans_on_the_walk = any(len(path) < step <= walked for step in self.later)
        lost_after = None if leans_on_the_walk else len(path)
        backing = backing_of(
            self.problem, self.budget, lost_after=lost_after, by_way_of=self._with_only(path)
        )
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
        if found := self._deduction():
            return self.hint(
                Status.FOUND, f"Why ({found.difficulty}): {found.why}.", found.step, found.square
            )
        return self._onward_moves() if self.walked else self._some_start()

    def _deduction(self) -> Deduction | None:
        if len(self.problem.board) > MAX_SQUARES:
            return None
        return Deducer(self.problem, self.budget).next_step(self.given)

    def _some_start(self) -> Hint:
        start = self.problem.graph.label(self._start_of_a_tour())
        return self.hint(Status.FOUND, f"No simple deduction places a step. One tour begins at {start}.")

    def _start_of_a_tour(self) -> Name:
        tour = decide(self.problem, self.budget).tour
        if tour is None:
            raise Undecided("The time limit ran out first.")
        return tour[0]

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
        ahead = {step: square for step, square in self.later.items() if step > len(path)}
        return remainder(problem, path, ahead)

    def _is_about_moves_alone(self) -> bool:
        """Whether the question has moves to use or avoid, and no other rule but the path that was walked."""
        rules = [rule for rule in self.problem.rules if not isinstance(rule, Clues)]
        has_later_clues = any(step < len(self.problem.board) for step in self.later)
        return bool(rules) and all(isinstance(rule, MoveRule) for rule in rules) and not has_later_clues

    def _with_only(self, path: list[Name]) -> Problem:
        """The question as it was when no more than this path had been walked."""
        return self.problem.replace(start=None, end=None, clues=dict(enumerate(path, 1)) | self.later)


class _Companion(_Adviser):
    """It knows the steps that were played from the puzzle's clues, which hold however far back one goes."""

    def __init__(self, puzzle: Problem, played: list[Name], budget: Budget) -> None:
        clues = dict(puzzle.clues) | dict(enumerate(played, 1))
        super().__init__(puzzle.replace(clues=clues), budget)
        self.as_posed = puzzle
        self.walked = played
        self.later = dict(fixed_steps(puzzle))

    def next_step(self) -> Hint:
        step = len(self.walked) + 1
        if step in self.given:
            return self.hint(Status.FOUND, "Why: it is given.", step, self.given[step])
        return super().next_step()

    def _deduction(self) -> Deduction | None:
        found = super()._deduction()
        return found if found and found.step == len(self.walked) + 1 else None

    def _some_start(self) -> Hint:
        start = self._start_of_a_tour()
        hint = self.hint(Status.FOUND, "Why: a search found a tour from there.", 1, start)
        return _Opening._extending(hint, step=1, squares=(start,))
