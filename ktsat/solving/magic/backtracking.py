"""The loop that lays a tour stride by stride, and backs up as soon as some line cannot reach its sum.

A *gauge* is one digit of the steps along one line. It knows what it still needs. A table gives the least and
the most that the line's empty squares can still bring, at each depth of the search.
"""

from __future__ import annotations

from typing import NamedTuple

from ktsat.core.board import Array
from ktsat.solving.jit import inlined_helper, kernel

NONE = -1  # No node, or no step.
PAUSED, FOUND, EXHAUSTED = 0, 1, 2


class Tables(NamedTuple):
    """What stays the same through a search. Tables of several dimensions are flattened, row after row."""

    size: int
    stride_length: int
    depths: int  # So many strides, with their twins, make a tour.
    axes: int  # So many lines pass through each node.
    line_count: int
    digit_count: int
    width: int  # One more than the squares of the longest line.
    closed: bool
    has_twins: bool
    strides: Array  # [stride, place]: its node.
    options: Array  # The strides that can follow each node in turn, and last those that can open the tour.
    first_option: Array  # [node]: where its options begin.
    neighbours: Array
    first_neighbour: Array
    joined: Array  # [node, node]: whether the tour may move between them.
    fits: Array  # [step, node]: whether the tour may be there then.
    is_an_end: Array  # [depth, step]: whether the tour is still to go on from that step.
    needed_moves: Array  # [move, end]
    twin_node: Array
    twin_step: Array
    lines_of: Array  # [node, axis]
    digits: Array  # [step, digit]
    least: Array  # [depth, line, empty squares, digit]
    most: Array


class State(NamedTuple):
    depth: Array  # One number: how many strides are laid.
    option_at: (
        Array  # [depth]: the place in `options` of the stride that is laid there, or is the next to try.
    )
    last_node_at: Array  # [depth]: the node that can only be the tour's last, or NONE.
    node_at: Array  # [step]
    step_of: Array  # [node]
    empty: Array  # [line]: its squares without a step.
    needs: Array  # [line, digit]


@kernel
def advance(tables: Tables, state: State, tries: int) -> int:
    """Try so many strides at most. After FOUND, `node_at` holds a tour, and a further call looks for the next."""
    depth = state.depth[0]
    ending = PAUSED
    for _ in range(tries):
        head = tables.size
        if depth > 0:
            head = state.node_at[depth * tables.stride_length - 1]
        if depth == tables.depths or state.option_at[depth] == tables.first_option[head + 1]:
            if depth == 0:
                ending = EXHAUSTED
                break
            depth -= 1
            _lift(tables, state, depth, tables.stride_length)
            state.option_at[depth] += 1
        elif not _lay(tables, state, depth):
            state.option_at[depth] += 1
        elif not _is_promising(tables, state, depth + 1):
            _lift(tables, state, depth, tables.stride_length)
            state.option_at[depth] += 1
        else:
            depth += 1
            state.option_at[depth] = tables.first_option[state.node_at[depth * tables.stride_length - 1]]
            if depth == tables.depths and _is_joined_up(tables, state):
                ending = FOUND
                break
    state.depth[0] = depth
    return ending


@inlined_helper
def _lay(tables: Tables, state: State, depth: int) -> bool:
    """Lay the stride that is next at this depth, with its twin; or nothing, if there is no room."""
    stride = tables.options[state.option_at[depth]]
    for place in range(tables.stride_length):
        node = tables.strides[stride * tables.stride_length + place]
        step = depth * tables.stride_length + place
        if state.step_of[node] != NONE or not tables.fits[step * tables.size + node]:
            _lift(tables, state, depth, place)
            return False
        _visit(tables, state, step, node)
        if tables.twin_step[step] != step:
            _visit(tables, state, tables.twin_step[step], tables.twin_node[node])
    return True


@inlined_helper
def _lift(tables: Tables, state: State, depth: int, places: int) -> None:
    """Take back the first so many steps of the stride at this depth, with their twins."""
    first = depth * tables.stride_length
    for step in range(first, first + places):
        _leave(tables, state, step)
        if tables.twin_step[step] != step:
            _leave(tables, state, tables.twin_step[step])


