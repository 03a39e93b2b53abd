"""The solutions of a puzzle, put together from those of its parts.

The instance must give a step. No rule is looked at but for the steps that it gives. Each function raises
`TooLarge`, a kind of `Undecided`, if the clues leave too many candidates.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator

import numpy as np

from ktsat.core.board import Array
from ktsat.core.instance import Instance
from ktsat.runtime.budget import Budget
from ktsat.solver.dense_clues.deduction import Remainder, remainder_of
from ktsat.solver.dense_clues.guesses import solutions_of

MOST_CANDIDATES = 5_000_000  # Pairs of a step and a square.


def solutions(instance: Instance, budget: Budget, other_than: Array | None = None) -> Iterator[Array | None]:
    """The order of each tour that fits the given steps, once, and None after each turn that found none.

    When this ends, there are no more. `other_than` is the order of a tour that is to be left out.
    """
    remainder = remainder_of(instance, budget, MOST_CANDIDATES)
    if remainder is None:
        return
    found: list[list[Array]] = [[] for _ in remainder.parts]
    is_one_known = other_than is not None and _fits(instance, other_than)
    if other_than is not None and is_one_known:
        found = [[np.searchsorted(part.nodes, other_than[part.steps])] for part in remainder.parts]
    searches = [
        solutions_of(part.trellis, budget, known) for part, known in zip(remainder.parts, found, strict=True)
    ]
    if not is_one_known:
        for search, own in zip(searches, found, strict=True):
            for solution in search:
                if solution is not None:
                    own.append(solution)
                    break
                yield None
            if not own:
                return
        yield _joined(remainder, tuple(own[0] for own in found))
    for index, search in enumerate(searches):
        for solution in search:
            if solution is None:
                yield None
                continue
            found[index].append(solution)
            for choice in itertools.product(*found[:index], [solution], *found[index + 1 :]):
                budget.check()
                yield _joined(remainder, choice)


def other_solution(instance: Instance, known: Array, budget: Budget) -> Array | None:
    """A tour that fits the given steps and is not the known one, or None if there is none."""
    return next((order for order in solutions(instance, budget, known) if order is not None), None)


def count_solutions(instance: Instance, budget: Budget, most_in_a_part: int, most_turns: int) -> int | None:
    """How many tours fit the given steps. None if a part has too many, or too many turns find none."""
    remainder = remainder_of(instance, budget, MOST_CANDIDATES)
    if remainder is None:
        return 0
    total = 1
    idle_turns = 0
    for part in remainder.parts:
        count = 0
        for solution in solutions_of(part.trellis, budget, []):
            if solution is None:
                idle_turns += 1
            else:
                count += 1
            if count > most_in_a_part or idle_turns > most_turns:
                return None
        if count == 0:
            return 0
        total *= count
    return total


def _fits(instance: Instance, order: Array) -> bool:
    if instance.closed and not instance.closes(order):
        return False
    return all(order[step - 1] == node for step, node in instance.given_steps())


def _joined(remainder: Remainder, choice: tuple[Array, ...]) -> Array:
    """The tour with this solution of each part."""
    order = remainder.order.copy()
    for part, solution in zip(remainder.parts, choice, strict=True):
        order[part.steps] = part.nodes[solution]
    return order
