"""From an order of the squares to the steps of a sweep.

A checkpoint holds only the order and the states. So the steps that an order gives, and the slots that they
give to the nodes, are part of its format.
"""

from __future__ import annotations

import heapq
import math
from collections import Counter
from dataclasses import dataclass, field
from itertools import accumulate, groupby

import numpy as np

from ktsat.runtime.budget import Budget
from ktsat.verbs.count.circuits import Circuits
from ktsat.verbs.count.frontier import MAX_SLOTS, NO_HUB, PARITY_SLOT, SLOT_BITS, Step
from ktsat.verbs.count.pairings import MAX_SHARED

TOO_WIDE = MAX_SLOTS - 8  # Squares on a frontier. The other slots are spare for the dummies and the climb.
_SLOTS_FOR_A_JOIN = 3  # On a graph, the halves may need so many more than one sweep does.


@dataclass
class Plan:
    steps: list[Step] = field(default_factory=list)
    edges: list[list[int]] = field(default_factory=list)  # Those that each step decides.
    slots: int = PARITY_SLOT + 1  # How many a state needs.
    cut: int = 0  # How many steps come before the meeting with the other half.
    shared: dict[int, int] = field(default_factory=dict)  # The slot of each node on the frontier there.


def plan_whole(circuits: Circuits, order: list[int], budget: Budget) -> Plan:
    """One sweep over everything."""
    planner = _Planner(circuits, np.argsort(order).tolist(), budget)
    planner.decide(list(range(len(circuits.edges))))
    return planner.plan


def plan_halves(circuits: Circuits, order: list[int], budget: Budget) -> list[Plan]:
    """A sweep over everything; and if one can meet it at a cut near the middle, a sweep from the far end."""
    rank = np.argsort(order).tolist()
    positions = [_position(edge, rank) for edge in circuits.edges]
    cut = _narrowest_cut(circuits, positions)
    if cut is None or not circuits.needs_only_parity:
        return [plan_whole(circuits, order, budget)]
    early = [edge for edge, position in enumerate(positions) if position < cut]
    late = [edge for edge, position in enumerate(positions) if position >= cut]

    forward = _Planner(circuits, rank, budget)
    forward.decide(early)
    forward.mark_the_cut()
    forward.decide(late)  # In case the halves cannot be joined after all.

    backward = _Planner(circuits, [-each for each in rank], budget)
    backward.decide(late)
    backward.mark_the_cut()

    # An order that is narrow one way can be wide the other way, if some nodes have many edges.
    most = MAX_SLOTS
    if not circuits.places:
        most = min(most, plan_whole(circuits, order, budget).slots + _SLOTS_FOR_A_JOIN)
    if max(forward.plan.slots, backward.plan.slots) > most:
        return [plan_whole(circuits, order, budget)]
    return [forward.plan, backward.plan]


def _position(edge: tuple[int, int], rank: list[int]) -> int:
    """The sum of the ranks of an edge's ends. A dummy goes with the other end."""
    ranks = [rank[node] for node in edge if node < len(rank)]
    if not ranks:
        return 0
    return ranks[0] + ranks[-1]


