"""Writing an answer to a file, in the format that its suffix names."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from ktsat.core.errors import InputError
from ktsat.core.result import Result
from ktsat.core.words import listed
from ktsat.formats import files
from ktsat.formats.document import document_text
from ktsat.render.scene import as_result
from ktsat.render.sheets import as_csv
from ktsat.render.text import as_text

PICTURES = (".svg", ".png", ".html")
SUFFIXES = (".txt", ".json", ".csv", *PICTURES)


def save(answer: object, path: files.PathLike, *, title: str | None = None, compact: bool = False) -> None:
    """Write an answer to a file. The file is written whole or not at all.

    A tour, proof or result that was made by hand is verified first. If it does not hold, it is saved as
    "unknown", with its fault as the reason.

    Args:
        answer: A result, tour, proof, problem or board. A puzzle is drawn without its solution: save its
            `tour` for that.
        path: The file. Its suffix names the format: `.txt`, `.json`, `.csv`, `.svg`, `.png` or `.html`.
        title: The heading of a picture, in place of the answer's headline.
        compact: In JSON, write a tour as one character a move.

    Raises:
        InputError: The suffix is none of those, the file cannot be written, or `answer` is of another type.
    """
    suffix = check_target(path)
    result = as_result(answer)
    with files.writing(path) as file:
        for piece in _pieces(result, suffix, title, compact):
            file.write(piece if isinstance(piece, bytes) else piece.encode(errors="backslashreplace"))


def check_target(path: files.PathLike, suffixes: tuple[str, ...] = SUFFIXES) -> str:
    """The suffix of a file that can be written. Raises `InputError`."""
    suffix = Path(path).suffix.lower()
    if suffix not in suffixes:
        choices = listed(suffixes, "or")
        raise InputError(f"cannot write {files.label(path)}: this answer can be saved as {choices}")
    files.check_writable(path)
    return suffix


def _pieces(result: Result, suffix: str, title: str | None, compact: bool) -> Iterable[str | bytes]:
    if suffix == ".txt":
        return as_text(result)
    if suffix == ".json":
        return document_text(result, compact)
    if suffix == ".csv":
        return as_csv(result._sheet())
    return [_picture(result, suffix, title)]


def _picture(result: Result, suffix: str, title: str | None) -> str | bytes:
    from ktsat.render.html import as_html
    from ktsat.render.layout import picture_of
    from ktsat.render.png import as_png
    from ktsat.render.svg import as_svg

    if suffix == ".html":
        return as_html(result, title)
    picture = picture_of(result, title=title)
    if suffix == ".png":
        return as_png(picture)
    return as_svg(picture)
