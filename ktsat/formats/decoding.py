"""From bytes to text, however it was saved."""

from __future__ import annotations

import math
import re
import unicodedata

from ktsat.core.errors import InputError
from ktsat.core.words import quoted

UTF_8 = "utf_8"
SAMPLE = 4096  # Bytes. So much of a file tells text from a picture.

# The likeliest first, with their usual names. The library's own ranking is made for prose, and misjudges masks.
ENCODINGS = {
    UTF_8: "UTF-8",
    "utf_32": "UTF-32",
    "utf_16": "UTF-16",
    "cp932": "Shift-JIS",
    "cp1252": "cp1252",
    "latin_1": "Latin-1",
    "utf_16_le": "UTF-16LE",
    "utf_16_be": "UTF-16BE",
}
# The control characters that no text holds: all but blanks, line ends, Ctrl-Z and escape.
_CONTROLS = re.compile("[\x00-\x08\x0e-\x19\x1c-\x1f]")
# What a wrong reading looks like: half-width or private characters for cp1252's, and swapped bytes for ASCII.
_NONSENSE = {
    "cp932": re.compile("[\uff61-\uff9f\ue000-\uf8ff]"),
    "utf_16_le": re.compile("\\A[^\x00-\x7f]*\\Z"),
}
# A line end of any system.
_LINE_END = re.compile("\r*\n|\r")
_LOOK_ALIKES = str.maketrans("−–—‐・･•∙⋅“”", '----·····""', "\ufeff\u200b\u200d\u2060\ufe0e\ufe0f")


def encoding_of(data: bytes) -> str | None:
    """The likeliest of `ENCODINGS`, or None if the bytes are no text."""
    if data.isascii() and is_text(data, UTF_8):  # There is nothing to detect, and a mask can be huge.
        return UTF_8
    from charset_normalizer import from_bytes

    # A mask is all punctuation, which the library takes for a mess unless its threshold is lifted.
    matches = from_bytes(data, cp_isolation=list(ENCODINGS), threshold=math.inf, preemptive_behaviour=False)
    possible = {name for match in matches for name in match.could_be_from_charset}
    for name in ENCODINGS:
        if name in possible and is_text(data, name) and not _is_nonsense(data, name):
            return name
    return None


def _is_nonsense(data: bytes, encoding: str) -> bool:
    return encoding in _NONSENSE and _NONSENSE[encoding].search(data.decode(encoding)) is not None


def is_text(data: bytes, encoding: str) -> bool:
    """Whether the bytes begin like a text in this encoding."""
    try:
        return not _CONTROLS.search(data[:SAMPLE].decode(encoding, "replace"))
    except (LookupError, TypeError, ValueError):
        raise InputError(
            f"--encoding {quoted(encoding)} is unknown: name one such as utf-8 or cp437"
        ) from None


def decode(data: bytes, encoding: str) -> str:
    try:
        return data.decode(encoding)
    except UnicodeError as error:
        raise InputError(f"the text is not {encoding} ({error}): give another --encoding, or none") from None


def tidy(text: str) -> str:
    """One kind of line end, and plain marks for full-width and typographic ones."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).translate(_LOOK_ALIKES)
    if "\r" in text:
        text = _LINE_END.sub("\n", text)
    return text.rstrip("\x1a")
