"""The one scheduler: the engines that suit a job take turns, until one of them has the answer.

Each turn's allowance is counted in work, not in seconds, so that the same seed gives the same answer.
"""

from __future__ import annotations

from collections import deque
from itertools import islice

from ktsat.runtime.errors import Bug
from ktsat.solver.cpsat.engine import CIRCUIT_FIRST, CIRCUIT_LAST, CIRCUIT_WITH_RULES
from ktsat.solver.cuts.engine import CUTS
from ktsat.solver.dense_clues.engine import STEPS
from ktsat.solver.distant_clues.engine import STEERING
from ktsat.solver.engine import Answer, Certified, Job, NotYet, Refuted, Toured
from ktsat.solver.glances import DISTANCES, OBVIOUS, RENUMBERING
from ktsat.solver.magic.engine import MAGIC_SEARCH, SUMS
from ktsat.solver.patching.engine import STITCHING
from ktsat.solver.symmetry.engine import FOLDING, PARITY

# In the order of their turns.
ENGINES = [
    OBVIOUS,
    CIRCUIT_FIRST,
    STITCHING,
    CUTS,
    CIRCUIT_LAST,
    RENUMBERING,
    DISTANCES,
    SUMS,
    PARITY,
    FOLDING,
    STEPS,
    MAGIC_SEARCH,
    STEERING,
    CIRCUIT_WITH_RULES,
]


def schedule(job: Job) -> tuple[Answer, str]:
    """The answer, not yet verified, and the name of its engine. Raises `Undecided` when the budget ends."""
    queue = deque((engine, engine.turns(job)) for engine in ENGINES if engine.turns_a_round(job))
    while queue:
        engine, turns = queue.popleft()
        for _ in range(engine.turns_a_round(job)):
            outcome = next(turns, None)
            if outcome is None:
                break  # It has nothing more to try, and leaves the queue.
            if not isinstance(outcome, NotYet):
                return outcome, engine.name
        else:
            queue.append((engine, turns))
    raise Bug("no engine is left that takes this question")


# What a symmetric question tries before the plain one, whose tour would be of no use to it.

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
