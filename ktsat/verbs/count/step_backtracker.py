"""Every numbering that fits the clues, by backtracking one step at a time.

The search goes round the circuit from the earliest given step, which is at depth 0, and back to it. The hub of an
open tour is just another given step. A move is not tried if the next given node would be out of reach, or if
it leaves some node without a way in and out. In a symmetric tour, a step whose twin has been taken has no
choice. Checkpoints hold the arrays under their names here.
"""

from __future__ import annotations

import numpy as np

from ktsat.core.board import Array
from ktsat.core.instance import Instance
from ktsat.runtime.compiled import (
    Int64s,
    int64s,
)
from ktsat.runtime.memory import need_memory
from ktsat.solver.symmetry.step_maps import StepMap
from ktsat.verbs.count.circuits import edges_of
from ktsat.verbs.count.edge_backtracker import EXHAUSTED, FOUND, PAUSED

FREE = -1  # A depth whose node is not given.
OVER = -1  # The depth of a search that has ended.

_OTHER_ARRAYS = 14  # Beside the tables of distances, each with a word for every node.
_BYTES_A_WORD = 8


class Stepping:
    """The graph and the clues, then the whole state of the search."""

    starts: Int64s  # Where each node's neighbours begin.
    neighbours: Int64s
    given: Int64s  # For each depth, the node that belongs there, or FREE.
    reserved: Int64s  # For each node, whether it is given.
    deadlines: Int64s  # For each depth, the next that is given.
    tables: Int64s  # For each depth, where the distances to that next node begin.
    distances: Int64s
    partners: Int64s  # Two a node: the other ends of the moves that it must use, or FREE.
    images: Int64s  # Of each node, under the tour's symmetry.
    sources: Int64s  # For each depth, the one whose node has its image there.
    earliest: Int64s  # One number: the step at depth 0.
    exits: Int64s  # How many of a node's neighbours can still be joined to it.
    visited: Int64s
    path: Int64s  # The node at each depth.
    cursors: Int64s  # For each depth, the place in `neighbours` to try next.
    depth: Int64s  # One number.

    def __init__(self, instance: Instance, step_map: StepMap | None = None) -> None:
        size = instance.size
        beside = _allowed_neighbours(instance)
        steps = steps_with_twins(instance, step_map)
        need_memory(
            _BYTES_A_WORD * size * (len(steps) + _OTHER_ARRAYS),
            "Searching with so many clues",
            "Try a smaller board.",
        )
        node_at = dict(steps)
        earliest = min(node_at)
        distances = [_distances(beside, node) for node in node_at.values()]
        distances.append([0] * (size + 1))  # The hub is always in reach.
        if not instance.closed:
            hub = size
            node_at[size + 1] = hub
            beside = [[*others, hub] for others in beside] + [list(range(size))]

        length = len(beside)
        given, tables = _by_depth(node_at, length, table_length=size + 1)
        given_depths = np.flatnonzero(given != FREE)
        deadlines = given_depths[np.searchsorted(given_depths, np.arange(length + 1))]
        degrees = np.array([len(others) for others in beside])
        partners = _partners(instance, length)
        may_succeed = length > 2 and _are_consistent(instance, steps) and max(map(len, partners)) <= 2
        images, sources = _images_and_sources(step_map, length, earliest)
        self.starts = int64s(np.append(0, np.cumsum(degrees)))
        self.neighbours = int64s(np.array([other for others in beside for other in others]))
        self.given = int64s(given)
        self.reserved = int64s(np.isin(np.arange(length), given))
        self.deadlines = int64s(deadlines)
        self.tables = int64s(tables[deadlines])
        self.distances = int64s(np.array(distances))
        self.partners = int64s(np.array([[*others, FREE, FREE][:2] for others in partners]))
        self.images = int64s(images)
        self.sources = int64s(sources)
        self.earliest = int64s(np.array([earliest]))
        self.exits = int64s(degrees)
        self.visited = int64s(np.zeros(length))
        self.path = int64s(np.zeros(length))
        self.cursors = int64s(np.zeros(length))
        self.depth = int64s(np.array([0 if may_succeed else OVER]))
        root = int(given[0])
        self.path[0] = root
        self.cursors[0] = self.starts[root]
        self.visited[root] = 1

    def from_step_one(self, size: int) -> Array:
        """The tour at which the search has paused, without the hub."""
        return np.roll(np.asarray(self.path), self.earliest[0] - 1)[:size]

    def go_on(self, work: int, pause_at_each: bool) -> tuple[int, int]:
        """Go on with the search. Return why it stopped, and how many numberings it met."""
        depth = self.depth[0]
        found = 0
        while depth != OVER and work > 0:
            work -= 1
            node = self.path[depth]
            if (
                self.cursors[depth] == self.starts[node + 1]
            ):  # Every move from here has been tried: step back.
                self.visited[node] = 0
                depth -= 1
                if depth > 0:
                    self._close_off(self.path[depth], node, -1)
                continue

            other = self.neighbours[self.cursors[depth]]
            self.cursors[depth] += 1
            wanted = self.given[depth + 1]
            if depth > 0 and not self._joins_its_partners(node, self.path[depth - 1], other):
                continue
            if depth + 1 == len(self.path):  # Only the move that closes the circuit is missing.
                if other == wanted:
                    found += 1
                    if pause_at_each:
                        self.depth[0] = depth
                        return FOUND, found
                continue

            if self.visited[other]:
                continue
            belongs_here = self.reserved[other] == 0 if wanted == FREE else other == wanted
            if not (belongs_here and self._suits_the_symmetry(other, depth + 1)):
                continue
            if self.distances[self.tables[depth + 1] + other] > self.deadlines[depth + 1] - (depth + 1):
                continue
            if depth > 0 and not self._close_off(node, other, 1):
                self._close_off(node, other, -1)
                continue

            depth += 1
            self.path[depth] = other
            self.cursors[depth] = self.starts[other]
            self.visited[other] = 1
        self.depth[0] = depth
        if depth == OVER:
            return EXHAUSTED, found
        return PAUSED, found

    def _joins_its_partners(self, node: int, before: int, after: int) -> bool:
        """The node at depth 0 is never asked, but the other ends of its moves are."""
        for index in range(2 * node, 2 * node + 2):
            partner = self.partners[index]
            if partner != FREE and partner != before and partner != after:
                return False
        return True

    def _suits_the_symmetry(self, node: int, depth: int) -> bool:
        source = self.sources[depth]
        image = self.images[node]
        if source == depth:
            return image == node
        if source < depth:
            return self.images[self.path[source]] == node
        # It is the first of its twins, so all its images must still be free.
        if image == node:
            return False
        while image != node and not self.visited[image]:
            image = self.images[image]
        return image == node

    def _close_off(self, node: int, following: int, change: int) -> bool:
        """A node that the path has left is no exit for its neighbours. Say whether they all still have enough.

        A change of -1 undoes that.
        """
        enough = True
        for index in range(self.starts[node], self.starts[node + 1]):
            other = self.neighbours[index]
            if other == following:
                continue
            self.exits[other] -= change
            if other == self.path[0]:
                needed = 1  # The way back.
            elif self.visited[other]:
                needed = 0
            else:
                needed = 2
            enough &= self.exits[other] >= needed
        return enough


