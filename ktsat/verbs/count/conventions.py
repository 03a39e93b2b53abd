"""When two tours count as one."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator

import numpy as np

from ktsat.core.board import Array
from ktsat.core.instance import Instance
from ktsat.verbs.count.groups import LeastImages
from ktsat.verbs.count.symmetries import Symmetries, symmetries_in_words


class TourKeys:
    """Gives equal keys to tours that count as one. A tour's *form* is the least of the ways to write it down."""

    def __init__(
        self, instance: Instance, symmetries: Symmetries | None = None, *, directed: bool = False
    ) -> None:
        numbered = instance.fixes_numbering
        self._nodes = instance.graph.nodes()
        self._may_reverse = not (directed or numbered)
        self._may_roll = instance.closed and not numbered
        table = np.arange(instance.size)[None, :] if symmetries is None else symmetries.table()
        self._least = LeastImages(table)
        self._like_the_first = np.unique(table[:, 0])  # A closed tour's least image begins at one of these.
        ways = 2 if self._may_reverse else 1
        if self._may_roll:
            ways *= len(self._like_the_first)
        self.most_symmetries = ways  # No tour has more.

    def key(self, order: Array) -> bytes:
        return hashlib.blake2b(min(self._least_images(order)), digest_size=16).digest()

    def leads_its_class(self, order: Array) -> bool:
        """True of just one among the tours that the symmetries map onto each other."""
        form = min(map(_written, self._ways(order, np.array([0]))))
        return all(form <= image for image in self._least_images(order))

    def symmetries_of(self, order: Array) -> int:
        """How many symmetries map the tour onto itself, the identity included."""
        images = list(self._least_images(order))
        return images.count(min(images))

    def _least_images(self, order: Array) -> Iterator[bytes]:
        for way in self._ways(order, self._like_the_first):
            yield _written(self._least.of(way))

    def _ways(self, order: Array, firsts: Array) -> Iterator[Array]:
        """The ways to write a tour down. If it may begin anywhere, those that begin at one of the `firsts`."""
        indices = np.searchsorted(self._nodes, order)
        for way in (indices, indices[::-1]) if self._may_reverse else (indices,):
            if not self._may_roll:
                yield way
                continue
            steps = np.empty_like(way)
            steps[way] = np.arange(len(way))
            for step in steps[firsts].tolist():
                yield np.concatenate([way[step:], way[:step]])


def _written(way: Array) -> bytes:
    return way.astype("<u4").tobytes()


def convention_in_words(
    instance: Instance, directed: bool, up_to_symmetry: bool, shifts: bool = False
) -> str:
    if instance.fixes_numbering:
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
        if not instance.ignores_numbering:
            words += "; it counts if some numbering of it keeps the rules"
    if up_to_symmetry:
        words += f"; tours that are {symmetries_in_words(instance.graph, shifts)} of each other are one"
    return words
