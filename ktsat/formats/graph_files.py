"""Graph files, which are known by their content; and a question on a graph as text."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator

from ktsat.core.errors import InputError
from ktsat.core.graph_board import GraphBoard
from ktsat.core.problem import Problem
from ktsat.formats.dimacs import dimacs_text, is_dimacs, read_dimacs
from ktsat.formats.document import FORMATS, parse_json, problem_fields, problem_from
from ktsat.formats.edge_lists import HEAD, GraphReading
from ktsat.formats.fences import unfenced
from ktsat.formats.graphml import is_graphml, read_graphml
from ktsat.formats.hcp import is_tsplib, read_hcp
from ktsat.formats.options import question_in

# The line that `graph_text` writes where DIMACS will not do. In a puzzle's text, a headline stands above it.
_QUESTION = re.compile(r'^\{"format":"ktsat/\d+","problem":\{"nodes":.*', re.MULTILINE)


def _holds_a_question(text: str) -> bool:
    return _QUESTION.search(text, 0, HEAD) is not None


def _read_question(text: str) -> GraphReading:
    line, *others = _QUESTION.findall(text)
    if others:
        raise InputError("this holds several documents: put one in a file of its own")
    problem = problem_from(parse_json(line))
    assert isinstance(problem.board, GraphBoard)
    notes = ["the question of a ktsat document", "dropped the words around it"]
    return GraphReading(problem.board, question_in(problem.keywords()), notes)


# How each format is known, and how it is read.
_READERS = (
    (is_graphml, read_graphml),
    (is_dimacs, read_dimacs),
    (is_tsplib, read_hcp),
    (_holds_a_question, _read_question),
)


def is_graph_file(text: str) -> bool:
    text = unfenced(text)
    return any(is_known(text) for is_known, _ in _READERS)


def read_graph(text: str) -> GraphReading:
    """For a text that `is_graph_file`."""
    text = unfenced(text)
    return next(read(text) for is_known, read in _READERS if is_known(text))


def graph_text(problem: Problem, board: GraphBoard) -> Iterator[str]:
    """Text that reads back as the same question: DIMACS if that can name the nodes, and else a document."""
    if all(type(name) is int and name == number for number, name in enumerate(board, 1)):
        yield from dimacs_text(problem, board.edges + 1)
        return
    document = {"format": FORMATS[-1], "problem": problem_fields(problem)}
    yield json.dumps(document, separators=(",", ":")) + "\n"
