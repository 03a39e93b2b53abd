"""What a survey comes to: a tally, a table, a map, and rows of CSV."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ktsat.api.surveys.cases import Plan, extremes
from ktsat.core.board import Board, Square
from ktsat.core.figure import Figure, Mark
from ktsat.core.legacy import symmetries
from ktsat.core.piece import Piece
from ktsat.core.problem import Problem
from ktsat.core.result import Result
from ktsat.core.words import counted

COLUMNS = (
    "case",
    "name",
    "rows",
    "cols",
    "squares",
    "piece",
    "closed",
    "status",
    "evidence",
    "count",
    "reason",
)
_TABLE_UP_TO, _MAP_UP_TO = 60, 40_000  # Cases.
_KEYS = {"T": "a tour", "x": "no tour", "?": "undecided"}


@dataclass(frozen=True, kw_only=True, repr=False)
class Survey(Result):
    """The status is "settled" if every case is. `tally` counts the cases by their status.

    `table` has the name and outcome of the first cases. `problem` is only the ground that the map is drawn on.
    """

    tally: dict[str, int]
    table: tuple[tuple[str, str], ...]

    def __repr__(self) -> str:
        return f"<Survey: {self.headline}>"

    @property
    def headline(self) -> str:
        words = {
            "found": "with a tour",
            "impossible": "impossible",
            "counted": "counted",
            "unknown": "undecided",
        }
        parts = ", ".join(f"{number:,} {words.get(status, status)}" for status, number in self.tally.items())
        return f"{counted(sum(self.tally.values()), 'case')}: {parts or 'nothing to do'}."

    def _stored(self) -> dict[str, Any]:
        return {"summary": self.headline, "tally": self.tally, "table": self.table}


def csv_row(document: dict[str, Any]) -> list[object]:
    problem, tag = document.get("problem"), document["survey"]
    board: Iterable[object] = [""] * 5
    if problem:
        rows = problem["rows"]
        board = (
            len(rows),
            len(rows[0]),
            sum(row.count("#") for row in rows),
            Piece(problem["leaps"]).name,
            problem["closed"],
        )
    count = document.get("count")
    cells = [
        tag["case"],
        tag["name"],
        *board,
        document["status"],
        document.get("evidence"),
        count,
        document.get("reason"),
    ]
    # A spreadsheet would run a text that looks like a formula.
    return [
        f"'{cell}" if isinstance(cell, str) and cell.lstrip()[:1] in tuple("=+-@") else cell for cell in cells
    ]


class Report:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.tally = Counter[str]()
        self.table: dict[int, tuple[str, str]] = {}
        self.symbols: dict[int, str] = {}

    def add(self, document: dict[str, Any]) -> None:
        tag, status, count = document["survey"], document["status"], document.get("count")
        self.tally[status] += 1
        if tag["case"] < _TABLE_UP_TO or (status == "unknown" and len(self.table) < 2 * _TABLE_UP_TO):
            outcome = count or (f"undecided: {document.get('reason')}" if status == "unknown" else status)
            self.table[tag["case"]] = (str(tag.get("name")), str(outcome))
        if tag["case"] < _MAP_UP_TO:
            self.symbols[tag["case"]] = (
                "?" if status == "unknown" else "x" if status == "impossible" or count == "0" else "T"
            )

    def survey(self, stats: dict[str, Any]) -> Survey:
        board, places, caption = self._ground()
        each = max(1, self.tally.total() // len(self.plan.pieces))
        figures = []
        for number, piece in enumerate(self.plan.pieces):
            squares: dict[str | None, list[Square]] = defaultdict(list)
            for index, group in enumerate(places[:each]):
                squares[self.symbols.get(number * each + index)] += group
            marks = tuple(
                Mark(symbol, words, tuple(squares[symbol]))
                for symbol, words in _KEYS.items()
                if squares[symbol]
            )
            figures.append(Figure(marks, caption=f"The {piece}. {caption}" if piece else caption))
        return Survey(
            problem=Problem(board),
            status="unknown" if self.tally["unknown"] else "settled",
            tally={status: self.tally[status] for status in sorted(self.tally)},
            table=tuple(row for _, row in sorted(self.table.items())),
            figures=tuple(figures),
            stats=stats,
        )

    def _ground(self) -> tuple[Board, list[list[Square]], str]:
        """A board to draw on, the squares that stand for each case of one piece, and what that means."""
        plan, cases = self.plan, min(_MAP_UP_TO, max(1, self.tally.total() // len(self.plan.pieces)))
        if plan.rows and not plan.remove and cases == len(plan.rows) * len(plan.cols):
            shape = extremes(plan.rows)[1] + 1, extremes(plan.cols)[1] + 1
            if shape[0] * shape[1] <= 100 * _MAP_UP_TO:
                cells = np.zeros(shape, dtype=bool)
                cells[np.ix_(plan.rows, plan.cols)] = True
                return (
                    Board(cells),
                    [[(rows, cols)] for rows in plan.rows for cols in plan.cols],
                    "Rows down, columns across.",
                )
        if plan.board and plan.remove == 1:
            group = symmetries(plan.board.board, plan.board.wrap)
            removed = [case.removed[0] for case, _ in zip(plan, range(cases), strict=False)]
            own = set(removed)
            places = [
                [square, *{each(square) for each in group} - own]
                if not (plan.board.start or plan.board.end or plan.board.clues)
                else [square]
                for square in removed
            ]
            return plan.board.board, places, "The board without each square."
        width = min(cases, max(10, 10 * round(cases**0.5 / 10)))
        cells = (np.arange(-(-cases // width) * width) < cases).reshape(-1, width)
        return (
            Board(cells),
            [[divmod(index, width)] for index in range(cases)],
            "The cases in order, row by row.",
        )
