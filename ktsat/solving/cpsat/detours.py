"""Making a partial tour longer inside one window, with all of it outside kept as it is."""

from __future__ import annotations

import networkx as nx
import numpy as np
from ortools.sat.python.cp_model import CpModel

from ktsat.core.board import Array
from ktsat.core.budget import Budget
from ktsat.core.geometry import crossing_pairs
from ktsat.core.legacy import moves_from
from ktsat.core.problem import Problem
from ktsat.solving.cpsat.circuit import add_circuit, successors
from ktsat.solving.cpsat.run import run

_HUB = 1 << 40


def lengthen(problem: Problem, cells: Array, window: Array, required: Array, budget: Budget) -> Array | None:
    """The cells of a tour that is no shorter, in circuit order from its start, or None."""
    ring = cells.astype(np.int64) if problem.closed else np.append(_HUB, cells)
    places = np.flatnonzero(np.isin(ring, window) | (ring == _HUB))
    if len(places) < 2:
        return None
    tails, heads = moves_from(problem, window)
    inner = (tails < heads) & np.isin(heads, window)
    tails, heads = tails[inner], heads[inner]
    graph = nx.Graph(zip(tails.tolist(), heads.tolist(), strict=True))
    # Each stretch outside the window shrinks to one node, which must be passed between its two ends.
    stretches = {}
    for first, last in zip(places.tolist(), [*places[1:].tolist(), places[0] + len(ring)], strict=True):
        if last - first > 1:
            stretches[-1 - first] = ring.take(np.arange(first, last + 1), mode="wrap")
            nx.add_path(graph, (int(ring[first]), -1 - first, int(ring[last % len(ring)])))
    if not problem.closed:
        graph.add_edges_from((_HUB, cell) for cell in window.tolist())
    model = CpModel()
    visits = {
        cell: model.new_bool_var("") for cell in np.setdiff1d(window, required).tolist() if cell in graph
    }
    arcs = add_circuit(model, graph, budget, visits)
    for end, cell in ((problem.start, cells[0]), (problem.end, cells[-1])) if not problem.closed else ():
        if end and cell in graph[_HUB]:
            model.add(arcs[_HUB, int(cell)] + arcs[int(cell), _HUB] == 1)
    if problem.goal == "longest-uncrossed":
        kept = [each[each != _HUB] for each in stretches.values()]
        ends = [
            np.concatenate([own, *(each[part] for each in kept)])
            for own, part in ((tails, slice(-1)), (heads, slice(1, None)))
        ]
        uses = [arcs[a, b] + arcs[b, a] for a, b in zip(tails.tolist(), heads.tolist(), strict=True)]
        for a, b in crossing_pairs(problem.graph, *ends).tolist():
            if a < len(uses):
                model.add(uses[a] + (uses[b] if b < len(uses) else 1) <= 1)
    model.add(sum(visits.values()) >= sum(cell in visits for cell in ring[places].tolist()))
    model.maximize(sum(visits.values()))
    status, solver = run(
        model,
        budget,
        {"max_deterministic_time": 0.15, "cp_model_presolve": False, "cp_model_probing_level": 0},
    )
    return _spliced(successors(arcs, solver), stretches) if status in ("optimal", "feasible") else None


def _spliced(after: dict[int, int], stretches: dict[int, Array]) -> Array:
    first = node = max(after)
    parts: list[Array] = []
    while not parts or node != first:
        following = after[node]
        if node < 0:
            parts.append(stretches[node][1:-1][:: 1 if stretches[node][-1] == following else -1])
        else:
            parts.append(np.array([node]))
        node = following
    return np.concatenate(parts)[int(first == _HUB) :]
