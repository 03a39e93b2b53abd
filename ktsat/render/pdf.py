"""Drawings as PDF, through ReportLab: one on a page of its own size, or many on the pages of a document."""

from __future__ import annotations

import io
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import FILL_NON_ZERO, Canvas
from reportlab.pdfgen.pathobject import PDFPathObject

from ktsat.render.drawing import (
    BASELINE,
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
    printable,
)

POINTS_AN_INCH = 72
POINTS_A_PIXEL = 0.75  # As in a browser, which has 96 pixels to the inch.
_ROUND = 1  # PDF's number for round caps, and for round joins.


class _Placed(NamedTuple):
    drawing: Drawing
    left: float
    top: float
    scale: float


@dataclass
class Page:
    """Its lengths are in points, from its top left corner."""

    width: float
    height: float
    placed: list[_Placed] = field(default_factory=list)

    def place(self, drawing: Drawing, left: float, top: float, scale: float = POINTS_A_PIXEL) -> None:
        """Put a drawing's top left corner here. Each of its pixels takes `scale` points."""
        self.placed.append(_Placed(drawing, left, top, scale))


def as_pdf(drawing: Drawing) -> bytes:
    """One page, of the drawing's own size."""
    scale = POINTS_A_PIXEL
    inches = getattr(drawing, "inches", None)
    if inches is not None:
        scale = inches * POINTS_AN_INCH / drawing.width
    page = Page(drawing.width * scale, drawing.height * scale)
    page.place(drawing, 0, 0, scale)
    return pdf_of_pages([page], drawing.title)


def pdf_of_pages(pages: Iterable[Page], title: str = "") -> bytes:
    """The same pages always give the same bytes."""
    data = io.BytesIO()
    canvas = Canvas(data, invariant=True, pageCompression=True)
    canvas.setTitle(printable(title))
    for page in pages:
        canvas.setPageSize((page.width, page.height))
        canvas.setLineCap(_ROUND)
        canvas.setLineJoin(_ROUND)
        for drawing, left, top, scale in page.placed:
            for (x, y), shape in drawing.shapes:
                canvas.saveState()
                # A drawing's y runs down, and a page's runs up.
                canvas.transform(scale, 0, 0, -scale, left + x * scale, page.height - top - y * scale)
                _paint(canvas, shape)
                canvas.restoreState()
        canvas.showPage()
    canvas.save()
    return data.getvalue()


def _paint(canvas: Canvas, shape: Shape) -> None:
    match shape:
        case Boxes():
            _boxes(canvas, shape)
        case Lines():
            _lines(canvas, shape)
        case Discs():
            _discs(canvas, shape)
        case Polygon():
            canvas.setFillColor(shape.fill)
            canvas.drawPath(_through(canvas, [shape.points]), stroke=False, fill=True)
        case Labels():
            _labels(canvas, shape)
        case Pixels():
            _pixels(canvas, shape)


def _boxes(canvas: Canvas, shape: Boxes) -> None:
    path = canvas.beginPath()
    for box in shape.boxes:
        path.rect(*box)
    canvas.setFillColor(shape.fill)
    canvas.drawPath(path, stroke=False, fill=True, fillMode=FILL_NON_ZERO)


def _lines(canvas: Canvas, shape: Lines) -> None:
    canvas.setStrokeColor(shape.colour)
    canvas.setLineWidth(shape.width)
    if shape.dashed:
        canvas.setDash([shape.dash_length])
    canvas.drawPath(_through(canvas, shape.runs))


def _through(canvas: Canvas, runs: list[list[Point]]) -> PDFPathObject:
    path = canvas.beginPath()
    for first, *others in runs:
        path.moveTo(*first)
        for point in others:
            path.lineTo(*point)
    return path


def _discs(canvas: Canvas, shape: Discs) -> None:
    canvas.setFillColor(shape.fill)
    if shape.outline:
        canvas.setStrokeColor(shape.outline)
        canvas.setLineWidth(RIM_WIDTH)
    for x, y in shape.centres:
        canvas.circle(x, y, shape.radius, stroke=bool(shape.outline), fill=True)


def _labels(canvas: Canvas, shape: Labels) -> None:
    canvas.scale(1, -1)  # So that letters stand upright.
    canvas.setFillColor(shape.colour)
    canvas.setFont("Helvetica-Bold" if shape.bold else "Helvetica", shape.size)
    write = canvas.drawCentredString if shape.centred else canvas.drawString
    for (x, y), text in shape.texts:
        write(x, -y - BASELINE * shape.size, printable(text))


def _pixels(canvas: Canvas, shape: Pixels) -> None:
    left, top, width, height = shape.box
    canvas.scale(1, -1)
    canvas.drawImage(ImageReader(Image.fromarray(shape.colours)), left, -top - height, width, height)
