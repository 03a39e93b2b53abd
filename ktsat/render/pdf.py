"""Drawings as PDF: one on a page of its own size, or many on the pages of a document."""

from __future__ import annotations

import io
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from matplotlib import rc_context
from matplotlib.backend_bases import GraphicsContextBase
from matplotlib.backends.backend_pdf import PdfFile, RendererPdf
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Bbox

from ktsat.core.words import printable
from ktsat.render import fonts
from ktsat.render.drawing import PAPER, POINTS_A_PIXEL, POINTS_AN_INCH, Boxes, Drawing, Labels, points_a_pixel
from ktsat.render.painting import Painter, Token

# Type 3 takes the outlines of any font, and is embedded in a twentieth of the time.
_SETTINGS = {"pdf.fonttype": 3, "pdf.use14corefonts": False, "pdf.inheritcolor": False, "pdf.compression": 6}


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


def pdf_of_pages(pages: Sequence[Page], title: str = "") -> bytes:
    """The same pages always give the same bytes."""
    fonts.warn_of_missing_letters(placed.drawing for page in pages for placed in page.placed)
    data = io.BytesIO()
    with rc_context(_SETTINGS):
        file = PdfFile(data, metadata={"Title": printable(title), "Creator": "ktsat", "CreationDate": None})
        for page in pages:
            inches = page.width / POINTS_AN_INCH, page.height / POINTS_AN_INCH
            file.newPage(*inches)
            renderer = RendererPdf(file, POINTS_AN_INCH, *inches[::-1])
            painter = _PdfPainter(renderer, Bbox.from_bounds(0, 0, page.width, page.height))
            for drawing, left, top, scale in page.placed:
                # A drawing's y runs down, and a page's runs up.
                painter.paint(drawing, Affine2D().scale(scale, -scale).translate(left, page.height - top))
            renderer.finalize()
        file.finalize()
    return data.getvalue()


class _PdfPainter(Painter):
    """A line stays whole, for a plotter, and numbers stay text."""

    _renderer: RendererPdf

    def __init__(self, renderer: RendererPdf, clip: Bbox) -> None:
        super().__init__(renderer, clip)
        self._embedded: dict[bool, set[str]] = {
            False: set(),
            True: set(),
        }  # The characters, by whether they are bold.

    def _in_pieces(self, line: Path) -> list[Path]:
        return [line]

    def _tokens(self, pen: GraphicsContextBase, tokens: list[Token], size: float, shape: Labels) -> None:
        """matplotlib takes ten times as long to shape one. So it sets only those that bring a new character."""
        renderer, embedded = self._renderer, self._embedded[shape.bold]
        points = self._in_points(size)
        font = renderer.file.fontName(fonts.font_for("", shape.bold, points)).pdfRepr().decode()
        places = self._transform.transform([(x, y) for x, y, _ in tokens]).tolist()
        renderer.check_gc(pen, pen.get_rgb())
        for (x, y, text), (across, up) in zip(tokens, places, strict=True):
            if embedded.issuperset(text):
                renderer.file.write(
                    f"BT {font} {points:.3f} Tf {across:.2f} {up:.2f} Td ({text}) Tj ET\n".encode()
                )
            else:
                self._words(pen, x, y, text, size, shape.bold)
                embedded.update(text)
