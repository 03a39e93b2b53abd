"""CP-SAT's AddCircuit, in two settings."""

from __future__ import annotations

from typing import Any

from ortools.sat.python import cp_model

from peers.task import Circuit, Task, cycles_of

LEAN: dict[str, Any] = {
    "num_workers": 1,
    "cp_model_presolve": False,
    "cp_model_probing_level": 0,
    "symmetry_level": 0,
    "linearization_level": 0,
}


def lean(task: Task) -> Circuit:
    """The setting that finds tours fastest."""
    return _solve(task, LEAN)


def with_lp(task: Task) -> Circuit:
    """The setting that refutes by counting. On two cores, the better of these two beats a portfolio of eight."""
    return _solve(task, LEAN | {"linearization_level": 2})


def solver_with(parameters: dict[str, Any], seed: int) -> cp_model.CpSolver:
    solver = cp_model.CpSolver()
    solver.parameters.random_seed = seed
    for name, value in parameters.items():
        setattr(solver.parameters, name, value)
    return solver


def _solve(task: Task, parameters: dict[str, Any]) -> Circuit:
    model, solver = cp_model.CpModel(), solver_with(parameters, task.seed)
    arcs = {(a, b): model.new_bool_var("") for a, others in enumerate(task.neighbours) for b in others}
    model.add_circuit([(a, b, taken) for (a, b), taken in arcs.items()])
    for a, b in task.fixed:
        model.add_bool_or(arcs[a, b], arcs[b, a])
    if solver.solve(model) == cp_model.INFEASIBLE:
        return None
    return cycles_of(arc for arc, taken in arcs.items() if solver.boolean_value(taken))[0]
