"""A worker's share of the machine that it runs on."""

from __future__ import annotations

import functools
from typing import Any

from ktsat.api.surveys.cases import Share
from ktsat.tasks.counting.counter import parse_memory

_SHARE_OF_DASKS_LIMIT = 0.8  # Above this, Dask pauses a worker, and soon kills it.
_SECONDS_TO_ANSWER = 30


def cores() -> int:
    """Those that this process may use, under its affinity and its quota."""
    from loky import cpu_count

    return int(cpu_count())


# Measured once, as later on the other workers' counts would make it seem smaller.
@functools.lru_cache(maxsize=1)
def memory_of(share: Share) -> int:
    """The bytes for a worker of the caller's executor, which is taken to have one a core."""
    return parse_memory(None) // (share.workers or cores())


@functools.lru_cache(maxsize=1)
def memory_on_dask(share: Share) -> int:
    """The bytes for one thread of the Dask worker that calls this."""
    import psutil
    from distributed import get_worker

    worker = get_worker()
    memory = parse_memory(None) // _threads_on_machine_of(worker)
    limit = worker.memory_manager.memory_limit
    if limit:
        room = _SHARE_OF_DASKS_LIMIT * limit - psutil.Process().memory_info().rss
        memory = min(memory, int(room / worker.state.nthreads))
    return max(0, memory)


def _threads_on_machine_of(worker: Any) -> int:
    from distributed.comm import get_address_host
    from distributed.utils import sync

    threads = sync(worker.loop, worker.scheduler.ncores, callback_timeout=_SECONDS_TO_ANSWER)
    host = get_address_host(worker.address)
    return max(1, sum(int(each) for address, each in threads.items() if get_address_host(address) == host))
