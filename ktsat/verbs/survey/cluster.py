"""A Dask cluster, watched. Left to itself, Dask waits for ever for a worker, or for a silent scheduler."""

from __future__ import annotations

import asyncio
import contextlib
import logging
import pickle
import time
import uuid
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Executor, Future
from typing import Any

from ktsat.runtime.budget import Budget
from ktsat.runtime.errors import InputError, Undecided
from ktsat.runtime.workers import GOING_ON
from ktsat.verbs.survey.remote import packed

_SECONDS_TO_CONNECT = 10
_SECONDS_TO_CLOSE = 1
_SECONDS_BEFORE_NOTICE = 3
_SECONDS_TO_WAIT = 60  # For a worker, or for a word from the scheduler.


class Cluster:
    """Hands out cases, and tells when waiting for them is no use. `executor` is the caller's, if any."""

    def __init__(self, client: Any, executor: Executor | None, budget: Budget) -> None:
        self._client = client
        self._executor = executor
        self._budget = budget
        self._must_cancel = executor is not None  # The survey's own client withdraws its work by closing.
        self._scheduler = "Dask scheduler"
        if client.scheduler is not None:
            self._scheduler += f" at {client.scheduler.address}"

    def submit(self, function: Callable[..., Any], *arguments: Any) -> Future[Any]:
        work = packed(function, *arguments)
        try:
            return self._hand_out(work)
        except Exception as error:
            self.check()
            raise Undecided(f"The {self._scheduler} takes no more work ({error}). {GOING_ON}") from None

    def _hand_out(self, work: bytes) -> Future[str]:
        if self._executor is not None:
            return self._executor.submit(pickle.loads, work)
        # Dask's own executor never ends a future whose result is lost on its way here.
        on_the_cluster = self._client.submit(pickle.loads, work, key=f"ktsat-{uuid.uuid4().hex}")
        return asyncio.run_coroutine_threadsafe(_fetched(on_the_cluster), self._client.loop.asyncio_loop)

    def withdraw(self, futures: Iterable[Future[str]]) -> None:
        if self._must_cancel:
            for future in futures:
                future.cancel()

    def check(self) -> None:
        """Return once the cluster is fit for work. Raise `Undecided` if it is lost, or stays unfit."""
        began = time.monotonic()
        is_told = False
        while trouble := self._trouble():
            waited = time.monotonic() - began
            if waited >= _SECONDS_TO_WAIT:
                self._must_cancel = False  # That would wait for the scheduler too.
                raise Undecided(f"The {self._scheduler} {trouble}, after {_SECONDS_TO_WAIT} s. {GOING_ON}")
            if waited >= _SECONDS_BEFORE_NOTICE and not is_told:
                is_told = True
                self._budget.notify(f"the {self._scheduler} {trouble}: waiting up to {_SECONDS_TO_WAIT} s")
            time.sleep(_SECONDS_BEFORE_NOTICE / 10)

    def _trouble(self) -> str | None:
        client = self._client
        scheduler = client.scheduler
        if client.status != "running" or scheduler is None:
            self._must_cancel = False
            raise Undecided(f"The {self._scheduler} has stopped, or the connection to it is lost. {GOING_ON}")
        try:
            workers = client.sync(scheduler.identity, callback_timeout=_SECONDS_BEFORE_NOTICE)["workers"]
        except (OSError, RuntimeError, CancelledError):
            return "does not answer"
        if not workers:
            return "has no worker (start one with dask worker)"
        if all(worker.get("status") == "paused" for worker in workers.values()):
            return "has only workers that are paused for lack of memory"
        return None


async def _fetched(on_the_cluster: Any) -> str:
    document: str = await on_the_cluster
    return document


def cluster_behind(executor: Executor | None, budget: Budget) -> Cluster | None:
    """The cluster, if the caller's executor is Dask's."""
    if not type(executor).__module__.startswith("distributed."):  # Dask is slow to load, and may be absent.
        return None
    from distributed.cfexecutor import ClientExecutor

    if not isinstance(executor, ClientExecutor):
        return None
    return Cluster(executor._client, executor, budget)


@contextlib.contextmanager
def connected(address: str, budget: Budget) -> Iterator[Cluster]:
    try:
        from distributed import Client
    except ImportError:
        raise InputError('--scheduler needs Dask: in ktsat\'s folder, run pip install ".[cluster]"') from None
    with _without_dasks_log():
        try:
            client = Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
        except (OSError, ValueError, RuntimeError, TypeError) as error:
            raise InputError(
                f"cannot reach a Dask scheduler at {address!r} ({error}): start one with dask scheduler"
            ) from None
        try:
            yield Cluster(client, None, budget)
        finally:
            with contextlib.suppress(OSError, CancelledError):  # A scheduler that is gone takes no leave.
                client.close(timeout=_SECONDS_TO_CLOSE)


@contextlib.contextmanager
def _without_dasks_log() -> Iterator[None]:
    """Dask logs a lost connection with tracebacks, where the survey says it in a sentence."""
    loggers = [logging.getLogger(name) for name in ("distributed", "distributed.client")]
    with contextlib.ExitStack() as levels:
        for logger in loggers:
            levels.callback(logger.setLevel, logger.level)
            logger.setLevel(logging.CRITICAL)
        yield
