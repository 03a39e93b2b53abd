"""How many pixels a drawing becomes. Pillow does not smooth its lines, so it is drawn large and then reduced."""

from __future__ import annotations

import math
import warnings
from typing import NamedTuple

from ktsat.core.errors import PictureWarning
from ktsat.render.drawing import Drawing, Pixels

# In pixels.
_DOUBLED_BELOW = 2_000_000  # A drawing so small is saved at twice its size.
_SMOOTHED_UP_TO = 20_000_000
_MOST = 64_000_000  # Pillow itself warns of a file that has many more.
_LONGEST_SIDE = 1_000_000  # libpng reads no more.


class Raster(NamedTuple):
    width: int
    height: int
    oversize: int  # It is drawn so many times too large.
    zoom: float  # From the drawing's pixels to those that are drawn.
    dpi: tuple[float, float] | None

    @property
    def compression(self) -> int:
        """zlib's level. What is too large to smooth is also packed quickly."""
        return 3 if self.oversize == 1 else 6


def raster_for(drawing: Drawing) -> Raster:
    is_coarse = any(isinstance(shape, Pixels) for _, shape in drawing.shapes)  # It has no lines to smooth.
    across, down = round(drawing.width), round(drawing.height)
    if drawing.inches is not None:
        wanted = drawing.inches * drawing.dpi / across
    elif across * down < _DOUBLED_BELOW and not is_coarse:
        wanted = 2
    else:
        wanted = 1
    scale = min(wanted, math.sqrt(_MOST / (across * down)), _LONGEST_SIDE / max(across, down))
    width, height = max(1, round(across * scale)), max(1, round(down * scale))
    if scale < wanted:
        notice = f"the PNG is reduced to {width:,} x {height:,} pixels: SVG and PDF keep every detail"
        warnings.warn(notice, PictureWarning, stacklevel=2)
    oversize = 1 if is_coarse or width * height > _SMOOTHED_UP_TO else 2
    dpi = None if drawing.inches is None else (width / drawing.inches,) * 2
    return Raster(width, height, oversize, scale * oversize, dpi)
