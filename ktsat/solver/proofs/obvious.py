"""The proofs that take one pass over the board. They run on the largest, so they never list its moves."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ktsat.core.board import Array
from ktsat.core.graph import DARK, LIGHT
from ktsat.core.grid_graph import GridGraph
from ktsat.core.instance import Instance
from ktsat.core.proof import Step
from ktsat.core.traversal import components
from ktsat.runtime.budget import Budget
from ktsat.runtime.memory import need_memory
from ktsat.solver.proofs.weighing import entries_of

_POOREST_KEPT = 5  # Three dead ends make a proof, and two more may be the given ends.
_LONG_FROM = (
    2000  # Squares of a strip. Below this, the search of pieces.py is quick, and may find a shorter proof.
)
_BYTES_PER_LISTED_SQUARE = 250


def obvious_proof(instance: Instance, budget: Budget) -> Step | None:
    """A weighing by one of these arguments, if any applies."""
    if instance.size == 1 and not instance.closed:
        return None
    if proof := clashing_moves(instance, budget):
        return proof
    poor = poor_squares(instance)
    proof = _too_few_moves(instance, poor, budget) or colour_count(instance, budget)
    if proof is None and poor.dead_ends:
        return colour_count(instance, budget, poor.dead_ends)
    return proof


# Used moves that clash


def clashing_moves(instance: Instance, budget: Budget) -> Step | None:
    """A proof, unless the used moves and the given ends form paths, or else one whole tour."""
    return crowded_square(instance, budget) or _used_loop(instance, budget)


def crowded_square(instance: Instance, budget: Budget) -> Step | None:
    """A square at which more than two moves are settled. It weighs -1."""
    nodes, counts = instance.settled_counts()
    crowded = nodes[counts > 2][:1]
    return {"squares": entries_of(instance.graph, crowded, budget, -1)} if len(crowded) else None


def _used_loop(instance: Instance, budget: Budget) -> Step | None:
    """Its nodes weigh -1, and one side of its border is a region."""
    graph, loop = instance.graph, settled_loop(instance, budget)
    squares = loop[loop != graph.hub]
    has_hub = len(squares) < len(loop)
    if len(loop) == 0 or (len(squares) == instance.size and has_hub != instance.closed):
        return None
    step: Step = {"squares": entries_of(graph, squares, budget, -1)}
    region = squares
    if has_hub:
        need_memory(_BYTES_PER_LISTED_SQUARE * graph.size, "The proof", "Ask without one of the ends.")
        region = np.setdiff1d(graph.nodes(), squares, assume_unique=True)  # No region can hold the hub.
        step["hub"] = -1
    step["regions"] = [{"weight": 1, "squares": entries_of(graph, region, budget)}]
    return step


def settled_loop(instance: Instance, budget: Budget) -> Array:
    """The nodes of a loop, if any, of the used moves and those that the given ends make. No node may have three."""
    pairs, ends = instance.inner_used_moves().pairs(), instance.binding_ends
    if not pairs:
        return np.empty(0, dtype=np.int64)
    if not instance.closed:
        pairs += [(end, instance.graph.hub) for end in ends]
    elif ends:
        pairs.append((ends[0], ends[1]))
    nodes, numbers = np.unique(np.ravel(pairs), return_inverse=True)
    labels = components(len(nodes), numbers[0::2], numbers[1::2], budget)
    # A path has one move fewer than nodes.
    is_loop = np.bincount(labels[numbers[0::2]]) == np.bincount(labels)
    return np.asarray(nodes[labels == is_loop.argmax()] if is_loop.any() else nodes[:0])


# Dead ends and colours


class Poor(NamedTuple):
    """The first few squares with fewer than two moves."""

    isolated: list[int]
    dead_ends: list[int]  # They have one move. The given ends of an open tour are not among them.


def move_counts(instance: Instance) -> Array:
    """For each cell, how many moves it has that are not to be avoided."""
    degrees = instance.graph.neighbour_counts(instance.graph.present)
    np.subtract.at(degrees, np.concatenate(instance.avoided_moves), 1)
    return degrees


def poor_squares(instance: Instance) -> Poor:
    graph, degrees = instance.graph, move_counts(instance)
    poor = np.flatnonzero((degrees < 2) & graph.present)
    isolated, dead_ends = (poor[degrees[poor] == moves][:_POOREST_KEPT].tolist() for moves in (0, 1))
    given = [] if instance.closed else instance.binding_ends
    return Poor(isolated, [node for node in dead_ends if node not in given])


def _too_few_moves(instance: Instance, poor: Poor, budget: Budget) -> Step | None:
    """A square without moves, or more squares with only one than the tour has ends for. Each weighs 1."""
    free_ends = 0 if instance.closed else 2 - len(instance.binding_ends)
    if not poor.isolated and len(poor.dead_ends) <= free_ends:
        return None
    squares = poor.isolated[:1] or poor.dead_ends[: free_ends + 1]
    step: Step = {"squares": entries_of(instance.graph, np.array(squares), budget, 1)}
    return step if poor.isolated or instance.closed else step | {"hub": -1}


def major_colour(instance: Instance, dead_ends: Sequence[int] = ()) -> int | None:
    """Where colours take turns: one that has too many squares, or that the known ends should have had."""
    graph = instance.graph
    if not graph.changes_colour:
        return None
    counts = graph.colour_counts()
    ends = [] if instance.closed else [*instance.binding_ends, *dead_ends]
    # An open tour has room for one more square of the major colour. Each end on the minor one takes up a place.
    room = 0 if instance.closed else 1
    for major, minor in ((LIGHT, DARK), (DARK, LIGHT)):
        surplus = counts[major] - counts[minor]
        if surplus >= 0 and surplus + sum(graph.colour(end) == minor for end in ends) > room:
            return major
    return None


def colour_count(instance: Instance, budget: Budget, dead_ends: Sequence[int] = ()) -> Step | None:
    """The major colour weighs 1 and the other -1, so that every move is worth nothing.

    A dead end of the minor colour weighs 2 more, which tells as much as if it were a given end.
    """
    graph, major = instance.graph, major_colour(instance, dead_ends)
    if major is None:
        return None
    misplaced = np.array([end for end in dead_ends if graph.colour(end) != major], dtype=np.int64)
    if graph.is_chequered:
        light_weight = 1 if major == LIGHT else -1
        step: Step = {"even": light_weight, "odd": -light_weight}
        if len(misplaced):
            step["squares"] = entries_of(graph, misplaced, budget, 2)
    else:
        nodes = graph.nodes()
        weights = np.where((graph.colour(nodes) == major) | np.isin(nodes, misplaced), 1, -1)
        step = {"squares": entries_of(graph, nodes, budget, weights)}
    return step if instance.closed else step | {"hub": -1}


# Long strips


def outer_lines(instance: Instance, budget: Budget) -> Step | None:
    """Pósa's argument against a closed tour of 4 x n, for any long strip whose outer lines crowd the inner ones.

    Take the squares of one colour on the outer lines, and remove all their neighbours. Each is then a piece by
    itself, and whatever else is left makes one more at least. That is the argument of pieces.py, with no search.
    It also rules out an open tour with a given end among the removed squares.
    """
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
                return _cut_off(instance, cut, singles[: len(cut)], budget)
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


def _cut_off(instance: Instance, cut: Array, singles: Array, budget: Budget) -> Step:
    """All the other squares are the region."""
    graph = instance.graph
    both = np.concatenate([cut, singles])
    need_memory(_BYTES_PER_LISTED_SQUARE * graph.size, "Writing this proof", "Try a shorter board.")
    is_other = graph.present.copy()
    is_other[both] = False
    step: Step = {
        "squares": entries_of(graph, both, budget, weights=np.repeat([-1, 1], len(cut))),
        "regions": [{"weight": 1, "squares": entries_of(graph, np.flatnonzero(is_other), budget)}],
    }
    return step if instance.closed else step | {"hub": -1}
