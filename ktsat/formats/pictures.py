"""A picture as a board: one pixel a cell, unless it is scaled."""

from __future__ import annotations

import io
import math
import threading
import warnings
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ktsat.core.board import MAX_CELLS, Array, Board, check_grid_size
from ktsat.core.piece import Piece
from ktsat.core.problem import Problem
from ktsat.formats.sizes import SizeLike, parse_sides, scaled
from ktsat.runtime.errors import InputError

if TYPE_CHECKING:
    from PIL.Image import Image as Picture

WHITE = 255
MIDDLE = 128  # A level below this is a square.

_WHITE_16 = 65535
_PALE_SATURATION = 64  # Of 255. A light pixel with less colour than this may be paper.
_SAMPLE_FORMAT, _UNSIGNED = 339, (1,)  # A TIFF tag, and its usual value.
_PNG_DEPTH_AT = 24  # The byte of a PNG that holds its bits a sample.

_pillow_limit = threading.Lock()

_LEAST_EXACT_BLOCK = 3  # Pixels. Smaller blocks come about by chance.
_LEAST_ROUGH_BLOCK = 8  # Pixels. From here on, edges may be off by rounding or by a grid line.
_EDGE_SLACK = 1 / 16  # Of a block.
_LEAST_CHEQUERS = 4  # Squares.


class Ink(NamedTuple):
    """A grey picture in which the shape is dark."""

    levels: Picture
    is_by_opacity: bool  # Whether the shape is what was opaque, and not what was dark.


class Drawing(NamedTuple):
    """What was found in a picture."""

    squares: Array
    notes: list[str]
    advice: str | None  # What to say beside a "no".
    ground_is_squares: bool  # Whether the squares surround the shape, as when it is light on dark.
    chequers: Array | None  # The dark cells, if the picture is a screenshot of a chequered board.


def read_picture(data: bytes, size: SizeLike | None, invert: bool) -> Drawing:
    sides = parse_sides(size) if size else None
    ink = ink_of(data)
    pixels = (ink.levels.height, ink.levels.width)
    notes = [_legend(ink, invert)]
    advice = None
    if sides is None:
        is_ink = np.asarray(ink.levels) < MIDDLE
        grid = _enlarged_from(is_ink)
        if grid is not None:
            option = "--size {}x{}".format(*grid)
            notes.append(f"it looks enlarged from {option}")
            advice = f"Each pixel was read as a cell. If each block of pixels is one, give {option}."
    else:
        grid = scaled(sides, *pixels)
        is_ink = _resized(ink, grid)

    chequers = None
    if grid is not None and grid != pixels:
        chequers = _as_chequers(_resized(ink, grid))
    elif _as_chequers(is_ink) is not None:
        advice = "The picture is chequered, and only one of its colours was read: draw all squares in one."
    squares = ~is_ink if invert else is_ink
    return Drawing(squares, notes, advice, _fills_the_rim(squares), chequers)


def _legend(ink: Ink, invert: bool) -> str:
    shape, ground = ("opaque", "transparent") if ink.is_by_opacity else ("dark", "light")
    return f"{ground if invert else shape} pixels are squares"


def _resized(ink: Ink, grid: tuple[int, int]) -> Array:
    from PIL import Image

    return np.asarray(ink.levels.resize(grid[::-1], Image.Resampling.BOX)) < MIDDLE


def _fills_the_rim(squares: Array) -> bool:
    return bool(squares[[0, -1]].all() and squares[:, [0, -1]].all())


# From the bytes to one level of ink for each pixel


def ink_of(data: bytes) -> Ink:
    from PIL import Image, ImageOps, UnidentifiedImageError

    # Pillow's own limit on pixels is lower than ours, and is a global.
    with _pillow_limit, warnings.catch_warnings(action="ignore"):
        usual, Image.MAX_IMAGE_PIXELS = Image.MAX_IMAGE_PIXELS, MAX_CELLS
        try:
            picture: Picture = Image.open(io.BytesIO(data))
            check_grid_size(picture.height, picture.width)
            is_unsigned = picture.getexif().get(_SAMPLE_FORMAT, _UNSIGNED) in (_UNSIGNED, *_UNSIGNED)
            _narrow_transparent_colour(picture, data)
            picture = ImageOps.exif_transpose(picture)
            # A conversion would clip more than 8 bits a pixel.
            if picture.mode.startswith(("I", "F")):
                picture = _in_8_bits(picture, is_unsigned)
            return _ink(picture)
        except (InputError, MemoryError):
            raise
        except Image.DecompressionBombError:
            raise InputError(f"the picture is past the limit of {MAX_CELLS:,} cells") from None
        except UnidentifiedImageError:
            raise InputError(
                "the file is binary, or a text cut short, and is no picture that Pillow knows: "
                "save it as text or PNG, or name its --encoding"
            ) from None
        except Exception as error:  # Each of Pillow's decoders fails in its own way.
            raise InputError(f"the picture is damaged ({error}): save it again") from None
        finally:
            Image.MAX_IMAGE_PIXELS = usual


def _narrow_transparent_colour(picture: Picture, data: bytes) -> None:
    """Pillow narrows the pixels of a 16-bit colour PNG to 8 bits, but not its transparent colour."""
    is_deep_png = picture.format == "PNG" and data[_PNG_DEPTH_AT] == 16
    if is_deep_png and picture.mode == "RGB" and "transparency" in picture.info:
        picture.info["transparency"] = tuple(sample >> 8 for sample in picture.info["transparency"])


