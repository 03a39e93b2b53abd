"""ktsat beside its peers, on the same questions in one run:  python benchmarks/compare.py --race results.csv

Every solver runs once for each seed, warm and as a whole process. Each run is a line of the file, from which
report.py makes the tables and the plot. If the file is there already, the comparison goes on where it ends.
"""

from __future__ import annotations

import argparse
import gc
import itertools
import re
import tempfile
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import boards
import cases
import peers
import results
from contest import Contest, Timed
from peers.task import Task
from results import ANSWERS, OURS, Mode, Outcome, Run

import ktsat

LEAST_SECONDS = 1.0  # That a peer gets in a race.
WARM_UP_SIZE = 5000


class Comparison:
    def __init__(self, earlier: list[Run], cap: float, is_race: bool) -> None:
        self.runs = earlier
        self.cap, self.is_race = cap, is_race

    def has(self, case: cases.Case, seed: int) -> bool:
        return any((run.family, run.size, run.seed) == (case.family, case.size, seed) for run in self.runs)

    def hold(self, case: cases.Case, seed: int) -> list[Run]:
        """The runs of every solver on one question."""
        problem = case.make(seed)
        with tempfile.TemporaryDirectory() as folder:
            contest = Contest(problem, seed, Path(folder))
            gc.freeze()  # Or a fork's collector would copy and scan this process's objects.
            timings = {(OURS, mode): contest.ours(mode, self.cap) for mode in (Mode.WARM, Mode.FIRST)}
            names = _entrants(contest.task, has_no_tour=timings[OURS, Mode.WARM][0] is Outcome.NO)
            running = [name for name in names if not self._lost_on_a_smaller_board(name, case)]
            for mode in (Mode.WARM, Mode.PROCESS):
                heat = self._heat(contest, running, mode)
                timings |= {(name, mode): heat.get(name, (Outcome.SKIPPED, 0.0)) for name in names}
                if self.is_race:
                    running = [name for name in running if heat[name][0] in ANSWERS]
            gc.unfreeze()
        assert not set(ANSWERS) <= {outcome for outcome, _ in timings.values()}, "the solvers disagree"
        question = (case.group, case.family, case.size, seed, len(problem.board))
        runs = [Run(*question, name, mode, *timed) for (name, mode), timed in timings.items()]
        self.runs += runs
        return runs

    def _heat(self, contest: Contest, names: list[str], mode: Mode) -> dict[str, Timed]:
        timings = {}
        limit = self.cap
        for name in names:
            outcome, seconds = contest.theirs(name, mode, limit)
            if outcome is Outcome.CAPPED and limit < self.cap:
                outcome = Outcome.STOPPED
            if self.is_race and outcome in ANSWERS and peers.PEERS[name].is_complete:
                limit = min(limit, max(LEAST_SECONDS, seconds))
            timings[name] = outcome, seconds
        return timings

    def _lost_on_a_smaller_board(self, name: str, case: cases.Case) -> bool:
        """Whether this is a race, and the peer ran out of time on every seed at some smaller size of the family."""
        smaller = [
            run
            for run in self.runs
            if (run.solver, run.family) == (name, case.family) and run.size < case.size
        ]
        ended_in_time = {run.size for run in smaller if run.outcome in (*ANSWERS, Outcome.GAVE_UP)}
        return self.is_race and any(run.size not in ended_in_time for run in smaller)


def _entrants(task: Task, has_no_tour: bool) -> list[str]:
    """A heuristic cannot say no, so it is not asked where that is the answer."""
    names = [name for name in peers.PEERS if peers.takes(name, task)]
    if has_no_tour:
        return [name for name in names if peers.PEERS[name].is_complete]
    return names


def warm_up() -> None:
    """Load every library here, so that each fork has them."""
    boards.warm_up()
    for case in cases.all_cases([WARM_UP_SIZE], None):
        ktsat.solve(case.make(0), time_limit=5)
    square = cases.task_of(boards.problem_of("square", 100), 0)
    for name in peers.PEERS:
        peers.warm(name, square)


def compare_on(family: list[cases.Case], options: argparse.Namespace) -> None:
    """Its sizes go in rising order, as a race learns from the smaller ones."""
    comparison = Comparison(results.read(options.file), results.cap_of(options.file), options.race)
    for case, seed in itertools.product(family, range(options.seeds)):
        if not comparison.has(case, seed):
            print(f"{case.family}, size {case.size}, seed {seed}", flush=True)
            results.append(options.file, comparison.hold(case, seed))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("file", type=Path, help="for the raw results")
    parser.add_argument("--sizes", type=int, nargs="+", default=[200, 5000, 50_000], metavar="SQUARES")
    parser.add_argument("--seeds", type=int, default=3, help="how many")
    parser.add_argument("--cap", type=float, default=20, help="seconds for each run, in a new file")
    parser.add_argument("--race", action="store_true", help="stop or skip a peer that cannot be the fastest")
    parser.add_argument(
        "--graphs", type=Path, metavar="FOLDER", help="add its TSPLIB, DIMACS and GraphML files"
    )
    parser.add_argument("--only", default="", metavar="PATTERN", help="of the groups or families to run")
    parser.add_argument("--cores", type=int, default=1, help="so many families run at once, each on one")
    options = parser.parse_args()
    if not options.file.exists():
        results.begin(options.file, options.cap)
    families = defaultdict(list)
    for case in cases.all_cases(sorted(options.sizes), options.graphs):
        if re.search(options.only, case.group) or re.search(options.only, case.family):
            families[case.family].append(case)
    with ProcessPoolExecutor(options.cores, initializer=warm_up) as pool:
        list(pool.map(partial(compare_on, options=options), families.values()))


if __name__ == "__main__":
    main()
