"""A 2-factor: two links at every node. Finding a tour is hard, but this is a matching problem.

1. One greedy pass links each slot to the first ones ahead of it that have room. That leaves some *gaps*,
   slots that lack a link.
2. An alternating path (see alternating_paths.py) from one gap to another gives both a link, and takes none from
   the slots between:

       gap . . a === b . . c === d . . gap      becomes      gap === a . . b === c . . d === gap

By Berge's theorem, which carries over from matchings, no more links can be laid once no such path is left.
Most gaps have a partner close by, so the searches come in *stages*, from the nearest to the farthest.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from ktsat.core.board import Array
from ktsat.core.graph import Moves
from ktsat.core.instance import Instance
from ktsat.runtime.budget import Budget
from ktsat.runtime.compiled import SLICE, Bytes, Int32s, bytes_of, int32s, notice_if_slow, slices
from ktsat.runtime.memory import need_memory
from ktsat.runtime.random_numbers import Random
from ktsat.solver.two_factor.alternating_paths import EXHAUSTED, GAP, NARROW_FRONT, AlternatingSearch
from ktsat.solver.two_factor.push_relabel import PushRelabel
from ktsat.solver.two_factor.slot_graph import HUB, NONE, Links, SlotGraph, colours, node_in, slot_of
from ktsat.solver.two_factor.slot_layout import slot_count, slot_graph_of

MEMORY_ADVICE = "Try a smaller board, or a machine with more memory."
_BYTES_PER_SLOT = 18
_SCATTERED_LINKS = 64
_NEARBY_GAPS = 2000  # A partner to aim at is sought among so many gaps either way.
_FEW_GAPS = 4  # For so few, searches are cheaper than push-relabel.


class _Way(Enum):
    SEARCH = auto()
    AIM = auto()  # Each search heads for the nearest gap of the other colour.
    AIM_IF_CHEAP = auto()  # Left out if so many long searches would cost more than push-relabel.
    PUSH_RELABEL = auto()


class _Stage(NamedTuple):
    way: _Way
    limit: int = 0  # Of each search.
    front: int = NARROW_FRONT


NEARBY_STAGES = (_Stage(_Way.SEARCH, 24), _Stage(_Way.SEARCH, 200))
_FIRST_FAR_LIMIT = 1600
_WIDE_FRONTS_FROM = 200_000  # Nodes. Below this, push-relabel is cheap.


class TwoFactor:
    """Links on their way to being two at every node. The used moves must not clash (proofs/obvious.py)."""

    def __init__(self, instance: Instance, budget: Budget) -> None:
        self.slots = slot_count(instance.graph)
        need_memory(_BYTES_PER_SLOT * self.slots, "Touring this board", MEMORY_ADVICE)
        notice_if_slow(self.slots, budget)
        self.instance, self.budget, self.size = instance, budget, instance.size
        self.graph = slot_graph_of(instance)
        self.links = Links(self.graph)
        self.flags = np.zeros(self.slots, dtype=np.uint8)
        self.random = Random(budget.seed)

        self.has_hub = not instance.closed or instance.end is not None
        self.free_ends = 2 - len(instance.binding_ends) if self.has_hub else 0
        for end in instance.binding_ends:
            self.links.link(HUB, slot_of(self.graph, end))
        for a, b in slot_of(self.graph, np.column_stack(instance.inner_used_moves())).tolist():
            self.links.link(a, b)
        self.trouble = np.empty(0, dtype=np.int64)  # The nodes at which the last search failed.

    def wanted(self, gaps: Array) -> int:
        """How many more links it needs."""
        return (int(self.links.lacking(gaps).sum()) - self.free_ends) // 2

    def colours(self, slots: Array | int) -> Array:
        return np.asarray(colours(self.graph, self.instance.graph, slots))

    def new_search(self, limit: int) -> AlternatingSearch:
        return AlternatingSearch(self.links, self.flags, self.random, limit)

    # Links that were found elsewhere

    def begin_with(self, moves: Moves) -> None:
        """Lay these, but for those at nodes that are missing or linked already. None is avoided, and no three meet."""
        graph = self.instance.graph
        ends = slot_of(
            self.graph, np.column_stack(moves.where(graph.present[moves.tails] & graph.present[moves.heads]))
        )
        is_free = self.links.pairs[ends, 0] == NONE
        ends = ends[is_free[:, 0] & is_free[:, 1]]
        slots, others = ends.ravel(), ends[:, ::-1].ravel()
        self.links.pairs[slots, 0] = others  # Of a slot's two links, either may win.
        is_second = self.links.pairs[slots, 0] != others
        self.links.pairs[slots[is_second], 1] = others[is_second]

    def take_tour(self, order: Array) -> None:
        """In place of all links."""
        ring = slot_of(self.graph, order.astype(np.int32))
        if self.has_hub:
            ring = np.append(np.int32(HUB), ring)
        self.links.pairs[ring, 0] = np.roll(ring, 1)
        self.links.pairs[ring, 1] = np.roll(ring, -1)

    # Laying links

    def complete(self) -> bool:
        """Give every node two links, counting those to the hub. Say whether that worked."""
        return self.tie_ends(self.maximize(give_up=True))

    def maximize(self, give_up: bool = False, stages: Iterable[_Stage] | None = None) -> Array:
        """Lay as many links as can be, and return the gaps.

        With `give_up` it stops once a whole 2-factor is out of reach, and may return only the gaps that show this.
        """
        self._scatter_links()
        gaps = link_greedily(self.links, self.budget)
        hopeless = np.zeros(len(gaps), dtype=bool)
        for stage in stages or self._stages():
            still_open = np.flatnonzero(self.links.lacking(gaps))
            gaps, hopeless = gaps[still_open], hopeless[still_open]
            if self.wanted(gaps) <= 0:
                break
            if give_up and self.links.lacking(gaps[hopeless]).sum() > self.free_ends:
                break
            if not self._is_worthwhile(stage, gaps):
                continue
            if stage.way is _Way.PUSH_RELABEL:
                gaps, hopeless = self._push_and_relabel(gaps, give_up)
            else:
                self._augment(stage, gaps, hopeless)
        self._hopeless = gaps[hopeless]
        self.trouble = node_in(self.graph, self._hopeless if hopeless.any() else gaps)
        return np.asarray(gaps[self.links.lacking(gaps) > 0])

    def _is_worthwhile(self, stage: _Stage, gaps: Array) -> bool:
        are_many = len(gaps) > _FEW_GAPS
        if stage.way is _Way.PUSH_RELABEL:
            return are_many
        if stage.way is _Way.AIM_IF_CHEAP:
            return not are_many or len(gaps) * stage.limit <= 3 * self.size
        if stage.way is _Way.AIM:  # A gap aims at one of the other colour.
            colour = self.colours(gaps)
            return bool(colour.min() != colour.max())
        return True

    def _scatter_links(self) -> None:
        """The greedy pass has no chance in it, so a seed other than 0 lays a few links at random first."""
        if self.budget.seed == 0:
            return
        graph, links = self.graph, self.links
        random = self.random.for_arrays()
        for slot in random.integers(self.slots, size=min(self.size // 2, _SCATTERED_LINKS)).tolist():
            if not graph.is_square(slot) or links.first[slot] != NONE or graph.degree(slot) == 0:
                continue
            other = int(graph.neighbour(slot, int(random.integers(graph.degree(slot)))))
            if other != NONE and links.first[other] == NONE:
                links.link(slot, other)

    def _stages(self) -> Iterator[_Stage]:
        """Cheap and local first, which also finds a local shortage at once. Limits grow about eightfold."""
        yield from NEARBY_STAGES
        if self.instance.graph.changes_colour or self.graph.is_striped:
            yield from self.stages_by_colour()
        limit = _FIRST_FAR_LIMIT
        while limit < self.size:
            yield _Stage(_Way.SEARCH, limit)
            limit *= 8
        # Where the graph has odd cycles, a search can miss a path that the next one finds.
        for _ in range(3):
            yield _Stage(_Way.SEARCH, self.size)

    def stages_by_colour(self) -> Iterator[_Stage]:
        """The quick ways to far gaps, which need every move to change colour."""
        if not self.graph.is_grid:  # Without places, there is nothing to aim by.
            yield _Stage(_Way.SEARCH, _FIRST_FAR_LIMIT)
            yield _Stage(_Way.PUSH_RELABEL)
            return
        yield _Stage(_Way.AIM, _FIRST_FAR_LIMIT)
        yield _Stage(_Way.SEARCH, _FIRST_FAR_LIMIT)
        yield _Stage(_Way.AIM_IF_CHEAP, min(8 * _FIRST_FAR_LIMIT, self.size // 64))
        yield _Stage(_Way.AIM_IF_CHEAP, self.size // 8)
        if self.size >= _WIDE_FRONTS_FROM:  # On a ragged board, a narrow front dies at the first obstacle.
            yield _Stage(_Way.AIM_IF_CHEAP, 8 * _FIRST_FAR_LIMIT, 3 * NARROW_FRONT)
            yield _Stage(_Way.AIM_IF_CHEAP, self.size // 8, 8 * NARROW_FRONT)
        yield _Stage(_Way.PUSH_RELABEL)
        yield _Stage(_Way.AIM, self.size // 8)

    def _augment(self, stage: _Stage, gaps: Array, hopeless: Array) -> None:
        limit = min(stage.limit, self.size)
        search = self.new_search(limit)
        search.front = stage.front
        aims = None if stage.way is _Way.SEARCH else self.colours(gaps)
        Augmentation(search, gaps, hopeless, limit, aims).fill(self.wanted(gaps), self.budget)

    def _push_and_relabel(self, gaps: Array, give_up: bool) -> tuple[Array, Array]:
        """Pair off all but the last few gaps. Return those that are left, and which of them are hopeless."""
        colour = self.colours(gaps)
        movers, targets = sorted((gaps[colour == 0], gaps[colour == 1]), key=len)
        flow = PushRelabel(self.links, movers, targets, self.size)
        most_stranded = self.free_ends if give_up else np.inf
        movers = flow.run(self.wanted(gaps), self.budget, leave=_FEW_GAPS // 2, most_stranded=most_stranded)
        gaps = np.unique(np.concatenate([movers, flow.stranded, flow.targets]))
        return gaps, np.isin(gaps, flow.stranded)

    def tie_ends(self, last_gaps: Array) -> bool:
        """Link the hub to the last gaps, first making two if it needs them. Say whether that left none."""
        if self.wanted(last_gaps) > 0:
            return False
        gaps = last_gaps.tolist()
        if self.free_ends == 2 and len(gaps) == 0:
            gaps = self._open_a_cycle()
        elif self.free_ends == 2 and len(gaps) == 1:
            gaps = self._link_the_lone_gap(gaps[0])
        if len(gaps) < self.free_ends:
            return False
        for gap in gaps:
            self.links.link(HUB, gap)
        return True

    def _open_a_cycle(self) -> list[int]:
        """Every slot has its links, so drop the first that may go. Return its two ends."""
        links = self.links
        for index in range(int(np.argmax(links.pairs != NONE)), len(links.both)):
            slot, other = index // 2, links.both[index]
            if other != NONE and not self.graph.must_stay(slot, other):
                links.unlink(slot, other)
                return [slot, other]
        return []

    def _link_the_lone_gap(self, lone: int) -> list[int]:
        """The gap has no links at all, and takes one from a neighbour. Return it, and the loser of that link."""
        graph, links = self.graph, self.links
        around = {int(graph.neighbour(lone, direction)) for direction in range(graph.degree(lone))}
        for taker in sorted(around - {NONE}, reverse=True):
            for loser in links.pairs[taker].tolist():
                if not graph.must_stay(taker, loser):
                    links.unlink(taker, loser)
                    links.link(taker, lone)
                    return [lone, loser]
        return []

    # Where it falls short

    def explore(self, gap: int, limit: int) -> tuple[bool, Array]:
        """Try to give a gap one more link. Say whether that worked, and if not, which slots were reached."""
        search = self.failed_search(gap, limit)
        if search is None:
            return True, np.empty(0, dtype=np.int32)
        return False, np.asarray(search.losers)[: search.work].copy()

    def failed_search(self, gap: int, limit: int) -> AlternatingSearch | None:
        """Try to give a gap one more link. None if that worked."""
        search = self.new_search(limit)
        _, made = Augmentation(search, np.array([gap]), np.zeros(1, dtype=bool), limit).pair_off(0, 1, 1)
        return None if made else search

    def shortage(self) -> tuple[Array, Array]:
        """After `complete` has failed: nodes that cannot all get two links, and those that they compete for."""
        reached = [np.empty(0, dtype=np.int32)]
        for gap in self._hopeless[: self.free_ends + 1]:
            _, slots = self.explore(gap, self.size)
            reached.append(slots)
        needy = node_in(self.graph, np.unique(np.concatenate(reached)))
        tails, heads = self.instance.allowed(self.instance.graph.moves_from(needy))
        links_of_tails = self.links.pairs[slot_of(self.graph, tails)]
        is_link = (links_of_tails == slot_of(self.graph, heads)[:, None]).any(axis=1)
        return needy, np.unique(heads[~is_link])

    # Reading the tour

    def order(self, budget: Budget, links: Links | None = None) -> Array:
        """The tour that its links make, or those others, once they are one cycle."""
        links = links or self.links
        return links.walk(*self._first_step(links), self.size, budget)

    def _first_step(self, links: Links) -> tuple[int, int]:
        """The slot before the tour's first, and the first."""
        graph, instance = self.graph, self.instance
        if not self.has_hub:
            start = instance.graph.first_node() if instance.start is None else instance.start
            slot = int(slot_of(graph, start))
            return int(links.first[slot]), slot
        if graph.fixed_start != NONE:
            return HUB, graph.fixed_start
        one, other = links.pairs[HUB].tolist()
        if one == graph.fixed_end:
            return HUB, other
        return HUB, one


