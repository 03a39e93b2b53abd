"""A drawing as PNG. Pillow does not smooth its lines, so this draws large and then reduces."""

from __future__ import annotations

import contextlib
import io
import math
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFont

from ktsat.render.drawing import (
    BASELINE,
    PAPER,
    RIM_WIDTH,
    Boxes,
    Discs,
    Drawing,
    Labels,
    Lines,
    Pixels,
    Point,
    Polygon,
    Shape,
)

# Faces with the widths of Helvetica, which the layout assumes.
_REGULAR_FACES = ("LiberationSans-Regular.ttf", "arial.ttf", "Arial.ttf")
_BOLD_FACES = ("LiberationSans-Bold.ttf", "arialbd.ttf", "Arial Bold.ttf")


class _Quality(NamedTuple):
    zoom: int  # It is drawn so many times too large,
    reduction: int  # and then made so many times smaller.
    compression: int  # zlib's level.


_FINE = _Quality(zoom=4, reduction=2, compression=6)
_SMOOTH = _Quality(zoom=2, reduction=2, compression=6)
_QUICK = _Quality(zoom=1, reduction=1, compression=3)
_FINE_BELOW = 2_000_000  # Pixels in the drawing.


def as_png(drawing: Drawing) -> bytes:
    quality = _quality_for(drawing)
    size = round(drawing.width) * quality.zoom, round(drawing.height) * quality.zoom
    picture = Image.new("RGB", size, PAPER)
    for offset, shape in drawing.shapes:
        _Painter(picture, offset, quality.zoom).paint(shape)
    data = io.BytesIO()
    picture.reduce(quality.reduction).save(data, "png", compress_level=quality.compression)
    return data.getvalue()


def _quality_for(drawing: Drawing) -> _Quality:
    if any(isinstance(shape, Pixels) for _, shape in drawing.shapes):
        return _QUICK  # Such a picture is large, and has no lines to smooth.
    if drawing.width * drawing.height < _FINE_BELOW:
        return _FINE
    return _SMOOTH


class _Painter:
    """Paints shapes on a picture, at one offset and zoom."""

    def __init__(self, picture: Image.Image, offset: Point, zoom: int) -> None:
        self.picture = picture
        self.pen = ImageDraw.Draw(picture)
        self.offset = offset
        self.zoom = zoom

    def paint(self, shape: Shape) -> None:
        match shape:
            case Boxes():
                self._boxes(shape)
            case Lines():
                self._lines(shape)
            case Discs():
                self._discs(shape)
            case Polygon():
                self.pen.polygon([self._at(x, y) for x, y in shape.points], shape.fill)
            case Labels():
                self._labels(shape)
            case Pixels():
                self._pixels(shape)

    def _boxes(self, shape: Boxes) -> None:
        for x, y, width, height in shape.boxes:
            self.pen.rectangle((self._at(x, y), self._at(x + width, y + height)), shape.fill)

    def _lines(self, shape: Lines) -> None:
        for run in shape.runs:
            for tail, head in _strokes(run, shape):
                self.pen.line((self._at(*tail), self._at(*head)), shape.colour, self._zoomed(shape.width))

    def _discs(self, shape: Discs) -> None:
        radius = shape.radius
        for x, y in shape.centres:
            corners = self._at(x - radius, y - radius), self._at(x + radius, y + radius)
            self.pen.ellipse(corners, shape.fill, shape.outline, self._zoomed(RIM_WIDTH))

    def _labels(self, shape: Labels) -> None:
        font = _font(max(1, self._zoomed(shape.size)), shape.bold)
        anchor = "ms" if shape.centred else "ls"  # The middle, or the left end, of the baseline.
        for (x, y), text in shape.texts:
            self.pen.text(self._at(x, y + BASELINE * shape.size), text, shape.colour, font, anchor)

    def _pixels(self, shape: Pixels) -> None:
        x, y, width, height = shape.box
        size = self._zoomed(width), self._zoomed(height)
        stretched = Image.fromarray(shape.colours).resize(size, Image.Resampling.NEAREST)
        self.picture.paste(stretched, self._at(x, y))

    def _at(self, x: float, y: float) -> tuple[int, int]:
        return self._zoomed(x + self.offset[0]), self._zoomed(y + self.offset[1])

    def _zoomed(self, length: float) -> int:
        return round(length * self.zoom)


def _strokes(run: list[Point], shape: Lines) -> Iterator[tuple[Point, Point]]:
    """The straight pieces of a run. Pillow has no dashes, so each dash is a piece."""
    for (x, y), (far_x, far_y) in pairwise(run):
        gaps = 0
        if shape.dashed:
            gaps = round(math.dist((x, y), (far_x, far_y)) / (2 * shape.dash_length))
        parts = 2 * gaps + 1  # A dash at either end.
        stops = [(x + (far_x - x) * i / parts, y + (far_y - y) * i / parts) for i in range(parts + 1)]
        yield from zip(stops[::2], stops[1::2], strict=True)


@cache
def _font(size: int, bold: bool) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    faces = _BOLD_FACES if bold else _REGULAR_FACES
    for face in faces:
        with contextlib.suppress(OSError):
            return ImageFont.truetype(face, size)
    return ImageFont.load_default(size)
