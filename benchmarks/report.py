"""Tables and a plot from the raw results of compare.py:  python benchmarks/report.py results.csv

It prints the summary that docs/performance.md shows, and writes every family's figures beside the file, as Markdown.
"""

from __future__ import annotations

import argparse
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path

import results
from peers import PEERS
from results import ANSWERS, OURS, Mode, Outcome, Run
from standings import MODES, SOLVERS, Standing, standings_of

LEGEND = """\
# Every family of the comparison

`benchmarks/report.py` writes this page from the raw results beside it. [Performance](../../docs/performance.md)
gives the method. A cell holds the median seconds over the seeds: warm, and as a whole process.
`stopped` and `skipped` are the race's doing, and no failure.
An empty cell is a question that the peer does not take.
"""


def figure(value: float) -> str:
    """Two digits, as a second run would not repeat a third."""
    rounded = float(f"{value:.2g}")
    return f"{rounded:,.0f}" if rounded >= 10 else f"{rounded:.6f}".rstrip("0").rstrip(".")


def table(heads: list[str], rows: Iterable[list[str]]) -> str:
    lines = [f"| {' | '.join(cells)} |" for cells in (heads, *rows)]
    lines.insert(1, "|---" * len(heads) + "|")
    return "\n".join(lines) + "\n"


def in_sections(standings: list[Standing]) -> dict[str, list[Standing]]:
    """By group, and within it by size."""
    groups = list(dict.fromkeys(standing.group for standing in standings))
    sections = defaultdict(list)
    for standing in sorted(standings, key=lambda each: (groups.index(each.group), each.size)):
        size = f", {standing.size:,}" if standing.size else ""
        sections[standing.group.capitalize() + size].append(standing)
    return sections


def summary(standings: list[Standing], cap: float) -> str:
    """Medians over the families of each section."""
    heads = ["Questions, squares", "Families", "ktsat, s: warm", "Whole process"]
    heads += ["Fastest solver, s: warm", "Whole process", "Solver / ktsat: warm", "Whole process"]
    rows = []
    for name, section in in_sections(standings).items():
        columns = [[each.seconds([OURS], mode, cap) for each in section] for mode in MODES]
        columns += [
            [each.seconds(SOLVERS, mode, cap) for each in section] for mode in (Mode.WARM, Mode.PROCESS)
        ]
        columns += [[each.lead(mode, cap) for each in section] for mode in MODES]
        rows.append([name, str(len(section)), *(figure(statistics.median(column)) for column in columns)])
    return table(heads, rows)


def winners(standings: list[Standing]) -> str:
    """On how many families each is the fastest of all."""
    rows = []
    for name, section in in_sections(standings).items():
        cells = []
        for mode in MODES:
            wins = Counter(standing.winner(mode) or "nobody" for standing in section)
            cells.append(", ".join(f"{solver} {count}" for solver, count in wins.most_common()))
        rows.append([name, *cells])
    return table(["Questions, squares", "Warm", "Whole process"], rows)


def details(standings: list[Standing]) -> str:
    parts = [LEGEND, "## The fastest of all, heuristics included\n", winners(standings)]
    for name, section in in_sections(standings).items():
        parts += [f"## {name}\n", table(["Family", "Squares", "Answer", OURS, *PEERS], map(_row, section))]
    return "\n".join(parts)


def _row(standing: Standing) -> list[str]:
    answers = sorted({run.outcome for run in standing.runs if run.outcome in ANSWERS}, reverse=True)
    cells = [_cell([standing.median([OURS], mode) for mode in MODES])]
    cells += [_cell([standing.median([name], mode) for mode in (Mode.WARM, Mode.PROCESS)]) for name in PEERS]
    return [standing.family, f"{standing.runs[0].nodes:,}", " or ".join(answers), *cells]


def _cell(medians: list[Run | None]) -> str:
    words = []
    for run in filter(None, medians):
        if run.outcome in ANSWERS:
            words.append(figure(run.seconds))
        elif run.outcome is not Outcome.SKIPPED or not words:
            words.append(run.outcome)
    return " / ".join(words)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("file", type=Path)
    parser.add_argument("--plot", type=Path, metavar="PICTURE")
    options = parser.parse_args()
    standings, cap = standings_of(results.read(options.file)), results.cap_of(options.file)
    print(summary(standings, cap))
    options.file.with_suffix(".md").write_text(details(standings), encoding="utf-8")
    if options.plot:
        from plot import plot

        plot(standings, cap, options.plot)


if __name__ == "__main__":
    main()
