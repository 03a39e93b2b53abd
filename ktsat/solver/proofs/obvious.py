"""The arguments that take one pass over the board: too few moves, the colour count, and used moves that clash.

These run on the largest boards, so they never list the moves, nor all the nodes of a grid.
"""

from __future__ import annotations

import numpy as np

from ktsat.core.board import Array
from ktsat.core.choices import Argument
from ktsat.core.figure import Figure, Mark
from ktsat.core.graph import DARK, LIGHT, MoveGraph
from ktsat.core.instance import Instance
from ktsat.core.proof import Refutation, Step
from ktsat.core.words import counted
from ktsat.runtime.budget import Budget
from ktsat.solver.proofs.asked import clashing_moves
from ktsat.solver.proofs.entries import entries_of
from ktsat.solver.proofs.terms import named, terms_of

_POOREST_KEPT = 5  # Three dead ends make a proof, and two more may be the given ends.
_COLOUR_NAMES = {LIGHT: "light", DARK: "dark"}


def obvious_refutation(instance: Instance, budget: Budget | None = None) -> Refutation | None:
    """A proof by one of these arguments, if any applies."""
    if instance.size == 1 and not instance.closed:
        return None
    return clashing_moves(instance, budget) or too_few_moves(instance) or colour_count(instance)


def too_few_moves(instance: Instance) -> Refutation | None:
    """A square without moves, or more squares with only one than the tour has ends for."""
    graph = instance.graph
    degrees = graph.neighbour_counts(graph.present)
    np.subtract.at(degrees, np.concatenate(instance.avoided_moves), 1)
    poor = np.flatnonzero((degrees < 2) & graph.present)
    if len(poor) == 0:
        return None
    poorest = poor[np.argsort(degrees[poor], kind="stable")[:_POOREST_KEPT]]
    if degrees[poorest[0]] == 0:
        return _unreachable(instance, poorest[:1])
    if instance.closed:
        return _dead_end(instance, poorest[:1])
    return _too_many_ends(instance, poorest)


def _unreachable(instance: Instance, square: Array) -> Refutation:
    graph = instance.graph
    _, move = graph.a_move.split(maxsplit=1)  # Without its article.
    reason = f"No {move} joins {named(graph, square.tolist())} to any other {graph.noun}, so no tour can "
    reason += "pass through it." if instance.closed else "visit both it and the rest."
    figure = _with_their_moves(instance, square, f"no {graph.move_noun} reaches it")
    return Refutation([{"squares": entries_of(graph, square, 1)}], Argument.TOO_FEW_MOVES, reason, (figure,))


def _dead_end(instance: Instance, square: Array) -> Refutation:
    graph, say = instance.graph, terms_of(instance.graph)
    reason = (
        f"The {say.square} {graph.labels(square)} has only one {say.move}. "
        f"A closed tour needs two at every {say.square}: one to arrive by, and another to leave by."
    )
    figure = _with_their_moves(instance, square, f"has only one {say.move}")
    return Refutation([{"squares": entries_of(graph, square, 1)}], Argument.TOO_FEW_MOVES, reason, (figure,))


def _too_many_ends(instance: Instance, dead_ends: Array) -> Refutation | None:
    graph, say = instance.graph, terms_of(instance.graph)
    given = instance.binding_ends
    free_ends = 2 - len(given)
    squares = dead_ends[~np.isin(dead_ends, given)][: free_ends + 1]
    if len(squares) <= free_ends:
        return None
    subject = f"The {say.square} {graph.labels(squares)}"
    if len(squares) > 1:
        subject = f"Each of {named(graph, squares.tolist())}"
    reason = f"{subject} has only one {say.move}, so the tour must begin or end there. "
    reason += "But a tour has only two ends"
    if len(given) == 1:
        reason += f", and {named(graph, given)} is one already"
    elif len(given) == 2:
        reason += ", and both are given"
    step = {"squares": entries_of(graph, squares, 1), "hub": -1}
    figure = _with_their_moves(instance, squares, f"has only one {say.move}")
    return Refutation([step], Argument.TOO_FEW_MOVES, f"{reason}.", (figure,))


def _with_their_moves(instance: Instance, squares: Array, meaning: str) -> Figure:
    graph = instance.graph
    tails, heads = instance.allowed(graph.moves_from(squares))
    moves = tuple(zip(graph.names(tails), graph.names(heads), strict=True))
    return Figure((Mark("!", meaning, graph.names(squares)),), moves, moves_are="the only")


