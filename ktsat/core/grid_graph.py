"""The move graph of a leaper on a grid. The arithmetic of moves and seams stands here, and in the checker.

A node is its cell's number, `row * cols + col`.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from functools import cached_property, partial
from typing import Any

import numpy as np

from ktsat.core.board import Array, Board, Square, SquareLike, chess_name, squares_of
from ktsat.core.choices import Wrap
from ktsat.core.errors import InputError
from ktsat.core.graph import SLICE, MoveGraph, Moves, Symmetry
from ktsat.core.piece import Piece
from ktsat.core.symmetry import Motion, motions
from ktsat.core.words import square_name

Shift = tuple[int, int]  # Rows down, and columns to the right.

NOWHERE = -1  # Where a shift lands that leaves the board.


class GridGraph(MoveGraph):
    is_chequered = True

    def __init__(
        self, board: Board, piece: Piece, wrap: Wrap | None = None, chess_names: bool = False
    ) -> None:
        self.board, self.piece, self.wrap = board, piece, wrap
        self.chess_names = chess_names  # Whether `label` says "a1".
        self.rows, self.cols = board.rows, board.cols
        self.joins_cols = wrap is not None  # The last column lies beside the first.
        self.joins_rows = wrap is Wrap.TORUS
        self.present = board.cells.ravel()
        self.size = len(board)
        self.mover = str(piece)
        self.offsets = self._offsets()  # The shifts that a move can make. No two land on one cell.
        self.most_moves = len(self.offsets)

    def without(self, nodes: Array) -> GridGraph:
        cells = self.board.cells.copy()
        cells.flat[nodes] = False
        return self.on(Board(cells))

    def on(self, board: Board) -> GridGraph:
        """The same piece and seams on another board."""
        return GridGraph(board, self.piece, self.wrap, self.chess_names)

    # Shifts and seams

    def wrapped(self, row: Any, col: Any) -> tuple[Any, Any]:
        """Where a place past a seam really is. It takes numbers or arrays."""
        if self.joins_rows:
            row = row % self.rows
        if self.joins_cols:
            col = col % self.cols
        return row, col

    def shortest(self, down: Any, right: Any) -> tuple[Any, Any]:
        """The shortest shift that lands where this one does. It takes numbers or arrays."""
        middle_row, middle_col = self.rows // 2, self.cols // 2
        if self.joins_rows:
            down = (down + middle_row) % self.rows - middle_row
        if self.joins_cols:
            right = (right + middle_col) % self.cols - middle_col
        return down, right

    def cells_at(self, rows: Array, cols: Array) -> Array:
        """The cell at each place, be it a square or a hole; or NOWHERE."""
        rows, cols = self.wrapped(rows, cols)
        inside = (rows >= 0) & (rows < self.rows) & (cols >= 0) & (cols < self.cols)
        return np.where(inside, rows * self.cols + cols, NOWHERE)

    def _offsets(self) -> tuple[Shift, ...]:
        shifts = {self.shortest(down, right) for down, right in self.piece.shifts()} - {(0, 0)}
        fitting = (
            (down, right) for down, right in shifts if abs(down) < self.rows and abs(right) < self.cols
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
        return [landing for landing in landings if landing in self.board]

    def neighbours(self, node: int) -> list[int]:
        return [self.node(square) for square in self.squares_beside(self.name(node))]

    def landings(self, cells: Array) -> Array:
        """A row for each cell and a column for each offset: the square that it leads to, or NOWHERE."""
        offsets = np.array(self.offsets, dtype=np.int32).reshape(-1, 2)
        rows, cols = self.places(cells.astype(np.int32))
        targets = self.cells_at(rows[:, None] + offsets[:, 0], cols[:, None] + offsets[:, 1])
        return np.where(self.present[targets], targets, NOWHERE)

    def moves_from(self, nodes: Array) -> Moves:
        tails, heads = [], []
        for first in range(0, max(1, len(nodes)), SLICE):
            some = nodes[first : first + SLICE]
            table = self.landings(some)
            is_move = table != NOWHERE
            tails.append(np.repeat(some, np.count_nonzero(is_move, axis=1)))
            heads.append(table[is_move])
        return Moves(np.concatenate(tails), np.concatenate(heads))

    def shifted(self, values: Array) -> Iterator[Array]:
        """For each offset, the grid of the values that lie one such move away. Off the grid they are 0."""
        top, left = self.reach
        padded = np.zeros((self.rows + 2 * top, self.cols + 2 * left), dtype=values.dtype)
        padded[top : top + self.rows, left : left + self.cols] = values
        # Past a seam, the padding repeats the far side.
        if self.joins_cols and left:
            padded[:, :left] = padded[:, self.cols : self.cols + left]
            padded[:, -left:] = padded[:, left : 2 * left]
        if self.joins_rows and top:
            padded[:top] = padded[self.rows : self.rows + top]
            padded[-top:] = padded[top : 2 * top]
        for down, right in self.offsets:
            yield padded[top + down : top + down + self.rows, left + right : left + right + self.cols]

    def neighbour_counts(self, among: Array) -> Array:
        ones = among.reshape(self.rows, self.cols).view(np.uint8)
        total = np.zeros_like(ones)
        for beside in self.shifted(ones):
            total += beside
        return total.ravel()

    def _shift_keys(self, order: Array) -> Array:
        """One number for the shift of each step along these cells."""
        rows = order // self.cols
        cols = order - rows * self.cols
        return np.asarray(self._key(*self.shortest(np.diff(rows), np.diff(cols))))

    def _key(self, down: Any, right: Any) -> Any:
        # Distinct shifts have distinct keys, as a shift to the right is less than `cols` either way.
        return down * (2 * self.cols) + right

    def are_moves(self, order: Array) -> Array:
        keys = self._shift_keys(order)
        is_move = np.zeros(len(keys), dtype=bool)
        for offset in self.offsets:
            is_move |= keys == self._key(*offset)
        return is_move

    def offset_indices(self, order: Array) -> Array:
        """For each step along these cells, all of which must be moves, which of `offsets` it takes."""
        sorted_keys = np.array([self._key(*offset) for offset in self.offsets], dtype=np.int64)
        return np.searchsorted(sorted_keys, self._shift_keys(order))

    # Colours and symmetries

    @cached_property
    def changes_colour(self) -> bool:
        """Judged by the piece and the seams alone."""
        if self.joins_cols and self.cols % 2 == 1:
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
        """The symmetries, as maps of `(row, col)`."""
        return motions(self.board, self.joins_rows, self.joins_cols)

    def symmetries(self) -> list[Symmetry]:
        return [Symmetry(motion.kind, partial(self._moved, motion)) for motion in self.motions()]

    def _moved(self, motion: Motion, nodes: Array) -> Array:
        rows, cols = motion(self.places(nodes))
        return np.asarray(rows * self.cols + cols)

    # Names and places

    def name(self, node: int) -> Square:
        return divmod(int(node), self.cols)

    def names(self, nodes: Array) -> tuple[Square, ...]:
        return squares_of(nodes, self.cols)

    def node(self, name: Square) -> int:
        row, col = name
        return row * self.cols + col

    def locate(self, written: SquareLike, role: str) -> Square:
        try:
            square = self.board.locate(written)
        except InputError as error:
            raise InputError(f"{role} {error}") from None
        if square not in self.board:
            example = self.label(self.name(self.first_node()))
            if not self.chess_names:
                example += " (ROW,COL from 0 at the top left)"
            raise InputError(f"{role} {self.label(square)} is a hole: choose a square, such as {example}")
        return square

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
        raise InputError(f"{purpose} needs a board of rows and columns")
    return graph
