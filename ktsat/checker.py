"""Check a ktsat answer, trusting nothing else:  python checker.py answer.json

Exit 0: the tour or proof holds. 1: it has a fault. 2: not a readable question. 3: nothing to verify.

The words:
    node       A square, or the hub: one more node, joined to every square, if the tour is open.
               With it, every tour is a circuit through all the nodes.
    region     Some squares, but not all the nodes. Its border is the moves with one end in it.
    weighing   An integer weight for each node, and a positive one for some regions.
    worth      Of a move: the weights of its two ends, and of the regions whose border it crosses.
    required   Twice the sum of all the weights.
    available  The worth of the moves known to be used, and every positive worth of an undecided move.
    split      Two cases: first a move is used, then it is unused.

Why a proof is sound. A circuit has two moves at each node, and at least two across each border. So its
moves are worth at least "required". They are worth at most "available". If available < required, there is
no circuit. A proof is one such weighing, or a split followed by a proof of each of its cases.
The moves that the question asks to use or to avoid are decided from the start, as are those of given ends.
Clues and other extra rules only remove tours, so a proof may ignore them.

The file reads in order: the question, a weighing, a proof, a tour, the document.
"""

import json
import string
import sys
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import Any

HUB = "hub"
EVEN, ODD = 0, 1  # The colours of squares, by row + col.
KEYS = {"rows", "leaps", "wrap", "closed", "start", "end", "clues", "symmetry", "goal", "custom_rules"}
KEYS |= {"use", "avoid", "magic"}
DIGITS = string.ascii_uppercase + string.ascii_lowercase + string.digits + "+/"
MAX_CELLS = 200_000_000
MAX_STEPS = 1_000_000
MAX_LEAPS = 8

Node = Any  # (row, col) or HUB
Move = frozenset[Node]  # Its two ends.
Decided = dict[Move, bool]  # True for a used move, and False for an unused one.


class Fault(Exception):
    """The tour or proof does not hold."""


class BadInput(Exception):
    """There is no question to hold it against."""


def need(condition: object, message: str, error: type[Exception] = Fault) -> None:
    if not condition:
        raise error(message)


def integers(value: Any, length: int) -> bool:
    """Whether this is a list of so many integers. True and 1.0 are none."""
    return type(value) is list and len(value) == length and set(map(type, value)) == {int}


def lists_of_integers(value: Any, length: int) -> bool:
    return type(value) is list and all(integers(each, length) for each in value)


# The question


