"""A drawing as TikZ. The file is a document by itself, and only its picture when another document inputs it.

A proof's words are no part of the picture. They are the macro `\\ktsatreason`, which the file by itself sets below.
"""

from __future__ import annotations

import re
import string
import textwrap
import unicodedata
import warnings
import zlib
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from ktsat.render import fonts
from ktsat.render.drawing import (
    BASELINE,
    PAPER,
    RIM_WIDTH,
    Boxes,
    Discs,
    Drawing,
    Labels,
    Lines,
    Pixels,
    Point,
    Polygon,
    Run,
    Shape,
    points_a_pixel,
)
from ktsat.runtime.errors import InputError, PictureWarning

# pdfTeX holds a whole page in a memory of fixed size: 5,000,000 words in TeX Live, of which LaTeX and the rest
# of the page need a share. The words that each thing takes are rounded up from what \tracingstats=2 reports.
_MOST_WORDS = 3_500_000
_WORDS_A_SHAPE = 200
_WORDS_A_POINT = 40
_WORDS_A_BOX = 55
_WORDS_A_DISC = 420
_WORDS_A_LABEL = 450
_WORDS_A_LETTER = 2
_WORDS_AN_IMAGE_BYTE = 7

_AT_ONCE = 100  # Things in one path. The time that TikZ takes grows with the square of this.
_LINE_LENGTH = 110

_OPENING = r"""% A picture made by ktsat, for pdflatex or lualatex. Compile this file by itself,
% or say \usepackage{tikz} in your own document and \input this file, in a \resizebox if you like.
\expandafter\ifx\csname @nodocument\endcsname\relax % Within a document.
  \def\ktsatend{}%
\else
  \documentclass{article}
  \usepackage[paperwidth=WIDTH, paperheight=HEIGHT, margin=0pt, bottom=-1in]{geometry}
  \IfFileExists{lmodern.sty}{\usepackage[T1]{fontenc}\usepackage{lmodern}}{}
  \usepackage{tikz}
  \pagestyle{empty}
  \def\ktsatend{BELOW\end{document}}
  \begin{document}
  \noindent
\fi
\begin{tikzpicture}[x=1bp, y=-1bp, line cap=round, line join=round,
  every node/.style={inner sep=0pt, outer sep=0pt, font=\normalfont\sffamily\fontsize{SIZE}{SIZE}\selectfont}]
\frenchspacing
\gdef\ktsatpdf{\csname pgfsys@invoke\endcsname}
\def\ktsatbox(#1,#2)(#3,#4){\pgfextra{\pgfpathrectangle{\pgfpointxy{#1}{#2}}{\pgfpointxy{#3}{#4}}}}
\useasboundingbox (0,0) rectangle CORNER;"""
_CLOSING = "\\end{tikzpicture}%\n\\ktsatend\n"
_PROSE_BELOW = r"\par\leftskip=12bp\rightskip=12bp plus 4em\parindent=0pt\sffamily\ktsatreason\par"
_PROSE_MARGINS, _PROSE_LETTER, _PROSE_LINE = 24, 5.5, 13  # Points. The last two are generous.


def as_tikz(drawing: Drawing) -> str:
    """Raises `InputError` if TeX could not hold the picture."""
    scale = points_a_pixel(drawing)
    words = sum(_WORDS_A_SHAPE + _words_for(shape) for _, shape in drawing.shapes)
    _check_memory(words)
    writer = _Writer(scale, TexText(drawing))
    body: list[str] = []
    if drawing.has_paper:
        body += writer.commands(Boxes([(0, 0, drawing.width, drawing.height)], PAPER), (0, 0))
    for offset, shape in drawing.shapes:
        body += writer.commands(shape, offset)
    if drawing.prose:
        paragraphs = "\\par\n".join(writer.text.spelled(line, bold=False) for line in drawing.prose)
        body.append(f"% The reason, for your own text.\n\\gdef\\ktsatreason{{{paragraphs}}}")
    _check_memory(words + writer.text.outline_words + _WORDS_AN_IMAGE_BYTE * writer.image_bytes)
    width, height = _number(drawing.width * scale), _number(drawing.height * scale)
    page_height = _number(drawing.height * scale + _height_of(drawing.prose, drawing.width * scale))
    opening = _OPENING.replace("WIDTH", f"{width}bp").replace("HEIGHT", f"{page_height}bp")
    opening = opening.replace("BELOW", _PROSE_BELOW if drawing.prose else "")
    opening = opening.replace("SIZE", str(TEXT_SIZE)).replace("CORNER", f"({width},{height})")
    colours = [
        rf"\definecolor{{{_name(colour)}}}{{HTML}}{{{colour[1:].upper()}}}" for colour in writer.colours
    ]
    return "\n".join([opening, *colours, *writer.text.definitions(), *body, _CLOSING])


def _height_of(prose: tuple[str, ...], width: float) -> float:
    letters_a_line = max(1, int((width - _PROSE_MARGINS) / _PROSE_LETTER))
    lines = sum(len(textwrap.wrap(paragraph, letters_a_line)) for paragraph in prose)
    return _PROSE_LINE * (lines + 1) if prose else 0


def _words_for(shape: Shape) -> int:
    match shape:
        case Boxes():
            return _WORDS_A_BOX * len(shape.boxes)
        case Lines():
            return _WORDS_A_POINT * sum(len(run) for run in shape.runs)
        case Discs():
            return _WORDS_A_DISC * len(shape.centres)
        case Polygon():
            return _WORDS_A_POINT * len(shape.points)
        case Labels():
            return sum(_WORDS_A_LABEL + _WORDS_A_LETTER * len(text) for _, text in shape.texts)
        case Pixels():
            return _WORDS_A_LABEL  # Its bytes are known only once they are compressed.


