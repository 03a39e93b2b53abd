"""What is known of a theorem so far: checked parts, and what they leave of each row."""

from __future__ import annotations

import json
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from ktsat import theorem_checker
from ktsat.theorem_checker import Claim, Family, Table
from ktsat.verbs.theorem.hooks import Leap, Stored


class Subject(NamedTuple):
    """What a theorem is about. With `rows`, it is about that one strip."""

    leap: Leap
    closed: bool
    rows: int | None

    @property
    def span(self) -> int:
        """The two lengths of the leap together. Sides and periods grow in step with it."""
        return sum(self.leap)

    @property
    def is_never_connected(self) -> bool:
        return self.span % 2 == 0 or math.gcd(*self.leap) > 1

    def heading(self) -> Stored:
        """The keys of a theorem's file that say what it is about."""
        return {
            "format": theorem_checker.FORMAT,
            "leap": list(self.leap),
            "closed": self.closed,
            "rows": self.rows,
        }

    def claim(self) -> Claim:
        return Claim(self.heading())


class Extender(NamedTuple):
    """An extender as a value, which can be compared and hashed."""

    rows: int
    cols: int
    text: str

    @classmethod
    def of(cls, stored: Stored) -> Extender:
        return cls(stored["rows"], stored["cols"], json.dumps(stored))

    def stored(self) -> Stored:
        stored: Stored = json.loads(self.text)
        return stored


class Growth(NamedTuple):
    """The extenders of one tour, under the keys that a part gives them."""

    wider: Extender | None = None
    taller: Extender | None = None
    corner: Extender | None = None


@dataclass(frozen=True)
class Finding:
    """A part that the checker has passed. It holds its extenders itself, where a file numbers them."""

    part: Stored
    growth: Growth
    family: Family

    def numbered(self, extenders: list[Extender]) -> Stored:
        """The part as a file has it. The list gains those of its extenders that it lacks."""
        return _numbered(self.part, self.growth, extenders)


def checked(subject: Subject, part: Stored, growth: Growth | None = None) -> Finding:
    """Raises the checker's `Fault` if the part does not hold with these extenders."""
    growth = growth or Growth()
    extenders: list[Extender] = []
    numbered = _numbered(part, growth, extenders)
    family = theorem_checker.check_part(subject.claim(), numbered, [each.stored() for each in extenders])
    return Finding(part, growth, family)


def findings_in(document: Stored) -> list[Finding]:
    """The parts of a file that has been verified."""
    extenders = document.get("extenders", [])
    return [
        Finding(*unnumbered(part, extenders), theorem_checker.family_of(part, extenders))
        for part in document["parts"]
    ]


def unnumbered(part: Stored, extenders: list[Stored]) -> tuple[Stored, Growth]:
    """A part of a file, and apart from it the extenders that it names."""
    named = {key: Extender.of(extenders[part[key]]) for key in Growth._fields if part.get(key) is not None}
    return {key: value for key, value in part.items() if key not in Growth._fields}, Growth(**named)


def _numbered(part: Stored, growth: Growth, extenders: list[Extender]) -> Stored:
    numbers = {}
    for key, extender in growth._asdict().items():
        if extender is None:
            continue
        if extender not in extenders:
            extenders.append(extender)
        numbers[key] = extenders.index(extender)
    return part | numbers


class Run(NamedTuple):
    """The lengths `first`, `first + step` and so on, in one row. A step of 0 gives one length."""

    first: int
    step: int
    has_tour: bool

    def holds(self, length: int) -> bool:
        if self.step == 0:
            return length == self.first
        return length >= self.first and self.is_in_step_with(length)

    def is_in_step_with(self, length: int) -> bool:
        return self.step > 0 and (length - self.first) % self.step == 0


def runs_in(family: Family, rows: int) -> Iterator[Run]:
    """What a family and its transposes settle of one row."""
    if Run(family.rows, family.row_step, family.has_tour).holds(rows):
        yield Run(family.cols, family.col_step, family.has_tour)
    if Run(family.cols, family.col_step, family.has_tour).holds(rows):
        yield Run(family.rows, family.row_step, family.has_tour)


