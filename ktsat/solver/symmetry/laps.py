"""A lap: a path through just one of each square and its images, which unfolds into a symmetric tour."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ktsat.core.board import Array
from ktsat.core.instance import Instance
from ktsat.solver.symmetry.orbits import Fold
from ktsat.solver.symmetry.parity import why_no_reversal, why_no_slide

Move = tuple[int, int]  # Two nodes.


@dataclass(frozen=True)
class Way:
    """One way for a tour to be symmetric: a motion, which either slides the tour or reverses it.

    The lap of an open tour runs from an end to the middle. That of a slide ends a move from the image of its start.
    """

    instance: Instance
    fold: Fold
    slides: bool

    @property
    def outer_end(self) -> int | None:
        """Where an open tour starts, if either end is given."""
        instance = self.instance
        if instance.closed:
            return None
        if instance.end is not None:
            return int(self.fold.image[instance.end])
        return instance.start

    @cached_property
    def used(self) -> set[Move]:
        """The moves that the tour must make, with their images, each in both directions."""
        moves = self.instance.used_moves.pairs()
        if self.instance.closed and self.instance.binding_ends:
            start, end = self.instance.binding_ends
            moves.append((start, end))
        return self._with_images(moves)

    @cached_property
    def used_orbits(self) -> list[Move]:
        """Just one of each such move and its images."""
        return [move for move in sorted(self.used) if move == min(self._with_images([move]))]

    @cached_property
    def avoided(self) -> set[Move]:
        """The moves that the tour must not make, with their images, each in both directions."""
        return self._with_images(self.instance.avoided_moves.pairs())

    def _with_images(self, moves: list[Move]) -> set[Move]:
        found = set()
        for images in self.fold.orbit(np.array(moves, dtype=np.int64).reshape(-1, 2)):
            for a, b in images.tolist():
                found |= {(a, b), (b, a)}
        return found

    def unfolded(self, lap: Array) -> Array:
        """The whole tour, not yet numbered to fit the ends."""
        if self.slides:
            return np.concatenate(self.fold.orbit(lap))
        images = self.fold.image[lap]
        return np.concatenate([lap, images[images != lap][::-1]])


def ways_of(instance: Instance, folds: list[Fold]) -> list[Way]:
    """Those that parity leaves open."""
    ways = []
    for fold in folds:
        if why_no_slide(instance, fold) is None:
            ways.append(Way(instance, fold, slides=True))
        if why_no_reversal(instance, fold) is None:
            ways.append(Way(instance, fold, slides=False))
    return ways
