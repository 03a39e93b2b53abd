"""A drawing on one of matplotlib's renderers: that of a PNG, of a PDF, or of the user's own figure.

Each shape is one call of the renderer. An artist for each would take many times as long, and its lines and
letters would not scale with the axes.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain

import numpy as np
from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Bbox

from ktsat.core.board import Array
from ktsat.render import fonts
from ktsat.render.drawing import (
    BASELINE,
    RIM_WIDTH,
    Boxes,
    Discs,
    Drawing,
    Labels,
    Lines,
    Pixels,
    Polygon,
    Run,
    rgb,
)

# DejaVu is wider than Helvetica, which the layout assumes. At these sizes, it takes the same room.
_SHRINK, _BOLD_SHRINK = 0.89, 0.83
_SMALLEST_TYPE = 1  # Points. matplotlib sets none smaller.
_POINTS_AT_ONCE = 20_000  # Agg runs out of room on a much longer path.
_UNIT_SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)])

Token = tuple[float, float, str]  # Where its baseline begins, and a number or a single letter.


class Painter:
    """Paints drawings, as far as they lie within `clip`."""

    def __init__(self, renderer: RendererBase, clip: Bbox) -> None:
        self._renderer = renderer
        self._clip = clip
        self._point = float(renderer.points_to_pixels(1))

    def paint(self, drawing: Drawing, transform: Affine2D) -> None:
        """`transform` leads from the drawing's pixels to those of the renderer."""
        self._zoom = float(np.sqrt(abs(np.linalg.det(transform.get_matrix()))))
        for offset, shape in drawing.shapes:
            self._transform = Affine2D(transform.get_matrix() @ Affine2D().translate(*offset).get_matrix())
            pen = self._pen()
            match shape:
                case Boxes() if shape.boxes:
                    pen.set_snap(True)  # Or the paper would show between two squares.
                    boxes = np.array(shape.boxes)[:, np.newaxis]
                    self._fill(pen, _copies(boxes[..., :2] + boxes[..., 2:] * _UNIT_SQUARE), shape.fill)
                case Polygon():
                    self._fill(pen, [Path(shape.points)], shape.fill)
                case Lines() if len(shape.runs):
                    self._lines(pen, shape)
                case Discs() if shape.centres:
                    self._discs(pen, shape)
                case Labels():
                    self._labels(pen, shape)
                case Pixels():
                    self._pixels(pen, shape)
            pen.restore()

    def _pen(self) -> GraphicsContextBase:
        pen = self._renderer.new_gc()
        pen.set_clip_rectangle(self._clip)
        pen.set_capstyle("round")
        pen.set_joinstyle("round")
        pen.set_snap(False)
        pen.set_linewidth(0)
        return pen

    def _in_points(self, length: float) -> float:
        return length * self._zoom / self._point

    def _fill(self, pen: GraphicsContextBase, paths: list[Path], colour: str | None) -> None:
        for path in paths:
            path.should_simplify = False  # That would cut the corners of a fine tour.
            self._renderer.draw_path(pen, path, self._transform, None if colour is None else _rgba(colour))

    def _lines(self, pen: GraphicsContextBase, shape: Lines) -> None:
        pen.set_foreground(_rgba(shape.colour), isRGBA=True)
        pen.set_linewidth(self._in_points(shape.width))
        if shape.dashed:
            pen.set_dashes(0, [self._in_points(shape.dash_length)] * 2)
        self._fill(pen, self._in_pieces(_through(shape.runs)), None)

    def _in_pieces(self, line: Path) -> list[Path]:
        """Each begins where the last ends."""
        pieces = []
        for first in range(0, len(line), _POINTS_AT_ONCE):
            part = slice(first, first + _POINTS_AT_ONCE + 1)
            pieces.append(Path(line.vertices[part], np.r_[Path.MOVETO, line.codes[part][1:]]))
        return pieces

    def _discs(self, pen: GraphicsContextBase, shape: Discs) -> None:
        if shape.outline:
            pen.set_foreground(_rgba(shape.outline), isRGBA=True)
            pen.set_linewidth(self._in_points(RIM_WIDTH))
        circle = Path.unit_circle()
        points = np.array(shape.centres)[:, np.newaxis] + shape.radius * circle.vertices
        self._fill(pen, _copies(points, circle), shape.fill)

    def _labels(self, pen: GraphicsContextBase, shape: Labels) -> None:
        size = shape.size * (_BOLD_SHRINK if shape.bold else _SHRINK)
        pen.set_foreground(_rgba(shape.colour), isRGBA=True)
        tokens: list[Token] = []
        for (x, y), text in shape.texts:
            baseline = y + BASELINE * shape.size
            if text.isascii() and (text.isdigit() or (len(text) == 1 and text.isalpha())):
                # All digits are as wide.
                width = len(text) * fonts.glyph_of(text[0], shape.bold).width * size
                tokens.append((x - shape.centred * width / 2, baseline, text))
            elif text:
                self._words(pen, x, baseline, fonts.shown(text), size, shape.bold, shape.centred)
        if tokens:
            self._tokens(pen, tokens, size, shape)

    def _words(
        self,
        pen: GraphicsContextBase,
        x: float,
        y: float,
        text: str,
        size: float,
        bold: bool,
        centred: bool = False,
    ) -> None:
        renderer = self._renderer
        font = fonts.font_for(text, bold, max(_SMALLEST_TYPE, self._in_points(size)))
        x, y = self._transform.transform((x, y))
        if centred:
            x -= renderer.get_text_width_height_descent(text, font, ismath=False)[0] / 2
        if renderer.flipy():
            y = renderer.get_canvas_width_height()[1] - y
        renderer.draw_text(pen, x, y, text, font, 0)

    def _tokens(self, pen: GraphicsContextBase, tokens: list[Token], size: float, shape: Labels) -> None:
        """There may be 40,000, so all copies of a character are one path."""
        lengths = np.array([len(text) for _, _, text in tokens])
        characters = np.array(list("".join(text for _, _, text in tokens)))
        places = np.repeat([(x, y) for x, y, _ in tokens], lengths, axis=0).astype(float)
        digits_before = np.arange(len(characters)) - np.repeat(np.cumsum(lengths) - lengths, lengths)
        places[:, 0] += digits_before * fonts.glyph_of("0", shape.bold).width * size
        for character in np.unique(characters).tolist():
            outline = fonts.glyph_of(character, shape.bold).outline
            points = places[characters == character, np.newaxis] + outline.vertices * (size, -size)
            self._fill(pen, _copies(points, outline), shape.colour)

    def _pixels(self, pen: GraphicsContextBase, shape: Pixels) -> None:
        x, y, width, height = shape.box
        (left, top), (right, bottom) = self._transform.transform([(x, y), (x + width, y + height)])
        image = np.insert(shape.colours, 3, 255, axis=2)
        if self._renderer.option_scale_image():
            stretch = Affine2D().scale(right - left, top - bottom)
            self._renderer.draw_image(pen, left, bottom, image[::-1], stretch)
            return
        first_x, cols = _nearest(left, right, image.shape[1], self._clip.x0, self._clip.x1)
        first_y, rows = _nearest(top, bottom, image.shape[0], self._clip.y0, self._clip.y1)
        stretched = image.view(np.uint32)[..., 0][rows].take(cols, axis=1)
        if stretched.size:
            self._renderer.draw_image(pen, first_x, first_y, stretched[..., np.newaxis].view(np.uint8))


