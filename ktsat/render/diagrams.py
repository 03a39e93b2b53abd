"""A figure as plain text: its caption, a grid of symbols, and a legend."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator

from ktsat.core.board import Square, file_of
from ktsat.core.figure import Figure, Move
from ktsat.core.graph import LIGHT
from ktsat.core.grid_graph import GridGraph
from ktsat.core.words import listed
from ktsat.render.scene import View, view_of

# In characters.
_NARROWEST_PROSE, _WIDEST_PROSE = 20, 100
_WIDEST_GRID = 200
_ROOM_FOR_ROW_NUMBERS = 10
_COLUMN_DIGITS = 2  # A column is headed by at least so many of its last digits.

_MOST_ROWS = 60
_FEWEST_COLS = 4
_MOST_LISTED = 12  # Marks in the legend, and moves of each kind.


def wrapped(text: str, width: float) -> str:
    """The text as whole lines that fit the screen."""
    length = max(_NARROWEST_PROSE, int(min(width, _WIDEST_PROSE)) - 1)
    return "".join(textwrap.fill(line, length, break_on_hyphens=False) + "\n" for line in text.split("\n"))


def figure_text(figure: Figure, graph: GridGraph, width: float) -> Iterator[str]:
    """Its lines. Of a board that is too large for the screen, they show the marked part."""
    board = graph.board
    labels = _labels(figure)
    longest = max([1, *map(len, labels.values())])
    room = int(min(width, _WIDEST_GRID)) - _ROOM_FOR_ROW_NUMBERS
    most_cols = max(_FEWEST_COLS, room // (max(longest, _COLUMN_DIGITS) + 1))
    view = view_of(figure, board, _MOST_ROWS, most_cols)
    cell_width = max(longest, min(_COLUMN_DIGITS, len(str(view.cols[-1]))))

    if figure.caption:
        yield wrapped(figure.caption, width)
    yield from _grid(_unmarked(graph, view, figure.colours) | labels, graph, view, cell_width)
    for line in _legend(figure, graph):
        yield wrapped(line, width)
    if note := view.note(board):
        yield wrapped(note, width)


def _labels(figure: Figure) -> dict[Square, str]:
    """A square's number, and then the symbol of each mark that it is in."""
    labels = {square: str(number) for square, number in figure.numbers}
    for mark in figure.marks:
        for square in mark.squares:
            labels[square] = labels.get(square, "") + mark.symbol
    return labels


def _unmarked(graph: GridGraph, view: View, shows_colours: bool) -> dict[Square, str]:
    """What stands on each square in view, if it has no label."""
    squares = [(row, col) for row in view.rows for col in view.cols if (row, col) in graph.board]
    if not shows_colours:
        return dict.fromkeys(squares, "_")
    return {square: "L" if graph.colour(graph.node(square)) == LIGHT else "D" for square in squares}


def _grid(labels: dict[Square, str], graph: GridGraph, view: View, cell_width: int) -> Iterator[str]:
    row_headings, col_headings = _axes(graph, view)
    margin = max(map(len, row_headings))

    def line(heading: str, cells: list[str]) -> str:
        body = " ".join(cell.rjust(cell_width) for cell in cells)
        return f"{heading:>{margin}}  {body}".rstrip() + "\n"

    yield line("", [heading[-cell_width:] for heading in col_headings])
    for row, heading in zip(view.rows, row_headings, strict=True):
        yield line(heading, [labels.get((row, col), "") for col in view.cols])


def _axes(graph: GridGraph, view: View) -> tuple[list[str], list[str]]:
    """The headings of the rows and of the columns, which match the names in the words beside them."""
    if graph.chess_names:
        return [str(graph.rows - row) for row in view.rows], [file_of(col) for col in view.cols]
    return [str(row) for row in view.rows], [str(col) for col in view.cols]


def _legend(figure: Figure, graph: GridGraph) -> Iterator[str]:
    if figure.colours:
        yield "L light, D dark"
    yield from dict.fromkeys(f"{mark.symbol}  {mark.meaning}" for mark in figure.marks[:_MOST_LISTED])
    if figure.forced:
        yield f"{figure.moves_are.capitalize()} moves: {_move_names(figure.forced, graph)}"
    if figure.unused:
        yield f"Unused moves: {_move_names(figure.unused, graph)}"


def _move_names(moves: tuple[Move, ...], graph: GridGraph) -> str:
    return listed((f"({graph.label(a)})-({graph.label(b)})" for a, b in moves), most=_MOST_LISTED)
