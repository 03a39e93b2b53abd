"""Other ways to find a tour. Each gets the same graph, and returns a circuit of its nodes or None."""

import itertools
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import clingo
import elkai
import numba
import numpy as np
from ortools.sat.python import cp_model
from pysat.card import CardEnc
from pysat.solvers import Cadical195

import ktsat
from ktsat.core.board import Array
from ktsat.core.grid_graph import as_grid

Circuit = list[int] | None


@dataclass
class Graph:
    """Squares in reading order. An open tour has one more node, the hub, and `given` moves to it."""

    cells: Array
    neighbours: list[list[int]]
    given: list[tuple[int, int]]
    cols: int
    used: list[tuple[int, int]] = field(default_factory=list)  # Only CP-SAT and CaDiCaL keep these.

    @property
    def edges(self) -> list[tuple[int, int]]:
        return [(a, b) for a, others in enumerate(self.neighbours) for b in others if a < b]


def graph_of(problem: ktsat.Problem) -> Graph:
    cells, neighbours = problem.graph.nodes(), problem.graph.adjacency()
    hub, cols = len(cells), as_grid(problem.graph, "a peer").cols
    ends = [
        int(np.searchsorted(cells, end[0] * cols + end[1])) for end in (problem.start, problem.end) if end
    ]
    if not problem.closed:
        reached = ends if len(ends) == 2 else list(range(hub))
        for node in reached:
            neighbours[node].append(hub)
        neighbours.append(reached)
    return Graph(cells, neighbours, [(end, hub) for end in ends], cols)


def _cycles(edges: list[tuple[int, int]]) -> list[list[int]]:
    beside: dict[int, list[int]] = {}
    for a, b in edges:
        beside.setdefault(a, []).append(b)
        beside.setdefault(b, []).append(a)
    cycles = []
    while beside:
        first, (second, _) = beside.popitem()
        cycle = [first, second]
        while (following := sum(beside.pop(cycle[-1])) - cycle[-2]) != first:
            cycle.append(following)
        cycles.append(cycle)
    return cycles


def cp_sat(graph: Graph, **parameters: Any) -> Circuit:
    if min(map(len, graph.neighbours)) < 2:
        return None
    model, solver = cp_model.CpModel(), cp_model.CpSolver()
    arcs = {(a, b): model.new_bool_var("") for a, others in enumerate(graph.neighbours) for b in others}
    model.add_circuit([(a, b, taken) for (a, b), taken in arcs.items()])
    for index, (end, hub) in enumerate(graph.given):
        model.add(arcs[(end, hub) if index else (hub, end)] == 1)
    for a, b in graph.used:
        model.add_bool_or(arcs[a, b], arcs[b, a])
    for name, value in parameters.items():
        setattr(solver.parameters, name, value)
    if solver.solve(model) == cp_model.INFEASIBLE:
        return None
    return _cycles([arc for arc, taken in arcs.items() if solver.value(taken)])[0]


def lean_cp_sat(graph: Graph) -> Circuit:
    off = {
        "cp_model_presolve": False,
        "cp_model_probing_level": 0,
        "symmetry_level": 0,
        "linearization_level": 0,
    }
    return cp_sat(graph, num_workers=1, **off)


def cadical(graph: Graph) -> Circuit:
    """Two moves at each node; then a cut around every short cycle, until there is none."""
    edges = graph.edges
    number = {edge: index for index, (a, b) in enumerate(edges, 1) for edge in ((a, b), (b, a))}
    solver, top = Cadical195(), len(edges)
    for node, others in enumerate(graph.neighbours):
        literals = [number[node, other] for other in others]
        if len(literals) < 2:
            return None
        if len(literals) > 9:
            encoding = CardEnc.equals(literals, 2, top_id=top)
            top = encoding.nv
            solver.append_formula(encoding.clauses)
        else:
            solver.append_formula(map(list, itertools.combinations(literals, len(literals) - 1)))
            solver.append_formula([-a, -b, -c] for a, b, c in itertools.combinations(literals, 3))
    solver.append_formula([number[edge]] for edge in graph.given + graph.used)
    while solver.solve():
        cycles = _cycles([edge for edge, value in zip(edges, solver.get_model(), strict=False) if value > 0])
        if len(cycles) == 1:
            return cycles[0]
        for cycle in map(set, cycles):
            if not (border := [number[a, b] for a in cycle for b in graph.neighbours[a] if b not in cycle]):
                return None
            solver.add_clause(border)
    return None


def answer_sets(graph: Graph) -> Circuit:
    program = f"""
        node(0..{len(graph.neighbours) - 1}). arc(X,Y) :- edge(X,Y). arc(Y,X) :- edge(X,Y).
        1 {{ go(X,Y) : arc(X,Y) }} 1 :- node(X).  1 {{ go(X,Y) : arc(X,Y) }} 1 :- node(Y).
        seen(Y) :- go(0,Y). seen(Y) :- go(X,Y), seen(X).  :- node(X), not seen(X).  #show go/2.
    """
    program += "".join(f"edge({a},{b})." for a, b in graph.edges)
    program += "".join(f":- not go({a},{b}), not go({b},{a})." for a, b in graph.given)
    control = clingo.Control(["--warn=none"])
    control.add("base", [], program)
    control.ground([("base", [])])
    with control.solve(yield_=True) as models:
        for model in models:
            atoms = model.symbols(shown=True)
            return _cycles([(atom.arguments[0].number, atom.arguments[1].number) for atom in atoms])[0]
    return None


def lkh(graph: Graph) -> Circuit:
    """The shortest round trip, where a move costs less than a jump."""
    costs = np.full((len(graph.neighbours),) * 2, 2, dtype=np.int8)
    for cost, edges in ((1, graph.edges), (0, graph.given)):
        for a, b in edges:
            costs[a, b] = costs[b, a] = cost
    np.fill_diagonal(costs, 0)
    return list(elkai.DistanceMatrix(costs.tolist()).solve_tsp(runs=1)[:-1])


@numba.njit  # type: ignore[untyped-decorator]
def _warnsdorff(table: Array, remoteness: Array, node: int) -> Array:
    exits = (table >= 0).sum(axis=1)
    seen, path = np.zeros(len(table), np.bool_), np.zeros(len(table), np.int64)
    for step in range(len(table)):
        path[step], seen[node], best = node, True, -1
        for other in table[node]:
            if other >= 0 and not seen[other]:
                exits[other] -= 1
                if best < 0 or (exits[other], -remoteness[other]) < (exits[best], -remoteness[best]):
                    best = other
        if best < 0:
            return path[: step + 1]
        node = best
    return path


def warnsdorff(problem: ktsat.Problem) -> Array:
    """One run from the start or a corner. Ties go to the square farthest from the centre."""
    grid = as_grid(problem.graph, "Warnsdorff's rule")
    board = grid.board
    cells = np.flatnonzero(board.cells)
    table = np.append(np.cumsum(board.cells) - 1, -1)[grid.landings(cells)]
    rows, cols = np.divmod(cells, board.cols)
    first = np.searchsorted(cells, problem.start[0] * board.cols + problem.start[1]) if problem.start else 0
    return np.asarray(cells[_warnsdorff(table, np.hypot(rows - rows.mean(), cols - cols.mean()), int(first))])


COMPLETE: dict[str, Callable[[Graph], Circuit]] = {
    "lean CP-SAT": lean_cp_sat,
    "CaDiCaL": cadical,
    "clingo": answer_sets,
    "CP-SAT": cp_sat,
}
