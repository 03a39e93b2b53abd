"""LKH, on the sparse graph as a Hamiltonian cycle problem."""

from __future__ import annotations

import tempfile
from pathlib import Path

from elkai import _elkai  # The public interface takes only full matrices of distances.

from peers.task import Circuit, Task

# The best of the settings that were tried on these boards. The defaults take several times as long.
SETTINGS = """
RUNS = 1
OPTIMUM = 0
SUBGRADIENT = NO
MOVE_TYPE = 3
PATCHING_C = 3
PATCHING_A = 2
"""


def solve(task: Task) -> Circuit:
    lines = ["TYPE : HCP", f"DIMENSION : {len(task.neighbours)}", "EDGE_DATA_FORMAT : EDGE_LIST"]
    lines += ["EDGE_DATA_SECTION", *(f"{a + 1} {b + 1}" for a, b in task.edges), "-1"]
    if task.fixed:
        lines += ["FIXED_EDGES_SECTION", *(f"{a + 1} {b + 1}" for a, b in task.fixed), "-1"]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "graph.hcp")
        path.write_text("\n".join([*lines, "EOF", ""]))
        settings = f"PROBLEM_FILE = {path}\nSEED = {task.seed + 1}\n{SETTINGS}"
        circuit = [node - 1 for node in _elkai.solve_problem(settings, "")]
    # Where it finds no tour, it returns the round trip with the fewest jumps.
    if all(circuit[index - 1] in task.neighbours[node] for index, node in enumerate(circuit)):
        return circuit
    return None
