"""A weighing in steps that a reader can follow: which moves are forced, what they rule out, and a last count.

The story is a second proof of the same case. Its steps are sound one by one, and its count is a weighing
that is summed here. The document stores the first proof, which the checker verifies.
"""

from __future__ import annotations

import itertools
import string
from dataclasses import dataclass, replace

import numpy as np

from ktsat.core.board import Array
from ktsat.core.choices import Argument
from ktsat.core.figure import Figure, Mark
from ktsat.core.proof import Reason
from ktsat.core.words import counted
from ktsat.solver.circuit_graph import CircuitGraph
from ktsat.solver.explain.forcing_steps import Narrator
from ktsat.solver.explain.stored_proof import Case
from ktsat.solver.explain.terms import marked, terms_of
from ktsat.solver.proofs.forced_moves import DeadEnd, Fact, ForcedMoves, Trouble, Why, ends_by_colour
from ktsat.solver.proofs.weighing import Weighing

MOST_SQUARES = 400  # A longer story is not for reading.
_MOST_NEIGHBOURS = 25  # On average. One node of a graph may bring in all the others.
_LETTERS = string.ascii_lowercase.replace("x", "").replace("o", "")

# What a reason asks of its reader, beside 1 for each marked square.
_EFFORT_OF_A_STEP = 3
_EFFORT_OF_A_COUNT = 8  # Of the moves that some squares need, against those that they can get.


def effort_of(reason: Reason) -> int:
    squares = sum(
        len({square for mark in figure.marks for square in mark.squares}) for figure in reason.figures
    )
    steps = reason.words.count("\n") + 1
    counts_moves = any(
        mark.symbol == "+" or "group" in mark.meaning for figure in reason.figures for mark in figure.marks
    )
    return squares + _EFFORT_OF_A_STEP * steps + _EFFORT_OF_A_COUNT * counts_moves


@dataclass(frozen=True)
class Story:
    steps: list[str]  # Sentences. The last says why there is no tour.
    forcing: Figure  # The moves that are forced, and those that are ruled out.
    ending: Figure
    ends_in_a_count: bool = False

    def numbered(self) -> str:
        if len(self.steps) == 1:
            return self.steps[0]
        return "\n".join(f"{number}. {step}" for number, step in enumerate(self.steps, 1))

    def as_a_reason(self, argument: Argument = Argument.WEIGHING) -> Reason:
        if not self.ends_in_a_count:
            taken = {square for mark in self.ending.marks if mark.symbol == "!" for square in mark.squares}
            choiceless = tuple(
                each for mark in self.forcing.marks for each in mark.squares if each not in taken
            )
            marks = [replace(mark, squares=choiceless) for mark in self.forcing.marks]
            return Reason(
                argument, self.numbered(), (replace(self.forcing, marks=_marks(*marks, *self.ending.marks)),)
            )
        if len(self.steps) == 1:
            return Reason(argument, self.numbered(), (self.ending,))
        forcing = replace(self.forcing, caption="What is forced, and what that rules out.")
        ending = replace(self.ending, caption=f"Why that leaves no tour: point {len(self.steps)}.")
        return Reason(argument, self.numbered(), (forcing, ending))


def story_of(case: Case, may_count: bool = True) -> Story | None:
    """The easiest to read. None if it is too large, or its weights too heavy, to be told."""
    if len(case.nodes) + sum(case.region_sizes) > MOST_SQUARES:
        return None
    is_small = case.graph.size <= MOST_SQUARES
    window = CircuitGraph(case.instance, case.budget) if is_small else case.close_up(case.squares())
    if window.size > MOST_SQUARES * _MOST_NEIGHBOURS:
        return None
    weighing = case.whole_on(window)
    deductions = [ForcedMoves(window, weighing.decisions)]
    if ends_by_colour(window):
        deductions.append(ForcedMoves(window, weighing.decisions, counts_colours=True))
    stories = [_story_of_a_dead_end(known, each) for known in deductions for each in known.dead_ends()]
    if may_count and not stories:
        return _story_of_a_count(deductions[-1], weighing)
    return min(stories, key=lambda story: effort_of(story.as_a_reason()), default=None)


