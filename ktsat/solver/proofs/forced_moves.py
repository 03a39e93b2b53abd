"""Forced moves: what a person can see at a glance about the moves of a tour, and what each fact leans on.

A node with only two edges left must use both. A node that uses two can use no other. An edge that would close a
loop early is not used. Where colours take turns, their counts say on which colours an open tour ends. Each such fact
may lead to the next, until some node or loop is a *dead end*.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from ktsat.core.graph import DARK, LIGHT
from ktsat.solver.circuit_graph import CircuitGraph
from ktsat.solver.proofs.weighing import Decisions, Weighing

_LARGEST_WEIGHT = 1 << 40  # Long chains can double the weights at each link.
_FACTS_A_CHECK = 1 << 13
_DEAD_ENDS_KEPT = 8


class Why(Enum):
    GIVEN = auto()  # By the question, or by the case.
    NO_CHOICE = auto()  # A node has only two edges left, and must use both.
    FULL = auto()  # A node uses two edges, and can use no other.
    LOOP = auto()  # The edge would close a loop that misses some squares.
    COLOUR = auto()  # The tour has all the ends that it can have on this colour.


class Trouble(Enum):
    TOO_FEW = auto()
    TOO_MANY = auto()
    LOOP = auto()


class Fact(NamedTuple):
    edge: int
    is_used: bool
    why: Why
    round: int = 0
    node: int | None = None  # The one that decides it.
    leans_on: tuple[int, ...] = ()  # Edges that were decided before.


class DeadEnd(NamedTuple):
    trouble: Trouble
    nodes: list[int]
    leans_on: list[int]


class ForcedMoves:
    """Each round applies one rule wherever it has come to apply, so that one sentence can tell it."""

    def __init__(
        self,
        window: CircuitGraph,
        decisions: Decisions,
        *,
        rules_out_loops: bool = True,
        counts_colours: bool = False,
    ) -> None:
        self.window = window
        self.facts: dict[int, Fact] = {}  # By their edges, in their order.
        self.loop: DeadEnd | None = None

        self._degrees = window.degrees(slice(None))[: window.bound]
        self._used: dict[int, list[int]] = defaultdict(list)  # The edges at each node.
        self._unused: dict[int, list[int]] = defaultdict(list)
        self._paths: dict[
            int, tuple[int, int]
        ] = {}  # For each end of a used path, its other end and its nodes.
        # The nodes at which each rule is yet to be applied, and those that no tour can pass.
        self._full: set[int] = set()
        self._choiceless = set(np.flatnonzero(self._degrees == 2).tolist())
        self._new_ends: set[int] = set()
        self._stuck = set(np.flatnonzero(self._degrees < 2).tolist())

        given = dict.fromkeys(np.flatnonzero(window.given).tolist(), True) | decisions
        self._enter(Fact(edge, is_used, Why.GIVEN) for edge, is_used in given.items())
        self._round = 0
        self._ends_on = ends_by_colour(window) if counts_colours else {}
        while not (self._stuck or self.loop):
            self._round += 1
            found = self._by_colours() or self._by_full_nodes() or self._by_lack_of_choice()
            if not found and rules_out_loops:
                found = self._by_loops()
            if not found:
                break
            self._enter(found)

    def dead_ends(self) -> list[DeadEnd]:
        """The first few of those that the last round has come to."""
        stuck = [
            DeadEnd(Trouble.TOO_MANY, [node], self._used[node][:3])
            if len(self._used[node]) > 2
            else DeadEnd(Trouble.TOO_FEW, [node], self._unused[node])
            for node in sorted(self._stuck)[:_DEAD_ENDS_KEPT]
        ]
        return [self.loop, *stuck] if self.loop else stuck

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

    # The rules

    def _by_colours(self) -> list[Fact]:
        """It goes first, as no other rule would notice an end on the wrong colour."""
        window = self.window
        for colour, room in self._ends_on.items():
            squares = np.flatnonzero(window.graph.colour(window.members) == colour)
            to_the_hub = (window.move_count + squares).tolist()
            ends = tuple(edge for edge in self._used[window.hub] if edge in to_the_hub)
            if len(ends) != room or room == 2:  # With both its ends, the hub is simply full.
                continue
            if others := [edge for edge in to_the_hub if edge not in self.facts]:
                return [Fact(edge, False, Why.COLOUR, self._round, None, ends) for edge in others]
        return []

    def _by_full_nodes(self) -> list[Fact]:
        return self._decide_at(self._full, False, Why.FULL, leaning_on=self._used)

    def _by_lack_of_choice(self) -> list[Fact]:
        return self._decide_at(self._choiceless, True, Why.NO_CHOICE, leaning_on=self._unused)

    def _decide_at(
        self, nodes: set[int], is_used: bool, why: Why, leaning_on: dict[int, list[int]]
    ) -> list[Fact]:
        found: dict[int, Fact] = {}
        for node in sorted(nodes):
            self.window.budget.check()
            for edge in self.window.edges_at(node).tolist():
                if edge not in self.facts and edge not in found:
                    found[edge] = Fact(edge, is_used, why, self._round, node, tuple(leaning_on[node]))
        nodes.clear()
        return list(found.values())

    def _by_loops(self) -> list[Fact]:
        found = []
        for end in sorted(self._new_ends & self._paths.keys()):
            far_end, length = self._paths[end]
            for edge in self.window.edges_at(end).tolist():
                if (
                    edge not in self.facts
                    and self.window.ends_of(edge) == (end, far_end)
                    and self._is_short(length)
                ):
                    found.append(
                        Fact(edge, False, Why.LOOP, self._round, None, tuple(self._path_from(end)[1]))
                    )
        self._new_ends.clear()
        return found

    # Keeping track

    def _enter(self, facts: Iterable[Fact]) -> None:
        for fact in facts:
            if len(self.facts) % _FACTS_A_CHECK == 0:
                self.window.budget.check()
            self.facts[fact.edge] = fact
            ends = self.window.ends_of(fact.edge)
            for node in ends:
                if node != self.window.outside:
                    self._note_at(node, fact)
            if (
                fact.is_used
                and self.window.outside not in ends
                and all(len(self._used[end]) <= 2 for end in ends)
            ):
                self._join_paths(*ends)

    def _note_at(self, node: int, fact: Fact) -> None:
        (self._used if fact.is_used else self._unused)[node].append(fact.edge)
        used, left = len(self._used[node]), self._degrees[node] - len(self._unused[node])
        if used > 2 or left < 2:
            self._stuck.add(node)
        elif used == 2:
            self._full.add(node)
        elif left == 2:
            self._choiceless.add(node)

    def _join_paths(self, a: int, b: int) -> None:
        far_a, length_a = self._paths.pop(a, (a, 1))
        far_b, length_b = self._paths.pop(b, (b, 1))
        if far_a != b:
            self._paths[far_a], self._paths[far_b] = (
                (far_b, length_a + length_b),
                (far_a, length_a + length_b),
            )
            self._new_ends |= {far_a, far_b}
        elif self.loop is None and self._is_short(length_a):
            self.loop = DeadEnd(Trouble.LOOP, *self._path_from(a))

    def _is_short(self, length: int) -> bool:
        """Whether a loop of so many nodes misses some."""
        return length < self.window.graph.size + (0 if self.window.closed else 1)

    def _path_from(self, first: int) -> tuple[list[int], list[int]]:
        """The nodes and the used edges up to the path's other end, or round a loop."""
        nodes, edges = [first], self._used[first][:1]
        while (node := sum(self.window.ends_of(edges[-1])) - nodes[-1]) != first:
            nodes.append(node)
            onward = [edge for edge in self._used[node][:2] if edge != edges[-1]]
            if not onward:
                break
            edges += onward
        return nodes, edges


