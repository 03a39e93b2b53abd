"""The options of the question: as keywords, as flags, and on a mask's `ktsat:` line.

Each rule brings its own flag and keyword. `--help` reads this file, so it loads no NumPy.
"""

from __future__ import annotations

import argparse
import re
import shlex
from collections.abc import Collection, Iterable, Mapping
from typing import TYPE_CHECKING, Any, NoReturn

from ktsat.core.choices import Goal, Wrap
from ktsat.core.rules import RULES
from ktsat.core.rules.clues import Clues
from ktsat.core.rules.rule import Rule
from ktsat.formats.text import line_number
from ktsat.runtime.errors import InputError

if TYPE_CHECKING:
    from ktsat.core.graph import MoveGraph
    from ktsat.core.problem import Problem

# The keywords that say how a file is to be read.
SPELLING_KEYS = ("square", "hole", "invert", "size", "layers", "in_order", "adjacency", "encoding")
READING_KEYS_OF_A_LINE = ("layers", "in_order")  # A ktsat: line may hold these beside the question.

_KEYS_BESIDE_RULES = ("closed", "start", "end", "piece", "wrap", "without")
_PIECE_HELP = "knight by default; a name such as zebra, a leap such as 1,4, or a mix such as 1,2+0,3"
_WRAP_HELP = (
    "join the edges: cylinder joins left to right, and mobius does so upside down; "
    "torus and klein also join top to bottom"
)
_KTSAT = re.compile("ktsat:", re.IGNORECASE)
# What may stand before that: the sign of a comment in any format, of a quotation, or of a spreadsheet's cell.
_BEFORE_KTSAT = re.compile(r"""[ \t#/;"'%>*`]*|[ \t]*(?:c|COMMENT[ \t]*:?)[ \t]+""")
_WORDS_A_BATCH = 200
_LONGEST_COMPLAINT = 200  # Characters. argparse repeats what it could not read, however long.


# Keywords


def question_keys() -> tuple[str, ...]:
    """The keywords that say what is asked."""
    return (*_KEYS_BESIDE_RULES, *(kind.keyword for kind in _rules_with_options()))


def _rules_with_options() -> list[type[Rule]]:
    return [kind for kind in RULES if kind.is_an_option]


def question_in(keywords: Mapping[str, Any]) -> dict[str, Any]:
    """Those of these keywords that say what is asked."""
    return {key: keywords[key] for key in question_keys() if key in keywords}


def refuse_unknown_keywords(given: Iterable[str], known: Collection[str]) -> None:
    """Raise the TypeError that Python would, had the function listed its keywords."""
    unknown = set(given) - set(known)
    if unknown:
        from difflib import get_close_matches

        nearest = get_close_matches(min(unknown), list(known), n=1, cutoff=0.75)
        advice = f". Did you mean {nearest[0]!r}?" if nearest else ""
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}{advice}")


def overridden(own: Mapping[str, Any], question: Mapping[str, Any]) -> dict[str, Any]:
    """The question wins, except that its clues join those of other steps. No clues at all clears them.

    Each other rule says how its two values join.
    """
    merged = {**own, **question}
    for kind in RULES:
        if kind.keyword in own and kind.keyword in question:
            merged[kind.keyword] = kind.joined(own[kind.keyword], question[kind.keyword])
    if own.get("without") and question.get("without"):
        from ktsat.core.problem import squares_given

        merged["without"] = [*own["without"], *squares_given(question["without"], "without")]
    given = question.get("clues")
    if not given:
        return merged
    try:
        pairs = list(given.items() if isinstance(given, Mapping) else given)
        given_steps = dict(pairs)
        kept = [(step, square) for step, square in own.get("clues", ()) if step not in given_steps]
    except (TypeError, ValueError):
        return merged  # Problem says what is wrong with such clues.
    merged["clues"] = [*kept, *pairs]
    if 1 in given_steps and "start" not in question:
        merged["start"] = None
    return merged


def with_question(problem: Problem, question: Mapping[str, Any]) -> Problem:
    """The problem, with these keywords in place of its own."""
    if not question:
        return problem
    return type(problem)(**overridden(problem.keywords(), question))._read_from(problem._origin)


# Flags


def add_question_options(parser: argparse.ArgumentParser, several_pieces: bool = False) -> None:
    """Add a flag for each keyword of the question. One that is not given is None."""
    group = parser.add_argument_group(
        "the question",
        "SQ is ROW,COL from 0 at the top left, or a chess name.\nIn a box it is LAYER,ROW,COL, and in a graph a node.",
    )
    group.add_argument(
        "--without", metavar="SQ", action="append", help="take this square off the board; repeatable"
    )
    _add_ends(group)
    Clues.add_option(group)  # They name squares, so they stand beside the ends.
    _add_piece(group, several_pieces)
    group.add_argument("--wrap", choices=(*Wrap, "none"), help=_WRAP_HELP)
    for kind in _rules_with_options():
        if kind is not Clues:
            kind.add_option(group)


def _add_ends(group: argparse._ArgumentGroup) -> None:
    either = group.add_mutually_exclusive_group()
    either.add_argument(
        "--closed",
        dest="closed",
        action="store_const",
        const=True,
        help="the last square is a move from the first",
    )
    either.add_argument(
        "--open", dest="closed", action="store_const", const=False, help="the ends are free (the default)"
    )
    group.add_argument("--start", metavar="SQ", help="the first square")
    group.add_argument("--end", metavar="SQ", help="the last square")