def by_a_forced_loop(case: Case) -> Reason | None:
    """On a board of any size. The weighing has one region, on one side of whose border lies the loop."""
    if len(case.regions) != 1:
        return None
    [side] = case.regions
    if 2 * len(side) > case.graph.size:
        side = np.setdiff1d(case.graph.nodes(), side, assume_unique=True)
    window = case.close_up(np.union1d(case.nodes, side))
    known = ForcedMoves(window, {}, rules_out_loops=False)
    sizes = (len(side), case.graph.size - len(side))
    if known.loop is None or len(window.in_graph(known.loop.nodes)) not in sizes:
        return None
    return _story_of_a_dead_end(known, known.loop).as_a_reason(Argument.FORCED_LOOP)


def _story_of_a_dead_end(known: ForcedMoves, dead_end: DeadEnd) -> Story:
    window, facts, narrator = known.window, known.behind(dead_end.leans_on), Narrator(known.window)
    forcing = _forcing_figure(window, facts)
    if dead_end.trouble is Trouble.LOOP:
        others = np.setdiff1d(dead_end.nodes, _choiceless(facts))
        where = "on the path between the ends" if window.hub in dead_end.nodes else "on the loop"
        mark = Mark("*", f"also {where}", window.names(others))
    else:
        many = "many" if dead_end.trouble is Trouble.TOO_MANY else "few"
        mark = Mark("!", f"has too {many} {narrator.move}s", window.names(dead_end.nodes))
    return Story([*narrator.rounds(facts), narrator.dead_end(dead_end)], forcing, Figure(_marks(mark)))


def _story_of_a_count(known: ForcedMoves, weighing: Weighing) -> Story | None:
    from ktsat.solver.explain.plainest_weighing import plainest_weighing  # It loads OR-Tools.

    window, regions = known.window, [region for _, region in weighing.regions]
    plain = plainest_weighing(window, regions, {edge: fact.is_used for edge, fact in known.facts.items()})
    if plain is None:
        return None
    worths = plain.worths()
    mattering = [
        edge for edge, fact in known.facts.items() if worths[edge] > 0 or (fact.is_used and worths[edge] < 0)
    ]
    facts = known.behind(mattering)
    count = _Count(replace(plain, decisions={fact.edge: fact.is_used for fact in facts}))
    steps = [*Narrator(window).rounds(facts), count.in_words()]
    return Story(steps, _forcing_figure(window, facts), count.figure(), ends_in_a_count=True)


def _choiceless(facts: list[Fact]) -> list[int]:
    return sorted({fact.node for fact in facts if fact.why is Why.NO_CHOICE and fact.node is not None})


def _forcing_figure(window: CircuitGraph, facts: list[Fact]) -> Figure:
    used = [fact.edge for fact in facts if fact.is_used]
    unused = [fact.edge for fact in facts if not fact.is_used]
    marks = _marks(Mark("o", f"has no choice of {window.graph.move_noun}s", window.names(_choiceless(facts))))
    colours = any(fact.why is Why.COLOUR for fact in facts)
    return Figure(marks, window.drawn(used), window.drawn(unused), colours=colours)


def _marks(*marks: Mark) -> tuple[Mark, ...]:
    return tuple(mark for mark in marks if mark.squares)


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
            needs.append(f"make {moves} at {marked(self.say, len(self.needy), '+')}")
        return f"A tour must {', and '.join(needs)}."

    def _supply(self, at_ends: int) -> str:
        sources = []
        if len(self.serving):
            squares, room = marked(self.say, len(self.serving), "x"), self._moves_at(self.serving)
            beside = " beside what is forced there" if (self.lacking[self.serving] < 2).any() else ""
            sources.append(f"{self.say.move}s to {squares}, with room for {room:,} more{beside}")
        if at_ends:
            sources.append(f"the tour's own ends, which stand in for {at_ends:,}")
        if len(self.extra):
            sources.append(
                f"{Narrator(self.window).moves(self.extra.tolist())}, good for {self.extra_worth:,} more"
            )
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
        marks.append(Mark("x", f"can take only some of those {self.say.move}s", window.names(self.serving)))
        heavy = np.flatnonzero(np.abs(weights[: window.size]) > 1)
        numbers = tuple(zip(window.names(heavy), np.abs(weights[heavy]).tolist(), strict=True))
        return Figure(_marks(*marks), window.drawn(self.extra), numbers=numbers, moves_are="the other useful")
