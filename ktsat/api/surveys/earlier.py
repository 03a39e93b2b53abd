"""What earlier runs left in a survey's file: which lines stand, and which cases deserve another try."""

from __future__ import annotations

import math
from array import array
from bisect import bisect_left
from collections.abc import Iterator

import numpy as np

from ktsat.api.surveys.journal import Entry, Journal
from ktsat.api.surveys.report import csv_row
from ktsat.core.choices import Status
from ktsat.core.errors import InputError


class Earlier:
    """An index of the lines that stand, by case.

    A case that is tried again gets a second line, and its first is dropped only at the end of the run. So a
    crash loses neither, and the later line outdates the undecided one.
    """

    def __init__(self, time_limit: float | None) -> None:
        self._time_limit = math.inf if time_limit is None else time_limit
        # Arrays, since there may be millions of lines.
        self._cases = array("q")
        self._offsets = array("q")
        self._outdated: set[int] = set()  # Offsets.
        self._taken = 0

    def read(self, journal: Journal, identity: str) -> bool:
        """Index the file. If it has a line of a survey other than this one, say False instead."""
        cases, offsets = array("q"), array("q")
        undecided: dict[int, list[tuple[float, int]]] = {}  # The seconds and the offset of each try.
        for entry in journal.entries():
            if entry.tag.get("id") != identity:
                return False
            check_whole(entry, journal)
            if entry.document["status"] == Status.UNKNOWN:
                undecided.setdefault(entry.tag["case"], []).append((_seconds_allowed(entry), entry.offset))
            else:
                cases.append(entry.tag["case"])
                offsets.append(entry.offset)

        self._index(cases, offsets)
        for case, tries in undecided.items():
            self._outdated.update(offset for _, offset in tries)
            seconds, offset = max(tries)
            if not self.settles(case) and self._time_limit <= seconds:
                self._outdated.remove(offset)
                cases.append(case)
                offsets.append(offset)
        self._index(cases, offsets)
        return True

    def _index(self, cases: array[int], offsets: array[int]) -> None:
        """Keep the first line of each case, in the order of the cases."""
        distinct, first = np.unique(np.asarray(cases), return_index=True)
        self._cases = array("q", distinct.tobytes())
        self._offsets = array("q", np.asarray(offsets)[first].tobytes())

    def settles(self, case: int) -> bool:
        """Whether this run can leave the case alone."""
        place = bisect_left(self._cases, case)
        return place < len(self._cases) and self._cases[place] == case

    def offsets(self) -> Iterator[int]:
        return iter(self._offsets)

    def take_offsets(self, before: float) -> Iterator[int]:
        """Those of the cases before this one that have not been taken yet."""
        while self._taken < len(self._cases) and self._cases[self._taken] < before:
            yield self._offsets[self._taken]
            self._taken += 1

    def drop_outdated_lines(self, journal: Journal) -> None:
        """Call this once every case has its line."""
        if self._outdated:
            journal.rewrite(entry.line for entry in journal.entries() if entry.offset not in self._outdated)


def check_whole(entry: Entry, journal: Journal) -> None:
    """Refuse a line that lacks what a report needs, before any work is done."""
    try:
        csv_row(entry.document)
        if entry.document["status"] == Status.UNKNOWN:
            _seconds_allowed(entry)
    except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError):
        raise InputError(f"case {entry.tag['case']} in {journal.name} is damaged: delete its line") from None


def _seconds_allowed(entry: Entry) -> float:
    """The time limit under which the case stayed undecided."""
    seconds_taken = entry.document.get("stats", {}).get("seconds")  # All that a line of 1.0.0 tells.
    seconds = entry.tag.get("time_limit", seconds_taken)
    return math.inf if seconds is None else float(seconds)
