"""For every move, made or not, what it costs beside the tour's other moves. An exchange is then weighed at a glance.

Whether two moves form a pair hangs only on their leaps, and on where one begins as seen from the other. A *site* is
a cell and a leap, on the board with a margin round it, which shows what lies past a seam. So the sites of a move's
partners lie at fixed offsets from its own.
"""

from __future__ import annotations

import numpy as np

from ktsat.core.board import Array
from ktsat.core.graph import MoveGraph, Moves
from ktsat.core.grid_graph import GridGraph
from ktsat.core.leaper_graph import NOWHERE, LeaperGraph
from ktsat.runtime.budget import Budget
from ktsat.runtime.compiled import Floats, Int32s, floats, int32s, slices
from ktsat.runtime.memory import need_memory
from ktsat.solver.local_search.costs import Cost, Pairs
from ktsat.solver.two_factor.slot_graph import HUB, NONE, SlotGraph, node_in, slot_of

NO_MOVE = 0  # The number of whatever is no move, or leads to the hub for nothing.
_BYTES_PER_ARC = 30
_DOUBT = 2  # Pairs.


class PriceList:
    """Moves are numbered from 1. It is empty if the cost has no prices."""

    graph: SlotGraph
    numbers: Int32s  # For each arc, that of its move.
    prices: Floats  # For each move.

    first_end: int  # The number of the move from slot 0 to the hub, if ends have prices. Else 0.
    pair_price: float
    doubt: float  # By about how much the pairs among a few moves can change their sum.
    sites: Int32s  # For each move. It is empty if pairs cost nothing.
    move_at: Int32s  # For each site.
    starts: Int32s  # For each leap, its first offset.
    offsets: Int32s

    def __init__(self, graph: SlotGraph, moves: MoveGraph, cost: Cost, budget: Budget) -> None:
        """For a tour that has no moves yet."""
        self.graph, self.first_end, self.pair_price, self.doubt = graph, 0, 0, 0
        self.numbers = self.sites = self.offsets = int32s([])
        self.prices = floats([])
        if cost.of_moves is None and cost.of_pairs is None:
            return
        arcs = graph.arc(len(graph.kinds), 0)
        need_memory(_BYTES_PER_ARC * arcs, "Weighing every move", "Try a smaller board.")
        self.numbers = int32s(np.zeros(arcs, dtype=np.int32))
        ends, count = np.empty((arcs // 2 + 1, 2), dtype=np.int32), 1
        for first, last in slices(len(graph.kinds), budget):
            count = self._number_moves(first, last, count, int32s(ends))
        self.prices = floats(np.zeros(count))
        if cost.of_moves is not None:
            np.asarray(self.prices)[1:] = cost.of_moves(Moves(*node_in(graph, ends[1:count]).T))
        if cost.of_ends is not None:
            of_ends, nodes = np.zeros(len(graph.kinds)), moves.nodes()
            of_ends[slot_of(graph, nodes)] = cost.of_ends(nodes)
            self.first_end, self.prices = count, floats(np.append(self.prices, of_ends))
        if cost.of_pairs is not None:
            assert isinstance(moves, LeaperGraph)
            self._lay_out_sites(moves, cost.of_pairs, budget)

    def _number_moves(self, first: int, last: int, count: int, ends: Int32s) -> int:
        """Those at these slots, from `count` on. List their ends, and return the next number."""
        for slot in range(first, last):
            if not self.graph.is_square(slot):
                continue
            for direction in range(self.graph.degree(slot)):
                other = self.graph.neighbour(slot, direction)
                if other == NONE:
                    continue
                # It may be known from its lower end; or round a narrow seam, from another direction.
                number = self.move_between(min(slot, other), max(slot, other))
                if number == NO_MOVE:
                    number = count
                    ends[2 * count], ends[2 * count + 1] = slot, other
                    count += 1
                self.numbers[self.graph.arc(slot, direction)] = number
        return count

    def _lay_out_sites(self, board: LeaperGraph, pairs: Pairs, budget: Budget) -> None:
        leaps, margin = pairs.leaps, 3 * int(np.abs(pairs.leaps).max())  # A partner begins within two leaps.
        nodes = _with_margin(board, margin)
        slots = np.where(nodes == NOWHERE, NONE, slot_of(self.graph, nodes)).astype(np.int32).ravel()
        is_inside = np.pad(np.ones(board.board.cells.shape, dtype=bool), margin).ravel()
        strides = np.array(nodes.strides) // nodes.itemsize
        move_at = np.zeros((len(leaps), len(slots)), dtype=np.int32)
        sites = np.zeros(len(self.prices), dtype=np.int32)
        for index, shift in reversed(
            list(enumerate((leaps @ strides).tolist()))
        ):  # The shortest leap counts.
            for first, last in slices(len(slots) - shift, budget):
                heads = int32s(slots[first + shift : last + shift])
                self._look_up(int32s(slots[first:last]), heads, int32s(move_at[index, first:last]))
            # Across a twisted seam, a move may point backwards as seen from either of its ends.
            for cells in (np.flatnonzero(is_inside) - shift, np.flatnonzero(is_inside)):
                sites[move_at[index, cells]] = cells * len(leaps) + index
        table = pairs.table[np.argsort(pairs.table[:, 0], kind="stable")]
        self.offsets = int32s(table[:, 1:-1] @ strides * len(leaps) + table[:, -1] - table[:, 0])
        self.starts = int32s(np.searchsorted(table[:, 0], np.arange(len(leaps) + 1)))
        self.sites, self.move_at, self.pair_price = int32s(sites), int32s(move_at.T), pairs.price
        self.doubt = _DOUBT * abs(pairs.price)

    def _look_up(self, tails: Int32s, heads: Int32s, numbers: Int32s) -> None:
        for index in range(len(tails)):
            numbers[index] = self.move_between(tails[index], heads[index])

    def move_between(self, a: int, b: int) -> int:
        if min(a, b) <= HUB:
            return self.first_end + max(a, b) if self.first_end > 0 and min(a, b) == HUB else NO_MOVE
        direction = self.graph.direction(a, b)
        return NO_MOVE if direction < 0 else self.numbers[self.graph.arc(a, direction)]

    def add(self, move: int) -> float:
        """Enter a move that the tour gains, and return what that costs."""
        price: float = self.prices[move]
        self._reprice_partners(move, self.pair_price)
        return price

    def drop(self, move: int) -> float:
        self._reprice_partners(move, -self.pair_price)
        return -self.prices[move]

    def _reprice_partners(self, move: int, change: float) -> None:
        if move != NO_MOVE and len(self.sites) > 0:
            site = self.sites[move]
            leap = site % (len(self.starts) - 1)
            for index in range(self.starts[leap], self.starts[leap + 1]):
                self.prices[self.move_at[site + self.offsets[index]]] += change
            self.prices[NO_MOVE] = 0


def _with_margin(board: LeaperGraph, margin: int) -> Array:
    """The node at each cell, or NOWHERE."""
    if isinstance(board, GridGraph):
        return board.cells_at(*np.mgrid[-margin : board.rows + margin, -margin : board.cols + margin])
    return np.pad(np.arange(board.span).reshape(board.board.cells.shape), margin, constant_values=NOWHERE)
