"""A motion of the board, as a table of images."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from ktsat.core.board import Array
from ktsat.core.choices import SymmetryKind
from ktsat.core.graph import Moves
from ktsat.core.instance import Instance
from ktsat.core.leaper_graph import LeaperGraph
from ktsat.core.rules.symmetric import Symmetric
from ktsat.core.symmetry import Motion
from ktsat.runtime.budget import Budget
from ktsat.runtime.memory import need_memory

_BYTES_PER_CELL = 24


class Fold:
    """A *domain* is an array like `present` that is true for just one of any node and its images."""

    def __init__(self, graph: LeaperGraph, motion: Motion) -> None:
        need_memory(_BYTES_PER_CELL * graph.span, "Folding this board", "Try a smaller board.")
        self.graph, self.motion = graph, motion
        self.period = 4 if motion.kind is SymmetryKind.QUARTER_TURN else 2
        cells = np.arange(graph.span, dtype=np.int32)
        self.image = motion.at_images(cells.reshape(graph.board.cells.shape)).ravel()
        self.fixed = np.flatnonzero((self.image == cells) & graph.present)

    @property
    def moves_nothing(self) -> bool:
        """As a mirror does that lies along a board of one row. Every tour is then symmetric."""
        return len(self.fixed) == self.graph.size

    @property
    def swaps_colours(self) -> bool:
        node = self.graph.first_node()
        return bool(self.graph.colour(node) != self.graph.colour(self.image[node]))

    def orbit(self, nodes: Array) -> list[Array]:
        """The nodes, their images, the images of those, and so on."""
        images = [nodes]
        while len(images) < self.period:
            images.append(self.image[images[-1]])
        return images

    @cached_property
    def sectors(self) -> list[Array]:
        """The domains with straight cuts, the shortest seam first."""
        graph = self.graph
        domains = [sector.ravel() & graph.present for sector in self.motion.sectors()]
        if len(domains) > 1:
            domains.sort(key=lambda domain: len(self.seam(domain)))
        return domains

    def seam(self, domain: Array) -> Array:
        """The nodes of a domain that have a move out of it."""
        return np.flatnonzero(domain & (self.graph.neighbour_counts(self.graph.present & ~domain) > 0))

    def moves_from(self, domain: Array) -> Moves:
        """Every move that starts in a domain. For so many nodes, shifting the whole grid is the quickest way."""
        graph, nodes = self.graph, np.flatnonzero(domain).astype(np.int32)
        # Counted from 1, as `shifted` gives 0 off the grid.
        numbers = np.where(graph.present, np.arange(1, graph.span + 1, dtype=np.int32), 0)
        shape = graph.board.cells.shape
        table = np.empty((len(nodes), graph.most_moves), dtype=np.int32)
        for column, beside in enumerate(graph.shifted(numbers.reshape(shape))):
            table[:, column] = beside[domain.reshape(shape)]
        is_move = table > 0
        return Moves(np.repeat(nodes, graph.neighbour_counts(graph.present)[nodes]), table[is_move] - 1)

    def are_joined(self, tails: Array, heads: Array) -> Array:
        """For each pair, whether it is a move."""
        return self.graph.are_moves(np.stack([tails, heads], axis=1).ravel())[::2]

    def beside_their_images(self, nodes: Array) -> Array:
        """Those of the nodes that are a move from their own image."""
        return np.asarray(nodes[self.are_joined(nodes, self.image[nodes])])

    @cached_property
    def swapped(self) -> Array:
        """One end of each move whose ends change places, for a motion of period 2."""
        return self.beside_their_images(self.seam(self.sectors[0]))


def folds_of(instance: Instance) -> list[Fold]:
    """One for each motion that would give the symmetry asked for. A listed graph has none."""
    rule, graph = instance.rule(Symmetric), instance.graph
    if rule is None or not isinstance(graph, LeaperGraph):
        return []
    return [Fold(graph, motion) for motion in rule.motions(graph)]


def fold_of_tour(instance: Instance, order: Array, budget: Budget) -> Fold | None:
    """Of the motions that would give the symmetry asked for, the one that this tour has."""
    if instance.rule(Symmetric) is None:
        return None
    tails, heads = instance.moves_along(order)
    keys = instance.graph.move_keys
    own = np.sort(keys(tails, heads))
    for fold in folds_of(instance):
        budget.check()
        if np.array_equal(np.sort(keys(fold.image[tails], fold.image[heads])), own):
            return None if fold.moves_nothing else fold
    raise AssertionError("a verified tour has the symmetry that was asked for")
