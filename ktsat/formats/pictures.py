"""A picture as a board: one pixel a cell, and dark and opaque is a square."""

from __future__ import annotations

import io
import threading
import warnings

import numpy as np

from ktsat.core.board import MAX_CELLS, Array, check_grid_size
from ktsat.core.errors import InputError

_pillow_limit = threading.Lock()


def picture_cells(data: bytes, size: tuple[int, int] | None) -> Array:
    from PIL import Image, ImageOps, UnidentifiedImageError

    # Pillow's own limit on pixels is lower than ours, and is a global.
    with _pillow_limit, warnings.catch_warnings(action="ignore"):
        usual, Image.MAX_IMAGE_PIXELS = Image.MAX_IMAGE_PIXELS, MAX_CELLS
        try:
            picture: Image.Image = Image.open(io.BytesIO(data))
            check_grid_size(picture.height, picture.width)
            picture = ImageOps.exif_transpose(picture)
            if picture.mode.startswith("I"):  # 16 bits a pixel, which a conversion would clip.
                picture = Image.fromarray((np.asarray(picture) >> 8).astype(np.uint8))
            if picture.has_transparency_data:
                paper = Image.new("RGBA", picture.size, "white")
                picture = Image.alpha_composite(paper, picture.convert("RGBA"))
            picture = picture.convert("L")
        except (InputError, MemoryError):
            raise
        except Image.DecompressionBombError:
            raise InputError(f"the picture is past the limit of {MAX_CELLS:,} cells") from None
        except UnidentifiedImageError:
            cure = (
                "save a spreadsheet as CSV"
                if data.startswith((b"PK", b"\xd0\xcf"))
                else "save it as text or PNG"
            )
            raise InputError(f"the file is binary, and is no picture that Pillow knows: {cure}") from None
        except Exception as error:  # Each of Pillow's decoders fails in its own way.
            raise InputError(f"the picture is damaged ({error}): save it again") from None
        finally:
            Image.MAX_IMAGE_PIXELS = usual
    if size:
        picture = picture.resize(size[::-1], Image.Resampling.BOX)
    return np.asarray(picture) < 128
