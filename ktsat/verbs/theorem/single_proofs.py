"""The proof that one board has no tour, from a part of a theorem: its steps, its words and its figures."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import Any

import numpy as np

from ktsat.checker import HUB
from ktsat.core.board import Array, Square
from ktsat.core.figure import Figure
from ktsat.core.problem import Problem
from ktsat.core.proof import Reason, Step
from ktsat.core.result import Result
from ktsat.core.words import counted
from ktsat.runtime.budget import Budget
from ktsat.runtime.memory import need_memory
from ktsat.solver.explain.reasons import explain
from ktsat.solver.proofs.obvious import colour_count
from ktsat.theorem_checker import stretched
from ktsat.verifier.gate import result_of, verified_proof

Size = tuple[int, int]

_MARKED_UP_TO = 200  # Rows and columns. A weighing only repeats itself beyond them.
_BYTES_PER_ENTRY = 400  # For a square that a proof names, while it is built and checked.


def no_by(part: dict[str, Any], problem: Problem, size: Size, transposed: bool, budget: Budget) -> Result:
    """`size` is the board's, as the part has it. The part must be checked, and must cover that size."""
    if part["by"] == "colours":
        steps = list(filter(None, [colour_count(problem.instance, budget)]))
        source = "The theorem rules out every board with two odd sides."
    elif part["by"] == "apart":
        steps = [_by_classes(problem, size[::-1] if transposed else size)]
        source = "The theorem rules out every board of more than one square."
    elif part["by"] == "periodic":
        repeats = (size[1] - part["left"] - part["right"]) // part["period"]
        _need_room(repeats * (_entries_in(stretched(part, 2)) - _entries_in(stretched(part, 1))))
        steps = [_copied(step, transposed) for step in stretched(part, repeats)]
        source = _periodic_in_words(part, repeats, transposed)
    else:
        steps = [_copied(step, transposed) for step in part["proof"]]
        source = "The theorem holds a proof for this very size."
    proof = verified_proof(problem, steps, budget)
    argument, words, figures = explain(problem.instance, steps, budget)
    return result_of(proof, Reason(argument, f"{source} {words}", tuple(map(_cropped, figures))))


def _entries_in(steps: list[Step]) -> int:
    """How many times they name a square."""
    regions = [region for step in steps for region in step.get("regions", [])]
    return sum(len(holder.get("squares", [])) for holder in (*steps, *regions))


def _need_room(entries: int) -> None:
    need_memory(
        _BYTES_PER_ENTRY * entries, "Writing out this proof", "The theorem itself is the shorter proof."
    )


def _by_classes(problem: Problem, size: Size) -> Step:
    """The squares that the piece could reach from the corner, and from the one beside it, on an endless board."""
    _need_room(math.prod(size))
    beside = (0, 1) if size[1] > 1 else (1, 0)
    starts = [(0, 0)] if problem.closed else [(0, 0), beside]
    (leap,) = problem.piece.leaps
    step: Step = {
        "regions": [{"weight": 1, "squares": _class_of(each, leap, size).tolist()} for each in starts]
    }
    if not problem.closed:
        step["hub"] = -1
    return step


def _class_of(start: tuple[int, int], leap: tuple[int, int], size: Size) -> Array:
    (row, col), unit = start, math.gcd(*leap)
    across, down = np.meshgrid(np.arange(col % unit, size[1], unit), np.arange(row % unit, size[0], unit))
    squares = np.column_stack([down.ravel(), across.ravel()])
    if sum(leap) // unit % 2:
        return squares
    return np.asarray(squares[((squares - start) // unit).sum(axis=1) % 2 == 0])


def _copied(step: Step, transposed: bool) -> Step:
    """A step that shares no list with the theorem. Transposing keeps each square's colour."""

    def turned(squares: list[Any]) -> list[Any]:
        if transposed:
            return [each if each == HUB else [each[1], each[0], *each[2:]] for each in squares]
        return [each[:] for each in squares]

    copy = dict(step)
    for key in ("split", "squares"):
        if key in step:
            copy[key] = turned(step[key])
    if "regions" in step:
        copy["regions"] = [region | {"squares": turned(region["squares"])} for region in step["regions"]]
    return copy


def _periodic_in_words(part: dict[str, Any], repeats: int, transposed: bool) -> str:
    line = "row" if transposed else "column"
    shortest = part["left"] + part["right"]
    lengths = ", ".join(f"{shortest + more * part['period']:,}" for more in range(3))
    return (
        f"The theorem rules out every board of side {part['rows']:,} whose other side is {lengths} and so on, "
        f"by a weighing that repeats. Here its block of {counted(part['period'], line)}, "
        f"from {line} {part['left']:,}, stands {counted(repeats, 'time')}."
    )


def _cropped(figure: Figure) -> Figure:
    def is_in_view(square: Square) -> bool:
        return max(square) < _MARKED_UP_TO

    marks = (replace(mark, squares=tuple(filter(is_in_view, mark.squares))) for mark in figure.marks)
    numbers = tuple(number for number in figure.numbers if is_in_view(number[0]))
    cropped = replace(figure, marks=tuple(mark for mark in marks if mark.squares), numbers=numbers)
    if cropped == figure:
        return figure
    return replace(
        cropped,
        caption=f"{figure.caption} Only the first {_MARKED_UP_TO} rows and columns are marked.".lstrip(),
    )
