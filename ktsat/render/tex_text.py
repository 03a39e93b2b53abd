"""Any text as LaTeX that prints it, and does nothing else.

Latin letters are set in the document's own font. A small TeX has no fonts for the rest, so the file brings an
outline for each such character, which the text calls by `\\ktsatchar`.
"""

from __future__ import annotations

import string
import unicodedata

from fontTools.pens.basePen import BasePen

from ktsat.render.drawing import Point
from ktsat.render.fonts import EM, Glyph
from ktsat.render.lettering import Lettering, as_actual_text

TEXT_SIZE = 10  # Points. All text is set at this size and then scaled, as not every font comes in every size.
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

    def __init__(self, lettering: Lettering) -> None:
        self._lettering = lettering
        self._outlines: dict[tuple[str, bool], str] = {}
        self.outline_words = 0  # Of TeX's memory, for what all the calls expand to.

    def spelled(self, text: str, bold: bool) -> str:
        pieces = []
        previous = " "
        for character in self._lettering.shown(text):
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
            self._outlines[character, bold] = _definition(
                character, bold, self._lettering.glyphs[bold][character]
            )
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


def _definition(character: str, bold: bool, glyph: Glyph) -> str:
    pen = _PdfPen()
    glyph.draw(pen)
    scale = TEXT_SIZE / EM
    family = "ktsat bold" if bold else "ktsat"
    outline = f"{scale:.6f} 0 0 {scale:.6f} 0 0 cm {' '.join(pen.operators)} f"
    arguments = family, character, f"{glyph.width * scale:.2f}", as_actual_text(character), outline
    return r"\ktsatoutline" + "".join(f"{{{argument}}}" for argument in arguments)


class _PdfPen(BasePen):  # type: ignore[misc]
    """Writes an outline in PDF's operators."""

    def __init__(self) -> None:
        super().__init__()
        self.operators: list[str] = []

    def _moveTo(self, point: Point) -> None:
        self._add("m", point)

    def _lineTo(self, point: Point) -> None:
        self._add("l", point)

    def _curveToOne(self, *points: Point) -> None:
        self._add("c", *points)

    def _add(self, operator: str, *points: Point) -> None:
        self.operators += [f"{round(x)} {round(y)}" for x, y in points]
        self.operators.append(operator)