def _check_memory(words: int) -> None:
    if words > _MOST_WORDS:
        raise InputError(
            f"this picture is too large for .tex: it would need about {words / _MOST_WORDS:.1f} times the memory "
            r"that TeX can spare. Save it as .pdf, and put that in your document with \includegraphics"
        )


class _Writer:
    """Writes shapes as commands. Their lengths are in points, since TeX's numbers end at 16,383."""

    def __init__(self, scale: float, text: TexText) -> None:
        self.text = text
        self.colours: list[str] = []
        self.image_bytes = 0
        self._scale = scale
        self._offset: Point = (0, 0)

    def commands(self, shape: Shape, offset: Point) -> Iterable[str]:
        self._offset = offset
        match shape:
            case Boxes():
                return self._boxes(shape)
            case Lines():
                return self._lines(shape)
            case Discs():
                return self._discs(shape)
            case Polygon():
                corners = " -- ".join(self._at(x, y) for x, y in shape.points)
                return _paths(rf"\fill[{self._colour(shape.fill)}]", [f"{corners} -- cycle"])
            case Labels():
                return self._labels(shape)
            case Pixels():
                return self._pixels(shape)

    def _boxes(self, shape: Boxes) -> Iterator[str]:
        """TikZ's own rectangle takes TeX much more memory."""
        boxes = (
            rf"\ktsatbox{self._at(left, top)}({self._length(width)},{self._length(height)})"
            for left, top, width, height in shape.boxes
        )
        return _paths(rf"\fill[{self._colour(shape.fill)}]", boxes)

    def _lines(self, shape: Lines) -> Iterator[str]:
        style = f"{self._colour(shape.colour)}, line width={self._length(shape.width)}bp"
        if shape.dashed:
            dash = self._length(shape.dash_length)
            style += f", dash pattern=on {dash}bp off {dash}bp"
        for runs in _in_short_paths(shape.runs):
            chains = [" -- ".join(self._at(x, y) for x, y in run) for run in runs]
            yield from _paths(rf"\draw[{style}]", chains)

    def _discs(self, shape: Discs) -> Iterator[str]:
        style = f"fill={self._colour(shape.fill)}, radius={self._length(shape.radius)}bp"
        if shape.outline:
            style += f", draw={self._colour(shape.outline)}, line width={self._length(RIM_WIDTH)}bp"
        return _paths(rf"\path[{style}]", (f"{self._at(x, y)} circle[]" for x, y in shape.centres))

    def _labels(self, shape: Labels) -> Iterator[str]:
        anchor = "base" if shape.centred else "base west"
        size = shape.size * self._scale / TEXT_SIZE
        style = f"anchor={anchor}, scale={size:.4f}, text={self._colour(shape.colour)}"
        for (x, y), text in shape.texts:
            spelled = self.text.spelled(text, shape.bold)
            if shape.bold:
                spelled = rf"\textbf{{{spelled}}}"
            yield rf"\node[{style}] at {self._at(x, y + BASELINE * shape.size)} {{{spelled}}};"

    def _pixels(self, shape: Pixels) -> Iterator[str]:
        """TikZ has no bitmaps, and TeX no room for a box a pixel. So this is one of PDF's inline images."""
        left, top, width, height = shape.box
        rows, cols, _ = shape.colours.shape
        data = zlib.compress(shape.colours.tobytes())
        self.image_bytes += len(data)
        yield rf"\node[anchor=base west] at {self._at(left, top + height)} {{\ktsatpdf{{%"
        yield f"q {self._length(width)} 0 0 {self._length(height)} 0 0 cm"
        yield f"BI /W {cols} /H {rows} /BPC 8 /CS /RGB /F [/AHx /Fl] ID"
        yield data.hex("\n", -_LINE_LENGTH // 2) + "> EI Q}};"

    def _colour(self, colour: str) -> str:
        if colour not in self.colours:
            self.colours.append(colour)
        return _name(colour)

    def _at(self, x: float, y: float) -> str:
        return f"({self._length(x + self._offset[0])},{self._length(y + self._offset[1])})"

    def _length(self, pixels: float) -> str:
        return _number(pixels * self._scale)


def _in_short_paths(runs: Sequence[Run]) -> Iterator[list[Run]]:
    """The runs in groups of few points. A long run is cut, which its round ends hide."""
    group: list[Run] = []
    points = 0
    for run in runs:
        for first in range(0, len(run) - 1, _AT_ONCE):
            group.append(run[first : first + _AT_ONCE + 1])
            points += len(group[-1])
            if points >= _AT_ONCE:
                yield group
                group, points = [], 0
    yield group


def _paths(command: str, parts: Iterable[str]) -> Iterator[str]:
    remaining = iter(parts)
    while some := list(islice(remaining, _AT_ONCE)):
        path = textwrap.fill(" ".join(some), _LINE_LENGTH, subsequent_indent="  ", break_on_hyphens=False)
        yield f"{command} {path};"


def _name(colour: str) -> str:
    return f"ktsat{colour[1:]}"


def _number(value: float) -> str:
    return f"{value:.2f}".rstrip("0").removesuffix(".")


# Any text as LaTeX that prints it, and does nothing else.
#
# Latin letters are set in the document's own font. A small TeX has no fonts for the rest, so the file brings an
# outline for each such character, which the text calls by `\ktsatchar`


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
_OUTLINE_MACROS = r"""\gdef\ktsatchar#1{\csname ktsat:\detokenize{#1}\endcsname}
\gdef\ktsatbold#1{\csname ktsat bold:\detokenize{#1}\endcsname}
\def\ktsatoutline#1#2#3#4#5{\expandafter\gdef\csname #1:\detokenize{#2}\endcsname{%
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
