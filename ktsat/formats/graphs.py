"""Graph files, which are known by their content; and a question on a graph as text."""

from __future__ import annotations

import json
import math
import re
from collections.abc import Iterator

import numpy as np

from ktsat.core.graph_board import GraphBoard, check_graph_size
from ktsat.core.problem import Problem
from ktsat.formats.content import Content
from ktsat.formats.dimacs import dimacs_text, is_dimacs, read_dimacs
from ktsat.formats.document import FORMAT, parse_json, problem_fields, problem_from
from ktsat.formats.edge_lists import HEAD, GraphReading
from ktsat.formats.graphml import is_graphml, read_graphml
from ktsat.formats.hcp import is_tsplib, read_hcp
from ktsat.formats.marks import SQUARE_MARKS
from ktsat.formats.options import question_in
from ktsat.formats.text import Line, with_plain_line_ends
from ktsat.runtime.errors import InputError

# The line that `graph_text` writes where DIMACS will not do. In a puzzle's text, a headline stands above it.
_QUESTION = re.compile(r'^\{"format":"ktsat/\d+","problem":\{"nodes":.*', re.MULTILINE)
# A line of graph6, or after a colon of sparse6. Its first one, four or eight characters give the number of nodes.
_SIX = re.compile(
    r"(?P<header>>>(?:graph|sparse)6<<)?(?P<sparse>:)?(?P<nodes>~~[?-~]{6}|~[?-~]{3}|[?-}])(?P<edges>[?-~]*)"
)
_MARKS_OF_MASKS = {*SQUARE_MARKS, *"SsEe_"}


def is_graph_file(text: str) -> bool:
    return (
        is_graphml(text) or is_dimacs(text) or is_tsplib(text) or _QUESTION.search(text, 0, HEAD) is not None
    )


def read_graph(content: Content) -> GraphReading:
    """For a text that `is_graph_file`."""
    text = content.text or ""
    if is_graphml(text):
        return read_graphml(content.data or text)
    if is_dimacs(text):
        return read_dimacs(text)
    if is_tsplib(text):
        return read_hcp(text)
    line, *others = _QUESTION.findall(text)
    if others:
        raise InputError("this holds several documents: put one in a file of its own")
    problem = problem_from(parse_json(line))
    assert isinstance(problem.board, GraphBoard)
    notes = ["the question of a ktsat document", "dropped the words around it"]
    return GraphReading(problem.board, question_in(problem.keywords()), notes)


# graph6 and sparse6, which hold one graph a line


def six_lines(text: str) -> list[Line] | None:
    """The lines that hold a graph, if the first plainly does. Some rows of a mask, such as EXXX, would pass for one."""
    first = text[:HEAD].lstrip("\ufeff \r\n").partition("\n")[0].partition("\r")[0].strip()
    if not _SIX.fullmatch(first) or set(first) <= _MARKS_OF_MASKS:
        return None
    lines = [(number, line.strip()) for number, line in enumerate(with_plain_line_ends(text).split("\n"), 1)]
    lines = [(number, line) for number, line in lines if line]
    is_whole = [_is_a_whole_graph(line) for _, line in lines[:100]]
    return lines if first.startswith(">>") or (is_whole[0] and 2 * sum(is_whole) > len(is_whole)) else None


def _is_a_whole_graph(line: str) -> bool:
    found = _SIX.fullmatch(line)
    if found is None:
        return False
    return bool(found["sparse"]) or len(found["edges"]) == math.ceil(math.comb(_nodes_of(found), 2) / 6)


def _nodes_of(line: re.Match[str]) -> int:
    digits = line["nodes"][len(line["nodes"]) // 4 :]  # After the one or two tildes.
    return sum((ord(digit) - 63) << (6 * place) for place, digit in enumerate(reversed(digits)))


def read_six(line: Line) -> GraphReading:
    import networkx as nx

    number, text = line
    found = _SIX.fullmatch(text)
    if found is None or not _is_a_whole_graph(text):
        raise InputError(f"line {number} is no graph in graph6 or sparse6: is it cut short?")
    check_graph_size(_nodes_of(found), 0)
    read = nx.from_sparse6_bytes if found["sparse"] else nx.from_graph6_bytes
    network = read(text.removeprefix(found["header"] or "").encode())
    board = GraphBoard(range(len(network)), np.array(list(network.edges())))
    return GraphReading(board, {}, ["sparse6" if found["sparse"] else "graph6", "nodes count from 0"])


def graph_text(problem: Problem, board: GraphBoard) -> Iterator[str]:
    """Text that reads back as the same question: DIMACS if that can name the nodes, and else a document."""
    if all(type(name) is int and name == number for number, name in enumerate(board, 1)):
        yield from dimacs_text(problem, board.edges + 1)
        return
    document = {"format": FORMAT, "problem": problem_fields(problem)}
    yield json.dumps(document, separators=(",", ":")) + "\n"
