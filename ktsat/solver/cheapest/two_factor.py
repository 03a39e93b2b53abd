"""The cheapest 2-factor, which bounds every tour's cost; and how to drive it towards a tour.

It is a flow from one colour to the other. Where moves do not change colour, each node is a source and a sink, and
each edge two arcs, so that an edge may be half chosen.

A tour crosses the border of every *region* at least twice, and a cycle of the 2-factor does not. So each short
cycle gets a Lagrange multiplier, which makes the edges across its border cheaper, and the flow is solved again.

    `raise_the_bound`   also lowers a multiplier whose border is crossed too often. With the flow's weights, the
                        multipliers are then a weighing with costs, as docs/proofs.md has it.
    `with_few_cycles`   only raises them, for a few rounds. Few short cycles are then left for the local search to join.
"""

from __future__ import annotations

import numpy as np

from ktsat.core.board import Array
from ktsat.core.graph import DARK, Moves
from ktsat.core.instance import Instance
from ktsat.core.proof import Step
from ktsat.runtime.budget import Budget
from ktsat.solver.cheapest.flow import CheapestFlow
from ktsat.solver.circuit_graph import CircuitGraph
from ktsat.solver.proofs.weighing import Weighing

_PARTS = 64  # Of the costs' unit, so that multipliers can be fractions of it.
_LARGEST_REGION = 300  # Squares, in a bound. A longer cycle is joined almost for nothing.
_FIRST_STEP = 2.0  # The costs' spread, over the edges of the border.
_NOISE = 0.01  # In the costs' spread. It makes each 2-factor another.
_JOINING_COST = 4.0  # The costs' spread, over the length of the cycle.
_GROWTH, _SHRINKING = 1.2, 0.5  # Of a step, as it keeps its direction or turns.


class CheapestTwoFactor:
    """For a plain question with costs, which has a tour."""

    def __init__(self, instance: Instance, budget: Budget) -> None:
        assert instance.costs is not None
        self.circuit = circuit = CircuitGraph(instance, budget)
        self.random = np.random.default_rng(budget.seed % 2**32)
        self.scale = 2 * _PARTS * instance.costs.unit  # Of a weighing, and twice the flow's own.
        self.moves = Moves(*(circuit.members[ends[circuit.moves]] for ends in (circuit.tails, circuit.heads)))
        self.costs = np.zeros(len(circuit.tails), dtype=np.int64)
        self.costs[circuit.moves] = _PARTS * instance.costs.whole[instance.costs.places_of(self.moves)]
        self.regions = _Regions(circuit, spread=float(self.costs[circuit.moves].std()))
        self._lay_out_the_flow(budget)
        self._solve(budget)

    def _lay_out_the_flow(self, budget: Budget) -> None:
        """Node `n` is the source `n`, and the sink `span + n`."""
        circuit, span = self.circuit, self.circuit.span
        free = np.flatnonzero(~circuit.given)
        needs = np.where(np.arange(span) < circuit.bound, 2 - circuit.degrees(circuit.given), 0)
        self.edges = np.append(free, free)  # For each arc.
        tails = np.append(circuit.tails[free], circuit.heads[free])
        heads = np.append(circuit.heads[free], circuit.tails[free])
        supplies, demands = needs.copy(), needs.copy()
        self.is_dark = None
        if circuit.graph.changes_colour:
            self.is_dark = np.append(circuit.graph.colour(circuit.members) == DARK, [False, False])
            is_light = ~self.is_dark & (np.arange(span) < circuit.size)
            forwards = is_light[tails] | self.is_dark[heads]
            self.edges, tails, heads = self.edges[forwards], tails[forwards], heads[forwards]
            supplies, demands = needs * is_light, needs * self.is_dark
            # The colours say how many of the tour's free ends are light.
            demands[circuit.hub] = (needs[circuit.hub] + supplies.sum() - demands.sum()) // 2
            supplies[circuit.hub] = needs[circuit.hub] - demands[circuit.hub]
        self.flow = CheapestFlow(tails, span + heads, np.append(supplies, demands), budget)

    def _solve(self, budget: Budget, noise: Array | int = 0) -> None:
        self.priced = self.costs - self.regions.discounts() + noise
        self.flow.solve(self.priced[self.edges], self.random, budget)
        chosen = np.bincount(self.edges, np.asarray(self.flow.chosen), len(self.costs))
        self.shares = np.where(self.circuit.given, 1, chosen / 2 if self.is_dark is None else chosen)
        self.labels = self.circuit.components(self.shares > 0)[: self.circuit.bound]

    def weights(self) -> Array:
        """For each node, at the scale of a weighing."""
        as_source, as_sink = np.asarray(self.flow.weights).reshape(2, -1)
        if self.is_dark is None:
            return np.asarray(as_source + as_sink)
        # Weight can go from all sources to all sinks at no loss. So much must go that the hub has one weight.
        hub = self.circuit.hub
        shift = 0 if self.circuit.closed else as_source[hub] - as_sink[hub]
        weights = np.where(self.is_dark, 2 * as_sink + shift, 2 * as_source - shift)
        weights[self.circuit.bound :] = 0
        return np.asarray(weights)

    def _add_short_cycles(self) -> None:
        """A region cannot hold the hub, nor all the nodes."""
        sizes = np.bincount(self.labels)
        is_short = sizes <= _LARGEST_REGION
        is_short[sizes.argmax() if self.circuit.closed else self.labels[self.circuit.hub]] = False
        nodes = np.flatnonzero(is_short[self.labels])
        for cycle in np.split(
            nodes[np.argsort(self.labels[nodes], kind="stable")], np.cumsum(sizes[is_short])
        )[:-1]:
            self.regions.add(cycle)

    # The bound

    def bound(self) -> int:
        """At the scale of a weighing."""
        circuit, weights = self.circuit, self.weights()[: self.circuit.bound]
        reduced = 2 * self.priced - weights[circuit.tails] - weights[circuit.heads]
        of_edges = np.where(circuit.given, reduced, np.minimum(reduced, 0))
        return int(of_edges.sum() + 2 * weights.sum() + 4 * self.regions.multipliers.sum())

    def raise_the_bound(self, rounds: int, budget: Budget) -> Step:
        """The best weighing of so many rounds, or of those that the budget allows."""
        best = self.bound(), self.weights(), self.regions.multipliers.copy()
        for done in range(rounds):
            if not budget.remaining:
                break
            self.circuit.budget.report("raising the bound", done, rounds)
            self._add_short_cycles()
            if not self.regions.adjust(self.shares, may_lower=True):
                break
            self._solve(self.circuit.budget)
            if (bound := self.bound()) > best[0]:
                best = bound, self.weights(), self.regions.multipliers.copy()
        _, weights, multipliers = best
        weighing = Weighing(self.circuit, weights * (np.arange(len(weights)) < self.circuit.bound))
        weighing.regions = [
            (2 * int(multipliers[at]), self.regions.nodes[at]) for at in np.flatnonzero(multipliers)
        ]
        return {"scale": self.scale} | weighing.step()

    # The tour

    def with_few_cycles(self, rounds: int, budget: Budget) -> Moves:
        """Its whole moves, in the best of so many rounds. The multipliers are then as before."""
        before = self.regions.multipliers.copy(), self.regions.steps.copy()
        self.regions.begin_again(self.random)
        noise = self.random.normal(0, _NOISE * self.regions.spread, len(self.costs)).astype(np.int64)
        if rounds:
            self._solve(budget, noise)
        best = self._guess_at_a_tour(), self.shares
        for _ in range(rounds):
            self._add_short_cycles()
            if not self.regions.adjust(self.shares, may_lower=False):
                break
            self._solve(budget, noise)
            if (guess := self._guess_at_a_tour()) < best[0]:
                best = guess, self.shares
        self.regions.go_back_to(*before)
        self._solve(budget)
        return self.moves.where(best[1][self.circuit.moves] == 1)

    def _guess_at_a_tour(self) -> float:
        """Its cost, if the shorter cycles are the dearer to join."""
        return float(
            self.costs @ self.shares
            + _JOINING_COST * self.regions.spread * (1 / np.bincount(self.labels)).sum()
        )


