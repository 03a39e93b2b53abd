"""A move graph whose moves are listed, for boards that are no grid."""

from __future__ import annotations

import contextlib
import copy
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ktsat.core.board import Array
from ktsat.core.graph import DARK, MoveGraph, Moves, Name, Symmetry
from ktsat.core.node_names import as_json, as_name, distinct_labels, spellings_of, stored_names
from ktsat.core.traversal import DepthFirst
from ktsat.core.words import listed, quoted
from ktsat.runtime.budget import Budget
from ktsat.runtime.errors import InputError


class ExplicitGraph(MoveGraph):
    """Node `n` has the neighbours `targets[starts[n] : starts[n + 1]]`, in rising order."""

    is_chequered = False
    mover = "tour"
    a_move = "an edge"
    noun = "node"
    move_noun = "edge"
    whole = "graph"

    def __init__(self, names: Sequence[Name], edges: ArrayLike) -> None:
        """`edges` are pairs of indices into `names`. Loops and doubled edges are dropped."""
        self._names = names
        self.present = np.ones(len(names), dtype=bool)
        pairs = np.asarray(edges, dtype=np.int64).reshape(-1, 2)
        pairs = pairs[pairs[:, 0] != pairs[:, 1]]
        both_ways = np.concatenate([pairs, pairs[:, ::-1]])
        keys = np.sort(self._keys_of(both_ways[:, 0], both_ways[:, 1]))
        self._store(keys[np.diff(keys, prepend=-1) > 0])  # Several times quicker than `np.unique`.
        self._colours = np.asarray(DepthFirst(self.starts, self.targets, Budget()).depths) % 2

    @classmethod
    def of_moves(cls, moves: Moves, colours: Array) -> ExplicitGraph:
        """A quicker way to a large graph, whose nodes are named by their numbers and have these colours.

        Each move must be listed both ways. Loops and doubled moves are dropped.
        """
        graph = cls.__new__(cls)
        graph._names = range(len(colours))
        graph.present = np.ones(len(colours), dtype=bool)
        keys = graph._keys_of(*moves)[moves.tails != moves.heads]
        keys.sort(kind="stable")  # It gains by the runs that are in order already.
        is_new = np.ones(len(keys), dtype=bool)
        is_new[1:] = keys[1:] != keys[:-1]
        graph._store(keys[is_new])
        graph._colours = colours
        return graph

    def _keys_of(self, tails: Array, heads: Array) -> Array:
        """One number for each move, which sorts by tail and then by head."""
        return np.asarray(tails.astype(np.int64) * self.span + heads)

    def _store(self, sorted_keys: Array) -> None:
        self._keys = sorted_keys
        self._known_changes: Array | None = None
        self._tails = sorted_keys // self.span
        self.targets = sorted_keys - self._tails * self.span
        self.starts = _run_starts(self._tails, self.span)
        self.size = int(np.count_nonzero(self.present))
        self.most_moves = int(np.diff(self.starts).max())

    def without(self, nodes: Array) -> ExplicitGraph:
        rest = copy.copy(self)
        rest.present = self.present.copy()
        rest.present[nodes] = False
        rest._store(self._keys[rest.present[self._tails] & rest.present[self.targets]])
        return rest

    def odd_moves(self) -> Moves:
        """Those that join two nodes of one colour."""
        return Moves(self._tails, self.targets).where(~self._changes_colour())

    def neighbours(self, node: int) -> list[int]:
        return list(self.targets[self.starts[node] : self.starts[node + 1]].tolist())

    def moves_from(self, nodes: Array) -> Moves:
        if len(nodes) == self.span and np.array_equal(nodes, np.arange(self.span)):
            return Moves(self._tails, self.targets)
        degrees = self.starts[nodes + 1] - self.starts[nodes]
        # Each node's moves are one run of `targets`, shifted to where it begins in the result.
        run_shifts = self.starts[nodes] - (np.cumsum(degrees) - degrees)
        places = np.arange(degrees.sum()) + np.repeat(run_shifts, degrees)
        return Moves(np.repeat(nodes, degrees), self.targets[places])

    def neighbour_counts(self, among: Array) -> Array:
        if among is self.present:
            return np.diff(self.starts)
        return np.bincount(self._tails[among[self.targets]], minlength=self.span)

    def are_moves(self, order: Array) -> Array:
        wanted = self._keys_of(order[:-1], order[1:])
        return np.asarray(np.searchsorted(self._keys, wanted, "right") > np.searchsorted(self._keys, wanted))

    @property
    def changes_colour(self) -> bool:
        return bool(self._changes_colour().all())

    def _changes_colour(self) -> Array:
        """For each move."""
        if self._known_changes is None:
            self._known_changes = (
                np.repeat(self._colours, np.diff(self.starts)) != self._colours[self.targets]
            )
        return self._known_changes

    def colour(self, nodes: Any) -> Any:
        return self._colours[nodes]

    def colour_counts(self) -> tuple[int, int]:
        dark = int(np.count_nonzero(self._colours[self.present] == DARK))
        return self.size - dark, dark

    def symmetries(self) -> list[Symmetry]:
        return [Symmetry(None, np.asarray)]

    @cached_property
    def _numbers(self) -> dict[Name, int]:
        return {name: node for node, name in enumerate(self._names)}

    def name(self, node: int) -> Name:
        return self._names[node]

    def names(self, nodes: Array) -> tuple[Name, ...]:
        return tuple(self._names[node] for node in nodes.tolist())

    def node(self, name: Name) -> int:
        if isinstance(self._names, range):  # It needs no table.
            return self._names.index(name)
        return self._numbers[name]

    def has(self, name: Any) -> bool:
        try:
            return bool(self.present[self._numbers[name]])
        except (KeyError, TypeError):
            return False

    def locate(self, written: Any, role: str) -> Name:
        """The name itself, or else its label, as the command line gives it."""
        if isinstance(written, list | np.ndarray):
            written = tuple(written)
        if self.has(written):
            return self.name(self.node(written))
        if isinstance(written, str):
            for spelling in spellings_of(written):
                if self.has(self._labelled.get(spelling)):
                    return self._labelled[spelling]
        example = self.label(self.name(self.first_node()))
        raise InputError(f"{role} {quoted(written)} is no node of the graph: choose one, such as {example}")

    @cached_property
    def _labelled(self) -> dict[str, Name]:
        return dict(zip(self._labels, self._names, strict=True))

    @cached_property
    def _labels(self) -> list[str]:
        return distinct_labels(self._names)

    def label(self, name: Name) -> str:
        if isinstance(self._names, range):  # It needs no table.
            return str(name)
        return self._labels[self.node(name)]

    def labels(self, nodes: Iterable[int]) -> str:
        """Only a tuple needs brackets to stand in a sentence."""
        return listed(self._in_a_sentence(self.name(node)) for node in nodes)

    def _in_a_sentence(self, name: Name) -> str:
        return f"({self.label(name)})" if isinstance(name, tuple) else self.label(name)

    @cached_property
    def _stored_names(self) -> list[Any]:
        return stored_names(self._names)

    @cached_property
    def _stored_numbers(self) -> dict[Any, int]:
        return {plain: node for node, plain in enumerate(self._stored_names)}

    def stored(self, name: Name) -> Any:
        return as_json(self._stored_names[self.node(name)])

    def from_stored(self, stored: Any) -> Name:
        with contextlib.suppress(KeyError, TypeError, RecursionError):
            return self.name(self._stored_numbers[as_name(stored)])
        raise InputError(f"{quoted(stored)} is no node of the graph")

    def coordinates(self, nodes: Array) -> Array:
        if self._names == range(self.span):
            return nodes[:, None]
        stored = (as_json(self._stored_names[node]) for node in nodes.tolist())
        return np.fromiter(stored, object, len(nodes))[:, None]

    def from_coordinates(self, row: list[Any]) -> Name:
        if not isinstance(row, list | tuple) or len(row) != 1:
            raise InputError(f"{quoted(row)} is no node of the graph")
        return self.from_stored(row[0])

    def as_array(self, nodes: Array) -> Array:
        """Integers, and tuples of so many integers, make an array of integers. Others stay objects."""
        names = self.names(nodes)
        with contextlib.suppress(ValueError):
            array = np.array(names)
            if array.dtype.kind == "i":
                return array
        return np.fromiter(names, object, len(names))

    def places(self, nodes: Array) -> None:
        return None


def _run_starts(tails: Array, span: int) -> Array:
    """Where each node's run begins among these sorted tails, and where the last ends."""
    return np.append(0, np.cumsum(np.bincount(tails, minlength=span)))
