"""The proof that one board has no tour, from a part of a theorem: its steps, its words and its figures."""

from __future__ import annotations

import itertools
import math
import string
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from ktsat.checker import HUB
from ktsat.core.board import Array
from ktsat.core.choices import Argument
from ktsat.core.figure import Figure, Mark
from ktsat.core.problem import Problem
from ktsat.core.proof import Refutation, Step, shared_weights_in_words
from ktsat.core.words import counted, listed, square_name
from ktsat.runtime.memory import need_memory
from ktsat.solver.proofs.obvious import colour_count
from ktsat.theorem_checker import stretched

Size = tuple[int, int]
Decisions = list[
    tuple[list[Any], bool]
]  # The two ends of each move that was split on, and whether it is used.

_CASES_SHOWN = 8
_MARKED_UP_TO = 200  # Rows and columns. A weighing only repeats itself beyond them.
_BYTES_PER_ENTRY = 400  # For a square that a proof names, while it is built and checked.


def refutation_by(part: dict[str, Any], problem: Problem, size: Size, transposed: bool) -> Refutation:
    """`size` is the board's, as the part has it. The part must be checked, and must cover that size."""
    if part["by"] == "colours":
        return _by_colours(problem)
    if part["by"] == "apart":
        return _by_classes(problem, size[::-1] if transposed else size)
    if part["by"] == "periodic":
        repeats = (size[1] - part["left"] - part["right"]) // part["period"]
        _need_room(repeats * (_entries_in(stretched(part, 2)) - _entries_in(stretched(part, 1))))
        steps, source = stretched(part, repeats), _periodic_in_words(part, repeats, transposed)
    else:
        steps, source = part["proof"], "The theorem holds a proof for this very size."
    steps = [_copied(step, transposed) for step in steps]
    cases = list(_cases(steps))
    reason = f"{source} {_how_to_weigh(steps, len(cases), problem.closed)}"
    figures = tuple(_figure(*case, number) for number, case in enumerate(cases[:_CASES_SHOWN], 1))
    return Refutation(steps, Argument.CASES if len(cases) > 1 else Argument.WEIGHING, reason, figures)


def _entries_in(steps: list[Step]) -> int:
    """How many times they name a square."""
    regions = [region for step in steps for region in step.get("regions", [])]
    return sum(len(holder.get("squares", [])) for holder in (*steps, *regions))


def _need_room(entries: int) -> None:
    need_memory(
        _BYTES_PER_ENTRY * entries, "Writing out this proof", "The theorem itself is the shorter proof."
    )


def _by_colours(problem: Problem) -> Refutation:
    found = colour_count(problem.instance)
    assert found is not None
    return replace(found, reason=f"The theorem rules out every board with two odd sides. {found.reason}")


def _by_classes(problem: Problem, size: Size) -> Refutation:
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
    reason = (
        f"The theorem rules out every board of more than one square. No move of the {problem.piece} enters or "
        f"leaves the squares marked a, so it never gets from 0,0 to {square_name(beside)}."
    )
    return Refutation([step], Argument.IN_PIECES, reason, (_figure(step, [], 1),))


def _class_of(start: tuple[int, int], leap: tuple[int, int], size: Size) -> Array:
    (row, col), unit = start, math.gcd(*leap)
    across, down = np.meshgrid(np.arange(col % unit, size[1], unit), np.arange(row % unit, size[0], unit))
    squares = np.column_stack([down.ravel(), across.ravel()])
    if sum(leap) // unit % 2:
        return squares
    return np.asarray(squares[((squares - start) // unit).sum(axis=1) % 2 == 0])


# Steps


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


def _cases(steps: list[Step]) -> Iterator[tuple[Step, Decisions]]:
    """Each weighing, with the decisions under which it stands."""
    decisions: Decisions = []
    for step in steps:
        if "split" in step:
            decisions = [*decisions, (step["split"], True)]
            continue
        yield step, decisions
        while decisions and not decisions[-1][1]:
            decisions = decisions[:-1]
        if decisions:
            decisions = [*decisions[:-1], (decisions[-1][0], False)]


# Words and figures


def _periodic_in_words(part: dict[str, Any], repeats: int, transposed: bool) -> str:
    line = "row" if transposed else "column"
    shortest = part["left"] + part["right"]
    lengths = ", ".join(f"{shortest + more * part['period']:,}" for more in range(3))
    return (
        f"The theorem rules out every board of side {part['rows']:,} whose other side is {lengths} and so on, "
        f"by a weighing that repeats. Here its block of {counted(part['period'], line)}, "
        f"from {line} {part['left']:,}, stands {counted(repeats, 'time')}."
    )


def _how_to_weigh(steps: list[Step], cases: int, closed: bool) -> str:
    worth, least = "its two ends", "two moves at each square"
    if any(step.get("regions") for step in steps):
        worth += ", plus the weight of each lettered region that it enters or leaves"
        least += ", and at least two across each region's border"
    words = (
        f"Give each square the weight shown (0 where there is none), and let a move be worth {worth}. "
        f"A tour has {least}, so its moves are worth at least twice all the weights. "
    )
    if not closed:
        words += "(Its two ends count as moves to one more point, the hub.) "
    if cases == 1:
        return words + "But the best possible choice of moves is worth less."
    words += f"Any tour falls under one of {cases:,} cases"
    if cases > _CASES_SHOWN:
        words += f", of which the first {_CASES_SHOWN} are drawn"
    return words + ". In every case, the best possible choice of moves is worth less."


def _figure(weighing: Step, decisions: Decisions, number: int) -> Figure:
    marks = []
    letters = itertools.cycle(string.ascii_lowercase)
    entries = weighing.get("squares", [])
    numbers = tuple(((row, col), weight) for row, col, weight in _in_view(entries))
    is_cut = len(numbers) < len(entries)
    for region in weighing.get("regions", []):
        squares = tuple(map(tuple, _in_view(region["squares"])))
        is_cut = is_cut or len(squares) < len(region["squares"])
        if squares:
            marks.append(Mark(next(letters), f"a region of weight {region['weight']:,}", squares))
    sentences = shared_weights_in_words(weighing)
    if decisions:
        sentences.insert(0, f"Case {number}: {listed(itertools.starmap(_decision, decisions))}.")
    if is_cut:
        sentences.append(f"Only the first {_MARKED_UP_TO} rows and columns are marked.")
    moves = [((tuple(ends[0]), tuple(ends[1])), is_used) for ends, is_used in decisions if HUB not in ends]
    return Figure(
        tuple(marks),
        forced=tuple(move for move, is_used in moves if is_used),
        unused=tuple(move for move, is_used in moves if not is_used),
        numbers=numbers,
        colours=bool(weighing.get("even") or weighing.get("odd")),
        caption=" ".join(sentences),
        moves_are="used",
    )


def _in_view(entries: list[list[int]]) -> list[list[int]]:
    return [entry for entry in entries if entry[0] < _MARKED_UP_TO and entry[1] < _MARKED_UP_TO]


def _decision(ends: list[Any], is_used: bool) -> str:
    names = [square_name(end) for end in ends if end != HUB]
    verb = "is" if is_used else "is not"
    if len(names) == 1:
        return f"({names[0]}) {verb} an end"
    return f"the move ({names[0]})-({names[1]}) {verb} used"
