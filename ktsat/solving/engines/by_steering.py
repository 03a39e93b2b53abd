"""The engine for a few clues on a large board. It finds tours, and can never say no."""

from __future__ import annotations

import itertools
from collections.abc import Iterator

from ktsat.core.board import Array
from ktsat.core.choices import EngineChoice
from ktsat.core.rules.clues import Clues
from ktsat.solving import thresholds
from ktsat.solving.engines.by_stitching import quick_order
from ktsat.solving.engines.engine import Engine, Job, Outcome, outcome_of
from ktsat.solving.stitching.peeling import peel
from ktsat.solving.stitching.steering import steered

_PEELINGS = 20  # Tries at a walk that leaves a board with a tour.


def _share(job: Job) -> int:
    instance = job.instance
    if job.lead is None or job.choice is EngineChoice.CPSAT:
        return 0
    if instance.size <= thresholds.STEER_ABOVE or len(instance.clue_steps()) > thresholds.STEER_MOST_CLUES:
        return 0
    if instance.size <= thresholds.MODEL_FIRST_UP_TO:
        return 1
    return thresholds.STEERING_TURNS


def _turns(job: Job) -> Iterator[Outcome]:
    for turn in itertools.count():
        yield outcome_of(_one_turn(job, turn))


def _one_turn(job: Job, turn: int) -> Array | None:
    """Walk the short stretches between clues, if there are any, and steer a tour of the rest."""
    instance = job.instance
    for attempt in range(_PEELINGS):
        budget = job.budget.part(seed=job.budget.seed + _PEELINGS * turn + attempt)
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


STEERING = Engine("steering", (Clues,), _share, _turns)
