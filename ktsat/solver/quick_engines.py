"""Two engines of one cheap turn, which settle the easy cases before any search."""

from __future__ import annotations

from collections.abc import Iterator

from ktsat.solver.engine import Job, Outcome, Toured, outcome_of
from ktsat.solver.proofs.obvious import obvious_proof, outer_lines
from ktsat.verifier.tours import tour_fault


def by_the_obvious(job: Job) -> Iterator[Outcome]:
    instance = job.instance.plain()
    yield outcome_of(obvious_proof(instance, job.budget) or outer_lines(instance, job.budget))


def by_renumbering(job: Job) -> Iterator[Outcome]:
    """The tour in hand may keep the rules as it is, backwards, or from another start."""
    assert job.lead is not None
    order = job.instance.renumbered(job.lead)
    if order is not None and tour_fault(job.instance, order) is None:
        yield Toured(order)
