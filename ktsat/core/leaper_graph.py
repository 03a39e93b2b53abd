"""What the move graphs of a flat board and of a box share. Neither stores its edges.

A node is its cell's index in the board's array, read row after row and layer after layer.
"""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterable, Iterator
from typing import Any, Self

import numpy as np

from ktsat.core.board import Array, Board
from ktsat.core.graph import SLICE, MoveGraph, Moves, Name
from ktsat.core.piece import Piece
from ktsat.core.words import quoted, square_name
from ktsat.runtime.errors import InputError

NOWHERE = -1  # Where a shift lands that leaves the board.


class LeaperGraph(MoveGraph):
    is_chequered = True
    noun = "square"
    move_noun = "move"
    whole = "board"

    offsets: tuple[tuple[int, ...], ...]  # The shifts that a move can make, in rising order.

    def __init__(self, board: Board, piece: Piece) -> None:
        self.board, self.piece = board, piece
        self.rows, self.cols = board.rows, board.cols
        self.present = board.cells.ravel()
        self.size = len(board)
        self.mover = str(piece)
        self.a_move = f"a {piece}'s move"

    @abstractmethod
    def on(self, board: Board) -> Self:
        """The same piece and seams on another board."""

    def without(self, nodes: Array) -> Self:
        cells = self.board.cells.copy()
        cells.flat[nodes] = False
        return self.on(Board(cells))

    # Moves

    @abstractmethod
    def landings(self, cells: Array) -> Array:
        """A row for each cell and a column for each offset: the square that it leads to, or NOWHERE."""

    @abstractmethod
    def shifted(self, values: Array) -> Iterator[Array]:
        """For each offset, the array of the values that lie one such move away. Where none does, it has 0."""

    @abstractmethod
    def offset_indices(self, order: Array) -> Array:
        """For each step along these cells, all of which must be moves, which of `offsets` it takes."""

    @abstractmethod
    def cells_along(self, origin: int, shifts: Array) -> Array:
        """The cell that each shift in turn leads to, be it a square or a hole; or NOWHERE."""

    def moves_from(self, nodes: Array) -> Moves:
        tails, heads = [], []
        for first in range(0, max(1, len(nodes)), SLICE):
            some = nodes[first : first + SLICE]
            table = self.landings(some)
            is_move = table != NOWHERE
            tails.append(np.repeat(some, np.count_nonzero(is_move, axis=1)))
            heads.append(table[is_move])
        return Moves(np.concatenate(tails), np.concatenate(heads))

    def most_moves_from(self, nodes: Array) -> int:
        return len(nodes) * self.most_moves

    def neighbour_counts(self, among: Array) -> Array:
        ones = among.reshape(self.board.cells.shape).view(np.uint8)
        total = np.zeros_like(ones)
        for beside in self.shifted(ones):
            total += beside
        return total.ravel()

    # Names

    def locate(self, written: Any, role: str) -> Name:
        try:
            square = self.board.locate(written)
        except InputError as error:
            raise InputError(f"{role} {error}") from None
        if square not in self.board:
            raise InputError(
                f"{role} {self.label(square)} is a hole: choose a square, such as {self._example()}"
            )
        return square

    def _example(self) -> str:
        return self.label(self.name(self.first_node()))

    def label(self, name: Name) -> str:
        return square_name(name)

    def stored(self, name: Name) -> list[int]:
        return list(name)

    def stored_all(self, names: Iterable[Name]) -> list[Any]:
        return list(names)  # JSON writes a tuple as a list.

    def from_stored(self, stored: Any) -> Name:
        if not isinstance(stored, list | tuple):
            raise InputError(f"{quoted(stored)} is not a square")
        return self.board.locate(stored)
