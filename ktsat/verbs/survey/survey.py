"""`survey`: one question, asked of many boards."""

from __future__ import annotations

import contextlib
import heapq
import json
import math
import os
import uuid
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Executor
from pathlib import Path
from typing import Any, Unpack

from ktsat.core.choices import Status
from ktsat.core.piece import PieceLike
from ktsat.core.problem import Question
from ktsat.core.result import stats_of
from ktsat.formats import files
from ktsat.formats.files import PathLike, collecting, is_same
from ktsat.formats.reading import FlatSpelling, Source
from ktsat.formats.spreadsheets import csv_line
from ktsat.runtime.budget import Budget, Effort
from ktsat.runtime.errors import InputError
from ktsat.runtime.workers import Borrowed, Processes, Workers, completed, cores
from ktsat.verbs.arguments import split_off_effort
from ktsat.verbs.count.count import parse_memory
from ktsat.verbs.survey.cases import Case, Counting, Plan, Share, Task
from ktsat.verbs.survey.cluster import cluster_behind, connected
from ktsat.verbs.survey.earlier_runs import Earlier
from ktsat.verbs.survey.journal import Journal, open_journal, tagged
from ktsat.verbs.survey.plan import Boards, Sizes, check_countable, make_plan
from ktsat.verbs.survey.report import Report, Survey, columns_of, csv_row
from ktsat.verbs.survey.worker import answer_case, failure


class SurveyOptions(Question, FlatSpelling, Effort, total=False):
    """The keyword arguments of the question, of reading and of effort."""


def survey(
    board: Source | None = None,
    *,
    rows: Sizes | None = None,
    cols: Sizes | None = None,
    layers: Sizes | None = None,
    masks: PathLike | Boards | None = None,
    remove: int = 0,
    pieces: Iterable[PieceLike] = (),
    count: bool = False,
    directed: bool = False,
    up_to_symmetry: bool = False,
    shifts: bool = False,
    memory: int | str | None = None,
    output: PathLike | None = None,
    csv: PathLike | None = None,
    on_line: Callable[[str], None] | None = None,
    executor: Executor | None = None,
    scheduler: str | None = None,
    **options: Unpack[SurveyOptions],
) -> Survey:
    """Solve or count many boards. Give one of these: a `board`, `rows` and `cols`, or `masks`.

    A time-out, a bad mask or a dead worker leaves that one case undecided.

    Args:
        board: A size such as `"8x8"`, a path, the text of a mask, a NetworkX graph, a `Board` or a
            `Problem`, to be varied by `remove` and `pieces`. Or a graph6 or sparse6 file of several graphs,
            whose lines are the cases.
        rows: The heights of rectangles: a number, several, or a text such as `"1..20"`, `"7..11..2"` or
            `"7,9,11"`.
        cols: Their widths, likewise.
        layers: With `rows` and `cols`, the depths of boxes, likewise. With a folder, the one number of layers
            that each mask is cut into.
        masks: A folder of masks or graph files. Every file in it is a case, except for hidden ones and a
            README. Or a list or dictionary of boards, such as NetworkX graphs, whose places or keys name the cases.
        remove: Try every way to take so many squares away, up to symmetry unless the board is a graph. It is
            not for `masks`.
        pieces: Try each of these pieces.
        count: Whether to count the tours of each case, rather than look for one.
        directed: In a count, whether a tour and its reverse are two.
        up_to_symmetry: In a count, whether the rotations and reflections of a tour are one.
        shifts: Whether its shifts round a wrapped board are among those.
        memory: The most that the count of one case may use, in bytes or as a text such as `"8G"`. With None,
            the workers on each machine share nine tenths of what is free there.
        output: A file that gets one document a line. The same call again does only what that file lacks,
            and so does one with more sizes, pieces or masks. A longer `time_limit`, or none, also tries its
            undecided cases again.
        csv: A file that gets one row a case.
        on_line: It is called with each case's line, including those that `output` already held.
        executor: Any `concurrent.futures` executor. None starts local processes, as many as `workers` or
            else one a core.
        scheduler: The address of a Dask scheduler, to run on instead. It needs the `cluster` extra.
        **options: The question, the effort, and how to read the `masks`. Here `time_limit` is for each case.

    Returns:
        A `Result` whose status is `"settled"` if every case is, and else `"unknown"`. It adds:

        - `tally`: How many cases have each status.
        - `table`: The name and outcome of the first cases, and of some that are undecided.

    Raises:
        InputError: An argument is invalid for every case, the cases are past their limit, a file cannot be
            written, `output` is damaged, in use or holds another survey, the scheduler cannot be reached, or a
            worker lacks this version of ktsat.
        Undecided: The executor stopped taking work, the scheduler was lost, or it had no worker for a minute.

    >>> survey(rows=3, cols="9..12", closed=True).tally
    {'found': 2, 'impossible': 2}
    """
    budget, others = split_off_effort(options)
    workers = budget.workers or cores()
    plan = make_plan(board, layers, rows, cols, masks, remove, pieces, others)
    if isinstance(masks, str | os.PathLike):
        check_outside(masks, [output, csv])
    if output and csv and is_same(output, csv):
        raise InputError(
            "output and csv are one file, and one would overwrite the other: choose another name"
        )
    if (directed or up_to_symmetry) and not count:
        raise InputError("--directed and --up-to-symmetry are conventions of a count: add --count")
    if shifts and not up_to_symmetry:
        raise InputError("--shifts are among the symmetries of a count: add --count and --up-to-symmetry")
    if count:
        check_countable(plan)
    memory_each: int | Share
    if memory is not None:
        memory_each = parse_memory(memory)
    elif scheduler or executor is not None:
        memory_each = Share(uuid.uuid4().hex, budget.workers)
    else:
        memory_each = parse_memory(None) // workers
    counting = Counting(directed, up_to_symmetry, memory_each, shifts) if count else None

    with contextlib.ExitStack() as stack:
        journal = stack.enter_context(open_journal(output)) if output else None
        table = stack.enter_context(collecting(csv)) if csv else None
        run = Run(plan, Task(counting, budget.time_limit, budget.seed), budget, journal, on_line)
        pool: Workers
        if scheduler:
            pool = stack.enter_context(connected(scheduler, budget))
        elif executor is not None:
            pool = cluster_behind(executor, budget) or Borrowed(executor)
        else:
            pool = stack.enter_context(contextlib.closing(Processes(workers)))
        return run.survey(pool, table)


