"""Judging what is written: a numbered grid, a list of squares, a solver's tour, or several answers in a file."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ktsat.checker import Fault
from ktsat.core.board import is_chess_name
from ktsat.core.choices import PARTIAL_GOALS, Status
from ktsat.core.errors import InputError
from ktsat.core.graph_board import GraphBoard
from ktsat.core.problem import Problem
from ktsat.formats.document import parse_json
from ktsat.formats.graph_files import is_graph_file
from ktsat.formats.layers import layers_of
from ktsat.formats.masks import is_document, with_question
from ktsat.formats.node_lists import is_list_of_nodes, with_plain_line_ends
from ktsat.formats.numbered import NumberedGrid, numbered_grid
from ktsat.formats.options import overridden
from ktsat.formats.several import separate_lists, separate_tours, without_steps_in_full
from ktsat.formats.square_lists import find_squares, options_in
from ktsat.formats.tsplib import Circuit, circuit_cells, circuits_in, is_tour_file
from ktsat.verifying.documents import judge_document
from ktsat.verifying.judging import Asked, dropped_lines, faulty, judge_each, judge_tours, valid_tour
from ktsat.verifying.lists import judge_list
from ktsat.verifying.node_lists import judge_node_text
from ktsat.verifying.other_boards import carried_over
from ktsat.verifying.surveys import Roll
from ktsat.verifying.verdict import Verdict

_GIVE_THE_GRAPH = (
    "a list of nodes needs its graph: give that with --mask, or as the second argument in Python"
)


def judge_text(text: str, name: str, spelling: Mapping[str, Any], asked: Asked) -> Verdict:
    """The verdict on a text in any of these forms. `name` is what the user is told was read."""
    if is_document(text):
        return _judge_documents(text, asked)
    if is_tour_file(text, asked.problem):
        return _judge_tour_file(text, asked.problem)
    if is_graph_file(text):
        raise InputError("this is a graph, and holds no tour to check: ktsat solve looks for one")
    if asked.about_a_graph is not None:
        question = _with_own_options(asked, options_in(with_plain_line_ends(text))).problem
        assert question is not None
        return judge_node_text(text, name, question)
    text = without_steps_in_full(text)
    may_lack_its_graph = asked.problem is None and is_list_of_nodes(text)
    try:
        verdict = judge_tours(
            separate_tours(text), lambda part: _judge_lists_or_grid(part, name, spelling, asked)
        )
    except InputError:
        if may_lack_its_graph:
            raise InputError(_GIVE_THE_GRAPH) from None
        raise
    if may_lack_its_graph and verdict.status == Status.FAULTY:  # Numbered nodes can pass for a broken grid.
        raise InputError(_GIVE_THE_GRAPH)
    return verdict


def _judge_lists_or_grid(text: str, name: str, spelling: Mapping[str, Any], asked: Asked) -> Verdict:
    try:
        verdict = judge_lists(text, name, spelling, asked)
    except InputError as complaint:
        grid = _grid_beside_a_list(text, name, spelling, asked)
        if grid is None:
            raise complaint from None
        return _judge_grid(grid, asked)
    if verdict is not None and verdict.status == Status.FAULTY:
        # A row of a small grid, with two steps among its holes, can pass for a pair.
        grid = _grid_beside_a_list(text, name, spelling, asked)
        if grid is not None and (as_a_grid := _judge_grid(grid, asked)).status == Status.VALID:
            return as_a_grid
    if verdict is not None:
        return verdict
    grid = _read_grid(text, name, spelling, asked)
    if grid is None:
        raise InputError(
            "this holds no tour to check: it is no numbered grid, list of squares or ktsat document. "
            "If it is a mask, ktsat solve looks for a tour of it"
        )
    return _judge_grid(grid, asked)


def _is_partial(asked: Asked) -> bool:
    return asked.keywords.get("goal") in PARTIAL_GOALS


# Lists of squares, and solvers' tours


def judge_lists(text: str, name: str, spelling: Mapping[str, Any], asked: Asked) -> Verdict | None:
    """None if the text is no list of squares."""
    board = asked.cells
    listing = find_squares(text, board, layers_of(spelling))
    if listing is None:
        return None
    asked = _with_own_options(asked, listing.options)
    notes = dropped_lines((line, title) for _, line, title in listing.titles)
    tours = separate_lists(listing, board, _is_partial(asked))
    return judge_tours(tours, lambda tour: judge_list(tour, name, asked, notes))


def _with_own_options(asked: Asked, options: Mapping[str, Any]) -> Asked:
    """What the user asks wins over the list's ktsat: line."""
    options = {key: value for key, value in options.items() if key != "layers"}  # A list shows its layers.
    if not options:
        return asked
    keywords = overridden(options, asked.keywords)
    if asked.problem is None:
        return Asked(None, keywords)
    plain = Problem(asked.problem.board).keywords()
    given = {key: value for key, value in asked.problem.keywords().items() if value != plain[key]}
    return Asked(with_question(asked.problem, overridden(keywords, given)), keywords)


