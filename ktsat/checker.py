"""Check a ktsat answer, trusting nothing else:  python checker.py answer.json

Exit 0: the tour or proof holds. 1: it has a fault. 2: not a readable question. 3: nothing to verify.

Why a proof is sound. Add a hub, joined to every square, if the tour is open; a tour is then a circuit.
It has two moves at each node, and at least two across the border of any region. Weigh nodes with any
integers, and regions with positive ones. Let a move be worth its two ends plus the borders it crosses.
The moves of a tour then add up to at least twice all the weights ("required"). They add up to at most the
moves known to be used plus every other positive worth ("available"). If available < required, no tour
exists. A split tries a move as used, then as unused. Clues and other extra rules only remove tours.
"""

import json
import string
import sys
from collections.abc import Iterator
from functools import cached_property
from typing import Any

HUB = "hub"
KEYS = {"rows", "leaps", "wrap", "closed", "start", "end", "clues", "symmetry", "goal", "custom_rules"}
DIGITS = string.ascii_uppercase + string.ascii_lowercase + string.digits + "+/"
MAX_CELLS, MAX_STEPS, MAX_LEAPS = 200_000_000, 1_000_000, 8
Node = Any  # (row, col) or HUB
Decided = dict[frozenset[Node], bool]  # move -> used or unused


class Fault(Exception):
    """The tour or proof does not hold."""


class BadInput(Exception):
    """There is no question to hold it against."""


def need(condition: object, message: str, error: type[Exception] = Fault) -> None:
    if not condition:
        raise error(message)


def integers(value: Any, length: int) -> bool:
    return type(value) is list and len(value) == length and set(map(type, value)) == {int}


