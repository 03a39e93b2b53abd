"""Which squares each step of a puzzle may still be on.

Squares are numbered by their place in `graph.nodes()`, and steps from 0. A *gap* is a run of steps that are
not yet placed. A step may be on a square only if a chain of free squares leads there from both sides of its gap.
"""

from __future__ import annotations

import numpy as np

from ktsat.core.budget import Budget
from ktsat.core.instance import Instance


class Contradiction(Exception):
    """The puzzle has no solution."""


class Candidates:
    def __init__(self, instance: Instance, budget: Budget) -> None:
        self.size = instance.size
        self.closed = instance.closed
        self.neighbours = [set(each) for each in instance.graph.adjacency()]
        nodes = instance.graph.nodes()
        given = [(step - 1, int(np.searchsorted(nodes, node))) for step, node in instance.given_steps()]
        placed = dict(given)
        if len(set(placed.values())) < len(given) or (self.closed and self.size < 3):
            raise Contradiction
        free = set(range(self.size)) - set(placed.values())
        self.squares = [{placed[step]} if step in placed else free for step in range(self.size)]
        first = min(placed)
        forwards = [*range(first, self.size), *range(first + 1)]
        for steps in (forwards, forwards[::-1], forwards):
            for step in steps:
                budget.check()
                for other in self.beside(step):
                    if self.squares[other] is not free:
                        near = set().union(*(self.neighbours[each] for each in self.squares[other]))
                        self.squares[step] = self.squares[step] & near
        if not all(self.squares):
            raise Contradiction

    def beside(self, step: int) -> list[int]:
        if self.closed:
            return [(step - 1) % self.size, (step + 1) % self.size]
        return [other for other in (step - 1, step + 1) if 0 <= other < self.size]