def _judge_tour_file(text: str, problem: Problem | None) -> Verdict:
    if problem is None:
        raise InputError(
            "a TSPLIB tour names only nodes: give the graph or board with --mask, and the options of any export"
        )

    size = len(problem.board)

    def judge(circuit: Circuit) -> Verdict:
        try:
            verdict = valid_tour(problem, circuit_cells(circuit, problem))
        except Fault as fault:
            return faulty(problem, fault)
        if (
            isinstance(problem.board, GraphBoard)
            and max(map(int, circuit.words)) - circuit.first_node >= size
        ):
            hubs = f"Numbers past its {size:,} nodes were taken for the hubs that ktsat export adds."
            return verdict._adding(hubs)
        return verdict

    return judge_tours(circuits_in(text), judge)


# Numbered grids


def _read_grid(text: str, name: str, spelling: Mapping[str, Any], asked: Asked) -> NumberedGrid | None:
    if asked.problem is None:
        chess_names = any(is_chess_name(asked.keywords.get(end)) for end in ("start", "end"))
    else:
        chess_names = asked.problem.chess_names
    return numbered_grid(text, name, spelling, _is_partial(asked), chess_names, asked.problem)


def _grid_beside_a_list(
    text: str, name: str, spelling: Mapping[str, Any], asked: Asked
) -> NumberedGrid | None:
    """A sound grid, or one that ktsat wrote, in a text that also lists its moves."""
    try:
        grid = _read_grid(text, name, spelling, asked)
    except InputError:
        return None
    if grid is None or (grid.fault is not None and not grid.options):
        return None
    return grid


def _judge_grid(grid: NumberedGrid, asked: Asked) -> Verdict:
    drawn = _question_of(grid, asked)
    if grid.fault is not None:
        return faulty(drawn, Fault(grid.fault))
    if asked.problem is not None and not grid.options:
        return _judge_grid_on_mask(grid, drawn, asked.problem.replace(reading=grid.reading))
    try:
        return valid_tour(drawn, grid.cells, asked, grid.first_step)
    except Fault as fault:
        return faulty(drawn, fault)


def _question_of(grid: NumberedGrid, asked: Asked) -> Problem:
    """The question on the board as it is drawn. Without a line of options, the user's keywords stand in."""
    if grid.options:
        keywords = grid.options
    elif asked.problem is None:
        keywords = overridden({}, asked.keywords)
    else:
        keywords = {
            "piece": asked.problem.piece,
            "wrap": asked.problem.wrap if grid.board.layers is None else None,
            "chess_names": asked.problem.chess_names,
        }
    return Problem(grid.board, reading=grid.reading, **keywords)


def _judge_grid_on_mask(grid: NumberedGrid, drawn: Problem, question: Problem) -> Verdict:
    """Blank holes at the edge of a grid leave no trace, so the mask says how large the board is."""
    try:
        order = carried_over(grid.cells, drawn.graph, question.graph)
        return valid_tour(question, order, first_step=grid.first_step)
    except Fault as fault:
        return faulty(question, fault)


# Documents


def _judge_documents(text: str, asked: Asked) -> Verdict:
    """One document, or one on each line."""

    roll = Roll()

    def judge(json_text: str) -> Verdict:
        document = parse_json(json_text)
        roll.add(document)
        return judge_document(document, asked)

    if _has_a_document_a_line(text):
        lines = ((number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip())
        verdict = judge_each(lines, judge, noun="document", place="line")
    else:
        verdict = judge(text)
    return verdict if verdict.status == Status.FAULTY else verdict._adding(claims=roll.claims())


def _has_a_document_a_line(text: str) -> bool:
    first_line, _, rest = text.strip().partition("\n")
    return first_line.rstrip().endswith("}") and rest.lstrip().startswith("{")
