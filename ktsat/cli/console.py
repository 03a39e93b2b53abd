"""Exit codes, notices and progress. Answers go to standard output, and all of this to standard error."""

from __future__ import annotations

import contextlib
import sys
import threading
import time
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ktsat.core.budget import Progress

YES, NO, BAD_INPUT, UNDECIDED, BUG, INTERRUPTED, CLOSED_PIPE = 0, 1, 2, 3, 70, 130, 141
_PATIENCE = 0.7  # Seconds before progress shows, so that quick work never loads rich.


def tell(message: str) -> None:
    with contextlib.suppress(OSError):
        if sys.stderr:
            print(f"ktsat: {message}", file=sys.stderr, flush=True)


@contextlib.contextmanager
def showing_progress(quiet: bool, stage: str = "working") -> Iterator[Callable[[Progress], None]]:
    """A progress hook. Notices are printed once each; the rest shows only on a terminal."""
    from ktsat.core.budget import Progress

    latest, told, finished = [Progress(stage)], set(), threading.Event()

    def hook(news: Progress) -> None:
        if not news.notice:
            latest[0] = news
        elif news.stage not in told and not quiet:
            told.add(news.stage)
            tell(news.stage)

    painter = threading.Thread(target=_paint, args=(latest, finished), daemon=True)
    if not quiet and sys.stderr and sys.stderr.isatty():
        painter.start()
    try:
        yield hook
    finally:
        finished.set()
        if painter.is_alive():
            painter.join(1)


def _paint(latest: list[Progress], finished: threading.Event) -> None:
    began = time.monotonic()
    if finished.wait(_PATIENCE):
        return
    from rich import progress
    from rich.console import Console

    columns = (
        progress.SpinnerColumn("line"),
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(20),
    )
    display = progress.Progress(
        *columns, console=Console(stderr=True), transient=True, auto_refresh=False, redirect_stdout=False
    )
    with display:
        task = display.add_task("")
        while not finished.is_set():
            news = latest[0]
            display.tasks[task].total = news.total
            text = f"{news.stage}, {time.monotonic() - began:.0f} s"
            display.update(task, description=text, completed=news.done or 0, refresh=True)
            finished.wait(0.15)
