"""The cheapest tour: the local search joins the cycles of a cheap 2-factor, and polishes the tour."""

from __future__ import annotations

import itertools
import math
from dataclasses import replace

import numpy as np

from ktsat.core.board import Array
from ktsat.core.certificate import CostBound
from ktsat.core.costs import Costs
from ktsat.core.problem import Problem
from ktsat.runtime.budget import Budget
from ktsat.solver.cheapest.crossover import crossed
from ktsat.solver.cheapest.two_factor import CheapestTwoFactor
from ktsat.solver.local_search.annealer import Annealer, keeps
from ktsat.solver.local_search.costs import Cost
from ktsat.solver.patching.patcher import FEWEST_NODES, patched_tour
from ktsat.solver.two_factor.odd_moves import complete
from ktsat.solver.two_factor.two_factor import TwoFactor
from ktsat.verbs.optimize.contest import MINIMISE, Contest
from ktsat.verbs.optimize.strategies import take_turns
from ktsat.verifier.gate import checked_bound

_BOUND_ROUNDS, _JOINING_ROUNDS = 40, 25
_FIRST_JOININGS, _FIRST_SWEEPS = 12, 10
# In the costs' spread:
_HOT, _HOT_UNDER_RULES, _COLD = 0.05, 0.7, 0.01
_CYCLE_PRICES = 0.02, 30, 16  # The lowest, the highest, and how many.


class CheapestContest(Contest):
    """Its costs are whole numbers, in the unit of the problem's."""

    def __init__(self, problem: Problem, budget: Budget) -> None:
        assert problem.costs is not None
        self.costs: Costs = problem.costs
        self.weighing: CostBound | None = None
        moves = len(problem.board) - (not problem.closed)
        cheapest_moves = int(np.sort(self.costs.whole)[:moves].sum())
        super().__init__(problem, budget, MINIMISE, self._cost_of, cheapest_moves)
        self.unit, self.spread = self.costs.unit, max(float(self.costs.whole.std()), 0.5)
        self._seeds = itertools.count(budget.seed)

    def _cost_of(self, order: Array) -> int:
        return int(self.costs.whole[self.costs.places_of(self.problem.instance.moves_along(order))].sum())

    def cheapen(self, turns: int | None = None) -> None:
        """From a first tour. With `turns`, CP-SAT gets none."""
        instance, budget = self.problem.instance, self.budget
        if instance.size == 1:
            return
        factor = CheapestTwoFactor(instance.plain(), budget)
        may_anneal = instance.size >= FEWEST_NODES and all(keeps(rule, instance) for rule in instance.rules)
        if may_anneal and instance.is_plain:
            self._join(factor, rounds=0)
        weighing = factor.raise_the_bound(
            0 if self.settled else _BOUND_ROUNDS, budget.part(budget.remaining / 3)
        )
        self.weighing = checked_bound(self.problem, weighing, budget)
        self.raise_bound(math.ceil(self.weighing.least * self.unit))

        def improve(turn: int) -> None:
            for _ in range(_FIRST_JOININGS * 2**turn if instance.is_plain else 0):
                self._join(factor, _JOINING_ROUNDS)
            self._polish(factor, turn)

        if turns is None:
            take_turns(self, improve if may_anneal else None)
        for turn in range(turns if turns and may_anneal else 0):
            improve(turn)

    def _join(self, factor: CheapestTwoFactor, rounds: int) -> None:
        if self.settled:
            return
        annealer, moves = self._annealer(factor), factor.with_few_cycles(rounds, self.budget)
        plain, budget = annealer.factor.instance, annealer.factor.budget
        cycles = TwoFactor(plain, budget)
        cycles.begin_with(moves)
        prices = (self.spread * np.geomspace(*_CYCLE_PRICES)).tolist()
        is_joined = complete(cycles) and annealer.join_cycles(cycles.links, prices)
        self._take_the_best_of(
            annealer.order() if is_joined else patched_tour(plain, budget, start=moves), factor
        )

    def _take_the_best_of(self, order: Array | None, factor: CheapestTwoFactor) -> None:
        best = self.tour
        self.offer(order)
        if order is not None and best is not None and self.problem.instance.is_plain:
            for parents in ((best.cells, order), (order, best.cells)):
                self.offer(crossed(factor.circuit, factor.costs, *parents))
        self.report()

    def _polish(self, factor: CheapestTwoFactor, turn: int) -> None:
        if self.settled:
            return
        annealer, hot = self._annealer(factor), _HOT if self.problem.instance.is_plain else _HOT_UNDER_RULES
        try:
            nodes = self.problem.graph.nodes()
            annealer.anneal(nodes, _FIRST_SWEEPS * 3**turn, hot * self.spread, _COLD * self.spread)
        finally:  # A time-out must not lose what was gained.
            self.offer(annealer.order())
        self._take_the_best_of(annealer.order(), factor)

    def _annealer(self, factor: CheapestTwoFactor) -> Annealer:
        """Its prices are reduced by the flow's weights. That changes no tour's rank, but guides the walks."""
        instance, costs = replace(self.problem.instance, goal=None), self.costs
        weights = np.zeros(instance.graph.span)
        weights[factor.circuit.members] = factor.weights()[: instance.size] / (factor.scale // costs.unit)
        prices = Cost(
            of_moves=lambda moves: (
                costs.whole[costs.places_of(moves)] - weights[moves.tails] - weights[moves.heads]
            ),
            of_ends=lambda nodes: -weights[nodes],
        )
        assert self.tour is not None
        return Annealer(
            instance, self.tour.cells, prices, self.budget.part(seed=next(self._seeds), quiet=True)
        )
