"""Words for proofs that follow no classic argument: the weights on the board, and the cases of a split."""

from __future__ import annotations

import itertools
import string
from dataclasses import replace

import numpy as np

from ktsat.core.choices import Argument
from ktsat.core.figure import Figure, Mark, Move
from ktsat.core.instance import Instance
from ktsat.core.proof import Reason
from ktsat.core.words import listed, with_article
from ktsat.solver.circuit_graph import CircuitGraph
from ktsat.solver.explain.stored_proof import Case
from ktsat.solver.explain.story import Story, story_of
from ktsat.solver.explain.terms import move_name, named, names_of, terms_of

CASES_SHOWN = 8
_SUMS_UP_TO = 100_000  # Squares that a weighing names. Nobody adds up more.
_LETTERS = string.ascii_lowercase.replace("x", "")  # An x has a colour of its own.


def by_bare_weights(case: Case) -> Reason:
    sums = _sums(case)
    words = how_to_weigh(case.instance, bool(case.region_weights))
    if sums:
        words += f"That is {sums[0]:,}. "
    words += f"But the best possible choice of {case.graph.move_noun}s is worth "
    words += f"only {sums[1]:,}." if sums else "less."
    return Reason(Argument.WEIGHING, words, (_figure_with_sums(case, sums, 1),))


def by_cases(cases: list[Case]) -> Reason:
    words = f"Any tour falls under one of {len(cases):,} cases"
    if len(cases) > CASES_SHOWN:
        words += f", of which the first {CASES_SHOWN} are drawn"
    shown = list(enumerate(cases[:CASES_SHOWN], 1))
    stories = list(filter(None, itertools.takewhile(bool, (story_of(case) for _, case in shown))))
    if len(stories) == len(shown):
        words += ". Each ends in a contradiction, as its picture tells."
        figures = [
            _figure_of_a_story(story, case, number)
            for story, (number, case) in zip(stories, shown, strict=True)
        ]
    else:
        words += f". {how_to_weigh(cases[0].instance, any(case.region_weights for case in cases))}"
        words += f"In every case, the best possible choice of {cases[0].graph.move_noun}s is worth less."
        figures = [_figure_with_sums(case, _sums(case), number) for number, case in shown]
    return Reason(Argument.CASES, words, tuple(figures))


def how_to_weigh(instance: Instance, has_regions: bool) -> str:
    say = terms_of(instance.graph)
    words = f"Give each {say.square} the weight shown (0 where there is none), "
    words += f"and let {with_article(say.move)} be worth its two ends"
    if has_regions:
        words += ", plus the weight of each lettered region that it enters or leaves"
    words += f". A tour has two {say.move}s at each {say.square}"
    if has_regions:
        words += ", and at least two across each region's border"
    words += f", so its {say.move}s are worth at least twice all the weights. "
    if not instance.closed:
        words += f"(Its two ends count as {say.move}s to one more point, the hub.) "
    return words


def _sums(case: Case) -> tuple[int, int] | None:
    """Required and available."""
    if len(case.nodes) + sum(case.region_sizes) > _SUMS_UP_TO:
        return None
    # A hub of positive weight counts at every square.
    weighing = case.whole_on(
        CircuitGraph(case.instance, case.budget, None if case.hub > 0 else case.squares())
    )
    return weighing.required(), weighing.available()


def _figure_of_a_story(story: Story, case: Case, number: int) -> Figure:
    """One picture for the whole story. The moves that its count leans on are named in the words."""
    caption = f"Case {number}: {decisions_in_words(case)}.\n{story.numbered()}"
    if not story.ends_in_a_count:
        return replace(story.as_a_reason().figures[0], caption=caption)
    return replace(story.forcing, marks=story.ending.marks, numbers=story.ending.numbers, caption=caption)


def _figure_with_sums(case: Case, sums: tuple[int, int] | None, number: int) -> Figure:
    sentences = [f"Case {number}: {decisions_in_words(case)}."] if case.decided else []
    if sums:
        sentences.append(f"Required {sums[0]:,}, available {sums[1]:,}.")
    return weights_figure(case, sentences)


def weights_figure(case: Case, sentences: list[str]) -> Figure:
    """Its weights, regions and decisions. The caption begins with these sentences."""
    graph, budget = case.graph, case.budget
    marks = tuple(
        Mark(letter, f"a region of weight {weight:,}", names_of(graph, region, budget))
        for letter, weight, region in zip(itertools.cycle(_LETTERS), case.region_weights, case.regions)
    )
    # Or else each square shows its whole weight.
    shows_colours = any(case.by_colour) and graph.size > _SUMS_UP_TO
    nodes, weights = case.listed if shows_colours else (case.nodes, case.weights)
    if shows_colours:
        shares = zip(("light", "dark"), case.by_colour, strict=True)
        sentences = sentences + [
            f"Each {colour} square adds {weight:,}." for colour, weight in shares if weight
        ]
    if case.hub:
        sentences = [*sentences, f"The hub weighs {case.hub:,}."]
    return Figure(
        marks,
        forced=_decided_moves(case, is_used=True),
        unused=_decided_moves(case, is_used=False),
        numbers=tuple(zip(names_of(graph, nodes, budget), weights.tolist(), strict=True)),
        colours=shows_colours,
        caption=" ".join(sentences),
        moves_are="used",
    )


def _decided_moves(case: Case, is_used: bool) -> tuple[Move, ...]:
    graph = case.graph
    moves = [move for move in case.decided if case.decided[move] == is_used and graph.hub not in move]
    return tuple((graph.name(a), graph.name(b)) for a, b in moves)


def decisions_in_words(case: Case) -> str:
    graph, decisions = case.graph, []
    for move, is_used in case.decided.items():
        verb = "is" if is_used else "is not"
        if graph.hub in move:
            decisions.append(f"{named(graph, [min(move)])} {verb} an end")
        else:
            decisions.append(
                f"the {graph.move_noun} {move_name(graph, *graph.names(np.array(move)))} {verb} used"
            )
    return listed(decisions)
