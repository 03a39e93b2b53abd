"""The move graph as the hot loops see it, and the links that they choose on it. No other loop knows a grid.

They know a node by its *slot*, an index into their arrays. Slot 0 stands for no node, and slot 1 for
the hub. A grid gets a margin, so that a move is one addition and never leaves the array:

    0 1 . . .
    . . . . .        # a square      . margin, or a hole
    . # # # #
    . # # . #        Without a seam, one margin serves both the row after it and the row before.
    . . . . .        Across a seam, the margin is marked PAST_SEAM.

A box is such a grid too. Its layers lie one below another, with rows of margin between them, and with whole
layers of margin before the first and after the last.

Any other graph lists its moves. Its nodes stand in one row, after the two special slots.

slot_layout.py makes these arrays. A move that the question asks to avoid leads to NONE. One that it asks to use is
a link that no loop may drop. Both are looked up in a sorted list, but only at slots of the kind RULED, so
other slots pay nothing for them.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from ktsat.core.board import Array
from ktsat.core.graph import MoveGraph
from ktsat.runtime.budget import Budget
from ktsat.runtime.compiled import (
    Bytes,
    Column,
    Int32s,
    Int64s,
    bytes_of,
    columns,
    int32s,
    int64s,
    slices,
)
from ktsat.runtime.random_numbers import Random

NONE, HUB = 0, 1
HOLE, SQUARE, PAST_SEAM, RULED = 0, 1, 2, 3  # The kinds of slot. RULED is a square with an asked move.
AVOIDED, USED = 0, 1  # What is asked of a move.
FLAT = 0  # As a pitch.

_SLOT_BITS = 31


class SlotGraph:
    """It begins as a grid without seams, of which nothing is asked."""

    kinds: Bytes  # For each slot, its kind.
    # On a grid, what each direction adds to a slot. Otherwise, every slot's neighbours in turn.
    moves: Int64s
    starts: Int64s  # Where each slot's neighbours begin in `moves`. A grid leaves it empty.
    is_grid: bool
    joins_rows: bool
    joins_cols: bool
    twists: bool  # Whether the seam between the last column and the first turns the rows upside down.
    is_striped: bool  # Whether `colours` goes by rows, so that a piece like the camel changes colour too.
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
    asked: Int64s  # The `_move_key` of each move that is avoided or used, in rising order.

    def __init__(
        self, kinds: Array, moves: list[int], rows: int, cols: int, top: int, left: int, pitch: int
    ) -> None:
        self.kinds = bytes_of(kinds)
        self.moves = int64s(sorted(moves))
        self.starts = self.asked = int64s([])
        self.is_grid = True
        self.joins_rows = self.joins_cols = self.twists = self.is_striped = False
        self.width, self.rows, self.cols = kinds.shape[1], rows, cols
        self.top, self.left, self.pitch, self.leap = top, left, pitch, top
        self.spare_directions = len(moves) // 2  # One half of the directions undoes the other.
        self.fixed_start = self.fixed_end = NONE

    def settle(self, used: Array, avoided: Array) -> None:
        """Add moves to use and to avoid, each given as a row of two slots. The old arrays stay as they are."""
        kinds, keys = np.array(self.kinds), list(self.asked)
        for moves, what in ((used, USED), (avoided, AVOIDED)):
            kinds[moves] = RULED
            keys += [_move_key(a, b, what) for a, b in moves.tolist()]
        self.kinds, self.asked = bytes_of(kinds), int64s(sorted(keys))

    # Moves

    def degree(self, slot: int) -> int:
        """How many directions lead out of the slot. On a grid, some may lead to NONE."""
        if self.is_grid:
            return len(self.moves)
        return self.starts[slot + 1] - self.starts[slot]

    def neighbour(self, slot: int, direction: int) -> int:
        """Where a direction below `degree` leads: to another square's slot, or to NONE.

        On a twisted board of few columns, two directions may lead to one slot.
        """
        other = slot + self.moves[direction] if self.is_grid else self.moves[self.starts[slot] + direction]
        kind = self.kinds[other]
        if kind <= SQUARE:  # A hole or a square. Taken together, the processor need not guess which.
            return other * kind  # For a hole, that is NONE.
        return self._unusual_neighbour(slot, other)

    def _unusual_neighbour(self, slot: int, other: int) -> int:
        """Past a seam, or by an asked move. It stands apart, so that `neighbour` is short enough to be inlined."""
        kind = self.kinds[other]
        if kind == PAST_SEAM:
            row = (other // self.width - self.top) % self.rows
            col = other % self.width - self.left
            if self.twists and col // self.cols % 2 == 1:
                row = self.rows - 1 - row
            other = (row + self.top) * self.width + col % self.cols + self.left
            kind = HOLE if other == slot else self.kinds[other]
        if kind == SQUARE or (kind == RULED and not self._is_asked(slot, other, AVOIDED)):
            return other
        return NONE

    def direction(self, a: int, b: int) -> int:
        """The first that leads from one slot to another, or else -1."""
        for direction in range(self.degree(a)):
            if self.neighbour(a, direction) == b:
                return direction
        return -1

    def arc(self, slot: int, direction: int) -> int:
        """One number for both, which rises with them from 0."""
        return (slot * len(self.moves) if self.is_grid else self.starts[slot]) + direction

    def must_stay(self, a: int, b: int) -> bool:
        """Whether the link between two slots is a move that the question asks to use."""
        return self.kinds[a] == RULED and self._is_asked(a, b, USED)

    def _is_asked(self, a: int, b: int, what: int) -> bool:
        """Whether the move is AVOIDED, or whether it is USED, by a binary search."""
        key = _move_key(a, b, what)
        low, high = 0, len(self.asked) - 1
        while low < high:
            middle = (low + high) // 2
            if self.asked[middle] < key:
                low = middle + 1
            else:
                high = middle
        return self.asked[low] == key

    def is_square(self, slot: int) -> bool:
        return self.kinds[slot] in (SQUARE, RULED)

    def wander(self, random: Random, slot: int, tries: int) -> int:
        """Where a random walk ends. A try that leads nowhere stays put."""
        for _ in range(tries):
            other = self.neighbour(slot, random.below(self.degree(slot)))
            if other != NONE:
                slot = other
        return slot

    # Places, which only a grid has

    def distance(self, a: int, b: int) -> int:
        """About twice the straight distance, and no less than twice the tiers between. It ignores seams."""
        row_a, row_b = a // self.width - self.top, b // self.width - self.top
        deep = 0
        if self.pitch != FLAT:
            deep = abs(row_a // self.pitch - row_b // self.pitch)
            row_a, row_b = row_a % self.pitch, row_b % self.pitch
        down = abs(row_a - row_b)
        right = abs(a % self.width - b % self.width)
        return deep + down + right + max(deep, down, right)

    def tier(self) -> int:
        """The slots of a row; or in a box, of a layer."""
        return self.width * max(self.pitch, 1)

    def place(self, slot: int) -> tuple[int, int]:
        """The slot's row and column on a board of one layer."""
        return slot // self.width - self.top, slot % self.width - self.left

    def slot_at(self, row: int, col: int) -> int:
        """The slot of the cell at a place, which may lie past a seam. Off the board it is NONE."""
        if self.joins_rows:
            row %= self.rows
        if self.twists and col // self.cols % 2 == 1:
            row = self.rows - 1 - row
        if self.joins_cols:
            col %= self.cols
        if 0 <= row < self.rows and 0 <= col < self.cols:
            return (row + self.top) * self.width + col + self.left
        return NONE


