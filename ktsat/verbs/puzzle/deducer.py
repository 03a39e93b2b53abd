"""Solving a puzzle as a person does. A puzzle's difficulty is the weakest of these sets that solves it.

easy    Only one free square is a move from the steps placed just before and after.
medium  Also: a step can be only where a chain of free squares links it to the steps placed before and
        after it. If that leaves one square for a step, or one step for a square, it goes there.
hard    Also: where a step has two squares left, try one, and rule it out if the rules above get stuck.

At every difficulty, a move to avoid is no move, and a move to use is made where only one step is left for it. A
placed step places its image, once the tour has only one way left to be symmetric. Other rules play no part.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from ktsat.core.choices import Difficulty
from ktsat.core.graph import MoveGraph, Name
from ktsat.core.problem import Problem
from ktsat.core.words import listed, with_article
from ktsat.runtime.budget import Budget
from ktsat.verbs.puzzle.bit_sets import Squares, at_most_one
from ktsat.verbs.puzzle.candidates import Cause, Contradiction, Narrowing

MAX_SQUARES = 2500

_WHY = {
    Cause.MOVES: "no other free {square} has a chain of free {square}s to the steps placed before and after",
    Cause.NO_OTHER_STEP: "some step must visit that {square}, and no other step can reach it",
    Cause.MOVE_TO_USE: "anywhere else, the tour would miss {a_move} that it must use",
}


@dataclass(frozen=True)
class Deduction:
    step: int  # From 1.
    square: Name
    difficulty: Difficulty
    why: str


class Deducer:
    """Its clues are a mapping from steps, counted from 1, to squares."""

    def __init__(self, problem: Problem, budget: Budget) -> None:
        self._graph = problem.graph
        self._squares = Squares(problem.instance)
        self._budget = budget

    def solves(self, clues: Mapping[int, Name], difficulty: str) -> bool:
        """Every deduction is sound, so a puzzle that this solves has no other solution."""
        try:
            narrowing = self._given(clues, Difficulty(difficulty))
            narrowing.deduce()
        except Contradiction:
            return False
        return narrowing.is_solved

    def _given(self, clues: Mapping[int, Name], difficulty: Difficulty) -> Narrowing:
        narrowing = Narrowing(self._squares, difficulty, self._budget)
        for step, square in clues.items():
            narrowing.restrict(step - 1, self._squares.bits[square])
        free = self._squares.everywhere - sum(self._squares.bits[square] for square in clues.values())
        for step in range(self._squares.size):
            if step + 1 not in clues:
                narrowing.restrict(step, free)
        return narrowing

    # Making a puzzle

    def needed(
        self, solution: Sequence[Name], given: Iterable[int], steps: list[int], difficulty: Difficulty
    ) -> list[int]:
        """What is left of some steps, once each in turn has been dropped if the others solve the puzzle without it.

        To deduce anew for each step would repeat nearly all the work. So the steps are halved, and each half is
        judged on top of all that follows from the other. This is Junker's QuickXplain.
        """
        answer = [self._squares.bits[square] for square in solution]
        judged = 0

        def adding(known: Narrowing, clues: Iterable[int]) -> Narrowing:
            more = known.copy()
            for step in clues:
                more.restrict(step - 1, answer[step - 1])
            more.deduce(answer)
            return more

        def needed_among(known: Narrowing, some: list[int]) -> list[int]:
            nonlocal judged
            self._budget.report("dropping clues", judged, len(steps))
            if known.is_solved or len(some) <= 1:
                judged += len(some)
                return [] if known.is_solved else some
            early, late = some[: len(some) // 2], some[len(some) // 2 :]
            kept = needed_among(adding(known, late), early)
            return kept + needed_among(adding(known, kept) if kept else known, late)

        return needed_among(adding(Narrowing(self._squares, difficulty, self._budget), given), steps)

    # Hints

    def next_step(self, clues: Mapping[int, Name]) -> Deduction | None:
        """The simplest deduction there is, for clues that have a solution."""
        try:
            return self._easy_deduction(clues) or self._harder_deduction(clues)
        except Contradiction:
            return None

    def _easy_deduction(self, clues: Mapping[int, Name]) -> Deduction | None:
        narrowing = self._given(clues, Difficulty.EASY)
        for rule in (narrowing.follow_moves, narrowing.share_out_squares, narrowing.one_pass):
            rule()
            if found := self._newly_placed(narrowing, clues, Difficulty.EASY):
                return found
        return None

    def _harder_deduction(self, clues: Mapping[int, Name]) -> Deduction | None:
        narrowing = self._given(clues, Difficulty.MEDIUM)
        while narrowing.has_news:
            narrowing.one_pass()
            if found := self._newly_placed(narrowing, clues, Difficulty.MEDIUM):
                return found
        failure = narrowing.failed_guess()
        if failure is None:
            return None
        step, wrong = failure
        graph = self._graph
        why = (
            f"its only other place is {graph.labels([graph.node(self._squares.names[wrong])])}, "
            f"which leaves a step with no {graph.noun}, or a {graph.noun} with no step"
        )
        return Deduction(step + 1, self._squares.names[narrowing.places[step] ^ wrong], Difficulty.HARD, why)

    def _newly_placed(
        self, narrowing: Narrowing, clues: Mapping[int, Name], difficulty: Difficulty
    ) -> Deduction | None:
        """Of the steps that have one square left and are no clues, the one with the plainest cause."""
        placed = [
            (narrowing.causes.get(step, Cause.MOVES), step)
            for step, squares in enumerate(narrowing.places)
            if at_most_one(squares) and step + 1 not in clues
        ]
        if not placed:
            return None
        cause, step = min(placed)
        graph = self._graph
        if cause is Cause.SYMMETRY:
            why = _by_symmetry(narrowing, step)
        elif cause is Cause.MOVES and difficulty is Difficulty.EASY:
            why = _by_one_move(
                graph, [other + 1 for other in self._squares.steps_beside[step] if other + 1 in clues]
            )
        else:
            why = _WHY[cause].format(square=graph.noun, a_move=with_article(graph.move_noun))
        return Deduction(step + 1, self._squares.names[narrowing.places[step]], difficulty, why)


def _by_one_move(graph: MoveGraph, known: list[int]) -> str:
    if not known:
        return f"it is the only free {graph.noun}"
    noun = "step" if len(known) == 1 else "steps"
    return f"it is the only free {graph.noun} {with_article(graph.move_noun)} from {noun} {listed(map(str, known))}"


def _by_symmetry(narrowing: Narrowing, step: int) -> str:
    (way,) = narrowing.ways
    source = next(other for other in range(len(narrowing.places)) if way.steps.twin(other) == step)
    if source == step:
        return "the tour's symmetry keeps that step where it is, and no other square that it can reach stays in place"
    return f"the tour's symmetry makes it the image of step {source + 1}"
