"""A tour of a rectangle with given moves and ends, sought with a limit on effort.

A theorem asks thousands of questions, can mostly turn to another if one is hard, and has no use for their proofs.
"""

from __future__ import annotations

from collections.abc import Sequence

from ktsat.core.board import Board
from ktsat.core.instance import Instance
from ktsat.core.problem import Problem
from ktsat.runtime.budget import Budget
from ktsat.solver.engine import NotYet, Toured
from ktsat.solver.patching.patcher import FIRST_EFFORT, patch
from ktsat.solver.portfolio import search
from ktsat.solver.proofs.obvious import obvious_proof
from ktsat.solver.two_factor.slot_graph import node_in, slot_of
from ktsat.verbs.theorem.hooks import Hook, Leap, Missing, Square


def work_of(effort: int) -> int:
    """How many times the work of effort 1."""
    return int(3 ** (effort - 1))


def questions_with(leap: Leap, closed: bool, rows: int, cols: int, hooks: Sequence[Hook]) -> list[Instance]:
    """The question of a tour with these hooks, which are in the board's coordinates, if they fit it."""
    squares = [square for hook in hooks for square in hook.squares]
    ends = [hook.one for hook in hooks if hook.other is None]
    if not all(0 <= row < rows and 0 <= col < cols for row, col in squares):
        return []
    if len(ends) > (0 if closed else 2) or len(set(ends)) < len(ends):
        return []
    moves = [(hook.one, hook.other) for hook in hooks if hook.other is not None]
    start, end = [*ends, None, None][:2]
    board = Board.rectangle(rows, cols)
    return [Problem(board, closed=closed, start=start, end=end, use=moves, piece=leap).instance]


def tour_of_any(questions: Sequence[Instance], budget: Budget, effort: int) -> list[Square] | Missing:
    """A tour that answers one of these questions. All get a light try before any gets more."""
    left = list(questions)
    for turns in (1, 1 + effort):
        for question in list(left):
            if question.size == 1 and not question.closed:
                return list(question.graph.names(question.graph.nodes()))
            outcome, _ = search(
                question, budget.part(seed=budget.seed + turns, quiet=True), turns, prove=False
            )
            if isinstance(outcome, Toured):
                return list(question.graph.names(outcome.order))
            if not isinstance(outcome, NotYet):
                left.remove(question)
    return Missing.NOT_FOUND if left else Missing.NONE


def cycles_over(leap: Leap, rows: int, cols: int, budget: Budget) -> list[list[Square]]:
    """A cover of the rectangle by as few cycles as light patching leaves, or none if it has no cover."""
    [question] = questions_with(leap, True, rows, cols, [])
    patcher = None if obvious_proof(question, budget) else patch(question, budget, FIRST_EFFORT)
    if patcher is None:
        return []
    nodes = question.graph.nodes()
    beside = node_in(
        patcher.factor.graph, patcher.factor.links.pairs[slot_of(patcher.factor.graph, nodes)]
    ).tolist()
    cycles = []
    left = set(nodes.tolist())
    while left:
        cycle = [min(left), beside[min(left)][0]]
        while cycle[-1] != cycle[0]:
            one, other = beside[cycle[-1]]
            cycle.append(other if one == cycle[-2] else one)
        left.difference_update(cycle)
        cycles.append([divmod(node, cols) for node in cycle[:-1]])
    return cycles
