"""From findings to a theorem's file, without the parts that others make needless."""

from __future__ import annotations

import json

from ktsat.tasks.theorems.findings import Extender, Finding, Findings, Row, Run, runs_in
from ktsat.tasks.theorems.paths import Stored
from ktsat.theorem_checker import Family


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
