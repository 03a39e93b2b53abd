"""`export`: a question in the formats of other tools."""

from __future__ import annotations

import io
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Unpack

from ktsat.api.model import Model
from ktsat.api.solving import move_graph
from ktsat.core.board import Square
from ktsat.core.budget import Budget
from ktsat.core.choices import ExportFormat, choose
from ktsat.core.errors import InputError
from ktsat.core.problem import Problem, Question, fixed_steps
from ktsat.core.words import square_name
from ktsat.formats import files
from ktsat.formats.masks import Source, as_problem
from ktsat.formats.options import options_line
from ktsat.formats.tsplib import hcp_text

_BINARY_SUFFIXES = (".pb", ".bin")


def export(
    board: Source, to: str, path: files.PathLike, *, strict: bool = False, **question: Unpack[Question]
) -> None:
    """Write a question for another tool.

    Args:
        board: A size such as `"8x8"`, a path, a mask of several lines, a `Board` or a `Problem`.
        to: `"cpsat"` for a CpModelProto, `"hcp"` for a TSPLIB Hamiltonian cycle problem, or `"graphml"` for
            the move graph.
        path: The file, which is written whole or not at all. A CpModelProto is binary if the name ends in
            `.pb` or `.bin`, and else text.
        strict: Whether GraphML names its nodes like `r0c0`, as its schema asks. By default they are named like
            `0,0`, which a reader that validates will refuse. The other formats are the same either way.
        **question: The keywords of the question.

    Raises:
        InputError: The question is at fault, the format is unknown or cannot hold one of its rules, or the
            file cannot be written.
        TypeError: A keyword is unknown.
    """
    target = choose(ExportFormat, "format", to)
    binary = Path(path).suffix.lower() in _BINARY_SUFFIXES
    with files.writing(path) as file:
        file.writelines(exported(as_problem(board, question), target, binary, strict))


def exported(
    problem: Problem, to: ExportFormat, binary: bool = False, strict: bool = False
) -> Iterator[bytes]:
    """The content of the file, in pieces."""
    problem = problem.replace(chess_names=False)  # The files name nodes by row and column.
    if to == ExportFormat.HCP:
        for piece in hcp_text(problem):
            yield piece.encode()
    elif to == ExportFormat.GRAPHML:
        yield _graphml(problem, strict)
    else:
        yield _cp_model(problem, binary)


def _graphml(problem: Problem, strict: bool) -> bytes:
    import networkx as nx

    network = move_graph(problem)
    network.graph["question"] = options_line(problem)
    for (row, col), attributes in network.nodes(data=True):
        attributes.update(row=row, col=col)
    for step, square in fixed_steps(problem):
        network.nodes[square]["step"] = step
    content = io.BytesIO()
    name_of = _name_token if strict else square_name
    nx.write_graphml(nx.relabel_nodes(network, name_of), content)
    return content.getvalue()


def _name_token(square: Square) -> str:
    """GraphML's ids are XML name tokens, which hold no comma."""
    row, col = square
    return f"r{row}c{col}"


def _cp_model(problem: Problem, binary: bool) -> bytes:
    model = Model(problem.replace(goal=None), Budget())
    for (tail, head), taken in model.arcs.items():
        taken.name = f"{_label(tail)}>{_label(head)}"
    # OR-Tools writes only to a file, and takes the form from its name.
    with tempfile.TemporaryDirectory() as folder:
        draft = Path(folder, "model.pb" if binary else "model.txt")
        if not model.cp_model.export_to_file(str(draft)):
            raise InputError(f"cannot write the model: is there room in {tempfile.gettempdir()}?")
        return draft.read_bytes()


def _label(node: Square | str) -> str:
    """A square's name, or "hub"."""
    return node if isinstance(node, str) else square_name(node)
