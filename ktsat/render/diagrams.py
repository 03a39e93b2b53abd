"""A figure as plain text: its caption, a grid of symbols or lists of nodes, and a legend."""

from __future__ import annotations

import json
import re
import textwrap
from collections import defaultdict
from collections.abc import Iterable, Iterator

from ktsat.core.figure import Figure
from ktsat.core.graph import DARK, LIGHT, MoveGraph, Name
from ktsat.core.leaper_graph import LeaperGraph
from ktsat.core.words import listed
from ktsat.render.bands import in_bands, layers_abreast
from ktsat.render.scene import axes_of, box_view_of, frame_of, squares_in, view_of

# In characters.
_NARROWEST_PROSE, _WIDEST_PROSE = 20, 100
_WIDEST_GRID = 200
_ROOM_FOR_ROW_NUMBERS = 10
_COLUMN_DIGITS = 2  # A column is headed by at least so many of its last digits.

_MOST_ROWS = 60
_FEWEST_COLS = 4
_MOST_LAYERS = 12
_LONGEST_LAYER_SIDE = 16
_MOST_LISTED = 12  # Marks in the legend, and moves of each kind.


def prose_length(width: float) -> int:
    """The most characters in a line of words, on a screen of this width."""
    return max(_NARROWEST_PROSE, int(min(width, _WIDEST_PROSE)) - 1)


def wrapped(text: str, width: float) -> str:
    """The text as whole lines that fit the screen."""
    length = prose_length(width)
    return "".join(textwrap.fill(line, length, break_on_hyphens=False) + "\n" for line in text.split("\n"))


def figure_text(figure: Figure, graph: MoveGraph, width: float) -> Iterator[str]:
    """Its lines. Of a board that is too large for the screen, they show the marked part."""
    if figure.caption:
        yield wrapped(figure.caption, width)
    note = ""
    if isinstance(graph, LeaperGraph):
        grids = _Grids(figure, graph, width)
        yield from grids.lines()
        legend, note = _legend(figure), grids.note
    else:
        legend = marked_nodes(figure, graph)
    for line in (*legend, *_move_lists(figure, graph)):
        yield wrapped(line, width)
    if note:
        yield wrapped(note, width)


