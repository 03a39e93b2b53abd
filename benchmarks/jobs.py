"""Every verb, small and large, as a command and as a call:  python benchmarks/jobs.py [--beside FOLDER]

A command is a whole process, and is set beside that of `solve 44x44`. A call is warm. With --beside, the checkout of
ktsat in that folder does each job too, in turn with this one.
"""

from __future__ import annotations

import argparse
import re
import statistics
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import boards
import networkx as nx
from report import figure
from timing import whole_process

import ktsat

HERE = Path(__file__).resolve().parent.parent
RUNS = 3
WARM_SECONDS = 2  # A call is repeated for so long, and its best time counts.

TIME_A_CALL = f"""
import sys, time, ktsat
from pathlib import Path
given = Path(sys.argv[2])
if given.suffix in (".txt", ".json"):
    problem = ktsat.read(given)
times = []
while len(times) < 2 or sum(times[1:]) < {WARM_SECONDS}:
    began = time.perf_counter()
    eval(sys.argv[1])
    times.append(time.perf_counter() - began)
print(min(times))
"""


class Job(NamedTuple):
    """In the command, FILE stands for what `given` makes. The call knows its path as `given`, or as a `problem`."""

    command: str
    call: str
    name: str = ""  # Of what is given.
    given: Callable[[], object] | None = None
    suffix: str = ".txt"


def solving(family: str, squares: int) -> Job:
    """With a seed that no other benchmark uses."""
    name = f"{family}, {squares:,}"
    return Job(
        "solve FILE", "ktsat.solve(problem.replace())", name, lambda: boards.problem_of(family, squares, 24)
    )


def of_a_graph(nodes: int) -> Job:
    def make() -> ktsat.Problem:
        return ktsat.Problem(nx.random_regular_graph(3, nodes, seed=24), closed=True)

    return Job("solve FILE", "ktsat.solve(problem.replace())", f"cubic graph, {nodes:,}", make, ".json")


def saving(size: str, suffix: str) -> Job:
    call = f"ktsat.save(ktsat.draw(given), given.with_suffix('{suffix}'))"
    return Job(f"draw FILE -o FILE{suffix}", call, f"{size} tour", lambda: ktsat.solve(size), ".json")


