"""Reading any file. `understand` tells its kind by its content, and returns what it holds as a typed value."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from typing import TYPE_CHECKING, Any, TypeAlias, TypedDict, Unpack

from ktsat.core.board import Board
from ktsat.core.graph_board import GraphBoard, is_network
from ktsat.core.origin import Origin
from ktsat.core.problem import Problem, Question
from ktsat.core.words import listed, quoted
from ktsat.formats import files
from ktsat.formats.content import Content, opened
from ktsat.formats.dimacs import refuse_bare_edges
from ktsat.formats.document import parse_json, problem_from
from ktsat.formats.edge_lists import GraphReading
from ktsat.formats.graphml import is_graphml
from ktsat.formats.graphs import is_graph_file, read_graph, read_six, six_lines
from ktsat.formats.masks import posed, read_adjacency, read_drawn_mask, read_mask
from ktsat.formats.options import (
    READING_KEYS_OF_A_LINE,
    SPELLING_KEYS,
    flag_of,
    question_in,
    question_keys,
    refuse_unknown_keywords,
    with_question,
)
from ktsat.formats.sizes import BOARD_SIZE, board_of_size
from ktsat.formats.text import Line
from ktsat.formats.written import NOTHING_MORE, Asked, Written
from ktsat.runtime.errors import InputError

if TYPE_CHECKING:
    import networkx as nx

    Source: TypeAlias = str | os.PathLike[str] | Board | GraphBoard | nx.Graph | Problem
else:
    Source = str | os.PathLike[str] | Board | GraphBoard | Problem  # NetworkX loads only where it is used.

# How a JSON object begins: a brace, and then a key or the closing brace.
_OBJECT_OPENING = re.compile(r"[\s\ufeff]*\{\s*[\"}]")
_BURIED_DOCUMENT = re.compile(r'[\s\ufeff]*(?:\[|(?://|#).*\n)\s*\{\s*"format"')

# The keywords of reading that make no sense for a graph, and what each is for.
_FOR_GRIDS = {
    "size": "a picture or a text of one line",
    "layers": "a mask or a picture",
    "invert": "a mask or a picture",
    "square": "a mask",
    "hole": "a mask",
    "in_order": "a mask with numbers",
    "adjacency": "a matrix of 0 and 1",
}

# How GML, DOT, and lists of edges or of neighbours begin. A matrix of 0 and 1 is none of them.
_OTHER_GRAPH_FILE = re.compile(
    r"(?:\s*+#.*+\n)*+\s*+(?:(?:strict )?graph\b|(?![01\s,]*+\Z)(?:\w++[ \t,]++\w++.*+\n){2})"
)

# The keys under which other programs keep a tour in a JSON object.
_KEYS_OF_A_TOUR = ("tour", "path", "order", "route", "moves", "solution", "board")


class FlatSpelling(TypedDict, total=False):
    """`Spelling` without `layers`, which a survey takes in a wider sense."""

    square: str
    hole: str
    invert: bool
    size: str | int | tuple[int, int] | None
    in_order: bool
    adjacency: bool
    encoding: str | None


class Spelling(FlatSpelling, total=False):
    """The keyword arguments that say how a mask is to be read.

    Attributes:
        square (str): The marks that are squares, for a mask whose marks do not speak for themselves.
            Defaults to "".
        hole (str): The marks that are holes, likewise. Defaults to "".
        invert (bool): Whether to swap squares and holes. Defaults to False.
        size (str, int, pair or None): The rows and columns to scale a picture to, or to fold a text of one
            line into, such as `"20x30"`. With `"20x"` or `"x30"` the other side follows, and a lone number is
            a picture's longer side. Defaults to None.
        in_order (bool): Whether the numbers give only an order, and not steps. The lowest is the start, the
            highest the end of an open tour, and the others are passed on the way. Defaults to False.
        adjacency (bool): Whether a matrix of 0 and 1 is the adjacency matrix of a graph, whose nodes count from
            0. Defaults to False.
        encoding (str or None): The encoding of a text file, such as `"cp437"`. With None, ktsat tells
            UTF-8, UTF-16, UTF-32, cp1252 and Shift-JIS apart. Defaults to None.
        layers (int or None): Into how many layers of one height to cut the rows, for a box. Defaults to None.
    """

    layers: int | None


class ReadOptions(Question, Spelling, total=False):
    """The keyword arguments of a function that reads a file."""


def read(path: files.PathLike, **options: Unpack[ReadOptions]) -> Problem:
    """Read a question from a file.

    Args:
        path: A mask, an .xlsx workbook, a picture, a graph file (TSPLIB, DIMACS, GraphML, graph6 or
            sparse6) or a ktsat document. `"-"` is standard input.
        **options: The keywords of the question, and those for reading a file. They override the file's own.

    Returns:
        The question. Its `reading` says how the file was understood.

    Raises:
        InputError: The file cannot be read, holds no board, or could mean two boards; or the question does
            not fit the board.
        TypeError: A keyword is unknown.
    """
    return read_file(path, options)


def parse(text: str, **options: Unpack[ReadOptions]) -> Problem:
    r"""Read a question from text.

    Args:
        text: A mask, a graph in one of the formats that `read` takes, or a ktsat document.
        **options: The keywords of the question, and those for reading a file. They override the text's own.

    Returns:
        The question. Its `reading` says how the text was understood.

    Raises:
        InputError: The text holds no board, or could mean two boards; or the question does not fit the board.
        TypeError: A keyword is unknown.

    >>> parse("S###\n####\n###.").start
    (0, 0)
    """
    return problem_in(Content.of_text(text), options)


def as_problem(
    source: Source, question: Mapping[str, Any], in_progress: bool = False, encoding: str | None = None
) -> Problem:
    """What every verb does with its first argument. A string is a size, the text of a file, or a path."""
    refuse_unknown_keywords(question, question_keys())
    if isinstance(source, Problem):
        return with_question(source, question)
    if isinstance(source, Board | GraphBoard) or is_network(source):
        return Problem(source, **question)
    if isinstance(source, str) and BOARD_SIZE.fullmatch(source):
        return Problem(board_of_size(source), **question)
    if isinstance(source, str) and ("\n" in source or is_graphml(source)):
        return problem_in(Content.of_text(source), question, in_progress)
    if isinstance(source, str | os.PathLike):
        return read_file(source, {**question, "encoding": encoding}, in_progress)
    raise InputError(
        f"{quoted(source)} is no board: give a size such as '8x8', a path, a NetworkX graph, a Problem, "
        "or Board.from_array(...)"
    )


def read_file(path: files.PathLike, options: Mapping[str, Any], in_progress: bool = False) -> Problem:
    with opened(path, options.get("encoding")) as content:
        return problem_in(content, options, in_progress)


def problem_in(content: Content, options: Mapping[str, Any], in_progress: bool = False) -> Problem:
    """The one question in a file. With `in_progress`, a mask may be a tour that is partly numbered."""
    found = understand(content, options, Wanted.IN_PROGRESS if in_progress else Wanted.QUESTION)
    if isinstance(found, Documents):
        return _question_of_document(found.only(), content.title, options)
    if isinstance(found, Graphs):
        raise SeveralGraphs(found)
    assert isinstance(found, Problem)
    return found


# What a file can hold


class Wanted(Enum):
    """What a verb looks for. A grid of numbers is a puzzle to one, and a tour to another."""

    QUESTION = auto()
    IN_PROGRESS = auto()
    ANSWER = auto()
    EITHER = auto()


@dataclass(frozen=True)
class Documents:
    """ktsat's own JSON: one document or theorem, or one on each line."""

    text: str

    @property
    def are_several(self) -> bool:
        first_line, _, rest = self.text.strip().partition("\n")
        return first_line.rstrip().endswith("}") and rest.lstrip().startswith("{")

    def lines(self) -> Iterator[Line]:
        return ((number, line) for number, line in enumerate(self.text.split("\n"), 1) if line.strip())

    def only(self) -> Any:
        return parse_json(self.text)


