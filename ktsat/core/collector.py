"""Keeping Python's garbage collector away from millions of small objects that hold no garbage."""

import contextlib
import gc
from collections.abc import Iterator

_MANY_OBJECTS = 1_000_000  # The collector scans so many in about a tenth of a second.
_FROZEN_BY_PYTHON = 1000  # Some versions freeze a few hundred objects of their own.


@contextlib.contextmanager
def collector_paused(wanted: bool) -> Iterator[None]:
    if not (wanted and gc.isenabled()):
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        _spare_the_young()
        gc.enable()


def _spare_the_young() -> None:
    """Count a host of new objects as old, or the collector's first act is to scan them all."""
    young, _, _ = gc.get_count()
    # Thawing would undo a program's own freeze.
    if young > _MANY_OBJECTS and gc.get_freeze_count() < _FROZEN_BY_PYTHON:
        gc.freeze()
        gc.unfreeze()
