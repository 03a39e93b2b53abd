"""Engines of a cheap turn or two, which settle the easy cases before any search."""

from __future__ import annotations

from collections.abc import Iterator

from ktsat.core.choices import EngineChoice
from ktsat.solver import thresholds
from ktsat.solver.certificates.clashes import glaring_clash
from ktsat.solver.certificates.hall_violators import find_crowd
from ktsat.solver.engine import (
    ANY_RULE,
    PLAIN_RULES,
    Denied,
    Engine,
    Job,
    NotYet,
    Outcome,
    Toured,
    outcome_of,
)
from ktsat.solver.proofs.obvious import obvious_refutation
from ktsat.solver.proofs.outer_lines import outer_lines
from ktsat.verifier.tours import tour_fault

# The first look for a crowd comes before every search, so it sees only so many nodes.
_FIRST_NODES = 1000
_FIRST_NODES_A_CLUE = 4


def _always(job: Job) -> int:
    return 1


def _look_for_the_obvious(job: Job) -> Iterator[Outcome]:
    yield outcome_of(obvious_refutation(job.instance, job.budget) or outer_lines(job.instance, job.budget))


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
    """Only whoever shows the "no" needs its certificate, so none is handed in."""
    instance, budget = job.instance, job.budget
    longest = thresholds.CROWD_STRETCHES_UP_TO
    first_allowance = _FIRST_NODES + _FIRST_NODES_A_CLUE * len(instance.clue_steps())
    if glaring_clash(instance, budget) or find_crowd(instance, budget, longest, first_allowance):
        yield Denied()
    yield NotYet()
    if find_crowd(instance, budget, longest, thresholds.CROWD_NODES):
        yield Denied()


OBVIOUS = Engine("prover", PLAIN_RULES, _always, _look_for_the_obvious)
RENUMBERING = Engine("renumbering", ANY_RULE, _if_there_is_a_lead, _renumber)
DISTANCES = Engine("distances", ANY_RULE, _if_there_are_clues, _compare_clues)
