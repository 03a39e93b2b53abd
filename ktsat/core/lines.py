"""The rows and the columns of a board, the pillars of a box, and what a tour's steps add up to along them."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator

import numpy as np

from ktsat.core.board import Array
from ktsat.core.graph import MoveGraph
from ktsat.core.leaper_graph import LeaperGraph
from ktsat.core.words import listed
from ktsat.runtime.errors import InputError

# The axis along which each kind of line runs. A pillar has one square in each layer.
ROWS, COLUMNS, PILLARS = -1, -2, -3
_NOUNS = {ROWS: "row", COLUMNS: "column", PILLARS: "pillar"}
_SLICE = 1 << 16  # Nodes at a time, so that a huge board needs no huge arrays.


class Lines:
    """The lines along one axis that have nodes. They are known by their index among these."""

    def __init__(self, graph: MoveGraph, axis: int) -> None:
        self.graph, self.axis, self.noun = graph, axis, _NOUNS[axis]
        self.total = graph.size * (graph.size + 1) // 2  # Of all the steps of a full tour.
        cells = with_lines(graph).board.cells
        self._side, self._stride = cells.shape[axis], math.prod(cells.shape[axis:][1:])
        lengths = cells.sum(axis=axis)
        self._shape = lengths.shape
        self.places = np.flatnonzero(lengths)  # Each line's index among all along this axis.
        self.lengths = lengths.ravel()[self.places]  # How many nodes each has.
        self._index_at = np.cumsum(lengths > 0) - 1

    def __len__(self) -> int:
        return len(self.places)

    def slices(self) -> Iterator[Array]:
        """All the nodes of the graph, some at a time."""
        for first in range(0, self.graph.span, _SLICE):
            yield first + np.flatnonzero(self.graph.present[first : first + _SLICE])

    def of(self, nodes: Array) -> Array:
        """The line of each node."""
        before = nodes // (self._side * self._stride)
        return np.asarray(self._index_at[before * self._stride + nodes % self._stride])

    def step_sums(self, order: Array) -> Array:
        """For each line, the sum of the steps, counted from 1, at which this order visits it."""
        sums = np.zeros(len(self), dtype=np.int64)
        for first in range(0, len(order), _SLICE):
            nodes = order[first : first + _SLICE]
            np.add.at(sums, self.of(nodes), first + 1 + np.arange(len(nodes)))
        return sums

    def label(self, line: int) -> str:
        """A line as it stands in a message: "row 3", or "row 3 of layer 0"."""
        if len(self._shape) == 1:
            return f"{self.noun} {self.places[line]}"
        first, second = divmod(int(self.places[line]), self._shape[1])
        if self.axis == PILLARS:
            return f"the pillar at row {first} and column {second}"
        return f"{self.noun} {second} of layer {first}"


def with_lines(graph: MoveGraph) -> LeaperGraph:
    """The graph, if its nodes stand in lines."""
    if not isinstance(graph, LeaperGraph):
        raise InputError("a graph has no rows and columns for magic sums: drop --magic")
    return graph


def all_lines(graph: MoveGraph) -> Iterator[Lines]:
    """The rows, the columns, and in a box the pillars."""
    for axis in (ROWS, COLUMNS, PILLARS)[: with_lines(graph).board.cells.ndim]:
        yield Lines(graph, axis)


def magic_in_words(graph: MoveGraph, order: Array, opening: str = "It is") -> str | None:
    """A sentence that gives the sums, if the steps along this order have one in all lines of each axis."""
    if not isinstance(graph, LeaperGraph) or _two_rows_differ(graph, order):
        return None
    sums = {}
    for lines in all_lines(graph):
        step_sums = lines.step_sums(order)
        if (step_sums != step_sums[0]).any():
            return None
        sums[f"every {lines.noun}"] = int(step_sums[0])
    (rows, row_sum), *others = sums.items()
    if len(set(sums.values())) > 1:
        *middle, last = (f"{lines} to {total:,}" for lines, total in others)
        parts = [f"{rows} adds up to {row_sum:,}", *middle, f"and {last}"]
        return f"{opening} semi-magic: {', '.join(parts)}."
    if _diagonal_sums(graph, order) == {row_sum}:
        diagonals = "both diagonals" if len(sums) == 2 else "all four diagonals through the middle"
        return f"{opening} fully magic: {listed([*sums, diagonals])} add up to {row_sum:,}."
    return f"{opening} semi-magic: {listed(sums)} adds up to {row_sum:,}."


def _two_rows_differ(graph: LeaperGraph, order: Array) -> bool:
    """A quick way to tell most tours from magic ones: compare the rows in which the tour begins and ends."""
    rows = order // graph.cols
    first, last = (np.flatnonzero(rows == row) + 1 for row in (rows[0], rows[-1]))
    return bool(first.sum() != last.sum())


def _diagonal_sums(graph: LeaperGraph, order: Array) -> set[int]:
    """From corner to corner. Rows, columns and layers without squares do not count."""
    first, *others = (np.unique(along, return_inverse=True)[1] for along in graph.coordinates(order).T)
    if any(along.max() != first.max() for along in others):
        return set()
    sums = set()
    for ways in itertools.product(*((along, along.max() - along) for along in others)):
        on_it = np.all([first == along for along in ways], axis=0)
        sums.add(int((np.flatnonzero(on_it) + 1).sum()))
    return sums
