"""The options of the question, as the command line and a mask's `ktsat:` line spell them."""

from __future__ import annotations

import argparse
import shlex
from typing import TYPE_CHECKING, Any, NoReturn

from ktsat.core.choices import GOALS, SYMMETRIES, WRAPS
from ktsat.core.errors import InputError
from ktsat.core.words import quoted, square_name

if TYPE_CHECKING:
    from ktsat.core.problem import Problem

QUESTION_KEYS = ("closed", "start", "end", "clues", "piece", "wrap", "symmetry")


def add_question_options(parser: argparse.ArgumentParser, several_pieces: bool = False) -> None:
    group = parser.add_argument_group(
        "the question", "SQ is ROW,COL from 0 at the top left, or a chess name."
    )
    kind = group.add_mutually_exclusive_group()
    flag: dict[str, Any] = {"dest": "closed", "action": "store_const"}
    kind.add_argument("--closed", const=True, help="the last square is a move from the first", **flag)
    kind.add_argument("--open", const=False, help="the ends are free (the default)", **flag)
    group.add_argument("--start", metavar="SQ", help="the first square")
    group.add_argument("--end", metavar="SQ", help="the last square")
    group.add_argument(
        "--clue",
        dest="clues",
        metavar="STEP=SQ",
        type=_clue,
        action="append",
        help="a square's step; repeatable",
    )
    words = "a name such as zebra, a leap such as 1,4, or a mix such as 1,2+0,3"
    if several_pieces:
        group.add_argument(
            "--piece",
            dest="pieces",
            metavar="PIECE",
            action="append",
            default=[],
            help=f"{words}; repeatable",
        )
    else:
        group.add_argument("--piece", help=words)
    group.add_argument("--wrap", choices=(*WRAPS, "none"), help="a cylinder joins left to right")
    group.add_argument("--symmetry", choices=(*SYMMETRIES, "none"), help="the tour must have this symmetry")


def _clue(text: str) -> tuple[int, str]:
    step, _, square = text.partition("=")
    if not (step.strip().isdecimal() and square and len(step) < 20):
        raise argparse.ArgumentTypeError(f"{quoted(text)} is not STEP=SQ, such as 5=2,0")
    return int(step), square


def question_of(options: argparse.Namespace) -> dict[str, Any]:
    """The options that were given, as keyword arguments."""
    given = {key: getattr(options, key, None) for key in QUESTION_KEYS}
    return {
        key: None if value == "none" and key in ("wrap", "symmetry") else value
        for key, value in given.items()
        if value is not None
    }


class _LineParser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise ValueError(message)


def parse_options_line(text: str, line: int) -> dict[str, Any]:
    parser = _LineParser(add_help=False, allow_abbrev=False)
    add_question_options(parser)
    parser.add_argument("--goal", choices=GOALS)  # So that a path which misses squares reads back.
    try:
        options = parser.parse_args(shlex.split(text))
        return question_of(options) | ({"goal": options.goal} if options.goal else {})
    except ValueError as error:
        raise InputError(f"line {line} may hold only options of the question: {str(error)[:200]!a}") from None


def options_line(problem: Problem) -> str:
    words = ["ktsat:", "--closed" if problem.closed else "--open"]
    for name in ("start", "end"):
        words += [f"--{name}", square_name(square)] if (square := getattr(problem, name)) else []
    words += [f"--clue {step}={square_name(square)}" for step, square in problem.clues]
    words += ["--piece", problem.piece.name] if problem.piece.name != "knight" else []
    for name in ("wrap", "symmetry", "goal"):
        words += [f"--{name}", value] if (value := getattr(problem, name)) else []
    return " ".join(words)
