"""Counting the circuits of a small, dense graph, all of whose nodes would be on a sweep's frontier at once.

For each set of nodes and each node in it, keep the number of paths from node 0 that visit just that set and end
there. The sets of one size follow from those one smaller. Those numbers pass the 53 bits of a float, so the count
is made modulo two numbers, from which the Chinese remainder theorem restores it. Checkpoints hold a table
as it is.
"""

from __future__ import annotations

import math

import numpy as np

from ktsat.core.board import Array
from ktsat.runtime.budget import Budget
from ktsat.verbs.count.checkpoint import SUBSETS, Checkpoint
from ktsat.verbs.count.circuits import Circuits
from ktsat.verbs.count.layers import Sweeper

MOST_NODES = 25

_MODULI = 2**46, 2**46 - 1  # Their product is above 24!, and a sum of 24 remainders is exact.
_TABLES = 3  # Of the largest size, at one time.
_BYTES_A_FLOAT = 8


def suits_subsets(circuits: Circuits, memory: int) -> bool:
    is_simple = len(set(map(frozenset, circuits.edges))) == len(circuits.edges)
    size = circuits.nodes + len(circuits.forced)
    return is_simple and circuits.modulus == 1 and size <= MOST_NODES and _bytes_for(size) <= memory


def _bytes_for(size: int) -> int:
    others = size - 1
    return _TABLES * _BYTES_A_FLOAT * others * math.comb(others, others // 2)


def count_by_subsets(circuits: Circuits, sweeper: Sweeper, checkpoint: Checkpoint) -> int:
    joined = _adjacency(circuits)
    sweeper.hold(SUBSETS, _bytes_for(len(joined)))
    one, other = _MODULI
    saved, _ = checkpoint.resume()
    total: int | None = saved.get("first")
    if total is None:
        total = _directed_circuits(joined, None, sweeper.budget, checkpoint)
    if math.factorial(len(joined) - 1) >= one:
        missing = _directed_circuits(joined, total, sweeper.budget, checkpoint) - total
        total += one * (missing * pow(one, -1, other) % other)
    return total // 2


def _adjacency(circuits: Circuits) -> Array:
    """A forced edge gets a node in its middle, which every circuit must visit."""
    edges = [edge for index, edge in enumerate(circuits.edges) if index not in circuits.forced]
    for middle, index in enumerate(sorted(circuits.forced), circuits.nodes):
        edges += [(end, middle) for end in circuits.edges[index]]
    size = circuits.nodes + len(circuits.forced)
    joined = np.zeros((size, size))
    for a, b in edges:
        joined[a, b] = joined[b, a] = 1
    return joined


def _directed_circuits(joined: Array, first: int | None, budget: Budget, checkpoint: Checkpoint) -> int:
    """Their number modulo the first modulus; or, given that remainder as `first`, modulo the second.

    Bit `i` of a set, and row `i` of a table, stand for node `i + 1`. A table has a column for each set of one size.
    """
    modulus = _MODULI[0] if first is None else _MODULI[1]
    others = len(joined) - 1
    sizes = np.zeros(1, dtype=np.uint8)  # Of every set.
    for _ in range(others):
        sizes = np.concatenate([sizes, sizes + 1])
    done, paths = 1, np.diag(joined[0, 1:])
    saved, arrays = checkpoint.resume()
    if saved and saved["first"] == first:
        done, paths = saved["size"], arrays.pop("paths")
    sets = np.flatnonzero(sizes == done)
    for size in range(done + 1, others + 1):
        budget.report("counting by sets of nodes", size, others)
        onward = joined[1:, 1:] @ paths  # The paths through a set that can go on to a node.
        larger = np.flatnonzero(sizes == size)
        paths = np.zeros((others, len(larger)))
        for node in range(others):
            budget.check()
            # Adding a node keeps the order of the sets that lack it.
            paths[node, larger & (1 << node) != 0] = onward[node, sets & (1 << node) == 0] % modulus
        sets = larger
        checkpoint.offer({"method": SUBSETS, "first": first, "size": size}, {"paths": paths})
    return int(joined[0, 1:] @ paths[:, 0]) % modulus
