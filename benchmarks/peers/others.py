"""Peers for the verbs other than `solve`. Each takes a job's arguments and keywords, and returns the call to time."""

import tempfile
from collections.abc import Callable
from typing import Any

import numpy as np

import ktsat

NO_MOVE = 10_000


def graphillion(size: str, **_: Any) -> Callable[[], int]:
    from graphillion import GraphSet

    def count() -> int:
        GraphSet.set_universe(list(ktsat.move_graph(size).edges))
        return int(GraphSet.cycles(is_hamilton=True).len())

    return count


def lkh(problem: ktsat.Problem, **_: Any) -> Callable[[], int]:
    """One run of 100 trials for a closed tour. Its default, of a trial for each node, takes over 20 s."""
    from elkai import _elkai

    assert problem.costs is not None
    number = {square: place for place, square in enumerate(problem.board)}
    costs = np.full((len(number), len(number)), NO_MOVE)  # This build reads weights only as a full matrix.
    for a, b, cost in problem.costs:
        costs[number[a], number[b]] = costs[number[b], number[a]] = cost
    file = tempfile.NamedTemporaryFile("w", suffix=".tsp")  # noqa: SIM115 (it lives as long as `search` does)
    file.write(f"TYPE : TSP\nDIMENSION : {len(number)}\nEDGE_WEIGHT_TYPE : EXPLICIT\n")
    file.write("EDGE_WEIGHT_FORMAT : FULL_MATRIX\nEDGE_WEIGHT_SECTION\n")
    np.savetxt(file, costs, "%d", footer="EOF", comments="")
    file.flush()

    def search() -> int:
        settings = f"PROBLEM_FILE = {file.name}\nRUNS = 1\nMAX_TRIALS = 100\nINITIAL_PERIOD = 100\n"
        tour = np.array(_elkai.solve_problem(settings, "")) - 1
        return int(costs[tour, np.roll(tour, 1)].sum())

    return search
