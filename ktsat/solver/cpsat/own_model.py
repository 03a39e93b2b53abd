"""A user's own model, as it stood when it was handed to a verb. CP-SAT has the last word on each of its tours."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from typing import Any

from ortools.sat.python.cp_model import CpModel, CpSolver, CpSolverSolutionCallback

from ktsat.core.board import Array
from ktsat.core.instance import Instance
from ktsat.core.rules.rule import StepRule
from ktsat.core.words import quoted
from ktsat.runtime.budget import Budget
from ktsat.runtime.errors import Bug, InputError, Undecided
from ktsat.solver.cpsat.model import TourModel
from ktsat.solver.cpsat.runner import LEAN, run

Linear = tuple[list[tuple[int, int]], int, int]  # Variables or literals with their factors, and two bounds.

_FAR = 1 << 50  # A bound past this is none.
_WORK_TO_CONFIRM = 2.0  # CP-SAT's deterministic seconds, for the user's own variables.


def model_of(instance: Instance, budget: Budget) -> TourModel:
    """The question's model, with any constraints of the user's. It has no objective, and may be changed."""
    if instance.own_model is None:
        return TourModel(instance, budget)
    model: TourModel = instance.own_model.model.fork(instance, budget)
    model.cp_model.proto.clear_objective()
    model.cp_model.proto.clear_floating_point_objective()
    return model


class OwnModel:
    """`parameters` are the user's, for each search of the whole model."""

    def __init__(
        self, model: TourModel, parameters: Mapping[str, Any], live: TourModel | None = None
    ) -> None:
        """`live` is the user's own, of which `model` is a copy. It may get more variables later."""
        self.model, self.parameters, self._live = model, dict(parameters), live or model
        self._solved: tuple[bytes, int, CpSolver] | None = (
            None  # A tour, the number of variables, and their values.
        )
        self._solutions: dict[
            bytes, list[int]
        ] = {}  # The value of every variable, for the tours that were noted.

    @property
    def is_bare(self) -> bool:
        """Whether it says no more than its question does."""
        proto = self.model.cp_model.proto
        guides_the_search = self.parameters or proto.has_solution_hint() or len(proto.search_strategy) > 0
        return not (self.groups() or self.model.cp_model.has_objective() or guides_the_search)

    # Its constraints

    def groups(self) -> dict[str, list[int]]:
        """The places of the user's constraints, by their names. An assumption's place is negative, as `~index`."""
        proto, groups = self.model.cp_model.proto, defaultdict(list)
        for position, index in enumerate(self.model.added_constraints(), 1):
            if not proto.constraints[index].has_interval():  # That only defines, and others refer to it.
                groups[proto.constraints[index].name or f"constraint {position}"].append(index)
        for index, literal in enumerate(proto.assumptions):
            name = proto.variables[max(literal, ~literal)].name
            groups[f"not {name}" if name and literal < 0 else name or f"assumption {index + 1}"].append(
                ~index
            )
        return dict(groups)

    def with_only(self, names: Collection[str]) -> OwnModel:
        """Those groups of constraints."""
        model = self.model.fork(self.model.instance, self.model.budget)
        proto, nothing = model.cp_model.proto, CpModel()
        always_true = nothing.proto.constraints[nothing.add_bool_and([]).index]
        dropped = {index for name, group in self.groups().items() if name not in names for index in group}
        for index in dropped:
            if index >= 0:
                proto.constraints[index].copy_from(always_true)
        kept = [literal for index, literal in enumerate(proto.assumptions) if ~index not in dropped]
        model.cp_model.clear_assumptions()
        proto.assumptions.extend(kept)
        return OwnModel(model, {})

    def step_rules(self) -> list[StepRule]:
        """Those of the user's constraints that are linear in steps and arcs. The others are left to CP-SAT."""
        proto, meanings = self.model.cp_model.proto, self.model.meanings()
        assumed = set(proto.assumptions)
        rules = []
        for index in self.model.added_constraints():
            for terms, low, high in _as_linear(proto.constraints[index], assumed):
                factors: Counter[Any] = Counter()
                for reference, factor in terms:
                    if reference < 0:  # A negated literal is 1 less the literal.
                        reference, factor, low, high = ~reference, -factor, low - factor, high - factor
                    if reference not in meanings:
                        break
                    factors.update(dict.fromkeys(meanings[reference], factor))
                else:
                    rules.append(StepRule(dict(factors), max(low, -_FAR), min(high, _FAR)))
        return rules

    # Its objective

    def objective(self) -> tuple[dict[int, float], float, int]:
        """The factor of each variable, the constant, and 1 if it is to be least or -1 if greatest."""
        proto = self.model.cp_model.proto
        if proto.has_floating_point_objective():
            goal = proto.floating_point_objective
            scale, sign = 1.0, -1 if goal.maximize else 1
        else:
            goal = proto.objective  # It is always minimised, and then scaled.
            scale = goal.scaling_factor or 1.0
            sign = -1 if scale < 0 else 1
        factors: dict[int, float] = defaultdict(float)
        for variable, factor in zip(goal.vars, goal.coeffs, strict=True):
            factors[variable] += scale * factor
        return factors, scale * goal.offset, sign

    def value_at(self, order: Array, budget: Budget) -> float:
        self.hinted(order, budget)
        factors, constant, _ = self.objective()
        values = self._solutions[_key(order)]
        return constant + math.fsum(factor * values[variable] for variable, factor in factors.items())

    def costs_of_arcs(self) -> dict[tuple[int, int], float] | None:
        """What is to be least, if it is a sum over the moves that does not mind their direction."""
        (factors, _, sign), meanings = self.objective(), self.model.meanings()
        costs: dict[Any, float] = dict.fromkeys(self.model.arcs, 0.0)
        for variable, factor in factors.items():
            for term in meanings.get(variable, [None]):
                if term not in costs:
                    return None
                costs[term] += sign * factor
        hub = self.model.graph.hub
        if any(cost != (0 if hub in arc else costs[arc[::-1]]) for arc, cost in costs.items()):
            return None
        return {arc: cost for arc, cost in costs.items() if hub not in arc}

    # Its solutions

    def note(self, order: Array, solution: CpSolver | CpSolverSolutionCallback) -> None:
        variables = len(self.model.cp_model.proto.variables)  # A fork may have more.
        self._solutions[_key(order)] = list(solution.response_proto.solution)[:variables]

    def confirms(self, order: Array, instance: Instance, budget: Budget) -> bool:
        """Whether CP-SAT soon finds values for all the other variables that go with this tour."""
        model = self.model.fork(instance, budget)
        model.cp_model.proto.clear_solution_hint()
        model.fix(order)
        settings = LEAN | {"max_deterministic_time": _WORK_TO_CONFIRM, "num_workers": 1}
        ending, solver = run(model.cp_model, budget, settings)
        if ending.has_solution:
            self.note(order, solver)
        return ending.has_solution

    def hinted(self, order: Array, budget: Budget) -> TourModel:
        """A copy with the objective, whose hint is a whole solution that goes with this tour."""
        if _key(order) not in self._solutions and not self.confirms(order, self.model.instance, budget):
            budget.check()
            raise Undecided("CP-SAT needs too long for the other variables of this tour.")
        model = self.model.fork(self.model.instance, budget)
        model.cp_model.proto.clear_solution_hint()
        _hint(model, self._solutions[_key(order)])
        return model

    def solver_at(self, order: Array) -> CpSolver:
        """One that has just found this tour's solution, and so knows the value of any expression."""
        variables = len(self._live.cp_model.proto.variables)
        if self._solved is None or self._solved[:2] != (_key(order), variables):
            budget = Budget()
            self.hinted(order, budget)
            # The live model defines any later variables, but its constraints may have changed.
            model = OwnModel(self._live, {}).with_only(()).model
            model.cp_model.proto.clear_solution_hint()
            _hint(model, self._solutions[_key(order)])
            model.fix(order)
            ending, solver = run(model.cp_model, budget, LEAN | {"fix_variables_to_their_hinted_value": True})
            if not ending.has_solution:
                raise Bug("CP-SAT rejects a solution that it has found")
            self._solved = _key(order), variables, solver
        return self._solved[2]

    def value_of(self, expression: Any, order: Array) -> int:
        try:
            return self.solver_at(order).value(expression)
        except (TypeError, IndexError):
            raise InputError(f"{quoted(expression)} is no integer expression of this model") from None


