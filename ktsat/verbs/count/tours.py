"""`tours`: distinct tours one after another, or some drawn at random."""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Iterator
from typing import Unpack

from ktsat.core.board import Array
from ktsat.core.choices import EngineChoice, Status, check_count
from ktsat.core.problem import Problem
from ktsat.core.rules.custom import CustomRules
from ktsat.core.tour import Tour
from ktsat.formats.reading import Source
from ktsat.runtime.budget import Budget
from ktsat.runtime.errors import Undecided
from ktsat.solver.answers import decide
from ktsat.solver.dense_clues.solutions import other_solution
from ktsat.solver.dense_clues.trellis import TooLarge
from ktsat.solver.engine import Toured
from ktsat.solver.portfolio import is_dense, search
from ktsat.verbs.arguments import Options
from ktsat.verbs.count.conventions import TourKeys
from ktsat.verbs.count.enumeration import OtherSolutions, every_tour, filtering_rules, suits_the_model
from ktsat.verbs.count.symmetries import Symmetries
from ktsat.verbs.count.tally import refuse_uncountable
from ktsat.verbs.model import Model, prepare_any
from ktsat.verifier.gate import verified_tour
from ktsat.verifier.tours import tour_fault


def tours(
    board: Source | Model,
    *,
    limit: int | None = None,
    sample: int | None = None,
    up_to_symmetry: bool = False,
    shifts: bool = False,
    memory: int | str | None = None,
    **options: Unpack[Options],
) -> Iterator[Tour]:
    """List distinct tours, or draw some at random. Tours are told apart as `count` does.

    Args:
        board: A size such as `"8x8"`, a path, the text of a mask, a `Board`, a NetworkX graph or a `Problem`;
            or a `Model`, whose objective is ignored.
        limit: Stop after so many tours.
        sample: Draw so many, independently and uniformly, so that a tour may come twice.
        up_to_symmetry: Whether the rotations and reflections of a tour are one; on a graph, its images
            under the automorphisms.
        shifts: Whether the shifts of a wrapped board are among those symmetries.
        memory: The most that sampling may use, in bytes or as a text such as `"8G"`. None is nine tenths of
            what is free.
        **options: The question and the effort.

    Returns:
        A lazy iterator of `Tour`, which is empty if there is none.

    Raises:
        InputError: The board cannot be read, or an argument is invalid.
        Undecided: Time or memory ran out. The iterator raises it, so that a short list never passes for a
            whole one.

    >>> len(list(tours("3x4", start=(0, 0))))
    2
    """
    from ktsat.verbs.count.count import parse_memory
    from ktsat.verbs.count.uniform_samples import sampled_tours

    problem, budget, _ = prepare_any(board, options)
    if limit is not None:
        limit = check_count("limit", limit)
    if sample is None:
        found = distinct_tours(problem, budget, up_to_symmetry, shifts)
    else:
        draws = check_count("sample", sample)
        drawn = sampled_tours(problem, budget, up_to_symmetry, parse_memory(memory), shifts)
        found = itertools.islice(drawn, draws)
    return itertools.islice(found, limit)


_SEARCH_UP_TO = 400  # Squares. Above, the solver gives the first tours.
_LUCKY_ABOVE = 100  # Squares. On fewer, CP-SAT soon has a second tour.
_REPEATS = 5  # When the solver gives so many known tours in a row, it has run dry.
_FIRST_PATIENCE = 20  # Slices of the search without a tour, before the solver is asked.
_REMEMBERED = 50_000  # Tours. A search that has given so many needs no help.


def distinct_tours(
    problem: Problem, budget: Budget, up_to_symmetry: bool, shifts: bool = False
) -> Iterator[Tour]:
    """Every tour once, lazily. A rule that listing does not take is refused at once."""
    refuse_uncountable(problem.instance)
    return _listed(problem, budget, Symmetries(problem.instance, budget, up_to_symmetry, shifts))


def _listed(problem: Problem, budget: Budget, symmetries: Symmetries) -> Iterator[Tour]:
    """Finding the symmetries takes time too, so that waits for the first tour to be asked for."""
    yield from _Listing(problem, budget, symmetries).tours()