@dataclass(frozen=True)
class Graphs:
    """Several graphs, one a line. Each is read only when its turn comes."""

    lines: list[Line]


class SeveralGraphs(InputError):
    """A file of many boards, where one is wanted. A survey takes them from here."""

    def __init__(self, graphs: Graphs) -> None:
        super().__init__(
            f"this holds {len(graphs.lines):,} graphs: ktsat survey takes them all, or else keep one"
        )
        self.graphs = graphs


Found = Problem | Documents | Graphs | list[Written]


def understand(
    content: Content, options: Mapping[str, Any], wanted: Wanted, asked: Asked = NOTHING_MORE
) -> Found:
    """`options` are the keywords of reading and of the question. Tours come only where an answer is wanted."""
    refuse_unknown_keywords(options, (*question_keys(), *SPELLING_KEYS))
    text, name = content.text, content.title
    takes_answers = wanted in (Wanted.ANSWER, Wanted.EITHER)
    if text is None:
        if wanted is Wanted.ANSWER:
            raise InputError(
                "the file is binary: check reads a ktsat document, a numbered grid or a list of squares"
            )
        _refuse_spelling(options, ["adjacency", "in_order"], "a picture")
        return read_drawn_mask(content.data, name, options)
    if _BURIED_DOCUMENT.match(text):
        raise InputError(
            "ktsat's documents stand alone, or one a line: remove the remark above or the list around"
        )
    if _OBJECT_OPENING.match(text):
        is_foreign = takes_answers and '"format"' not in text and not Documents(text).are_several
        return _tours_in_an_object(parse_json(text), name, options, asked) if is_foreign else Documents(text)
    if takes_answers:
        from ktsat.formats.tsplib import is_tour_file, solvers_tours

        if is_tour_file(text, asked.problem):
            return solvers_tours(text, asked.problem)
    if graphs := _graphs_in(content, options, asked):
        if wanted is Wanted.ANSWER:
            raise InputError("this is a graph, and holds no tour to check: ktsat solve looks for one")
        return graphs
    if takes_answers:
        return _tours_or_mask(text, name, options, wanted, asked)
    return _mask(text, name, options, wanted is Wanted.IN_PROGRESS)


