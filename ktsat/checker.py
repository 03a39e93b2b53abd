"""Check a ktsat answer, trusting nothing else:  python checker.py answer.json

Exit 0: the tour or proof holds. 1: it has a fault. 2: not a readable question. 3: nothing to verify.

The words:
    square     One of a flat board or a box, or a node of a graph. A proof writes it as its coordinates:
               [row, col], [layer, row, col] or [name].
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

A weighing with costs bounds the cheapest tour. It has a scale, and takes that multiple of each move's cost off its
worth. Then a circuit's worth is at least "required" less its scaled cost, and still at most "available". So its
cost is at least (required - available) / scale.

The file reads in order: three kinds of board, the question, a weighing, a proof, a tour, the document.
"""

import json
import math
import operator
import string
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import cached_property
from typing import Any

HUB = "hub"
EVEN, ODD = 0, 1  # The colours of squares, by the sum of their coordinates.
KEYS = {"rows", "leaps", "wrap", "closed", "start", "end", "clues", "symmetry", "goal", "custom_rules"}
KEYS |= {"use", "avoid", "magic", "layers", "nodes", "edges", "via", "costs"}
WRAPS = (None, "cylinder", "torus", "mobius", "klein")
PARTIAL_GOALS = ("longest", "longest-uncrossed")  # Their paths may miss squares.
FORMATS = ("ktsat/1", "ktsat/2", "ktsat/3")
NOTHING_ELSE = "Not checked here: all else that the document says, such as a symmetry, a value or uniqueness."
DIGITS = string.ascii_uppercase + string.ascii_lowercase + string.digits + "+/"
MAX_CELLS = 200_000_000
MAX_STEPS = 1_000_000
MAX_LEAPS = 8

Node = Any  # A tuple of coordinates, the text of a graph's name, or HUB.
Number = Any  # An integer or a Fraction.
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


def lists_of(value: Any, length: int) -> bool:
    return type(value) is list and all(type(each) is list and len(each) == length for each in value)


# Three kinds of board


