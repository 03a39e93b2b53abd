"""The arguments that have names. Each function tells a weighing of its own shape, and gives None for any other."""

from __future__ import annotations

import itertools
import string
from dataclasses import replace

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
from ktsat.solver.explain.terms import (
    COLOUR_NAMES,
    Terms,
    colour_tally,
    marked,
    moves_by_name,
    named,
    names_of,
    opening,
    terms_of,
)
from ktsat.solver.proofs.obvious import major_colour, move_counts, poor_squares, settled_loop
from ktsat.solver.proofs.removal import Pieces, Removal, stretches_without

_ALL_PIECES_UP_TO = 10_000  # Squares. On a larger board, only the pieces that the proof names are counted.
_LETTERS = string.ascii_lowercase.replace("x", "")  # x marks the removed squares.


# Colours


def by_colours(case: Case) -> Reason | None:
    instance, graph = case.instance, case.graph
    if graph.is_chequered:
        has_its_shape = (
            any(case.by_colour) and sum(case.by_colour) == 0 and len(case.step.get("squares", ())) <= 2
        )
    else:
        has_its_shape = len(case.nodes) == graph.size > 1 and bool((np.abs(case.weights) == 1).all())
    if not has_its_shape or case.region_weights:
        return None
    dead_ends = [] if major_colour(instance) is not None else poor_squares(instance).dead_ends[:2]
    if (major := major_colour(instance, dead_ends)) is None:
        return None
    counts, minor = graph.colour_counts(), LIGHT + DARK - major
    surplus = counts[major] - counts[minor]
    ends = [] if instance.closed or surplus > 1 else [*instance.binding_ends, *dead_ends]
    misplaced = [end for end in ends if graph.colour(end) == minor][: 2 - surplus]
    if graph.is_chequered:
        words, figure = _colour_reason(instance, major, surplus), Figure(colours=True)
    else:
        words, figure = _sides_reason(instance, counts[major], counts[minor]), _sides_figure(graph, major)
    if misplaced:
        place = COLOUR_NAMES[minor] if graph.is_chequered else "on side b"
        words += f" But {named(graph, misplaced)} {'is' if len(misplaced) == 1 else 'are both'} {place}"
        words += _why_they_are_ends(graph, misplaced, dead_ends)
    if blamed := [end for end in misplaced if end in dead_ends]:
        figure = _with_dead_ends(figure, instance, np.array(blamed))
    return Reason(Argument.COLOUR_COUNT, words, (figure,))


def _with_dead_ends(figure: Figure, instance: Instance, squares: Array) -> Figure:
    graph = instance.graph
    mark = Mark("!", f"has only one {graph.move_noun}", graph.names(squares))
    moves = moves_by_name(graph, instance.allowed(graph.moves_from(squares)))
    return replace(figure, marks=(*figure.marks, mark), forced=moves, moves_are="the only")


def _why_they_are_ends(graph: MoveGraph, ends: list[int], dead_ends: list[int]) -> str:
    """How the sentence about them goes on. A given end needs no reason."""
    dead = [end for end in ends if end in dead_ends]
    if not dead:
        return "."
    subject = named(graph, dead)
    if dead == ends:  # The sentence has just named them.
        subject = "it" if len(dead) == 1 else "each"
    return f", and {subject} has only one {graph.move_noun}, so the tour must begin or end there."


def _colour_reason(instance: Instance, major: int, surplus: int) -> str:
    graph = instance.graph
    tally = f"there are {colour_tally(graph, major)}"
    reason = f"A {graph.mover} changes colour with every move, so light and dark squares take turns. "
    if instance.closed:
        return f"{reason}A closed tour therefore needs as many of one as of the other, but {tally}."
    if surplus > 1:
        return f"{reason}Their numbers can therefore differ by one at most, but {tally}."
    if surplus == 1:
        return f"{reason}{opening(tally)}, so a tour must begin and end on {COLOUR_NAMES[major]} squares."
    return f"{reason}{opening(tally)}, so a tour must end on the colour that it did not begin on."


