"""The loop that lays a tour stride by stride, and backs up as soon as some line cannot reach its sum.

A *gauge* is one digit of the steps along one line. It knows what it still needs. A table gives the least and
the most that the line's empty squares can still bring, at each depth of the search.
"""

from __future__ import annotations

import numpy as np

from ktsat.core.board import Array
from ktsat.runtime.compiled import (
    Bytes,
    Int32s,
    int32s,
)

NONE = -1  # No node, or no step.
PAUSED, FOUND, EXHAUSTED = 0, 1, 2


class Tables:
    """What stays the same through a search, which fills it in. Tables of several dimensions are flattened."""

    size: int
    stride_length: int
    depths: int  # So many strides, with their twins, make a tour.
    axes: int  # So many lines pass through each node.
    line_count: int
    digit_count: int
    width: int  # One more than the squares of the longest line.
    closed: bool
    has_twins: bool
    strides: Int32s  # [stride, place]: its node.
    first_option: Int32s  # [node]: where its options begin in those of a `Backtracking`.
    neighbours: Int32s
    first_neighbour: Int32s
    joined: Bytes  # [node, node]: whether the tour may move between them.
    fits: Bytes  # [step, node]: whether the tour may be there then.
    is_an_end: Bytes  # [depth, step]: whether the tour is still to go on from that step.
    needed_moves: Int32s  # [move, end]
    twin_node: Int32s
    twin_step: Int32s
    lines_of: Int32s  # [node, axis]
    digits: Int32s  # [step, digit]
    least: Int32s  # [depth, line, empty squares, digit]
    most: Int32s


