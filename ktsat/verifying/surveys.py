"""Whether a survey's file has all its cases. Each line may hold, and the file still lack some."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from ktsat.core.choices import ClaimKind
from ktsat.core.claims import Claim, claim


class Roll:
    """The cases that have a line, in each survey that a file has lines of."""

    def __init__(self) -> None:
        self._cases: dict[str, set[int]] = defaultdict(set)
        self._totals: dict[str, int] = defaultdict(int)  # As the lines state them.

    def add(self, document: Any) -> None:
        tag = document.get("survey") if isinstance(document, dict) else None
        if not isinstance(tag, dict):
            return
        survey, case, total = str(tag.get("id")), tag.get("case"), tag.get("cases")
        self._cases[survey].update([case] if type(case) is int and case >= 0 else [])
        if type(total) is int:
            self._totals[survey] = max(self._totals[survey], total)

    def claims(self) -> Iterator[Claim]:
        for survey, cases in self._cases.items():
            yield _completeness(cases, self._totals[survey])


def _completeness(cases: set[int], stated: int) -> Claim:
    total = max(stated, max(cases, default=0) + 1)
    missing = total - len(cases)
    if missing and stated:
        words = f"the whole survey, as the file lacks {missing:,} of its {total:,} cases"
    elif missing:
        words = f"the whole survey, as the file lacks at least {missing:,} of its cases"
    elif stated < total:
        words = "the whole survey, as the file does not say how many cases that has"
    else:
        words = "that the file has every case of its survey"
    return claim(ClaimKind.WHOLE_SURVEY, not missing and stated == total, words)
