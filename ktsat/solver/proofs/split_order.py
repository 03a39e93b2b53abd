"""An order in which to split on edges: first a narrow cut, then all of one side, and then all of the other.

Once the few edges of a narrow cut are decided, what happens on one side hardly matters to the other. A
contradiction on one side then leans on no split of the other, so those splits are dropped, and the sides'
cases add up where they would have multiplied. Hard graphs, such as Horton's, are mostly built of such parts.

A narrow cut is found by the Laplacian's second eigenvector (Fiedler's), which varies little along edges. Sort
the nodes by it, and part that list where the fewest edges cross for each node of the smaller side.
"""

from __future__ import annotations

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import laplacian
from scipy.sparse.linalg import splu

from ktsat.core.board import Array
from ktsat.runtime.budget import Budget
from ktsat.solver.circuit_graph import CircuitGraph

_SMALLEST_PARTED = 5  # Squares.
_SMALLEST_SHARE = 5  # A side has at least one square in so many, which keeps the parts from nesting deeply.
_ITERATIONS = 20
_SHIFT = 1e-4  # Without it, the Laplacian has no inverse.


def dissection_ranks(window: CircuitGraph, budget: Budget) -> Array:
    """For each edge, a number that is the lower the sooner it should be split on."""
    ranks = np.zeros(len(window.tails), dtype=np.int64)
    parts = [np.arange(window.size)]
    rank = 0
    while parts:
        budget.check()
        squares = parts.pop()
        rank += 1
        holds_tail, holds_head = np.isin(window.tails, squares), np.isin(window.heads, squares)
        is_inner = holds_tail & holds_head
        # An edge keeps the rank of the last part that holds it. One to the hub goes with its square.
        ranks[is_inner | (holds_tail & (window.heads == window.hub))] = rank
        if len(squares) >= _SMALLEST_PARTED:
            tails = np.searchsorted(squares, window.tails[is_inner])
            heads = np.searchsorted(squares, window.heads[is_inner])
            smaller, larger = _sides(len(squares), tails, heads)
            parts += [squares[larger], squares[smaller]]
    return ranks


def _sides(size: int, tails: Array, heads: Array) -> list[Array]:
    """The two sides of a narrow cut, each sorted, and the smaller first."""
    order = np.argsort(_fiedler_vector(size, tails, heads), kind="stable")
    place = np.argsort(order)
    opening = np.bincount(np.minimum(place[tails], place[heads]), minlength=size)
    closing = np.bincount(np.maximum(place[tails], place[heads]), minlength=size)
    crossing = np.cumsum(opening - closing)  # The edges that pass from each place to later ones.
    least = size // _SMALLEST_SHARE
    lengths = np.arange(least, size - least + 1)
    widths = crossing[lengths - 1] / np.minimum(lengths, size - lengths)
    length = lengths[widths.argmin()]
    return sorted([np.sort(order[:length]), np.sort(order[length:])], key=len)


def _fiedler_vector(size: int, tails: Array, heads: Array) -> Array:
    """By inverse iteration from a fixed start. An eigensolver may give any of several, as symmetry allows."""
    edges = sparse.coo_array((np.ones(len(tails)), (tails, heads)), shape=(size, size))
    inverse = splu(sparse.csc_array(laplacian(edges + edges.T) + _SHIFT * sparse.eye_array(size)))
    vector = np.random.default_rng(0).standard_normal(size)
    for _ in range(_ITERATIONS):
        vector = inverse.solve(vector - vector.mean())
        vector /= np.abs(vector).max()
    return np.round(vector, 6)  # So that the last digits, which differ between machines, break no tie.