class Row:
    """What is settled of the boards with so many rows, from the length `shortest` on."""

    def __init__(self, rows: int, shortest: int, runs: Iterable[Run] = ()) -> None:
        self.rows = rows
        self.shortest = shortest
        self.runs = list(runs)

    @property
    def period(self) -> int:
        return math.lcm(*(run.step for run in self.runs if run.step))

    @property
    def end(self) -> int:
        """The lengths before this one show all that there is to see: after them, the row repeats."""
        return max([self.shortest, *(run.first + 1 for run in self.runs)]) + self.period

    def has_tour(self, length: int) -> bool | None:
        for run in self.runs:
            if run.holds(length):
                return run.has_tour
        return None

    def gaps(self, end: int = 0) -> list[int]:
        """The lengths that are not settled, as far as the row's own end, or this one if it is later."""
        end = max(end, self.end)
        settled: set[int] = set()
        for run in self.runs:
            settled.update(range(run.first, end, run.step or end))
        return [length for length in range(self.shortest, end) if length not in settled]

    def possible_bases(self, end: int) -> list[int]:
        """The lengths before `end` that are not settled, or that have a tour and lack a family."""
        alone = {run.first for run in self.runs if run.has_tour and self.is_endless(run.first)}
        return sorted(length for length in {*self.gaps(end), *alone} if self.shortest <= length < end)

    def is_endless(self, length: int) -> bool:
        """Whether infinitely many lengths of this one's residue are not settled."""
        return not any(run.is_in_step_with(length) for run in self.runs)


class Findings:
    """All the parts that have been found."""

    def __init__(self, subject: Subject) -> None:
        self.subject = subject
        self.all: list[Finding] = []
        self._rows: dict[int, Row] = {}

    def add(self, finding: Finding) -> None:
        self.all.append(finding)
        for row in self._rows.values():
            row.runs.extend(runs_in(finding.family, row.rows))

    def row(self, rows: int) -> Row:
        """In the whole table, a board that is taller than wide is left to the row of its transpose."""
        if rows not in self._rows:
            runs = (run for finding in self.all for run in runs_in(finding.family, rows))
            self._rows[rows] = Row(rows, 1 if self.subject.rows else rows, runs)
        return self._rows[rows]

    def are_complete(self) -> bool:
        return Table(self.subject.claim(), [finding.family for finding in self.all]).is_complete


# From findings to a theorem's file, without the parts that others make needless.


def document_of(findings: Findings, stats: Stored) -> Stored:
    extenders: list[Extender] = []
    parts = [finding.numbered(extenders) for finding in _needed(findings)]
    return findings.subject.heading() | {
        "complete": findings.are_complete(),
        "extenders": [extender.stored() for extender in extenders],
        "parts": parts,
        "stats": stats,
    }


def _needed(findings: Findings) -> list[Finding]:
    """In the order of their sizes, so that it does not matter which worker was the quickest."""
    kept = sorted(findings.all, key=_order)
    # The largest boards go first, as they take the most room.
    for place in reversed(range(len(kept))):
        others = [finding.family for finding in kept[:place] + kept[place + 1 :]]
        if _is_needless(kept[place].family, others):
            del kept[place]
    return kept


def _order(finding: Finding) -> tuple[int, int, bool, str]:
    family = finding.family
    is_one_board = family.col_step == 0
    return family.rows, family.cols, is_one_board, json.dumps([finding.part, finding.growth])


def _is_needless(family: Family, others: list[Family]) -> bool:
    if family.row_step:
        return any(_lies_within(family, other) for other in others)
    own = Run(family.cols, family.col_step, family.has_tour)
    runs = [run for other in others for run in runs_in(other, family.rows)]
    rest = Row(family.rows, family.cols, runs)
    return not any(own.holds(length) for length in rest.gaps(Row(family.rows, family.cols, [own, *runs]).end))


def _lies_within(family: Family, other: Family) -> bool:
    """A family that grows both ways is inside another if its first board and the next one each way are."""
    rows, cols = family.rows, family.cols
    boards = [(rows, cols), (rows + family.row_step, cols), (rows, cols + family.col_step)]
    return all(other.covers(m, n) for m, n in boards) or all(other.covers(n, m) for m, n in boards)