class Backtracking:
    """A tour that is partly laid."""

    tables: Tables
    options: Int32s  # The strides that can follow each node in turn, and last those that can open the tour.
    depth: int  # How many strides are laid.
    # [depth]: the place in `options` of the stride that is laid there, or is the next to try.
    option_at: Int32s
    last_node_at: Int32s  # [depth]: the node that can only be the tour's last, or NONE.
    node_at: Int32s  # [step]
    step_of: Int32s  # [node]
    empty: Int32s  # [line]: its squares without a step.
    needs: Int32s  # [line, digit]

    def __init__(self, tables: Tables, options: Array, lengths: Array, needs: Array) -> None:
        self.tables, self.options, self.depth = tables, int32s(options), 0
        self.option_at = int32s(np.full(tables.depths + 1, tables.first_option[tables.size]))
        self.last_node_at = int32s(np.full(tables.depths + 1, NONE))
        self.node_at, self.step_of = map(int32s, np.full((2, tables.size), NONE))
        self.empty, self.needs = int32s(lengths.copy()), int32s(needs.copy())

    def advance(self, tries: int) -> int:
        """Try so many strides at most. After FOUND, `node_at` holds a tour, and a further call looks for the next."""
        depth = self.depth
        ending = PAUSED
        for _ in range(tries):
            head = self.tables.size
            if depth > 0:
                head = self.node_at[depth * self.tables.stride_length - 1]
            if depth == self.tables.depths or self.option_at[depth] == self.tables.first_option[head + 1]:
                if depth == 0:
                    ending = EXHAUSTED
                    break
                depth -= 1
                self._lift(depth, self.tables.stride_length)
                self.option_at[depth] += 1
            elif not self._lay(depth):
                self.option_at[depth] += 1
            elif not self._is_promising(depth + 1):
                self._lift(depth, self.tables.stride_length)
                self.option_at[depth] += 1
            else:
                depth += 1
                self.option_at[depth] = self.tables.first_option[
                    self.node_at[depth * self.tables.stride_length - 1]
                ]
                if depth == self.tables.depths and self._is_joined_up():
                    ending = FOUND
                    break
        self.depth = depth
        return ending

    def _lay(self, depth: int) -> bool:
        """Lay the stride that is next at this depth, with its twin; or nothing, if there is no room."""
        stride = self.options[self.option_at[depth]]
        for place in range(self.tables.stride_length):
            node = self.tables.strides[stride * self.tables.stride_length + place]
            step = depth * self.tables.stride_length + place
            if self.step_of[node] != NONE or not self.tables.fits[step * self.tables.size + node]:
                self._lift(depth, place)
                return False
            self._visit(step, node)
            if self.tables.twin_step[step] != step:
                self._visit(self.tables.twin_step[step], self.tables.twin_node[node])
        return True

    def _lift(self, depth: int, places: int) -> None:
        """Take back the first so many steps of the stride at this depth, with their twins."""
        first = depth * self.tables.stride_length
        for step in range(first, first + places):
            self._leave(step)
            if self.tables.twin_step[step] != step:
                self._leave(self.tables.twin_step[step])

    def _visit(self, step: int, node: int) -> None:
        self.node_at[step] = node
        self.step_of[node] = step
        self._tally(step, node, -1)

    def _leave(self, step: int) -> None:
        node = self.node_at[step]
        self.node_at[step] = NONE
        self.step_of[node] = NONE
        self._tally(step, node, 1)

    def _tally(self, step: int, node: int, sign: int) -> None:
        for axis in range(self.tables.axes):
            line = self.tables.lines_of[node * self.tables.axes + axis]
            self.empty[line] += sign
            for digit in range(self.tables.digit_count):
                change = sign * self.tables.digits[step * self.tables.digit_count + digit]
                self.needs[line * self.tables.digit_count + digit] += change

    def _is_promising(self, depth: int) -> bool:
        if self.tables.stride_length == 1 and not self._has_one_dead_end_at_most(depth):
            return False
        return self._sums_are_in_reach(depth) and self._needed_moves_are_in_reach()

    def _sums_are_in_reach(self, depth: int) -> bool:
        for line in range(self.tables.line_count):
            bounds = (
                (depth * self.tables.line_count + line) * self.tables.width + self.empty[line]
            ) * self.tables.digit_count
            for digit in range(self.tables.digit_count):
                need = self.needs[line * self.tables.digit_count + digit]
                if need < self.tables.least[bounds + digit] or need > self.tables.most[bounds + digit]:
                    return False
        return True

    def _needed_moves_are_in_reach(self) -> bool:
        """Beside the step of either end of such a move stands the other end, or nothing yet."""
        for end in range(len(self.tables.needed_moves)):
            step = self.step_of[self.tables.needed_moves[end]]
            if step == NONE:
                continue
            other = self.tables.needed_moves[end ^ 1]
            if not self._has_room(step - 1, other) and not self._has_room(step + 1, other):
                return False
        return True

    def _has_room(self, step: int, node: int) -> bool:
        if not self.tables.closed and not 0 <= step < self.tables.size:
            return False
        there = self.node_at[step % self.tables.size]
        return there == node or (there == NONE and self.step_of[node] == NONE)

    def _has_one_dead_end_at_most(self, depth: int) -> bool:
        """A free node with fewer than two ways left can only be the last. It is for strides of one step."""
        last = self.last_node_at[depth - 1]
        if depth >= 2:
            left = self.node_at[depth - 2]
            for index in range(self.tables.first_neighbour[left], self.tables.first_neighbour[left + 1]):
                node = self.tables.neighbours[index]
                if node == last or self.step_of[node] != NONE or self._ways_to(node, depth) >= 2:
                    continue
                if self.tables.has_twins or last != NONE or not self._may_be_last(node):
                    return False
                last = node
        self.last_node_at[depth] = last
        return True

    def _ways_to(self, node: int, depth: int) -> int:
        """Its neighbours that are free, or that are at an end of what is laid."""
        ways = 0
        for index in range(self.tables.first_neighbour[node], self.tables.first_neighbour[node + 1]):
            step = self.step_of[self.tables.neighbours[index]]
            if step == NONE or self.tables.is_an_end[depth * self.tables.size + step]:
                ways += 1
        return ways

    def _may_be_last(self, node: int) -> bool:
        if self.tables.closed and not self.tables.joined[node * self.tables.size + self.node_at[0]]:
            return False
        return self.tables.fits[(self.tables.size - 1) * self.tables.size + node] != 0

    def _is_joined_up(self) -> bool:
        """Whether the laid part is a move from its twin, and the tour closes if it must."""
        for step in range(1, self.tables.size):
            if not self.tables.joined[self.node_at[step - 1] * self.tables.size + self.node_at[step]]:
                return False
        return self._may_be_last(self.node_at[self.tables.size - 1])
