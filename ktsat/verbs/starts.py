"""`starts`: from which squares can a tour begin, or with a start, where can it end?"""

from __future__ import annotations

import contextlib
import random
from dataclasses import dataclass
from typing import Any, Unpack

import numpy as np

from ktsat.core.board import Array
from ktsat.core.choices import Status
from ktsat.core.figure import Figure, Mark
from ktsat.core.graph import Moves, Name
from ktsat.core.problem import Problem, describe
from ktsat.core.proof import Proof
from ktsat.core.result import Result, stats_of
from ktsat.core.tour import Tour
from ktsat.core.words import counted, with_article
from ktsat.formats.reading import Source
from ktsat.runtime.budget import Budget
from ktsat.runtime.errors import InputError, Undecided
from ktsat.solver.answers import decide, settle
from ktsat.solver.portfolio import quick_tour
from ktsat.verbs.arguments import Options
from ktsat.verbs.model import Model, prepare_any
from ktsat.verbs.other_readings import with_other_readings
from ktsat.verifier.gate import verified_tour
from ktsat.verifier.proofs import proof_fault
from ktsat.verifier.tours import tour_fault


def starts(board: Source | Model, **options: Unpack[Options]) -> StartMap:
    """Find the squares from which a tour can begin; with a `start`, those where it can end.

    Args:
        board: A size such as `"8x8"`, a path, the text of a mask, a `Board`, a NetworkX graph or a `Problem`;
            or a `Model`, whose objective is ignored.
        **options: The question and the effort.

    Returns:
        A `Result` whose status is `"found"`, `"impossible"` if there is no tour at all, or `"unknown"` if
        some square is undecided. It adds:

        - `starts`: The squares that work.
        - `undecided`: The squares that were not settled before time or memory ran out.

    Raises:
        InputError: The board cannot be read, an argument is invalid, or both a start and an end are given.

    >>> len(starts("5x5").starts)
    13
    """

    problem, budget, _ = prepare_any(board, options)
    return with_other_readings(map_starts(problem, budget), budget)


_OPEN, _YES, _NO = 0, 1, 2  # What is known of a node.
_FIRST_EFFORT = 2
_IDLE_ROTATIONS = 100  # So many in a row that find no new end, and the tour is given up.
_PROOFS_RETRIED = 3  # A proof for one square often holds for the next.


@dataclass(frozen=True, kw_only=True, repr=False)
class StartMap(Result):
    """`starts` are the squares where a tour can begin; or end, if the question has a start."""

    starts: tuple[Name, ...]
    undecided: tuple[Name, ...]

    @property
    def headline(self) -> str:
        if self.status == Status.IMPOSSIBLE:
            return super().headline
        tour = with_article(describe(self.problem))
        opening = f"{tour[0].upper()}{tour[1:]} can {_verb(self.problem)} on"
        share = f"{len(self.starts):,} of {counted(len(self.problem.board), self.problem.graph.noun)}"
        if self.undecided:
            return f"{opening} at least {share}; {len(self.undecided):,} are undecided."
        return f"{opening} {share}."

    def _stored(self) -> dict[str, Any]:
        stored = self.problem.graph.stored
        return {
            "summary": self.headline,
            "starts": [stored(name) for name in self.starts],
            "undecided": [stored(name) for name in self.undecided],
        }


def _verb(problem: Problem) -> str:
    return "begin" if problem.start is None else "end"


def map_starts(problem: Problem, budget: Budget) -> StartMap:
    if problem.start is not None and problem.end is not None:
        raise InputError("with both a start and an end there is nothing to map: drop one, or use ktsat solve")
    whole = settle(problem, budget)
    if whole.status is Status.IMPOSSIBLE:
        return StartMap._extending(whole, starts=(), undecided=())
    mapper = _Mapper(problem, budget)
    if whole.tour is not None:
        with contextlib.suppress(Undecided):
            mapper.fill(whole.tour)
    starts, undecided = mapper.squares(_YES), mapper.squares(_OPEN)
    marks = (
        Mark("S" if problem.start is None else "E", f"a tour can {_verb(problem)} here", starts),
        Mark("?", "undecided", undecided),
    )
    return StartMap(
        problem=problem,
        status=Status.UNKNOWN if undecided else Status.FOUND,
        starts=starts,
        undecided=undecided,
        reason="The time limit ran out first." if undecided else None,
        figures=(Figure(tuple(mark for mark in marks if mark.squares)),),
        stats=stats_of("starts", budget),
    )


