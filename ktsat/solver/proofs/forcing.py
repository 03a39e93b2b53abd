"""Forced moves that close a loop early.

A node with only two edges left must use both. A node that uses two can use no other. Each such fact may
lead to the next, until the used edges close a loop that misses some squares.

To make a weighing of that, weigh the loop as a region, and its nodes -1. This is a proof for anyone who
knows the facts. Then take the facts back, last first: a weight on the node that decided an edge brings
that edge's worth to 0, so that it no longer matters whether the edge is used.
"""

from __future__ import annotations

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from ktsat.core.board import Array
from ktsat.core.choices import Argument
from ktsat.core.figure import Figure, Mark
from ktsat.core.proof import Refutation
from ktsat.solver.circuit_graph import Window
from ktsat.solver.proofs.terms import terms_of
from ktsat.solver.proofs.weighing import Weighing

_LARGEST_WEIGHT = 1 << 40  # Long chains can double the weights at each link.
_STEPS_A_CHECK = 1 << 13


class _Fact(NamedTuple):
    edge: int
    is_used: bool
    decided_by: int  # The node that leaves no choice.


def forced_loop(window: Window) -> Refutation | None:
    """A proof, if the forced moves close a loop that misses some squares."""
    forcing = _Forcing(window)
    forcing.follow()
    if not forcing.loop:
        return None
    region = window.region_for(np.array(forcing.loop))
    if region is None:
        return None
    weighing = Weighing.blank(window)
    weighing.weights[forcing.loop] = -1
    weighing.regions = [(1, region)]
    needed = _take_back(forcing.facts, weighing)
    if needed is None:
        return None
    weighing.shrink()
    choiceless = np.unique([fact.decided_by for fact in needed if fact.is_used])
    full = np.unique([fact.decided_by for fact in needed if not fact.is_used])
    reason = _reason(window, forcing.loop, full)
    return Refutation([weighing.step()], Argument.FORCED_LOOP, reason, (_figure(forcing, choiceless, full),))


class _Forcing:
    """The edges that are forced in or out, simplest first. The used ones form paths."""

    def __init__(self, window: Window) -> None:
        degrees = window.degrees(slice(None))
        self.window = window
        self.facts: list[_Fact] = []
        self.loop: list[int] = []
        self._decided: set[int] = set()
        self._undecided_at: list[int] = degrees.tolist()
        self._joined_to: dict[int, list[int]] = defaultdict(list)
        self._far_end: dict[int, int] = {}  # For each end of a path, its other end.
        self._to_visit: list[int] = np.flatnonzero(degrees[: window.bound] == 2).tolist()
        self._is_over = False

    def follow(self) -> None:
        """Go on until a loop closes, a node gets three edges, or nothing more is forced."""
        for edge in np.flatnonzero(self.window.given).tolist():
            self._decide(edge, is_used=True)
        for visits, node in enumerate(self._to_visit):  # The list grows as edges are decided.
            if visits % _STEPS_A_CHECK == 0:
                self.window.budget.check()
            lacking = 2 - len(self._joined_to[node])
            undecided = self._undecided_at[node]
            if undecided == 0 or lacking not in (0, undecided):
                continue
            is_used = lacking > 0
            for edge in self.window.edges_at(node).tolist():
                if edge not in self._decided:
                    self.facts.append(_Fact(edge, is_used, node))
                    self._decide(edge, is_used)
                    if self._is_over:
                        return

    def _decide(self, edge: int, is_used: bool) -> None:
        tail, head = self.window.ends_of(edge)
        self._decided.add(edge)
        for node, other in ((tail, head), (head, tail)):
            self._undecided_at[node] -= 1
            if node != self.window.outside:
                self._to_visit.append(node)
                if is_used:
                    self._joined_to[node].append(other)
        if is_used:
            self._join_paths(tail, head)

    def _join_paths(self, tail: int, head: int) -> None:
        if len(self._joined_to[tail]) > 2 or len(self._joined_to[head]) > 2:
            self._is_over = True  # There is no tour, but another argument says why.
        elif self._far_end.get(tail) == head:
            self.loop = self._loop_through(head, tail)
            self._is_over = True
        elif head != self.window.outside:
            one_end = self._far_end.pop(tail, tail)
            other_end = self._far_end.pop(head, head)
            self._far_end[one_end] = other_end
            self._far_end[other_end] = one_end

    def _loop_through(self, first: int, second: int) -> list[int]:
        loop = [first, second]
        while True:
            one, other = self._joined_to[loop[-1]]
            following = other if one == loop[-2] else one
            if following == first:
                return loop
            loop.append(following)


def _take_back(facts: list[_Fact], weighing: Weighing) -> list[_Fact] | None:
    """Change the weights until they lean on no fact. Returns the facts that mattered, or None if too heavy."""
    worths = weighing.worths()
    needed = []
    for taken, fact in enumerate(reversed(facts)):
        if taken % _STEPS_A_CHECK == 0:
            weighing.window.budget.check()
        worth = int(worths[fact.edge])
        matters = worth < 0 if fact.is_used else worth > 0
        if not matters:
            continue
        if abs(worth) > _LARGEST_WEIGHT:
            return None
        weighing.weights[fact.decided_by] -= worth
        worths[weighing.window.edges_at(fact.decided_by)] -= worth
        needed.append(fact)
    return needed


def _figure(forcing: _Forcing, choiceless: Array, full: Array) -> Figure:
    window, say = forcing.window, terms_of(forcing.window.graph)
    named = np.union1d(choiceless, full)
    forced = [fact.edge for fact in forcing.facts if fact.is_used]
    used = np.array(forced + np.flatnonzero(window.given).tolist())
    at_named = np.isin(window.tails[used], named) | np.isin(window.heads[used], named)
    marks = (
        Mark("o", f"has no choice of {say.move}s", window.names(choiceless)),
        Mark(
            "x",
            f"has its two {say.move}s, and can take no other",
            window.names(np.setdiff1d(full, choiceless)),
        ),
        Mark("*", "also on the loop", window.names(np.setdiff1d(forcing.loop, named))),
    )
    return Figure(tuple(mark for mark in marks if mark.squares), window.drawn(used[at_named]))


def _reason(window: Window, loop: list[int], full: Array) -> str:
    say = terms_of(window.graph)
    reason = ""
    if window.hub in full:
        reason += f"Both ends of the tour are settled, so it passes through every other {say.square}. "
    if len(window.in_graph(full)):
        reason += (
            f"A {say.square} marked o has only two {say.move}s left, so the tour must use both. "
            f"A {say.square} that has two such {say.move}s can take no other, "
            "which may leave the next with only two. "
        )
    else:
        reason += f"A {say.square} marked o has only two {say.move}s, so the tour must use both. "
    size = window.graph.size
    if window.hub in loop:
        reason += f"These forced {say.move}s join the two ends "
        reason += f"after only {len(loop) - 1:,} of the {size:,} {say.square}s."
    else:
        reason += f"These forced {say.move}s close a loop of {len(loop):,} {say.square}s, "
        reason += f"and leave out the other {size - len(loop):,}."
    return reason
