"""Times the jobs of job_table.py, and prints a Markdown table:  python benchmarks/jobs.py [--slow | --limits]

A command is a whole process, and is set beside that of `solve 44x44`. A call is warm. A job that has a peer is set
beside that too, and a published answer is asserted.
"""

from __future__ import annotations

import argparse
import json
import re
import statistics
import sys
import tempfile
from pathlib import Path
from typing import Any

from job_table import HUGE, QUICK, SLOW, UNIT, Code, File, Job
from report import figure
from timing import whole_process

import ktsat

HERE = Path(__file__).resolve().parent
RUNS = 3
WARM_SECONDS = 1  # A call is repeated for so long, and its best time counts.
LONG_NUMBER = 10**20


def flags_of(job: Job) -> list[str]:
    flags = []
    for keyword, value in job.options.items():
        flag = f"--{keyword.replace('_', '-')}"
        if isinstance(value, bool):
            flags.append(flag if value else "--open")
        else:
            flags += [flag, str(value)]
    return flags


def name_of(job: Job) -> str:
    words = ["FILE" if isinstance(each, File) else each for each in job.arguments]
    command = " ".join([job.verb, *words, *flags_of(job), *["-o", f"out{job.save}"] * bool(job.save)])
    return ": ".join([f"`{command}`", *(each.name for each in job.arguments if isinstance(each, File))])


class Trial:
    """A job whose files stand ready in a folder."""

    def __init__(self, job: Job, folder: Path) -> None:
        self.job, self.folder = job, folder
        self.output = str(folder / f"out{job.save}") if job.save else ""
        self.arguments = [self._saved(each) if isinstance(each, File) else each for each in job.arguments]

    def _saved(self, file: File) -> str:
        path = self.folder / f"given{file.suffix}"
        ktsat.save(file.make(), path)
        return str(path)

    def command(self, checkout: Path) -> float:
        words = [
            self.job.verb,
            *self.arguments,
            *flags_of(self.job),
            *["-o", self.output] * bool(self.output),
        ]
        process = whole_process("-m", "ktsat", *words, folder=checkout)
        assert process.code in (0, 1), words
        return process.seconds

    def call(self, checkout: Path, **settings: Any) -> dict[str, Any]:
        job, printed = self.job, self.folder / "printed"
        order: dict[str, Any] = {
            "verb": job.verb,
            "arguments": self.arguments,
            "options": job.options,
            "output": self.output,
        }
        order |= {
            "warm_seconds": 0,
            "tries_limits": False,
            "is_code": Code in map(type, job.arguments),
        } | settings
        process = whole_process(
            HERE / "one_call.py", json.dumps(order), folder=checkout, output=printed, memory=None
        )
        assert process.code == 0, order
        found: dict[str, Any] = json.loads(printed.read_text())
        assert job.value in (None, found["value"]), (order, found)
        return found | {"gigabytes": process.peak_bytes / 1e9}

    def against_its_peer(self, ours: dict[str, Any], warm_seconds: float) -> str:
        if not self.job.peer:
            return ""
        theirs = self.call(HERE.parent, verb="peer", peer=self.job.peer, warm_seconds=warm_seconds)
        value = "" if theirs["value"] == ours["value"] else f", for {theirs['value']:,}"
        return f"; {self.job.peer} takes {figure(theirs['seconds'] / ours['seconds'])} times as long{value}"


def answer_in(found: dict[str, Any]) -> str:
    if found["value"] is None:
        return str(found["status"])
    if found["bound"] not in (None, found["value"]):
        return f"{found['value']:,}, bound {found['bound']:,}"
    return f"{found['value']:,}" if found["value"] < LONG_NUMBER else f"{len(str(found['value'])):,} digits"


def quick_cells(trial: Trial, checkouts: list[Path], unit: float) -> list[str]:
    rounds = [[trial.command(each) for each in checkouts] for _ in range(RUNS)]
    command, *other_commands = (statistics.median(runs) for runs in zip(*rounds, strict=True))
    call, *other_calls = (trial.call(each, warm_seconds=WARM_SECONDS) for each in checkouts)
    ratios = [each / command for each in other_commands] + [
        each["seconds"] / call["seconds"] for each in other_calls
    ]
    answer = answer_in(call) + trial.against_its_peer(call, WARM_SECONDS)
    return [answer, *map(figure, [command, command / unit, call["seconds"], *ratios])]


def slow_cells(trial: Trial, checkouts: list[Path]) -> list[str]:
    call, *others = (trial.call(each) for each in checkouts)
    cells = [
        answer_in(call) + trial.against_its_peer(call, 0),
        figure(call["seconds"]),
        figure(call["gigabytes"]),
    ]
    return cells + [
        cell for each in others for cell in (answer_in(each), figure(each["seconds"] / call["seconds"]))
    ]


def limit_cells(trial: Trial) -> list[str]:
    call = trial.call(HERE.parent, tries_limits=True)
    return [answer_in(call), figure(call["seconds"]), f"{call['overshoot']:.2f}"]


def print_row(cells: list[str]) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--slow", action="store_true", help="the records, the theorems and the large counts")
    parser.add_argument(
        "--limits", action="store_true", help="how long after its time limit a huge job returns"
    )
    parser.add_argument(
        "--beside", type=Path, metavar="FOLDER", help="another checkout, to do each job in turn"
    )
    parser.add_argument("--only", default="", metavar="PATTERN", help="of the jobs or the groups to run")
    options = parser.parse_args()
    checkouts = [HERE.parent, *filter(None, [options.beside])]
    if options.limits:
        groups, heads = {"": HUGE}, ["Seconds with no limit", "Latest return after a limit, s"]
    elif options.slow:
        groups, heads = (
            SLOW,
            ["Seconds", "Peak, GB", *["Their answer", "Theirs / ours"] * bool(options.beside)],
        )
    else:
        groups, heads = {"": [UNIT]} | QUICK, ["Command, s", "Against 44x44", "Call, s"]
        heads += ["Theirs / ours: command", "Call"] * bool(options.beside)
    print_row(["Job", "Answer", *heads])
    print("|---" * (2 + len(heads)) + "|")

    unit = statistics.median(Trial(UNIT, HERE).command(HERE.parent) for _ in range(3 * RUNS))
    for job in (
        job for group, jobs in groups.items() for job in jobs if re.search(options.only, group + name_of(job))
    ):
        with tempfile.TemporaryDirectory() as folder:
            trial = Trial(job, Path(folder))
            if options.limits:
                cells = limit_cells(trial)
            else:
                cells = slow_cells(trial, checkouts) if options.slow else quick_cells(trial, checkouts, unit)
        print_row([name_of(job), *cells])


if __name__ == "__main__":
    sys.set_int_max_str_digits(0)
    main()
