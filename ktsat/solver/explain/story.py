"""A weighing in steps that a reader can follow: which moves are forced, what they rule out, and a last count.

The story is a second proof of the same case. Its steps are sound one by one, and its count is a weighing
that is summed here. The document stores the first proof, which the checker verifies.
"""

from __future__ import annotations

import itertools
import string
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ktsat.core.board import Array
from ktsat.core.choices import Argument
from ktsat.core.figure import Figure, Mark
from ktsat.core.proof import Reason
from ktsat.core.words import counted, listed
from ktsat.solver.circuit_graph import CircuitGraph
from ktsat.solver.explain.stored_proof import Case
from ktsat.solver.explain.terms import move_name, named, opening, terms_of
from ktsat.solver.proofs.forced_moves import DeadEnd, Fact, ForcedMoves, Trouble, Why
from ktsat.solver.proofs.weighing import Weighing

MOST_SQUARES = 400  # A longer story is not for reading.
_MOST_NEIGHBOURS = 25  # On average. One node of a graph may bring in all the others.
_MOST_ROUNDS_TOLD = 9
_MOST_NAMED = 10  # Squares or moves in one sentence.
_LETTERS = string.ascii_lowercase.replace("x", "").replace("o", "")


@dataclass(frozen=True)
class Story:
    steps: list[str]  # Sentences. The last says why there is no tour.
    forcing: Figure  # The moves that are forced, and those that are ruled out.
    ending: Figure

    def numbered(self) -> str:
        if len(self.steps) == 1:
            return self.steps[0]
        return "\n".join(f"{number}. {step}" for number, step in enumerate(self.steps, 1))


def by_a_story(case: Case) -> Reason | None:
    story = story_of(case)
    if story is None:
        return None
    if len(story.steps) == 1:
        return Reason(Argument.WEIGHING, story.numbered(), (story.ending,))
    forcing = replace(story.forcing, caption="What is forced, and what that rules out.")
    ending = replace(story.ending, caption=f"Why that leaves no tour: point {len(story.steps)}.")
    return Reason(Argument.WEIGHING, story.numbered(), (forcing, ending))


def story_of(case: Case) -> Story | None:
    """None if it is too large, or its weights too heavy, to be told."""
    if len(case.nodes) + sum(case.region_sizes) > MOST_SQUARES:
        return None
    is_small = case.graph.size <= MOST_SQUARES
    window = CircuitGraph(case.instance, case.budget) if is_small else case.close_up(case.squares())
    if window.size > MOST_SQUARES * _MOST_NEIGHBOURS:
        return None
    weighing = case.whole_on(window)
    known = ForcedMoves(window, weighing.decisions)
    if dead_end := known.dead_end:
        return _story_of_a_dead_end(window, known.behind(dead_end.leans_on), dead_end)

    from ktsat.solver.explain.plainest_weighing import plainest_weighing  # It loads OR-Tools.

    regions = [region for _, region in weighing.regions]
    plain = plainest_weighing(window, regions, {edge: fact.is_used for edge, fact in known.facts.items()})
    if plain is None:
        return None
    worths = plain.worths()
    mattering = [
        edge for edge, fact in known.facts.items() if worths[edge] > 0 or (fact.is_used and worths[edge] < 0)
    ]
    facts = known.behind(mattering)
    count = _Count(replace(plain, decisions={fact.edge: fact.is_used for fact in facts}))
    return Story(
        [*_rounds_in_words(window, facts), count.in_words()], _forcing_figure(window, facts), count.figure()
    )


# A forced loop, which is the shortest story


def by_a_forced_loop(case: Case) -> Reason | None:
    """The weighing has one region, on one side of whose border lies the loop."""
    if len(case.regions) != 1:
        return None
    [side] = case.regions
    if 2 * len(side) > case.graph.size:
        side = np.setdiff1d(case.graph.nodes(), side, assume_unique=True)
    window = case.close_up(np.union1d(case.nodes, side))
    forced = ForcedMoves(window, {}, rules_out_loops=False)
    if forced.loop is None or len(window.in_graph(forced.loop.nodes)) not in (
        len(side),
        case.graph.size - len(side),
    ):
        return None
    loop, facts = forced.loop.nodes, forced.behind(forced.loop.leans_on)
    choiceless = np.unique([fact.node for fact in facts if fact.node is not None and fact.is_used])
    full = np.unique([fact.node for fact in facts if fact.node is not None and not fact.is_used])
    figure = _loop_figure(forced, loop, choiceless, full)
    return Reason(Argument.FORCED_LOOP, _loop_in_words(window, loop, full), (figure,))


