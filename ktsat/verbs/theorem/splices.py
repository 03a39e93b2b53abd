"""The tour of one board, from a base tour and its extenders.

A *chain* is an array of the board's nodes, each a move from the next. An extender is one chain for each hook: its
path, between the two ends of that hook. To splice is to put each chain in the place of the move between its ends.

An extender that is spliced with a copy of itself is an extender of twice the width. So k copies take about
log k splices, whose lengths double, and the whole costs a few passes over the board.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from ktsat.checker import HUB
from ktsat.core.board import Array
from ktsat.runtime.budget import Budget
from ktsat.runtime.errors import Bug

_HUB_NODE = -1


@dataclass(frozen=True)
class Frame:
    """How a part's squares lie on the board: the node of (0, 0), and what a row and a column add to it."""

    shifts: tuple[tuple[int, int], ...]  # The leap's, in the order in which a path numbers them.
    down: int
    right: int
    origin: int = 0

    def transposed(self) -> Frame:
        return Frame(self.shifts, self.right, self.down, self.origin)

    def beyond(self, cols: int) -> Frame:
        """The frame of a block that stands to the right of so many columns."""
        return Frame(self.shifts, self.down, self.right, self.origin + cols * self.right)

    def node(self, square: Any) -> int:
        if square == HUB:
            return _HUB_NODE
        row, col = square
        return int(self.origin + row * self.down + col * self.right)

    def nodes(self, path: dict[str, Any]) -> Array:
        strides = np.array([down * self.down + right * self.right for down, right in self.shifts])
        moves = np.frombuffer(path["moves"].encode(), dtype=np.uint8) - ord("0")
        return np.cumsum(np.append(self.node(path["from"]), strides[moves])).astype(np.int32)


@dataclass(frozen=True)
class _Block:
    """An extender where it stands."""

    chains: list[Array]
    stride: int  # From a node to the same node of the next copy.

    def moved(self, stride: int) -> list[Array]:
        return [np.where(chain == _HUB_NODE, chain, chain + stride) for chain in self.chains]

    def followed_by(self, other: _Block) -> _Block:
        """Both begin in one place, and the other is moved to where this one ends."""
        return _Block(_spliced(self.chains, other.moved(self.stride)), self.stride + other.stride)


def extended_tour(
    part: dict[str, Any],
    extenders: list[dict[str, Any]],
    size: tuple[int, int],
    frame: Frame,
    closed: bool,
    budget: Budget,
) -> Array:
    """The nodes of a tour of these rows and columns, which the part must cover. The part must be checked."""
    more_rows, more_cols = size[0] - part["rows"], size[1] - part["cols"]
    base = frame.nodes(part["path"])
    circuit = [np.append(base, base[:1]) if closed else _between(_HUB_NODE, base, _HUB_NODE)]
    if more_rows:
        below = frame.transposed().beyond(part["rows"])
        circuit = _spliced(circuit, _copies(extenders[part["taller"]], below, more_rows, budget))
    if more_cols:
        wider, beside = extenders[part["wider"]], frame.beyond(part["cols"])
        block = _placed(wider, beside)
        if more_rows:
            diagonally = beside.transposed().beyond(part["rows"])
            corners = _copies(extenders[part["corner"]], diagonally, more_rows, budget)
            block = _Block(_spliced(block.chains, corners), block.stride)
        circuit = _spliced(circuit, _repeated(block, more_cols // wider["cols"], budget).chains)
    (order,) = circuit
    return order[:-1] if closed else order[1:-1]


def _between(first: int, nodes: Array, last: int) -> Array:
    return np.concatenate([[first], nodes, [last]], dtype=np.int32)


def _placed(extender: dict[str, Any], frame: Frame) -> _Block:
    chains = [
        _between(frame.node(first), frame.nodes(path), frame.node(last))
        for (first, last), path in zip(extender["hooks"], extender["paths"], strict=True)
    ]
    return _Block(chains, extender["cols"] * frame.right)


def _copies(extender: dict[str, Any], frame: Frame, cols: int, budget: Budget) -> list[Array]:
    """The chains of as many copies as fill so many columns."""
    return _repeated(_placed(extender, frame), cols // extender["cols"], budget).chains


def _repeated(block: _Block, times: int, budget: Budget) -> _Block:
    if times == 1:
        return block
    half = _repeated(block, times // 2, budget)
    budget.report("building the tour")
    doubled = half.followed_by(half)
    return doubled.followed_by(block) if times % 2 else doubled


def _spliced(chains: list[Array], additions: list[Array]) -> list[Array]:
    """The chains, with each addition in the place of the move between its two ends."""
    chains = list(chains)
    for addition in additions:
        for index, chain in enumerate(chains):
            longer = _with_detour(chain, addition)
            if longer is not None:
                chains[index] = longer
                break
        else:
            raise Bug("a checked part of a theorem lacks the hook of its extender")
    return chains


def _with_detour(chain: Array, addition: Array) -> Array | None:
    """None if the chain does not make the move between the addition's ends."""
    first, last = addition[0], addition[-1]
    for place in np.flatnonzero(chain == first).tolist():
        if place + 1 < len(chain) and chain[place + 1] == last:
            return np.concatenate([chain[:place], addition, chain[place + 2 :]])
        if place > 0 and chain[place - 1] == last:
            return np.concatenate([chain[: place - 1], addition[::-1], chain[place + 1 :]])
    return None
