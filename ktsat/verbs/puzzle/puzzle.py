"""`puzzle`: numbered clues with exactly one solution."""

from __future__ import annotations

import itertools
import math
import random
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, Protocol, Unpack

import numpy as np

from ktsat.core.board import Board, Square
from ktsat.core.choices import Difficulty, Status, check_count, choose
from ktsat.core.graph import Name
from ktsat.core.piece import Piece
from ktsat.core.problem import Problem, describe, fixed_steps
from ktsat.core.result import Result, stats_of
from ktsat.core.showing import Mask, Passage, Scene, Sheet, puzzle_passages
from ktsat.core.tour import Tour
from ktsat.core.words import counted
from ktsat.formats.options import question_keys
from ktsat.formats.reading import Source
from ktsat.runtime.budget import Budget
from ktsat.runtime.dialect import as_typed
from ktsat.runtime.errors import InputError, Undecided
from ktsat.solver.certifier import backing_of
from ktsat.verbs.arguments import Options, prepare
from ktsat.verbs.other_readings import with_other_readings
from ktsat.verbs.puzzle.deducer import MAX_SQUARES, Deducer
from ktsat.verbs.puzzle.instructions import instructions
from ktsat.verbs.puzzle.solutions import NoTour, Solutions, shape_key
from ktsat.verifier.gate import verified_tour


def puzzle(
    board: Source | None = None,
    *,
    difficulty: str | None = None,
    shape: int | None = None,
    **options: Unpack[Options],
) -> Puzzle:
    """Make a puzzle of numbered clues that has exactly one solution. Another `seed` makes another.

    The question's rules, such as a `symmetry`, are part of the puzzle: no other tour keeps both them and the clues.

    Args:
        board: A size such as `"8x8"`, a path, the text of a mask, a `Board`, a NetworkX graph or a `Problem`.
            The ends and clues that you give are kept.
        difficulty: `"easy"`, `"medium"` or `"hard"`: the weakest set of deductions that solves it. On a
            board, None is medium, or easy where the board is too small for that.
        shape: Instead of taking a board, invent one of so many squares, whose only clue is the start.
        **options: The question and the effort. Of the question, a `shape` takes only the `piece`.

    Returns:
        A `Result` whose status is `"found"`, `"impossible"` if the board has no tour, or `"unknown"` if no
        puzzle was made. Its `problem` is the puzzle, and its `tour` the solution. It adds:

        - `difficulty`: How hard the puzzle is.

    Raises:
        InputError: There is not exactly one of `board` and `shape`, the board cannot be read or is too large,
            or an argument is invalid.

    >>> puzzle("5x5", difficulty="easy").difficulty
    'easy'
    """
    chosen = None if difficulty is None else choose(Difficulty, "difficulty", difficulty)
    setter, budget = prepare_setter(board, shape, options)
    return setter.make(chosen, budget)


def prepare_setter(
    board: Source | None, shape: int | None, options: Mapping[str, Any]
) -> tuple[Setter, Budget]:
    """What making puzzles begins with."""

    if board is not None and shape is None:
        problem, budget = prepare(board, options)
        return ClueSetter(problem, budget), budget
    if shape is not None and board is None:
        return _shape_setter(shape, options)
    raise InputError("give either a board, or a number of squares as --shape")


def _shape_setter(squares: int, options: Mapping[str, Any]) -> tuple[Setter, Budget]:

    unwanted = [key for key in question_keys() if options.get(key) and key != "piece"]
    if unwanted:
        flag = min(unwanted).removesuffix("s")  # The flag for `clues` is --clue.
        raise InputError(f"an invented shape has an open tour and a start of its own: drop --{flag}")
    # There is no board yet, and any will do for reading the piece.
    problem, budget = prepare("1x1", options)
    squares = check_count("the shape's squares", squares, 2, MAX_SHAPE)
    return ShapeSetter(squares, problem.piece, budget), budget


MAX_SHAPE = 100  # Squares.
_LONGEST_LEAP = 20  # Cells, in an invented shape.
_TRIES = 60
_TRIES_AT_MEDIUM = 6  # If no difficulty was asked for, the last of these is taken as it comes.
_PATHS_A_SQUARE = 40  # One try at a shape looks at so many paths for each square that it is to have.


