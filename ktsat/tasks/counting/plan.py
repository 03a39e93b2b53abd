"""The order of a sweep, and what each of its steps does to the frontier."""

from __future__ import annotations

import heapq
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, groupby
from typing import NamedTuple

import numpy as np

from ktsat.core.board import Array
from ktsat.core.budget import Budget
from ktsat.tasks.counting.circuits import Circuits

MAX_SLOTS = 62  # A slot's six bits must be able to name any other. Slot 0 holds the parity.
MAX_SHARED = 19  # So that a pattern of degrees and a pairing fit one integer together.


class Step(NamedTuple):
    """Decides some edges of one node. `touched` has three numbers for that node, and for each other end:
    its slot, how many edges it has left, and how many of those do not lead to the hub."""

    targets: Array  # The slot at the other end of each edge.
    touched: Array
    live: Array  # Every slot in use, if a circuit may close in this step.
    forced: int  # The first so many edges must be taken.
    odd: Array
    hub: int  # Its slot, or 0.


@dataclass
class Sweep:
    steps: list[Step]
    edges: list[list[int]]  # Those of each step.
    slots: int
    shared: dict[int, int]  # The slot of each node that is on the frontier at the cut.
    cut: int  # How many steps come before it.


def best_order(circuits: Circuits, budget: Budget) -> tuple[list[int], int]:
    """The order of the placed nodes whose frontiers promise the fewest states, and its widest frontier."""
    beside: list[list[int]] = [[] for _ in circuits.places]
    for a, b in circuits.edges:
        if max(a, b) < len(beside):
            beside[a].append(b)
            beside[b].append(a)
    rated = []
    for order in _orders(circuits, beside):
        budget.report("choosing the sweep")
        widths = Counter(_widths(order, beside))
        rated.append(
            (sum(count * 3 ** min(width, 99) for width, count in widths.items()), max(widths), order)
        )
    _, width, order = min(rated, key=lambda each: each[0])
    return order, width


def _orders(circuits: Circuits, beside: list[list[int]]) -> Iterator[list[int]]:
    rows, cols = np.array(circuits.places).T
    for major, minor in ((rows, cols), (cols, rows), (rows + cols, rows), (rows - cols, rows)):
        yield np.lexsort((minor, major)).tolist()
    for first in {0, len(beside) - 1, int(cols.argmin()), int(cols.argmax())}:
        yield _narrowest_first(beside, first)


def _narrowest_first(beside: list[list[int]], first: int) -> list[int]:
    """Always take the frontier node that brings in the fewest new ones. This follows lanes and rings."""
    unseen, arrival = [len(others) for others in beside], {}  # type: ignore[var-annotated]
    order: dict[int, None] = {}
    heap: list[tuple[int, int, int]] = []

    def meet(node: int) -> None:
        if node not in arrival:
            arrival[node] = len(arrival)
            for other in beside[node]:
                unseen[other] -= 1
            for each in (node, *beside[node]):
                if each in arrival:
                    heapq.heappush(heap, (unseen[each], arrival[each], each))

    for root in (first, *range(len(beside))):
        meet(root)
        while heap:
            if (node := heapq.heappop(heap)[2]) not in order:
                order[node] = None
                for other in beside[node]:
                    meet(other)
    return list(order)


def _widths(order: list[int], beside: list[list[int]]) -> Iterator[int]:
    rank = np.argsort(order).tolist()
    changes = [0] * (len(order) + 1)
    for node, others in enumerate(beside):
        changes[min(rank[each] for each in (node, *others))] += 1
        changes[rank[node]] -= 1
    return accumulate(changes)


def sweeps(circuits: Circuits, order: list[int], halves: bool) -> tuple[Sweep, Sweep | None]:
    """A sweep over everything; and if one can meet it at a cut near the middle, a sweep from the far end."""
    rank = np.argsort(order).tolist()
    # A node that stands nowhere goes with the other end of the edge.
    spans = [[rank[node] for node in edge if node < len(rank)] or [0] for edge in circuits.edges]
    middles = [span[0] + span[-1] for span in spans]
    cut = _narrowest_cut(circuits, middles) if halves else None
    early = [edge for edge, middle in enumerate(middles) if cut is None or middle < cut]
    late = [edge for edge, middle in enumerate(middles) if cut is not None and middle >= cut]
    forward = _sweep(circuits, rank, early, late)
    if cut is None:
        return forward, None
    return forward, _sweep(circuits, [-each for each in rank], late, [], early)


def _narrowest_cut(circuits: Circuits, middles: list[int]) -> int | None:
    size = 2 * len(circuits.places)
    first, last = [size] * circuits.nodes, [0] * circuits.nodes
    for edge, middle in zip(circuits.edges, middles, strict=True):
        for node in edge:
            first[node], last[node] = min(first[node], middle), max(last[node], middle)
    changes = [0] * (size + 2)
    for begin, end in zip(first, last, strict=True):
        changes[begin + 1] += 1
        changes[end + 1] -= 1
    shared = list(accumulate(changes))
    # Each half needs a node of its own, so that neither can close a circuit alone.
    cuts = [cut for cut in range(min(last) + 1, max(first) + 1) if shared[cut] <= MAX_SHARED]
    cuts = [cut for cut in cuts if abs(cut - size // 2) <= size // 6]
    return min(cuts, key=lambda cut: shared[cut] + abs(cut + 1 - size / 2) / 3, default=None)


def _sweep(
    circuits: Circuits, rank: list[int], before: list[int], after: list[int], never: list[int] | None = None
) -> Sweep:
    edges, hub = circuits.edges, len(rank)
    left = Counter(node for edge in (*before, *after, *(never or ())) for node in edges[edge])
    to_hub = Counter(min(edges[edge]) for edge in range(len(edges)) if max(edges[edge]) == hub)
    sweep, slot, free, seen = Sweep([], [], 1, {}, 0), {}, [], 0  # type: ignore[var-annotated]

    def owner(edge: int) -> tuple[int, int]:
        return min((rank[node] if node < hub else len(rank), node) for node in edges[edge])

    for part in (before, after):
        for (_, node), group in groupby(sorted(part, key=owner), key=owner):
            own = sorted(group, key=lambda edge: edge not in circuits.forced)
            others = [sum(edges[edge]) - node for edge in own]
            touched = list(dict.fromkeys([node, *others]))
            for each in touched:
                if each not in slot:
                    slot[each] = heapq.heappop(free) if free else sweep.slots
                    sweep.slots, seen = max(sweep.slots, slot[each] + 1), seen + 1
            left.subtract([*others, *[node] * len(own)])
            to_hub[node] -= others.count(hub)
            columns = (
                [slot[each] for each in others],
                [
                    number
                    for each in touched
                    for number in (slot[each], left[each], left[each] - to_hub[each])
                ],
                list(slot.values()) if seen == circuits.nodes else [],
                [edge in (circuits.odd or ()) for edge in own],
            )
            targets, limits, live, odd = (np.array(column, dtype=np.int64) for column in columns)
            sweep.steps.append(
                Step(targets, limits, live, len(circuits.forced.intersection(own)), odd, slot.get(hub, 0))
            )
            sweep.edges.append(own)
            for each in touched:
                if not left[each]:
                    heapq.heappush(free, slot.pop(each))
        if part is before:
            sweep.shared, sweep.cut = dict(slot), len(sweep.steps)
    return sweep
