"""Long paths that never cross themselves, by beam search: keep those that leave the most moves open.

A set of moves is an integer, with one bit a move.
"""

from __future__ import annotations

import heapq
import random
from typing import NamedTuple

import numpy as np

from ktsat.core.board import Array
from ktsat.core.geometry import crossing_pairs
from ktsat.core.grid_graph import as_grid
from ktsat.core.instance import Instance
from ktsat.runtime.budget import Budget

# All that matters to how a path can go on: its last node, the moves still open, and the node that a loop
# must get back to. It is a plain tuple, as millions are made.
State = tuple[int, int, int | None]
# A path is its last node and the path before that, so that paths share their beginnings.
Path = tuple[int, "Path | None"]

_STATES_A_CHECK = 4096
_NOISE = 3  # Open moves that chance may add to a state's worth, so that equal beams differ.


class _Exit(NamedTuple):
    target: int
    move: int
    blocks: int  # The move, and those that cross it.


class Beam:
    def __init__(self, instance: Instance, nodes: Array, budget: Budget) -> None:
        self.closed, self.budget = instance.closed, budget
        self.chance = random.Random(budget.seed)
        # A path that has only a given end is grown from there, and turned round.
        self.backwards = instance.start is None and instance.end is not None
        self.start = instance.end if self.backwards else instance.start
        self.end = None if self.backwards else instance.end

        tails, heads = instance.graph.moves_among(nodes)
        blocks = [1 << move for move in range(len(tails))]
        for a, b in crossing_pairs(as_grid(instance.graph, "counting crossings"), tails, heads).tolist():
            blocks[a] |= 1 << b
            blocks[b] |= 1 << a
        self.all_moves = (1 << len(tails)) - 1
        self.moves_at = dict.fromkeys(nodes.tolist(), 0)
        self.exits: dict[int, list[_Exit]] = {node: [] for node in self.moves_at}
        for move, (a, b) in enumerate(zip(tails.tolist(), heads.tolist(), strict=True)):
            for here, there in ((a, b), (b, a)):
                self.moves_at[here] |= 1 << move
                self.exits[here].append(_Exit(there, 1 << move, blocks[move]))
        self._best: Path | None = None

    def search(self, width: int) -> Array | None:
        """The longest path that a beam of so many states meets."""
        self._best = None
        firsts = list(self.exits) if self.start is None else [self.start]
        layer: dict[State, Path] = {}
        for node in firsts:
            home = node if self.closed else None
            layer[node, self.all_moves, home] = (node, None)
        length = 1
        while layer:
            following: dict[State, Path] = {}
            for index, (state, path) in enumerate(layer.items()):
                if index % _STATES_A_CHECK == 0:
                    self.budget.check()
                self._extend(state, path, length, following)
            layer = {state: following[state] for state in heapq.nlargest(width, following, key=self._worth)}
            length += 1
        return self._best_order()

    def _worth(self, state: State) -> float:
        _, open_moves, _ = state
        return open_moves.bit_count() + _NOISE * self.chance.random()

    def _extend(self, state: State, path: Path, length: int, following: dict[State, Path]) -> None:
        """Note the path if it may end here, and add each way to go on."""
        here, open_moves, home = state
        may_end_here = self.end in (None, here)
        if home is None and may_end_here:
            self._best = path
            if here == self.end:
                return
        once_left = open_moves if here == home else open_moves & ~self.moves_at[here]
        for there, move, blocks in self.exits[here]:
            if not open_moves & move:
                continue
            still_open = once_left & ~blocks
            if there == home:
                if length > 2 and may_end_here:
                    self._best = path
            elif home is None or still_open & self.moves_at[home]:
                following[there, still_open, home] = (there, path)

    def _best_order(self) -> Array | None:
        if self._best is None:
            return None
        last_first = []
        path: Path | None = self._best
        while path is not None:
            node, path = path
            last_first.append(node)
        return np.array(last_first if self.backwards else last_first[::-1])
