"""Naming the moves to use or avoid that a proof leans on."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ktsat.core.board import Array
from ktsat.core.choices import Argument
from ktsat.core.figure import Figure, Move
from ktsat.core.graph import MoveGraph, Moves
from ktsat.core.proof import Reason
from ktsat.core.words import listed
from ktsat.solver.circuit_graph import CircuitGraph
from ktsat.solver.explain.stored_proof import Case
from ktsat.solver.explain.terms import move_name, moves_by_name

# The words of these may lean on more moves than the stored weighing does.
_TOLD_BY_FORCING = (Argument.FORCED_LOOP, Argument.WEIGHING, Argument.CASES)


def with_asked_moves(reason: Reason, cases: list[Case]) -> Reason:
    """The same reason, whose words and figures show the asked moves that lower the available sums."""
    instance, budget = cases[0].instance, cases[0].budget
    graph, used, avoided = instance.graph, instance.used_moves, instance.avoided_moves
    if not instance.rules:
        return reason
    window = CircuitGraph(replace(instance, rules=()), budget, np.unique(np.concatenate([*used, *avoided])))
    used_edges, avoided_edges = _edges_of(window, used), _edges_of(window, avoided)
    needs_used = np.zeros(len(used.tails), dtype=bool)
    needs_avoided = np.zeros(len(avoided.tails), dtype=bool)
    for case in cases:
        worths = case.on(window).worths()
        needs_used |= worths[used_edges] < 0
        needs_avoided |= worths[avoided_edges] > 0
    draws_forced_moves = any(figure.forced and figure.moves_are == "forced" for figure in reason.figures)
    if draws_forced_moves or reason.argument in _TOLD_BY_FORCING:
        needs_used |= _meet_marks(graph, used, reason.figures)
        needs_avoided |= _meet_marks(graph, avoided, reason.figures)
    if not needs_used.any() and not needs_avoided.any():
        return reason

    to_use = moves_by_name(graph, used.where(needs_used))
    to_avoid = moves_by_name(graph, avoided.where(needs_avoided))
    joint = "\n" if "\n" in reason.words else " "  # Numbered steps each have a line.
    words = _opening(graph, to_use, to_avoid) + joint + reason.words
    return Reason(reason.argument, words, _figures(reason.figures, to_use, to_avoid))


def _edges_of(window: CircuitGraph, moves: Moves) -> Array:
    return np.array([window.edge_between(a, b) for a, b in moves.pairs()], dtype=np.int64)


def _meet_marks(graph: MoveGraph, moves: Moves, figures: tuple[Figure, ...]) -> Array:
    """For each move, whether the figures mark one of its ends, or draw the move itself."""
    marked = {square for figure in figures for mark in figure.marks for square in mark.squares}
    drawn = {frozenset(move) for figure in figures for move in figure.forced}
    meets = [not marked.isdisjoint(move) or frozenset(move) in drawn for move in moves_by_name(graph, moves)]
    return np.array(meets, dtype=bool)


def _opening(graph: MoveGraph, to_use: tuple[Move, ...], to_avoid: tuple[Move, ...]) -> str:
    words, move = "", graph.move_noun
    if len(to_avoid) == 1:
        words += f"The tour must avoid {_in_words(graph, to_avoid)}, which therefore counts as no {move}. "
    elif to_avoid:
        words += f"The tour must avoid {_in_words(graph, to_avoid)}, which therefore count as no {move}s. "
    if to_use:
        words += f"The tour must use {_in_words(graph, to_use)}."
    return words.rstrip()


def _in_words(graph: MoveGraph, moves: tuple[Move, ...]) -> str:
    return listed(move_name(graph, a, b) for a, b in moves)


def _figures(
    figures: tuple[Figure, ...], to_use: tuple[Move, ...], to_avoid: tuple[Move, ...]
) -> tuple[Figure, ...]:
    """Each figure with these moves; or one more figure, if their lines already mean something else."""
    if not figures or (to_use and not all(map(_can_show_used_moves, figures))):
        return (Figure(forced=to_use, unused=to_avoid, caption="The question.", moves_are="used"), *figures)
    return tuple(
        replace(figure, forced=_joined(figure.forced, to_use), unused=_joined(figure.unused, to_avoid))
        for figure in figures
    )


def _can_show_used_moves(figure: Figure) -> bool:
    return figure.moves_are in ("forced", "used")


def _joined(drawn: tuple[Move, ...], more: tuple[Move, ...]) -> tuple[Move, ...]:
    known = set(map(frozenset, drawn))
    return (*drawn, *(move for move in more if frozenset(move) not in known))
