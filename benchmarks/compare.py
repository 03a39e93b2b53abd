"""ktsat beside its peers, on the same boards in one run. Prints a Markdown table and draws a plot."""

import argparse
import math
from functools import partial
from typing import Any

import boards
import peers
from timing import best_of, capped

import ktsat
from ktsat.core.board import Array
from ktsat.verifying.tours import tour_fault

CAP = 20.0
NAMES = ("ktsat", *peers.COMPLETE, "LKH", "Warnsdorff")


def run_peer(name: str, problem: ktsat.Problem) -> Array | None:
    if name == "Warnsdorff":
        return peers.warnsdorff(problem)
    graph = peers.graph_of(problem)
    if (circuit := (peers.COMPLETE.get(name) or peers.lkh)(graph)) is None:
        return None
    if not problem.closed:
        hub = circuit.index(len(graph.cells))
        circuit = circuit[hub + 1 :] + circuit[:hub]
    return graph.cells[circuit]


def is_right(problem: ktsat.Problem, cells: Array | None, status: str) -> bool:
    """A peer's "no" is right if ktsat has a checked proof."""
    if cells is None:
        return status == "impossible"
    order = problem.instance.renumbered(cells) if len(cells) == len(problem.board) else None
    return order is not None and tour_fault(problem.instance, order) is None


def measure(problem: ktsat.Problem, race: bool) -> tuple[str, dict[str, float | str]]:
    """Seconds for each solver, or what went wrong."""
    ours = capped(lambda: best_of(lambda: ktsat.solve(problem).status), CAP)
    seconds, status = ours or (math.inf, "unknown")
    row: dict[str, float | str] = {"ktsat": seconds}
    fastest = CAP
    for name in NAMES[1:]:
        cap = min(CAP, max(1.0, fastest)) if race else CAP
        outcome = capped(partial(best_of, partial(run_peer, name, problem), 3, 0.3), cap)
        if outcome is None:
            row[name] = f">{cap:.2g}"
        elif not is_right(problem, outcome[1], status):
            row[name] = "WRONG" if name in peers.COMPLETE else "failed"
        else:
            row[name] = outcome[0]
            fastest = min(fastest, outcome[0]) if name in peers.COMPLETE else fastest
    return status, row


def seconds_of(entry: float | str) -> float:
    return CAP if isinstance(entry, str) else entry


def allowance(squares: int, row: dict[str, float | str]) -> float:
    if squares >= 4000:
        return max(0.02, min(seconds_of(row[name]) for name in peers.COMPLETE) / 100)
    return max(0.1, 1.2 * seconds_of(row["lean CP-SAT"]))


def plot(rows: list[tuple[int, dict[str, float | str]]], path: str) -> None:
    import matplotlib.pyplot as plt

    figure, axes = plt.subplots(figsize=(8, 4.5), layout="constrained")
    colours = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#777777")
    for name, marker, colour in zip(NAMES, "o^sDv+x", colours, strict=True):
        finished = [(squares, row[name]) for squares, row in rows if not isinstance(row[name], str)]
        label = f"{name}: {len(finished)} of {len(rows)}"
        axes.scatter(
            [x for x, _ in finished],
            [y for _, y in finished],
            20,
            colour,
            marker=marker,
            label=label,
            alpha=0.7,
        )
    axes.set(xscale="log", yscale="log", xlabel="squares", ylabel="seconds")
    figure.legend(loc="outside right upper", title="Boards finished", frameon=False)
    figure.savefig(path, dpi=110)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[200, 1000, 5000], metavar="SQUARES")
    parser.add_argument(
        "--families", nargs="+", default=list(boards.FAMILIES), choices=boards.FAMILIES, metavar="NAME"
    )
    parser.add_argument(
        "--race", action="store_true", help="stop a peer once it cannot be the fastest, after 1 s"
    )
    parser.add_argument("--plot", default="comparison.png")
    options = parser.parse_args()
    boards.warm_up()
    peers.warnsdorff(boards.problem_of("square", 100))
    print("| Board | Squares | Answer |", " | ".join(NAMES), "| Best complete peer / ktsat | Target |")
    print("|---" * (len(NAMES) + 5) + "|")
    rows: list[Any] = []
    for size in options.sizes:
        for family in options.families:
            problem = boards.problem_of(family, size)
            status, row = measure(problem, options.race)
            ours, squares = seconds_of(row["ktsat"]), len(problem.board)
            ratio = min(seconds_of(row[name]) for name in peers.COMPLETE) / ours
            entries = (each if isinstance(each, str) else f"{each:.2g}" for each in row.values())
            verdict = "met" if status != "unknown" and ours <= allowance(squares, row) else "MISSED"
            print(
                f"| {family} | {squares:,} | {status} | {' | '.join(entries)} | {ratio:,.1f} | {verdict} |",
                flush=True,
            )
            rows.append((squares, row))
    plot(rows, options.plot)


if __name__ == "__main__":
    main()
