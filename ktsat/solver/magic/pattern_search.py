"""One search for the magic tours that fit a pattern: its tables, and its state between turns."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ktsat.core.board import Array
from ktsat.core.instance import Instance
from ktsat.runtime.budget import Budget
from ktsat.runtime.compiled import SLICE, bytes_of, int32s, notice_if_slow
from ktsat.solver.magic.backtracker import EXHAUSTED, FOUND, PAUSED, Backtracking, Tables
from ktsat.solver.magic.patterns import Layout, Pattern
from ktsat.verifier.tours import tour_fault

_OUT_OF_REACH = 1 << 30  # No line needs so much.


class Search:
    def __init__(
        self, instance: Instance, layout: Layout, pattern: Pattern, random: np.random.Generator
    ) -> None:
        self.instance, self.layout, self.random = instance, layout, random
        self.is_backwards = _is_better_backwards(instance)
        if self.is_backwards:
            pattern = replace(pattern, digits=pattern.digits[:, ::-1])
        self.pattern = pattern
        self.tables, self.options = _tables(instance, layout, pattern, self.is_backwards)
        self.restart()

    def restart(self) -> None:
        """Begin again, with the options at each node in a new order. A copy can do so on its own."""
        first = np.asarray(self.tables.first_option)
        owners = np.repeat(np.arange(len(first) - 1), np.diff(first))
        self.options = self.options[np.lexsort((self.random.random(len(self.options)), owners))]
        shares = [self.layout.shares(int(digit.sum())) for digit in self.pattern.digits]
        self.state = Backtracking(self.tables, self.options, self.layout.lengths, np.array(shares).T)
        self.is_exhausted = False

    def go_on(self, budget: Budget, tries: int) -> Array | None:
        """A tour that keeps all the rules, if the next within so many tries does."""
        for done in range(0, tries, SLICE):
            budget.report("searching for magic sums")
            notice_if_slow(SLICE + 2 * done, budget)
            ending = self.state.advance(min(SLICE, tries - done))
            if ending != PAUSED:
                break
        self.is_exhausted = ending == EXHAUSTED
        if ending != FOUND:
            return None
        order = self.layout.nodes[np.asarray(self.state.node_at)]
        if self.is_backwards:
            order = order[::-1]
        if tour_fault(self.instance, order) is not None:
            return None
        # The search opens on only one of the nodes that are alike, but a seed may lead to any.
        symmetries = self.instance.symmetries()
        return symmetries[self.random.integers(len(symmetries))].image(order)


def _is_better_backwards(instance: Instance) -> bool:
    """A given step prunes the more, the sooner the search comes to it."""
    steps = [step for step, _ in instance.given_steps()]
    return len(steps) > 0 and instance.size + 1 - max(steps) < min(steps)


def _tables(instance: Instance, layout: Layout, pattern: Pattern, is_backwards: bool) -> tuple[Tables, Array]:
    """With the options at each node."""
    fits = _fits(instance, layout, pattern)
    if is_backwards:
        fits = fits[::-1]
    joined = _joined(instance, layout, pattern)
    strides = _strides_along(joined, pattern.strides)
    options = [np.flatnonzero(row[strides[:, 0]]) for row in joined]
    options.append(_openings(instance, layout, strides))
    neighbours = [np.flatnonzero(row) for row in joined]
    steps_by_depth = _steps_by_depth(pattern)
    least, most = _bounds(layout, pattern, steps_by_depth)
    tables = Tables()
    tables.size = layout.size
    tables.stride_length = strides.shape[1]
    tables.depths = len(steps_by_depth)
    tables.axes = len(layout.line_counts)
    tables.line_count = len(layout.lengths)
    tables.digit_count = len(pattern.digits)
    tables.width = int(layout.lengths.max()) + 1
    tables.closed = instance.closed
    tables.has_twins = len(steps_by_depth) * strides.shape[1] < layout.size
    tables.strides = int32s(strides)
    tables.first_option = int32s(_starts_of(options))
    tables.neighbours = int32s(np.concatenate(neighbours))
    tables.first_neighbour = int32s(_starts_of(neighbours))
    tables.joined = bytes_of(joined)
    tables.fits = bytes_of(fits)
    tables.is_an_end = bytes_of(_ends(steps_by_depth, layout.size, pattern.twins.slides))
    tables.needed_moves = int32s(layout.indices(np.column_stack(instance.used_moves)))
    tables.twin_node = int32s(pattern.twins.of_node)
    tables.twin_step = int32s(pattern.twins.of_step)
    tables.lines_of = int32s(layout.lines_of)
    tables.digits = int32s(pattern.digits.T)
    tables.least = int32s(least)
    tables.most = int32s(most)
    return tables, np.concatenate(options)


def _starts_of(lists: list[Array]) -> Array:
    return np.cumsum([0, *map(len, lists)])


def _joined(instance: Instance, layout: Layout, pattern: Pattern) -> Array:
    """Whether the tour may move between two nodes. Then it moves between their twins as well."""
    joined = layout.joined()
    tails, heads = map(layout.indices, instance.avoided_moves)
    joined[tails, heads] = joined[heads, tails] = False
    twin = pattern.twins.of_node
    return np.asarray(joined & joined[np.ix_(twin, twin)])


def _strides_along(joined: Array, strides: Array) -> Array:
    return np.asarray(strides[joined[strides[:, :-1], strides[:, 1:]].all(axis=1)])


def _openings(instance: Instance, layout: Layout, strides: Array) -> Array:
    """The strides that may come first. Of the nodes that the question's symmetries swap, one will do."""
    lowest_image = np.min([symmetry.image(layout.nodes) for symmetry in instance.symmetries()], axis=0)
    return np.flatnonzero((lowest_image == layout.nodes)[strides[:, 0]])