@dataclass(frozen=True, kw_only=True, repr=False)
class Puzzle(Result):
    """`problem` is the puzzle, and `tour` its one solution. It is shown without that."""

    difficulty: Difficulty | None = None

    @property
    def headline(self) -> str:
        if self.status == Status.IMPOSSIBLE:
            return super().headline
        if self.tour is None:
            return "Unknown: no puzzle was made."
        question = describe(self.problem.replace(start=None, end=None, clues=()))
        clues = counted(len(fixed_steps(self.problem)), "given step")
        return f"Puzzle, {self.difficulty}: find the one {question} that fits {clues}."

    def _body(self, verbose: bool) -> Iterator[Passage]:
        if self.tour is None:
            yield from super()._body(verbose)
            return
        if self.reason:
            yield self.reason
        yield from puzzle_passages(self.problem, self.tour, verbose)

    def _scene(self) -> Scene:
        if self.tour is None:
            return super()._scene()
        # The rules stand below the board, where a title cannot take their place.
        rules = " ".join(instructions(self.problem))
        return replace(super()._scene(), reason=rules, path=None, path_closes=False)

    def _sheet(self) -> Sheet:
        if self.tour is None:
            return super()._sheet()
        return Mask(self.problem)

    def _stored(self) -> dict[str, Any]:
        return {"summary": self.headline, "difficulty": self.difficulty}


class Setter(Protocol):
    """It makes puzzles, and never two with one solution."""

    @property
    def question(self) -> Problem:
        """What its puzzles have in common."""

    def make(self, difficulty: Difficulty | None, budget: Budget) -> Puzzle:
        """One more, or else the reason why there is none."""


# Clues for a given board


class ClueSetter:
    def __init__(self, question: Problem, budget: Budget) -> None:
        _refuse_unsuited(question)
        self.question = question
        self._chance = random.Random(budget.seed)
        self._solutions = Solutions(question, budget)

    def make(self, difficulty: Difficulty | None, budget: Budget) -> Puzzle:
        """Without a difficulty, medium; or easy, where the board is too small for that."""
        try:
            return self._made(difficulty, budget)
        except NoTour as none:
            return with_other_readings(Puzzle._extending(none.answer), budget)
        except Undecided as stop:
            return _no_puzzle(self.question, str(stop), budget)

    def _made(self, asked: Difficulty | None, budget: Budget) -> Puzzle:
        wanted = asked or Difficulty.MEDIUM
        deducer = Deducer(self.question, budget)
        tries = 0
        for tries, tour in enumerate(itertools.islice(self._solutions.offers(wanted, budget), _TRIES), 1):
            clues = _needed_clues(tour, wanted, deducer, self._chance)
            rating = _rating(deducer, clues)
            if rating == wanted or (asked is None and tries >= _TRIES_AT_MEDIUM):
                self._solutions.take(tour)
                return _puzzle(_with_clues(self.question, clues), list(tour), rating, budget)
        if tries == 0:
            return _no_puzzle(self.question, self._too_few_tours(), budget)
        advice = as_typed(f"Try a larger {self.question.graph.whole}, or another --difficulty.")
        return _no_puzzle(self.question, f"In {_TRIES} tries no puzzle came out {asked}. {advice}", budget)

    def _too_few_tours(self) -> str:
        graph = self.question.graph
        tours = counted(self._solutions.taken, "tour")
        finding = (
            f"The question has only {tours}" if self._solutions.are_all_known else f"Only {tours} turned up"
        )
        alike = "reverses, rotations and reflections" if graph.motions() else "reverses"
        return f"{finding}, not counting {alike}, and no two puzzles share one. Try a larger {graph.whole}."


def _refuse_unsuited(problem: Problem) -> None:
    if len(problem.board) > MAX_SQUARES:
        size = counted(len(problem.board), problem.graph.noun)
        raise InputError(f"a puzzle of {size} is past the limit of {MAX_SQUARES:,}")


def _needed_clues(
    solution: Tour, wanted: Difficulty, deducer: Deducer, chance: random.Random
) -> dict[int, Name]:
    """What is left of the steps, once each that deduction can do without has been dropped."""
    squares = list(solution)
    given = [step for step, _ in fixed_steps(solution.problem)]
    order = chance.sample(range(1, len(squares) + 1), len(squares))
    # The start is the last clue to go, as solvers like to have it.
    order.remove(1)
    order.append(1)
    kept = [step for step in order if step not in given]
    for level in _passes(wanted):
        kept = deducer.needed(squares, given, kept, level)
    steps = sorted([*given, *kept]) or [1]  # Only a board of one square needs no clue.
    return {step: squares[step - 1] for step in steps}


def _passes(wanted: Difficulty) -> list[Difficulty]:
    """Hard deductions are slow, so medium ones drop most of the clues first."""
    if wanted == Difficulty.HARD:
        return [Difficulty.MEDIUM, Difficulty.HARD]
    return [wanted]


def _with_clues(problem: Problem, clues: dict[int, Name]) -> Problem:
    """The question with these clues, but for the last step if its end gives that already."""
    if problem.end is not None:
        clues = {step: square for step, square in clues.items() if step != len(problem.board)}
    return problem.replace(clues=clues)


# A board whose only clue is the start


