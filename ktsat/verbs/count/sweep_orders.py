"""The order in which a sweep takes the squares. Any order gives the same count, but a narrow one is cheaper."""

from __future__ import annotations

import heapq
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate, permutations

import numpy as np

from ktsat.runtime.budget import Budget
from ktsat.verbs.count.circuits import Circuits

_GROWTH = 3  # About so many times as many states for each further node on the frontier.
_HOPELESS = 99  # Frontiers wider than this are all rated alike.
_WORTH_A_BEAM = range(9, 45)  # Widths at which a better order is worth looking for.
_BEAM_WORK = 400_000  # Prefixes to rate.
_WIDEST_BEAM = 200
_STARTS = 8


def best_order(circuits: Circuits, budget: Budget) -> tuple[list[int], int]:
    """The order whose frontiers promise the fewest states, and its widest frontier."""
    beside: list[list[int]] = [[] for _ in range(circuits.squares)]
    for a, b in circuits.moves():
        beside[a].append(b)
        beside[b].append(a)

    def rated(order: list[int]) -> tuple[int, list[int], int]:
        budget.report("choosing the sweep")
        widths = Counter(_widths(order, beside))
        return sum(times * _states(width) for width, times in widths.items()), order, max(widths)

    best = min(map(rated, _candidates(circuits, beside)), key=lambda each: each[0])
    _, order, width = best
    beam = min(_WIDEST_BEAM, _BEAM_WORK // (circuits.squares * (width + 1)))
    if len(circuits.places) != 2 and width in _WORTH_A_BEAM and beam > 1:
        _, order, width = min(best, rated(_by_beam_search(beside, beam, budget)), key=lambda each: each[0])
    return order, width


def _states(width: int) -> int:
    return int(_GROWTH ** min(width, _HOPELESS))


def _candidates(circuits: Circuits, beside: list[list[int]]) -> Iterator[list[int]]:
    """Along the axes and the diagonals, if there are places. Then along the graph, from its extremes."""
    extremes = {0, circuits.squares - 1}
    if len(circuits.places) == 2:
        rows, cols = circuits.places
        for major, minor in ((rows, cols), (cols, rows), (rows + cols, rows), (rows - cols, rows)):
            yield np.lexsort((minor, major)).tolist()
        extremes.update((int(cols.argmin()), int(cols.argmax())))
    else:
        if circuits.places:
            yield from (np.lexsort(axes).tolist() for axes in permutations(circuits.places))
        for node in range(0, circuits.squares, 1 + circuits.squares // _STARTS):
            extremes.add(_by_distance(beside, node)[-1])
        for first in extremes:
            yield _by_distance(beside, first)
    for first in extremes:
        yield _narrowest_first(beside, first)


def _by_distance(beside: list[list[int]], first: int) -> list[int]:
    """Breadth first. It passes through the nodes with the most edges last, as those bring far parts together."""
    crowded = 2 * sum(map(len, beside)) / len(beside)
    met: set[int] = set()
    order: list[int] = []
    for root in (first, *range(len(beside))):
        if root in met or len(beside[root]) > crowded:
            continue
        met.add(root)
        queue = [root]
        for node in queue:
            for other in beside[node]:
                if other not in met and len(beside[other]) <= crowded:
                    met.add(other)
                    queue.append(other)
        order += queue
    return order + [node for node in range(len(beside)) if node not in met]


def _by_beam_search(beside: list[list[int]], beam: int, budget: Budget) -> list[int]:
    """Lengthen the most promising beginnings of an order, a node at a time. Sets of nodes are held as bits."""
    reach = [sum(1 << each for each in {node, *others}) for node, others in enumerate(beside)]
    everything = (1 << len(beside)) - 1
    # For each set of nodes taken: its frontier's width, the states so far, the nodes met, and the order.
    kept: dict[int, tuple[int, int, int, tuple[int, ...]]] = {0: (0, 0, 0, ())}
    for _ in beside:
        budget.report("choosing the sweep")
        longer: dict[int, tuple[int, int, int, tuple[int, ...]]] = {}
        for taken, (_, states, met, order) in kept.items():
            for node in _members(met & ~taken or everything & ~taken):
                now_taken, now_met = taken | 1 << node, met | reach[node]
                if now_taken not in longer:  # The first to come is the cheapest, or near it.
                    width = now_met.bit_count() - now_taken.bit_count()
                    longer[now_taken] = width, states + _states(width), now_met, (*order, node)
        kept = dict(heapq.nsmallest(beam, longer.items(), key=lambda each: each[1][:2]))
    return list(kept[everything][-1])


def _members(bits: int) -> Iterator[int]:
    while bits:
        node = bits.bit_length() - 1
        bits ^= 1 << node
        yield node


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
