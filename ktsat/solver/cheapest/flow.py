"""The cheapest choice of arcs that gives each node of a two-sided network the number that it needs.

Each node has a *weight*, and an arc's *reduced cost* is its cost less the weights of its two ends. A choice is the
cheapest if it has every arc whose reduced cost is negative, and none whose reduced cost is positive. That holds
throughout. What does not hold at first is that each node has as many arcs as it needs.

So Dijkstra's search goes from a node with an *excess* to the nearest that falls short, forwards along free arcs and
backwards along chosen ones. The arcs of that path change their state, and the weights shift so that the rule still
holds. This is the method of successive shortest paths (Ahuja, Magnanti and Orlin, "Network flows", 1993).

OR-Tools has such a solver. But it does not give the weights, and it cannot go on after a few costs have changed.
"""

from __future__ import annotations

import numpy as np

from ktsat.core.board import Array
from ktsat.core.traversal import grouped_by
from ktsat.runtime.budget import Budget
from ktsat.runtime.compiled import Bytes, Int32s, Int64s, bytes_of, int32s, int64s, notice_if_slow
from ktsat.runtime.errors import Bug

_NOBODY = -1


class Heap:
    """A binary heap of nodes by their distance. A node may stand in it several times."""

    keys: Int64s
    nodes: Int32s
    size: int

    def __init__(self, room: int) -> None:
        self.keys, self.nodes = int64s(np.empty(room, dtype=np.int64)), int32s(np.empty(room, dtype=np.int32))
        self.size = 0

    def push(self, key: int, node: int) -> None:
        place = self.size
        self.size += 1
        while place > 0 and self.keys[(place - 1) >> 1] > key:
            parent = (place - 1) >> 1
            self.keys[place], self.nodes[place] = self.keys[parent], self.nodes[parent]
            place = parent
        self.keys[place], self.nodes[place] = key, node

    def pop(self) -> int:
        nearest = self.nodes[0]
        self.size -= 1
        key, node, place = self.keys[self.size], self.nodes[self.size], 0
        while 2 * place + 1 < self.size:
            child = 2 * place + 1
            child += child + 1 < self.size and self.keys[child + 1] < self.keys[child]
            if self.keys[child] >= key:
                break
            self.keys[place], self.nodes[place] = self.keys[child], self.nodes[child]
            place = child
        self.keys[place], self.nodes[place] = key, node
        return nearest


