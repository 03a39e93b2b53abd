"""The engine for number puzzles."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator

from ktsat.solver.dense_clues.solutions import solutions
from ktsat.solver.dense_clues.trellis import TooLarge
from ktsat.solver.engine import Denied, Job, Outcome, outcome_of


def by_trellis(job: Job) -> Iterator[Outcome]:
    with contextlib.suppress(TooLarge):  # The other engines go on.
        for order in solutions(job.instance, job.budget):
            yield outcome_of(order)
        yield Denied()
