"""Runs the kernels that cover a graph, in slices and under a budget. cover.py and flow.py teach the method."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from enum import Enum, auto
from typing import Any, NamedTuple

import numpy as np

from ktsat.core.board import Array
from ktsat.core.budget import Budget
from ktsat.core.instance import Instance
from ktsat.core.memory import need_memory
from ktsat.solving.jit import Forecast, Runner, plain_share, random_state, runner_by_loop
from ktsat.solving.stitching import bulk
from ktsat.solving.stitching.alternating import ENTRY, NARROW_FRONT, Search, new_search
from ktsat.solving.stitching.cover import Filling, cover_greedily, fill_gaps
from ktsat.solving.stitching.flow import NEAREST, OUT_OF_REACH, Flow, measure, push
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
from ktsat.solving.stitching.laying_out import kernel_graph, slot_count
from ktsat.solving.stitching.links import link, unlink
from ktsat.solving.thresholds import COMPILE_FROM, SECONDS_TO_LOAD

Kernel = Callable[..., Any]

CURE = "Try a smaller board, or a machine with more memory."

_BYTES_PER_SLOT = 18
_COMPILE_FROM_SLOTS = 100 * COMPILE_FROM  # A few squares in a wide frame still have every slot scanned.
_COMPILED_SLICE, _PLAIN_SLICE = 1 << 21, 1 << 14  # Steps between two looks at the budget.
_PACE_OF_A_STEP = 4e-6  # Seconds, of a search in plain Python.
_AIM_SAVES = 4  # An aimed search seldom takes more than this part of its limit.
_FILLING_TIMES = 1.5  # All stages of filling take about so many times as long as the one at hand.
# Seconds for each square, uncompiled: where the rows of the greedy cover repeat, on a full board, and otherwise.
_PACE_REPEATING, _PACE_FULL, _PACE = 0.5e-6, 1e-6, 10e-6
_PACE_OF_HOLES = 0.5e-6
_PACE_OF_NUMPY = 0.1e-6  # Seconds for each slot, of one pass of bulk.py.
_SCATTERED_LINKS = 64
_FEW_GAPS = 4  # For so few, searches are cheaper than the flow.
_FEW_MOVERS = _FEW_GAPS // 2
_FLOW_ROUNDS = 100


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


class Cover:
    """The links on a graph, from none to two at every node. The used moves must not clash (proving/asked.py)."""

    def __init__(self, instance: Instance, budget: Budget) -> None:
        self.slots = slot_count(instance.graph)
        need_memory(_BYTES_PER_SLOT * self.slots, "Touring this board", CURE)
        self.instance = instance
        self.budget = budget
        self.size = instance.size
        self.graph = kernel_graph(instance)
        self.run = Runner(budget, compiled=False)
        self.slice = (
            _PLAIN_SLICE  # It bears on the tour, so it must not hang on whether the loops are compiled.
        )
        self.in_bulk = False  # Whether NumPy may stand in for kernels that are not compiled.
        if self.size >= COMPILE_FROM or self.slots > _COMPILE_FROM_SLOTS:
            self._begin_large_job()
        self.links = np.zeros(2 * self.slots, dtype=np.int32)
        self.flags = np.zeros(self.slots, dtype=np.uint8)
        self.random = random_state(budget.seed)
        self.has_hub = not instance.closed or instance.end is not None
        self.free_ends = 2 - len(instance.binding_ends) if self.has_hub else 0
        for end in instance.binding_ends:
            link(self.links, HUB, slot_of(self.graph, end))
        used = instance.inner_used_moves()
        for a, b in slot_of(self.graph, np.column_stack(used)).tolist():
            link(self.links, a, b)
        self.trouble = np.empty(0, dtype=np.int64)  # The nodes at which the last step failed.

    def _begin_large_job(self) -> None:
        self.slice = _COMPILED_SLICE
        self.in_bulk = True
        pace = _PACE
        if bulk.suits(self.graph) and self._is_full:
            pace = _PACE_REPEATING if self.budget.seed == 0 else _PACE_FULL
        seconds = pace * self.size + _PACE_OF_HOLES * (self.slots - self.size)
        self.run = runner_by_loop(cover_greedily, seconds, self.budget)

    @property
    def _is_full(self) -> bool:
        return self.size == self.graph.rows * self.graph.cols

    @property
    def is_large_job(self) -> bool:
        return self.slice == _COMPILED_SLICE

    def expect(self, kernel: Kernel, steps: int) -> None:
        """The kernel may take so many steps before it can be timed. Compile it if they would take longer."""
        if self.is_large_job:
            self.run.foresee(kernel, _PACE_OF_A_STEP * steps)

    def leaves_to_numpy(self, kernel: Kernel, pace: float = _PACE_OF_NUMPY) -> bool:
        """Whether bulk.py is to make the kernel's pass. If so, that counts towards compiling the kernel."""
        if not self.in_bulk:
            return False
        self.run.foresee(kernel, pace * self.slots)
        if self.run.compiles(kernel):
            return False
        self.run.charge(kernel, pace * self.slots)
        return True

    @property
    def pause_after(self) -> int:
        """The steps between two looks at the budget, for work that comes out the same however it is sliced."""
        return self.slice if self.run.compiled else _PLAIN_SLICE

    def steps_a_call(self, kernel: Kernel) -> int:
        """Likewise, for one kernel, which may be compiled while others are not."""
        return self.slice if self.run.compiles(kernel) else _PLAIN_SLICE

    def begin_in_python(self) -> None:
        """For a job whose size does not tell how long it will take: load numba only once that would have paid."""
        patience = max(SECONDS_TO_LOAD, plain_share(self.budget))
        self.run = Runner(self.budget, compiled=False, patience=patience)
        self.slice = _PLAIN_SLICE

    def cover(self) -> bool:
        """Give every node two links, counting those to the hub. Say whether that worked."""
        gaps = self.greatest_cover(give_up=True)
        return self.wanted(gaps) <= 0 and self.tie_ends(gaps.tolist())

    def greatest_cover(self, give_up: bool = False, stages: Iterable[_Stage] | None = None) -> Array:
        """Lay as many links as can be, or give up once a full cover is out of reach. Return the gaps."""
        self._scatter_links()
        gaps = self._cover_greedily()
        hopeless = np.zeros(len(gaps), dtype=bool)
        for way, limit, front in stages or self._stages():
            still_open = np.flatnonzero(self._lacking(gaps))
            gaps, hopeless = gaps[still_open], hopeless[still_open]
            if self.wanted(gaps) <= 0:
                break
            if give_up and self._lacking(gaps[hopeless]).sum() > self.free_ends:
                break
            many = len(gaps) > _FEW_GAPS
            if way is _Way.AIM_IF_CHEAP and many and len(gaps) * limit > 3 * self.size:
                continue
            if way is _Way.AIM and np.ptp(colours(self.graph, self.instance.graph, gaps)) == 0:
                continue  # There is no gap of the other colour to aim at.
            if way is not _Way.FLOW:
                aimed = way is not _Way.SEARCH
                self._fill(Filling(gaps, hopeless, min(limit, self.size), aimed, _PLAIN_SLICE), front)
            elif many:
                gaps = self._flow(gaps, give_up)
                hopeless = np.zeros(len(gaps), dtype=bool)
        self._hopeless = gaps[hopeless]
        self.trouble = node_in(self.graph, self._hopeless if hopeless.any() else gaps)
        return np.asarray(gaps[self._lacking(gaps) > 0])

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
        pace = _PACE_OF_NUMPY if rows_repeat else _PACE_FULL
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

    def _fill(self, filling: Filling, front: int) -> None:
        search = self.new_search(filling.limit)._replace(front=front)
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

    def _flow(self, gaps: Array, give_up: bool) -> Array:
        """Pair off all but the last few gaps, and return those; or on giving up, those that reach no partner."""
        wanted = self.wanted(gaps)
        colour = colours(self.graph, self.instance.graph, gaps)
        movers, targets = sorted((gaps[colour == 0], gaps[colour == 1]), key=len)
        graph = self.instance.graph
        of_one_colour = max(graph.colour_counts()) if graph.changes_colour else self.size
        flow = Flow(
            nearness=np.empty(self.slots, dtype=np.int32),
            queue=np.empty(of_one_colour, dtype=np.int32),  # Only slots of the targets' colour enter it.
            around=np.empty(graph.most_moves, dtype=np.int32),
            movers=np.repeat(movers, self._lacking(movers)),
        )
        count = len(flow.movers)
        for _ in range(_FLOW_ROUNDS):
            targets = targets[self._lacking(targets) > 0]
            if count <= _FEW_MOVERS or wanted == 0:
                break
            stranded = self._measure(flow, flow.movers[:count], targets)
            if give_up and len(stranded) >= self.free_ends + 2:  # Even alone, they leave a link wanted.
                return np.unique(stranded)
            if count - len(stranded) <= _FEW_MOVERS:
                break
            # After this much pushing, the distances are too stale to go by.
            for first in range(0, self.size // 3, self.slice):
                self.budget.report("covering", first, self.size // 3)
                steps = min(self.slice, self.size // 3 - first)
                self.expect(push, steps)
                count, arrived = self.run(push, self.graph, self.links, flow, count, wanted, steps)
                wanted -= arrived
        return np.union1d(flow.movers[:count], targets)

    def _measure(self, flow: Flow, movers: Array, targets: Array) -> Array:
        """Measure afresh, until every mover is reached. Return those that cannot be."""
        flow.nearness.fill(OUT_OF_REACH)
        flow.nearness[targets] = NEAREST
        flow.queue[: len(targets)] = targets
        stride = min(self.slice, 1 + self.size // 32)  # Short, so as to stop soon after the last mover.
        self.expect(measure, len(flow.queue))
        at, queued = 0, len(targets)
        while at < queued and not flow.nearness[movers].all():
            self.budget.report("covering")
            at, queued = self.run(measure, self.graph, self.links, flow, at, queued, stride)
        return np.asarray(movers[flow.nearness[movers] == OUT_OF_REACH])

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

    def wanted(self, gaps: Array) -> int:
        """How many more links the cover needs."""
        return (int(self._lacking(gaps).sum()) - self.free_ends) // 2

    def _lacking(self, slots: Array) -> Array:
        """How many links each lacks."""
        both = self.links.reshape(-1, 2).take(slots, axis=0)  # Many times as fast as indexing by rows.
        lacking = np.where(both[:, 1] == NONE, 1, 0)
        lacking[both[:, 0] == NONE] = 2
        return lacking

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

    # For whoever runs kernels on this cover

    def new_search(self, limit: int) -> Search:
        return new_search(self.flags, self.random, limit, self.instance.graph.most_moves)

    def slices(self, stage: str, total: int) -> Iterator[tuple[int, int]]:
        """The bounds of each slice of `range(total)`, with a look at the budget before it."""
        length = self.pause_after
        for first in range(0, total, length):
            self.budget.report(stage, first, total)
            yield first, min(first + length, total)

    def sweep(
        self, kernel: Kernel, stage: str, total: int, budget: Budget | None = None
    ) -> Iterator[tuple[int, int]]:
        """The slices of one kernel's pass. It is compiled on the way, if what is left pays for that."""
        budget = budget or self.budget
        forecast = Forecast(self.run, kernel, total)
        first = 0
        while first < total:
            budget.report(stage, first, total)
            forecast.reach(first)
            last = min(first + self.steps_a_call(kernel), total)
            yield first, last
            first = last