def colour_count(instance: Instance) -> Refutation | None:
    """Where colours take turns, one of them has too many squares, or the given ends have the wrong one."""
    graph = instance.graph
    if not graph.changes_colour:
        return None
    counts = graph.colour_counts()
    ends = [] if instance.closed else instance.binding_ends
    # An open tour has room for one more square of the major colour. Each end on the minor one takes up a place.
    room = 0 if instance.closed else 1
    for major, minor in ((LIGHT, DARK), (DARK, LIGHT)):
        surplus = counts[major] - counts[minor]
        misplaced = [end for end in ends if graph.colour(end) == minor]
        if surplus >= 0 and surplus + len(misplaced) > room:
            if graph.is_chequered:
                reason = _colour_reason(instance, counts, major, minor, misplaced)
                figure = Figure(colours=True)
            else:
                reason = _sides_reason(instance, counts[major], counts[minor], misplaced)
                figure = _sides_figure(graph, major)
            return Refutation([_colour_step(instance, major)], Argument.COLOUR_COUNT, reason, (figure,))
    return None


def _colour_step(instance: Instance, major: int) -> Step:
    """The major colour weighs 1 and the other -1, so that every move is worth nothing."""
    graph = instance.graph
    light_weight = 1 if major == LIGHT else -1
    step: Step
    if graph.is_chequered:
        step = {"even": light_weight, "odd": -light_weight}
    else:
        nodes = graph.nodes()
        is_light = graph.colour(nodes) == LIGHT
        light = entries_of(graph, nodes[is_light], light_weight)
        dark = entries_of(graph, nodes[~is_light], -light_weight)
        step = {"squares": light + dark}
    if not instance.closed:
        step["hub"] = -1
    return step


def _colour_reason(
    instance: Instance, counts: tuple[int, int], major: int, minor: int, misplaced: list[int]
) -> str:
    graph = instance.graph
    major_name, minor_name = _COLOUR_NAMES[major], _COLOUR_NAMES[minor]
    surplus = counts[major] - counts[minor]
    tally = f"{counted(counts[major], f'{major_name} square')} and {counts[minor]:,} {minor_name}"
    reason = f"A {graph.mover} changes colour with every move, so light and dark squares take turns. "
    if instance.closed:
        reason += f"A closed tour therefore needs as many of one as of the other, but the board has {tally}."
    elif surplus > 1:
        reason += f"Their numbers can therefore differ by one at most, but the board has {tally}."
    elif surplus == 1:
        reason += f"The board has {tally}, so a tour must begin and end on {major_name} squares. "
        reason += f"But {graph.labels(misplaced[:1])} is {minor_name}."
    else:
        reason += f"The board has {tally}, so a tour must end on the colour that it did not begin on. "
        reason += f"But {graph.labels(misplaced)} are both {minor_name}."
    return reason


def _sides_reason(instance: Instance, larger: int, smaller: int, misplaced: list[int]) -> str:
    """The same argument where nodes have no colours of their own. Side a is the larger."""
    graph = instance.graph
    tally = f"side a has {counted(larger, 'node')} and side b has {smaller:,}"
    reason = (
        "The graph is bipartite: it has two sides, marked a and b, and every edge joins one to the other. "
    )
    reason += "So a tour visits the sides in turn. "
    if instance.closed:
        reason += f"A closed tour therefore needs as many nodes on one as on the other, but {tally}."
    elif larger - smaller > 1:
        reason += f"Their sizes can therefore differ by one at most, but {tally}."
    elif larger - smaller == 1:
        reason += f"As {tally}, a tour must begin and end on side a. "
        reason += f"But {named(graph, misplaced[:1])} is on side b."
    else:
        reason += (
            f"As each has {counted(larger, 'node')}, a tour must end on the side that it did not begin on. "
        )
        reason += f"But {named(graph, misplaced)} are both on side b."
    return reason


def _sides_figure(graph: MoveGraph, major: int) -> Figure:
    nodes = graph.nodes()
    is_major = graph.colour(nodes) == major
    side_a = Mark("a", "one side", graph.names(nodes[is_major]))
    side_b = Mark("b", "the other side", graph.names(nodes[~is_major]))
    return Figure((side_a, side_b))