def _narrowest_cut(circuits: Circuits, positions: list[int]) -> int | None:
    """A position in the middle third at which few nodes have edges on both sides."""
    length = 2 * circuits.squares
    first = [length] * circuits.nodes  # The position of each node's first edge.
    last = [0] * circuits.nodes
    for edge, position in zip(circuits.edges, positions, strict=True):
        for node in edge:
            first[node] = min(first[node], position)
            last[node] = max(last[node], position)
    changes = [0] * (length + 2)
    for begin, end in zip(first, last, strict=True):
        changes[begin + 1] += 1
        changes[end + 1] -= 1
    shared = list(accumulate(changes))

    def cost(cut: int) -> float:
        # One more shared node is as bad as three positions off the middle.
        return shared[cut] + abs(cut + 1 - length / 2) / 3

    # Each half needs a node of its own, so that neither can close a circuit alone.
    cuts = [cut for cut in range(min(last) + 1, max(first) + 1) if shared[cut] <= MAX_SHARED]
    central = [cut for cut in cuts if abs(cut - length // 2) <= length // 6]
    return min(central, key=cost, default=None)


class _Planner:
    """Builds a plan. A node holds a slot from its first decided edge to its last, and then frees it."""

    def __init__(self, circuits: Circuits, rank: list[int], budget: Budget) -> None:
        self._budget = budget
        self._climb_slots = math.ceil(circuits.modulus.bit_length() / SLOT_BITS)
        self.plan = Plan(slots=PARITY_SLOT + self._climb_slots)
        self._circuits = circuits
        self._rank = rank
        self._hub = circuits.squares  # The first dummy, if there is one.
        self._left = Counter(node for edge in circuits.edges for node in edge)  # Edges still to decide.
        self._left_to_hub = Counter(min(edge) for edge in circuits.edges if max(edge) == self._hub)
        self._slot_of: dict[int, int] = {}
        self._free_slots: list[int] = []  # A heap.
        self._nodes_met = 0

    def decide(self, edges: list[int]) -> None:
        """Add steps for these edges: one for each node that owns some."""
        for (_, node), own in groupby(sorted(edges, key=self._owner), key=self._owner):
            self._budget.check()
            forced_first = sorted(own, key=lambda edge: edge not in self._circuits.forced)
            self._add_step(node, forced_first)

    def mark_the_cut(self) -> None:
        self.plan.cut = len(self.plan.steps)
        self.plan.shared = dict(self._slot_of)

    def _owner(self, edge: int) -> tuple[int, int]:
        """The end of an edge whose turn comes first, after that turn."""
        return min((self._turn(node), node) for node in self._circuits.edges[edge])

    def _turn(self, node: int) -> int:
        """Dummies come last."""
        return self._rank[node] if node < len(self._rank) else len(self._rank)

    def _add_step(self, node: int, edges: list[int]) -> None:
        others = [self._other_end(edge, node) for edge in edges]
        touched = list(dict.fromkeys([node, *others]))
        for each in touched:
            if each not in self._slot_of:
                self._give_a_slot(each)
        self._left.subtract(others)
        self._left[node] -= len(edges)
        self._left_to_hub[node] -= others.count(self._hub)
        self.plan.steps.append(self._step(edges, others, touched))
        self.plan.edges.append(edges)
        for each in touched:
            if self._left[each] == 0:
                heapq.heappush(self._free_slots, self._slot_of.pop(each))

    def _other_end(self, edge: int, node: int) -> int:
        a, b = self._circuits.edges[edge]
        return b if a == node else a

    def _give_a_slot(self, node: int) -> None:
        self._nodes_met += 1
        if self._free_slots:
            self._slot_of[node] = heapq.heappop(self._free_slots)
        else:
            self._slot_of[node] = self.plan.slots
            self.plan.slots += 1

    def _step(self, edges: list[int], others: list[int], touched: list[int]) -> Step:
        records = []
        for node in touched:
            records += [self._slot_of[node], self._left[node], self._left[node] - self._left_to_hub[node]]
        may_close = self._nodes_met == self._circuits.nodes
        live = list(self._slot_of.values()) if may_close else []
        return Step(
            targets=np.array([self._slot_of[other] for other in others], dtype=np.int64),
            climbs=np.array([self._circuits.climb(edge) for edge in edges], dtype=np.int64),
            modulus=self._circuits.modulus,
            climb_mask=(1 << SLOT_BITS * self._climb_slots) - 1,
            forced=len(self._circuits.forced.intersection(edges)),
            touched=np.array(records, dtype=np.int64),
            live=np.array(live, dtype=np.int64),
            hub=self._slot_of.get(self._hub, NO_HUB),
        )
