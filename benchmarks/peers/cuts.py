"""CaDiCaL finds a cover of cycles. They are merged where they can be, and cuts forbid the rest, round by round."""

from __future__ import annotations

import itertools
import random

from pysat.card import CardEnc
from pysat.solvers import Cadical195

from peers.task import Circuit, Task, cycles_of

SPELT_OUT_UP_TO = 9  # Moves at a node. Past that, a counter takes fewer clauses.

Numbers = dict[tuple[int, int], int]


def solve(task: Task) -> Circuit:
    edges = task.edges
    # CaDiCaL has no chance in it, but heeds the order of its variables.
    first = random.Random(task.seed).randrange(len(edges)) if task.seed else 0
    edges = edges[first:] + edges[:first]
    number = {edge: index for index, (a, b) in enumerate(edges, 1) for edge in ((a, b), (b, a))}
    solver = _two_moves_at_each_node(task, number)
    solver.append_formula([number[a, b]] for a, b in task.fixed)
    while solver.solve():
        cover = [edge for edge, value in zip(edges, solver.get_model(), strict=False) if value > 0]
        found = cycles_of(cover)
        merged = _merged(task, found)
        if len(merged) == 1:
            return merged[0]
        for cycle in {frozenset(cycle) for cycle in found + merged}:
            border = [number[a, b] for a in cycle for b in task.neighbours[a] if b not in cycle]
            solver.add_clause(border)
    return None


def _two_moves_at_each_node(task: Task, number: Numbers) -> Cadical195:
    solver, top = Cadical195(), len(number) // 2
    for node, others in enumerate(task.neighbours):
        literals = [number[node, other] for other in others]
        if len(literals) > SPELT_OUT_UP_TO:
            encoding = CardEnc.equals(literals, 2, top_id=top)
            top = encoding.nv
            solver.append_formula(encoding.clauses)
        else:
            solver.append_formula(itertools.combinations(literals, len(literals) - 1))
            solver.append_formula(itertools.combinations([-literal for literal in literals], 3))
    return solver


def _merged(task: Task, cycles: list[list[int]]) -> list[list[int]]:
    """The cycles that are left when no two run side by side any more."""
    cover = _Cover(task, cycles)
    before = len(cycles) + 1
    while 1 < cover.cycles < before:
        before = cover.cycles
        for cycle in sorted(cycles, key=len)[:-1]:
            if cover.cycles > 1:
                cover.join_at_any_of(cycle)
    return cycles_of((a, b) for a, pair in enumerate(cover.links) for b in pair if a < b)


class _Cover:
    """Two links at every node, and a union-find of the cycles."""

    def __init__(self, task: Task, cycles: list[list[int]]) -> None:
        self.neighbours = task.neighbours
        self.fixed = {pair for a, b in task.fixed for pair in ((a, b), (b, a))}
        self.links: list[list[int]] = [[] for _ in task.neighbours]
        self.labels = [0] * len(task.neighbours)
        self.leaders = list(range(len(cycles)))
        self.cycles = len(cycles)
        for label, cycle in enumerate(cycles):
            for index, node in enumerate(cycle):
                self.links[node] = [cycle[index - 1], cycle[(index + 1) % len(cycle)]]
                self.labels[node] = label

    def leader(self, node: int) -> int:
        label = self.labels[node]
        while self.leaders[label] != label:
            self.leaders[label] = self.leaders[self.leaders[label]]
            label = self.leaders[label]
        return label

    def join_at_any_of(self, nodes: list[int]) -> None:
        for a in nodes:
            for b in self.neighbours[a]:
                if self.labels[a] != self.labels[b] and self.leader(a) != self.leader(b):
                    self._swap(a, b)
            if self.cycles == 1:
                return

    def _swap(self, a: int, b: int) -> None:
        """Trade two links a-c and b-d for a-b and c-d, if c-d is a move."""
        for c, d in itertools.product(self.links[a], self.links[b]):
            if d in self.neighbours[c] and self.fixed.isdisjoint(((a, c), (b, d))):
                for node, old, new in ((a, c, b), (b, d, a), (c, a, d), (d, b, c)):
                    self.links[node][self.links[node].index(old)] = new
                self.leaders[self.leader(a)] = self.leader(b)
                self.cycles -= 1
                return
