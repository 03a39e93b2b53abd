"""Check a ktsat theorem, trusting nothing else:  python theorem_checker.py giraffe.json

Exit 0: every part holds, and the statement that they prove is printed. 1: a fault. 2: not a readable theorem.

The words:
    hub        One more node, joined to every square, if tours are open. With it, every tour is a circuit.
    extender   A block of columns, covered by paths, to set against the right edge of a tour.
    hook       A move of that tour. To splice is to replace each hook by a detour along its path.
    weighing   Weights on nodes and regions, by which a circuit requires more than is available: see weigh().
    margin     Required less available. If it is positive, there is no tour.
    template   The board on which a periodic weighing is written: left columns, one block, right columns.
    part       A tour or a proof, which settles a family of sizes.
    family     The sizes (rows + i * row_step) x (cols + j * col_step) for all i, j >= 0, and their transposes.

Why finite checks settle infinitely many boards (docs/theorem-proofs.md has the proofs):
    1. A splice makes the hooks again, one block further right. So it can be repeated for ever.
    2. Past a few repeats, each further one changes a periodic weighing's margin by the same amount.
    3. Each row of the table of sizes repeats in the end, and so do the rows themselves.

The file reads in order: the claim, tours, proofs, periodic proofs, parts, the table, its words, the document.
"""

import json
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise
from math import gcd, lcm
from typing import Any

FORMAT = "ktsat-theorem/1"
HUB = "hub"
MAX_LEAP = 100
MAX_SIDE = 2_000  # Of a board, a block or a template that the file writes out.
MAX_PARTS = 100_000
MAX_STEPS = 1_000_000  # Of one proof.
MAX_STRETCHED = 20_000_000  # Weighed squares, in all the stretched copies of one periodic proof.
MAX_PERIOD = 10_000  # The common period of one row of the table.
MAX_TABLE = 5_000_000  # Entries of the table that must be filled before it is known to repeat.

Node = Any  # (row, col), or HUB.
Move = frozenset[Node]  # Its two ends.
Decided = dict[Move, bool]  # True for a used move, and False for an unused one.
Step = dict[str, Any]  # A split or a weighing.


class Fault(Exception):
    """The theorem does not hold as it is written."""


class BadInput(Exception):
    """There is no claim to hold it against, or it is past a limit."""


def need(condition: object, message: str, error: type[Exception] = Fault) -> None:
    if not condition:
        raise error(message)


def limit(amount: int, most: int, what: str) -> None:
    need(amount <= most, f"past the limit of {most:,} {what}", BadInput)


def integers(value: Any, length: int) -> bool:
    """Whether this is a list of so many integers. True and 1.0 are none."""
    return type(value) is list and len(value) == length and set(map(type, value)) == {int}


def need_keys(value: Any, what: str, required: str, optional: str = "") -> None:
    need(type(value) is dict, f"{what} must be an object")
    missing = sorted(set(required.split()) - set(value))
    need(not missing, f"{what} lacks {missing}")
    unknown = sorted(set(value) - set(required.split()) - set(optional.split()))
    need(not unknown, f"{what} has unknown keys: {ascii(unknown)[:60]}")


def listed(holder: dict[str, Any], key: str) -> list[Any]:
    need(type(holder.get(key, [])) is list, f"{key} must be a list")
    return list(holder.get(key, []))


def side(holder: dict[str, Any], key: str, least: int = 1) -> int:
    need(type(holder[key]) is int and holder[key] >= least, f"{key} must be an integer, at least {least}")
    limit(holder[key], MAX_SIDE, f'for "{key}"')
    return int(holder[key])


# The claim


class Claim:
    """What the theorem is about: a leap, closed or open tours, and all boards or those of so many rows."""

    def __init__(self, document: Any) -> None:
        need(type(document) is dict, f"not a document of {FORMAT}", BadInput)
        leap, closed, rows = document.get("leap"), document.get("closed"), document.get("rows")
        is_leap = integers(leap, 2) and min(leap) >= 0 and max(leap) > 0
        need(is_leap, "the leap must be two integers, not negative and not both 0", BadInput)
        limit(max(leap), MAX_LEAP, "squares a leap")
        need(type(closed) is bool, "closed must be true or false", BadInput)
        need(rows is None or (type(rows) is int and rows > 0), "rows must be null or positive", BadInput)
        limit(rows or 0, MAX_SIDE, 'for "rows"')
        self.leap: tuple[int, int] = (min(leap), max(leap))
        self.closed: bool = closed
        self.rows: int | None = rows
        a, b = self.leap
        self.shifts = sorted({(a, b), (a, -b), (-a, b), (-a, -b), (b, a), (b, -a), (-b, a), (-b, -a)})

    def joins(self, a: Node, b: Node) -> bool:
        """Whether a move leads from the square a to the node b."""
        if b == HUB:
            return not self.closed
        return (b[0] - a[0], b[1] - a[1]) in self.shifts


