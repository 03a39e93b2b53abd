"""Pósa's argument against a closed tour of 4 x n, for any long strip whose outer lines crowd the inner ones.

Take the squares of one colour on the outer lines, and remove all their neighbours. Each is then a piece by
itself, and whatever else is left makes one more at least. That is the argument of pieces.py, but it needs
no search and no list of moves, so it suits the longest boards. It also rules out an open tour with a given end
among the removed squares.
"""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ktsat.core.board import Array
from ktsat.core.choices import Argument
from ktsat.core.figure import Figure, Mark
from ktsat.core.graph import DARK, LIGHT
from ktsat.core.grid_graph import GridGraph
from ktsat.core.instance import Instance
from ktsat.core.proof import Refutation, Step
from ktsat.runtime.budget import Budget
from ktsat.runtime.memory import need_memory
from ktsat.solver.proofs.entries import long_entries, long_names

_LONG_FROM = 2000  # Squares. Below this, the search of pieces.py is quick, and may find a shorter proof.
_BYTES_PER_SQUARE = 250


def outer_lines(instance: Instance, budget: Budget) -> Refutation | None:
    """A proof, if the outer squares of one colour have no more neighbours than their own number."""
    graph = instance.graph
    if not (isinstance(graph, GridGraph) and graph.size >= _LONG_FROM and graph.changes_colour):
        return None
    ends = instance.binding_ends
    if not (instance.closed or ends):
        return None
    for outer in _crowded_lines(graph):
        for colour in (LIGHT, DARK):
            budget.report("searching for a proof")
            singles = outer[graph.colour(outer) == colour]
            among = np.zeros(graph.span, dtype=bool)
            among[singles] = True
            cut = np.flatnonzero((graph.neighbour_counts(among) > 0) & graph.present)
            has_no_stretch_to_spare = instance.closed or any(end in cut for end in ends)
            if has_no_stretch_to_spare and 0 < len(cut) <= len(singles) and 2 * len(cut) < graph.size:
                return _proof(instance, cut, singles[: len(cut)], budget)
    return None


def _crowded_lines(graph: GridGraph) -> Iterator[Array]:
    """The squares of the outermost lines along the board, wherever those lead to no more lines than they are."""
    shape = graph.rows, graph.cols
    across = int(np.argmin(shape))
    width = shape[across]
    shifts = {offset[across] for offset in graph.offsets}
    for depth in range(1, min(graph.reach[across], width // 2) + 1):
        lines = {*range(depth), *range(width - depth, width)}
        beside = {line + shift for line in lines for shift in shifts if 0 <= line + shift < width}
        if len(beside) <= len(lines):
            is_outer = np.isin(np.arange(width), list(lines))
            yield np.flatnonzero(graph.board.cells & np.expand_dims(is_outer, 1 - across))


def _proof(instance: Instance, cut: Array, singles: Array, budget: Budget) -> Refutation:
    """All the other squares are the region."""
    graph = instance.graph
    both = np.concatenate([cut, singles])
    need_memory(_BYTES_PER_SQUARE * graph.size, "Writing this proof", "Try a shorter board.")
    is_other = graph.present.copy()
    is_other[both] = False
    step: Step = {
        "squares": long_entries(graph, both, budget, weights=np.repeat([-1, 1], len(cut))),
        "regions": [{"weight": 1, "squares": long_entries(graph, np.flatnonzero(is_other), budget)}],
    }
    tour = "A closed tour"
    if not instance.closed:
        step["hub"] = -1
        tour = "An open tour with an end there"
    marks = (
        Mark("x", "taken away", long_names(graph, cut, budget)),
        Mark("*", "each a piece by itself", long_names(graph, singles, budget)),
    )
    count = len(cut)
    reason = (
        f"Take away the {count:,} squares marked x, and the rest falls into at least {count + 1:,} pieces, "
        f"with no move from one to another. {tour} without {count:,} squares falls into at most "
        f"{count:,} stretches, and each stretch lies within one piece. So some piece is never visited."
    )
    return Refutation([step], Argument.TOO_MANY_PIECES, reason, (Figure(marks),))
