"""Clues that clash because a part of the board must be visited in one go, as either half of 4 x n must.

Take k squares out of an open tour, and it falls into at most k + 1 stretches. If the board then has just as many
pieces, each piece is one stretch, and so has a run of steps to itself.
"""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ktsat.certificate_checker import fits_in_one_go
from ktsat.core.board import Array
from ktsat.core.certificate import Certification
from ktsat.core.figure import Mark
from ktsat.core.instance import Instance
from ktsat.core.words import counted
from ktsat.runtime.budget import Budget
from ktsat.solver.certificates.stretches import clash
from ktsat.solver.circuit_graph import CircuitGraph
from ktsat.solver.proofs.hall_violators import Flow
from ktsat.solver.proofs.pieces import too_many_pieces
from ktsat.solver.proofs.removal import NO_PIECE, Removal

_MOST_NODES = 20_000


def tight_cut(instance: Instance, budget: Budget) -> Certification | None:
    if instance.size > _MOST_NODES:
        return None
    # Free ends give a flow slack, which hides its tight sets. So they are taken from a closed tour's.
    board = CircuitGraph(Instance(instance.graph, closed=True), budget)
    given = instance.given_steps()
    for removal in _removals(board, least_surplus=0 if instance.closed else 1):
        cut = np.flatnonzero(removal.removed)
        labels = removal.labels[board.numbers_of(instance.given_nodes())].tolist()
        for label in sorted(set(labels) - {NO_PIECE}):
            piece = board.in_graph(np.flatnonzero(removal.labels == label))
            steps = [(step, each == label) for (step, _), each in zip(given, labels, strict=True)]
            if not fits_in_one_go(steps, len(piece), instance.size, instance.closed):
                return _certification(instance, board.in_graph(cut), piece, removal.surplus() + len(cut))
    return None


def _removals(board: CircuitGraph, least_surplus: int) -> Iterator[Removal]:
    """What rules out a closed tour is often just tight for an open one."""
    for suspects in Flow(board).tight_sets():
        proof = too_many_pieces(board, suspects)
        removal = Removal(board, suspects if proof is None else np.flatnonzero(proof.weights < 0))
        if removal.count() > 0 and removal.surplus() >= least_surplus:
            yield removal


def _certification(instance: Instance, cut: Array, piece: Array, pieces: int) -> Certification:
    graph = instance.graph
    why = (
        f"Take away the {counted(len(cut), graph.noun)} marked x, and the rest falls into {pieces:,} pieces. The tour "
        f"falls into no more stretches than that, so it visits each piece in one go. But no {len(piece):,} steps in a "
        "row take in the given steps on the piece marked a, and leave out the others."
    )
    marks = Mark("x", "taken away", graph.names(cut)), Mark("a", "one piece", graph.names(piece))
    argument = {"by": "tight-cut", "squares": graph.coordinates(cut).tolist()}
    return clash(graph, instance.given_steps(), argument, why, marks)
