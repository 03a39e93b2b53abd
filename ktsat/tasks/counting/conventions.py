"""When two tours count as one."""

from __future__ import annotations

import hashlib
from dataclasses import replace

import numpy as np

from ktsat.core.board import Array
from ktsat.core.instance import Instance
from ktsat.tasks.step_maps import permutations


def fixes_numbering(instance: Instance) -> bool:
    """Whether the question tells a tour from its reverse. The start of a closed tour alone does not."""
    return bool(instance.clue_steps() or instance.binding_ends) or not instance.ignores_numbering


def symmetry_group(instance: Instance, up_to_symmetry: bool) -> list[Array]:
    """The symmetries under which tours count as one, the identity first.

    Each is a distinct permutation of the indices into `graph.nodes()`.
    """
    if not up_to_symmetry:
        return [np.arange(instance.size)]
    if not fixes_numbering(instance):
        instance = replace(instance, start=None)  # It only says where the numbering of a closed tour begins.
    return permutations(instance.graph, instance.symmetries())


class TourKeys:
    """Gives equal keys to tours that count as one."""

    def __init__(self, instance: Instance, *, directed: bool = False, up_to_symmetry: bool = False) -> None:
        numbered = fixes_numbering(instance)
        self._nodes = instance.graph.nodes()
        self._group = symmetry_group(instance, up_to_symmetry)
        self._may_reverse = not (directed or numbered)
        self._may_roll = instance.closed and not numbered

    def key(self, order: Array) -> bytes:
        return hashlib.blake2b(min(self._forms(order)), digest_size=16).digest()

    def leads_its_class(self, order: Array) -> bool:
        """True of just one among the tours that the symmetries map onto each other."""
        forms = self._forms(order)
        return forms[0] == min(forms)

    def _forms(self, order: Array) -> list[bytes]:
        """The form of the tour's image under each symmetry."""
        indices = np.searchsorted(self._nodes, order)
        return [self._form(permutation[indices]) for permutation in self._group]

    def _form(self, indices: Array) -> bytes:
        """The least of the ways to write one tour down."""
        ways = [indices]
        if self._may_reverse:
            ways.append(indices[::-1])
        if self._may_roll:
            ways = [np.roll(way, -way.argmin()) for way in ways]
        return min(way.tobytes() for way in ways)


def convention_in_words(instance: Instance, directed: bool, up_to_symmetry: bool) -> str:
    if fixes_numbering(instance):
        words = "each numbering that fits the question is one tour"
        if instance.start is not None:
            graph = instance.graph
            words = f"tours from {graph.label(graph.name(instance.start))}; {words}"
    else:
        words = "undirected; a tour and its reverse are one"
        if directed:
            words = "directed; a tour and its reverse are two"
        if instance.closed:
            words += ", wherever the numbering begins"
    if up_to_symmetry:
        words += "; tours that are rotations or reflections of each other are one"
    return words
