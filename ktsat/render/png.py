"""A drawing as PNG. Pillow does not smooth its lines, so this draws large and then reduces."""

from __future__ import annotations

import contextlib
import io
import math
from collections.abc import Iterator
from functools import cache
from itertools import pairwise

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
from ktsat.render.raster import raster_for

# Faces with the widths of Helvetica, which the layout assumes.
_REGULAR_FACES = ("LiberationSans-Regular.ttf", "arial.ttf", "Arial.ttf")
_BOLD_FACES = ("LiberationSans-Bold.ttf", "arialbd.ttf", "Arial Bold.ttf")


def as_png(drawing: Drawing) -> bytes:
    raster = raster_for(drawing)
    picture = Image.new("RGB", (raster.width * raster.oversize, raster.height * raster.oversize), PAPER)
    for offset, shape in drawing.shapes:
        _Painter(picture, offset, raster.zoom).paint(shape)
    data = io.BytesIO()
    picture.reduce(raster.oversize).save(data, "png", compress_level=raster.compression, dpi=raster.dpi)
    return data.getvalue()


class _Painter:
    """Paints shapes on a picture, at one offset and zoom."""

    def __init__(self, picture: Image.Image, offset: Point, zoom: float) -> None:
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
                self.pen.line(
                    (self._at(*tail), self._at(*head)), shape.colour, max(1, self._zoomed(shape.width))
                )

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
        size = max(1, self._zoomed(width)), max(1, self._zoomed(height))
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
