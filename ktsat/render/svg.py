"""A drawing as SVG. It uses no ids and no style sheet, so any number can share a page."""

from __future__ import annotations

import base64
import io
from collections.abc import Iterable
from html import escape

import numpy as np

from ktsat.core.board import Array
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
    Point,
    Polygon,
    Run,
    Shape,
)

_MM_AN_INCH = 25.4


def as_svg(drawing: Drawing, above: Iterable[str] = ()) -> str:
    """`above` are further elements, which go over the drawing."""
    width, height = round(drawing.width), round(drawing.height)
    size = f'width="{width}" height="{height}"'
    if drawing.inches is not None:
        across = drawing.inches * _MM_AN_INCH
        size = f'width="{across:g}mm" height="{across * height / width:g}mm"'
    elements = []
    if drawing.title or drawing.has_paper:
        elements.append(f"<title>{_text(drawing.title)}</title>")
    if drawing.has_paper:
        elements.append(f'<rect width="{width}" height="{height}" rx="8" fill="{PAPER}"/>')
    elements += [_element(shape, offset) for offset, shape in drawing.shapes]
    elements += above
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" {size} viewBox="0 0 {width} {height}" '
        'font-family="Helvetica, Arial, sans-serif" stroke-linecap="round" stroke-linejoin="round">',
        *(element for element in elements if element),
        "</svg>\n",
    ]
    return "\n".join(lines)


def svg_of_shapes(shapes: Iterable[Shape]) -> str:
    return "".join(_element(shape, (0, 0)) for shape in shapes)


def _element(shape: Shape, offset: Point) -> str:
    """One element for each shape, and nothing for a shape that is empty."""
    match shape:
        case Boxes():
            return _boxes(shape, offset)
        case Lines():
            return _lines(shape, offset)
        case Discs():
            return _discs(shape, offset)
        case Polygon():
            return f'<path fill="{shape.fill}" d="{_through(shape.points, offset)}z"/>'
        case Labels():
            return _labels(shape, offset)
        case Pixels():
            return _pixels(shape, offset)


def _boxes(shape: Boxes, offset: Point) -> str:
    if not shape.boxes:
        return ""
    outlines = []
    for left, top, width, height in shape.boxes:
        x, y = _at((left, top), offset)
        outlines.append(f"M{x} {y}h{_number(width)}v{_number(height)}h-{_number(width)}z")
    return f'<path fill="{shape.fill}" d="{"".join(outlines)}"/>'


def _lines(shape: Lines, offset: Point) -> str:
    if not shape.runs:
        return ""
    width = _number(shape.width) if shape.width >= 1 else f"{shape.width:.2g}"
    style = f'fill="none" stroke="{shape.colour}" stroke-width="{width}"'
    if shape.dashed:
        style += f' stroke-dasharray="{_number(shape.dash_length)}"'
    runs = "".join(_through(run, offset) for run in shape.runs)
    return f'<path {style} d="{runs}"/>'


def _discs(shape: Discs, offset: Point) -> str:
    if not shape.centres:
        return ""
    circles = []
    for centre in shape.centres:
        x, y = _at(centre, offset)
        circles.append(f'<circle cx="{x}" cy="{y}" r="{_number(shape.radius)}"/>')
    outline = shape.outline or "none"
    return f'<g fill="{shape.fill}" stroke="{outline}" stroke-width="{RIM_WIDTH}">{"".join(circles)}</g>'


def _labels(shape: Labels, offset: Point) -> str:
    if not shape.texts:
        return ""
    style = f'fill="{shape.colour}" font-size="{_number(shape.size)}"'
    if shape.centred:
        style += ' text-anchor="middle"'
    if shape.bold:
        style += ' font-weight="bold"'
    texts = []
    for (across, middle), text in shape.texts:
        x, y = _at((across, middle + BASELINE * shape.size), offset)
        texts.append(f'<text x="{x}" y="{y}">{_text(text)}</text>')
    return f"<g {style}>{''.join(texts)}</g>"


def _pixels(shape: Pixels, offset: Point) -> str:
    from PIL import Image

    png = io.BytesIO()
    Image.fromarray(shape.colours).save(png, "png")
    left, top, width, height = shape.box
    x, y = _at((left, top), offset)
    return (
        f'<image x="{x}" y="{y}" width="{_number(width)}" height="{_number(height)}" '
        'preserveAspectRatio="none" style="image-rendering:pixelated" '
        f'href="data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}"/>'
    )


def _through(points: Run, offset: Point) -> str:
    """The path data of straight lines through these points."""
    if isinstance(points, np.ndarray):
        return _by_steps(points + offset)
    return "M" + " ".join(" ".join(_at(point, offset)) for point in points)


def _by_steps(points: Array) -> str:
    """Each point as seen from the last, which takes fewer digits. They are rounded first, so no error adds up."""
    tenths = np.rint(points * 10).astype(np.int64)
    closes = len(tenths) > 3 and bool((tenths[0] == tenths[-1]).all())
    steps = np.diff(tenths[:-1] if closes else tenths, axis=0).ravel().tolist()
    texts = {step: _number(step / 10) for step in set(steps)}
    # A lone point gets a line of no length, which a pen draws as a dot.
    moves = " ".join(texts[step] for step in steps).replace(" -", "-") or "0 0"
    x, y = (tenths[0] / 10).tolist()
    return f"M{_number(x)} {_number(y)}l{moves}{'z' if closes else ''}"


def _at(point: Point, offset: Point) -> tuple[str, str]:
    return _number(point[0] + offset[0]), _number(point[1] + offset[1])


def _number(value: float) -> str:
    return f"{value:.1f}".removesuffix(".0")


def _text(text: str) -> str:
    return escape(printable(text))
