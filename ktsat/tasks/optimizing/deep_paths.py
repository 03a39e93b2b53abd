"""A first path or loop in a graph that is far from having a tour, such as a tree.

A depth-first search makes a tree in which every other edge joins a node to one of its ancestors. So the way
down to the deepest node is a long path, and the edge that spans the most levels closes a long loop. A second
search from that deepest node does better still: in a tree it finds the longest path.
"""

from __future__ import annotations

import numpy as np

from ktsat.core.board import Array
from ktsat.core.budget import Budget
from ktsat.core.instance import Instance
from ktsat.core.stoppable import stoppably
from ktsat.tasks.optimizing.trimming import connected_parts
from ktsat.verifying.tours import tour_fault

_UNSEEN = -1
_NODES_A_CHECK = 4096


def deep_path(instance: Instance, budget: Budget) -> Array | None:
    """One that answers the question, whose goal must let it miss nodes; or None."""
    graph = instance.graph
    nodes = graph.nodes()
    moves = instance.allowed(graph.moves_from(nodes))
    starts = np.searchsorted(moves.tails, np.arange(graph.span + 1)).tolist()
    heads = moves.heads.tolist()

    def search(root: int) -> tuple[Array, list[int]]:
        """Each node's depth, and its parent."""
        depths, parents = [_UNSEEN] * graph.span, [_UNSEEN] * graph.span
        untried = starts[:-1]  # For each node, the place in `heads` of its next edge.
        depths[root], node = 0, root
        while node != _UNSEEN:
            if untried[node] == starts[node + 1]:
                node = parents[node]
                continue
            other = heads[untried[node]]
            untried[node] += 1
            if depths[other] == _UNSEEN:
                depths[other], parents[other] = depths[node] + 1, node
                node = other
                if node % _NODES_A_CHECK == 0:
                    budget.check()
        return np.array(depths), parents

    given = [end for end in (instance.start, instance.end) if end is not None]
    if given:
        root = given[0]
    else:
        parts = stoppably(lambda: connected_parts(graph, graph.present, nodes), budget, graph.size)
        depths, _ = search(int(nodes[np.argmax(parts == np.bincount(parts).argmax())]))
        root = int(depths.argmax())
    depths, parents = search(root)

    top, bottom = root, int(depths.argmax())
    if len(given) == 2:
        bottom = given[1]
    elif instance.closed:
        upwards = moves.where(moves.heads == root) if given else moves
        if len(upwards.tails) == 0:
            return None
        longest = (depths[upwards.tails] - depths[upwards.heads]).argmax()
        top, bottom = int(upwards.heads[longest]), int(upwards.tails[longest])
    if depths[bottom] == _UNSEEN:
        return None
    path = [bottom]
    while path[-1] != top:
        path.append(parents[path[-1]])
    order = instance.renumbered(np.array(path))
    return None if order is None or tour_fault(instance, order) else order
