"""Which symmetries make two tours one: those of the board that keep the question."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property, partial

import numpy as np

from ktsat.core.board import Array
from ktsat.core.budget import Budget
from ktsat.core.errors import InputError
from ktsat.core.explicit_graph import ExplicitGraph
from ktsat.core.graph import MoveGraph, Symmetry
from ktsat.core.instance import Instance
from ktsat.core.rules.magic import Magic
from ktsat.tasks.counting.groups import IDENTITY, Group
from ktsat.tasks.counting.shifts import motions_and_shifts, wrapped_grid
from ktsat.tasks.step_maps import permutations, wanted_symmetries


def group_of_motions(graph: MoveGraph) -> Group:
    """The rotations and reflections of a board."""
    return Group(permutations(graph, graph.symmetries()))


def symmetries_in_words(graph: MoveGraph, shifts: bool) -> str:
    """What tours that count as one are of each other."""
    if shifts:
        return "rotations, reflections or shifts"
    if isinstance(graph, ExplicitGraph):
        return "automorphic images"
    return "rotations or reflections"


class Symmetries:
    """The subgroup of `group` under which tours count as one. It is worked out when it is first needed."""

    def __init__(
        self, instance: Instance, budget: Budget, up_to_symmetry: bool = False, shifts: bool = False
    ) -> None:
        if shifts:
            wrapped_grid(instance.graph)
        if shifts and not up_to_symmetry:
            raise InputError("--shifts adds the shifts to the symmetries: add --up-to-symmetry")
        if not instance.fixes_numbering:
            instance = replace(
                instance, start=None
            )  # It only says where the numbering of a closed tour begins.
        self.up_to_symmetry, self.shifts = up_to_symmetry, shifts
        self._instance = instance
        self._budget = budget
        self._are_automorphisms = up_to_symmetry and isinstance(instance.graph, ExplicitGraph)
        self.size: int | None = None  # Of the subgroup, once it is known.

    @cached_property
    def group(self) -> Group:
        """It also holds any symmetry that a rule asks of the tours."""
        if self.shifts:
            return motions_and_shifts(self._instance.graph, self._budget)
        if self._are_automorphisms:
            from ktsat.tasks.counting.automorphisms import automorphisms

            return automorphisms(self._instance, self._budget)
        return group_of_motions(self._instance.graph)

    @cached_property
    def members(self) -> list[int]:
        """In rising order, so the identity first."""
        if not self.up_to_symmetry:
            return [IDENTITY]
        if self.shifts or self._are_automorphisms:
            others = filter(self._keeps_the_question, range(IDENTITY + 1, len(self.group)))
            members = [IDENTITY, *others]
        else:
            kept = permutations(self._instance.graph, self._instance.symmetries())
            members = sorted(map(self.group.number, kept))
        self.size = len(members)
        return members

    def table(self) -> Array:
        """The members' rows."""
        if not self.up_to_symmetry:
            return np.arange(self._instance.size, dtype=np.int32)[None, :]
        return self.group.symmetries[self.members]

    def _keeps_the_question(self, number: int) -> bool:
        self._budget.check()
        instance, permutation = self._instance, self.group.symmetries[number]
        symmetry = Symmetry(None, partial(self._image, permutation))
        if not np.array_equal(symmetry.image(self._given), self._given):
            return False
        if not all(rule.is_kept_by(symmetry, instance.graph) for rule in instance.rules):
            return False
        # These two rules trust every rotation and reflection, but a shift may move their axes and break their lines.
        if instance.rule(Magic) is not None and not self._keeps_the_lines(permutation):
            return False
        return all(self.group.conjugates(each, [number]) <= self._wanted for each in self._wanted)

    def _image(self, permutation: Array, nodes: Array) -> Array:
        return np.asarray(self._nodes[permutation[np.searchsorted(self._nodes, nodes)]])

    @cached_property
    def _nodes(self) -> Array:
        return self._instance.graph.nodes()

    @cached_property
    def _given(self) -> Array:
        return self._instance.given_nodes()

    @cached_property
    def _wanted(self) -> frozenset[int]:
        """The symmetries of which a tour must have one, with their inverses."""
        wanted = wanted_symmetries(self._instance)
        return frozenset(map(self.group.number, [*wanted, *map(np.argsort, wanted)]))

    def _keeps_the_lines(self, permutation: Array) -> bool:
        """Whether rows go to rows and columns to columns, or each to the other."""
        rows, cols = wrapped_grid(self._instance.graph).places(self._nodes)
        return any(
            _follows_from(to_rows[permutation], rows) and _follows_from(to_cols[permutation], cols)
            for to_rows, to_cols in ((rows, cols), (cols, rows))
        )


def _follows_from(values: Array, keys: Array) -> bool:
    """Whether equal keys have equal values."""
    pairs = set(zip(keys.tolist(), values.tolist(), strict=True))
    return len(pairs) == len(dict(pairs))