class Question:
    def __init__(self, problem: Any) -> None:
        need(type(problem) is dict, "the document has no problem", BadInput)
        need(set(problem) <= KEYS, f"unknown keys in the problem: {sorted(set(problem) - KEYS)}", BadInput)
        self.rows, self.leaps, self.wrap = problem.get("rows"), problem.get("leaps"), problem.get("wrap")
        self.closed, clues = problem.get("closed"), problem.get("clues", [])
        rows, leaps = self.rows, self.leaps
        need(type(rows) is list and rows and all(type(r) is str for r in rows), "rows must be text", BadInput)
        self.height, self.width = len(rows), len(rows[0])
        need(self.height * self.width <= MAX_CELLS, f"past the limit of {MAX_CELLS:,} cells", BadInput)
        drawn = all(len(row) == self.width == row.count("#") + row.count(".") for row in rows)
        need(drawn, "rows must be of one length, and hold only # and .", BadInput)
        self.size = sum(row.count("#") for row in rows)
        need(self.size, "the board has no squares", BadInput)
        sound = type(leaps) is list and all(integers(leap, 2) and any(leap) for leap in leaps)
        need(sound and 0 < len(leaps) <= MAX_LEAPS, f"a piece is 1 to {MAX_LEAPS} leaps", BadInput)
        need(self.wrap in (None, "cylinder", "torus"), "wrap must be null, cylinder or torus", BadInput)
        need(type(self.closed) is bool, "closed must be true or false", BadInput)
        turns = [turn for a, b in leaps for turn in ((a, b), (b, a))]
        self.shifts = {self.fold(r * i, c * j) for r, c in turns for i in (1, -1) for j in (1, -1)} - {(0, 0)}
        ends = problem.get("start"), problem.get("end")
        self.start, self.end = (None if end is None else self.square(end, BadInput) for end in ends)
        need(not self.end or self.end != self.start or self.size == 1, "the ends are one square", BadInput)
        if self.closed and self.end:
            joined = self.start and self.end in self.neighbours(self.start)
            need(joined, "the end of a closed tour needs a start one move away", BadInput)
        need(type(clues) is list and all(integers(c, 3) for c in clues), "a clue is 3 integers", BadInput)
        self.clues = [(clue[0], self.square(clue[1:], BadInput)) for clue in clues]

    def __str__(self) -> str:
        text = f"{'closed' if self.closed else 'open'} tour of {self.size} squares"
        text += f" on a {self.height}x{self.width} {self.wrap or 'board'} with leaps {self.leaps}"
        text += f" from {self.start}" * bool(self.start) + f" to {self.end}" * bool(self.end)
        return text + f" with {len(self.clues)} clues" * bool(self.clues)

    def fold(self, row: int, col: int) -> tuple[int, int]:
        return row % self.height if self.wrap == "torus" else row, col % self.width if self.wrap else col

    def square(self, value: Any, error: type[Exception] = Fault) -> Node:
        row, col = value if type(value) is list and len(value) == 2 else (None, None)
        if not (type(row) is type(col) is int and self.squares([(row, col)])):
            raise error(f"{ascii(value)[:40]} is not a square of the board")
        return row, col

    def squares(self, cells: list[Node]) -> list[Node]:
        rows, height, width = self.rows, self.height, self.width
        return [(r, c) for r, c in cells if 0 <= r < height and 0 <= c < width and rows[r][c] == "#"]

    def neighbours(self, square: Node) -> list[Node]:
        row, col = square
        landings = [(row + r, col + c) for r, c in self.shifts]
        landings = [self.fold(*landing) for landing in landings] if self.wrap else landings
        return self.squares(landings) + [HUB] * (not self.closed)

    @cached_property
    def colours(self) -> list[int]:
        """How many squares are even, and how many odd."""
        even = sum(row[r % 2 :: 2].count("#") for r, row in enumerate(self.rows))
        return [even, self.size - even]

    def count_moves(self, first: int, second: int) -> int:
        """How many moves lead from one colour to another, a whole row at a time: bit c is column c."""
        if not self.wrap and all((first + second + r + c) % 2 for r, c in self.shifts):
            return 0
        bits = [int(row[::-1].replace("#", "1").replace(".", "0"), 2) for row in self.rows]
        stripes = int("01" * self.width, 2), int("10" * self.width, 2)
        total = 0
        for down, right in self.shifts:
            for row in range(self.height if abs(right) < self.width else 0):
                other = self.fold(row + down, 0)[0]
                if 0 <= other < self.height:
                    landings = bits[other] & stripes[(other + second) % 2]
                    landings |= landings << self.width if self.wrap else 0
                    landings = landings >> right if right >= 0 else landings << -right
                    total += (bits[row] & stripes[(row + first) % 2] & landings).bit_count()
        return total

    @cached_property
    def moves(self) -> list[int]:
        """How many moves have no odd end, one, and two."""
        return [self.count_moves(0, 0) // 2, self.count_moves(0, 1), self.count_moves(1, 1) // 2]


def weigh(question: Question, weighing: dict[str, Any], decided: Decided) -> tuple[int, int]:
    """The two sums of a weighing: available, and required."""
    need(set(weighing) <= {"even", "odd", "squares", HUB, "regions"}, "a weighing has an unknown key")
    need(not (question.closed and HUB in weighing), "a closed tour has no hub")
    even, odd, hub = (weighing.get(key, 0) for key in ("even", "odd", HUB))
    need(integers([even, odd, hub], 3), "weights must be integers")
    entries, regions = weighing.get("squares", []), weighing.get("regions", [])
    need(type(entries) is list and all(integers(e, 3) for e in entries), "a square's weight is 3 integers")
    extra = {question.square(entry[:2]): entry[2] for entry in entries}
    need(len(extra) == len(entries), "a square is weighed twice")
    need(type(regions) is list, "regions must be a list")
    inside: dict[Node, set[int]] = {}
    for index, region in enumerate(regions):
        need(
            type(region) is dict and set(region) == {"weight", "squares"}, "a region is a weight and squares"
        )
        need(
            type(region["weight"]) is int and region["weight"] > 0, "a region needs a positive integer weight"
        )
        need(type(region["squares"]) is list and region["squares"], "a region needs squares")
        squares = {question.square(square) for square in region["squares"]}
        need(len(squares) == len(region["squares"]), "a region lists a square twice")
        need(len(squares) < question.size or not question.closed, "a region has no outside")
        for square in squares:
            inside.setdefault(square, set()).add(index)

    def plain(node: Node) -> Any:
        return hub if node == HUB else odd if (node[0] + node[1]) % 2 else even

    colours = question.colours if even or odd or hub > 0 else [0, 0]
    required = even * colours[0] + odd * colours[1] + hub + sum(extra.values())
    required = 2 * (required + sum(region["weight"] for region in regions))
    # First count every move as if no square were named, then correct the moves at those that are.
    available = 0
    for odd_ends, worth in enumerate((2 * even, even + odd, 2 * odd)):
        available += worth * question.moves[odd_ends] if worth > 0 else 0
    if not question.closed:
        available += colours[0] * max(0, hub + even) + colours[1] * max(0, hub + odd)
    named = dict.fromkeys([*extra, *inside, *(node for move in decided for node in move if node != HUB)])
    done: set[Node] = set()
    nowhere: set[int] = set()
    for a in named:
        plain_a, extra_a, inside_a = plain(a), extra.get(a, 0), inside.get(a, nowhere)
        for b in question.neighbours(a):
            if b not in done:
                unnamed = plain_a + plain(b)
                worth = unnamed + extra_a + extra.get(b, 0)
                for index in inside_a ^ inside.get(b, nowhere):
                    worth += regions[index]["weight"]
                used = decided.get(frozenset((a, b))) if decided else None
                available += (worth * (worth > 0 if used is None else used)) - unnamed * (unnamed > 0)
        done.add(a)
    return available, required


def check_proof(question: Question, proof: Any) -> list[tuple[int, int]]:
    """Return the two sums of each weighing, or raise Fault."""
    need(type(proof) is list, "a proof must be a list")
    need(len(proof) <= MAX_STEPS, f"past the limit of {MAX_STEPS:,} splits and weighings", BadInput)
    need(question.closed or question.size > 1, "a single square is an open tour")
    ends = [end for end in (question.start, question.end) if end]
    given = [(HUB, end) for end in ends] if not question.closed else [ends] if question.end else []
    decided: Decided = {frozenset(move): True for move in given}
    splits: list[frozenset[Node]] = []
    sums = []
    for number, step in enumerate(proof, 1):
        need(type(step) is dict, f"step {number} is neither a weighing nor a split")
        if "split" in step:
            pair = step["split"]
            need(len(step) == 1 and type(pair) is list and len(pair) == 2, "a split names two nodes")
            a, b = pair[::-1] if pair[0] == HUB else pair
            a, b = question.square(a), b if b == HUB else question.square(b)
            need(b in question.neighbours(a), f"step {number} splits on {a}-{b}, which is no move")
            need(frozenset((a, b)) not in decided, f"step {number} splits on a move that is already decided")
            splits.append(frozenset((a, b)))
            decided[splits[-1]] = True
            continue
        available, required = weigh(question, step, decided)
        need(available < required, f"step {number} proves nothing: available is not less than required")
        sums.append((available, required))
        while splits and not decided[splits[-1]]:  # Both cases of these splits are done.
            del decided[splits.pop()]
        if not splits:
            need(number == len(proof), f"steps are left over after step {number}")
            return sums
        decided[splits[-1]] = False
    raise Fault("a case is missing")


def follow(question: Question, route: Any) -> Iterator[list[int]]:
    """The squares of a compact route: one base64 digit a move, as an index into its offsets."""
    need(type(route) is dict and type(route.get("moves")) is str, "a route needs its moves as text")
    offsets = route.get("offsets")
    need(type(offsets) is list and all(integers(o, 2) for o in offsets), "an offset is 2 integers")
    shifts = dict(zip(DIGITS, offsets, strict=False))
    row, col = question.square(route.get("from"))
    yield [row, col]
    for digit in route["moves"]:
        need(digit in shifts, "a move of the route names no offset")
        row, col = question.fold(row + shifts[digit][0], col + shifts[digit][1])
        yield [row, col]


def check_tour(question: Question, squares: Any) -> None:
    need(isinstance(squares, list | Iterator), "a tour must be a list")
    seen = bytearray(question.height * question.width)
    given = [(1, question.start), (question.size, question.end), *question.clues]
    unmet = {(step, square) for step, square in given if square}
    step, first, last = 0, HUB, HUB
    for step, value in enumerate(squares, 1):
        row, col = square = question.square(value)
        need(not seen[row * question.width + col], f"step {step} visits {square} again")
        moved = step == 1 or question.fold(row - last[0], col - last[1]) in question.shifts
        need(moved, f"step {step} is no move")
        seen[row * question.width + col] = 1
        unmet.discard((step, square))
        first, last = square if step == 1 else first, square
    need(step == question.size, f"the tour visits {step} of {question.size} squares")
    need(not unmet, f"the tour misses these given steps: {sorted(unmet)[:5]}")
    need(not question.closed or (step > 2 and first in question.neighbours(last)), "the tour does not close")


def check_document(document: Any) -> str | None:
    """Restate what the document shows. None if it holds neither a full tour nor a proof."""
    need(type(document) is dict and document.get("format") == "ktsat/1", "not a ktsat/1 document", BadInput)
    question = Question(document.get("problem"))
    status, tour, route, proof = (document.get(key) for key in ("status", "tour", "route", "proof"))
    if status == "impossible" and proof is not None:
        need(tour is None and route is None, "the document holds both a proof and a tour")
        check_proof(question, proof)
        return f"Proved: there is no {question}."
    if status == "found" and (tour is not None or route is not None):
        check_tour(question, tour if tour is not None else follow(question, route))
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
    print(verdict or "The document holds no full tour and no proof.")
    return 0 if verdict else 3


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