def _hint(model: TourModel, values: list[int]) -> None:
    model.cp_model.proto.solution_hint.vars.extend(range(len(values)))
    model.cp_model.proto.solution_hint.values.extend(values)


def _key(order: Array) -> bytes:
    return order.astype("<i4").tobytes()


def _as_linear(constraint: Any, assumed: set[int]) -> Iterator[Linear]:
    """What a constraint of the proto implies. A domain with gaps is taken whole."""
    unless = [(~literal, 1) for literal in constraint.enforcement_literal if literal not in assumed]
    if constraint.has_bool_or():
        yield [*unless, *((literal, 1) for literal in constraint.bool_or.literals)], 1, _FAR
    elif constraint.has_bool_and():
        yield from (([*unless, (literal, 1)], 1, _FAR) for literal in constraint.bool_and.literals)
    elif unless:
        return
    elif constraint.has_at_most_one():
        yield [(literal, 1) for literal in constraint.at_most_one.literals], 0, 1
    elif constraint.has_exactly_one():
        yield [(literal, 1) for literal in constraint.exactly_one.literals], 1, 1
    elif constraint.has_linear() and (domain := list(constraint.linear.domain)):
        yield list(zip(constraint.linear.vars, constraint.linear.coeffs, strict=True)), domain[0], domain[-1]
