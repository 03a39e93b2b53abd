"""--by, which `solve` and `prove` share."""

from __future__ import annotations

import argparse
from functools import partial
from typing import TYPE_CHECKING, Any

from ktsat.cli import common
from ktsat.formats.options import question_of

if TYPE_CHECKING:
    from ktsat.core.problem import Problem
    from ktsat.core.result import Result


def add_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--by", metavar="FILE", help="build the answer from a file of ktsat theorem, with no search"
    )


def answer(options: argparse.Namespace, unique: bool = False, texture: str | None = None) -> Result:
    """Build, save and print the answer."""
    from ktsat.runtime.budget import Budget
    from ktsat.verbs.solve import with_texture
    from ktsat.verbs.theorem.by_theorem import answer_by, refuse_a_search

    def verb(problem: Problem, **effort: Any) -> Result:
        budget = Budget(**effort)
        build = partial(answer_by, options.by, problem, budget, given=question_of(options))
        return with_texture(build, texture, problem, budget)

    refuse_a_search(options.engine, unique, question_of(options))
    return common.answer(options, verb)
