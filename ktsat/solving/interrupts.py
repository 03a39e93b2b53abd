"""Keeping Ctrl-C safe from libraries that swallow it, or that answer it by themselves."""

from __future__ import annotations

import contextlib
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from types import FrameType
from typing import Any


def off_the_main_thread(function: Callable[..., Any], *arguments: Any) -> Any:
    """For python-sat. On the main thread it answers Ctrl-C by jumping out of its C code, which can hang."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(function, *arguments).result()


@contextlib.contextmanager
def interrupt_kept() -> Iterator[None]:
    """If the signal's handler raises inside this block and the block still ends well, raise that again."""
    handler = signal.getsignal(signal.SIGINT)
    if not callable(handler) or threading.current_thread() is not threading.main_thread():
        yield
        return
    raised: list[KeyboardInterrupt] = []

    def noting(number: int, frame: FrameType | None) -> None:
        try:
            handler(number, frame)
        except KeyboardInterrupt as interrupt:
            raised.append(interrupt)
            raise

    signal.signal(signal.SIGINT, noting)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
    if raised:
        raise raised[0]
