"""A window with some squares taken away, and the pieces into which the rest falls."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ktsat.core.board import Array
from ktsat.core.instance import Instance
from ktsat.core.traversal import NO_NODE, DepthFirst, adjacency_of
from ktsat.solver.circuit_graph import CircuitGraph

NO_PIECE = -1


def stretches_without(instance: Instance, removed: Array) -> int:
    """Into how many stretches a tour can fall without these nodes."""
    if instance.closed:
        return max(len(removed), 1)
    return len(removed) + 1 - sum(end in removed for end in instance.binding_ends)


class Pieces(NamedTuple):
    """The smallest pieces: by default, one more than the tour has stretches."""

    singles: Array  # Squares that are each a piece.
    larger: list[Array]  # The smallest first, and last of all any that reaches outside.
    total: int  # How many pieces there are, chosen or not.


class Removal:
    """`removed` marks the squares that are taken away, and `labels` gives each other node's piece."""

    def __init__(self, window: CircuitGraph, squares: Array) -> None:
        self.window = window
        self.removed = np.zeros(window.span, dtype=bool)
        self.remove(squares)

    def remove(self, squares: Array) -> None:
        self.removed[squares] = True
        self._find_pieces()

    def _find_pieces(self) -> None:
        window = self.window
        self.labels = window.components(self._kept_moves())
        self.labels[self.removed] = NO_PIECE
        self.labels[window.hub] = NO_PIECE
        if window.whole:
            self.labels[window.outside] = NO_PIECE

    def _kept_moves(self) -> Array:
        """A mask of the edges."""
        window = self.window
        is_lost = self.removed[window.tails] | self.removed[window.heads]
        is_lost[window.move_count :] = True
        window.budget.check()
        return np.asarray(~is_lost)

    def count(self) -> int:
        return int(np.count_nonzero(self.removed))

    def stretches(self) -> int:
        return stretches_without(self.window.instance, self.window.in_graph(np.flatnonzero(self.removed)))

    def surplus(self) -> int:
        """Pieces less stretches. Above 0, there is no tour."""
        pieces = int(np.count_nonzero(np.bincount(self.labels[self.labels != NO_PIECE])))
        if not self.window.whole and not self.window.closed:
            pieces -= 1  # An open tour's proof would have to list the piece that reaches outside.
        return pieces - self.stretches()

    def trim(self, doubtful: Array) -> None:
        """Put back the squares that do not pull their weight, and then any that the argument can spare."""
        from networkx.utils import UnionFind

        window = self.window
        merged = UnionFind()
        piece_of = self.labels.tolist()
        still_removed = self.count()
        surplus = self.surplus()
        beside = {node: window.neighbours(node).tolist() for node in doubtful.tolist()}
        # First those whose return raises the surplus, then thrice those that keep it, then any.
        for most_loss in (-1, 0, 0, 0, window.size):
            for node in list(beside):
                touched = {merged[piece_of[other]] for other in beside[node] if piece_of[other] != NO_PIECE}
                loss = self._loss_on_return(node, len(touched))
                can_spare = max(0, surplus - 1)
                if still_removed > 1 and loss <= min(most_loss, can_spare):
                    surplus -= loss
                    still_removed -= 1
                    self.removed[node] = False
                    del beside[node]
                    piece_of[node] = window.span + node  # A label that no piece has.
                    merged.union(piece_of[node], *touched)
        self._find_pieces()

    def _loss_on_return(self, node: int, pieces_touched: int) -> int:
        """The square joins the pieces that it touches into one. Unless it is an end, it joins two stretches."""
        pieces_lost = pieces_touched - 1
        if not self.window.closed and node in self.window.ends:
            return pieces_lost
        return pieces_lost - 1

    def articulation_points(self) -> Array:
        """The squares whose removal would split their piece, by Hopcroft and Tarjan's low points.

        In a depth-first tree, a node cuts off a child if no edge from the child's subtree leads above it.
        """
        window, kept = self.window, self._kept_moves()
        tails, heads = window.tails[kept], window.heads[kept]
        arcs = adjacency_of(window.span, np.append(tails, heads), np.append(heads, tails), window.budget)
        forest = DepthFirst(*arcs, window.budget)
        parents, ranks, lows = map(np.asarray, (forest.parents, forest.ranks, forest.lows))
        is_root = parents == NO_NODE
        cut_off = ~is_root & (lows >= ranks[parents])
        branches = np.bincount(parents[cut_off], minlength=window.span)
        branches[is_root] -= 1  # Nothing lies above a root, so it splits its piece only with two branches.
        return np.flatnonzero(branches[: window.size] > 0)

    def smallest_pieces(self, most: int | None = None) -> Pieces:
        window, labels = self.window, self.labels
        # Sorted by their labels, the nodes of each piece are one run.
        by_piece = np.argsort(labels, kind="stable")[np.count_nonzero(labels == NO_PIECE) :]
        starts = np.flatnonzero(np.diff(labels[by_piece], prepend=NO_PIECE))
        stops = np.append(starts[1:], len(by_piece))
        reaches_outside = by_piece[stops - 1] == window.outside
        sizes = np.where(reaches_outside, window.span, stops - starts)
        chosen = np.argsort(sizes, kind="stable")[: most or self.stretches() + 1]
        singles = by_piece[starts[chosen[sizes[chosen] == 1]]]
        larger = [by_piece[starts[piece] : stops[piece]] for piece in chosen[sizes[chosen] > 1]]
        return Pieces(singles, larger, len(sizes))
