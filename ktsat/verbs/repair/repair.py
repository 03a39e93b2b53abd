"""`repair`: the nearest board that has a tour."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Unpack

from ktsat.core.board import Board, Name
from ktsat.core.choices import Change, Evidence, Status, choose
from ktsat.core.frames import has_grown, open_axes
from ktsat.core.problem import Problem
from ktsat.core.result import stats_of
from ktsat.core.rules.clues import Clues
from ktsat.core.rules.moves import MoveRule
from ktsat.core.words import quoted
from ktsat.formats.reading import Source
from ktsat.runtime.budget import Budget
from ktsat.runtime.dialect import as_typed, speaks_flags
from ktsat.runtime.errors import InputError, Undecided, why_undecided
from ktsat.solver.answers import decide
from ktsat.solver.certifier import with_certificate
from ktsat.solver.proofs.obvious import crowded_square
from ktsat.verbs.arguments import Options, prepare
from ktsat.verbs.other_readings import with_other_readings
from ktsat.verbs.repair.answer import Repair, changes_in_words, repair_beyond, repair_within
from ktsat.verbs.repair.larger_frames import SearchBeyond
from ktsat.verbs.repair.search import WORK_TO_PROVE, Keep, Search

if TYPE_CHECKING:
    from ktsat.verbs.repair.answer import Repair


def repair(
    board: Source,
    *,
    change: str = "remove",
    keep: Iterable[Name] = (),
    keep_symmetry: bool = False,
    grow: bool = False,
    texture: str | None = None,
    **options: Unpack[Options],
) -> Repair:
    """Find the fewest squares to change so that the board has a tour.

    If the repair is costly, or there is none, its `reason` names a far smaller one of another kind, if a short
    search finds one.

    Args:
        board: A size such as `"8x8"`, a path, the text of a mask, a `Board`, a NetworkX graph or a `Problem`.
        change: `"remove"`, `"add"` or `"either"`. A graph only loses nodes.
        keep: Cells that must stay as they are. The squares of the start, the end and the clues always do.
        keep_symmetry: Whether each cell must change together with its images under the board's own turns and
            mirrors. The `bound` is then for such repairs. The tour need not be symmetric.
        grow: Whether squares may be added beyond the board's frame, wherever that makes the repair smaller.
            No frame grows across a seam.
        texture: The look to give the tour, `"random"` or `"lace"`, as for `solve`.
        **options: The question and the effort.

    Returns:
        A `Result` whose status is `"repaired"`, `"impossible"` or `"unknown"`. Its `problem` is the question
        that was asked, and `tour.problem` the one that works. It adds:

        - `remove`: The squares to take away.
        - `add`: The holes to fill.
        - `margins`: For each axis, the lines that the frame gains before and after, as `numpy.pad` takes them.
          `remove`, `add` and the tour name squares in that new frame.
        - `value`: How many cells change, or None without a repair.
        - `bound`: No repair changes fewer. Without `grow`, that means no repair within the frame.
        - `optimal`: Whether the value meets that bound.

    Raises:
        InputError: The board cannot be read, an argument is invalid, or the question has a `symmetry` or
            is `magic`.

    >>> len(repair("3x7", closed=True).remove)
    1
    >>> len(repair("4x4", change="add", grow=True, closed=True).add)
    2
    """
    from ktsat.verbs.textures import texture_for, textured

    chosen = choose(Change, "change", change)
    for keyword, switch in (("grow", grow), ("keep_symmetry", keep_symmetry)):
        if switch not in (True, False):
            raise InputError(f"{keyword} must be True or False, not {quoted(switch)}")
    problem, budget = prepare(board, options)
    kept = Keep([problem.board.locate(square) for square in keep], bool(keep_symmetry))
    look = texture_for(problem, texture)
    result = repair_board(problem, budget, chosen, kept, bool(grow))
    has_changed = result.tour is not None and result.tour.problem != problem
    return textured(with_other_readings(result, budget, found_none=has_changed), look, budget)


# Where to look for a repair: within the frame, beyond it, and among the kinds of change that were not asked for.

# A repair is costly from so many changes, and from this share of the squares.
_COSTLY_FROM = 5
_COSTLY_SHARE = 0.01
_FAR_SMALLER = 2  # Times.
_WORK_TO_COMPARE = 0.3  # CP-SAT's deterministic seconds, for a kind of change that was not asked for.
_WORK_BEYOND = 2.0  # Likewise, for each depth beyond the frame.
_COMPARE_UP_TO = 4_000_000  # Cells.
_BRIEFLY_UP_TO = (
    3_000  # Cells on which CP-SAT may yet find a repair within the frame, where the 2-factor fails.
)

_NOUNS = {Change.REMOVE: "removal", Change.ADD: "addition", Change.EITHER: "change"}


def repair_board(problem: Problem, budget: Budget, change: Change, keep: Keep, grow: bool = False) -> Repair:
    """Without `grow`, a repair beyond the frame is only advised, as it would rename the squares."""
    _refuse_what_cannot_be_done(problem, change, keep, grow)
    if not isinstance(problem.board, Board):
        change = Change.REMOVE
    if crowded_square(problem.instance, budget):
        as_it_is = decide(problem, budget)
        reason = f"{as_it_is.reason} No change of {problem.graph.noun}s mends that."
        return Repair._extending(as_it_is, reason=reason)
    repairer = _Repairer(problem, budget, change, keep, grow)
    result = repairer.repair()
    sentences = [result.reason, repairer.advice_on(result)]
    if keep.symmetry and not repairer.within.orbits:
        sentences.insert(0, "The board has no symmetry to keep.")
    reason = " ".join(filter(None, sentences))
    return replace(result, reason=reason or None, stats=stats_of("repair", budget))


def _refuse_what_cannot_be_done(problem: Problem, change: Change, keep: Keep, grow: bool) -> None:
    if keep.symmetry and not isinstance(problem.board, Board):
        raise InputError("a graph has no turns or mirrors to keep: drop --keep-symmetry")
    if change is Change.ADD and not isinstance(problem.board, Board):
        raise InputError("repair cannot add to a graph, which has no holes to fill: drop --add")
    if grow and not any(open_axes(problem)):
        whole = "graph" if problem.wrap is None else problem.wrap.surface
        raise InputError(f"a {whole} has no edge to grow beyond: drop --grow")
    if grow and change is Change.REMOVE:
        raise InputError("--grow makes room for new squares: give --add or --either too")
    for rule in problem.rules:
        if not isinstance(rule, Clues | MoveRule):
            raise InputError(f"repair does not keep {rule.words()}: drop {rule.flag}")


class _Repairer:
    def __init__(self, problem: Problem, budget: Budget, change: Change, keep: Keep, grow: bool) -> None:
        self.problem, self.budget, self.change, self.keep, self.grow = problem, budget, change, keep, grow
        self.has_an_outside = change is not Change.REMOVE and any(open_axes(problem))
        self.within = Search(problem, budget, change, keep)
        self.beyond: SearchBeyond | None = None
        self.fewest = 0  # It is 1 once the board is known to have no tour as it is.
        self.no_holes: Repair | None = None  # The proved "no" of a board to which nothing can be added.

    def repair(self) -> Repair:
        try:
            self._search()
        except (Undecided, MemoryError) as stop:
            return self._answer(why_undecided(stop))
        return self._answer(None)

    def _search(self) -> None:
        within, contest = self.within, self.within.contest
        self._try_as_it_is()
        if contest.tour is not None:
            return
        if not contest.settled:
            within.by_the_cover()
        may_grow = self.has_an_outside and self.grow
        if not may_grow or within.is_small or contest.tour is not None:
            within.thoroughly()
        elif len(contest.problem.board) <= _BRIEFLY_UP_TO:
            within.exactly(WORK_TO_PROVE)
        if may_grow:
            self.beyond = self._search_beyond(self.change, contest.cost, within.bound_anywhere)
            self.beyond.run(_WORK_BEYOND)
            if self.beyond.places is None and contest.tour is None:
                within.thoroughly()

    def _try_as_it_is(self) -> None:
        problem, budget, contest = self.problem, self.budget, self.within.contest
        is_full = self.change is Change.ADD and contest.problem.board == problem.board
        as_it_is = decide(problem, budget if is_full else budget.part(budget.remaining / 2))
        if as_it_is.tour is not None:
            contest.offer(as_it_is.tour.cells)
        elif as_it_is.status is Status.IMPOSSIBLE:
            self.fewest = 1
            contest.raise_bound(math.inf if is_full else 1)
            if is_full:
                self.no_holes = Repair._extending(as_it_is)

    def _search_beyond(self, change: Change, to_beat: float, bound: int) -> SearchBeyond:
        return SearchBeyond(self.problem, self.budget, change, self.keep, to_beat, max(bound, self.fewest))

    def _answer(self, why_stopped: str | None) -> Repair:
        problem, contest, beyond = self.problem, self.within.contest, self.beyond
        if beyond is not None and beyond.places is not None:
            return repair_beyond(problem, beyond.places, beyond.bound, self._kind(False))
        bound_anywhere = max(self.fewest, self.within.bound_anywhere)
        if contest.tour is not None and self.grow:
            bound = bound_anywhere if beyond is None else beyond.bound
            return repair_within(problem, contest.tour.cells, bound, self._kind(False))
        if contest.tour is not None:
            only_within = self.has_an_outside and contest.bound > bound_anywhere
            return repair_within(problem, contest.tour.cells, contest.bound, self._kind(only_within))
        if why_stopped or not contest.settled:
            return Repair(problem=problem, status=Status.UNKNOWN, reason=why_stopped)
        if self.grow:
            reason = "There is none within the frame, and none was found near it."
            return Repair(problem=problem, status=Status.UNKNOWN, reason=reason)
        return self._none_within()

    def _none_within(self) -> Repair:
        if self.no_holes is None:
            reason = "CP-SAT finds no such change that allows a tour."
            no = Repair(
                problem=self.problem, status=Status.IMPOSSIBLE, evidence=Evidence.SOLVER, reason=reason
            )
        else:
            certified = with_certificate(self.no_holes, self.budget)
            no = Repair._extending(certified, reason=f"There is no hole to fill. {certified.reason}")
        return replace(no, _among=self._among(self.has_an_outside))

    def _kind(self, only_within: bool) -> str:
        """The repairs that a bound speaks of."""
        return _NOUNS[self.change] + self._among(only_within)

    def _among(self, only_within: bool) -> str:
        frame = " within the frame" if only_within else ""
        return f"{frame} that keeps the symmetry" if self.within.orbits else frame

    def advice_on(self, result: Repair) -> str | None:
        """After a costly repair, or none: a far smaller one of another kind, and the flags that give it."""
        board = self.problem.board
        if not isinstance(board, Board) or board.cells.size > _COMPARE_UP_TO:
            return None
        if result.value is not None and result.value < max(_COSTLY_FROM, _COSTLY_SHARE * len(board)):
            return None
        to_beat = math.inf if result.value is None else result.value // _FAR_SMALLER + 1
        with contextlib.suppress(Undecided, MemoryError):
            for other in self._other_repairs(to_beat):
                opening = (
                    "Another kind of change works" if result.value is None else "A far smaller change works"
                )
                return f"{opening}: with {_flags_for(other)}, {changes_in_words(other)}."
        return None

    def _other_repairs(self, to_beat: float) -> Iterator[Repair]:
        """The likeliest first. One search for either change covers both kinds."""
        self.budget.report("trying other changes")
        bound = self.within.bound_anywhere
        if self.change is Change.ADD and not self.grow and to_beat == math.inf:
            yield from self._repairs_beyond(Change.ADD, to_beat, bound)  # It is nearest to what was asked.
        if self.change is not Change.EITHER and bound < to_beat:
            search = Search(self.problem, self.budget, Change.EITHER, self.keep, to_beat)
            search.contest.raise_bound(self.fewest)
            search.over_bridges()  # It is the quickest, and mostly the best.
            if search.contest.tour is None:
                search.by_the_cover()
            if search.is_small:
                search.exactly(_WORK_TO_COMPARE)
            if search.contest.tour is not None:
                yield repair_within(self.problem, search.contest.tour.cells, 0)
            bound = search.bound_anywhere
        if not self.grow:
            yield from self._repairs_beyond(Change.EITHER, to_beat, bound)

    def _repairs_beyond(self, change: Change, to_beat: float, bound: int) -> Iterator[Repair]:
        if any(open_axes(self.problem)):
            beyond = self._search_beyond(change, to_beat, bound)
            beyond.run(_WORK_TO_COMPARE)
            if beyond.places is not None:
                yield repair_beyond(self.problem, beyond.places, 0)


def _flags_for(repair: Repair) -> str:
    if not repair.add:
        return "--remove" if speaks_flags() else "`change='remove'`"
    flag = "--either" if repair.remove else "--add"
    flags = [flag, "--grow"] if has_grown(repair.margins) else [flag]
    return as_typed((" " if speaks_flags() else " and ").join(flags))