@inlined_helper
def _visit(tables: Tables, state: State, step: int, node: int) -> None:
    state.node_at[step] = node
    state.step_of[node] = step
    _tally(tables, state, step, node, -1)


@inlined_helper
def _leave(tables: Tables, state: State, step: int) -> None:
    node = state.node_at[step]
    state.node_at[step] = NONE
    state.step_of[node] = NONE
    _tally(tables, state, step, node, 1)


@inlined_helper
def _tally(tables: Tables, state: State, step: int, node: int, sign: int) -> None:
    for axis in range(tables.axes):
        line = tables.lines_of[node * tables.axes + axis]
        state.empty[line] += sign
        for digit in range(tables.digit_count):
            change = sign * tables.digits[step * tables.digit_count + digit]
            state.needs[line * tables.digit_count + digit] += change


@inlined_helper
def _is_promising(tables: Tables, state: State, depth: int) -> bool:
    if tables.stride_length == 1 and not _has_one_dead_end_at_most(tables, state, depth):
        return False
    return _sums_are_in_reach(tables, state, depth) and _needed_moves_are_in_reach(tables, state)


@inlined_helper
def _sums_are_in_reach(tables: Tables, state: State, depth: int) -> bool:
    for line in range(tables.line_count):
        bounds = ((depth * tables.line_count + line) * tables.width + state.empty[line]) * tables.digit_count
        for digit in range(tables.digit_count):
            need = state.needs[line * tables.digit_count + digit]
            if need < tables.least[bounds + digit] or need > tables.most[bounds + digit]:
                return False
    return True


@inlined_helper
def _needed_moves_are_in_reach(tables: Tables, state: State) -> bool:
    """Beside the step of either end of such a move stands the other end, or nothing yet."""
    for end in range(len(tables.needed_moves)):
        step = state.step_of[tables.needed_moves[end]]
        if step == NONE:
            continue
        other = tables.needed_moves[end ^ 1]
        if not _has_room(tables, state, step - 1, other) and not _has_room(tables, state, step + 1, other):
            return False
    return True


@inlined_helper
def _has_room(tables: Tables, state: State, step: int, node: int) -> bool:
    if not tables.closed and not 0 <= step < tables.size:
        return False
    there = state.node_at[step % tables.size]
    return bool(there == node or (there == NONE and state.step_of[node] == NONE))


@inlined_helper
def _has_one_dead_end_at_most(tables: Tables, state: State, depth: int) -> bool:
    """A free node with fewer than two ways left can only be the last. It is for strides of one step."""
    last = state.last_node_at[depth - 1]
    if depth >= 2:
        left = state.node_at[depth - 2]
        for index in range(tables.first_neighbour[left], tables.first_neighbour[left + 1]):
            node = tables.neighbours[index]
            if node == last or state.step_of[node] != NONE or _ways_to(tables, state, node, depth) >= 2:
                continue
            if tables.has_twins or last != NONE or not _may_be_last(tables, state, node):
                return False
            last = node
    state.last_node_at[depth] = last
    return True


@inlined_helper
def _ways_to(tables: Tables, state: State, node: int, depth: int) -> int:
    """Its neighbours that are free, or that are at an end of what is laid."""
    ways = 0
    for index in range(tables.first_neighbour[node], tables.first_neighbour[node + 1]):
        step = state.step_of[tables.neighbours[index]]
        if step == NONE or tables.is_an_end[depth * tables.size + step]:
            ways += 1
    return ways


@inlined_helper
def _may_be_last(tables: Tables, state: State, node: int) -> bool:
    if tables.closed and not tables.joined[node * tables.size + state.node_at[0]]:
        return False
    return bool(tables.fits[(tables.size - 1) * tables.size + node])


@inlined_helper
def _is_joined_up(tables: Tables, state: State) -> bool:
    """Whether the laid part is a move from its twin, and the tour closes if it must."""
    for step in range(1, tables.size):
        if not tables.joined[state.node_at[step - 1] * tables.size + state.node_at[step]]:
            return False
    return _may_be_last(tables, state, state.node_at[tables.size - 1])
