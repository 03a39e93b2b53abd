"""What the raw results say of each family at each size: medians over the seeds."""

from __future__ import annotations

import math
from collections import defaultdict
from dataclasses import dataclass

from peers import PEERS
from results import ANSWERS, OURS, Mode, Run

SOLVERS = [name for name, peer in PEERS.items() if peer.is_complete]
MODES = (Mode.WARM, Mode.FIRST)


def seconds_to_answer(run: Run) -> float:
    return run.seconds if run.outcome in ANSWERS else math.inf


def _rank(run: Run) -> tuple[float, float]:
    """Answers by their speed, and then the others, those that ran longest first."""
    return seconds_to_answer(run), -run.seconds


@dataclass
class Standing:
    """The runs of one family at one size."""

    group: str
    family: str
    size: int
    runs: list[Run]

    def median(self, names: list[str], mode: Mode) -> Run | None:
        """For each seed the fastest run of any of these solvers, and of those the middle one."""
        modes = {mode} if mode is Mode.WARM else {mode, Mode.PROCESS}
        by_seed = defaultdict(list)
        for run in self.runs:
            if run.solver in names and run.mode in modes:
                by_seed[run.seed].append(run)
        fastest = sorted((min(runs, key=_rank) for runs in by_seed.values()), key=_rank)
        return fastest[len(fastest) // 2] if fastest else None

    def seconds(self, names: list[str], mode: Mode, cap: float) -> float:
        """The cap, where there is no answer."""
        run = self.median(names, mode)
        return min(cap, seconds_to_answer(run)) if run else cap

    def lead(self, mode: Mode, cap: float) -> float:
        """The time of the fastest complete solver, over ktsat's."""
        return self.seconds(SOLVERS, mode, cap) / self.seconds([OURS], mode, cap)

    def winner(self, mode: Mode) -> str | None:
        """Whoever has the least median, be it a heuristic."""
        medians = [run for name in (*PEERS, OURS) if (run := self.median([name], mode))]
        best = min(medians, key=_rank, default=None)
        return best.solver if best and best.outcome in ANSWERS else None


def standings_of(runs: list[Run]) -> list[Standing]:
    by_case = defaultdict(list)
    for run in runs:
        by_case[run.group, run.family, run.size].append(run)
    return [Standing(*case, its_runs) for case, its_runs in by_case.items()]