def _fits(instance: Instance, layout: Layout, pattern: Pattern) -> Array:
    """Whether the tour may be at a node at a step, for all that the given steps and the twins say."""
    graph, twins, indices = instance.graph, pattern.twins, np.arange(layout.size)
    fits = np.equal.outer(twins.of_step == indices, twins.of_node == indices)
    for given_step, given_node in instance.given_steps():
        steps_away = abs(indices - (given_step - 1))[:, None]
        if instance.closed:
            steps_away = np.minimum(steps_away, layout.size - steps_away)
        moves_away = _moves_from(int(layout.indices(given_node)), layout)
        fits &= (moves_away <= steps_away) & ((moves_away == 0) == (steps_away == 0))
        if graph.changes_colour:
            fits &= moves_away % 2 == steps_away % 2
    return np.asarray(fits & fits[np.ix_(twins.of_step, twins.of_node)])


def _moves_from(source: int, layout: Layout) -> Array:
    """How many moves away each node is."""
    distances = np.full(layout.size, layout.size)
    layer, distance = {source}, 0
    while layer:
        distances[list(layer)] = distance
        layer = {other for node in layer for other in layout.beside[node] if distances[other] == layout.size}
        distance += 1
    return distances


def _steps_by_depth(pattern: Pattern) -> list[Array]:
    """The steps that are laid at each depth of the search: those of a stride, and their twins."""
    twin = pattern.twins.of_step
    leading = np.flatnonzero(np.arange(len(twin)) <= twin)
    return [np.union1d(steps, twin[steps]) for steps in leading.reshape(-1, pattern.strides.shape[1])]


def _ends(steps_by_depth: list[Array], size: int, is_a_ring: bool) -> Array:
    """[depth, step]: whether a step beside this one is still to be laid."""
    is_free = np.zeros((len(steps_by_depth) + 1, size), dtype=bool)
    for depth, steps in enumerate(steps_by_depth):
        is_free[: depth + 1, steps] = True
    padded = np.pad(is_free, ((0, 0), (1, 1)), mode="wrap" if is_a_ring else "constant")
    return np.asarray(padded[:, :-2] | padded[:, 2:])


def _bounds(layout: Layout, pattern: Pattern, steps_by_depth: list[Array]) -> tuple[Array, Array]:
    """The least and the most of each digit that so many empty squares of a line can bring, at each depth."""
    width = int(layout.lengths.max()) + 1
    shape = (len(steps_by_depth) + 1, len(layout.lengths), width, len(pattern.digits))
    least, most = np.empty(shape, dtype=np.int32), np.empty(shape, dtype=np.int32)
    at_once = _most_squares_at_once(layout, pattern)
    for squares in np.unique(at_once).tolist():
        lines = at_once == squares
        least[:, lines] = _least_sums(pattern.digits, steps_by_depth, squares, width)[:, None]
        most[:, lines] = -_least_sums(-pattern.digits, steps_by_depth, squares, width)[:, None]
    return least, most


def _most_squares_at_once(layout: Layout, pattern: Pattern) -> Array:
    """For each line, the most of its squares that one stride and its twin take."""
    most = np.zeros(len(layout.lengths), dtype=np.int64)
    for stride in pattern.strides:
        nodes = np.union1d(stride, pattern.twins.of_node[stride])
        most = np.maximum(most, np.bincount(layout.lines_of[nodes].ravel(), minlength=len(most)))
    return most


def _least_sums(digits: Array, steps_by_depth: list[Array], at_once: int, width: int) -> Array:
    """[depth, squares, digit], for a line that gets at most `at_once` of the steps of any one depth."""
    sums = np.full((len(steps_by_depth) + 1, width, len(digits)), _OUT_OF_REACH)
    sums[:, 0] = 0
    smallest = np.empty((0, len(digits)), dtype=np.int64)
    for depth in reversed(range(len(steps_by_depth))):
        offered = np.sort(digits.T[steps_by_depth[depth]], axis=0)[:at_once]
        smallest = np.sort(np.concatenate([smallest, offered]), axis=0)[: width - 1]
        sums[depth, 1 : len(smallest) + 1] = np.cumsum(smallest, axis=0)
    return sums
