"""From bytes to text, however it was saved."""

from __future__ import annotations

import codecs
import re
import unicodedata

from ktsat.core.errors import InputError

_BOMS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# The control characters that no text holds: all but blanks, line ends, Ctrl-Z and escape.
_CONTROLS = re.compile("[\x00-\x08\x0e-\x19\x1c-\x1f]")
# A line end of any system.
_LINE_END = re.compile("\r*\n|\r")
_LOOK_ALIKES = str.maketrans("−–—‐・･•∙⋅“”", '----·····""', "\ufeff\u200b\u200d\u2060\ufe0e\ufe0f")


def _encoding(data: bytes) -> str:
    for bom, name in _BOMS:
        if data.startswith(bom):
            return name
    even, odd = data[:2000:2].count(0), data[1:2000:2].count(0)
    if max(even, odd) > len(data[:2000]) / 4:
        return "utf-16-le" if odd > even else "utf-16-be"
    return "utf-8"


def is_text(start: bytes) -> bool:
    return not _CONTROLS.search(start.decode(_encoding(start), "replace"))


def decode(data: bytes) -> str:
    encoding = _encoding(data)
    try:
        return data.decode(encoding)
    except UnicodeDecodeError:
        if encoding != "utf-8":
            raise InputError(f"the text is cut short or is not {encoding}: save it as UTF-8") from None
        return data.decode("cp1252", "replace")  # Older Windows programs.


def tidy(text: str) -> str:
    """One kind of line end, and plain marks for full-width and typographic ones."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).translate(_LOOK_ALIKES)
    if "\r" in text:
        text = _LINE_END.sub("\n", text)
    return text.rstrip("\x1a")
