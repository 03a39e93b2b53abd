"""Which searches would settle more of the table of sizes.

The plan looks at what each row still lacks, and asks for the next step:

- One *period* serves all large boards. A row is *stackable* if it has an extender of that period which the
  square one can make taller. A tour whose two sides are both stackable grows both ways, and so settles boards
  in all the rows a multiple of the period below. The side from which all boards are settled is never chosen:
  it is where the rows run out of gaps.
- A row with an extender wants the shortest base of each residue. The boards before that get proofs.
- Any other row is probed with a long board. If that has no tour, the row wants a periodic weighing. If it has
  one, the row wants an extender of some period of its own, or else one with other hooks.

Work goes in rounds. A job is tried once a round, and one that fails is passed over, so a hard board keeps no
other waiting. Each round allows more effort, longer boards and longer periods.
"""

from __future__ import annotations

import itertools
import math
from collections import Counter
from collections.abc import Iterable

from ktsat.verbs.theorem.findings import Extender, Finding, Findings, Growth, Row, Subject, checked
from ktsat.verbs.theorem.hooks import Missing
from ktsat.verbs.theorem.jobs import (
    Decide,
    FindBase,
    FindExtender,
    FindStackable,
    Job,
    Outcome,
    TourRow,
    WeighRow,
)

LAST_EFFORT = 8  # A job then has hours.

# These lengths are in spans of the leap. The first two grow by half of themselves with each further round.
_LONG = 10  # A board so long mostly behaves as all the longer ones of its row do.
_LONGEST_PERIOD = 6
_SHORTEST_PERIOD = 2  # A narrower block seldom has a path, and is slow to say so.

_PROBES = 2  # Of each parity in a round, as one long board may be an exception.
_STALLS = (
    4  # Times the effort. When so many boards of a row have stayed undecided, it waits for the next round.
)


