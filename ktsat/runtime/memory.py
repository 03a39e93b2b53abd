"""How much memory is left, so that work can stop before the system kills it."""

import contextlib
import gc
import sys
from collections.abc import Iterator

from ktsat.runtime.cgroups import room_in_groups
from ktsat.runtime.errors import Undecided

_WORTH_ASKING_FROM = 200e6  # Bytes. Smaller needs do not pay for loading psutil.
_RESERVE = 50e6  # Bytes, for what is taken between two looks.


def free_memory() -> int:
    """Bytes that this process can still take, under its own limits and those that it shares with others."""
    import psutil

    return _within_limits(psutil.virtual_memory().available)


def _within_limits(on_the_machine: int) -> int:
    import psutil

    room = [on_the_machine]
    if sys.platform == "linux":
        process = psutil.Process()
        taken = process.memory_info()
        address_limit, _ = process.rlimit(psutil.RLIMIT_AS)
        if address_limit > 0:
            room.append(address_limit - taken.vms)
        room += room_in_groups(taken.rss)
    return max(0, int(min(room)))


def stop_before_memory_ends(coming: int = 0) -> None:
    """Raise `Undecided` unless so many more bytes fit. Long work asks often, as other processes grow too."""
    import psutil

    needed = coming + _RESERVE
    if needed <= free_memory():
        return
    # Whoever allows more than is free may mean to use the swap.
    left = _within_limits(psutil.virtual_memory().available + psutil.swap_memory().free)
    if needed > left:
        raise Undecided(
            f"Memory ran out first: {left / 1e9:.2f} GB is left to this process, which needs "
            f"{needed / 1e9:.2f} GB more. Run fewer things beside it, or give it more memory."
        )


def need_memory(size: float, purpose: str, cure: str) -> None:
    """Raise `Undecided` unless so many bytes are free."""
    if size <= _WORTH_ASKING_FROM:
        return
    free = free_memory()
    if size > free:
        raise Undecided(f"{purpose} needs about {size / 1e9:.1f} GB, and {free / 1e9:.1f} GB is free. {cure}")


# Python's garbage collector would scan millions of small objects that hold no garbage.

_PAUSE_ABOVE = 20_000  # Squares. A proof or model is then millions of lists, and scans would double the time.
_MANY_OBJECTS = 1_000_000  # The collector scans so many in about a tenth of a second.
_FROZEN_BY_PYTHON = 1000  # Some versions freeze a few hundred objects of their own.


@contextlib.contextmanager
def collector_paused(squares: int) -> Iterator[None]:
    """While working on a board of so many."""
    if squares <= _PAUSE_ABOVE or not gc.isenabled():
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
