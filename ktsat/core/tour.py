"""A tour: squares in the order of their visits."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, overload

import numpy as np

from ktsat.core.board import Array, Board, Name
from ktsat.core.display import Drawable
from ktsat.core.problem import Problem, describe
from ktsat.runtime.errors import InputError

if TYPE_CHECKING:
    import networkx as nx

CHUNK = 1 << 16  # Long tours are handled in pieces that stay in the cache and take little memory.
_HASHED = 10_000  # Squares.


class Tour(Drawable, Sequence[Name]):
    """An immutable sequence of squares: `(row, col)`, `(layer, row, col)` in a box, or a graph's own nodes.

    ktsat makes these. One made by hand is only a claim: it is verified when it is printed, drawn or saved,
    and `ktsat.check` judges it.

    Args:
        problem: The question that it answers.
        cells: The squares in order, each as its index among the cells, which on a flat board is
            `row * cols + col`. On a graph, each is its place among the nodes, from 0.
    """

    def __init__(self, problem: Problem, cells: Array) -> None:
        self._hold(problem, np.array(cells, dtype=np.int32))  # A copy, as the caller may write to its own.

    @classmethod
    def _without_a_copy(cls, problem: Problem, cells: Array) -> Tour:
        """For an array of ktsat's own that nothing writes to again. It may take gigabytes."""
        tour = cls.__new__(cls)
        tour._hold(problem, np.asarray(cells, dtype=np.int32))
        return tour

    def _hold(self, problem: Problem, cells: Array) -> None:
        self._problem = problem
        self._cells = cells
        self._cells.flags.writeable = False
        self._seal = False  # Only verifier/gate.py sets this.

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A copy of a read-only array can be written to."""
        vars(self).update(state)
        self._cells.flags.writeable = False

    @property
    def problem(self) -> Problem:
        return self._problem

    @property
    def cells(self) -> Array:
        """The squares in order, as nodes of the problem's move graph."""
        return self._cells

    @property
    def checked(self) -> bool:
        """Whether the verifier has passed it."""
        return self._seal

    @property
    def closed(self) -> bool:
        """Whether the last square is a move from the first, asked for or not."""
        return self.problem.instance.closes(self.cells)

    def to_numpy(self) -> Array:
        """The squares in order.

        Returns:
            An array of shape `(squares, 2)`, or `(squares, 3)` for a box. For a graph, an array of its nodes.
        """
        return self.problem.graph.as_array(self.cells)

    def to_grid(self) -> Array:
        """The step of each square.

        Returns:
            An array in the shape of the board. Steps count from 1, and holes are 0.

        Raises:
            InputError: The board is a graph, which has no shape.
        """
        board = self.problem.board
        if not isinstance(board, Board):
            raise InputError("a tour of a graph has no grid: take its nodes with list(tour)")
        grid = np.zeros(board.cells.size, dtype=np.int32)
        for first in range(0, len(self), CHUNK):
            cells = self.cells[first : first + CHUNK]
            grid[cells] = np.arange(first + 1, first + 1 + len(cells))
        return grid.reshape(board.cells.shape)

    def to_networkx(self) -> nx.DiGraph:
        """The moves.

        Returns:
            A directed path or cycle, in which each node has its `step`.
        """
        import networkx as nx

        graph = nx.DiGraph()
        graph.add_nodes_from((square, {"step": step}) for step, square in enumerate(self, 1))
        graph.add_edges_from(nx.utils.pairwise(self, cyclic=self.problem.closed))
        return graph

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        return np.asarray(self.to_numpy(), dtype=dtype)

    def __len__(self) -> int:
        return len(self.cells)

    @overload
    def __getitem__(self, index: int) -> Name: ...
    @overload
    def __getitem__(self, index: slice) -> list[Name]: ...
    def __getitem__(self, index: int | slice) -> Name | list[Name]:
        if isinstance(index, slice):
            return list(self.problem.graph.names(self.cells[index]))
        return self.problem.graph.name(self.cells[index])

    def __iter__(self) -> Iterator[Name]:
        for first in range(0, len(self), CHUNK):
            yield from self[first : first + CHUNK]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Tour) and np.array_equal(self.to_numpy(), other.to_numpy())

    def __hash__(self) -> int:
        return hash((len(self), *self[:_HASHED]))

    def __repr__(self) -> str:
        return f"<Tour: {describe(self.problem)}>"
