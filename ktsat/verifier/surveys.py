"""Whether a survey's file has all its cases. Each line may hold, and the file still lack some."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

from ktsat.core.choices import ClaimKind, Status
from ktsat.core.claims import Claim, claim

_UNSTATED = 0


class Roll:
    """The cases that have a line, by the number of cases that the line says its survey has."""

    def __init__(self) -> None:
        self._lines: dict[int, Counter[int]] = defaultdict(Counter)
        self._answers: dict[int, Counter[int]] = defaultdict(Counter)  # An undecided case may have two lines.

    def add(self, document: Any) -> None:
        tag = document.get("survey") if isinstance(document, dict) else None
        if not isinstance(tag, dict):
            return
        total = tag["cases"] if type(tag.get("cases")) is int and tag["cases"] > 0 else _UNSTATED
        cases = [tag["case"]] if type(tag.get("case")) is int and tag["case"] >= 0 else []
        self._lines[total].update(cases)
        self._answers[total].update(cases if document.get("status") != Status.UNKNOWN else [])

    def claims(self) -> Iterator[Claim]:
        lines, answers = self._lines, self._answers
        if _UNSTATED in lines and len(lines) == 2:  # A survey that began under 1.1.0, and went on later.
            total = max(lines)
            yield _completeness(lines[_UNSTATED] + lines[total], answers[_UNSTATED] + answers[total], total)
        else:
            yield from (_completeness(lines[total], answers[total], total) for total in lines)


def _completeness(lines: Counter[int], answers: Counter[int], stated: int) -> Claim:
    total = max(stated, max(lines, default=0) + 1)
    surveys = max(answers.values(), default=1)  # Files of one length may have been joined.
    missing = surveys * total - sum(min(surveys, count) for count in lines.values())
    if missing and surveys > 1:
        words = "the whole survey, as the file has some cases more often than others"
    elif missing and stated:
        words = f"the whole survey, as the file lacks {missing:,} of its {total:,} cases"
    elif missing:
        words = f"the whole survey, as the file lacks at least {missing:,} of its cases"
    elif stated < total:
        words = "the whole survey, as the file does not say how many cases that has"
    else:
        words = "that the file has every case of its survey"
    return claim(ClaimKind.WHOLE_SURVEY, not missing and stated == total, words)
