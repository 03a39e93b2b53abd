"""A board: which cells of a grid are squares."""

from __future__ import annotations

import math
import operator
import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from string import ascii_lowercase, whitespace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ktsat.core.choices import is_whole_number
from ktsat.core.display import Drawable
from ktsat.core.words import counted, quoted, square_name
from ktsat.runtime.errors import InputError
from ktsat.runtime.memory import collector_paused

Square = tuple[int, int]
Name = Any  # What users call a square or a node: (row, col), (layer, row, col), or any hashable in a graph.
SquareLike = Name  # Or any way to write one, such as "2,3" or "a1".
Array = NDArray[Any]

MAX_CELLS = 200_000_000
_MANY_SQUARES = 100_000

_ROW_AND_COLUMN = re.compile(r"[\s(\[]*(-?\d{1,18})\s*,\s*(-?\d{1,18})[\s)\]]*")
_LAYER_ROW_AND_COLUMN = re.compile(r"[\s(\[]*(-?\d{1,18})\s*,\s*(-?\d{1,18})\s*,\s*(-?\d{1,18})[\s)\]]*")
# It may follow the knight's letter, as in Nb1. In one case throughout, NB1 and nb1 name a file far to the right.
_CHESS_NAME = re.compile(r"(?:(?:N|Kt)(?=[a-z])|[♘♞])?([A-Za-z]{1,7})(\d{1,18})")
_AROUND_A_NAME = f"{whitespace}()"  # A reason prints (a8).


def check_grid_size(*sides: int) -> None:
    """The sides are rows and columns, or layers, rows and columns."""
    size = "x".join(map(str, sides))
    if min(sides) < 1:
        least = "one row and one column" if len(sides) == 2 else "one layer, one row and one column"
        raise InputError(f"a {size} board has no squares: give at least {least}")
    if math.prod(map(int, sides)) > MAX_CELLS:
        raise InputError(f"a {size} grid is past the limit of {MAX_CELLS:,} cells")


