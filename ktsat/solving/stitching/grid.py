"""The move graph as a padded grid, and the links that a cover lays on it.

A node is an index into the padded grid. Nodes 0 and 1 are padding, and stand for no node and for the hub.
`links[2 * node]` and `links[2 * node + 1]` are the nodes that it is joined to; the first fills first.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from ktsat.core.board import Array
from ktsat.core.legacy import margins
from ktsat.core.problem import Problem
from ktsat.solving.jit import helper

NONE, HUB = 0, 1
HOLE, SQUARE, PAST_SEAM = 0, 1, 2


class Grid(NamedTuple):
    kinds: Array
    offsets: Array
    width: int
    rows: int
    cols: int
    top: int
    left: int
    fixed_start: int
    fixed_end: int


def padded_shape(problem: Problem) -> tuple[int, int, int, int]:
    """Height, width, and the top and left margins. Without a seam, one margin serves two rows."""
    down, right = margins(problem)
    width = problem.board.cols + (2 if problem.wrap else 1) * max(right, 1)
    return problem.board.rows + 2 * (down + 1), width, down + 1, max(right, 1)


def grid_of(problem: Problem) -> Grid:
    board = problem.board
    height, width, top, left = padded_shape(problem)
    kinds = np.zeros((height, width), dtype=np.uint8)
    if problem.wrap:
        kinds[slice(None) if problem.wrap == "torus" else slice(top, top + board.rows)] = PAST_SEAM
    kinds[top : top + board.rows, left : left + board.cols] = board.cells
    offsets = np.array(sorted(r * width + c for r, c in problem.offsets), dtype=np.int64)
    # A closed tour with a given last move is an open tour between its two squares.
    ends = (problem.start, problem.end) if problem.end or not problem.closed else (None, None)
    start, end = ((each[0] + top) * width + each[1] + left if each else NONE for each in ends)
    return Grid(kinds.ravel(), offsets, width, board.rows, board.cols, top, left, start, end)


@helper
def cell_of(grid: Grid, node: Any) -> Any:
    row = node // grid.width
    return (row - grid.top) * grid.cols + node - row * grid.width - grid.left


@helper
def colour(grid: Grid, node: Any) -> Any:
    return (node // grid.width + node % grid.width) % 2


def node_of(grid: Grid, cell: Any) -> Any:
    return (cell // grid.cols + grid.top) * grid.width + cell % grid.cols + grid.left


@helper
def neighbour(grid: Grid, node: int, direction: int) -> int:
    other: int = node + grid.offsets[direction]
    kind = grid.kinds[other]
    if kind == PAST_SEAM:
        row = (other // grid.width - grid.top) % grid.rows
        other = (row + grid.top) * grid.width + (other % grid.width - grid.left) % grid.cols + grid.left
        kind = grid.kinds[other]
    return other if kind == SQUARE else NONE


@helper
def is_linked(links: Array, a: int, b: int) -> bool:
    return (links[2 * a] == b) | (links[2 * a + 1] == b)  # type: ignore[no-any-return]


@helper
def link(links: Array, a: int, b: int) -> None:
    links[2 * a + (links[2 * a] != NONE)] = b
    links[2 * b + (links[2 * b] != NONE)] = a


@helper
def unlink(links: Array, a: int, b: int) -> None:
    links[2 * a] += links[2 * a + 1] - b
    links[2 * a + 1] = NONE
    links[2 * b] += links[2 * b + 1] - a
    links[2 * b + 1] = NONE


@helper
def onward(links: Array, previous: int, node: int) -> int:
    """The link of `node` that does not lead back."""
    return links[2 * node] - previous + links[2 * node + 1]  # type: ignore[no-any-return]