UNIT = Job("solve 44x44", "ktsat.solve('44x44')")
JOBS = [
    UNIT,
    Job("solve 8x8 --closed", "ktsat.solve('8x8', closed=True)"),
    Job("solve 1000x1000 --closed", "ktsat.solve('1000x1000', closed=True)"),
    Job("solve 100x100x100 --closed", "ktsat.solve('100x100x100', closed=True)"),
    Job("solve 1001x1000 --wrap klein", "ktsat.solve('1001x1000', wrap='klein')"),
    Job("solve 3x111112x3 --closed", "ktsat.solve('3x111112x3', closed=True)"),
    solving("ring", 5000),
    *(solving(family, 500_000) for family in ("ring", "maze 4", "planted 30%", "no: strip 4")),
    of_a_graph(5000),
    of_a_graph(50_000),
    Job(
        "solve 102x102 --closed --symmetry quarter-turn",
        "ktsat.solve('102x102', closed=True, symmetry='quarter-turn')",
    ),
    Job("solve 40x40 --texture lace", "ktsat.solve('40x40', texture='lace')"),
    Job("solve 200x200 --texture random", "ktsat.solve('200x200', texture='random')"),
    Job(
        "solve 60x60 --clue 1=0,0 --clue 1800=9,10", "ktsat.solve('60x60', clues={1: (0, 0), 1800: (9, 10)})"
    ),
    Job("solve 8x12 --magic", "ktsat.solve('8x12', magic=True)"),
    Job("prove 4x4", "ktsat.prove('4x4')"),
    Job("prove 11x11 --piece giraffe", "ktsat.prove('11x11', piece='giraffe')"),
    Job("check FILE", "ktsat.check(given)", "1000x1000 document", lambda: ktsat.solve("1000x1000"), ".json"),
    Job("check FILE", "ktsat.check(given)", "500x500 grid", lambda: ktsat.solve("500x500"), ".csv"),
    Job("count 6x8 --closed", "ktsat.count('6x8', closed=True)"),
    Job("count 5x8", "ktsat.count('5x8')"),
    Job("count 5x100 --closed", "ktsat.count('5x100', closed=True)"),
    Job("list 6x6 --closed --limit 1000", "list(ktsat.tours('6x6', closed=True, limit=1000))"),
    Job("starts 20x20", "ktsat.starts('20x20')"),
    Job(
        "optimize 6x6 --closed --goal fewest-turns", "ktsat.optimize('6x6', closed=True, goal='fewest-turns')"
    ),
    Job("repair 301x301 --closed", "ktsat.repair('301x301', closed=True)"),
    Job("puzzle 8x8", "ktsat.puzzle('8x8')"),
    Job("puzzle 20x20", "ktsat.puzzle('20x20')"),
    Job("hint 8x8 --start a1", "ktsat.hint('8x8', start='a1')"),
    Job("teach warnsdorff 30x30", "ktsat.teach('warnsdorff', '30x30')"),
    Job("survey --rows 3..9 --cols 3..9", "ktsat.survey(rows='3..9', cols='3..9')"),
    Job("theorem --closed", "ktsat.theorem(closed=True)"),
    Job("export 300x300 --to hcp -o FILE.hcp", "ktsat.export('300x300', 'hcp', given.with_suffix('.hcp'))"),
    *(saving("8x8", suffix) for suffix in (".svg", ".png", ".pdf")),
    *(saving("100x100", suffix) for suffix in (".html", ".png")),
]


def seconds_of_the_command(job: Job, file: Path, checkout: Path) -> float:
    arguments = job.command.replace("FILE", str(file)).split()
    process = whole_process("-m", "ktsat", *arguments, folder=checkout)
    assert process.code in (0, 1), job.command
    return process.seconds


def seconds_of_the_call(job: Job, file: Path, checkout: Path) -> float:
    printed = file.with_name("seconds")
    process = whole_process("-c", TIME_A_CALL, job.call, file, folder=checkout, output=printed)
    assert process.code == 0, job.call
    return float(printed.read_text())


def times_of(job: Job, checkouts: list[Path]) -> tuple[list[float], list[float]]:
    """Of the command and of the call, for each checkout."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "given")
        if job.given is not None:
            ktsat.save(job.given(), file := file.with_suffix(job.suffix))
        rounds = [[seconds_of_the_command(job, file, each) for each in checkouts] for _ in range(RUNS)]
        calls = [seconds_of_the_call(job, file, each) for each in checkouts]
    return [statistics.median(runs) for runs in zip(*rounds, strict=True)], calls


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--beside", type=Path, metavar="FOLDER", help="another checkout of ktsat")
    parser.add_argument("--only", default="", metavar="PATTERN", help="of the jobs to run")
    options = parser.parse_args()
    checkouts = [HERE, *filter(None, [options.beside])]
    heads = [
        "Job",
        "Command, s",
        "Against 44x44",
        "Call, s",
        *["Theirs / ours: command", "Call"] * bool(options.beside),
    ]
    print(f"| {' | '.join(heads)} |\n{'|---' * len(heads)}|")
    for job in JOBS:
        name = f"`{job.command}`" + (f": {job.name}" if job.name else "")
        if job is UNIT or re.search(options.only, name):
            (command, *other_commands), (call, *other_calls) = times_of(job, checkouts)
            if job is UNIT:
                unit = command
            ratios = [each / command for each in other_commands] + [each / call for each in other_calls]
            print(
                f"| {name} | {' | '.join(map(figure, [command, command / unit, call, *ratios]))} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
