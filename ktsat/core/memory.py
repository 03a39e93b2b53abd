"""How much memory is left, so that work can stop before the system kills it."""

import contextlib
import sys
from pathlib import Path

from ktsat.core.errors import Undecided

_WORTH_ASKING_FROM = 200e6  # Bytes. Smaller needs do not pay for loading psutil.


def free_memory() -> int:
    """Bytes that this process can still take, under its own limits and its container's."""
    import psutil

    process = psutil.Process()
    room = [psutil.virtual_memory().available]
    if sys.platform == "linux":
        address_limit, _ = process.rlimit(psutil.RLIMIT_AS)
        if address_limit > 0:
            room.append(address_limit - process.memory_info().vms)
        with contextlib.suppress(OSError, ValueError):
            container_limit = int(Path("/sys/fs/cgroup/memory.max").read_text())
            room.append(container_limit - process.memory_info().rss)
    return max(0, int(min(room)))


def need_memory(size: float, purpose: str, cure: str) -> None:
    """Raise `Undecided` unless so many bytes are free."""
    if size <= _WORTH_ASKING_FROM:
        return
    free = free_memory()
    if size > free:
        raise Undecided(f"{purpose} needs about {size / 1e9:.1f} GB, and {free / 1e9:.1f} GB is free. {cure}")
