"""`export`: a question in the formats of other tools."""

from __future__ import annotations

import io
import json
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from ktsat.api.model import Model
from ktsat.api.solving import move_graph
from ktsat.checker import HUB
from ktsat.core.board import Name
from ktsat.core.budget import Budget
from ktsat.core.choices import ExportFormat, choose
from ktsat.core.errors import InputError
from ktsat.core.graph import MoveGraph
from ktsat.core.graph_board import GraphBoard
from ktsat.core.problem import Problem, Question, fixed_steps
from ktsat.core.words import square_name
from ktsat.formats import files
from ktsat.formats.masks import Source, as_problem
from ktsat.formats.options import options_line
from ktsat.formats.tsplib import hcp_text

if TYPE_CHECKING:
    import networkx as nx

_AXES = ("layer", "row", "col")
_BINARY_SUFFIXES = (".pb", ".bin")


def export(
    board: Source, to: str, path: files.PathLike, *, strict: bool = False, **question: Unpack[Question]
) -> None:
    """Write a question for another tool.

    Args:
        board: A size such as `"8x8"`, a path, a mask of several lines, a `Board`, a graph or a `Problem`.
        to: `"cpsat"` for a CpModelProto, `"hcp"` for a TSPLIB Hamiltonian cycle problem, or `"graphml"` for
            the move graph.
        path: The file, which is written whole or not at all. A CpModelProto is binary if the name ends in
            `.pb` or `.bin`, and else text.
        strict: Whether GraphML names its nodes like `r0c0`, `l0r0c0` or for a graph `n0`, as its schema asks. By
            default they are named like `0,0`, or by a graph's own names, which a reader that validates may
            refuse. The other formats are the same either way.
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
    if isinstance(problem.board, GraphBoard):
        ids = _describe_nodes(network, problem.graph, strict)
    else:
        ids = _describe_squares(network, strict)
    for step, square in fixed_steps(problem):
        network.nodes[square]["step"] = step
    content = io.BytesIO()
    nx.write_graphml(nx.relabel_nodes(network, ids), content)
    return content.getvalue()


def _describe_squares(network: nx.Graph, strict: bool) -> dict[Name, str]:
    """Give each its place, and return their ids. Strict ids are XML name tokens, which hold no comma."""
    ids = {}
    for square, attributes in network.nodes(data=True):
        attributes.update(zip(_AXES[-len(square) :], square, strict=True))
        token = "".join(f"{axis[0]}{number}" for axis, number in attributes.items())
        ids[square] = token if strict else square_name(square)
    return ids


def _describe_nodes(network: nx.Graph, graph: MoveGraph, strict: bool) -> dict[Name, str]:
    """Likewise. A user's name need be no token, so beside a strict id it is data."""
    ids = {}
    for node, text in _texts(graph).items():
        name = graph.name(node)
        attributes = network.nodes[name]
        if "pos" in attributes:
            attributes["x"], attributes["y"] = attributes.pop("pos")
        if strict:
            attributes["name"] = text
        ids[name] = f"n{node}" if strict else text
    return ids


def _texts(graph: MoveGraph, reserved: Iterable[str] = ()) -> dict[int, str]:
    """Each node's name as a printable text of its own. Where the plain one will not do, it is the JSON."""
    nodes = graph.nodes()
    names = graph.names(nodes)
    plain = [
        name if isinstance(name, str) and name.isprintable() and name else graph.label(name) for name in names
    ]
    counts = Counter([*plain, *reserved])
    texts = {}
    for node, name, text in zip(nodes.tolist(), names, plain, strict=True):
        if counts[text] > 1 and not isinstance(name, int):
            text = json.dumps(graph.stored(name))
            while text in counts:
                text += "'"
        texts[node] = text
    return texts


def _cp_model(problem: Problem, binary: bool) -> bytes:
    model = Model(problem.replace(goal=None), Budget())
    texts = _texts(problem.graph, reserved=[HUB]) | {problem.graph.hub: HUB}
    for (tail, head), taken in model._inner.arcs.items():
        taken.name = f"{texts[tail]}>{texts[head]}"
    # OR-Tools writes only to a file, and takes the form from its name.
    with tempfile.TemporaryDirectory() as folder:
        draft = Path(folder, "model.pb" if binary else "model.txt")
        if not model.cp_model.export_to_file(str(draft)):
            raise InputError(f"cannot write the model: is there room in {tempfile.gettempdir()}?")
        return draft.read_bytes()
