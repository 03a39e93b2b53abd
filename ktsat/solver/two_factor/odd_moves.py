"""A 2-factor where colours take turns, except across a seam: that of a twisted board, or of a folded one.

Some moves across the seam are *odd*: they join two nodes of one colour. Aimed searches and push-relabel cannot
run over those, and without them each far gap costs a search of the whole board. So choose the odd links first,
so many that the gaps of the two colours are level. Hold them fast, and the rest is like a flat board.
"""

from __future__ import annotations

import numpy as np

from ktsat.core.board import Array
from ktsat.core.explicit_graph import ExplicitGraph
from ktsat.core.graph import MoveGraph, Moves
from ktsat.core.grid_graph import GridGraph
from ktsat.solver.two_factor.slot_graph import HUB, NONE, slot_of
from ktsat.solver.two_factor.two_factor import NEARBY_STAGES, TwoFactor

_NODES_AN_ODD_MOVE = 2  # With more odd moves than that, no gap is far from one.
_ROUNDS = 3
_FEW_LINKS = 2  # For so few, searches are cheaper than another round.
_SHAKES = 12
_MOST_SHAKEN_GAPS = 64


def has_odd_seam(graph: MoveGraph) -> bool:
    """Whether it is a twisted board whose only odd moves cross a seam."""
    if not isinstance(graph, GridGraph) or not graph.twists or graph.changes_colour:
        return False
    return all((down + right) % 2 == 1 for down, right in graph.offsets)


def odd_moves_of(graph: MoveGraph) -> Moves | None:
    """Those of a listed graph, or of a board with an odd seam, if it has any. Some stand both ways."""
    if isinstance(graph, ExplicitGraph) and not graph.changes_colour:
        return graph.odd_moves()
    if not isinstance(graph, GridGraph) or not has_odd_seam(graph):
        return None
    down, right = graph.reach
    is_near = graph.board.cells.copy()  # Each has an end in the first few rows or columns.
    is_near[down:, right:] = False
    moves = graph.moves_from(np.flatnonzero(is_near))
    return moves.where(graph.colour(moves.tails) == graph.colour(moves.heads))


def complete(factor: TwoFactor) -> bool:
    """As `TwoFactor.complete`, but quick on any graph."""
    odd = odd_moves_of(factor.instance.graph)
    if odd is None or _NODES_AN_ODD_MOVE * len(odd.tails) > factor.size:
        return factor.complete()
    ends = slot_of(factor.graph, np.column_stack(factor.instance.allowed(odd)).astype(np.int64))
    odd_moves = np.unique(np.sort(ends, axis=1), axis=0)
    for turn in range(_ROUNDS):
        gaps = factor.maximize(stages=NEARBY_STAGES)
        if factor.wanted(gaps) <= 0:
            return factor.tie_ends(gaps)
        if turn > 0 and factor.wanted(gaps) <= _FEW_LINKS:
            break
        _level(factor, gaps, odd_moves)
        _link_by_colours(factor, odd_moves)
    for _ in range(_SHAKES):
        gaps = factor.maximize(give_up=True)
        if factor.wanted(gaps) <= 0 or len(gaps) > _MOST_SHAKEN_GAPS:
            return factor.tie_ends(gaps)
        for gap in gaps.tolist():
            _shake(factor, gap)
    return factor.complete()


def _link_by_colours(factor: TwoFactor, odd_moves: Array) -> None:
    """Meanwhile the odd moves count as asked for: those that are links to use, and the others to avoid."""
    graph = factor.graph
    as_asked = graph.kinds, graph.asked
    is_link = factor.links.are_linked(*odd_moves.T)
    graph.settle(odd_moves[is_link], odd_moves[~is_link])
    factor.maximize(stages=[*NEARBY_STAGES, *factor.stages_by_colour()])
    graph.kinds, graph.asked = as_asked


def _level(factor: TwoFactor, gaps: Array, odd_moves: Array) -> None:
    """Make gaps of the colour that has fewer, two at a time."""
    lacking = np.bincount(factor.colours(gaps), factor.links.lacking(gaps), minlength=2)
    wanted = int(lacking.max() - lacking.min()) // 2
    for a, b in factor.random.for_arrays().permutation(odd_moves).tolist():
        if wanted == 0:
            break
        change = _take if factor.colours(a) == lacking.argmax() else _drop
        if change(factor, a, b):
            wanted -= 1


def _drop(factor: TwoFactor, a: int, b: int) -> bool:
    """Drop an odd link, if it is one that may go. That makes two gaps of its own colour."""
    if not factor.links.is_linked(a, b) or factor.graph.must_stay(a, b):
        return False
    factor.links.unlink(a, b)
    return True


def _take(factor: TwoFactor, a: int, b: int) -> bool:
    """Link an odd move, if both ends can make room. That makes two gaps of the other colour."""
    loser_at_a, loser_at_b = _loser_at(factor, a), _loser_at(factor, b)
    if NONE in (loser_at_a, loser_at_b) or factor.links.is_linked(a, b):
        return False
    factor.links.unlink(a, loser_at_a)
    factor.links.unlink(b, loser_at_b)
    factor.links.link(a, b)
    return True


def _loser_at(factor: TwoFactor, slot: int) -> int:
    """A slot of the other colour whose link to this one may be dropped, or NONE."""
    for other in factor.links.pairs[slot].tolist():
        may_go = other > HUB and not factor.graph.must_stay(slot, other)
        if may_go and factor.colours(other) != factor.colours(slot):
            return int(other)
    return NONE


def _shake(factor: TwoFactor, gap: int) -> None:
    """Move a gap to a random place that it can reach.

    A way to another gap that turns back at the seam mostly meets itself, and the search then misses it.
    """
    links = factor.links
    search = factor.failed_search(gap, factor.size) if links.second[gap] == NONE else None
    if search is None:
        return
    entry, steps = factor.random.below(search.work), []
    while entry > 0:
        steps.append((search.takers[entry], search.losers[entry]))
        entry = search.befores[entry]
    for taker, loser in reversed(steps):
        if taker == gap or links.is_linked(gap, taker) or not links.is_linked(taker, loser):
            break
        links.unlink(taker, loser)
        links.link(gap, taker)
        gap = loser