class ShapeSetter:
    def __init__(self, squares: int, piece: Piece, budget: Budget) -> None:
        self.question, _ = _shape_of([(0, 0)], piece)  # The shape that was looked at last.
        self._squares = squares
        self._chance = random.Random(budget.seed)
        self._taken: set[bytes] = set()

    def make(self, difficulty: Difficulty | None, budget: Budget) -> Puzzle:
        """Grow a path, close to its centre, by squares that leave its tour the only one from the start."""
        grower = _Grower(self._squares, self.question.piece, difficulty, budget, self._chance)
        try:
            return self._made(grower, difficulty, budget)
        except Undecided as stop:
            return _no_puzzle(grower.latest, str(stop), budget)
        finally:
            self.question = grower.latest

    def _made(self, grower: _Grower, asked: Difficulty | None, budget: Budget) -> Puzzle:
        for _ in range(_TRIES):
            puzzle = grower.grow()
            if puzzle is None or puzzle.tour is None or asked not in (None, puzzle.difficulty):
                continue
            key = shape_key(puzzle.tour)
            if key not in self._taken:
                self._taken.add(key)
                return puzzle
        shape = "new shape" if self._taken else "shape"
        if asked is None:
            reason = f"In {_TRIES} tries no {shape} turned up. Try another number of squares."
        else:
            reason = as_typed(
                f"In {_TRIES} tries no {shape} came out {asked}. Try more squares, or another --difficulty."
            )
        return _no_puzzle(grower.latest, reason, budget)


class _Grower:
    """A depth-first search over paths on the endless plane. A path's squares are the board."""

    def __init__(
        self, squares: int, piece: Piece, hardest: Difficulty | None, budget: Budget, chance: random.Random
    ) -> None:
        self.reach = max(long for _, long in piece.leaps)
        if self.reach > _LONGEST_LEAP:
            raise InputError(f"shapes are invented for leaps up to the limit of {_LONGEST_LEAP} cells")
        self.squares = squares
        self.piece = piece
        self.hardest = hardest or Difficulty.HARD
        self.budget = budget
        self.chance = chance
        self.latest, _ = _shape_of([(0, 0)], piece)  # The question that was looked at last.

    def grow(self) -> Puzzle | None:
        """One try, round a centre of its own."""
        centre = [self.chance.uniform(-self.reach, self.reach) for _ in range(2)]
        untried = [[(0, 0)]]  # A stack of paths.
        for _ in range(_PATHS_A_SQUARE * self.squares):
            if not untried:
                break
            path = untried.pop()
            self.budget.report("growing a shape", len(path), self.squares)
            self.latest, solution = _shape_of(path, self.piece)
            deducer = Deducer(self.latest, self.budget)
            start = {1: solution[0]}
            if not deducer.solves(start, self.hardest):
                continue
            if len(path) == self.squares:
                return _puzzle(self.latest, solution, _rating(deducer, start), self.budget)
            untried += [[*path, square] for square in self._next_squares(path, centre)]
        return None

    def _next_squares(self, path: list[Square], centre: list[float]) -> list[Square]:
        """Where the path can go on, with the nearest to the centre last, give or take a little luck."""
        row, col = path[-1]
        landings = {(row + down, col + right) for down, right in self.piece.shifts()}
        onward = sorted(landings - set(path))
        return sorted(onward, key=lambda square: -math.dist(square, centre) - self.chance.random())


def _shape_of(path: list[Square], piece: Piece) -> tuple[Problem, list[Square]]:
    """The question whose board is this path, moved to the top left, and the path on that board."""
    squares = np.array(path) - np.min(path, axis=0)
    cells = np.zeros(squares.max(axis=0) + 1, dtype=bool)
    cells[tuple(squares.T)] = True
    solution = [(row, col) for row, col in squares.tolist()]
    return Problem(Board(cells), piece=piece, start=solution[0]), solution


# For both


def _rating(deducer: Deducer, clues: dict[int, Name]) -> Difficulty:
    """The weakest deductions that solve it."""
    return next(level for level in Difficulty if deducer.solves(clues, level))


def _puzzle(problem: Problem, solution: list[Name], difficulty: Difficulty, budget: Budget) -> Puzzle:
    tour = verified_tour(problem, problem.graph.nodes_named(solution))
    backing = backing_of(problem, budget, only=tour)
    return Puzzle(
        problem=problem,
        status=Status.FOUND,
        tour=tour,
        certificate=backing.certificate,
        reason=None if backing.certificate else f"It has only one solution. {backing.reason}",
        difficulty=difficulty,
        stats=stats_of("puzzle", budget),
    )


def _no_puzzle(problem: Problem, reason: str, budget: Budget) -> Puzzle:
    return Puzzle(problem=problem, status=Status.UNKNOWN, reason=reason, stats=stats_of("puzzle", budget))
