"""Meeting every tour of a question once, whatever its rules.

The searches themselves keep to the ends, the clues, the symmetry and the moves to use or avoid. Any other rule
is asked for its fault in each tour that they find. A symmetric question takes one search for each way in which a
tour can be symmetric, and a tour with several symmetries belongs to the first of them.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from ktsat.core.board import Array
from ktsat.core.budget import Budget
from ktsat.core.instance import Instance
from ktsat.core.rules.clues import Clues
from ktsat.core.rules.moves import Avoid, Use
from ktsat.core.rules.rule import Rule, Walk
from ktsat.core.rules.symmetric import Symmetric
from ktsat.tasks.counting.branching import Branching
from ktsat.tasks.counting.circuits import circuits_of, order_of
from ktsat.tasks.counting.dense import filtered_solutions
from ktsat.tasks.counting.folding import Folding, foldings, unfolded
from ktsat.tasks.counting.search import Search, search_by_edges, search_by_steps
from ktsat.tasks.counting.stepping import Stepping
from ktsat.tasks.counting.symmetries import group_of_motions
from ktsat.tasks.step_maps import maps_onto_itself, step_maps, wanted_symmetries

TINY = 8  # Nodes. Folding so few by a symmetry can leave too little for a circuit.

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
        rules = filtering_rules(instance)
        walks = [Walk(instance.graph, each, instance.closed) for each in self._numberings(order)]
        return [walk.order for walk in walks if all(rule.fault(walk) is None for rule in rules)]

    def _numberings(self, order: Array) -> list[Array]:
        """All that the question tells apart. Clues and ends have settled the numbering already."""
        instance = self.instance
        if instance.ignores_numbering or instance.clue_steps() or instance.binding_ends or len(order) == 1:
            return [order]
        if not instance.closed:
            return [order, order[::-1]]
        both_ways = [order, np.roll(order[::-1], 1)]
        if instance.start is not None:
            return both_ways
        return [np.roll(way, -first) for way in both_ways for first in range(len(order))]


@dataclass(frozen=True)
class Branch:
    """One search, with what makes tours of its finds. Checkpoints hold it by its name."""

    name: str
    search: Search[Any]
    order_at: Callable[[Any], Array]
    sieve: Sieve

    def tours_at(self, state: Any) -> list[Array]:
        return self.sieve.tours(self.order_at(state))


def every_tour(instance: Instance, budget: Budget) -> Iterator[Array | None]:
    """The order of each tour once, and None after each slice of work that found none."""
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
