"""A drawing as PNG."""

from __future__ import annotations

import io
import math
import warnings

import numpy as np
from matplotlib import rc_context
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.transforms import Affine2D, Bbox
from PIL import Image

from ktsat.render.drawing import Drawing, Pixels
from ktsat.render.fonts import warn_of_missing_letters
from ktsat.render.painting import Painter
from ktsat.runtime.errors import PictureWarning

# In pixels.
_DOUBLED_BELOW = 2_000_000  # A drawing so small is saved at twice its size.
_PACKED_QUICKLY_FROM = 4_000_000
_MOST = 64_000_000  # Pillow itself warns of a file that has many more.
_LONGEST_SIDE = 1_000_000  # libpng reads no more.

_THUMBNAIL_COLOURS = 64  # With a palette, the file is a fraction of the size.
_SETTINGS = {"text.hinting": "no_hinting", "text.antialiased": True}


def as_png(drawing: Drawing) -> bytes:
    warn_of_missing_letters([drawing])
    picture = _painted(drawing, _scale_of(drawing))
    dpi = None if drawing.inches is None else (picture.width / drawing.inches,) * 2
    is_large = picture.width * picture.height >= _PACKED_QUICKLY_FROM
    data = io.BytesIO()
    picture.save(data, "png", compress_level=3 if is_large else 6, dpi=dpi)
    return data.getvalue()


def as_thumbnail(drawing: Drawing) -> bytes:
    """For a notebook that is not trusted, and so shows no SVG."""
    data = io.BytesIO()
    _painted(drawing, 1).quantize(_THUMBNAIL_COLOURS, dither=Image.Dither.NONE).save(data, "png")
    return data.getvalue()


def _scale_of(drawing: Drawing) -> float:
    is_coarse = any(isinstance(shape, Pixels) for _, shape in drawing.shapes)
    across, down = round(drawing.width), round(drawing.height)
    if drawing.inches is not None:
        wanted = drawing.inches * drawing.dpi / across
    else:
        wanted = 2 if across * down < _DOUBLED_BELOW and not is_coarse else 1
    scale = min(wanted, math.sqrt(_MOST / (across * down)), _LONGEST_SIDE / max(across, down))
    if scale < wanted:
        width, height = _size_of(drawing, scale)
        notice = f"the PNG is reduced to {width:,} x {height:,} pixels: SVG and PDF keep every detail"
        warnings.warn(notice, PictureWarning, stacklevel=2)
    return scale


def _size_of(drawing: Drawing, scale: float) -> tuple[int, int]:
    return max(1, round(round(drawing.width) * scale)), max(1, round(round(drawing.height) * scale))


def _painted(drawing: Drawing, scale: float) -> Image.Image:
    width, height = _size_of(drawing, scale)
    renderer = RendererAgg(width, height, dpi=72)
    painter = Painter(renderer, Bbox.from_bounds(0, 0, width, height))
    np.asarray(renderer.buffer_rgba()).fill(255)  # White paper.
    with rc_context(_SETTINGS):
        painter.paint(drawing, Affine2D().scale(scale, -scale).translate(0, height))
    return Image.frombuffer("RGBA", (width, height), renderer.buffer_rgba()).convert("RGB")