def _graphs_in(content: Content, options: Mapping[str, Any], asked: Asked) -> Problem | Graphs | None:
    text = content.text or ""
    if is_graph_file(text):
        return posed_graph(read_graph(content), content.title, options)
    if options.get("adjacency"):
        return posed_graph(read_adjacency(text), content.title, {**options, "adjacency": False})
    # A node's name may pass for a line of graph6, and so may a row of marks that the user names.
    lines = None if asked.about_a_graph or options.get("square") or options.get("hole") else six_lines(text)
    if lines is None:
        return None
    return Graphs(lines) if len(lines) > 1 else posed_graph(read_six(lines[0]), content.title, options)


def posed_graph(reading: GraphReading, name: str, options: Mapping[str, Any]) -> Problem:
    _refuse_spelling(options, _FOR_GRIDS, "a graph file")
    _refuse_spelling(reading.question, READING_KEYS_OF_A_LINE, "a graph file")
    problem = posed(reading.board, reading.question, reading.notes, name, options)
    return problem if reading.weights is None else problem._read_from(Origin(weights=reading.weights))


def _refuse_spelling(options: Mapping[str, Any], keys: Iterable[str], what: str) -> None:
    for key in keys:
        if options.get(key):
            raise InputError(f"{flag_of(key)} is for {_FOR_GRIDS[key]}, and this is {what}")


def _question_of_document(document: Any, name: str, options: Mapping[str, Any]) -> Problem:
    _refuse_spelling(options, ["size", "layers", "adjacency", "in_order"], "a ktsat document")
    problem = problem_from(document)
    if isinstance(problem.board, GraphBoard):
        _refuse_spelling(options, _FOR_GRIDS, "the document of a graph")
    question, notes = question_in(problem.keywords()), ["the question of a ktsat document"]
    origin = Origin(
        states_its_question=True, weights=None if problem.costs is None else problem.costs.__iter__
    )
    return posed(problem.board, question, notes, name, options)._read_from(origin)


def _mask(text: str, name: str, options: Mapping[str, Any], in_progress: bool) -> Problem:
    try:
        return read_mask(text, name, options, in_progress)
    except InputError as error:
        refuse_bare_edges(text)
        if _OTHER_GRAPH_FILE.match(text):
            raise type(error)(f"{error}. If it is a graph, save it as GraphML, DIMACS or TSPLIB") from None
        raise


def _tours_or_mask(text: str, name: str, options: Mapping[str, Any], wanted: Wanted, asked: Asked) -> Found:
    from ktsat.formats.tours import no_tour, tours_in

    try:
        tours = tours_in(text, name, options, asked, is_whole=wanted is Wanted.EITHER)
    except InputError as complaint:
        if wanted is Wanted.ANSWER or asked.about_a_graph is not None:
            raise
        try:  # A mask may look like a list with a slip in it. If it is neither, the slip is the cause.
            return _mask(text, name, options, in_progress=True)
        except InputError:
            raise complaint from None
    if not tours and wanted is Wanted.ANSWER:
        raise no_tour()
    return tours or _mask(text, name, options, in_progress=True)


def _tours_in_an_object(
    fields: dict[str, Any], name: str, options: Mapping[str, Any], asked: Asked
) -> list[Written]:
    """JSON from another program. Its tour is its only list, or the only one under a key such as "tour"."""
    from ktsat.formats.tours import tours_of_value

    keys = [key for key, value in fields.items() if isinstance(value, list)]
    named = [key for key in keys if key.lower() in _KEYS_OF_A_TOUR] or keys
    if not named:
        raise InputError(
            'this JSON is no ktsat document, as it lacks a "format", and it holds no list of squares'
        )
    if len(named) > 1:
        raise InputError(
            f"the tour in this JSON could be {listed(map(quoted, named), 'or')}: keep one of those"
        )
    return tours_of_value(fields[named[0]], options, asked, f"{quoted(named[0])} in {name}")
