"""Clues with long gaps: join them by short paths, and let those grow until they fill the board.

    1 - - - 9 . . .          1 - o   9 - o            routing.py    finds the paths, so the clues are in order
    . . . . | . . .   into       |   |   |            reworking.py  grows them, and evens out their lengths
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
from ktsat.core.budget import Budget
from ktsat.core.graph import MoveGraph
from ktsat.core.instance import Instance
from ktsat.core.memory import need_memory
from ktsat.solving.jit import Runner, random_state, runner_by_loop
from ktsat.solving.pacing import pieces
from ktsat.solving.stitching.kernel_graph import NONE, RULED, SQUARE, KernelGraph, node_in, slot_of
from ktsat.solving.stitching.laying_out import kernel_graph, slot_count
from ktsat.solving.stitching.reworking import rework
from ktsat.solving.stitching.routing import (
    UNREACHED,
    Router,
    Stretch,
    missing_moves,
    new_flood,
    spread,
    stretches_of,
)
from ktsat.solving.stitching.strands import (
    NO_STRETCH,
    UNLISTED,
    VACANCIES,
    VACANT,
    WORK,
    WRONG,
    Strands,
    read_path,
)
from ktsat.solving.stitching.twisted import has_odd_seam, odd_moves_of
from ktsat.solving.stitching.workbench import CURE

_BYTES_PER_SLOT = 130
_WORK_A_NODE = 30  # In each round.
_SLICE = 1 << 22  # Work between two looks at the budget.
# Seconds in plain Python: for each node in all reworking, and for a unit of work.
_REWORK_PACE, _WORK_PACE = 4.5e-4, 0.8e-6
# Likewise for floods, but set high, so that they compile where reworking does. Or every later run would wait for them.
_FLOOD_PACE = 1.5e-4

# Costs, in units of the usual heat. All were found by measuring.
_RENT = 1.0
_EDGE_RENT = 3.0  # Added in proportion to the moves that a node lacks, as it is hard to take in.
_STIFFNESS = 10.0  # Divided by a stretch's length, so that the long ones give way.
_RIGID = 1e6  # A stretch of one move has nothing to gain by changing.
# A stretch of more moves runs cooler, as the nodes that it shed would be too far apart to pair up again.
_WARM_UP_TO, _LEAST_HEAT = 30, 0.1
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
    graph = kernel_graph(instance)
    run = runner_by_loop(spread, _REWORK_PACE * instance.size, budget)
    run.foresee(rework, _REWORK_PACE * instance.size)
    run.foresee(spread, _FLOOD_PACE * instance.size)
    routes = Router(instance.graph, graph, run, stretches).route_all(chance)
    if routes is None:
        return None
    strands = _strands(instance.graph, graph, stretches, routes, budget.seed)
    grower = _Grower(instance.graph, graph, run, strands)
    if not grower.grow(patience, chance):
        return None
    return instance.renumbered(grower.order())


def _strands(
    moves: MoveGraph, graph: KernelGraph, stretches: list[Stretch], routes: list[Array], seed: int
) -> Strands:
    slots = len(graph.kinds)
    after = np.zeros(slots, dtype=np.int32)
    labels = np.where(np.isin(graph.kinds, (SQUARE, RULED)), VACANT, NO_STRETCH).astype(np.int32)
    pinned = np.zeros(slots, dtype=np.uint8)
    labels[routes[-1][-1]] = NO_STRETCH  # Unless the tour is closed, and the first route begins there.
    for stretch, route in enumerate(routes):
        after[route[:-1]] = route[1:]
        labels[route[:-1]] = stretch
        pinned[route[[0, -1]]] = 1
    firsts = np.array([route[0] for route in routes], dtype=np.int32)
    wanted = np.array([stretch.moves for stretch in stretches], dtype=np.int64)
    excess = np.array([len(route) - 1 for route in routes], dtype=np.int64) - wanted
    is_near = np.zeros(slots, dtype=bool)
    is_near[slot_of(graph, moves.moves_from(node_in(graph, np.concatenate(routes))).heads)] = True
    is_listed = is_near & (labels == VACANT)
    vacancies, places = _list_of(is_listed)
    wrong, wrong_places = _list_of(excess != 0)
    return Strands(
        after=after,
        labels=labels,
        pinned=pinned,
        rents=np.zeros(slots),
        heights=np.zeros(slots, dtype=np.int32),
        slot_heats=np.ones(slots),
        vacancies=vacancies,
        places=places,
        firsts=firsts,
        stiffness=np.where(wanted == 1, _RIGID, _STIFFNESS / wanted),
        heats=np.clip(_WARM_UP_TO / wanted, _LEAST_HEAT, 1),
        excess=excess,
        wrong=wrong,
        wrong_places=wrong_places,
        cursors=firsts.copy(),
        beside=np.zeros(slots, dtype=np.int32),
        piece=np.zeros(slots, dtype=np.int32),
        counts=np.array([np.count_nonzero(is_listed), np.count_nonzero(excess), 0], dtype=np.int64),
        random=random_state(seed),
    )


def _list_of(members: Array) -> tuple[Array, Array]:
    """The indices that are true, in an array with room for all; and each one's place in that."""
    found = np.flatnonzero(members)
    items = np.zeros(len(members), dtype=np.int32)
    places = np.full(len(members), UNLISTED, dtype=np.int32)
    items[: len(found)] = found
    places[found] = np.arange(len(found))
    return items, places


