"""The automorphisms of a graph that keep a question's given nodes, and its moves to use and to avoid.

They are not met one by one. Pin a node, and find one automorphism for each place to which it can go. Any other is
one of those after one that leaves the node where it is, so go on with a second pin among these, and so on. The
numbers of places multiply to the size of the group, which is thus known before it is built.

NetworkX finds each automorphism. It is told the *colours*: nodes differ in colour if their neighbours' colours,
or their distances from the pins, tell them apart. Mostly that leaves it no choice.
"""

from __future__ import annotations

import itertools
import math
from typing import Any

import networkx as nx
import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from ktsat.core.board import Array
from ktsat.core.instance import Instance
from ktsat.runtime.budget import Budget
from ktsat.verbs.count.circuits import edges_of
from ktsat.verbs.count.groups import Group, refuse_a_large_group

_STAGE = "finding the symmetries"
_ROUNDS_A_LEAP = 4
_MIXERS = np.uint64(0x9E3779B97F4A7C15), np.uint64(0xBF58476D1CE4E5B9)  # Arbitrary, and odd.


def automorphisms(instance: Instance, budget: Budget) -> Group:
    """Sorted, so that their numbers do not depend on how they were found."""
    graph = _MarkedGraph(instance, budget)
    size = instance.size
    colours = graph.refined(graph.marks)
    levels: list[list[Array]] = []
    while len(alike := _smallest_class(colours[:size])) > 1:
        levels.append(_one_for_each_place(graph, colours, alike))
        refuse_a_large_group(math.prod(map(len, levels)), size, "automorphisms", "drop --up-to-symmetry")
        colours = graph.pinned(colours, alike[0])
    table = np.arange(size, dtype=np.int32)[None, :]
    for level in reversed(levels):
        table = np.concatenate([symmetry[table] for symmetry in level])
    return Group(sorted(table, key=lambda symmetry: symmetry.astype(">u4").tobytes()))


def _smallest_class(colours: Array) -> list[int]:
    """The nodes of the rarest colour that more than one has, if there is such a colour."""
    values, counts = np.unique(colours, return_counts=True)
    shared = counts > 1
    if not shared.any():
        return []
    return list(np.flatnonzero(colours == values[shared][counts[shared].argmin()]).tolist())


def _one_for_each_place(graph: _MarkedGraph, colours: Array, alike: list[int]) -> list[Array]:
    """Automorphisms that keep the colours, and take the first of these nodes to each place that it can reach."""
    pin = alike[0]
    own = graph.pinned(colours, pin)
    taking = {pin: np.arange(len(colours), dtype=np.int32)}
    generators: list[Array] = []
    for done, place in enumerate(alike):
        graph.budget.report(_STAGE, done, len(alike))
        if place in taking:
            continue
        found = graph.isomorphism(own, graph.pinned(colours, place))
        if found is None:
            continue
        generators.append(found)
        reached = list(taking)
        for node in reached:  # Products of those that are known reach most places.
            for generator in generators:
                if (image := int(generator[node])) not in taking:
                    taking[image] = generator[taking[node]]
                    reached.append(image)
            refuse_a_large_group(len(taking), graph.size, "automorphisms", "drop --up-to-symmetry")
    return list(taking.values())


class _MarkedGraph:
    """The graph, with one more node beside each move to use or avoid. Marks tell those and the given nodes."""

    def __init__(self, instance: Instance, budget: Budget) -> None:
        self.budget = budget
        self.size = instance.size
        nodes = instance.graph.nodes()
        marks = [0] * instance.size
        for mark, node in enumerate(np.searchsorted(nodes, instance.given_nodes()).tolist(), 3):
            marks[node] = mark
        edges = edges_of(instance.graph.moves_among(nodes), instance)
        for mark, moves in enumerate((instance.used_moves, instance.avoided_moves), 1):
            for a, b in edges_of(moves, instance):
                edges += [(a, len(marks)), (b, len(marks))]
                marks.append(mark)
        self.marks = np.array(marks, dtype=np.uint64)
        self._edges = np.array(edges, dtype=np.int64).reshape(-1, 2)
        tails, heads = np.concatenate([self._edges, self._edges[:, ::-1]]).T
        shape = len(marks), len(marks)
        self._matrix = csr_array((np.ones(len(tails), dtype=np.uint64), (tails, heads)), shape)
        self._lengths = self._matrix.astype(float)

    def refined(self, colours: Array) -> Array:
        """A colour is a hash. Two that clash only leave more to the search."""
        kinds = 0
        for done in itertools.count(1):
            values, counts = np.unique(colours, return_counts=True)
            if len(values) <= kinds:
                break
            self.budget.report(_STAGE)
            kinds = len(values)
            if (
                done % _ROUNDS_A_LEAP == 0
            ):  # A round tells only a node's neighbours, which is slow on a long graph.
                colours = self._with_distances(colours, np.flatnonzero(colours == values[counts.argmin()]))
            colours = _mixed(colours + self._matrix @ _mixed(colours))
        return colours

    def pinned(self, colours: Array, node: int) -> Array:
        return self.refined(self._with_distances(colours, np.array([node])))

    def _with_distances(self, colours: Array, sources: Array) -> Array:
        distances = dijkstra(self._lengths, indices=sources, unweighted=True, min_only=True)
        return np.asarray(_mixed(colours) + np.minimum(distances, len(colours)).astype(np.uint64))

    def isomorphism(self, before: Array, after: Array) -> Array | None:
        """An automorphism that takes each node to one that has, after, the colour that it had before."""
        if not np.array_equal(np.sort(before), np.sort(after)):
            return None
        guess = np.empty(len(before), dtype=np.int32)
        guess[np.argsort(before, kind="stable")] = np.argsort(after, kind="stable")
        if (self._matrix[guess][:, guess] != self._matrix).nnz == 0:
            return guess
        mapping = nx.vf2pp_isomorphism(self._network(before), self._network(after), node_label="colour")
        if mapping is None:
            return None
        return np.array([mapping[node] for node in range(len(before))], dtype=np.int32)

    def _network(self, colours: Array) -> nx.Graph:
        network = _TimedNetwork(budget=self.budget)
        network.add_nodes_from((node, {"colour": colour}) for node, colour in enumerate(colours.tolist()))
        network.add_edges_from(self._edges.tolist())
        return network


class _TimedNetwork(nx.Graph):  # type: ignore[misc]
    """NetworkX's search has no time limit, but it asks for neighbours at every step."""

    def __getitem__(self, node: int) -> Any:
        self.graph["budget"].check()
        return super().__getitem__(node)


def _mixed(colours: Array) -> Array:
    for mixer in _MIXERS:
        colours = (colours + mixer) * mixer
        colours ^= colours >> np.uint64(31)
    return colours
