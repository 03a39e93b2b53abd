"""All the ways in which a puzzle's steps may be placed, as arrays.

A *candidate* is a step on a square. A *link* leads from a candidate to one of the next step, a move away. A
solution is a chain of links that takes one candidate of each step, and one of each square.

Squares are numbered by their place in `graph.nodes()`, and steps from 0.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ktsat.core.board import Array

NONE = -1  # In place of an index. As an index, it reads the entry that `padded` appends.


@dataclass(frozen=True)
class Trellis:
    size: int  # How many squares there are, and so how many steps.
    steps: Array  # For each candidate. They are sorted by step, and then by square.
    squares: Array
    is_first: Array  # Whether it has no step before it, and so needs no link to it.
    is_last: Array
    tails: Array  # For each link, its earlier candidate. They are sorted by this, and then by their heads.
    heads: Array
    moves: Array  # For each link, a number for its move, which is the same in both directions.
    turns_back: Array  # For each link, the link of the next step that returns to its square, or NONE.

    @cached_property
    def turned_back(self) -> Array:
        """For each link, the link of the step before that it undoes, or NONE."""
        earlier = np.flatnonzero(self.turns_back != NONE)
        undone = np.full(len(self.tails), NONE)
        undone[self.turns_back[earlier]] = earlier
        return undone

    def per_step(self, weights: Array | None = None) -> Array:
        """For each step, the number of its candidates, or the sum of their weights."""
        return np.bincount(self.steps, weights, self.size)

    def per_square(self, weights: Array | None = None) -> Array:
        return np.bincount(self.squares, weights, self.size)

    def has_room(self) -> bool:
        """Whether each step and each square has a candidate."""
        return bool(self.per_step().all() and self.per_square().all())

    def arriving(self, weights: Array | None = None) -> Array:
        """For each candidate, the number of links that lead to it, or the sum of their weights."""
        return np.bincount(self.heads, weights, len(self.steps))

    def leaving(self, weights: Array | None = None) -> Array:
        return np.bincount(self.tails, weights, len(self.steps))

    def keeping(self, candidates: Array, links: Array | None = None) -> Trellis:
        """What is left with only the candidates and links that are true in these masks."""
        usable = candidates[self.tails] & candidates[self.heads]
        if links is not None:
            usable &= links
        kept = np.flatnonzero(usable)
        candidate_numbers = np.cumsum(candidates) - 1
        link_numbers = np.full(len(usable) + 1, NONE)
        link_numbers[kept] = np.arange(len(kept))
        return Trellis(
            size=self.size,
            steps=self.steps[candidates],
            squares=self.squares[candidates],
            is_first=self.is_first[candidates],
            is_last=self.is_last[candidates],
            tails=candidate_numbers[self.tails[kept]],
            heads=candidate_numbers[self.heads[kept]],
            moves=self.moves[kept],
            turns_back=link_numbers[self.turns_back[kept]],
        )


def padded(values: Array) -> Array:
    """The values and then a zero, for NONE to read."""
    return np.concatenate((values, np.zeros(1, values.dtype)))
