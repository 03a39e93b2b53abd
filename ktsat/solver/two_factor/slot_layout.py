"""From a grid, a box or a listed graph to the arrays that slot_graph.py describes."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ktsat.core.board import Array
from ktsat.core.box_graph import BoxGraph
from ktsat.core.explicit_graph import ExplicitGraph
from ktsat.core.graph import MoveGraph
from ktsat.core.grid_graph import GridGraph
from ktsat.core.instance import Instance
from ktsat.core.traversal import adjacency_of
from ktsat.runtime.budget import Budget
from ktsat.runtime.compiled import int64s
from ktsat.solver.two_factor.slot_graph import FLAT, HUB, PAST_SEAM, SlotGraph, slot_of


class _Padding(NamedTuple):
    height: int
    width: int
    top: int
    left: int
    pitch: int = FLAT


def _grid_padding(grid: GridGraph) -> _Padding:
    down, right = grid.reach
    top = down + 1  # The extra row holds the two special slots.
    left = max(right, 1)
    width = left + grid.cols
    if grid.joins_cols:
        width += left
    return _Padding(grid.rows + 2 * top, width, top, left)


def _box_padding(box: BoxGraph) -> _Padding:
    deep, down, right = box.reach
    pitch = (box.rows + down) | 1  # An odd one makes the colours of the stacked layers those of the box.
    top = deep * pitch + down + 1
    left = max(right, 1)
    return _Padding(box.layers * pitch + 2 * top, left + box.cols, top, left, pitch)


def slot_count(graph: MoveGraph) -> int:
    """How many slots the graph takes, found without making them."""
    if isinstance(graph, GridGraph):
        padding = _grid_padding(graph)
    elif isinstance(graph, BoxGraph):
        padding = _box_padding(graph)
    else:
        return HUB + 1 + graph.span
    return padding.height * padding.width


def slot_graph_of(instance: Instance) -> SlotGraph:
    """The instance's graph and ends. A closed tour with a given last move is an open one between its ends."""
    moves = instance.graph
    if isinstance(moves, GridGraph):
        graph = _padded(moves)
    elif isinstance(moves, BoxGraph):
        graph = _stacked(moves)
    else:
        assert isinstance(moves, ExplicitGraph)
        graph = _listed(moves.present, moves.starts, moves.targets)
    if instance.start in instance.binding_ends:
        graph.fixed_start = int(slot_of(graph, instance.start))
    if instance.end is not None:
        graph.fixed_end = int(slot_of(graph, instance.end))
    _settle_asked_moves(graph, instance)
    return graph


def _settle_asked_moves(graph: SlotGraph, instance: Instance) -> None:
    used = instance.inner_used_moves()
    if len(used.tails) == 0 and len(instance.avoided_moves.tails) == 0:
        return
    # A node with two settled moves can take no other. Saying so spares the searches that would find it out.
    nodes, counts = instance.settled_counts()
    at_full_nodes = instance.graph.moves_from(nodes[counts == 2])
    shut_out = at_full_nodes.where(~instance.is_used(at_full_nodes))
    avoided = np.concatenate([np.column_stack(instance.avoided_moves), np.column_stack(shut_out)])
    graph.settle(slot_of(graph, np.column_stack(used)), slot_of(graph, avoided))


def turn_directions(graph: SlotGraph) -> None:
    """Of the directions of a grid that lead ahead, make the first come last."""
    back, ahead = np.split(np.asarray(graph.moves), [len(graph.moves) // 2])
    graph.moves = int64s(np.concatenate([back, np.roll(ahead, -1)]))


def _padded(grid: GridGraph) -> SlotGraph:
    padding = _grid_padding(grid)
    height, width, top, left, _ = padding
    kinds = np.zeros((height, width), dtype=np.uint8)
    if grid.joins_rows:
        kinds[:] = PAST_SEAM
    elif grid.joins_cols:
        kinds[top : top + grid.rows] = PAST_SEAM
    kinds[top : top + grid.rows, left : left + grid.cols] = grid.board.cells
    offsets = [down * width + right for down, right in grid.offsets]
    graph = SlotGraph(kinds, offsets, grid.rows, grid.cols, top, left, FLAT)
    graph.joins_rows, graph.joins_cols, graph.twists = grid.joins_rows, grid.joins_cols, grid.twists
    graph.is_striped = _alternates_only_by_rows(grid)
    if grid.twists:  # A move down across that seam is undone by another move down.
        graph.spare_directions = 0
    return graph


def _alternates_only_by_rows(grid: GridGraph) -> bool:
    """Whether every move keeps the chessboard's colour, but joins an even row to an odd one."""
    if grid.twists or (grid.joins_rows and grid.rows % 2 == 1):
        return False
    return all(down % 2 == 1 and right % 2 == 1 for down, right in grid.offsets)


def _stacked(box: BoxGraph) -> SlotGraph:
    padding = _box_padding(box)
    height, width, top, left, pitch = padding
    kinds = np.zeros((height, width), dtype=np.uint8)
    layers = kinds[top : height - top].reshape(box.layers, pitch, width)
    layers[:, : box.rows, left:] = box.board.cells
    offsets = [(deep * pitch + down) * width + right for deep, down, right in box.offsets]
    graph = SlotGraph(kinds, offsets, box.rows, box.cols, top, left, pitch)
    graph.leap = max(box.reach) + 1
    return graph


def _listed(present: Array, starts: Array, heads: Array) -> SlotGraph:
    left, span = HUB + 1, len(present)
    graph = SlotGraph(np.pad(present.view(np.uint8), (left, 0))[None], [], 1, span, 0, left, FLAT)
    graph.moves = int64s(np.add(heads, left, dtype=np.int64))
    graph.starts = int64s(np.pad(starts, (left, 0)))
    graph.is_grid = False
    return graph


def slots_of_edges(count: int, tails: Array, heads: Array, budget: Budget) -> SlotGraph:
    """A graph of so many nodes, from each of its edges once."""
    starts, beside = adjacency_of(count, np.append(heads, tails), np.append(tails, heads), budget)
    return _listed(np.ones(count, dtype=bool), starts, beside)
