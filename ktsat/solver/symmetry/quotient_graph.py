"""The complete search: fold the board, so that each square and its images become one node.

A reversal's lap is any tour of the folded graph between two pivots. A slide's lap is a circuit of it, but not
every circuit will do. Each folded move has a *turn*: how often the motion must be applied to its far end, for
it to be a move of the board. The circuit unfolds into one tour if its turns add up to an odd number, and
otherwise into several cycles.

A pivot that is a move gets a stand-in, which is joined to every square that is a move from its image.
"""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from ktsat.core.board import Array
from ktsat.core.explicit_graph import ExplicitGraph
from ktsat.core.graph import DARK, LIGHT, Moves
from ktsat.core.instance import Instance
from ktsat.core.rules.moves import Use
from ktsat.runtime.budget import Budget
from ktsat.runtime.memory import need_memory
from ktsat.solver.symmetry.laps import Move, Way
from ktsat.solver.symmetry.parity import swapped_moves_needed

if TYPE_CHECKING:
    from ktsat.solver.cpsat.model import TourModel

_BYTES_PER_MOVE = 60


class Folded:
    """The folded question of one way. Its nodes are places in `squares`, and then the stand-ins."""

    def __init__(self, way: Way) -> None:
        self.way, self.fold = way, way.fold
        self.squares = np.flatnonzero(self.fold.sectors[0]).astype(np.int32)
        self.node_of = np.zeros(self.fold.graph.span, dtype=np.int32)  # For each square of the board.
        for images in self.fold.orbit(self.squares):
            self.node_of[images] = np.arange(len(self.squares), dtype=np.int32)

    # Folding

    @cached_property
    def instance(self) -> Instance | None:
        """None if the moves to use plainly cannot all be made."""
        way, fold = self.way, self.fold
        used = [tuple(sorted(self.node_of[list(move)].tolist())) for move in way.used_orbits]
        used_pivots = [[a] for a, b in used if a == b]
        free_pivots = -len(used_pivots)
        if not way.slides:
            free_pivots += swapped_moves_needed(way.instance, fold)
        if way.used & way.avoided or free_pivots < 0 or len(set(used)) < len(used):
            return None
        graph = self._graph(used_pivots + [self._possible_pivots() for _ in range(free_pivots)])
        use = Use.of([(a, b) for a, b in used if a != b], graph)
        rules = () if use is None else (use,)
        if way.slides:
            return Instance(graph, closed=True, rules=rules)
        pivots = [*self.node_of[fold.fixed].tolist(), *range(len(self.squares), graph.span)]
        if way.instance.closed:
            return Instance(graph, start=pivots[0], end=pivots[1], rules=rules)
        start = None if way.outer_end is None else int(self.node_of[way.outer_end])
        return Instance(graph, start=start, end=pivots[0], rules=rules)

    def _graph(self, stand_ins: list[list[int]]) -> ExplicitGraph:
        """Each stand-in is given by its neighbours."""
        tails, heads = self._folded_moves()
        colours = self.fold.graph.colour(self.squares).astype(np.int8)
        for beside in stand_ins:
            neighbours = np.array(beside, dtype=np.int32)
            stand_in = np.full_like(neighbours, len(colours))
            tails = np.concatenate([tails, neighbours, stand_in])
            heads = np.concatenate([heads, stand_in, neighbours])
            colours = np.append(colours, np.int8(DARK if LIGHT in colours[neighbours] else LIGHT))
        return ExplicitGraph.of_moves(Moves(tails, heads), colours)

    def _folded_moves(self) -> Moves:
        graph = self.fold.graph
        size = _BYTES_PER_MOVE * len(self.squares) * graph.most_moves
        need_memory(size, "The folded graph of this board", "Try a smaller board.")
        tails, heads = self.fold.moves_from(self.fold.sectors[0])
        if self.way.avoided:
            allowed = ~_are_among(tails, heads, self.way.avoided)
            tails, heads = tails[allowed], heads[allowed]
        return Moves(self.node_of[tails], self.node_of[heads])

    def _possible_pivots(self) -> list[int]:
        swapped = self.fold.swapped
        allowed = ~_are_among(swapped, self.fold.image[swapped], self.way.avoided)
        return list(self.node_of[swapped[allowed]].tolist())

    def model(self, instance: Instance, budget: Budget) -> TourModel:
        """A CP-SAT model of the folded question, whose solutions are just the tours that lift to laps."""
        from ktsat.solver.cpsat.model import TourModel

        model = TourModel(instance, budget)
        # Where colours take turns and the motion swaps them, the parity is that of the lap's length, which is odd.
        is_implied = self.fold.graph.changes_colour and self.fold.swaps_colours
        if self.way.slides and not is_implied:
            self._ask_for_odd_turns(model)
        return model

    def _ask_for_odd_turns(self, model: TourModel) -> None:
        tails, heads = model.graph.moves_among(np.arange(len(self.squares)))
        possible = self.turns_between(tails, heads)
        may_be_even = np.asarray(possible[::2].any(axis=0))
        may_be_odd = possible[1::2].any(axis=0)
        odd_moves = []
        for index in np.flatnonzero(may_be_odd).tolist():
            a, b = int(tails[index]), int(heads[index])
            if may_be_even[index]:
                odd_moves.append(model.cp_model.new_bool_var(""))
                model.cp_model.add_implication(odd_moves[-1], model.uses(a, b))
            else:
                odd_moves.append(model.uses(a, b))
        model.cp_model.add_bool_xor(odd_moves)

    # Unfolding

    def turns_between(self, tails: Array, heads: Array) -> Array:
        """A row for each turn and a column for each pair of nodes: whether the tour may make that move."""
        starts = self.squares[tails]
        allowed, used = [], []
        for ends in self.fold.orbit(self.squares[heads]):
            is_avoided = _are_among(starts, ends, self.way.avoided)
            allowed.append(self.fold.are_joined(starts, ends) & ~is_avoided)
            used.append(_are_among(starts, ends, self.way.used))
        return np.where(np.any(used, axis=0), used, allowed)

    def lifted(self, order: Array) -> tuple[Array, bool]:
        """The path on the board that a tour of the folded graph stands for, and whether it is a lap."""
        nodes = order[order < len(self.squares)]
        following = np.roll(nodes, -1)
        possible = self.turns_between(nodes, following)
        turns = possible.argmax(axis=0)
        if self.way.slides and turns.sum() % 2 == 0:
            _change_one_parity(turns, possible)
        so_far = (np.cumsum(turns) - turns) % self.fold.period
        path = np.choose(so_far, self.fold.orbit(self.squares[nodes]))
        if not self.way.slides:
            return path, True
        total = int(turns.sum()) % self.fold.period
        if total == self.fold.period - 1:
            path = path[::-1]  # Backwards, its turns add up to 1.
        return path, total % 2 == 1


def _are_among(tails: Array, heads: Array, moves: set[Move]) -> Array:
    found = np.zeros(len(tails), dtype=bool)
    suspects = np.flatnonzero(np.isin(tails, [tail for tail, _ in moves]))
    pairs = zip(tails[suspects].tolist(), heads[suspects].tolist(), strict=True)
    found[suspects] = [pair in moves for pair in pairs]
    return found


def _change_one_parity(turns: Array, possible: Array) -> None:
    """Where two nodes are joined both by an odd turn and by an even one, take the other."""
    has_both = possible[::2].any(axis=0) & possible[1::2].any(axis=0)
    if has_both.any():
        step = has_both.argmax()
        others = [turn for turn in np.flatnonzero(possible[:, step]) if turn % 2 != turns[step] % 2]
        turns[step] = others[0]
