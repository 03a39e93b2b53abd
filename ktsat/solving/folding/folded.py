"""The complete search: fold the board, so that each square and its images become one node.

A reversal's lap is any tour of the folded graph between two pivots. A slide's lap is a circuit of it, but not
every circuit will do. Each folded move has a *turn*: how often the motion must be applied to its far end, for
it to be a move of the board. The circuit unfolds into one tour if its turns add up to an odd number, and
otherwise into several cycles.

Stand-ins, numbered after the squares, carry the rest of the question. A pivot that is a move has one, joined
to every square that is a move from its image. A move that must be used has two, threaded on it.
"""

from __future__ import annotations

from functools import cached_property

import numpy as np

from ktsat.core.board import Array
from ktsat.core.explicit_graph import ExplicitGraph
from ktsat.core.graph import Moves
from ktsat.core.instance import Instance
from ktsat.core.memory import need_memory
from ktsat.solving.folding.laps import Move, Way
from ktsat.solving.folding.parity import swapped_moves_needed

_BYTES_PER_MOVE = 60


class Folded:
    """The folded question of one way. Its nodes are places in `squares`, and then the stand-ins."""

    def __init__(self, way: Way) -> None:
        self.way, self.fold = way, way.fold
        self.squares = np.flatnonzero(self.fold.sectors[0])
        self.node_of = np.zeros(self.fold.graph.span, dtype=np.int32)  # For each square of the board.
        for images in self.fold.orbit(self.squares):
            self.node_of[images] = np.arange(len(self.squares), dtype=np.int32)
        self.used = self._with_images(way.used_moves())
        self.avoided = self._with_images(way.avoided_moves())

    def _with_images(self, moves: list[Move]) -> set[Move]:
        """The moves and all their images, each in both directions."""
        found = set()
        for images in self.fold.orbit(np.array(moves, dtype=np.int64).reshape(-1, 2)):
            for a, b in images.tolist():
                found |= {(a, b), (b, a)}
        return found

    # Folding

    @cached_property
    def instance(self) -> Instance | None:
        """None if the moves to use plainly cannot all be made."""
        way, fold = self.way, self.fold
        pivots_needed = 0 if way.slides else swapped_moves_needed(way.instance, fold)
        used_pivots = sorted(
            {int(self.node_of[a]) for a, b in self.used if self.node_of[a] == self.node_of[b]}
        )
        if self.used & self.avoided or len(used_pivots) > pivots_needed:
            return None
        builder = _Builder(self._folded_moves(), fold.graph.colour(self.squares))
        for a, b in self.used_between_nodes():
            builder.join(builder.add_beside([builder.add_beside([a])]), b)
        pivots = self.node_of[fold.fixed].tolist() + [builder.add_beside([node]) for node in used_pivots]
        for _ in range(pivots_needed - len(used_pivots)):
            pivots.append(builder.add_beside(self._possible_pivots()))
        graph = builder.graph()
        if way.slides:
            return Instance(graph, closed=True)
        if way.instance.closed:
            return Instance(graph, start=pivots[0], end=pivots[1])
        start = None if way.outer_end is None else int(self.node_of[way.outer_end])
        return Instance(graph, start=start, end=pivots[0])

    def _folded_moves(self) -> Moves:
        graph = self.fold.graph
        size = _BYTES_PER_MOVE * len(self.squares) * graph.most_moves
        need_memory(size, "The folded graph of this board", "Try a smaller board.")
        tails, heads = graph.moves_from(self.squares)
        if self.avoided:
            allowed = ~self._are_among(tails, heads, self.avoided)
            tails, heads = tails[allowed], heads[allowed]
        return Moves(self.node_of[tails], self.node_of[heads])

    def _are_among(self, tails: Array, heads: Array, moves: set[Move]) -> Array:
        found = np.zeros(len(tails), dtype=bool)
        suspects = np.flatnonzero(np.isin(tails, [tail for tail, _ in moves]))
        pairs = zip(tails[suspects].tolist(), heads[suspects].tolist(), strict=True)
        found[suspects] = [pair in moves for pair in pairs]
        return found

    def used_between_nodes(self) -> list[Move]:
        """Each used move and its images, as one pair of different nodes."""
        pairs = []
        for move in sorted(self.used):
            a, b = self.node_of[list(move)].tolist()
            if a != b and move == min(self._with_images([move])):
                pairs.append((a, b))
        return pairs

    def _possible_pivots(self) -> list[int]:
        swapped = self.fold.swapped
        allowed = ~self._are_among(swapped, self.fold.image[swapped], self.avoided)
        return list(self.node_of[swapped[allowed]].tolist())

    # Unfolding

    def turns_between(self, tails: Array, heads: Array) -> Array:
        """A row for each turn and a column for each pair of nodes: whether the tour may make that move."""
        starts = self.squares[tails]
        allowed, used = [], []
        for ends in self.fold.orbit(self.squares[heads]):
            allowed.append(self.fold.are_joined(starts, ends) & ~self._are_among(starts, ends, self.avoided))
            used.append(self._are_among(starts, ends, self.used))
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


def _change_one_parity(turns: Array, possible: Array) -> None:
    """Where two nodes are joined both by an odd turn and by an even one, take the other."""
    has_both = possible[::2].any(axis=0) & possible[1::2].any(axis=0)
    if has_both.any():
        step = has_both.argmax()
        others = [turn for turn in np.flatnonzero(possible[:, step]) if turn % 2 != turns[step] % 2]
        turns[step] = others[0]


class _Builder:
    """A graph to which stand-ins are being added."""

    def __init__(self, moves: Moves, colours: Array) -> None:
        self._moves = moves
        self._colours = colours.astype(np.int8)
        self._new_colours: list[int] = []
        self._new_moves: list[Move] = []

    def add_beside(self, neighbours: list[int]) -> int:
        """A new node with these neighbours. It has the other colour than the first."""
        node = len(self._colours) + len(self._new_colours)
        self._new_colours.append(1 - self._colour(neighbours[0]) if neighbours else 0)
        for neighbour in neighbours:
            self.join(node, neighbour)
        return node

    def _colour(self, node: int) -> int:
        if node < len(self._colours):
            return int(self._colours[node])
        return self._new_colours[node - len(self._colours)]

    def join(self, a: int, b: int) -> None:
        self._new_moves += [(a, b), (b, a)]

    def graph(self) -> ExplicitGraph:
        tails, heads = np.array(self._new_moves, dtype=np.int32).reshape(-1, 2).T
        moves = Moves(np.append(self._moves.tails, tails), np.append(self._moves.heads, heads))
        return ExplicitGraph.of_moves(moves, np.append(self._colours, np.array(self._new_colours, np.int8)))