def ends_by_colour(window: CircuitGraph) -> dict[int, int]:
    """How many ends of an open tour lie on each colour of a whole board, if the colours tell."""
    graph = window.graph
    if window.closed or not (window.whole and graph.is_chequered and graph.changes_colour):
        return {}
    counts = graph.colour_counts()
    surplus = counts[LIGHT] - counts[DARK]
    return {LIGHT: 1 + surplus, DARK: 1 - surplus} if abs(surplus) <= 1 else {}


def forced_loop(window: CircuitGraph) -> Weighing | None:
    """A proof, if the forced moves close a loop that misses some squares.

    Weigh the loop as a region, and its nodes -1. This is a proof for anyone who knows the facts. Then take the
    facts back, last first: a weight on the node that decided an edge brings that edge's worth to 0, so that it no
    longer matters whether the edge is used.
    """
    forced = ForcedMoves(window, {}, rules_out_loops=False)
    if forced.loop is None or (region := window.region_for(np.array(forced.loop.nodes))) is None:
        return None
    weighing = Weighing.blank(window)
    weighing.weights[forced.loop.nodes] = -1
    weighing.regions = [(1, region)]
    worths = weighing.worths()
    for taken, fact in enumerate(reversed(forced.facts.values())):
        if taken % _FACTS_A_CHECK == 0:
            window.budget.check()
        worth = int(worths[fact.edge])
        if fact.node is not None and (worth < 0 if fact.is_used else worth > 0):
            if abs(worth) > _LARGEST_WEIGHT:
                return None
            weighing.weights[fact.node] -= worth
            worths[window.edges_at(fact.node)] -= worth
    weighing.shrink()
    return weighing
