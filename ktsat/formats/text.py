"""What every reader of text shares: plain marks and line ends, fences, tokens, and what makes a line a title."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable
from functools import cache

from ktsat.core.words import listed, quoted

Line = tuple[int, str]  # Its number in the file, and its text.

SAMPLE = 20_000  # Characters. So much of a text tells how it is written.
TRUTH_VALUE = re.compile(r"\b(true|false|null|none)\b", re.IGNORECASE)  # What programs print for 1 and 0.

_LINE_END = re.compile("\r*\n|\r")
_LOOK_ALIKES = str.maketrans(
    "−–—‐・･•∙⋅“”│┃║‖┆┇┊┋╎╏", '----·····""||||||||||', "\ufeff\u200b\u200d\u2060\ufe0e\ufe0f"
)
_FENCE = re.compile(r"([\s\ufeff]*+)```\w*")
_TOKEN = re.compile(r'[^\s,;|"]+')
_LETTERS = re.compile(r"[^\W\d_]+")
_LETTERS_THAT_ARE_MARKS = "XxOoSsEe"


def with_plain_line_ends(text: str) -> str:
    text = text.removeprefix("\ufeff")
    return _LINE_END.sub("\n", text) if "\r" in text else text


def tidy(text: str) -> str:
    """One kind of line end, and plain marks for full-width and typographic ones."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).translate(_LOOK_ALIKES)
    return with_plain_line_ends(text)


def unfenced(text: str) -> str:
    """Without the Markdown fence round all of it. Its line stays, blank, so that messages count lines rightly."""
    if fence := _FENCE.match(text):
        return fence[1] + text[fence.end() :].rstrip().removesuffix("```")
    return text


def tokens_of(line: str) -> list[str]:
    """Its cells that are not empty, whatever parts them."""
    return _TOKEN.findall(line)


def words_of(line: str) -> list[str]:
    return _LETTERS.findall(line)


def is_title(line: str, marks: str = "", shortest: int = 2) -> bool:
    """Whether it holds a word. Marks such as X and S make none, and nor do those that the user has named."""
    letter = _letter_beside(marks)
    if not letter.search(line):  # As in most rows, which may be very long.
        return False
    words = words_of(TRUTH_VALUE.sub("", line))
    return any((len(word) >= shortest or _is_ideographic(word)) and letter.search(word) for word in words)


def _is_ideographic(word: str) -> bool:
    return len(word) > 1 and not word.isascii()


@cache
def _letter_beside(marks: str) -> re.Pattern[str]:
    return re.compile(rf"[^\W\d_{_LETTERS_THAT_ARE_MARKS}{re.escape(marks)}]")


def line_number(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1


def dropped_note(lines: Iterable[Line], *others: str) -> list[str]:
    """The note on what was left out of a file, if anything was."""
    dropped = [*others, *(f"line {number} ({quoted(text.strip(), most=24)})" for number, text in lines)]
    return [f"dropped {listed(dropped, most=3)}"] if dropped else []
