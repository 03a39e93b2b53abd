"""Tours drawn independently, each as likely as any other."""

from __future__ import annotations

import bisect
import itertools
import random
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from ktsat.core.board import Array
from ktsat.core.instance import Instance
from ktsat.core.problem import Problem
from ktsat.core.tour import Tour
from ktsat.runtime.budget import Budget
from ktsat.runtime.errors import InputError, Undecided
from ktsat.verbs.count.circuits import order_of
from ktsat.verbs.count.conventions import TourKeys
from ktsat.verbs.count.count import CheckedProofs
from ktsat.verbs.count.enumeration import every_tour, filtering_rules, folded_graphs
from ktsat.verbs.count.frontier import NO_EDGE, TRACE_TO
from ktsat.verbs.count.layers import Layer, Sweeper
from ktsat.verbs.count.quotient_graph import Folding
from ktsat.verbs.count.sweep_orders import best_order
from ktsat.verbs.count.sweep_plan import TOO_WIDE, Plan, plan_whole
from ktsat.verbs.count.symmetries import Symmetries
from ktsat.verbs.count.tally import is_refuted, refuse_uncountable
from ktsat.verifier.gate import verified_tour

Draw = Callable[[random.Random], list[Array]]  # One tour, or none if the draw must be made again.

_SWEEP_FROM = 4  # Nodes.
_FEW_SYMMETRIES = 8
_BYTES_PER_ARRAY = 120  # Beside its contents.
_COPIES_TO_SORT = 3  # A trace is held in pieces, in one, and sorted.


def sampled_tours(
    problem: Problem, budget: Budget, up_to_symmetry: bool, memory: int, shifts: bool = False
) -> Iterator[Tour]:
    """Without end, unless there are no tours. A rule that sampling does not take is refused at once."""
    refuse_uncountable(problem.instance)
    if up_to_symmetry and problem.custom_rules:
        raise InputError(
            "a Model's tours cannot be drawn evenly up to symmetry: list them, and draw from those"
        )
    return _verified_draws(
        problem, budget, Symmetries(problem.instance, budget, up_to_symmetry, shifts), memory
    )


def _verified_draws(problem: Problem, budget: Budget, symmetries: Symmetries, memory: int) -> Iterator[Tour]:
    if is_refuted(problem.instance, CheckedProofs(problem, budget)):
        return
    for order in sampled_orders(problem.instance, budget, symmetries, memory):
        yield verified_tour(problem, order)


def sampled_orders(
    instance: Instance, budget: Budget, symmetries: Symmetries, memory: int
) -> Iterator[Array]:
    """The same, on any move graph."""
    refuse_uncountable(instance)
    keys = TourKeys(instance, symmetries)
    sweeper = Sweeper(budget, memory)
    if instance.clue_steps() or filtering_rules(instance) or instance.size < _SWEEP_FROM:
        draw = _from_a_list(instance, sweeper)
    else:
        draw = _from_a_sweep(instance, sweeper)
    if draw is None:
        return
    chance = random.Random(budget.seed)
    while True:
        budget.check()
        for order in draw(chance):
            # A class is drawn as often as it has tours, so it is kept only once in so many times.
            if len(symmetries.members) <= _FEW_SYMMETRIES:
                is_kept = keys.leads_its_class(order)
            else:  # Its size is the group's over the tour's own symmetries. This way wastes fewer draws.
                is_kept = chance.randrange(keys.most_symmetries) < keys.symmetries_of(order)
            if is_kept:
                yield order


def _from_a_list(instance: Instance, sweeper: Sweeper) -> Draw | None:
    orders: list[Array] = []
    for order in every_tour(instance, sweeper.budget):
        if order is not None:
            orders.append(order)
            sweeper.hold("tours", len(orders) * (order.nbytes + _BYTES_PER_ARRAY))
        sweeper.budget.report(f"searching, {len(orders):,} found")
    if not orders:
        return None
    return lambda chance: [chance.choice(orders)]


