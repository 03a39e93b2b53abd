"""A set of squares with too few neighbours, found as the cut of a flow."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import breadth_first_order, connected_components, maximum_flow

from ktsat.core.board import Array
from ktsat.core.figure import Figure, Mark
from ktsat.core.proof import Refutation
from ktsat.core.words import counted
from ktsat.solving.proving.general import explain_weighings
from ktsat.solving.proving.weighing import Weighing
from ktsat.solving.proving.window import Window


class Flow:
    """Each node sends two units along its edges and takes two in. A tour, walked both ways, does that."""

    def __init__(self, window: Window) -> None:
        self.window, count = window, window.bound
        inner = (window.heads != window.outside) & ~window.given
        room = (2 - window.degrees(window.given))[:count]
        supply = np.maximum(0, room - window.degrees(window.heads == window.outside)[:count])
        nodes, source, sink = np.arange(count), 2 * count, 2 * count + 1
        a, b = window.tails[inner], window.heads[inner]
        tails = np.concatenate([a, b, np.full(count, source), nodes + count]).astype(np.int32)
        heads = np.concatenate([b + count, a + count, nodes, np.full(count, sink)]).astype(np.int32)
        capacities = np.concatenate([np.ones(2 * len(a)), supply, room]).astype(np.int32)
        network = csr_array((capacities, (tails, heads)), shape=(sink + 1, sink + 1))
        left = network - maximum_flow(network, source, sink).flow
        left.eliminate_zeros()
        self.short = left.indices[left.indptr[source] : left.indptr[source + 1]]
        self.residual = left[:source, :source].astype(float)

    def reach(self, node: int) -> tuple[Array, Array]:
        """Senders that can be reached from a node, and the takers that they depend on."""
        found, count = breadth_first_order(self.residual, node, return_predecessors=False), self.window.bound
        return found[found < count], found[found >= count] - count

    def tight_sets(self) -> Iterator[Array]:
        """Sets of nodes whose moves are all claimed by their neighbours."""
        labels = connected_components(self.residual, connection="strong")[1]
        sizes = np.bincount(labels)
        for label in np.argsort(-sizes, kind="stable")[:8]:
            if sizes[label] > 1:
                senders, takers = self.reach(int(np.argmax(labels == label)))
                yield np.setdiff1d(takers, senders, assume_unique=True)


def too_few_neighbours(flow: Flow) -> Refutation | None:
    weighings = [competing(flow.window, *flow.reach(node)) for node in flow.short[:8].tolist()]
    return (
        explain_shortage(min(weighings, key=lambda each: np.count_nonzero(each.weights)))
        if weighings
        else None
    )


def competing(window: Window, needy: Array, serving: Array) -> Weighing:
    weighing = Weighing.blank(window)
    weighing.weights[needy] += 1
    weighing.weights[serving] -= 1
    return weighing


def explain_shortage(weighing: Weighing) -> Refutation:
    weighing.shrink(weighing.window.given)
    return _explained(weighing) or explain_weighings(weighing.window, [(weighing, {})], [weighing.step()])


def _explained(weighing: Weighing) -> Refutation | None:
    """The argument in words, if the plain count bears it out."""
    window, problem = weighing.window, weighing.window.problem
    weights = weighing.weights * (np.arange(window.nodes) < window.size)
    needy, serving = np.flatnonzero(weights > 0), np.flatnonzero(weights < 0)
    worths = (weights[window.tails] + weights[window.heads])[: window.moves]
    others = int(worths[worths > 0].sum())
    at_ends = [] if problem.closed else weights[window.ends].tolist()
    served = 2 * len(serving) - at_ends.count(-1)
    excused = 0 if problem.closed else 2 - len(at_ends) + at_ends.count(1)
    need = 2 * len(needy) - excused
    if need <= served + others:
        return None
    reason = f"A tour passes through a square by two moves, so the {counted(len(needy), 'square')} marked + "
    reason += f"{'need' if len(needy) > 1 else 'needs'} {2 * len(needy):,}"
    reason += (
        f", or {need:,} if the tour's {'two ends lie' if excused > 1 else 'one end lies'} there. "
        if excused
        else ". "
    )
    reason += f"The {counted(len(serving), 'square')} marked x can take at most {served:,} of those moves"
    reason += (
        f", and all their other moves supply only {others:,}."
        if others
        else ", and they have no other neighbours."
    )
    reason += f" That leaves them {need - served - others:,} short."
    marks = (
        Mark("+", "these have too few neighbours", window.squares(needy)),
        Mark("x", "the neighbours that they compete for", window.squares(serving)),
    )
    figure = Figure(marks, window.drawn(np.flatnonzero(worths > 0)), moves_are="their other")
    return Refutation([weighing.step()], "too-few-neighbours", reason, (figure,))
