"""A rectangle whose inside is filled with parallel lines of knight's moves, which neither turn nor cross.

What is left to choose is the *band* along the edge. Its squares are put in order line by line, so that every
move joins two that are close in that order, and the two ends of a line through the inside are next to each other.
"""

from __future__ import annotations

import numpy as np

from ktsat.core.board import Array
from ktsat.core.geometry import crossing_pairs
from ktsat.core.grid_graph import GridGraph, Shift
from ktsat.core.instance import order_along
from ktsat.core.leaper_graph import NOWHERE
from ktsat.verbs.optimize.lagrangian import neighbours_among


class Lining:
    """A square of the band is known by its place in the order, and a move by its earlier square and direction."""

    def __init__(self, grid: GridGraph, leap: Shift, depths: tuple[int, int], corner: int) -> None:
        """The band is so many rows and columns deep, and takes in a triangle of side `corner` at each corner.

        That leaves the inside convex, so no line enters it twice.
        """
        self.grid = grid
        nodes = grid.nodes()
        rows, cols = grid.places(nodes.astype(np.int64))
        rows_in, cols_in = np.minimum(rows, grid.rows - 1 - rows), np.minimum(cols, grid.cols - 1 - cols)
        in_band = (rows_in < depths[0]) | (cols_in < depths[1]) | (rows_in + cols_in < corner)
        down, right = leap
        order = np.lexsort((rows * down + cols * right, cols * down - rows * right))
        self.squares = nodes[order[in_band[order]]]
        self.neighbours = neighbours_among(grid, self.squares)
        self.is_onward = self.neighbours > np.arange(len(self.squares))[:, None]

        ahead, behind = grid.offsets.index(leap), grid.offsets.index((-down, -right))
        landings = grid.landings(self.squares)
        self.is_fixed = (landings != NOWHERE) & (self.neighbours == NOWHERE)  # The moves into the inside.
        self.is_fixed[:, np.delete(np.arange(len(grid.offsets)), [ahead, behind])] = False
        self.other_ends = np.arange(len(self.squares))  # Of each square's line, if it has one.
        self.other_ends[self.is_fixed[:, ahead]] += 1
        self.other_ends[self.is_fixed[:, behind]] -= 1

        inside, entries = nodes[~in_band], self.squares[self.is_fixed[:, ahead]]
        tails = np.concatenate([inside, entries])
        self._lines = np.stack([tails, grid.landings(tails)[:, ahead]])

    def moves(self, chosen: Array) -> Array:
        """The tails and the heads of the chosen moves of the band, and then of the lines."""
        places, ways = np.nonzero(chosen)
        return np.hstack([self.squares[np.stack([places, self.neighbours[places, ways]])], self._lines])

    def crossings(self) -> tuple[Array, Array]:
        """How many lines each move crosses; and the pairs of moves that cross, as flat indices, the earlier first."""
        moves = np.flatnonzero(self.is_onward)
        pairs = np.sort(crossing_pairs(self.grid, *self.moves(self.is_onward)), axis=1)
        with_line = pairs[:, 1] >= len(moves)
        lines_crossed = np.bincount(moves[pairs[with_line, 0]], minlength=self.is_onward.size)
        return lines_crossed.reshape(self.is_onward.shape), moves[pairs[~with_line]]

    def loop(self, chosen: Array) -> Array:
        """The squares in the order of their visits, if the chosen moves and the lines make one loop."""
        return order_along(
            self.grid.nodes(), np.searchsorted(self.grid.nodes(), self.moves(chosen).T).tolist()
        )
