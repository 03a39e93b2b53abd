"""From a grid, a box or a listed graph to the arrays that kernel_graph.py describes."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ktsat.core.board import Array
from ktsat.core.box_graph import BoxGraph
from ktsat.core.graph import MoveGraph
from ktsat.core.grid_graph import GridGraph
from ktsat.core.instance import Instance
from ktsat.solving.stitching.kernel_graph import (
    AVOIDED,
    FLAT,
    HUB,
    NONE,
    PAST_SEAM,
    RULED,
    USED,
    KernelGraph,
    move_key,
    slot_of,
)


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


def kernel_graph(instance: Instance) -> KernelGraph:
    """The instance's graph and ends. A closed tour with a given last move is an open one between its ends."""
    moves = instance.graph
    if isinstance(moves, GridGraph):
        graph = _padded(moves)
    elif isinstance(moves, BoxGraph):
        graph = _stacked(moves)
    else:
        graph = _listed(moves)
    if instance.start in instance.binding_ends:
        graph = graph._replace(fixed_start=int(slot_of(graph, instance.start)))
    if instance.end is not None:
        graph = graph._replace(fixed_end=int(slot_of(graph, instance.end)))
    return _with_asked_moves(graph, instance)


def _with_asked_moves(graph: KernelGraph, instance: Instance) -> KernelGraph:
    used = instance.inner_used_moves()
    if len(used.tails) == 0 and len(instance.avoided_moves.tails) == 0:
        return graph
    # A node with two settled moves can take no other. Saying so spares the searches that would find it out.
    nodes, counts = instance.settled_counts()
    at_full_nodes = instance.graph.moves_from(nodes[counts == 2])
    shut_out = at_full_nodes.where(~instance.is_used(at_full_nodes))
    avoided = np.concatenate([np.column_stack(instance.avoided_moves), np.column_stack(shut_out)])
    return with_moves_settled(graph, slot_of(graph, np.column_stack(used)), slot_of(graph, avoided))


def with_moves_settled(graph: KernelGraph, used: Array, avoided: Array) -> KernelGraph:
    """The graph with more moves to use and to avoid, each given as a row of two slots."""
    kinds, keys = graph.kinds.copy(), [graph.asked]
    for moves, what in ((used, USED), (avoided, AVOIDED)):
        ends = moves.astype(np.int64)
        kinds[ends] = RULED
        keys.append(move_key(ends.min(axis=1), ends.max(axis=1), what))
    return graph._replace(kinds=kinds, asked=np.sort(np.concatenate(keys)))


def with_directions_turned(graph: KernelGraph) -> KernelGraph:
    """The same grid, but of the directions that lead ahead, the first comes last."""
    back, ahead = np.split(graph.moves, [len(graph.moves) // 2])
    return graph._replace(moves=np.concatenate([back, np.roll(ahead, -1)]))


def _padded(grid: GridGraph) -> KernelGraph:
    padding = _grid_padding(grid)
    height, width, top, left, _ = padding
    kinds = np.zeros((height, width), dtype=np.uint8)
    if grid.joins_rows:
        kinds[:] = PAST_SEAM
    elif grid.joins_cols:
        kinds[top : top + grid.rows] = PAST_SEAM
    kinds[top : top + grid.rows, left : left + grid.cols] = grid.board.cells
    offsets = [down * width + right for down, right in grid.offsets]
    graph = _laid_out(kinds, padding, grid.rows, grid.cols, offsets)
    return graph._replace(
        joins_rows=grid.joins_rows,
        joins_cols=grid.joins_cols,
        twists=grid.twists,
        is_striped=_alternates_only_by_rows(grid),
        # A move down across a twisted seam is undone by another move down.
        spare_directions=0 if grid.twists else graph.spare_directions,
    )


def _alternates_only_by_rows(grid: GridGraph) -> bool:
    """Whether every move keeps the chessboard's colour, but joins an even row to an odd one."""
    if grid.twists or (grid.joins_rows and grid.rows % 2 == 1):
        return False
    return all(down % 2 == 1 and right % 2 == 1 for down, right in grid.offsets)


def _stacked(box: BoxGraph) -> KernelGraph:
    padding = _box_padding(box)
    height, width, top, left, pitch = padding
    kinds = np.zeros((height, width), dtype=np.uint8)
    layers = kinds[top : height - top].reshape(box.layers, pitch, width)
    layers[:, : box.rows, left:] = box.board.cells
    offsets = [(deep * pitch + down) * width + right for deep, down, right in box.offsets]
    return _laid_out(kinds, padding, box.rows, box.cols, offsets)._replace(leap=max(box.reach) + 1)


def _listed(graph: MoveGraph) -> KernelGraph:
    left, width = HUB + 1, slot_count(graph)
    kinds = np.zeros(width, dtype=np.uint8)
    kinds[left:] = graph.present
    tails, heads = graph.moves_from(graph.nodes())
    return _laid_out(kinds, _Padding(1, width, 0, left), 1, graph.span, [])._replace(
        moves=np.add(heads, left, dtype=np.int64),
        starts=np.pad(np.cumsum(np.bincount(tails, minlength=graph.span), dtype=np.int64), (left + 1, 0)),
        is_grid=False,
    )


def _laid_out(kinds: Array, padding: _Padding, rows: int, cols: int, offsets: list[int]) -> KernelGraph:
    """A grid without seams, of which nothing is asked."""
    return KernelGraph(
        kinds=kinds.ravel(),
        moves=np.array(sorted(offsets), dtype=np.int64),
        starts=np.empty(0, dtype=np.int64),
        is_grid=True,
        joins_rows=False,
        joins_cols=False,
        twists=False,
        is_striped=False,
        width=padding.width,
        rows=rows,
        cols=cols,
        top=padding.top,
        left=padding.left,
        pitch=padding.pitch,
        leap=padding.top,
        spare_directions=len(offsets) // 2,  # One half of the directions undoes the other.
        fixed_start=NONE,
        fixed_end=NONE,
        asked=np.empty(0, dtype=np.int64),
    )
