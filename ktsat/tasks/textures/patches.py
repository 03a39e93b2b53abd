"""The board in patches, each of the squares that are fewest moves from one of some random centres.

They need no coordinates, so they suit any piece, seam or graph. Each sweep has new ones, so no border shows.
A square and its images are in one patch.
"""

from __future__ import annotations

import numpy as np

from ktsat.core.board import Array
from ktsat.solving.jit import Runner, kernel
from ktsat.tasks.textures.web import Web

_NO_PATCH = -1
_SMALLEST, _LARGEST = 256, 2048  # Squares in a patch, not counting their images.
_MOST_GROWTH = (
    8  # Times the mean size. One node of a graph could otherwise draw all the others into its patch.
)
_INNER_SHARE = 0.75  # Of all moves, so many should lie within a patch.


def patch_count(web: Web, chance: np.random.RandomState, run: Runner) -> int:
    """Small patches are quick to reorder, but in a box or for a long leap they would be all border."""
    size = _SMALLEST
    while True:
        count = max(1, web.hub // (web.period * size))
        if count == 1 or size >= _LARGEST:
            return count
        patch_of = patches(web, count, chance, run)
        if np.mean(np.repeat(patch_of, np.diff(web.starts)) == patch_of[web.heads]) >= _INNER_SHARE:
            return count
        size *= 2


def patches(web: Web, count: int, chance: np.random.RandomState, run: Runner) -> Array:
    """For each square, the number of its patch. The odd square may be in none."""
    patch_of = np.full(web.hub + 1, _NO_PATCH, dtype=np.int32)
    centres = np.sort(chance.randint(web.hub, size=count, dtype=np.int32))
    room = np.full(count, _MOST_GROWTH * web.hub // (web.period * count))
    run(_spread, web, centres, room, patch_of, np.empty(web.hub, dtype=np.int32))
    return patch_of


@kernel
def _spread(web: Web, centres: Array, room: Array, patch_of: Array, queue: Array) -> None:
    """Breadth first, from all centres at once. Of a square and its images, only one is queued."""
    queued = 0
    for patch in range(len(centres)):
        square = centres[patch]
        if patch_of[square] == _NO_PATCH:
            queue[queued] = square
            queued += 1
            for _ in range(web.period):
                patch_of[square] = patch
                square = web.images[square]
    done = 0
    while done < queued:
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
