"""A board in pieces, and squares whose removal leaves too many."""

from __future__ import annotations

import string
from collections.abc import Iterator

import numpy as np
from networkx.utils import UnionFind
from scipy.sparse import csr_array
from scipy.sparse.csgraph import depth_first_order

from ktsat.core.board import Array
from ktsat.core.figure import Figure, Mark
from ktsat.core.proof import Refutation
from ktsat.core.words import counted, square_names
from ktsat.solving.proving.weighing import Weighing
from ktsat.solving.proving.window import Window

_TRIM_UP_TO = 400
LETTERS = string.ascii_lowercase.replace("x", "")


def in_pieces(window: Window) -> Refutation | None:
    removed = np.zeros(window.nodes, dtype=bool)
    labels = _labels(window, removed)
    return _proof(window, removed, labels) if _surplus(window, removed, labels) > 0 else None


def too_many_pieces(window: Window, suspects: Array) -> Refutation | None:
    """A proof that removes some of the suspects, and some of the squares that then hold the rest together."""
    removed = np.zeros(window.nodes, dtype=bool)
    best = -window.nodes
    for attempt in range(4):
        suspects = suspects[suspects < window.size]
        removed[suspects] = True
        labels = _labels(window, removed)
        doubtful = np.flatnonzero(removed) if removed.sum() <= _TRIM_UP_TO else suspects
        if 0 < len(doubtful) <= _TRIM_UP_TO and (attempt or _surplus(window, removed, labels) > 0):
            _trim(window, removed, labels, doubtful)
            labels = _labels(window, removed)
        if (surplus := _surplus(window, removed, labels)) > 0:
            return _proof(window, removed, labels)
        if attempt > 1 and surplus <= best:
            break
        best, suspects = surplus, _joints(window, removed, labels)[:_TRIM_UP_TO]
        if not len(suspects) and (attempt or not 0 < len(doubtful) <= _TRIM_UP_TO):
            break
    return None


def likely_cuts(window: Window) -> Iterator[Array]:
    """Nothing at all, which leads to single squares; then the neighbours of the squares with fewest moves."""
    yield np.empty(0, dtype=np.int64)
    moves = slice(window.moves)
    degrees, tails, heads = window.degrees(moves), window.tails[moves], window.heads[moves]
    for most in (2, 3) if window.size <= _TRIM_UP_TO else ():
        yield np.union1d(heads[degrees[tails] <= most], tails[degrees[heads] <= most])


def _kept(window: Window, removed: Array) -> Array:
    return np.flatnonzero(~(removed[window.tails] | removed[window.heads])[: window.moves])


def _joints(window: Window, removed: Array, labels: Array) -> Array:
    """The squares whose removal splits their piece (Hopcroft and Tarjan's low points)."""
    kept = _kept(window, removed)
    tails, heads = window.tails[kept], window.heads[kept]
    # One search covers all pieces that are large enough, from the hub's node by one edge to each.
    pieces, roots, sizes = np.unique(labels, return_index=True, return_counts=True)
    roots = roots[(sizes > 2) & (pieces >= 0)]
    ends = np.append(tails, roots), np.append(heads, np.full(len(roots), window.hub))
    matrix = csr_array((np.ones(len(ends[0])), ends), shape=(window.nodes, window.nodes))
    order, parents = depth_first_order(matrix, window.hub, directed=False)
    rank = np.zeros(window.nodes, dtype=np.int64)
    rank[order] = np.arange(len(order))
    lowest = rank.copy()
    np.minimum.at(lowest, tails, rank[heads])
    np.minimum.at(lowest, heads, rank[tails])
    low, parent = lowest.tolist(), parents.tolist()
    for node in order[:0:-1].tolist():
        if low[node] < low[parent[node]]:
            low[parent[node]] = low[node]
    children = order[1:]
    cut_off = children[np.array(low)[children] >= rank[parents[children]]]
    branches = np.bincount(parents[cut_off], minlength=window.nodes)
    branches[roots] -= 1
    return np.flatnonzero(branches[: window.size] > 0)


def _labels(window: Window, removed: Array) -> Array:
    """Each node's piece, or -1 for a node that is in none."""
    labels = window.components(_kept(window, removed))
    labels[removed] = -1
    labels[window.hub] = -1
    if window.whole:
        labels[window.outside] = -1
    return labels


def _stretches(window: Window, removed: Array) -> int:
    """Into how many stretches a tour can fall without the removed squares."""
    count = int(removed.sum())
    return max(count, 1) if window.problem.closed else count + 1 - int(removed[window.ends].sum())


