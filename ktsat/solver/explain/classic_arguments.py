"""The arguments that have names. Each function tells a weighing of its own shape, and gives None for any other."""

from __future__ import annotations

import itertools
import string

import numpy as np

from ktsat.core.board import Array
from ktsat.core.choices import Argument
from ktsat.core.figure import Figure, Mark
from ktsat.core.graph import DARK, LIGHT, MoveGraph
from ktsat.core.instance import Instance
from ktsat.core.proof import Reason
from ktsat.core.words import counted
from ktsat.runtime.compiled import slices
from ktsat.solver.circuit_graph import CircuitGraph
from ktsat.solver.explain.stored_proof import Case
from ktsat.solver.explain.terms import Terms, moves_by_name, named, names_of, terms_of
from ktsat.solver.proofs.obvious import major_colour, settled_loop
from ktsat.solver.proofs.removal import Pieces, Removal, stretches_without

_COLOUR_NAMES = {LIGHT: "light", DARK: "dark"}
_ALL_PIECES_UP_TO = 10_000  # Squares. On a larger board, only the pieces that the proof names are counted.
_LETTERS = string.ascii_lowercase.replace("x", "")  # x marks the removed squares.


# Colours


def by_colours(case: Case) -> Reason | None:
    instance, graph = case.instance, case.graph
    if graph.is_chequered:
        has_its_shape = sum(case.by_colour) == 0 and not case.step.get("squares")
    else:
        has_its_shape = len(case.nodes) == graph.size > 1 and bool((np.abs(case.weights) == 1).all())
    if not has_its_shape or case.region_weights or (major := major_colour(instance)) is None:
        return None
    counts, minor = graph.colour_counts(), LIGHT + DARK - major
    misplaced = [end for end in instance.binding_ends if graph.colour(end) == minor]
    if graph.is_chequered:
        words, figure = _colour_reason(instance, counts, major, minor, misplaced), Figure(colours=True)
    else:
        words, figure = (
            _sides_reason(instance, counts[major], counts[minor], misplaced),
            _sides_figure(graph, major),
        )
    return Reason(Argument.COLOUR_COUNT, words, (figure,))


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


# Squares with too many moves to use, or with too few


def by_too_many_moves(case: Case) -> Reason | None:
    instance, graph, say = case.instance, case.graph, terms_of(case.graph)
    nodes, counts = instance.settled_counts()
    if len(case.nodes) != 1 or case.nodes[0] not in nodes[counts > 2]:
        return None
    crowded = case.nodes
    reason = f"That is too many at {named(graph, crowded.tolist())}: "
    if crowded[0] not in instance.binding_ends:
        reason += f"a tour has only two {say.move}s at a {say.square}, one to arrive by and one to leave by."
    elif instance.closed:
        reason += f"it has room for only one beside the {say.move} from the end back to the start."
    else:
        reason += f"it is an end of the tour, and so has only one {say.move}."
    figure = Figure((Mark("!", f"has too many {say.move}s to use", graph.names(crowded)),))
    return Reason(Argument.TOO_MANY_MOVES, reason, (figure,))


def by_a_used_loop(case: Case) -> Reason | None:
    instance, graph, say = case.instance, case.graph, terms_of(case.graph)
    loop = settled_loop(instance, case.budget)
    squares, missed = loop[loop != graph.hub], graph.size - len(loop)
    if len(squares) == 0 or not np.array_equal(squares, case.nodes):
        return None
    if graph.hub in loop:
        reason = f"That joins the two ends after only {len(squares):,} of the {graph.size:,} {say.square}s."
    elif missed == 0:
        reason = (
            f"They close a loop of all the {say.square}s, which is one {say.move} more than an open tour has."
        )
    else:
        subject = "They"
        if instance.closed and instance.end is not None and instance.end in loop:
            subject = f"With the {say.move} from the end back to the start, they"
        reason = f"{subject} close a loop of {len(loop):,} {say.square}s, and leave out the other {missed:,}."
    figure = Figure((Mark("*", f"joined by the {say.move}s to use", graph.names(squares)),))
    return Reason(Argument.FORCED_LOOP, reason, (figure,))


