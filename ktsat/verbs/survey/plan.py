"""From a survey's arguments to its plan. A mistake that every case would share is reported here, at once."""

from __future__ import annotations

import math
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from ktsat.core.board import Board, check_grid_size
from ktsat.core.choices import check_count
from ktsat.core.graph_board import AnyBoard, is_network
from ktsat.core.piece import Piece, PieceLike
from ktsat.core.problem import Problem, fixed_steps
from ktsat.core.rules import RULES
from ktsat.core.words import quoted
from ktsat.formats import files
from ktsat.formats.layers import layers_of
from ktsat.formats.reading import Graphs, SeveralGraphs, Source, Spelling, as_problem
from ktsat.runtime.errors import InputError, Undecided
from ktsat.verbs.count.count import refuse_uncountable
from ktsat.verbs.survey.cases import Plan, Sides, extremes

MAX_CASES = 1_000_000_000  # Removals count before symmetry, since each must be looked at.

Sizes = int | str | Iterable[int]
Boards = Iterable[Source] | Mapping[Any, Source]

_RANGE = re.compile(
    r"\s*(?P<first>\d{1,30})\s*(?:\.\.|-)\s*(?P<last>\d{1,30})(?:\.\.(?P<step>[1-9]\d{0,8}))?\s*"
)


def make_plan(
    board: Source | Graphs | None,
    layers: Sizes | None,
    rows: Sizes | None,
    cols: Sizes | None,
    masks: files.PathLike | Boards | None,
    remove: int,
    pieces: Iterable[PieceLike],
    options: Mapping[str, Any],
) -> Plan:
    """`options` holds the keywords of the question and of reading."""
    heights = _parse_sizes(rows, "--rows")
    widths = _parse_sizes(cols, "--cols")
    if bool(heights) != bool(widths):
        raise InputError("give both --rows and --cols")
    sources = [source for source in (board, rows, masks) if source is not None]
    if len(sources) != 1:
        raise InputError("survey one of these: a board, --rows and --cols, or a folder of --masks")
    if isinstance(masks, str | os.PathLike) and os.path.isfile(masks):
        board, masks = Path(masks), None
    check_count("--remove", remove, 0)
    options = dict(options)
    depths: Sides = []
    if rows is not None:
        depths = _parse_sizes(layers, "--layers")
    elif layers is not None:
        options["layers"] = layers_of({"layers": layers})
    spelling = options.keys() & Spelling.__annotations__.keys()
    if spelling and not isinstance(masks, str | os.PathLike):
        raise InputError(f"--{min(spelling)} is for reading a folder of masks")

    pieces = list(pieces)
    if "piece" in options:
        pieces.append(options.pop("piece"))
    _check_shared_options(options, has_layers=layers is not None)

    plan = Plan(remove, _distinct(pieces), options, depths, heights, widths)
    if board is not None and not isinstance(board, Graphs):
        try:
            board = as_problem(board, options)
        except SeveralGraphs as several:
            board = several.graphs
    if isinstance(board, Graphs):
        plan = replace(plan, named=[(f"line {line[0]}", Graphs([line])) for line in board.lines])
    elif board is not None:
        for piece in plan.pieces:
            if piece is not None:
                Problem(board.board, piece=piece)  # A graph takes none.
        plan = replace(plan, board=board, options={})
    elif isinstance(masks, str | os.PathLike):
        plan = replace(plan, masks=_masks_in(masks))
    elif masks is not None:
        plan = replace(plan, named=_named(masks))
    if remove and (plan.masks or plan.named):
        raise InputError("--remove is for one board, or for --rows and --cols")
    _check_number_of_cases(plan)
    if heights:
        check_grid_size(*(extremes(sides)[1] for sides in plan.axes))
    return plan


def _parse_sizes(sizes: Sizes | None, flag: str) -> Sides:
    if sizes is None:
        return []
    try:
        sides = _sides_in(sizes)
    except (TypeError, ValueError):
        raise InputError(f"{flag} {quoted(sizes)} is no range: write 8, 1..20, 7..11..2 or 7,9,11") from None
    if not sides or extremes(sides)[0] < 1:
        raise InputError(f"{flag} must be sizes from 1 up, the smaller first, such as 1..20")
    return sides


def _sides_in(sizes: Sizes) -> Sides:
    if isinstance(sizes, range):
        return sizes
    if isinstance(sizes, int):
        return [int(sizes)]
    if not isinstance(sizes, str):
        return list(dict.fromkeys(map(int, sizes)))
    if found := _RANGE.fullmatch(sizes):
        return range(int(found["first"]), int(found["last"]) + 1, int(found["step"] or 1))
    return list(dict.fromkeys(map(int, sizes.split(","))))


