"""What growth.py works on: small changes to paths that run from clue to clue, among vacant slots.

    a detour takes in one or two vacant slots,        a - b    becomes    a - v - w - b
    and may leave others vacant                   a - x - b    becomes    a - v - b

    a shortcut from a to c frees a piece      a - x ... y - c    becomes    a - c
    which goes wherever it fits                       p - q    becomes    p - x ... y - q

    a reversal only stirs                 a - x ... c - d    becomes    a - c ... x - d

A piece whose ends are a move apart is a loop, and can be opened anywhere. No change moves a clue, so the clues
stay in order. Each slot knows its stretch, so the cost of a change does not grow with the number of clues.
A change is kept by the rule of annealing (see local_search/annealing.py).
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

VACANT, NO_STRETCH = -1, -2  # As labels. The second is for the last slot of an open tour, and for no node.
UNLISTED = -1

_MISS = 1.0  # What each move too many or too few costs, beside the spring. It keeps a right length right.
_STIFFNESS = 10.0  # Divided by a stretch's length, so that the long ones give way.
_RIGID = 1e6  # A stretch of one move has nothing to gain by changing.
# A stretch of more moves runs cooler, as the nodes that it shed would be too far apart to pair up again.
_WARM_UP_TO, _LEAST_HEAT = 30, 0.1

_DETOUR_SKIPS = 6  # A detour rejoins its stretch within so many moves.
_SHORT_PIECE, _LONG_PIECE = 8, 1 << 14  # Slots.
_NEARBY = 4  # Moves.
_TRY_WORK = 8  # A try costs about as much as so many steps along a path.
_AT_A_STRETCH, _DETOUR = 4, 3  # One try in so many is of this kind.


class Strands:
    """The paths, and the vacant slots."""

    graph: SlotGraph
    random: Random
    after: Int32s  # For each slot on a path, the next.
    labels: Int32s  # For each slot, the stretch of the move that leaves it.
    pinned: Bytes  # For each slot, whether its step is given.
    rents: Floats  # For each slot, what it costs to leave it vacant.
    heights: Int32s  # For each slot. A vacancy that moves by one place prefers to go down.
    slot_heats: Floats  # For each slot, the heat of the tries around it while it is vacant.
    vacancies: Int32s  # A list of the vacant slots, without those that no path has come near.
    places: Int32s  # For each vacant slot, its place in that list, or UNLISTED.
    firsts: Int32s  # For each stretch, its first slot.
    stiffness: Floats  # For each stretch, the cost of being one move off.
    heats: Floats  # For each stretch, the heat of the tries along it.
    excess: Int64s  # For each stretch, how many moves it has beyond those that it should have.
    wrong: Int32s  # A list of the stretches whose excess is not 0.
    wrong_places: Int32s  # For each of them, its place in that list.
    cursors: Int32s  # For each stretch, where it was last worked on.
    beside: Int32s  # For each slot, some neighbour. It makes the test for a move cheap.
    piece: Int32s  # Room for the slots of a piece.
    vacancy_count: int
    wrong_count: int
    work: int

    def __init__(
        self, moves: MoveGraph, graph: SlotGraph, routes: list[Array], wanted: Array, seed: int
    ) -> None:
        """Each stretch has a route so far, and the number of moves that are `wanted` of it."""
        self.graph, self.random = graph, Random(seed)
        slots = len(graph.kinds)
        after = np.zeros(slots, dtype=np.int32)
        labels = np.where(np.isin(graph.kinds, (SQUARE, RULED)), VACANT, NO_STRETCH).astype(np.int32)
        pinned = np.zeros(slots, dtype=np.uint8)
        labels[routes[-1][-1]] = NO_STRETCH  # Unless the tour is closed, and the first route begins there.
        for stretch, route in enumerate(routes):
            after[route[:-1]] = route[1:]
            labels[route[:-1]] = stretch
            pinned[route[[0, -1]]] = 1
        firsts = np.array([route[0] for route in routes], dtype=np.int32)
        excess = np.array([len(route) - 1 for route in routes], dtype=np.int64) - wanted
        is_near = np.zeros(slots, dtype=bool)
        is_near[slot_of(graph, moves.moves_from(node_in(graph, np.concatenate(routes))).heads)] = True
        is_listed = is_near & (labels == VACANT)
        vacancies, places = _list_of(is_listed)
        wrong, wrong_places = _list_of(excess != 0)
        self.after = int32s(after)
        self.labels = int32s(labels)
        self.pinned = bytes_of(pinned)
        self.rents = floats(np.zeros(slots))
        self.heights = int32s(np.zeros(slots, dtype=np.int32))
        self.slot_heats = floats(np.ones(slots))
        self.vacancies = int32s(vacancies)
        self.places = int32s(places)
        self.firsts = int32s(firsts)
        self.stiffness = floats(np.where(wanted == 1, _RIGID, _STIFFNESS / wanted))
        self.heats = floats(np.clip(_WARM_UP_TO / wanted, _LEAST_HEAT, 1))
        self.excess = int64s(excess)
        self.wrong = int32s(wrong)
        self.wrong_places = int32s(wrong_places)
        self.cursors = int32s(firsts.copy())
        self.beside = int32s(np.zeros(slots, dtype=np.int32))
        self.piece = int32s(np.zeros(slots, dtype=np.int32))
        self.vacancy_count, self.wrong_count, self.work = (
            int(is_listed.sum()),
            int(np.count_nonzero(excess)),
            0,
        )

    def order(self, size: int) -> Array:
        """The nodes along all the stretches."""
        slots = np.empty(size, dtype=np.int32)
        self._read(int32s(slots))
        return np.asarray(node_in(self.graph, slots))

    def _read(self, slots: Int32s) -> None:
        slots[0] = self.firsts[0]
        for index in range(1, len(slots)):
            slots[index] = self.after[slots[index - 1]]

    def rework(self, work: int) -> None:
        """Try changes near vacant slots and on stretches of wrong lengths, while there are any.

        It stops once its `work` has come to so much.
        """
        while self.work < work and self.wrong_count > 0:
            self.work += _TRY_WORK
            if self.vacancy_count == 0 or self.random.below(_AT_A_STRETCH) == 0:
                slot = self._next_on_a_wrong_stretch()
                heat: float = self.heats[self.labels[slot]]
            else:
                slot = self.vacancies[self.random.below(self.vacancy_count)]
                heat = self.slot_heats[slot]
                if self.random.below(_DETOUR) == 0 and self._try_detour(slot):
                    continue
            slot = self.graph.wander(self.random, slot, self.random.below(_NEARBY))
            if self.labels[slot] >= 0:
                self._try_shortcut(slot, heat)

    def _next_on_a_wrong_stretch(self) -> int:
        stretch = self.wrong[self.random.below(self.wrong_count)]
        slot = self.after[self.cursors[stretch]]
        if self.labels[slot] != stretch:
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
        saved: float = self.rents[first]
        if last != first:
            gained = 2
            saved += self.rents[last]
        allowed: float = saved + self.random.slack()
        self._mark_neighbours(last)
        directions = self.graph.degree(first)
        offset = self.random.below(directions)
        for turn in range(directions):
            leave = self.graph.neighbour(first, (offset + turn) % directions)
            stretch = self.labels[leave]
            if stretch < 0:
                continue
            rejoin = self.after[leave]
            rent: float = 0
            for skipped in range(_DETOUR_SKIPS):
                if self.beside[rejoin] == last:
                    cost: float = rent + self._strain(stretch, gained - skipped)
                    if skipped == gained:
                        cost += self.heights[self.after[leave]] - self.heights[first]
                    if cost < allowed:
                        self._vacate_between(leave, rejoin)
                        self._take_in(leave, first)
                        if last != first:
                            self._take_in(first, last)
                        self._lengthen(stretch, gained - skipped)
                        return True
                if self.pinned[rejoin]:
                    break
                rent += self.rents[rejoin]
                rejoin = self.after[rejoin]
        return False

    def _vacant_neighbour(self, slot: int) -> int:
        """One at random, or else the slot itself."""
        directions = self.graph.degree(slot)
        offset = self.random.below(directions)
        for turn in range(directions):
            other = self.graph.neighbour(slot, (offset + turn) % directions)
            if self.labels[other] == VACANT:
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
        own = self.labels[start]
        allowed: float = heat * self.random.slack() - self._strain(own, -size)
        for index in range(size):
            self.labels[self.piece[index]] = NO_STRETCH
        host, opening = self._find_host(start, size, allowed)
        if host != NONE:
            self.after[start] = self.after[self.piece[size - 1]]
            self._lengthen(own, -size)
            self._splice(host, size, opening)
            return True
        rent: float = 0
        for index in range(size):
            self.labels[self.piece[index]] = own
            rent += self.rents[self.piece[index]]
        if size > 2 or rent >= allowed:  # A detour could not take in more than two.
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
                stretch = self.labels[other]
                if stretch < 0 or other == start:
                    continue
                is_own = stretch == self.labels[start]
                is_wanted = host == NONE if is_own else self._strain(stretch, size) < allowed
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

    def _strain(self, stretch: int, gain: int) -> float:
        """What it costs to make a stretch longer by `gain`. As in a spring, the cost grows with the square."""
        old = self.excess[stretch]
        new = old + gain
        cost: float = self.stiffness[stretch] * (new * new - old * old) + _MISS * (abs(new) - abs(old))
        return cost

    def _lengthen(self, stretch: int, gain: int) -> None:
        if self.excess[stretch] == 0:
            self.wrong[self.wrong_count] = stretch
            self.wrong_places[stretch] = self.wrong_count
            self.wrong_count += 1
        self.excess[stretch] += gain
        if self.excess[stretch] == 0:
            self.wrong_count -= 1
            _unlist(self.wrong, self.wrong_places, stretch, self.wrong_count)

    def _take_in(self, host: int, slot: int) -> None:
        """Put a listed vacant slot after the host, and list its vacant neighbours."""
        for direction in range(self.graph.degree(slot)):
            other = self.graph.neighbour(slot, direction)
            if self.labels[other] == VACANT and self.places[other] == UNLISTED:
                self._list_as_vacant(other)
        self.after[slot] = self.after[host]
        self.after[host] = slot
        self.labels[slot] = self.labels[host]
        self.vacancy_count -= 1
        _unlist(self.vacancies, self.places, slot, self.vacancy_count)

    def _vacate_between(self, leave: int, rejoin: int) -> None:
        slot = self.after[leave]
        while slot != rejoin:
            self._list_as_vacant(slot)
            slot = self.after[slot]
        self.after[leave] = rejoin

    def _list_as_vacant(self, slot: int) -> None:
        self.labels[slot] = VACANT
        self.vacancies[self.vacancy_count] = slot
        self.places[slot] = self.vacancy_count
        self.vacancy_count += 1

    def _splice(self, host: int, size: int, opening: int) -> None:
        """Put the piece after the host, going round it from the index `opening`, or backwards from `~opening`."""
        entry = opening if opening >= 0 else ~opening
        way = 1 if opening >= 0 else size - 1
        stretch = self.labels[host]
        rejoin = self.after[host]
        for count in range(size):
            slot = self.piece[(entry + count * way) % size]
            self.after[host] = slot
            self.labels[slot] = stretch
            host = slot
        self.after[host] = rejoin
        self._lengthen(stretch, size)


def _unlist(items: Int32s, places: Int32s, item: int, last_place: int) -> None:
    """The list's last item takes the place of this one."""
    items[places[item]] = items[last_place]
    places[items[last_place]] = places[item]


def _list_of(members: Array) -> tuple[Array, Array]:
    """The indices that are true, in an array with room for all; and each one's place in that."""
    found = np.flatnonzero(members)
    items = np.zeros(len(members), dtype=np.int32)
    places = np.full(len(members), UNLISTED, dtype=np.int32)
    items[: len(found)] = found
    places[found] = np.arange(len(found))
    return items, places
