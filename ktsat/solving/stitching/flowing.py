"""Runs the kernels of flow.py, which teaches the method."""

from __future__ import annotations

import numpy as np

from ktsat.core.board import Array
from ktsat.solving.stitching.flow import NEAREST, OUT_OF_REACH, Flow, measure, push
from ktsat.solving.stitching.kernel_graph import colours
from ktsat.solving.stitching.workbench import Workbench

FEW_GAPS = 4  # For so few, searches are cheaper than the flow.
_FEW_MOVERS = FEW_GAPS // 2
_FLOW_ROUNDS = 100


def pair_by_flow(bench: Workbench, gaps: Array, give_up: bool) -> Array:
    """Pair off all but the last few gaps, and return those; or on giving up, those that reach no partner."""
    wanted = bench.wanted(gaps)
    colour = colours(bench.graph, bench.instance.graph, gaps)
    movers, targets = sorted((gaps[colour == 0], gaps[colour == 1]), key=len)
    graph = bench.instance.graph
    flow = Flow(
        nearness=np.empty(bench.slots, dtype=np.int32),
        queue=np.empty(bench.size, dtype=np.int32),  # The part that is never reached takes no memory.
        around=np.empty(graph.most_moves, dtype=np.int32),
        movers=np.repeat(movers, bench.lacking(movers)),
    )
    count = len(flow.movers)
    for _ in range(_FLOW_ROUNDS):
        targets = targets[bench.lacking(targets) > 0]
        if count <= _FEW_MOVERS or wanted == 0:
            break
        stranded = _measure(bench, flow, flow.movers[:count], targets)
        if give_up and len(stranded) >= bench.free_ends + 2:  # Even alone, they leave a link wanted.
            return np.unique(stranded)
        if count - len(stranded) <= _FEW_MOVERS:
            break
        # After this much pushing, the distances are too stale to go by.
        for first in range(0, bench.size // 3, bench.slice):
            bench.budget.report("covering", first, bench.size // 3)
            steps = min(bench.slice, bench.size // 3 - first)
            bench.expect(push, steps)
            count, arrived = bench.run(push, bench.graph, bench.links, flow, count, wanted, steps)
            wanted -= arrived
    return np.union1d(flow.movers[:count], targets)


def _measure(bench: Workbench, flow: Flow, movers: Array, targets: Array) -> Array:
    """Measure afresh, until every mover is reached. Return those that cannot be."""
    flow.nearness.fill(OUT_OF_REACH)
    flow.nearness[targets] = NEAREST
    flow.queue[: len(targets)] = targets
    stride = min(bench.slice, 1 + bench.size // 32)  # Short, so as to stop soon after the last mover.
    bench.expect(measure, bench.size // 2)  # Only slots of the targets' colour enter the queue.
    at, queued = 0, len(targets)
    while at < queued and not flow.nearness[movers].all():
        bench.budget.report("covering")
        at, queued = bench.run(measure, bench.graph, bench.links, flow, at, queued, stride)
    return np.asarray(movers[flow.nearness[movers] == OUT_OF_REACH])
