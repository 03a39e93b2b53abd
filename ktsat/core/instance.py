"""A question as engines see it: a move graph, two ends by their node numbers, and rules."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from ktsat.core.board import Array
from ktsat.core.choices import PARTIAL_GOALS, Goal
from ktsat.core.graph import MoveGraph, Moves, Symmetry
from ktsat.core.rules.custom import CustomRules
from ktsat.core.rules.moves import MoveRule
from ktsat.core.rules.rule import Rule

if TYPE_CHECKING:
    from ktsat.core.costs import Costs

AnyRule = TypeVar("AnyRule", bound=Rule)


@dataclass(frozen=True)
class Instance:
    """An engine answers it with an *order*: an array of nodes, in the order of their visits.

    On a closed tour, the start only says where the numbering begins, and an end is a move from the start.
    Node 0 is a node like any other, so test the ends with `is None`.
    """

    graph: MoveGraph
    closed: bool = False
    start: int | None = None
    end: int | None = None
    rules: tuple[Rule, ...] = ()
    goal: Goal | None = None
    costs: Costs | None = None

    @property
    def size(self) -> int:
        return self.graph.size

    @property
    def may_miss_nodes(self) -> bool:
        return self.goal in PARTIAL_GOALS

    @property
    def binding_ends(self) -> list[int]:
        """The given ends that restrict which moves are made, the start first.

        Each is joined to the hub on an open tour. On a closed one there are none, or two that are joined.
        """
        if self.closed and self.end is None:
            return []
        return [end for end in (self.start, self.end) if end is not None]

    @property
    def ignores_numbering(self) -> bool:
        """Whether its rules care only for which moves are made."""
        return all(rule.ignores_numbering for rule in self.rules)

    @property
    def fixes_numbering(self) -> bool:
        """Whether the question tells a tour from its reverse. The start of a closed tour alone does not."""
        by_a_rule = any(rule.counts_each_numbering and not rule.ignores_numbering for rule in self.rules)
        return bool(self.clue_steps() or self.binding_ends) or by_a_rule

    def are_one_tour(self, order: Array, other: Array) -> bool:
        """Unless the question fixes the numbering, a tour is its moves."""
        if self.fixes_numbering or len(order) == 1:
            return np.array_equal(order, other)
        moves, others = (np.sort(self.graph.move_keys(*self.moves_along(each))) for each in (order, other))
        return np.array_equal(moves, others)

    def rule(self, kind: type[AnyRule]) -> AnyRule | None:
        """The rule of this kind, if there is one."""
        for rule in self.rules:
            if isinstance(rule, kind):
                return rule
        return None

    def plain(self) -> Instance:
        """The part of the question that weighings can speak of: its ends, and the moves to use or avoid."""
        if self.is_plain and self.goal is None:
            return self  # It may have worked out its moves already.
        rules = tuple(rule for rule in self.rules if isinstance(rule, MoveRule))
        return replace(self, rules=rules, goal=None)

    @property
    def is_plain(self) -> bool:
        """Whether weighings can speak of all its rules. Patching then keeps them too."""
        return all(isinstance(rule, MoveRule) for rule in self.rules)

    def clue_steps(self) -> list[tuple[int, int]]:
        """Each step whose node a rule gives, with that node."""
        return [(step, self.graph.node(name)) for rule in self.rules for step, name in rule.given_steps()]

    def given_steps(self) -> list[tuple[int, int]]:
        """The same, with the ends of a full tour."""
        steps = [(1, self.start), *self.clue_steps(), (self.size, self.end)]
        return list(dict.fromkeys((step, node) for step, node in steps if node is not None))

    def ordered_nodes(self) -> list[int]:
        """Those that its rules ask for in an order."""
        return [self.graph.node(name) for rule in self.rules for name in rule.given_order()]

    @property
    def own_model(self) -> Any:
        """The solver's `OwnModel`, if the question came from a user's `Model` with something of its own."""
        rule = self.rule(CustomRules)
        return None if rule is None else rule.model

    @cached_property
    def used_moves(self) -> Moves:
        """The moves that its rules put into every tour, each from its lower end."""
        return self.graph.moves_named(move for rule in self.rules for move in rule.used_moves())

    @cached_property
    def avoided_moves(self) -> Moves:
        """The moves that its rules keep out of every tour, each from its lower end."""
        return self.graph.moves_named(move for rule in self.rules for move in rule.avoided_moves())

    def is_used(self, moves: Moves) -> Array:
        """For each of these moves, whether every tour must make it."""
        return self._is_among(moves, self.used_moves)

    def is_avoided(self, moves: Moves) -> Array:
        """For each of these moves, whether no tour may make it."""
        return self._is_among(moves, self.avoided_moves)

    def _is_among(self, moves: Moves, asked: Moves) -> Array:
        if len(asked.tails) == 0:
            return np.zeros(len(moves.tails), dtype=bool)
        return np.isin(self.graph.move_keys(*moves), self.graph.move_keys(*asked))

    def allowed(self, moves: Moves) -> Moves:
        """Those of these moves that are not avoided."""
        if len(self.avoided_moves.tails) == 0:
            return moves
        return moves.where(~self.is_avoided(moves))

    def inner_used_moves(self) -> Moves:
        """The used moves, less the return from a closed tour's given end, which the ends settle anyway."""
        used, ends = self.used_moves, self.binding_ends
        if not self.closed:
            return used
        return used.where(~(np.isin(used.tails, ends) & np.isin(used.heads, ends)))

    def settled_counts(self) -> tuple[Array, Array]:
        """The nodes at which moves are settled, and how many at each. Being a given end counts as one."""
        ends = np.array(self.binding_ends, dtype=np.int64)
        nodes, counts = np.unique(np.concatenate([*self.inner_used_moves(), ends]), return_counts=True)
        return nodes, counts

    def needed_nodes(self) -> Array:
        """Those that even a tour which misses nodes must visit: all that its rules name."""
        ordered = np.array(self.ordered_nodes(), dtype=np.int64)
        return np.concatenate([self.given_nodes(), ordered, *self.used_moves])

    def given_nodes(self) -> Array:
        return np.array([node for _, node in self.given_steps()], dtype=np.int64)

    def symmetries(self) -> list[Symmetry]:
        """Those of the graph that map the question's tours onto its tours, the identity first."""
        identity, *others = self.graph.symmetries_fixing(self.given_nodes())
        kept = [each for each in others if all(rule.is_kept_by(each, self.graph) for rule in self.rules)]
        return [identity, *kept]

    def end_clashes(self) -> bool:
        """Whether a clue gives the end's step to another node, or its node to another step."""
        if self.end is None:
            return False
        return any((step == self.size) != (node == self.end) for step, node in self.clue_steps())

    def steps_beside(self, step: int) -> list[int]:
        """The steps just before and after this one. On a closed tour, step 1 follows the last."""
        if self.closed:
            return [(other - 1) % self.size + 1 for other in (step - 1, step + 1)]
        return [other for other in (step - 1, step + 1) if 1 <= other <= self.size]

    def moves_along(self, order: Array) -> Moves:
        """The moves of a tour, with the one back to its start if that is asked for."""
        if self.closed:
            return Moves(order, np.roll(order, -1))
        return Moves(order[:-1], order[1:])

    def closes(self, order: Array) -> bool:
        """Whether the last node is a move from the first, asked for or not."""
        return len(order) > 2 and int(order[0]) in self.graph.neighbours(int(order[-1]))

    def renumbered(self, order: Array) -> Array | None:
        """The same moves, numbered so as to fit the ends, the clues and the order, if some numbering does."""
        given = [(1, self.start), *self.clue_steps(), (len(order), self.end)]
        places = np.array([step - 1 for step, node in given if node is not None], dtype=np.int64)
        wanted = np.array([node for _, node in given if node is not None], dtype=np.int64)
        if places.max(initial=0) >= len(order):
            return None
        ordered = self.ordered_nodes()
        for candidate in (order, order[::-1]):
            if self.closed and len(places):
                candidate = np.roll(candidate, places[0] - np.argmax(candidate == wanted[0]))
            elif self.closed and ordered:
                candidate = np.roll(candidate, -np.argmax(candidate == ordered[0]))
            is_in_order = not ordered or candidate[np.isin(candidate, ordered)].tolist() == ordered
            if is_in_order and np.array_equal(candidate[places], wanted):
                return candidate
        return None


def order_along(nodes: Array, edges: Iterable[tuple[int, int]]) -> Array:
    """The nodes in the order of a circuit whose edges are pairs of indices into them.

    The index one past the nodes is the hub. If the circuit has it, the order runs from there to there.
    """
    beside: dict[int, list[int]] = {}
    for a, b in edges:
        beside.setdefault(a, []).append(b)
        beside.setdefault(b, []).append(a)
    hub = len(nodes)
    first = hub if hub in beside else 0
    circuit = [first, beside[first][0]]
    while len(circuit) < len(beside):
        one, other = beside[circuit[-1]]
        circuit.append(other if one == circuit[-2] else one)
    if first == hub:
        circuit = circuit[1:]
    return np.asarray(nodes[circuit])
