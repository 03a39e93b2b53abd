"""Every circuit by backtracking over edges, with all that each choice forces. For sparse, wide graphs."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ktsat.core.board import Array
from ktsat.solving.jit import helper, kernel
from ktsat.tasks.counting.circuits import Circuits

OPEN, USED, DROPPED = 0, 1, 2
FOUND, PAUSED, EXHAUSTED = 0, 1, 2
# The registers.
TRAIL, SEEN, CHOICES, USES, PARITY, FAILED = 0, 1, 2, 3, 4, 5


class Branching(NamedTuple):
    """The graph, then the whole state of the search."""

    ends: Array  # Two an edge.
    starts: Array  # Where each node's edges begin in `incident`.
    incident: Array
    odd: Array
    status: Array
    spare: Array  # How many more of a node's edges may be dropped.
    lacking: Array
    mates: Array  # The other end of the path that a node ends; itself if it is on none.
    trail: Array  # Three an edge decided: the edge, and the far ends of the paths that it joined.
    choices: Array  # Where on the trail each choice stands whose other case is still to come.
    registers: Array


def branching_of(circuits: Circuits) -> Branching:
    ends = np.array(circuits.edges, dtype=np.int64).ravel()
    degrees, edges = np.bincount(ends, minlength=circuits.nodes), len(circuits.edges)
    odd = np.isin(np.arange(edges), list(circuits.odd or ())).astype(np.int64)
    status, trail, choices, registers = (
        np.zeros(size, dtype=np.int64) for size in (edges, 3 * edges, edges, 6)
    )
    starts, incident = np.append(0, np.cumsum(degrees)), np.argsort(ends, kind="stable") // 2
    nodes = np.arange(circuits.nodes)
    state = Branching(
        ends,
        starts,
        incident,
        odd,
        status,
        degrees - 2,
        np.full_like(nodes, 2),
        nodes,
        trail,
        choices,
        registers,
    )
    registers[PARITY], registers[FAILED] = circuits.odd is not None, degrees.min() < 2
    for edge in circuits.forced:
        _decide(state, edge, USED)
    return state


@helper
def _decide(state: Branching, edge: int, status: int) -> None:
    registers, a, b = state.registers, state.ends[2 * edge], state.ends[2 * edge + 1]
    if status == DROPPED:
        refused = state.spare[a] == 0 or state.spare[b] == 0
    else:
        early = state.mates[a] == b and registers[USES] + 1 < len(state.mates)
        refused = early or state.lacking[a] == 0 or state.lacking[b] == 0
    if refused:
        registers[FAILED] = 1
        return
    at, far_a, far_b = 3 * registers[TRAIL], state.mates[a], state.mates[b]
    state.trail[at], state.trail[at + 1], state.trail[at + 2] = edge, far_a, far_b
    registers[TRAIL] += 1
    state.status[edge] = status
    _tally(state, edge, 1)
    if status == USED:
        state.mates[far_a], state.mates[far_b] = far_b, far_a


@helper
def _tally(state: Branching, edge: int, change: int) -> None:
    used = state.status[edge] == USED
    counts = state.lacking if used else state.spare
    counts[state.ends[2 * edge]] -= change
    counts[state.ends[2 * edge + 1]] -= change
    if used:
        state.registers[USES] += change
        state.registers[PARITY] ^= state.odd[edge]


@helper
def _follow(state: Branching, node: int) -> None:
    """Decide what a node leaves no choice about."""
    for index in range(state.starts[node], state.starts[node + 1]):
        edge = state.incident[index]
        if state.status[edge] == OPEN and not state.registers[FAILED]:
            other = state.ends[2 * edge] + state.ends[2 * edge + 1] - node
            if state.lacking[node] == 0 or (
                state.mates[node] == other and state.registers[USES] + 1 < len(state.mates)
            ):
                _decide(state, edge, DROPPED)
            elif state.spare[node] == 0:
                _decide(state, edge, USED)


@kernel
def branch(state: Branching, work: int, pause_at_each: bool) -> tuple[int, int]:
    """Go on with the search. Return why it stopped, and how many circuits it met."""
    registers, trail, found = state.registers, state.trail, 0
    for _ in range(work):
        while registers[SEEN] < registers[TRAIL] and not registers[FAILED]:
            at = 3 * registers[SEEN]
            registers[SEEN] += 1
            for side in range(2):
                node = state.ends[2 * trail[at] + side]
                if state.lacking[node] == 0 or state.spare[node] == 0:
                    _follow(state, node)
            if state.status[trail[at]] == USED:
                _follow(state, min(trail[at + 1], trail[at + 2]))
        if registers[FAILED]:
            if registers[CHOICES] == 0:
                return EXHAUSTED, found
            registers[CHOICES] -= 1
            while registers[TRAIL] > state.choices[registers[CHOICES]]:
                registers[TRAIL] -= 1
                at = 3 * registers[TRAIL]
                edge = trail[at]
                _tally(state, edge, -1)
                if state.status[edge] == USED:
                    state.mates[trail[at + 1]], state.mates[trail[at + 2]] = (
                        state.ends[2 * edge],
                        state.ends[2 * edge + 1],
                    )
                state.status[edge] = OPEN
            registers[SEEN], registers[FAILED] = registers[TRAIL], 0
            _decide(state, trail[3 * registers[TRAIL]], DROPPED)
        elif registers[USES] == len(state.mates):
            registers[FAILED] = 1
            found += registers[PARITY] == 0
            if found and pause_at_each:
                return FOUND, found
        else:
            best, least = 0, 1 << 60
            for node in range(len(state.mates)):
                cost = 2 * state.spare[node] + state.lacking[node]
                if state.lacking[node] and cost < least:
                    best, least = node, cost
            index = state.starts[best]
            while state.status[state.incident[index]] != OPEN:
                index += 1
            state.choices[registers[CHOICES]] = registers[TRAIL]
            registers[CHOICES] += 1
            trail[3 * registers[TRAIL]] = state.incident[index]
            _decide(state, state.incident[index], USED)
    return PAUSED, found
