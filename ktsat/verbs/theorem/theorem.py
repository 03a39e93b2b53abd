"""`theorem`: which rectangles have a tour, for every size."""

from __future__ import annotations

import contextlib
import json
import os
import time
from collections.abc import Iterator, Mapping
from concurrent.futures import BrokenExecutor
from typing import Any, Unpack

from ktsat import theorem_checker
from ktsat.core.choices import Status
from ktsat.core.piece import Piece, PieceLike
from ktsat.core.result import stats_of
from ktsat.core.words import quoted
from ktsat.formats import files
from ktsat.formats.document import document_text
from ktsat.formats.files import PathLike
from ktsat.formats.options import SPELLING_KEYS, question_keys, refuse_unknown_keywords
from ktsat.runtime.budget import Budget, Effort
from ktsat.runtime.errors import InputError, Undecided
from ktsat.runtime.workers import Processes, completed, cores
from ktsat.theorem_checker import FORMAT, Claim
from ktsat.verbs.arguments import split_off_effort
from ktsat.verbs.theorem.findings import Subject, document_of, findings_in
from ktsat.verbs.theorem.hooks import Missing, Stored
from ktsat.verbs.theorem.jobs import Job, Outcome, Terms, carry_out
from ktsat.verbs.theorem.plan import LAST_EFFORT, Plan
from ktsat.verbs.theorem.statement import Theorem, checked_side, opened_theorem, verified_theorem
from ktsat.verifier.theorems import subject_of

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


# One search for a theorem: the plan's jobs go to the workers, and what they find goes to the file


_SECONDS_BETWEEN_SAVES = 3
_WORK_PER_SAVE = 20  # A large file is saved less often, so that searching has so many times as long.
_LEAST_TIME = 1e-9  # A budget cannot be made with none.


class Run:
    def __init__(self, plan: Plan, budget: Budget, output: PathLike | None) -> None:
        self._plan = plan
        self._budget = budget
        self._output = output
        self._next_save = time.monotonic() + _SECONDS_BETWEEN_SAVES

    def document(self) -> Stored:
        plan = self._plan
        stats = stats_of("theorem", self._budget) | {"effort": plan.effort}
        if not plan.findings.are_complete():  # Or a later search could spend all its time on failing again.
            stats["failures"] = sorted(plan.failures)
        return document_of(plan.findings, stats)

    def search(self, workers: int) -> None:
        """Until the table is complete, the time is up, or the last round is over."""
        try:
            with (
                contextlib.closing(Processes(workers, self._budget.check)) as pool,
                contextlib.suppress(Undecided),
            ):
                self._do_rounds(pool if workers > 1 else None)
        finally:  # Ctrl-C may come now, or while the whole is verified.
            self._save()

    def _do_rounds(self, workers: Processes | None) -> None:
        plan = self._plan
        while True:
            while jobs := plan.wanted():
                self._do(jobs, workers)
            if plan.findings.are_complete() or plan.effort >= LAST_EFFORT:
                return
            plan.begin_next_round()

    def _do(self, jobs: list[Job], workers: Processes | None) -> None:
        plan = self._plan
        self._show(jobs[0])
        for job, outcome in self._outcomes(jobs, workers):
            if outcome is Missing.NOT_FOUND:
                self._budget.check()  # A job that the time limit ended has not failed, and is for a later search.
            plan.record(job, outcome)
            self._show(job)
            if time.monotonic() >= self._next_save:
                self._save()

    def _outcomes(self, jobs: list[Job], workers: Processes | None) -> Iterator[tuple[Job, Outcome]]:
        """As the jobs end. Without workers, they are done in this very process."""
        terms = Terms(self._plan.subject, self._plan.effort, self._budget.seed)
        calls = ((job, terms, self._time_left()) for job in jobs)
        if workers is None:
            yield from ((call[0], carry_out(*call)) for call in calls)
            return
        for call, future in completed(workers, carry_out, calls, in_order=False):
            has_died = isinstance(future.exception(), BrokenExecutor)
            yield call[0], Missing.NOT_FOUND if has_died else future.result()

    def _time_left(self) -> float:
        self._budget.check()
        return max(self._budget.remaining, _LEAST_TIME)

    def _show(self, job: Job) -> None:
        parts = len(self._plan.findings.all)
        stage = f"round {self._plan.effort}, at {job.rows}x{job.cols}, {parts:,} parts found"
        self._budget.show(stage)

    def _save(self) -> None:
        began = time.monotonic()
        if self._output is not None:
            save_draft(self._output, self.document())
        ended = time.monotonic()
        self._next_save = ended + max(_SECONDS_BETWEEN_SAVES, _WORK_PER_SAVE * (ended - began))


# A theorem's file, which is written as the search goes and from which a later search goes on


def earlier_theorem(path: files.PathLike, subject: Subject) -> Theorem | None:
    """The verified theorem in the file, if there is a file. One that holds anything else is refused."""
    files.check_writable(path)
    if not os.path.isfile(path) or os.path.getsize(path) == 0:
        return None
    with files.reading(path) as file:
        text = files.read_rest(file)
    try:
        document = json.loads(text)
    except (ValueError, RecursionError):
        document = None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise _refusal(path, "it is not a ktsat theorem")
    try:
        theorem = opened_theorem(document)
    except InputError as error:
        raise _refusal(path, str(error).rstrip(".")) from None
    claim = Claim(document)
    if Subject(claim.leap, claim.closed, claim.rows) != subject:
        boards = "all rectangles" if claim.rows is None else f"{claim.rows} x n"
        raise _refusal(path, f"it holds another theorem, on {subject_of(claim)} of {boards}")
    return theorem


def _refusal(path: files.PathLike, why: str) -> InputError:
    return InputError(
        f"cannot go on from {files.label(path)}: {why}. Choose another name, or remove the file"
    )


def save_draft(path: files.PathLike, document: Stored) -> None:
    """Each part was checked when it was found. The whole is checked whenever the file is opened."""
    with files.writing(path) as file:
        file.write(json.dumps(document, separators=(",", ":")).encode() + b"\n")


def save_theorem(path: files.PathLike, theorem: Theorem) -> None:
    with files.writing(path) as file:
        file.writelines(piece.encode() for piece in document_text(theorem))