class Grid:
    """A flat board, whose sides may be joined. Its rows have # for a square, and . for a hole."""

    axes = 2

    def __init__(self, problem: dict[str, Any]) -> None:
        rows, leaps, self.wrap = problem.get("rows", []), problem.get("leaps", []), problem.get("wrap")
        is_text = type(rows) is list and len(rows) > 0 and all(type(row) is str for row in rows)
        need(is_text, "rows must be text", BadInput)
        self.rows: list[str] = rows
        self.height, self.width = len(rows), len(rows[0])
        self.cells = self.height * self.width
        need(self.cells <= MAX_CELLS, f"past the limit of {MAX_CELLS:,} cells", BadInput)
        is_drawn = all(len(row) == self.width == row.count("#") + row.count(".") for row in rows)
        need(is_drawn, "rows must be of one length, and hold only # and .", BadInput)
        self.size = sum(row.count("#") for row in rows)
        is_piece = lists_of_integers(leaps, 2) and 0 < len(leaps) <= MAX_LEAPS and [0, 0] not in leaps
        need(
            is_piece,
            f"a piece is 1 to {MAX_LEAPS} leaps, each of two integers, such as [1, 2] and not [1.0, 2.0]",
            BadInput,
        )
        need(self.wrap in WRAPS, "wrap must be null, cylinder, torus, mobius or klein", BadInput)
        self.shifts: set[Any] = set()  # Each is (rows down, columns to the right).
        for a, b in leaps:
            self.shifts |= {(a, b), (a, -b), (-a, b), (-a, -b), (b, a), (b, -a), (-b, a), (-b, -a)}
        self.words = f"squares on a {self.height}x{self.width} {self.wrap or 'board'} with leaps {leaps}"

    def fold(self, row: int, col: int) -> tuple[int, int]:
        """Where a place really is, if the board's sides are joined."""
        if self.wrap is None:
            return row, col
        laps, col = divmod(col, self.width)
        if self.wrap in ("mobius", "klein") and laps % 2 == 1:
            row = self.height - 1 - row
        if self.wrap in ("torus", "klein"):
            row %= self.height
        return row, col

    def shifted(self, place: Node, shift: Any) -> Node:
        return self.fold(place[0] + shift[0], place[1] + shift[1])

    def landings(self, place: Node) -> list[Node]:
        """The places one move away, each once. A leap right round a wrapped board is no move."""
        row, col = place
        places = [(row + down, col + right) for down, right in self.shifts]
        if self.wrap is None:
            return places
        return list({self.fold(r, c) for r, c in places} - {place})

    def is_move(self, a: Node, b: Node) -> bool:
        if self.wrap is None:
            return tuple(map(operator.sub, b, a)) in self.shifts
        return b in self.landings(a)

    def squares(self, places: Iterable[Node]) -> list[Node]:
        """Those of the places that are squares of the board."""
        rows, height, width = self.rows, self.height, self.width
        return [(r, c) for r, c in places if 0 <= r < height and 0 <= c < width and rows[r][c] == "#"]

    def place(self, coordinates: Any) -> Node | None:
        return tuple(coordinates) if integers(coordinates, self.axes) else None

    def colour(self, square: Node) -> int:
        return int(sum(square) % 2)

    def lines(self) -> list[tuple[Node, str]]:
        """Each row, after the coordinates that its cells share."""
        return [((r,), row) for r, row in enumerate(self.rows)]

    def index(self, square: Node) -> int:
        """A number of its own, below `cells`."""
        return int(square[0] * self.width + square[1])

    def count_squares(self, colour: int) -> int:
        return sum(row[(sum(line) + colour) % 2 :: 2].count("#") for line, row in self.lines())

    def count_moves(self, from_colour: int, to_colour: int) -> int:
        """How many moves lead from one colour to another.

        A board may have 10^8 squares, so this takes a whole row at a time, as an integer whose bit c stands
        for column c. Slide the row in which a move lands until each landing lies under the square that it is
        reached from. The bits that the two rows then share are the moves.
        """
        if self.wrap is None and all((from_colour + sum(shift)) % 2 != to_colour for shift in self.shifts):
            return 0
        targets = self.rows_as_bits(to_colour)
        if self.wrap:  # Past its last column, a row goes on with the row beyond the seam.
            beyond = {line: targets[self.fold(line[0], self.width)[:1]] for line in targets}
            targets = {line: bits | (beyond[line] << self.width) for line, bits in targets.items()}
        total = 0
        for line, origins in self.rows_as_bits(from_colour).items():
            for landing in self.landings((*line, 0)):
                bits, right = targets.get(landing[:-1], 0), landing[-1]
                if abs(right) < self.width:
                    total += (origins & (bits >> right if right >= 0 else bits << -right)).bit_count()
        return total

    def rows_as_bits(self, colour: int) -> dict[Node, int]:
        """For each row, the integer whose bit c is set if column c holds a square of this colour."""
        columns = int("01" * self.width, 2), int("10" * self.width, 2)  # The even ones, and the odd ones.
        bits = {}
        for line, row in self.lines():
            squares = int(row[::-1].replace("#", "1").replace(".", "0"), 2)
            bits[line] = squares & columns[(sum(line) + colour) % 2]
        return bits


class Box(Grid):
    """Its rows come layer after layer. A leap runs in any two axes."""

    axes = 3

    def __init__(self, problem: dict[str, Any]) -> None:
        super().__init__(problem)
        self.layers = problem["layers"]
        is_cut = type(self.layers) is int and self.layers > 0 and len(self.rows) % self.layers == 0
        need(is_cut and self.wrap is None, "a box has layers of equal height, and no wrap", BadInput)
        self.height //= self.layers
        self.shifts = {shift for a, b in self.shifts for shift in ((0, a, b), (a, 0, b), (a, b, 0))}
        self.words = (
            f"squares in a {self.layers}x{self.height}x{self.width} box with leaps {problem['leaps']}"
        )

    def shifted(self, place: Node, shift: Any) -> Node:
        return place[0] + shift[0], place[1] + shift[1], place[2] + shift[2]

    def landings(self, place: Node) -> list[Node]:
        layer, row, col = place
        return [(layer + deeper, row + down, col + right) for deeper, down, right in self.shifts]

    def squares(self, places: Iterable[Node]) -> list[Node]:
        layers, height, width = self.layers, self.height, self.width
        inside = [(k, r, c) for k, r, c in places if 0 <= k < layers and 0 <= r < height and 0 <= c < width]
        return [(k, r, c) for k, r, c in inside if self.rows[k * height + r][c] == "#"]

    def lines(self) -> list[tuple[Node, str]]:
        return [(divmod(r, self.height), row) for r, row in enumerate(self.rows)]

    def index(self, square: Node) -> int:
        return int((square[0] * self.height + square[1]) * self.width + square[2])


