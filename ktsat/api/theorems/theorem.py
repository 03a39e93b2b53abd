"""`theorem`: which rectangles have a tour, for every size."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Unpack

from ktsat import theorem_checker
from ktsat.api.arguments import split_off_effort
from ktsat.api.theorems.running import Run
from ktsat.api.theorems.saved import earlier_theorem, save_theorem
from ktsat.api.workers import cores
from ktsat.core.budget import Effort
from ktsat.core.choices import Status
from ktsat.core.errors import InputError
from ktsat.core.piece import Piece, PieceLike
from ktsat.core.words import quoted
from ktsat.formats.files import PathLike
from ktsat.formats.options import SPELLING_KEYS, question_keys, refuse_unknown_keywords
from ktsat.tasks.theorems.findings import Subject, findings_in
from ktsat.tasks.theorems.plan import LAST_EFFORT, Plan
from ktsat.tasks.theorems.theorem import Theorem, checked_side, verified_theorem

MAX_LEAP = 12  # Its longer side. The squares of all the base tours grow with the fourth power of this.
MAX_ROWS = 200

_BOARD_KEYS = ("board", "mask", "masks", "cols", *SPELLING_KEYS)


def theorem(
    *,
    piece: PieceLike = "knight",
    closed: bool = False,
    rows: int | None = None,
    output: PathLike | None = None,
    **effort: Unpack[Effort],
) -> Theorem:
    """Find which rectangles have a tour, for every size, with a finite certificate of it all.

    Nothing is looked up. What is not settled when the time is up is left open. Without a `time_limit`, a hard
    question may take very long: give an `output`, which keeps the work through Ctrl-C.

    Args:
        piece: A single leap, such as `"giraffe"` or `(1, 4)`. Its longer side is at most 12, or 100 if it
            connects no board.
        closed: Whether the theorem is about closed tours.
        rows: Settle only the boards with so many rows, at most 200, and any number of columns.
        output: A JSON file that gets the theorem, and until then the parts found so far. The same call again
            verifies that file, and goes on from it.
        **effort: The effort. `workers` is the number of processes, by default one a core.

    Returns:
        A `Theorem`, whose status is `"settled"`, or `"unknown"` if some sizes are left open.

    Raises:
        InputError: The piece is a mix of leaps; a board, a wrap, an end or a rule is given; the leap or `rows`
            is past its limit; or `output` cannot be written, or holds anything but a valid theorem on this
            question.

    >>> strip = theorem(closed=True, rows=3, workers=1)
    >>> strip.has_tour(3, 8), strip.has_tour(3, 10**30)
    (False, True)
    """
    budget, others = split_off_effort(effort)
    refuse_other_questions(others)
    subject = _subject_of(piece, closed, rows)
    earlier = None
    if output is not None:
        budget.show("checking the earlier file")
        earlier = earlier_theorem(output, subject)
    if earlier is not None and earlier.status == Status.SETTLED:
        return earlier
    run = Run(_plan_from(subject, earlier), budget, output)
    run.search(workers=1 if subject.is_never_connected else budget.workers or cores())
    result = verified_theorem(run.document(), budget)
    if output is not None:
        save_theorem(output, result)
    return result


def refuse_other_questions(keywords: Mapping[str, Any]) -> None:
    """Refuse by name what other verbs take. A keyword that asks nothing, as `wrap=None`, may stand."""
    refuse_unknown_keywords(keywords, (*_BOARD_KEYS, *question_keys()))
    for key, value in keywords.items():
        if value is None or value is False or (isinstance(value, tuple | list | dict) and not value):
            continue
        if key in _BOARD_KEYS:
            raise InputError(
                f"a theorem is about whole rectangles of every size, and takes no {key}: "
                "give --rows for one strip, or use solve for one board"
            )
        raise InputError(
            f"a theorem is about plain tours of flat rectangles, and takes no {key}: "
            "a survey can ask that of many sizes"
        )


def _subject_of(piece: PieceLike, closed: bool, rows: int | None) -> Subject:
    leaper = Piece(piece)
    if len(leaper.leaps) > 1:
        raise InputError(f"a theorem is about a single leap, and the {leaper} is a mix of leaps")
    if closed not in (True, False):
        raise InputError(f"closed must be True or False, not {quoted(closed)}")
    if rows is not None:
        rows = checked_side(rows, "rows")
        if rows > MAX_ROWS:
            raise InputError(
                f"rows is past the limit of {MAX_ROWS}: without it, the theorem is about all rows"
            )
    subject = Subject(leaper.leaps[0], bool(closed), rows)
    longest = theorem_checker.MAX_LEAP if subject.is_never_connected else MAX_LEAP
    if max(subject.leap) > longest:
        raise InputError(f"the {leaper} is past a theorem's limit of {longest} squares a leap")
    return subject


def _plan_from(subject: Subject, earlier: Theorem | None) -> Plan:
    if earlier is None:
        return Plan(subject)
    findings = findings_in(earlier.document)
    # The checker does not read the stats. They only steer the search, and are dropped if they make no sense.
    effort, failures = earlier.stats.get("effort"), earlier.stats.get("failures")
    if type(effort) is int and 1 <= effort < LAST_EFFORT and isinstance(failures, list):
        return Plan(subject, findings, effort, map(str, failures))
    return Plan(subject, findings)
