"""From the arguments that the verbs share to a question and a budget."""

from collections.abc import Mapping
from typing import Any

from ktsat.core.problem import Problem, Question
from ktsat.formats.reading import Source, as_problem
from ktsat.runtime.budget import Budget, Effort


class Options(Question, Effort, total=False):
    """The keyword arguments of the question and of effort."""


def split_off_effort(options: Mapping[str, Any]) -> tuple[Budget, dict[str, Any]]:
    """The budget that the keywords of effort give, and all the other keywords."""
    effort = {key: value for key, value in options.items() if key in Effort.__annotations__}
    others = {key: value for key, value in options.items() if key not in effort}
    return Budget(**effort), others


def prepare(board: Source, options: Mapping[str, Any], in_progress: bool = False) -> tuple[Problem, Budget]:
    """What every verb begins with. With `in_progress`, a mask may be a tour that is partly numbered."""
    budget, question = split_off_effort(options)
    problem = as_problem(board, question, in_progress)
    # These say how an earlier answer came about, and are no part of a new question.
    return problem.replace(goal=None, costs=None, custom_rules=False), budget
