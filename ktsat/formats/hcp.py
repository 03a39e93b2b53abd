"""Reading TSPLIB's Hamiltonian cycle problems. tsplib.py writes them, and reads their tours.

A file is entries such as `DIMENSION : 1000`, and then sections of numbers, each under its keyword. Nodes count
from 1. A list ends with -1.
"""

from __future__ import annotations

import re
from typing import Any, NamedTuple

import numpy as np

from ktsat.core.board import Array
from ktsat.core.graph_board import check_graph_size
from ktsat.core.words import counted, quoted
from ktsat.formats.edge_lists import (
    BLANKS,
    HEAD,
    INTEGER,
    GraphReading,
    as_positions,
    bad_line,
    check_nodes,
    integers,
    loop_notes,
    numbered_board,
)
from ktsat.formats.options import overridden, without_options
from ktsat.formats.text import tidy
from ktsat.runtime.errors import InputError

_EDGES = "EDGE_DATA_SECTION"
_FIXED = "FIXED_EDGES_SECTION"
_PLACES = ("DISPLAY_DATA_SECTION", "NODE_COORD_SECTION")
_OTHER_SPELLINGS = {"FIXED_EDGES": _FIXED}  # As in TSPLIB's own alb4000.hcp.
_END_OF_LIST = -1
_OUR_PLACES = "the display data give row and column"  # From the comment of an exported board.

_TYPE_OR_DIMENSION = re.compile(
    r"^[ \t]*+(TYPE|DIMENSION)[ \t]*+[: \t][ \t]*+\w", re.MULTILINE | re.IGNORECASE
)
_SECTION = re.compile(
    r"^[ \t]*+(EDGE_DATA|EDGE_WEIGHT|FIXED_EDGES|NODE_COORD|DISPLAY_DATA|TOUR)_SECTION",
    re.MULTILINE | re.IGNORECASE,
)
_ONLY_ENTRIES = re.compile(r"(?:\s*+[A-Z_]++[ \t]*+(?::.*+|$))++\s*+", re.MULTILINE)
_KEYWORD = re.compile(r"^[ \t]*+(?P<keyword>[A-Za-z][A-Za-z_]++)[ \t]*+(?P<colon>:?)", re.MULTILINE)
# What a section may hold: two nodes a line, or any nodes and ends of lists.
_PAIRS = re.compile(
    rf"(?:{BLANKS}{INTEGER}[ \t]++{INTEGER}(?=[ \t]++-1|[ \t]*+$))*+(?:{BLANKS}-1(?!\S))*+{BLANKS}",
    re.MULTILINE,
)
_LISTS = re.compile(rf"(?:{BLANKS}(?:-1|{INTEGER})(?!\S))*+{BLANKS}")
_BROKEN_OFF = re.compile(r"(-|[0-9]++)\s*+")
_PLACE = re.compile(rf"^[ \t]*+({INTEGER})[ \t]++(\S++)[ \t]++(\S++)", re.MULTILINE)


class _Section(NamedTuple):
    """Where a section's numbers stand in the text."""

    keyword: str
    text: str
    start: int
    end: int

    @property
    def is_last(self) -> bool:
        """Whether no keyword follows, not even EOF. Then only its own -1 shows that it is whole."""
        return self.end == len(self.text)

    def numbers(self, form: re.Pattern[str], complaint: str) -> Array:
        well_formed = form.match(self.text, self.start, self.end)
        assert well_formed is not None
        if well_formed.end() == self.end:
            return integers(self.text[self.start : self.end])
        if _BROKEN_OFF.fullmatch(self.text, well_formed.end()):
            raise self.cut_short()
        raise bad_line(self.text, well_formed.end(), complaint)

    def cut_short(self) -> InputError:
        return InputError(f"the {self.keyword} breaks off before its end: is the file cut short?")


def is_tsplib(text: str) -> bool:
    """Entries alone may be the title of a mask, so a section must follow them, or else nothing."""
    head = tidy(text[:HEAD])
    if not _TYPE_OR_DIMENSION.search(head):
        return False
    return bool(_SECTION.search(head) or _ONLY_ENTRIES.fullmatch(head))


def read_hcp(text: str) -> GraphReading:
    text, options = without_options(tidy(text))
    parts = _Parts(text)
    if "DIMENSION" not in parts.entries:
        raise InputError("this TSPLIB file lacks its number of nodes: add a line such as `DIMENSION : 20`")
    if _EDGES not in parts.sections:
        raise InputError(f"this TSPLIB file has no {_EDGES}: is it cut short?")
    nodes = int(parts.entries["DIMENSION"])
    form = parts.entries.get("EDGE_DATA_FORMAT", "EDGE_LIST").upper()
    edges = _edges(parts.sections[_EDGES], form, nodes)
    positions = _positions(parts, nodes)
    board = numbered_board(nodes, edges, positions)

    question: dict[str, Any] = {}
    notes = [f"TSPLIB {form}", *loop_notes(edges)]
    if "TYPE" in parts.entries:
        question["closed"] = True
        notes.append("type HCP is closed unless --open is given")
    if _FIXED in parts.sections:
        fixed = _pairs(parts.sections[_FIXED])
        check_nodes(fixed, nodes, "a fixed edge")
        question["use"] = list(map(tuple, fixed.tolist()))
        notes.append(f"{counted(len(fixed), 'fixed edge')} to use")
    if positions is not None:
        notes.append("positions from its coordinates")
    if options:
        notes.append("options from its ktsat: line")
    return GraphReading(board, overridden(question, options or {}), notes)


