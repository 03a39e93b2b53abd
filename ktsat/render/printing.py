"""What PDF and TeX share: a picture's size on paper, in points."""

from __future__ import annotations

from ktsat.core.errors import InputError
from ktsat.render.drawing import Drawing

POINTS_AN_INCH = 72
POINTS_A_PIXEL = 0.75  # As in a browser, which has 96 pixels to the inch.
_LONGEST_PAGE = 14_400  # Points. It is the limit of PDF's readers, and TeX's is not much more.
_METRES_A_POINT = 0.0254 / POINTS_AN_INCH


def points_a_pixel(drawing: Drawing) -> float:
    """The scale that gives a drawing its real width; or if it has none, its usual size, as far as that fits."""
    longest = max(drawing.width, drawing.height)
    if drawing.inches is None:
        return min(POINTS_A_PIXEL, _LONGEST_PAGE / longest)
    scale = drawing.inches * POINTS_AN_INCH / drawing.width
    if round(longest * scale) > _LONGEST_PAGE:
        raise InputError(
            f"at this width the picture is {longest * scale * _METRES_A_POINT:.2f} m long, and a page of PDF or "
            f"TeX ends at {_LONGEST_PAGE * _METRES_A_POINT:.2f} m. Give a smaller width, or save it as .svg"
        )
    return scale
