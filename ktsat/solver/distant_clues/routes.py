"""A short path from each clue to the next, no two of which share a node. growth.py makes a tour of them.

The shortest stretches are routed first, as they have the least choice. A route pays a toll for passing beside
a clue, the edge or another route, so that it leaves room for the later ones. One that finds no way runs over
others, which are then routed anew, and the place gets dearer for all. See McMurchie and Ebeling,
"PathFinder: a negotiation-based performance-driven router for FPGAs", 1995.

Where colours take turns, a route grows by two nodes at a time. A seam may break the colours (two_factor/odd_moves.py),
and a route must then cross it so often that its number of moves is odd or even as that of its stretch is.
"""

from __future__ import annotations

import itertools
import random
from collections import deque
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ktsat.core.board import Array
from ktsat.core.graph import MoveGraph
from ktsat.core.instance import Instance
from ktsat.core.rules.moves import Avoid, Use
from ktsat.runtime.budget import Budget
from ktsat.solver.distant_clues.flood import BARRED, UNREACHED, Flood
from ktsat.solver.two_factor.odd_moves import has_odd_seam
from ktsat.solver.two_factor.slot_graph import SlotGraph, node_in, slot_of
from ktsat.solver.two_factor.slot_layout import slot_graph_of

_NOBODY = -1  # As the owner of a slot.
_CROWDING_TOLL, _OVERRUN_TOLL = 2, 8  # In moves.
_ROUTINGS_A_STRETCH = 6
_SHORT_STRETCH = 60  # Moves.
_LONGEST_WALK = 2000  # Moves, to a free end.


class Stretch(NamedTuple):
    """The part of a tour from one given node to the next."""

    first: int
    last: int
    moves: int


def stretches_of(instance: Instance, chance: random.Random) -> list[Stretch] | None:
    """The stretches in their order. A free end is put somewhere. None if they cannot be told so simply."""
    given = dict(instance.given_steps())
    if len(set(given.values())) < len(instance.given_steps()):  # The end clashes with a clue.
        return None
    if instance.closed:
        if len(given) < 2:
            return None
        given[min(given) + instance.size] = given[min(given)]
    else:
        for end, nearest in ((1, min(given)), (instance.size, max(given))):
            if end not in given:
                node = _free_end(instance, given[nearest], abs(end - nearest), set(given.values()), chance)
                if node is None:
                    return None
                given[end] = node
    pairs = itertools.pairwise(sorted(given))
    return [Stretch(given[step], given[later], later - step) for step, later in pairs]


def _free_end(
    instance: Instance, node: int, moves: int, taken: set[int], chance: random.Random
) -> int | None:
    """Where a random walk from a clue ends. It is an even number short of `moves`, to end on the right colour."""
    for _ in range(chance.randrange(2 - moves % 2, min(moves, _LONGEST_WALK) + 1, 2)):
        choices = [each for each in instance.graph.neighbours(node) if each not in taken]
        if not choices:
            return None
        node = chance.choice(choices)
    return node


def with_short_routes(instance: Instance, budget: Budget) -> Instance | None:
    """The plain question, but with a route to use for each short stretch. Annealing seldom hits on one."""
    chance, plain = random.Random(budget.seed), instance.plain()
    stretches = stretches_of(instance, chance) or []
    short = [stretch for stretch in stretches if stretch.moves <= _SHORT_STRETCH]
    if not short:
        return plain
    graph = slot_graph_of(instance)
    routes = Router(instance.graph, graph, budget, short).route_all(chance)
    if routes is None:
        return None
    moves = [move for route in routes for move in itertools.pairwise(node_in(graph, route).tolist())]
    rules = Use.of([*moves, *plain.used_moves.pairs()], instance.graph), instance.rule(Avoid)
    if not instance.closed:
        plain = replace(
            plain,
            start=stretches[0].first if stretches[0] in short else plain.start,
            end=stretches[-1].last if stretches[-1] in short else plain.end,
        )
    return replace(plain, rules=tuple(filter(None, rules)))


def missing_moves(moves: MoveGraph, graph: SlotGraph) -> Array:
    """For each slot, how many moves it has fewer than the node with the most."""
    missing = np.zeros(len(graph.kinds), dtype=np.int32)
    nodes = moves.nodes()
    exits = moves.neighbour_counts(moves.present)[nodes]
    missing[slot_of(graph, nodes)] = exits.max() - exits
    return missing


