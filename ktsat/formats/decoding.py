"""From bytes to text, however it was saved."""

from __future__ import annotations

import re
import unicodedata

from ktsat.core.errors import InputError
from ktsat.core.words import quoted

UTF_8 = "UTF-8"
SAMPLE = 4096  # Bytes. So much of a file tells text from a picture.

# What a file may be in, with the usual name of each. On thirty marks, a longer list makes for wild guesses.
ENCODINGS = {
    "ascii": UTF_8,
    "utf-8": UTF_8,
    "utf-8-sig": UTF_8,
    "utf-16": "UTF-16",
    "utf-32": "UTF-32",
    "cp932": "Shift-JIS",
    "cp1252": "cp1252",
}
# The control characters that no text holds: all but padding, blanks, line ends, Ctrl-Z and escape.
_CONTROLS = re.compile("[\x01-\x08\x0e-\x19\x1c-\x1f]")
_PLAIN_ASCII = re.compile(rb"[ -~\t\r\n]+")
# A line end of any system.
_LINE_END = re.compile("\r*\n|\r")
_LOOK_ALIKES = str.maketrans("−–—‐・･•∙⋅“”", '----·····""', "\ufeff\u200b\u200d\u2060\ufe0e\ufe0f")


def encoding_of(data: bytes) -> str:
    """The likeliest of `ENCODINGS`. Where the library has no opinion, it is the one that takes any byte."""
    if _PLAIN_ASCII.fullmatch(data):  # The library takes longer to load than a small board takes to tour.
        return "ascii"
    from chardet import detect

    guess = detect(
        data,
        include_encodings=ENCODINGS,
        no_match_encoding="cp932",
        max_bytes=len(data) + 1,
        compat_names=False,
    )
    return guess["encoding"] or "cp1252"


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
        return data.decode(encoding).replace("\0", "")  # Padding, as in UTF-16 without its mark.
    except UnicodeError as error:
        raise InputError(f"the text is not {encoding} ({error}): give another --encoding, or none") from None


def tidy(text: str) -> str:
    """One kind of line end, and plain marks for full-width and typographic ones."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).translate(_LOOK_ALIKES)
    if "\r" in text:
        text = _LINE_END.sub("\n", text)
    return text.rstrip("\x1a")