@dataclass(frozen=True)
class Board:
    claim: Claim
    rows: int
    cols: int

    def square(self, value: Any) -> Node:
        if not (integers(value, 2) and 0 <= value[0] < self.rows and 0 <= value[1] < self.cols):
            raise Fault(f"{ascii(value)[:40]} is not a square of {self.rows}x{self.cols}")
        return tuple(value)

    def neighbours(self, square: Node) -> list[Node]:
        places = [(square[0] + down, square[1] + right) for down, right in self.claim.shifts]
        nodes: list[Node] = [(r, c) for r, c in places if 0 <= r < self.rows and 0 <= c < self.cols]
        return nodes if self.claim.closed else [*nodes, HUB]


# Tours


def read_paths(board: Board, values: list[Any]) -> list[list[Node]]:
    """The squares of some paths, which together must visit each square of the board once."""
    shift_of = {str(digit): shift for digit, shift in enumerate(board.claim.shifts)}
    visited: set[Node] = set()
    paths = []
    for value in values:
        need_keys(value, "a path", "from moves")
        are_digits = type(value["moves"]) is str and set(value["moves"]) <= set(shift_of)
        need(are_digits, "the moves of a path must be digits that name shifts of the leap")
        row, col = board.square(value["from"])
        path = []
        for down, right in [(0, 0), *map(shift_of.__getitem__, value["moves"])]:
            row, col = row + down, col + right
            if not (0 <= row < board.rows and 0 <= col < board.cols):
                raise Fault(f"a path leaves {board.rows}x{board.cols} at {row, col}")
            if (row, col) in visited:
                raise Fault(f"a path visits {row, col} again")
            visited.add((row, col))
            path.append((row, col))
        paths.append(path)
    size = board.rows * board.cols
    need(len(visited) == size, f"only {len(visited)} of {size} squares are visited")
    return paths


def moves_along(paths: Iterable[list[Node]]) -> set[Move]:
    return {frozenset(pair) for path in paths for pair in pairwise(path)}


def shifted(moves: set[Move], right: int) -> set[Move]:
    return {frozenset(n if n == HUB else (n[0], n[1] + right) for n in move) for move in moves}


def transposed(moves: set[Move]) -> set[Move]:
    return {frozenset(n if n == HUB else (n[1], n[0]) for n in move) for move in moves}


@dataclass(frozen=True)
class Extender:
    """One that has been checked. All is in the block's coordinates."""

    rows: int
    cols: int
    hooks: set[Move]
    moves: set[Move]  # Those within its paths.


def check_extender(claim: Claim, extender: Any) -> Extender:
    """Raise Fault unless it can be spliced, again and again, to any tour that has its hooks."""
    need_keys(extender, "an extender", "rows cols hooks paths")
    block = Board(claim, side(extender, "rows"), side(extender, "cols"))
    pairs = [read_hook(block, hook) for hook in listed(extender, "hooks")]
    hooks = set(map(frozenset, pairs))
    need(len(hooks) == len(pairs), "a hook is listed twice")
    need(len(listed(extender, "paths")) == len(pairs), "an extender has one path for each hook")
    paths = read_paths(block, extender["paths"])
    detours = []
    for (u, v), path in zip(pairs, paths, strict=True):
        need(claim.joins(path[0], u), f"the start {path[0]} of a path misses the hook at {u}")
        need(claim.joins(path[-1], v), f"the end {path[-1]} of a path misses the hook at {v}")
        detours.append([u, *path, v])
    need(shifted(hooks, block.cols) <= moves_along(detours), "the splice does not make the hooks again")
    return Extender(block.rows, block.cols, hooks, moves_along(paths))


def read_hook(block: Board, hook: Any) -> tuple[Node, Node]:
    need(type(hook) is list and len(hook) == 2, "a hook is two nodes")
    for square in hook[:1] if hook[1] == HUB else hook:
        is_left = integers(square, 2) and 0 <= square[0] < block.rows and square[1] < 0
        need(is_left, "a hook's squares lie in the block's rows, and left of it")
    u, v = (node if node == HUB else tuple(node) for node in hook)
    need(block.claim.joins(u, v), f"the hook {u}-{v} is no move")
    return u, v


def check_tour(board: Board, path: Any, growth: list[Extender]) -> None:
    """Check a tour, and that it grows by these extenders: none, or wider, or wider, taller and corner."""
    [squares] = read_paths(board, [path])
    if board.claim.closed:
        need(len(squares) > 2 and board.claim.joins(squares[-1], squares[0]), "the tour does not close")
        circuit = [*squares, squares[0]]
    else:
        circuit = [HUB, *squares, HUB]
    if not growth:
        return
    moves, wider = moves_along([circuit]), growth[0]
    need(wider.rows == board.rows, "the wider extender does not fit the tour")
    at_right = shifted(wider.hooks, board.cols)
    need(at_right <= moves, "the tour lacks a hook of the wider extender")
    if len(growth) == 1:
        return
    _, taller, corner = growth
    need(taller.rows == board.cols, "the taller extender does not fit the tour")
    at_bottom = transposed(shifted(taller.hooks, board.rows))
    need(at_bottom <= moves, "the tour lacks a hook of the taller extender")
    need(at_bottom.isdisjoint(at_right), "the wider and the taller extender share a hook")
    need((corner.rows, corner.cols) == (wider.cols, taller.cols), "the corner does not fit the other two")
    under_wider = transposed(shifted(corner.hooks, board.rows))
    need(under_wider <= wider.moves, "the wider extender's paths lack a hook of the corner")
    need(under_wider.isdisjoint(shifted(wider.hooks, wider.cols)), "the corner cuts a hook of the wider one")


