"""Step numbers along a circuit, for the rules that speak of them."""

from __future__ import annotations

import itertools
from collections.abc import Mapping, Sequence

import networkx as nx
import numpy as np
from ortools.sat.python.cp_model import CpModel, Domain, IntVar

from ktsat.core.instance import Instance
from ktsat.runtime.budget import Budget
from ktsat.solver.cpsat.circuit import Arcs

_SPELLED_OUT_UP_TO = 150  # Nodes. Up to here, a literal for each node and step pays for itself.
_NARROWED_UP_TO = 1500  # Nodes. Up to here, so does a table of the steps that each node can have.


class StepNumbers:
    def __init__(self, instance: Instance, cp_model: CpModel, network: nx.Graph, budget: Budget) -> None:
        self.instance, self.cp_model, self.network, self.budget = instance, cp_model, network, budget
        self.nodes: list[int] = instance.graph.nodes().tolist()

    def along(self, arcs: Arcs, visits: Mapping[int, IntVar]) -> dict[int, IntVar]:
        """A variable for each node, which rises by one along every arc but that into the first node."""
        possible = self._possible_steps()
        steps = {node: self._variable(possible[node]) for node in self.nodes}
        is_first = self._mark_the_first(steps, arcs, visits)
        hub = self.instance.graph.hub
        for (tail, head), taken in arcs.items():
            self.budget.check()
            if hub not in (tail, head):
                self.cp_model.add(steps[head] == steps[tail] + 1).only_enforce_if(taken, ~is_first[head])
        for earlier, later in itertools.pairwise(self.instance.ordered_nodes()):
            # A closed tour's legs do not say where step 1 is.
            self.cp_model.add(steps[earlier] < steps[later])
        if len(steps) <= _SPELLED_OUT_UP_TO and not visits:
            self._spell_out(steps, possible)
        return steps

    def _variable(self, values: Sequence[int]) -> IntVar:
        self.budget.check()
        if isinstance(values, range):
            return self.cp_model.new_int_var(values[0], values[-1], "")
        # An empty domain would make the model invalid, where it should be infeasible.
        step = self.cp_model.new_int_var_from_domain(Domain.from_values(values or [0]), "")
        self.cp_model.add(step >= 1)
        return step

    def _mark_the_first(
        self, steps: dict[int, IntVar], arcs: Arcs, visits: Mapping[int, IntVar]
    ) -> dict[int, IntVar]:
        instance, cp_model = self.instance, self.cp_model
        is_first = {}
        for node, step in steps.items():
            is_first[node] = cp_model.new_bool_var("") if instance.closed else arcs[instance.graph.hub, node]
            cp_model.add(step == 1).only_enforce_if(is_first[node])
            if node in visits:
                cp_model.add_implication(is_first[node], visits[node])
        if instance.closed:
            cp_model.add_exactly_one(is_first.values())
            if instance.start is not None:
                cp_model.add_bool_or([is_first[instance.start]])
        return is_first

    def _possible_steps(self) -> dict[int, Sequence[int]]:
        """A node d moves from a clue is at least d steps from it; and if moves change colour, so do steps."""
        instance, size = self.instance, self.instance.size
        if instance.may_miss_nodes or size > _NARROWED_UP_TO:
            return dict.fromkeys(self.nodes, range(1, size + 1))
        without_hub = self.network.subgraph(self.nodes).copy()
        steps = np.arange(1, size + 1)
        possible = np.ones((size, size), dtype=bool)  # A row a node, and a column a step.
        for given_step, given_node in instance.given_steps():
            self.budget.check()
            lengths = nx.single_source_shortest_path_length(without_hub, given_node)
            moves_away = np.array([lengths.get(node, size) for node in self.nodes])[:, None]
            steps_away = abs(steps - given_step)
            shorter_way = np.minimum(steps_away, size - steps_away) if instance.closed else steps_away
            possible &= shorter_way >= moves_away
            possible &= (moves_away > 0) | (steps_away == 0)
            if instance.graph.changes_colour and size <= _SPELLED_OUT_UP_TO:
                possible &= steps_away % 2 == moves_away % 2
        return {node: steps[row].tolist() for node, row in zip(self.nodes, possible, strict=True)}

    def _spell_out(self, steps: dict[int, IntVar], possible: dict[int, Sequence[int]]) -> None:
        """Implied by the rest, but lets the solver reason as a person does: each step needs one before and after."""
        cp_model, size = self.cp_model, len(steps)
        at = {(node, step): cp_model.new_bool_var("") for node in steps for step in possible[node]}
        for step in range(1, size + 1):
            cp_model.add_exactly_one(at[node, step] for node in steps if (node, step) in at)
        for (node, step), here in at.items():
            self.budget.check()
            cp_model.add(steps[node] == step).only_enforce_if(here)
            cp_model.add(steps[node] != step).only_enforce_if(~here)
            for beside in self.instance.steps_beside(step):
                places = [at[other, beside] for other in self.network[node] if (other, beside) in at]
                cp_model.add_bool_or([~here, *places])
