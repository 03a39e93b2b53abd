"""Clues with long gaps: join them by short paths, and let those grow until they fill the board.

    1 - - - 9 . . .          1 - o   9 - o            routes.py    finds the paths, so the clues are in order
    . . . . | . . .   into       |   |   |            strands.py    grows them, and evens out their lengths
    . . . . 14. . .              o - o   o - ...

Where every move changes colour, a path can take in vacant nodes only in pairs, one of each colour. So the last
ones must find each other: the board slopes down towards those of one colour, and the others drift there.
Where progress stops, the nodes that stay vacant get dearer, and the changes run hotter around them and along
the stretches that stay wrong. Failure proves nothing.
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
from ktsat.solver.two_factor.two_factor import CURE

_BYTES_PER_SLOT = 130
_WORK_A_NODE = 30  # In each round.
_USUAL_ROUNDS = 10

# Costs, in units of the usual heat. All were found by measuring.
_RENT = 1.0
_EDGE_RENT = 3.0  # Added in proportion to the moves that a node lacks, as it is hard to take in.
# A node or a stretch earns one complaint in each round without progress. What one complaint adds:
_MORE_RENT, _MORE_HEAT = 1.0, 0.35
_MEMORY = 0.95  # The share of the complaints that outlasts a round.


def grown(instance: Instance, budget: Budget, patience: int) -> Array | None:
    """One attempt at a tour that meets the clues. It gives up after `patience` rounds without progress."""
    need_memory(_BYTES_PER_SLOT * slot_count(instance.graph), "Meeting clues on this board", CURE)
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
    """Reworks the strands in rounds, and sets the costs between them."""

    def __init__(self, moves: MoveGraph, graph: SlotGraph, budget: Budget, strands: Strands) -> None:
        self.moves = moves
        self.graph = graph
        self.budget = budget
        self.strands = strands
        slots = len(graph.kinds)
        self.flood = Flood(graph)
        self.flood.costs = strands.heights
        self.excess = np.asarray(strands.excess)
        self.first_rents = _RENT + _EDGE_RENT * missing_moves(moves, graph) / moves.most_moves
        self.first_heats = np.array(strands.heats)
        self.slot_complaints = np.zeros(slots)
        self.stretch_complaints = np.zeros(len(strands.firsts))
        np.asarray(strands.rents)[:] = self.first_rents
        self.odd_seam = None  # The slots at which a vacancy can change its colour.
        if has_odd_seam(moves) and (odd_moves := odd_moves_of(moves)):
            self.odd_seam = slot_of(graph, np.unique(np.concatenate(odd_moves))).astype(np.int32)

    def grow(self, patience: int, chance: random.Random) -> bool:
        """Say whether every stretch has come to its length. Then no node is vacant."""
        strands, size = self.strands, self.moves.size
        work = _WORK_A_NODE * size
        least_misfit = 2 * size
        rounds = last_progress = 0
        while strands.wrong_count > 0:
            misfit = int(np.abs(self.excess).sum() + strands.vacancy_count)
            if misfit < least_misfit:
                least_misfit = misfit
                last_progress = rounds
            elif rounds - last_progress > patience:
                return False
            else:
                self._complain(warmth=_MORE_HEAT * chance.random() ** 2)  # Most rounds stay cool.
            self._slope_towards(colour=rounds % 2)
            strands.work = 0
            while strands.work < work and strands.wrong_count > 0:
                self.budget.report("growing paths between the clues", size - least_misfit // 2, size)
                strands.rework(min(work, strands.work + 4 * SLICE))
            rounds += 1
        return True

    def _vacant(self) -> Array:
        return np.asarray(self.strands.vacancies)[: self.strands.vacancy_count]

    def _complain(self, warmth: float) -> None:
        strands = self.strands
        self.slot_complaints *= _MEMORY
        self.slot_complaints[self._vacant()] += 1
        np.asarray(strands.rents)[:] = self.first_rents + _MORE_RENT * self.slot_complaints
        np.asarray(strands.slot_heats)[:] = 1 + warmth * self.slot_complaints
        self.stretch_complaints *= _MEMORY
        self.stretch_complaints[self.excess != 0] += 1
        np.asarray(strands.heats)[:] = self.first_heats * (1 + warmth * self.stretch_complaints)

    def _slope_towards(self, colour: int) -> None:
        """Make each slot's height its distance from the nearest vacant one of this colour, or else from an odd seam."""
        if not self.moves.changes_colour and self.odd_seam is None:
            return
        vacant = self._vacant()
        sources = vacant[self.moves.colour(node_in(self.graph, vacant)) == colour]
        if self.odd_seam is not None and len(sources) in (0, len(vacant)):
            sources = self.odd_seam
        self.flood.spread(sources, NONE)
