"""The *strands* of growth.py, which are paths from clue to clue among vacant slots, and small changes to them.

    a detour takes in one or two vacant slots,        a - b    becomes    a - v - w - b
    and may leave others vacant                   a - x - b    becomes    a - v - b

    a shortcut from a to c frees a piece      a - x ... y - c    becomes    a - c
    which goes wherever it fits                       p - q    becomes    p - x ... y - q

    a reversal only stirs                 a - x ... c - d    becomes    a - c ... x - d

A piece whose ends are a move apart is a loop, and can be opened anywhere. No change moves a clue, so the clues
stay in order. Each slot knows its stretch, so the cost of a change does not grow with the number of clues.
A change is kept by the rule of annealing, on the cost that growth.py gives. The local search cannot do this job,
as it works on a whole tour.
"""

from __future__ import annotations

import numpy as np

from ktsat.core.board import Array
from ktsat.core.graph import MoveGraph
from ktsat.runtime.compiled import (
    Bytes,
    Floats,
    Int32s,
    Int64s,
    bytes_of,
    floats,
    int32s,
    int64s,
)
from ktsat.runtime.random_numbers import Random
from ktsat.solver.two_factor.slot_graph import (
    NONE,
    RULED,
    SQUARE,
    SlotGraph,
    node_in,
    slot_of,
)

VACANT, NO_STRETCH = (
    -1,
    -2,
)  # In place of a stretch. The second is for the last slot of an open tour, and for no node.
UNLISTED = -1


# A stretch that is `excess` moves off costs  |excess| + weight * excess ** 2.
# The first term keeps a right length right.
_WEIGHT = 10.0  # Divided by the stretch's length, so that the long ones give way.
_WEIGHT_OF_ONE_MOVE = 1e6  # Such a stretch has nothing to gain by changing.
# A stretch of more moves runs cooler, as the nodes that it shed would be too far apart to pair up again.
_FULL_HEAT_UP_TO, _LEAST_HEAT = 30, 0.1

_DETOUR_SKIPS = 6  # A detour rejoins its stretch within so many moves.
_SHORT_PIECE, _LONG_PIECE = 8, 1 << 14  # Slots.
_NEARBY = 4  # Moves.
_TRY_WORK = 8  # A try costs about as much as so many steps along a path.
_STRETCH_ONE_IN, _DETOUR_ONE_IN = 4, 3  # One try in so many is of this kind.


class IndexSet:
    """Some numbers below a bound. One is added, removed or drawn at random in constant time."""

    members: Int32s  # Up to `count`.
    places: Int32s  # For each number, its index there, or UNLISTED if it has never had one.
    count: int

    def __init__(self, is_member: Array) -> None:
        found = np.flatnonzero(is_member)
        members, places = np.full((2, len(is_member)), UNLISTED, dtype=np.int32)
        members[: len(found)] = found
        places[found] = np.arange(len(found))
        self.members, self.places, self.count = int32s(members), int32s(places), len(found)

    def add(self, number: int) -> None:
        self.members[self.count] = number
        self.places[number] = self.count
        self.count += 1

    def remove(self, number: int) -> None:
        """The last member takes its place."""
        self.count -= 1
        last = self.members[self.count]
        self.members[self.places[number]] = last
        self.places[last] = self.places[number]

    def draw(self, random: Random) -> int:
        return self.members[random.below(self.count)]

    def listed(self) -> Array:
        return np.asarray(self.members)[: self.count]