def _allowed_neighbours(instance: Instance) -> list[list[int]]:
    beside = instance.graph.adjacency()
    for a, b in edges_of(instance.avoided_moves, instance):
        beside[a].remove(b)
        beside[b].remove(a)
    return beside


def _partners(instance: Instance, length: int) -> list[list[int]]:
    partners: list[list[int]] = [[] for _ in range(length)]
    for a, b in edges_of(instance.used_moves, instance):
        partners[a].append(b)
        partners[b].append(a)
    return partners


def steps_with_twins(instance: Instance, step_map: StepMap | None) -> list[tuple[int, int]]:
    """Each with the index of its node. In a symmetric tour, a given step gives its twins."""
    nodes = instance.graph.nodes()
    steps = [(step, int(np.searchsorted(nodes, node))) for step, node in instance.given_steps()]
    if step_map is None:
        return steps
    known = set(steps)
    for step, node in steps:
        twin = step_map.twin(step - 1) + 1, int(step_map.symmetry[node])
        if twin not in known:
            known.add(twin)
            steps.append(twin)
    return steps


def _images_and_sources(step_map: StepMap | None, length: int, earliest: int) -> tuple[Array, Array]:
    """The hub is its own image, and so is every node of a tour that need not be symmetric."""
    images = np.arange(length)
    sources = np.arange(length)
    if step_map is not None:
        size = len(step_map.symmetry)
        images[:size] = step_map.symmetry
        depths = np.roll(np.arange(length), earliest - 1)  # Of each step, from 0.
        for step in range(size):
            sources[depths[step_map.twin(step)]] = depths[step]
    return images, sources


def _by_depth(node_at: dict[int, int], length: int, table_length: int) -> tuple[Array, Array]:
    """For each depth that is given, its node and where the distances to that begin."""
    given = np.full(length + 1, FREE)
    tables = np.zeros(length + 1, dtype=np.int64)
    earliest = min(node_at)
    for table, (step, node) in enumerate(node_at.items()):
        given[step - earliest] = node
        tables[step - earliest] = table * table_length
    # The circuit ends where it began.
    given[length] = given[0]
    tables[length] = tables[0]
    return given, tables


def _are_consistent(instance: Instance, given: list[tuple[int, int]]) -> bool:
    """Whether the given steps are distinct, on distinct nodes, and on colours that alternate if they must."""
    graph = instance.graph
    steps = {step for step, _ in given}
    nodes = {node for _, node in given}
    if len(steps) < len(given) or len(nodes) < len(given):
        return False
    colours = graph.colour(graph.nodes())
    phases = {(step + int(colours[node])) % 2 for step, node in given}
    return len(phases) == 1 or not graph.changes_colour


def _distances(beside: list[list[int]], source: int) -> list[int]:
    """The moves from each node to the source, by a breadth-first search; and last, 0 for the hub."""
    unreached = len(beside)
    distances = [unreached] * len(beside)
    distances[source] = 0
    queue = [source]
    for node in queue:
        for other in beside[node]:
            if distances[other] == unreached:
                distances[other] = distances[node] + 1
                queue.append(other)
    return [*distances, 0]
