"""Forced moves that close a loop early."""

from __future__ import annotations

import numpy as np

from ktsat.core.figure import Figure, Mark
from ktsat.core.proof import Refutation
from ktsat.solving.proving.weighing import Weighing, border
from ktsat.solving.proving.window import Window

_LARGEST_WEIGHT = 1 << 40  # Long chains can double the weights at each link.
Fact = tuple[int, bool, int]  # An edge, whether it is used, and the node that decides it.


def forced_loop(window: Window) -> Refutation | None:
    facts, loop = _propagate(window)
    region = window.side(np.array(loop)) if loop else None
    if region is None:
        return None
    # This weighing is a proof once the facts are known. Taking them back, last first, each is replaced
    # by a weight on the node that decided it.
    weighing = Weighing.blank(window)
    weighing.weights[loop] = -1
    weighing.regions = [(1, region)]
    worths = weighing.weights[window.tails] + weighing.weights[window.heads]
    worths[border(window, region)] += 1
    needed = []
    for edge, used, node in reversed(facts):
        if worth := int(min(0, worths[edge]) if used else max(0, worths[edge])):
            if abs(worth) > _LARGEST_WEIGHT:
                return None
            weighing.weights[node] -= worth
            worths[window.edges_at(node)] -= worth
            needed.append((edge, used, node))
    weighing.shrink(window.given)
    forcing = np.unique([node for _, used, node in needed if used])
    full = np.unique([node for _, used, node in needed if not used])
    forced = np.array([edge for edge, used, _ in facts if used] + np.flatnonzero(window.given).tolist())
    named = np.union1d(forcing, full)
    drawn = forced[np.isin(window.tails[forced], named) | np.isin(window.heads[forced], named)]
    reason = _reason(window, len(window.squares(full)) > 0, window.hub in full, loop)
    marks = (
        Mark("o", "has no choice of moves", window.squares(forcing)),
        Mark("x", "has its two moves, and can take no other", window.squares(np.setdiff1d(full, forcing))),
        Mark("*", "also on the loop", window.squares(np.setdiff1d(loop, named))),
    )
    figure = Figure(tuple(mark for mark in marks if mark.squares), window.drawn(drawn))
    return Refutation([weighing.step()], "forced-loop", reason, (figure,))


def _propagate(window: Window) -> tuple[list[Fact], list[int]]:
    """Follow what is forced, simplest first. Return the facts, and a loop if they close one early."""
    open_edges = window.degrees(slice(None)).tolist()
    joined: dict[int, list[int]] = {}
    far: dict[int, int] = {}
    decided: set[int] = set()
    facts: list[Fact] = []
    pending = np.flatnonzero(window.degrees(slice(None))[: window.bound] == 2).tolist()

    def decide(edge: int, used: bool) -> list[int] | None:
        a, b = int(window.tails[edge]), int(window.heads[edge])
        decided.add(edge)
        for node, other in ((a, b), (b, a)):
            open_edges[node] -= 1
            if node != window.outside:
                pending.append(node)
                joined.setdefault(node, []).extend([other] * used)
        if not used:
            return None
        if len(joined[a]) > 2 or len(joined.get(b, ())) > 2:
            return []
        if b == window.outside:
            return None
        if far.get(a) != b:
            ends = far.pop(a, a), far.pop(b, b)
            far[ends[0]], far[ends[1]] = ends[1], ends[0]
            return None
        loop = [b, a]
        while (following := sum(joined[loop[-1]]) - loop[-2]) != b:
            loop.append(following)
        return loop

    for edge in np.flatnonzero(window.given).tolist():
        decide(edge, True)
    for node in pending:
        lacking = 2 - len(joined.get(node, ()))
        if open_edges[node] and lacking in (0, open_edges[node]):
            for edge in window.edges_at(node).tolist():
                if edge not in decided:
                    facts.append((edge, lacking > 0, node))
                    if (loop := decide(edge, lacking > 0)) is not None:
                        return facts, loop
    return facts, []


def _reason(window: Window, chained: bool, ends_known: bool, loop: list[int]) -> str:
    reason = (
        "Both ends of the tour are settled, so it passes through every other square. " if ends_known else ""
    )
    reason += f"A square marked o has only two moves{' left' if chained else ''}, so the tour must use both. "
    if chained:
        reason += (
            "A square that has two such moves can take no other, which may leave the next with only two. "
        )
    size = len(window.problem.board)
    if window.hub in loop:
        return (
            reason
            + f"These forced moves join the two ends after only {len(loop) - 1:,} of the {size:,} squares."
        )
    return (
        reason
        + f"These forced moves close a loop of {len(loop):,} squares, and leave out the other {size - len(loop):,}."
    )
