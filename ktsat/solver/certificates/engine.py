"""The engine that compares the clues with each other. It can only say no."""

from __future__ import annotations

from collections.abc import Iterator

from ktsat.solver.certificates.clashes import glaring_clash
from ktsat.solver.certificates.hall_violators import MOST_NODES, SHORT_STRETCH, find_crowd
from ktsat.solver.certificates.tight_cuts import tight_cut
from ktsat.solver.engine import Denied, Job, NotYet, Outcome

# The first look for a crowd comes before every search, so it sees only so many nodes.
_FIRST_NODES = 1000
_FIRST_NODES_A_CLUE = 4


def by_clashing_clues(job: Job) -> Iterator[Outcome]:
    """Only whoever shows the "no" needs its certificate, so none is handed in."""
    instance, budget = job.instance, job.budget
    first_allowance = _FIRST_NODES + _FIRST_NODES_A_CLUE * len(instance.clue_steps())
    if glaring_clash(instance, budget) or find_crowd(instance, budget, SHORT_STRETCH, first_allowance):
        yield Denied()
    yield NotYet()
    if find_crowd(instance, budget, SHORT_STRETCH, MOST_NODES) or tight_cut(instance, budget):
        yield Denied()
