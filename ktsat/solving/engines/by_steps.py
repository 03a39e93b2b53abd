"""The engine for number puzzles: a Boolean for each square and step that the clues leave possible."""

from __future__ import annotations

import itertools
from collections.abc import Iterator

from ktsat.core.board import Array
from ktsat.core.choices import EngineChoice
from ktsat.core.instance import Instance
from ktsat.core.rules.clues import Clues
from ktsat.solving import thresholds
from ktsat.solving.engines.engine import Denied, Engine, Job, Outcome, outcome_of
from ktsat.solving.sat.search import solutions


def is_dense(instance: Instance) -> bool:
    """Whether it is a puzzle with clues so close together that the step-by-square model is the best way."""
    if instance.may_miss_nodes or not instance.rules:
        return False
    if not all(isinstance(rule, Clues) for rule in instance.rules):
        return False
    return instance.size <= thresholds.DENSE_STEPS_A_CLUE * len(instance.given_steps())


def head_start(job: Job) -> Array | None:
    """A solution of a dense puzzle, if a few turns find one. Any "no" is left to the usual order of engines."""
    if not (is_dense(job.instance) and STEPS.turns_a_round(job)):
        return None
    turns = itertools.islice(solutions(job.instance, job.budget), thresholds.HEAD_START_TURNS)
    return next((order for order in turns if order is not None), None)


def _share(job: Job) -> int:
    if job.choice is EngineChoice.CPSAT or not is_dense(job.instance):
        return 0
    return thresholds.DENSE_TURNS


def _turns(job: Job) -> Iterator[Outcome]:
    for order in solutions(job.instance, job.budget):
        yield outcome_of(order)
    yield Denied()


STEPS = Engine("steps", (Clues,), _share, _turns)
