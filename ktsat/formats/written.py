"""A tour as someone wrote it, and what the user holds it against. The readers make these, for the verifier."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from ktsat.core.board import Array, Board
from ktsat.core.choices import PARTIAL_GOALS
from ktsat.core.graph_board import GraphBoard
from ktsat.core.problem import Problem
from ktsat.formats.options import asked_on, overridden, with_question


@dataclass(frozen=True)
class Asked:
    """What the user holds an answer against, beside the question that the answer itself states."""

    problem: Problem | None = None  # The whole question, if a board was given.
    keywords: Mapping[str, Any] = field(default_factory=dict)

    @property
    def cells(self) -> Board | None:
        """The board, if one was given and it is no graph."""
        if self.problem is not None and isinstance(self.problem.board, Board):
            return self.problem.board
        return None

    @property
    def about_a_graph(self) -> Problem | None:
        """The question, if its board is a graph."""
        if self.problem is not None and isinstance(self.problem.board, GraphBoard):
            return self.problem
        return None

    @property
    def may_miss_squares(self) -> bool:
        return self.keywords.get("goal") in PARTIAL_GOALS

    def with_options(self, options: Mapping[str, Any] | None) -> Asked:
        """With those of a list's ktsat: line. What the user asks wins."""
        options = asked_on(options)
        if not options:
            return self
        keywords = overridden(options, self.keywords)
        if self.problem is None:
            return Asked(None, keywords)
        plain = Problem(self.problem.board).keywords()
        given = {key: value for key, value in self.problem.keywords().items() if value != plain[key]}
        return Asked(with_question(self.problem, overridden(keywords, given)), keywords)


NOTHING_MORE = Asked()


@dataclass(frozen=True)
class Written:
    """A tour that has been read, and not yet verified."""

    problem: Problem  # The question that it claims to answer. Its `reading` says how it was understood.
    order: Array  # With a `fault`, only the part before that.
    asked: Asked = NOTHING_MORE
    first_step: int = 1
    fault: str | None = None  # With the writing itself, such as a number that is missing.
    remark: str = ""  # What any verdict on it must add.
    # Whether only its squares count, and not its frame: blank holes at the edge of a grid leave no trace.
    takes_the_users_board: bool = False
