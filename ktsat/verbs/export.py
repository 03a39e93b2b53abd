"""`export`: a question in the formats of other tools."""

from __future__ import annotations

import io
import json
import re
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from ktsat.checker import HUB
from ktsat.core.board import Name
from ktsat.core.choices import ExportFormat, choose
from ktsat.core.graph import MoveGraph
from ktsat.core.graph_board import GraphBoard
from ktsat.core.problem import Problem, Question, fixed_steps
from ktsat.formats import files
from ktsat.formats.options import options_line
from ktsat.formats.reading import Source, as_problem
from ktsat.formats.tsplib import hcp_text
from ktsat.runtime.budget import Budget
from ktsat.runtime.errors import InputError
from ktsat.verbs.model import Model, move_graph, prepare_any

if TYPE_CHECKING:
    import networkx as nx

_AXES = ("layer", "row", "col")
_BINARY_SUFFIXES = (".pb", ".bin")
_XML_NAME_TOKEN = re.compile(r"[A-Za-z0-9_.:-]+")


def export(board: Source | Model, to: str, path: files.PathLike, **question: Unpack[Question]) -> None:
    """Write a question for another tool.

    Args:
        board: A size such as `"8x8"`, a path, a mask of several lines, a `Board`, a graph or a `Problem`;
            or a `Model`, whose own constraints and objective only `"cpsat"` can hold.
        to: `"cpsat"` for a CpModelProto, `"hcp"` for a TSPLIB Hamiltonian cycle problem, or `"graphml"` for
            the move graph.
        path: The file, which is written whole or not at all. A CpModelProto is binary if the name ends in
            `.pb` or `.bin`, and else text.
        **question: The keywords of the question.

    Raises:
        InputError: The question is at fault, the format is unknown or cannot hold one of its rules, or the
            file cannot be written.
        TypeError: A keyword is unknown.
    """
    target = choose(ExportFormat, "format", to)
    binary = Path(path).suffix.lower() in _BINARY_SUFFIXES
    problem = (
        prepare_any(board, question).problem if isinstance(board, Model) else as_problem(board, question)
    )
    with files.writing(path) as file:
        file.writelines(exported(problem, target, binary))


def exported(problem: Problem, to: ExportFormat, binary: bool = False) -> Iterator[bytes]:
    """The content of the file, in pieces."""
    problem = problem.replace(chess_names=False, costs=None)  # The files name nodes by row and column.
    if to == ExportFormat.HCP:
        for piece in hcp_text(problem):
            yield piece.encode()
    elif to == ExportFormat.GRAPHML:
        yield _graphml(problem)
    else:
        yield _cp_model(problem, binary)


def _graphml(problem: Problem) -> bytes:
    import networkx as nx

    if problem.instance.own_model is not None:
        raise InputError("GraphML cannot hold your own constraints: export to cpsat")
    network = move_graph(problem)
    network.graph["question"] = options_line(problem)
    if isinstance(problem.board, GraphBoard):
        ids = _describe_nodes(network, problem.graph)
    else:
        ids = _describe_squares(network)
    for step, square in fixed_steps(problem):
        network.nodes[square]["step"] = step
    for place, square in enumerate(problem.via, 1):
        network.nodes[square]["via"] = place
    content = io.BytesIO()
    nx.write_graphml(nx.relabel_nodes(network, ids), content)
    return content.getvalue()


def _describe_squares(network: nx.Graph) -> dict[Name, str]:
    """Give each its place, and return their ids. Those must be XML name tokens, which hold no comma."""
    ids = {}
    for square, attributes in network.nodes(data=True):
        attributes.update(zip(_AXES[-len(square) :], square, strict=True))
        ids[square] = "".join(f"{axis[0]}{number}" for axis, number in attributes.items())
    return ids


def _describe_nodes(network: nx.Graph, graph: MoveGraph) -> dict[Name, str]:
    """Likewise. The user's own names serve as ids if they are all such tokens."""
    texts = _texts(graph)
    are_tokens = all(map(_XML_NAME_TOKEN.fullmatch, texts.values()))
    ids = {}
    for node, text in texts.items():
        name = graph.name(node)
        attributes = network.nodes[name]
        if "pos" in attributes:
            attributes["x"], attributes["y"] = attributes.pop("pos")
        attributes["name"] = text
        ids[name] = text if are_tokens else f"n{node}"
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
    from ktsat.solver.cpsat.model import TourModel

    own = problem.instance.own_model
    model = TourModel(problem.replace(goal=None).instance, Budget()) if own is None else own.model
    texts = _texts(problem.graph, reserved=[HUB]) | {problem.graph.hub: HUB}
    for (tail, head), taken in model.arcs.items():
        model.cp_model.proto.variables[taken.index].name = f"{texts[tail]}>{texts[head]}"
    # OR-Tools writes only to a file, and takes the form from its name.
    with tempfile.TemporaryDirectory() as folder:
        draft = Path(folder, "model.pb" if binary else "model.txt")
        if not model.cp_model.export_to_file(str(draft)):
            raise InputError(f"cannot write the model: is there room in {tempfile.gettempdir()}?")
        return draft.read_bytes()