class CheapestFlow:
    """Each arc leads from a *source* to a *sink*."""

    tails: Int32s
    heads: Int32s
    costs: Int64s
    chosen: Bytes
    starts: Int64s  # For each node, where its arcs begin in `arcs`.
    arcs: Int32s
    is_sink: Bytes
    weights: Int64s
    excess: Int32s  # The arcs that a source lacks, or that a sink has too many.
    # One search
    search: int  # Its number.
    reached_in: Int64s  # For each node: twice the number of the last search that reached it, and 1 once it is settled.
    distances: Int64s
    reached_by: Int32s  # The arc.
    settled: Int32s  # The nodes whose distance is final, in their order.
    heap: Heap

    def __init__(self, tails: Array, heads: Array, needs: Array, budget: Budget) -> None:
        count = len(needs)
        self.tails, self.heads = int32s(tails), int32s(heads)
        self.chosen = bytes_of(np.zeros(len(tails), dtype=np.uint8))
        starts, places = grouped_by(np.append(tails, heads), count, budget)
        self.starts, self.arcs = int64s(starts), int32s(places % max(1, len(tails)))
        is_sink = np.bincount(heads, minlength=count) > 0
        self.is_sink, self.excess = bytes_of(is_sink), int32s(np.where(is_sink, -needs, needs))
        self.weights, self.reached_in, self.distances = map(int64s, np.zeros((3, count), dtype=np.int64))
        self.reached_by, self.settled = map(int32s, np.zeros((2, count), dtype=np.int32))
        self.search, self.heap = 0, Heap(len(tails) + 1)

    def solve(self, costs: Array, random: np.random.Generator, budget: Budget) -> None:
        """For these costs, from the last solution. There must be one."""
        self.costs = int64s(costs)
        if self.search == 0:
            notice_if_slow(50 * len(costs), budget)
            cheapest = np.full(len(self.weights), costs.max(initial=0))
            np.minimum.at(cheapest, np.asarray(self.tails), costs)
            np.asarray(self.weights)[:] = np.where(self.is_sink, 0, cheapest)
        self._restore_the_rule()
        # In a fixed order, what is left over would be pushed ahead, to the far side of the board.
        waiting = int32s(random.permutation(np.flatnonzero(np.asarray(self.excess) > 0)))
        done = 0
        while done < len(waiting):
            budget.check()
            done = self._drain(waiting, done)
            if done == _NOBODY:
                raise Bug("a question that has a tour has no 2-factor")

    def _reduced_cost(self, arc: int) -> int:
        return self.costs[arc] - self.weights[self.tails[arc]] - self.weights[self.heads[arc]]

    def _restore_the_rule(self) -> None:
        for arc in range(len(self.chosen)):
            reduced = self._reduced_cost(arc)
            if reduced > 0 if self.chosen[arc] else reduced < 0:
                self._flip(arc)

    def _flip(self, arc: int) -> None:
        change = 1 if self.chosen[arc] else -1
        self.chosen[arc] ^= 1
        self.excess[self.tails[arc]] += change
        self.excess[self.heads[arc]] -= change

    def _drain(self, waiting: Int32s, done: int) -> int:
        """Take away the excess of the next few nodes. Return how many are done, or NOBODY if one has no way."""
        work = 0
        while done < len(waiting) and work < 1 << 15:
            if self.excess[waiting[done]] <= 0:
                done += 1
                continue
            settled = self._search_from(waiting[done])
            if settled == _NOBODY:
                return _NOBODY
            self._augment(settled)
            work += settled
        return done

    def _search_from(self, root: int) -> int:
        """Return how many nodes it has settled. The last of them falls short."""
        self.search += 1
        reached, is_settled = 2 * self.search, 2 * self.search + 1
        self.heap.size = 0
        self.settled[0], self.distances[root], self.reached_in[root] = root, 0, is_settled
        count, scanned = 1, 0
        while True:
            while scanned == count:
                if self.heap.size == 0:
                    return _NOBODY
                node = self.heap.pop()
                if self.reached_in[node] != is_settled:
                    self.reached_in[node], self.settled[count] = is_settled, node
                    count += 1
                    if self.excess[node] < 0:
                        return count
            node = self.settled[scanned]
            scanned += 1
            for index in range(self.starts[node], self.starts[node + 1]):
                arc = self.arcs[index]
                other = self.tails[arc] + self.heads[arc] - node
                if self.chosen[arc] != self.is_sink[node] or self.reached_in[other] == is_settled:
                    continue
                distance = self.distances[node] + abs(self._reduced_cost(arc))
                if self.reached_in[other] == reached and self.distances[other] <= distance:
                    continue
                self.distances[other], self.reached_by[other], self.reached_in[other] = distance, arc, reached
                if distance > self.distances[node]:
                    self.heap.push(distance, other)
                    continue
                # Ties are taken breadth first, and so a search among equal costs stays near its root.
                self.reached_in[other], self.settled[count] = is_settled, other
                count += 1
                if self.excess[other] < 0:
                    return count

    def _augment(self, count: int) -> None:
        node = self.settled[count - 1]
        length = self.distances[node]
        for index in range(count):
            near = self.settled[index]
            shift = length - self.distances[near]
            self.weights[near] += -shift if self.is_sink[near] else shift
        while node != self.settled[0]:
            arc = self.reached_by[node]
            self._flip(arc)
            node = self.tails[arc] + self.heads[arc] - node
