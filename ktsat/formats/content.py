"""From a file to what it holds: text, or the bytes of a picture."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Iterator
from dataclasses import dataclass

from ktsat.core.errors import InputError
from ktsat.formats import files
from ktsat.formats.decoding import ENCODINGS, SAMPLE, UTF_8, decode, encoding_of, is_text
from ktsat.formats.fences import bare_document
from ktsat.formats.spreadsheets import is_workbook, workbook_text

# How the pictures begin that are stored as text: Netpbm, XBM and XPM.
PICTURE_HEADER = re.compile(rb"P[1-6]\s|#define |/\* XPM")

_NAME_WITHIN = 20  # Characters. A message that names its file does so this early: "there is no file ...".


@dataclass(frozen=True)
class Content:
    """What a file holds."""

    body: str | bytes  # Text, or the bytes of what may be a picture.
    origin: str | None = None  # Where the text came from, unless it was UTF-8: an encoding, or a sheet.

    def title(self, name: str) -> str:
        """What the user is told was read."""
        return name if self.origin is None else f"{name} ({self.origin})"

    @contextlib.contextmanager
    def explaining(self) -> Iterator[None]:
        """End any `InputError` with the text's origin, which may be its true cause."""
        try:
            yield
        except InputError as error:
            if self.origin is None:
                raise
            raise InputError(f"{error} ({self.origin})") from None


@contextlib.contextmanager
def opened(path: files.PathLike, encoding: str | None) -> Iterator[tuple[str | bytes, str]]:
    """A file's body and title. An `InputError` from within names the file, and its encoding or sheet."""
    with _naming(path):
        content = load_content(path, encoding)
        with content.explaining():
            yield content.body, content.title(files.label(path))


@contextlib.contextmanager
def _naming(path: files.PathLike) -> Iterator[None]:
    """Put the file's name before any `InputError` that does not begin by naming it."""
    try:
        yield
    except InputError as error:
        name = files.label(path)
        opening = f" {error}"[: _NAME_WITHIN + len(name)]
        if f" {name}" in opening:
            raise
        raise InputError(f"{name}: {error}") from None


def load_content(path: files.PathLike, encoding: str | None) -> Content:
    """Without an `encoding`, that of a text is detected."""
    data = load_bytes(path)
    if is_workbook(data):
        return Content(*workbook_text(data))
    if PICTURE_HEADER.match(data):
        return Content(data)
    if encoding:
        return _as_told(data, encoding)
    return _as_detected(data)


def load_bytes(path: files.PathLike) -> bytes:
    with files.reading(path) as file:
        start = file.read(SAMPLE)
        if start == bytes(SAMPLE):  # Only zeros, of which a device may never run out.
            raise InputError("the file is binary: save it as text or PNG")
        return files.read_rest(file, start)


def _as_told(data: bytes, encoding: str) -> Content:
    if not is_text(data, encoding) and not is_text(data, encoding_of(data)):
        return Content(data)  # A folder may hold pictures beside its texts.
    return Content(bare_document(decode(data, encoding)), f"as {encoding}, by --encoding")


def _as_detected(data: bytes) -> Content:
    encoding = encoding_of(data)
    if not is_text(data, encoding):
        return Content(data)
    text = bare_document(decode(data, encoding))
    if ENCODINGS[encoding] == UTF_8:
        return Content(text)
    return Content(text, f"taken as {ENCODINGS[encoding]}; --encoding names another")
