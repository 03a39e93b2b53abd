"""Which symmetries make two tours one: those of the board that keep the question."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property, partial

import numpy as np

from ktsat.core.board import Array
from ktsat.core.explicit_graph import ExplicitGraph
from ktsat.core.graph import MoveGraph, Symmetry
from ktsat.core.grid_graph import GridGraph
from ktsat.core.instance import Instance
from ktsat.core.rules.custom import CustomRules
from ktsat.core.rules.magic import Magic
from ktsat.runtime.budget import Budget
from ktsat.runtime.errors import InputError
from ktsat.runtime.memory import need_memory
from ktsat.solver.symmetry.step_maps import permutations, wanted_symmetries
from ktsat.verbs.count.groups import IDENTITY, Group, refuse_a_large_group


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
        if instance.ignores_numbering and not instance.fixes_numbering:
            # It only says where the numbering of a closed tour begins.
            instance = replace(instance, start=None)
        # Nothing says which symmetries keep a user's constraints. So a class counts if any of its tours does.
        instance = replace(
            instance, rules=tuple(rule for rule in instance.rules if not isinstance(rule, CustomRules))
        )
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
            from ktsat.verbs.count.automorphisms import automorphisms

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


# The symmetries of a wrapped board with its shifts: each is a rotation or reflection, and then a shift.
#
# A twisted board is laid beside a copy of itself that is upside down. That *cover* wraps without a twist, so a
# shift along its columns flips what passes the seam. A shift along its rows moves the two halves opposite ways,
# and is a shift of the board only where those are the same: by none of the rows, or by half of them.

_HOLE = -1
_BYTES_A_CELL = 100  # For the cover and its transforms.


def wrapped_grid(graph: MoveGraph) -> GridGraph:
    """The graph, if it has shifts."""
    if not isinstance(graph, GridGraph) or graph.wrap is None:
        raise InputError(f"this {graph.whole} has no wrap, and so no shifts: drop --shifts")
    return graph


def motions_and_shifts(graph: MoveGraph, budget: Budget) -> Group:
    """All that keep the board. Those without a shift come first, and so have the numbers that they have alone."""
    grid = wrapped_grid(graph)
    need_memory(_BYTES_A_CELL * grid.span, "Finding the shifts of this board", "Drop --shifts.")
    cover = _cover(grid)
    is_square = cover != _HOLE
    candidates: list[tuple[Array, tuple[int, int]]] = []
    for moved in _motions(cover, grid):
        budget.report("finding the shifts")
        shifts = np.argwhere(_fits(is_square, moved != _HOLE) & _shifts_of_the_surface(cover, grid))
        refuse_a_large_group(len(candidates) + len(shifts), grid.size, "motions and shifts", "drop --shifts")
        candidates += [(moved, (down, right)) for down, right in shifts.tolist()]

    distinct = {each.astype(np.int32).tobytes(): None for each in permutations(grid, grid.symmetries())}
    symmetry = np.empty(grid.size, dtype=np.int32)
    for done, (moved, shift) in enumerate(candidates):
        budget.report("finding the shifts", done, len(candidates))
        symmetry[np.roll(moved, shift, axis=(0, 1))[is_square]] = cover[is_square]
        distinct[symmetry.tobytes()] = None
    return Group([np.frombuffer(each, dtype=np.int32) for each in distinct])


def _cover(grid: GridGraph) -> Array:
    """Each cell holds the index of its node."""
    cells: Array = np.full((grid.rows, grid.cols), _HOLE, dtype=np.int32)
    cells.flat[grid.nodes()] = np.arange(grid.size)
    if grid.twists:
        cells = np.hstack([cells, np.flipud(cells)])
    if grid.joins_rows:
        return cells
    occupied = np.flatnonzero((cells != _HOLE).any(axis=1))  # Empty margins do not count.
    return cells[occupied[0] : occupied[-1] + 1]


def _motions(cover: Array, grid: GridGraph) -> Iterator[Array]:
    is_a_square_torus = grid.joins_rows and not grid.twists and grid.rows == grid.cols
    for turned in (cover, cover.T) if is_a_square_torus else (cover,):
        yield from (turned, np.flipud(turned), np.fliplr(turned), np.flip(turned))


def _fits(squares: Array, moved: Array) -> Array:
    """For each shift, whether it lays the moved squares on the squares. One correlation tries them all."""
    overlaps = np.fft.irfft2(np.fft.rfft2(squares) * np.fft.rfft2(moved).conj(), squares.shape)
    return np.asarray(np.rint(overlaps) == np.count_nonzero(squares))


def _shifts_of_the_surface(cover: Array, grid: GridGraph) -> Array:
    """For each shift of the cover, whether it is one. A whole round of a twisted board is only a flip."""
    down, right = np.ogrid[: cover.shape[0], : cover.shape[1]]
    allowed = np.broadcast_to(right < grid.cols, cover.shape)
    if not grid.joins_rows:
        return np.asarray(allowed & (down == 0))
    if grid.twists:
        return np.asarray(allowed & (2 * down % grid.rows == 0))
    return allowed
