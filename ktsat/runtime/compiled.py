"""What the hot loops are written with. They are ordinary Python, which Cython compiles when ktsat is built.

pyproject.toml lists their modules, and setup.py declares their C types by these rules:

- A class that lists its fields, and has no base, is a C type.
- A function or method is plain C if it takes and returns only numbers, such classes and the arrays below. It can
  then touch no Python object, and raise nothing. Its variables are integers unless they are annotated, and so is
  what it gives to `abs`.
- Any other function is Python as usual. That is where a loop looks at its budget.

Compiled, an integer has 64 bits and overflows in silence, and an index is neither checked nor counted from the end.
"""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from ktsat.runtime.budget import Budget
from ktsat.runtime.version import is_compiled

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, DTypeLike, NDArray

# Flat arrays. Unlike NumPy's, they give Python's own numbers where the loops are not compiled.
Int32s: TypeAlias = "memoryview[int]"
Int64s: TypeAlias = "memoryview[int]"
Bytes: TypeAlias = "memoryview[int]"
Floats: TypeAlias = "memoryview[float]"
Table32: TypeAlias = "memoryview[int]"  # With rows and columns.
Column: TypeAlias = "memoryview[int]"  # Of such a table. The fields of a row then share a cache line.

SLICE = 1 << 15  # Steps between two looks at the budget. Even in plain Python they take only a moment.

without_the_lock = contextlib.nullcontext()  # Compiled, other threads run during its block.

NOTICE = "ktsat was installed without a C compiler, so this may take 70 times as long: install one, and ktsat again"
_SLOW_FROM = 500_000  # Steps: some seconds of plain Python.


def int32s(values: ArrayLike) -> Int32s:
    """Like its fellows, it shares the memory of an array that has the right type already."""
    return _flat(values, np.int32).data


def int64s(values: ArrayLike) -> Int64s:
    return _flat(values, np.int64).data


def bytes_of(values: ArrayLike) -> Bytes:
    return _flat(values, np.uint8).data


def floats(values: ArrayLike) -> Floats:
    return _flat(values, np.float64).data  # type: ignore[return-value]


def columns(table: NDArray[Any]) -> list[Column]:
    return [column.data for column in table.T]


def _flat(values: ArrayLike, kind: DTypeLike) -> NDArray[Any]:
    return np.require(values, kind, ["C", "W"]).reshape(-1)


def slices(total: int, budget: Budget, stage: str = "", length: int = SLICE) -> Iterator[tuple[int, int]]:
    """The bounds of each slice of `range(total)`, with a look at the budget before it. A `stage` is reported."""
    for first in range(0, total, length):
        if stage:
            budget.show(stage, first, total)
        budget.check()
        yield first, min(first + length, total)


def notice_if_slow(steps: float, budget: Budget) -> None:
    """For a job of about so many steps."""
    if steps >= _SLOW_FROM and not is_compiled():
        budget.notify(NOTICE)
