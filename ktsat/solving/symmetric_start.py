"""What a symmetric question tries before the plain one, whose tour would be of no use to it."""

from __future__ import annotations

from itertools import islice

from ktsat.solving.engines.by_folding import FOLDING, PARITY
from ktsat.solving.engines.engine import Answer, Certified, Job, Refuted, Toured
from ktsat.solving.scheduler import ENGINES

_FOLDING_TURNS = 6  # Enough to reach the folded graph, in each way that most boards leave open.


def symmetric_answer(job: Job) -> tuple[Answer, str] | None:
    """An answer and the name of its engine, if the question is symmetric and one comes soon."""
    if PARITY.turns_a_round(job):
        for outcome in PARITY.turns(job):
            if isinstance(outcome, Certified):
                return _quick_weighing(job) or (outcome, PARITY.name)
    if FOLDING.turns_a_round(job):
        for outcome in islice(FOLDING.turns(job), _FOLDING_TURNS):
            if isinstance(outcome, Toured):
                return outcome, FOLDING.name
    return None


def _quick_weighing(job: Job) -> tuple[Answer, str] | None:
    """That the board has no tour at all says more than parity does, so each engine gets a turn to show it."""
    plain = Job(job.instance.plain(), job.budget, job.choice)
    for engine in ENGINES:
        if engine.turns_a_round(plain):
            outcome = next(engine.turns(plain), None)
            if isinstance(outcome, Refuted):
                return outcome, engine.name
            if isinstance(outcome, Toured):
                break
    return None