class Question:
    """The "problem" of a document: a board, a piece, and what is asked of the tour."""

    def __init__(self, problem: Any) -> None:
        need(type(problem) is dict, "the document has no problem", BadInput)
        unknown = sorted(set(problem) - KEYS)
        need(not unknown, f"unknown keys in the problem: {unknown}", BadInput)
        self.read_board(problem.get("rows"))
        self.read_piece(problem.get("leaps"), problem.get("wrap"))
        self.closed = problem.get("closed")
        need(type(self.closed) is bool, "closed must be true or false", BadInput)
        self.read_ends(problem.get("start"), problem.get("end"))
        self.magic = problem.get("magic", False)
        need(type(self.magic) is bool, "magic must be true or false", BadInput)
        clues = problem.get("clues", [])
        need(lists_of_integers(clues, 3), "a clue is 3 integers", BadInput)
        self.clues = [(step, self.square([row, col], BadInput)) for step, row, col in clues]
        self.use = self.read_moves(problem.get("use", []))
        self.avoid = self.read_moves(problem.get("avoid", []))
        need(self.use.isdisjoint(self.avoid), "a move is both used and avoided", BadInput)
        need(self.avoid.isdisjoint(given_moves(self)), "the move from end to start is avoided", BadInput)

    def read_board(self, rows: Any) -> None:
        is_text = type(rows) is list and len(rows) > 0 and all(type(row) is str for row in rows)
        need(is_text, "rows must be text", BadInput)
        self.rows: list[str] = rows  # With # for a square, and . for a hole.
        self.height, self.width = len(rows), len(rows[0])
        need(self.height * self.width <= MAX_CELLS, f"past the limit of {MAX_CELLS:,} cells", BadInput)
        is_drawn = all(len(row) == self.width == row.count("#") + row.count(".") for row in rows)
        need(is_drawn, "rows must be of one length, and hold only # and .", BadInput)
        self.size = sum(row.count("#") for row in self.rows)
        need(self.size > 0, "the board has no squares", BadInput)

    def read_piece(self, leaps: Any, wrap: Any) -> None:
        is_piece = lists_of_integers(leaps, 2) and 0 < len(leaps) <= MAX_LEAPS and [0, 0] not in leaps
        need(is_piece, f"a piece is 1 to {MAX_LEAPS} leaps", BadInput)
        need(wrap in (None, "cylinder", "torus"), "wrap must be null, cylinder or torus", BadInput)
        self.leaps = leaps
        self.wrap = wrap
        self.shifts: set[tuple[int, int]] = set()  # Each is (rows down, columns to the right).
        for a, b in leaps:
            for down, right in ((a, b), (a, -b), (-a, b), (-a, -b), (b, a), (b, -a), (-b, a), (-b, -a)):
                self.shifts.add(self.fold(down, right))
        self.shifts.discard((0, 0))  # A leap right round a wrapped board is no move.

    def read_ends(self, start: Any, end: Any) -> None:
        self.start = None if start is None else self.square(start, BadInput)
        self.end = None if end is None else self.square(end, BadInput)
        if self.end is None:
            return
        need(self.end != self.start or self.size == 1, "the ends are one square", BadInput)
        if self.closed:
            are_joined = self.start is not None and self.end in self.neighbours(self.start)
            need(are_joined, "the end of a closed tour needs a start one move away", BadInput)

    def read_moves(self, pairs: Any) -> set[Move]:
        are_pairs = type(pairs) is list and all(type(pair) is list and len(pair) == 2 for pair in pairs)
        need(are_pairs, "a move to use or avoid is 2 squares", BadInput)
        moves = [(self.square(a, BadInput), self.square(b, BadInput)) for a, b in pairs]
        need(all(b in self.neighbours(a) for a, b in moves), "a move to use or avoid is no move", BadInput)
        return set(map(frozenset, moves))

    def __str__(self) -> str:
        kind = "closed" if self.closed else "open"
        text = f"{kind} tour of {self.size} squares"
        text += f" on a {self.height}x{self.width} {self.wrap or 'board'} with leaps {self.leaps}"
        if self.start is not None:
            text += f" from {self.start}"
        if self.end is not None:
            text += f" to {self.end}"
        if self.clues:
            text += f" with {len(self.clues)} clues"
        if self.magic:
            text += " with magic sums"
        if self.use:
            text += f" that uses {len(self.use)} given moves"
        if self.avoid:
            text += f" that avoids {len(self.avoid)} given moves"
        return text

    def fold(self, row: int, col: int) -> tuple[int, int]:
        """Where a place really is, if the board's sides are joined."""
        if self.wrap == "torus":
            return row % self.height, col % self.width
        if self.wrap == "cylinder":
            return row, col % self.width
        return row, col

    def squares(self, cells: list[Node]) -> list[Node]:
        """Those of the places that are squares of the board."""
        rows, height, width = self.rows, self.height, self.width
        return [(r, c) for r, c in cells if 0 <= r < height and 0 <= c < width and rows[r][c] == "#"]

    def square(self, value: Any, error: type[Exception] = Fault) -> Node:
        """The square that a document writes as [row, col]."""
        if type(value) is list and len(value) == 2:
            row, col = value
            if type(row) is int and type(col) is int and self.squares([(row, col)]):
                return row, col
        raise error(f"{ascii(value)[:40]} is not a square of the board")

    def neighbours(self, square: Node) -> list[Node]:
        """The nodes one move away."""
        row, col = square
        landings = [(row + down, col + right) for down, right in self.shifts]
        if self.wrap:
            landings = [self.fold(r, c) for r, c in landings]
        nodes = self.squares(landings)
        if not self.closed:
            nodes.append(HUB)
        return nodes

    @cached_property
    def colours(self) -> list[int]:
        """How many squares are even, and how many odd."""
        even = sum(row[r % 2 :: 2].count("#") for r, row in enumerate(self.rows))
        return [even, self.size - even]

    @cached_property
    def moves(self) -> list[int]:
        """How many moves join two even squares, an even and an odd one, and two odd ones."""
        # A move within one colour is counted from both of its ends.
        return [
            count_moves(self, EVEN, EVEN) // 2,
            count_moves(self, EVEN, ODD),
            count_moves(self, ODD, ODD) // 2,
        ]


