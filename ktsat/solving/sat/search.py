"""The solutions of a puzzle, one after another."""

from __future__ import annotations

import itertools
from collections.abc import Iterator

from ktsat.core.board import Array
from ktsat.core.budget import Budget
from ktsat.core.instance import Instance
from ktsat.solving.sat.cadical import Cadical, Clause
from ktsat.solving.sat.candidates import Candidates, Contradiction

_CONFLICTS_A_TURN = 5000


def solutions(instance: Instance, budget: Budget, other_than: Array | None = None) -> Iterator[Array | None]:
    """The order of each tour that fits the given steps, once, and None after each turn that found none.

    The instance must give a step. No other rule is looked at. When this ends, there are no more tours.
    """
    try:
        candidates = Candidates(instance, budget)
    except Contradiction:
        return
    numbers = itertools.count(1)
    at = [{square: next(numbers) for square in sorted(squares)} for squares in candidates.squares]
    clauses = list(_clauses(candidates, at, numbers))
    if not all(clauses):
        return
    solver = Cadical(clauses, budget)
    nodes = instance.graph.nodes()
    while (verdict := solver.solve(_CONFLICTS_A_TURN)) is not False:
        if verdict is None:
            yield None
            continue
        true = solver.true_variables()
        chosen = [(square, each) for row in at for square, each in row.items() if each in true]
        order = nodes[[square for square, _ in chosen]]
        if other_than is None or (order != other_than).any():
            yield order
        solver.add([-each for _, each in chosen])


def other_solution(instance: Instance, known: Array, budget: Budget) -> Array | None:
    """A tour that fits the given steps and is not the known one, or None if there is none."""
    return next((order for order in solutions(instance, budget, known) if order is not None), None)


def _clauses(candidates: Candidates, at: list[dict[int, int]], numbers: Iterator[int]) -> Iterator[Clause]:
    columns: list[Clause] = [[] for _ in at]
    for step, row in enumerate(at):
        for square, variable in row.items():
            columns[square].append(variable)
            for other in candidates.beside(step):
                yield [
                    -variable,
                    *(at[other][each] for each in candidates.neighbours[square] if each in at[other]),
                ]
    for group in [*(list(row.values()) for row in at), *columns]:
        yield group
        while len(group) > 5:
            either = next(numbers)
            yield from ([-a, -b] for a, b in itertools.combinations([*group[:3], -either], 2))
            group = [*group[3:], either]
        yield from ([-a, -b] for a, b in itertools.combinations(group, 2))