class Plan:
    """Ask for the jobs that are `wanted`, `record` each outcome, and ask again. No jobs end the round."""

    def __init__(
        self, subject: Subject, earlier: Iterable[Finding] = (), effort: int = 1, failures: Iterable[str] = ()
    ) -> None:
        self.subject = subject
        self.findings = Findings(subject)
        self.effort = effort
        self.failures = set(failures)  # The names of the jobs that found nothing in this round.
        self._period: int | None = None
        self._stackable: dict[tuple[int, int], Extender] = {}  # By rows and columns.
        self._own: dict[int, Extender] = {}  # By rows.
        self._tried: dict[Job, float] = {}  # With which effort. It is infinite if no more would help.
        self._stalls: Counter[int] = Counter()
        for finding in earlier:
            self._take_up(finding)
        if subject.is_never_connected:
            self.findings.add(checked(subject, {"by": "apart"}))
        elif subject.closed and (subject.rows is None or subject.rows % 2 == 1):
            self.findings.add(checked(subject, {"by": "colours"}))

    def _take_up(self, finding: Finding) -> None:
        self.findings.add(finding)
        wider, _, corner = finding.growth
        if corner is not None:
            self._period = corner.cols
            self._stackable.update({(each.rows, each.cols): each for each in finding.growth if each})
        elif wider is not None:
            self._own[wider.rows] = wider

    def record(self, job: Job, outcome: Outcome) -> None:
        self._tried[job] = math.inf if outcome is Missing.NONE else self.effort
        if isinstance(outcome, Missing) or outcome == []:
            self.failures.add(job.name)
        if isinstance(outcome, list):
            for finding in outcome:
                self.findings.add(finding)
        elif isinstance(outcome, Extender):
            if isinstance(job, FindStackable):
                self._stackable[job.rows, job.cols] = outcome
            else:
                self._own[job.rows] = outcome
        elif isinstance(job, Decide):
            self._stalls[job.rows] += 1

    def begin_next_round(self) -> None:
        self.effort += 1
        self.failures.clear()
        self._stalls.clear()

    def rows(self) -> range:
        """Those that this round looks at."""
        if self.subject.rows is not None:
            return range(self.subject.rows, self.subject.rows + 1)
        if self._period is None:
            return range(1, self._longest_period + 1)
        return range(1, self._long + 1)

    def wanted(self) -> list[Job]:
        """Jobs that can all run at once."""
        if jobs := self._for_the_period():
            return jobs
        busy: set[int] = set()
        for rows in self.rows():
            # A row waits for those a multiple of the period above it, whose tours may settle it.
            residue = rows % self._period if self._period else rows
            if residue not in busy and (more := self._for_row(self.findings.row(rows))):
                busy.add(residue)
                jobs += more
        return list(dict.fromkeys(jobs))

    @property
    def _long(self) -> int:
        return _LONG * self.subject.span * (self.effort + 1) // 2

    @property
    def _longest_period(self) -> int:
        return _LONGEST_PERIOD * self.subject.span * (self.effort + 1) // 2

    @property
    def _periods(self) -> range:
        """A multiple of a period is a period, so nothing is lost with the odd and the short ones."""
        return range(_SHORTEST_PERIOD * self.subject.span, self._longest_period + 1, 2)

    def _is_due(self, job: Job) -> bool:
        return self._tried.get(job, 0) < self.effort and job.name not in self.failures

    def _for_the_period(self) -> list[Job]:
        """The shortest period that has a square extender, and tall ones of both parities."""
        if self._period is not None or self.subject.rows is not None or self.subject.is_never_connected:
            return []
        span = self.subject.span
        for period in self._periods:
            tall = period + 2 * span
            sides = [side for side in (period, tall, tall + 1) if (side, period) not in self._stackable]
            jobs: list[Job] = [FindStackable(side, period) for side in sides]
            if not jobs:
                self._period = period
                break
            if all(map(self._is_due, jobs)):
                return jobs
        return []

    def _for_row(self, row: Row) -> list[Job]:
        gaps = row.gaps()
        if not gaps:
            return []
        if not any(map(row.is_endless, gaps)):
            return self._for_single_boards(row, gaps)
        if jobs := self._for_stacking(row.rows):
            return jobs
        wider = self._stacking(row.rows) or self._own.get(row.rows)
        if wider is not None and (jobs := self._for_bases(row, wider)):
            return jobs
        if jobs := self._for_long_boards(row, has_extender=wider is not None):
            return jobs
        return self._for_single_boards(
            row, [gap for gap in gaps if gap < self._long or not row.is_endless(gap)]
        )

    def _stacking(self, side: int) -> Extender | None:
        return self._stackable.get((side, self._period)) if self._period else None

    def _for_stacking(self, side: int) -> list[Job]:
        if self._period is None or self._stacking(side):
            return []
        job = FindStackable(side, self._period)
        return [job] if self._is_due(job) else []

    def _is_stalled(self, row: Row) -> bool:
        return self._stalls[row.rows] >= _STALLS * self.effort

    def _for_single_boards(self, row: Row, lengths: list[int]) -> list[Job]:
        if self._is_stalled(row):
            return []
        jobs = (Decide(row.rows, length) for length in lengths)
        return list(itertools.islice(filter(self._is_due, jobs), _LONG * self.subject.span))

    def _for_bases(self, row: Row, wider: Extender) -> list[Job]:
        """One step for each residue, on its shortest board that this round has not given up."""
        if self._is_stalled(row):
            return []
        end = max(self._long, row.shortest) + 2 * wider.cols
        steps: dict[int, list[Job]] = {}
        for length in row.possible_bases(end):
            residue = length % wider.cols
            if not steps.get(residue):
                steps[residue] = self._for_base(row, wider, length)
        return [job for jobs in steps.values() for job in jobs]

    def _for_base(self, row: Row, wider: Extender, length: int) -> list[Job]:
        growth = Growth(wider)
        if self._period and wider == self._stacking(wider.rows):
            if jobs := self._for_stacking(length):
                return jobs
            if taller := self._stacking(length):
                growth = Growth(wider, taller, self._stacking(self._period))
        if self._is_due(base := FindBase(row.rows, length, growth)):
            return [base]
        if row.has_tour(length) is None and self._is_due(alone := Decide(row.rows, length, growth)):
            return [alone]
        return []

    def _for_long_boards(self, row: Row, has_extender: bool) -> list[Job]:
        """One job at a time, since a weighing or an extender mostly serves both parities."""
        first = max(self._long, row.shortest)
        endless = list(filter(row.is_endless, range(first, first + 2 * _PROBES * row.period)))
        even = [length for length in endless if length % 2 == 0]
        odd = [length for length in endless if length % 2 == 1]
        for length in sorted(even[:_PROBES] + odd[:_PROBES]):
            for job in filter(self._is_due, self._steps_after_probe(row, length, has_extender)):
                return [job]
        return []

    def _steps_after_probe(self, row: Row, length: int, has_extender: bool) -> list[Job]:
        has_tour = row.has_tour(length)
        if has_tour is None:  # A row may have a weighing though its long board stays undecided.
            return [Decide(row.rows, length), WeighRow(row.rows, length)]
        if not has_tour:
            return [WeighRow(row.rows, length)]
        steps: list[Job] = []
        if not has_extender:
            steps += [FindExtender(row.rows, period) for period in self._periods]
        end = max(self._long, row.shortest) + self._longest_period
        lengths = filter(row.is_endless, row.possible_bases(end))
        return [*steps, TourRow(row.rows, end, tuple(lengths))]
