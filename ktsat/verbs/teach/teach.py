"""`teach`: a hand method, step by step."""

from __future__ import annotations

from typing import TYPE_CHECKING, Unpack

from ktsat.core.choices import Method, TieBreak, choose
from ktsat.formats.reading import Source
from ktsat.verbs.arguments import Options, prepare
from ktsat.verbs.other_readings import with_other_readings

if TYPE_CHECKING:
    from ktsat.verbs.teach.lesson import Lesson


def teach(
    method: str, board: Source = "8x8", *, tie_break: str = "outward", **options: Unpack[Options]
) -> Lesson:
    """Follow a hand method step by step, each step with its reason.

    Args:
        method: `"warnsdorff"` goes to a square with the fewest onward moves. `"diamonds"` is the method of
            diamonds and squares, for the knight on 8x8.
        board: A size such as `"8x8"`, a path, the text of a mask, a `Board`, a NetworkX graph or a `Problem`.
        tie_break: Where Warnsdorff's ties go: `"outward"` (farthest from the centre), to the `"first"` in
            reading order, by `"look-ahead"`, or at `"random"`. A graph's centre is that of its nodes' `pos`;
            without those, outward is away from the start. Its order is that of its nodes.
        **options: The question and the effort.

    Returns:
        A `Result` that has a `tour` if the method finished. It adds:

        - `method`: The method that was followed.
        - `steps`: Each has its `square`, `why` the method goes there, and `onward`: the squares in reach, as
          row, column and number of onward moves. In a box the layer comes first, and a graph has node and number.
        - `tour_exists`: Whether the question has a tour even if the method got stuck, or None if undecided.

    Raises:
        InputError: The board cannot be read, is too large or does not suit the method, or an argument is
            invalid.

    >>> teach("warnsdorff").steps[1].why
    '2 squares tie with 5 onward moves. They are equally far from the centre, and it comes first in reading order.'
    """
    from ktsat.verbs.teach.diamonds import diamonds
    from ktsat.verbs.teach.warnsdorff import warnsdorff

    chosen_method = choose(Method, "method", method)
    chosen_tie_break = choose(TieBreak, "tie-break", tie_break)
    problem, budget = prepare(board, options)
    if chosen_method is Method.DIAMONDS:
        return with_other_readings(diamonds(problem, budget), budget)
    return with_other_readings(warnsdorff(problem, budget, chosen_tie_break), budget)
