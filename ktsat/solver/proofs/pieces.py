"""A board in pieces, and squares whose removal leaves too many.

Take k squares out of a closed tour, and it falls into at most k stretches; an open one, into k + 1. Each
stretch lies within one piece of what is left of the board. So if there are more pieces, there is no tour.
(In Chvátal's word, a graph with a Hamiltonian cycle is 1-tough.) As a weighing, each removed square weighs
-1, and each piece is a region of weight 1.

The best squares to remove are hard to find. The search starts from suspects, adds the squares that then
hold a piece together, and puts back those that do not help.
"""

from __future__ import annotations

import itertools
import string
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ktsat.core.board import Array
from ktsat.core.choices import Argument
from ktsat.core.figure import Figure, Mark
from ktsat.core.proof import Refutation
from ktsat.core.words import counted
from ktsat.solver.circuit_graph import Window
from ktsat.solver.proofs.removal import NO_PIECE, Removal
from ktsat.solver.proofs.weighing import Weighing

_ATTEMPTS = 4
_TRIM_UP_TO = 400  # Squares. Trimming takes them one by one, in Python.
_LARGEST_PIECE_DRAWN = 10_000
_LETTERS = string.ascii_lowercase.replace("x", "")  # x marks the removed squares.
_NO_SQUARES = np.empty(0, dtype=np.int64)


def in_pieces(window: Window) -> Refutation | None:
    """A proof, if the board is in pieces as it stands."""
    removal = Removal(window, _NO_SQUARES)
    if removal.surplus() > 0:
        return _proof(removal)
    return None


def likely_cuts(window: Window) -> Iterator[Array]:
    """Nothing at all, which leads to single squares; then the neighbours of the squares with fewest moves."""
    yield _NO_SQUARES
    if window.size > _TRIM_UP_TO:
        return
    degrees = window.degrees(window.moves)
    tails, heads = window.tails[window.moves], window.heads[window.moves]
    for few in (2, 3):
        yield np.union1d(heads[degrees[tails] <= few], tails[degrees[heads] <= few])


def too_many_pieces(window: Window, suspects: Array) -> Refutation | None:
    """A proof that removes some of the suspects, and some of the squares that then hold the rest together."""
    suspects = suspects[suspects < window.size]
    removal = Removal(window, suspects)
    last_surplus = -window.span
    for attempt in range(_ATTEMPTS):
        doubtful = suspects
        if removal.count() <= _TRIM_UP_TO:
            doubtful = np.flatnonzero(removal.removed)
        can_trim = 0 < len(doubtful) <= _TRIM_UP_TO
        # Suspects that fail by themselves stay for one attempt, as they may work with the joints they leave.
        if can_trim and (attempt > 0 or removal.surplus() > 0):
            removal.trim(doubtful)
        surplus = removal.surplus()
        if surplus > 0:
            return _proof(removal)
        has_stalled = attempt > 1 and surplus <= last_surplus
        if has_stalled or attempt == _ATTEMPTS - 1:
            break
        last_surplus = surplus
        suspects = removal.joints()[:_TRIM_UP_TO]
        is_yet_to_trim = can_trim and attempt == 0
        if len(suspects) == 0 and not is_yet_to_trim:
            break
        removal.remove(suspects)
    return None


class _Pieces(NamedTuple):
    """The smallest pieces: one more than the tour has stretches."""

    singles: Array  # Squares that are each a piece.
    larger: list[Array]  # The smallest first, and last of all any that reaches outside.
    total: int  # How many pieces there are, chosen or not.


def _proof(removal: Removal) -> Refutation:
    window = removal.window
    cut = np.flatnonzero(removal.removed)
    pieces = _smallest_pieces(removal)
    window.budget.check()
    weighing = Weighing.blank(window)
    weighing.weights[cut] = -1
    weighing.weights[pieces.singles] = 1
    if not window.closed:
        weighing.weights[window.hub] = -1
    weighing.regions = [(1, region) for region in _regions(removal, pieces)]
    figures = (_figure(window, cut, pieces),)
    if len(cut) == 0:
        return Refutation([weighing.step()], Argument.IN_PIECES, _why_in_pieces(window, pieces), figures)
    reason = _why_too_many(window, cut, pieces, removal.stretches())
    return Refutation([weighing.step()], Argument.TOO_MANY_PIECES, reason, figures)


def _smallest_pieces(removal: Removal) -> _Pieces:
    window, labels = removal.window, removal.labels
    # Sorted by their labels, the nodes of each piece are one run.
    by_piece = np.argsort(labels, kind="stable")[np.count_nonzero(labels == NO_PIECE) :]
    starts = np.flatnonzero(np.diff(labels[by_piece], prepend=NO_PIECE))
    stops = np.append(starts[1:], len(by_piece))
    reaches_outside = by_piece[stops - 1] == window.outside
    sizes = np.where(reaches_outside, window.span, stops - starts)
    chosen = np.argsort(sizes, kind="stable")[: removal.stretches() + 1]
    singles = by_piece[starts[chosen[sizes[chosen] == 1]]]
    larger = [by_piece[starts[piece] : stops[piece]] for piece in chosen[sizes[chosen] > 1]]
    return _Pieces(singles, larger, len(sizes))


def _regions(removal: Removal, pieces: _Pieces) -> list[Array]:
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


def _figure(window: Window, cut: Array, pieces: _Pieces) -> Figure:
    marks = []
    if len(cut):
        marks.append(Mark("x", "taken away", window.names(cut)))
    if len(pieces.singles):
        marks.append(Mark("*", "each a piece by itself", window.names(pieces.singles)))
    letters = itertools.cycle(_LETTERS)
    for piece in pieces.larger:
        if piece[-1] != window.outside and len(piece) <= _LARGEST_PIECE_DRAWN:
            marks.append(Mark(next(letters), "one piece", window.names(piece)))
    return Figure(tuple(marks))


def _so_many(window: Window, pieces: _Pieces) -> str:
    words = f"{pieces.total:,} pieces, with no {window.graph.move_noun} from one to another"
    return words if window.whole else f"at least {words}"


def _why_in_pieces(window: Window, pieces: _Pieces) -> str:
    falls = f"The {window.graph.whole} falls into {_so_many(window, pieces)}."
    if _colours_never_meet(window):
        return (
            f"Here the {window.graph.mover} keeps its colour with every move, "
            f"so it can never get from the light squares to the dark ones. {falls}"
        )
    return f"{falls} A tour can never leave the piece that it starts in."


def _colours_never_meet(window: Window) -> bool:
    """Whether the board has squares of both colours, and no move between the two."""
    if not window.whole or not window.graph.is_chequered:
        return False
    colours = window.graph.colour(window.members)
    if colours.min() == colours.max():
        return False
    return all((colours[tails] == colours[heads]).all() for tails, heads in window.in_slices(window.moves))


def _why_too_many(window: Window, cut: Array, pieces: _Pieces, stretches: int) -> str:
    squares = counted(len(cut), window.graph.noun)
    taken = f"{squares} marked x"
    if len(cut) == 1:
        taken = f"{window.graph.noun} {window.graph.labels(window.in_graph(cut))}, marked x"
    if window.closed:
        tour = "A closed tour"
    elif stretches > len(cut):
        tour = "An open tour"
    elif stretches == len(cut):
        tour = "An open tour with an end there"
    else:
        tour = "An open tour with both ends there"
    return (
        f"Take away the {taken}, and the rest falls into {_so_many(window, pieces)}. "
        f"{tour} without {squares} falls into at most {counted(stretches, 'stretch', 'stretches')}, "
        "and each stretch lies within one piece. So some piece is never visited."
    )
