"""The tours of an `Instance`, on any move graph, as a sum of parts that are counted one by one.

One part is all the tours. An open question has a second: those that are a move from closing.

Counting up to symmetry adds more. By Burnside's lemma, the number of classes is the mean, over the
symmetries, of the number of tours that each maps onto themselves. Of the 9,862 closed tours of 6x6, the
identity keeps all, the half turn 78, each quarter turn 10 and the four mirrors none:
(9862 + 78 + 10 + 10) / 8 = 1245. Conjugate symmetries, such as the two quarter turns, keep equally many, so one
of each class is counted.

A question that asks for a symmetry has no part for all the tours. Each term of that mean is then of the tours
that have the symmetry asked for as well. Clues, and rules that only their `fault` can judge, are left to a search.

Checkpoints hold the parts by name, so those names must stay.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ktsat.core.board import Array
from ktsat.core.instance import Instance
from ktsat.core.rules.clues import Clues
from ktsat.core.rules.custom import CustomRules
from ktsat.runtime.budget import Budget
from ktsat.runtime.errors import InputError
from ktsat.solver.symmetry.step_maps import wanted_symmetries
from ktsat.verbs.count.backtrack_runner import search_by_steps
from ktsat.verbs.count.checkpoint import Checkpoint
from ktsat.verbs.count.circuits import Circuits, circuits_of
from ktsat.verbs.count.conventions import TourKeys
from ktsat.verbs.count.enumeration import (
    TINY,
    Branch,
    both_ways,
    branches,
    count_by_model,
    every_tour,
    filtered_solutions,
    filtering_rules,
    suits_cp_sat,
)
from ktsat.verbs.count.groups import IDENTITY, Members
from ktsat.verbs.count.methods import Methods
from ktsat.verbs.count.quotient_graph import foldings
from ktsat.verbs.count.symmetries import Symmetries


def refuse_uncountable(instance: Instance) -> None:
    """Raise `InputError` if the question has rules that only a user's model knows."""
    if (rule := instance.rule(CustomRules)) is not None and rule.model is None:
        raise InputError(f"tours with {rule.words()} can be counted or listed only from their Model")


class Tally(NamedTuple):
    tours: int
    closing: int | None  # How many of them are a move from closing. None if the question is closed.


class Shortcuts:
    """Ways to know, without counting, that a part has no tours. A count is right without any."""

    def refute_at_a_glance(self, instance: Instance) -> bool:
        return False

    def refute_with_effort(self, instance: Instance) -> bool:
        return False


def is_refuted(instance: Instance, shortcuts: Shortcuts) -> bool:
    """Effort is spent here only on a question that takes several parts, or the meeting of every tour."""
    if shortcuts.refute_at_a_glance(instance):
        return True
    if wanted_symmetries(instance) or filtering_rules(instance):
        return shortcuts.refute_with_effort(instance)
    return False