class _Parts:
    """A file's entries and sections, by keyword. A type or size that will not do is refused as it is met."""

    def __init__(self, text: str) -> None:
        self.entries: dict[str, str] = {}
        self.sections: dict[str, _Section] = {}
        self.has_our_places = False
        self._text = text
        found = _KEYWORD.search(text)
        while found is not None and found["keyword"].upper() != "EOF":
            following = _KEYWORD.search(text, found.end())
            self._add(found, len(text) if following is None else following.start())
            found = following

    def _add(self, found: re.Match[str], end: int) -> None:
        keyword = found["keyword"].upper()
        keyword = _OTHER_SPELLINGS.get(keyword, keyword)
        if keyword in self.entries or keyword in self.sections:
            raise bad_line(self._text, found.start(), f"repeats {keyword}: keep one")
        if keyword in (_EDGES, _FIXED, *_PLACES):
            self.sections[keyword] = _Section(keyword, self._text, found.end(), end)
            return
        if keyword.endswith("_SECTION"):
            raise bad_line(
                self._text, found.start(), f"has no place in a problem of type HCP, which has an {_EDGES}"
            )
        value, _, rest = self._text[found.end() : end].partition("\n")
        if self.sections and not found["colon"]:
            raise bad_line(self._text, found.start(), "is neither numbers nor a keyword of TSPLIB")
        if rest.strip():
            raise bad_line(self._text, end - len(rest.lstrip()), f"stands in no section, such as {_EDGES}")
        self._add_entry(keyword, value.strip(), found.start())

    def _add_entry(self, keyword: str, value: str, offset: int) -> None:
        if keyword == "COMMENT":
            self.has_our_places |= _OUR_PLACES in value
            return
        if keyword == "TYPE":
            _check_type(value)
        if keyword == "DIMENSION":
            if not re.fullmatch(INTEGER, value):
                raise bad_line(self._text, offset, "should give the number of nodes")
            check_graph_size(int(value), 0)
        self.entries[keyword] = value


def _check_type(value: str) -> None:
    kind, _, _remark = value.upper().partition(" ")
    if kind == "TOUR":
        raise InputError(
            "this is a TSPLIB tour, and no graph: give it to ktsat check, with its graph as --mask"
        )
    if kind != "HCP":
        raise InputError(
            f"this TSPLIB file has the type {quoted(value)}: ktsat reads only HCP, whose graphs have no distances"
        )


def _edges(section: _Section, form: str, nodes: int) -> Array:
    if form == "EDGE_LIST":
        return _pairs(section)
    if form == "ADJ_LIST":
        return _adjacent(section, nodes)
    raise InputError(f"the EDGE_DATA_FORMAT {quoted(form)} is unknown: TSPLIB has EDGE_LIST and ADJ_LIST")


def _pairs(section: _Section) -> Array:
    complaint = "is no edge: each is two nodes on a line, and -1 comes after the last"
    if section.keyword == _EDGES:
        complaint += ". Lists of neighbours need `EDGE_DATA_FORMAT : ADJ_LIST`"
    numbers = section.numbers(_PAIRS, complaint)
    if section.is_last and _END_OF_LIST not in numbers[-1:]:
        raise section.cut_short()
    return np.reshape(numbers[numbers != _END_OF_LIST], (-1, 2))


def _adjacent(section: _Section, nodes: int) -> Array:
    """Each list is a node, its neighbours and -1. One more -1 ends them all."""
    _refuse_pairs(section)
    numbers = section.numbers(_LISTS, "is no list of neighbours, such as `1 2 5 -1`")
    is_end = numbers == _END_OF_LIST
    is_first = np.concatenate([[True], is_end])[:-1]
    is_final = is_end & is_first
    if is_final.any():
        if not is_end[is_final.argmax() :].all():
            raise InputError(f"the {_EDGES} goes on after the second -1 that ends it: give each list one -1")
    elif section.is_last:
        raise section.cut_short()
    owners = numbers[is_first]
    check_nodes(owners[owners != _END_OF_LIST], nodes, "a list of neighbours")
    is_neighbour = ~is_first & ~is_end
    return np.column_stack([owners[np.cumsum(is_first) - 1][is_neighbour], numbers[is_neighbour]])


def _refuse_pairs(section: _Section) -> None:
    """The lines of an EDGE_LIST would all be read as the neighbours of one node."""
    lines = section.text[section.start : section.end].strip()
    if lines.count("\n") > 2 and _PAIRS.fullmatch(lines):
        raise InputError("the format is ADJ_LIST, but its lists do not end with -1: is it an EDGE_LIST?")


def _positions(parts: _Parts, nodes: int) -> Array | None:
    """None unless every node has one."""
    sections = [parts.sections[keyword] for keyword in _PLACES if keyword in parts.sections]
    if not sections:
        return None
    section = sections[0]
    places = {int(node): (x, y) for node, x, y in _PLACE.findall(section.text, section.start, section.end)}
    if places.keys() != set(range(1, nodes + 1)):
        if section.is_last:
            raise section.cut_short()
        return None
    positions = as_positions([places[node] for node in range(1, nodes + 1)])
    if positions is not None and parts.has_our_places:
        rows, cols = positions.T
        return np.column_stack([cols, -rows])
    return positions
