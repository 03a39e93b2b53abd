"""What is remarkable about a valid tour, whether or not it was asked for: its sums, and its symmetries."""

from __future__ import annotations

from ktsat.core.choices import SymmetryKind
from ktsat.core.lines import magic_in_words
from ktsat.core.rules.rule import Walk
from ktsat.core.rules.symmetric import Symmetric
from ktsat.core.tour import Tour
from ktsat.core.words import listed


def remarks_on(tour: Tour, first_step: int = 1) -> list[str]:
    """Whole sentences. A single square is not remarkable."""
    if len(tour) < 2:
        return []
    opening = "It is" if first_step == 1 else "Numbered from 1, it is"
    sentences = [magic_in_words(tour.problem.graph, tour.cells, opening), _symmetry_in_words(tour)]
    return [sentence for sentence in sentences if sentence is not None]


def _symmetry_in_words(tour: Tour) -> str | None:
    kinds = _kinds_of_symmetry(tour, tour.closed)
    if not kinds:
        return None
    symmetry = f"{listed(kinds)} symmetry"
    if tour.closed and not tour.problem.closed and kinds != _kinds_of_symmetry(tour, closed=False):
        return f"With the move that closes it, it has {symmetry}."
    return f"It has {symmetry}."


def _kinds_of_symmetry(tour: Tour, closed: bool) -> list[SymmetryKind]:
    walk = Walk(tour.problem.graph, tour.cells, closed)
    return [kind for kind in SymmetryKind if Symmetric(kind).fault(walk) is None]
