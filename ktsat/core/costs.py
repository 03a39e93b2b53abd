"""What each move costs, for the goal "cheapest". A move costs the same either way."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np

from ktsat.core.board import Array
from ktsat.core.graph import MoveGraph, Moves, Name
from ktsat.core.rules.moves import written_moves
from ktsat.core.words import quoted
from ktsat.runtime.budget import Budget
from ktsat.runtime.compiled import slices
from ktsat.runtime.errors import InputError

MAX_COST = 10**9
MAX_SQUARES = 250_000
_FINEST_UNIT = 10**290  # A float ends not far beyond.

Number = int | float


class Costs:
    """Immutable. Each move stands once, from its lower node, in rising order."""

    def __init__(self, graph: MoveGraph, moves: Moves, values: list[Any]) -> None:
        """A move may be given several times, in either direction, if its cost is the same."""
        self.graph = graph
        if not (are_moves := graph.are_moves(np.column_stack(moves).ravel())[::2]).all():
            raise InputError(
                f"a cost is given for {self._label(moves, are_moves.argmin())}, which is not {graph.a_move}"
            )
        numbers = self._as_numbers(moves, values)
        self._keys, firsts, places = np.unique(
            graph.move_keys(*moves), return_index=True, return_inverse=True
        )
        self.moves, self.values = Moves(*np.divmod(self._keys, graph.span)), numbers[firsts]
        if (differs := self.values[places] != numbers).any():
            later = int(differs.argmax())
            first = int(firsts[places[later]])
            raise InputError(
                f"{self._label(moves, first)} costs {values[first]}, and {self._label(moves, later)} costs "
                f"{values[later]}: a {graph.move_noun} must cost the same either way"
            )

    def _as_numbers(self, moves: Moves, values: list[Any]) -> Array:
        are_plain = set(map(type, values)) <= {int, float}
        for index, value in enumerate(values):
            if not ((are_plain or isinstance(value, Real | Decimal | np.bool_)) and abs(value) <= MAX_COST):
                raise InputError(
                    f"{self._label(moves, index)} costs {quoted(value)}: a cost must be a finite number, within "
                    f"{MAX_COST:,} of 0. To rule out a {self.graph.move_noun}, avoid it"
                )
        return np.array(values, dtype=np.float64) + 0.0  # That makes 0 of -0.

    def _label(self, moves: Moves, index: Any) -> str:
        return " to ".join(self.graph.label(self.graph.name(int(ends[index]))) for ends in moves)

    @classmethod
    def read(cls, given: Any, graph: MoveGraph, avoided: Moves, budget: Budget | None = None) -> Costs:
        """From a function of two squares, a mapping from moves, or triples. Each move needs a cost, unless avoided."""
        if graph.size > MAX_SQUARES:
            raise InputError(f"costs on {graph.size:,} {graph.noun}s are past the limit of {MAX_SQUARES:,}")
        needed = graph.moves_among(graph.nodes())
        needed = needed.where(~np.isin(graph.move_keys(*needed), graph.move_keys(*avoided)))
        if isinstance(given, Costs):
            costs = given._on(graph)
        elif callable(given):
            costs = cls._of_a_function(given, graph, needed, budget or Budget())
        else:
            costs = cls._of_triples(given, graph)
        if not (has_one := np.isin(graph.move_keys(*needed), costs._keys)).all():
            raise InputError(
                f"{costs._label(needed, has_one.argmin())} has no cost: give each {graph.move_noun} one, or avoid it"
            )
        return costs

    @classmethod
    def _of_a_function(
        cls, cost: Callable[[Name, Name], Any], graph: MoveGraph, moves: Moves, budget: Budget
    ) -> Costs:
        both_ways = Moves(np.append(moves.tails, moves.heads), np.append(moves.heads, moves.tails))
        values: list[Any] = []
        for first, last in slices(len(both_ways.tails), budget, "asking for the costs"):
            values += map(cost, *(graph.names(ends[first:last]) for ends in both_ways))
        return cls(graph, both_ways, values)

    @classmethod
    def _of_triples(cls, given: Any, graph: MoveGraph) -> Costs:
        if isinstance(given, Mapping):
            given = [
                (*move, cost)
                for move, cost in zip(written_moves(given.keys(), "cost"), given.values(), strict=True)
            ]
        try:
            triples = [(a, b, cost) for a, b, cost in given]
        except (TypeError, ValueError):
            raise InputError(
                f"costs are a function of two {graph.noun}s, or a mapping from pairs of those, not {quoted(given)}"
            ) from None
        ends = graph.locate_nodes([end for a, b, _ in triples for end in (a, b)], "in the costs,")
        return cls(graph, Moves(ends[0::2], ends[1::2]), [cost for _, _, cost in triples])

    def _on(self, graph: MoveGraph) -> Costs:
        sample = self.graph.nodes()
        has_the_same_nodes = graph.span == self.graph.span and graph.names(sample) == self.graph.names(sample)
        if has_the_same_nodes and graph.are_moves(np.column_stack(self.moves).ravel())[::2].all():
            return self
        return self._of_triples(self, graph)

    # Reading them

    def __iter__(self) -> Iterator[tuple[Name, Name, Number]]:
        """Each move's two ends, and its cost."""
        return zip(*map(self.graph.names, self.moves), self._numbers(self.values), strict=True)

    def stored(self) -> list[list[Any]]:
        ends = (self.graph.stored_all(self.graph.names(nodes)) for nodes in self.moves)
        return [
            [_listed(a), _listed(b), cost]
            for a, b, cost in zip(*ends, self._numbers(self.values), strict=True)
        ]

    @staticmethod
    def _numbers(values: Array) -> list[Number]:
        return [int(value) if value.is_integer() else value for value in values.tolist()]

    def places_of(self, moves: Moves) -> Array:
        return np.searchsorted(self._keys, self.graph.move_keys(*moves))

    def total(self, moves: Moves) -> Fraction:
        """Exactly. A cost is the decimal that a document holds, so 0.1 is a tenth."""
        numbers = self._numbers(self.values[self.places_of(moves)])
        return Fraction(sum(each if isinstance(each, int) else Fraction(repr(each)) for each in numbers))

    # In whole numbers, for the solvers

    @cached_property
    def unit(self) -> int:
        """The power of ten that makes all of them whole, or else the largest that keeps them within the limit."""
        largest = float(np.abs(self.values).max(initial=0))
        unit = 1
        while not self._is_whole_in(unit) and 10 * unit * largest <= MAX_COST and unit < _FINEST_UNIT:
            unit *= 10
        return unit

    def _is_whole_in(self, unit: int) -> bool:
        return bool((np.round(self.values * float(unit)) / float(unit) == self.values).all())

    @cached_property
    def whole(self) -> Array:
        """Each times the unit."""
        return np.asarray(np.round(self.values * float(self.unit)), dtype=np.int64)

    @property
    def is_exactly_whole(self) -> bool:
        return self._is_whole_in(self.unit)

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Costs)
            and np.array_equal(self._keys, other._keys)
            and np.array_equal(self.values, other.values)
        )

    def __hash__(self) -> int:
        return hash(self.values.tobytes())

    def __repr__(self) -> str:
        return f"<Costs of {len(self.values):,} {self.graph.move_noun}s>"


def _listed(stored: Any) -> Any:
    return list(stored) if isinstance(stored, tuple) else stored


def as_number(exact: Fraction) -> Number:
    return int(exact) if exact.denominator == 1 else float(exact)
