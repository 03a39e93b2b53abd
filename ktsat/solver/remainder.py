"""What is left of a question once its first steps are walked: a smaller board, which proofs can speak of."""

from __future__ import annotations

import itertools
from dataclasses import replace

from ktsat.core.board import Name
from ktsat.core.certificate import Certification
from ktsat.core.graph import MoveGraph
from ktsat.core.instance import Instance
from ktsat.core.problem import Problem, fixed_steps
from ktsat.runtime.budget import Budget
from ktsat.solver.engine import Refuted
from ktsat.solver.explain.reasons import explain
from ktsat.solver.portfolio import search


def walked_path(problem: Problem) -> list[Name]:
    """The given steps that run on from step 1."""
    given = dict(fixed_steps(problem))
    path: list[Name] = []
    while len(path) + 1 in given:
        path.append(given[len(path) + 1])
    return path


def remainder(problem: Problem, path: list[Name], later: dict[int, Name]) -> Problem:
    """The open tour that goes on from the path's last square and meets the later steps.

    Of the other rules, it has only the moves to use or avoid between the squares that are left.
    """
    moves_made = len(path[1:])
    clues = {step - moves_made: square for step, square in later.items()}
    if problem.closed:
        # The tour must get back to its first square, which therefore stays, as the end.
        board = problem.board.without(path[1:-1])
        end: Name | None = path[0]
    else:
        board = problem.board.without(path[:-1])
        end = clues.pop(len(board), None)
    behind = set(map(frozenset, itertools.pairwise(path)))
    return Problem(
        board,
        piece=problem.piece,
        wrap=problem.wrap,
        start=path[-1] if path else None,
        end=end,
        clues=clues,
        use=[(a, b) for a, b in problem.use if a in board and b in board and {a, b} not in behind],
        avoid=[(a, b) for a, b in problem.avoid if a in board and b in board],
        chess_names=problem.chess_names,
    )


def by_remainder(problem: Problem, budget: Budget) -> Certification | None:
    """A proof that the walked path cannot be finished, whatever the other rules."""
    path, size = walked_path(problem), len(problem.board)
    last = {step: square for step, square in fixed_steps(problem) if step == size and not problem.closed}
    settles_a_move = len(path) >= 2 if problem.closed else bool(path or last)
    if not settles_a_move or len(path) == size:
        return None
    rest = _on_the_same_nodes(remainder(problem, path, last), problem.graph, path)
    answer, _ = search(rest, budget.part(quiet=True))
    if not isinstance(answer, Refuted):
        return None
    _, words, figures = explain(rest, answer.steps, budget)
    data = {"steps": [*range(1, len(path) + 1), *last], "cases": [{"by": "remainder", "proof": answer.steps}]}
    if len(path) < 2:
        return Certification(data, words, figures)
    goal = " back to step 1" if problem.closed else ""
    reason = f"The {problem.graph.noun}s that are left have no tour from step {len(path)}{goal}. {words}"
    return Certification(data, reason, figures)


def _on_the_same_nodes(rest: Problem, whole: MoveGraph, path: list[Name]) -> Instance:
    """A smaller graph of its own might store a node under another name than the question's document does."""
    graph = whole.without(whole.nodes_named(name for name in path if name not in rest.board))
    start, end = (None if name is None else graph.node(name) for name in (rest.start, rest.end))
    return replace(rest.instance, graph=graph, start=start, end=end)
