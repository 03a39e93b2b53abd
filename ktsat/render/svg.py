"""A drawing as SVG. It uses no ids and no style sheet, so any number can share a page."""

from __future__ import annotations

import base64
import io
from html import escape

from ktsat.render.drawing import PAPER, Boxes, Discs, Drawing, Labels, Lines, Point, Polygon, Shape


def as_svg(drawing: Drawing) -> str:
    width, height = round(drawing.width), round(drawing.height)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" '
        'font-family="Helvetica, Arial, sans-serif" stroke-linecap="round" stroke-linejoin="round">',
        f"<title>{_text(drawing.title)}</title>",
        f'<rect width="{width}" height="{height}" rx="8" fill="{PAPER}"/>',
        *(_element(shape, offset) for offset, shape in drawing.shapes),
        "</svg>\n",
    ]
    return "\n".join(filter(None, parts))


def _text(text: str) -> str:
    return escape("".join(each if each.isprintable() else " " for each in text))


def _element(shape: Shape, offset: Point) -> str:
    def number(value: float) -> str:
        return f"{value:.1f}".removesuffix(".0")

    def at(point: Point, form: str = "{} {}") -> str:
        return form.format(number(point[0] + offset[0]), number(point[1] + offset[1]))

    if isinstance(shape, Boxes):
        outline = "".join(
            f"M{at((x, y))}h{number(w)}v{number(h)}h-{number(w)}z" for x, y, w, h in shape.boxes
        )
        return outline and f'<path fill="{shape.fill}" d="{outline}"/>'
    if isinstance(shape, Lines):
        runs = "".join("M" + " ".join(map(at, run)) for run in shape.runs)
        dashes = f' stroke-dasharray="{number(2 * shape.width + 1)}"' * shape.dashed
        return (
            runs
            and f'<path fill="none" stroke="{shape.colour}" stroke-width="{number(shape.width)}"{dashes} d="{runs}"/>'
        )
    if isinstance(shape, Discs):
        discs = "".join(
            at(centre, f'<circle cx="{{}}" cy="{{}}" r="{number(shape.radius)}"/>')
            for centre in shape.centres
        )
        return (
            discs
            and f'<g fill="{shape.fill}" stroke="{shape.outline or "none"}" stroke-width="0.7">{discs}</g>'
        )
    if isinstance(shape, Polygon):
        return f'<path fill="{shape.fill}" d="M{" ".join(map(at, shape.points))}z"/>'
    if isinstance(shape, Labels):
        texts = "".join(
            at((x, y + 0.35 * shape.size), '<text x="{}" y="{}">') + f"{_text(text)}</text>"
            for (x, y), text in shape.texts
        )
        style = ' text-anchor="middle"' * shape.centred + ' font-weight="bold"' * shape.bold
        return texts and f'<g fill="{shape.colour}" font-size="{number(shape.size)}"{style}>{texts}</g>'
    from PIL import Image

    data = io.BytesIO()
    Image.fromarray(shape.colours).save(data, "png")
    x, y, width, height = shape.box
    return (
        at((x, y), '<image x="{}" y="{}" ')
        + f'width="{number(width)}" height="{number(height)}" preserveAspectRatio="none" '
        + 'style="image-rendering:pixelated" '
        + f'href="data:image/png;base64,{base64.b64encode(data.getvalue()).decode()}"/>'
    )
