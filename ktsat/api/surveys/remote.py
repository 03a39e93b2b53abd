"""How a case travels to a Dask worker.

It goes as bytes, and the task is to unpickle them. So the scheduler needs no ktsat, and a worker that lacks it
fails in the task, with an `ImportError` that comes back to the survey.
"""

from __future__ import annotations

import dataclasses
import pickle
import platform
from typing import Any

from ktsat.api.surveys.answering import answer_case
from ktsat.api.surveys.cases import Case, Share, Task
from ktsat.api.surveys.sharing import memory_on_dask
from ktsat.core.version import __version__


def packed(case: Case, task: Task) -> bytes:
    """Bytes for which `pickle.loads` gives the case's document."""
    return pickle.dumps(_Call(pickle.dumps((case, task))))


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
    case, task = pickle.loads(work)
    if task.counting is not None and isinstance(task.counting.memory, Share):
        counting = task.counting._replace(memory=memory_on_dask(task.counting.memory))
        task = dataclasses.replace(task, counting=counting)
    return answer_case(case, task)
