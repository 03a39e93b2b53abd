"""The move graph: all that an engine knows of a board.

A node is an integer below `span`. Not every such integer need be a node: on a grid, the holes are skipped.
Whoever needs a neighbour, a colour, a symmetry or a square's name asks here, and never works it out.

`GridGraph` and `BoxGraph` store no edges, and so serve 10^8 squares. `ExplicitGraph` lists them.
"""

from __future__ import annotations

import itertools
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np

from ktsat.core.board import Array
from ktsat.core.board import Name as Name
from ktsat.core.choices import SymmetryKind
from ktsat.core.symmetry import Motion
from ktsat.core.traversal import components
from ktsat.core.words import listed
from ktsat.runtime.budget import Budget
from ktsat.runtime.compiled import slices
from ktsat.runtime.memory import need_memory

if TYPE_CHECKING:
    import networkx as nx

LIGHT, DARK = 0, 1
SLICE = 4096  # So many nodes' moves stay in the processor's cache.
_BYTES_PER_NETWORKX_MOVE = 200
_LARGEST_REACH = 200_000  # Nodes. A search for a short way gives up here.


class Moves(NamedTuple):
    """Move `i` leads from `tails[i]` to `heads[i]`."""

    tails: Array
    heads: Array

    def where(self, chosen: Array) -> Moves:
        return Moves(self.tails[chosen], self.heads[chosen])

    def pairs(self) -> list[tuple[int, int]]:
        return list(zip(self.tails.tolist(), self.heads.tolist(), strict=True))


@dataclass(frozen=True)
class Symmetry:
    """A map of the nodes onto themselves that keeps the moves."""

    kind: SymmetryKind | None  # None for the identity, and for any other that no rule asks for.
    image: Callable[[Array], Array]


