"""The whole formulation on one page: mask -> NetworkX -> AddCircuit, with CP-SAT's default parameters.

python models/plain_circuit.py models/shapes/puzzle_2.txt
python models/plain_circuit.py 8x8 --closed
"""

import argparse
import re
import sys
from pathlib import Path
from typing import Any

import networkx as nx
from ortools.sat.python import cp_model

HUB = "hub"
LEAPS = [(1, 2), (2, 1), (1, -2), (2, -1)]  # The other four are these, backwards.


def move_graph(rows: list[str]) -> nx.Graph:
    """A node for each # of the mask, and an edge for each knight's move."""
    graph = nx.Graph()
    graph.add_nodes_from((r, c) for r, row in enumerate(rows) for c, mark in enumerate(row) if mark == "#")
    for r, c in list(graph):
        graph.add_edges_from(((r, c), (r + dr, c + dc)) for dr, dc in LEAPS if (r + dr, c + dc) in graph)
    return graph


def find_tour(graph: nx.Graph, closed: bool) -> list[Any] | None:
    # AddCircuit would leave out a square that has no moves, and would accept one move there and back.
    if not graph or (closed and (len(graph) < 3 or nx.number_of_isolates(graph))):
        return None
    if not closed:
        # An open tour is a circuit through one more node, which every square can reach.
        graph = nx.compose(nx.star_graph([HUB, *graph]), graph)

    model = cp_model.CpModel()
    number = {node: index for index, node in enumerate(graph)}
    taken = {arc: model.new_bool_var(str(arc)) for arc in graph.to_directed().edges}
    model.add_circuit([(number[a], number[b], literal) for (a, b), literal in taken.items()])

    solver = cp_model.CpSolver()
    status = solver.solve(model)
    if status == cp_model.INFEASIBLE:
        return None
    if status != cp_model.OPTIMAL:
        raise RuntimeError(f"no answer: {solver.status_name(status)}")
    after = {a: b for (a, b), literal in taken.items() if solver.value(literal)}
    tour = [next(iter(graph))]
    while len(tour) < len(graph):
        tour.append(after[tour[-1]])
    return tour if closed else tour[1:]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("board", help="ROWSxCOLS, or a file of # and .")
    parser.add_argument("--closed", action="store_true")
    options = parser.parse_args()
    if size := re.fullmatch(r"(\d+)x(\d+)", options.board):
        rows = ["#" * int(size[2])] * int(size[1])
    elif Path(options.board).is_file():
        rows = Path(options.board).read_text(errors="replace").splitlines()
    else:
        parser.error(f"there is no file {options.board}")
    tour = find_tour(move_graph(rows), options.closed)
    if tour is None:
        print("no tour")
        return 1
    steps = {square: str(step) for step, square in enumerate(tour, 1)}
    for r, row in enumerate(rows):
        print(*(steps.get((r, c), ".").rjust(len(str(len(tour)))) for c in range(len(row))))
    return 0


if __name__ == "__main__":
    sys.exit(main())
