"""Covers a graph in stages, from the nearest gaps to the farthest. cover.py teaches the method."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from ktsat.core.board import Array
from ktsat.solving.jit import Forecast
from ktsat.solving.stitching import bulk
from ktsat.solving.stitching.alternating import ENTRY, NARROW_FRONT
from ktsat.solving.stitching.cover import Filling, cover_greedily, fill_gaps
from ktsat.solving.stitching.flowing import FEW_GAPS, pair_by_flow
from ktsat.solving.stitching.kernel_graph import (
    HUB,
    NONE,
    colours,
    degree,
    is_square,
    must_stay,
    neighbour,
    node_in,
    slot_of,
)
from ktsat.solving.stitching.links import link, unlink
from ktsat.solving.stitching.workbench import PACE_FULL, PACE_OF_NUMPY, PLAIN_SLICE, Workbench

_AIM_SAVES = 4  # An aimed search seldom takes more than this part of its limit.
_FILLING_TIMES = 1.5  # All stages of filling take about so many times as long as the one at hand.
_SCATTERED_LINKS = 64


class _Way(Enum):
    SEARCH = auto()
    AIM = auto()
    AIM_IF_CHEAP = auto()  # Left out if so many long searches would cost more than the flow.
    FLOW = auto()


class _Stage(NamedTuple):
    way: _Way
    limit: int = 0  # Of each search.
    front: int = NARROW_FRONT


NEARBY_STAGES = (_Stage(_Way.SEARCH, 24), _Stage(_Way.SEARCH, 200))
_FIRST_FAR_LIMIT = 1600
_WIDE_FRONTS_FROM = 200_000  # Nodes. Below this, the flow is cheap.


class Cover(Workbench):
    """Links on their way to being two at every node."""

    def cover(self) -> bool:
        """Give every node two links, counting those to the hub. Say whether that worked."""
        gaps = self.greatest_cover(give_up=True)
        return self.wanted(gaps) <= 0 and self.tie_ends(gaps.tolist())

    def greatest_cover(self, give_up: bool = False, stages: Iterable[_Stage] | None = None) -> Array:
        """Lay as many links as can be, and return the gaps.

        With `give_up` it stops once a full cover is out of reach, and may return only the gaps that show this.
        """
        self._scatter_links()
        gaps = self._cover_greedily()
        hopeless = np.zeros(len(gaps), dtype=bool)
        for stage in stages or self._stages():
            still_open = np.flatnonzero(self.lacking(gaps))
            gaps, hopeless = gaps[still_open], hopeless[still_open]
            if self.wanted(gaps) <= 0:
                break
            if give_up and self.lacking(gaps[hopeless]).sum() > self.free_ends:
                break
            if not self._is_worthwhile(stage, gaps):
                continue
            if stage.way is _Way.FLOW:
                gaps = pair_by_flow(self, gaps, give_up)
                hopeless = np.zeros(len(gaps), dtype=bool)
            else:
                self._fill(stage, gaps, hopeless)
        self._hopeless = gaps[hopeless]
        self.trouble = node_in(self.graph, self._hopeless if hopeless.any() else gaps)
        return np.asarray(gaps[self.lacking(gaps) > 0])

    def _is_worthwhile(self, stage: _Stage, gaps: Array) -> bool:
        are_many = len(gaps) > FEW_GAPS
        if stage.way is _Way.FLOW:
            return are_many
        if stage.way is _Way.AIM_IF_CHEAP:
            return not are_many or len(gaps) * stage.limit <= 3 * self.size
        if stage.way is _Way.AIM:  # A gap aims at one of the other colour.
            colour = colours(self.graph, self.instance.graph, gaps)
            return bool(colour.min() != colour.max())
        return True

    def _scatter_links(self) -> None:
        """The greedy cover has no chance in it, so a seed other than 0 lays a few links at random first."""
        if self.budget.seed == 0:
            return
        graph, links = self.graph, self.links
        random = np.random.default_rng(self.random)
        for slot in random.integers(self.slots, size=min(self.size // 2, _SCATTERED_LINKS)).tolist():
            if not is_square(graph, slot) or links[2 * slot] != NONE or degree(graph, slot) == 0:
                continue
            other = int(neighbour(graph, slot, int(random.integers(degree(graph, slot)))))
            if other != NONE and links[2 * other] == NONE:
                link(links, slot, other)

    def _cover_greedily(self) -> Array:
        rows_repeat = self._is_full and self.budget.seed == 0
        pace = PACE_OF_NUMPY if rows_repeat else PACE_FULL
        if bulk.suits(self.graph) and self.leaves_to_numpy(cover_greedily, pace):
            return bulk.cover_rows(self.graph, self.links, self.budget)
        found = np.empty(min(self.slice, self.slots), dtype=np.int32)
        gaps = []
        for first, last in self.sweep(cover_greedily, "covering", self.slots):
            count = self.run(cover_greedily, self.graph, self.links, first, last, found)
            gaps.append(found[:count].copy())
        return np.concatenate(gaps)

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
            yield _Stage(_Way.FLOW)
            return
        yield _Stage(_Way.AIM, _FIRST_FAR_LIMIT)
        yield _Stage(_Way.SEARCH, _FIRST_FAR_LIMIT)
        yield _Stage(_Way.AIM_IF_CHEAP, min(8 * _FIRST_FAR_LIMIT, self.size // 64))
        yield _Stage(_Way.AIM_IF_CHEAP, self.size // 8)
        if self.size >= _WIDE_FRONTS_FROM:  # On a ragged board, a narrow front dies at the first obstacle.
            yield _Stage(_Way.AIM_IF_CHEAP, 8 * _FIRST_FAR_LIMIT, 3 * NARROW_FRONT)
            yield _Stage(_Way.AIM_IF_CHEAP, self.size // 8, 8 * NARROW_FRONT)
        yield _Stage(_Way.FLOW)
        yield _Stage(_Way.AIM, self.size // 8)

    def _fill(self, stage: _Stage, gaps: Array, hopeless: Array) -> None:
        aimed = stage.way is not _Way.SEARCH
        filling = Filling(gaps, hopeless, min(stage.limit, self.size), aimed, PLAIN_SLICE)
        search = self.new_search(filling.limit)._replace(front=stage.front)
        wanted = self.wanted(filling.gaps)
        self.expect(fill_gaps, filling.limit // _AIM_SAVES if filling.aimed else filling.limit)
        forecast = Forecast(self.run, fill_gaps, len(filling.gaps), _FILLING_TIMES)
        at = 0
        while at < len(filling.gaps) and wanted > 0:
            self.budget.report("covering")
            forecast.reach(at)
            filling = filling._replace(work=self.steps_a_call(fill_gaps))
            at, made = self.run(fill_gaps, self.graph, self.links, search, filling, at, wanted)
            wanted -= made

    def tie_ends(self, gaps: list[int]) -> bool:
        """Link the hub to the last gaps, first making two if it needs them. Say whether that worked."""
        if self.free_ends == 2 and len(gaps) == 0:
            gaps = self._open_a_cycle()
        elif self.free_ends == 2 and len(gaps) == 1:
            gaps = self._link_the_lone_gap(gaps[0])
        if len(gaps) < self.free_ends:
            return False
        for gap in gaps:
            link(self.links, HUB, gap)
        return True

    def _open_a_cycle(self) -> list[int]:
        """Every slot has its links, so drop the first that may go. Return its two ends."""
        links = self.links
        for index in range(int(np.argmax(links != NONE)), len(links)):
            slot, other = index // 2, int(links[index])
            if other != NONE and not must_stay(self.graph, slot, other):
                unlink(links, slot, other)
                return [slot, other]
        return []

    def _link_the_lone_gap(self, lone: int) -> list[int]:
        """The gap has no links at all, and takes one from a neighbour. Return it, and the loser of that link."""
        graph, links = self.graph, self.links
        around = {int(neighbour(graph, lone, direction)) for direction in range(degree(graph, lone))}
        for taker in sorted(around - {NONE}, reverse=True):
            for loser in links.reshape(-1, 2)[taker].tolist():
                if not must_stay(graph, taker, loser):
                    unlink(links, taker, loser)
                    link(links, taker, lone)
                    return [lone, loser]
        return []

    # Where a cover falls short

    def explore(self, gap: int, limit: int) -> tuple[bool, Array]:
        """Try to give a gap one more link. Say whether that worked, and if not, which slots were reached."""
        self.expect(fill_gaps, limit)
        search = self.new_search(limit)
        filling = Filling(
            np.array([gap], dtype=np.int32), np.zeros(1, dtype=bool), limit, aimed=False, work=1
        )
        _, made = self.run(fill_gaps, self.graph, self.links, search, filling, 0, 1)
        if made > 0:
            return True, np.empty(0, dtype=np.int32)
        looked_at = search.work[0]
        return False, search.queue[: ENTRY * looked_at : ENTRY].copy()

    def shortage(self) -> tuple[Array, Array]:
        """After `cover` has failed: nodes that cannot all get two links, and those that they compete for."""
        reached = [np.empty(0, dtype=np.int32)]
        for gap in self._hopeless[: self.free_ends + 1]:
            _, slots = self.explore(gap, self.size)
            reached.append(slots)
        needy = node_in(self.graph, np.unique(np.concatenate(reached)))
        tails, heads = self.instance.allowed(self.instance.graph.moves_from(needy))
        links_of_tails = self.links.reshape(-1, 2)[slot_of(self.graph, tails)]
        is_link = (links_of_tails == slot_of(self.graph, heads)[:, None]).any(axis=1)
        return needy, np.unique(heads[~is_link])