def _check_shared_options(options: Mapping[str, Any], has_layers: bool) -> None:
    """Try the options that are right or wrong whatever the board."""
    for_each_case = {"without", "start", "end", *_rule_keywords(), *Spelling.__annotations__}
    shared = {key: value for key, value in options.items() if key not in for_each_case}
    as_problem(Board.box(1, 1, 1) if has_layers else Board.rectangle(1, 1), shared)


def _rule_keywords() -> list[str]:
    return [kind.keyword for kind in RULES if kind.is_an_option]


def _distinct(pieces: Iterable[PieceLike]) -> list[Piece | None]:
    distinct: list[Piece | None] = list(dict.fromkeys(map(Piece, pieces)))
    return distinct or [None]


def _masks_in(folder: files.PathLike) -> list[Path]:
    try:
        paths = sorted(filter(_is_a_mask, Path(folder).iterdir()))
    except OSError as error:
        raise InputError(f"cannot read the folder {files.label(folder)}: {error.strerror}") from None
    if not paths:
        raise InputError(f"the folder {files.label(folder)} holds no masks")
    return paths


def _named(boards: Boards) -> list[tuple[str, Problem | InputError]]:
    """Each board with the name of its case: its key, or else its place."""
    if is_network(boards) or isinstance(boards, AnyBoard) or not isinstance(boards, Iterable):
        raise InputError("masks takes a folder, or several boards in a list or dictionary: one is the board")
    pairs = boards.items() if isinstance(boards, Mapping) else enumerate(boards)
    named = [(str(key), _posed(board)) for key, board in pairs]
    if not named:
        raise InputError("masks holds no boards")
    return named


def _posed(board: Source) -> Problem | InputError:
    """A board that will not do costs its own case, and not the survey."""
    try:
        return as_problem(board, {})
    except (InputError, Undecided) as error:
        return InputError(str(error))


def _is_a_mask(path: Path) -> bool:
    return not path.name.upper().startswith((".", "README")) and path.is_file()


def check_countable(plan: Plan) -> None:
    """Refuse a rule that every case has, and that the counter does not take."""
    if plan.board is not None:
        refuse_uncountable(plan.board.instance)
    for keyword in _rule_keywords():
        if keyword not in plan.options:
            continue
        try:
            sample = as_problem(Board.rectangle(1, 1), {keyword: plan.options[keyword]})
        except InputError:
            continue  # The rule makes sense only on a real board, so each case is judged by itself.
        refuse_uncountable(sample.instance)


# The limit on the number of cases, judged without making them


def _check_number_of_cases(plan: Plan) -> None:
    sizes = math.prod(map(_length, plan.axes))
    if len(plan.pieces) * (sizes + len(plan.masks) + len(plan.named)) > MAX_CASES:
        raise _too_many("narrow --layers, --rows or --cols" if plan.layers else "narrow --rows or --cols")
    if not plan.remove:
        return
    cases = 0
    for squares in _removable_squares(plan):
        cases += len(plan.pieces) * _ways_to_choose(plan.remove, squares)
        if cases > MAX_CASES:
            raise _too_many("--remove fewer squares, or take smaller boards")


def _too_many(cure: str) -> InputError:
    return InputError(f"this survey is past the limit of {MAX_CASES:,} cases: {cure}")


def _length(sides: Sides) -> int:
    """Or some number past the limit, as `len` fails on a vast range."""
    return len(sides[: MAX_CASES + 1])


def _removable_squares(plan: Plan) -> Iterator[int]:
    """Of each board that has enough. The largest come first, so that the limit is passed early."""
    if plan.board is not None:
        yield plan.board.instance.graph.size - len(fixed_steps(plan.board))
    if plan.rows:
        yield from _volumes([_descending(sides) for sides in plan.axes], plan.remove)


def _volumes(axes: list[Sides], least: int, base: int = 1) -> Iterator[int]:
    """The products of `base` and one size from each axis, as far as they reach `least`. The sizes fall."""
    if not axes:
        yield base
        return
    first, *others = axes
    most_of_others = math.prod(sides[0] for sides in others)
    for side in first:
        if base * side * most_of_others < least:
            return
        yield from _volumes(others, least, base * side)


def _descending(sides: Sides) -> Sides:
    if not isinstance(sides, range):
        return sorted(sides, reverse=True)
    return sides[::-1] if sides.step > 0 else sides


def _ways_to_choose(chosen: int, among: int) -> int:
    """Or some number past the limit, as the true one can have millions of digits."""
    if chosen > among:
        return 0
    ways = 1
    for taken in range(min(chosen, among - chosen)):
        ways = ways * (among - taken) // (taken + 1)
        if ways > MAX_CASES:
            break
    return ways
