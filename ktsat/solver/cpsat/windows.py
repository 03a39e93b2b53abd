"""CP-SAT on a window of a large board, with all links outside it kept as they are.

What lies outside are paths that leave the window and come back. Each shrinks to a *stand-in* between its two ends.
What is left is a small circuit problem.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

import networkx as nx
from ortools.sat.python.cp_model import CpModel, LinearExpr

from ktsat.runtime.budget import Budget
from ktsat.solver.cpsat.circuit import add_circuit, successors
from ktsat.solver.cpsat.runner import run

Pair = tuple[int, int]


class WindowModel:
    """One circuit over some moves, and through each path outside. A stand-in has a negative number."""

    def __init__(
        self, moves: Iterable[Pair], outside: Mapping[int, Pair], budget: Budget, optional: Iterable[int] = ()
    ) -> None:
        """`outside` gives the two ends of each stand-in's path. The circuit may miss the `optional` nodes."""
        network = nx.from_edgelist(moves)
        for stand_in, (one_end, other_end) in outside.items():
            nx.add_path(network, (one_end, stand_in, other_end))
        self.budget = budget
        self.cp_model = CpModel()
        self.visits = {node: self.cp_model.new_bool_var("") for node in optional if node in network}
        self.arcs = add_circuit(self.cp_model, network, budget, self.visits)

    def uses(self, a: int, b: int) -> LinearExpr:
        """1 if the circuit has that move, either way."""
        return self.arcs[a, b] + self.arcs[b, a]

    def solve(self, parameters: dict[str, Any]) -> dict[int, int] | None:
        """Where the circuit goes from each node, if CP-SAT finds one."""
        ending, solver = run(self.cp_model, self.budget, parameters)
        return successors(self.arcs, solver) if ending.has_solution else None
