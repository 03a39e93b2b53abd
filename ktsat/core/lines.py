"""The rows and the columns of a board, and what a tour's steps add up to along them."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ktsat.core.board import Array
from ktsat.core.errors import InputError
from ktsat.core.graph import MoveGraph

ROWS, COLUMNS = 0, 1
_SLICE = 1 << 16  # Nodes at a time, so that a huge board needs no huge arrays.


class Lines:
    """Those rows of a graph that have nodes, or those columns. They are known by their index among these."""

    def __init__(self, graph: MoveGraph, axis: int) -> None:
        self.graph, self.axis = graph, axis
        self.noun = "row" if axis == ROWS else "column"
        self.total = graph.size * (graph.size + 1) // 2  # Of all the steps of a full tour.
        lengths = np.zeros(0, dtype=np.int64)
        for nodes in self.slices():
            counts = np.bincount(_places(graph, nodes)[axis], minlength=len(lengths))
            counts[: len(lengths)] += lengths
            lengths = counts
        self.places = np.flatnonzero(lengths)  # The row or column of the board that each line is.
        self.lengths = lengths[self.places]  # How many nodes each has.
        self._index_at = np.cumsum(lengths > 0) - 1

    def __len__(self) -> int:
        return len(self.places)

    def slices(self) -> Iterator[Array]:
        """All the nodes of the graph, some at a time."""
        for first in range(0, self.graph.span, _SLICE):
            yield first + np.flatnonzero(self.graph.present[first : first + _SLICE])

    def of(self, nodes: Array) -> Array:
        """The line of each node."""
        return np.asarray(self._index_at[_places(self.graph, nodes)[self.axis]])

    def step_sums(self, order: Array) -> Array:
        """For each line, the sum of the steps, counted from 1, at which this order visits it."""
        sums = np.zeros(len(self), dtype=np.int64)
        for first in range(0, len(order), _SLICE):
            nodes = order[first : first + _SLICE]
            np.add.at(sums, self.of(nodes), first + 1 + np.arange(len(nodes)))
        return sums

    def label(self, line: int) -> str:
        """A line as it stands in a message: "row 3"."""
        return f"{self.noun} {self.places[line]}"


def _places(graph: MoveGraph, nodes: Array) -> tuple[Array, Array]:
    places = graph.places(nodes)
    if places is None:
        raise InputError("this graph has no rows and columns to add up: drop --magic")
    return places


def rows_and_columns(graph: MoveGraph) -> tuple[Lines, Lines]:
    return Lines(graph, ROWS), Lines(graph, COLUMNS)


def magic_in_words(graph: MoveGraph, order: Array, opening: str = "It is") -> str | None:
    """A sentence that gives the sums, if the steps along this order have one in all rows and one in all columns."""
    if _two_rows_differ(graph, order):
        return None
    rows = Lines(graph, ROWS)
    row_sum = _common_sum(rows, order)
    if row_sum is None:
        return None
    columns = Lines(graph, COLUMNS)
    column_sum = _common_sum(columns, order)
    if column_sum is None:
        return None
    if row_sum != column_sum:
        return f"{opening} semi-magic: every row adds up to {row_sum:,}, and every column to {column_sum:,}."
    if _diagonal_sums(rows, columns, order) == {row_sum}:
        return f"{opening} fully magic: every row, every column and both diagonals add up to {row_sum:,}."
    return f"{opening} semi-magic: every row and every column adds up to {row_sum:,}."


def _two_rows_differ(graph: MoveGraph, order: Array) -> bool:
    """A quick way to tell most tours from magic ones: compare the rows in which the tour begins and ends."""
    rows = _places(graph, order)[ROWS]
    first, last = (np.flatnonzero(rows == row) + 1 for row in (rows[0], rows[-1]))
    return bool(first.sum() != last.sum())


def _common_sum(lines: Lines, order: Array) -> int | None:
    sums = lines.step_sums(order)
    return int(sums[0]) if (sums == sums[0]).all() else None


def _diagonal_sums(rows: Lines, columns: Lines, order: Array) -> set[int]:
    """Those of a board with as many rows as columns."""
    row, column, steps = rows.of(order), columns.of(order), np.arange(1, len(order) + 1)
    return {int(steps[row == column].sum()), int(steps[row + column == len(rows) - 1].sum())}
