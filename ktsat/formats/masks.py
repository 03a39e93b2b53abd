"""From a size, a mask or a picture to a problem, and from a problem to a mask."""

from __future__ import annotations

import contextlib
import os
import re
from collections.abc import Iterator, Mapping
from typing import Any, TypedDict, Unpack

import numpy as np

from ktsat.core.board import Array, Board, check_grid_size, squares_of
from ktsat.core.errors import InputError
from ktsat.core.problem import Problem, Question
from ktsat.core.words import counted, listed, quoted
from ktsat.formats import files
from ktsat.formats.cells import Cells, split_cells
from ktsat.formats.decoding import decode, is_text, tidy
from ktsat.formats.document import parse_json, problem_from, rows_of
from ktsat.formats.lines import Found, find_lines
from ktsat.formats.marks import MarkReader, chosen, legend, refuse_labels, with_blank_rows
from ktsat.formats.options import QUESTION_KEYS, options_line
from ktsat.formats.pictures import picture_cells

Source = str | os.PathLike[str] | Board | Problem
SIZE = re.compile(r"\s*(-?\d{1,30})\s*[xX×*]\s*(-?\d{1,30})\s*")


class Spelling(TypedDict, total=False):
    """The keyword arguments that say how a mask is to be read."""

    square: str
    hole: str
    invert: bool
    size: str | tuple[int, int] | None


class ReadOptions(Question, Spelling, total=False):
    pass


def read(path: files.PathLike, **options: Unpack[ReadOptions]) -> Problem:
    """Read a mask, a picture, or the question of a ktsat document. `"-"` is standard input."""
    return read_file(path, options)


def read_file(path: files.PathLike, options: Mapping[str, Any], in_progress: bool = False) -> Problem:
    with naming(path):
        return problem_in(load_content(path), files.label(path), options, in_progress)


def parse(text: str, **options: Unpack[ReadOptions]) -> Problem:
    r"""Read a mask from text.

    >>> parse("S###\n####\n###.").start
    (0, 0)
    """
    return problem_in(text, "the text", options)


def as_problem(source: Source, question: Mapping[str, Any], in_progress: bool = False) -> Problem:
    """What every verb does with its first argument. A string is a size, a mask of several lines, or a path."""
    if unknown := set(question) - set(QUESTION_KEYS):
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    if isinstance(source, Problem):
        return with_question(source, question) if question else source
    if isinstance(source, str) and SIZE.fullmatch(source):
        source = Board.rectangle(*parse_size(source))
    if isinstance(source, Board):
        return Problem(source, **question)
    if isinstance(source, str) and "\n" in source:
        return problem_in(source, "the text", question, in_progress)
    if isinstance(source, str | os.PathLike):
        return read_file(source, question, in_progress)
    raise InputError(
        f"{quoted(source)} is no board: give a size such as '8x8', a path, a Problem, or Board.from_array(...)"
    )


def parse_size(size: str | tuple[int, int]) -> tuple[int, int]:
    found = SIZE.fullmatch(size if isinstance(size, str) else "x".join(map(str, size)))
    if not found:
        raise InputError(f"{quoted(size)} is not a size: write ROWSxCOLS, such as 8x8")
    check_grid_size(int(found[1]), int(found[2]))
    return int(found[1]), int(found[2])


def with_question(problem: Problem, question: Mapping[str, Any]) -> Problem:
    own = {key: getattr(problem, key) for key in QUESTION_KEYS}
    return problem.replace(**overridden(own, question))


def overridden(own: Mapping[str, Any], question: Mapping[str, Any]) -> dict[str, Any]:
    """The question wins, except that its clues join those of other steps. No clues at all clears them."""
    merged = {**own, **question}
    if given := question.get("clues"):
        with contextlib.suppress(TypeError, ValueError):  # Problem says what is wrong with such clues.
            pairs = list(given.items() if isinstance(given, Mapping) else given)
            merged["clues"] = [*(clue for clue in own.get("clues", ()) if clue[0] not in dict(pairs)), *pairs]
            if 1 in dict(pairs) and "start" not in question:
                merged["start"] = None
    return merged


@contextlib.contextmanager
def naming(path: files.PathLike) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        name = files.label(path)
        raise InputError(
            str(error) if f" {name}" in f" {error}"[: 20 + len(name)] else f"{name}: {error}"
        ) from None


def load_content(path: files.PathLike) -> str | bytes:
    """The text of a file, or its bytes if it may be a picture."""
    with files.reading(path) as file:
        start = file.read(4096)
        if start == bytes(4096):
            raise InputError("the file is binary: save it as text or PNG")
        data = files.read_rest(file, start)
    if not is_text(start) or re.match(rb"P[1-6]\s|#define |/\* XPM", start):
        return data
    text = decode(data)
    fence = re.match(r"[\s\ufeff]*```\w*\s*(?=\{)", text)  # A document, as pasted from a chat or a page.
    return text[fence.end() :].rstrip().removesuffix("```") if fence else text


