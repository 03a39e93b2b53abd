"""Counting the circuits of a small, dense graph, all of whose nodes would be on a sweep's frontier at once.

For each set of nodes and each node in it, keep the number of paths from node 0 that visit just that set and end
there. The sets of one size follow from those one smaller. Those numbers pass the 53 bits of a float, so the count
is made modulo two numbers, from which the Chinese remainder theorem restores it.
"""

from __future__ import annotations

import math

import numpy as np

from ktsat.core.board import Array
from ktsat.tasks.counting.circuits import Circuits
from ktsat.tasks.counting.layers import Sweeper

MOST_NODES = 25

_MODULI = 2**46, 2**46 - 1  # Their product is above 24!, and a sum of 24 remainders is exact.
_TABLES = 3  # Of the largest size, at one time.
_BYTES_A_FLOAT = 8


def suits_subsets(circuits: Circuits) -> bool:
    is_simple = len(set(map(frozenset, circuits.edges))) == len(circuits.edges)
    return is_simple and circuits.modulus == 1 and circuits.nodes + len(circuits.forced) <= MOST_NODES


def count_by_subsets(circuits: Circuits, sweeper: Sweeper) -> int:
    joined = _adjacency(circuits)
    others = len(joined) - 1
    sweeper.hold("subsets", _TABLES * _BYTES_A_FLOAT * others * math.comb(others, others // 2))
    one, other = _MODULI
    total = _directed_circuits(joined, one, sweeper)
    if math.factorial(others) >= one:
        missing = _directed_circuits(joined, other, sweeper) - total
        total += one * (missing * pow(one, -1, other) % other)
    return total // 2


def _adjacency(circuits: Circuits) -> Array:
    """A forced edge gets a node in its middle, which every circuit must visit."""
    edges = [edge for index, edge in enumerate(circuits.edges) if index not in circuits.forced]
    for middle, index in enumerate(circuits.forced, circuits.nodes):
        edges += [(end, middle) for end in circuits.edges[index]]
    size = circuits.nodes + len(circuits.forced)
    joined = np.zeros((size, size))
    for a, b in edges:
        joined[a, b] = joined[b, a] = 1
    return joined


def _directed_circuits(joined: Array, modulus: int, sweeper: Sweeper) -> int:
    """Bit `i` of a set, and row `i` of a table, stand for node `i + 1`. A table has a column for each set."""
    others = len(joined) - 1
    sizes = np.zeros(1, dtype=np.uint8)  # Of every set.
    for _ in range(others):
        sizes = np.concatenate([sizes, sizes + 1])
    sets = np.zeros(1, dtype=np.int64)
    onward = joined[1:, :1]  # The paths through a set that can go on to a node.
    for size in range(1, others + 1):
        larger = np.flatnonzero(sizes == size)
        paths = np.zeros((others, len(larger)))
        for node in range(others):
            sweeper.budget.report("counting by sets of nodes", size, others)
            # Adding a node keeps the order of the sets that lack it.
            paths[node, larger & (1 << node) != 0] = onward[node, sets & (1 << node) == 0] % modulus
        sets, onward = larger, joined[1:, 1:] @ paths
    return int(joined[0, 1:] @ paths[:, 0]) % modulus
