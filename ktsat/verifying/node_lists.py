"""Judging a list of a graph's nodes, be it a text or a Python value."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from ktsat.checker import Fault
from ktsat.core.board import Array
from ktsat.core.choices import Goal
from ktsat.core.errors import InputError
from ktsat.core.instance import Instance
from ktsat.core.problem import Problem
from ktsat.core.words import quoted
from ktsat.formats.grids import reading_line
from ktsat.formats.node_entries import NodeFinder, NodeList
from ktsat.formats.node_lists import find_nodes
from ktsat.verifying.judging import dropped_lines, faulty, judge_tours, valid_listed_tour
from ktsat.verifying.tours import tour_fault
from ktsat.verifying.verdict import Verdict

_LONGEST_JSON_OPENING = 100  # Characters. A list's bracket comes this early.


def judge_node_text(text: str, name: str, question: Problem) -> Verdict:
    """`name` is what the user is told was read."""
    items = _as_json_list(text)
    if items is not None:
        return judge_node_values(items, name, question)
    graph = question.graph
    listing = find_nodes(text, NodeFinder(graph))
    if not listing.tours:
        raise InputError(
            "this holds no tour to check, as it names no node of the graph: "
            f"list them in order, with names such as {graph.label(graph.name(graph.first_node()))}"
        )
    notes = dropped_lines(listing.titles)
    return judge_tours(listing.tours, lambda tour: _judge_nodes(tour, name, question, notes))


def _as_json_list(text: str) -> list[Any] | None:
    text = text.lstrip("\ufeff")
    if not text[:_LONGEST_JSON_OPENING].lstrip().startswith("["):
        return None
    try:
        return list(json.loads(text))
    except (ValueError, RecursionError):
        return None


def judge_node_values(items: list[Any], name: str, question: Problem) -> Verdict:
    """The items are nodes, or else edges or whole tours. A node may be a tuple, so that is tried first."""
    finder = NodeFinder(question.graph)
    tours = [finder.list_of(items)]
    if items and set(tours[0].nodes) == {None} and all(map(_is_a_list, items)):
        parts = [finder.list_of(list(item)) for item in items]
        if _are_edges(parts):
            tours = [finder.list_of([entry for part in parts for entry in part.entries])]
        elif 2 * max(map(len, parts)) > question.graph.size and any(
            set(part.nodes) != {None} for part in parts
        ):
            tours = parts
    return judge_tours(tours, lambda tour: _judge_nodes(tour, name, question))


def _is_a_list(item: Any) -> bool:
    if isinstance(item, np.ndarray):
        return item.ndim > 0
    return isinstance(item, Iterable) and not isinstance(item, str | bytes | Mapping)


def _are_edges(parts: list[NodeList]) -> bool:
    """Whether most begin where the one before ends, as those of `networkx.find_cycle` do."""
    if any(len(part) != 2 or None in part.nodes for part in parts):
        return False
    return 2 * sum(one.nodes[1] == other.nodes[0] for one, other in pairwise(parts)) >= len(parts) - 1


def _judge_nodes(written: NodeList, name: str, question: Problem, notes: Sequence[str] = ()) -> Verdict:
    visits = written.visits()
    understood = ["a list of nodes"]
    if visits.returns:
        understood.append("back to its start")
    question = question.replace(reading=reading_line(name, question.board, [*understood, *notes]))
    try:
        return valid_listed_tour(question, _order_of(visits.without_return(), question), visits.returns)
    except Fault as fault:
        return faulty(question, fault)


def _order_of(written: NodeList, question: Problem) -> Array:
    """Raises `Fault` for the first entry that is no node, or for a fault that comes before it."""
    if None not in written.nodes:
        return np.array(written.nodes, dtype=np.int32)
    index = written.nodes.index(None)
    any_path = Instance(question.graph, goal=Goal.LONGEST)
    if index > 0 and (earlier := tour_fault(any_path, np.array(written.nodes[:index]))):
        raise Fault(earlier)
    raise Fault(f"entry {index + 1} of the tour, {quoted(written.entries[index])}, is no node of the graph")
