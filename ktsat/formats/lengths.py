"""A length on paper, as people write it."""

import re
from typing import NamedTuple

from ktsat.core.errors import InputError
from ktsat.core.words import listed, quoted

_SCREEN_DPI, _PRINT_DPI = 96, 300
_TO_AN_INCH = {"mm": 25.4, "cm": 2.54, "in": 1, "pt": 72, "px": _SCREEN_DPI}
_LENGTH = re.compile(r"(\d+\.?\d*|\.\d+) *([a-z]+)", re.ASCII)
_NARROWEST, _WIDEST = 0.1, 200  # Inches. No page of a PDF is wider.


class Width(NamedTuple):
    inches: float
    dpi: int  # Of a bitmap. A width in px is that many pixels.


def width_of(width: object) -> Width:
    """The width that a text such as "180mm" gives."""
    found = _LENGTH.fullmatch(width.strip().lower()) if isinstance(width, str) else None
    if found is None or found[2] not in _TO_AN_INCH:
        units = listed(_TO_AN_INCH, "or")
        raise InputError(f"a width is a number and a unit ({units}), such as 180mm, not {quoted(width)}")
    inches = float(found[1]) / _TO_AN_INCH[found[2]]
    if not _NARROWEST <= inches <= _WIDEST:
        raise InputError(f"a width must be from 0.1in to 200in (2.54mm to 5080mm), not {quoted(width)}")
    return Width(inches, _SCREEN_DPI if found[2] == "px" else _PRINT_DPI)
