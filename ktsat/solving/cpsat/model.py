"""A problem as a CP-SAT model."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from typing import Any

from ortools.sat.python.cp_model import CpModel, IntVar

from ktsat.core.board import Square, SquareLike
from ktsat.core.budget import Budget
from ktsat.core.choices import PARTIAL_GOALS
from ktsat.core.errors import InputError
from ktsat.core.graph import networkx_graph
from ktsat.core.problem import Problem
from ktsat.core.tour import Tour, tour_through
from ktsat.core.words import square_name
from ktsat.solving.cpsat import rules
from ktsat.solving.cpsat.circuit import add_circuit, check_room, successors
from ktsat.solving.cpsat.clues import add_steps, follow_clues
from ktsat.solving.cpsat.rules import HUB

RULES = (rules.three_squares_to_close, rules.fix_ends, follow_clues, rules.keep_symmetry)


class Model:
    """A tour's model, open to rules of your own. Add them to `cp_model`, then call `ktsat.solve(model)`.

    `arcs[a, b]` is true if the tour goes from a to b. An open tour begins with an arc from the node
    `"hub"`, and ends with one to it. `graph` is the move graph, with that node.
    """

    def __init__(self, problem: Problem, budget: Budget) -> None:
        check_room(len(problem.board) * (len(problem.offsets) + 2))
        self.problem = problem
        self.cp_model = CpModel()
        self.graph = networkx_graph(problem, budget)
        optional = self.graph if problem.goal in PARTIAL_GOALS else ()
        self._visits = {square: self.cp_model.new_bool_var("") for square in optional}
        if not problem.closed:
            for square in list(self.graph):
                budget.check()
                self.graph.add_edge(HUB, square)
        self.arcs = add_circuit(self.cp_model, self.graph, budget, self._visits)
        self._budget = budget
        self._uses: dict[frozenset[Any], IntVar] = {}
        self._steps: dict[Square, IntVar] = {}
        self._own_constraints = 0
        for rule in RULES:
            rule(self)
        self._own_constraints = len(self.cp_model.proto.constraints)

    def uses(self, a: SquareLike, b: SquareLike) -> IntVar:
        """A literal that is true if the tour moves between a and b, in either direction."""
        a, b = (node if node in self.graph else self.problem.board.locate(node) for node in (a, b))
        if (a, b) not in self.arcs:
            names = (node if isinstance(node, str) else square_name(node) for node in (a, b))
            raise InputError(f"{' to '.join(names)} is not a move of the {self.problem.piece} on this board")
        move = frozenset((a, b))
        if move not in self._uses:
            self._budget.check()
            with self._defining():
                used = self._uses[move] = self.cp_model.new_bool_var("")
                if len(self.graph) > 2:
                    self.cp_model.add_exactly_one(self.arcs[a, b], self.arcs[b, a], ~used)
                else:
                    self.cp_model.add(used == self.arcs[a, b])
        return self._uses[move]

    def step(self, square: SquareLike) -> IntVar:
        """An integer variable: the step, from 1, at which the tour visits this square."""
        square = self.problem.board.locate(square)
        if square not in self.problem.board:
            raise InputError(f"{square_name(square)} is a hole, and has no step")
        if not self._steps:
            with self._defining():
                self._steps = add_steps(self)
        return self._steps[square]

    @contextlib.contextmanager
    def _defining(self) -> Iterator[None]:
        """Constraints that only define a variable are no rule of the user's."""
        before = len(self.cp_model.proto.constraints)
        yield
        self._own_constraints += len(self.cp_model.proto.constraints) - before


def has_custom_rules(model: Model) -> bool:
    proto = model.cp_model.proto
    return (
        len(proto.constraints) > model._own_constraints
        or len(proto.assumptions) > 0
        or model.cp_model.has_objective()
    )


def read_tour(model: Model, solution: Any) -> Tour:
    """The tour in a solver, or in a solution callback."""
    problem, after = model.problem, successors(model.arcs, solution)
    if not problem.closed:
        first = after[HUB]
    elif model._steps:
        first = next(square for square in after if solution.value(model._steps[square]) == 1)
    else:
        first = problem.start or min(after)
    squares = [first]
    while after[squares[-1]] not in (HUB, first):
        squares.append(after[squares[-1]])
    return tour_through(problem, squares)
