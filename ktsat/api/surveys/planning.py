"""From a survey's arguments to its plan. A mistake that every case would share is reported here, at once."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from ktsat.api.surveys.cases import Plan, Sides, extremes
from ktsat.api.surveys.sizing import check_number_of_cases
from ktsat.core.board import Board, check_grid_size
from ktsat.core.choices import check_count
from ktsat.core.errors import InputError
from ktsat.core.piece import Piece, PieceLike
from ktsat.core.rules import RULES
from ktsat.core.words import quoted
from ktsat.formats import files
from ktsat.formats.masks import Source, Spelling, as_problem
from ktsat.tasks.counting.counter import refuse_uncountable

Sizes = int | str | Iterable[int]

_RANGE = re.compile(
    r"\s*(?P<first>\d{1,30})\s*(?:\.\.|-)\s*(?P<last>\d{1,30})(?:\.\.(?P<step>[1-9]\d{0,8}))?\s*"
)


def make_plan(
    board: Source | None,
    rows: Sizes | None,
    cols: Sizes | None,
    masks: files.PathLike | None,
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
    if check_count("--remove", remove, 0) and masks is not None:
        raise InputError("--remove is for a board, or for --rows and --cols")
    spelling = options.keys() & Spelling.__annotations__.keys()
    if spelling and masks is None:
        raise InputError(f"--{min(spelling)} is for reading a folder of masks")

    options = dict(options)
    pieces = list(pieces)
    if "piece" in options:
        pieces.append(options.pop("piece"))
    _check_shared_options(options)

    if board is not None:
        plan = Plan([], [], [], as_problem(board, options), remove, _distinct(pieces), options={})
    else:
        paths = [] if masks is None else _masks_in(masks)
        plan = Plan(heights, widths, paths, None, remove, _distinct(pieces), options)
    check_number_of_cases(plan)
    _check_largest_size(heights, widths)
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


def _check_largest_size(heights: Sides, widths: Sides) -> None:
    if heights and widths:
        _, tallest = extremes(heights)
        _, widest = extremes(widths)
        check_grid_size(tallest, widest)


def _check_shared_options(options: Mapping[str, Any]) -> None:
    """Try the options that are right or wrong whatever the board."""
    for_each_case = {"start", "end", *_rule_keywords(), *Spelling.__annotations__}
    shared = {key: value for key, value in options.items() if key not in for_each_case}
    as_problem(Board.rectangle(1, 1), shared)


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