def count_moves(question: Question, from_colour: int, to_colour: int) -> int:
    """How many moves lead from one colour to another.

    A board may have 10^8 squares, so this takes a whole row at a time, as an integer whose bit c stands for
    column c. Slide the row in which a shift lands until each landing lies under the square that it is
    reached from. The bits that the two rows then share are the moves.
    """
    shifts = [(down, right) for down, right in question.shifts if abs(right) < question.width]
    if not question.wrap:  # Without a seam, the shift alone tells the colour that it lands on.
        shifts = [(down, right) for down, right in shifts if (from_colour + down + right) % 2 == to_colour]
    if not shifts:
        return 0
    origins = rows_as_bits(question, from_colour)
    targets = rows_as_bits(question, to_colour)
    if question.wrap:  # Past the last column, the row begins again.
        targets = [bits | (bits << question.width) for bits in targets]
    total = 0
    for down, right in shifts:
        for row in range(question.height):
            target_row, _ = question.fold(row + down, 0)
            if 0 <= target_row < question.height:
                slid = targets[target_row] >> right if right >= 0 else targets[target_row] << -right
                total += (origins[row] & slid).bit_count()
    return total


def rows_as_bits(question: Question, colour: int) -> list[int]:
    """For each row, the integer whose bit c is set if column c holds a square of this colour."""
    even_columns = int("01" * question.width, 2)
    odd_columns = int("10" * question.width, 2)
    rows = []
    for r, row in enumerate(question.rows):
        squares = int(row[::-1].replace("#", "1").replace(".", "0"), 2)
        columns = even_columns if r % 2 == colour else odd_columns
        rows.append(squares & columns)
    return rows


# A weighing


class Weighing:
    """A node's weight is its base (even, odd or hub), plus any extra that "squares" gives it."""

    def __init__(self, question: Question, step: dict[str, Any]) -> None:
        need(set(step) <= {"even", "odd", "squares", HUB, "regions"}, "a weighing has an unknown key")
        need(not (question.closed and HUB in step), "a closed tour has no hub")
        self.even: int = step.get("even", 0)
        self.odd: int = step.get("odd", 0)
        self.hub: int = step.get(HUB, 0)
        need(integers([self.even, self.odd, self.hub], 3), "weights must be integers")
        entries = step.get("squares", [])
        need(lists_of_integers(entries, 3), "a square's weight is 3 integers")
        self.extras: dict[Node, int] = {question.square([row, col]): extra for row, col, extra in entries}
        need(len(self.extras) == len(entries), "a square is weighed twice")
        regions = step.get("regions", [])
        need(type(regions) is list, "regions must be a list")
        self.region_weights: list[int] = []
        self.regions_at: dict[Node, set[int]] = {}  # The numbers of the regions that hold each square.
        for number, region in enumerate(regions):
            for square in read_region(question, region):
                self.regions_at.setdefault(square, set()).add(number)
            self.region_weights.append(region["weight"])

    def base(self, node: Node) -> int:
        if node == HUB:
            return self.hub
        row, col = node
        return self.even if (row + col) % 2 == EVEN else self.odd


def read_region(question: Question, region: Any) -> set[Node]:
    need(type(region) is dict and set(region) == {"weight", "squares"}, "a region is a weight and squares")
    need(type(region["weight"]) is int and region["weight"] > 0, "a region needs a positive integer weight")
    need(type(region["squares"]) is list and len(region["squares"]) > 0, "a region needs squares")
    squares = {question.square(square) for square in region["squares"]}
    need(len(squares) == len(region["squares"]), "a region lists a square twice")
    need(len(squares) < question.size or not question.closed, "a region has no outside")
    return squares


