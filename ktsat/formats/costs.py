"""A table of costs. Each row has two squares and a cost, below any headings.

a1,b3,5        "0,0","1,2",5        0,0,1,2,5        0,0:1,2,5        a1;b3;0,5
"""

from __future__ import annotations

import csv
import io
from decimal import Decimal, InvalidOperation
from typing import Any

from ktsat.core.costs import Costs
from ktsat.core.instance import Instance
from ktsat.core.leaper_graph import LeaperGraph
from ktsat.core.words import quoted
from ktsat.formats import files
from ktsat.formats.content import opened
from ktsat.formats.text import SAMPLE, tidy
from ktsat.runtime.errors import InputError

_HEADINGS = {"cost", "costs", "weight"}


def read_costs(path: files.PathLike, instance: Instance, encoding: str | None = None) -> Costs:
    graph = instance.graph
    with opened(path, encoding) as content:
        if content.text is None:
            raise InputError("costs are a table in text or a workbook, and this file is neither")
        axes = graph.board.cells.ndim if isinstance(graph, LeaperGraph) else 1
        return Costs.read(_triples(content.text, axes), graph, instance.avoided_moves)


def _triples(text: str, axes: int) -> list[tuple[str, str, Any]]:
    text = tidy(text) if axes > 1 else text.removeprefix("\ufeff")  # A graph's names stay as they are.
    delimiter = _delimiter(text.rstrip()[-SAMPLE:].rpartition("\n")[2], axes)
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
    triples: list[tuple[str, str, Any]] = []
    heading: list[str] = []
    marks: set[str] = set()
    try:
        for row in reader:
            cells = [cell.strip() for cell in _with_the_cost_last(row, heading) if cell.strip()]
            if not cells:
                continue
            ends, cost = _ends(cells[:-1], axes), _number(cells[-1])
            if cost is not None and ends is not None:
                triples.append((*ends, cost))
                marks |= {".", ","} & set(cells[-1])
            elif (
                cost is None
                and not triples
                and _HEADINGS.isdisjoint(heading)
                and not _begins_a_number(cells[-1])
            ):
                heading = [cell.strip().lower() for cell in row]
            elif cost is not None or not cells[0].startswith("#"):
                raise InputError(
                    f"line {reader.line_num}, {quoted(delimiter.join(row))}, should hold the two ends of a move and "
                    "then its cost, as in a1,b3,5"
                )
    except csv.Error as error:
        raise InputError(f"line {reader.line_num} is no CSV: {error}") from None
    if len(marks) > 1:
        raise InputError(
            "some costs have a point and some a comma, so one may part thousands: leave that out"
        )
    return triples


def _with_the_cost_last(row: list[str], heading: list[str]) -> list[str]:
    """If a heading names the costs' column, that may come first, or have notes after it."""
    column = next((index for index, word in enumerate(heading) if word in _HEADINGS), None)
    if column is None or len(row) != len(heading):
        return row
    return [*(row[:column] or row[1:]), row[column]]


def _begins_a_number(cell: str) -> bool:
    return cell.lstrip("+-.")[:1].isdigit()


def _delimiter(last_line: str, axes: int) -> str:
    """On a grid, a comma within a square does not make it the delimiter: 0,0 1,2 5."""
    has_bare_spaces = " " in last_line.replace(", ", ",").strip()
    marks = "\t;" if has_bare_spaces and axes > 1 else "\t;,"
    return next((mark for mark in marks if mark in last_line), " ")


def _ends(cells: list[str], axes: int) -> tuple[str, str] | None:
    if len(cells) == 2 * axes and axes > 1:
        return ",".join(cells[:axes]), ",".join(cells[axes:])
    if len(cells) != 2 or (axes > 1 and ":" in "".join(cells)):
        cells = ",".join(cells).split(":")
    return (cells[0], cells[1]) if len(cells) == 2 else None


def _number(cell: str) -> float | None:
    """A comma that is left within a cell can only be a decimal one, unless it parts thousands, which is refused."""
    whole, comma, rest = cell.partition(",")
    if comma and len(rest) == 3 and whole.lstrip("-") != "0":
        raise InputError(
            f"the comma in the cost {quoted(cell)} could part decimals or thousands: write it with a point"
        )
    try:
        return float(Decimal(cell.replace(",", ".")))
    except (InvalidOperation, ValueError):
        return None