class _Mapper:
    def __init__(self, problem: Problem, budget: Budget) -> None:
        self.problem, self.instance, self.graph = problem, problem.instance, problem.graph
        self.budget = budget
        self.maps_ends = problem.start is not None
        self.known = np.where(self.graph.present, _OPEN, _NO).astype(np.uint8)
        self.has_no_given_step = not self.instance.given_steps()
        self.symmetries = self.instance.symmetries()
        self.proofs: list[Proof] = []
        self.chance = random.Random(budget.seed)

    def squares(self, verdict: int) -> tuple[Name, ...]:
        return self.graph.names(np.flatnonzero(self.known == verdict))

    def fill(self, first: Tour) -> None:
        self._rule_out_by_colour()
        if self.has_no_given_step and self.instance.is_plain and not self.problem.closed:
            self._learn_from_a_loop(first)
        self._learn(first)
        effort = _FIRST_EFFORT  # So no hard square can use up the time of the easy ones.
        while pending := np.flatnonzero(self.known == _OPEN).tolist():
            for done, node in enumerate(pending):
                if self.known[node] == _OPEN:
                    self.budget.report("mapping", done, len(pending))
                    self._settle(node, effort)
            effort *= 4

    def _learn_from_a_loop(self, first: Tour) -> None:
        """One closed tour settles every square: it can be cut open at any move that need not be used."""
        closed = self.problem.replace(closed=True)
        if tour_fault(closed.instance, first.cells) is not None:
            loop = quick_tour(closed.instance, self.budget)
            if loop is None:
                return
            verified_tour(closed, loop)
        nodes, counts = self.instance.settled_counts()
        self.known[self.graph.present] = _YES
        self.known[nodes[counts == 2]] = _NO

    def _note(self, nodes: Array, verdict: int) -> None:
        for symmetry in self.symmetries:
            self.known[symmetry.image(nodes)] = verdict

    def _rule_out_by_colour(self) -> None:
        """Both ends have the commoner colour. If there is none, they have one colour each."""
        if not self.graph.changes_colour:
            return
        nodes, commoner = self.graph.nodes(), self.graph.commoner_colour()
        colours = self.graph.colour(nodes)
        if commoner is not None:
            self.known[nodes[colours != commoner]] = _NO
            return
        for given in (self.instance.start, self.instance.end):
            if given is not None:
                self.known[nodes[colours == self.graph.colour(given)]] = _NO

    def _settle(self, node: int, effort: int) -> None:
        square = self.graph.name(node)
        try:
            asked = self.problem.replace(end=square) if self.maps_ends else self.problem.replace(start=square)
        except InputError:  # The square is the other end, or a clue, or no move from the start of a loop.
            self.known[node] = _NO
            return
        if any(
            proof_fault(asked, proof.steps, self.budget) is None for proof in self.proofs[-_PROOFS_RETRIED:]
        ):
            self._note(np.array([node]), _NO)
            return
        if asked.instance.is_plain:
            order = quick_tour(asked.instance, self.budget.part(quiet=True))
            if order is not None:
                self._learn(verified_tour(asked, order))
                return
        result = decide(asked, self.budget.part(quiet=True), effort=effort)
        if result.tour is not None:
            self._learn(result.tour)
        elif result.status is Status.IMPOSSIBLE:
            self._note(np.array([node]), _NO)
        if result.proof is not None:
            self.proofs.append(result.proof)

    def _loose_end_first(self, order: Array) -> Array:
        """A copy. Doing it twice gives the order back."""
        return order[::-1].copy() if self.maps_ends else order.copy()

    def _learn(self, tour: Tour) -> None:
        """Note this tour's loose end, and those of the tours that it turns into."""
        order = self._loose_end_first(tour.cells)
        if not self.has_no_given_step or not self.instance.ignores_numbering:
            self._note(order[:1], _YES)
        elif self.problem.closed or (tour.closed and not self.instance.rules):
            self._note(order, _YES)
        else:
            self._note(order[[0, -1]], _YES)
        if not self.problem.closed and self.instance.is_plain:
            self._rotate(order)

    def _permitted(self, order: Array, pivots: Array) -> Array:
        """The pivots whose rotation makes no avoided move and drops no used one. Pivot 1 changes nothing."""
        made = Moves(np.full_like(pivots, order[0]), order[pivots])
        dropped = Moves(order[pivots - 1], order[pivots])
        breaks_a_rule = self.instance.is_avoided(made) | self.instance.is_used(dropped)
        return np.asarray(pivots[~breaks_a_rule | (pivots == 1)])

    def _rotate(self, order: Array) -> None:
        """Pósa's rotations: join the loose end to a neighbour further on, and reverse the stretch before that."""
        idle = 0
        while idle < _IDLE_ROTATIONS and _OPEN in self.known:
            self.budget.check()
            if self.has_no_given_step and self.chance.random() < 0.1:
                order = order[::-1].copy()
            pivots = np.flatnonzero(np.isin(order, self.graph.neighbours(order[0])))
            pivots = self._permitted(order, pivots)
            promising = pivots[self.known[order[pivots - 1]] == _OPEN].tolist()
            pivot = self.chance.choice(promising or pivots.tolist())
            order[:pivot] = order[:pivot][::-1].copy()
            if promising:
                verified_tour(self.problem, self._loose_end_first(order))
                self._note(order[:1], _YES)
                idle = 0
            else:
                idle += 1
