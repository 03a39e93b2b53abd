"""A question as a CP-SAT model: one circuit, then one small function or rule for each further demand."""

from __future__ import annotations

import contextlib
import copy
import itertools
from collections.abc import Iterator

import numpy as np
from ortools.sat.python.cp_model import CpModel, CpSolver, CpSolverSolutionCallback, IntVar

from ktsat.core.board import Array
from ktsat.core.instance import Instance
from ktsat.runtime.budget import Budget
from ktsat.solver.cpsat.circuit import add_circuit, check_room, successors
from ktsat.solver.cpsat.step_numbers import StepNumbers


class TourModel:
    """`arcs[a, b]` is true if the tour goes from node a to node b. An open tour runs from the hub to the hub."""

    def __init__(self, instance: Instance, budget: Budget) -> None:
        self.instance, self.graph, self.budget = instance, instance.graph, budget
        degrees = self.graph.neighbour_counts(self.graph.present)
        check_room(int(degrees.sum(where=self.graph.present)) + 2 * self.graph.size)
        self.first = instance.start if instance.closed else self.graph.hub
        self.cp_model = CpModel()
        self.network = self.graph.to_networkx(budget, named=False)
        self.visits: dict[int, IntVar] = {}  # Whether each node is visited, if the tour may miss some.
        self._uses: dict[frozenset[int], IntVar] = {}
        self._steps: dict[int, IntVar] = {}
        self._own_constraints: set[int] = set()  # Their places in the proto.

        if instance.may_miss_nodes:
            self.visits = {node: self.cp_model.new_bool_var("") for node in self.network}
        if not instance.closed:
            self._add_dummy_node()
        self.arcs = add_circuit(self.cp_model, self.network, budget, self.visits)
        self._need_three_nodes_to_close()
        self._fix_ends()
        for rule in instance.rules:
            rule.constrain(self)
        self._own_constraints = set(range(len(self.cp_model.proto.constraints)))

    def _add_dummy_node(self) -> None:
        """The hub, joined to every node, makes an open tour a circuit."""
        hub = self.graph.hub
        for node in list(self.network):
            self.budget.check()
            self.network.add_edge(hub, node)

    def _need_three_nodes_to_close(self) -> None:
        """AddCircuit accepts a move there and back, and no move at all where nodes are optional."""
        if self.instance.closed and (self.visits or self.graph.size < 3):
            self.cp_model.add(sum(self.arcs.values()) >= 3)

    def _fix_ends(self) -> None:
        start, end, hub = self.instance.start, self.instance.end, self.graph.hub
        needed = [(end, start)] if self.instance.closed else [(hub, start), (end, hub)]
        for tail, head in needed:
            if tail is not None and head is not None:
                self.cp_model.add_bool_or([self.arcs[tail, head]])
        if start in self.visits:
            self.cp_model.add_bool_or([self.visits[start]])

    def uses(self, a: int, b: int) -> IntVar:
        """A literal that is true if the tour moves between a and b, in either direction."""
        move = frozenset((a, b))
        if move not in self._uses:
            self.budget.check()
            with self._defining():
                used = self._uses[move] = self.cp_model.new_bool_var("")
                forth, back = self.arcs[a, b], self.arcs[b, a]
                # A path of one node goes there from the hub and back, and so has both arcs.
                if len(self.network) <= 2 or (self.visits and self.graph.hub in move):
                    self.cp_model.add_max_equality(used, [forth, back])
                else:
                    self.cp_model.add_exactly_one(forth, back, ~used)
        return self._uses[move]

    def step(self, node: int) -> IntVar:
        """An integer variable: the step, from 1, at which the tour visits the node."""
        if not self._steps:
            with self._defining():
                numbers = StepNumbers(self.instance, self.cp_model, self.network, self.budget)
                self._steps = numbers.along(self.arcs, self.visits)
        return self._steps[node]

    @contextlib.contextmanager
    def _defining(self) -> Iterator[None]:
        """Constraints that only define a variable are no rule of the user's."""
        before = len(self.cp_model.proto.constraints)
        yield
        self._own_constraints.update(range(before, len(self.cp_model.proto.constraints)))

    def added_constraints(self) -> list[int]:
        """The places of those that were added to `cp_model` from outside."""
        return sorted(set(range(len(self.cp_model.proto.constraints))) - self._own_constraints)

    def meanings(self) -> dict[int, list[int | tuple[int, int]]]:
        """For the index of each of its variables, the terms of a `StepRule` whose sum it is."""
        meanings: dict[int, list[int | tuple[int, int]]] = {
            taken.index: [arc] for arc, taken in self.arcs.items()
        }
        meanings |= {used.index: [(a, b), (b, a)] for (a, b), used in self._uses.items()}
        return meanings | {step.index: [node] for node, step in self._steps.items()}

    def fork(self, instance: Instance, budget: Budget) -> TourModel:
        """A copy that can be changed apart from this one. Its question may give an end that this one leaves free."""
        fork = copy.copy(self)
        fork.instance, fork.budget, fork.cp_model = instance, budget, self.cp_model.clone()
        fork._uses, fork._steps, fork._own_constraints = (
            dict(self._uses),
            dict(self._steps),
            set(self._own_constraints),
        )
        with fork._defining():
            fork._fix_ends()
            numbering_matters = bool(self._steps or instance.ordered_nodes())
            if instance.closed and instance.start not in (None, self.instance.start) and numbering_matters:
                fork.cp_model.add(fork.step(instance.start) == 1)
        return fork

    def literals_of(self, order: Array) -> list[IntVar]:
        """The arcs of a tour, with those of the hub."""
        ring = order.tolist() if self.instance.closed else [*order.tolist(), self.graph.hub]
        return [self.arcs[arc] for arc in itertools.pairwise([*ring, ring[0]])]

    def forbid(self, order: Array, directed: bool = False) -> None:
        """Rule out a tour, with all that count as the same."""
        instance, made = self.instance, self.literals_of(order)
        if instance.fixes_numbering and instance.closed and not instance.given_steps():
            # The same moves, numbered from another square, are another tour.
            made.append(self.cp_model.new_bool_var(""))
            self.cp_model.add(self.step(int(order[0])) != 1).only_enforce_if(~made[-1])
        self.cp_model.add_bool_or([~arc for arc in made])
        if not (instance.fixes_numbering or directed):
            self.cp_model.add_bool_or([~arc for arc in self.literals_of(order[::-1])])

    def fix(self, order: Array) -> None:
        """Allow only this tour, in this numbering."""
        self.cp_model.add_bool_and(self.literals_of(order))
        if self._steps:
            self.cp_model.add(self._steps[int(order[0])] == 1)

    def order_in(self, solution: CpSolver | CpSolverSolutionCallback) -> Array:
        """The tour of a solution."""
        after, hub = successors(self.arcs, solution), self.graph.hub
        if not self.instance.closed:
            first = after[hub]
        elif self._steps:
            first = next(node for node in after if solution.value(self._steps[node]) == 1)
        elif self.instance.start is not None:
            first = self.instance.start
        else:
            first = next(iter(self.instance.ordered_nodes()), min(after))
        order = [first]
        while after[order[-1]] not in (hub, first):
            order.append(after[order[-1]])
        return np.array(order, dtype=np.int32)