class MoveGraph(ABC):
    """An immutable, undirected graph without loops or doubled moves."""

    present: Array  # For each integer below `span`, whether it is a node.
    size: int  # How many nodes there are.
    most_moves: int  # No node has more.
    mover: str  # Who moves, for the words of a reason: "knight".
    a_move: str  # Such as "a knight's move", or "an edge".
    noun: str  # What a node is called: "square" or "node".
    move_noun: str  # What a move is called: "move" or "edge".
    whole: str  # What all of them are called: "board" or "graph".
    is_chequered: bool  # Whether the checker knows the colours, so that a proof may weigh a whole colour.

    @property
    def span(self) -> int:
        return len(self.present)

    @property
    def hub(self) -> int:
        """The number of the dummy node that turns an open tour into a circuit. It is no node of the graph."""
        return self.span

    def nodes(self) -> Array:
        return np.flatnonzero(self.present)

    def first_node(self) -> int:
        return int(self.present.argmax())

    @abstractmethod
    def without(self, nodes: Array) -> Self:
        """The graph of the other nodes, which keep their numbers, names and colours."""

    # Moves

    @abstractmethod
    def neighbours(self, node: int) -> list[int]:
        """The nodes one move away."""

    @abstractmethod
    def moves_from(self, nodes: Array) -> Moves:
        """Every move that starts at one of these nodes, in their order."""

    @abstractmethod
    def neighbour_counts(self, among: Array) -> Array:
        """For each node, how many of its neighbours are true in `among`, an array like `present`."""

    @abstractmethod
    def are_moves(self, order: Array) -> Array:
        """For each step along these nodes, whether it is a move."""

    def most_moves_from(self, nodes: Array) -> int:
        """A bound on how many moves start at these nodes. One node of a graph may be joined to all the others."""
        return int(self.neighbour_counts(self.present)[nodes].sum())

    def move_keys(self, tails: Array, heads: Array) -> Array:
        """One number for each move, whichever way it is made."""
        return np.asarray(np.minimum(tails, heads).astype(np.int64) * self.span + np.maximum(tails, heads))

    def moves_among(self, nodes: Array) -> Moves:
        """Each move between two of these nodes, once, from its lower end."""
        tails, heads = self.moves_from(nodes)
        inner = (tails < heads) & np.isin(heads, nodes)
        return Moves(tails[inner], heads[inner])

    def adjacency(self) -> list[list[int]]:
        """Each node's neighbours, with all nodes renumbered by their place in `nodes()`."""
        nodes = self.nodes()
        tails, heads = self.moves_from(nodes)
        neighbours = np.searchsorted(nodes, heads).tolist()
        starts = np.searchsorted(tails, nodes).tolist()
        stops = [*starts[1:], len(neighbours)]
        return [neighbours[start:stop] for start, stop in zip(starts, stops, strict=True)]

    def breadth_first(self, seeds: Array, among: Array | None = None) -> Iterator[Moves]:
        """For each distance from 1, a move to each node that lies so far from the seeds. Its heads rise.

        With `among`, an array like `present`, it enters only those nodes.
        """
        seen = np.zeros(self.span, dtype=bool) if among is None else ~among
        seen[seeds] = True
        while True:
            moves = self.moves_from(seeds)
            moves = moves.where(~seen[moves.heads])
            seeds, firsts = np.unique(moves.heads, return_index=True)
            if len(seeds) == 0:
                return
            seen[seeds] = True
            yield moves.where(firsts)

    def around(self, seeds: Array, size: int, budget: Budget | None = None) -> Array:
        """The seeds and the nodes nearest to them, sorted: at least `size` in all, if there are so many."""
        if 2 * size >= self.size:
            return self.nodes()
        found, layers = [np.unique(seeds)], self.breadth_first(seeds)
        total = len(found[0])
        while total < size and (layer := next(layers, None)):
            if budget is not None:
                budget.check()
            found.append(layer.heads)
            total += len(layer.heads)
        return np.sort(np.concatenate(found))

    def may_reach(self, source: int, target: int, moves: int) -> bool:
        """False only if so many moves cannot lead from one node to another."""
        reached = 0
        for layer in itertools.islice(self.breadth_first(np.array([source])), moves):
            reached += len(layer.heads)
            if target in layer.heads or reached > _LARGEST_REACH:
                return True
        return source == target

    def shortest_way(self, seeds: Array, goals: Array, among: Array, budget: Budget) -> list[int]:
        """From one of the goals back to a seed, or else empty. `goals` and `among` are arrays like `present`."""
        layers: list[Moves] = []
        for layer in self.breadth_first(seeds, among | goals):
            budget.check()
            layers.append(layer)
            if goals[layer.heads].any():
                way = [int(layer.heads[goals[layer.heads].argmax()])]
                for tails, heads in reversed(layers):
                    way.append(int(tails[np.searchsorted(heads, way[-1])]))
                return way
        return []

    def components(self, among: Array, budget: Budget) -> Array:
        """For each node that is true in `among`, in their order, the number of its connected part of those."""
        nodes = np.flatnonzero(among)
        numbers = np.cumsum(among, dtype=np.int32) - 1
        edges = [np.empty((2, 0), dtype=np.int32)]
        for first, last in slices(len(nodes), budget):
            moves = self.moves_from(nodes[first:last])
            edges.append(numbers[np.stack(moves.where(among[moves.heads] & (moves.tails < moves.heads)))])
        tails, heads = np.hstack(edges)
        return components(len(nodes), tails, heads, budget)

    def to_networkx(self, budget: Budget, *, named: bool) -> nx.Graph:
        """The same graph, on the nodes' names or else on their numbers."""
        import networkx as nx

        size = self.most_moves_from(self.nodes()) * _BYTES_PER_NETWORKX_MOVE
        need_memory(size, "A NetworkX graph of this board", "ktsat.solve does without one.")

        def keys(nodes: Array) -> Iterable[Any]:
            return self.names(nodes) if named else list(nodes.tolist())

        nodes, network = self.nodes(), nx.Graph()
        for first in range(0, self.size, SLICE):
            budget.report("building the move graph", first, 2 * self.size)
            network.add_nodes_from(keys(nodes[first : first + SLICE]))
        for first in range(0, self.size, SLICE):
            budget.report("building the move graph", self.size + first, 2 * self.size)
            tails, heads = self.moves_from(nodes[first : first + SLICE])
            forward = tails < heads
            network.add_edges_from(zip(keys(tails[forward]), keys(heads[forward]), strict=True))
        return network

    # Colours and symmetries

    @property
    @abstractmethod
    def changes_colour(self) -> bool:
        """True only if every move joins a light node to a dark one."""

    @abstractmethod
    def colour(self, nodes: Any) -> Any:
        """LIGHT or DARK, for one node or for an array of them."""

    @abstractmethod
    def colour_counts(self) -> tuple[int, int]:
        """How many nodes are light, and how many dark."""

    def commoner_colour(self) -> int | None:
        """The colour that has more nodes, if one has."""
        light, dark = self.colour_counts()
        if light == dark:
            return None
        return LIGHT if light > dark else DARK

    def motions(self) -> list[Motion]:
        """The rotations and reflections that keep it, the identity first. A listed graph has none."""
        return []

    def symmetries(self) -> list[Symmetry]:
        """Those that the graph knows of, the identity first."""
        return [Symmetry(motion.kind, motion.image) for motion in self.motions()]

    def symmetries_fixing(self, nodes: Iterable[int]) -> list[Symmetry]:
        """Those that leave each of these nodes where it is."""
        fixed = np.fromiter(nodes, np.int64)
        return [each for each in self.symmetries() if np.array_equal(each.image(fixed), fixed)]

    # Names and places

    @abstractmethod
    def name(self, node: int) -> Name:
        """What users call the node."""

    @abstractmethod
    def names(self, nodes: Array) -> tuple[Name, ...]:
        """What users call each."""

    @abstractmethod
    def node(self, name: Name) -> int:
        """The node of a name that `name` or `locate` gave."""

    def nodes_named(self, names: Iterable[Name]) -> Array:
        return np.array([self.node(name) for name in names], dtype=np.int64)

    def moves_named(self, pairs: Iterable[tuple[Name, Name]]) -> Moves:
        ends = self.nodes_named(name for pair in pairs for name in pair)
        return Moves(ends[0::2], ends[1::2])

    @abstractmethod
    def locate(self, written: Any, role: str) -> Name:
        """The name of the node that a user means. `role`, such as "the start", opens the `InputError`."""

    def locate_nodes(self, written: list[Any], role: str) -> Array:
        """The nodes that a user means, as `locate` finds them."""
        return self.nodes_named(self.locate(each, role) for each in written)

    @abstractmethod
    def label(self, name: Name) -> str:
        """A name as it stands in a message: "2,3"."""

    def labels(self, nodes: Iterable[int]) -> str:
        """Some nodes as they stand in a sentence: "(0,0) and (2,3)"."""
        return listed(f"({self.label(self.name(node))})" for node in nodes)

    @abstractmethod
    def stored(self, name: Name) -> Any:
        """A name as a document holds it."""

    def stored_all(self, names: Iterable[Name]) -> list[Any]:
        """Many names, ready to be written as JSON."""
        return [self.stored(name) for name in names]

    @abstractmethod
    def from_stored(self, stored: Any) -> Name:
        """The name that a document means. Raises `InputError`."""

    @abstractmethod
    def coordinates(self, nodes: Array) -> Array:
        """A row for each node, by which a proof names it: its row and column, or in a graph its stored name."""

    def from_coordinates(self, row: list[Any]) -> Name:
        """The name that a row of `coordinates` stands for. Raises `InputError`."""
        return self.from_stored(row)

    def as_array(self, nodes: Array) -> Array:
        """Their names, as NumPy best holds them."""
        return self.coordinates(nodes)

    @abstractmethod
    def places(self, nodes: Array) -> tuple[Array, Array] | None:
        """The rows and columns at which the nodes stand, if they stand anywhere."""
