"""Every circuit by backtracking over edges, with all that each choice forces. For sparse, wide graphs.

Choose an edge and use it; when that case is exhausted, drop it. After each decision, three rules follow up:

- a node that has its two edges drops its others;
- a node that can spare no more edges uses those that it has left;
- an edge that would close a loop too early is dropped.

Decisions go on a trail, from which they are undone. All the state is in arrays, so that the search can stop
anywhere. Checkpoints hold those arrays under their names here.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ktsat.core.board import Array
from ktsat.solving.jit import inlined_helper, kernel
from ktsat.tasks.counting.circuits import Circuits

OPEN, USED, DROPPED = 0, 1, 2  # What is known of an edge.
FOUND, PAUSED, EXHAUSTED = 0, 1, 2  # Why a search stops.

# The registers.
TRAIL = 0  # How many decisions are on the trail.
SEEN = 1  # How many of those have been followed up.
CHOICES = 2  # How many choices have their other case still to come.
USES = 3  # How many edges are used.
PARITY = 4  # 1 while the circuit has the wrong number of odd edges.
FAILED = 5  # 1 if nothing more is to be found without undoing a choice.
REGISTERS = 6

# A record on the trail: an edge, and the far ends of the two paths that it joins.
EDGE, FAR_A, FAR_B, RECORD = 0, 1, 2, 3


class Branching(NamedTuple):
    """The graph, then the whole state of the search."""

    ends: Array  # Two an edge.
    starts: Array  # Where each node's edges begin in `incident`.
    incident: Array
    odd: Array  # For each edge, 1 if it changes the parity.
    status: Array  # Of each edge.
    spare: Array  # How many more of a node's edges may be dropped.
    lacking: Array  # How many more it must use.
    mates: Array  # The other end of the path that a node ends; itself if it is on none.
    trail: Array
    choices: Array  # Where on the trail each choice stands whose other case is still to come.
    registers: Array


def branching_of(circuits: Circuits) -> Branching:
    ends = circuits.ends()
    degrees = circuits.degrees()
    edges = len(circuits.edges)
    state = Branching(
        ends=ends,
        starts=np.append(0, np.cumsum(degrees)),
        incident=np.argsort(ends, kind="stable") // 2,
        odd=np.array([circuits.is_odd(edge) for edge in range(edges)], dtype=np.int64),
        status=np.full(edges, OPEN, dtype=np.int64),
        spare=degrees - 2,
        lacking=np.full(circuits.nodes, 2, dtype=np.int64),
        mates=np.arange(circuits.nodes),
        trail=np.zeros(RECORD * edges, dtype=np.int64),
        choices=np.zeros(edges, dtype=np.int64),
        registers=np.zeros(REGISTERS, dtype=np.int64),
    )
    state.registers[PARITY] = circuits.parity
    if degrees.min() < 2:
        state.registers[FAILED] = 1
    for edge in circuits.forced:
        _decide(state, edge, USED)
    return state


def used_edges(state: Branching) -> list[int]:
    """The circuit at which the search has paused."""
    return list(np.flatnonzero(state.status == USED).tolist())


@kernel
def branch(state: Branching, work: int, pause_at_each: bool) -> tuple[int, int]:
    """Go on with the search. Return why it stopped, and how many circuits it met."""
    registers = state.registers
    found = 0
    for _ in range(work):
        _follow_up(state)
        if registers[FAILED]:
            if registers[CHOICES] == 0:
                return EXHAUSTED, found
            edge = _undo_a_choice(state)
            _decide(state, edge, DROPPED)
        elif registers[USES] == len(state.mates):
            registers[FAILED] = 1  # So that the search goes on past this circuit.
            if registers[PARITY] == 0:
                found += 1
                if pause_at_each:
                    return FOUND, found
        else:
            edge = _most_urgent_edge(state)
            state.choices[registers[CHOICES]] = registers[TRAIL]
            registers[CHOICES] += 1
            # Even if the edge is refused, and so leaves no record, the undoing must find it there.
            state.trail[RECORD * registers[TRAIL] + EDGE] = edge
            _decide(state, edge, USED)
    return PAUSED, found


@inlined_helper
def _follow_up(state: Branching) -> None:
    """Decide all that the new decisions on the trail force."""
    registers, trail = state.registers, state.trail
    while registers[SEEN] < registers[TRAIL] and not registers[FAILED]:
        record = RECORD * registers[SEEN]
        registers[SEEN] += 1
        edge = trail[record + EDGE]
        for side in range(2):
            node = state.ends[2 * edge + side]
            if state.lacking[node] == 0 or state.spare[node] == 0:
                _follow_up_at(state, node)
        if state.status[edge] == USED:
            # An edge between the ends of the longer path would close it. Either end will find that edge.
            _follow_up_at(state, min(trail[record + FAR_A], trail[record + FAR_B]))


@inlined_helper
def _follow_up_at(state: Branching, node: int) -> None:
    """Decide what a node leaves no choice about."""
    for index in range(state.starts[node], state.starts[node + 1]):
        edge = state.incident[index]
        if state.status[edge] != OPEN or state.registers[FAILED]:
            continue
        other = state.ends[2 * edge] + state.ends[2 * edge + 1] - node  # Whichever end is not this node.
        closes_early = state.mates[node] == other and state.registers[USES] + 1 < len(state.mates)
        if state.lacking[node] == 0 or closes_early:
            _decide(state, edge, DROPPED)
        elif state.spare[node] == 0:
            _decide(state, edge, USED)


@inlined_helper
def _most_urgent_edge(state: Branching) -> int:
    """An open edge of the unfinished node that has the least freedom."""
    best = 0
    least = 2 * len(state.ends)  # More than any node has.
    for node in range(len(state.mates)):
        freedom = 2 * state.spare[node] + state.lacking[node]
        if state.lacking[node] > 0 and freedom < least:
            best = node
            least = freedom
    index = state.starts[best]
    while state.status[state.incident[index]] != OPEN:
        index += 1
    edge: int = state.incident[index]
    return edge


@inlined_helper
def _decide(state: Branching, edge: int, status: int) -> None:
    """Use or drop an edge, or else fail."""
    registers = state.registers
    a, b = state.ends[2 * edge], state.ends[2 * edge + 1]
    if status == DROPPED:
        refused = state.spare[a] == 0 or state.spare[b] == 0
    else:
        closes_early = state.mates[a] == b and registers[USES] + 1 < len(state.mates)
        refused = closes_early or state.lacking[a] == 0 or state.lacking[b] == 0
    if refused:
        registers[FAILED] = 1
        return
    far_a, far_b = state.mates[a], state.mates[b]
    record = RECORD * registers[TRAIL]
    state.trail[record + EDGE] = edge
    state.trail[record + FAR_A] = far_a
    state.trail[record + FAR_B] = far_b
    registers[TRAIL] += 1
    state.status[edge] = status
    _tally(state, edge, 1)
    if status == USED:
        state.mates[far_a], state.mates[far_b] = far_b, far_a


@inlined_helper
def _undo_a_choice(state: Branching) -> int:
    """Undo the latest choice and all that followed it. Return its edge."""
    registers, trail = state.registers, state.trail
    registers[CHOICES] -= 1
    while registers[TRAIL] > state.choices[registers[CHOICES]]:
        registers[TRAIL] -= 1
        record = RECORD * registers[TRAIL]
        edge = trail[record + EDGE]
        _tally(state, edge, -1)
        if state.status[edge] == USED:
            state.mates[trail[record + FAR_A]] = state.ends[2 * edge]
            state.mates[trail[record + FAR_B]] = state.ends[2 * edge + 1]
        state.status[edge] = OPEN
    registers[SEEN] = registers[TRAIL]
    registers[FAILED] = 0
    chosen: int = trail[RECORD * registers[TRAIL] + EDGE]
    return chosen


@inlined_helper
def _tally(state: Branching, edge: int, change: int) -> None:
    """Enter a decision in the counts, with a change of 1; or take it out, with -1."""
    a, b = state.ends[2 * edge], state.ends[2 * edge + 1]
    if state.status[edge] == USED:
        state.lacking[a] -= change
        state.lacking[b] -= change
        state.registers[USES] += change
        state.registers[PARITY] ^= state.odd[edge]
    else:
        state.spare[a] -= change
        state.spare[b] -= change
