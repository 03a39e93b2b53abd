"""Loops that run either as plain Python or compiled by numba, with the same results.

A process stays in Python until its work pays for loading numba, or for compiling if nothing is cached.

A *kernel* is a loop that Python calls, and a *helper* is a function that kernels call. Both take numbers, flat
arrays and named tuples of those, and allocate nothing. A kernel does a bounded amount of work, as Ctrl-C has
to wait for it.

Each is compiled once, for the types of its first call, so an array must have the same dtype in every call.

`_nrt` and `get_call_template` are no part of numba's public interface, but the speed and the time to compile
hang on them. So pyproject.toml admits no numba that is newer than the tests have seen.
"""

from __future__ import annotations

import contextlib
import math
import os
import threading
import time
import types
import zlib
from collections import defaultdict
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

import numpy as np

from ktsat.core.board import Array
from ktsat.core.budget import Budget
from ktsat.solving import thresholds
from ktsat.solving.interrupts import interrupt_kept

P = ParamSpec("P")
T = TypeVar("T")

NOTICE = "compiling the fast loops for this kind of work: this takes a few seconds, once"

# Lehmer's generator, with the constants of Park, Miller and Stockmeyer. Its products fit 64 bits.
_MULTIPLIER = 48271
_RANDOM_BITS = 31
_MODULUS = 2**_RANDOM_BITS - 1

_kernels: set[Any] = set()
_helpers: set[Any] = set()
_inlined: set[Any] = set()
_loaded: dict[Any, Any] = {}  # Each kernel's compiled form, once this process has it.
_compiling = threading.RLock()


class _Account:
    """The work of this process. Many small jobs earn the compiled loops as one large job does."""

    def __init__(self) -> None:
        self.foreseen = 0.0  # Seconds that the jobs begun so far were expected to take in plain Python.
        self.spent = 0.0  # Seconds that kernels have taken in plain Python.
        self.spent_in: defaultdict[Any, float] = defaultdict(float)

    def charge(self, function: Any, seconds: float) -> None:
        self.spent += seconds
        self.spent_in[function] += seconds

    def has_earned(self, function: Any) -> bool:
        # Work that was foreseen has been weighed already, and was not worth compiling for.
        weighed = min(self.foreseen, thresholds.SECONDS_TO_COMPILE_A_JOB)
        if self.spent_in[function] > weighed + thresholds.SECONDS_TO_COMPILE_A_LOOP:
            return True
        return self.spent > thresholds.SECONDS_TO_LOAD and _is_cached(function)

    def foresees_enough(self, function: Any) -> bool:
        if self.foreseen > thresholds.SECONDS_TO_COMPILE_A_JOB:
            return True
        return self.foreseen > thresholds.SECONDS_TO_LOAD and _is_cached(function)


_account = _Account()


def compile_large_jobs() -> None:
    """Make this process as warm as much work would: every job that asks `runner_for` runs compiled."""
    _account.foreseen = math.inf


def kernel(function: Callable[P, T]) -> Callable[P, T]:
    """Mark a loop that Python calls, through a `Runner`."""
    _kernels.add(function)
    return function


def helper(function: Callable[P, T]) -> Callable[P, T]:
    """Mark a function that kernels call."""
    _helpers.add(function)
    return function


def inlined_helper(function: Callable[P, T]) -> Callable[P, T]:
    """Mark a helper of the innermost loops. A call would copy its named tuples, which costs more than it does."""
    _inlined.add(function)
    return helper(function)


def random_state(seed: int) -> Array:
    """What `random_below` draws from."""
    return np.array([zlib.crc32(str(seed).encode()) % (_MODULUS - 1) + 1], dtype=np.int64)


@helper
def random_below(state: Array, bound: int) -> int:
    """A random number from 0 to `bound - 1`, the same in Python and in numba."""
    state[0] = state[0] * _MULTIPLIER % _MODULUS
    return (state[0] * bound) >> _RANDOM_BITS  # type: ignore[no-any-return]


