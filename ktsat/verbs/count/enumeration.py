"""Meeting every tour of a question once, whatever its rules.

The searches themselves keep to the ends, the clues, the symmetry and the moves to use or avoid. Any other rule
is asked for its fault in each tour that they find. A symmetric question takes one search for each way in which a
tour can be symmetric, and a tour with several symmetries belongs to the first of them. A user's own constraints are
left to CP-SAT.
"""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from ktsat.core.board import Array
from ktsat.core.instance import Instance
from ktsat.core.rules.clues import Clues
from ktsat.core.rules.moves import Avoid, Use
from ktsat.core.rules.rule import Rule, Walk
from ktsat.core.rules.symmetric import Symmetric
from ktsat.runtime.budget import Budget
from ktsat.solver.dense_clues.solutions import count_solutions, solutions
from ktsat.solver.dense_clues.trellis import TooLarge
from ktsat.solver.portfolio import is_dense
from ktsat.solver.symmetry.step_maps import StepMap, maps_onto_itself, step_maps, wanted_symmetries
from ktsat.verbs.count.backtrack_runner import Search, search_by_edges, search_by_steps
from ktsat.verbs.count.circuits import circuits_of, order_of
from ktsat.verbs.count.conventions import TourKeys
from ktsat.verbs.count.edge_backtracker import Branching
from ktsat.verbs.count.quotient_graph import Folding, foldings, unfolded
from ktsat.verbs.count.step_backtracker import Stepping, steps_with_twins
from ktsat.verbs.count.symmetries import group_of_motions

TINY = 8  # Nodes. Folding so few by a symmetry can leave too little for a circuit.

_MANY_IN_ORDER = 5
_BUILT_IN = (Clues, Symmetric, Use, Avoid)


def filtering_rules(instance: Instance) -> list[Rule]:
    """The rules that sweeps and searches know nothing of."""
    if instance.size <= TINY:
        return [rule for rule in instance.rules if not isinstance(rule, (Clues, Use, Avoid))]
    return [rule for rule in instance.rules if not isinstance(rule, _BUILT_IN)]


@dataclass(frozen=True)
class Sieve:
    """From what a search finds to the tours of the question."""

    instance: Instance
    earlier: list[Array]  # A tour that has one of these symmetries belongs to another search.

    @property
    def passes_all(self) -> bool:
        return not self.earlier and not filtering_rules(self.instance)

    def tours(self, order: Array) -> list[Array]:
        instance = self.instance
        if self.passes_all:
            return [order]
        indices = np.searchsorted(instance.graph.nodes(), order)
        if any(maps_onto_itself(symmetry, indices, instance.closed) for symmetry in self.earlier):
            return []
        is_numbered = (
            instance.ignores_numbering or instance.clue_steps() or instance.binding_ends or len(order) == 1
        )
        ways = (
            [order] if is_numbered else [*_numberings(instance, order), *_numberings(instance, order[::-1])]
        )
        return list(itertools.islice(_fitting(instance, ways), None if instance.fixes_numbering else 1))


def _numberings(instance: Instance, order: Array) -> Iterator[Array]:
    """In this direction, from each square at which the tour may begin."""
    if not instance.closed:
        return iter([order])
    firsts = range(len(order)) if instance.start is None else np.flatnonzero(order == instance.start)
    return (np.roll(order, -first) for first in firsts)


def _fitting(instance: Instance, orders: Iterable[Array]) -> Iterator[Array]:
    rules = filtering_rules(instance)
    walks = (Walk(instance.graph, order, instance.closed) for order in orders)
    return (walk.order for walk in walks if all(rule.fault(walk) is None for rule in rules))


def both_ways(instance: Instance, order: Array) -> list[Array]:
    """A tour of a question that does not fix the numbering; and its reverse, if that can keep the rules too."""
    return [order, *itertools.islice(_fitting(instance, _numberings(instance, order[::-1])), 1)]


@dataclass(frozen=True)
class Branch:
    """One search, with what makes tours of its finds. Checkpoints hold it by its name."""

    name: str
    search: Search[Any]
    order_at: Callable[[Any], Array]
    sieve: Sieve

    def tours_at(self, state: Any) -> list[Array]:
        return self.sieve.tours(self.order_at(state))


def suits_cp_sat(instance: Instance) -> bool:
    """Whether it has rules that only CP-SAT knows, or that leave too few tours to sift them from all."""
    return instance.own_model is not None or len(instance.ordered_nodes()) >= _MANY_IN_ORDER


def every_tour(instance: Instance, budget: Budget, directed: bool = False) -> Iterator[Array | None]:
    """The order of each tour once, and None after each slice of work that found none."""
    if suits_cp_sat(instance):
        from ktsat.solver.cpsat.enumeration import enumerated

        yield from enumerated(instance, budget, TourKeys(instance, directed=directed).key, directed)
        return
    for order in _sifted(instance, budget):
        yield from both_ways(instance, order) if directed and order is not None else [order]


def _sifted(instance: Instance, budget: Budget) -> Iterator[Array | None]:
    if instance.size == 1:
        if not instance.closed:
            yield from Sieve(instance, []).tours(instance.graph.nodes())
        return
    if (orders := filtered_solutions(instance, budget)) is not None:
        yield from orders
        return
    for branch in branches(instance, budget):
        for tours in branch.search.each(branch.tours_at):
            yield from tours
            if not tours:
                yield None


