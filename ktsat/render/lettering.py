"""The text of pictures that bring their own letters: PNG, PDF and TeX. An SVG leaves that to its viewer."""

from __future__ import annotations

import hashlib
import io
import re
import unicodedata
import warnings
from collections.abc import Iterable
from typing import NamedTuple

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.cu2quPen import Cu2QuPen
from fontTools.pens.ttGlyphPen import TTGlyphPen

from ktsat.core.errors import PictureWarning
from ktsat.core.words import printable
from ktsat.render.drawing import Drawing, Labels
from ktsat.render.fonts import EM, Glyph, glyph_of

STAND_IN = "?"

_MOST_NAMED = 8  # Characters in a warning.
_VARIATION_SELECTORS = re.compile("[\ufe00-\ufe0f\U000e0100-\U000e01ef]")
# Hebrew, Arabic, and the scripts of South and South-East Asia: their letters join or change places.
_NEEDS_SHAPING = re.compile("[\u0590-\u0dff\u0f00-\u109f\u1780-\u18af\ufb1d-\ufdff\ufe70-\ufefc]")
_ASCENT, _DESCENT = round(0.9 * EM), round(0.21 * EM)


class Font(NamedTuple):
    name: str  # Fonts that differ have different names.
    data: bytes  # A TrueType file.


class Lettering:
    """The letters that some drawings need. Making it warns of those that cannot be drawn."""

    def __init__(self, drawings: Iterable[Drawing]) -> None:
        # The glyphs of regular text are under False, and those of bold text under True.
        self.glyphs: dict[bool, dict[str, Glyph]] = {False: {}, True: {}}
        self._missing: dict[str, str] = {}
        for drawing in drawings:
            for _, shape in drawing.shapes:
                if isinstance(shape, Labels):
                    self._find("".join(_plain(text) for _, text in shape.texts), shape.bold)
        self._warn()

    def shown(self, text: str) -> str:
        """The text as it is drawn, with a stand-in for each character that no font has."""
        return "".join(self._missing.get(each, each) for each in _plain(text))

    def font(self, bold: bool) -> Font:
        """One font with all these glyphs, whichever fonts they came from."""
        return _font_of(self.glyphs[bold], "Bold" if bold else "Regular")

    def _find(self, text: str, bold: bool) -> None:
        for character in dict.fromkeys(text):
            glyph = glyph_of(character, bold)
            if glyph is None:
                self._missing[character] = STAND_IN
                self._find(STAND_IN, bold)
            else:
                self.glyphs[bold][character] = glyph

    def _warn(self) -> None:
        if self._missing:
            message = (
                f'no font on this machine can draw {_named(list(self._missing))}, so "{STAND_IN}" stands in. '
                "Install a font that can, or save the picture as .svg"
            )
            warnings.warn(message, PictureWarning, stacklevel=2)
        if unshaped := _NEEDS_SHAPING.findall("".join(self.glyphs[True] | self.glyphs[False])):
            message = (
                f"letters are set one by one from the left, so words with {_named(unshaped)} may read wrongly. "
                "Save the picture as .svg to have them joined and ordered"
            )
            warnings.warn(message, PictureWarning, stacklevel=2)


def _plain(text: str) -> str:
    """With each accent joined to its letter, and nothing that is not seen."""
    return unicodedata.normalize("NFC", printable(_VARIATION_SELECTORS.sub("", text)))


def _named(characters: list[str]) -> str:
    names = ", ".join(f"{each} (U+{ord(each):04X})" for each in characters[:_MOST_NAMED])
    if len(characters) > _MOST_NAMED:
        return f"{names} and {len(characters) - _MOST_NAMED} more"
    return names


def _font_of(glyphs: dict[str, Glyph], style: str) -> Font:
    names = {ord(character): f"u{ord(character):04X}" for character in sorted(glyphs)}
    named = {".notdef": Glyph(0, [])} | {name: glyphs[chr(code)] for code, name in names.items()}
    outlines = {}
    for name, glyph in named.items():
        pen = TTGlyphPen(None)
        glyph.draw(Cu2QuPen(pen, max_err=1))  # TrueType has no cubic curves.
        outlines[name] = pen.glyph()
    font_name = f"ktsat-{style}-{hashlib.sha256(repr(named).encode()).hexdigest()[:12]}"
    builder = FontBuilder(EM)
    builder.updateHead(created=0, modified=0)  # So the same text gives the same file.
    builder.setupGlyphOrder(list(named))
    builder.setupCharacterMap(names)
    builder.setupGlyf(outlines)
    builder.setupHorizontalMetrics({name: (named[name].width, outlines[name].xMin) for name in named})
    builder.setupHorizontalHeader(ascent=_ASCENT, descent=-_DESCENT)
    builder.setupNameTable({"familyName": "ktsat", "styleName": style, "psName": font_name})
    builder.setupOS2(fsType=0, sTypoAscender=_ASCENT, sTypoDescender=-_DESCENT)
    builder.setupPost()
    data = io.BytesIO()
    builder.save(data)
    return Font(font_name, data.getvalue())


def as_actual_text(text: str) -> str:
    """PDF's operator that says what text the marks up to the next EMC stand for."""
    return f"/Span<</ActualText<FEFF{text.encode('utf-16-be').hex()}>>>BDC"
