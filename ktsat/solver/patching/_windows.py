"""The last resort of mending: give the nodes around a stubborn cycle to CP-SAT.

Drop every link inside the window. What is left of the cycles through it are paths that leave the window and
come back. Each shrinks to one stand-in between its two ends, and a circuit of this small graph joins them all.
"""

from __future__ import annotations

import networkx as nx
from ortools.sat.python.cp_model import CpModel

from ktsat.core.board import Array
from ktsat.runtime.budget import Budget
from ktsat.solver.cpsat.circuit import add_circuit, successors
from ktsat.solver.cpsat.runner import LEAN, Ending, run
from ktsat.solver.patching.patcher import Stitcher
from ktsat.solver.patching.slots import NONE, Links, slot_of
from ktsat.solver.patching.splay_trees import Cycles

Move = tuple[int, int]  # Two slots.


def mend_window(stitcher: Stitcher, nodes: Array, conflicts: int) -> bool:
    """Try to join all the cycles through these nodes, changing no link outside them. Say whether that worked."""
    tree, links = stitcher.mending.trees, stitcher.links
    moves = _moves_inside(stitcher, nodes)
    old_links = [(a, b) for a, b in moves if links.is_linked(a, b)]
    opened = sum(tree.cut(a, b) for a, b in old_links)
    network = _shrunken(tree, links, moves)
    new_links = None
    if opened > 1:
        new_links = _circuit(network, stitcher.budget, conflicts)
    closed = sum(tree.join(a, b) for a, b in new_links or old_links)
    stitcher.cycles += closed - opened
    stitcher.mending.cycles = stitcher.cycles
    return closed < opened


def _moves_inside(stitcher: Stitcher, nodes: Array) -> list[Move]:
    """Those that may be taken or left. A used move stays linked, as if it lay outside."""
    instance = stitcher.instance
    moves = instance.allowed(instance.graph.moves_among(nodes))
    tails, heads = moves.where(~instance.is_used(moves))
    return list(
        zip(slot_of(stitcher.graph, tails).tolist(), slot_of(stitcher.graph, heads).tolist(), strict=True)
    )


def _shrunken(tree: Cycles, links: Links, moves: list[Move]) -> nx.Graph:
    """The moves between slots that have room, and a stand-in with a negative number for each path outside."""
    network = nx.from_edgelist(
        (a, b) for a, b in moves if links.second[a] == NONE and links.second[b] == NONE
    )
    for slot in list(network):
        if links.first[slot] != NONE:
            stand_in = -min(slot, tree.far_end(slot))
            network.add_edge(slot, stand_in)
    return network


def _circuit(network: nx.Graph, budget: Budget, conflicts: int) -> list[Move] | None:
    """The real moves of a circuit, if CP-SAT finds one within so many conflicts."""
    model = CpModel()
    arcs = add_circuit(model, network, budget)
    ending, solver = run(model, budget, LEAN | {"max_number_of_conflicts": conflicts})
    if ending is not Ending.OPTIMAL:
        return None
    return [(a, b) for a, b in successors(arcs, solver).items() if a > 0 and b > 0]
