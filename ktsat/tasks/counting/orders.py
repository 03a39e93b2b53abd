"""The order in which a sweep takes the squares. Any order gives the same count, but a narrow one is cheaper."""

from __future__ import annotations

import heapq
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate

import numpy as np

from ktsat.core.budget import Budget
from ktsat.tasks.counting.circuits import Circuits

_GROWTH = 3  # About so many times as many states for each further node on the frontier.
_HOPELESS = 99  # Frontiers wider than this are all rated alike.


def best_order(circuits: Circuits, budget: Budget) -> tuple[list[int], int]:
    """The order whose frontiers promise the fewest states, and its widest frontier."""
    beside: list[list[int]] = [[] for _ in range(circuits.squares)]
    for a, b in circuits.moves():
        beside[a].append(b)
        beside[b].append(a)
    rated = []
    for order in _candidates(circuits, beside):
        budget.report("choosing the sweep")
        widths = Counter(_widths(order, beside))
        states = sum(times * _GROWTH ** min(width, _HOPELESS) for width, times in widths.items())
        rated.append((states, order, max(widths)))
    _, order, width = min(rated, key=lambda each: each[0])
    return order, width


def _candidates(circuits: Circuits, beside: list[list[int]]) -> Iterator[list[int]]:
    """By rows, by columns and by both diagonals, if there are places. Then along the graph, from its extremes."""
    extremes = {0, circuits.squares - 1}
    if circuits.places is not None:
        rows, cols = circuits.places
        for major, minor in ((rows, cols), (cols, rows), (rows + cols, rows), (rows - cols, rows)):
            yield np.lexsort((minor, major)).tolist()
        extremes.update((int(cols.argmin()), int(cols.argmax())))
    for first in extremes:
        yield _narrowest_first(beside, first)


def _narrowest_first(beside: list[list[int]], first: int) -> list[int]:
    """Always take the frontier node that brings in the fewest new ones. This follows lanes and rings."""
    unmet = [len(others) for others in beside]  # How many of a node's neighbours have not been met.
    arrival: dict[int, int] = {}  # The order of meeting, which breaks ties.
    frontier: list[tuple[int, int, int]] = []  # A heap. A node enters again whenever its key falls.
    order: list[int] = []
    taken: set[int] = set()

    def meet(node: int) -> None:
        if node in arrival:
            return
        arrival[node] = len(arrival)
        for other in beside[node]:
            unmet[other] -= 1
        for each in (node, *beside[node]):
            if each in arrival:
                heapq.heappush(frontier, (unmet[each], arrival[each], each))

    for root in (first, *range(len(beside))):  # The graph may be in pieces.
        meet(root)
        while frontier:
            _, _, node = heapq.heappop(frontier)
            if node not in taken:
                taken.add(node)
                order.append(node)
                for other in beside[node]:
                    meet(other)
    return order


def _widths(order: list[int], beside: list[list[int]]) -> Iterator[int]:
    """The size of the frontier after each step. A node is on it from its first neighbour's turn to its own."""
    rank = np.argsort(order).tolist()
    changes = [0] * (len(order) + 1)
    for node, others in enumerate(beside):
        changes[min(rank[each] for each in (node, *others))] += 1
        changes[rank[node]] -= 1
    return accumulate(changes)