def _in_8_bits(picture: Picture, is_unsigned: bool) -> Picture:
    from PIL import Image

    values = np.asarray(picture)
    if picture.mode == "I" and is_unsigned:  # Pillow takes all 32-bit numbers as signed.
        values = values.view(np.uint32)
    is_opaque = np.isfinite(values)
    if "transparency" in picture.info:
        is_opaque &= values != picture.info["transparency"]
    grey = Image.fromarray(_levels(np.where(is_opaque, values, 0)))
    if not is_opaque.all():
        grey.putalpha(Image.fromarray(is_opaque))
    return grey


def _levels(values: Array) -> Array:
    """Deep pictures have no agreed white, so the lightest pixel is white unless 16 bits are plainly in use."""
    darkest, lightest = float(values.min()), float(values.max())
    is_16_bits = values.dtype.kind != "f" and darkest >= 0 and lightest <= _WHITE_16
    if is_16_bits and (lightest > _WHITE_16 / 2 or darkest == lightest):
        return np.asarray(values >> 8, dtype=np.uint8)
    if darkest == lightest:
        return np.full(values.shape, WHITE if lightest >= 0.5 else 0, np.uint8)
    stretched = (values.astype(np.float32) - darkest) * (WHITE / (lightest - darkest))
    return np.asarray(stretched.round().clip(0, WHITE), dtype=np.uint8)


def _ink(picture: Picture) -> Ink:
    from PIL import Image

    if not picture.has_transparency_data:
        return Ink(_with_contrast(picture.convert("L")), is_by_opacity=False)
    picture = picture.convert("RGBA")
    paper = Image.new("RGBA", picture.size, "white")
    on_paper = Image.alpha_composite(paper, picture).convert("L")
    alpha = np.asarray(picture.getchannel("A"))
    is_opaque = alpha > alpha.max() // 2
    if is_opaque.all() or _darkness_tells(picture, np.asarray(on_paper) < MIDDLE, is_opaque):
        return Ink(on_paper, is_by_opacity=False)
    return Ink(Image.fromarray(WHITE - _levels(alpha.astype(np.float32))), is_by_opacity=True)


def _with_contrast(grey: Picture) -> Picture:
    """An array of 0 and 1 that was saved as it is would be black all over."""
    if grey.getextrema() == (0, 1):
        return grey.point(lambda level: min(level, 1) * WHITE)
    return grey


def _darkness_tells(picture: Picture, is_dark: Array, is_opaque: Array) -> bool:
    """Whether the opaque part is all dark, or is a dark drawing on pale paper."""
    is_light = is_opaque & ~is_dark
    if not is_light.any():
        return True
    if not is_dark.any():
        return False
    saturation = np.asarray(picture.convert("RGB").convert("HSV").getchannel("S"))
    is_paper = is_light & (saturation < _PALE_SATURATION)
    return bool(2 * np.count_nonzero(is_paper) > np.count_nonzero(is_light))


# Enlarged drawings


def _enlarged_from(is_ink: Array) -> tuple[int, int] | None:
    """The rows and columns of the coarsest grid of square blocks on which all edges lie."""
    height, width = is_ink.shape
    row_edges = np.flatnonzero((is_ink[1:] != is_ink[:-1]).any(axis=1)) + 1
    col_edges = np.flatnonzero((is_ink[:, 1:] != is_ink[:, :-1]).any(axis=0)) + 1
    if len(row_edges) == 0 or len(col_edges) == 0:
        return None
    for rows in range(2, min(height // _LEAST_ROUGH_BLOCK, math.isqrt(is_ink.size)) + 1):
        cols = round(width * rows / height)
        is_square = abs(width - cols * height / rows) <= cols  # To within a pixel a block.
        if (
            cols > 1
            and is_square
            and _on_grid(row_edges, height / rows)
            and _on_grid(col_edges, width / cols)
        ):
            return rows, cols
    block = math.gcd(height, width, *row_edges.tolist(), *col_edges.tolist())
    if block >= _LEAST_EXACT_BLOCK:
        return height // block, width // block
    return None


def _on_grid(edges: Array, block: float) -> bool:
    offsets = np.abs(edges - np.round(edges / block) * block)
    return bool(offsets.max() <= max(1, block * _EDGE_SLACK))


# Chequered boards


def _as_chequers(is_ink: Array) -> Array | None:
    """The cells, if they touch at corners and never at sides."""
    if (is_ink[1:] & is_ink[:-1]).any() or (is_ink[:, 1:] & is_ink[:, :-1]).any():
        return None
    falling = np.count_nonzero(is_ink[1:, 1:] & is_ink[:-1, :-1])
    rising = np.count_nonzero(is_ink[1:, :-1] & is_ink[:-1, 1:])
    if falling + rising < max(_LEAST_CHEQUERS, int(np.count_nonzero(is_ink)) - 1):
        return None
    return is_ink


def refuse_chequers(piece: Piece, chequers: Array) -> None:
    """The dark squares of a chessboard are a board only for a piece that can move between them."""
    problem = Problem(Board(chequers), piece=piece)
    if not any(problem.neighbours(square) for square in problem.board):
        raise InputError(
            "a chequered picture is no mask, as its light squares look like holes: "
            "draw all squares in one colour, or for a full board give its size, such as 8x8"
        )
