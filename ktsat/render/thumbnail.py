"""A drawing as a small PNG, for a notebook that is not trusted and so shows no SVG."""

import io
import warnings

from PIL import Image

from ktsat.core.errors import PictureWarning
from ktsat.render.drawing import Drawing
from ktsat.render.png import as_png

_COLOURS = 64  # With a palette, the file is a fraction of the size.


def as_thumbnail(drawing: Drawing) -> bytes:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", PictureWarning)  # Whoever runs the cell sees the SVG, which is whole.
        picture = Image.open(io.BytesIO(as_png(drawing))).convert("RGB")
    picture = picture.resize((round(drawing.width), round(drawing.height)), Image.Resampling.BOX)
    data = io.BytesIO()
    picture.quantize(_COLOURS, dither=Image.Dither.NONE).save(data, "png")
    return data.getvalue()
