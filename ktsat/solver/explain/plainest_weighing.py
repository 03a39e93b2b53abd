"""The plainest weighing that still proves a case, once its forced moves are known.

Most weights of the LP's weighing only do the work of forced moves. With those moves decided, a small integer
program finds the fewest and lightest weights that are left to explain.
"""

from __future__ import annotations

from collections import defaultdict

from ortools.sat.python.cp_model import CpModel, IntVar, LinearExpr

from ktsat.core.board import Array
from ktsat.solver.circuit_graph import CircuitGraph
from ktsat.solver.cpsat.runner import LEAN, run
from ktsat.solver.proofs.weighing import Decisions, Weighing

_HEAVIEST = 9  # A reader can follow no larger weight.
_COST_OF_A_REGION = 2  # Beside that of a square.
# Work is counted, so that the words are the same on every machine.
_SETTINGS = LEAN | {"linearization_level": 2, "max_deterministic_time": 0.1, "num_workers": 1}


def plainest_weighing(window: CircuitGraph, regions: list[Array], decisions: Decisions) -> Weighing | None:
    """One on these regions in which only moves between two squares of the window can be worth anything."""
    model = CpModel()
    at_nodes = [
        model.new_int_var(-_HEAVIEST, 0 if node == window.hub else _HEAVIEST, "")
        for node in range(window.bound)
    ]
    at_regions = [model.new_int_var(0, _HEAVIEST, "") for _ in regions]
    weights = at_nodes + at_regions
    borne: dict[int, list[IntVar]] = defaultdict(list)  # The weights that count towards each edge's worth.
    for weight, edges in zip(
        weights, [*map(window.edges_at, range(window.bound)), *map(window.border, regions)], strict=True
    ):
        for edge in edges.tolist():
            borne[edge].append(weight)

    of_used_edges, of_open_edges = [], []
    for edge, own in borne.items():
        if decisions.get(edge):
            of_used_edges += own
        elif edge not in decisions:
            of_open_edges.append(
                model.new_int_var(0, len(own) * _HEAVIEST if window.heads[edge] < window.size else 0, "")
            )
            model.add(LinearExpr.sum(own) <= of_open_edges[-1])
    model.add(2 * LinearExpr.sum(weights) > LinearExpr.sum(of_used_edges + of_open_edges))

    sizes = [model.new_int_var(0, _HEAVIEST, "") for _ in at_nodes]
    for size, weight in zip(sizes, at_nodes, strict=True):
        model.add(size >= weight)
        model.add(size >= -weight)
    model.minimize(LinearExpr.sum(sizes + of_open_edges) + _COST_OF_A_REGION * LinearExpr.sum(at_regions))
    ending, solver = run(model, window.budget.part(seed=0), _SETTINGS)
    window.budget.check()  # The best so far at a time limit would be a matter of seconds.
    if not ending.has_solution:
        return None

    weighing = Weighing.blank(window)
    weighing.weights[: window.bound] = [solver.value(weight) for weight in at_nodes]
    weighted = zip(map(solver.value, at_regions), regions, strict=True)
    weighing.regions = [(weight, region) for weight, region in weighted if weight > 0]
    weighing.decisions = decisions
    return weighing if weighing.is_proof() else None