class Graph:
    """Listed nodes and edges. Here a node is the text of its name, quotes and all, and counts as even."""

    axes = 1

    def __init__(self, problem: dict[str, Any]) -> None:
        nodes, edges = problem["nodes"], problem.get("edges", [])
        need(type(nodes) is list and lists_of(edges, 2), "a graph lists its nodes and edges", BadInput)
        of_grids = [key for key in ("rows", "layers", "leaps", "wrap", "magic") if key in problem]
        need(not of_grids, f"a graph has no {of_grids}", BadInput)
        self.numbers = {repr(name): number for number, name in enumerate(nodes)}
        need(len(self.numbers) == len(nodes), "a node is listed twice", BadInput)
        self.size = self.cells = len(nodes)
        self.beside: dict[Node, set[Node]] = {node: set() for node in self.numbers}
        for edge in edges:
            a, b = map(repr, edge)
            need(a in self.beside and b in self.beside and a != b, "an edge joins two of the nodes", BadInput)
            self.beside[a].add(b)
            self.beside[b].add(a)
        self.words = f"nodes in a graph with {self.count_moves(EVEN, EVEN) // 2} edges"

    def landings(self, place: Node) -> set[Node]:
        return self.beside[place]

    def is_move(self, a: Node, b: Node) -> bool:
        return b in self.beside[a]

    def squares(self, places: Iterable[Node]) -> list[Node]:
        return [place for place in places if place in self.beside]

    def place(self, coordinates: Any) -> Node | None:
        return repr(coordinates[0]) if lists_of([coordinates], 1) else None

    def colour(self, square: Node) -> int:
        return EVEN

    def index(self, square: Node) -> int:
        return self.numbers[square]

    def count_squares(self, colour: int) -> int:
        return self.size if colour == EVEN else 0

    def count_moves(self, from_colour: int, to_colour: int) -> int:
        return sum(map(len, self.beside.values())) if from_colour == to_colour == EVEN else 0


def read_board(problem: dict[str, Any]) -> Grid | Graph:
    if "nodes" in problem:
        return Graph(problem)
    need("edges" not in problem, "edges need nodes", BadInput)
    return Box(problem) if "layers" in problem else Grid(problem)


# The question


