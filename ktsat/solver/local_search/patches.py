"""The board in patches, each of the squares that are fewest moves from one of some random centres.

They need no coordinates, so they suit any piece, seam or graph. Each sweep has new ones, so no border shows.
A square and its images are in one patch.
"""

from __future__ import annotations

import numpy as np

from ktsat.core.board import Array
from ktsat.runtime.budget import Budget
from ktsat.runtime.compiled import (
    Int32s,
    Int64s,
    int32s,
    int64s,
)
from ktsat.solver.local_search.web import Web

_NO_PATCH = -1
_SMALLEST, _LARGEST = 256, 2048  # Squares in a patch, not counting their images.
# Times the mean size. One node of a graph could otherwise draw all the others into its patch.
_MOST_GROWTH = 8
_SQUARES_A_CHECK = 1 << 17
_INNER_SHARE = 0.75  # Of all moves, so many should lie within a patch.


def patch_count(web: Web, chance: np.random.RandomState, budget: Budget) -> int:
    """Small patches are quick to reorder, but in a box or for a long leap they would be all border."""
    size = _SMALLEST
    while True:
        count = max(1, web.hub // (web.period * size))
        if count == 1 or size >= _LARGEST:
            return count
        patch_of = patches(web, count, chance, budget)
        if _inner_arcs(web, patch_of, budget) >= _INNER_SHARE * len(web.heads):
            return count
        size *= 2


def _inner_arcs(web: Web, patch_of: Array, budget: Budget) -> int:
    """How many arcs have both ends in one patch."""
    inner, heads = 0, np.asarray(web.heads)
    for first in range(0, web.hub, _SQUARES_A_CHECK):
        budget.check()
        starts = np.asarray(web.starts)[first : first + _SQUARES_A_CHECK + 1]
        of_tails = np.repeat(patch_of[first : first + _SQUARES_A_CHECK], np.diff(starts))
        inner += int(np.count_nonzero(of_tails == patch_of[heads[starts[0] : starts[-1]]]))
    return inner


def patches(web: Web, count: int, chance: np.random.RandomState, budget: Budget) -> Array:
    """For each square, the number of its patch. The odd square may be in none."""
    patch_of = np.full(web.hub + 1, _NO_PATCH, dtype=np.int32)
    centres = np.sort(chance.randint(web.hub, size=count, dtype=np.int32))
    room = np.full(count, _MOST_GROWTH * web.hub // (web.period * count))
    arrays = int64s(room), int32s(patch_of), int32s(np.empty(web.hub, dtype=np.int32))
    done, queued = spread(web, int32s(centres), *arrays, 0, 0)
    while done < queued:
        budget.check()
        done, queued = spread(web, int32s([]), *arrays, done, queued)
    return patch_of


def spread(
    web: Web, centres: Int32s, room: Int64s, patch_of: Int32s, queue: Int32s, done: int, queued: int
) -> tuple[int, int]:
    """Breadth first, from all centres at once. Of a square and its images, only one is queued.

    It goes on for a while, and returns how many squares are done and how many queued.
    """
    for patch in range(len(centres)):
        square = centres[patch]
        if patch_of[square] == _NO_PATCH:
            queue[queued] = square
            queued += 1
            for _ in range(web.period):
                patch_of[square] = patch
                square = web.images[square]
    pause = done + _SQUARES_A_CHECK
    while done < min(queued, pause):
        tail = queue[done]
        done += 1
        for arc in range(web.starts[tail], web.starts[tail + 1]):
            square = web.heads[arc]
            if patch_of[square] == _NO_PATCH and room[patch_of[tail]] > 0:
                room[patch_of[tail]] -= 1
                queue[queued] = square
                queued += 1
                for _ in range(web.period):
                    patch_of[square] = patch_of[tail]
                    square = web.images[square]
    return done, queued