class _Grower:
    """Runs the kernel in rounds, and sets the costs between them."""

    def __init__(self, moves: MoveGraph, graph: KernelGraph, run: Runner, strands: Strands) -> None:
        self.moves = moves
        self.graph = graph
        self.run = run
        self.strands = strands
        slots = len(graph.kinds)
        self.flood = new_flood(slots)._replace(costs=strands.heights)
        self.first_rents = _RENT + _EDGE_RENT * missing_moves(moves, graph) / moves.most_moves
        self.first_heats = strands.heats.copy()
        self.slot_complaints = np.zeros(slots)
        self.stretch_complaints = np.zeros(len(strands.firsts))
        strands.rents[:] = self.first_rents
        self.odd_seam = None  # The slots at which a vacancy can change its colour.
        if has_odd_seam(moves):
            self.odd_seam = slot_of(graph, np.unique(np.concatenate(odd_moves_of(moves)))).astype(np.int32)

    def grow(self, patience: int, chance: random.Random) -> bool:
        """Say whether every stretch has come to its length. Then no node is vacant."""
        strands, size = self.strands, self.moves.size
        work = _WORK_A_NODE * size
        least_misfit = 2 * size
        rounds = last_progress = 0
        while strands.counts[WRONG] > 0:
            misfit = int(np.abs(strands.excess).sum() + strands.counts[VACANCIES])
            if misfit < least_misfit:
                least_misfit = misfit
                last_progress = rounds
            elif rounds - last_progress > patience:
                return False
            else:
                self._complain(warmth=_MORE_HEAT * chance.random() ** 2)  # Most rounds stay cool.
            self._slope_towards(colour=rounds % 2)
            for done in range(0, work, _SLICE):
                self.run.budget.report("growing paths between the clues", size - least_misfit // 2, size)
                strands.counts[WORK] = 0
                for _, until in pieces(self.run, rework, min(_SLICE, work - done), _WORK_PACE):
                    self.run(rework, self.graph, strands, until)
            rounds += 1
        return True

    def _vacant(self) -> Array:
        return self.strands.vacancies[: self.strands.counts[VACANCIES]]

    def _complain(self, warmth: float) -> None:
        strands = self.strands
        self.slot_complaints *= _MEMORY
        self.slot_complaints[self._vacant()] += 1
        strands.rents[:] = self.first_rents + _MORE_RENT * self.slot_complaints
        strands.slot_heats[:] = 1 + warmth * self.slot_complaints
        self.stretch_complaints *= _MEMORY
        self.stretch_complaints[strands.excess != 0] += 1
        strands.heats[:] = self.first_heats * (1 + warmth * self.stretch_complaints)

    def _slope_towards(self, colour: int) -> None:
        """Make each slot's height its distance from the nearest vacant one of this colour, or else from an odd seam."""
        if not self.moves.changes_colour and self.odd_seam is None:
            return
        vacant = self._vacant()
        sources = vacant[self.moves.colour(node_in(self.graph, vacant)) == colour]
        if self.odd_seam is not None and len(sources) in (0, len(vacant)):
            sources = self.odd_seam
        self.flood.costs[:] = UNREACHED
        self.run(spread, self.graph, self.flood, sources, NONE)

    def order(self) -> Array:
        path = np.empty(self.moves.size, dtype=np.int32)
        self.run.foresee(read_path, _WORK_PACE * len(path))
        self.run(read_path, self.strands, int(self.strands.firsts[0]), path)
        return np.asarray(node_in(self.graph, path))