# Proofs


def check_proof(board: Board, proof: Any) -> None:
    """A proof is one weighing, or a split followed by a proof of each case: its move is used, then unused."""
    need(board.claim.closed or board.rows * board.cols > 1, "a single square is an open tour")
    for number, step, decided in cases(board, proof):
        need(weigh(board, step, decided) > 0, f"step {number} proves nothing: its margin is not positive")


def cases(board: Board, proof: Any) -> Iterator[tuple[int, Step, Decided]]:
    """Each weighing, with its number and the moves that its case decides. No case may be missing."""
    need(type(proof) is list, "a proof must be a list")
    limit(len(proof), MAX_STEPS, "splits and weighings")
    decided: Decided = {}  # In the order of the splits that lead to the case in hand.
    for number, step in enumerate(proof, 1):
        need(type(step) is dict, f"step {number} is neither a weighing nor a split")
        if "split" in step:
            move = read_split(board, step)
            need(move not in decided, f"step {number} splits on a move that is already decided")
            decided[move] = True
            continue
        yield number, step, decided
        while decided and not next(reversed(decided.values())):  # Both cases of these splits are done.
            decided.popitem()
        if not decided:
            need(number == len(proof), f"steps are left over after step {number}")
            return
        decided[next(reversed(decided))] = False
    raise Fault("a case is missing")


def read_split(board: Board, step: Step) -> Move:
    pair = step["split"]
    need(len(step) == 1 and type(pair) is list and len(pair) == 2, "a split names two nodes")
    first, second = reversed(pair) if pair[0] == HUB else pair
    a, b = board.square(first), HUB if second == HUB else board.square(second)
    need(board.claim.joins(a, b), f"the split {a}-{b} is no move")
    return frozenset((a, b))


def read_weights(board: Board, step: Step) -> dict[Node, int]:
    entries = listed(step, "squares")
    need(all(integers(entry, 3) for entry in entries), "a square's weight is a row, a column and an integer")
    weights = {board.square(entry[:2]): entry[2] for entry in entries}
    need(len(weights) == len(entries), "a square is weighed twice")
    return weights


def read_region(board: Board, region: Any) -> set[Node]:
    need_keys(region, "a region", "weight squares")
    need(type(region["weight"]) is int and region["weight"] > 0, "a region needs a positive integer weight")
    squares = {board.square(square) for square in listed(region, "squares")}
    need(squares, "a region needs squares")
    need(len(squares) == len(region["squares"]), "a region lists a square twice")
    need(len(squares) < board.rows * board.cols or not board.claim.closed, "a region has no outside")
    return squares


def weigh(board: Board, step: Step, decided: Decided) -> int:
    """The margin of a weighing. A square weighs the base of its colour, plus any extra of its own.

    A move is worth the weights of its ends, and of the regions whose border it crosses. A circuit has two
    moves at each node and at least two across each border, so it requires twice the sum of all the weights.
    Available to it are the used moves, and the undecided moves of positive worth.
    """
    need_keys(step, "a weighing", "", "even odd hub squares regions")
    need(not (board.claim.closed and HUB in step), "a closed tour has no hub")
    bases, hub = [step.get("even", 0), step.get("odd", 0)], step.get(HUB, 0)
    need(integers([*bases, hub], 3), "weights must be integers")
    extras, regions = read_weights(board, step), listed(step, "regions")
    regions_at: dict[Node, set[int]] = {}
    for number, region in enumerate(regions):
        for square in read_region(board, region):
            regions_at.setdefault(square, set()).add(number)
    margin = margin_of_bases(board, bases, hub)
    margin += 2 * (sum(extras.values()) + sum(region["weight"] for region in regions))
    # That took each move to be worth its bases alone. Correct the moves at the squares that are named.
    done: set[Node] = set()
    nowhere: set[int] = set()
    for a in {*extras, *regions_at, *(node for move in decided for node in move if node != HUB)}:
        for b in board.neighbours(a):
            if b in done:
                continue
            plain = bases[sum(a) % 2] + (hub if b == HUB else bases[sum(b) % 2])
            worth = plain + extras.get(a, 0) + extras.get(b, 0)
            for number in regions_at.get(a, nowhere) ^ regions_at.get(b, nowhere):
                worth += regions[number]["weight"]
            margin += max(plain, 0)
            if decided.get(frozenset((a, b)), worth > 0):
                margin -= worth
        done.add(a)
    return margin