def _add_piece(group: argparse._ArgumentGroup, several: bool) -> None:
    if not several:
        group.add_argument("--piece", help=_PIECE_HELP)
        return
    group.add_argument(
        "--piece",
        dest="pieces",
        metavar="PIECE",
        action="append",
        default=[],
        help=f"{_PIECE_HELP}; repeatable",
    )


def question_of(options: argparse.Namespace) -> dict[str, Any]:
    """The flags that were given, as keywords."""
    question = {key: value for key, value in question_in(vars(options)).items() if value is not None}
    if question.get("wrap") == "none":
        question["wrap"] = None
    for kind in _rules_with_options():
        if kind.keyword in question:
            question[kind.keyword] = kind.from_option(question[kind.keyword])
    return question


# The `ktsat:` line


class _LineParser(argparse.ArgumentParser):
    """A parser that raises where argparse's own would exit."""

    def error(self, message: str) -> NoReturn:
        raise ValueError(message)


def without_options(text: str) -> tuple[str, dict[str, Any] | None]:
    """A text with plain line ends, with each `ktsat:` line blank; and the keywords on those, if there are any."""
    pieces, position = [], 0
    options: dict[str, Any] | None = None
    for found in _KTSAT.finditer(text):
        start = text.rfind("\n", 0, found.start()) + 1
        before = text[start : found.start()]
        if start < position or not _BEFORE_KTSAT.fullmatch(before):
            continue
        end = text.find("\n", start) % (len(text) + 1)
        words = text[found.end() : end].rstrip(' \t,;"`')
        if before.lstrip().startswith('"'):  # A spreadsheet doubles the quotes inside a cell.
            words = words.replace('""', '"')
        options = (options or {}) | parse_options_line(words, line_number(text, start))
        pieces.append(text[position:start])
        position = end
    return "".join([*pieces, text[position:]]), options


def parse_options_line(text: str, line: int) -> dict[str, Any]:
    """The keywords in what follows `ktsat:` on this line of a file. Some are for reading."""
    parser = _LineParser(add_help=False, allow_abbrev=False)
    add_question_options(parser)
    parser.add_argument("--goal", choices=tuple(Goal))  # So that a path which misses squares reads back.
    parser.add_argument("--layers", type=int)
    parser.add_argument("--in-order", action="store_const", const=True)
    try:
        words = shlex.split(text) if set(text) & set("'\"\\") else text.split()
        options = _joined([parser.parse_args(batch) for batch in _in_batches(words)])
        question = question_of(options)
    except ValueError as error:
        complaint = str(error)[:_LONGEST_COMPLAINT]
        raise InputError(f"line {line} may hold only options of the question: {complaint!a}") from None
    for key in ("goal", *READING_KEYS_OF_A_LINE):
        if (value := vars(options)[key]) is not None:
            question[key] = value
    return question


def asked_on(line: Mapping[str, Any] | None) -> dict[str, Any]:
    """Those keywords of a ktsat: line that are not for reading."""
    return {key: value for key, value in (line or {}).items() if key not in READING_KEYS_OF_A_LINE}


def flag_of(keyword: str) -> str:
    return f"--{keyword.replace('_', '-')}"


def _in_batches(words: list[str]) -> list[list[str]]:
    """The words, cut before flags. argparse's time grows with the square of the flags that it has seen."""
    batches: list[list[str]] = [[]]
    for word in words:
        if word.startswith("--") and len(batches[-1]) >= _WORDS_A_BATCH:
            batches.append([])
        batches[-1].append(word)
    return batches


def _joined(batches: list[argparse.Namespace]) -> argparse.Namespace:
    """A flag that is repeatable keeps all its values, and any other its last."""
    first, *others = batches
    joined = vars(first)
    for key, value in (each for batch in others for each in vars(batch).items()):
        if isinstance(value, list) and joined[key] is not None:
            joined[key] += value
        elif value is not None:
            joined[key] = value
    return first


def options_line(problem: Problem) -> str:
    """The line that asks this question of a mask. Its flags come in the order of `--help`."""
    from ktsat.core.board import Board

    graph = problem.graph
    words = ["ktsat:"]
    if isinstance(problem.board, Board) and problem.board.layers is not None:
        words += ["--layers", str(problem.board.layers)]
    words.append("--closed" if problem.closed else "--open")
    if problem.start is not None:
        words.append(_flag("--start", graph.label(problem.start)))
    if problem.end is not None:
        words.append(_flag("--end", graph.label(problem.end)))
    clues = problem.instance.rule(Clues)
    if clues is not None:
        words += _flags_of(clues, graph)
    if problem.piece.name != "knight":
        words += ["--piece", problem.piece.name]
    if problem.wrap is not None:
        words += ["--wrap", problem.wrap]
    for rule in problem.rules:
        if rule is not clues:
            words += _flags_of(rule, graph)
    if problem.goal not in (None, Goal.CHEAPEST):  # The line has no room for the costs.
        words += ["--goal", str(problem.goal)]
    return " ".join(words)


def _flag(flag: str, value: str) -> str:
    """The flag with its value, which for a node may be any text."""
    joint = "=" if value.startswith("-") else " "
    return f"{flag}{joint}{shlex.quote(value)}"


def _flags_of(rule: Rule, graph: MoveGraph) -> list[str]:
    """A rule may give a flag and its value as one text."""
    parted = (words.partition(" ") for words in rule.options(graph))
    return [
        _flag(flag, value) if value and flag == rule.flag else flag + gap + value
        for flag, gap, value in parted
    ]
