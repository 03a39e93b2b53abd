"""From the parsed options to the arguments of a verb."""

from __future__ import annotations

import argparse
import os
from typing import TYPE_CHECKING, Any

from ktsat.core.errors import InputError
from ktsat.formats.options import question_of

if TYPE_CHECKING:
    from ktsat.core.problem import Problem


def problem_of(options: argparse.Namespace, in_progress: bool = False) -> Problem:
    """The question. With `in_progress`, a mask may be a tour that is partly numbered."""
    from ktsat.formats.layers import layers_of
    from ktsat.formats.reading import as_problem, read_file
    from ktsat.formats.sizes import BOARD_SIZE, board_of_size

    sources = [source for source in (options.board, options.mask) if source is not None]
    if len(sources) != 1:
        raise InputError("give one board: a size such as 8x8, or a mask as FILE or --mask FILE")
    (source,) = sources
    spelling = spelling_of(options)
    # After --mask, a file wins over the size that its name spells.
    is_a_mask_file = options.mask is not None and os.path.exists(source)
    if is_a_mask_file or not BOARD_SIZE.fullmatch(source):
        return read_file(source, spelling | question_of(options), in_progress)
    if options.file is not None:  # The answer to be checked or drawn has an encoding and marks too.
        for key in ("encoding", "square", "hole", "layers"):
            spelling.pop(key, None)
    board = board_of_size(source)
    if layers_of(spelling) == board.layers:  # The options that an answer prints can be given again.
        spelling.pop("layers", None)
    if spelling:
        raise InputError(f"--{min(spelling)} is for reading a file, and {source} is a size")
    return as_problem(board, question_of(options))


def spelling_of(options: argparse.Namespace) -> dict[str, Any]:
    """The keywords of reading that were given."""
    spelling = {
        "square": options.square,
        "hole": options.hole,
        "invert": options.invert,
        "size": options.size,
        "layers": options.layers,
        "adjacency": options.adjacency,
        "encoding": options.encoding,
    }
    return {key: value for key, value in spelling.items() if value}


def effort_of(options: argparse.Namespace) -> dict[str, Any]:
    """The keywords of effort that were given. The others are left out, so that a verb's own default holds."""
    effort = {"time_limit": options.time_limit, "seed": options.seed, "workers": options.workers}
    return {key: value for key, value in effort.items() if value is not None}