def by_too_few_moves(case: Case) -> Reason | None:
    instance, graph, say, squares = case.instance, case.graph, terms_of(case.graph), case.nodes
    if not 1 <= len(squares) <= 3 or case.region_weights or (case.weights != 1).any():
        return None
    moves = instance.allowed(graph.moves_from(squares))
    free_ends = 2 - len(instance.binding_ends)
    meaning = f"has only one {say.move}"
    if len(squares) == 1 and len(moves.tails) == 0:
        _, move = graph.a_move.split(maxsplit=1)  # Without its article.
        reason = (
            f"No {move} joins {named(graph, squares.tolist())} to any other {say.square}, so no tour can "
        )
        reason += "pass through it." if instance.closed else "visit both it and the rest."
        meaning = f"no {say.move} reaches it"
    elif not np.array_equal(moves.tails, squares):  # Each must have one move.
        return None
    elif instance.closed and len(squares) == 1:
        reason = (
            f"The {say.square} {graph.labels(squares)} has only one {say.move}. "
            f"A closed tour needs two at every {say.square}: one to arrive by, and another to leave by."
        )
    elif not instance.closed and len(np.setdiff1d(squares, instance.binding_ends)) > free_ends:
        reason = _too_many_ends(instance, squares)
    else:
        return None
    figure = Figure(
        (Mark("!", meaning, graph.names(squares)),), moves_by_name(graph, moves), moves_are="the only"
    )
    return Reason(Argument.TOO_FEW_MOVES, reason, (figure,))


def _too_many_ends(instance: Instance, squares: Array) -> str:
    graph, say, given = instance.graph, terms_of(instance.graph), instance.binding_ends
    subject = f"The {say.square} {graph.labels(squares)}"
    if len(squares) > 1:
        subject = f"Each of {named(graph, squares.tolist())}"
    reason = f"{subject} has only one {say.move}, so the tour must begin or end there. "
    reason += "But a tour has only two ends"
    if len(given) == 1:
        reason += f", and {named(graph, given)} is one already"
    elif len(given) == 2:
        reason += ", and both are given"
    return f"{reason}."


# Pieces


def by_pieces(case: Case) -> Reason | None:
    """The squares of weight -1 are taken away. Those of weight 1 are each a piece, and so is each region."""
    graph, cut = case.graph, case.nodes[case.weights < 0]
    stretches = stretches_without(case.instance, cut)
    if (np.abs(case.weights) != 1).any() or set(case.region_weights) - {1}:
        return None
    listed = len(case.nodes) - len(cut) + len(case.region_weights)
    if len(cut) > 0 and listed <= stretches:
        return None
    if graph.size <= _ALL_PIECES_UP_TO:
        window = CircuitGraph(case.instance, case.budget)
        singles, larger, total = Removal(window, window.numbers_of(cut)).smallest_pieces()
        pieces = Pieces(window.in_graph(singles), [window.in_graph(piece) for piece in larger], total)
        so_many = f"{total:,} pieces"
    else:
        pieces = _listed_pieces(case, cut, spare=listed - stretches)
        so_many = f"at least {pieces.total:,} pieces"
    if pieces.total <= stretches:
        return None
    falls = f"falls into {so_many}, with no {graph.move_noun} from one to another"
    figures = (_pieces_figure(case, cut, pieces),)
    if len(cut) == 0:
        return Reason(Argument.IN_PIECES, _why_in_pieces(graph, falls), figures)
    return Reason(Argument.TOO_MANY_PIECES, _why_too_many(case.instance, cut, falls, stretches), figures)


def _listed_pieces(case: Case, cut: Array, spare: int) -> Pieces:
    """Those that the proof names, if no move leaves them, and the rest of the board as one more."""
    graph, singles = case.graph, case.nodes[case.weights > 0]
    by_size = np.argsort(case.region_sizes, kind="stable").tolist()
    if spare > 0 and by_size and case.region_sizes[by_size[-1]] > _ALL_PIECES_UP_TO:
        by_size.pop()  # It goes with the rest, which saves reading it.
    # A region that holds the cut stands for the piece outside it.
    larger = [region for region in map(case.region, by_size) if not np.isin(cut[:1], region).any()]
    inside = np.concatenate([singles, *larger])
    numbers = np.arange(1, len(singles) + len(larger) + 1)
    labels = np.zeros(graph.span, dtype=np.int32)
    labels[inside] = np.repeat(numbers, [1] * len(singles) + [len(region) for region in larger])
    labels[cut] = -1
    for first, last in slices(len(inside), case.budget):
        tails, heads = case.instance.allowed(graph.moves_from(inside[first:last]))
        if ((labels[tails] != labels[heads]) & (labels[heads] >= 0)).any():
            return Pieces(singles, larger, total=0)
    return Pieces(singles, larger, len(numbers) + (len(inside) + len(cut) < graph.size))