def _from_a_sweep(instance: Instance, sweeper: Sweeper) -> Draw | None:
    graphs = [each for each in folded_graphs(instance) if not each[0].circuits.has_a_dead_end()]
    histories = [_history_of(folding, sweeper) for folding, _ in graphs]
    firsts = [0, *itertools.accumulate(history.total for history in histories)]  # Of each one's numbers.
    total = firsts.pop()
    if total == 0:
        return None

    def draw(chance: random.Random) -> list[Array]:
        rank = chance.randrange(total)
        index = bisect.bisect_right(firsts, rank) - 1
        folding, sieve = graphs[index]
        edges = histories[index].circuit(rank - firsts[index])
        return sieve.tours(order_of(instance, folding.unfolded(edges)))

    return draw


def _history_of(folding: Folding, sweeper: Sweeper) -> _History:
    circuits = folding.circuits
    order, width = best_order(circuits, sweeper.budget)
    if width >= TOO_WIDE:
        raise Undecided(
            f"Sampling needs the tables of a count, and a frontier of {width:,} {circuits.noun}s is too wide "
            "for them. Without --sample, ktsat list still gives distinct tours."
        )
    return _History(folding, plan_whole(circuits, order, sweeper.budget), sweeper)


class _Arrivals(NamedTuple):
    """The transitions of one step. Those into row `r` are `trace[starts[r] : starts[r + 1]]`."""

    trace: Array
    starts: Array


class _History:
    """A sweep that keeps every layer and transition, and so can give each of its circuits a number."""

    def __init__(self, folding: Folding, plan: Plan, sweeper: Sweeper) -> None:
        self._name = folding.name
        self._parity = folding.circuits.parity
        self._last_row = 0
        self._plan = plan
        self._layers = [Layer.first(plan)]
        self._arrivals: list[_Arrivals] = []
        self.total = self._sweep(sweeper)

    def _sweep(self, sweeper: Sweeper) -> int:
        layers, steps = self._layers, self._plan.steps
        for number, step in enumerate(steps, 1):
            sweeper.budget.report(f"sweeping, {len(layers[-1].rows):,} states", number, len(steps))
            traces: list[Array] = []
            layers.append(sweeper.advance(layers[-1], step, (self._name, "layer", number), traces))
            if len(layers[-1].rows) == 0:
                return 0
            sweeper.hold("sorting", _COPIES_TO_SORT * sum(trace.nbytes for trace in traces))
            arrivals = _sorted_by_target(np.concatenate(traces))
            self._arrivals.append(arrivals)
            sweeper.hold((self._name, "arrivals", number), arrivals.trace.nbytes + arrivals.starts.nbytes)
        # After the last step, a state is nothing but its parity.
        rows = np.flatnonzero(layers[-1].rows[:, 0] == self._parity)
        if len(rows) == 0:
            return 0
        self._last_row = int(rows[0])
        return layers[-1].count(self._last_row)

    def circuit(self, rank: int) -> list[int]:
        """The edges of the circuit of this number, by a walk back from the last state.

        A state's count is the sum of its predecessors'. So each of those takes its share of the numbers.
        """
        edges = []
        row = self._last_row
        for index in reversed(range(len(self._arrivals))):
            trace, starts = self._arrivals[index]
            for source, _, *taken in trace[starts[row] : starts[row + 1]].tolist():
                share = self._layers[index].count(source)
                if rank < share:
                    row = source
                    edges += [self._plan.edges[index][each] for each in taken if each != NO_EDGE]
                    break
                rank -= share
        return edges


def _sorted_by_target(trace: Array) -> _Arrivals:
    targets = trace[:, TRACE_TO]
    starts = np.append(0, np.cumsum(np.bincount(targets)))
    return _Arrivals(trace[np.argsort(targets, kind="stable")], starts)
