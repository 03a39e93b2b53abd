"""`survey`: from the arguments to the last case."""

from __future__ import annotations

import contextlib
import csv as csv_format
import io
import json
import os
from collections.abc import Callable, Iterable
from concurrent.futures import Executor
from typing import Any, Unpack

from ktsat.api.surveys.cases import Plan, Sizes, Task, check_sizes, is_within, masks_in, parse_sizes
from ktsat.api.surveys.journal import Journal
from ktsat.api.surveys.pool import Pool, dask_executor
from ktsat.api.surveys.report import COLUMNS, Report, Survey, csv_row
from ktsat.core.board import Board
from ktsat.core.budget import Budget, Effort
from ktsat.core.choices import check_count
from ktsat.core.errors import InputError
from ktsat.core.piece import Piece, PieceLike
from ktsat.core.problem import Problem
from ktsat.core.result import stats_of
from ktsat.formats import files
from ktsat.formats.masks import ReadOptions, Source, Spelling, as_problem
from ktsat.tasks.counting.counter import parse_memory


class SurveyOptions(ReadOptions, Effort, total=False):
    pass


def survey(
    board: Source | None = None,
    *,
    rows: Sizes | None = None,
    cols: Sizes | None = None,
    masks: files.PathLike | None = None,
    remove: int = 0,
    pieces: Iterable[PieceLike] = (),
    count: bool = False,
    directed: bool = False,
    up_to_symmetry: bool = False,
    memory: int | str | None = None,
    output: files.PathLike | None = None,
    csv: files.PathLike | None = None,
    on_line: Callable[[str], None] | None = None,
    executor: Executor | None = None,
    scheduler: str | None = None,
    **options: Unpack[SurveyOptions],
) -> Survey:
    """Solve, or `count`, each of: a board, ranges of `rows` and `cols`, or a folder of `masks`.

    `remove` tries every way to take so many squares away, up to symmetry. `time_limit` is for each case.
    `output` gets one document a line, as does `on_line`; a second run does only what that file lacks.

    >>> survey(rows=3, cols="9..12", closed=True).tally
    {'found': 2, 'impossible': 2}
    """
    settings: dict[str, Any] = dict(options)
    effort = {key: settings.pop(key) for key in Effort.__annotations__ if key in settings}
    budget = Budget(**effort)
    workers = budget.workers or os.cpu_count() or 1
    plan = _plan(board, rows, cols, masks, remove, pieces, settings)
    if masks is not None and (is_within(output, masks) or is_within(csv, masks)):
        raise InputError("the output would be read as a mask: put it outside the folder")
    if (directed or up_to_symmetry) and not count:
        raise InputError("--directed and --up-to-symmetry are conventions of a count: add --count")
    if count and (settings.get("symmetry") or (plan.board and plan.board.symmetry)):
        raise InputError("symmetric tours can be solved for, but not counted: see --up-to-symmetry")
    share = parse_memory(memory) // (workers if memory is None else 1)
    counting = {"directed": directed, "up_to_symmetry": up_to_symmetry, "memory": share} if count else None
    task, report = Task(counting, budget.time_limit, budget.seed), Report(plan)
    identity = plan.identity(task)
    with contextlib.ExitStack() as stack:
        journal = stack.enter_context(contextlib.closing(Journal(output, identity))) if output else None
        table = stack.enter_context(files.writing(csv)) if csv else None

        def write_row(row: Iterable[object]) -> None:
            if table:
                csv_format.writer(text := io.StringIO()).writerow(row)
                table.write(text.getvalue().encode(errors="backslashreplace"))

        def record(line: str, document: dict[str, Any]) -> None:
            report.add(document)
            if table:
                write_row(csv_row(document))
            if on_line:
                on_line(line)
            budget.show(f"{report.tally.total():,} cases done", report.tally.total(), plan.total())

        write_row(COLUMNS)
        done, beyond = 0, set()  # Every case below `done`, and a few others.
        for line, document in journal.replay() if journal else ():
            if (index := document["survey"]["case"]) >= done and index not in beyond:
                beyond.add(index)
                while done in beyond:
                    beyond.remove(done)
                    done += 1
                try:
                    record(line, document)
                except (KeyError, TypeError, IndexError, AttributeError):
                    raise InputError(
                        f"case {index} in {files.label(output or '')} is damaged: delete its line"
                    ) from None
        executor = stack.enter_context(dask_executor(scheduler)) if scheduler else executor
        pool = stack.enter_context(contextlib.closing(Pool(executor, workers)))
        missing = ((index, case) for index, case in enumerate(plan) if index >= done and index not in beyond)
        for index, case, text in stack.enter_context(contextlib.closing(pool.answers(missing, task))):
            tag = json.dumps({"id": identity, "case": index, "name": case.name}, separators=(",", ":"))
            line = f'{text[:-2]},"survey":{tag}}}\n'
            if journal:
                journal.append(line)
            record(line, json.loads(line))
    return report.survey(stats_of("survey", budget))


def _plan(
    board: Source | None,
    rows: Sizes | None,
    cols: Sizes | None,
    masks: files.PathLike | None,
    remove: int,
    pieces: Iterable[PieceLike],
    options: dict[str, Any],
) -> Plan:
    down, across = parse_sizes(rows, "--rows"), parse_sizes(cols, "--cols")
    check_sizes(down, across)
    if (board is not None) + bool(down) + (masks is not None) != 1:
        raise InputError("survey one of these: a board, --rows and --cols, or a folder of --masks")
    if check_count("--remove", remove, 0) and masks is not None:
        raise InputError("--remove is for a board, or for --rows and --cols")
    if masks is None and (given := set(options) & set(Spelling.__annotations__)):
        raise InputError(f"--{min(given)} is for reading a folder of masks")
    chosen = [*pieces, *([options.pop("piece")] if "piece" in options else [])]
    # A mistake that every case would share is the caller's, and is reported at once.
    shared = {
        key: options[key]
        for key in options
        if key not in (*Spelling.__annotations__, "start", "end", "clues", "symmetry")
    }
    as_problem(Board.rectangle(1, 1), shared)
    problem: Problem | None = None if board is None else as_problem(board, options)
    distinct: list[Piece | None] = list(dict.fromkeys(map(Piece, chosen)))
    return Plan(
        down,
        across,
        [] if masks is None else masks_in(masks),
        problem,
        remove,
        distinct or [None],
        {} if problem else options,
    )
