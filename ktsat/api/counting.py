"""Which tours are there? `count`, `tours` and `starts`."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from typing import TYPE_CHECKING, Unpack

from ktsat.api.arguments import Options, prepare
from ktsat.core.choices import check_count
from ktsat.core.tour import Tour
from ktsat.formats.files import PathLike
from ktsat.formats.reading import Source
from ktsat.solving.rereading import with_other_readings

if TYPE_CHECKING:
    from ktsat.tasks.counting.counter import Count
    from ktsat.tasks.starts import StartMap


def count(
    board: Source,
    *,
    directed: bool = False,
    up_to_symmetry: bool = False,
    shifts: bool = False,
    memory: int | str | None = None,
    checkpoint: PathLike | None = None,
    **options: Unpack[Options],
) -> Count:
    """Count the tours exactly.

    Tours that differ only in direction, or in where a closed tour's numbering begins, are one. Where the
    question fixes the numbering, as a clue or `magic` does, each numbering that fits is one tour.

    Args:
        board: A size such as `"8x8"`, a path, the text of a mask, a `Board`, a NetworkX graph or a `Problem`.
        directed: Whether a tour and its reverse are two.
        up_to_symmetry: Whether the rotations and reflections of a tour are one. Only those count that keep
            the board, every given step, and the moves to use and to avoid. On a graph they are its
            automorphisms, of which there may be 100,000, or 50,000,000 divided by the nodes if that is less.
        shifts: Whether the shifts of a wrapped board are among those symmetries, within the same limit.
        memory: The most to use, in bytes or as a text such as `"8G"`. None is nine tenths of what is free.
        checkpoint: A file in which the work is saved now and then. The same call goes on from it.
        **options: The question and the effort.

    Returns:
        A `Result` whose status is `"counted"`, or `"unknown"` if time or memory ran out. It adds:

        - `value`, also called `count`: The number of tours, or None.
        - `closing`: How many of the open tours are a move from closing. None if the question is closed.
        - `convention`: Which tours count as one, in words.
        - `symmetries`: The size of the group that `up_to_symmetry` used. None without it, or if none was needed.

    Raises:
        InputError: The board cannot be read, an argument is invalid, or the checkpoint is damaged or
            belongs to another count.

    >>> count("5x6", closed=True).value
    8
    >>> count("6x6", closed=True, symmetry="quarter-turn").value
    10
    """
    from ktsat.tasks.counting.counter import count_tours, parse_memory

    problem, budget = prepare(board, options)
    result = count_tours(problem, budget, directed, up_to_symmetry, parse_memory(memory), checkpoint, shifts)
    return with_other_readings(result, budget, found_none=result.count == 0)


def tours(
    board: Source,
    *,
    limit: int | None = None,
    sample: int | None = None,
    up_to_symmetry: bool = False,
    shifts: bool = False,
    memory: int | str | None = None,
    **options: Unpack[Options],
) -> Iterator[Tour]:
    """List distinct tours, or draw some at random. Tours are told apart as `count` does.

    Args:
        board: A size such as `"8x8"`, a path, the text of a mask, a `Board`, a NetworkX graph or a `Problem`.
        limit: Stop after so many tours.
        sample: Draw so many, independently and uniformly, so that a tour may come twice.
        up_to_symmetry: Whether the rotations and reflections of a tour are one; on a graph, its images
            under the automorphisms.
        shifts: Whether the shifts of a wrapped board are among those symmetries.
        memory: The most that sampling may use, in bytes or as a text such as `"8G"`. None is nine tenths of
            what is free.
        **options: The question and the effort.

    Returns:
        A lazy iterator of `Tour`, which is empty if there is none.

    Raises:
        InputError: The board cannot be read, or an argument is invalid.
        Undecided: Time or memory ran out. The iterator raises it, so that a short list never passes for a
            whole one.

    >>> len(list(tours("3x4", start=(0, 0))))
    2
    """
    from ktsat.tasks.counting.counter import parse_memory
    from ktsat.tasks.counting.listing import distinct_tours
    from ktsat.tasks.counting.sampling import sampled_tours

    problem, budget = prepare(board, options)
    if limit is not None:
        limit = check_count("limit", limit)
    if sample is None:
        found = distinct_tours(problem, budget, up_to_symmetry, shifts)
    else:
        draws = check_count("sample", sample)
        drawn = sampled_tours(problem, budget, up_to_symmetry, parse_memory(memory), shifts)
        found = itertools.islice(drawn, draws)
    return itertools.islice(found, limit)


def starts(board: Source, **options: Unpack[Options]) -> StartMap:
    """Find the squares from which a tour can begin; with a `start`, those where it can end.

    Args:
        board: A size such as `"8x8"`, a path, the text of a mask, a `Board`, a NetworkX graph or a `Problem`.
        **options: The question and the effort.

    Returns:
        A `Result` whose status is `"found"`, `"impossible"` if there is no tour at all, or `"unknown"` if
        some square is undecided. It adds:

        - `starts`: The squares that work.
        - `undecided`: The squares that were not settled before time or memory ran out.

    Raises:
        InputError: The board cannot be read, an argument is invalid, or both a start and an end are given.

    >>> len(starts("5x5").starts)
    13
    """
    from ktsat.tasks.starts import map_starts

    problem, budget = prepare(board, options)
    return with_other_readings(map_starts(problem, budget), budget)
