"""Engines of one cheap turn, which settle the easy cases before any search."""

from __future__ import annotations

import itertools
from collections.abc import Iterator

from ktsat.core.choices import EngineChoice
from ktsat.solving.engines.engine import (
    ANY_RULE,
    PLAIN_RULES,
    Denied,
    Engine,
    Job,
    Outcome,
    Toured,
    outcome_of,
)
from ktsat.solving.proving.obvious import obvious_refutation
from ktsat.verifying.tours import tour_fault


def _always(job: Job) -> int:
    return 1


def _look_for_the_obvious(job: Job) -> Iterator[Outcome]:
    yield outcome_of(obvious_refutation(job.instance))


def _if_there_is_a_lead(job: Job) -> int:
    return 1 if job.lead is not None and job.choice is EngineChoice.AUTO else 0


def _renumber(job: Job) -> Iterator[Outcome]:
    """The tour in hand may keep the rules as it is, backwards, or from another start."""
    assert job.lead is not None
    order = job.instance.renumbered(job.lead)
    if order is not None and tour_fault(job.instance, order) is None:
        yield Toured(order)


def _if_there_are_clues(job: Job) -> int:
    return 1 if job.instance.clue_steps() else 0


def _compare_clues(job: Job) -> Iterator[Outcome]:
    if job.instance.end_clashes() or _colours_clash(job) or _distances_clash(job):
        yield Denied()


def _colours_clash(job: Job) -> bool:
    """Where every move changes colour, all odd steps fall on one colour: the commoner, if there is one."""
    graph = job.instance.graph
    if not graph.changes_colour:
        return False
    colours_of_step_1 = {int(graph.colour(node) + step - 1) % 2 for step, node in job.instance.given_steps()}
    commoner = graph.commoner_colour()
    if commoner is not None:
        colours_of_step_1.add(commoner)
    return len(colours_of_step_1) > 1


def _distances_clash(job: Job) -> bool:
    """Whether two clues in a row are more moves apart than steps."""
    instance = job.instance
    given = instance.given_steps()
    if instance.closed and len(given) > 1:
        given.append(given[0])
    for (step, here), (later_step, there) in itertools.pairwise(given):
        job.budget.check()
        if not instance.graph.may_reach(here, there, (later_step - step) % instance.size):
            return True
    return False


OBVIOUS = Engine("prover", PLAIN_RULES, _always, _look_for_the_obvious)
RENUMBERING = Engine("renumbering", ANY_RULE, _if_there_is_a_lead, _renumber)
DISTANCES = Engine("distances", ANY_RULE, _if_there_are_clues, _compare_clues)
