"""The move graph of a leaper in a box. A leap runs in any two of the three axes."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from ktsat.core.board import Array, Board, tuples_of
from ktsat.core.leaper_graph import NOWHERE, LeaperGraph
from ktsat.core.piece import Piece
from ktsat.core.symmetry import Motion, motions

Cell = tuple[int, int, int]  # Layer, row and column.

_AXES = 3


class BoxGraph(LeaperGraph):
    def __init__(self, board: Board, piece: Piece) -> None:
        super().__init__(board, piece)
        self.shape = board.cells.shape
        self.layers = self.shape[0]
        self.offsets = self._offsets()
        self.most_moves = len(self.offsets)

    def on(self, board: Board) -> BoxGraph:
        return BoxGraph(board, self.piece)

    def _offsets(self) -> tuple[tuple[int, ...], ...]:
        shifts = set()
        for one, other in self.piece.shifts():
            shifts |= {(0, one, other), (one, 0, other), (one, other, 0)}
        return tuple(sorted(shift for shift in shifts if (np.abs(shift) < self.shape).all()))

    @property
    def reach(self) -> tuple[int, ...]:
        """How many layers, rows and columns a move can span."""
        return tuple(max((abs(shift[axis]) for shift in self.offsets), default=0) for axis in range(_AXES))

    def cells_at(self, layers: Array, rows: Array, cols: Array) -> Array:
        """The cell at each place, be it a square or a hole; or NOWHERE."""
        inside = (layers >= 0) & (layers < self.layers)
        inside &= (rows >= 0) & (rows < self.rows) & (cols >= 0) & (cols < self.cols)
        return np.where(inside, (layers * self.rows + rows) * self.cols + cols, NOWHERE)

    def axes(self, nodes: Any) -> tuple[Any, Any, Any]:
        """The layers, rows and columns of one node or of an array of them."""
        lines = nodes // self.cols
        layers = lines // self.rows
        return layers, lines - layers * self.rows, nodes - lines * self.cols

    # Moves

    def neighbours(self, node: int) -> list[int]:
        layer, row, col = self.name(node)
        landings = [(layer + deeper, row + down, col + right) for deeper, down, right in self.offsets]
        return [self.node(landing) for landing in landings if landing in self.board]

    def landings(self, cells: Array) -> Array:
        deeper, down, right = np.array(self.offsets, dtype=np.int32).reshape(-1, _AXES).T
        layers, rows, cols = self.axes(cells.astype(np.int32)[:, None])
        targets = self.cells_at(layers + deeper, rows + down, cols + right)
        return np.where(self.present[targets], targets, NOWHERE)

    def shifted(self, values: Array) -> Iterator[Array]:
        reach = self.reach
        padded = np.pad(values, [(margin, margin) for margin in reach])
        for offset in self.offsets:
            firsts = np.add(reach, offset)
            yield padded[tuple(map(slice, firsts, firsts + self.shape))]

    def cells_along(self, origin: int, shifts: Array) -> Array:
        return self.cells_at(*(self.name(origin) + np.cumsum(shifts, axis=0)).T)

    def _key(self, deeper: Any, down: Any, right: Any) -> Any:
        """One number for each shift that fits in the box."""
        return (deeper * (2 * self.rows) + down) * (2 * self.cols) + right

    def _step_keys(self, order: Array) -> Array:
        return np.asarray(np.diff(self._key(*self.axes(order))))

    def _offset_keys(self) -> Array:
        return np.array([self._key(*offset) for offset in self.offsets], dtype=np.int64)

    def are_moves(self, order: Array) -> Array:
        keys = self._step_keys(order)
        is_move = np.zeros(len(keys), dtype=bool)
        for key in self._offset_keys().tolist():
            is_move |= keys == key
        return is_move

    def offset_indices(self, order: Array) -> Array:
        return np.searchsorted(self._offset_keys(), self._step_keys(order))

    # Colours and symmetries

    @property
    def changes_colour(self) -> bool:
        return all(sum(offset) % 2 == 1 for offset in self.offsets)

    def colour(self, nodes: Any) -> Any:
        return sum(self.axes(nodes)) % 2

    def colour_counts(self) -> tuple[int, int]:
        cells, light = self.board.cells, 0
        for layer, row, col in ((0, 0, 0), (0, 1, 1), (1, 0, 1), (1, 1, 0)):
            light += int(np.count_nonzero(cells[layer::2, row::2, col::2]))
        return light, self.size - light

    def motions(self) -> list[Motion]:
        return motions(self.board)

    # Names and places

    def name(self, node: int) -> Cell:
        return self.axes(int(node))

    def names(self, nodes: Array) -> tuple[Cell, ...]:
        return tuples_of(self.axes(nodes))

    def node(self, name: Cell) -> int:
        layer, row, col = name
        return (layer * self.rows + row) * self.cols + col

    def coordinates(self, nodes: Array) -> Array:
        return np.stack(self.axes(nodes), axis=1)

    def places(self, nodes: Array) -> tuple[Array, Array]:
        """With the layers stacked, one below another."""
        return np.divmod(nodes, self.cols)
