"""The engine for clues with long gaps between them. It finds tours, and can never say no."""

from __future__ import annotations

import itertools
import random
from collections.abc import Iterator

from ktsat.core.board import Array
from ktsat.core.choices import EngineChoice
from ktsat.core.instance import Instance
from ktsat.core.rules.clues import Clues
from ktsat.core.rules.moves import MoveRule, Use
from ktsat.runtime.budget import Budget
from ktsat.solver import thresholds
from ktsat.solver.distant_clues.growth import grown
from ktsat.solver.distant_clues.peeling import peel
from ktsat.solver.distant_clues.pins import pinned, with_forced_ends, without_used_moves
from ktsat.solver.engine import Engine, Job, Outcome, outcome_of
from ktsat.solver.local_search.steering import steered
from ktsat.solver.patching.engine import quick_order
from ktsat.verifier.tours import tour_fault

_PATIENCE, _MOST_PATIENCE = 50, 400  # Rounds of growing without progress. Past that, a fresh start is better.
_GROWING_ALONE = 2  # The first turns, which mostly suffice.
_PEELINGS = 20  # Tries at a walk that leaves a board with a tour.


def _share(job: Job) -> int:
    instance = job.instance
    if job.lead is None or job.choice is EngineChoice.CPSAT:
        return 0
    if instance.size <= thresholds.STEER_ABOVE or _longest_gap(instance) < thresholds.STEER_GAP_FROM:
        return 0
    if instance.size <= thresholds.MODEL_FIRST_UP_TO:
        return 1
    return thresholds.STEERING_TURNS


def _longest_gap(instance: Instance) -> int:
    steps = sorted([1, instance.size, *(step for step, _ in instance.clue_steps())])
    return max(later - step for step, later in itertools.pairwise(steps))


def _turns(job: Job) -> Iterator[Outcome]:
    """Growing is the surer way. But it costs the whole board, so on a huge one a tour is steered first."""
    has_few_clues = len(job.instance.clue_steps()) <= thresholds.STEER_MOST_CLUES
    steering_turns = itertools.count()
    if has_few_clues:
        head_start = (job.instance.size // thresholds.STEER_TOUR_FIRST_FROM).bit_length()
        for turn in itertools.islice(steering_turns, head_start):
            yield outcome_of(_steer(job, turn))
    seeds = itertools.count(job.budget.seed)
    for turn in itertools.count():
        order = _grow(job, turn, seeds)
        if order is None and has_few_clues and turn >= _GROWING_ALONE:
            order = _steer(job, next(steering_turns))
        yield outcome_of(order)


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


def _steer(job: Job, turn: int) -> Array | None:
    """Walk the short stretches between clues, if there are any, and steer a tour of the rest."""
    instance = job.instance
    for attempt in range(_PEELINGS):
        budget = job.budget.part(seed=job.budget.seed + _PEELINGS * turn + attempt)
        if instance.plain().rules:
            break  # The walks know nothing of moves to use or avoid.
        peeled = peel(instance, budget.seed)
        if peeled is None:
            break
        rest = quick_order(peeled.rest.plain(), budget)
        if rest is None:
            continue
        if peeled.rest.rules:
            rest = steered(peeled.rest, rest, budget, turn)
        return None if rest is None else peeled.joined(rest)
    # Later turns begin from a new tour, as one that meets the clues in the wrong order is hard to leave.
    lead = quick_order(instance.plain(), budget) if turn > 0 else None
    if lead is None:
        lead = job.lead
    assert lead is not None
    return steered(instance, lead, budget, turn)


STEERING = Engine("steering", (Clues, MoveRule), _share, _turns)