def margin_of_bases(board: Board, bases: list[int], hub: int) -> int:
    """The margin if no square is named and no move is decided."""
    margin = 2 * hub
    for colour, base in enumerate(bases):
        squares = count_colour(range(board.rows), range(board.cols), colour)
        margin += 2 * base * squares
        if not board.claim.closed:
            margin -= max(base + hub, 0) * squares
        for down, right in board.claim.shifts:
            if (down, right) > (0, 0):  # Each move once, from its upper end.
                cols = range(max(0, -right), board.cols - max(0, right))
                moves = count_colour(range(board.rows - down), cols, colour)
                margin -= max(base + bases[(colour + down + right) % 2], 0) * moves
    return margin


def count_colour(rows: range, cols: range, colour: int) -> int:
    half, spare = divmod(len(rows) * len(cols), 2)
    return half + spare if (rows.start + cols.start) % 2 == colour else half


# Periodic proofs


def check_periodic(claim: Claim, part: dict[str, Any]) -> None:
    """Raise Fault unless stretched(part, k) is a proof for every k >= 0."""
    rows, left, period, right = part["rows"], part["left"], part["period"], part["right"]
    need(claim.closed or rows * (left + right) > 1, "a single square is an open tour")
    left_columns, template = Board(claim, rows, left), Board(claim, rows, left + period + right)
    work = 0
    for _, step, _ in cases(left_columns, part["proof"]):
        work += count_named(template, step) * (steady_from(claim, part, step) + 2) ** 2 // 2
        limit(work, MAX_STRETCHED, "squares in the stretched copies of a periodic proof")
    for number, step, decided in cases(left_columns, part["proof"]):
        margins = []
        for k in range(steady_from(claim, part, step) + 2):
            board = Board(claim, rows, left + k * period + right)
            margins.append(weigh(board, stretched_step(part, step, k), decided))
            need(margins[-1] > 0, f"step {number} proves nothing on {rows}x{board.cols}, with {k} repeats")
        need(margins[-1] >= margins[-2], f"the margin of step {number} shrinks with length")


def count_named(template: Board, step: Step) -> int:
    """How many squares a periodic weighing names. They must lie on the template."""
    need_keys(step, "a periodic weighing", "", "hub squares regions copied")
    regions = listed(step, "regions") + listed(step, "copied")
    return len(read_weights(template, step)) + sum(len(read_region(template, each)) for each in regions)


