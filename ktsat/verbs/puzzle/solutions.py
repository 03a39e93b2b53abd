"""The tours that puzzles are made from, so that no two puzzles share a solution.

To a reader, a tour's reverse, its renumberings, and its rotations and reflections are one solution, whatever the
question fixes. They get one key here. The key also gives each tour to one difficulty, as its share. Separate runs
know nothing of each other, and still keep apart for as long as each difficulty's share lasts.
"""

from __future__ import annotations

import contextlib
import itertools
import random
from collections.abc import Iterator

import numpy as np

from ktsat.core.choices import Difficulty
from ktsat.core.instance import Instance
from ktsat.core.problem import Problem
from ktsat.core.result import Result
from ktsat.core.tour import Tour
from ktsat.runtime.budget import Budget
from ktsat.runtime.errors import Undecided
from ktsat.solver.answers import settle
from ktsat.verbs.count.conventions import TourKeys
from ktsat.verbs.count.symmetries import Symmetries
from ktsat.verbs.count.tours import distinct_tours

_SEEDS = 1 << 30
_MOST_MISSES = 24  # New tours in a row that are in other shares, before one of those will do.
_REPEATS = 4  # When the solver gives so many known tours in a row, it has run dry.
_REPEATS_AT_LAST = 50  # It gets so many if nothing else is left.
_MOST_LISTED = 5000
_SLICES_TO_LIST = 4 * _MOST_LISTED


class NoTour(Exception):
    """The solver has none, and its answer says why."""

    def __init__(self, answer: Result) -> None:
        self.answer = answer


class Solutions:
    """The tours of one question. Each is offered until a puzzle takes it."""

    def __init__(self, problem: Problem, budget: Budget) -> None:
        self.are_all_known = False
        self._problem = problem
        self._chance = random.Random(budget.seed)
        self._keys = {closed: _keys_of(problem, closed, budget) for closed in (False, True)}
        self._free: dict[bytes, Tour] = {}
        self._taken: set[bytes] = set()
        self._offered: set[bytes] = set()  # To the difficulty whose share they are.
        self._has_listed = False

    @property
    def taken(self) -> int:
        return len(self._taken)

    def offers(self, difficulty: Difficulty, budget: Budget) -> Iterator[Tour]:
        """Free tours, its own share first. They end only if none is free. Raises `NoTour` and `Undecided`."""
        misses = 0
        while misses < _MOST_MISSES:
            key = self._next_of_its_share(difficulty)
            if key is not None:
                misses = 0
                self._offered.add(key)
                yield self._free[key]
            elif self._find_more(budget):
                misses += 1
            else:
                break
        free = list(self._free.values())
        self._chance.shuffle(free)
        free.sort(key=lambda tour: _share_of(self._key(tour)) != difficulty)
        yield from itertools.cycle(free)

    def take(self, tour: Tour) -> None:
        key = self._key(tour)
        del self._free[key]
        self._taken.add(key)

    def _next_of_its_share(self, difficulty: Difficulty) -> bytes | None:
        fresh = (key for key in self._free if key not in self._offered)
        return next((key for key in fresh if _share_of(key) == difficulty), None)

    def _key(self, tour: Tour) -> bytes:
        """An open tour whose ends are a move apart can be renumbered too."""
        return self._keys[tour.closed].key(tour.cells)

    def _admit(self, tour: Tour) -> bool:
        """Note a tour, and say whether it is new."""
        key = self._key(tour)
        if key in self._free or key in self._taken:
            return False
        self._free[key] = tour
        return True

    def _find_more(self, budget: Budget) -> bool:
        if self.are_all_known:
            return False
        if self._solve_for_more(_REPEATS, budget):
            return True
        if self._taken and not self._has_listed and self._list_more(budget):
            return True
        if self._free or self.are_all_known:
            return False
        return self._solve_for_more(_REPEATS_AT_LAST, budget)

    def _solve_for_more(self, tries: int, budget: Budget) -> bool:
        for _ in range(tries):
            answer = settle(self._problem, budget.part(seed=self._chance.randrange(1, _SEEDS), quiet=True))
            if answer.tour is None:
                raise NoTour(answer)
            if self._admit(answer.tour):
                return True
        return False

    def _list_more(self, budget: Budget) -> bool:
        """The solver favours some tours. A complete search finds the others, and shows when there are no more."""
        self._has_listed = True
        listed: list[Tour] = []
        with contextlib.suppress(Undecided):
            tours = distinct_tours(self._problem, budget.for_slices(_SLICES_TO_LIST), up_to_symmetry=False)
            for tour in itertools.islice(tours, _MOST_LISTED):
                listed.append(tour)  # One at a time, so that those before the allowance ends are kept.
            self.are_all_known = len(listed) < _MOST_LISTED
        budget.check()
        self._chance.shuffle(listed)  # Neighbours in a search differ by only a few moves.
        new = [tour for tour in listed if self._admit(tour)]
        return bool(new)


def _keys_of(problem: Problem, closed: bool, budget: Budget) -> TourKeys:
    """Under the board's rotations and reflections. A graph has none that a reader could see."""
    bare = Instance(problem.graph, closed)
    has_motions = bool(problem.graph.motions())
    return TourKeys(bare, Symmetries(bare, budget, up_to_symmetry=has_motions))


def _share_of(key: bytes) -> Difficulty:
    return list(Difficulty)[int.from_bytes(key) % len(Difficulty)]


def shape_key(tour: Tour) -> bytes:
    """One key for a path and its reverse, rotations and reflections, on whichever flat board they lie."""
    leaps = np.diff(tour.to_numpy(), axis=0)
    ways = (leaps, leaps[::-1], leaps[:, ::-1], leaps[::-1, ::-1])
    return min((way * signs).tobytes() for way in ways for signs in itertools.product((1, -1), repeat=2))
