"""The engine for number puzzles: a Boolean for each square and step that the clues leave possible."""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Iterator

from ktsat.core.board import Array
from ktsat.core.choices import EngineChoice
from ktsat.core.instance import Instance
from ktsat.core.rules.clues import Clues
from ktsat.solver import thresholds
from ktsat.solver.dense_clues.solutions import solutions
from ktsat.solver.dense_clues.trellis import TooLarge
from ktsat.solver.engine import Denied, Engine, Job, Outcome, Toured, listed_edges, outcome_of
from ktsat.solver.proofs.obvious import obvious_refutation


def is_dense(instance: Instance) -> bool:
    """Whether it is a puzzle with clues so close together that the step-by-square model is the best way."""
    if instance.may_miss_nodes or not instance.rules:
        return False
    if not all(isinstance(rule, Clues) for rule in instance.rules):
        return False
    gaps = _gaps(instance)
    # Each gap weighs as much as it is long, so that one long gap is not lost among many short ones.
    return sum(gap * gap for gap in gaps) <= thresholds.DENSE_GAP_UP_TO * sum(gaps)


def _gaps(instance: Instance) -> list[int]:
    """The lengths of the runs of steps that are not given."""
    given = sorted({step for step, _ in instance.given_steps()})
    bounds = [*given, given[0] + instance.size] if instance.closed else [0, *given, instance.size + 1]
    return [later - earlier - 1 for earlier, later in itertools.pairwise(bounds)]


def head_start(job: Job) -> Array | None:
    """A solution of a dense puzzle, if a few turns find one. Any "no" is left to the usual order of engines."""
    if not (is_dense(job.instance) and STEPS.turns_a_round(job)):
        return None
    if obvious_refutation(job.instance.plain()) is not None:
        return None
    # With a seed of its own, as the engine's later turns would otherwise repeat these.
    budget = job.budget.part(seed=job.budget.seed + thresholds.HEAD_START_TURNS)
    for outcome in itertools.islice(_turns(Job(job.instance, budget)), thresholds.HEAD_START_TURNS):
        if isinstance(outcome, Toured):
            return outcome.order
    return None


def _share(job: Job) -> int:
    instance = job.instance
    if job.choice is EngineChoice.CPSAT or instance.may_miss_nodes or not instance.clue_steps():
        return 0
    if _is_for_steering(job):
        return 0
    if is_dense(instance):
        return thresholds.DENSE_TURNS
    return 1 if max(_gaps(instance)) <= thresholds.STEPS_GAP_UP_TO else 0


def _is_for_steering(job: Job) -> bool:
    """On a graph of many edges, long gaps leave nearly every node possible at every step."""
    instance = job.instance
    if (
        instance.size <= thresholds.STEER_ABOVE
        or 2 * listed_edges(job) <= thresholds.STEPS_DEGREE_UP_TO * instance.size
    ):
        return False
    return max(_gaps(instance)) >= thresholds.STEER_GAP_FROM


def _turns(job: Job) -> Iterator[Outcome]:
    with contextlib.suppress(TooLarge):  # The other engines go on.
        for order in solutions(job.instance, job.budget):
            yield outcome_of(order)
        yield Denied()


STEPS = Engine("steps", (Clues,), _share, _turns)
