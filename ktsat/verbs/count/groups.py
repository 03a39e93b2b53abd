"""A group of permutations of the nodes: all that a count knows of rotations, reflections, shifts and automorphisms."""

from __future__ import annotations

import itertools
import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, reduce

import numpy as np

from ktsat.core.board import Array
from ktsat.runtime.errors import InputError

Members = frozenset[int]  # Some symmetries, by their numbers in a `Group`.

IDENTITY = 0

MAX_SYMMETRIES = 100_000
MAX_IMAGES = 50_000_000  # Symmetries times nodes.


def refuse_a_large_group(symmetries: int, nodes: int, what: str, cure: str) -> None:
    """Raise `InputError` if the table of so many symmetries would pass a limit."""
    most = max(1, min(MAX_SYMMETRIES, MAX_IMAGES // nodes))
    if symmetries > most:
        raise InputError(f"there are more than {most:,} {what}, which is the limit at this size: {cure}")


class Group:
    """Row `g` of `symmetries` holds the image under `g` of each index into `graph.nodes()`.

    The rows are distinct, and the first is the identity. Checkpoints name a part of a count by their numbers.
    """

    def __init__(self, symmetries: Array | list[Array]) -> None:
        self.symmetries = np.asarray(symmetries, dtype=np.int32)
        self._joins: dict[tuple[Members, int], Members] = {}

    def __len__(self) -> int:
        return len(self.symmetries)

    @cached_property
    def _base(self) -> list[int]:
        """A few nodes whose images tell all the symmetries apart."""
        base, fixing = [], self.symmetries
        while len(fixing) > 1:
            node = int(np.argmax(fixing[1] != fixing[IDENTITY]))
            base.append(node)
            fixing = fixing[fixing[:, node] == node]
        return base

    @cached_property
    def _base_images(self) -> Array:
        return self.symmetries[:, self._base]

    @cached_property
    def _numbers(self) -> dict[tuple[int, ...], int]:
        return {tuple(images): number for number, images in enumerate(self._base_images.tolist())}

    def number(self, symmetry: Array) -> int:
        return self._numbers[tuple(symmetry[self._base].tolist())]

    def product(self, one: int, other: int) -> int:
        """The other, and then the one."""
        return self._numbers[tuple(self.symmetries[one][self._base_images[other]].tolist())]

    def generated_by(self, *generators: int) -> Members:
        return frozenset(self._products_of(generators))

    def _products_of(self, generators: Sequence[int]) -> list[int]:
        """Of one generator, these are its powers in order."""
        members, known = [IDENTITY], {IDENTITY}
        for member in members:
            new = {self.product(member, each) for each in generators} - known
            known |= new
            members += new
        return members

    @cached_property
    def _base_origins(self) -> Array:
        """For each symmetry, the nodes that it takes to the base."""
        origins = np.empty_like(self._base_images)
        for place, node in enumerate(self._base):
            origins[:, place] = np.argmax(self.symmetries == node, axis=1)
        return origins

    def conjugates(self, symmetry: int, members: Iterable[int]) -> Members:
        """What the members make of a symmetry. Of a reflection: those whose axes they move its axis to."""
        by = np.fromiter(members, np.int64)
        images = self.symmetries[by[:, None], self.symmetries[symmetry][self._base_origins[by]]]
        return frozenset(self._numbers[each] for each in map(tuple, images.tolist()))

    def classes(self, members: list[int]) -> Iterator[tuple[int, int]]:
        """The first of each class in this subgroup, and the size of the class.

        Symmetries are in one class if they generate conjugate groups, and so keep equally many tours.
        """
        seen: set[int] = set()
        for member in members:
            if member in seen:
                continue
            before = len(seen)
            for conjugate in self.conjugates(member, members):
                if conjugate not in seen:
                    powers = self._products_of([conjugate])
                    seen.update(power for n, power in enumerate(powers) if math.gcd(n, len(powers)) == 1)
            yield member, len(seen) - before

    def overlaps(self, symmetry: int, choices: list[int]) -> dict[Members, int]:
        """How often to count the circuits of each subgroup, to get those with this symmetry and any of the choices.

        That is inclusion and exclusion: a circuit with two mirrors is counted for each, and taken off for both.
        """
        own = self.generated_by(symmetry)
        if not choices:
            return {own: 1}
        times: Counter[Members] = Counter()
        for size in range(1, len(choices) + 1):
            for chosen in itertools.combinations(choices, size):
                times[reduce(self._joined, chosen, own)] += (-1) ** (size + 1)
        return {members: each for members, each in times.items() if each != 0}

    def _joined(self, members: Members, symmetry: int) -> Members:
        if (members, symmetry) not in self._joins:
            self._joins[members, symmetry] = self.generated_by(*members, symmetry)
        return self._joins[members, symmetry]


class LeastImages:
    """Finds the least of the images of a sequence of nodes, without trying every symmetry.

    Some symmetry takes the first node as low as it can go. Of those that then leave it there, one takes the next
    node as low as it can go, and so on. Each such subgroup is worked out when it is first needed.
    """

    def __init__(self, symmetries: Array) -> None:
        self._symmetries = symmetries
        self._moved = (symmetries != symmetries[IDENTITY]).any(axis=0)
        self._lowering: dict[int, Array] = {}
        self._fixing: dict[int, LeastImages] = {}

    def of(self, nodes: Array) -> Array:
        if len(self._symmetries) == 1:
            return nodes
        first = int(nodes[self._moved[nodes].argmax()])
        if first not in self._lowering:
            # Low as bytes are, for checkpoints and seeded samples rest on which tour leads its class.
            images = self._symmetries[:, first].astype("<u4").view(">u4")
            self._lowering[first] = self._symmetries[images.argmin()]
        symmetry = self._lowering[first]
        lowest = int(symmetry[first])
        if lowest not in self._fixing:
            self._fixing[lowest] = LeastImages(self._symmetries[self._symmetries[:, lowest] == lowest])
        return self._fixing[lowest].of(symmetry[nodes])
