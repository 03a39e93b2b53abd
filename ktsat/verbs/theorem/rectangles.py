"""A tour of a rectangle with given moves and ends, sought for a counted amount of work.

The scheduler would go on until it had an answer, and would prove each "no" at any cost. A theorem asks thousands
of questions, can mostly turn to another if one is hard, and has no use for these proofs.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np

from ktsat.core.board import Array, Board
from ktsat.core.instance import Instance, order_along
from ktsat.core.problem import Problem
from ktsat.runtime.budget import Budget
from ktsat.solver import thresholds
from ktsat.solver.cuts.subtour_cuts import Covers
from ktsat.solver.patching.patcher import FIRST_EFFORT, Stitcher
from ktsat.solver.patching.slots import node_in, slot_of
from ktsat.solver.proofs.obvious import obvious_refutation
from ktsat.verbs.theorem.hooks import Hook, Leap, Missing, Square

_LIGHT_MENDING = FIRST_EFFORT  # The first try is short, for mending is slow to give up.
_MENDING = 4 * FIRST_EFFORT
_CONFLICTS = 3000  # Of CaDiCaL, at effort 1.
_EDGES_A_CONFLICT = 40  # Reading a cover takes as long as one conflict for so many edges.


def work_of(effort: int) -> int:
    """How many times the work of effort 1."""
    return int(3 ** (effort - 1))


def questions_with(leap: Leap, closed: bool, rows: int, cols: int, hooks: Sequence[Hook]) -> list[Instance]:
    """The question of a tour with these hooks, which are in the board's coordinates, if they fit it."""
    squares = [square for hook in hooks for square in hook.squares]
    ends = [hook.one for hook in hooks if hook.other is None]
    if not all(0 <= row < rows and 0 <= col < cols for row, col in squares):
        return []
    if len(ends) > (0 if closed else 2) or len(set(ends)) < len(ends):
        return []
    moves = [(hook.one, hook.other) for hook in hooks if hook.other is not None]
    start, end = [*ends, None, None][:2]
    board = Board.rectangle(rows, cols)
    return [Problem(board, closed=closed, start=start, end=end, use=moves, piece=leap).instance]


def tour_of_any(questions: Sequence[Instance], budget: Budget, effort: int) -> list[Square] | Missing:
    """A tour that answers one of these questions. Each method has its turn at all of them before the next."""
    left = [question for question in questions if not obvious_refutation(question)]
    for turn, method in enumerate(_methods(work_of(effort))):
        for question in list(left):
            found = method(question, budget.part(seed=budget.seed + turn, quiet=True))
            if found is Missing.NONE:
                left.remove(question)
            elif not isinstance(found, Missing):
                return list(question.graph.names(found))
    return Missing.NOT_FOUND if left else Missing.NONE


def cycles_over(leap: Leap, rows: int, cols: int, budget: Budget) -> list[list[Square]]:
    """A cover of the rectangle by as few cycles as light stitching leaves, or none if it has no cover."""
    [question] = questions_with(leap, True, rows, cols, [])
    stitcher = None if obvious_refutation(question) else _after_stitching(question, budget, _LIGHT_MENDING)
    if stitcher is None:
        return []
    nodes = question.graph.nodes()
    beside = node_in(stitcher.graph, stitcher.links.pairs[slot_of(stitcher.graph, nodes)]).tolist()
    cycles = []
    left = set(nodes.tolist())
    while left:
        cycle = [min(left), beside[min(left)][0]]
        while cycle[-1] != cycle[0]:
            one, other = beside[cycle[-1]]
            cycle.append(other if one == cycle[-2] else one)
        left.difference_update(cycle)
        cycles.append([divmod(node, cols) for node in cycle[:-1]])
    return cycles


def _methods(work: int) -> Iterator[Callable[[Instance, Budget], Array | Missing]]:
    """Stitching finds a tour where there are many. Cuts find one where there are few, or say that none is."""
    yield partial(_stitched, mending=_LIGHT_MENDING)
    yield _by_argument
    yield partial(_by_cuts, conflicts=_CONFLICTS * work)
    for _ in range(work):
        yield partial(_stitched, mending=_MENDING)


def _stitched(question: Instance, budget: Budget, mending: int) -> Array | Missing:
    if question.size == 1 and not question.closed:
        return question.graph.nodes()
    if question.size < thresholds.STITCH_FROM:
        return Missing.NOT_FOUND
    stitcher = _after_stitching(question, budget, mending)
    if stitcher is None:
        return Missing.NONE
    return stitcher.order() if stitcher.cycles == 1 else Missing.NOT_FOUND


def _after_stitching(question: Instance, budget: Budget, mending: int) -> Stitcher | None:
    """None if there is not even a cover."""
    stitcher = Stitcher(question, budget)
    if not stitcher.cover():
        return None
    stitcher.merge()
    for _ in stitcher.stalls(mending):
        pass
    return stitcher


def _by_argument(question: Instance, budget: Budget) -> Missing:
    """The classic arguments count, which a SAT solver cannot."""
    from ktsat.solver.proofs.prover import Prover  # It loads SciPy.

    return Missing.NONE if Prover(question, budget).classic() else Missing.NOT_FOUND


def _by_cuts(question: Instance, budget: Budget, conflicts: int) -> Array | Missing:
    """CaDiCaL finds a cover, and cuts forbid its cycles, until there is only one."""
    edges, needed = _edges_of(question)
    covers = Covers(edges, needed, budget)
    while covers.conflicts < conflicts:
        has_cover = covers.solve()
        if has_cover is None:
            continue
        if not has_cover:
            return Missing.NONE
        cover = covers.cover()
        cycles = _cycle_of_each(cover)
        if cycles.max() == 0:
            return order_along(question.graph.nodes(), cover.tolist())
        covers.cut(cycles)
        conflicts -= 1 + len(edges) // _EDGES_A_CONFLICT
    return Missing.NOT_FOUND


def _edges_of(question: Instance) -> tuple[Array, Array]:
    """The moves and the edges to the hub, which is one past the nodes; and for each, whether it is asked for."""
    nodes, given = question.graph.nodes(), question.binding_ends
    moves = question.graph.moves_among(nodes)
    edges, needed = np.column_stack(moves), question.is_used(moves)
    if question.closed:
        return edges, needed
    ends = np.array(given) if len(given) == 2 else nodes
    to_hub = np.column_stack((ends, np.full_like(ends, len(nodes))))
    return np.concatenate((edges, to_hub)), np.concatenate((needed, np.isin(ends, given)))


def _cycle_of_each(cover: Array) -> Array:
    """A number for each vertex, from 0. A cover has as many vertices as edges."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    links = coo_array((np.ones(len(cover)), tuple(cover.T)), shape=(len(cover), len(cover)))
    return np.asarray(connected_components(links, directed=False)[1])
