"""What a survey comes to: a tally, a table, a map, and rows of CSV."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, ClassVar, NamedTuple

import numpy as np

from ktsat.core.board import Board, Name
from ktsat.core.choices import ClaimKind, Status
from ktsat.core.claims import Claim, Tally, claim
from ktsat.core.figure import Figure
from ktsat.core.graph_board import AnyBoard
from ktsat.core.piece import Piece
from ktsat.core.problem import Problem
from ktsat.core.result import Result
from ktsat.core.showing import Passage
from ktsat.core.words import counted
from ktsat.formats.files import label
from ktsat.render.verdicts import MEANINGS, SYMBOLS, MapOfSizes, verdict_list, verdict_map
from ktsat.verbs.survey.cases import Plan, extremes, symmetries_of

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

_TABLE_UP_TO = 60  # Cases, beside a map. Undecided ones may take as many rows again.
_LIST_UP_TO = 500  # Cases, where there is no map.
_MAP_UP_TO = 40_000  # Cases.
_LARGEST_MAP = 100 * _MAP_UP_TO  # Cells. A map of sizes has gaps where sizes were skipped.
_MOST_DEPTHS = 30  # Boxes get a map for each number of layers, up to so many.

_UNDECIDED = "undecided"
_TALLY_WORDS: dict[str, str] = {Status.FOUND: "with a tour", Status.UNKNOWN: _UNDECIDED}
_FROM_THE_FILE = claim(ClaimKind.WHOLE_SURVEY, False, "what the file held already, which check verifies")


@dataclass(frozen=True, kw_only=True, repr=False)
class Survey(Result):
    """The status is "settled" if every case is. `tally` counts the cases by their status.

    `table` has the name and outcome of the first cases. `problem` is only the ground that the map is drawn on.
    """

    _WHOSE_WORD: ClassVar[str] = ""

    tally: dict[str, int]
    table: tuple[tuple[str, str], ...]
    # Those of its cases. A copy with any change loses them, and is left with its bare word.
    _of_cases: tuple[Claim, ...] | None = field(default=None, init=False, compare=False)

    def _claims(self, is_checked: bool) -> tuple[Claim, ...]:
        return super()._claims(is_checked) if self._of_cases is None else self._of_cases

    def __repr__(self) -> str:
        return f"<Survey: {self.headline}>"

    @property
    def headline(self) -> str:
        parts = [f"{cases:,} {_TALLY_WORDS.get(status, status)}" for status, cases in self.tally.items()]
        return f"{counted(sum(self.tally.values()), 'case')}: {', '.join(parts) or 'nothing to do'}."

    def _body(self, verbose: bool) -> Iterator[Passage]:
        widest = max((len(ascii(name)) for name, _ in self.table), default=0)
        unlisted = sum(self.tally.values()) - len(self.table)
        has_a_map = not all(figure.is_a_list for figure in self.figures)
        for name, outcome in self.table:
            # Part of a long table is no use beside the map, but a count, or what went wrong, always is.
            if not (has_a_map and unlisted) or outcome.startswith(_UNDECIDED) or outcome.isdigit():
                yield f"  {label(name):{widest}}{outcome}"
        if has_a_map:
            yield from self._diagrams()
        elif unlisted:
            yield f"  and {unlisted:,} more, which a .csv file lists"

    def _stored(self) -> dict[str, Any]:
        return {"summary": self.headline, "tally": self.tally, "table": self.table}


def columns_of(plan: Plan) -> tuple[str, ...]:
    """A survey of boxes has one more."""
    problems = [plan.board, *(board for _, board in plan.named)]
    boards = [problem.board for problem in problems if isinstance(problem, Problem)]
    has_a_box = any(isinstance(board, Board) and board.layers is not None for board in boards)
    if has_a_box or plan.layers or "layers" in plan.options:
        return (*COLUMNS, "layers")
    return COLUMNS


def csv_row(document: dict[str, Any], columns: tuple[str, ...] = COLUMNS) -> list[object]:
    """One case, in the order of the columns."""
    tag = document["survey"]
    cells = {"case": tag["case"], "name": tag["name"], "status": document["status"]}
    cells |= {key: document.get(key) for key in ("evidence", "count")}
    cells["reason"] = " ".join(str(document.get("reason") or "").splitlines())  # So that a case is one line.
    cells |= _board_cells(document.get("problem"))
    return [cells.get(column) for column in columns]


def _board_cells(problem: dict[str, Any] | None) -> dict[str, object]:
    if not problem:
        return {}
    if "nodes" in problem:
        return {"squares": len(problem["nodes"]), "closed": problem["closed"]}
    rows = problem["rows"]
    return {
        "layers": problem.get("layers"),
        "rows": len(rows) // problem.get("layers", 1),
        "cols": len(rows[0]),
        "squares": sum(row.count("#") for row in rows),
        "piece": Piece(problem["leaps"]).name,
        "closed": problem["closed"],
    }


class _Ground(NamedTuple):
    """What the map of one piece's cases is drawn on."""

    board: AnyBoard
    places: list[list[Name]]  # The squares that stand for each case.
    captions: list[str]  # One for each map. The cases of each follow those of the one before.
    kind: type[Figure] = Figure


