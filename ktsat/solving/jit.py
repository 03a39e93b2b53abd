"""Loops that run either as plain Python or compiled by numba, with the same results.

A process stays in Python until its work pays for loading numba, or for compiling if nothing is cached. Each
loop has its own price, which grows with its length, so one that has little to do stays in Python.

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
import sys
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

_FEWEST_TIMED = 8  # Items of a pass. The pace of fewer says little about the rest.

_kernels: set[Any] = set()
_helpers: set[Any] = set()
_inlined: set[Any] = set()
_loaded: dict[Any, Any] = {}  # Each kernel's compiled form, once this process has it.
_compiling = threading.RLock()


class _Account:
    """The work of this process. Many small jobs earn the compiled loops as one large job does."""

    def __init__(self) -> None:
        self.compiles_large_jobs = False
        self.spent = 0.0  # Seconds that kernels have taken in plain Python.
        self.spent_in: defaultdict[Any, float] = defaultdict(float)

    def charge(self, function: Any, seconds: float) -> None:
        self.spent += seconds
        self.spent_in[function] += seconds

    def has_earned(self, function: Any, ahead: float = 0.0, doubted: float = 0.0) -> bool:
        """Whether the kernel's work so far, with so many seconds ahead, pays for its compiled form.

        Past work counts as a sign of more to come. The `doubted` seconds of it are no reason to compile.
        """
        if self.spent_in[function] - doubted + ahead > _seconds_to_compile(function):
            return True
        if _loaded:  # With numba at hand, reading its cache costs next to nothing.
            return _is_cached(function)
        if self.spent + ahead <= thresholds.SECONDS_TO_LOAD or not _is_cached(function):
            return False
        spent_in = self.spent_in.copy()  # Another thread may add to it.
        in_cached_loops = sum(seconds for each, seconds in spent_in.items() if _is_cached(each))
        return in_cached_loops + ahead > thresholds.SECONDS_TO_LOAD


_account = _Account()


def compile_large_jobs() -> None:
    """Make this process as warm as much work would: every large job runs compiled."""
    _account.compiles_large_jobs = True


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
        self._due: set[Any] = set()  # Kernels whose next call is to be compiled.
        # For each kernel whose work is being foreseen, what it had spent before this job.
        self._spent_before: dict[Any, float] = {}

    def __call__(self, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        if self.compiles(function):
            return compiled_form(function, args, self.budget)(*args)
        began = time.thread_time()
        result = function(*map(as_view, args), **kwargs)
        self.charge(function, time.thread_time() - began)
        return result

    def compiles(self, function: Callable[..., Any]) -> bool:
        """Whether the next call of this kernel will run its compiled form."""
        return self.compiled or function in _loaded or function in self._due or self._pays(function)

    def foresee(self, function: Callable[..., Any], seconds: float) -> None:
        """The kernel has so much to do in plain Python. Compile it, and no other, if that pays."""
        if self.compiles(function):
            return
        self._spent_before.setdefault(function, _account.spent_in[function])
        if seconds > self._patience or self._pays(function, seconds):
            self._due.add(function)

    def _pays(self, function: Callable[..., Any], ahead: float = 0.0) -> bool:
        # Where the work ahead is foreseen, the job's past counts only half: it may be nearly over.
        spent = _account.spent_in[function]
        in_this_job = spent - self._spent_before.get(function, spent)
        return _account.has_earned(function, ahead, doubted=in_this_job / 2)

    def charge(self, function: Callable[..., Any], seconds: float) -> None:
        """The kernel's work has been done without its compiled form, in so much time."""
        _account.charge(function, seconds)
        self._patience -= seconds
        self.compiled = self._patience < 0


class Forecast:
    """Tells a runner what is left of one pass of a kernel over `total` items, by the pace so far.

    If more passes tend to follow, `times` says how much longer than this one they all take.
    """

    def __init__(self, run: Runner, function: Callable[..., Any], total: int, times: float = 1) -> None:
        self._run = run
        self._function = function
        self._total = total
        self._times = times
        self._spent_before = _account.spent_in[function]

    def reach(self, done: int) -> None:
        if _FEWEST_TIMED <= done < self._total:
            pace = (_account.spent_in[self._function] - self._spent_before) / done
            self._run.foresee(self._function, self._times * pace * (self._total - done))


def runner_by_loop(first: Callable[..., Any], seconds: float, budget: Budget) -> Runner:
    """For a job of many kernels, whose size does not tell which will be busy. Each must earn its compiling.

    If the first is in the cache, the guess of so many seconds in plain Python decides whether to load it.
    """
    run = Runner(budget, compiled=_account.compiles_large_jobs, patience=plain_share(budget))
    if seconds > thresholds.SECONDS_TO_LOAD and _is_cached(first):
        run.foresee(first, seconds)
    return run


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
    for file in sorted({each.__code__.co_filename for each in _functions_behind(function)}):
        digest = zlib.crc32(Path(file).read_bytes(), digest)
    return f"{function.__name__}_{digest:x}"


def _seconds_to_compile(function: Any) -> float:
    # The loop that loads numba bears only half of that, as the others gain by it.
    loading = 0 if _loaded else thresholds.SECONDS_TO_LOAD / 2
    return loading + thresholds.SECONDS_TO_COMPILE_A_LINE * _lines_to_compile(function, tuple(_loaded))


@cache
def _lines_to_compile(function: Any, loaded: tuple[Any, ...]) -> float:
    """Those of the kernel and its helpers. A helper that a loaded kernel shares is only optimized again."""
    lines = 0.0
    for each in _functions_behind(function):
        own = len({line for _, _, line in each.__code__.co_lines()})
        is_shared = any(each in _functions_behind(other) for other in loaded)
        lines += own / 3 if is_shared else own
    return lines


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
        return any(_users_cache().glob(f"*/{index}"))
    except OSError:
        return False


def _users_cache() -> Path:
    """Where numba keeps its cache if it may not write beside the source."""
    folders = {
        "win32": os.path.expandvars("%LOCALAPPDATA%/numba/Cache"),
        "darwin": "~/Library/Caches/numba",
    }
    elsewhere = os.path.join(os.environ.get("XDG_CACHE_HOME", "~/.cache"), "numba")
    return Path(os.path.expanduser(folders.get(sys.platform, elsewhere)))


def _callees(function: Any) -> dict[str, Any]:
    """The marked functions that this one calls, by the names under which it knows them."""
    callees = {}
    for name in function.__code__.co_names:
        value = function.__globals__.get(name)
        if isinstance(value, types.FunctionType) and (value in _helpers or value in _kernels):
            callees[name] = value
    return callees


@cache
def _functions_behind(function: Any) -> frozenset[Any]:
    """The function and all that it calls."""
    functions = {function}
    for callee in _callees(function).values():
        functions |= _functions_behind(callee)
    return frozenset(functions)
