"""A region that no cover can enter: a weighing for boards too large for the LP.

Many moves lie in no cover at all (Dulmage and Mendelsohn). If the others leave the board in pieces, there
is no tour. Numbering the flow's residual graph in levels gives weights under which those moves are worthless.
"""

from __future__ import annotations

import networkx as nx
import numpy as np
from scipy.sparse.csgraph import connected_components

from ktsat.core.proof import Refutation
from ktsat.solving.proving.general import explain_weighings
from ktsat.solving.proving.neighbours import Flow
from ktsat.solving.proving.weighing import Weighing


def sealed_region(flow: Flow) -> Refutation | None:
    window, count = flow.window, flow.window.bound
    if not window.whole or len(flow.short):
        return None
    groups = connected_components(flow.residual, connection="strong")[1]
    senders, takers = window.tails, window.heads + count
    unusable = (flow.residual[senders, takers] > 0) & (groups[senders] != groups[takers])
    pieces = window.components(~unusable)[:count]
    inside = pieces == np.argmin(np.where((sizes := np.bincount(pieces)) > 0, sizes, count + 1))
    if inside.all() or (region := window.side(np.flatnonzero(inside))) is None:
        return None
    tails, heads = flow.residual.nonzero()
    between = groups[tails] != groups[heads]
    crosses = inside[tails % count] != inside[heads % count]
    order = nx.DiGraph()
    for chosen, rise in ((between & ~crosses, 0), (between & crosses, 1)):
        order.add_edges_from(
            np.stack([groups[tails[chosen]], groups[heads[chosen]]], axis=1).tolist(), rise=rise
        )
    levels = np.zeros(groups.max() + 1, dtype=np.int64)
    for group in nx.topological_sort(order):
        for later, arc in order[group].items():
            levels[later] = max(levels[later], levels[group] + arc["rise"])
    weighing = Weighing.blank(window)
    weighing.weights[:count] = levels[groups[:count]] - levels[groups[count:]]
    weighing.regions = [(1, region)]
    if weighing.margin() <= 0:
        return None
    weighing.shrink(window.given)
    return explain_weighings(window, [(weighing, {})], [weighing.step()])
