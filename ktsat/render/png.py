"""A drawing as PNG. Pillow does not smooth its lines, so this draws large and then reduces."""

from __future__ import annotations

import io
import math
from collections.abc import Iterator
from itertools import pairwise

import numpy as np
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
    Run,
    Shape,
)
from ktsat.render.lettering import Lettering
from ktsat.render.raster import raster_for


def as_png(drawing: Drawing) -> bytes:
    raster = raster_for(drawing)
    picture = Image.new("RGB", (raster.width * raster.oversize, raster.height * raster.oversize), PAPER)
    painter = _Painter(picture, raster.zoom, Lettering([drawing]))
    for offset, shape in drawing.shapes:
        painter.paint(shape, offset)
    data = io.BytesIO()
    picture.reduce(raster.oversize).save(data, "png", compress_level=raster.compression, dpi=raster.dpi)
    return data.getvalue()


class _Painter:
    """Paints shapes on a picture, at one zoom."""

    def __init__(self, picture: Image.Image, zoom: float, lettering: Lettering) -> None:
        self.picture = picture
        self.pen = ImageDraw.Draw(picture)
        self.offset: Point = (0, 0)
        self.zoom = zoom
        self.lettering = lettering
        self.font_files = {bold: lettering.font(bold).data for bold in (False, True)}

    def paint(self, shape: Shape, offset: Point) -> None:
        self.offset = offset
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
        width = max(1, self._zoomed(shape.width))
        for run in shape.runs:
            for stroke in _dashes(run, shape.dash_length) if shape.dashed else [run]:
                points = np.rint(np.add(stroke, self.offset) * self.zoom)
                self.pen.line(points.ravel().tolist(), shape.colour, width)

    def _discs(self, shape: Discs) -> None:
        radius = shape.radius
        for x, y in shape.centres:
            corners = self._at(x - radius, y - radius), self._at(x + radius, y + radius)
            self.pen.ellipse(corners, shape.fill, shape.outline, self._zoomed(RIM_WIDTH))

    def _labels(self, shape: Labels) -> None:
        file = io.BytesIO(self.font_files[shape.bold])
        font = ImageFont.truetype(
            file, max(1, self._zoomed(shape.size)), layout_engine=ImageFont.Layout.BASIC
        )
        anchor = "ms" if shape.centred else "ls"  # The middle, or the left end, of the baseline.
        for (x, y), text in shape.texts:
            shown = self.lettering.shown(text)
            self.pen.text(self._at(x, y + BASELINE * shape.size), shown, shape.colour, font, anchor)

    def _pixels(self, shape: Pixels) -> None:
        x, y, width, height = shape.box
        size = max(1, self._zoomed(width)), max(1, self._zoomed(height))
        stretched = Image.fromarray(shape.colours).resize(size, Image.Resampling.NEAREST)
        self.picture.paste(stretched, self._at(x, y))

    def _at(self, x: float, y: float) -> tuple[int, int]:
        return self._zoomed(x + self.offset[0]), self._zoomed(y + self.offset[1])

    def _zoomed(self, length: float) -> int:
        return round(length * self.zoom)


def _dashes(run: Run, length: float) -> Iterator[Run]:
    """Pillow has no dashed lines, so each dash is a line of its own."""
    for (x, y), (far_x, far_y) in pairwise(run):
        gaps = round(math.dist((x, y), (far_x, far_y)) / (2 * length))
        parts = 2 * gaps + 1  # A dash at either end.
        stops = [(x + (far_x - x) * i / parts, y + (far_y - y) * i / parts) for i in range(parts + 1)]
        yield from (stops[first : first + 2] for first in range(0, parts, 2))
