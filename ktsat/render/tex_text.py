"""Any text as LaTeX that prints it, and does nothing else.

Latin letters are set in the document's own font. A small TeX has no fonts for the rest, so the file brings an
outline for each such character, which the text calls by `\\ktsatchar`.
"""

from __future__ import annotations

import re
import string
import unicodedata
import warnings
from collections.abc import Iterator

from ktsat.core.errors import PictureWarning
from ktsat.render import fonts
from ktsat.render.drawing import Drawing

TEXT_SIZE = 10  # Points. All text is set at this size and then scaled, as not every font comes in every size.
_UNITS = 2048  # Of an outline, in a font size.
# Hebrew, Arabic, and the scripts of South and South-East Asia: their letters join or change places.
_NEEDS_SHAPING = re.compile("[\u0590-\u0dff\u0f00-\u109f\u1780-\u18af\ufb1d-\ufdff\ufe70-\ufefc]")
_WORDS_AN_OUTLINE = 150  # Of TeX's memory, besides one for each character of its definition.

# Each of these works in the encodings OT1, T1 and TU alike.
_SPELLINGS = {
    **{each: each for each in string.ascii_letters + string.digits + " ()[]*+./:;=@!?-,'`"},
    **{each: f"\\{each}" for each in "#%&{}_"},
    "$": r"\symbol{36}",
    '"': r"\texttt{\symbol{34}}",
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "–": r"\textendash{}",
    "—": r"\textemdash{}",
    "‘": r"\textquoteleft{}",
    "’": r"\textquoteright{}",
    "“": r"\textquotedblleft{}",
    "”": r"\textquotedblright{}",
    "ß": r"\ss{}",
    "æ": r"\ae{}",
    "Æ": r"\AE{}",
    "œ": r"\oe{}",
    "Œ": r"\OE{}",
    "ı": r"\i{}",
    "ø": r"\o{}",
    "Ø": r"\O{}",
    "ł": r"\l{}",
    "Ł": r"\L{}",
}
_ACCENTS = {
    "\N{COMBINING GRAVE ACCENT}": "`",
    "\N{COMBINING ACUTE ACCENT}": "'",
    "\N{COMBINING CIRCUMFLEX ACCENT}": "^",
    "\N{COMBINING TILDE}": "~",
    "\N{COMBINING MACRON}": "=",
    "\N{COMBINING BREVE}": "u",
    "\N{COMBINING DOT ABOVE}": ".",
    "\N{COMBINING DIAERESIS}": '"',
    "\N{COMBINING RING ABOVE}": "r",
    "\N{COMBINING DOUBLE ACUTE ACCENT}": "H",
    "\N{COMBINING CARON}": "v",
    "\N{COMBINING CEDILLA}": "c",
}
_LIGATURES = {"--", "''", "``", ",,", "!`", "?`", "<<", ">>", "–-"}

# Two unseen dots span each outline, so that a reader of the PDF can select it as text.
_OUTLINE_MACROS = r"""\def\ktsatchar#1{\csname ktsat:\detokenize{#1}\endcsname}
\def\ktsatbold#1{\csname ktsat bold:\detokenize{#1}\endcsname}
\def\ktsatoutline#1#2#3#4#5{\expandafter\def\csname #1:\detokenize{#2}\endcsname{%
  \ktsatpdf{q #5 Q 3 Tr}\special{pdf:page:#4}\hbox to #3bp{.\hss.}\special{pdf:page:EMC}\ktsatpdf{0 Tr}}}"""


class TexText:
    """Spells texts, and remembers the outlines that they call for."""

    def __init__(self, drawing: Drawing) -> None:
        """It warns of the letters that cannot be set."""
        fonts.warn_of_missing_letters([drawing])
        if unshaped := _NEEDS_SHAPING.findall("".join(fonts.letters_beyond_ascii([drawing]))):
            message = (
                f"letters are set one by one from the left, so words with {fonts.named(unshaped)} may read wrongly. "
                "Save the picture as .pdf to have them joined and ordered"
            )
            warnings.warn(message, PictureWarning, stacklevel=2)
        self._outlines: dict[tuple[str, bool], str] = {}
        self.outline_words = 0  # Of TeX's memory, for what all the calls expand to.

    def spelled(self, text: str, bold: bool) -> str:
        pieces = []
        previous = " "
        for character in fonts.shown(text):
            if previous + character in _LIGATURES:
                pieces.append(r"\kern0pt ")
            elif previous == character == " ":
                pieces.append("{}")  # TeX reads a run of spaces as one.
            pieces.append(_spelling(character) or self._outlined(character, bold))
            previous = character
        return "".join(pieces)

    def definitions(self) -> list[str]:
        """The lines that must come before the texts."""
        if not self._outlines:
            return []
        return [_OUTLINE_MACROS, *self._outlines.values()]

    def _outlined(self, character: str, bold: bool) -> str:
        if (character, bold) not in self._outlines:
            self._outlines[character, bold] = _definition(character, bold)
        self.outline_words += _WORDS_AN_OUTLINE + len(self._outlines[character, bold])
        macro = r"\ktsatbold" if bold else r"\ktsatchar"
        return f"{macro}{{{character}}}"


def _spelling(character: str) -> str | None:
    """None if TeX's own fonts may lack it."""
    if character in _SPELLINGS:
        return _SPELLINGS[character]
    letter, *accents = list(unicodedata.normalize("NFD", character))
    if letter in string.ascii_letters and len(accents) == 1 and accents[0] in _ACCENTS:
        dotless = {"i": r"\i", "j": r"\j"}.get(letter, letter)
        return f"\\{_ACCENTS[accents[0]]}{{{dotless}}}"
    return None


def _definition(character: str, bold: bool) -> str:
    glyph = fonts.glyph_of(character, bold)
    scale = TEXT_SIZE / _UNITS
    outline = f"{scale:.6f} 0 0 {scale:.6f} 0 0 cm {' '.join(_operators(glyph))} f"
    # It says what text the marks up to the next EMC stand for.
    actual_text = f"/Span<</ActualText<FEFF{character.encode('utf-16-be').hex()}>>>BDC"
    family = "ktsat bold" if bold else "ktsat"
    arguments = family, character, f"{glyph.width * TEXT_SIZE:.2f}", actual_text, outline
    return r"\ktsatoutline" + "".join(f"{{{argument}}}" for argument in arguments)


def _operators(glyph: fonts.Glyph) -> Iterator[str]:
    """Its outline in PDF, which has no quadratic curves."""
    for curve, _ in glyph.outline.iter_bezier():
        points = list(curve.control_points * _UNITS)
        if curve.degree == 2:
            first, control, last = points
            points = [first, (first + 2 * control) / 3, (last + 2 * control) / 3, last]
        yield from (f"{round(x)} {round(y)}" for x, y in points[1:] or points)
        yield "mlcc"[curve.degree]
