"""A tour that is played by hand: which steps stand, and which may follow."""

from __future__ import annotations

import numpy as np

from ktsat.core.board import Array
from ktsat.core.problem import Problem


class Game:
    """It begins at the start, if there is one, and takes the nodes `played` until one breaks a rule."""

    def __init__(self, problem: Problem, played: list[int]) -> None:
        self.problem = problem
        self.steps: list[int] = []
        self._graph = problem.graph
        given = problem.instance.given_steps()
        self._node_at = dict(given)
        self._step_at = {node: step for step, node in given}
        self._avoided = set(map(frozenset, problem.instance.avoided_moves.pairs()))
        self._visited: set[int] = set()
        start = problem.instance.start
        if start is not None and played[:1] != [start]:
            played = [start]
        for node in played:
            if self.objection(node):
                break
            self.steps.append(node)
            self._visited.add(node)

    @property
    def order(self) -> Array:
        return np.array(self.steps, dtype=np.int32)

    def objection(self, node: int) -> str | None:
        """Why the next step cannot be there, if it cannot."""
        return self._objection(node, len(self.steps) + 1, self.steps[-1] if self.steps else None)

    def choices(self) -> dict[int, int]:
        """Each node that may follow the last step, with the number of those that may follow it in turn."""
        if not self.steps:
            return {}
        step = len(self.steps) + 1
        return {node: len(self._onward(node, step + 1)) for node in self._onward(self.steps[-1], step)}

    def _onward(self, here: int, step: int) -> list[int]:
        return [node for node in self._graph.neighbours(here) if not self._objection(node, step, here)]

    def _objection(self, node: int, step: int, before: int | None) -> str | None:
        if not 0 <= node < self._graph.span or not self._graph.present[node]:
            return "there is no square there"
        if node in self._visited:
            return f"{self._label(node)} is visited already"
        if self._step_at.get(node, step) != step:
            return f"{self._label(node)} is kept for step {self._step_at[node]}, and this is step {step}"
        if self._node_at.get(step, node) != node:
            return f"step {step} is given: it is at {self._label(self._node_at[step])}"
        if before is not None and node not in self._graph.neighbours(before):
            return f"{self._label(node)} is not {self._graph.a_move} from {self._label(before)}"
        if frozenset((before, node)) in self._avoided:
            return f"the move to {self._label(node)} is one to avoid"
        return None

    def _label(self, node: int) -> str:
        return self._graph.label(self._graph.name(node))