class Runner:
    """Calls kernels. Without `compiled`, it uses a compiled form only if this process has loaded or earned it.

    After `patience` seconds in plain Python, it turns to the compiled forms. That changes no result.
    """

    def __init__(self, budget: Budget, *, compiled: bool, patience: float = math.inf) -> None:
        self.budget = budget
        self.compiled = compiled
        self._patience = patience

    def __call__(self, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        if self.compiled or function in _loaded or _account.has_earned(function):
            return compiled_form(function, args, self.budget)(*args)
        began = time.thread_time()
        result = function(*map(as_view, args), **kwargs)
        seconds = time.thread_time() - began
        _account.charge(function, seconds)
        self._patience -= seconds
        self.compiled = self._patience < 0
        return result


def runner_for(function: Callable[..., Any], seconds: float, budget: Budget) -> Runner:
    """For a job that runs this kernel, and is expected to take so long in plain Python."""
    _account.foreseen += seconds
    patience = plain_share(budget)
    pays = function in _loaded or seconds > patience or _account.foresees_enough(function)
    return Runner(budget, compiled=pays, patience=patience)


def plain_share(budget: Budget) -> float:
    """The seconds that plain Python may use. They count against a time limit, and compiling does not."""
    return thresholds.PLAIN_SHARE_OF_THE_TIME * budget.remaining


def as_view(value: Any) -> Any:
    """Memory views give Python integers, which are faster than NumPy's scalars and cannot overflow."""
    if isinstance(value, tuple):
        return type(value)(*map(as_view, value))
    if isinstance(value, np.ndarray):
        return value.data
    return value


def compiled_form(function: Callable[..., T], args: tuple[Any, ...], budget: Budget) -> Callable[..., T]:
    """The kernel in machine code, for arguments like these. The budget's clock stops while it is made."""
    if function not in _loaded:
        # numba and LLVM drop an exception that is raised in one of their callbacks.
        with interrupt_kept(), _compiling, _announcing(budget), budget.paused():
            _loaded[function] = _compile_kernel(function, args)
    return _loaded[function]  # type: ignore[no-any-return]


def _announcing(budget: Budget) -> Any:
    """A context that tells the user if numba has to compile, and not merely read its cache."""
    from numba.core import event

    class Notice(event.Listener):  # type: ignore[misc]
        def on_start(self, _: object) -> None:
            budget.notify(NOTICE)

        def on_end(self, _: object) -> None:
            pass

    return event.install_listener("numba:compile", Notice())


def _compile_kernel(function: Any, args: tuple[Any, ...]) -> Any:
    import numba

    if numba.config.DISABLE_JIT:
        return lambda *args: function(*map(as_view, args))
    signature = tuple(map(numba.typeof, args))
    options = _options(function)
    with contextlib.suppress(Exception):
        return numba.njit(signature, cache=True, **options)(_twin(function))
    with contextlib.suppress(Exception):
        # The cache may be damaged. Recompiling a function that has no compiled forms yet just empties it.
        numba.njit(cache=True, **options)(_twin(function)).recompile()
        return numba.njit(signature, cache=True, **options)(_twin(function))
    # There is no folder to write to, or the disk is full.
    return numba.njit(signature, **options)(_twin(function))


@cache
def _compile_helper(function: Any) -> Any:
    import numba

    compiled = numba.njit(**_options(function))(_twin(function))
    resolve = compiled.get_call_template

    def widened(argument_type: Any) -> Any:
        if isinstance(argument_type, numba.types.Integer):
            return numba.int64
        return numba.types.unliteral(argument_type)

    def resolve_widened(argument_types: tuple[Any, ...], keywords: Any) -> Any:
        return resolve(tuple(map(widened, argument_types)), keywords)

    # Otherwise each mix of literals and integer widths is compiled anew, which doubles the wait.
    compiled.get_call_template = resolve_widened
    return compiled


def _options(function: Any) -> dict[str, Any]:
    return {
        "nogil": True,
        "_nrt": False,  # Nothing is allocated, so no references need counting.
        "error_model": "numpy",  # Division does not test for zero.
        "no_cfunc_wrapper": True,
        "forceinline": function in _inlined,
        "no_cpython_wrapper": function in _helpers,  # Python never calls a compiled helper.
    }


def _twin(function: Any) -> Any:
    """A copy of the function that calls the compiled forms of its helpers."""
    scope = dict(function.__globals__)
    for name, callee in _callees(function).items():
        scope[name] = _compile_helper(callee)
    twin = types.FunctionType(function.__code__, scope)
    twin.__qualname__ = _name_in_cache(function)
    return twin


def _name_in_cache(function: Any) -> str:
    """numba's cache watches only the kernel's own file. A digest in the name makes it watch the helpers' too."""
    digest = 0
    for file in sorted(_files_behind(function)):
        digest = zlib.crc32(Path(file).read_bytes(), digest)
    return f"{function.__name__}_{digest:x}"


@cache
def _is_cached(function: Any) -> bool:
    """Whether numba seems to have the kernel on disk, found without loading it. A wrong guess only costs time."""
    source = Path(function.__code__.co_filename)
    try:
        index = f"{source.stem}.{_name_in_cache(function)}-*.nbi"
        if chosen := os.environ.get("NUMBA_CACHE_DIR"):
            return any(Path(chosen).glob(f"*/{index}"))
        if os.access(source.parent, os.W_OK):
            return any(source.parent.glob(f"__pycache__/{index}"))
    except OSError:
        return False
    return True  # The cache is then in a folder of the user's that only numba can name.


def _callees(function: Any) -> dict[str, Any]:
    """The marked functions that this one calls, by the names under which it knows them."""
    callees = {}
    for name in function.__code__.co_names:
        value = function.__globals__.get(name)
        if isinstance(value, types.FunctionType) and (value in _helpers or value in _kernels):
            callees[name] = value
    return callees


@cache
def _files_behind(function: Any) -> frozenset[str]:
    """The source files of the function and of all that it calls."""
    files = {function.__code__.co_filename}
    for callee in _callees(function).values():
        files |= _files_behind(callee)
    return frozenset(files)
