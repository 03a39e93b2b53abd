"""How a case travels to a Dask worker.

It goes as bytes, and the task is to unpickle them. So the scheduler needs no ktsat, and a worker that lacks it
fails in the task, with an `ImportError` that comes back to the survey.
"""

from __future__ import annotations

import dataclasses
import functools
import pickle
import platform
from collections.abc import Callable
from typing import Any

from ktsat.runtime.version import __version__
from ktsat.verbs.count.count import parse_memory
from ktsat.verbs.survey.cases import Share

_SHARE_OF_DASKS_LIMIT = 0.8  # Above this, Dask pauses a worker, and soon kills it.
_SECONDS_TO_ANSWER = 30


def packed(function: Callable[..., Any], *arguments: Any) -> bytes:
    """Bytes for which `pickle.loads` gives the case's document."""
    return pickle.dumps(_Call(pickle.dumps((function, *arguments))))


@dataclasses.dataclass(frozen=True)
class _Call:
    """It is unpickled as the result of `answer_packed`."""

    work: bytes

    def __reduce__(self) -> tuple[Any, ...]:
        return answer_packed, (__version__, self.work)


def answer_packed(version: str, work: bytes) -> str:
    """Other versions of ktsat call this, so its place and its parameters must stay."""
    if version != __version__:
        raise ImportError(f"{platform.node()} has version {__version__}")
    answer_case, case, task = pickle.loads(work)
    if task.counting is not None and isinstance(task.counting.memory, Share):
        counting = task.counting._replace(memory=_memory_on_dask(task.counting.memory))
        task = dataclasses.replace(task, counting=counting)
    return str(answer_case(case, task))


@functools.lru_cache(maxsize=1)
def _memory_on_dask(share: Share) -> int:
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
