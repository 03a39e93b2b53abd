"""Functions of a Problem that MoveGraph and Instance replace. This file goes with its last caller."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

import numpy as np

from ktsat.core.board import Array, Board, Square, squares_of
from ktsat.core.budget import Budget
from ktsat.core.grid_graph import GridGraph
from ktsat.core.instance import Instance
from ktsat.core.memory import need_memory
from ktsat.core.problem import Problem, fixed_steps
from ktsat.core.symmetry import Motion, motions
from ktsat.core.tour import Tour

if TYPE_CHECKING:
    import networkx as nx

_BYTES_PER_NETWORKX_MOVE = 200
_PIECE = 4096  # Cells whose tables of moves stay in the cache.


def networkx_graph(problem: Problem, budget: Budget) -> nx.Graph:
    import networkx as nx

    size = len(problem.board) * len(problem.offsets) * _BYTES_PER_NETWORKX_MOVE
    need_memory(size, "A NetworkX graph of this board", "ktsat.solve does without one.")
    cells, cols = np.flatnonzero(problem.board.cells), problem.board.cols
    graph = nx.Graph()
    for first in range(0, len(cells), 4096):
        budget.report("building the move graph", first, 2 * len(cells))
        graph.add_nodes_from(squares_of(cells[first : first + 4096], cols))
    for first in range(0, len(cells), 4096):
        budget.report("building the move graph", len(cells) + first, 2 * len(cells))
        tails, heads = moves_from(problem, cells[first : first + 4096])
        forward = tails < heads
        graph.add_edges_from(
            zip(squares_of(tails[forward], cols), squares_of(heads[forward], cols), strict=True)
        )
    return graph


def landings(problem: Problem, cells: Array) -> Array:
    """A row for each cell and a column for each offset: the square that it leads to, or -1."""
    board = problem.board
    offsets = np.array(problem.offsets, dtype=np.int32).reshape(-1, 2)
    row, col = np.divmod(cells.astype(np.int32), board.cols)
    rows, cols = row[:, None] + offsets[:, 0], col[:, None] + offsets[:, 1]
    if problem.wrap == "torus":
        rows %= board.rows
    if problem.wrap:
        cols %= board.cols
    inside = (rows >= 0) & (rows < board.rows) & (cols >= 0) & (cols < board.cols)
    targets = (rows * board.cols + cols) * inside
    return np.where(inside & board.cells.ravel()[targets], targets, -1)


def moves_from(problem: Problem, cells: Array) -> tuple[Array, Array]:
    """The two ends of every move that starts at one of these cells."""
    tails, heads = [], []
    for first in range(0, max(1, len(cells)), _PIECE):
        table = landings(problem, piece := cells[first : first + _PIECE])
        tails.append(np.repeat(piece, np.count_nonzero(table >= 0, axis=1)))
        heads.append(table[table >= 0])
    return np.concatenate(tails), np.concatenate(heads)


def adjacency(problem: Problem) -> tuple[Array, list[list[int]]]:
    """The squares' cells in reading order, and for each the indices of its neighbours among them."""
    cells = np.flatnonzero(problem.board.cells)
    table = landings(problem, cells)
    indices = np.where(table >= 0, np.searchsorted(cells, table), -1)
    return cells, [[index for index in row if index >= 0] for row in indices.tolist()]


def margins(problem: Problem) -> tuple[int, int]:
    """How many rows, and how many columns, a move can span."""
    offsets = problem.offsets or ((0, 0),)
    return max(abs(r) for r, _ in offsets), max(abs(c) for _, c in offsets)


def shifted(problem: Problem, values: Array) -> Iterator[Array]:
    """For each offset, the grid of the values that lie one such move away. Off the board they are 0."""
    down, right = margins(problem)
    rows, cols = values.shape
    padded = np.zeros((rows + 2 * down, cols + 2 * right), dtype=values.dtype)
    padded[down : down + rows, right : right + cols] = values
    if problem.wrap and right:
        padded[:, :right], padded[:, -right:] = padded[:, cols : cols + right], padded[:, right : 2 * right]
    if problem.wrap == "torus" and down:
        padded[:down], padded[-down:] = padded[rows : rows + down], padded[down : 2 * down]
    for r, c in problem.offsets:
        yield padded[down + r : down + r + rows, right + c : right + c + cols]


def neighbours_among(problem: Problem, chosen: Array) -> Array:
    """For each cell, how many of the chosen cells lie one move away."""
    total = np.zeros(chosen.shape, dtype=np.uint8)
    for each in shifted(problem, chosen.view(np.uint8)):
        total += each
    return total


def changes_colour(problem: Problem) -> bool:
    """Whether every move joins a light square to a dark one, judged by the piece and the seams alone."""
    board = problem.board
    odd_seam = (problem.wrap and board.cols % 2) or (problem.wrap == "torus" and board.rows % 2)
    return not odd_seam and all((r + c) % 2 for r, c in problem.offsets)


def colour_counts(problem: Problem) -> tuple[int, int]:
    """How many squares have an even `row + col`, and how many an odd one."""
    cells = problem.board.cells
    even = int(np.count_nonzero(cells[::2, ::2]) + np.count_nonzero(cells[1::2, 1::2]))
    return even, len(problem.board) - even


def around(problem: Problem, seeds: Array, size: int) -> Array:
    """The seeds and the squares nearest to them by moves, at least `size` in all if there are so many."""
    if 2 * size >= len(problem.board):
        return np.flatnonzero(problem.board.cells)
    seen = np.zeros(problem.board.cells.size, dtype=bool)
    layers = [np.unique(seeds)]
    while len(layers[-1]) and (size := size - len(layers[-1])) > 0:
        seen[layers[-1]] = True
        _, heads = moves_from(problem, layers[-1])
        layers.append(np.unique(heads[~seen[heads]]))
    return np.sort(np.concatenate(layers))


def is_within_reach(problem: Problem, source: int, target: int, moves: int) -> bool:
    """Whether so many moves can lead from one cell to the other. A search that grows too large says yes."""
    seen, layer = {source}, np.array([source])
    for _ in range(moves):
        if target in seen or len(seen) > 200_000:
            return True
        fresh = set(moves_from(problem, layer)[1].tolist()) - seen
        seen |= fresh
        layer = np.fromiter(fresh, np.int64, len(fresh))
    return target in seen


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


def problem_of(instance: Instance) -> Problem:
    graph = instance.graph
    assert isinstance(graph, GridGraph)
    start, end = (None if each is None else graph.name(each) for each in (instance.start, instance.end))
    rules = {rule.keyword: rule.value for rule in instance.rules}
    return Problem(
        graph.board,
        piece=graph.piece,
        wrap=graph.wrap,
        closed=instance.closed,
        start=start,
        end=end,
        goal=instance.goal,
        **rules,
    )


def symmetries(board: Board, wrap: str | None = None) -> list[Motion]:
    return motions(board, wrap == "torus", wrap is not None)


def end_clashes(problem: Problem) -> bool:
    return problem.instance.end_clashes()


def moves_of(problem: Problem, cells: Array) -> tuple[Array, Array]:
    return problem.instance.moves_along(cells)