def is_document(text: str) -> bool:
    return bool(re.match(r"[\s\ufeff]*\{\s*[\"}]", text))


def problem_in(
    content: str | bytes, name: str, options: Mapping[str, Any], in_progress: bool = False
) -> Problem:
    if unknown := set(options) - set(ReadOptions.__annotations__):
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    question = {key: options[key] for key in QUESTION_KEYS if key in options}
    own: dict[str, Any] = {}
    if isinstance(content, bytes):
        cells = picture_cells(content, parse_size(options["size"]) if options.get("size") else None)
        cells = cells ^ bool(options.get("invert"))
        notes = [f"{'light' if options.get('invert') else 'dark'} pixels are squares"]
    elif options.get("size"):
        raise InputError("--size scales pictures only, and this is text")
    elif is_document(content):
        problem = problem_from(parse_json(content)).replace(goal=None, custom_rules=False)
        cells, own = problem.board.cells, {key: getattr(problem, key) for key in QUESTION_KEYS}
        notes = ["the question of a ktsat document"]
    else:
        cells, own, notes = _mask(content, options, in_progress)
    if not cells.any():
        raise InputError(f"the board has no squares, as read ({', '.join(notes)}): try --invert, or --square")
    board = Board(cells)
    return Problem(board, reading=reading_line(name, board, notes), **overridden(own, question))


def find_cells(text: str, options: Mapping[str, Any]) -> tuple[Found, MarkReader]:
    square, hole = (tidy(options.get(key) or "").replace(" ", "") for key in ("square", "hole"))
    if re.search(r"^(Impossible|Unknown): there", text[:5000], re.MULTILINE):
        raise InputError("this is an answer in words, which cannot be read back: save it with -o FILE.json")
    found = find_lines(tidy(text), square + hole)
    return found, MarkReader(split_cells(found.lines, found.files), square, hole)


def _mask(
    text: str, options: Mapping[str, Any], in_progress: bool
) -> tuple[Array, dict[str, Any], list[str]]:
    found, reader = find_cells(text, options)
    if not found.files and found.options is None:
        refuse_labels(reader.cells)
    marks = reader.as_mask(in_progress)
    cells = with_blank_rows(reader.cells, marks)
    notes = legend(cells, marks, "clues")
    plain = marks.squares
    if options.get("invert"):
        plain = [0, *marks.holes]
        notes.append("then squares and holes were swapped")
    grid = chosen(cells, [*plain, *marks.steps, *marks.ends.values()])
    own: dict[str, Any] = {role: _places(cells, [code])[0][1] for role, code in marks.ends.items()}
    clues = {marks.steps[code]: square for code, square in _places(cells, list(marks.steps))}
    if 1 in clues and own.setdefault("start", clues[1]) != clues.pop(1):
        raise InputError("both S and 1 mark a start: keep one")
    own["clues"] = list(clues.items())
    return grid, overridden(own, found.options or {}), notes + dropped_notes(found)


def _places(cells: Cells, codes: list[int]) -> list[tuple[int, tuple[int, int]]]:
    where = np.flatnonzero(chosen(cells, codes)) if codes else np.empty(0, dtype=int)
    return list(zip(cells.codes.flat[where].tolist(), squares_of(where, cells.codes.shape[1]), strict=True))


def dropped_notes(found: Found) -> list[str]:
    dropped = ["chess labels"] * found.files
    dropped += [f"line {number} ({quoted(line.strip(), 24)})" for number, line in found.dropped]
    notes = ["options from its ktsat: line"] if found.options else []
    return [*notes, f"dropped {listed(dropped, most=3)}"] if dropped else notes


def reading_line(name: str, board: Board, notes: list[str]) -> str:
    return f"Read {name}: {board.rows}x{board.cols}, {counted(len(board), 'square')}; {', '.join(notes)}."


def mask_text(problem: Problem) -> Iterator[str]:
    """A mask that reads back as the same question."""
    board = problem.board
    drawn = dict(problem.clues) if board.cols > 1 and len(problem.clues) + 1 < len(board) <= 10_000 else {}
    if drawn and problem.start:
        drawn[1] = problem.start
    rest = problem.replace(clues=()) if drawn else problem
    yield options_line(rest.replace(start=None) if drawn and not problem.end else rest) + "\n"
    steps, width = {square: str(step) for step, square in drawn.items()}, len(str(max(drawn, default=0)))
    for row, text in enumerate(rows_of(board)):
        yield (
            " ".join(steps.get((row, col), mark).rjust(width) for col, mark in enumerate(text)) + "\n"
            if drawn
            else text + "\n"
        )
