"""The one scheduler: the engines that suit a job take turns, until one of them has the answer.

Each turn's allowance is counted in work, not in seconds, so that the same seed gives the same answer.
"""

from __future__ import annotations

from collections import deque

from ktsat.core.errors import Bug
from ktsat.solving.engines.at_a_glance import DISTANCES, OBVIOUS, RENUMBERING
from ktsat.solving.engines.by_circuit import CIRCUIT_FIRST, CIRCUIT_LAST, CIRCUIT_WITH_RULES
from ktsat.solving.engines.by_cuts import CUTS
from ktsat.solving.engines.by_folding import FOLDING, PARITY
from ktsat.solving.engines.by_magic import MAGIC_SEARCH, SUMS
from ktsat.solving.engines.by_steering import STEERING
from ktsat.solving.engines.by_steps import STEPS
from ktsat.solving.engines.by_stitching import STITCHING
from ktsat.solving.engines.engine import Answer, Job, NotYet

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
