"""Words for proofs that follow no classic argument: the weights on the board, and the cases of a split."""

from __future__ import annotations

import itertools
import string
from dataclasses import replace

import numpy as np

from ktsat.core.choices import Argument
from ktsat.core.figure import Figure, Mark
from ktsat.core.proof import Refutation, Step
from ktsat.core.words import listed, with_article
from ktsat.solver.circuit_graph import Window
from ktsat.solver.proofs.story import Story, story_of
from ktsat.solver.proofs.terms import move_name, named, terms_of
from ktsat.solver.proofs.weighing import Weighing

_CASES_SHOWN = 8


def explain_weighing(weighing: Weighing) -> Refutation:
    """A proof of one weighing: as a story if it can be told so, and else by its bare weights."""
    if story := story_of(weighing):
        return Refutation([weighing.step()], Argument.WEIGHING, story.numbered(), _figures_of(story))
    reason = _how_to_weigh([weighing])
    reason += f"That is {weighing.required():,}. "
    reason += f"But the best possible choice of {weighing.window.graph.move_noun}s "
    reason += f"is worth only {weighing.available():,}."
    return Refutation([weighing.step()], Argument.WEIGHING, reason, (_figure(weighing),))


def explain_cases(cases: list[Weighing], steps: list[Step]) -> Refutation:
    """A proof whose steps split into these cases."""
    reason = f"Any tour falls under one of {len(cases):,} cases"
    if len(cases) > _CASES_SHOWN:
        reason += f", of which the first {_CASES_SHOWN} are drawn"
    shown = list(enumerate(cases[:_CASES_SHOWN], 1))
    told = []
    for _, case in shown:
        story = story_of(case)
        if story is None:
            break
        told.append(story)
    if len(told) == len(shown):
        reason += ". Each ends in a contradiction, as its picture tells."
        figures = [
            _figure_of_a_case(story, case, number) for story, (number, case) in zip(told, shown, strict=True)
        ]
    else:
        reason += f". {_how_to_weigh(cases)}"
        reason += (
            f"In every case, the best possible choice of {cases[0].window.graph.move_noun}s is worth less."
        )
        figures = [_figure(case, number) for number, case in shown]
    return Refutation(steps, Argument.CASES, reason, tuple(figures))


def _figures_of(story: Story) -> tuple[Figure, ...]:
    forcing, ending = story.forcing, story.ending
    if len(story.steps) == 1:
        return (ending,)
    return (
        replace(forcing, caption="What is forced, and what that rules out."),
        replace(ending, caption=f"Why that leaves no tour: point {len(story.steps)}."),
    )


def _figure_of_a_case(story: Story, case: Weighing, number: int) -> Figure:
    """One picture for the whole story. The moves that its count leans on are named in the words."""
    return replace(
        story.forcing,
        marks=story.ending.marks,
        numbers=story.ending.numbers,
        caption=f"{_case_heading(case, number).strip()}\n{story.numbered()}",
    )


def _how_to_weigh(cases: list[Weighing]) -> str:
    has_regions = any(case.regions for case in cases)
    say = terms_of(cases[0].window.graph)
    words = f"Give each {say.square} the weight shown (0 where there is none), "
    words += f"and let {with_article(say.move)} be worth its two ends"
    if has_regions:
        words += ", plus the weight of each lettered region that it enters or leaves"
    words += f". A tour has two {say.move}s at each {say.square}"
    if has_regions:
        words += ", and at least two across each region's border"
    words += f", so its {say.move}s are worth at least twice all the weights. "
    if not cases[0].window.closed:
        words += f"(Its two ends count as {say.move}s to one more point, the hub.) "
    return words


def _figure(weighing: Weighing, number: int = 1) -> Figure:
    window = weighing.window
    letters = itertools.cycle(string.ascii_lowercase)
    marks = tuple(
        Mark(next(letters), f"a region of weight {weight:,}", window.names(region))
        for weight, region in weighing.regions
    )
    used = window.drawn([edge for edge, is_used in weighing.decisions.items() if is_used])
    unused = window.drawn([edge for edge, is_used in weighing.decisions.items() if not is_used])
    weighed = np.flatnonzero(weighing.weights[: window.size])
    numbers = tuple(zip(window.names(weighed), weighing.weights[weighed].tolist(), strict=True))
    return Figure(marks, used, unused, numbers, caption=_caption(weighing, number), moves_are="used")


def _caption(weighing: Weighing, number: int) -> str:
    window = weighing.window
    caption = _case_heading(weighing, number)
    caption += f"Required {weighing.required():,}, available {weighing.available():,}."
    if weighing.weights[window.hub] != 0:
        caption += f" The hub weighs {weighing.weights[window.hub]:,}."
    return caption


def _case_heading(weighing: Weighing, number: int) -> str:
    if not weighing.decisions:
        return ""
    decisions = (_decision(weighing.window, edge, is_used) for edge, is_used in weighing.decisions.items())
    return f"Case {number}: {listed(decisions)}. "


def _decision(window: Window, edge: int, is_used: bool) -> str:
    graph, squares = window.graph, window.in_graph(window.ends_of(edge))
    verb = "is" if is_used else "is not"
    if len(squares) == 1:  # The other end is the hub.
        return f"{named(graph, squares.tolist())} {verb} an end"
    return f"{move_name(graph, *graph.names(squares))} {verb} used"
