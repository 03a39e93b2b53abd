"""A part of the board as a graph in arrays. Squares outside it get weight 0 in any proof found there."""

from __future__ import annotations

from functools import cached_property
from typing import Any

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from ktsat.core.board import Array, Square, squares_of
from ktsat.core.figure import Move
from ktsat.core.legacy import moves_from
from ktsat.core.problem import Problem


class Window:
    """Nodes 0 to `size - 1` are squares. Then come the hub, and one node for all squares outside."""

    def __init__(self, problem: Problem, cells: Array) -> None:
        cols = problem.board.cols
        ends = (problem.start, problem.end) if problem.end or not problem.closed else ()
        given = np.array([end[0] * cols + end[1] for end in ends if end], dtype=np.int64)
        self.problem = problem
        self.cells = np.union1d(cells, given) if len(given) else cells
        self.size = size = len(self.cells)
        self.hub, self.outside, self.nodes = size, size + 1, size + 2
        self.whole = size == len(problem.board)
        self.ends = np.searchsorted(self.cells, given)
        tails, heads = moves_from(problem, self.cells)
        index = np.zeros(problem.board.cells.size, dtype=np.int32)
        index[self.cells] = np.arange(size) - self.outside
        tails, heads = index[tails] + self.outside, index[heads] + self.outside
        tails, heads = tails[tails < heads], heads[tails < heads]
        self.moves = len(tails)  # The edges after these are the hub's.
        if problem.closed:
            self.given = np.isin(tails, self.ends) & np.isin(heads, self.ends)
        else:
            spare = 0 if self.whole else 2  # The ends may both lie outside.
            tails = np.concatenate([tails, np.arange(size), np.full(spare, self.hub)])
            heads = np.concatenate([heads, np.full(size, self.hub), np.full(spare, self.outside)])
            self.given = np.zeros(len(tails), dtype=bool)
            self.given[self.moves + self.ends] = True
        self.tails, self.heads = tails, heads
        self.bound = size + (not problem.closed)  # The nodes below this need exactly two edges.

    def degrees(self, edges: Any) -> Array:
        """How many of the chosen edges meet at each node."""
        return np.bincount(np.concatenate([self.tails[edges], self.heads[edges]]), minlength=self.nodes)

    def matrix(self, edges: Any) -> csr_array:
        tails, heads = self.tails[edges], self.heads[edges]
        return csr_array((np.ones(len(tails)), (tails, heads)), shape=(self.nodes, self.nodes))

    def components(self, edges: Any) -> Array:
        return np.asarray(connected_components(self.matrix(edges), directed=False)[1])

    @cached_property
    def _incidence(self) -> tuple[Array, Array]:
        ends = np.concatenate([self.tails, self.heads])
        starts = np.concatenate([[0], np.cumsum(np.bincount(ends, minlength=self.nodes))])
        return starts, np.argsort(ends, kind="stable") % max(1, len(self.tails))

    def edges_at(self, node: int) -> Array:
        starts, edges = self._incidence
        return edges[starts[node] : starts[node + 1]]

    def across(self, edges: Any, node: int) -> Any:
        return self.tails[edges] + self.heads[edges] - node

    def squares(self, nodes: Any) -> tuple[Square, ...]:
        nodes = np.asarray(nodes, dtype=np.int64)
        return squares_of(self.cells[nodes[nodes < self.size]], self.problem.board.cols)

    def drawn(self, edges: Any) -> tuple[Move, ...]:
        """Those of the edges that are moves between two squares of the window."""
        edges = np.asarray(edges, dtype=np.int64)
        edges = edges[self.heads[edges] < self.size]
        return tuple(zip(self.squares(self.tails[edges]), self.squares(self.heads[edges]), strict=True))

    def side(self, members: Array) -> Array | None:
        """The region with the same border as this set of nodes, and the smaller one if there are two."""
        chosen = np.zeros(self.nodes, dtype=bool)
        chosen[members] = True
        if self.problem.closed:
            flip = 2 * chosen[: self.size].sum() > self.size if self.whole else chosen[self.outside]
        elif not self.whole and chosen[self.hub] != chosen[self.outside]:
            return None
        else:
            flip = chosen[self.hub]
        region = np.flatnonzero(chosen[: self.size] != flip)
        return region if len(region) else None