class Report:
    """Gathers the documents of the cases, which may come in any order."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.tally = Counter[str]()
        self.table: dict[int, tuple[str, str]] = {}  # By the number of the case, as are the verdicts.
        self.verdicts: dict[int, bool | None] = {}
        self.claims = Tally()
        self._ground = _ground(plan)
        self._rows = _LIST_UP_TO if self._ground is None else _TABLE_UP_TO

    def add(self, document: dict[str, Any], is_fresh: bool) -> None:
        """A line that an earlier run wrote is not verified again."""
        if is_fresh:
            self.claims.add(
                claim(ClaimKind(each["kind"]), each["checked"]) for each in document.get("claims", ())
            )
        elif document["status"] != Status.UNKNOWN:
            self.claims.add([_FROM_THE_FILE])
        tag, status = document["survey"], document["status"]
        case = tag["case"]
        self.tally[status] += 1
        if case < self._rows or (status == Status.UNKNOWN and len(self.table) < 2 * self._rows):
            self.table[case] = (str(tag.get("name")), _outcome(document))
        if case < _MAP_UP_TO:
            self.verdicts[case] = _has_tour(document)

    def survey(self, stats: dict[str, Any]) -> Survey:
        ground = self._ground
        survey = Survey(
            problem=Problem(Board.rectangle(1, 1) if ground is None else ground.board),
            status=Status.UNKNOWN if self.tally[Status.UNKNOWN] else Status.SETTLED,
            tally=dict(sorted(self.tally.items())),
            table=tuple(row for _, row in sorted(self.table.items())),
            figures=(self._list(),) if ground is None else tuple(self._maps(ground)),
            stats=stats,
        )
        vars(survey)["_of_cases"] = self.claims.claims()
        return survey

    def _list(self) -> Figure:
        cases = [(name, self.verdicts.get(case)) for case, (name, _) in sorted(self.table.items())]
        verdicts = {verdict for _, verdict in cases}
        key = "; ".join(f"{symbol}: {MEANINGS[each]}" for each, symbol in SYMBOLS.items() if each in verdicts)
        part = f" Shown: {len(cases):,} of the cases." if len(cases) < self.tally.total() else ""
        return verdict_list(cases, f"{key}.{part}")

    def _maps(self, ground: _Ground) -> Iterator[Figure]:
        cases_a_piece = self.plan.total // len(self.plan.pieces)
        for number, piece in enumerate(self.plan.pieces):
            for sheet, caption in enumerate(ground.captions):
                yield self._map(ground, piece, caption, number * cases_a_piece + sheet * len(ground.places))

    def _map(self, ground: _Ground, piece: Piece | None, caption: str, first_case: int) -> Figure:
        squares: dict[bool | None, list[Name]] = defaultdict(list)
        for case, place in enumerate(ground.places, first_case):
            if case in self.verdicts:
                squares[self.verdicts[case]] += place
        if piece is not None:
            caption = f"The {piece}. {caption}"
        return verdict_map(squares, caption, ground.kind)


def _outcome(document: dict[str, Any]) -> str:
    if document.get("count"):
        return str(document["count"])
    if document["status"] == Status.UNKNOWN:
        return f"{_UNDECIDED}: {document.get('reason')}"
    return str(document["status"])


def _has_tour(document: dict[str, Any]) -> bool | None:
    if document["status"] == Status.UNKNOWN:
        return None
    return bool(document["status"] != Status.IMPOSSIBLE and document.get("count") != "0")


def _ground(plan: Plan) -> _Ground | None:
    """None unless the place of a case on a map would say which it is."""
    cases = min(_MAP_UP_TO, plan.total // len(plan.pieces))
    is_of_sizes = plan.rows and not plan.remove and cases == math.prod(map(len, plan.axes))
    if is_of_sizes and len(plan.layers) <= _MOST_DEPTHS:
        _, most_rows = extremes(plan.rows)
        _, most_cols = extremes(plan.cols)
        shape = (most_rows + 1, most_cols + 1)
        if math.prod(shape) <= _LARGEST_MAP:
            return _ground_of_sizes(plan, shape)
    if plan.board is not None and plan.remove == 1 and cases:
        return _ground_of_removals(plan.board, [case.removed[0] for case in islice(plan, cases)])
    return None


def _ground_of_sizes(plan: Plan, shape: tuple[int, int]) -> _Ground:
    cells = np.zeros(shape, dtype=bool)
    cells[np.ix_(plan.rows, plan.cols)] = True
    places = [[(rows, cols)] for rows in plan.rows for cols in plan.cols]
    caption = "Rows down, columns across."
    for_boxes = [f"{counted(layers, 'layer')}. {caption}" for layers in plan.layers]
    return _Ground(Board(cells), places, for_boxes or [caption], MapOfSizes)


def _ground_of_removals(problem: Problem, removed: list[Name]) -> _Ground:
    """A case also stands for its mirror images and rotations, as far as the question is the same for them."""
    graph = problem.graph
    nodes = graph.nodes_named(removed)
    images = np.column_stack([symmetry.image(nodes) for symmetry in symmetries_of(problem)])
    places = [list(graph.names(np.unique(alike))) for alike in images]
    return _Ground(problem.board, places, [f"The {graph.whole} without each {graph.noun}."])