def _rgba(colour: str) -> tuple[float, float, float, float]:
    red, green, blue = rgb(colour)
    return red / 255, green / 255, blue / 255, 1


def _through(runs: Sequence[Run]) -> Path:
    runs = [run for run in runs if len(run)]
    is_long = isinstance(runs[0], np.ndarray)
    points = np.concatenate(runs) if is_long else np.fromiter(chain.from_iterable(chain(*runs)), float)
    lengths = np.array([len(run) for run in runs])
    codes = np.full(lengths.sum(), Path.LINETO)
    codes[np.cumsum(lengths) - lengths] = Path.MOVETO
    return Path(points.reshape(-1, 2), codes)


def _copies(points: Array, like: Path | None = None) -> list[Path]:
    """Paths that hold an outline for each row of points. Its curves are like those of a path, or else straight."""
    each = points.shape[1]
    codes = [Path.MOVETO, *[Path.LINETO] * (each - 2), Path.CLOSEPOLY] if like is None else like.codes
    at_once = _POINTS_AT_ONCE // each
    parts = (points[first : first + at_once] for first in range(0, len(points), at_once))
    return [Path(part.reshape(-1, 2), np.tile(codes, len(part))) for part in parts]


def _nearest(beginning: float, end: float, count: int, least: float, most: float) -> tuple[int, Array]:
    """Of the renderer's pixels that an image covers along one axis: the first, and which of its own each shows."""
    pixels = np.arange(round(max(least, min(beginning, end))), round(min(most, max(beginning, end))))
    shown = np.clip((pixels + 0.5 - beginning) / (end - beginning) * count, 0, count - 1).astype(int)
    return int(pixels[0]) if len(pixels) else 0, shown
