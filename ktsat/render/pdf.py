"""Drawings as PDF, through ReportLab: one on a page of its own size, or many on the pages of a document."""

from __future__ import annotations

import io
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import FILL_NON_ZERO, Canvas

from ktsat.core.words import printable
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
    Polygon,
    Run,
    Shape,
)
from ktsat.render.lettering import Font, Lettering, as_actual_text
from ktsat.render.printing import POINTS_A_PIXEL, points_a_pixel

_LAST_COPYABLE = "\uffff"  # ReportLab draws later characters, but does not tell a reader which they are.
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
    scale = points_a_pixel(drawing)
    page = Page(drawing.width * scale, drawing.height * scale)
    if drawing.has_paper:
        paper = Drawing(drawing.width, drawing.height)
        paper.add(Boxes([(0, 0, drawing.width, drawing.height)], PAPER))
        page.place(paper, 0, 0, scale)
    page.place(drawing, 0, 0, scale)
    return pdf_of_pages([page], drawing.title)


def pdf_of_pages(pages: Iterable[Page], title: str = "") -> bytes:
    """The same pages always give the same bytes."""
    pages = list(pages)
    lettering = Lettering(placed.drawing for page in pages for placed in page.placed)
    fonts = {bold: _registered(lettering.font(bold)) for bold in (False, True)}
    data = io.BytesIO()
    canvas = Canvas(data, invariant=True, pageCompression=True, initialFontName=fonts[False])
    canvas.setTitle(printable(title))
    canvas.setCreator("ktsat")
    canvas.setAuthor("")
    canvas.setSubject("")
    painter = _Painter(canvas, lettering, fonts)
    for page in pages:
        canvas.setPageSize((page.width, page.height))
        canvas.setLineCap(_ROUND)
        canvas.setLineJoin(_ROUND)
        for drawing, left, top, scale in page.placed:
            for (x, y), shape in drawing.shapes:
                canvas.saveState()
                # A drawing's y runs down, and a page's runs up.
                canvas.transform(scale, 0, 0, -scale, left + x * scale, page.height - top - y * scale)
                painter.paint(shape)
                canvas.restoreState()
        canvas.showPage()
    canvas.save()
    return data.getvalue()


def _registered(font: Font) -> str:
    pdfmetrics.registerFont(TTFont(font.name, io.BytesIO(font.data)))
    return font.name


class _Painter:
    """Paints shapes on a canvas, in a drawing's own coordinates."""

    def __init__(self, canvas: Canvas, lettering: Lettering, fonts: dict[bool, str]) -> None:
        self.canvas = canvas
        self.lettering = lettering
        self.fonts = fonts

    def paint(self, shape: Shape) -> None:
        match shape:
            case Boxes():
                self._boxes(shape)
            case Lines():
                self._lines(shape)
            case Discs():
                self._discs(shape)
            case Polygon():
                self.canvas.setFillColor(shape.fill)
                self.canvas.addLiteral(f"{_through(shape.points)} f")
            case Labels():
                self._labels(shape)
            case Pixels():
                self._pixels(shape)

    def _boxes(self, shape: Boxes) -> None:
        if not shape.boxes:
            return
        path = self.canvas.beginPath()
        for box in shape.boxes:
            path.rect(*box)
        self.canvas.setFillColor(shape.fill)
        self.canvas.drawPath(path, stroke=False, fill=True, fillMode=FILL_NON_ZERO)

    def _lines(self, shape: Lines) -> None:
        if not shape.runs:
            return
        self.canvas.setStrokeColor(shape.colour)
        self.canvas.setLineWidth(shape.width)
        if shape.dashed:
            self.canvas.setDash([shape.dash_length])
        self.canvas.addLiteral("\n".join([*map(_through, shape.runs), "S"]))

    def _discs(self, shape: Discs) -> None:
        self.canvas.setFillColor(shape.fill)
        if shape.outline:
            self.canvas.setStrokeColor(shape.outline)
            self.canvas.setLineWidth(RIM_WIDTH)
        for x, y in shape.centres:
            self.canvas.circle(x, y, shape.radius, stroke=bool(shape.outline), fill=True)

    def _labels(self, shape: Labels) -> None:
        self.canvas.scale(1, -1)  # So that letters stand upright.
        self.canvas.setFillColor(shape.colour)
        self.canvas.setFont(self.fonts[shape.bold], shape.size)
        write = self.canvas.drawCentredString if shape.centred else self.canvas.drawString
        for (x, y), text in shape.texts:
            shown = self.lettering.shown(text)
            needs_spelling_out = any(each > _LAST_COPYABLE for each in shown)
            if needs_spelling_out:
                self.canvas.addLiteral(as_actual_text(shown))
            write(x, -y - BASELINE * shape.size, shown)
            if needs_spelling_out:
                self.canvas.addLiteral("EMC")

    def _pixels(self, shape: Pixels) -> None:
        left, top, width, height = shape.box
        self.canvas.scale(1, -1)
        self.canvas.drawImage(ImageReader(Image.fromarray(shape.colours)), left, -top - height, width, height)


def _through(run: Run) -> str:
    """PDF's operators for straight lines through these points. ReportLab's own paths are slow for a million."""
    if len(run) == 0:
        return ""
    operators = "%.2f %.2f m" + "\n%.2f %.2f l" * (len(run) - 1)
    return operators % tuple(np.ravel(run).tolist())