class _Regions:
    """Sets of nodes, each with its multiplier and the size of its next step."""

    def __init__(self, circuit: CircuitGraph, spread: float) -> None:
        self.circuit, self.spread = circuit, max(spread, _PARTS / 4)
        self.nodes: list[Array] = []
        self._borders: list[Array] = []
        self._numbers: dict[bytes, int] = {}
        self.multipliers = np.empty(0, dtype=np.int64)
        self.steps, self._directions = np.empty(0), np.empty(0)
        self._edges = self._owners = np.empty(0, dtype=np.int64)  # All borders, and whose each edge is.

    def add(self, nodes: Array) -> None:
        if self._numbers.setdefault(nodes.tobytes(), len(self.nodes)) == len(self.nodes):
            self.nodes.append(nodes)
            self._borders.append(self.circuit.border(nodes))

    def _take_in_the_new(self) -> None:
        known, sizes = (
            len(self.multipliers),
            np.array([len(border) for border in self._borders], dtype=np.int64),
        )
        self.multipliers = np.pad(self.multipliers, (0, len(sizes) - known))
        self._directions = np.pad(self._directions, (0, len(sizes) - known))
        self.steps = np.append(self.steps, _FIRST_STEP * self.spread / sizes[known:])
        self._edges = np.concatenate([self._edges[:0], *self._borders])
        self._owners = np.repeat(np.arange(len(sizes)), sizes)

    def discounts(self) -> Array:
        """For each edge, the multipliers of the borders that it crosses."""
        return np.bincount(self._edges, self.multipliers[self._owners], len(self.circuit.tails)).astype(
            np.int64
        )

    def adjust(self, shares: Array, may_lower: bool) -> bool:
        """Step each multiplier towards two crossings, as in Rprop. Say whether any has changed."""
        self._take_in_the_new()
        directions = np.sign(2 - np.bincount(self._owners, shares[self._edges], len(self.nodes)))
        directions[(directions < 0) & ((self.multipliers == 0) | (not may_lower))] = 0
        self.steps[directions * self._directions > 0] *= _GROWTH
        self.steps[directions * self._directions < 0] *= _SHRINKING
        self._directions = np.where(directions == 0, self._directions, directions)
        self.multipliers = np.maximum(
            0, self.multipliers + (directions * np.ceil(self.steps)).astype(np.int64)
        )
        return bool(directions.any())

    def begin_again(self, random: np.random.Generator) -> None:
        self.steps *= random.uniform(0.2, 1.5, len(self.steps))
        self._directions[:] = 0

    def go_back_to(self, multipliers: Array, steps: Array) -> None:
        """As it was when these were all."""
        count = len(multipliers)
        del self.nodes[count:], self._borders[count:]
        self._numbers = {key: number for key, number in self._numbers.items() if number < count}
        self.multipliers, self.steps, self._directions = multipliers, steps, self._directions[:count]
        self._take_in_the_new()
