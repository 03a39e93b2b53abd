"""Linear passes over a graph in arrays: grouping its arcs, its components, and a depth-first search.

SciPy has these too. But its own cannot be stopped on a large graph, and it takes longer to load than most jobs do.
"""

from __future__ import annotations

import numpy as np

from ktsat.core.board import Array
from ktsat.runtime.budget import Budget
from ktsat.runtime.compiled import SLICE, Int32s, Int64s, int32s, int64s, slices

NO_NODE = -1


def grouped_by(keys: Array, count: int, budget: Budget) -> tuple[Array, Array]:
    """A counting sort of keys below `count`. Those equal to `k` are at `places[starts[k] : starts[k + 1]]`."""
    starts = np.zeros(count + 2, dtype=np.int64)
    places = np.empty(len(keys), dtype=np.int32)
    for first, last in slices(len(keys), budget):
        _tally(int32s(keys[first:last]), int64s(starts[2:]))
    np.cumsum(starts, out=starts)
    for first, last in slices(len(keys), budget):
        _deal(int32s(keys[first:last]), first, int64s(starts[1:]), int32s(places))
    return starts[:-1], places


def _tally(keys: Int32s, counts: Int64s) -> None:
    for index in range(len(keys)):
        counts[keys[index]] += 1


def _deal(keys: Int32s, first: int, next_places: Int64s, places: Int32s) -> None:
    for index in range(len(keys)):
        places[next_places[keys[index]]] = first + index
        next_places[keys[index]] += 1


def components(count: int, tails: Array, heads: Array, budget: Budget) -> Array:
    """For each of so many nodes, the number of its component. Those rise from 0 with their lowest nodes."""
    leaders = np.arange(count, dtype=np.int32)  # A union-find, in which each node points to a lower one.
    for first, last in slices(len(tails), budget):
        _unite(int32s(leaders), int32s(tails[first:last]), int32s(heads[first:last]))
    found = 0
    for first, last in slices(count, budget):
        found = _number(int32s(leaders), first, last, found)
    return leaders


def _leader(leaders: Int32s, node: int) -> int:
    while leaders[node] != node:
        leaders[node] = leaders[leaders[node]]  # Halve the way for the next time.
        node = leaders[node]
    return node


def _unite(leaders: Int32s, tails: Int32s, heads: Int32s) -> None:
    for index in range(len(tails)):
        one, other = _leader(leaders, tails[index]), _leader(leaders, heads[index])
        leaders[max(one, other)] = min(one, other)


def _number(leaders: Int32s, first: int, last: int, found: int) -> int:
    """Put its component's number in the place of each node's leader. The lower nodes have theirs."""
    for node in range(first, last):
        if leaders[node] == node:
            leaders[node] = found
            found += 1
        else:
            leaders[node] = leaders[leaders[node]]
    return found


class DepthFirst:
    """A depth-first forest, with its low points and strong components (Tarjan, 1972). Each array is by node."""

    starts: Int64s  # The arcs from node `n` lead to `heads[starts[n] : starts[n + 1]]`.
    heads: Int32s
    untried: Int64s  # The node's next arc.

    parents: Int32s  # NO_NODE for a root.
    depths: Int32s
    ranks: Int32s  # How many nodes were reached before it, or NO_NODE if it never was.
    lows: Int32s  # The least rank to which an arc leads from its subtree, within its strong component.
    groups: Int32s  # Its strong component. No arc leads to one of a higher number.

    waiting: Int32s  # A stack of the nodes that have no group yet.
    waiting_count: int
    reached: int
    group_count: int
    node: int  # Where the search stands, or NO_NODE between two trees.

    def __init__(self, starts: Array, heads: Array, budget: Budget, roots: Array | None = None) -> None:
        """Without `roots`, each node that no earlier tree has reached is one."""
        count = len(starts) - 1
        self.starts, self.heads, self.untried = int64s(starts), int32s(heads), int64s(starts.copy())
        by_node = np.full((6, count), NO_NODE, dtype=np.int32)
        self.parents, self.depths, self.ranks, self.lows, self.groups, self.waiting = map(int32s, by_node)
        self.waiting_count, self.reached, self.group_count, self.node = 0, 0, 0, NO_NODE
        own_roots = int32s(np.arange(count) if roots is None else roots)
        at = 0
        while at < len(own_roots):
            budget.check()
            at = self._search(own_roots, at, SLICE)

    def _search(self, roots: Int32s, at: int, steps: int) -> int:
        """Go on for so many steps, with the tree of the root at this index. Return the index to go on at."""
        for _ in range(steps):
            node = self.node
            if node == NO_NODE:
                if self.ranks[roots[at]] == NO_NODE:
                    self._enter(roots[at])
            elif self.untried[node] == self.starts[node + 1]:
                self._leave(node)
            else:
                head = self.heads[self.untried[node]]
                self.untried[node] += 1
                if self.ranks[head] == NO_NODE:
                    self._enter(head)
                elif self.groups[head] == NO_NODE:
                    self.lows[node] = min(self.lows[node], self.ranks[head])
            if self.node == NO_NODE:
                at += 1
                if at == len(roots):
                    break
        return at

    def _enter(self, node: int) -> None:
        self.parents[node] = self.node
        self.depths[node] = 0 if self.node == NO_NODE else self.depths[self.node] + 1
        self.ranks[node] = self.lows[node] = self.reached
        self.reached += 1
        self.waiting[self.waiting_count] = node
        self.waiting_count += 1
        self.node = node

    def _leave(self, node: int) -> None:
        self.node = self.parents[node]
        if self.lows[node] < self.ranks[node]:
            self.lows[self.node] = min(self.lows[self.node], self.lows[node])
            return
        # Nothing below leads above it, so those that wait there are a group.
        while self.groups[node] == NO_NODE:
            self.waiting_count -= 1
            self.groups[self.waiting[self.waiting_count]] = self.group_count
        self.group_count += 1


def adjacency_of(count: int, tails: Array, heads: Array, budget: Budget) -> tuple[Array, Array]:
    """These arcs as the `starts` and `heads` of a `DepthFirst`."""
    starts, places = grouped_by(tails, count, budget)
    return starts, heads[places]
