"""Number puzzles, with a Boolean for each square and step that the clues leave in reach: models/plain_steps.py."""

from __future__ import annotations

import runpy
from collections import defaultdict
from pathlib import Path
from typing import Any

from peers.task import Circuit, Task

PLAIN = runpy.run_path(str(Path(__file__).parents[2] / "models" / "plain_steps.py"))


def _puzzle(task: Task) -> tuple[dict[int, set[int]], dict[int, int]]:
    graph = {node: set(others) for node, others in enumerate(task.neighbours)}
    return graph, dict(task.clues)


def cadical(task: Task) -> Circuit:
    tour: Circuit = PLAIN["find_tour"](*_puzzle(task))
    return tour


def lean_cp_sat(task: Task) -> Circuit:
    from ortools.sat.python import cp_model

    from peers.circuit import LEAN, solver_with

    graph, clues = _puzzle(task)
    steps = range(1, len(graph) + 1)
    forwards, backwards = (PLAIN["reachable"](graph, clues, order) for order in (steps, steps[::-1]))
    model, solver = cp_model.CpModel(), solver_with(LEAN, task.seed)
    at = {step: {node: model.new_bool_var("") for node in forwards[step] & backwards[step]} for step in steps}
    on: defaultdict[int, list[Any]] = defaultdict(list)
    for step in steps:
        model.add_exactly_one(at[step].values())
        beside = [at[other] for other in (step - 1, step + 1) if other in at]
        for node, is_here in at[step].items():
            on[node].append(is_here)
            for row in beside:
                model.add_bool_or([~is_here, *(row[other] for other in graph[node] if other in row)])
    for node in graph:
        model.add_exactly_one(on[node])
    if solver.solve(model) == cp_model.INFEASIBLE:
        return None
    return [node for step in steps for node, is_here in at[step].items() if solver.boolean_value(is_here)]
