"""Keeping Ctrl-C safe from a library that answers it by itself."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any


def off_the_main_thread(function: Callable[..., Any], *arguments: Any) -> Any:
    """For python-sat. On the main thread it answers Ctrl-C by jumping out of its C code, which can hang."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(function, *arguments).result()