class Strands:
    graph: SlotGraph
    random: Random
    work: int
    # The paths
    after: Int32s  # For each slot on a path, the next.
    stretch_of: Int32s  # For each slot, the stretch of the move that leaves it.
    pinned: Bytes  # For each slot, whether its step is given.
    firsts: Int32s  # For each stretch, its first slot.
    excess: Int64s  # For each stretch, how many moves it has beyond those that it should have.
    wrong: IndexSet  # The stretches whose excess is not 0.
    vacant: IndexSet  # The vacant slots, without those that no path has come near.
    # The cost, and the heat
    weights: Floats  # For each stretch.
    penalties: Floats  # For each slot, what it costs to leave it vacant.
    distances: Int32s  # For each slot. A swap of equal lengths pulls a vacancy towards lower ones.
    slot_heats: Floats  # For the tries around a vacant slot.
    stretch_heats: Floats  # For the tries along a wrong stretch.
    # Room to work in
    cursors: Int32s  # For each stretch, where it was last worked on.
    beside: Int32s  # For each slot, some neighbour. It makes the test for a move cheap.
    piece: Int32s  # The slots of a piece.

    def __init__(
        self, moves: MoveGraph, graph: SlotGraph, routes: list[Array], wanted: Array, seed: int
    ) -> None:
        """Each stretch has a route so far, and the number of moves that are `wanted` of it."""
        self.graph, self.random, self.work = graph, Random(seed), 0
        slots = len(graph.kinds)
        self._lay(routes)
        self.excess = int64s(np.array([len(route) - 1 for route in routes]) - wanted)
        self.wrong = IndexSet(np.asarray(self.excess) != 0)
        is_near = np.zeros(slots, dtype=bool)
        is_near[slot_of(graph, moves.moves_from(node_in(graph, np.concatenate(routes))).heads)] = True
        self.vacant = IndexSet(is_near & (np.asarray(self.stretch_of) == VACANT))

        self.weights = floats(np.where(wanted == 1, _WEIGHT_OF_ONE_MOVE, _WEIGHT / wanted))
        self.penalties, self.slot_heats = floats(np.zeros(slots)), floats(np.ones(slots))
        self.stretch_heats = floats(np.clip(_FULL_HEAT_UP_TO / wanted, _LEAST_HEAT, 1))
        self.distances, self.beside, self.piece = map(int32s, np.zeros((3, slots), dtype=np.int32))
        self.cursors = int32s(np.array(self.firsts))

    def _lay(self, routes: list[Array]) -> None:
        after = np.zeros(len(self.graph.kinds), dtype=np.int32)
        stretch_of = np.where(np.isin(self.graph.kinds, (SQUARE, RULED)), VACANT, NO_STRETCH).astype(np.int32)
        pinned = np.zeros(len(after), dtype=np.uint8)
        stretch_of[routes[-1][-1]] = (
            NO_STRETCH  # Unless the tour is closed, and the first route begins there.
        )
        for stretch, route in enumerate(routes):
            after[route[:-1]] = route[1:]
            stretch_of[route[:-1]] = stretch
            pinned[route[[0, -1]]] = 1
        self.after, self.stretch_of, self.pinned = int32s(after), int32s(stretch_of), bytes_of(pinned)
        self.firsts = int32s([route[0] for route in routes])

    def order(self, size: int) -> Array:
        """The nodes along all the stretches."""
        slots = np.empty(size, dtype=np.int32)
        self._read(int32s(slots))
        return np.asarray(node_in(self.graph, slots))

    def _read(self, slots: Int32s) -> None:
        slots[0] = self.firsts[0]
        for index in range(1, len(slots)):
            slots[index] = self.after[slots[index - 1]]

    def anneal(self, work: int) -> None:
        """Try changes near vacant slots and on stretches of wrong lengths, while there are any.

        It stops once its `work` has come to so much.
        """
        while self.work < work and self.wrong.count > 0:
            self.work += _TRY_WORK
            if self.vacant.count == 0 or self.random.below(_STRETCH_ONE_IN) == 0:
                slot = self._next_on_a_wrong_stretch()
                heat: float = self.stretch_heats[self.stretch_of[slot]]
            else:
                slot = self.vacant.draw(self.random)
                heat = self.slot_heats[slot]
                if self.random.below(_DETOUR_ONE_IN) == 0 and self._try_detour(slot):
                    continue
            slot = self.graph.wander(self.random, slot, self.random.below(_NEARBY))
            if self.stretch_of[slot] >= 0:
                self._try_shortcut(slot, heat)

    def _next_on_a_wrong_stretch(self) -> int:
        stretch = self.wrong.draw(self.random)
        slot = self.after[self.cursors[stretch]]
        if self.stretch_of[slot] != stretch:
            slot = self.firsts[stretch]
        self.cursors[stretch] = slot
        return slot

    # Detours

    def _try_detour(self, first: int) -> bool:
        """Lead a path through this vacant slot, and maybe a second. Say whether that was done."""
        last = first
        if self.random.below(2) == 0:
            last = self._vacant_neighbour(first)
        gained = 1
        saved: float = self.penalties[first]
        if last != first:
            gained = 2
            saved += self.penalties[last]
        allowed: float = saved + self.random.slack()
        self._mark_neighbours(last)
        directions = self.graph.degree(first)
        offset = self.random.below(directions)
        for turn in range(directions):
            leave = self.graph.neighbour(first, (offset + turn) % directions)
            stretch = self.stretch_of[leave]
            if stretch < 0:
                continue
            rejoin = self.after[leave]
            penalty: float = 0
            for skipped in range(_DETOUR_SKIPS):
                if self.beside[rejoin] == last:
                    cost: float = penalty + self._length_cost(stretch, gained - skipped)
                    if skipped == gained:
                        cost += self.distances[self.after[leave]] - self.distances[first]
                    if cost < allowed:
                        self._vacate_between(leave, rejoin)
                        self._take_in(leave, first)
                        if last != first:
                            self._take_in(first, last)
                        self._lengthen(stretch, gained - skipped)
                        return True
                if self.pinned[rejoin]:
                    break
                penalty += self.penalties[rejoin]
                rejoin = self.after[rejoin]
        return False

    def _vacant_neighbour(self, slot: int) -> int:
        """One at random, or else the slot itself."""
        directions = self.graph.degree(slot)
        offset = self.random.below(directions)
        for turn in range(directions):
            other = self.graph.neighbour(slot, (offset + turn) % directions)
            if self.stretch_of[other] == VACANT:
                return other
        return slot

    # Shortcuts and reversals

    def _try_shortcut(self, start: int, heat: float) -> None:
        """Follow the path until it comes back beside `start`, and reverse or move the piece between."""
        # The chance of a long piece is inverse to its length, so that all scales get the same work.
        fewest = _LONG_PIECE // (1 + self.random.below(_LONG_PIECE))
        self._mark_neighbours(start)
        size = 0
        slot = self.after[start]
        while size < 2 * fewest + _SHORT_PIECE and not self.pinned[slot]:
            self.piece[size] = slot
            size += 1
            slot = self.after[slot]
            self.work += 1
            if size < fewest or self.beside[slot] != start:
                continue
            may_reverse = not self.pinned[slot] and self._is_move(self.piece[0], self.after[slot])
            if may_reverse and self.random.below(2) == 0:
                self._reverse(start, size)
                return
            if self._move_piece(start, size, heat) or size > _SHORT_PIECE:
                return

    def _reverse(self, start: int, size: int) -> None:
        """Turn round the piece together with the slot after it."""
        last = self.after[self.piece[size - 1]]
        self.after[self.piece[0]] = self.after[last]
        for index in range(1, size):
            self.after[self.piece[index]] = self.piece[index - 1]
        self.after[last] = self.piece[size - 1]
        self.after[start] = last

    def _move_piece(self, start: int, size: int, heat: float) -> bool:
        """Put the piece that follows `start` in another stretch, or elsewhere in its own, or leave it vacant."""
        own = self.stretch_of[start]
        allowed: float = heat * self.random.slack() - self._length_cost(own, -size)
        for index in range(size):
            self.stretch_of[self.piece[index]] = NO_STRETCH
        host, opening = self._find_host(start, size, allowed)
        if host != NONE:
            self.after[start] = self.after[self.piece[size - 1]]
            self._lengthen(own, -size)
            self._splice(host, size, opening)
            return True
        penalty: float = 0
        for index in range(size):
            self.stretch_of[self.piece[index]] = own
            penalty += self.penalties[self.piece[index]]
        if size > 2 or penalty >= allowed:  # A detour could not take in more than two.
            return False
        self._vacate_between(start, self.after[self.piece[size - 1]])
        self._lengthen(own, -size)
        return True

    def _find_host(self, start: int, size: int, allowed: float) -> tuple[int, int]:
        """Where the piece fits, as `_splice` wants it, or else NONE. Another stretch comes before its own."""
        self.work += _TRY_WORK
        openings = 1
        if size > 2 and self._is_move(self.piece[0], self.piece[size - 1]):
            openings = size
        offset = self.random.below(openings)
        host = NONE
        host_opening = 0
        for turn in range(2 * openings):
            self.work += 2
            # Each opening is tried forwards and backwards.
            entry = (offset + turn // 2) % openings
            far_end = (entry + size - 1) % size
            opening = entry
            if turn % 2 == 1:
                entry, far_end = far_end, entry
                opening = ~entry
            for direction in range(self.graph.degree(self.piece[entry])):
                other = self.graph.neighbour(self.piece[entry], direction)
                stretch = self.stretch_of[other]
                if stretch < 0 or other == start:
                    continue
                is_own = stretch == self.stretch_of[start]
                is_wanted = host == NONE if is_own else self._length_cost(stretch, size) < allowed
                if is_wanted and self._is_move(self.piece[far_end], self.after[other]):
                    if not is_own:
                        return other, opening
                    host = other
                    host_opening = opening
        return host, host_opening

    # Moves

    def _mark_neighbours(self, slot: int) -> None:
        """Make `beside[other] == slot` true of exactly the slot's neighbours. Old marks stay true, so none is wiped."""
        for direction in range(self.graph.degree(slot)):
            self.beside[self.graph.neighbour(slot, direction)] = slot

    def _is_move(self, a: int, b: int) -> bool:
        for direction in range(self.graph.degree(a)):  # noqa: SIM110 (a generator is no plain C)
            if self.graph.neighbour(a, direction) == b:
                return True
        return False

    # Upkeep

    def _length_cost(self, stretch: int, gain: int) -> float:
        """What it costs to make a stretch longer by `gain`."""
        old = self.excess[stretch]
        new = old + gain
        cost: float = self.weights[stretch] * (new * new - old * old) + (abs(new) - abs(old))
        return cost

    def _lengthen(self, stretch: int, gain: int) -> None:
        if self.excess[stretch] == 0:
            self.wrong.add(stretch)
        self.excess[stretch] += gain
        if self.excess[stretch] == 0:
            self.wrong.remove(stretch)

    def _take_in(self, host: int, slot: int) -> None:
        """Put a listed vacant slot after the host, and list its vacant neighbours."""
        for direction in range(self.graph.degree(slot)):
            other = self.graph.neighbour(slot, direction)
            if self.stretch_of[other] == VACANT and self.vacant.places[other] == UNLISTED:
                self.vacant.add(other)
        self.after[slot] = self.after[host]
        self.after[host] = slot
        self.stretch_of[slot] = self.stretch_of[host]
        self.vacant.remove(slot)

    def _vacate_between(self, leave: int, rejoin: int) -> None:
        slot = self.after[leave]
        while slot != rejoin:
            self.stretch_of[slot] = VACANT
            self.vacant.add(slot)
            slot = self.after[slot]
        self.after[leave] = rejoin

    def _splice(self, host: int, size: int, opening: int) -> None:
        """Put the piece after the host, going round it from the index `opening`, or backwards from `~opening`."""
        entry = opening if opening >= 0 else ~opening
        way = 1 if opening >= 0 else size - 1
        stretch = self.stretch_of[host]
        rejoin = self.after[host]
        for count in range(size):
            slot = self.piece[(entry + count * way) % size]
            self.after[host] = slot
            self.stretch_of[slot] = stretch
            host = slot
        self.after[host] = rejoin
        self._lengthen(stretch, size)
