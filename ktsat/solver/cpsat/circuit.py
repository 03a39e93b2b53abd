"""A graph's Hamiltonian circuit, as one AddCircuit constraint."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any

import networkx as nx
from ortools.sat.python.cp_model import CpModel, CpSolver, CpSolverSolutionCallback, IntVar

from ktsat.runtime.budget import Budget
from ktsat.runtime.memory import need_memory

Arcs = dict[tuple[int, int], IntVar]

_BYTES_PER_ARC = 2500  # The model, and CP-SAT's own copies of it.
_MOVES_A_SLICE = 4096


def check_room(arcs: int) -> None:
    cure = "Without --engine cpsat, a large board mostly needs no such model."
    need_memory(arcs * _BYTES_PER_ARC, "One CP-SAT model of this board", cure)


def add_circuit(
    cp_model: CpModel, network: nx.Graph, budget: Budget, visits: Mapping[int, IntVar] | None = None
) -> Arcs:
    """Ask for one circuit through every node, but those whose literal in `visits` is false."""
    index = {node: place for place, node in enumerate(network)}
    waiting = [(index[node], index[node], taken) for node, taken in _loops(cp_model, network, visits or {})]
    arcs: Arcs = {}
    circuit = None
    moves = iter(network.edges)
    # One call with all the arcs of a large board could not be interrupted, so the constraint grows in slices.
    while True:
        budget.report("building the model", len(arcs))
        for a, b in islice(moves, _MOVES_A_SLICE):
            for tail, head in ((a, b), (b, a)):
                arcs[tail, head] = taken = cp_model.new_bool_var("")
                waiting.append((index[tail], index[head], taken))
        if not waiting:
            return arcs
        if circuit is None:
            circuit = cp_model.proto.constraints[cp_model.add_circuit(waiting).index].circuit
        else:
            circuit.tails.extend([tail for tail, _, _ in waiting])
            circuit.heads.extend([head for _, head, _ in waiting])
            circuit.literals.extend([literal.index for _, _, literal in waiting])
        waiting = []


def _loops(cp_model: CpModel, network: nx.Graph, visits: Mapping[int, IntVar]) -> Iterator[tuple[int, Any]]:
    """AddCircuit skips a node by taking an arc from it to itself."""
    for node, visited in visits.items():
        yield node, ~visited
    # It knows a node only by its arcs, and would leave out one that has none. It also refuses an empty
    # list. A loop that is never taken puts such a node on the list.
    for node in nx.isolates(network):
        if node not in visits:
            yield node, cp_model.new_constant(0)


def successors(arcs: Arcs, solution: CpSolver | CpSolverSolutionCallback) -> dict[int, int]:
    """Where the circuit goes from each node that it visits."""
    values = list(solution.response_proto.solution)
    return {tail: head for (tail, head), taken in arcs.items() if values[taken.index]}