def _move_key(a: int, b: int, what: int) -> int:
    """One number for a move and what is asked of it."""
    return 2 * ((min(a, b) << _SLOT_BITS) + max(a, b)) + what


class Links:
    """The moves that are chosen so far, at most two at each slot."""

    graph: SlotGraph
    pairs: Array  # For each slot, the two that it is joined to, or NONE. The next three are views of this.
    first: Column  # It fills first. So if it is NONE, the slot has no link;
    second: Column  # and if this is NONE, the slot has room for one more.
    both: Int32s  # At `2 * slot + side`.
    unlinked: Int32s  # What `list_unlinked` has found.

    def __init__(self, graph: SlotGraph, pairs: Array | None = None) -> None:
        self.graph = graph
        self.pairs = np.zeros((len(graph.kinds), 2), dtype=np.int32) if pairs is None else pairs
        self.first, self.second = columns(self.pairs)
        self.both = int32s(self.pairs)
        self.unlinked = int32s(
            np.empty(len(graph.moves) if graph.is_grid else np.diff(graph.starts).max(), np.int32)
        )

    def is_linked(self, a: int, b: int) -> bool:
        # Unlike `or`, `|` needs no jump, which the processor would often guess wrong.
        return (self.both[2 * a] == b) | (self.both[2 * a + 1] == b)

    def link(self, a: int, b: int) -> None:
        """Join two slots that have room."""
        self.both[2 * a + (self.first[a] != NONE)] = b
        self.both[2 * b + (self.first[b] != NONE)] = a

    def take(self, edges: Array) -> None:
        """A whole 2-factor that was found elsewhere, with a row of two slots for each link."""
        by_slot = np.argsort(edges.ravel(), kind="stable")
        slots, others = edges.ravel()[by_slot], edges[:, ::-1].ravel()[by_slot]
        self.pairs[slots[::2]] = others.reshape(-1, 2)

    def edges(self) -> Array:
        """A row of two slots for each link."""
        slots, sides = np.nonzero(self.pairs > np.arange(len(self.pairs))[:, None])
        return np.column_stack([slots, self.pairs[slots, sides]])

    def lacking(self, slots: Array) -> Array:
        """How many links each of these slots lacks."""
        both = self.pairs.take(slots, axis=0)  # Many times as fast as indexing by rows.
        lacking = np.where(both[:, 1] == NONE, 1, 0)
        lacking[both[:, 0] == NONE] = 2
        return lacking

    def are_linked(self, ones: Array, others: Array) -> Array:
        """`is_linked`, for many."""
        return np.asarray(
            (np.asarray(self.first)[ones] == others) | (np.asarray(self.second)[ones] == others)
        )

    def onward(self, previous: int, slot: int) -> int:
        """The link of `slot` that does not lead back to `previous`, or NONE."""
        return self.both[2 * slot] - previous + self.both[2 * slot + 1]  # The sum of both, less the one.

    def unlink(self, a: int, b: int) -> None:
        """Part two linked slots. Each one's other link becomes its first."""
        self.first[a], self.second[a] = self.onward(b, a), NONE
        self.first[b], self.second[b] = self.onward(a, b), NONE

    def list_unlinked(self, slot: int, after: int) -> int:
        """List the neighbours that the slot has no link to, going round from the direction `after`. Return how many.

        On a ragged board the processor cannot guess which those are. This loop compiles to one that need not guess.
        """
        directions = self.graph.degree(slot)
        one, another = self.first[slot], self.second[slot]
        count = 0
        direction = after
        for _ in range(directions):
            direction += 1
            if direction == directions:
                direction = 0
            other = self.graph.neighbour(slot, direction)
            self.unlinked[count] = other
            count += (other != NONE) & (other != one) & (other != another)
        return count

    def walk(self, previous: int, slot: int, length: int, budget: Budget) -> Array:
        """The nodes from `slot` on, away from `previous`. The hub is a negative one."""
        nodes = np.empty(length, dtype=np.int32)
        for first, last in slices(length, budget, "reading the tour"):
            previous, slot = self._follow(previous, slot, int32s(nodes[first:last]))
            nodes[first:last] = node_in(self.graph, nodes[first:last])
        return nodes

    def _follow(self, previous: int, slot: int, slots: Int32s) -> tuple[int, int]:
        """Fill `slots`, and return where to go on."""
        for index in range(len(slots)):
            slots[index] = slot
            previous, slot = slot, self.onward(previous, slot)
        return previous, slot


# Slots and nodes, one at a time or in arrays


def slot_of(graph: SlotGraph, node: Any) -> Any:
    """The slot of one node, or of each in an array."""
    row = node // graph.cols
    if graph.pitch != FLAT:
        row = row + row // graph.rows * (graph.pitch - graph.rows)
    return (row + graph.top) * graph.width + node % graph.cols + graph.left


def node_in(graph: SlotGraph, slot: Any) -> Any:
    """The node in one slot, or in each of an array. For the hub it is negative."""
    row = slot // graph.width
    col = slot - row * graph.width
    row = row - graph.top
    if graph.pitch != FLAT:
        row = row - row // graph.pitch * (graph.pitch - graph.rows)
    return row * graph.cols + col - graph.left


def colours(graph: SlotGraph, moves: MoveGraph, slots: Any) -> Any:
    """0 or 1: on a grid, as on a chessboard that takes in the margins, or else row by row."""
    if not graph.is_grid:
        return moves.colour(node_in(graph, slots))
    row, col = divmod(slots, graph.width)
    return (row if graph.is_striped else row + col) % 2
