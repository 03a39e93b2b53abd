"""A tour: squares in the order of their visits."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, overload

import numpy as np

from ktsat.core.board import Array, Square, squares_of
from ktsat.core.display import Drawable
from ktsat.core.problem import Problem, describe, fixed_steps

if TYPE_CHECKING:
    import networkx as nx

CHUNK = 1 << 16  # Long tours are handled in pieces that stay in the cache and take little memory.


class Tour(Drawable, Sequence[Square]):
    """An immutable sequence of `(row, col)`. ktsat makes these; `ktsat.check` judges anyone else's."""

    def __init__(self, problem: Problem, cells: Array) -> None:
        self.problem = problem
        self.cells = np.asarray(cells, dtype=np.int32)  # Each is row * cols + col.
        self.cells.flags.writeable = False

    @property
    def closed(self) -> bool:
        """Whether the last square is a move from the first, asked for or not."""
        return len(self) > 2 and self[0] in self.problem.neighbours(self[-1])

    def to_numpy(self) -> Array:
        """The squares in order, as an array of shape `(squares, 2)`."""
        return np.stack(np.divmod(self.cells, self.problem.board.cols), axis=1)

    def to_grid(self) -> Array:
        """The step of each square, from 1, in the shape of the board. Holes are 0."""
        grid = np.zeros(self.problem.board.cells.size, dtype=np.int32)
        for first in range(0, len(self), CHUNK):
            cells = self.cells[first : first + CHUNK]
            grid[cells] = np.arange(first + 1, first + 1 + len(cells))
        return grid.reshape(self.problem.board.cells.shape)

    def to_networkx(self) -> nx.DiGraph:
        """The moves as a directed path or cycle. Each node has its `step`."""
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
    def __getitem__(self, index: int) -> Square: ...
    @overload
    def __getitem__(self, index: slice) -> list[Square]: ...
    def __getitem__(self, index: int | slice) -> Square | list[Square]:
        if isinstance(index, slice):
            return list(squares_of(self.cells[index], self.problem.board.cols))
        return divmod(int(self.cells[index]), self.problem.board.cols)

    def __iter__(self) -> Iterator[Square]:
        for first in range(0, len(self), CHUNK):
            yield from self[first : first + CHUNK]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Tour) and np.array_equal(self.to_numpy(), other.to_numpy())

    def __hash__(self) -> int:
        return hash(self.to_numpy().tobytes())

    def __repr__(self) -> str:
        return f"<Tour: {describe(self.problem)}>"


def tour_through(problem: Problem, squares: Iterable[Square]) -> Tour:
    cols = problem.board.cols
    return Tour(problem, np.array([row * cols + col for row, col in squares], dtype=np.int32))


def cells_along(cells: Array, edges: Iterable[tuple[int, int]]) -> Array:
    """The cells in the order of a circuit over their indices. One index past them is the hub."""
    beside: dict[int, list[int]] = {}
    for a, b in edges:
        beside.setdefault(a, []).append(b)
        beside.setdefault(b, []).append(a)
    has_hub = len(cells) in beside
    order = [len(cells) if has_hub else 0]
    order.append(beside[order[0]][0])
    while len(order) < len(beside):
        order.append(sum(beside[order[-1]]) - order[-2])
    return np.asarray(cells[order[has_hub:]])


def renumbered(problem: Problem, cells: Array) -> Tour | None:
    """The same moves, numbered so as to fit the problem's ends and clues, if some numbering does."""
    given = fixed_steps(problem)
    last = len(problem.board) if problem.end else 0  # A partial tour's end is its own last step.
    steps = np.array(
        [-1 if (step, square) == (last, problem.end) else step - 1 for step, square in given], dtype=np.int64
    )
    if steps.max(initial=0) >= len(cells):
        return None
    wanted = np.array([row * problem.board.cols + col for _, (row, col) in given])
    for order in (cells, cells[::-1]):
        if problem.closed and given:
            order = np.roll(order, steps[0] - np.argmax(order == wanted[0]))
        if np.array_equal(order[steps], wanted):
            return Tour(problem, order)
    return None


def offset_indices(problem: Problem, cells: Array) -> Array:
    """For each step along `cells`, which of `problem.offsets` it takes, or -1 if it is no move."""
    rows, cols = problem.board.rows, problem.board.cols
    row = cells // cols
    down, right = np.diff(row), np.diff(cells - row * cols)
    if problem.wrap == "torus":
        down = (down + rows // 2) % rows - rows // 2
    if problem.wrap:
        right = (right + cols // 2) % cols - cols // 2
    # Distinct shifts have distinct keys, as a shift to the right is less than `cols` either way.
    keys = down * (2 * cols) + right
    indices = np.zeros(len(keys), dtype=np.int8)
    for index, (r, c) in enumerate(problem.offsets, 1):
        indices += (keys == r * 2 * cols + c).view(np.int8) * np.int8(index)
    return indices - 1