class Question:
    """The "problem" of a document: a board, and what is asked of the tour."""

    def __init__(self, problem: Any) -> None:
        need(type(problem) is dict, "the document has no problem", BadInput)
        unknown = sorted(set(problem) - KEYS)
        need(not unknown, f"unknown keys in the problem: {unknown}", BadInput)
        self.board = read_board(problem)
        self.size = self.board.size
        need(self.size > 0, "the board has no squares", BadInput)
        self.closed = problem.get("closed")
        need(type(self.closed) is bool, "closed must be true or false", BadInput)
        self.read_ends(problem.get("start"), problem.get("end"))
        self.magic = problem.get("magic", False)
        need(type(self.magic) is bool, "magic must be true or false", BadInput)
        clues = problem.get("clues", [])
        are_clues = lists_of(clues, 1 + self.board.axes) and all(type(clue[0]) is int for clue in clues)
        need(are_clues, "a clue is a step and the coordinates of a square", BadInput)
        self.clues = [(clue[0], self.square(clue[1:], BadInput)) for clue in clues]
        need(type(problem.get("via", [])) is list, "via must be a list of squares", BadInput)
        self.via = [self.named(square, BadInput) for square in problem.get("via", [])]
        self.listed_costs = problem.get("costs", [])
        self.use = self.read_moves(problem.get("use", []))
        self.avoid = self.read_moves(problem.get("avoid", []))
        need(self.use.isdisjoint(self.avoid), "a move is both used and avoided", BadInput)
        need(self.avoid.isdisjoint(given_moves(self)), "the move from end to start is avoided", BadInput)

    @cached_property
    def costs(self) -> dict[Move, Number]:
        """A number is the decimal that the document shows, so 0.1 is a tenth."""
        need(lists_of(self.listed_costs, 3), "each of the costs is two squares and a number", BadInput)
        costs: dict[Move, Number] = {}
        for a, b, cost in self.listed_costs:
            need(
                type(cost) is int or (type(cost) is float and math.isfinite(cost)),
                "a cost is a number",
                BadInput,
            )
            costs[frozenset((self.named(a, BadInput), self.named(b, BadInput)))] = (
                cost if type(cost) is int else Fraction(repr(cost))
            )
        need(len(costs) == len(self.listed_costs), "a move has two costs", BadInput)
        return costs

    def cost(self, a: Node, b: Node) -> Number:
        move = frozenset((a, b))
        if HUB in move or move in self.avoid:
            return 0
        need(move in self.costs, "a move has no cost", BadInput)
        return self.costs[move]

    def read_ends(self, start: Any, end: Any) -> None:
        self.start = None if start is None else self.named(start, BadInput)
        self.end = None if end is None else self.named(end, BadInput)
        if self.end is None:
            return
        need(self.end != self.start or self.size == 1, "the ends are one square", BadInput)
        if self.closed:
            are_joined = self.start is not None and self.board.is_move(self.start, self.end)
            need(are_joined, "the end of a closed tour needs a start one move away", BadInput)

    def read_moves(self, pairs: Any) -> set[Move]:
        need(lists_of(pairs, 2), "a move to use or avoid is 2 squares", BadInput)
        moves = [(self.named(a, BadInput), self.named(b, BadInput)) for a, b in pairs]
        are_moves = all(self.board.is_move(a, b) for a, b in moves)
        need(are_moves, "a move to use or avoid is no move", BadInput)
        return set(map(frozenset, moves))

    def __str__(self) -> str:
        text = f"{'closed' if self.closed else 'open'} tour of {self.size} {self.board.words}"
        if self.start is not None:
            text += f" from {self.start}"
        if self.end is not None:
            text += f" to {self.end}"
        if self.clues:
            text += f" with {len(self.clues)} clues"
        if self.via:
            text += f" with {len(self.via)} squares in order"
        if self.magic:
            text += " with magic sums"
        if self.use:
            text += f" that uses {len(self.use)} given moves"
        if self.avoid:
            text += f" that avoids {len(self.avoid)} given moves"
        return text

    def square(self, coordinates: Any, error: type[Exception] = Fault) -> Node:
        """The square that a proof or a clue means."""
        place = self.board.place(coordinates)
        if place is None or not self.board.squares([place]):
            raise error(f"{ascii(coordinates)[:40]} is not a square of the board")
        return place

    def named(self, value: Any, error: type[Exception] = Fault) -> Node:
        """The square that a tour, an end or a move means. There, a graph's node is its bare name."""
        return self.square([value] if isinstance(self.board, Graph) else value, error)

    def neighbours(self, square: Node) -> list[Node]:
        """The nodes one move away."""
        nodes = self.board.squares(self.board.landings(square))
        if not self.closed:
            nodes.append(HUB)
        return nodes

    @cached_property
    def colours(self) -> list[int]:
        """How many squares are even, and how many odd."""
        return [self.board.count_squares(EVEN), self.board.count_squares(ODD)]

    @cached_property
    def moves(self) -> list[int]:
        """How many moves join two even squares, an even and an odd one, and two odd ones."""
        count = self.board.count_moves
        # A move within one colour is counted from both of its ends.
        return [count(EVEN, EVEN) // 2, count(EVEN, ODD), count(ODD, ODD) // 2]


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
        are_entries = lists_of(entries, question.board.axes + 1) and all(type(e[-1]) is int for e in entries)
        need(are_entries, "a square's weight is its coordinates and an integer")
        self.extras: dict[Node, int] = {question.square(entry[:-1]): entry[-1] for entry in entries}
        self.colour = question.board.colour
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
        return self.even if self.colour(node) == EVEN else self.odd


def read_region(question: Question, region: Any) -> set[Node]:
    need(type(region) is dict and set(region) == {"weight", "squares"}, "a region is a weight and squares")
    need(type(region["weight"]) is int and region["weight"] > 0, "a region needs a positive integer weight")
    need(type(region["squares"]) is list and len(region["squares"]) > 0, "a region needs squares")
    squares = {question.square(square) for square in region["squares"]}
    need(len(squares) == len(region["squares"]), "a region lists a square twice")
    need(len(squares) < question.size or not question.closed, "a region has no outside")
    return squares


def weigh(question: Question, weighing: dict[str, Any], decided: Decided, scale: int = 0) -> tuple[int, int]:
    """The two sums of a weighing: available, and required."""
    weights = Weighing(question, weighing)
    # First count every move as if no square were named. Then correct the moves at those that are.
    available = available_from_bases(question, weights) + correction(question, weights, decided, scale)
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


def correction(question: Question, weights: Weighing, decided: Decided, scale: int) -> int:
    """For each move at a named square: what it really makes available, less what its bases did."""
    extras, regions_at = weights.extras, weights.regions_at
    at_decided_moves = [node for move in decided for node in move if node != HUB]
    with_costs = [node for move in question.costs for node in move] if scale else []
    named = dict.fromkeys([*extras, *regions_at, *at_decided_moves, *with_costs])  # Each once, in order.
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
            if scale:
                worth -= scale * question.cost(a, b)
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
    decided = decided_at_first(question)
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


def least_cost(question: Question, weighing: Any) -> Fraction:
    """What a weighing with costs shows every tour to cost."""
    need(
        type(weighing) is dict and type(weighing.get("scale")) is int,
        "a weighing with costs has a whole scale",
    )
    need(
        weighing["scale"] > 0 and question.size > 1, "a weighing with costs needs a positive scale, and moves"
    )
    at_costs = {node for move in question.costs for node in move}
    need(len(at_costs) == question.size, "a square has no move with a cost", BadInput)
    weights = {key: value for key, value in weighing.items() if key != "scale"}
    available, required = weigh(question, weights, decided_at_first(question), weighing["scale"])
    # Every tour's cost is a multiple of 1 / parts, so the bound may be rounded up to one.
    parts = math.lcm(*{cost.denominator for cost in question.costs.values()})
    return Fraction(math.ceil(Fraction(required - available, weighing["scale"]) * parts), parts)


def decided_at_first(question: Question) -> Decided:
    return dict.fromkeys([*given_moves(question), *question.use], True) | dict.fromkeys(question.avoid, False)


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
    board = question.board
    if isinstance(board, Graph):
        raise Fault("a tour of a graph has no route")
    need(lists_of_integers(route.get("offsets"), board.axes), f"an offset is {board.axes} integers")
    offset_of = dict(zip(DIGITS, route["offsets"], strict=False))
    place = question.square(route.get("from"))
    yield list(place)
    for digit in route["moves"]:
        need(digit in offset_of, "a move of the route names no offset")
        place = board.shifted(place, offset_of[digit])
        yield list(place)


def check_tour(question: Question, squares: Any) -> None:
    """Raise Fault unless these squares, in this order, are a tour that the question asks for."""
    need(isinstance(squares, list | Iterator), "a tour must be a list")
    given = [(1, question.start), (question.size, question.end), *question.clues]
    unmet = {(step, square) for step, square in given if square is not None}
    board = question.board
    visited = bytearray(board.cells)
    line_sums: list[Counter[Node]] = [Counter() for _ in range(board.axes)]  # Of the lines along each axis.
    asked = question.use | question.avoid
    made: set[Move] = set()  # Those of the moves to use or avoid that the tour makes.
    to_pass = question.via[::-1]  # The next is the last.
    first: Node = None
    last: Node = None
    step = 0
    for value in squares:
        step += 1
        square = question.named(value)
        cell = board.index(square)
        if visited[cell]:
            raise Fault(f"step {step} visits {square} again")
        visited[cell] = True
        if step == 1:
            first = square
        elif not board.is_move(last, square):
            raise Fault(f"step {step} is no move")
        if asked and frozenset((last, square)) in asked:
            made.add(frozenset((last, square)))
        unmet.discard((step, square))
        if to_pass and square == to_pass[-1]:
            to_pass.pop()
        if question.magic:
            for axis, sums in enumerate(line_sums):
                sums[square[:axis] + square[axis + 1 :]] += step
        last = square
    need(step == question.size, f"the tour visits {step} of {question.size} squares")
    need(not unmet, f"the tour misses these given steps: {sorted(unmet)[:5]}")
    need(not to_pass, "the tour does not pass the given squares in their order")
    for sums, lines in zip(reversed(line_sums), ("rows", "columns", "pillars"), strict=False):
        need(len(set(sums.values())) <= 1, f"the {lines} differ in their sums")
    if question.closed:
        need(step > 2 and first in question.neighbours(last), "the tour does not close")
        made.add(frozenset((last, first)))
    need(question.use <= made, "the tour does not make every move to use")
    need(question.avoid.isdisjoint(made), "the tour makes a move to avoid")


# The document


def check_document(document: Any) -> str | None:
    """Restate what the document shows. None if it holds neither a full tour nor a proof."""
    is_ours = type(document) is dict and document.get("format") in FORMATS
    need(is_ours, "not a document of ktsat/1 to ktsat/3", BadInput)
    question = Question(document.get("problem"))
    status = document.get("status")
    tour = document.get("tour")
    route = document.get("route")
    proof = document.get("proof")
    may_miss_squares = document["problem"].get("goal") in PARTIAL_GOALS
    if route is not None:
        need(tour is None, "the document holds both a tour and a route")
        tour = follow(question, route)
    # A saved verdict of `ktsat check` calls either claim valid.
    if status in ("impossible", "valid") and proof is not None:
        need(tour is None, "the document holds both a proof and a tour")
        need(not may_miss_squares, "a proof rules out only full tours, and the goal needs none")
        check_proof(question, proof)
        return f"Proved: there is no {question}."
    if status == "valid" and tour is not None and may_miss_squares:
        tour = list(tour) if isinstance(tour, Iterator) else tour
        if type(tour) is list and len(tour) < question.size:
            return None
    if status in ("found", "valid") and tour is not None:
        if document.get("weighing") is None:
            check_tour(question, tour)
            return f"Verified: this is one {question}.\n{NOTHING_ELSE}"
        tour = list(tour) if isinstance(tour, Iterator) else tour
        check_tour(question, tour)
        return f"Verified: this is one {question}.\n{cost_in_words(question, tour, document['weighing'])}"
    return None


def cost_in_words(question: Question, tour: list[Any], weighing: Any) -> str:
    squares = [question.named(value) for value in tour]
    following = squares[1:] + squares[:1] * question.closed
    cost, least = sum(map(question.cost, squares, following)), least_cost(question, weighing)
    if cost == least:
        return f"Proved: it costs {float(cost):.15g}, and no tour costs less."
    return f"Proved: it costs {float(cost):.15g}, and no tour costs less than {float(least):.15g}."


def without_doubled_keys(members: list[tuple[str, Any]]) -> dict[str, Any]:
    """A person would read the first of two equal keys, and JSON's parser the last."""
    fields = dict(members)
    if len(fields) < len(members):
        ((key, _),) = Counter(key for key, _ in members).most_common(1)
        raise BadInput(f"the key {ascii(key)[:40]} stands twice in one object")
    return fields


def main(paths: list[str]) -> int:
    try:
        need(len(paths) == 1, "usage: python checker.py answer.json", BadInput)
        with open(paths[0], "rb") as file:
            verdict = check_document(json.load(file, object_pairs_hook=without_doubled_keys))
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
