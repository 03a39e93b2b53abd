"""Loops that run either as plain Python or compiled by numba, with the same results.

Small jobs stay in Python, so they never wait for numba to load or compile. A loop that is marked here
takes integers, flat arrays and named tuples of those, allocates nothing, and does a bounded amount of
work, as Ctrl-C has to wait for it.
"""

from __future__ import annotations

import contextlib
import sys
import threading
import types
import zlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

import numpy as np

from ktsat.core.board import Array
from ktsat.core.budget import Budget

P = ParamSpec("P")
T = TypeVar("T")

NOTICE = "compiling the fast loops for this kind of work: this takes a few seconds, once"

_is_entry: dict[Any, bool] = {}
_ready: dict[Any, Any] = {}
_compiling = threading.RLock()


def kernel(function: Callable[P, T]) -> Callable[P, T]:
    """Mark a loop that Python calls, through a `Runner`."""
    _is_entry[function] = True
    return function


def helper(function: Callable[P, T]) -> Callable[P, T]:
    """Mark a function that kernels call."""
    _is_entry[function] = False
    return function


@helper
def random_below(state: Array, bound: int) -> int:
    """Lehmer's generator, whose products fit 64 bits and so agree between Python and numba."""
    state[0] = state[0] * 48271 % 2147483647
    return state[0] * bound >> 31  # type: ignore[no-any-return]


def random_state(seed: int) -> Array:
    return np.array([zlib.crc32(str(seed).encode()) % 2147483646 + 1], dtype=np.int64)


class Runner:
    """Calls kernels. A small job uses the compiled form only if this process has loaded it already."""

    def __init__(self, budget: Budget, *, compiled: bool) -> None:
        self.budget = budget
        self.compiled = compiled

    def __call__(self, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        chosen = _ready.get(function)
        if chosen is None and not self.compiled:
            return function(*map(as_view, args), **kwargs)
        return (chosen or _load(function, args, self.budget))(*args)  # type: ignore[no-any-return]


def as_view(value: Any) -> Any:
    """Memory views give Python integers, which are faster than NumPy's scalars and cannot overflow."""
    if isinstance(value, tuple):
        return type(value)(*map(as_view, value))
    return value.data if isinstance(value, np.ndarray) else value


def _load(function: Any, args: tuple[Any, ...], budget: Budget) -> Any:
    import numba
    from numba.core import event

    class Notice(event.Listener):  # type: ignore[misc]
        def on_start(self, _: object) -> None:
            budget.notify(NOTICE)

        def on_end(self, _: object) -> None:
            pass

    signature = tuple(map(numba.typeof, args))
    with _compiling, event.install_listener("numba:compile", Notice()), budget.paused():
        # With no folder to write to, a full disk or a damaged cache, compile afresh.
        with contextlib.suppress(Exception):
            _ready[function] = numba.njit(signature, cache=True, **_options(function))(_twin(function))
        if function not in _ready:
            _ready[function] = numba.njit(signature, **_options(function))(_twin(function))
    return _ready[function]


def _options(function: Any) -> dict[str, Any]:
    options = {"nogil": True, "_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
    return options | {"no_cpython_wrapper": not _is_entry[function]}


def _twin(function: Any) -> Any:
    """A copy of the function that calls compiled helpers."""
    scope, digest = dict(function.__globals__), 0
    for name in function.__code__.co_names:
        if isinstance(callee := scope.get(name), types.FunctionType) and callee in _is_entry:
            scope[name] = _compiled_helper(callee)
    for module in sorted(_modules_behind(function)):
        digest = zlib.crc32(Path(str(sys.modules[module].__file__)).read_bytes(), digest)
    twin = types.FunctionType(function.__code__, scope)
    # numba's cache watches only the kernel's own file; the name makes it watch the helpers' too.
    twin.__qualname__ = f"{function.__name__}_{digest:x}"
    return twin


@cache
def _modules_behind(function: Any) -> frozenset[str]:
    named = [function.__globals__.get(name) for name in function.__code__.co_names]
    callees = [each for each in named if isinstance(each, types.FunctionType) and each in _is_entry]
    return frozenset({function.__module__}).union(*map(_modules_behind, callees))


@cache
def _compiled_helper(function: Any) -> Any:
    import numba

    compiled = numba.njit(**_options(function))(_twin(function))
    resolve = compiled.get_call_template

    def widened(args: tuple[Any, ...], keywords: Any) -> Any:
        # Otherwise each mix of literals and integer widths is compiled anew, which doubles the wait.
        wide = (
            numba.int64 if isinstance(each, numba.types.Integer) else numba.types.unliteral(each)
            for each in args
        )
        return resolve(tuple(wide), keywords)

    compiled.get_call_template = widened
    return compiled
