"""Peers for the verbs other than `solve`. Each takes a job's arguments and keywords, and returns its value."""

import tempfile
from pathlib import Path
from typing import Any

import ktsat


def graphillion(size: str, **_: Any) -> int:
    from graphillion import GraphSet

    GraphSet.set_universe(list(ktsat.move_graph(size).edges))
    return int(GraphSet.cycles(is_hamilton=True).len())


def lkh(problem: ktsat.Problem, **_: Any) -> int:
    """The cost of the closed tour that one run finds, on the sparse graph and with LKH's own settings."""
    from elkai import _elkai

    assert problem.costs is not None
    number = {square: place for place, square in enumerate(problem.board, 1)}
    costs = {frozenset((number[a], number[b])): int(cost) for a, b, cost in problem.costs}
    lines = [
        "TYPE : TSP",
        f"DIMENSION : {len(number)}",
        "EDGE_WEIGHT_TYPE : EXPLICIT",
        "EDGE_DATA_FORMAT : EDGE_LIST",
    ]
    lines += ["EDGE_DATA_SECTION", *(f"{a} {b} {cost}" for (a, b), cost in costs.items()), "-1", "EOF", ""]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "graph.tsp")
        path.write_text("\n".join(lines))
        tour = _elkai.solve_problem(f"PROBLEM_FILE = {path}\nRUNS = 1\n", "")
    return sum(costs[frozenset(move)] for move in zip(tour, [*tour[1:], tour[0]], strict=True))
