"""The move graph as kernels see it. No other kernel knows the arithmetic of a grid.

Kernels know a node by its *slot*, an index into their arrays. Slot 0 stands for no node, and slot 1 for
the hub. A grid gets a margin, so that a move is one addition and never leaves the array:

    0 1 . . .
    . . . . .        # a square      . margin, or a hole
    . # # # #
    . # # . #        Without a seam, one margin serves both the row after it and the row before.
    . . . . .        Across a seam, the margin is marked PAST_SEAM.

A box is such a grid too. Its layers lie one below another, with rows of margin between them, and with whole
layers of margin before the first and after the last.

Any other graph lists its moves. Its nodes stand in one row, after the two special slots.

laying_out.py makes these arrays. A move that the question asks to avoid leads to NONE. One that it asks to use is
a link that no kernel may drop. Both are looked up in a sorted list, but only at slots of the kind RULED, so
other slots pay nothing for them.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from ktsat.core.board import Array
from ktsat.core.graph import MoveGraph
from ktsat.solving.jit import helper, inlined_helper, random_below

NONE, HUB = 0, 1
HOLE, SQUARE, PAST_SEAM, RULED = 0, 1, 2, 3  # The kinds of slot. RULED is a square with an asked move.
AVOIDED, USED = 0, 1  # What is asked of a move.
FLAT = 0  # As a pitch.

_SLOT_BITS = 31


class KernelGraph(NamedTuple):
    """Both forms are one type, so that each kernel is compiled once."""

    kinds: Array  # For each slot, its kind.
    moves: Array  # On a grid, what each direction adds to a slot. Otherwise, every slot's neighbours in turn.
    starts: Array  # Where each slot's neighbours begin in `moves`. A grid leaves it empty.
    is_grid: bool
    joins_rows: bool
    joins_cols: bool
    twists: bool  # Whether the seam between the last column and the first turns the rows upside down.
    is_striped: bool  # Whether `colour` goes by rows, so that a piece like the camel changes colour too.
    width: int  # Slots a row, margins included.
    rows: int  # In a box, those of one layer.
    cols: int
    top: int  # The margins.
    left: int
    pitch: int  # In a box, the rows from one layer to the next. Otherwise FLAT.
    leap: int  # About how long a move is.
    # A scan of all slots may leave out the first, or the last, so many directions, and still see each move.
    spare_directions: int
    fixed_start: int  # The slots that must stay linked to the hub, or NONE.
    fixed_end: int
    asked: Array  # The `move_key` of each move that is avoided or used, in rising order.


# Slots and nodes


def slot_of(graph: KernelGraph, node: Any) -> Any:
    """The slot of one node, or of each in an array."""
    row = node // graph.cols
    if graph.pitch != FLAT:
        row = row + row // graph.rows * (graph.pitch - graph.rows)
    return (row + graph.top) * graph.width + node % graph.cols + graph.left


@helper
def node_in(graph: KernelGraph, slot: Any) -> Any:
    """The node in one slot, or in each of an array. For the hub it is negative."""
    row = slot // graph.width
    col = slot - row * graph.width
    row = row - graph.top
    if graph.pitch != FLAT:
        row = row - row // graph.pitch * (graph.pitch - graph.rows)
    return row * graph.cols + col - graph.left


def colours(graph: KernelGraph, moves: MoveGraph, slots: Array) -> Array:
    """0 or 1 for each slot, in either form. `moves` is what the graph was made from."""
    if graph.is_grid:
        return np.asarray(colour(graph, slots))
    return np.asarray(moves.colour(node_in(graph, slots)))


# Moves


@inlined_helper
def degree(graph: KernelGraph, slot: int) -> int:
    """How many directions lead out of the slot. On a grid, some may lead to NONE."""
    if graph.is_grid:
        return len(graph.moves)
    return graph.starts[slot + 1] - graph.starts[slot]  # type: ignore[no-any-return]


@inlined_helper
def neighbour(graph: KernelGraph, slot: int, direction: int) -> int:
    """Where a direction below `degree` leads: to another square's slot, or to NONE.

    On a twisted board of few columns, two directions may lead to one slot.
    """
    other: int = (
        slot + graph.moves[direction] if graph.is_grid else graph.moves[graph.starts[slot] + direction]
    )
    kind = graph.kinds[other]
    if kind <= SQUARE:  # A hole or a square. Taken together, the processor need not guess which.
        return other if kind == SQUARE else NONE
    if kind == PAST_SEAM:
        row = (other // graph.width - graph.top) % graph.rows
        col = other % graph.width - graph.left
        if graph.twists and col // graph.cols % 2 == 1:
            row = graph.rows - 1 - row
        other = (row + graph.top) * graph.width + col % graph.cols + graph.left
        kind = HOLE if other == slot else graph.kinds[other]
    if kind == SQUARE or (kind == RULED and not is_asked(graph.asked, slot, other, AVOIDED)):
        return other
    return NONE


@inlined_helper
def must_stay(graph: KernelGraph, a: int, b: int) -> bool:
    """Whether the link between two slots is a move that the question asks to use."""
    return graph.kinds[a] == RULED and is_asked(graph.asked, a, b, USED)


@helper
def is_asked(asked: Array, a: int, b: int, what: int) -> bool:
    """Whether the move is AVOIDED, or whether it is USED, by a binary search."""
    key = move_key(min(a, b), max(a, b), what)
    low, high = 0, len(asked) - 1
    while low < high:
        middle = (low + high) // 2
        if asked[middle] < key:
            low = middle + 1
        else:
            high = middle
    return asked[low] == key  # type: ignore[no-any-return]


@helper
def move_key(lower: Any, higher: Any, what: int) -> Any:
    """One number for a move and what is asked of it. It takes slots or arrays of them."""
    return 2 * ((lower << _SLOT_BITS) + higher) + what


@inlined_helper
def is_square(graph: KernelGraph, slot: int) -> bool:
    kind = graph.kinds[slot]
    return kind == SQUARE or kind == RULED  # type: ignore[no-any-return]


@helper
def wander(graph: KernelGraph, random: Array, slot: int, tries: int) -> int:
    """Where a random walk ends. A try that leads nowhere stays put."""
    for _ in range(tries):
        other = neighbour(graph, slot, random_below(random, degree(graph, slot)))
        if other != NONE:
            slot = other
    return slot


# Places, which only a grid has


@helper
def colour(graph: KernelGraph, slot: Any) -> Any:
    """0 or 1, as on a chessboard that takes in the margins, or else row by row."""
    if graph.is_striped:
        return slot // graph.width % 2
    return (slot // graph.width + slot % graph.width) % 2


@helper
def distance(graph: KernelGraph, a: int, b: int) -> int:
    """About twice the straight distance, and no less than twice the tiers between. It ignores seams."""
    row_a, row_b = a // graph.width - graph.top, b // graph.width - graph.top
    deep = 0
    if graph.pitch != FLAT:
        deep = abs(row_a // graph.pitch - row_b // graph.pitch)
        row_a, row_b = row_a % graph.pitch, row_b % graph.pitch
    down = abs(row_a - row_b)
    right = abs(a % graph.width - b % graph.width)
    return deep + down + right + max(deep, down, right)


@helper
def tier(graph: KernelGraph) -> int:
    """The slots of a row; or in a box, of a layer."""
    return graph.width * max(graph.pitch, 1)


@helper
def place(graph: KernelGraph, slot: int) -> tuple[int, int]:
    """The slot's row and column on a board of one layer."""
    return slot // graph.width - graph.top, slot % graph.width - graph.left


@helper
def slot_at(graph: KernelGraph, row: int, col: int) -> int:
    """The slot of the cell at a place, which may lie past a seam. Off the board it is NONE."""
    if graph.joins_rows:
        row %= graph.rows
    if graph.twists and col // graph.cols % 2 == 1:
        row = graph.rows - 1 - row
    if graph.joins_cols:
        col %= graph.cols
    if 0 <= row < graph.rows and 0 <= col < graph.cols:
        return (row + graph.top) * graph.width + col + graph.left
    return NONE
