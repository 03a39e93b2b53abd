"""A graph's Hamiltonian circuit, as one AddCircuit constraint."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import islice
from typing import Any

import networkx as nx
from ortools.sat.python.cp_model import CpModel, CpSolver, IntVar

from ktsat.core.budget import Budget, need_memory

Arcs = dict[tuple[Any, Any], IntVar]

_BYTES_PER_ARC = 2500  # The model, and CP-SAT's own copies of it.


def check_room(arcs: int) -> None:
    cure = "Without --engine cpsat, clues or symmetry, a large board needs no such model."
    need_memory(arcs * _BYTES_PER_ARC, "One CP-SAT model of this board", cure)


def add_circuit(
    cp_model: CpModel, graph: nx.Graph, budget: Budget, visits: Mapping[Any, IntVar] | None = None
) -> Arcs:
    """Ask for one circuit through every node, but those whose literal in `visits` is false."""
    number = {node: index for index, node in enumerate(graph)}
    loops = [(number[node], number[node], ~visited) for node, visited in (visits or {}).items()]
    # AddCircuit knows a node only by its arcs, and would leave out one that has none. It also refuses
    # an empty list. A loop that is never taken puts such a node on the list.
    loops += [
        (number[node], number[node], cp_model.new_constant(0))
        for node in nx.isolates(graph)
        if node not in (visits or ())
    ]
    arcs: Arcs = {}
    circuit, moves = None, iter(graph.edges)
    while (chunk := list(islice(moves, 4096))) or loops:
        budget.report("building the model", len(arcs))
        fresh = {arc: cp_model.new_bool_var("") for a, b in chunk for arc in ((a, b), (b, a))}
        arcs |= fresh
        triples = [*loops, *((number[a], number[b], taken) for (a, b), taken in fresh.items())]
        loops = []
        if circuit is None:
            circuit = cp_model.proto.constraints[cp_model.add_circuit(triples).index].circuit
        else:
            circuit.tails.extend([tail for tail, _, _ in triples])
            circuit.heads.extend([head for _, head, _ in triples])
            circuit.literals.extend([taken.index for _, _, taken in triples])
    return arcs


def successors(arcs: Arcs, solver: CpSolver | Any) -> dict[Any, Any]:
    values = list(solver.response_proto.solution)
    return {a: b for (a, b), taken in arcs.items() if values[taken.index]}
