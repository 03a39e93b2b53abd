"""What follows a "no": a nearby board that has a tour, if one comes at once, and the `repair` command to type."""

from __future__ import annotations

import argparse
import shlex
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ktsat.cli.common import spelling_of
from ktsat.cli.outputs import screen_width, write
from ktsat.core.rules import RULES
from ktsat.formats.options import flag_of, question_in

if TYPE_CHECKING:
    from ktsat.core.result import Result


def show_way_forward(result: Result, options: argparse.Namespace) -> None:
    if options.json or options.quiet or not result._may_be_repaired():
        return
    from ktsat.core.frames import open_axes
    from ktsat.render.diagrams import wrapped
    from ktsat.verbs.repair.at_once import removal_at_once

    problem, graph = result.problem, result.problem.graph
    removal = removal_at_once(problem)
    command = f"  ktsat repair {shlex.join(_question_as_typed(options))}"
    if not removal.may_work and any(open_axes(problem)):
        command += " --either --grow"
    elif not removal.may_work:
        return
    words = f"To find the fewest {graph.noun}s to {'remove' if removal.may_work else 'add or remove'}:"
    if removal.nodes:
        words = f"Without {graph.labels(removal.nodes)}, there is such a tour. {words}"
    lines = [wrapped(words, screen_width()), f"{command}\n"]
    if len(graph.motions()) > 1 and len(problem.board) < graph.span:  # A full board has no look to spoil.
        lines += ["Or, so that the shape stays symmetric:\n", f"{command} --keep-symmetry\n"]
    write(lines)


def _question_as_typed(options: argparse.Namespace) -> Iterator[str]:
    yield from ["--mask", options.mask] if options.board is None else [options.board]
    flags = {kind.keyword: kind.flag for kind in RULES if kind.is_an_option}
    for keyword, value in (spelling_of(options) | question_in(vars(options))).items():
        flag = flags.get(keyword) or flag_of(keyword)
        if value is True:
            yield flag
        elif value is False:
            yield "--open" if keyword == "closed" else f"--no-{keyword}"
        elif value is not None:
            for each in value if isinstance(value, list) else [value]:
                text = "=".join(map(str, each)) if isinstance(each, tuple) else each  # A clue is a pair.
                yield from [f"{flag}={text}"] if text.startswith("-") else [flag, text]