def steady_from(claim: Claim, part: dict[str, Any], step: Step) -> int:
    """The number of repeats k0 from which the margin is affine: no move or copy then reaches across them."""
    first, last = part["left"], part["left"] + part["period"] - 1
    cols = [first, last, *(col for region in step.get("copied", []) for _, col in region["squares"])]
    reach = (first - min(cols)) + (max(cols) - last) + claim.leap[1]
    return int((reach + part["period"] - 1) // part["period"])


def stretched(part: dict[str, Any], k: int) -> list[Step]:
    """The ordinary proof that a checked periodic part gives for k repeats of its block."""
    return [step if "split" in step else stretched_step(part, step, k) for step in part["proof"]]


def stretched_step(part: dict[str, Any], step: Step, k: int) -> Step:
    left, period = part["left"], part["period"]

    def columns(col: int) -> Iterable[int]:
        if col < left:
            return [col]
        if col < left + period:
            return range(col, col + k * period, period)
        return [col + (k - 1) * period]

    regions = []
    for region in step.get("regions", []):
        squares = [[row, c] for row, col in region["squares"] for c in columns(col)]
        # With no repeats, a region may lose all its squares, or all its outside. It is then left out.
        if squares and (k > 0 or len(squares) < part["rows"] * (left + part["right"])):
            regions.append({"weight": region["weight"], "squares": squares})
    for region in step.get("copied", []):
        for shift in range(0, k * period, period):
            squares = [[row, col + shift] for row, col in region["squares"]]
            regions.append({"weight": region["weight"], "squares": squares})
    weights = [[row, c, weight] for row, col, weight in step.get("squares", []) for c in columns(col)]
    weighing = {"squares": weights, "regions": regions}
    if HUB in step:
        weighing[HUB] = step[HUB]
    return weighing


# Parts


@dataclass(frozen=True)
class Family:
    """The sizes (rows + i * row_step) x (cols + j * col_step), and their verdict. A step may be 0."""

    rows: int
    row_step: int
    cols: int
    col_step: int
    has_tour: bool

    def covers(self, rows: int, cols: int) -> bool:
        """Whether this size is one of them, as it stands and not transposed."""
        return rows in terms(self.rows, self.row_step, rows) and cols in terms(self.cols, self.col_step, cols)

    def transposed(self) -> "Family":
        return Family(self.cols, self.col_step, self.rows, self.row_step, self.has_tour)


def terms(first: int, step: int, most: int) -> range:
    """The terms of a progression, up to `most`."""
    return range(first, most + 1, step) if step else range(first, min(first, most) + 1)


def growth_of(part: dict[str, Any], extenders: list[Any]) -> list[Any]:
    """The extenders that a tour names, in the order wider, taller, corner."""
    keys = [key for key in ("wider", "taller", "corner") if key in part]
    need(keys in ([], ["wider"]) or len(keys) == 3, "a tour names wider alone, or with taller and corner")
    for key in keys:
        need(type(part[key]) is int and 0 <= part[key] < len(extenders), f"{key} names no extender")
    return [extenders[part[key]] for key in keys]


def family_of(part: Any, extenders: list[Any]) -> Family:
    """The sizes that a part claims to settle. This reads their numbers, and proves nothing."""
    need(type(part) is dict, "a part must be an object")
    by = part.get("by")
    if by == "tour":
        need_keys(part, "a tour", "by rows cols path", "wider taller corner")
        steps = [0, 0]
        for axis, extender in enumerate(growth_of(part, extenders)[:2]):
            need_keys(extender, "an extender", "rows cols hooks paths")
            steps[axis] = side(extender, "cols")
        return Family(side(part, "rows"), steps[1], side(part, "cols"), steps[0], True)
    if by == "proof":
        need_keys(part, "a proof", "by rows cols proof")
        return Family(side(part, "rows"), 0, side(part, "cols"), 0, False)
    if by == "periodic":
        need_keys(part, "a periodic proof", "by rows left period right proof")
        shortest = side(part, "left", 0) + side(part, "right", 0)
        need(shortest > 0, "a periodic proof needs a column outside its block")
        limit(shortest + side(part, "period"), MAX_SIDE, "columns of a template")
        return Family(side(part, "rows"), 0, shortest, part["period"], False)
    need(by in ("colours", "apart"), "a part is by tour, proof, periodic, colours or apart")
    need_keys(part, f"the part by {by}", "by")
    return Family(1, 2, 1, 2, False) if by == "colours" else Family(1, 1, 2, 1, False)


def check_part(claim: Claim, part: Any, extenders: list[Any]) -> Family:
    """Check one part, and the extenders that it names in the document's list. Return what it settles."""
    family = family_of(part, extenders)
    check_reason(claim, part, [check_extender(claim, each) for each in growth_of(part, extenders)])
    return family


def check_reason(claim: Claim, part: dict[str, Any], growth: list[Extender]) -> None:
    a, b = claim.leap
    if part["by"] == "tour":
        check_tour(Board(claim, part["rows"], part["cols"]), part["path"], growth)
    elif part["by"] == "proof":
        check_proof(Board(claim, part["rows"], part["cols"]), part["proof"])
    elif part["by"] == "periodic":
        check_periodic(claim, part)
    elif part["by"] == "colours":
        need(claim.closed and (a + b) % 2 == 1, "colours rule out only closed tours that change colour")
    else:
        need((a + b) % 2 == 0 or gcd(a, b) > 1, "this leap does not keep neighbouring squares apart")


# The table


@dataclass(frozen=True)
class Row:
    """The verdicts on m x 1, m x 2 ... From `threshold` on they repeat with `period`. Both are the least."""

    threshold: int
    period: int
    verdicts: tuple[bool | None, ...]  # Up to the end of the first period. None is for an open case.

    def at(self, cols: int) -> bool | None:
        return self.verdicts[reduced(cols, self.threshold, self.period) - 1]


def reduced(n: int, threshold: int, period: int) -> int:
    """The least number that stands for n, in something that repeats from a threshold on."""
    return min(n, threshold + (n - threshold) % period)


def divisors(n: int) -> list[int]:
    return [d for d in range(1, n + 1) if n % d == 0]


def common_period(steps: Iterable[int]) -> int:
    period = 1
    for step in set(steps) - {0}:
        period = lcm(period, step)
        limit(period, MAX_PERIOD, "for a common period")
    return period


def extent(families: list[Family]) -> tuple[int, int]:
    """A threshold past which a row with these families repeats, and a period."""
    return max((f.cols for f in families), default=0) + 1, common_period(f.col_step for f in families)


def fill_row(rows: int, families: list[Family]) -> Row:
    threshold, period = extent(families)
    verdicts: list[bool | None] = [None] * (threshold + period - 1)
    for family in families:
        for cols in terms(family.cols, family.col_step, len(verdicts)):
            if verdicts[cols - 1] not in (None, family.has_tour):
                raise Fault(f"two parts contradict each other on {rows}x{cols}")
            verdicts[cols - 1] = family.has_tour
    cycle = verdicts[threshold - 1 :]
    period = next(d for d in divisors(period) if cycle == cycle[d:] + cycle[:d])
    while threshold > 1 and verdicts[threshold - 2] == verdicts[threshold - 2 + period]:
        threshold -= 1
    return Row(threshold, period, tuple(verdicts[: threshold + period - 1]))


class Table:
    """The verdict on every size, from some families. Raises Fault if two of them disagree.

    Where both sides are at least `side`, it repeats with `period` in each direction. Both are the least.
    """

    def __init__(self, claim: Claim, families: Iterable[Family]) -> None:
        self.claim = claim
        self.families = list(families)
        both_ways = {each for family in self.families for each in (family, family.transposed())}
        # Each family has then begun in each direction in which it runs on, and ended in one of any others.
        self.side = 1
        for f in both_ways:
            if f.col_step or (not f.row_step and f.rows <= f.cols):
                self.side = max(self.side, f.rows + 1)
        self.period = common_period(f.row_step for f in both_ways if f.col_step)
        limit(self.period, MAX_SIDE, "for the common period of the rows")
        self._fill(both_ways, self.side + self.period - 1)
        self._tighten()

    def _fill(self, families: set[Family], last: int) -> None:
        what = "entries in the table of sizes"
        limit(sum(len(terms(f.rows, f.row_step, last)) for f in families), MAX_TABLE, what)
        in_row: dict[int, list[Family]] = {rows: [] for rows in range(1, last + 1)}
        for family in families:
            for rows in terms(family.rows, family.row_step, last):
                in_row[rows].append(family)
        entries = 0
        for found in in_row.values():
            width = sum(extent(found))
            entries += width + sum(len(terms(f.cols, f.col_step, width)) for f in found)
            limit(entries, MAX_TABLE, what)
        self._rows = {rows: fill_row(rows, found) for rows, found in in_row.items()}

    def _tighten(self) -> None:
        """Find the least period and side, so that nothing depends on how the sizes were cut into parts."""
        rows = [self._rows[m] for m in range(self.side, self.side + self.period)]
        self.period = 1
        for row in rows:  # By symmetry, a period of every row is one of the columns too.
            self.period = lcm(self.period, row.period)
        while self.side > 1 and self._repeats_from(self.side - 1):
            self.side -= 1

    def _repeats_from(self, rows: int) -> bool:
        """Whether the table repeats from this side on, given that it does from the next."""
        row = self._rows[rows]
        if row.threshold > rows or self.period % row.period != 0:
            return False
        lengths = range(rows, rows + self.period + 1)
        return all(row.at(cols) == self.has_tour(rows + self.period, cols) for cols in lengths)

    def has_tour(self, rows: int, cols: int) -> bool | None:
        """None if no part settles this size."""
        if rows < 1 or cols < 1:
            raise ValueError("a board has at least one row and one column")
        short, long = sorted((rows, cols))
        return self._rows[reduced(short, self.side, self.period)].at(long)

    def row(self, rows: int) -> Row:
        """The verdicts on all boards of so many rows, the narrow ones included."""
        if rows in self._rows:
            return self._rows[rows]
        families = [each for family in self.families for each in (family, family.transposed())]
        return fill_row(rows, [f for f in families if rows in terms(f.rows, f.row_step, rows)])

    def first_gap(self) -> tuple[int, int] | None:
        """A size within the claim that no part settles, if there is one."""
        for rows in [self.claim.rows] if self.claim.rows else range(1, self.side + self.period):
            verdicts = self.row(rows).verdicts
            if None in verdicts:
                return rows, verdicts.index(None) + 1
        return None

    @property
    def is_complete(self) -> bool:
        return self.first_gap() is None

    def statement(self, piece: str | None = None) -> list[str]:
        """The lines of the theorem. `piece` is a name to call the leaper by."""
        return state(self, piece or f"{self.claim.leap}-leaper").lines


# The table in words. This only describes verdicts: nothing below can make a part hold.

LONGEST_LIST = 3  # A longer run of sizes is written as a range.
FEW_EXCEPTIONS = 10  # Exceptions that name no more numbers than this are given as exceptions, by custom.

Wanted = Callable[[int], bool | None]  # Whether a set must hold a number. None if it does not matter.


@dataclass(frozen=True)
class Sizes:
    """A set of sizes: some spans, and from `onward` on those with certain residues, but for exceptions."""

    spans: tuple[tuple[int, int], ...] = ()  # Each is its first and its last. A lone span may start at 0.
    onward: int = 0
    modulus: int = 1
    residues: tuple[int, ...] = (0,)
    but: tuple[int, ...] = ()

    def __contains__(self, n: int) -> bool:
        if n >= self.onward and n % self.modulus in self.residues:
            return n not in self.but
        return any(first <= n <= last for first, last in self.spans)

    def __str__(self) -> str:
        if len(self.but) == 2:
            return f"neither {self.but[0]} nor {self.but[1]}"
        if self.but:
            return f"not {self.but[0]}" if len(self.but) == 1 else "none of " + either(self.but)
        words = [str(last) if first == last else f"{first} to {last}" for first, last in self.spans]
        if self.spans and self.spans[0][0] == 0:
            return f"at most {self.spans[0][1]}"
        if self.residues:
            words.append(self.tail_in_words())
        return either(words)

    def tail_in_words(self) -> str:
        if self.modulus == 1:
            return f"at least {self.onward}"
        others = sorted(set(range(self.modulus)) - set(self.residues))
        if self.modulus == 2:
            kind = "even" if self.residues == (0,) else "odd"
        elif len(others) < len(self.residues):
            kind = f"not congruent to {either(others)} mod {self.modulus}"
        else:
            kind = f"congruent to {either(self.residues)} mod {self.modulus}"
        if not self.onward:
            return kind
        if self.spans:
            return f"both at least {self.onward} and {kind}"
        return f"at least {self.onward} and {kind}"


EVERY, NONE = Sizes(), Sizes(residues=())


def either(items: Iterable[object]) -> str:
    *others, last = map(str, items)
    return f"{', '.join(others)} or {last}" if others else last


def describe(wanted: Wanted, threshold: int, period: int) -> Sizes:
    """A plain set that holds what is wanted, which repeats from the threshold on."""
    cycle = {n: wanted(n) for n in range(threshold, threshold + period)}
    for modulus in divisors(period):
        residues = {n % modulus for n in cycle if cycle[n]}
        unwanted = {n % modulus for n in cycle if cycle[n] is False}
        if residues.isdisjoint(unwanted):
            break
    if len(unwanted) < len(residues):  # It is then shorter to name those that are left out.
        residues = set(range(modulus)) - unwanted
    matter = [n for n in range(1, threshold) if wanted(n) is not None]
    while matter and wanted(matter[-1]) == (matter[-1] % modulus in residues):
        matter.pop()
    onward = 0
    if matter and residues:
        onward = next(n for n in range(matter[-1] + 1, threshold + period) if wanted(n))
    spans = []
    for is_wanted, group in groupby(matter, wanted):
        run = list(group)
        if is_wanted and len(run) > LONGEST_LIST:
            is_all = run == matter and not residues
            spans.append((0 if is_all else run[0], run[-1]))
        elif is_wanted:
            spans += [(n, n) for n in run]
    sizes = Sizes(tuple(spans), onward, modulus, tuple(sorted(residues)))
    if spans and residues and modulus == 1:
        all_but = Sizes(but=tuple(n for n in matter if not wanted(n)))
        return min(sizes, all_but, key=lambda each: len(str(each)))
    return sizes


def find_cases(table: Table, verdict: bool | None, skip_odd: bool) -> list[str]:
    return [case_in_words(m, n) for m, n in sizes_with(table, verdict, skip_odd)]


def sizes_with(table: Table, verdict: bool | None, skip_odd: bool) -> list[tuple[Sizes, Sizes]]:
    """The rows and the columns that have this verdict. With `skip_odd`, odd x odd boards may fall either way."""

    def in_row(m: int) -> tuple[Wanted, int, int]:
        row, least = table.row(m), 1 if table.claim.rows else m

        def wanted(n: int) -> bool | None:
            if n < least or (skip_odd and m * n % 2 == 1):
                return None
            return row.at(n) is verdict

        return wanted, max(row.threshold, least), lcm(row.period, 2)

    def fits(sizes: Sizes, m: int) -> bool:
        wanted, threshold, period = rows[m]
        if sizes.modulus > 1 and period % sizes.modulus != 0:
            return False
        steady = max(threshold, sizes.onward, *sizes.but, *(last for _, last in sizes.spans)) + 1
        return all(wanted(n) in (None, n in sizes) for n in range(m, steady + period))

    if table.claim.rows:
        lengths = describe(*in_row(table.claim.rows))
        return [] if lengths == NONE else [(EVERY, lengths)]
    period = lcm(table.period, 2)
    rows = {m: in_row(m) for m in range(1, table.side + period)}
    alike: dict[Sizes, set[int]] = {}
    for m, row in rows.items():
        alike.setdefault(describe(*row), set()).add(m)
    alike.pop(NONE, None)
    for sizes in [each for each in alike if each != EVERY]:  # One row's words may serve for another too.
        others = (each for each in alike if each not in (sizes, EVERY))
        other = next((each for each in others if all(fits(each, m) for m in alike[sizes])), None)
        if other is not None:
            alike[other] |= alike.pop(sizes)

    def heights(members: set[int]) -> Sizes:
        return describe(lambda m: reduced(m, table.side, period) in members, table.side, period)

    order = sorted(alike, key=lambda sizes: (max(alike[sizes]) >= table.side, min(alike[sizes])))
    return [(heights(alike[sizes]), sizes) for sizes in order]


def case_in_words(m: Sizes, n: Sizes) -> str:
    """Empty if it holds of every board."""
    conditions = [f"{name} is {sizes}" for name, sizes in (("m", m), ("n", n)) if sizes != EVERY]
    is_compound = re.search(" or | and ", str(m))
    return (", and " if is_compound else " and ").join(conditions)


def sentence(opening: str, alternatives: list[str]) -> list[str]:
    if len(alternatives) == 1:
        return [f"{opening} {alternatives[0]}."]
    endings = [","] * (len(alternatives) - 2) + [", or", "."]
    lines = [opening]
    for number, (words, ending) in enumerate(zip(alternatives, endings, strict=True)):
        label = chr(ord("a") + number) if len(alternatives) <= 26 else number + 1
        lines.append(f"  ({label}) {words}{ending}")
    return lines


@dataclass(frozen=True)
class Wording:
    """A statement. If it is complete, it names the sizes with this verdict, and may set odd x odd boards aside."""

    lines: list[str]
    verdict: bool = False
    skip_odd: bool = False


def state(table: Table, piece: str) -> Wording:
    """The shortest way to say it: by the boards that have a tour, or by those that have none."""
    strip = table.claim.rows
    board = f"For n >= 1, the {strip} x n board" if strip else "For m <= n, an m x n board"
    a_tour = f"a closed {piece} tour" if table.claim.closed else f"an open {piece} tour"
    no_tour = "no " + a_tour.split(" ", 1)[1]
    yes, no, unsettled = (find_cases(table, verdict, skip_odd=False) for verdict in (True, False, None))
    if not no and not unsettled:
        return Wording([f"{board} always has {a_tour}."])
    if not yes and not unsettled:
        return Wording([f"{board} has {no_tour}."], verdict=True)
    if not yes and not no:
        return Wording([f"{board} may or may not have {a_tour}: every size is left open."])
    provided, plain_yes, plain_no = "", yes, no
    if are_odd_boards_ruled_out(table):  # Setting them aside may make the other cases simpler.
        odd, even = ("n is odd", "n is even") if strip else ("m and n are both odd", "mn is even")
        no = min(no, [odd, *find_cases(table, False, skip_odd=True)], key=length)
        even_open = find_cases(table, None, skip_odd=True)
        unsettled = min(
            unsettled, [f"{even} and {words}" if words else even for words in even_open], key=length
        )
        even_yes = find_cases(table, True, skip_odd=True)
        if even_yes == [""]:
            yes = [even]
        elif length([f" {even} and", *even_yes]) < length(yes):
            provided, yes = f" {even} and", even_yes
    if unsettled:
        lines = sentence(f"{board} has {a_tour} if{provided}", yes) if yes else []
        if no:
            lines += sentence("It has none if" if yes else f"{board} has {no_tour} if", no)
        return Wording(lines + sentence("It is left open if", unsettled))
    unless = Wording(sentence(f"{board} has {a_tour} unless", no), False, no is not plain_no)
    large_boards_have_tours = not strip and table.has_tour(2 * table.side, 2 * table.side)
    if large_boards_have_tours and len(re.findall(r"\d+", " ".join(no))) <= FEW_EXCEPTIONS:
        return unless
    only_if = Wording(
        sentence(f"{board} has {a_tour} if and only if{provided}", yes), True, yes is not plain_yes
    )
    return min(unless, only_if, key=lambda wording: length(wording.lines))


def length(lines: list[str]) -> int:
    return sum(len(line) for line in lines)


def are_odd_boards_ruled_out(table: Table) -> bool:
    """Whether the claim takes in odd x odd boards, and none of them has a tour."""
    heights = [table.claim.rows] if table.claim.rows else range(1, table.side + 2 * table.period)
    rows = [table.row(m) for m in heights if m % 2 == 1]
    verdicts = {row.at(n) for row in rows for n in range(1, row.threshold + 2 * row.period, 2)}
    return verdicts == {False}


# The document


def check_theorem(document: Any) -> Table:
    """Check every part, and the claim that they leave no gap. Return the table that they prove."""
    is_ours = type(document) is dict and document.get("format") == FORMAT
    need(is_ours, f"not a document of {FORMAT}", BadInput)
    claim = Claim(document)
    need(type(document.get("complete")) is bool, "complete must be true or false", BadInput)
    extenders, parts = document.get("extenders", []), document.get("parts")
    need(type(extenders) is list and type(parts) is list, "extenders and parts must be lists", BadInput)
    limit(len(extenders) + len(parts), MAX_PARTS, "parts and extenders")
    # The table comes first, so that a file past its limits is refused before any long work.
    table = Table(claim, each_of("part", parts, lambda part: family_of(part, extenders)))
    checked = each_of("extender", extenders, lambda extender: check_extender(claim, extender))
    each_of("part", parts, lambda part: check_reason(claim, part, growth_of(part, checked)))
    gap = table.first_gap()
    if document["complete"] and gap:
        raise Fault(f"the theorem claims to be complete, but no part settles {gap[0]}x{gap[1]}")
    return table


def each_of(what: str, items: list[Any], check: Callable[[Any], Any]) -> list[Any]:
    """Check each item, and name the one that fails by its index in the file."""
    results = []
    for index, item in enumerate(items):
        try:
            results.append(check(item))
        except (Fault, BadInput) as error:
            raise type(error)(f"{what} {index}: {error}") from None
    return results


def without_doubled_keys(members: list[tuple[str, Any]]) -> dict[str, Any]:
    """A person would read the first of two equal keys, and JSON's parser the last."""
    fields = dict(members)
    if len(fields) < len(members):
        ((key, _),) = Counter(key for key, _ in members).most_common(1)
        raise BadInput(f"the key {ascii(key)[:40]} stands twice in one object")
    return fields


def main(paths: list[str]) -> int:
    try:
        need(len(paths) == 1, "usage: python theorem_checker.py theorem.json", BadInput)
        with open(paths[0], "rb") as file:
            document = json.load(file, object_pairs_hook=without_doubled_keys)
        if type(document) is dict and document.get("status") == "valid":  # A saved verdict of `ktsat check`.
            document = document.get("theorem", document)
        table = check_theorem(document)
    except Fault as fault:
        print(f"Fault: {fault}.")
        return 1
    except (BadInput, OSError, ValueError, RecursionError, MemoryError) as error:
        print(f"Cannot check: {error}", file=sys.stderr)
        return 2
    print("Proved:", *table.statement(), sep="\n")
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
