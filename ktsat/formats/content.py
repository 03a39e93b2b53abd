"""From a file to what it holds: a text, or the bytes of a picture."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Iterator
from dataclasses import dataclass

from ktsat.core.words import quoted
from ktsat.formats import files
from ktsat.formats.text import unfenced
from ktsat.formats.workbooks import is_workbook, workbook_text
from ktsat.runtime.dialect import as_typed
from ktsat.runtime.errors import InputError

# What a file may be in, with the name to tell the user. On thirty marks, a longer list makes for wild guesses.
_ENCODINGS = {
    **dict.fromkeys(["ascii", "utf-8", "utf-8-sig"]),
    **dict.fromkeys(["utf-16", "utf-16-le", "utf-16-be"], "UTF-16"),
    "utf-32": "UTF-32",
    "cp932": "Shift-JIS",
    "cp1252": "cp1252",
}
# How pictures begin: PNG, JPEG, GIF, TIFF, BMP and WebP, and those that are stored as text.
_PICTURE = re.compile(
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|BM....\0\0|RIFF|P[1-6]\s|#define |/\* XPM", re.DOTALL
)
_DECLARES_ITS_ENCODING = re.compile(rb"<\?xml[^>]*\bencoding\b")
_COLOUR_CODES = re.compile(rb"\x1b\[[0-9;]*m")  # As in a program's output that was saved from a terminal.
_ZEROS = 4096  # Bytes. A device may never run out of them.


@dataclass(frozen=True)
class Content:
    """What a file holds. A picture has only `data`, and XML that declares its encoding keeps that too."""

    text: str | None
    data: bytes = b""
    name: str = "the text"
    origin: str | None = None  # Where the text came from, unless it was UTF-8: an encoding, or a sheet.

    @classmethod
    def of_text(cls, text: str) -> Content:
        return cls(unfenced(text))

    @property
    def title(self) -> str:
        """What the user is told was read."""
        return self.name if self.origin is None else f"{self.name} ({as_typed(self.origin)})"

    @contextlib.contextmanager
    def explaining(self) -> Iterator[None]:
        """Any `InputError` gets the file's name, and the text's origin, which may be its true cause."""
        try:
            yield
        except InputError as error:
            origin = "" if self.origin is None else f" ({self.origin})"
            error.args = (f"{self.name}: {error}{origin}",)
            raise


@contextlib.contextmanager
def opened(path: files.PathLike, encoding: str | None) -> Iterator[Content]:
    """A file's content. An `InputError` from within names the file."""
    content = load_content(path, encoding)
    with content.explaining():
        yield content


def load_content(path: files.PathLike, encoding: str | None) -> Content:
    """Without an `encoding`, that of a text is detected."""
    name = files.label(path)
    with files.reading(path) as file:
        data = file.read(_ZEROS)
        if data != bytes(_ZEROS):
            data = files.read_rest(file, data)
    with Content(None, name=name).explaining():
        if is_workbook(data):
            text, sheet = workbook_text(data)
            return Content(text, name=name, origin=sheet)
        if _PICTURE.match(data):
            return Content(None, data, name)
        if encoding:
            return Content(
                unfenced(_decoded(data, encoding)), name=name, origin=f"as {encoding}, by --encoding"
            )
        return _as_detected(data, name)


def _decoded(data: bytes, encoding: str) -> str:
    try:
        return data.decode(encoding).rstrip("\x1a")
    except UnicodeError as error:
        raise InputError(f"the text is not {encoding} ({error}): give another --encoding, or none") from None
    except (LookupError, TypeError, ValueError):
        raise InputError(
            f"--encoding {quoted(encoding)} is unknown: name one such as utf-8 or cp437"
        ) from None


def _as_detected(data: bytes, name: str) -> Content:
    from chardet import detect

    if _DECLARES_ITS_ENCODING.match(data):  # Its parser decodes it. The text serves only to tell its kind.
        return Content(data.decode("latin-1"), data, name)
    body = _COLOUR_CODES.sub(b"", data).rstrip(b"\x1a")  # Ctrl-Z is how DOS ends a text.
    # The library passes over Shift-JIS that has symbols alone, such as ■ and □. No other of these can hold them.
    encoding = detect(
        body,
        include_encodings=_ENCODINGS,
        no_match_encoding="cp932",
        max_bytes=len(body) + 1,
        compat_names=False,
    )["encoding"]
    if encoding is None:
        return Content(None, data, name)
    origin = _ENCODINGS[encoding] and f"taken as {_ENCODINGS[encoding]}; --encoding names another"
    return Content(unfenced(_decoded(body, encoding)), name=name, origin=origin)