def _sides_reason(instance: Instance, larger: int, smaller: int) -> str:
    """The same argument where nodes have no colours of their own. Side a is the larger."""
    tally = f"side a has {counted(larger, 'node')} and side b has {smaller:,}"
    reason = (
        "The graph is bipartite: it has two sides, marked a and b, and every edge joins one to the other. "
        "So a tour visits the sides in turn. "
    )
    if instance.closed:
        return f"{reason}A closed tour therefore needs as many nodes on one as on the other, but {tally}."
    if larger - smaller > 1:
        return f"{reason}Their sizes can therefore differ by one at most, but {tally}."
    if larger - smaller == 1:
        return f"{reason}As {tally}, a tour must begin and end on side a."
    return f"{reason}As each has {counted(larger, 'node')}, a tour must end on the side that it did not begin on."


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
    if len(alike := _as_poor_as(case, len(moves.tails) // len(squares))):
        reason += f" The same goes for {counted(len(alike), f'more {say.square}')}, marked too."
    figure = Figure(
        (Mark("!", meaning, graph.names(np.append(squares, alike))),),
        moves_by_name(graph, moves),
        moves_are="the only",
    )
    return Reason(Argument.TOO_FEW_MOVES, reason, (figure,))


def _as_poor_as(case: Case, moves: int) -> Array:
    """The other squares with just so many moves, which anyone who mends the board must know of."""
    instance, graph = case.instance, case.graph
    if graph.size > _ALL_PIECES_UP_TO:
        return case.nodes[:0]
    alike = np.flatnonzero((move_counts(instance) == moves) & graph.present)
    given = [] if instance.closed or moves == 0 else instance.binding_ends
    return np.setdiff1d(alike, [*case.nodes, *given])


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
        singles, larger, total = Removal(window, window.numbers_of(cut)).smallest_pieces(most=window.size)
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
    """Each piece has a letter, and so a colour. If the letters would run out, single squares share a star."""
    drawn = [piece for piece in pieces.larger if len(piece) <= _ALL_PIECES_UP_TO]
    marks = [("x", "taken away", cut)]
    if len(pieces.singles) + len(drawn) <= len(_LETTERS):
        drawn = [*np.sort(pieces.singles).reshape(-1, 1), *drawn]
    else:
        marks.append(("*", "each a piece by itself", pieces.singles))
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
    tour = "a closed tour" if instance.closed else "an open tour"
    if not instance.closed and (ends := [end for end in instance.binding_ends if end in cut]):
        tour += f" with {'an end' if len(ends) == 1 else 'its ends'} at {named(instance.graph, ends)}"
    those = f"that {instance.graph.noun}" if len(cut) == 1 else f"those {instance.graph.noun}s"
    return (
        f"Take away the {taken}, and the rest {falls}. "
        f"Without {those}, {tour} falls into at most {counted(stretches, 'stretch', 'stretches')}, "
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
    reason = f"{_demand(say, len(needy), needy_ends)} {_supply(window, serving, served)}"
    reason += (
        f"{_other_supply(say, worths[worths > 0], len(serving) > 0)} That leaves them {missing:,} short."
    )
    marks = (
        Mark("+", "these have too few neighbours", window.names(needy)),
        Mark("x", "the neighbours that they compete for", window.names(serving)),
    )
    marks_used = tuple(mark for mark in marks if mark.squares)
    figure = Figure(marks_used, window.drawn(np.flatnonzero(worths > 0)), moves_are="their other")
    return Reason(Argument.TOO_FEW_NEIGHBOURS, reason, (figure,))


def _demand(say: Terms, needy: int, needy_ends: int) -> str:
    words = f"A tour passes through a {say.square} by two {say.move}s, so {marked(say, needy, '+')} "
    words += f"{'need' if needy > 1 else 'needs'} {2 * needy:,}"
    if needy_ends == 0:
        return f"{words}."
    ends_lie = "both its ends lie" if needy_ends > 1 else "one of its ends lies"
    return f"{words}, or {2 * needy - needy_ends:,} if {ends_lie} there."


def _supply(window: CircuitGraph, serving: Array, served: int) -> str:
    if len(serving) == 0:
        return ""
    say = terms_of(window.graph)
    words = f"{opening(marked(say, len(serving), 'x'))} can take at most {served:,} of those {say.move}s"
    if served < 2 * len(serving):
        ends = window.in_graph(np.intersect1d(serving, window.ends)).tolist()
        words += f", as the tour begins or ends at {named(window.graph, ends)}"
    return f"{words}. "


def _other_supply(say: Terms, worths: Array, has_serving: bool) -> str:
    """`worths` has 2 for a move that joins two needy squares, and 1 for any other that is of use."""
    other = f"other {say.move}" if has_serving else say.move
    if len(worths) == 0:
        return f"Those marked + have no {other}."
    words = f"Those marked + have only {counted(len(worths), other)}"
    if twice := int(np.count_nonzero(worths == 2)):
        words += (
            f", good for {int(worths.sum()):,}, as {twice:,} {'joins' if twice == 1 else 'join'} two of them"
        )
    return f"{words}."