def _loop_figure(forcing: ForcedMoves, loop: list[int], choiceless: Array, full: Array) -> Figure:
    window, say = forcing.window, terms_of(forcing.window.graph)
    deciding = np.union1d(choiceless, full)
    used = np.array([fact.edge for fact in forcing.facts.values() if fact.is_used])
    at_deciding = np.isin(window.tails[used], deciding) | np.isin(window.heads[used], deciding)
    marks = (
        Mark("o", f"has no choice of {say.move}s", window.names(choiceless)),
        Mark(
            "x",
            f"has its two {say.move}s, and can take no other",
            window.names(np.setdiff1d(full, choiceless)),
        ),
        Mark("*", "also on the loop", window.names(np.setdiff1d(loop, deciding))),
    )
    return Figure(_marks(*marks), window.drawn(used[at_deciding]))


def _loop_in_words(window: CircuitGraph, loop: list[int], full: Array) -> str:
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


# Forced moves, round by round


def _squares(window: CircuitGraph, nodes: Iterable[int]) -> str:
    """They begin a sentence."""
    return opening(named(window.graph, window.in_graph(list(nodes)).tolist(), _MOST_NAMED))


def _moves(window: CircuitGraph, edges: Iterable[int]) -> str:
    def name(edge: int) -> str:
        graph, ends = window.graph, window.in_graph(window.ends_of(edge))
        if len(ends) == 1:  # The other is the hub.
            return f"an end at {named(graph, ends.tolist())}"
        return move_name(graph, *graph.names(ends))

    return listed(map(name, edges), most=_MOST_NAMED)


def _rounds_in_words(window: CircuitGraph, facts: list[Fact]) -> list[str]:
    deduced = [fact for fact in facts if fact.why is not Why.GIVEN]
    rounds = [list(group) for _, group in itertools.groupby(deduced, key=lambda fact: fact.round)]
    sentences = [_round_in_words(window, each) for each in rounds]
    if len(sentences) > _MOST_ROUNDS_TOLD:
        untold = len(sentences) - _MOST_ROUNDS_TOLD + 1
        move = window.graph.move_noun
        sentences[-untold:] = [f"The same rules, {untold} times more, give the other {move}s that are drawn."]
    return sentences


def _round_in_words(window: CircuitGraph, facts: list[Fact]) -> str:
    say = terms_of(window.graph)
    why, edges = facts[0].why, [fact.edge for fact in facts]
    if why is Why.LOOP:
        each = "It" if len(edges) == 1 else "Each"
        return f"Rule out {_moves(window, edges)}. {each} would close a loop that misses some {say.square}s."
    nodes = {fact.node for fact in facts if fact.node is not None}
    squares = nodes - {window.hub}
    sentences = []
    if why is Why.FULL and squares:
        sentences.append(f"{_have(window, squares)} two {say.move}s now, which rules out any other there.")
    if why is Why.NO_CHOICE:
        left = " left" if any(fact.leans_on for fact in facts) else ""
        ends = {fact.node for fact in facts if window.heads[fact.edge] == window.hub} & squares
        if ends:
            sentences.append(
                f"{_have(window, ends)} only one {say.move}{left}, which is forced, and the tour ends there."
            )
        if squares - ends:
            sentences.append(
                f"{_have(window, squares - ends)} only two {say.move}s{left}, so both are forced."
            )
    if window.hub in nodes:
        sentences.append(f"Both ends of the tour are settled, so no other {say.square} is one.")
    return " ".join(sentences)


def _have(window: CircuitGraph, nodes: set[Any]) -> str:
    verb = "has" if len(nodes) == 1 else "each have"
    return f"{_squares(window, sorted(nodes))} {verb}"


def _forcing_figure(window: CircuitGraph, facts: list[Fact]) -> Figure:
    used = [fact.edge for fact in facts if fact.is_used]
    unused = [fact.edge for fact in facts if not fact.is_used]
    choiceless = sorted({fact.node for fact in facts if fact.why is Why.NO_CHOICE and fact.node is not None})
    marks = _marks(Mark("o", f"has no choice of {window.graph.move_noun}s", window.names(choiceless)))
    return Figure(marks, window.drawn(used), window.drawn(unused))


def _marks(*marks: Mark) -> tuple[Mark, ...]:
    return tuple(mark for mark in marks if mark.squares)


