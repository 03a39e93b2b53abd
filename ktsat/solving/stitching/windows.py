"""The last resort of mending: give the squares around a stubborn cycle to CP-SAT."""

from __future__ import annotations

import networkx as nx
from ortools.sat.python.cp_model import CpModel

from ktsat.core.board import Array
from ktsat.core.budget import Budget
from ktsat.core.legacy import moves_from
from ktsat.solving.cpsat.circuit import add_circuit, successors
from ktsat.solving.cpsat.run import LEAN, run
from ktsat.solving.jit import as_view
from ktsat.solving.stitching.cycles import cut, far_end, join
from ktsat.solving.stitching.grid import node_of
from ktsat.solving.stitching.mend import CYCLES
from ktsat.solving.stitching.stitcher import Stitcher


def mend_window(stitcher: Stitcher, cells: Array, conflicts: int) -> bool:
    """Join all the cycles that pass through these cells, changing no link outside them."""
    tree, links = as_view(stitcher.mending.tree), as_view(stitcher.links)
    inside = set(node_of(stitcher.grid, cells).tolist())
    tails, heads = (node_of(stitcher.grid, ends).tolist() for ends in moves_from(stitcher.problem, cells))
    moves = [(a, b) for a, b in zip(tails, heads, strict=True) if a < b and b in inside]
    old = [(a, b) for a, b in moves if b in (links[2 * a], links[2 * a + 1])]
    opened = sum(cut(tree, links, a, b) for a, b in old)
    graph = nx.Graph((a, b) for a, b in moves if not links[2 * a + 1] and not links[2 * b + 1])
    for node in list(graph):
        if links[node * 2]:
            # A path outside the window shrinks to one node, which must be passed between its two ends.
            graph.add_edge(node, -min(node, far_end(tree, node)))
    new = _circuit(graph, stitcher.budget, conflicts) if opened > 1 else None
    closed = sum(join(tree, links, a, b) for a, b in new or old)
    stitcher.cycles += closed - opened
    stitcher.mending.counts[CYCLES] = stitcher.cycles
    return closed < opened


def _circuit(graph: nx.Graph, budget: Budget, conflicts: int) -> list[tuple[int, int]] | None:
    model = CpModel()
    arcs = add_circuit(model, graph, budget)
    status, solver = run(model, budget, LEAN | {"max_number_of_conflicts": conflicts})
    return (
        [move for move in successors(arcs, solver).items() if min(move) > 0] if status == "optimal" else None
    )
