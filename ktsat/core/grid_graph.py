"""The move graph of a leaper on a flat grid, whose edges may be joined.

The arithmetic of moves and seams stands here, and in the checker. A node is its cell's number, `row * cols + col`.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np

from ktsat.core.board import Array, Board, Square, chess_name, squares_of
from ktsat.core.choices import Wrap
from ktsat.core.graph import MoveGraph
from ktsat.core.leaper_graph import NOWHERE as NOWHERE
from ktsat.core.leaper_graph import LeaperGraph
from ktsat.core.piece import Piece
from ktsat.core.symmetry import Motion, motions
from ktsat.core.words import square_name
from ktsat.runtime.errors import InputError

Shift = tuple[int, int]  # Rows down, and columns to the right.


class GridGraph(LeaperGraph):
    offsets: tuple[Shift, ...]  # Unless `may_double`, no two land on one cell.

    def __init__(
        self, board: Board, piece: Piece, wrap: Wrap | None = None, chess_names: bool = False
    ) -> None:
        super().__init__(board, piece)
        self.wrap = wrap
        self.chess_names = chess_names  # Whether `label` says "a1".
        self.joins_cols = wrap is not None  # The last column lies beside the first.
        self.joins_rows = wrap is not None and wrap.joins_rows
        self.twists = wrap is not None and wrap.twists  # What passes from one to the other turns upside down.
        # So many columns on, a wrapped board repeats.
        self._period = 2 * self.cols if self.twists else self.cols
        self.offsets = self._offsets()
        self.most_moves = len(self.offsets)
        # Whether the board is so narrow that, from some rows, two offsets land on one cell, or one goes nowhere.
        self.may_double = self.twists and 2 * self.reach[1] >= self.cols

    def on(self, board: Board) -> GridGraph:
        return GridGraph(board, self.piece, self.wrap, self.chess_names)

    # Shifts and seams

    def wrapped(self, row: Any, col: Any) -> tuple[Any, Any]:
        """Where a place past a seam really is. It takes numbers or arrays."""
        if self.twists:
            half_twists = col // self.cols % 2
            row = row + half_twists * (self.rows - 1 - 2 * row)
        if self.joins_rows:
            row = row % self.rows
        if self.joins_cols:
            col = col % self.cols
        return row, col

    def shortest(self, down: Any, right: Any) -> tuple[Any, Any]:
        """The shortest shift that lands where this one does. It takes numbers or arrays."""
        middle_row, middle_col = self.rows // 2, self._period // 2
        if self.joins_rows:
            down = (down + middle_row) % self.rows - middle_row
        if self.joins_cols:
            right = (right + middle_col) % self._period - middle_col
        return down, right

    def cells_at(self, rows: Array, cols: Array) -> Array:
        """The cell at each place, be it a square or a hole; or NOWHERE."""
        rows, cols = self.wrapped(rows, cols)
        inside = (rows >= 0) & (rows < self.rows) & (cols >= 0) & (cols < self.cols)
        return np.where(inside, rows * self.cols + cols, NOWHERE)

    def _offsets(self) -> tuple[Shift, ...]:
        shifts = {self.shortest(down, right) for down, right in self.piece.shifts()} - {(0, 0)}
        fitting = (
            (down, right) for down, right in shifts if abs(down) < self.rows and abs(right) < self._period
        )
        return tuple(sorted(fitting))

    @property
    def reach(self) -> Shift:
        """How many rows, and how many columns, a move can span."""
        rows = max((abs(down) for down, _ in self.offsets), default=0)
        cols = max((abs(right) for _, right in self.offsets), default=0)
        return rows, cols

    # Moves

    def squares_beside(self, square: Square) -> list[Square]:
        """The squares one move away."""
        row, col = square
        landings = [self.wrapped(row + down, col + right) for down, right in self.offsets]
        if self.may_double:
            landings = [landing for landing in dict.fromkeys(landings) if landing != square]
        rows, cols, cells = self.rows, self.cols, self.board.cells
        return [(r, c) for r, c in landings if 0 <= r < rows and 0 <= c < cols and cells[r, c]]

    def neighbours(self, node: int) -> list[int]:
        return [self.node(square) for square in self.squares_beside(self.name(node))]

    def landings(self, cells: Array) -> Array:
        offsets = np.array(self.offsets, dtype=np.int32).reshape(-1, 2)
        rows, cols = self.places(cells.astype(np.int32))
        targets = self.cells_at(rows[:, None] + offsets[:, 0], cols[:, None] + offsets[:, 1])
        if self.may_double:
            targets[self._doubles[rows]] = NOWHERE
        return np.where(self.present[targets], targets, NOWHERE)

    @cached_property
    def _doubles(self) -> Array:
        """For each row and offset, whether it lands where an earlier offset does, or where it began."""
        rows = np.arange(self.rows, dtype=np.int32)
        doubles = np.zeros((self.rows, len(self.offsets)), dtype=bool)
        earlier = [rows * self.cols]
        for index, (down, right) in enumerate(self.offsets):
            cells = self.cells_at(rows + down, np.full_like(rows, right))
            for others in earlier:
                doubles[:, index] |= cells == others
            earlier.append(cells)
        return doubles

    def cells_along(self, origin: int, shifts: Array) -> Array:
        row, col = self.name(origin)
        down, right = shifts.T
        cols = col + np.cumsum(right)
        if self.twists:  # After an odd number of laps, down is up.
            down = np.where((cols - right) // self.cols % 2 == 1, -down, down)
        return self.cells_at(row + np.cumsum(down), cols)

    def shifted(self, values: Array) -> Iterator[Array]:
        top, left = self.reach
        padded = np.zeros((self.rows + 2 * top, self.cols + 2 * left), dtype=values.dtype)
        padded[top : top + self.rows, left : left + self.cols] = values
        # Past a seam, the padding repeats the far side.
        if self.joins_cols and left:
            far_side = padded[::-1] if self.twists else padded
            padded[:, :left] = far_side[:, self.cols : self.cols + left]
            padded[:, -left:] = far_side[:, left : 2 * left]
        if self.joins_rows and top:
            padded[:top] = padded[self.rows : self.rows + top]
            padded[-top:] = padded[top : 2 * top]
        for index, (down, right) in enumerate(self.offsets):
            beside = padded[top + down : top + down + self.rows, left + right : left + right + self.cols]
            if self.may_double:
                beside = beside.copy()
                beside[self._doubles[:, index]] = 0
            yield beside

    def _shifts_along(self, order: Array) -> tuple[Array, Array]:
        """Rows down and columns to the right, for each step along these cells. That of a move is an offset."""
        rows = order // self.cols
        cols = order - rows * self.cols  # NumPy's remainder would divide a second time.
        down, right = self.shortest(np.diff(rows), np.diff(cols))
        if self.twists:  # What is no move on the flat may be one across the seam.
            across = np.flatnonzero(~self._are_offsets(down, right))
            turned = self.rows - 1 - rows[across + 1]
            down[across], right[across] = self.shortest(turned - rows[across], right[across] + self.cols)
        return down, right

    def _key(self, down: Any, right: Any) -> Any:
        # Distinct shifts have distinct keys, as a shift to the right lies in a range of 2 * `cols`.
        return down * (2 * self.cols) + right

    def _are_offsets(self, down: Array, right: Array) -> Array:
        keys = self._key(down, right)
        found = np.zeros(len(keys), dtype=bool)
        for offset in self.offsets:
            found |= keys == self._key(*offset)
        return found

    def are_moves(self, order: Array) -> Array:
        is_move = self._are_offsets(*self._shifts_along(order))
        if self.may_double:
            is_move &= order[:-1] != order[1:]
        return is_move

    def offset_indices(self, order: Array) -> Array:
        sorted_keys = np.array([self._key(*offset) for offset in self.offsets], dtype=np.int64)
        return np.searchsorted(sorted_keys, np.asarray(self._key(*self._shifts_along(order))))

    # Colours and symmetries

    @cached_property
    def changes_colour(self) -> bool:
        """Judged by the piece and the seams alone."""
        # A lap of the board must bring a square back to its colour. Turning it over moves it by rows - 1.
        lap = self.cols + self.rows - 1 if self.twists else self.cols
        if self.joins_cols and lap % 2 == 1:
            return False
        if self.joins_rows and self.rows % 2 == 1:
            return False
        return all((down + right) % 2 == 1 for down, right in self.offsets)

    def colour(self, nodes: Any) -> Any:
        return (nodes // self.cols + nodes % self.cols) % 2

    def colour_counts(self) -> tuple[int, int]:
        cells = self.board.cells
        light = int(np.count_nonzero(cells[::2, ::2]) + np.count_nonzero(cells[1::2, 1::2]))
        return light, self.size - light

    def motions(self) -> list[Motion]:
        if self.twists:  # The twist is about the grid's own middle row, and no transpose keeps it.
            return [each for each in motions(self.board, seams=(0, 1)) if not each.exchanged]
        return motions(
            self.board, [axis for axis, joins in enumerate((self.joins_rows, self.joins_cols)) if joins]
        )

    # Names and places

    def name(self, node: int) -> Square:
        return divmod(int(node), self.cols)

    def names(self, nodes: Array) -> tuple[Square, ...]:
        return squares_of(nodes, self.cols)

    def node(self, name: Square) -> int:
        row, col = name
        return row * self.cols + col

    def _example(self) -> str:
        if self.chess_names:
            return super()._example()
        return f"{super()._example()} (ROW,COL from 0 at the top left)"

    def locate_nodes(self, written: list[Any], role: str) -> Array:
        """Plain pairs of integers are taken all at once, as there may be many thousands."""
        if set(map(type, written)) == {tuple} and set(map(len, written)) == {2}:
            numbers = list(itertools.chain.from_iterable(written))
            if set(map(type, numbers)) == {int} and min(numbers) >= 0:
                rows, cols = numbers[0::2], numbers[1::2]
                if max(rows) < self.rows and max(cols) < self.cols and self.board.cells[rows, cols].all():
                    return self.cells_at(np.array(rows), np.array(cols))
        return super().locate_nodes(written, role)

    def label(self, name: Square) -> str:
        if self.chess_names:
            return chess_name(name, self.rows)
        return square_name(name)

    def coordinates(self, nodes: Array) -> Array:
        return np.stack(self.places(nodes), axis=1)

    def places(self, nodes: Array) -> tuple[Array, Array]:
        return np.divmod(nodes, self.cols)


def as_grid(graph: MoveGraph, purpose: str) -> GridGraph:
    """The graph, for work that needs its squares to stand in rows and columns."""
    if not isinstance(graph, GridGraph):
        raise InputError(
            f"{purpose} needs a flat board of rows and columns, and this is {_what_it_is(graph)}"
        )
    return graph


def _what_it_is(graph: MoveGraph) -> str:
    return "a box" if isinstance(graph, LeaperGraph) else "a graph"