class Board(Drawable):
    """An immutable grid of squares and holes. Squares are `(row, col)`, from 0 at the top left.

    A board of three dimensions is a box, or a solid cut from one. Its squares are `(layer, row, col)`.

    Args:
        cells: An array of two or three dimensions, with a square wherever it is true or above 0.

    Raises:
        InputError: It is no such array, has no squares, or is past the limit on cells.

    >>> board = Board.rectangle(3, 3).without([(1, 1)])
    >>> len(board), (1, 1) in board
    (8, False)
    """

    def __init__(self, cells: ArrayLike) -> None:
        try:
            array = np.asarray(cells)
        except ValueError:
            raise InputError("the rows of a board must all have the same length") from None
        if array.ndim not in (2, 3) or array.dtype.kind not in "biuf":
            raise InputError(
                "a board is a two-dimensional array of booleans or numbers, and a box has three dimensions"
            )
        check_grid_size(*array.shape)
        if array.dtype == bool:
            # Pillow's arrays store true as 255, and the cells' bytes are hashed and printed.
            self._cells = np.not_equal(array.view(np.uint8), 0, order="C")
        else:
            self._cells = np.ascontiguousarray(array > 0)
        self._cells.flags.writeable = False
        if not len(self):
            raise InputError("the board has no squares")

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A copy of a read-only array can be written to."""
        vars(self).update(state)
        self._cells.flags.writeable = False

    @classmethod
    def rectangle(cls, rows: int, cols: int) -> Board:
        """A board without holes.

        Args:
            rows: Its height.
            cols: Its width.

        Returns:
            The board.

        Raises:
            InputError: A side is below 1, or the board is past the limit on cells.
        """
        check_grid_size(rows, cols)
        return cls(np.broadcast_to(True, (rows, cols)))

    @classmethod
    def box(cls, layers: int, rows: int, cols: int) -> Board:
        """A box without holes. A leap runs in any two of its axes.

        Args:
            layers: Its depth.
            rows: The height of a layer.
            cols: The width of a layer.

        Returns:
            The board.

        Raises:
            InputError: A side is below 1, or the box is past the limit on cells.
        """
        check_grid_size(layers, rows, cols)
        return cls(np.broadcast_to(True, (layers, rows, cols)))

    @classmethod
    def from_array(cls, array: ArrayLike) -> Board:
        """A board from an array or from nested lists.

        Args:
            array: It has a square wherever it is true or above 0. NaN and -1 are holes. With three
                dimensions, the first is that of the layers.

        Returns:
            The board.

        Raises:
            InputError: It has neither two nor three dimensions, has no squares, or is past the limit on cells.
        """
        return cls(array)

    @property
    def cells(self) -> NDArray[np.bool_]:
        """A read-only array that is true on the squares."""
        return self._cells

    @property
    def layers(self) -> int | None:
        """The depth of a box, or None if the board is flat."""
        return len(self._cells) if self._cells.ndim == 3 else None

    @property
    def outline(self) -> str:
        """Its size as text, such as `"8x8"` or `"4x4x4"`."""
        return "x".join(map(str, self._cells.shape))

    @property
    def rows(self) -> int:
        """Its height, holes included."""
        return int(self._cells.shape[-2])

    @property
    def cols(self) -> int:
        """Its width, holes included."""
        return int(self._cells.shape[-1])

    def without(self, squares: Iterable[SquareLike]) -> Board:
        """This board with more holes.

        Args:
            squares: The cells that become holes.

        Returns:
            A new board.

        Raises:
            InputError: A cell is off the grid, or no square is left.
        """
        return self._changed(squares, False)

    def with_squares(self, squares: Iterable[SquareLike]) -> Board:
        """This board with some holes filled.

        Args:
            squares: The cells that become squares.

        Returns:
            A new board.

        Raises:
            InputError: A cell is off the grid.
        """
        return self._changed(squares, True)

    def locate(self, name: SquareLike) -> Name:
        """The cell that a name stands for, be it a square or a hole.

        Args:
            name: `(row, col)`, `"row,col"`, or a chess name such as `"a1"`. In a box, `(layer, row, col)` or
                `"layer,row,col"`.

        Returns:
            Its `(row, col)`, or its `(layer, row, col)`.

        Raises:
            InputError: It is no such name, or is off the grid.
        """
        if self.layers is not None:
            return self._locate_in_box(name)
        row, col = _parse_square(name, self.rows)
        if not (0 <= row < self.rows and 0 <= col < self.cols):
            if is_chess_name(name):
                last = chess_name((0, self.cols - 1), self.rows)
                raise InputError(f"{name} is off the board, which runs from a1 to {last}")
            written = name if isinstance(name, str) else square_name((row, col))
            raise InputError(
                f"{written} is off the board: "
                f"rows run from 0 to {self.rows - 1}, and columns from 0 to {self.cols - 1}"
            )
        return row, col

    def _locate_in_box(self, name: SquareLike) -> Name:
        cell = _parse_triple(name)
        if cell is None:
            raise InputError(f"{quoted(name)} is not a square of a box: write LAYER,ROW,COL, each from 0")
        if not self._is_cell(cell):
            last = square_name([side - 1 for side in self._cells.shape])
            raise InputError(f"{square_name(cell)} is outside the box, which runs from 0,0,0 to {last}")
        return cell

    def _is_cell(self, place: tuple[int, ...]) -> bool:
        sides = self._cells.shape
        return len(place) == len(sides) and min(place) >= 0 and all(map(operator.lt, place, sides))

    def _changed(self, squares: Iterable[SquareLike], value: bool) -> Board:
        cells = self._cells.copy()
        for square in squares:
            cells[self.locate(square)] = value
        return Board(cells)

    @cached_property
    def _size(self) -> int:
        return int(np.count_nonzero(self._cells))

    def __len__(self) -> int:
        return self._size

    def __iter__(self) -> Iterator[Name]:
        for line in np.ndindex(self._cells.shape[:-1]):
            for col in np.flatnonzero(self._cells[line]).tolist():
                yield *line, col

    def __contains__(self, square: Name) -> bool:
        place = tuple(square)
        return self._is_cell(place) and bool(self._cells[place])

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Board):
            return False
        return self is other or np.array_equal(self._cells, other._cells)

    def __hash__(self) -> int:
        return hash((self._cells.shape, np.packbits(self._cells).tobytes()))

    def __repr__(self) -> str:
        return f"<Board {self.outline}, {counted(len(self), 'square')}>"


def squares_of(cells: Array, cols: int) -> tuple[Square, ...]:
    """Squares from their cell numbers, `row * cols + col`."""
    return tuples_of(np.divmod(cells, cols))


def tuples_of(axes: Iterable[Array]) -> tuple[Any, ...]:
    """A tuple of integers for each place along these arrays."""
    lists = [_integers(axis) for axis in axes]
    with collector_paused(len(lists[0])):
        return tuple(zip(*lists, strict=True))


def _integers(values: Array) -> list[int]:
    """Where many are equal they share one object, which is quicker to make and to free."""
    if len(values) > _MANY_SQUARES and 0 <= values.min() <= values.max() < len(values) // 2:
        values = np.arange(values.max() + 1).astype(object)[values]
    return values.tolist()  # type: ignore[no-any-return]


def _parse_square(name: Any, rows: int) -> Square:
    square = _parse_text(name, rows) if isinstance(name, str) else _parse_pair(name)
    if square is None:
        raise InputError(
            f"{quoted(name)} is not a square: write ROW,COL from 0 at the top left, or a chess name such as a1"
        )
    return square


def _parse_pair(pair: Any) -> Square | None:
    try:
        row, col = pair
        if isinstance(row, bool) or isinstance(col, bool):
            return None
        return operator.index(row), operator.index(col)
    except (TypeError, ValueError):
        return None


def _parse_triple(name: Any) -> tuple[int, ...] | None:
    if isinstance(name, str):
        found = _LAYER_ROW_AND_COLUMN.fullmatch(name)
        return None if found is None else tuple(map(int, found.groups()))
    try:
        layer, row, col = name
    except (TypeError, ValueError):
        return None
    if not all(map(is_whole_number, (layer, row, col))):
        return None
    return int(layer), int(row), int(col)


def _parse_text(text: str, rows: int) -> Square | None:
    if found := _ROW_AND_COLUMN.fullmatch(text):
        return int(found[1]), int(found[2])
    if found := _CHESS_NAME.fullmatch(text.strip(_AROUND_A_NAME)):
        return rows - int(found[2]), column_of(found[1].lower())
    return None


# Chess names. Files run from a to z and on from aa, as a spreadsheet's columns do. Ranks count from the bottom.


def is_chess_name(written: object) -> bool:
    return isinstance(written, str) and _CHESS_NAME.fullmatch(written.strip(_AROUND_A_NAME)) is not None


def chess_name(square: Square, rows: int) -> str:
    row, col = square
    return f"{file_of(col)}{rows - row}"


def file_of(col: int) -> str:
    letters = ""
    while col >= 0:
        col, last = divmod(col, len(ascii_lowercase))
        letters = ascii_lowercase[last] + letters
        col -= 1
    return letters


def column_of(file: str) -> int:
    number = 0
    for letter in file:
        number = len(ascii_lowercase) * number + ascii_lowercase.index(letter) + 1
    return number - 1
