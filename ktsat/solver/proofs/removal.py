"""A window with some squares taken away, and the pieces into which the rest falls."""

from __future__ import annotations

import numpy as np
from networkx.utils import UnionFind
from scipy.sparse import csr_array
from scipy.sparse.csgraph import depth_first_order

from ktsat.core.board import Array
from ktsat.runtime.budget import Budget
from ktsat.solver.circuit_graph import Window

NO_PIECE = -1
_NODES_A_CHECK = 1 << 17


class Removal:
    """`removed` marks the squares that are taken away, and `labels` gives each other node's piece."""

    def __init__(self, window: Window, squares: Array) -> None:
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
        """Into how many stretches a tour can fall without the removed squares."""
        if self.window.closed:
            return max(self.count(), 1)
        removed_ends = int(np.count_nonzero(self.removed[self.window.ends]))
        return self.count() + 1 - removed_ends

    def surplus(self) -> int:
        """Pieces less stretches. Above 0, there is no tour."""
        pieces = int(np.count_nonzero(np.bincount(self.labels[self.labels != NO_PIECE])))
        if not self.window.whole and not self.window.closed:
            pieces -= 1  # An open tour's proof would have to list the piece that reaches outside.
        return pieces - self.stretches()

    def trim(self, doubtful: Array) -> None:
        """Put back the squares that do not pull their weight, and then any that the argument can spare."""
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

    def joints(self) -> Array:
        """The squares whose removal would split their piece, by Hopcroft and Tarjan's low points.

        In a depth-first tree, a node cuts off a child if no edge from the child's subtree leads above it.
        """
        window = self.window
        kept = self._kept_moves()
        pieces, firsts, sizes = np.unique(self.labels, return_index=True, return_counts=True)
        roots = firsts[(sizes > 2) & (pieces != NO_PIECE)]
        order, parents = window.at_one_go(lambda: self._search_depth_first(kept, roots))
        rank = np.zeros(window.span, dtype=np.int64)
        rank[order] = np.arange(len(order))
        lowest_beside = rank.copy()
        for tails, heads in window.in_slices(kept):
            np.minimum.at(lowest_beside, tails, rank[heads])
            np.minimum.at(lowest_beside, heads, rank[tails])
        children = order[1:]
        low_points = _least_in_subtrees(lowest_beside, children, parents, window.budget)
        cut_off = children[low_points[children] >= rank[parents[children]]]
        branches = np.bincount(parents[cut_off], minlength=window.span)
        branches[roots] -= 1  # Nothing lies above a root, so it is a joint only with two branches.
        return np.flatnonzero(branches[: window.size] > 0)

    def _search_depth_first(self, kept: Array, roots: Array) -> tuple[Array, Array]:
        """The order of visits, and each node's parent. It starts at the hub, with an edge to each root."""
        window = self.window
        tails = np.append(window.tails[kept], roots.astype(np.int32))
        heads = np.append(window.heads[kept], np.full(len(roots), window.hub, dtype=np.int32))
        matrix = csr_array((np.ones(len(tails)), (tails, heads)), shape=(window.span, window.span))
        order, parents = depth_first_order(matrix, window.hub, directed=False)
        return order, parents


def _least_in_subtrees(values: Array, children: Array, parents: Array, budget: Budget) -> Array:
    """For each node, the least value at or below it. Each of `children` comes after its parent."""
    result = values.copy()
    least = result.data  # A memory view gives Python's integers, which are quicker than NumPy's.
    for first in reversed(range(0, len(children), _NODES_A_CHECK)):
        budget.check()
        some = children[first : first + _NODES_A_CHECK][::-1]
        for child, parent in zip(some.tolist(), parents[some].tolist(), strict=True):
            if least[child] < least[parent]:
                least[parent] = least[child]
    return result
