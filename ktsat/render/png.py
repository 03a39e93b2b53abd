"""A drawing as PNG. Pillow does not smooth its lines, so this draws large and then reduces."""

from __future__ import annotations

import contextlib
import io
import math
from functools import cache
from itertools import pairwise
from typing import Any

from PIL import Image, ImageDraw, ImageFont

from ktsat.render.drawing import PAPER, Boxes, Discs, Drawing, Labels, Lines, Pixels, Point, Polygon, Shape

# Faces with the widths of Helvetica, which the layout assumes, as regular and bold.
_FACES = (
    ("LiberationSans-Regular.ttf", "LiberationSans-Bold.ttf"),
    ("arial.ttf", "arialbd.ttf"),
    ("Arial.ttf", "Arial Bold.ttf"),
)


def as_png(drawing: Drawing) -> bytes:
    area = drawing.width * drawing.height
    coarse = any(isinstance(shape, Pixels) for _, shape in drawing.shapes)
    zoom, reduction = (1, 1) if coarse else (4, 2) if area < 2e6 else (2, 2)
    picture = Image.new("RGB", (round(drawing.width) * zoom, round(drawing.height) * zoom), PAPER)
    for offset, shape in drawing.shapes:
        _paint(picture, shape, offset, zoom)
    data = io.BytesIO()
    picture.reduce(reduction).save(data, "png", compress_level=3 if coarse else 6)
    return data.getvalue()


@cache
def _font(size: int, bold: bool) -> Any:
    for face in _FACES:
        with contextlib.suppress(OSError):
            return ImageFont.truetype(face[bold], size)
    return ImageFont.load_default(size)


def _paint(picture: Image.Image, shape: Shape, offset: Point, zoom: int) -> None:
    pen = ImageDraw.Draw(picture)

    def at(x: float, y: float) -> tuple[int, int]:
        return round((x + offset[0]) * zoom), round((y + offset[1]) * zoom)

    if isinstance(shape, Boxes):
        for x, y, width, height in shape.boxes:
            pen.rectangle((at(x, y), at(x + width, y + height)), shape.fill)
    elif isinstance(shape, Lines):
        for run in shape.runs:
            for a, b in pairwise(run):
                parts = 1 + 2 * round(math.dist(a, b) / (4 * shape.width + 2)) if shape.dashed else 1
                stops = [
                    at(a[0] + (b[0] - a[0]) * i / parts, a[1] + (b[1] - a[1]) * i / parts)
                    for i in range(parts + 1)
                ]
                for dash in zip(stops[::2], stops[1::2], strict=True):
                    pen.line(dash, shape.colour, round(shape.width * zoom))
    elif isinstance(shape, Discs):
        for x, y in shape.centres:
            corners = at(x - shape.radius, y - shape.radius), at(x + shape.radius, y + shape.radius)
            pen.ellipse(corners, shape.fill, shape.outline, round(0.7 * zoom))
    elif isinstance(shape, Polygon):
        pen.polygon([at(*point) for point in shape.points], shape.fill)
    elif isinstance(shape, Labels):
        font = _font(max(1, round(shape.size * zoom)), shape.bold)
        for (x, y), text in shape.texts:
            pen.text(at(x, y + 0.35 * shape.size), text, shape.colour, font, "ms" if shape.centred else "ls")
    else:
        x, y, width, height = shape.box
        size = round(width * zoom), round(height * zoom)
        picture.paste(Image.fromarray(shape.colours).resize(size, Image.Resampling.NEAREST), at(x, y))
