"""A board in pieces, and squares whose removal leaves too many.

Take k squares out of a closed tour, and it falls into at most k stretches; an open one, into k + 1. Each
stretch lies within one piece of what is left of the board. So if there are more pieces, there is no tour.
(In Chvátal's word, a graph with a Hamiltonian cycle is 1-tough.) As a weighing, each removed square weighs
-1, and each piece is a region of weight 1.

The best squares to remove are hard to find. The search starts from suspects, adds the squares that then
hold a piece together, and puts back those that do not help.
"""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ktsat.core.board import Array
from ktsat.solver.circuit_graph import CircuitGraph
from ktsat.solver.proofs.removal import Pieces, Removal
from ktsat.solver.proofs.weighing import Weighing

_ATTEMPTS = 4
_TRIM_UP_TO = 400  # Squares. Trimming takes them one by one, in Python.
_NO_SQUARES = np.empty(0, dtype=np.int64)


def in_pieces(window: CircuitGraph) -> Weighing | None:
    """A proof, if the board is in pieces as it stands."""
    removal = Removal(window, _NO_SQUARES)
    if removal.surplus() > 0:
        return _proof(removal)
    return None


def likely_cuts(window: CircuitGraph) -> Iterator[Array]:
    """Nothing at all, which leads to single squares; then the neighbours of the squares with fewest moves."""
    yield _NO_SQUARES
    if window.size > _TRIM_UP_TO:
        return
    degrees = window.degrees(window.moves)
    tails, heads = window.tails[window.moves], window.heads[window.moves]
    for few in (2, 3):
        yield np.union1d(heads[degrees[tails] <= few], tails[degrees[heads] <= few])


def too_many_pieces(window: CircuitGraph, suspects: Array) -> Weighing | None:
    """A proof that removes some of the suspects, and some of the squares that then hold the rest together."""
    suspects = suspects[suspects < window.size]
    removal = Removal(window, suspects)
    last_surplus = -window.span
    for attempt in range(_ATTEMPTS):
        doubtful = suspects
        if removal.count() <= _TRIM_UP_TO:
            doubtful = np.flatnonzero(removal.removed)
        can_trim = 0 < len(doubtful) <= _TRIM_UP_TO
        # Suspects that fail by themselves stay for one attempt, as they may work with the cuts they leave.
        if can_trim and (attempt > 0 or removal.surplus() > 0):
            removal.trim(doubtful)
        surplus = removal.surplus()
        if surplus > 0:
            return _proof(removal)
        has_stalled = attempt > 1 and surplus <= last_surplus
        if has_stalled or attempt == _ATTEMPTS - 1:
            break
        last_surplus = surplus
        suspects = removal.articulation_points()[:_TRIM_UP_TO]
        is_yet_to_trim = can_trim and attempt == 0
        if len(suspects) == 0 and not is_yet_to_trim:
            break
        removal.remove(suspects)
    return None


def _proof(removal: Removal) -> Weighing:
    window = removal.window
    cut = np.flatnonzero(removal.removed)
    pieces = removal.smallest_pieces()
    window.budget.check()
    weighing = Weighing.blank(window)
    weighing.weights[cut] = -1
    weighing.weights[pieces.singles] = 1
    if not window.closed:
        weighing.weights[window.hub] = -1
    weighing.regions = [(1, region) for region in _regions(removal, pieces)]
    return weighing


def _regions(removal: Removal, pieces: Pieces) -> list[Array]:
    """A region for each of the larger pieces that the weighing needs."""
    window = removal.window
    needed = pieces.larger
    if window.closed and removal.count() == 0:
        # One piece that a closed tour cannot enter is enough.
        needed = [] if len(pieces.singles) else pieces.larger[:1]
    regions = []
    for piece in needed:
        window.budget.check()
        regions.append(window.region_for(piece))
    names_every_piece = removal.count() > 0 and pieces.total == removal.stretches() + 1
    if window.closed and names_every_piece and needed and 3 * len(needed[-1]) > window.size:
        # All the rest has the same border as this large piece, and is named anyway.
        regions[-1] = np.setdiff1d(np.arange(window.size), needed[-1], assume_unique=True)
    return [region for region in regions if region is not None]
