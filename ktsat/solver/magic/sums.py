"""Boards on which no tour can have magic sums, for a reason that takes only counting.

`by_sums` in certificate_checker.py makes the same four arguments, so their certificate only has to name it.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import NamedTuple, TypeVar

import numpy as np

from ktsat.core.board import Array
from ktsat.core.certificate import Certification
from ktsat.core.figure import Figure, Mark
from ktsat.core.graph import DARK, LIGHT, MoveGraph
from ktsat.core.lines import Lines, all_lines
from ktsat.core.words import counted

Finding = TypeVar("Finding")

_MOST_SQUARES_DRAWN = 2500
_COLOUR_NAMES = {LIGHT: "light", DARK: "dark"}


class _Reason(NamedTuple):
    words: str
    marks: Callable[[], tuple[Mark, ...]] = tuple  # Called only if the board is small enough to draw.
    colours: bool = False


def certificate_by_sums(graph: MoveGraph) -> Certification | None:
    families = list(all_lines(graph))
    reason = _first([*map(_uneven_total, families), *map(_lone_squares, families)])
    if reason is None and graph.changes_colour:
        reason = _wrong_parities(families)
        if reason is None and len(families) == 2:
            reason = _odd_halves(*families)
    if reason is None:
        return None
    figures: tuple[Figure, ...] = ()
    if graph.size <= _MOST_SQUARES_DRAWN and reason.marks():
        figures = (Figure(reason.marks(), colours=reason.colours),)
    return Certification({"cases": [{"by": "sums"}]}, reason.words, figures)


def _first(findings: Iterable[Finding | None]) -> Finding | None:
    return next(filter(None, findings), None)


def _uneven_total(lines: Lines) -> _Reason | None:
    if lines.total % len(lines) == 0:
        return None
    return _Reason(
        f"The steps from 1 to {lines.graph.size:,} add up to {lines.total:,}. The {len(lines):,} {lines.noun}s "
        f"would have to share that evenly, but it is no multiple of {len(lines):,}."
    )


def _lone_squares(lines: Lines) -> _Reason | None:
    lone = np.flatnonzero(lines.lengths == 1)[:2]
    if len(lone) < 2:
        return None

    def marks() -> tuple[Mark, ...]:
        nodes = lines.graph.nodes()
        return (
            Mark("*", f"alone in its {lines.noun}", lines.graph.names(nodes[np.isin(lines.of(nodes), lone)])),
        )

    return _Reason(
        f"There is only one square in {lines.label(lone[0])}, and one in {lines.label(lone[1])}. "
        f"For these {lines.noun}s to have one sum, the two squares would need the same step.",
        marks,
    )


# The odd steps have one colour


class _Misfit(NamedTuple):
    """A line whose sum would have the wrong parity, if the odd steps were of this colour."""

    lines: Lines
    line: int
    colour: int
    squares: int  # Of that colour in the line.

    def words(self) -> str:
        name, share = _COLOUR_NAMES[self.colour], self.lines.total // len(self.lines)
        parity = "an odd" if self.squares % 2 == 1 else "an even"
        return (
            f"If they are {name}, then {self.lines.label(self.line)} holds {counted(self.squares, 'odd step')}, "
            f"and so has {parity} sum, but it needs {share:,}."
        )

    def mark(self, symbol: str) -> Mark:
        graph, nodes = self.lines.graph, self.lines.graph.nodes()
        chosen = nodes[(self.lines.of(nodes) == self.line) & (graph.colour(nodes) == self.colour)]
        meaning = f"the {_COLOUR_NAMES[self.colour]} squares of {self.lines.label(self.line)}"
        return Mark(symbol, meaning, graph.names(chosen))


def _wrong_parities(families: list[Lines]) -> _Reason | None:
    darks = [(lines, _dark_squares(lines)) for lines in families]
    if_dark = _first(_misfit(lines, DARK, dark) for lines, dark in darks)
    if_light = _first(_misfit(lines, LIGHT, lines.lengths - dark) for lines, dark in darks)
    if if_light is None or if_dark is None:
        return None
    return _Reason(
        "Every move changes colour, so the odd steps are all light or all dark. "
        f"{if_light.words()} {if_dark.words()}",
        lambda: tuple(mark for mark in (if_light.mark("a"), if_dark.mark("b")) if mark.squares),
        colours=True,
    )


def _dark_squares(lines: Lines) -> Array:
    counts = np.zeros(len(lines), dtype=np.int64)
    for nodes in lines.slices():
        counts += np.bincount(lines.of(nodes[lines.graph.colour(nodes) == DARK]), minlength=len(lines))
    return counts


def _misfit(lines: Lines, colour: int, counts: Array) -> _Misfit | None:
    share = lines.total // len(lines)
    wrong = np.flatnonzero(counts % 2 != share % 2)
    if len(wrong) == 0:
        return None
    return _Misfit(lines, int(wrong[0]), colour, int(counts[wrong[0]]))


# Both sides are 2 more than a multiple of 4


def _odd_halves(rows: Lines, columns: Lines) -> _Reason | None:
    size = rows.graph.size
    if size != len(rows) * len(columns) or not (_is_half_even(rows) and _is_half_even(columns)):
        return None
    even_steps = (size // 2) * (size // 2 + 1)
    if even_steps % 4 == 0:
        return None
    return _Reason(
        "Letter the squares a, b, a, b along the even rows, and c, d, c, d along the odd ones. "
        "The even rows (a and b), the odd rows (c and d) and the even columns (a and c) each hold half of the "
        "total. So the b's add up to as much as the c's, and the a's to as much as the d's. "
        "Every move changes colour, so one of these two pairs holds just the even steps, which add up to "
        f"{even_steps:,}. Each of its letters would need {even_steps // 2:,}, "
        "but even steps cannot have an odd sum.",
        lambda: _letters(rows, columns),
    )


def _is_half_even(lines: Lines) -> bool:
    return bool(2 * np.count_nonzero(lines.places % 2 == 0) == len(lines))


def _letters(rows: Lines, columns: Lines) -> tuple[Mark, ...]:
    graph, nodes = rows.graph, rows.graph.nodes()
    row_parity, column_parity = rows.places[rows.of(nodes)] % 2, columns.places[columns.of(nodes)] % 2
    words = ("even", "odd")
    marks = []
    for letter, row, column in (("a", 0, 0), ("b", 0, 1), ("c", 1, 0), ("d", 1, 1)):
        squares = graph.names(nodes[(row_parity == row) & (column_parity == column)])
        marks.append(Mark(letter, f"{words[row]} row, {words[column]} column", squares))
    return tuple(marks)
