"""The letters of PNG, PDF and TeX: from matplotlib's DejaVu Sans, or else from a font of this machine.

An SVG leaves its text to the viewer.
"""

from __future__ import annotations

import contextlib
import re
import unicodedata
import warnings
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ktsat.core.words import printable
from ktsat.render.drawing import Drawing, Labels
from ktsat.runtime.errors import PictureWarning

if TYPE_CHECKING:  # TeX sets Latin letters itself, and then needs no matplotlib.
    from matplotlib.font_manager import FontProperties
    from matplotlib.path import Path as Outline

STAND_IN = "?"

_TRACED_AT = 1000  # Points. At a large size, FreeType rounds nothing that shows.
_NO_EMBEDDING = 0x0202  # In OS/2's fsType: the licence forbids it, or allows only bitmaps.
_LAST_RESORT = 1 << 14  # In head's flags: the font has a box for every character.
# Words in the names of files, by which the plainest font is tried first.
_PLAIN = ("sans", "gothic", "goth", "hei", "arial")
_ODD = ("italic", "oblique", "mono", "condensed", "narrow", "light", "thin", "black")
_MOST_NAMED = 8  # Characters in a warning.
_VARIATION_SELECTORS = re.compile("[\ufe00-\ufe0f\U000e0100-\U000e01ef]")


class Glyph(NamedTuple):
    """Its lengths are in font sizes, from the left end of its baseline, and y runs up."""

    width: float
    outline: Outline


def shown(text: str) -> str:
    """The text as it is drawn, with a stand-in for each character that no font has."""
    text = _plain(text)
    return text if text.isascii() else "".join(each if _is_in_a_font(each) else STAND_IN for each in text)


def warn_of_missing_letters(drawings: Iterable[Drawing]) -> None:
    if missing := [each for each in letters_beyond_ascii(drawings) if not _is_in_a_font(each)]:
        cure = "Install a font that can, or save the picture as .svg"
        message = f'no font on this machine can draw {named(missing)}, so "{STAND_IN}" stands in. {cure}'
        warnings.warn(message, PictureWarning, stacklevel=2)


def letters_beyond_ascii(drawings: Iterable[Drawing]) -> list[str]:
    labels = (shape for drawing in drawings for _, shape in drawing.shapes if isinstance(shape, Labels))
    texts = (_plain(text) for shape in labels for _, text in shape.texts if not text.isascii())
    return [each for each in dict.fromkeys("".join(texts)) if not each.isascii()]


def named(characters: list[str]) -> str:
    names = ", ".join(f"{each} (U+{ord(each):04X})" for each in characters[:_MOST_NAMED])
    if len(characters) > _MOST_NAMED:
        return f"{names} and {len(characters) - _MOST_NAMED} more"
    return names


def _plain(text: str) -> str:
    """With each accent joined to its letter, and nothing that is not seen."""
    return unicodedata.normalize("NFC", printable(_VARIATION_SELECTORS.sub("", text)))


def font_for(text: str, bold: bool, size: float) -> FontProperties:
    """For a text as it is `shown`. The size is in points."""
    from matplotlib.font_manager import FontProperties

    files = dict.fromkeys(_file_with(each, bold) for each in f"{STAND_IN}{text}")  # Our own comes first.
    families = [_family_of(file) for file in files]
    # All is stated, so that the user's rcParams change nothing.
    return FontProperties(
        family=families, style="normal", variant="normal", weight="normal", stretch="normal", size=size
    )


@cache
def glyph_of(character: str, bold: bool) -> Glyph:
    from matplotlib.font_manager import get_font
    from matplotlib.ft2font import LoadFlags
    from matplotlib.path import Path as Outline

    font = get_font(_file_with(character, bold))
    font.set_size(_TRACED_AT, 72)
    width = font.load_char(ord(character), LoadFlags.NO_HINTING).linearHoriAdvance / (1 << 16)
    points, codes = font.get_path()
    return Glyph(width / _TRACED_AT, Outline(points / _TRACED_AT, codes))


def _is_in_a_font(character: str) -> bool:
    return character.isascii() or all(_file_with(character, bold) for bold in (False, True))


@cache
def _file_with(character: str, bold: bool) -> str | None:
    from matplotlib import get_data_path

    own = str(Path(get_data_path(), "fonts/ttf", "DejaVuSans-Bold.ttf" if bold else "DejaVuSans.ttf"))
    if character.isascii() or ord(character) in _coverage(own):
        return own
    return next((file for file in _files_of_the_machine(bold) if ord(character) in _coverage(file)), None)


@cache
def _files_of_the_machine(bold: bool) -> list[str]:
    """As they are now: matplotlib's own list lacks any font that was installed after its first run."""
    from matplotlib import font_manager

    def oddness(file: str) -> tuple[int, bool, bool, str]:
        name = Path(file).stem.lower()
        is_plain = any(word in name for word in _PLAIN)
        return sum(word in name for word in _ODD), not is_plain, ("bold" in name) != bold, file

    return sorted(font_manager.findSystemFonts(), key=oddness)


@cache
def _coverage(file: str) -> frozenset[int]:
    """The characters that may be taken from a font."""
    from matplotlib.ft2font import FaceFlags, FT2Font

    with contextlib.suppress(OSError, RuntimeError):  # It is damaged.
        font = FT2Font(file)
        licence, head = font.get_sfnt_table("OS/2"), font.get_sfnt_table("head")
        is_restricted = licence is not None and licence["fsType"] & _NO_EMBEDDING
        is_bitmaps = not font.scalable or FaceFlags.COLOR in font.face_flags  # As emoji often are.
        if head is not None and not (is_restricted or is_bitmaps or head["flags"] & _LAST_RESORT):
            return frozenset(font.get_charmap())
    return frozenset()


@cache
def _family_of(file: str) -> str:
    """matplotlib falls back from family to family. So each file becomes a family of its own."""
    from matplotlib.font_manager import FontEntry, fontManager

    family = f"ktsat {file}"
    fontManager.ttflist.append(FontEntry(file, name=family, size="scalable"))
    return family
