"""Every circuit by backtracking over edges, with all that each choice forces. For sparse, wide graphs.

Choose an edge and use it; when that case is exhausted, drop it. After each decision, three rules follow up:

- a node that has its two edges drops its others;
- a node that can spare no more edges uses those that it has left;
- an edge that would close a loop too early is dropped.

Decisions go on a trail, from which they are undone. All the state is in arrays, so that the search can stop
anywhere. Checkpoints hold those arrays under their names here.
"""

from __future__ import annotations

import numpy as np

from ktsat.runtime.compiled import (
    Int64s,
    int64s,
)
from ktsat.verbs.count.circuits import Circuits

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


class Branching:
    """The graph, then the whole state of the search."""

    ends: Int64s  # Two an edge.
    starts: Int64s  # Where each node's edges begin in `incident`.
    incident: Int64s
    odd: Int64s  # For each edge, 1 if it changes the parity.
    status: Int64s  # Of each edge.
    spare: Int64s  # How many more of a node's edges may be dropped.
    lacking: Int64s  # How many more it must use.
    mates: Int64s  # The other end of the path that a node ends; itself if it is on none.
    trail: Int64s
    choices: Int64s  # Where on the trail each choice stands whose other case is still to come.
    registers: Int64s

    def __init__(self, circuits: Circuits) -> None:
        ends, degrees, edges = circuits.ends(), circuits.degrees(), len(circuits.edges)
        self.ends = int64s(ends)
        self.starts = int64s(np.append(0, np.cumsum(degrees)))
        self.incident = int64s(np.argsort(ends, kind="stable") // 2)
        self.odd = int64s(np.array([circuits.is_odd(edge) for edge in range(edges)]))
        self.status = int64s(np.full(edges, OPEN))
        self.spare = int64s(degrees - 2)
        self.lacking = int64s(np.full(circuits.nodes, 2))
        self.mates = int64s(np.arange(circuits.nodes))
        self.trail = int64s(np.zeros(RECORD * edges))
        self.choices = int64s(np.zeros(edges))
        self.registers = int64s(np.zeros(REGISTERS))
        self.registers[PARITY] = circuits.parity
        self.registers[FAILED] = int(degrees.min() < 2)
        for edge in circuits.forced:
            self._decide(edge, USED)

    def used_edges(self) -> list[int]:
        """The circuit at which the search has paused."""
        return list(np.flatnonzero(np.asarray(self.status) == USED).tolist())

    def go_on(self, work: int, pause_at_each: bool) -> tuple[int, int]:
        """Go on with the search. Return why it stopped, and how many circuits it met."""
        found = 0
        for _ in range(work):
            self._follow_up()
            if self.registers[FAILED]:
                if self.registers[CHOICES] == 0:
                    return EXHAUSTED, found
                edge = self._undo_a_choice()
                self._decide(edge, DROPPED)
            elif self.registers[USES] == len(self.mates):
                self.registers[FAILED] = 1  # So that the search goes on past this circuit.
                if self.registers[PARITY] == 0:
                    found += 1
                    if pause_at_each:
                        return FOUND, found
            else:
                edge = self._most_urgent_edge()
                self.choices[self.registers[CHOICES]] = self.registers[TRAIL]
                self.registers[CHOICES] += 1
                # Even if the edge is refused, and so leaves no record, the undoing must find it there.
                self.trail[RECORD * self.registers[TRAIL] + EDGE] = edge
                self._decide(edge, USED)
        return PAUSED, found

    def _follow_up(self) -> None:
        """Decide all that the new decisions on the trail force."""
        while self.registers[SEEN] < self.registers[TRAIL] and not self.registers[FAILED]:
            record = RECORD * self.registers[SEEN]
            self.registers[SEEN] += 1
            edge = self.trail[record + EDGE]
            for side in range(2):
                node = self.ends[2 * edge + side]
                if self.lacking[node] == 0 or self.spare[node] == 0:
                    self._follow_up_at(node)
            if self.status[edge] == USED:
                # An edge between the ends of the longer path would close it. Either end will find that edge.
                self._follow_up_at(min(self.trail[record + FAR_A], self.trail[record + FAR_B]))

    def _follow_up_at(self, node: int) -> None:
        """Decide what a node leaves no choice about."""
        for index in range(self.starts[node], self.starts[node + 1]):
            edge = self.incident[index]
            if self.status[edge] != OPEN or self.registers[FAILED]:
                continue
            other = self.ends[2 * edge] + self.ends[2 * edge + 1] - node  # Whichever end is not this node.
            closes_early = self.mates[node] == other and self.registers[USES] + 1 < len(self.mates)
            if self.lacking[node] == 0 or closes_early:
                self._decide(edge, DROPPED)
            elif self.spare[node] == 0:
                self._decide(edge, USED)

    def _most_urgent_edge(self) -> int:
        """An open edge of the unfinished node that has the least freedom."""
        best = 0
        least = 2 * len(self.ends)  # More than any node has.
        for node in range(len(self.mates)):
            freedom = 2 * self.spare[node] + self.lacking[node]
            if self.lacking[node] > 0 and freedom < least:
                best = node
                least = freedom
        index = self.starts[best]
        while self.status[self.incident[index]] != OPEN:
            index += 1
        return self.incident[index]

    def _decide(self, edge: int, status: int) -> None:
        """Use or drop an edge, or else fail."""
        a, b = self.ends[2 * edge], self.ends[2 * edge + 1]
        if status == DROPPED:
            refused = self.spare[a] == 0 or self.spare[b] == 0
        else:
            closes_early = self.mates[a] == b and self.registers[USES] + 1 < len(self.mates)
            refused = closes_early or self.lacking[a] == 0 or self.lacking[b] == 0
        if refused:
            self.registers[FAILED] = 1
            return
        far_a, far_b = self.mates[a], self.mates[b]
        record = RECORD * self.registers[TRAIL]
        self.trail[record + EDGE] = edge
        self.trail[record + FAR_A] = far_a
        self.trail[record + FAR_B] = far_b
        self.registers[TRAIL] += 1
        self.status[edge] = status
        self._tally(edge, 1)
        if status == USED:
            self.mates[far_a], self.mates[far_b] = far_b, far_a

    def _undo_a_choice(self) -> int:
        """Undo the latest choice and all that followed it. Return its edge."""
        self.registers[CHOICES] -= 1
        while self.registers[TRAIL] > self.choices[self.registers[CHOICES]]:
            self.registers[TRAIL] -= 1
            record = RECORD * self.registers[TRAIL]
            edge = self.trail[record + EDGE]
            self._tally(edge, -1)
            if self.status[edge] == USED:
                self.mates[self.trail[record + FAR_A]] = self.ends[2 * edge]
                self.mates[self.trail[record + FAR_B]] = self.ends[2 * edge + 1]
            self.status[edge] = OPEN
        self.registers[SEEN] = self.registers[TRAIL]
        self.registers[FAILED] = 0
        return self.trail[RECORD * self.registers[TRAIL] + EDGE]

    def _tally(self, edge: int, change: int) -> None:
        """Enter a decision in the counts, with a change of 1; or take it out, with -1."""
        a, b = self.ends[2 * edge], self.ends[2 * edge + 1]
        if self.status[edge] == USED:
            self.lacking[a] -= change
            self.lacking[b] -= change
            self.registers[USES] += change
            self.registers[PARITY] ^= self.odd[edge]
        else:
            self.spare[a] -= change
            self.spare[b] -= change
