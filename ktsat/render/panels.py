"""One board with what lies on it: as shapes where the squares are large enough, and else as pixels."""

from __future__ import annotations

import math
from collections import defaultdict

import numpy as np

from ktsat.core.board import Array, Square
from ktsat.core.figure import Figure, Move
from ktsat.core.geometry import vectors
from ktsat.core.legacy import moves_of
from ktsat.core.problem import Problem
from ktsat.render import drawing as d
from ktsat.render.drawing import Box, Boxes, Discs, Drawing, Labels, Lines, Pixels, Point, Polygon
from ktsat.render.scene import View

_BANDS = 32  # A tour's line has so many colours.
NUMBERS_FROM = 24  # Pixels a square.


class Panel:
    def __init__(self, problem: Problem, view: View, cell: float) -> None:
        self.problem, self.view, self.cell = problem, view, cell
        self.axes = 10 + 6.5 * len(str(view.rows[-1])), 18
        self.drawing = Drawing(
            self.axes[0] + cell * len(view.cols) + 1, self.axes[1] + cell * len(view.rows) + 1
        )

    def centre(self, square: tuple[float, float]) -> Point:
        row, col = square[0] - self.view.rows[0], square[1] - self.view.cols[0]
        return self.axes[0] + (col + 0.5) * self.cell, self.axes[1] + (row + 0.5) * self.cell

    def box(self, square: Square) -> Box:
        x, y = self.centre(square)
        return x - self.cell / 2, y - self.cell / 2, self.cell, self.cell

    def board(self, strong_colours: bool) -> None:
        view, board, add = self.view, self.problem.board, self.drawing.add
        squares = [(row, col) for row in view.rows for col in view.cols if (row, col) in board]
        for colour, fill in enumerate((d.LIGHT, d.DEEP if strong_colours else d.DARK)):
            add(Boxes([self.box(square) for square in squares if sum(square) % 2 == colour], fill))
        every = 1 if self.cell >= 9 * len(str(view.cols[-1])) + 4 else 5 if self.cell >= 7 else 10
        texts = [((self.centre((0, col))[0], 8.0), str(col)) for col in view.cols if col % every == 0]
        texts += [
            ((self.axes[0] / 2 - 1, self.centre((row, 0))[1]), str(row))
            for row in view.rows
            if row % every == 0
        ]
        add(Labels(texts, 10, d.FAINT))

    def outline(self) -> None:
        board, wrap = self.problem.board, self.problem.wrap
        sides: dict[bool, list[list[Point]]] = {False: [], True: []}
        for row, col in (
            (row, col) for row in self.view.rows for col in self.view.cols if (row, col) in board
        ):
            for down, right in ((0, 1), (1, 0), (0, -1), (-1, 0)):
                if (row + down, col + right) not in board:
                    seam = bool(wrap and not 0 <= col + right < board.cols) or (
                        wrap == "torus" and not 0 <= row + down < board.rows
                    )
                    sides[seam].append(
                        [
                            self.centre((row + (down + way * right) / 2, col + (right + way * down) / 2))
                            for way in (1, -1)
                        ]
                    )
        self.drawing.add(Lines(sides[False], d.EDGE, 1), Lines(sides[True], d.FAINT, 1, dashed=True))

    def fills(self, figure: Figure) -> None:
        """A square in several marks is striped with them all."""
        fills: dict[Square, list[str]] = defaultdict(list)
        for mark, colour in zip(figure.marks, d.mark_colours(figure), strict=True):
            for square in filter(self.view.__contains__, mark.squares):
                fills[square].append(colour)
        boxes: dict[str, list[Box]] = defaultdict(list)
        inset = self.cell / (5 if figure.colours else 28)  # Where colours matter, they must show.
        for square, colours in fills.items():
            left, top, side, _ = self.box(square)
            stripe = (side - 2 * inset) / len(colours)
            for index, colour in enumerate(colours):
                boxes[colour].append((left + inset + index * stripe, top + inset, stripe, side - 2 * inset))
        self.drawing.add(*(Boxes(each, colour) for colour, each in boxes.items()))

    def moves(self, figure: Figure) -> None:
        for moves, colour, dashed in ((figure.forced, d.INK, False), (figure.unused, d.ALERT, True)):
            shown: list[Move] = [move for move in moves if move[0] in self.view or move[1] in self.view]
            cells = np.array(shown, dtype=np.int64).reshape(-1, 2, 2) @ np.array([self.problem.board.cols, 1])
            runs = [run for pieces in self._pieces(cells[:, 0], cells[:, 1], 0.22) for run in pieces]
            self.drawing.add(Lines(runs, colour, max(1.2, self.cell / 20), dashed))

    def symbols(self, figure: Figure, beside_a_path: Array | None) -> None:
        cell, numbers = self.cell, dict(figure.numbers)
        taken = set() if beside_a_path is None else set(beside_a_path.tolist())
        symbols: dict[Square, str] = defaultdict(str)
        inks: dict[Square, str] = defaultdict(lambda: d.INK)
        for mark, colour in zip(figure.marks, d.mark_colours(figure), strict=True):
            for square in filter(self.view.__contains__, mark.squares):
                symbols[square] += mark.symbol
                inks[square] = d.ink_on(colour)
        groups: dict[tuple[float, str], list[tuple[Point, str]]] = defaultdict(list)
        for square, text in symbols.items() if cell >= 12 else ():
            x, y = self.centre(square)
            if numbers:
                groups[cell / 4.4, inks[square]].append(((x, y + 0.33 * cell), text[:5]))
            elif square[0] * self.problem.board.cols + square[1] not in taken:
                groups[cell / 2.4, inks[square]].append(((x, y), "•" if text == "*" else text[:3]))
        for square, number in numbers.items():
            if square in self.view:
                size = cell / max(2.3, 0.7 * len(str(number)))
                groups[size, inks[square]].append((self.centre(square), str(number)))
        self.drawing.add(*(Labels(texts, size, ink, bold=True) for (size, ink), texts in groups.items()))

    def path(self, cells: Array, closed: bool, plain: bool) -> None:
        cell, add = self.cell, self.drawing.add
        pieces = self._pieces(*moves_of(self.problem.replace(closed=closed, end=None), cells))
        bands: dict[int, list[list[Point]]] = defaultdict(list)
        for index, runs in enumerate(pieces):
            band = bands[0 if plain else index * _BANDS // len(pieces)]
            for run in runs:
                if band and math.dist(band[-1][-1], run[0]) < 0.01:
                    band[-1].append(run[1])
                else:
                    band.append(list(run))
        width = max(1.1, cell / 18)
        add(
            *(
                Lines(runs, d.INK if plain else d.ramp_colour(d.LINE_RAMP * band / _BANDS), width)
                for band, runs in bands.items()
            )
        )
        centres = [self.centre(divmod(each, self.problem.board.cols)) for each in cells.tolist()]
        numbered = cell >= NUMBERS_FROM + 5 * max(0, len(str(len(cells))) - 2)
        radius = cell * (0.27 if len(cells) < 100 else 0.33) if numbered else max(3.5, cell * 0.3)
        for runs, colour in zip(pieces[:1] + pieces[1:][-1:], (0, d.LINE_RAMP), strict=False):
            add(*(self._arrow(run, d.INK if plain else d.ramp_colour(colour)) for run in runs[:1]))
        if numbered:
            add(Discs(centres[1:-1], radius, d.PAPER, d.EDGE))
        x, y = centres[-1]
        add(
            Boxes([(x - radius, y - radius, 2 * radius, 2 * radius)], d.ALERT),
            Discs(centres[:1], radius * 1.1, d.BLUE),
        )
        if numbered:
            texts, size = [(centre, str(step)) for step, centre in enumerate(centres, 1)], cell * 0.28
            add(Labels(texts[1:-1], size), Labels([texts[0], texts[-1]], size, d.PAPER, bold=True))

    def _arrow(self, run: list[Point], colour: str) -> Polygon:
        (x, y), (far_x, far_y) = run
        scale = max(4.0, self.cell * 0.17) / math.dist(*run)
        dx, dy, x, y = (far_x - x) * scale, (far_y - y) * scale, (x + far_x) / 2, (y + far_y) / 2
        return Polygon(
            [
                (x + dx, y + dy),
                (x - 0.6 * (dx + dy), y + 0.6 * (dx - dy)),
                (x + 0.6 * (dy - dx), y - 0.6 * (dx + dy)),
            ],
            colour,
        )

    def _pieces(self, tails: Array, heads: Array, trim: float = 0) -> list[list[list[Point]]]:
        """What shows of each move. One that wraps leaves by one edge, and comes in by the other."""
        cols, moves = self.problem.board.cols, []
        for tail, head, leap in zip(
            tails.tolist(), heads.tolist(), vectors(self.problem.graph, tails, heads).tolist(), strict=True
        ):
            origins = dict.fromkeys((divmod(tail, cols), (head // cols - leap[0], head % cols - leap[1])))
            runs = []
            for origin in origins:
                first = trim / math.hypot(*leap)
                last = 1 - first
                for at, way, span in zip(origin, leap, (self.view.rows, self.view.cols), strict=True):
                    low, high = sorted(
                        (edge - at) / (way or 1e-9) for edge in (span[0] - 0.5, span[-1] + 0.5)
                    )
                    first, last = max(first, low), min(last, high)
                if first < last:
                    runs.append(
                        [
                            self.centre((origin[0] + t * leap[0], origin[1] + t * leap[1]))
                            for t in (first, last)
                        ]
                    )
            moves.append(runs)
        return moves


def pixel_panel(problem: Problem, figure: Figure, cells: Array | None, longest: int) -> Drawing:
    """Each square is coloured by its step. A board past `longest` shows every so many squares."""
    board = problem.board
    marks = d.mark_colours(figure)[:20]
    palette = [
        np.frombuffer(bytes.fromhex(each[1:]), np.uint8)
        for each in (d.PAPER, d.DARK, *(d.ALERT if each == d.SPECIAL["x"] else each for each in marks))
    ]
    codes = board.cells.astype(np.uint8)
    shades = 256 - len(palette)
    if cells is not None:
        for first in range(0, len(cells), 1 << 20):
            part = cells[first : first + (1 << 20)]
            codes.flat[part] = len(palette) + np.arange(first, first + len(part)) * shades // len(cells)
    for code, mark in enumerate(figure.marks[:20], 2):
        if mark.squares:
            codes[tuple(np.array(mark.squares).T)] = code
    down, right = (-(-size // longest) for size in codes.shape)
    if min(codes.shape) > 24 * max(down, right):  # Only a thin strip is drawn out of proportion.
        down = right = max(down, right)
    codes = codes[::down, ::right]
    zoom = max(1, min(longest, 1000) // max(codes.shape))
    height, width = (max(24, size * zoom) for size in codes.shape)
    drawing = Drawing(width, height)
    drawing.add(
        Pixels((0, 0, width, height), np.concatenate([palette, d.ramp(np.linspace(0, 1, shades))])[codes])
    )
    return drawing
