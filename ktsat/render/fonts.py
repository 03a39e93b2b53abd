"""The outline of any character: from Arimo, which comes with ktsat, or else from a font of this machine.

Arimo has the widths of Helvetica, which the layout assumes, and covers Latin, Greek and Cyrillic.
"""

from __future__ import annotations

import contextlib
import logging
import threading
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import fontpkg
from fontTools.pens.recordingPen import DecomposingRecordingPen, RecordingPen, replayRecording
from fontTools.pens.transformPen import TransformPen
from fontTools.ttLib import TTFont

EM = 2048  # Units in the font size.

_REGULAR_WEIGHT, _BOLD_WEIGHT = 400, 700
_NO_EMBEDDING = 0x0202  # In OS/2's fsType: the licence forbids it, or allows only bitmaps.
_LAST_RESORT = 1 << 14  # In head's flags: the font has a box for every character.
# Words in the names of files, by which the plainest font is tried first.
_PLAIN = ("sans", "gothic", "goth", "hei", "arial")
_ODD = ("italic", "oblique", "mono", "condensed", "narrow", "light", "thin", "black")

_reading = threading.Lock()  # fontTools reads an open file bit by bit.
# Without a handler, what it logs of an odd font would be printed.
logging.getLogger("fontTools").addHandler(logging.NullHandler())


class Glyph(NamedTuple):
    """Its lengths are in units of 1/EM, from the left end of its baseline, and y runs up."""

    width: int
    strokes: list[Any]  # The calls of a fontTools pen.

    def draw(self, pen: Any) -> None:
        replayRecording(self.strokes, pen)


@cache
def glyph_of(character: str, bold: bool) -> Glyph | None:
    """None if no font has it."""
    with _reading:
        for file in _files_with(character, bold):
            with contextlib.suppress(Exception):  # A damaged font can raise anything.
                glyph = _read_glyph(file, character, bold)
                if glyph.strokes or character == " ":  # Emoji are often bitmaps, with no outline.
                    return glyph
    return None


def _files_with(character: str, bold: bool) -> Iterator[Path]:
    own = Path(fontpkg.path("Arimo"))
    if ord(character) in _opened(own).getBestCmap():
        yield own
    for file in _files_of_the_machine(bold):
        if ord(character) in _coverage(file):
            yield file


@cache
def _files_of_the_machine(bold: bool) -> list[Path]:
    import find_system_fonts_filename as finder

    def oddness(file: Path) -> tuple[int, bool, bool, str]:
        name = file.stem.lower()
        is_plain = any(word in name for word in _PLAIN)
        return len([word for word in _ODD if word in name]), not is_plain, ("bold" in name) != bold, str(file)

    try:
        return sorted(map(Path, finder.get_system_fonts_filename()), key=oddness)
    except (finder.FindSystemFontsFilenameException, OSError, UnicodeError):  # Such as without fontconfig.
        return []


@cache
def _coverage(file: Path) -> frozenset[int]:
    """The characters that may be taken from a font."""
    with contextlib.suppress(Exception), TTFont(file, fontNumber=0, lazy=True) as font:
        is_restricted = "OS/2" in font and font["OS/2"].fsType & _NO_EMBEDDING
        if not is_restricted and not font["head"].flags & _LAST_RESORT:
            return frozenset(font.getBestCmap())
    return frozenset()


@lru_cache(maxsize=8)
def _opened(file: Path) -> TTFont:
    return TTFont(file, fontNumber=0)


def _read_glyph(file: Path, character: str, bold: bool) -> Glyph:
    font = _opened(file)
    weight = {"wght": _BOLD_WEIGHT if bold else _REGULAR_WEIGHT}
    glyphs = font.getGlyphSet(location=weight if "fvar" in font else None)
    glyph = glyphs[font.getBestCmap()[ord(character)]]
    whole = DecomposingRecordingPen(glyphs)
    glyph.draw(whole)
    scale = EM / font["head"].unitsPerEm
    scaled = RecordingPen()
    whole.replay(TransformPen(scaled, (scale, 0, 0, scale, 0, 0)))
    return Glyph(round(glyph.width * scale), scaled.value)
