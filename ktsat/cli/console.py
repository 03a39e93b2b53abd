"""Exit codes, notices and progress. Answers go to standard output, and all of this to standard error."""

from __future__ import annotations

import contextlib
import sys
import threading
import time
import warnings
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

from ktsat.runtime.errors import PictureWarning

if TYPE_CHECKING:
    import rich.progress

    from ktsat.runtime.budget import Progress

YES = 0
NO = 1
BAD_INPUT = 2
UNDECIDED = 3
BUG = 70  # EX_SOFTWARE in sysexits.h.
INTERRUPTED = 130  # What a shell reports after SIGINT.
CLOSED_PIPE = 141  # What a shell reports after SIGPIPE.

_PATIENCE = 0.7  # Seconds before progress shows, so that quick work never loads rich.
_SECONDS_A_FRAME = 0.15


def tell(message: str) -> None:
    with contextlib.suppress(OSError):
        if sys.stderr:
            print(f"ktsat: {message}", file=sys.stderr, flush=True)


@contextlib.contextmanager
def telling_warnings() -> Iterator[None]:
    """Within this, each of the library's warnings is a notice, printed once."""
    told: set[str] = set()
    show_another = warnings.showwarning

    def show(message: Warning | str, category: type[Warning], *where: Any, **more: Any) -> None:
        if not issubclass(category, PictureWarning):
            show_another(message, category, *where, **more)
        elif str(message) not in told:
            told.add(str(message))
            tell(str(message))

    with warnings.catch_warnings(action="always", category=PictureWarning):
        warnings.showwarning = show
        yield


@contextlib.contextmanager
def showing_progress(quiet: bool, stage: str = "working") -> Iterator[Callable[[Progress], None]]:
    """A progress hook. Notices are printed once each; the rest shows only on a terminal."""
    from ktsat.runtime.budget import Progress

    display = _Display(Progress(stage), quiet)
    painter = threading.Thread(target=display.paint, daemon=True)
    if not quiet and sys.stderr and sys.stderr.isatty():
        painter.start()
    try:
        yield display.hear
    finally:
        display.finished.set()
        if painter.is_alive():
            painter.join(timeout=1)


class _Display:
    """The work calls `hear`, while another thread is in `paint`."""

    def __init__(self, first: Progress, quiet: bool) -> None:
        self.finished = threading.Event()
        self._latest = first
        self._quiet = quiet
        self._told: set[str] = set()

    def hear(self, news: Progress) -> None:
        if not news.notice:
            self._latest = news
        elif news.stage not in self._told and not self._quiet:
            self._told.add(news.stage)
            tell(news.stage)

    def paint(self) -> None:
        began = time.monotonic()
        if self.finished.wait(_PATIENCE):
            return
        with _progress_bar() as bar:
            task = bar.add_task("")
            while not self.finished.is_set():
                news = self._latest
                bar.tasks[task].total = news.total  # `update` cannot set it back to None.
                text = f"{news.stage}, {time.monotonic() - began:.0f} s"
                bar.update(task, description=text, completed=news.done or 0, refresh=True)
                self.finished.wait(_SECONDS_A_FRAME)


def _progress_bar() -> rich.progress.Progress:
    from rich import progress
    from rich.console import Console

    return progress.Progress(
        progress.SpinnerColumn("line"),
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(bar_width=20),
        console=Console(stderr=True),
        transient=True,
        auto_refresh=False,
        redirect_stdout=False,
    )
