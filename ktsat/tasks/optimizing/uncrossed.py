"""Long paths that never cross themselves, by beam search: keep those that leave the most moves open."""

from __future__ import annotations

import heapq
import random
from typing import Any

import numpy as np

from ktsat.core.board import Array
from ktsat.core.budget import Budget
from ktsat.core.geometry import crossing_pairs
from ktsat.core.legacy import moves_from
from ktsat.core.problem import Problem


class Beam:
    def __init__(self, problem: Problem, cells: Array, budget: Budget) -> None:
        """Sets of moves among the cells are the bits of an integer."""
        self.problem, self.budget, self.chance = problem, budget, random.Random(budget.seed)
        tails, heads = moves_from(problem, cells)
        inner = (tails < heads) & np.isin(heads, cells)
        tails, heads = tails[inner], heads[inner]
        crossed = [0] * len(tails)
        for a, b in crossing_pairs(problem.graph, tails, heads).tolist():
            crossed[a] |= 1 << b
            crossed[b] |= 1 << a
        self.everything = (1 << len(tails)) - 1
        self.touching = dict.fromkeys(cells.tolist(), 0)
        self.exits: dict[int, list[tuple[int, int, int]]] = {cell: [] for cell in self.touching}
        for move, ends in enumerate(zip(tails.tolist(), heads.tolist(), strict=True)):
            for here, there in (ends, ends[::-1]):
                self.touching[here] |= 1 << move
                self.exits[here].append((there, 1 << move, crossed[move] | 1 << move))
        self.start, self.end = (
            each and each[0] * problem.board.cols + each[1] for each in (problem.start, problem.end)
        )

    def search(self, width: int) -> Array | None:
        closed, best = self.problem.closed, None
        # A path that has only a given end is grown from there, and turned round.
        backwards = self.start is None and self.end is not None
        start, end = (self.end, None) if backwards else (self.start, self.end)
        firsts = list(self.exits) if start is None else [start]
        layer: dict[tuple[int, int, int], Any] = {
            (each, self.everything, each if closed else -1): (each, None) for each in firsts
        }
        length = 1
        while layer:
            following: dict[tuple[int, int, int], Any] = {}
            for index, ((here, free, home), path) in enumerate(layer.items()):
                if not index & 0xFFF:
                    self.budget.check()
                if end in (None, here) and not closed:
                    best = path
                if here == end and not closed:
                    continue
                rest = free if here == home else free & ~self.touching[here]
                for there, move, blocked in self.exits[here]:
                    if free & move and there == home:
                        best = path if length > 2 and end in (None, here) else best
                    elif free & move and (not closed or rest & ~blocked & self.touching[home]):
                        following[there, rest & ~blocked, home] = (there, path)
            kept = heapq.nlargest(
                width, following, key=lambda state: state[1].bit_count() + 3 * self.chance.random()
            )
            layer, length = {state: following[state] for state in kept}, length + 1
        cells = []
        while best:
            cell, best = best
            cells.append(cell)
        return np.array(cells[:: 1 if backwards else -1]) if cells else None
