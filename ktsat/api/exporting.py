"""`export`: a question in the formats of other tools."""

from __future__ import annotations

import io
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Unpack

from ktsat.core.budget import Budget
from ktsat.core.choices import EXPORTS, check_choice
from ktsat.core.errors import InputError
from ktsat.core.legacy import networkx_graph
from ktsat.core.problem import Problem, Question, fixed_steps
from ktsat.core.words import square_name
from ktsat.formats import files
from ktsat.formats.masks import Source, as_problem
from ktsat.formats.options import options_line
from ktsat.formats.tsplib import hcp_text


def export(board: Source, to: str, path: files.PathLike, **question: Unpack[Question]) -> None:
    """Write "cpsat" (a CpModelProto: binary if the name ends in .pb or .bin, else text), "hcp" or "graphml"."""
    check_choice("format", to, EXPORTS)
    with files.writing(path) as file:
        file.writelines(
            exported(as_problem(board, question), to, Path(path).suffix.lower() in (".pb", ".bin"))
        )


def exported(problem: Problem, to: str, binary: bool = False) -> Iterator[bytes]:
    if to == "hcp":
        yield from (piece.encode() for piece in hcp_text(problem))
    else:
        yield _graphml(problem) if to == "graphml" else _cp_model(problem, binary)


def _graphml(problem: Problem) -> bytes:
    import networkx as nx

    graph = networkx_graph(problem, Budget())
    graph.graph["question"] = options_line(problem)
    for square, attributes in graph.nodes(data=True):
        attributes.update(row=square[0], col=square[1])
    for step, square in fixed_steps(problem):
        graph.nodes[square]["step"] = step
    nx.write_graphml(nx.relabel_nodes(graph, square_name), data := io.BytesIO())
    return data.getvalue()


def _cp_model(problem: Problem, binary: bool) -> bytes:
    from ktsat.api.model import Model

    model = Model(problem.replace(goal=None), Budget())
    for arc, taken in model.arcs.items():
        taken.name = ">".join(node if isinstance(node, str) else square_name(node) for node in arc)
    with tempfile.TemporaryDirectory() as folder:
        draft = os.path.join(folder, "model.pb" if binary else "model.txt")
        if not model.cp_model.export_to_file(draft):
            raise InputError(f"cannot write the model: is there room in {tempfile.gettempdir()}?")
        return Path(draft).read_bytes()
