"""A flow that gives every node its two edges, or shows which nodes cannot have them.

Each node stands twice in a network: as a *sender* of two units, and as a *taker* of two. An edge can carry
one unit from each of its ends to the other. A tour, walked both ways, sends every unit. So if a maximum
flow leaves a sender short, there is no tour, and the minimum cut says why (Ford and Fulkerson): the senders
that it can reach in the residual network compete for the takers that it can reach.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property, partial

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import breadth_first_order, connected_components, maximum_flow

from ktsat.core.board import Array
from ktsat.solver.circuit_graph import Window

_GROUPS_TRIED = 8


class Flow:
    """A maximum flow. Node `n` of the window is sender `n`, and taker `n + window.bound`."""

    def __init__(self, window: Window) -> None:
        self.window = window
        # `short` are the senders with units left.
        self.short, self.residual = window.at_one_go(partial(_greatest_flow, window))

    def reach(self, start: int) -> tuple[Array, Array]:
        """The senders and the takers that the residual network leads to, as nodes of the window."""
        first_taker = self.window.bound
        search = partial(breadth_first_order, self.residual, start, return_predecessors=False)
        found = self.window.at_one_go(search)
        return found[found < first_taker], found[found >= first_taker] - first_taker

    @cached_property
    def groups(self) -> Array:
        """For each sender and taker, its strong component in the residual network."""
        _, labels = self.window.at_one_go(partial(connected_components, self.residual, connection="strong"))
        return np.asarray(labels)

    def tight_sets(self) -> Iterator[Array]:
        """Sets of nodes whose moves are all claimed by their neighbours, from the largest groups."""
        groups = self.groups
        sizes = np.bincount(groups)
        for group in np.argsort(-sizes, kind="stable")[:_GROUPS_TRIED]:
            if sizes[group] > 1:
                senders, takers = self.reach(int(np.argmax(groups == group)))
                yield np.setdiff1d(takers, senders, assume_unique=True)


def _greatest_flow(window: Window) -> tuple[Array, csr_array]:
    """The senders that it leaves short, and its residual network."""
    source = 2 * window.bound
    sink = source + 1
    network = _network(window, source, sink)
    spare = network - maximum_flow(network, source, sink).flow
    spare.eliminate_zeros()
    short = spare.indices[spare.indptr[source] : spare.indptr[source + 1]].copy()
    return short, spare[:source, :source].astype(float)


def _network(window: Window, source: int, sink: int) -> csr_array:
    """Arcs both ways along each edge, then from the source to the senders, and from the takers to the sink."""
    count = window.bound
    senders = np.arange(count)
    takers = senders + count
    leaves = window.heads == window.outside
    room = 2 - window.degrees(window.given)[:count]
    # The outside is not in the network: it takes a unit along every edge that leads there.
    supply = np.maximum(0, room - window.degrees(leaves & ~window.given)[:count])
    free = ~leaves & ~window.given
    low, high = window.tails[free], window.heads[free]
    tails = np.concatenate([low, high, np.full(count, source), takers]).astype(np.int32)
    heads = np.concatenate([high + count, low + count, senders, np.full(count, sink)]).astype(np.int32)
    capacities = np.concatenate([np.ones(2 * len(low)), supply, room]).astype(np.int32)
    return csr_array((capacities, (tails, heads)), shape=(sink + 1, sink + 1))
