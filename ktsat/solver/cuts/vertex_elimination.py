"""Clauses against every cycle that misses one vertex, the *root*. They are few if the graph is narrow.

Take the other vertices away one by one. Whenever one goes, each two of its neighbours become neighbours, and a
way through it counts as a way from the one to the other:

    a --> v --> b      gives      a --> b

So a cycle shrinks until it runs between two vertices, there and back, which one clause forbids. Cuts rule out
cycles one at a time, and fail on a long, narrow graph, whose 2-factors have too many different ones.
"""

from __future__ import annotations

import heapq
import itertools
from collections import defaultdict
from collections.abc import Callable, Iterator

from ktsat.core.board import Array
from ktsat.runtime.budget import Budget

Elimination = list[tuple[int, list[int]]]  # Each vertex in turn, with the neighbours that it has by then.


def narrow_elimination(edges: Array, widest: int, budget: Budget) -> Elimination | None:
    """Always take a vertex with the fewest neighbours. None if those come to be more than `widest`."""
    beside = defaultdict(set)
    for a, b in edges.tolist():
        beside[a].add(b)
        beside[b].add(a)
    root = max(beside, key=lambda vertex: len(beside[vertex]))
    for other in beside.pop(root):
        beside[other].remove(root)
    waiting = sorted((len(others), vertex) for vertex, others in beside.items())
    elimination = []
    while waiting:
        budget.check()
        count, vertex = heapq.heappop(waiting)
        if vertex not in beside or len(beside[vertex]) != count:
            continue  # The entry is stale.
        if count > widest:
            return None
        others = beside.pop(vertex)
        for other in others:
            beside[other] |= others
            beside[other] -= {vertex, other}
            heapq.heappush(waiting, (len(beside[other]), other))
        elimination.append((vertex, sorted(others)))
    return elimination


def no_cycle_clauses(
    elimination: Elimination, arcs: dict[tuple[int, int], int], new_variable: Callable[[], int]
) -> Iterator[list[int]]:
    """`arcs` gives the variable of each arc of the graph."""
    ways = dict(arcs)  # True if the arcs lead from one vertex to the other, through vertices that have gone.
    for vertex, others in elimination:
        for other in others:
            yield [-ways[other, vertex], -ways[vertex, other]]
        for a, b in itertools.permutations(others, 2):
            if (a, b) not in ways:
                ways[a, b] = new_variable()
            elif ways[a, b] == arcs.get((a, b)):  # A way need not be the arc, so it gets its own variable.
                ways[a, b] = new_variable()
                yield [-arcs[a, b], ways[a, b]]
            yield [-ways[a, vertex], -ways[vertex, b], ways[a, b]]