# The hot loops


def link_greedily(links: Links, budget: Budget) -> Array:
    """Link each slot to those ahead that have room, and return the gaps."""
    found = np.empty(min(SLICE, len(links.pairs)), dtype=np.int32)
    gaps = []
    for first, last in slices(len(links.pairs), budget, "covering"):
        gaps.append(found[: _link_ahead(links.graph, links, first, last, int32s(found))].copy())
    return np.concatenate(gaps)


def _link_ahead(graph: SlotGraph, links: Links, first: int, last: int, gaps: Int32s) -> int:
    """List the gaps among these slots, and return how many they are."""
    count = 0
    for slot in range(first, last):
        if links.second[slot] != NONE or not graph.is_square(slot):
            continue
        for direction in range(graph.spare_directions, graph.degree(slot)):
            other = graph.neighbour(slot, direction)
            if other > slot and links.second[other] == NONE and not links.is_linked(slot, other):
                links.link(slot, other)
                if links.second[slot] != NONE:
                    break
        if links.second[slot] == NONE:
            gaps[count] = slot
            count += 1
    return count


class Augmentation:
    """One pass over the gaps."""

    graph: SlotGraph
    links: Links
    search: AlternatingSearch
    gaps: Int32s  # Their slots, in rising order.
    hopeless: Bytes  # For each, whether a search from it has shown that no gap is in reach.
    # For each, if every search is to head for the nearest gap of the other colour. Else empty.
    colours: Bytes
    limit: int  # Of each search.

    def __init__(
        self,
        search: AlternatingSearch,
        gaps: Array,
        hopeless: Array,
        limit: int,
        colours: Array | None = None,
    ) -> None:
        self.graph, self.links, self.search = search.graph, search.links, search
        self.gaps, self.hopeless = int32s(gaps), bytes_of(hopeless.view(np.uint8))
        self.colours = bytes_of([] if colours is None else colours)
        self.limit = limit

    def fill(self, wanted: int, budget: Budget) -> None:
        """Make at most so many pairs."""
        at = 0
        while at < len(self.gaps) and wanted > 0:
            budget.report("covering")
            at, made = self.pair_off(at, wanted, SLICE)
            wanted -= made

    def pair_off(self, at: int, wanted: int, work: int) -> tuple[int, int]:
        """Pair off the gaps from index `at` on, making at most `wanted` pairs, in about so many steps.

        Return where to go on, and how many pairs were made.
        """
        self.search.work = 0
        made = 0
        while at < len(self.gaps) and made < wanted and self.search.work < work:
            gap = self.gaps[at]
            if self.links.second[gap] != NONE or self.hopeless[at]:
                at += 1
                continue
            aim = self._nearest_partner(at) if len(self.colours) else NONE
            length = self.search.find_path(gap, NONE, GAP, self.limit, aim)
            if length <= 0:
                self.hopeless[at] = length == EXHAUSTED
                at += 1
                continue
            for index in range(1, length - 1, 2):
                self.links.unlink(self.search.path[index], self.search.path[index + 1])
            for index in range(0, length, 2):
                self.links.link(self.search.path[index], self.search.path[index + 1])
            made += 1  # The gap may lack a second link, so `at` stays.
        return at, made

    def _nearest_partner(self, at: int) -> int:
        """The nearest gap of the other colour, or NONE."""
        gap = self.gaps[at]
        nearest = NONE
        least = 3 * len(self.graph.kinds)  # More than any distance.
        for way in range(-1, 2, 2):  # Backwards through the gaps, then forwards.
            stop = min(max(at + way * _NEARBY_GAPS, -1), len(self.gaps))
            for passed in range(abs(stop - at)):
                index = at + way * passed
                other = self.gaps[index]
                if 2 * abs(other - gap) > least * self.graph.tier():
                    break  # The tiers between already make it further than the nearest.
                if self.links.second[other] == NONE and self.colours[index] != self.colours[at]:
                    away = self.graph.distance(gap, other)
                    if away < least:
                        nearest, least = other, away
        return nearest
