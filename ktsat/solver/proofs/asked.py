"""Moves that the question asks for: used ones that clash among themselves, and naming those that a proof needs."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from ktsat.core.board import Array
from ktsat.core.choices import Argument
from ktsat.core.figure import Figure, Mark, Move
from ktsat.core.graph import LIGHT, MoveGraph, Moves
from ktsat.core.instance import Instance
from ktsat.core.leaper_graph import LeaperGraph
from ktsat.core.proof import Refutation, Step
from ktsat.core.words import listed
from ktsat.runtime.budget import Budget
from ktsat.runtime.memory import need_memory
from ktsat.solver.proofs.entries import entries_of, long_entries
from ktsat.solver.proofs.terms import move_name, named, terms_of

_BYTES_PER_LISTED_SQUARE = 150
_ENTRIES_A_CHECK = 1 << 16
# The words of these may lean on more moves than the stored weighing does.
_TOLD_BY_FORCING = (Argument.FORCED_LOOP, Argument.WEIGHING, Argument.CASES)


# Used moves that clash


def clashing_moves(instance: Instance, budget: Budget | None = None) -> Refutation | None:
    """A proof, unless the used moves and the given ends form paths, or else one whole tour."""
    return crowded_square(instance) or _used_loop(instance, budget or Budget())


def crowded_square(instance: Instance) -> Refutation | None:
    """A square at which more than two moves are settled. It weighs -1."""
    nodes, counts = instance.settled_counts()
    crowded = nodes[counts > 2][:1]
    if len(crowded) == 0:
        return None
    graph, say = instance.graph, terms_of(instance.graph)
    reason = f"That is too many at {named(graph, crowded.tolist())}: "
    if crowded[0] not in instance.binding_ends:
        reason += f"a tour has only two {say.move}s at a {say.square}, one to arrive by and one to leave by."
    elif instance.closed:
        reason += f"it has room for only one beside the {say.move} from the end back to the start."
    else:
        reason += f"it is an end of the tour, and so has only one {say.move}."
    figure = Figure((Mark("!", f"has too many {say.move}s to use", graph.names(crowded)),))
    step = {"squares": entries_of(graph, crowded, -1)}
    return Refutation([step], Argument.TOO_MANY_MOVES, reason, (figure,))


def _used_loop(instance: Instance, budget: Budget) -> Refutation | None:
    """Settled moves that close a loop early. Its nodes weigh -1, and one side of its border is a region."""
    graph = instance.graph
    loop = _first_loop(_settled_pairs(instance))
    if loop is None or len(loop) == instance.size + _hub_count(instance):
        return None
    squares = np.array(sorted(set(loop) - {graph.hub}))
    step: Step = {"squares": entries_of(graph, squares, -1)}
    if graph.hub in loop:
        need_memory(_BYTES_PER_LISTED_SQUARE * graph.size, "The proof", "Ask without one of the ends.")
        region = np.setdiff1d(graph.nodes(), squares, assume_unique=True)  # No region can hold the hub.
        step["hub"] = -1
        reason = f"That joins the two ends after only {len(squares):,} of the {graph.size:,} {graph.noun}s."
    else:
        region = squares
        reason = _loop_reason(instance, squares)
    step["regions"] = [{"weight": 1, "squares": long_entries(graph, region, budget)}]
    figure = Figure((Mark("*", f"joined by the {graph.move_noun}s to use", graph.names(squares)),))
    return Refutation([step], Argument.FORCED_LOOP, reason, (figure,))


def _hub_count(instance: Instance) -> int:
    return 0 if instance.closed else 1


def _loop_reason(instance: Instance, loop: Array) -> str:
    say, missed = terms_of(instance.graph), instance.size - len(loop)
    if missed == 0:
        return (
            f"They close a loop of all the {say.square}s, which is one {say.move} more than an open tour has."
        )
    subject = "They"
    if instance.closed and instance.end is not None and instance.end in loop:
        subject = f"With the {say.move} from the end back to the start, they"
    return f"{subject} close a loop of {len(loop):,} {say.square}s, and leave out the other {missed:,}."


def _settled_pairs(instance: Instance) -> list[tuple[int, int]]:
    """The used moves, and those that the given ends make."""
    pairs = instance.inner_used_moves().pairs()
    ends = instance.binding_ends
    if not instance.closed:
        pairs += [(end, instance.graph.hub) for end in ends]
    elif ends:
        pairs.append((ends[0], ends[1]))
    return pairs


def _first_loop(pairs: list[tuple[int, int]]) -> list[int] | None:
    """The nodes of a loop among these edges, of which no node has more than two."""
    beside: dict[int, list[int]] = defaultdict(list)
    far_end: dict[int, int] = {}  # For each end of a path, its other end.
    for a, b in pairs:
        if far_end.get(a) == b:
            return _path_from(a, beside)
        beside[a].append(b)
        beside[b].append(a)
        one_end = far_end.pop(a, a)
        other_end = far_end.pop(b, b)
        far_end[one_end] = other_end
        far_end[other_end] = one_end
    return None


def _path_from(end: int, beside: dict[int, list[int]]) -> list[int]:
    path = [end, beside[end][0]]
    while len(beside[path[-1]]) == 2:
        one, other = beside[path[-1]]
        path.append(other if one == path[-2] else one)
    return path


# Naming the moves that a proof leans on


def with_asked_moves(instance: Instance, refutation: Refutation, budget: Budget | None = None) -> Refutation:
    """The same proof, whose words and figures show the asked moves that lower its available sums."""
    graph, used, avoided = instance.graph, instance.used_moves, instance.avoided_moves
    if not instance.plain().rules:
        return refutation
    budget = budget or Budget()
    needs_used = np.zeros(len(used.tails), dtype=bool)
    needs_avoided = np.zeros(len(avoided.tails), dtype=bool)
    for step in refutation.steps:
        if "split" not in step:
            needs_used |= _worths(graph, step, used, budget) < 0
            needs_avoided |= _worths(graph, step, avoided, budget) > 0
    if refutation.argument in _TOLD_BY_FORCING:
        needs_used |= _meet_marks(graph, used, refutation.figures)
        needs_avoided |= _meet_marks(graph, avoided, refutation.figures)
    if not needs_used.any() and not needs_avoided.any():
        return refutation
    to_use = _by_name(graph, used.where(needs_used))
    to_avoid = _by_name(graph, avoided.where(needs_avoided))
    joint = "\n" if "\n" in refutation.reason else " "  # Numbered steps each have a line.
    reason = _opening(graph, to_use, to_avoid) + joint + refutation.reason
    return replace(refutation, reason=reason, figures=_figures(refutation.figures, to_use, to_avoid))


def _worths(graph: MoveGraph, step: Step, moves: Moves, budget: Budget) -> Array:
    """What each of these moves is worth in a weighing."""
    if len(moves.tails) == 0:
        return np.zeros(0, dtype=np.int64)
    ends = np.concatenate(moves)
    # The coordinates of a graph's node may hold lists, which cannot be keys.
    key: Callable[[list[Any]], Hashable] = tuple if isinstance(graph, LeaperGraph) else repr
    places = list(map(key, graph.coordinates(ends).tolist()))
    wanted = set(places)
    extras: dict[Hashable, int] = {}
    for entries in _in_slices(step.get("squares", []), budget):
        extras |= {place: entry[-1] for entry in entries if (place := key(entry[:-1])) in wanted}
    weights = np.array([extras.get(place, 0) for place in places], dtype=np.int64)
    weights += np.where(graph.colour(ends) == LIGHT, step.get("even", 0), step.get("odd", 0))
    worths: Array = weights.reshape(2, -1).sum(axis=0)
    for region in step.get("regions", ()):
        squares: set[Hashable] = set()
        for entries in _in_slices(region["squares"], budget):
            squares |= wanted.intersection(map(key, entries))
        holds_tail, holds_head = np.array([place in squares for place in places]).reshape(2, -1)
        worths[holds_tail != holds_head] += region["weight"]
    return worths


def _in_slices(entries: list[list[Any]], budget: Budget) -> Iterator[list[list[Any]]]:
    for first in range(0, len(entries), _ENTRIES_A_CHECK):
        budget.check()
        yield entries[first : first + _ENTRIES_A_CHECK]


def _meet_marks(graph: MoveGraph, moves: Moves, figures: tuple[Figure, ...]) -> Array:
    """For each move, whether the figures mark one of its ends, or draw the move itself."""
    marked = {square for figure in figures for mark in figure.marks for square in mark.squares}
    drawn = {frozenset(move) for figure in figures for move in figure.forced}
    meets = [not marked.isdisjoint(move) or frozenset(move) in drawn for move in _by_name(graph, moves)]
    return np.array(meets, dtype=bool)


def _by_name(graph: MoveGraph, moves: Moves) -> tuple[Move, ...]:
    return tuple(zip(graph.names(moves.tails), graph.names(moves.heads), strict=True))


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