def check_outside(folder: PathLike, outputs: Iterable[PathLike | None]) -> None:
    for path in outputs:
        if path is not None and os.path.realpath(Path(path).parent) == os.path.realpath(folder):
            raise InputError("the output would be read as a mask: put it outside the folder")


# One run of a survey: which cases are done, and where each answer goes


class Run:
    """Every line, whether from an earlier run or from a worker, goes to the report, the table and the hook.

    The hook hears of the earlier lines first. The report and the table get all in the order of the cases.
    """

    def __init__(
        self,
        plan: Plan,
        task: Task,
        budget: Budget,
        journal: Journal | None,
        on_line: Callable[[str], None] | None,
    ) -> None:
        self._plan = plan
        self._task = task
        self._budget = budget
        self._journal = journal
        self._on_line = on_line
        self._done = 0
        self._earlier = None if journal is None else Earlier(journal, plan, task, budget)

    def survey(self, workers: Workers, table: files.Entries | None) -> Survey:
        report, columns = Report(self._plan), columns_of(self._plan)
        earlier = self._earlier
        for entry in earlier.entries() if earlier else ():
            self._announce(entry.line)
        old = ((entry.document, False) for entry in (earlier.entries() if earlier else ()))
        with contextlib.closing(self._answers(workers)) as answers:
            fresh = ((document, True) for document in answers)
            for document, is_fresh in heapq.merge(old, fresh, key=lambda each: each[0]["survey"]["case"]):
                report.add(document, is_fresh)
                if table is not None:
                    table.add(
                        [csv_line(columns) if table.count == 0 else "", csv_line(csv_row(document, columns))]
                    )
        if table is not None and table.count == 0:
            table.add([csv_line(columns)])
        if earlier:
            earlier.drop_outdated_lines()
        return report.survey(stats_of("survey", self._budget))

    def _answers(self, workers: Workers) -> Generator[dict[str, Any], None, None]:
        """Of the cases that are still to do. Each is in the journal before anything else is done with it."""
        earlier = self._earlier
        jobs = ((case, self._task) for case in self._plan if not (earlier and earlier.settles(case.number)))
        with contextlib.closing(completed(workers, answer_case, jobs, in_order=True)) as ended:
            for (case, _), future in ended:
                error = future.exception()
                text = (
                    failure(f"The worker failed on this case: {type(error).__name__}.")
                    if error
                    else future.result()
                )
                document = json.loads(text)
                document["survey"] = self._tag(case, document["status"])
                line = tagged(text, document["survey"])
                if self._journal is not None:
                    self._journal.append(line)
                yield document
                self._announce(line)

    def _tag(self, case: Case, status: str) -> dict[str, Any]:
        tag: dict[str, Any] = {"case": case.number, "cases": self._plan.total, "name": case.name}
        if status == Status.UNKNOWN:
            limit = self._task.time_limit
            tag["time_limit"] = None if limit == math.inf else limit  # JSON has no infinity.
        return tag

    def _announce(self, line: str) -> None:
        if self._on_line is not None:
            self._on_line(line)
        self._done += 1
        self._budget.show(f"{self._done:,} cases done", self._done, self._plan.total)