class _Listing:
    def __init__(self, problem: Problem, budget: Budget, symmetries: Symmetries) -> None:
        self._problem = problem
        self._budget = budget
        self._up_to_symmetry = symmetries.up_to_symmetry
        self._keys = TourKeys(problem.instance, symmetries)
        self._seen: set[bytes] = set()
        self._seeds = itertools.count(budget.seed)

    def tours(self) -> Iterator[Tour]:
        if suits_the_model(self._problem.instance):
            return self._of_a_dense_puzzle()
        return self._solved_and_searched()

    def lucky_other(self, known: Tour) -> Tour | None:
        """An image of a tour, or what the solver finds with a few more seeds. None says nothing."""
        self._admit(known.cells)
        for relative in self._relatives(known):
            return relative
        for _ in range(_REPEATS if self._problem.magic or len(known) > _LUCKY_ABOVE else 0):
            tour = self._solve()
            if tour is not None and self._admit(tour.cells):
                return tour
        return None

    def _of_a_dense_puzzle(self) -> Iterator[Tour]:
        first = self._solve()
        if first is None:
            return
        self._admit(first.cells)
        yield first
        others = OtherSolutions(self._problem.instance, first.cells, self._budget, most=_REMEMBERED - 1)
        for order in others:
            if self._admit(order):
                yield verified_tour(self._problem, order)
        if not others.are_all:
            yield from self._searched()

    def _solved_and_searched(self) -> Iterator[Tour]:
        repeats = 0
        while self._problem.instance.size > _SEARCH_UP_TO and repeats < _REPEATS and self._remembers_all():
            tour = self._solve()
            if tour is None:
                return
            if self._admit(tour.cells):
                repeats = 0
                yield tour
                yield from self._relatives(tour)
            else:
                repeats += 1
        yield from self._searched()

    def _searched(self) -> Iterator[Tour]:
        idle = 0
        patience = _FIRST_PATIENCE
        for order in every_tour(self._problem.instance, self._budget):
            if order is None:
                idle += 1
            elif self._admit(order):
                idle = 0
                yield verified_tour(self._problem, order)
            if idle < patience or not self._remembers_all():
                continue
            tour = self._solve()
            if tour is None:
                return
            if self._admit(tour.cells):
                yield tour
                yield from self._relatives(tour)
            else:
                idle = 0
                patience *= 2

    def _relatives(self, tour: Tour) -> Iterator[Tour]:
        """Those of a tour's images and their reverses that answer the question, and are new."""
        instance = self._problem.instance
        if not filtering_rules(instance) or instance.own_model:  # Only CP-SAT can judge by that.
            return
        for symmetry in instance.graph.symmetries():
            image = symmetry.image(tour.cells).astype(tour.cells.dtype)
            for order in (image, image[::-1]):
                if self._remembers_all() and tour_fault(instance, order) is None and self._admit(order):
                    yield verified_tour(self._problem, order)

    def _remembers_all(self) -> bool:
        """Only so long can a tour from the solver be known to be new."""
        return len(self._seen) < _REMEMBERED

    def _admit(self, order: Array) -> bool:
        """Note a tour, and say whether it is new."""
        key = self._keys.key(order)
        if key in self._seen:
            return False
        if self._up_to_symmetry or self._remembers_all():
            self._seen.add(key)
        return True

    def _solve(self) -> Tour | None:
        result = decide(self._problem, self._budget.part(seed=next(self._seeds), quiet=True))
        if result.status is Status.UNKNOWN:
            raise Undecided(result.reason)
        return result.tour


def another_tour(tour: Tour, budget: Budget) -> Tour | None:
    """A tour of the same question that `count` would tell from this one, if there is one. Any rule will do."""
    if is_dense(tour.problem.instance):
        with contextlib.suppress(TooLarge):
            order = other_solution(tour.problem.instance, tour.cells, budget)
            return None if order is None else verified_tour(tour.problem, order)
    if filtering_rules(tour.problem.instance):  # CP-SAT is slow with those.
        other = _Listing(tour.problem, budget, Symmetries(tour.problem.instance, budget)).lucky_other(tour)
        if other is not None:
            return other
    if tour.problem.rules:
        return _another_by_model(tour, budget)
    keys = TourKeys(tour.problem.instance)
    known = keys.key(tour.cells)
    for other in distinct_tours(tour.problem, budget, up_to_symmetry=False):
        if keys.key(other.cells) != known:
            return other
    return None


def _another_by_model(tour: Tour, budget: Budget) -> Tour | None:
    from ktsat.solver.cpsat.own_model import OwnModel, model_of

    model = model_of(tour.problem.instance, budget)
    model.forbid(tour.cells)
    others = tour.problem.replace(custom_rules=CustomRules(OwnModel(model, {})))
    outcome, _ = search(others.instance, budget, choice=EngineChoice.CPSAT)
    return verified_tour(tour.problem, outcome.order) if isinstance(outcome, Toured) else None
