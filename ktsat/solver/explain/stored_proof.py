"""From the steps of a stored proof to its cases, in arrays of the graph's nodes."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property, reduce
from operator import iadd
from typing import Any

import numpy as np

from ktsat.checker import HUB
from ktsat.core.board import Array
from ktsat.core.graph import LIGHT, MoveGraph
from ktsat.core.instance import Instance
from ktsat.core.leaper_graph import LeaperGraph
from ktsat.core.proof import Step
from ktsat.runtime.budget import Budget
from ktsat.runtime.compiled import slices
from ktsat.solver.circuit_graph import CircuitGraph
from ktsat.solver.proofs.weighing import Weighing

Decided = dict[tuple[int, int], bool]  # For each move that was split on, in that order, whether it is used.


def cases_of(instance: Instance, steps: list[Step], budget: Budget) -> Iterator[Case]:
    """Each weighing, with the decisions under which it stands."""
    graph = instance.graph
    decided: list[tuple[tuple[int, int], bool]] = []
    for step in steps:
        if "split" in step:
            a, b = (
                graph.hub if end == HUB else graph.node(graph.from_coordinates(end)) for end in step["split"]
            )
            decided.append(((a, b), True))
            continue
        yield Case(instance, step, dict(decided), budget)
        # Drop the splits whose two cases are done, and turn to the second case of the last one left.
        while decided and not decided[-1][1]:
            decided.pop()
        if decided:
            decided.append((decided.pop()[0], False))


class Case:
    """One weighing. Its lists may be millions long, so each is read only when it is needed."""

    def __init__(self, instance: Instance, step: Step, decided: Decided, budget: Budget) -> None:
        self.instance, self.graph, self.budget = instance, instance.graph, budget
        self.step, self.decided = step, decided
        self.hub: int = step.get("hub", 0)
        self.by_colour: tuple[int, int] = step.get("even", 0), step.get("odd", 0)
        self.region_weights: list[int] = [region["weight"] for region in step.get("regions", [])]
        self.region_sizes = [len(region["squares"]) for region in step.get("regions", [])]

    @cached_property
    def listed(self) -> tuple[Array, Array]:
        """The nodes that it lists, and what it adds to each one's colour's weight."""
        entries = self.step.get("squares", [])
        weights = np.array([entry[-1] for entry in entries]) if entries else np.empty(0, dtype=np.int64)
        return _nodes_in(self.graph, entries, self.budget, spare=1), weights

    @cached_property
    def _weighted(self) -> tuple[Array, Array]:
        nodes, weights = self.listed
        if any(self.by_colour):
            nodes = self.graph.nodes()
            weights = np.where(self.graph.colour(nodes) == LIGHT, *self.by_colour)
            weights[np.searchsorted(nodes, self.listed[0])] += self.listed[1]
        kept = np.flatnonzero(weights)
        kept = kept[np.argsort(nodes[kept], kind="stable")]
        return nodes[kept], weights[kept]

    @property
    def nodes(self) -> Array:
        """Those whose weight is not 0, in rising order."""
        return self._weighted[0]

    @property
    def weights(self) -> Array:
        return self._weighted[1]

    def region(self, index: int) -> Array:
        """Its nodes, in rising order."""
        return np.sort(
            _nodes_in(self.graph, self.step["regions"][index]["squares"], self.budget), kind="stable"
        )

    @cached_property
    def regions(self) -> list[Array]:
        return [self.region(index) for index in range(len(self.region_sizes))]

    def squares(self) -> Array:
        """All that it names, in rising order."""
        ends = [end for move in self.decided for end in move if end != self.graph.hub]
        return np.unique(np.concatenate([self.nodes, *self.regions, np.array(ends, dtype=np.int64)]))

    def close_up(self, squares: Array) -> CircuitGraph:
        """A window of these squares and their neighbours."""
        return CircuitGraph(
            self.instance, self.budget, np.union1d(squares, self.graph.moves_from(squares).heads)
        )

    def on(self, window: CircuitGraph) -> Weighing:
        """As much of the weighing as lies in the window, without its decisions."""
        weighing = Weighing.blank(window)
        is_inside = np.isin(self.nodes, window.members)
        weighing.weights[window.numbers_of(self.nodes[is_inside])] = self.weights[is_inside]
        weighing.weights[window.hub] = self.hub
        for weight, region in zip(self.region_weights, self.regions, strict=True):
            if len(inside := region[np.isin(region, window.members)]):
                weighing.regions.append((weight, window.numbers_of(inside)))
        return weighing

    def whole_on(self, window: CircuitGraph) -> Weighing:
        """The weighing, on a window that holds all its squares."""
        weighing = self.on(window)
        weighing.decisions = {window.edge_between(*move): is_used for move, is_used in self.decided.items()}
        return weighing


def _nodes_in(graph: MoveGraph, entries: list[list[Any]], budget: Budget, spare: int = 0) -> Array:
    """The node of each entry, which has so many more numbers after its coordinates."""
    nodes = np.empty(len(entries), dtype=np.int64)
    for first, last in slices(len(entries), budget):
        some = entries[first:last]
        if isinstance(graph, LeaperGraph):
            shape = graph.board.cells.shape
            numbers: list[int] = reduce(iadd, some, [])  # Quicker than a chain, as lists are copied whole.
            axes = (np.array(numbers[axis :: len(shape) + spare]) for axis in range(len(shape)))
            nodes[first:last] = np.ravel_multi_index(tuple(axes), shape)
        else:
            nodes[first:last] = graph.nodes_named(graph.from_coordinates(entry[:1]) for entry in some)
    return nodes
