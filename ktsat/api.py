"""Solving and proving, as Python calls."""

from __future__ import annotations

import sys
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Unpack

from ktsat.budget import Budget, Effort
from ktsat.errors import InputError
from ktsat.formats.masks import Source, as_problem
from ktsat.graph import networkx_graph
from ktsat.problem import Problem, Question
from ktsat.result import Result
from ktsat.solver import settle

if TYPE_CHECKING:
    import networkx as nx

    from ktsat.models.model import Model


class Options(Question, Effort, total=False):
    """The keyword arguments that every verb takes."""


def prepare(board: Source, options: Mapping[str, Any]) -> tuple[Problem, Budget]:
    effort = {key: value for key, value in options.items() if key in Effort.__annotations__}
    budget = Budget(**effort)
    problem = as_problem(board, {key: value for key, value in options.items() if key not in effort})
    return problem.replace(goal=None, custom_rules=False), budget


def solve(board: Source | Model, *, engine: str = "auto", **options: Unpack[Options]) -> Result:
    """Find a tour, or prove that there is none.

    `board` is a size such as "8x8", a path, a Board, a Problem, or a Model from `build_model`.

    >>> solve("8x8", closed=True).status
    'found'
    >>> solve("5x5", closed=True).proof.argument
    'colour-count'
    """
    models = sys.modules.get("ktsat.models.model")
    if models is None or not isinstance(board, models.Model):
        return settle(*prepare(board, options), engine)  # type: ignore[arg-type]
    if given := set(options) & set(Question.__annotations__):
        raise InputError(f"a model has its question built in: give {min(given)} to build_model")
    problem, budget = prepare(board.problem, options)
    return settle(problem.replace(custom_rules=models.has_custom_rules(board)), budget, engine, model=board)


def prove(board: Source, *, engine: str = "auto", **options: Unpack[Options]) -> Result:
    """Look for a proof that there is no tour. If there is a tour, the result holds that instead.

    >>> prove("4x4").proof.argument
    'too-many-pieces'
    """
    return settle(*prepare(board, options), engine)


def move_graph(board: Source, **question: Unpack[Question]) -> nx.Graph:
    """The squares, as `(row, col)`, and the moves between them.

    >>> move_graph("8x8").number_of_edges()
    168
    """
    return networkx_graph(as_problem(board, question), Budget())


def build_model(board: Source, **question: Unpack[Question]) -> Model:
    """The CP-SAT model of a question, to which you can add rules before you `solve` it."""
    from ktsat.models.model import Model

    return Model(*prepare(board, question))