def _surplus(window: Window, removed: Array, labels: Array) -> int:
    # An open tour's proof cannot count the piece that reaches outside, as it would have to list it.
    unlisted = not window.whole and not window.problem.closed
    return int(np.count_nonzero(np.bincount(labels[labels >= 0]))) - unlisted - _stretches(window, removed)


def _trim(window: Window, removed: Array, labels: Array, doubtful: Array) -> None:
    """Put back the squares that do not pull their weight, and then any that the argument can spare."""
    pieces, left = UnionFind(), int(removed.sum())
    piece_of, surplus = labels.tolist(), _surplus(window, removed, labels)
    beside = {node: window.across(window.edges_at(node), node).tolist() for node in doubtful.tolist()}
    for most_loss in (-1, 0, 0, 0, window.size):
        for node in list(beside):
            touched = {pieces[piece_of[other]] for other in beside[node] if piece_of[other] >= 0}
            loss = len(touched) - 2 + (not window.problem.closed and node in window.ends)
            if left > 1 and loss <= min(most_loss, max(0, surplus - 1)):
                surplus, left = surplus - loss, left - 1
                removed[node], piece_of[node] = False, window.nodes + node
                del beside[node]
                pieces.union(piece_of[node], *touched)


def _proof(window: Window, removed: Array, labels: Array) -> Refutation:
    problem, cut = window.problem, np.flatnonzero(removed)
    order = np.argsort(labels, kind="stable")[np.count_nonzero(labels < 0) :]
    starts = np.flatnonzero(np.diff(labels[order], prepend=-1))
    sizes = np.diff(starts, append=len(order))
    total, stretches = len(sizes), _stretches(window, removed)
    rank = np.where(order[starts + sizes - 1] == window.outside, window.nodes, sizes)
    chosen = np.argsort(rank, kind="stable")[: stretches + 1]
    singles = order[starts[chosen[rank[chosen] == 1]]]
    pieces = [order[starts[each] : starts[each] + sizes[each]] for each in chosen[rank[chosen] > 1]]
    weighing = Weighing.blank(window)
    weighing.weights[cut], weighing.weights[singles], weighing.weights[window.hub] = (
        -1,
        1,
        -(not problem.closed),
    )
    for piece in pieces[: None if len(cut) or not problem.closed else 1 - len(singles)]:
        if (
            problem.closed
            and len(cut)
            and total == stretches + 1
            and piece is pieces[-1]
            and 3 * len(piece) > window.size
        ):
            # All the rest has the same border, and is named anyway.
            weighing.regions.append((1, np.setdiff1d(np.arange(window.size), piece, assume_unique=True)))
        elif (region := window.side(piece)) is not None:
            weighing.regions.append((1, region))
    shown = [piece for piece in pieces if piece[-1] != window.outside and len(piece) <= 10_000]
    marks = [Mark("x", "taken away", window.squares(cut))] if len(cut) else []
    marks += [Mark("*", "each a piece by itself", window.squares(singles))] if len(singles) else []
    marks += [
        Mark(LETTERS[index % len(LETTERS)], "one piece", window.squares(piece))
        for index, piece in enumerate(shown)
    ]
    argument = "too-many-pieces" if len(cut) else "in-pieces"
    return Refutation(
        [weighing.step()], argument, _reason(window, cut, total, stretches), (Figure(tuple(marks)),)
    )


def _reason(window: Window, cut: Array, total: int, stretches: int) -> str:
    problem = window.problem
    pieces = f"{'' if window.whole else 'at least '}{total:,} pieces, with no move from one to another"
    if not len(cut):
        colours = (window.cells // problem.board.cols + window.cells % problem.board.cols) % 2
        moves = slice(window.moves)
        if (
            window.whole
            and len(set(colours)) > 1
            and all(colours[window.tails[moves]] == colours[window.heads[moves]])
        ):
            return (
                f"Here the {problem.piece} keeps its colour with every move, so it can never get from the light "
                f"squares to the dark ones. The board falls into {pieces}."
            )
        return f"The board falls into {pieces}. A tour can never leave the piece that it starts in."
    taken = (
        f"{counted(len(cut), 'square')} marked x"
        if len(cut) > 1
        else f"square {square_names(window.squares(cut))}, marked x"
    )
    kind = "A closed tour" if problem.closed else "An open tour"
    if not problem.closed and stretches <= len(cut):
        kind += f" with {'an end' if stretches == len(cut) else 'both ends'} there"
    return (
        f"Take away the {taken}, and the rest falls into {pieces}. {kind} without {counted(len(cut), 'square')} "
        f"falls into at most {counted(stretches, 'stretch', 'stretches')}, and each stretch lies within one piece. "
        "So some piece is never visited."
    )
