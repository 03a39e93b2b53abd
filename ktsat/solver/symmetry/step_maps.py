"""What a tour's symmetry says about its steps.

A symmetry that maps a tour onto itself also maps its steps onto each other. It reverses an open tour. A closed
one it slides along itself, by a half or a quarter of its length, or else reverses about one of its steps or moves.

A symmetry is a permutation of the indices into `graph.nodes()` here, and steps count from 0.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from ktsat.core.board import Array
from ktsat.core.graph import MoveGraph, Symmetry
from ktsat.core.instance import Instance
from ktsat.core.rules.symmetric import Symmetric


@dataclass(frozen=True, eq=False)
class StepMap:
    """One way to be symmetric: the image of each step's node is the node of that step's twin."""

    symmetry: Array
    shift: int
    reverses: bool

    def twin(self, step: int) -> int:
        if self.reverses:
            return (self.shift - step) % len(self.symmetry)
        return (self.shift + step) % len(self.symmetry)


def permutations(graph: MoveGraph, symmetries: Iterable[Symmetry]) -> list[Array]:
    """In their order, but each only once: on a single row, the half turn is also a mirror."""
    nodes = graph.nodes()
    distinct = {}
    for symmetry in symmetries:
        permutation = np.searchsorted(nodes, symmetry.image(nodes))
        distinct[permutation.tobytes()] = permutation
    return list(distinct.values())


def wanted_symmetries(instance: Instance) -> list[Array]:
    """A tour must have one of these. There are none if any tour will do."""
    rule = instance.rule(Symmetric)
    if rule is None:
        return []
    wanted = permutations(instance.graph, rule.symmetries(instance.graph))
    if any(fixed_nodes(symmetry) == instance.size for symmetry in wanted):
        return []
    return wanted


def fixed_nodes(symmetry: Array) -> int:
    return int(np.count_nonzero(symmetry == np.arange(len(symmetry))))


def maps_onto_itself(symmetry: Array, tour: Array, closed: bool) -> bool:
    """Whether a tour, as indices into `graph.nodes()`, has this symmetry."""
    steps_of_images = np.argsort(tour)[symmetry[tour]]
    strides = np.abs(np.diff(steps_of_images))
    if closed:
        return bool(np.isin(strides, (1, len(tour) - 1)).all())
    return bool((strides == 1).all())


def step_maps(instance: Instance, symmetry: Array) -> Iterator[StepMap]:
    """The ways in which a tour may have this symmetry, which is not the identity. None has it in two."""
    for step_map in _slides_and_reversals(instance, symmetry):
        if _suits_the_colours(step_map, instance.graph):
            yield step_map


def _slides_and_reversals(instance: Instance, symmetry: Array) -> Iterator[StepMap]:
    size = instance.size
    fixed = fixed_nodes(symmetry)
    twice = symmetry[symmetry]
    if fixed_nodes(twice) < size:  # A quarter turn, which does not undo itself as a reversal does.
        if instance.closed and size % 4 == 0 and fixed_nodes(twice) == 0:
            yield StepMap(symmetry, size // 4, reverses=False)
            yield StepMap(symmetry[twice], size // 4, reverses=False)
        return
    if instance.closed and fixed == 0:
        yield StepMap(symmetry, size // 2, reverses=False)
    shifts = range(size) if instance.closed else [size - 1]
    for shift in shifts:
        if _steps_that_stay(shift, size) == fixed:
            yield StepMap(symmetry, shift, reverses=True)


def _steps_that_stay(shift: int, size: int) -> int:
    """How many steps are their own twins under a reversal: those whose double is the shift, modulo the size."""
    return len([double for double in (shift, shift + size) if double % 2 == 0])


def _suits_the_colours(step_map: StepMap, graph: MoveGraph) -> bool:
    """Where every move changes colour, a node and its image are alike just if their steps are."""
    if not graph.changes_colour:
        return True
    colours = graph.colour(graph.nodes())
    return bool((colours[0] + step_map.shift) % 2 == colours[step_map.symmetry[0]])
