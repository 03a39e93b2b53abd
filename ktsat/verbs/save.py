"""`save` and `plot`: an answer in the format that a file's suffix names, or on matplotlib's axes."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from ktsat.core.choices import Style, choose
from ktsat.core.result import Result
from ktsat.core.words import listed, quoted
from ktsat.formats import files
from ktsat.formats.document import document_text
from ktsat.formats.sizes import Width, width_of
from ktsat.render.drawing import Drawing
from ktsat.render.scene import as_result
from ktsat.render.sheets import as_csv
from ktsat.render.text import as_text
from ktsat.runtime.errors import InputError
from ktsat.verbs.puzzle.booklet import booklet_as_pdf, has_pages, refuse_looks, refuse_paper

if TYPE_CHECKING:
    from matplotlib.axes import Axes

DRAWINGS = (".svg", ".png", ".pdf", ".tex")  # The pictures that have a style and a width.
PICTURES = (*DRAWINGS, ".html")
SUFFIXES = (".txt", ".json", ".csv", *PICTURES, ".lean")


def save(
    answer: object,
    path: files.PathLike,
    *,
    title: str | None = None,
    compact: bool = False,
    style: str = "steps",
    width: str | None = None,
    paper: str | None = None,
) -> None:
    """Write an answer to a file. The file is written whole or not at all.

    A tour, proof or result that was made by hand is verified first. If it does not hold, it is saved as
    "unknown", with its fault as the reason.

    Args:
        answer: A result, tour, proof, problem or board. A puzzle is drawn without its solution: save its
            `tour` for that. A booklet is saved as `.pdf`, in a style and at a width of its own.
        path: The file. Its suffix names the format: `.txt`, `.json`, `.csv`, `.svg`, `.png`, `.pdf`,
            `.tex`, `.html` or `.lean`.
        title: The heading of a picture, in place of the answer's headline. A puzzle keeps its rules below it.
        compact: In JSON, write a tour as one character a move.
        style: How an SVG, PNG, PDF or TeX picture shows a tour: "steps" is a path through numbered discs, "path"
            leaves those out, "numbers" is a black and white grid, and "line" is one line for a plotter.
        width: The width of such a picture on paper, such as "180mm". The units are mm, cm, in, pt and px.
        paper: Of a booklet, "a4" or "letter". None is A4.

    Raises:
        InputError: The suffix is none of those, the file cannot be written, `answer` is of another type,
            the style or the width is invalid, or the board is too large for the style. Or a `.lean` file cannot
            hold the answer.
    """
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"save takes the answer and then the file's name, and {quoted(path)} is no name")
    suffix = check_target(path)
    chosen = choose(Style, "style", style)
    on_paper = None if width is None else width_of(width)
    result = as_result(answer)
    if has_pages(result):
        check_target(path, (".pdf",))
        refuse_looks(chosen, width)
        pieces: Iterable[str | bytes] = [booklet_as_pdf(result, title, paper)]
    else:
        refuse_paper(result, paper)
        pieces = _pieces(result, suffix, title, compact, chosen, on_paper)
    with files.writing(path) as file:
        for piece in pieces:
            file.write(piece if isinstance(piece, bytes) else piece.encode(errors="backslashreplace"))


def plot(answer: object, ax: Axes | None = None, *, title: str | None = None, style: str = "steps") -> Axes:
    """Draw the picture of an answer on matplotlib's axes, as NetworkX's `draw` does a graph.

    On a flat board, x is then the column and y the row, so that marks of your own land on its squares.

    Args:
        answer: A result, tour, proof, problem or board.
        ax: The axes. None takes the current ones of `matplotlib.pyplot`.
        title: The heading, in place of the answer's headline. `""` leaves none.
        style: "steps", "path", "numbers" or "line", as for `save`.

    Returns:
        The axes.

    Raises:
        InputError: `answer` is of another type or is a booklet, `ax` is not one axes, the style is invalid,
            or the board is too large for it.

    >>> import ktsat
    >>> from matplotlib.figure import Figure
    >>> left, right = Figure().subplots(1, 2)
    >>> plot(ktsat.solve("5x5"), left) is left
    True
    """
    from matplotlib.axes import Axes

    from ktsat.render.axes import draw_on
    from ktsat.render.styling import styled_picture

    result = as_result(answer)
    if has_pages(result):
        raise InputError("a booklet has pages: save it as .pdf, or plot one of its puzzles")
    if ax is not None and not isinstance(ax, Axes):
        raise InputError(f"ax must be one of matplotlib's axes, such as axes[0], and not {quoted(ax)}")
    picture = styled_picture(result, choose(Style, "style", style), title, None)
    if ax is None:
        from matplotlib import pyplot

        ax = pyplot.gca()
    draw_on(ax, picture)
    return ax


def check_target(path: files.PathLike, suffixes: tuple[str, ...] = SUFFIXES) -> str:
    """The suffix of a file that can be written. Raises `InputError`."""
    suffix = Path(path).suffix.lower()
    if suffix not in suffixes:
        choices = listed(suffixes, "or")
        raise InputError(f"cannot write {files.label(path)}: this answer can be saved as {choices}")
    files.check_writable(path)
    return suffix


def _pieces(
    result: Result, suffix: str, title: str | None, compact: bool, style: Style, width: Width | None
) -> Iterable[str | bytes]:
    if suffix == ".txt":
        return as_text(result)
    if suffix == ".json":
        return document_text(result, compact)
    if suffix == ".csv":
        return as_csv(result._sheet())
    if suffix == ".lean":
        return [_in_lean(result)]
    if suffix == ".html":
        from ktsat.render.html import as_html

        return [as_html(result, title)]
    from ktsat.render.styling import styled_picture

    return [_encoded(styled_picture(result, style, title, width, prose_apart=suffix == ".tex"), suffix)]


def _in_lean(result: Result) -> str:
    from ktsat.formats.lean.every_size import theorem_in_lean
    from ktsat.formats.lean.one_board import answer_in_lean

    theorem = result._own_document()
    return answer_in_lean(result) if theorem is None else theorem_in_lean(json.loads(theorem))


def _encoded(picture: Drawing, suffix: str) -> str | bytes:
    """Only the format that is asked for loads its library."""
    if suffix == ".png":
        from ktsat.render.png import as_png

        return as_png(picture)
    if suffix == ".pdf":
        from ktsat.render.pdf import as_pdf

        return as_pdf(picture)
    if suffix == ".tex":
        from ktsat.render.tikz import as_tikz

        return as_tikz(picture)
    from ktsat.render.svg import as_svg

    return as_svg(picture)