class Router:
    """Finds the routes. It knows nodes by their slots."""

    def __init__(self, moves: MoveGraph, graph: SlotGraph, budget: Budget, stretches: list[Stretch]) -> None:
        self.moves = moves
        self.graph = graph
        self.budget = budget
        self.stretches = stretches
        slots = len(graph.kinds)
        self.floods = [Flood(graph)]
        if has_odd_seam(moves):
            self.floods.insert(0, Flood(graph, parity_bits=1))
        self.owners = np.full(slots, _NOBODY, dtype=np.int32)
        self.quarrels = np.zeros(slots, dtype=np.int32)  # How often a route has been run over here.
        self.routes: dict[int, Array] = {}
        self.pins = slot_of(graph, np.unique([[each.first, each.last] for each in stretches]))

        # How many of each slot's moves are missing or lead to something taken.
        self.crowding = missing_moves(moves, graph)
        self._crowd(self.pins, 2)  # A clue needs two of its moves.

    def route_all(self, chance: random.Random) -> list[Array] | None:
        """Each stretch's slots from first to last, on no more moves than it has. None proves nothing."""
        count = len(self.stretches)
        urgency = [each.moves * (1 + chance.random()) for each in self.stretches]
        waiting = deque(sorted(range(count), key=lambda index: urgency[index]))
        for _ in range(_ROUTINGS_A_STRETCH * count):
            self.budget.report("joining the clues", len(self.routes), count)
            index = waiting.popleft()
            route = self._route(self.stretches[index])
            if route is None:
                return None
            inner = route[1:-1]
            overrun = inner[self.owners[inner] != _NOBODY]
            self.quarrels[overrun] += 1
            for other in np.unique(self.owners[overrun]).tolist():
                self._lift(other)
                waiting.appendleft(other)
            self._lay(index, route)
            if not waiting:
                return [self.routes[index] for index in range(count)]
        return None

    def _route(self, stretch: Stretch) -> Array | None:
        """The most considerate route that is short enough."""
        ends = np.array([stretch.first, stretch.last])
        if stretch.moves == 1 and self.moves.are_moves(ends).all():  # There may be thousands of these.
            return np.asarray(slot_of(self.graph, ends), dtype=np.int32)
        taken = self.owners != _NOBODY
        for tolls in (_CROWDING_TOLL * self.crowding + self.quarrels, self.quarrels):
            route = self._cheapest(stretch, np.where(taken, BARRED, tolls))
            if route is not None:
                return route
        for tolls in (_OVERRUN_TOLL * taken + self.quarrels, taken, np.zeros_like(taken)):
            route = self._cheapest(stretch, tolls)
            if route is not None:
                return route
        return None

    def _cheapest(self, stretch: Stretch, tolls: Array) -> Array | None:
        """A way of the right parity may meet itself. Odd cycles are then at hand, and any way will do."""
        for flood in self.floods:
            way = self._cheapest_way(flood, stretch, tolls)
            if way is None or len(set(way)) == len(way):
                break
        if way is None or len(way) - 1 > stretch.moves:
            return None
        return np.array(way, dtype=np.int32)

    def _cheapest_way(self, flood: Flood, stretch: Stretch, tolls: Array) -> list[int] | None:
        first, last = slot_of(self.graph, stretch.first), slot_of(self.graph, stretch.last)
        own_tolls = np.asarray(flood.tolls)
        own_tolls[:] = tolls
        own_tolls[self.pins] = BARRED
        own_tolls[last] = 0
        bits = flood.parity_bits
        source, target = first << bits, (last << bits) | (stretch.moves & bits)
        flood.spread(np.array([source]), target)
        if flood.costs[target] == UNREACHED:
            return None
        states = [target]
        while states[-1] != source:
            states.append(int(flood.before[states[-1]]))
        return [state >> bits for state in reversed(states)]

    def _lay(self, index: int, route: Array) -> None:
        self.routes[index] = route
        self.owners[route[1:-1]] = index
        self._crowd(route[1:-1], 1)

    def _lift(self, index: int) -> None:
        inner = self.routes.pop(index)[1:-1]
        self.owners[inner] = _NOBODY
        self._crowd(inner, -1)

    def _crowd(self, slots: Array, amount: int) -> None:
        beside = self.moves.moves_from(node_in(self.graph, slots.astype(np.int64))).heads
        np.add.at(self.crowding, slot_of(self.graph, beside), amount)
