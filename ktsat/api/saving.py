"""Writing an answer to a file, in the format that its suffix names."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from pathlib import Path

from ktsat.core.choices import PARTIAL_GOALS
from ktsat.core.errors import InputError
from ktsat.core.problem import fixed_steps
from ktsat.core.result import Result
from ktsat.core.words import listed
from ktsat.formats import files
from ktsat.formats.document import document_text, rows_of
from ktsat.formats.options import options_line
from ktsat.render.scene import as_result, is_puzzle
from ktsat.render.text import as_text, numbered_rows

PICTURES = (".svg", ".png", ".html")
SUFFIXES = (".txt", ".json", ".csv", *PICTURES)


def check_target(path: files.PathLike, suffixes: tuple[str, ...] = SUFFIXES) -> str:
    suffix = Path(path).suffix.lower()
    if suffix not in suffixes:
        raise InputError(
            f"cannot write {files.label(path)}: this answer can be saved as {listed(suffixes, 'or')}"
        )
    files.check_writable(path)
    return suffix


def save(answer: object, path: files.PathLike, *, title: str | None = None, compact: bool = False) -> None:
    """Write a result, tour, proof, problem or board. The file is written whole or not at all.

    `title` heads a picture. A puzzle is drawn without its solution: save its `tour` for that.
    """
    suffix, result = check_target(path), as_result(answer)
    with files.writing(path) as file:
        for piece in _pieces(result, suffix, title, compact):
            file.write(piece if isinstance(piece, bytes) else piece.encode(errors="backslashreplace"))


def _pieces(result: Result, suffix: str, title: str | None, compact: bool) -> Iterable[str | bytes]:
    if suffix not in PICTURES:
        return {".txt": as_text(result), ".json": document_text(result, compact), ".csv": _csv(result)}[
            suffix
        ]
    from ktsat.render import html, layout, png, svg

    if suffix == ".html":
        return [html.as_html(result, title)]
    return [(png.as_png if suffix == ".png" else svg.as_svg)(layout.picture_of(result, title=title))]


def _csv(result: Result) -> Iterator[str]:
    """The tour's steps; without a tour, the board. No cell holds a user's text."""
    if is_puzzle(result):
        steps = {square: str(step) for step, square in fixed_steps(result.problem)}
        yield f'"{options_line(result.problem.replace(clues=()))}"\n'
        for row, marks in enumerate(rows_of(result.problem.board)):
            yield ",".join(steps.get((row, col), mark) for col, mark in enumerate(marks)) + "\n"
    elif result.tour is not None:
        problem = result.tour.problem
        if problem.piece.name != "knight" or problem.wrap or problem.goal in PARTIAL_GOALS:
            yield f'"{options_line(problem)}"\n'  # The numbers alone would not read back as a tour.
        yield from numbered_rows(result.tour, ",")
    else:
        yield result.status + "\n"
        yield from (",".join(row) + "\n" for row in rows_of(result.problem.board))