def _story_of_a_dead_end(window: CircuitGraph, facts: list[Fact], dead_end: DeadEnd) -> Story:
    say = terms_of(window.graph)
    squares = window.names(dead_end.nodes)
    if dead_end.trouble is Trouble.LOOP:
        meaning = "on the loop"
        visited = counted(len(squares), say.square)
        missed = counted(window.graph.size - len(squares), say.square)
        what = "join the tour's two ends" if window.hub in dead_end.nodes else "close a loop"
        ending = f"The forced {say.move}s {what} after {visited}, and leave out {missed}."
    elif not squares:
        meaning = "an end"
        ending = "The tour cannot have exactly two ends."
    elif dead_end.trouble is Trouble.TOO_MANY:
        meaning = f"has too many {say.move}s"
        ending = f"{_squares(window, dead_end.nodes)} now has more forced {say.move}s "
        ending += "than a tour can make there."
    else:
        meaning = f"has too few {say.move}s"
        ending = f"{_squares(window, dead_end.nodes)} is left with too few {say.move}s for any tour."
    steps = [*_rounds_in_words(window, facts), ending]
    return Story(steps, _forcing_figure(window, facts), Figure(_marks(Mark("!", meaning, squares))))


# The last count


class _Count:
    """Positive weights are needs for more moves, negative ones are room for them, and `extra` moves escape that."""

    def __init__(self, weighing: Weighing) -> None:
        self.weighing, self.window = weighing, weighing.window
        window, weights = self.window, weighing.weights
        self.say = terms_of(window.graph)
        self.used = window.given.copy()
        self.used[[edge for edge, is_used in weighing.decisions.items() if is_used]] = True
        self.lacking = 2 - window.degrees(self.used)
        self.needy = np.flatnonzero(weights[: window.size] > 0)
        self.serving = np.flatnonzero(weights[: window.size] < 0)
        worths = weighing.worths()
        worths[list(weighing.decisions)] = 0
        self.extra = np.flatnonzero(worths > 0)
        self.extra_worth = int(worths[self.extra].sum())

    def _moves_at(self, nodes: Array) -> int:
        """How many more moves these nodes have, each counted by its weight."""
        return int((np.abs(self.weighing.weights[nodes]) * self.lacking[nodes]).sum())

    def _crossings_needed(self) -> int:
        crossed = [
            (weight, np.count_nonzero(self.used[self.window.border(region)]))
            for weight, region in self.weighing.regions
        ]
        return int(sum(weight * (2 - already) for weight, already in crossed))

    def in_words(self) -> str:
        needed = self._moves_at(self.needy) + self._crossings_needed()
        at_ends = self._moves_at(np.array([self.window.hub]))
        available = self._moves_at(self.serving) + at_ends + self.extra_worth
        sentences = [
            self._needs(),
            self._supply(at_ends),
            f"So it needs {needed:,}, and can get at most {available:,}.",
        ]
        if self._heavy():
            say = self.say
            sentences.insert(
                0, f"In this count, a number on a {say.square} or group says how often its {say.move}s count."
            )
        return " ".join(sentences)

    def _needs(self) -> str:
        needs, more = [], f"more {self.say.move}"
        if regions := self.weighing.regions:
            groups = (
                "the lettered group" if len(regions) == 1 else f"each of the {len(regions)} lettered groups"
            )
            needs.append(f"enter and leave {groups}, which takes {counted(self._crossings_needed(), more)}")
        if len(self.needy):
            moves = counted(self._moves_at(self.needy), more)
            needs.append(f"make {moves} at the {counted(len(self.needy), self.say.square)} marked +")
        return f"A tour must {', and '.join(needs)}."

    def _supply(self, at_ends: int) -> str:
        sources = []
        if len(self.serving):
            squares = counted(len(self.serving), self.say.square)
            sources.append(
                f"{self.say.move}s to the {squares} marked x, with room for {self._moves_at(self.serving):,} more"
            )
        if at_ends:
            sources.append(f"the tour's own ends, which stand in for {at_ends:,}")
        if len(self.extra):
            sources.append(f"{_moves(self.window, self.extra.tolist())}, good for {self.extra_worth:,} more")
        if not sources:
            return f"No {self.say.move} is left that could do that."
        return f"The only ways left are {'; and '.join(sources)}."

    def _heavy(self) -> bool:
        heavy_regions = [weight for weight, _ in self.weighing.regions if weight > 1]
        return len(heavy_regions) > 0 or bool(np.abs(self.weighing.weights).max() > 1)

    def figure(self) -> Figure:
        window, weights = self.window, self.weighing.weights
        marks = []
        for letter, (weight, region) in zip(itertools.cycle(_LETTERS), self.weighing.regions, strict=False):
            meaning = "a group to enter and leave" if weight == 1 else f"a group that counts {weight} times"
            marks.append(Mark(letter, meaning, window.names(region)))
        marks.append(Mark("+", f"needs more {self.say.move}s", window.names(self.needy)))
        marks.append(Mark("x", "has room for only so many", window.names(self.serving)))
        heavy = np.flatnonzero(np.abs(weights[: window.size]) > 1)
        numbers = tuple(zip(window.names(heavy), np.abs(weights[heavy]).tolist(), strict=True))
        return Figure(_marks(*marks), window.drawn(self.extra), numbers=numbers, moves_are="the other useful")
