"""A region that no cover can enter: a weighing for boards too large for the LP.

A cover gives each node two edges, and every tour is one. Many edges lie in no cover at all: the flow leaves
them empty, and could be rerouted through them only along a cycle of its residual network, but their ends lie
in different strong components (Dulmage and Mendelsohn). If the other edges leave the board in pieces, there
is no tour.

The weighing takes one piece as a region. The components form no cycle, so they can be put on levels that
never fall along an arc, and rise where it crosses the region's border. Weigh a node by the level of its
sender less that of its taker. That cancels what the edges across the border gain from the region.
"""

from __future__ import annotations

import networkx as nx
import numpy as np

from ktsat.core.board import Array
from ktsat.core.proof import Refutation
from ktsat.solver.proofs.flow import Flow
from ktsat.solver.proofs.general import explain_weighing
from ktsat.solver.proofs.weighing import Weighing


def sealed_region(flow: Flow) -> Refutation | None:
    """A proof, if the edges that covers can use leave the whole board in pieces."""
    window = flow.window
    if not window.whole or len(flow.short):
        return None
    groups = flow.groups
    inside = window.at_one_go(lambda: _smallest_piece(flow, groups))
    if inside.all():
        return None
    region = window.region_for(np.flatnonzero(inside))
    if region is None:
        return None
    levels = window.at_one_go(lambda: _levels(flow, groups, inside))
    of_senders, of_takers = groups[: window.bound], groups[window.bound :]
    weighing = Weighing.blank(window)
    weighing.weights[: window.bound] = levels[of_senders] - levels[of_takers]
    weighing.regions = [(1, region)]
    if not window.at_one_go(weighing.is_proof):
        return None
    weighing.shrink()
    return explain_weighing(weighing)


def _smallest_piece(flow: Flow, groups: Array) -> Array:
    """A mask of the smallest piece that the usable edges leave."""
    window = flow.window
    senders, takers = window.tails, window.heads + window.bound
    unusable = (flow.residual[senders, takers] > 0) & (groups[senders] != groups[takers])
    labels = window.components(~unusable)[: window.bound]
    pieces, sizes = np.unique(labels, return_counts=True)
    return np.asarray(labels == pieces[sizes.argmin()])


def _levels(flow: Flow, groups: Array, inside: Array) -> Array:
    """For each group, the most crossings of the border on any way that leads to it."""
    tails, heads = flow.residual.nonzero()
    is_inside = np.concatenate([inside, inside])  # For the senders, and then the takers.
    crosses = is_inside[tails] != is_inside[heads]
    between_groups = groups[tails] != groups[heads]
    arcs = np.stack([groups[tails], groups[heads]], axis=1)
    order = nx.DiGraph()
    order.add_edges_from(arcs[between_groups & ~crosses].tolist(), rise=0)
    order.add_edges_from(arcs[between_groups & crosses].tolist(), rise=1)
    levels = np.zeros(groups.max() + 1, dtype=np.int64)
    for group in nx.topological_sort(order):
        for later, arc in order[group].items():
            levels[later] = max(levels[later], levels[group] + arc["rise"])
    return levels
