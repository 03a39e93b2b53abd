"""Graphs in DIMACS form, after "Clique and Coloring Problems: Graph Format" (1993).

The first letter of a line says what it is: `c` a comment, `p edge NODES EDGES` the size, and `e 1 2` an edge.
Nodes count from 1. A `v` line places the next node. The `n`, `d` and `x` lines mean nothing for a tour.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from ktsat.core.board import Array
from ktsat.core.graph_board import check_graph_size
from ktsat.core.problem import Problem
from ktsat.core.tour import CHUNK
from ktsat.core.words import counted
from ktsat.formats.digits import digits, joined
from ktsat.formats.edge_lists import (
    BLANKS,
    HEAD,
    INTEGER,
    GraphReading,
    as_positions,
    bad_line,
    integers,
    loop_notes,
    numbered_board,
)
from ktsat.formats.options import options_line, without_options
from ktsat.formats.text import tidy
from ktsat.runtime.errors import InputError

_KINDS = ("edge", "edges", "col", None)  # The FHCP Challenge Set is passed round without one.
# The problem line, and one that is whole.
_PROBLEM_LINE = re.compile(r"^[ \t]*+p[ \t]++(?:[a-z]++[ \t]++)?[0-9].*", re.MULTILINE)
_SIZE = re.compile(rf"\s*p\s+(?:(?P<kind>[a-z]+)\s+)?(?P<nodes>{INTEGER})\s+(?P<edges>{INTEGER})\s*")
# How the line of an edge or of an arc begins.
_EDGE_OR_ARC = re.compile(r"^[ \t]*+[ea][ \t]++[0-9]++[ \t]++[0-9]", re.MULTILINE)
_COMMENTS = re.compile(r"(?:\s*+c.*+)*+\s*+")
# Comments alone, or a first edge that breaks off.
_NO_MORE = re.compile(_COMMENTS.pattern + r"(?:e[ \t]*+[0-9]*+\s*+)?")
# All the lines that may follow the problem line. An edge may have a weight.
_BODY = re.compile(
    rf"(?:{BLANKS}(?:e[ \t]++{INTEGER}[ \t]++{INTEGER}(?:[ \t]++[-+.0-9]++)?+[ \t]*+$|c.*+|[ndvx][ \t].*+))*+{BLANKS}",
    re.MULTILINE,
)
# Each of these begins with the end of the line before, which a search finds quickly.
_NO_EDGE = re.compile(r"\n[ \t]*+[cndvx].*")
_WEIGHTED_EDGE = re.compile(r"(\n[ \t]*+e[ \t]++[0-9]++[ \t]++[0-9]++)[ \t]++\S++")
_PLACE = re.compile(r"\n[ \t]*+v[ \t]++(\S++)[ \t]++(\S++)")


def is_dimacs(text: str) -> bool:
    """A mask's title may look like the problem line, so edges must follow it, or else nothing but comments."""
    head = tidy(text[:HEAD])
    problem_line = _PROBLEM_LINE.search(head)
    if problem_line is None:
        return False
    if _EDGE_OR_ARC.search(head, problem_line.end()) or _EDGE_OR_ARC.search(text, HEAD):
        return True
    return bool(
        _COMMENTS.fullmatch(head, 0, problem_line.start()) and _NO_MORE.fullmatch(head, problem_line.end())
    )


def refuse_bare_edges(text: str) -> None:
    """For a text that is no mask: say so if it is DIMACS without its problem line."""
    if len(_EDGE_OR_ARC.findall(tidy(text[:HEAD]))) > 1:
        raise InputError("these look like DIMACS edges, but the line `p edge NODES EDGES` is not before them")


def read_dimacs(text: str) -> GraphReading:
    text, question = without_options(tidy(text))
    problem_line = _PROBLEM_LINE.search(text)
    assert problem_line is not None
    nodes, stated_edges = _size(text, problem_line)
    _check_lines(text, problem_line)
    body = text[problem_line.end() :]
    edge_lines, weights = _WEIGHTED_EDGE.subn(r"\1", _NO_EDGE.sub("", body))
    edges = integers(edge_lines.replace("e", " ")).reshape(-1, 2)
    positions = _positions(body, nodes)
    board = numbered_board(nodes, edges, positions)
    # Some files list each edge in both directions, and count it once.
    if stated_edges not in (len(edges), len(board.edges)):
        cure = "is the file cut short?" if len(edges) < stated_edges else "correct that line"
        raise bad_line(
            text, problem_line.start(), f"does not fit the {counted(len(edges), 'edge')} below: {cure}"
        )

    notes = ["DIMACS", *loop_notes(edges)]
    if not _COMMENTS.fullmatch(text, 0, problem_line.start()):  # Such as the headline of a puzzle.
        notes.append("dropped the words above its p line")
    if weights:
        notes.append("weights ignored")
    if positions is not None:
        notes.append("positions from its v lines")
    if question:
        notes.append("options from its ktsat: line")
    return GraphReading(board, question or {}, notes)


def _size(text: str, problem_line: re.Match[str]) -> tuple[int, int]:
    size = _SIZE.fullmatch(problem_line[0])
    if size is None:
        raise bad_line(text, problem_line.start(), "should be `p edge NODES EDGES`")
    if size["kind"] not in _KINDS:
        complaint = (
            "begins a DIMACS problem of another kind: ktsat reads undirected graphs, as `p edge` or `p col`"
        )
        raise bad_line(text, problem_line.start(), complaint)
    nodes, edges = int(size["nodes"]), int(size["edges"])
    check_graph_size(nodes, edges)
    return nodes, edges


def _check_lines(text: str, problem_line: re.Match[str]) -> None:
    if early := _EDGE_OR_ARC.search(text, 0, problem_line.start()):
        raise bad_line(text, early.start(), "stands before the p line, which must come first")
    after = _BODY.match(text, problem_line.end())
    assert after is not None
    if after.end() < len(text):
        is_last = "\n" not in text[after.end() :].rstrip()
        cure = "is the file cut short?" if is_last else "an edge is `e 1 2`, and a comment begins with c"
        raise bad_line(text, after.end(), f"is no line of a DIMACS graph: {cure}")


def _positions(body: str, nodes: int) -> Array | None:
    places = _PLACE.findall(body)
    return as_positions(places) if len(places) == nodes else None


def dimacs_text(problem: Problem, edges: Array) -> Iterator[str]:
    """A question on the nodes from 1 up, in pieces. `edges` are pairs of those nodes."""
    nodes = len(problem.board)
    width = len(str(nodes))
    yield f"p edge {nodes} {len(edges)}\nc {options_line(problem)}\n"
    for first in range(0, len(edges), CHUNK):
        tails, heads = edges[first : first + CHUNK].T
        yield joined("e ", digits(tails, width), " ", digits(heads, width), "\n")
