"""The engines for magic sums: a count that rules them out, and the searches in this folder."""

from __future__ import annotations

import copy
import itertools
from collections.abc import Iterator

import numpy as np

from ktsat.core.board import Array
from ktsat.runtime.budget import Budget
from ktsat.runtime.errors import Undecided
from ktsat.solver.engine import Certified, Denied, Job, NotYet, Outcome, Toured
from ktsat.solver.magic.pattern_search import Search
from ktsat.solver.magic.patterns import Layout, patterns
from ktsat.solver.magic.sums import certificate_by_sums

# The search keeps tables of every step by every square, and finds nothing long before this.
MOST_SQUARES = 1024

# Up to so many squares, the search that assumes nothing begins with so many tries. They settle the smallest boards.
_HEAD_START_UP_TO, _HEAD_START = 32, 20_000

_TRIES_A_CALL = 400_000  # Some hundredths of a second, compiled.
_FIRST_CALLS = 4  # For each search in the first turn. Each later turn doubles them.

# How many times so many calls some searches get.
_NARROWEST_SHARE = 8  # The narrowest guess that is left is the likeliest to succeed.
_FRESH_SHARE = 2
_COMPLETE_SHARE = 4

# Tries from one fresh start.
_RUN_BY_QUARTES = 400_000
_RUN_BY_STEPS = 10_000


def by_sums(job: Job) -> Iterator[Outcome]:
    job.budget.report("counting the squares of each line")
    if found := certificate_by_sums(job.instance.graph):
        yield Certified(found)


def by_magic_search(job: Job) -> Iterator[Outcome]:
    instance, budget = job.instance, job.budget
    if instance.size > MOST_SQUARES:
        raise Undecided(
            "No count rules out magic sums here, and the search for them takes at most "
            f"{MOST_SQUARES:,} squares."
        )
    random = np.random.default_rng(abs(budget.seed))
    layout = Layout(instance.graph)
    *guesses, anything = patterns(layout)
    complete = Search(instance, layout, anything, random)
    if instance.size <= _HEAD_START_UP_TO:
        yield from _verdict(complete, complete.go_on(budget, _HEAD_START))
    searches = [Search(instance, layout, guess, random) for guess in guesses]
    for turn in itertools.count():
        calls = _FIRST_CALLS * 2**turn
        for search in searches:
            share = _NARROWEST_SHARE if search is searches[0] else 1
            yield from map(Toured, _tours_by_guess(search, budget, calls * share))
        searches = [search for search in searches if not search.is_exhausted]
        yield from _verdict(complete, _keep_going(complete, budget, calls * _COMPLETE_SHARE))
        yield NotYet()


def _verdict(complete: Search, order: Array | None) -> Iterator[Outcome]:
    """Only the search that assumes nothing may say no."""
    if order is not None:
        yield Toured(order)
    elif complete.is_exhausted:
        yield Denied()


def _tours_by_guess(search: Search, budget: Budget, calls: int) -> Iterator[Array]:
    """Go on with the search, and then try fresh starts: on a large board it never gets back to its first choices."""
    order = _keep_going(search, budget, calls)
    if order is not None:
        yield order
    if search.is_exhausted:
        return
    fresh = copy.copy(search)
    tries = _RUN_BY_STEPS if search.tables.stride_length == 1 else _RUN_BY_QUARTES
    for _ in range(_FRESH_SHARE * calls * _TRIES_A_CALL // tries):
        fresh.restart()
        order = fresh.go_on(budget, tries)
        if order is not None:
            yield order


def _keep_going(search: Search, budget: Budget, calls: int) -> Array | None:
    for _ in range(calls):
        order = search.go_on(budget, _TRIES_A_CALL)
        if order is not None or search.is_exhausted:
            return order
    return None