class _Grids:
    """The grid of a flat board, or those of the layers of a box."""

    def __init__(self, figure: Figure, graph: LeaperGraph, width: float) -> None:
        self._graph = graph
        self._width = width
        self._shows_colours = figure.colours
        self._labels = _labels(figure)
        longest = max([1, *map(len, self._labels.values())])
        room = int(min(width, _WIDEST_GRID)) - _ROOM_FOR_ROW_NUMBERS
        most_cols = max(_FEWEST_COLS, room // (max(longest, _COLUMN_DIGITS) + 1))
        board, marked = graph.board, squares_in(figure)
        self._layers: list[int] = []
        if board.layers is None:
            frame = frame_of(figure, board)
            self._view = view_of(marked, frame, _MOST_ROWS, most_cols)
            self.note = self._view.note(frame)
        else:
            sides = _LONGEST_LAYER_SIDE, min(most_cols, _LONGEST_LAYER_SIDE)
            self._layers, self._view = box_view_of(marked, board, _MOST_LAYERS, *sides)
            self.note = self._view.note_on_layers(self._layers, board)
        self._cell_width = max(longest, min(_COLUMN_DIGITS, len(str(self._view.cols[-1]))))

    def lines(self) -> Iterable[str]:
        if not self._layers:
            return [line.rstrip() + "\n" for line in self._grid()]
        grids = [self._grid(layer) for layer in self._layers]
        abreast = layers_abreast(self._layers[-1], len(grids[0][0]), self._width)
        return in_bands(self._layers, grids, abreast)

    def _grid(self, *layer: int) -> list[str]:
        row_headings, col_headings = axes_of(self._graph, self._view)
        margin = max(map(len, row_headings))

        def line(heading: str, cells: list[str]) -> str:
            body = " ".join(cell.rjust(self._cell_width) for cell in cells)
            return f"{heading:>{margin}}  {body}"

        lines = [line("", [heading[-self._cell_width :] for heading in col_headings])]
        for row, heading in zip(self._view.rows, row_headings, strict=True):
            lines.append(line(heading, [self._symbol((*layer, row, col)) for col in self._view.cols]))
        return lines

    def _symbol(self, square: Name) -> str:
        if square in self._labels:
            return self._labels[square]
        if square not in self._graph.board:
            return ""
        if not self._shows_colours:
            return "_"
        return "L" if self._graph.colour(self._graph.node(square)) == LIGHT else "D"


def _labels(figure: Figure) -> dict[Name, str]:
    """A square's number, and then the symbol of each mark that it is in."""
    labels = {square: str(number) for square, number in figure.numbers}
    for mark in figure.marks:
        for square in mark.squares:
            labels[square] = labels.get(square, "") + mark.symbol
    return labels


def _legend(figure: Figure) -> Iterator[str]:
    if figure.colours:
        yield "L light, D dark"
    entries = [(figure.marks[place], last) for place, last in figure.legend().items()]
    yield from dict.fromkeys(
        f"{mark.symbol}  {mark.meaning}"
        if last == mark.symbol
        else f"{mark.symbol} to {last}  each {mark.meaning}"
        for mark, last in entries[:_MOST_LISTED]
    )


def _move_lists(figure: Figure, graph: MoveGraph) -> Iterator[str]:
    for kind, moves in ((figure.moves_are.capitalize(), figure.forced), ("Unused", figure.unused)):
        if moves:
            names = ("-".join(graph.labels([graph.node(end)]) for end in move) for move in moves)
            yield f"{kind} {graph.move_noun}s: {listed(names, most=_MOST_LISTED)}"


# A graph as text. It has no rows to print, so its tours and figures are lists of names


_BARE_WORD = re.compile(r"[\w.,()+-]+")
_WIDEST_LINE = 100  # Characters. One name may be wider.
_ARROW = " ->"
_MOST_NAMES = 60  # In one list of a figure.
_MOST_MARKS = 60


def names_in_full(graph: MoveGraph, quotes: bool) -> list[str]:
    """A text for each node that tells it from all others. With `quotes`, each is also one word.

    Where a label will not do, as it is cut short, the name stands as in a document.
    """
    names = [graph.name(node) for node in range(graph.span)]
    labels = [graph.label(name) for name in names]
    texts = []
    for name, label in zip(names, labels, strict=True):
        if label.endswith("..."):
            texts.append(_as_json(graph.stored(name)))
        elif quotes and not _BARE_WORD.fullmatch(label):
            texts.append(_as_json(label))
        else:
            texts.append(label)
    return texts


def _as_json(value: object) -> str:
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    return text if text.isprintable() else json.dumps(value, separators=(",", ":"))


def chained(words: Iterable[str], width: float) -> Iterator[str]:
    """Lines such as "a -> b -> c". They break only between words."""
    room = min(width, _WIDEST_LINE) - len(_ARROW)
    line = ""
    for word in words:
        longer = f"{line}{_ARROW} {word}" if line else word
        if line and len(longer) > room:
            yield f"{line}{_ARROW}\n"
            longer = word
        line = longer
    yield line + "\n"


def neighbour_lines(graph: MoveGraph) -> Iterator[str]:
    """A line for each node, such as "a: b c"."""
    words = names_in_full(graph, quotes=True)
    for node in graph.nodes().tolist():
        yield " ".join([words[node] + ":", *(words[other] for other in graph.neighbours(node))]) + "\n"


def marked_nodes(figure: Figure, graph: MoveGraph) -> Iterator[str]:
    """A line for each colour, mark and number, which names its nodes."""
    if figure.colours:
        nodes = graph.nodes()
        for word, colour in (("Light", LIGHT), ("Dark", DARK)):
            yield f"{word}: {_some_of(graph, nodes[graph.colour(nodes) == colour].tolist())}"
    for mark in figure.marks[:_MOST_MARKS]:
        yield f"{mark.symbol}  {mark.meaning}: {_some_of(graph, graph.nodes_named(mark.squares).tolist())}"
    if len(figure.marks) > _MOST_MARKS:
        yield f"Shown: {_MOST_MARKS} of the {len(figure.marks):,} groups."
    numbered: dict[int, list[int]] = defaultdict(list)
    for name, number in figure.numbers:
        numbered[number].append(graph.node(name))
    entries = [f"{number} on {_some_of(graph, numbered[number])}" for number in sorted(numbered)]
    if len(entries) > _MOST_NAMES:  # Of a path, the last steps matter most.
        entries[_MOST_NAMES // 2 : -_MOST_NAMES // 2] = ["..."]
    if entries:
        yield f"Numbers: {'; '.join(entries)}"


def _some_of(graph: MoveGraph, nodes: list[int]) -> str:
    names = [graph.labels([node]) for node in nodes[:_MOST_NAMES]]
    if len(nodes) > _MOST_NAMES:
        names.append(f"{len(nodes) - _MOST_NAMES:,} more")
    return listed(names, most=len(names)) or "none"
