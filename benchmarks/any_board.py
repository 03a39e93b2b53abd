"""Boxes, twisted boards and graph files, as ratios in one run:  python benchmarks/any_board.py [FOLDER]

Boxes and twisted boards stand beside the flat board of as many squares. Each graph file in the folder stands
beside lean CP-SAT and beside CaDiCaL with cuts. Every solver starts warm, from a graph that is already read.
"""

import argparse
import math
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import boards
import numpy as np
import peers
from timing import best_of, capped

import ktsat
from ktsat.api.arguments import prepare
from ktsat.verifying.tours import tour_fault

GRAPH_SUFFIXES = (".hcp", ".edge", ".col", ".dimacs", ".graphml")
PEERS = {"lean CP-SAT": peers.lean_cp_sat, "CaDiCaL with cuts": peers.cadical}


def large_boards() -> Iterator[tuple[str, dict[str, Any]]]:
    """About a million squares each, the flat one first."""
    for size in ("1000x1000", "100x100x100", "2x700x700", "3x3x111112", "2x3x166666"):
        yield size, {}
    for wrap in ("mobius", "klein"):
        for size in ("1000x1000", "1001x1000", "1001x1001", "4x250000", "3x333333", "333333x3", "1000000x1"):
            yield size, {"wrap": wrap}


def seconds_to_tour(size: str, question: dict[str, Any]) -> float:
    seconds, result = best_of(partial(ktsat.solve, size, **question), 3, 2)
    assert result.status == "found", (size, question)
    return seconds


def board_table() -> None:
    print("| Board | Closed, seconds | Against flat | Open, seconds | Against flat |\n" + "|---" * 5 + "|")
    flat: dict[bool, float] = {}
    for size, question in large_boards():
        cells = [" ".join([size, *question.values()])]
        for closed in (True, False):
            seconds = seconds_to_tour(size, question | {"closed": closed})
            cells += [f"{seconds:.3f}", f"{seconds / flat.setdefault(closed, seconds):.1f}"]
        print(f"| {' | '.join(cells)} |", flush=True)


def peer_seconds(name: str, problem: ktsat.Problem, cap: float) -> float:
    """Infinite if the cap ends it, or it finds no tour."""
    instance = problem.instance
    graph = peers.Graph(problem.graph.nodes(), problem.graph.adjacency(), given=[], cols=0)
    graph.used = instance.used_moves.pairs()
    outcome = capped(partial(best_of, partial(PEERS[name], graph), 3, 0.5), cap)
    if outcome is None or outcome[1] is None:
        return math.inf
    assert tour_fault(instance, np.array(outcome[1])) is None, name
    return outcome[0]


def graph_row(path: Path, cap: float) -> list[str]:
    problem, _ = prepare(path, {"closed": True})
    graph = problem.graph
    edges = len(graph.moves_among(graph.nodes()).tails)
    cells = [path.stem, f"{graph.size:,}", f"{edges:,}"]

    def answer() -> str:
        result = ktsat.solve(problem)
        return f"{result.status}, by {result.stats['engine']}"

    ours, words = capped(partial(best_of, answer, 3, 0.5), cap) or (math.inf, "unknown")
    cells += [words, in_words(ours, cap)]
    for name in PEERS:
        theirs = peer_seconds(name, problem, cap)
        cells += [in_words(theirs, cap), ratio_in_words(theirs, ours, cap)]
    return cells


def in_words(seconds: float, cap: float) -> str:
    return f"{seconds:.3f}" if math.isfinite(seconds) else f">{cap:g}"


def ratio_in_words(theirs: float, ours: float, cap: float) -> str:
    if math.isinf(ours):
        return "-"
    return f"{theirs / ours:.1f}" if math.isfinite(theirs) else f">{cap / ours:.1f}"


def graph_table(folder: Path, cap: float) -> None:
    heads = ["Graph", "Nodes", "Edges", "Answer", "Seconds"]
    for name in PEERS:
        heads += [name, "Against ktsat"]
    print(f"\n| {' | '.join(heads)} |\n" + "|---" * len(heads) + "|")
    for path in sorted(folder.iterdir()):
        if path.suffix in GRAPH_SUFFIXES:
            print(f"| {' | '.join(graph_row(path, cap))} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, help="of TSPLIB, DIMACS or GraphML files")
    parser.add_argument("--cap", type=float, default=20, help="seconds for each solver on each graph")
    parser.add_argument("--graphs-only", action="store_true", help="leave out the boxes and twisted boards")
    options = parser.parse_args()
    boards.warm_up()
    if not options.graphs_only:
        board_table()
    if options.folder:
        graph_table(options.folder, options.cap)


if __name__ == "__main__":
    main()