def weigh(question: Question, weighing: dict[str, Any], decided: Decided) -> tuple[int, int]:
    """The two sums of a weighing: available, and required."""
    weights = Weighing(question, weighing)
    # First count every move as if no square were named. Then correct the moves at those that are.
    available = available_from_bases(question, weights) + correction(question, weights, decided)
    return available, required_sum(question, weights)


def required_sum(question: Question, weights: Weighing) -> int:
    total = weights.hub + sum(weights.extras.values()) + sum(weights.region_weights)
    if weights.even != 0 or weights.odd != 0:
        total += weights.even * question.colours[EVEN] + weights.odd * question.colours[ODD]
    return 2 * total


def available_from_bases(question: Question, weights: Weighing) -> int:
    """The sum of all positive worths, if each node weighed only its base."""
    even, odd, hub = weights.even, weights.odd, weights.hub
    total = 0
    for kind, worth in enumerate([even + even, even + odd, odd + odd]):
        if worth > 0:
            total += worth * question.moves[kind]
    if not question.closed:
        for colour, worth in ((EVEN, hub + even), (ODD, hub + odd)):
            if worth > 0:
                total += worth * question.colours[colour]
    return total


def correction(question: Question, weights: Weighing, decided: Decided) -> int:
    """For each move at a named square: what it really makes available, less what its bases did."""
    extras, regions_at = weights.extras, weights.regions_at
    at_decided_moves = [node for move in decided for node in move if node != HUB]
    named = dict.fromkeys([*extras, *regions_at, *at_decided_moves])  # Each square once, in order.
    no_regions: set[int] = set()
    done: set[Node] = set()
    total = 0
    for a in named:
        base_of_a = weights.base(a)
        extra_of_a = extras.get(a, 0)
        regions_of_a = regions_at.get(a, no_regions)
        for b in question.neighbours(a):
            if b in done:  # This move was corrected from its other end.
                continue
            bases = base_of_a + weights.base(b)
            if bases > 0:
                total -= bases
            worth = bases + extra_of_a + extras.get(b, 0)
            for region in regions_of_a ^ regions_at.get(b, no_regions):  # Those that hold just one end.
                worth += weights.region_weights[region]
            counts = worth > 0
            if decided:  # A decided move counts if it is used, whatever its worth.
                counts = decided.get(frozenset((a, b)), counts)
            if counts:
                total += worth
        done.add(a)
    return total


# A proof


def check_proof(question: Question, proof: Any) -> list[tuple[int, int]]:
    """Return the two sums of each weighing, or raise Fault."""
    need(type(proof) is list, "a proof must be a list")
    need(len(proof) <= MAX_STEPS, f"past the limit of {MAX_STEPS:,} splits and weighings", BadInput)
    need(question.closed or question.size > 1, "a single square is an open tour")
    decided = dict.fromkeys([*given_moves(question), *question.use], True)
    decided |= dict.fromkeys(question.avoid, False)
    splits: list[Move] = []  # Those that lead to the case in hand.
    sums = []
    for number, step in enumerate(proof, 1):
        need(type(step) is dict, f"step {number} is neither a weighing nor a split")
        if "split" in step:
            move = read_split(question, step, number)
            need(move not in decided, f"step {number} splits on a move that is already decided")
            splits.append(move)
            decided[move] = True
            continue
        available, required = weigh(question, step, decided)
        need(available < required, f"step {number} proves nothing: available is not less than required")
        sums.append((available, required))
        while splits and not decided[splits[-1]]:  # Both cases of these splits are done.
            del decided[splits.pop()]
        if not splits:
            need(number == len(proof), f"steps are left over after step {number}")
            return sums
        decided[splits[-1]] = False  # On to the second case.
    raise Fault("a case is missing")


def given_moves(question: Question) -> list[Move]:
    """The moves that the given ends put into every circuit."""
    if not question.closed:
        return [frozenset((HUB, end)) for end in (question.start, question.end) if end is not None]
    if question.end is not None:
        return [frozenset((question.start, question.end))]
    return []


def read_split(question: Question, step: dict[str, Any], number: int) -> Move:
    pair = step["split"]
    need(len(step) == 1 and type(pair) is list and len(pair) == 2, "a split names two nodes")
    a, b = pair
    if a == HUB:
        a, b = b, a
    a = question.square(a)
    if b != HUB:
        b = question.square(b)
    need(b in question.neighbours(a), f"step {number} splits on {a}-{b}, which is no move")
    return frozenset((a, b))


