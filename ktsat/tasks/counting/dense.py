"""Puzzles with many clues, which the step-by-square model counts and lists far sooner than a search does.

That model slows down with each solution that it has met, so one with very many is left to the search after all.
"""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Iterator
from dataclasses import replace

from ktsat.core.board import Array
from ktsat.core.budget import Budget
from ktsat.core.instance import Instance
from ktsat.core.rules.clues import Clues
from ktsat.core.rules.rule import Walk
from ktsat.solving.engines.by_steps import is_dense
from ktsat.solving.sat.building import TooLarge
from ktsat.solving.sat.search import count_solutions, solutions
from ktsat.tasks.counting.stepping import steps_with_twins
from ktsat.tasks.step_maps import StepMap, step_maps, wanted_symmetries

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