def _pieces_figure(case: Case, cut: Array, pieces: Pieces) -> Figure:
    drawn = [piece for piece in pieces.larger if len(piece) <= _ALL_PIECES_UP_TO]
    marks = [("x", "taken away", cut), ("*", "each a piece by itself", pieces.singles)]
    marks += [(letter, "one piece", piece) for letter, piece in zip(itertools.cycle(_LETTERS), drawn)]
    return Figure(
        tuple(
            Mark(symbol, meaning, names_of(case.graph, nodes, case.budget))
            for symbol, meaning, nodes in marks
            if len(nodes)
        )
    )


def _why_in_pieces(graph: MoveGraph, falls: str) -> str:
    if _colours_never_meet(graph):
        return (
            f"Here the {graph.mover} keeps its colour with every move, "
            f"so it can never get from the light squares to the dark ones. The {graph.whole} {falls}."
        )
    return f"The {graph.whole} {falls}. A tour can never leave the piece that it starts in."


def _colours_never_meet(graph: MoveGraph) -> bool:
    """Whether the board has squares of both colours, and no move between the two."""
    if not graph.is_chequered or graph.changes_colour or 0 in graph.colour_counts():
        return False
    is_light = graph.present & (graph.colour(np.arange(graph.span, dtype=np.int32)) == LIGHT)
    return not graph.neighbour_counts(is_light)[graph.present & ~is_light].any()


def _why_too_many(instance: Instance, cut: Array, falls: str, stretches: int) -> str:
    squares = counted(len(cut), instance.graph.noun)
    taken = f"{squares} marked x"
    if len(cut) == 1:
        taken = f"{instance.graph.noun} {instance.graph.labels(cut)}, marked x"
    if instance.closed:
        tour = "A closed tour"
    elif stretches > len(cut):
        tour = "An open tour"
    elif stretches == len(cut):
        tour = "An open tour with an end there"
    else:
        tour = "An open tour with both ends there"
    return (
        f"Take away the {taken}, and the rest {falls}. "
        f"{tour} without {squares} falls into at most {counted(stretches, 'stretch', 'stretches')}, "
        "and each stretch lies within one piece. So some piece is never visited."
    )


# Too few neighbours


def by_too_few_neighbours(case: Case) -> Reason | None:
    """If a plain count of moves, without the hub, bears it out."""
    if case.region_weights or (np.abs(case.weights) != 1).any():
        return None
    window = case.close_up(case.nodes[case.weights > 0])
    weights = case.on(window).weights
    weights[window.size :] = 0
    needy = np.flatnonzero(weights > 0)
    serving = np.flatnonzero(weights < 0)
    worths = weights[window.tails[window.moves]] + weights[window.heads[window.moves]]
    others = int(worths[worths > 0].sum())
    served = 2 * len(serving)
    needy_ends = 0
    if not window.closed:
        # An end has one move fewer. One that is not given may lie on a needy square.
        at_given_ends = weights[window.ends].tolist()
        served -= at_given_ends.count(-1)
        needy_ends = 2 - len(at_given_ends) + at_given_ends.count(1)
    missing = 2 * len(needy) - needy_ends - served - others
    if missing <= 0:
        return None
    say = terms_of(window.graph)
    reason = f"{_demand(say, len(needy), needy_ends)} {_supply(say, len(serving), served, others)} "
    reason += f"That leaves them {missing:,} short."
    marks = (
        Mark("+", "these have too few neighbours", window.names(needy)),
        Mark("x", "the neighbours that they compete for", window.names(serving)),
    )
    figure = Figure(marks, window.drawn(np.flatnonzero(worths > 0)), moves_are="their other")
    return Reason(Argument.TOO_FEW_NEIGHBOURS, reason, (figure,))


def _demand(say: Terms, needy: int, needy_ends: int) -> str:
    verb = "need" if needy > 1 else "needs"
    words = f"A tour passes through a {say.square} by two {say.move}s, so the {counted(needy, say.square)} marked + "
    words += f"{verb} {2 * needy:,}"
    if needy_ends == 0:
        return f"{words}."
    ends_lie = "two ends lie" if needy_ends > 1 else "one end lies"
    return f"{words}, or {2 * needy - needy_ends:,} if the tour's {ends_lie} there."


def _supply(say: Terms, serving: int, served: int, others: int) -> str:
    words = f"The {counted(serving, say.square)} marked x can take at most {served:,} of those {say.move}s"
    if others == 0:
        return f"{words}, and they have no other neighbours."
    return f"{words}, and all their other {say.move}s supply only {others:,}."
