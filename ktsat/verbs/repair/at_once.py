"""A small repair that takes so little work that it can follow any "no"."""

from __future__ import annotations

import contextlib
from typing import NamedTuple

import numpy as np

from ktsat.core.choices import Change
from ktsat.core.problem import Problem
from ktsat.runtime.budget import Budget
from ktsat.runtime.errors import Undecided
from ktsat.solver.answers import SUGGEST_UP_TO
from ktsat.verbs.repair.search import Keep, Search

_MOST_NAMED = 8  # Squares.
_CP_SAT_UP_TO = 100  # Squares.
_WORK = 0.1  # CP-SAT's deterministic seconds.


class Removal(NamedTuple):
    nodes: list[int]  # Without these there is a tour. It is empty if no few were found.
    may_work: bool = True  # False if no removal at all gives a tour.


def removal_at_once(problem: Problem) -> Removal:
    """The board must be known to have no tour."""
    if len(problem.board) > SUGGEST_UP_TO:
        return Removal([])
    search = Search(problem, Budget(workers=1), Change.REMOVE, Keep())
    contest = search.contest
    contest.raise_bound(1)
    with contextlib.suppress(Undecided):
        search.by_the_cover()
        if len(problem.board) <= _CP_SAT_UP_TO:
            search.exactly(_WORK)
    if contest.tour is None:
        return Removal([], may_work=not contest.settled)
    nodes = np.setdiff1d(problem.graph.nodes(), contest.tour.cells).tolist()
    return Removal(nodes if len(nodes) <= min(_MOST_NAMED, len(problem.board) // 2) else [])
