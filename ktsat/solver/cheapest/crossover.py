"""The best of two tours, by partition crossover (Whitley, Hains and Howe, "Tunneling between optima", 2009).

Two cheap tours share most of their moves. Those in which they differ fall into separate parts, and at each node of
a part both tours have equally many. So either tour can take over one part of the other, if it stays one cycle.
"""

from __future__ import annotations

import numpy as np

from ktsat.core.board import Array
from ktsat.solver.circuit_graph import CircuitGraph


def crossed(circuit: CircuitGraph, costs: Array, order: Array, other: Array) -> Array | None:
    """The first tour, with each part of the other that makes it cheaper. `costs` has one for each edge."""
    ours, theirs = circuit.edges_along(order), circuit.edges_along(other)
    differing = np.flatnonzero(ours != theirs)
    parts = circuit.components(differing)[circuit.tails[differing]]
    changes = np.bincount(parts, np.where(theirs[differing], 1, -1) * costs[differing])
    has_changed = False
    for part in np.flatnonzero(changes < 0).tolist():
        trial = ours.copy()
        trial[differing[parts == part]] ^= True
        if circuit.components(trial)[: circuit.bound].max() == 0:
            ours, has_changed = trial, True
    return (
        circuit.tour_along(np.column_stack([circuit.tails[ours], circuit.heads[ours]]))
        if has_changed
        else None
    )
