"""`survey`: one question, asked of many boards."""

from __future__ import annotations

import contextlib
import os
import uuid
from collections.abc import Callable, Iterable
from concurrent.futures import Executor
from pathlib import Path
from typing import Unpack

from ktsat.api.arguments import split_off_effort
from ktsat.api.surveys.cases import Counting, Share, Task
from ktsat.api.surveys.cluster import cluster_behind, connected
from ktsat.api.surveys.journal import open_journal
from ktsat.api.surveys.planning import Boards, Sizes, check_countable, make_plan
from ktsat.api.surveys.report import Survey
from ktsat.api.surveys.running import Run
from ktsat.api.workers import Borrowed, Processes, Workers, cores
from ktsat.core.budget import Effort
from ktsat.core.errors import InputError
from ktsat.core.piece import PieceLike
from ktsat.core.problem import Question
from ktsat.formats.files import PathLike, collecting, is_same
from ktsat.formats.reading import FlatSpelling, Source
from ktsat.tasks.counting.counter import parse_memory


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
