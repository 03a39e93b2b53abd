"""The two sums of one large weighing, a whole grid at a time.

The checker takes ten seconds for a million named squares. This works from the same written step, and
shares nothing with the search that found it.
"""

from __future__ import annotations

from itertools import chain

import numpy as np

from ktsat.core.board import Array
from ktsat.core.budget import Budget
from ktsat.core.legacy import shifted
from ktsat.core.problem import Problem
from ktsat.core.proof import Step

_HEAVIEST = 1 << 20  # With at most so many regions, no sum can leave 64 bits.
_MOST_REGIONS = 16


def bulk_sums(problem: Problem, step: Step, budget: Budget) -> tuple[int, int] | None:
    """Available, and required. None for a step that is malformed or unsuited: the checker judges those."""
    cells, regions = problem.board.cells, step.get("regions", [])
    even, odd, hub = (step.get(key, 0) for key in ("even", "odd", "hub"))
    entries = _table(problem, step.get("squares", []), 3)
    tolls = [region["weight"] for region in regions]
    if entries is None or len(regions) > _MOST_REGIONS or (problem.closed and "hub" in step):
        return None
    given = [even, odd, hub, int(np.abs(entries[:, 2]).max(initial=0)), *tolls]
    if any(type(each) is not int or abs(each) > _HEAVIEST for each in given) or min(tolls, default=1) < 1:
        return None
    weights = np.full(cells.shape, odd, dtype=np.int32)
    weights[::2, ::2] = weights[1::2, 1::2] = even
    weights[entries[:, 0], entries[:, 1]] += entries[:, 2]
    members = np.zeros(cells.shape, dtype=np.uint16)  # One bit a region.
    for index, region in enumerate(regions):
        inside = _table(problem, region["squares"], 2)
        if inside is None or not 0 < len(inside) <= len(problem.board) - problem.closed:
            return None
        members[inside[:, 0], inside[:, 1]] |= 1 << index
    toll = np.zeros(1, dtype=np.int32)  # For crossing the borders of each set of regions.
    for each in tolls:
        toll = np.concatenate([toll, toll + each])

    twice = 0
    for there, weight, member in zip(
        *(shifted(problem, each) for each in (cells, weights, members)), strict=True
    ):
        budget.report("checking the proof")
        worths = weights + weight + toll[members ^ member]
        twice += int(worths.sum(where=cells & there & (worths > 0), dtype=np.int64))
    if problem.closed:
        a, b = problem.start, problem.end
        used = [weights[a] + weights[b] + toll[members[a] ^ members[b]]] if a and b else []
    else:
        worths = weights + hub + toll[members]
        twice += 2 * int(worths.sum(where=cells & (worths > 0), dtype=np.int64))
        used = [worths[end] for end in {problem.start, problem.end} if end]
    available = twice // 2 + sum(min(0, int(worth)) for worth in used)
    return available, 2 * (int(weights.sum(where=cells, dtype=np.int64)) + hub + sum(tolls))


def _table(problem: Problem, rows: list[list[int]], width: int) -> Array | None:
    """The rows as an array, if each is `width` integers and names a square that no other does."""
    numbers, cells = list(chain.from_iterable(rows)), problem.board.cells
    if not (set(map(len, rows)) <= {width} and set(map(type, numbers)) <= {int}):
        return None
    try:
        table = np.array(numbers, dtype=np.int32).astype(np.int64).reshape(-1, width)
        named = np.zeros(cells.size, dtype=bool)
        named[np.ravel_multi_index((table[:, 0], table[:, 1]), cells.shape)] = True
    except (OverflowError, ValueError):
        return None
    return table if np.count_nonzero(named & cells.ravel()) == len(table) else None
