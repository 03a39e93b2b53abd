"""What a person can see at a glance about the moves of a tour, round by round, and what each fact leans on."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from ktsat.solver.circuit_graph import Window
from ktsat.solver.proofs.weighing import Decisions


class Why(Enum):
    GIVEN = auto()  # By the question, or by the case.
    NO_CHOICE = auto()  # A node has only two edges left, and must use both.
    FULL = auto()  # A node uses two edges, and can use no other.
    LOOP = auto()  # The edge would close a loop that misses some squares.


class Trouble(Enum):
    TOO_FEW = auto()
    TOO_MANY = auto()
    LOOP = auto()


@dataclass(frozen=True)
class Fact:
    edge: int
    is_used: bool
    why: Why
    round: int = 0
    node: int | None = None  # The one that decides it.
    leans_on: tuple[int, ...] = ()  # Edges that were decided before.


@dataclass(frozen=True)
class DeadEnd:
    trouble: Trouble
    nodes: list[int]
    leans_on: list[int]


class Deductions:
    """Each round applies one rule everywhere, so that a sentence can tell it. `dead_end` is where that fails."""

    def __init__(self, window: Window, decisions: Decisions) -> None:
        self.window = window
        given = dict.fromkeys(np.flatnonzero(window.given).tolist(), True) | decisions
        self.facts = {edge: Fact(edge, is_used, Why.GIVEN) for edge, is_used in given.items()}
        self._edges_at = [window.edges_at(node).tolist() for node in range(window.bound)]
        self._round = 0
        self.dead_end = self._dead_end()
        while self.dead_end is None and (found := self._next_round()):
            self.facts |= found
            self.dead_end = self._dead_end()

    def behind(self, edges: Iterable[int]) -> list[Fact]:
        """The facts about these edges, with all that they lean on and all that is given, in order."""
        needed = set(edges)
        for fact in reversed(self.facts.values()):
            if fact.edge in needed:
                needed.update(fact.leans_on)
        # A picture should show both moves of a node that has no choice. They lean on the same facts.
        choiceless = {self.facts[edge].node for edge in needed if self.facts[edge].why is Why.NO_CHOICE}
        needed.update(
            edge for edge, fact in self.facts.items() if fact.why is Why.NO_CHOICE and fact.node in choiceless
        )
        return [fact for fact in self.facts.values() if fact.edge in needed or fact.why is Why.GIVEN]

    def _edges(self, node: int, is_used: bool) -> list[int]:
        return [
            edge
            for edge in self._edges_at[node]
            if edge in self.facts and self.facts[edge].is_used == is_used
        ]

    def _open_edges(self, node: int) -> list[int]:
        return [edge for edge in self._edges_at[node] if edge not in self.facts]

    def _next_round(self) -> dict[int, Fact]:
        """The simplest rule that still decides something."""
        self._round += 1
        return self._by_full_nodes() or self._by_lack_of_choice() or self._by_loops()

    def _by_full_nodes(self) -> dict[int, Fact]:
        found: dict[int, Fact] = {}
        for node in range(self.window.bound):
            used = self._edges(node, is_used=True)
            if len(used) == 2:
                for edge in self._open_edges(node):
                    found.setdefault(edge, Fact(edge, False, Why.FULL, self._round, node, tuple(used)))
        return found

    def _by_lack_of_choice(self) -> dict[int, Fact]:
        found: dict[int, Fact] = {}
        for node in range(self.window.bound):
            unused = self._edges(node, is_used=False)
            if len(self._edges_at[node]) - len(unused) == 2:
                for edge in self._open_edges(node):
                    found.setdefault(edge, Fact(edge, True, Why.NO_CHOICE, self._round, node, tuple(unused)))
        return found

    def _by_loops(self) -> dict[int, Fact]:
        found = {}
        for nodes, edges in self._short_chains():
            ends = {node for node in nodes if len(self._edges(node, is_used=True)) == 1}
            if len(ends) != 2:  # It goes on outside the window.
                continue
            for edge in self._open_edges(min(ends)):
                if set(self.window.ends_of(edge)) == ends:
                    found[edge] = Fact(edge, False, Why.LOOP, self._round, None, tuple(edges))
        return found

    def _short_chains(self) -> list[tuple[list[int], list[int]]]:
        """The nodes and edges of each path or loop of used edges that would miss a square as a loop."""
        window = self.window
        used = [
            edge for edge, fact in self.facts.items() if fact.is_used and window.heads[edge] != window.outside
        ]
        labels = window.components(np.array(used, dtype=np.int64))
        edges_by_label: dict[int, list[int]] = {}
        for edge in used:
            edges_by_label.setdefault(labels[window.tails[edge]], []).append(edge)
        whole_circuit = window.graph.size if window.closed else window.graph.size + 1
        chains = [
            (np.flatnonzero(labels == label).tolist(), edges) for label, edges in edges_by_label.items()
        ]
        return [(nodes, edges) for nodes, edges in chains if len(nodes) < whole_circuit]

    def _dead_end(self) -> DeadEnd | None:
        for node in range(self.window.bound):
            used, unused = self._edges(node, is_used=True), self._edges(node, is_used=False)
            if len(used) > 2:
                return DeadEnd(Trouble.TOO_MANY, [node], used[:3])
            if len(self._edges_at[node]) - len(unused) < 2:
                return DeadEnd(Trouble.TOO_FEW, [node], unused)
        for nodes, edges in self._short_chains():
            if len(edges) == len(nodes):
                return DeadEnd(Trouble.LOOP, nodes, edges)
        return None
