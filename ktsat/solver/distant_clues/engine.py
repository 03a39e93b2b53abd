"""The engine for clues with long gaps between them. It finds tours, and can never say no."""

from __future__ import annotations

import itertools
import random
from collections.abc import Iterator

from ktsat.core.board import Array
from ktsat.core.instance import Instance
from ktsat.core.rules.moves import Use
from ktsat.runtime.budget import Budget
from ktsat.solver.distant_clues.growth import grown
from ktsat.solver.distant_clues.pins import pinned, with_forced_ends, without_used_moves
from ktsat.solver.engine import Job, Outcome, outcome_of
from ktsat.verifier.tours import tour_fault

_PATIENCE, _MOST_PATIENCE = 50, 400  # Rounds of growing without progress. Past that, a fresh start is better.


def by_growth(job: Job) -> Iterator[Outcome]:
    seeds = itertools.count(job.budget.seed)
    for turn in itertools.count():
        yield outcome_of(_grow(job, turn, seeds))


def _grow(job: Job, turn: int, seeds: Iterator[int]) -> Array | None:
    """Each turn makes one attempt more than the last, and with more patience."""
    patience = min(_PATIENCE * (turn + 1), _MOST_PATIENCE)
    for seed in itertools.islice(seeds, turn + 1):
        order = _grown(job.instance, job.budget.part(seed=seed), patience)
        # Steps in a row are joined without a search, and so perhaps by a move to avoid.
        if order is not None and tour_fault(job.instance, order) is None:
            return order
    return None


def _grown(instance: Instance, budget: Budget, patience: int) -> Array | None:
    """Growing keeps off the moves to avoid. Moves to use become clues, with a first tour as the guide."""
    chance = random.Random(budget.seed)
    instance = with_forced_ends(instance, chance)
    if instance.rule(Use) is None:
        return grown(instance, budget, patience)
    guide = grown(without_used_moves(instance), budget, patience)
    if guide is None:
        return None
    by_clues = pinned(instance, guide, chance)
    if by_clues is None:
        return None
    return grown(by_clues, budget, patience)
