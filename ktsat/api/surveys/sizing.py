"""The limit on a survey's cases, judged without making them."""

from __future__ import annotations

import math
from collections.abc import Iterator

from ktsat.api.surveys.cases import Plan, Sides
from ktsat.core.errors import InputError
from ktsat.core.problem import fixed_steps

MAX_CASES = 1_000_000_000  # Removals count before symmetry, since each must be looked at.


def check_number_of_cases(plan: Plan) -> None:
    sizes = math.prod(map(_length, plan.axes))
    if len(plan.pieces) * (sizes + len(plan.masks) + len(plan.named)) > MAX_CASES:
        raise _too_many("narrow --layers, --rows or --cols" if plan.layers else "narrow --rows or --cols")
    if not plan.remove:
        return
    cases = 0
    for squares in _removable_squares(plan):
        cases += len(plan.pieces) * _ways_to_choose(plan.remove, squares)
        if cases > MAX_CASES:
            raise _too_many("--remove fewer squares, or take smaller boards")


def _too_many(cure: str) -> InputError:
    return InputError(f"this survey is past the limit of {MAX_CASES:,} cases: {cure}")


def _length(sides: Sides) -> int:
    """Or some number past the limit, as `len` fails on a vast range."""
    return len(sides[: MAX_CASES + 1])


def _removable_squares(plan: Plan) -> Iterator[int]:
    """Of each board that has enough. The largest come first, so that the limit is passed early."""
    if plan.board is not None:
        yield plan.board.instance.graph.size - len(fixed_steps(plan.board))
    if plan.rows:
        yield from _volumes([_descending(sides) for sides in plan.axes], plan.remove)


def _volumes(axes: list[Sides], least: int, base: int = 1) -> Iterator[int]:
    """The products of `base` and one size from each axis, as far as they reach `least`. The sizes fall."""
    if not axes:
        yield base
        return
    first, *others = axes
    most_of_others = math.prod(sides[0] for sides in others)
    for side in first:
        if base * side * most_of_others < least:
            return
        yield from _volumes(others, least, base * side)


def _descending(sides: Sides) -> Sides:
    if not isinstance(sides, range):
        return sorted(sides, reverse=True)
    return sides[::-1] if sides.step > 0 else sides


def _ways_to_choose(chosen: int, among: int) -> int:
    """Or some number past the limit, as the true one can have millions of digits."""
    if chosen > among:
        return 0
    ways = 1
    for taken in range(min(chosen, among - chosen)):
        ways = ways * (among - taken) // (taken + 1)
        if ways > MAX_CASES:
            break
    return ways
