"""What is remarkable about a valid tour, whether or not it was asked for: its sums, and its symmetries."""

from __future__ import annotations

import numpy as np

from ktsat.core.choices import SymmetryKind
from ktsat.core.graph_board import GraphBoard
from ktsat.core.lines import magic_in_words
from ktsat.core.rules.rule import Walk
from ktsat.core.rules.symmetric import Symmetric
from ktsat.core.tour import Tour
from ktsat.core.words import listed

_MOVES_SAMPLED = 64


def remarks_on(tour: Tour, first_step: int = 1) -> list[str]:
    """Whole sentences. A single square is not remarkable, and a graph has no lines to add up or to mirror."""
    if len(tour) < 2 or isinstance(tour.problem.board, GraphBoard):
        return []
    opening = "It is" if first_step == 1 else "Numbered from 1, it is"
    sentences = [magic_in_words(tour.problem.graph, tour.cells, opening), _symmetry_in_words(tour)]
    return [sentence for sentence in sentences if sentence is not None]


def _symmetry_in_words(tour: Tour) -> str | None:
    likely = _likely_kinds(tour)
    kinds = _kinds_kept(tour, likely, tour.closed)
    if not kinds:
        return None
    symmetry = f"{listed(kinds)} symmetry"
    if tour.closed and not tour.problem.closed and kinds != _kinds_kept(tour, kinds, closed=False):
        return f"With the move that closes it, it has {symmetry}."
    return f"It has {symmetry}."


def _likely_kinds(tour: Tour) -> list[SymmetryKind]:
    """Those that map a few of its moves onto moves of its own. That rules out most tours at little cost."""
    graph, length = tour.problem.graph, len(tour)
    step_of = np.zeros(graph.span, dtype=np.int32)  # A missed square can only let a wrong kind through.
    step_of[tour.cells] = np.arange(length, dtype=np.int32)
    firsts = np.arange(0, length - 1, max(1, length // _MOVES_SAMPLED))
    moves = tour.cells[np.stack([firsts, firsts + 1])]
    likely = set()
    for symmetry in graph.symmetries()[1:]:
        tails, heads = step_of[symmetry.image(moves)]
        gaps = abs(tails - heads)
        if ((gaps == 1) | (gaps == length - 1)).all():
            likely.add(symmetry.kind)
    return [kind for kind in SymmetryKind if kind in likely]


def _kinds_kept(tour: Tour, kinds: list[SymmetryKind], closed: bool) -> list[SymmetryKind]:
    walk = Walk(tour.problem.graph, tour.cells, closed)
    return [kind for kind in kinds if Symmetric(kind).fault(walk) is None]
