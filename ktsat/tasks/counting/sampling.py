"""Tours drawn independently, each as likely as any other."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterator

import numpy as np

from ktsat.core.board import Array
from ktsat.core.budget import Budget
from ktsat.core.errors import Undecided
from ktsat.core.problem import Problem
from ktsat.core.tour import Tour
from ktsat.solving.proving.obvious import obvious_refutation
from ktsat.tasks.counting.circuits import circuits_of, permutations
from ktsat.tasks.counting.layers import Layer, Sweeper
from ktsat.tasks.counting.listing import Sameness
from ktsat.tasks.counting.plan import MAX_SLOTS, best_order, sweeps
from ktsat.tasks.counting.search import every_tour, tour_of_edges
from ktsat.verifying.gate import verified_tour

Draw = Callable[[random.Random], Array]


def sampled_tours(problem: Problem, budget: Budget, up_to_symmetry: bool, memory: int) -> Iterator[Tour]:
    """Without end, unless there are no tours."""
    if obvious_refutation(problem.instance):
        return
    sweeper = Sweeper(budget, memory)
    draw = (
        _from_list(problem, sweeper)
        if problem.clues or len(problem.board) < 4
        else _from_sweep(problem, sweeper)
    )
    sameness, chance = (
        Sameness(problem, permutations(problem) if up_to_symmetry else []),
        random.Random(budget.seed),
    )
    while draw:
        budget.check()
        forms = sameness.forms(cells := draw(chance))
        if forms[0] == min(forms):  # Each class has one such tour, so the classes are equally likely.
            yield verified_tour(problem, cells)


def _from_list(problem: Problem, sweeper: Sweeper) -> Draw | None:
    tours: list[Array] = []
    for cells in every_tour(problem, sweeper.budget):
        if cells is not None:
            tours.append(cells)
            sweeper.hold("tours", len(tours) * (cells.nbytes + 120))
        sweeper.budget.report(f"searching, {len(tours):,} found")
    return (lambda chance: chance.choice(tours)) if tours else None


def _from_sweep(problem: Problem, sweeper: Sweeper) -> Draw | None:
    """Keep every layer and transition, then walk back, choosing each predecessor in proportion to its count."""
    circuits, cells = circuits_of(problem), np.flatnonzero(problem.board.cells)
    order, width = best_order(circuits, sweeper.budget)
    if width >= MAX_SLOTS - 8:
        raise Undecided(
            f"Sampling needs the tables of a count, and a frontier of {width:,} squares is too wide for them. "
            "Without --sample, ktsat list still gives distinct tours."
        )
    plan, _ = sweeps(circuits, order, halves=False)
    layers, transitions = [Layer.first(plan)], []
    for step in plan.steps:
        sweeper.budget.report(f"sweeping, {len(layers[-1].rows):,} states", len(layers), len(plan.steps))
        traces: list[Array] = []
        layers.append(sweeper.advance(layers[-1], step, len(layers), traces))
        if not len(layers[-1].rows):
            return None
        sweeper.hold("sorting", 3 * sum(each.nbytes for each in traces))
        trace = np.concatenate(traces)
        trace = trace[np.argsort(trace[:, 1], kind="stable")]
        transitions.append((trace, np.append(0, np.cumsum(np.bincount(trace[:, 1])))))
        sweeper.hold(-len(layers), sum(each.nbytes for each in transitions[-1]))

    def draw(chance: random.Random) -> Array:
        row, edges = 0, []
        rank = chance.randrange(layers[-1].count(0))
        for index in reversed(range(len(transitions))):
            trace, starts = transitions[index]
            for source, _, *taken in trace[starts[row] : starts[row + 1]].tolist():
                if rank < (ways := layers[index].count(source)):
                    row = source
                    edges += [circuits.edges[plan.edges[index][each]] for each in taken if each >= 0]
                    break
                rank -= ways
        return tour_of_edges(problem, cells, edges)

    return draw