class Counting:
    """One count. It raises `Undecided` if the time or the `memory`, in bytes, runs out."""

    def __init__(
        self,
        instance: Instance,
        budget: Budget,
        memory: int,
        checkpoint: Checkpoint | None = None,
        shortcuts: Shortcuts | None = None,
        symmetries: Symmetries | None = None,
    ) -> None:
        refuse_uncountable(instance)
        self._instance = instance
        self._budget = budget
        self._checkpoint = checkpoint or Checkpoint()
        self._shortcuts = shortcuts or Shortcuts()
        self._symmetries = symmetries or Symmetries(instance, budget)
        self._methods = Methods(budget, memory, self._checkpoint)

    @property
    def method(self) -> str:
        """How it has counted so far."""
        return self._methods.name

    def tally(self, *, directed: bool = False) -> Tally:
        instance = self._instance
        directed = directed and not instance.fixes_numbering
        if instance.size <= TINY:
            return self._by_listing(every_tour(instance, self._budget, directed), directed)
        if is_refuted(instance, self._shortcuts):
            return Tally(0, None if instance.closed else 0)
        if suits_cp_sat(instance):
            return self._by_listing(every_tour(instance, self._budget, directed), directed)
        if (orders := filtered_solutions(instance, self._budget)) is not None:
            return self._by_listing(orders, directed)
        if filtering_rules(instance):
            return self._by_filtering(directed)
        if instance.clue_steps():
            return self._by_steps(len(self._symmetries.members))
        return self._by_burnside(directed)

    def _with_closing(self, tours: int, count_closing: Callable[[], int]) -> Tally:
        instance = self._instance
        if instance.closed:
            return Tally(tours, None)
        if instance.start is not None and instance.end is not None:
            closes = instance.end in instance.graph.neighbours(instance.start)
            return Tally(tours, tours if closes else 0)
        loops = replace(instance, closed=True, start=None, end=None, rules=())
        if tours == 0 or self._shortcuts.refute_at_a_glance(loops):
            return Tally(tours, 0)
        return Tally(tours, count_closing())

    # Tour by tour

    def _by_listing(self, found: Iterable[Array | None], directed: bool) -> Tally:
        instance = self._instance
        orders = [order for order in found if order is not None]
        keys = TourKeys(instance, self._symmetries, directed=directed)
        classes = {keys.key(order): order for order in orders}
        if instance.closed:
            return Tally(len(classes), None)
        closing = [order for order in classes.values() if instance.closes(order)]
        return Tally(len(classes), len(closing))

    def _by_filtering(self, directed: bool) -> Tally:
        """Each class is counted by the tour that leads it."""
        keys = TourKeys(self._instance, self._symmetries, directed=directed)

        def classes_led(order: Array) -> int:
            ways = both_ways(self._instance, order) if directed else [order]
            return len([way for way in ways if keys.leads_its_class(way)])

        convention = f"directed {directed}, up to symmetry {self._symmetries.up_to_symmetry}"
        if self._symmetries.shifts:
            convention += " with shifts"
        tours = self._searched(convention, classes_led)
        closing = self._where_it_closes(classes_led)
        return self._with_closing(tours, lambda: self._searched(f"{convention}, closing", closing))

    def _by_steps(self, symmetries: int) -> Tally:
        """No symmetry but the identity keeps a numbering, so all classes are of one size."""
        instance = self._instance
        tours = (
            self._searched("numberings") if wanted_symmetries(instance) else self._tours("tours", instance)
        )
        return self._with_closing(tours // symmetries, lambda: self._closing_numberings() // symmetries)

    def _closing_numberings(self) -> int:
        instance = self._instance
        if (
            len(instance.rules) > 1
        ):  # The closing move is no move of the tour, as it would be of a closed one.
            return self._searched("closing", self._where_it_closes(lambda order: 1))
        steps = {step: instance.graph.name(node) for step, node in instance.given_steps() if step > 1}
        clues = Clues(tuple(sorted(steps.items())))
        return self._tours("closing", replace(instance, closed=True, end=None, rules=(clues,)))

    def _where_it_closes(self, weigh: Callable[[Array], int]) -> Callable[[Array], int]:
        return lambda order: weigh(order) if self._instance.closes(order) else 0

    def _searched(self, part: str, weigh: Callable[[Array], int] | None = None) -> int:
        """How many tours there are, or else the sum of their weights."""
        return sum(
            self._checkpoint.count_part(f"{part}: {branch.name}", partial(self._count_branch, branch, weigh))
            for branch in branches(self._instance, self._budget)
        )

    def _count_branch(self, branch: Branch, weigh: Callable[[Array], int] | None) -> int:
        def weigh_the_find(state: Any) -> int:
            tours = branch.tours_at(state)
            return len(tours) if weigh is None else sum(map(weigh, tours))

        if weigh is None and branch.sieve.passes_all:
            return branch.search.count(self._checkpoint)
        return branch.search.count(self._checkpoint, weigh_the_find)

    # Burnside's sums

    def _by_burnside(self, directed: bool) -> Tally:
        members = self._symmetries.members

        def classes(count_kept: Callable[[Members, Members], int]) -> int:
            kept = self._kept_by(IDENTITY, directed, count_kept)
            # A symmetry that keeps a numbering would have to fix every node.
            if kept > 0 and not self._instance.fixes_numbering:
                for symmetry, alike in self._symmetries.group.classes(members):
                    self._budget.report("folding by the symmetries")
                    if symmetry != IDENTITY:
                        kept += alike * self._kept_by(symmetry, directed, count_kept)
            if directed:
                kept *= 2
            return kept // len(members)

        return self._with_closing(classes(self._tours_kept), lambda: classes(self._closing_kept))

    def _kept_by(self, symmetry: int, directed: bool, count_kept: Callable[[Members, Members], int]) -> int:
        """The tours of the question that a symmetry maps onto themselves; if directed, without reversing them."""
        group = self._symmetries.group
        wanted = [group.number(each) for each in wanted_symmetries(self._instance)]
        turning = frozenset([symmetry] if directed else [])
        overlaps = group.overlaps(symmetry, wanted)
        return sum(times * count_kept(members, turning) for members, times in overlaps.items())

    def _tours_kept(self, members: Members, turning: Members) -> int:
        """The tours that all the members keep, and that none of `turning` reverses."""
        if members == {IDENTITY}:
            return self._tours("tours", self._instance)
        return self._folded("", circuits_of(self._instance), members, turning)

    def _closing_kept(self, members: Members, turning: Members) -> int:
        """The same, of the open tours that are a move from closing. The ends of each are each other's images."""
        if members == {IDENTITY}:
            return self._closing()
        graph = self._instance.graph
        nodes = graph.nodes()
        images = nodes[self._symmetries.group.symmetries[max(members)]]
        is_beside_its_image = graph.are_moves(np.column_stack((nodes, images)).ravel())[::2]
        hub = len(nodes)
        other_ends = [(node, hub) for node in np.flatnonzero(~is_beside_its_image).tolist()]
        circuits = circuits_of(self._instance).restricted(missing=other_ends)
        return self._folded("closing paths, ", circuits, members, turning)

    def _closing(self) -> int:
        """Each is a closed tour less a move that it need not use, or has a move to avoid between its ends."""
        instance = self._instance
        ends = set(instance.binding_ends)  # One at most.
        loops = self._tours("closing", replace(instance, closed=True, start=None, end=None))
        cuts = 2 if ends else instance.size
        uncut = [move for move in instance.used_moves.pairs() if ends.issubset(move)]
        closing = loops * (cuts - len(uncut))
        for a, b in instance.avoided_moves.pairs():
            if ends.issubset((a, b)):
                closing += self._tours(f"from {a} to {b}", replace(instance, start=a, end=b))
        return closing

    # The parts

    def _tours(self, part: str, instance: Instance) -> int:
        if self._shortcuts.refute_at_a_glance(instance):
            return 0
        return self._checkpoint.count_part(part, lambda: self._count_tours(instance))

    def _count_tours(self, instance: Instance) -> int:
        if self._checkpoint.method is None:
            if self._shortcuts.refute_with_effort(instance):
                return 0
            if (count := count_by_model(instance, self._budget)) is not None:
                return count
        if instance.clue_steps():
            return search_by_steps(instance, self._budget).count(self._checkpoint)
        return self._methods.count_circuits(circuits_of(instance))

    def _folded(self, prefix: str, circuits: Circuits, members: Members, turning: Members) -> int:
        total = 0
        for folding in foldings(circuits, self._symmetries.group, members):
            if turning.isdisjoint(folding.reflections):
                count = partial(self._methods.count_circuits, folding.circuits)
                total += self._checkpoint.count_part(prefix + folding.name, count) // folding.copies
        return total
