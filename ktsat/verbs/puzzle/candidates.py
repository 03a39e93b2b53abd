"""Where each step may still be, and the deductions that narrow it down. deducer.py states them.

Knowing more never stops a deduction. So the order in which they are made does not matter to where they end, and
a clue can be added to what has been deduced without it. Steps count from 0 in here.
"""

from __future__ import annotations

import copy
from enum import IntEnum

from ktsat.core.choices import Difficulty
from ktsat.runtime.budget import Budget
from ktsat.verbs.puzzle.bit_sets import Squares, Way, at_most_one, each_of


class Contradiction(Exception):
    """Some step has no square left, or some square no step."""


class Cause(IntEnum):
    """What left a step with one square, the plainest first."""

    MOVES = 0
    NO_OTHER_STEP = 1
    MOVE_TO_USE = 2
    SYMMETRY = 3


class Narrowing:
    """Its deductions raise `Contradiction`, and it is of no use after that."""

    def __init__(self, squares: Squares, difficulty: Difficulty, budget: Budget) -> None:
        self.places = [squares.everywhere] * squares.size
        self.causes: dict[int, Cause] = {}  # Where that is not MOVES.
        self.ways = squares.ways  # Those that are not ruled out.
        self._squares = squares
        self._difficulty = difficulty
        self._budget = budget
        self._open = list(range(squares.size))  # The steps whose square is not among the taken ones.
        self._taken = 0
        self._changed: list[int] = []  # Steps whose neighbours have yet to hear of it.
        self._without_twin: list[int] = []  # Placed steps, whose twins have yet to be placed.
        self._on_moves_to_use: list[int] = []  # Placed steps.

    def copy(self) -> Narrowing:
        other = copy.copy(self)
        other.places = self.places.copy()
        other.causes = {}
        other._changed = self._changed.copy()
        other._without_twin = self._without_twin.copy()
        other._on_moves_to_use = self._on_moves_to_use.copy()
        return other

    @property
    def is_solved(self) -> bool:
        return not self._open

    @property
    def has_news(self) -> bool:
        """Whether another pass may find more."""
        return bool(self._changed)

    def restrict(self, step: int, squares: int, cause: Cause = Cause.MOVES) -> None:
        left = self.places[step] & squares
        if left == self.places[step]:
            return
        if not left:
            raise Contradiction
        self.places[step] = left
        self._changed.append(step)
        if cause is not Cause.MOVES and at_most_one(left):
            self.causes[step] = cause

    def deduce(self, solution: list[int] | None = None) -> None:
        """All that its difficulty allows. A known solution only spares the guesses that cannot fail."""
        self.narrow()
        while self._difficulty is Difficulty.HARD and self._rule_out_guesses(solution):
            pass

    def narrow(self) -> None:
        """All but the guesses."""
        self.one_pass()
        while self._changed:
            self.one_pass()

    def one_pass(self) -> None:
        self._budget.check()
        self.follow_moves()
        self.share_out_squares()
        self.keep_moves_to_use()
        self.keep_symmetry()

    # Moves

    def follow_moves(self) -> None:
        """A step must be a move from some place of the step before, and of the step after."""
        changed = sorted(set(self._changed))
        self._changed = []
        if self._difficulty is Difficulty.EASY:
            self._follow_one_move([step for step in changed if at_most_one(self.places[step])])
        else:
            self._follow_chains(changed, 1)
            self._follow_chains(changed[::-1], -1)

    def _follow_one_move(self, placed: list[int]) -> None:
        for step in placed:
            for other in self._squares.steps_beside[step]:
                self.restrict(other, self._squares.spread(self.places[step]))

    def _follow_chains(self, changed: list[int], direction: int) -> None:
        """A place that is lost for want of a step before it was no support to that step, so nothing echoes."""
        places, spread, size = self.places, self._squares.spread, self._squares.size
        for step in changed:
            while self._squares.closed or 0 <= step + direction < size:
                reach = spread(places[step])
                step = (step + direction) % size
                left = places[step] & reach
                if left == places[step]:
                    break
                if not left:
                    raise Contradiction
                places[step] = left

    # Squares

    def share_out_squares(self) -> None:
        """Each square has exactly one step."""
        places = self.places
        wanted = wanted_twice = 0
        still_open = []
        for step in self._open:
            squares = places[step]
            if squares.bit_count() == 1:
                self._take(step)
            else:
                still_open.append(step)
                wanted_twice |= wanted & squares
                wanted |= squares
        self._open = still_open
        free = self._squares.everywhere ^ self._taken
        if free & ~wanted:
            raise Contradiction
        wanted_once = 0
        if self._difficulty is not Difficulty.EASY:
            wanted_once = free & ~wanted_twice
        telling = wanted & (self._taken | wanted_once)
        if telling:
            for step in [step for step in still_open if places[step] & telling]:
                self._give_its_share(step, places[step] & wanted_once, free)

    def _take(self, step: int) -> None:
        square = self.places[step]
        if self._taken & square:
            raise Contradiction
        self._taken |= square
        if self._squares.ways:
            self._without_twin.append(step)
        if square & self._squares.with_partners:
            self._on_moves_to_use.append(step)

    def _give_its_share(self, step: int, claimants: int, free: int) -> None:
        if not at_most_one(claimants):
            raise Contradiction
        if claimants:
            self.restrict(step, claimants, Cause.NO_OTHER_STEP)
        else:
            self.restrict(step, free)

    # Rules

    def keep_moves_to_use(self) -> None:
        """The two ends of such a move have steps that follow each other."""
        places, squares = self.places, self._squares
        for step in self._on_moves_to_use:
            for partner in squares.partners[places[step]]:
                sides = [other for other in squares.steps_beside[step] if places[other] & partner]
                if not sides:
                    raise Contradiction
                if len(sides) == 1:
                    self.restrict(sides[0], partner, Cause.MOVE_TO_USE)
        if squares.partners and self._difficulty is not Difficulty.EASY:
            for step in self._open:
                self._keep_partners_near(step)

    def _keep_partners_near(self, step: int) -> None:
        near = 0
        for other in self._squares.steps_beside[step]:
            near |= self.places[other]
        for square in each_of(self.places[step] & self._squares.with_partners):
            if not all(partner & near for partner in self._squares.partners[square]):
                self.restrict(step, ~square, Cause.MOVE_TO_USE)

    def keep_symmetry(self) -> None:
        """Once only one way to be symmetric is left, each placed step places its twin."""
        if not self._squares.ways:
            return
        if len(self.ways) > 1:
            self.ways = [way for way in self.ways if self._may_hold(way)]
        if not self.ways:
            raise Contradiction
        if len(self.ways) > 1:
            return
        (way,) = self.ways
        for step in self._without_twin:
            self.restrict(way.steps.twin(step), way.images[self.places[step]], Cause.SYMMETRY)
        self._without_twin = []
        if way.fixed:
            for step in self._open:
                allowed = way.fixed if way.steps.twin(step) == step else ~way.fixed
                self.restrict(step, allowed, Cause.SYMMETRY)

    def _may_hold(self, way: Way) -> bool:
        places = self.places
        return all(places[way.steps.twin(step)] & way.images[places[step]] for step in self._without_twin)

    # Guesses

    def failed_guess(self) -> tuple[int, int] | None:
        """The first step with two squares left of which one fails, and that square."""
        for step in self._forks():
            for guess in each_of(self.places[step]):
                if self._after_guessing(step, guess) is None:
                    return step, guess
        return None

    def _rule_out_guesses(self, solution: list[int] | None) -> bool:
        """Try each once, and say whether any failed."""
        has_failed = False
        harmless: set[tuple[int, int]] = set()  # What follows from a guess that holds cannot fail either.
        forks = self._forks()
        for step in forks:
            for guess in each_of(self.places[step]):
                is_right = solution is not None and solution[step] == guess
                if is_right or (step, guess) in harmless or at_most_one(self.places[step]):
                    continue
                places = self._after_guessing(step, guess)
                if places is None:
                    has_failed = True
                    self.restrict(step, ~guess)
                    self.narrow()
                else:
                    harmless.update((fork, places[fork]) for fork in forks)
        return has_failed

    def _forks(self) -> list[int]:
        return [step for step in self._open if self.places[step].bit_count() == 2]

    def _after_guessing(self, step: int, guess: int) -> list[int] | None:
        """The places that follow from a guess. None if it fails."""
        trial = self.copy()
        try:
            trial.restrict(step, guess)
            trial.narrow()
        except Contradiction:
            return None
        return trial.places
