"""Clues with long gaps: join them by short paths, and let those grow until they fill the board.

    1 - - - 9 . . .          1 - o   9 - o
    . . . . | . . .   into       |   |   |
    . . . . 14. . .              o - o   o - ... - 14

A *stretch* is the part of the tour from one clue to the next, and must have a given number of moves. Its path so far
is a *strand*. routes.py finds the first strands, so the clues are in order from the start. strands.py then anneals
them on this cost:

    the sum of the *penalties* of the vacant nodes  +  for each stretch, a cost for being too long or too short

This file runs that in rounds, and changes the weights between rounds, as in guided local search (Voudouris and
Tsang, 1999). After a round without progress, each node that is still vacant and each stretch that is still wrong
has been *stuck* once more. Being stuck raises a node's penalty, and the heat of the changes near it or along it.

Where every move changes colour, a path can take in vacant nodes only in pairs, one of each colour. So the last
ones must find each other: in each round, the vacancies of one colour attract the others. Failure proves nothing.
"""

from __future__ import annotations

import random

import numpy as np

from ktsat.core.board import Array
from ktsat.core.graph import MoveGraph
from ktsat.core.instance import Instance
from ktsat.runtime.budget import Budget
from ktsat.runtime.compiled import SLICE, notice_if_slow
from ktsat.runtime.memory import need_memory
from ktsat.solver.distant_clues.flood import Flood
from ktsat.solver.distant_clues.routes import Router, missing_moves, stretches_of
from ktsat.solver.distant_clues.strands import Strands
from ktsat.solver.two_factor.odd_moves import has_odd_seam, odd_moves_of
from ktsat.solver.two_factor.slot_graph import NONE, SlotGraph, node_in, slot_of
from ktsat.solver.two_factor.slot_layout import slot_count, slot_graph_of
from ktsat.solver.two_factor.two_factor import MEMORY_ADVICE

_BYTES_PER_SLOT = 130
_WORK_A_NODE = 30  # In each round.
_USUAL_ROUNDS = 10

# Costs, in units of the usual heat. All were found by measuring.
_PENALTY = 1.0
_LOW_DEGREE_PENALTY = 3.0  # Added in proportion to the moves that a node lacks, as it is hard to take in.
_MORE_PENALTY, _MORE_HEAT = 1.0, 0.35  # For each time that something was stuck.
_STUCK_DECAY = 0.95  # The share of those times that still counts a round later.


def grown(instance: Instance, budget: Budget, patience: int) -> Array | None:
    """One attempt at a tour that meets the clues. It gives up after `patience` rounds without progress."""
    need_memory(_BYTES_PER_SLOT * slot_count(instance.graph), "Meeting clues on this board", MEMORY_ADVICE)
    chance = random.Random(budget.seed)
    stretches = stretches_of(instance, chance)
    if stretches is None:
        return None
    graph = slot_graph_of(instance)
    notice_if_slow(_WORK_A_NODE * _USUAL_ROUNDS * instance.size, budget)
    routes = Router(instance.graph, graph, budget, stretches).route_all(chance)
    if routes is None:
        return None
    strands = Strands(
        instance.graph, graph, routes, np.array([each.moves for each in stretches]), budget.seed
    )
    grower = _Grower(instance.graph, graph, budget, strands)
    if not grower.grow(patience, chance):
        return None
    return instance.renumbered(strands.order(instance.size))


class _Grower:
    """Anneals the strands in rounds, and sets the weights between them."""

    def __init__(self, moves: MoveGraph, graph: SlotGraph, budget: Budget, strands: Strands) -> None:
        self.moves, self.graph, self.budget, self.strands = moves, graph, budget, strands
        self.flood = Flood(graph)
        self.flood.costs = strands.distances
        self.excess = np.asarray(strands.excess)
        self.first_penalties = _PENALTY + _LOW_DEGREE_PENALTY * missing_moves(moves, graph) / moves.most_moves
        np.asarray(strands.penalties)[:] = self.first_penalties
        self.first_stretch_heats = np.array(strands.stretch_heats)
        self.times_vacant = np.zeros(len(graph.kinds))  # In the recent rounds without progress.
        self.times_wrong = np.zeros(len(strands.firsts))
        self.odd_seam = (
            None  # Where a seam joins squares of one colour, so that a vacancy can change its own.
        )
        if has_odd_seam(moves) and (odd_moves := odd_moves_of(moves)):
            self.odd_seam = slot_of(graph, np.unique(np.concatenate(odd_moves))).astype(np.int32)

    def grow(self, patience: int, chance: random.Random) -> bool:
        """Say whether every stretch has come to its length. Then no node is vacant."""
        strands, size = self.strands, self.moves.size
        work = _WORK_A_NODE * size
        least_misfit = 2 * size
        rounds = last_progress = 0
        while strands.wrong.count > 0:
            misfit = int(np.abs(self.excess).sum() + strands.vacant.count)
            if misfit < least_misfit:
                least_misfit = misfit
                last_progress = rounds
            elif rounds - last_progress > patience:
                return False
            else:
                # Most rounds stay cool.
                self._weigh_what_is_stuck(more_heat=_MORE_HEAT * chance.random() ** 2)
            self._attract_to(colour=rounds % 2)
            strands.work = 0
            while strands.work < work and strands.wrong.count > 0:
                self.budget.report("growing paths between the clues", size - least_misfit // 2, size)
                strands.anneal(min(work, strands.work + 4 * SLICE))
            rounds += 1
        return True

    def _weigh_what_is_stuck(self, more_heat: float) -> None:
        strands = self.strands
        self.times_vacant *= _STUCK_DECAY
        self.times_vacant[strands.vacant.listed()] += 1
        np.asarray(strands.penalties)[:] = self.first_penalties + _MORE_PENALTY * self.times_vacant
        np.asarray(strands.slot_heats)[:] = 1 + more_heat * self.times_vacant
        self.times_wrong *= _STUCK_DECAY
        self.times_wrong[self.excess != 0] += 1
        np.asarray(strands.stretch_heats)[:] = self.first_stretch_heats * (1 + more_heat * self.times_wrong)

    def _attract_to(self, colour: int) -> None:
        """Give each slot its distance from the nearest vacant one of this colour, or else from an odd seam."""
        if not self.moves.changes_colour and self.odd_seam is None:
            return
        vacant = self.strands.vacant.listed()
        sources = vacant[self.moves.colour(node_in(self.graph, vacant)) == colour]
        if self.odd_seam is not None and len(sources) in (0, len(vacant)):
            sources = self.odd_seam
        self.flood.spread(sources, NONE)