def branches(instance: Instance, budget: Budget) -> Iterator[Branch]:
    """Each tour is in exactly one."""
    if instance.clue_steps():
        yield from _branches_by_steps(instance, budget)
        return
    for folding, sieve in folded_graphs(instance):
        search = search_by_edges(folding.circuits, budget)
        yield Branch(folding.name, search, partial(_unfolded_order, instance, folding), sieve)


def folded_graphs(instance: Instance) -> Iterator[tuple[Folding, Sieve]]:
    """The graphs whose circuits, unfolded and sieved, are the tours of a question without clues."""
    circuits = circuits_of(instance)
    symmetries = _symmetries_to_fold_by(instance)
    if not symmetries:
        yield unfolded(circuits), Sieve(instance, [])
        return
    group = group_of_motions(instance.graph)
    for index, symmetry in enumerate(symmetries):
        for folding in foldings(circuits, group, group.generated_by(group.number(symmetry))):
            yield folding, Sieve(instance, symmetries[:index])


def _branches_by_steps(instance: Instance, budget: Budget) -> Iterator[Branch]:
    order_at = partial(_stepped_order, instance.graph.nodes())
    symmetries = _symmetries_to_fold_by(instance)
    if not symmetries:
        yield Branch("tours", search_by_steps(instance, budget), order_at, Sieve(instance, []))
    for index, symmetry in enumerate(symmetries):
        sieve = Sieve(instance, symmetries[:index])
        for way, step_map in enumerate(step_maps(instance, symmetry)):
            search = search_by_steps(instance, budget, step_map)
            yield Branch(f"symmetry {index}, way {way}", search, order_at, sieve)


def _symmetries_to_fold_by(instance: Instance) -> list[Array]:
    if instance.size <= TINY:
        return []
    return wanted_symmetries(instance)


def _unfolded_order(instance: Instance, folding: Folding, state: Branching) -> Array:
    return order_of(instance, folding.unfolded(state.used_edges()))


def _stepped_order(nodes: Array, state: Stepping) -> Array:
    return np.asarray(nodes[state.from_step_one(len(nodes))])


# Puzzles with many clues, which the step-by-square model counts and lists far sooner than a search does.
#
# That model slows down with each solution that it has met, so one with very many is left to the search after all.

_SEARCH_UP_TO = 64  # Squares. Up to here, the search is quick whatever the clues.
_SOLUTIONS_A_SQUARE = 50  # The larger the board, the less hope there is in the search.
_MOST_IDLE_TURNS = 200


def suits_the_model(instance: Instance) -> bool:
    return instance.size > _SEARCH_UP_TO and is_dense(instance)


def count_by_model(instance: Instance, budget: Budget) -> int | None:
    """The number of numberings, or None if that is left to the search."""
    if not suits_the_model(instance):
        return None
    try:
        return count_solutions(instance, budget, _SOLUTIONS_A_SQUARE * instance.size, _MOST_IDLE_TURNS)
    except TooLarge:
        return None


def filtered_solutions(instance: Instance, budget: Budget) -> list[Array] | None:
    """The tours of a puzzle that has other rules too, picked from those of its clues. None leaves it to the search."""
    if instance.size <= _SEARCH_UP_TO or instance.rule(Clues) is None or len(instance.rules) == 1:
        return None
    orders: dict[bytes, Array] = {}  # A tour with two mirrors comes twice.
    for puzzle in _with_clues_alone(instance):
        count = count_by_model(puzzle, budget)
        if count is None or count > _SOLUTIONS_A_SQUARE * instance.size:
            return None
        orders |= {order.tobytes(): order for order in solutions(puzzle, budget) if order is not None}
    walks = [Walk(instance.graph, order, instance.closed) for order in orders.values()]
    return [walk.order for walk in walks if all(rule.fault(walk) is None for rule in instance.rules)]


def _with_clues_alone(instance: Instance) -> Iterator[Instance]:
    """Each tour solves one of these. There is one for each way to be symmetric, where each clue gives its twins."""
    symmetries = wanted_symmetries(instance)
    ways: list[StepMap | None] = [None]
    if symmetries:
        ways = [way for symmetry in symmetries for way in step_maps(instance, symmetry)]
    nodes = instance.graph.nodes()
    for way in ways:
        steps = steps_with_twins(instance, way)
        node_at = {step: int(nodes[index]) for step, index in steps}
        if len(set(node_at.values())) == len(steps):  # Otherwise a twin clashes with a given step.
            start = node_at.pop(1, None)
            clues = Clues(tuple((step, instance.graph.name(node_at[step])) for step in sorted(node_at)))
            yield replace(instance, start=start, rules=(clues,))


class OtherSolutions:
    """The solutions beside a known one, up to a limit. Once they are read, `are_all` says if that was all."""

    def __init__(self, instance: Instance, known: Array, budget: Budget, most: int) -> None:
        self._orders = (order for order in solutions(instance, budget, known) if order is not None)
        self._most = min(most, _SOLUTIONS_A_SQUARE * instance.size)
        self.are_all = False

    def __iter__(self) -> Iterator[Array]:
        with contextlib.suppress(TooLarge):
            yield from itertools.islice(self._orders, self._most)
            self.are_all = next(self._orders, None) is None