# A tour


def follow(question: Question, route: Any) -> Iterator[list[int]]:
    """The squares of a compact route: one base64 digit a move, as an index into its offsets."""
    need(type(route) is dict and type(route.get("moves")) is str, "a route needs its moves as text")
    need(lists_of_integers(route.get("offsets"), 2), "an offset is 2 integers")
    offset_of = dict(zip(DIGITS, route["offsets"], strict=False))
    row, col = question.square(route.get("from"))
    yield [row, col]
    for digit in route["moves"]:
        need(digit in offset_of, "a move of the route names no offset")
        down, right = offset_of[digit]
        row, col = question.fold(row + down, col + right)
        yield [row, col]


def check_tour(question: Question, squares: Any) -> None:
    """Raise Fault unless these squares, in this order, are a tour that the question asks for."""
    need(isinstance(squares, list | Iterator), "a tour must be a list")
    given = [(1, question.start), (question.size, question.end), *question.clues]
    unmet = {(step, square) for step, square in given if square is not None}
    visited = bytearray(question.height * question.width)  # One byte a cell, row after row.
    row_sums: Counter[int] = Counter()
    column_sums: Counter[int] = Counter()
    asked = question.use | question.avoid
    made: set[Move] = set()  # Those of the moves to use or avoid that the tour makes.
    first: Node = None
    last: Node = None
    step = 0
    for value in squares:
        step += 1
        square = question.square(value)
        row, col = square
        cell = row * question.width + col
        if visited[cell]:
            raise Fault(f"step {step} visits {square} again")
        visited[cell] = True
        if step == 1:
            first = square
        elif question.fold(row - last[0], col - last[1]) not in question.shifts:
            raise Fault(f"step {step} is no move")
        if asked and frozenset((last, square)) in asked:
            made.add(frozenset((last, square)))
        unmet.discard((step, square))
        if question.magic:
            row_sums[row] += step
            column_sums[col] += step
        last = square
    need(step == question.size, f"the tour visits {step} of {question.size} squares")
    need(not unmet, f"the tour misses these given steps: {sorted(unmet)[:5]}")
    need(len(set(row_sums.values())) <= 1, "the rows differ in their sums")
    need(len(set(column_sums.values())) <= 1, "the columns differ in their sums")
    if question.closed:
        need(step > 2 and first in question.neighbours(last), "the tour does not close")
        made.add(frozenset((last, first)))
    need(question.use <= made, "the tour does not make every move to use")
    need(question.avoid.isdisjoint(made), "the tour makes a move to avoid")


# The document


def check_document(document: Any) -> str | None:
    """Restate what the document shows. None if it holds neither a full tour nor a proof."""
    is_ours = type(document) is dict and document.get("format") in ("ktsat/1", "ktsat/2")
    need(is_ours, "not a ktsat/1 or ktsat/2 document", BadInput)
    question = Question(document.get("problem"))
    status = document.get("status")
    tour = document.get("tour")
    route = document.get("route")
    proof = document.get("proof")
    if tour is None and route is not None:
        tour = follow(question, route)
    if status == "impossible" and proof is not None:
        need(tour is None, "the document holds both a proof and a tour")
        check_proof(question, proof)
        return f"Proved: there is no {question}."
    if status == "found" and tour is not None:
        check_tour(question, tour)
        return f"Verified: this is one {question}. Symmetry, goals and custom rules are not checked here."
    return None


def main(paths: list[str]) -> int:
    try:
        need(len(paths) == 1, "usage: python checker.py answer.json", BadInput)
        with open(paths[0], "rb") as file:
            verdict = check_document(json.load(file))
    except Fault as fault:
        print(f"Fault: {fault}.")
        return 1
    except (BadInput, OSError, ValueError, RecursionError, MemoryError) as error:
        print(f"Cannot check: {error}", file=sys.stderr)
        return 2
    if verdict is None:
        print("The document holds no full tour and no proof. A certificate is for certificate_checker.py.")
        return 3
    print(verdict)
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
