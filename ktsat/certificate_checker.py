"""Check the certificate in a ktsat answer, trusting nothing else:  python certificate_checker.py answer.json

Exit 0: it holds. 1: it has a fault. 2: not a readable question. 3: the document has no certificate.

checker.py verifies tours, and proofs that a board has none. This file verifies what hangs on a question's
rules: "no tour keeps these clues, this symmetry or these sums", "this tour is the only one", and a hint's "the tour
cannot be finished after this step".

A certificate is a list of cases, and each case names an argument. It may lean on only some of the given
steps, as leaving one out can only add tours. A symmetric tour is kept by one of a few motions of the board,
so either one case holds whatever the motion, or there is a case for each motion.

The general argument is by clauses. This file writes the question as clauses that every tour satisfies. The
certificate then adds lemmas, one by one. A lemma is accepted if denying it contradicts the clauses so far by
unit propagation alone (Goldberg and Novikov, 2003). So every tour satisfies the lemmas too, and once the
clauses contradict each other, there is no tour.

Only `Grid` and `Graph` know what a board looks like. The arguments ask them for squares, neighbours, colours,
motions and lines.
"""

import json
import math
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import combinations, pairwise, permutations, product
from operator import mul, sub
from typing import Any

Square = tuple[int, ...]  # (row, col), or (layer, row, col), or on a graph (its place among the nodes,).
Node = Any  # A square, or HUB.
Motion = tuple[int, ...]  # As in MOTIONS or BOX_MOTIONS.
Lines = dict[Square, list[int]]  # Parallel lines, with how many squares of each colour they have.
Clause = list[int]  # One of these literals is true. Variables count from 1, and -v says that v is false.

HUB = "hub"  # It joins the two ends of an open tour, which makes that a circuit.
KEYS = {"closed", "start", "end", "clues", "symmetry", "goal", "custom_rules", "use", "avoid", "magic"}
KEYS |= {"via", "costs"}
# Whether it transposes, then flips the rows, then flips the columns.
MOTIONS: dict[str, list[Motion]] = {
    "half-turn": [(False, True, True)],
    "quarter-turn": [(True, False, True)],  # A quarter turn one way implies the other.
    "mirror": [(False, False, True), (False, True, False), (True, False, False), (True, True, True)],
}
# Where the image takes its layer, its row and its column from: 1 is the layer, and -3 the column flipped.
BOX_MOTIONS: dict[str, list[Motion]] = {
    "half-turn": [
        *[(1, -2, -3), (-1, 2, -3), (-1, -2, 3)],
        *[(-1, 3, 2), (-1, -3, -2), (3, -2, 1), (-3, -2, -1), (2, 1, -3), (-2, -1, -3)],
    ],
    "quarter-turn": [(1, 3, -2), (3, 2, -1), (2, -1, 3)],
    "mirror": [
        *[(-1, 2, 3), (1, -2, 3), (1, 2, -3)],
        *[(1, 3, 2), (1, -3, -2), (3, 2, 1), (-3, 2, -1), (2, 1, 3), (-2, -1, 3)],
    ],
}
MOST_STEPS_NAMED = 12
MAX_CELLS = 200_000_000
MAX_LEAPS = 8
MAX_LITERALS = 20_000_000  # In the clauses and lemmas of one case.
MAX_PATHS = 3_000_000  # In one complete search.
MAX_WEIGHED = 3_000_000  # Squares times weighings, in one proof about a remainder.


class Fault(Exception):
    """The certificate does not hold."""


class BadInput(Exception):
    """There is no question to hold it against, or it is past a limit."""


def need(condition: object, message: str, error: type[Exception] = Fault) -> None:
    if not condition:
        raise error(message)


def is_list_of(value: Any, kind: type, length: int | None = None) -> bool:
    return type(value) is list and length in (None, len(value)) and all(type(each) is kind for each in value)


# The board


class Grid:
    """Squares in rows and columns, and the leaps between them. A box has layers too, and no seams."""

    keys = KEYS | {"rows", "layers", "leaps", "wrap"}

    def __init__(self, problem: dict[str, Any]) -> None:
        rows, layers, self.wrap = problem.get("rows", ""), problem.get("layers", 1), problem.get("wrap")
        need(is_list_of(rows, str) and rows, "rows must be text", BadInput)
        need(type(layers) is int and layers > 0 and len(rows) % layers == 0, "layers must be alike", BadInput)
        self.height, self.width = len(rows) // layers, len(rows[0])
        need(len(rows) * self.width <= MAX_CELLS, f"past the limit of {MAX_CELLS:,} cells", BadInput)
        are_alike = all(len(row) == self.width and set(row) <= {"#", "."} for row in rows)
        need(are_alike, "rows must be alike, of # and .", BadInput)
        need(self.wrap in (None, "cylinder", "torus", "mobius", "klein"), "unknown wrap", BadInput)
        self.joins_rows, self.twists = self.wrap in ("torus", "klein"), self.wrap in ("mobius", "klein")
        self.sides, self.motions = [self.height, self.width], MOTIONS
        if "layers" in problem:
            need(self.wrap is None, "a box has no wrap", BadInput)
            self.sides, self.motions = [layers, *self.sides], BOX_MOTIONS
        self.rows: dict[Square, str] = dict(zip(product(*map(range, self.sides[:-1])), rows, strict=True))
        self.size = sum(row.count("#") for row in rows)
        self.light = sum(marks[sum(row) % 2 :: 2].count("#") for row, marks in self.rows.items())
        self.read_leaps(problem.get("leaps", ""))
        shape = "box" if "layers" in problem else self.wrap or "board"
        self.words = f"squares of the {'x'.join(map(str, self.sides))} {shape} with leaps {problem['leaps']}"

    def read_leaps(self, leaps: Any) -> None:
        is_piece = type(leaps) is list and 0 < len(leaps) <= MAX_LEAPS
        need(is_piece, f"a piece is 1 to {MAX_LEAPS} leaps", BadInput)
        need(all(is_list_of(leap, int, 2) for leap in leaps), "a leap is 2 integers", BadInput)
        self.shifts: set[Square] = set()
        for a, b in leaps:
            for leap in ((a, b), (a, -b), (-a, b), (-a, -b)):
                self.shifts.update(permutations((*leap, 0)[: len(self.sides)]))

    def read(self, value: Any) -> Square | None:
        return tuple(value) if is_list_of(value, int, len(self.sides)) and self.has(tuple(value)) else None

    def written(self, square: Square) -> list[Any]:
        return list(square)

    def has(self, place: Square) -> bool:
        marks, col = self.rows.get(place[:-1], ""), place[-1]
        return 0 <= col < len(marks) and marks[col] == "#"

    def squares(self) -> Iterator[Square]:
        for row, marks in self.rows.items():
            yield from ((*row, col) for col, mark in enumerate(marks) if mark == "#")

    def neighbours(self, square: Square) -> list[Square]:
        places: list[Square]
        if len(square) == 3:
            layer, row, col = square
            places = [(layer + deeper, row + down, col + right) for deeper, down, right in self.shifts]
        else:
            row, col = square
            places = [self.across_the_seams(row + down, col + right) for down, right in self.shifts]
        return sorted(set(filter(self.has, places)) - {square})

    def across_the_seams(self, row: int, col: int) -> Square:
        if not self.wrap:
            return row, col
        crossings, col = divmod(col, self.width)
        if self.twists and crossings % 2 == 1:
            row = self.height - 1 - row
        return (row % self.height if self.joins_rows else row), col

    def moves_among(self, pairs: Iterable[tuple[Square, Square]]) -> list[tuple[Square, Square]]:
        """Those that are moves. On a wrapped board most are ruled out by their columns, which no seam flips."""
        if not self.wrap:
            return [(a, b) for a, b in pairs if tuple(map(sub, b, a)) in self.shifts and a != b]
        rights = {right % self.width for _, right in self.shifts}
        return [(a, b) for a, b in pairs if (b[1] - a[1]) % self.width in rights and b in self.neighbours(a)]

    def colour(self, square: Square) -> int:
        return sum(square) % 2

    def plainly_changes_colour(self) -> bool:
        """Every leap changes colour, and no seam does. A twist takes row r to row height - 1 - r."""
        seams = [self.height] if self.joins_rows else []
        if self.wrap:
            seams.append(self.width + self.height - 1 if self.twists else self.width)
        return all(seam % 2 == 0 for seam in seams) and all(sum(shift) % 2 == 1 for shift in self.shifts)

    def image_under(self, motion: Motion) -> dict[Node, Node] | None:
        """Where the motion takes each square, if it keeps the board. Empty margins count only at a seam."""
        if self.motions is MOTIONS:
            transposes, flips_rows, flips_cols = motion
            if transposes and self.wrap not in (None, "torus"):
                return None
            row, col = (2, 1) if transposes else (1, 2)
            motion = (-row if flips_rows else row, -col if flips_cols else col)
        squares = list(self.squares())
        places = list(zip(*squares, strict=True))
        spans = [range(min(along), max(along) + 1) for along in places]
        if self.joins_rows or self.twists:
            spans[0] = range(self.height)
        if self.wrap:
            spans[1] = range(self.width)
        moved = []
        for span, source in zip(spans, motion, strict=True):
            old_span, new_span = spans[abs(source) - 1], span if source > 0 else span[::-1]
            if len(old_span) != len(new_span):
                return None
            moved.append([new_span[place - old_span.start] for place in places[abs(source) - 1]])
        image: dict[Node, Node] = dict(zip(squares, zip(*moved, strict=True), strict=True))
        return image if all(map(image.__contains__, image.values())) else None

    def lines(self) -> list[Lines]:
        """For each axis, the lines along it that have squares. They are named as by `line_of`."""
        text, families = "".join(self.rows.values()), []
        strides = [math.prod(self.sides[axis + 1 :]) for axis in range(len(self.sides))]
        for axis, (side, stride) in enumerate(zip(self.sides, strides, strict=True)):
            lines = {}
            for line in product(*map(range, line_of(tuple(self.sides), axis))):
                first = sum(map(mul, line, line_of(tuple(strides), axis)))
                marks = text[first : first + side * stride : stride]
                if "#" in marks:
                    lines[line] = [marks[(sum(line) + wanted) % 2 :: 2].count("#") for wanted in (0, 1)]
            families.append(lines)
        return families


def line_of(square: Square, axis: int) -> Square:
    """The line through it along this axis, named by the other coordinates."""
    return square[:axis] + square[axis + 1 :]


class Graph:
    """Listed nodes and edges. Inside a certificate a node is [name], so that none is taken for the hub."""

    keys = KEYS | {"nodes", "edges"}

    def __init__(self, problem: dict[str, Any]) -> None:
        need(
            not problem.get("symmetry") and not problem.get("magic"),
            "a graph has no motions or lines",
            BadInput,
        )
        self.names, edges = problem["nodes"], problem.get("edges", "")
        are_names = type(self.names) is list and set(map(type, self.names)) <= {int, str, list}
        need(are_names, "a node is an integer, a text or a list", BadInput)
        self.nodes = {repr(name): (place,) for place, name in enumerate(self.names)}  # True is not 1.
        self.size = len(self.names)
        need(len(self.nodes) == self.size, "two nodes have one name", BadInput)
        need(is_list_of(edges, list), "edges must be a list of pairs", BadInput)
        self.beside: dict[Square, set[Square]] = {node: set() for node in self.nodes.values()}
        for edge in edges:
            need(len(edge) == 2 and set(map(repr, edge)) <= self.nodes.keys(), "an edge is 2 nodes", BadInput)
            a, b = (self.nodes[repr(name)] for name in edge)
            self.beside[a].add(b)
            self.beside[b].add(a)
        self.colours: dict[Square, int] = {}  # Any will do: an argument by colours first tests every edge.
        for piece in pieces(self.neighbours, self.squares(), set()):
            for node in piece:
                colour = self.colours.setdefault(node, 0)
                self.colours |= dict.fromkeys(self.beside[node].difference(self.colours), 1 - colour)
        self.light = self.size - sum(self.colours.values())
        self.words = (
            f"nodes of a graph with {sum(len(self.neighbours(node)) for node in self.beside) // 2} edges"
        )

    def read(self, value: Any) -> Square | None:
        return self.nodes.get(repr(value[0])) if type(value) is list and len(value) == 1 else None

    def written(self, square: Square) -> list[Any]:
        return [self.names[square[0]]]

    def squares(self) -> list[Square]:
        return list(self.beside)

    def neighbours(self, square: Square) -> list[Square]:
        return sorted(self.beside[square] - {square})

    def colour(self, square: Square) -> int:
        return self.colours[square]

    def plainly_changes_colour(self) -> bool:
        return False


# The question


class Question:
    """The board and its rules. `given` holds (step, square), for the ends and the clues alike."""

    def __init__(self, problem: Any) -> None:
        need(type(problem) is dict, "the problem is missing", BadInput)
        self.board = Graph(problem) if "nodes" in problem else Grid(problem)
        need(set(problem) <= self.board.keys, "the problem has unknown keys", BadInput)
        self.size = self.board.size
        need(self.size, "the board has no squares", BadInput)
        self.noun = "node" if "nodes" in problem else "square"
        self.may_miss_squares = problem.get("goal") in ("longest", "longest-uncrossed")
        self.closed, self.magic = problem.get("closed"), problem.get("magic", False)
        need(is_list_of([self.closed, self.magic], bool), "closed and magic are true or false", BadInput)
        self.symmetry = problem.get("symmetry")
        need(self.symmetry in (None, *MOTIONS), "unknown symmetry", BadInput)
        self.motions = self.grid.motions[self.symmetry] if self.symmetry else []
        self.use = self.read_moves(problem.get("use", []))
        self.avoid = self.read_moves(problem.get("avoid", []))
        need(type(problem.get("via", [])) is list, "via must be a list", BadInput)
        self.via = [self.named(name, BadInput) for name in problem.get("via", [])]
        need(len(set(self.via)) == len(self.via), "via lists a square twice", BadInput)
        self.read_given_steps(problem)

    @property
    def grid(self) -> Grid:
        """The board of a question with symmetry or magic sums, which a graph refuses."""
        assert isinstance(self.board, Grid)
        return self.board

    def read_moves(self, moves: Any) -> list[tuple[Square, Square]]:
        need(
            is_list_of(moves, list) and all(len(move) == 2 for move in moves), "a move is 2 squares", BadInput
        )
        pairs = [(self.named(a, BadInput), self.named(b, BadInput)) for a, b in moves]
        need(all(b in self.neighbours(a) for a, b in pairs), "a move to use or avoid is no move", BadInput)
        return pairs

    def read_given_steps(self, problem: dict[str, Any]) -> None:
        clues = problem.get("clues", [])
        are_clues = is_list_of(clues, list) and all(is_list_of(clue[:1], int, 1) for clue in clues)
        need(are_clues, f"a clue is a step and its {self.noun}", BadInput)
        given = {(clue[0], self.square(clue[1:], BadInput)) for clue in clues}
        need(all(1 <= step <= self.size for step, _ in given), "a clue names no step of the board", BadInput)
        for step, key in ((1, "start"), (self.size, "end")):
            if problem.get(key) is not None:
                given.add((step, self.named(problem[key], BadInput)))
        self.given = sorted(given)
        self.has_clues = any(clue[0] > 1 for clue in clues)  # One for step 1 is only the start.

    def __str__(self) -> str:
        rules = [f"step {step} on {json.dumps(self.board.written(square))}" for step, square in self.given]
        if len(rules) > MOST_STEPS_NAMED:
            rules[MOST_STEPS_NAMED:] = [f"{len(rules) - MOST_STEPS_NAMED} more given steps"]
        rules += [f"{self.symmetry} symmetry"] if self.symmetry else []
        rules += [f"{len(self.via)} {self.noun}s in order"] if self.via else []
        rules += ["magic sums"] if self.magic else []
        rules += [f"{len(self.use)} moves to use"] if self.use else []
        rules += [f"{len(self.avoid)} moves to avoid"] if self.avoid else []
        text = f"{'closed' if self.closed else 'open'} tour of {self.size} {self.board.words}"
        return f"{text} that has {', '.join(rules)}" if rules else text

    def pulse(self) -> None:
        """Called all through a long check, so that a program which imports this file can show progress."""

    def square(self, value: Any, error: type[Exception] = Fault) -> Square:
        """From its coordinates, as a certificate writes them."""
        square = self.board.read(value)
        if square is None:
            raise error(f"{ascii(value)[:40]} is not a {self.noun}")
        return square

    def named(self, name: Any, error: type[Exception] = Fault) -> Square:
        """From its name, as the rest of a document writes it."""
        return self.square([name] if isinstance(self.board, Graph) else name, error)

    def squares(self) -> list[Square]:
        return list(self.board.squares())

    def neighbours(self, square: Square) -> list[Square]:
        self.pulse()
        return self.board.neighbours(square)

    def step_beside(self, step: int, way: int) -> int:
        """The next step if `way` is 1, and the one before if it is -1. A closed tour goes round."""
        if self.closed:
            return (step + way - 1) % self.size + 1
        return step + way

    def changes_colour(self) -> bool:
        """Whether every move joins the two colours."""
        colour = self.board.colour
        return self.board.plainly_changes_colour() or all(
            colour(square) != colour(other)
            for square in self.board.squares()
            for other in self.neighbours(square)
        )


class Case:
    """One case: the tours that meet `given`, are kept by `image` if there is one, and are not `known`."""

    def __init__(
        self, question: Question, given: list[tuple[int, Square]], known: list[Square] | None
    ) -> None:
        self.question, self.given, self.known = question, given, known
        self.image: dict[Node, Node] | None = None
        self.most_literals = MAX_LITERALS

    def moves_of(self, tour: list[Square]) -> set[frozenset[Node]]:
        circuit = [*tour, tour[0]] if self.question.closed else [HUB, *tour, HUB]
        return set(map(frozenset, pairwise(circuit)))

    def allows(self, tour: list[Square]) -> bool:
        """Whether a path over all the squares keeps every rule."""
        question, moves = self.question, self.moves_of(tour)
        if question.closed and (len(tour) < 3 or tour[0] not in question.neighbours(tour[-1])):
            return False
        if any(tour[step - 1] != square for step, square in self.given):
            return False
        if question.via and [square for square in tour if square in question.via] != question.via:
            return False
        if not moves >= set(map(frozenset, question.use)) or moves & set(map(frozenset, question.avoid)):
            return False
        if self.image and self.moves_of([self.image[square] for square in tour]) != moves:
            return False
        return not question.magic or all(has_one_sum(tour, axis) for axis in range(len(tour[0])))

    def is_known(self, tour: list[Square]) -> bool:
        """Under clues, each numbering is a tour of its own. Otherwise a tour is its moves."""
        if self.known is None or self.question.has_clues:
            return tour == self.known
        return self.moves_of(tour) == self.moves_of(self.known)

    def has_another_numbering(self, tour: list[Square]) -> bool:
        """Under magic sums that is another tour, though the arguments know a tour without clues by its moves."""
        firsts = range(len(tour)) if self.question.closed else [0]
        for way, first in product((tour, tour[::-1]), firsts):
            self.question.pulse()
            if all(way[(first + step - 1) % len(way)] == square for step, square in self.given):
                numbering = way[first:] + way[:first]
                if numbering != tour and self.allows(numbering):
                    return True
        return False


def has_one_sum(tour: list[Square], axis: int) -> bool:
    sums: Counter[Square] = Counter()
    for step, square in enumerate(tour, 1):
        sums[line_of(square, axis)] += step
    return len(set(sums.values())) == 1


# The short arguments. Each says whether it rules out the case.


def by_repeats(case: Case, _: dict[str, Any]) -> bool:
    """One step is given two squares, or one square two steps."""
    steps, squares = {step for step, _ in case.given}, {square for _, square in case.given}
    return min(len(steps), len(squares)) < len(case.given)


def by_moves(case: Case, _: dict[str, Any]) -> bool:
    """Given steps in a row make a move to avoid, or with the moves to use give a square more than two."""
    question = case.question
    square_of: dict[int, Node] = dict(case.given)
    if question.closed and 1 in square_of:
        square_of[question.size + 1] = square_of[1]
    elif not question.closed:
        square_of |= {0: HUB, question.size + 1: HUB}
    made = {frozenset((square_of[step], square_of[step + 1])) for step in square_of if step + 1 in square_of}
    moves_at = Counter(node for move in made | set(map(frozenset, question.use)) for node in move)
    return not made.isdisjoint(map(frozenset, question.avoid)) or max(moves_at.values(), default=0) > 2


def by_colours(case: Case, _: dict[str, Any]) -> bool:
    """Colours take turns, so all odd steps have one colour: the commoner, if there is one."""
    question, light = case.question, case.question.board.light
    colours_of_step_1 = {(question.board.colour(square) + step - 1) % 2 for step, square in case.given}
    if 2 * light != question.size:
        colours_of_step_1.add(0 if 2 * light > question.size else 1)
    return len(colours_of_step_1) > 1 and question.changes_colour()


def by_distance(case: Case, _: dict[str, Any]) -> bool:
    """Two given steps in a row are more moves apart than steps, going round the other given squares."""
    question, given = case.question, list(case.given)
    taken = {square for _, square in given}
    if question.closed and len(given) > 1:
        given.append((given[0][0] + question.size, given[0][1]))
    shortest_first = sorted(pairwise(given), key=lambda pair: pair[1][0] - pair[0][0])
    for (step, here), (later_step, there) in shortest_first:
        seen, layer = taken - {there}, {here}
        for _step in range(step, later_step):
            if there in layer or not layer:
                break
            layer = {other for square in layer for other in question.neighbours(square)} - seen
            seen |= layer
        if there not in layer:
            return True
    return False


def by_dead_ends(case: Case, argument: dict[str, Any]) -> bool:
    """A square that is not given has no move left; or more have just one than the tour has free ends."""
    question, square_of = case.question, dict(case.given)
    need(type(argument.get("squares")) is list and question.size > 1, "dead ends need their squares")
    squares = {question.square(square) for square in argument["squares"]} - set(square_of.values())
    settled = {0, *square_of, question.size + 1}
    shut = {  # The tour's moves at these are known, and lead to other given squares.
        square
        for step, square in case.given
        if question.step_beside(step, 1) in settled and question.step_beside(step, -1) in settled
    }
    moves_left = [len(set(question.neighbours(square)) - shut) for square in squares]
    free_ends = 0 if question.closed else len({1, question.size} - settled)
    return 0 in moves_left or moves_left.count(1) > free_ends


def by_crowding(case: Case, argument: dict[str, Any]) -> bool:
    """The steps of a crowd have fewer squares between them than they are many."""
    formula = Formula(Case(case.question, case.given, None), {})
    places = formula.places(formula.steps_in(argument.get("stretches")))
    crowd = formula.steps_in(argument.get("crowd"))
    need(set(crowd) <= set(places), "a crowd must lie within its stretches")
    return len({square for step in crowd for square in places[step]}) < len(crowd)


def by_tight_cut(case: Case, argument: dict[str, Any]) -> bool:
    """Without these squares there are as many pieces as the tour has stretches. So it visits each piece in one go."""
    question = case.question
    need(type(argument.get("squares")) is list and argument["squares"], "a cut needs its squares")
    cut = {question.square(square) for square in argument["squares"]}
    parts = pieces(question.neighbours, [square for square in question.squares() if square not in cut], cut)
    if len(parts) < len(cut) + (0 if question.closed else 1):
        return False
    for part in map(set, parts):
        question.pulse()
        steps = [(step, square in part) for step, square in case.given]
        if not fits_in_one_go(steps, len(part), question.size, bool(question.closed)):
            return True
    return False


def fits_in_one_go(steps: list[tuple[int, bool]], length: int, size: int, closed: bool) -> bool:
    """Whether some run of this length takes in just those of the steps that are marked true."""
    inside = [step for step, is_inside in steps if is_inside]
    if not inside:
        return True
    firsts = [
        first
        for first in range(inside[0] - length + 1, inside[0] + 1)
        if closed or 1 <= first <= size - length + 1
    ]
    return any(
        all(((step - first) % size < length) == is_inside for step, is_inside in steps) for first in firsts
    )


def by_no_way(case: Case, _: dict[str, Any]) -> bool:
    """Not even a path that misses squares will do: nothing joins the given squares, or no loop passes them."""
    question, given = case.question, sorted({square for _, square in case.given})
    if not given:  # Each piece of a graph without loops has one move fewer than it has squares.
        squares = question.squares()
        moves = sum(len(question.neighbours(square)) for square in squares) // 2
        return bool(question.closed) and moves == question.size - len(
            pieces(question.neighbours, squares, set())
        )
    if len(pieces(question.neighbours, given, set())) > 1:
        return True
    # A loop leaves its first square and comes back by two neighbours, which the rest of it joins.
    first = case.given[0][1]
    beside = question.neighbours(first)
    return bool(question.closed) and len(pieces(question.neighbours, beside, {first})) == len(beside)


def pieces(
    neighbours: Callable[[Square], list[Square]], squares: list[Square], removed: set[Square]
) -> list[list[Square]]:
    """The connected pieces of the board that hold these squares, once some others are removed."""
    seen, found = set(removed), []
    for first in squares:
        if first in seen:
            continue
        seen.add(first)
        piece = [first]
        for square in piece:
            fresh = set(neighbours(square)) - seen
            seen |= fresh
            piece += fresh
        found.append(piece)
    return found


def by_parity(case: Case, _: dict[str, Any]) -> bool:
    """A motion that keeps a circuit either slides it along itself or reflects it, and neither can be."""
    need(case.image, "an argument by parity needs a motion")
    question, image = case.question, case.image or {}
    fixed = [square for square, moved in image.items() if moved == square]
    if len(fixed) == question.size:
        return False
    period = 4 if question.symmetry == "quarter-turn" else 2
    fixed_nodes = len(fixed) if question.closed else len(fixed) + 1  # The hub never moves.

    # A slide moves every node on by the same odd multiple of size / period steps.
    may_slide = fixed_nodes == 0 and question.size % period == 0
    if may_slide and question.changes_colour():
        slide, colour = question.size // period, question.board.colour
        may_slide = all(colour(moved) == (colour(square) + slide) % 2 for square, moved in image.items())

    # A reflection undoes itself, and fixes exactly two things: nodes, or moves whose ends it swaps.
    may_reflect = period == 2 and fixed_nodes <= 2
    if may_reflect:
        may_reflect = fixed_nodes + len(question.grid.moves_among(image.items())) // 2 >= 2
    if not question.closed:  # It fixes the hub, and so turns the numbering round.
        step_of = {square: step for step, square in case.given}
        square_of = dict(case.given)
        for step, square in case.given:
            opposite = question.size + 1 - step
            if step_of.get(image[square], opposite) != opposite:
                may_reflect = False
            if square_of.get(opposite, image[square]) != image[square]:
                may_reflect = False
    return not may_slide and not may_reflect


def by_sums(case: Case, _: dict[str, Any]) -> bool:
    """The lines along some axis cannot share out the steps evenly."""
    question = case.question
    need(question.magic, "an argument by sums needs a magic question")
    total = question.size * (question.size + 1) // 2
    families = question.grid.lines()
    if any(total % len(lines) != 0 for lines in families):
        return True
    # A line of one square has that step as its sum, and no two steps are equal.
    if any(list(map(sum, lines.values())).count(1) > 1 for lines in families):
        return True
    if not question.changes_colour():
        return False
    # The odd steps have one colour, which tells whether each line's sum is odd.
    parities_fit = any(
        all(
            counts[odd_colour] % 2 == (total // len(lines)) % 2
            for lines in families
            for counts in lines.values()
        )
        for odd_colour in (0, 1)
    )
    # Take a full rectangle with even sides. Its even rows hold half the total, and so do its even columns. So
    # the even steps fall into two sets of equal sum, and each of these sums is even.
    is_rectangle = len(families) == 2 and question.size == math.prod(map(len, families))
    are_even = all(sum(1 for line in lines if line[0] % 2 == 0) * 2 == len(lines) for lines in families)
    even_steps = (question.size // 2) * (question.size // 2 + 1)
    return not parities_fit or (is_rectangle and are_even and even_steps % 4 != 0)


def sums_are_out_of_reach(path: list[Square], families: list[Lines], size: int) -> bool:
    """Whether some line gets too much even from the lowest steps that are left, or too little from the highest."""
    for axis, lines in enumerate(families):
        sums = dict.fromkeys(lines, 0)
        empty = {line: sum(colours) for line, colours in lines.items()}
        for step, square in enumerate(path, 1):
            line = line_of(square, axis)
            sums[line] += step
            empty[line] -= 1
        share = size * (size + 1) // 2 // len(sums)
        for line, count in empty.items():
            spread = count * (count - 1) // 2
            if not count * (len(path) + 1) + spread <= share - sums[line] <= count * size - spread:
                return True
    return False


def by_search(case: Case, _: dict[str, Any]) -> bool:
    """The board is so small that every path can be tried."""
    question, given = case.question, dict(case.given)
    need(question.size <= 100, "past the limit of 100 squares for a complete search", BadInput)
    beside = {square: question.neighbours(square) for square in question.squares()}
    families = question.grid.lines() if question.magic else []
    paths = [[square] for square in beside]
    for _path in range(MAX_PATHS):
        if not paths:
            return True
        question.pulse()
        path = paths.pop()
        if given.get(len(path), path[-1]) != path[-1]:
            continue
        if sums_are_out_of_reach(path, families, question.size):
            continue
        if len(path) == question.size and case.allows(path) and not case.is_known(path):
            return False
        paths += [[*path, square] for square in beside[path[-1]] if square not in path]
    raise BadInput(f"past the limit of {MAX_PATHS:,} paths in a complete search")


# What is left of a tour in progress. checker.py says what a weighing is, and why it is sound.


def walked(given: list[tuple[int, Square]]) -> list[Square]:
    """The given steps that run on from step 1."""
    square_of = dict(given)
    path: list[Square] = []
    while len(path) + 1 in square_of:
        path.append(square_of[len(path) + 1])
    return path


class Remainder:
    """The rest of the tour is an open one, from the last square that was walked. If closed, it ends on the first."""

    def __init__(self, case: Case) -> None:
        question, path = case.question, walked(case.given)
        need(max(len(path), 1) < question.size, "a remainder needs a tour that is not finished")
        self.question = question
        if question.closed:
            need(len(path) >= 2, "the remainder of a closed tour needs its first move")
            self.squares = set(question.squares()) - set(path[1:-1])
            self.ends = [path[-1], path[0]]
        else:
            self.squares = set(question.squares()) - set(path[:-1])
            self.ends = path[-1:] + [square for step, square in case.given if step == question.size]

    def node(self, value: Any) -> Node:
        node = HUB if value == HUB else self.question.square(value)
        need(node == HUB or node in self.squares, "a square was walked already")
        return node

    def weights(self, weighing: dict[str, Any]) -> dict[Node, int]:
        need(set(weighing) <= {"even", "odd", "squares", HUB, "regions"}, "a weighing has an unknown key")
        bases = [weighing.get(key, 0) for key in ("even", "odd", HUB)]
        extras = weighing.get("squares", [])
        need(is_list_of(bases, int) and type(extras) is list, "weights must be integers")
        weights: dict[Node, int] = {
            square: bases[self.question.board.colour(square)] for square in self.squares
        }
        weights[HUB] = bases[2]
        for entry in extras:
            need(type(entry) is list and is_list_of(entry[-1:], int, 1), "a square's weight is an integer")
            weights[self.node(entry[:-1])] += entry[-1]
        need(len({self.node(entry[:-1]) for entry in extras}) == len(extras), "a square is weighed twice")
        return weights

    def split(self, step: dict[str, Any]) -> frozenset[Node]:
        need(
            len(step) == 1 and type(step["split"]) is list and len(step["split"]) == 2,
            "a split names two nodes",
        )
        a, b = map(self.node, step["split"])
        need(a != b and (HUB in (a, b) or b in self.question.neighbours(a)), "a split is on no move")
        return frozenset((a, b))

    def is_outweighed(self, weighing: dict[str, Any], decided: dict[frozenset[Node], bool]) -> bool:
        """Whether the moves that are available are worth less than those of any circuit."""
        weights, regions = self.weights(weighing), weighing.get("regions", [])
        need(is_list_of(regions, dict), "regions must be a list")
        regions_at: dict[Node, set[int]] = defaultdict(set)
        for number, region in enumerate(regions):
            need(set(region) <= {"weight", "squares"}, "a region has an unknown key")
            need(
                type(region.get("weight")) is int and region["weight"] > 0, "a region needs a weight above 0"
            )
            need(is_list_of(region.get("squares"), list) and region["squares"], "a region needs squares")
            for square in region["squares"]:
                need(number not in regions_at[self.node(square)], "a region lists a square twice")
                regions_at[self.node(square)].add(number)
        available = 0
        for a in self.squares:
            onward = [b for b in self.question.neighbours(a) if b > a and b in self.squares]
            for b in (*onward, HUB):
                crossed = regions_at[a] ^ regions_at[b]
                worth = weights[a] + weights[b] + sum(regions[number]["weight"] for number in crossed)
                if decided.get(frozenset((a, b)), worth > 0):
                    available += worth
        required = 2 * sum(weights.values()) + 2 * sum(region["weight"] for region in regions)
        return bool(available < required)


def by_remainder(case: Case, argument: dict[str, Any]) -> bool:
    """Weighings and splits show that the squares which are left have no tour."""
    proof = argument.get("proof")
    need(type(proof) is list and is_list_of(proof, dict), "a remainder needs its proof")
    weighed = case.question.size * len([step for step in argument["proof"] if "split" not in step])
    need(weighed <= MAX_WEIGHED, f"past the limit of {MAX_WEIGHED:,} squares weighed", BadInput)
    remainder = Remainder(case)
    decided = {frozenset((end, HUB)): True for end in remainder.ends}
    behind = set(map(frozenset, pairwise(walked(case.given))))
    decided |= dict.fromkeys(set(map(frozenset, case.question.use)) - behind, True)
    decided |= dict.fromkeys(map(frozenset, case.question.avoid), False)
    splits: list[frozenset[Node]] = []  # Those that lead to the case in hand: first used, and then unused.
    for number, step in enumerate(argument["proof"], 1):
        if "split" in step:
            move = remainder.split(step)
            need(move not in decided, f"step {number} splits on a move that is already decided")
            splits.append(move)
            decided[move] = True
            continue
        need(remainder.is_outweighed(step, decided), f"step {number} of the proof proves nothing")
        while splits and not decided[splits[-1]]:
            del decided[splits.pop()]
        if not splits:
            need(number == len(argument["proof"]), f"steps are left over after step {number}")
            return True
        decided[splits[-1]] = False
    return False


# The question as clauses. Variables are numbered in the order in which this file makes them.


class Formula:
    def __init__(self, case: Case, argument: dict[str, Any]) -> None:
        self.case, self.question = case, case.question
        self.clauses: list[Clause] = []
        self.variables = self.literals = 0
        self.at: dict[int, dict[Square, int]] = {}  # at[step][square]: the tour is there at that step.
        self.uses: dict[frozenset[Node], int] = {}  # The tour makes that move.
        self.add_steps(self.steps_in(argument.get("stretches", [])))
        if len(self.at) == self.question.size:
            self.keep_the_order_by_steps()
        if argument.get("moves"):
            self.add_moves()
            self.keep_the_order_by_legs()
            self.tie_moves_to_steps()
        if case.known is not None:
            self.forbid(case.known)

    def variable(self) -> int:
        self.variables += 1
        return self.variables

    def add(self, *literals: int) -> None:
        self.spend(len(literals))
        self.clauses.append(list(literals))

    def spend(self, literals: int) -> None:
        self.literals += literals
        if self.literals > self.case.most_literals:
            raise BadInput(f"past the limit of {self.case.most_literals:,} literals")

    def at_most(self, most: int, literals: list[int]) -> None:
        if len(literals) <= 8:
            for too_many in combinations(literals, most + 1):
                self.add(*(-literal for literal in too_many))
            return
        # Count along the list (Sinz, 2005): counts[i] is true once more than i of the literals are.
        counts = [self.variable() for _ in range(most)]
        for literal in literals:
            before, counts = counts, [self.variable() for _ in range(most)]
            self.add(-literal, -before[-1])
            self.add(-literal, counts[0])
            for index in range(most):
                self.add(-before[index], counts[index])
                if index > 0:
                    self.add(-literal, -before[index - 1], counts[index])

    def at_least_two(self, literals: list[int]) -> None:
        self.add(*literals)
        for literal in literals:
            self.add(*(other for other in literals if other != literal))

    def steps_in(self, stretches: Any) -> list[int]:
        """The steps that get variables, from pairs of a first and a last."""
        need(
            type(stretches) is list and all(is_list_of(each, int, 2) for each in stretches),
            "a stretch is 2 steps",
        )
        steps: set[int] = set()
        for first, last in stretches:
            need(1 <= first <= last <= self.question.size, "a stretch must lie within the tour")
            self.spend(last - first)
            steps.update(range(first, last + 1))
        return sorted(steps)

    def places(self, steps: list[int]) -> dict[int, set[Square]]:
        """Where each step can be: on a chain of free squares from the given steps before and after it."""
        given = dict(self.case.given)
        taken, wanted = set(given.values()), set(steps)
        places = {step: {given[step]} for step in steps if step in given}
        for first in list(places):
            for way in (1, -1):
                layer, step = {given[first]}, self.question.step_beside(first, way)
                while step in wanted and step not in given:
                    layer = {other for square in layer for other in self.question.neighbours(square)} - taken
                    layer &= places.get(step, layer)
                    self.spend(len(layer))
                    places[step], step = layer, self.question.step_beside(step, way)
        for step in wanted - places.keys():
            self.spend(self.question.size)
            places[step] = set(self.question.squares()) - taken
        return places

    def add_steps(self, steps: list[int]) -> None:
        places = self.places(steps)
        self.at = {step: {square: self.variable() for square in sorted(places[step])} for step in steps}
        visits: dict[Square, list[int]] = defaultdict(list)
        for step, here in self.at.items():
            self.add(*here.values())
            self.at_most(1, list(here.values()))
            beside = [
                self.at[other]
                for other in (self.question.step_beside(step, 1), self.question.step_beside(step, -1))
                if other in self.at
            ]
            for square, literal in here.items():
                visits[square].append(literal)
                neighbours = self.question.neighbours(square)
                for there in beside:
                    self.add(-literal, *(there[other] for other in neighbours if other in there))
        for literals in visits.values():
            self.at_most(1, literals)
        if len(steps) == self.question.size:
            for square in self.question.squares():
                self.add(*visits[square])

    def add_moves(self) -> None:
        question = self.question
        need(question.size > 1, "a single square has no moves")
        self.spend(question.size)
        beside: dict[Node, list[Node]] = {
            square: list(question.neighbours(square)) for square in question.squares()
        }
        if not question.closed:
            beside = {square: [*others, HUB] for square, others in beside.items()} | {HUB: list(beside)}
        for node, others in beside.items():
            for other in others:
                if frozenset((node, other)) not in self.uses:
                    self.uses[frozenset((node, other))] = self.variable()
        for node, others in beside.items():
            self.at_least_two([self.move(node, other) for other in others])
            self.at_most(2, [self.move(node, other) for other in others])
        for a, b in question.use:
            self.add(self.move(a, b))
        for a, b in question.avoid:
            self.add(-self.move(a, b))
        self.join_given_steps()
        if self.case.image:
            image = self.case.image | {HUB: HUB}
            for (a, b), literal in self.uses.items():
                self.add(-literal, self.move(image[a], image[b]))

    def move(self, a: Node, b: Node) -> int:
        return self.uses[frozenset((a, b))]

    def join_given_steps(self) -> None:
        """Two given steps in a row make a move, and so does an end with the hub."""
        nodes: dict[int, Node] = {0: HUB, **dict(self.case.given), self.question.size + 1: HUB}
        for step, square in self.case.given:
            for other in (self.question.step_beside(step, 1), self.question.step_beside(step, -1)):
                if other in nodes and frozenset((square, nodes[other])) in self.uses:
                    self.add(self.move(square, nodes[other]))

    def keep_the_order_by_steps(self) -> None:
        """If a square is at some step, the one that it must follow is at an earlier one."""
        for earlier, later in pairwise(self.question.via):
            so_far: list[int] = []
            for here in self.at.values():
                if later in here:
                    self.add(-here[later], *so_far)
                if earlier in here:
                    so_far.append(here[earlier])

    def stops(self) -> list[Node]:
        """Nodes that the circuit passes in this order, one way round or the other."""
        question, given = self.question, dict(self.case.given)
        stops: list[Node] = list(question.via)
        if 1 in given and given[1] != stops[0]:
            stops.insert(0, given[1])
        if question.size in given and given[question.size] != stops[-1]:
            stops.append(given[question.size])
        return stops if question.closed else [HUB, *stops]

    def keep_the_order_by_legs(self) -> None:
        """Leg i runs from stop i to the next. Any other square lies on one leg, and its moves stay on that."""
        stops = self.stops() if self.question.via else []
        if len(set(stops)) < len(stops):  # An end is to be passed on the way.
            self.add()
        if len(set(stops)) < 3:
            return
        count, number = len(stops), {stop: index for index, stop in enumerate(stops)}
        self.spend(count * self.question.size)
        free = [square for square in self.question.squares() if square not in number]
        on_leg = {square: [self.variable() for _ in stops] for square in free}
        for square, legs in on_leg.items():
            self.add(*legs)
            self.at_most(1, legs)
            for other in self.beside(square):
                used = self.move(square, other)
                if other in number:
                    self.add(-used, legs[number[other] - 1], legs[number[other]])
                    continue
                for leg, same_leg in zip(legs, on_leg[other], strict=True):
                    self.add(-used, -leg, same_leg)
        for index, stop in enumerate(stops):
            beside = self.beside(stop) if stop != HUB else []
            for other in beside:
                if other in number and (number[other] - index) % count not in (1, count - 1):
                    self.add(-self.move(stop, other))
            # Its two moves lie on different legs.
            for a, b in combinations([other for other in beside if other in on_leg], 2):
                for leg in (index - 1, index):
                    self.add(-self.move(stop, a), -self.move(stop, b), -on_leg[a][leg], -on_leg[b][leg])

    def beside(self, square: Square) -> list[Node]:
        return [*self.question.neighbours(square), *([] if self.question.closed else [HUB])]

    def tie_moves_to_steps(self) -> None:
        for step, here in self.at.items():
            following = self.at.get(self.question.step_beside(step, 1), {})
            for square, literal in here.items():
                if not self.question.closed and step in (1, self.question.size):
                    self.add(-literal, self.move(square, HUB))
                for other in self.question.neighbours(square):
                    if other in following:
                        self.add(-literal, -following[other], self.move(square, other))

    def forbid(self, tour: list[Square]) -> None:
        if self.uses and not self.question.has_clues:
            self.add(*sorted(-self.uses[move] for move in self.case.moves_of(tour)))
        else:
            need(len(self.at) == len(tour), "to rule out a second tour, every step needs its variables")
            self.add(*(-self.at[step][square] for step, square in enumerate(tour, 1)))

    def border(self, squares: Any) -> Clause:
        """A circuit must leave any region that has an outside."""
        need(
            self.uses and type(squares) is list and squares, "a region needs squares, and variables for moves"
        )
        region: set[Node] = {self.question.square(square) for square in squares}
        need(len(region) < self.question.size or not self.question.closed, "a region has no outside")
        moves = [
            (square, other) for square in sorted(region) for other in (*self.question.neighbours(square), HUB)
        ]
        return [self.move(a, b) for a, b in moves if b not in region and frozenset((a, b)) in self.uses]


class Propagator:
    """Clauses, and the literals that they force. Each clause watches its first two literals, and is looked
    at only when one of those turns false (Moskewicz and others, 2001)."""

    def __init__(self) -> None:
        self.true: set[int] = set()
        self.watching: dict[int, list[Clause]] = defaultdict(list)
        self.is_contradictory = False

    def add(self, literals: Clause) -> None:
        if self.is_contradictory or self.true.intersection(literals):
            return
        clause = [literal for literal in dict.fromkeys(literals) if -literal not in self.true]
        if len(clause) >= 2:
            self.watching[clause[0]].append(clause)
            self.watching[clause[1]].append(clause)
        elif not clause or self.leads_to_a_conflict(clause):
            self.is_contradictory = True

    def implies(self, lemma: Clause) -> bool:
        if self.is_contradictory or self.true.intersection(lemma):
            return True
        assumed = [-literal for literal in dict.fromkeys(lemma) if -literal not in self.true]
        follows = self.leads_to_a_conflict(assumed)
        self.true.difference_update(assumed)
        return follows

    def leads_to_a_conflict(self, trail: list[int]) -> bool:
        """Make these literals true, and all that they force, which is appended to them."""
        true, watching = self.true, self.watching
        true.update(trail)
        for literal in trail:
            clauses, watching[-literal] = watching[-literal], []
            for index, clause in enumerate(clauses):
                if clause[0] == -literal:
                    clause[0], clause[1] = clause[1], clause[0]
                other = clause[0]
                if other not in true:
                    for place in range(2, len(clause)):
                        if -clause[place] not in true:  # It can be watched instead.
                            clause[1], clause[place] = clause[place], clause[1]
                            break
                    else:
                        if -other in true:
                            watching[-literal] += clauses[index:]
                            return True
                        true.add(other)
                        trail.append(other)
                watching[clause[1]].append(clause)
        return False


def by_clauses(case: Case, argument: dict[str, Any]) -> bool:
    formula, propagator = Formula(case, argument), Propagator()
    for clause in formula.clauses:
        case.question.pulse()
        propagator.add(clause)
    lemmas = argument.get("lemmas", [])
    need(type(lemmas) is list, "lemmas must be a list")
    for number, lemma in enumerate(lemmas, 1):
        case.question.pulse()
        if type(lemma) is dict:
            lemma = formula.border(lemma.get("region"))
        else:
            need(is_list_of(lemma, int) and 0 not in lemma, f"lemma {number} is no list of literals")
            need(propagator.implies(lemma), f"lemma {number} does not follow")
        formula.spend(len(lemma))
        propagator.add(lemma)
    return propagator.is_contradictory


# The certificate

ARGUMENTS: dict[str, Callable[[Case, dict[str, Any]], bool]] = {
    "repeats": by_repeats,
    "moves": by_moves,
    "colours": by_colours,
    "distance": by_distance,
    "dead-ends": by_dead_ends,
    "crowding": by_crowding,
    "tight-cut": by_tight_cut,
    "remainder": by_remainder,
    "no-way": by_no_way,
    "parity": by_parity,
    "sums": by_sums,
    "search": by_search,
    "clauses": by_clauses,
}


def check_certificate(question: Question, certificate: Any, known: list[Square] | None = None) -> None:
    """Raise Fault unless it shows that there is no tour, or none but the one that is known."""
    need(
        type(certificate) is dict and set(certificate) <= {"steps", "cases"},
        "a certificate is steps and cases",
    )
    steps, arguments = (
        certificate.get("steps", [step for step, _ in question.given]),
        certificate.get("cases"),
    )
    need(
        is_list_of(steps, int) and is_list_of(arguments, dict) and arguments, "a certificate needs its cases"
    )
    if question.may_miss_squares:
        is_about_paths = known is None and arguments == [{"by": "no-way"}]
        need(is_about_paths, "this certificate speaks only of full tours, and the goal needs none")
    kept = set(steps)
    case = Case(question, [(step, square) for step, square in question.given if step in kept], known)
    if known is not None and question.magic and not question.has_clues:
        need(not case.has_another_numbering(known), "the tour is magic in another numbering too")
    motions_done = []
    for number, argument in enumerate(arguments, 1):
        motion = argument.get("motion")
        if motion is not None:
            need(motion in map(list, question.motions), f"case {number} has a motion not asked for")
            case.image = question.grid.image_under(tuple(map(int, motion)))
            need(case.image, f"the motion of case {number} does not keep the board")
        else:
            need(len(arguments) == 1, f"case {number} needs a motion")
        need(argument.get("by") in list(ARGUMENTS), f"case {number} names no known argument")
        need(ARGUMENTS[argument["by"]](case, argument), f"case {number} rules out nothing")
        if motion is None:
            return
        motions_done.append(tuple(motion))
    for motion in question.motions:
        need(motion in motions_done or not question.grid.image_under(motion), "a motion has no case")


def check_hint(question: Question, certificate: Any, step: Any) -> None:
    """A hint says that the tour is lost by that step. So its certificate may lean on no step walked after it."""
    path = walked(question.given)
    need(type(step) is int and 1 <= step <= len(path), "the hint names no step that was walked")
    leant_on = certificate.get("steps", [each for each, _ in question.given])
    need(
        not any(step < each <= len(path) for each in leant_on),
        f"the certificate leans on steps that were walked after step {step}",
    )


def read_tour(question: Question, written: Any) -> list[Square]:
    """The tour that is said to be the only one. It must at least be one."""
    need(type(written) is list, "the only tour must be written out as squares")
    tour = [question.named(name) for name in written]
    need(len(set(tour)) == len(tour) == question.size, "the tour does not visit every square once")
    need(all(b in question.neighbours(a) for a, b in pairwise(tour)), "a step of the tour is no move")
    case = Case(question, question.given, None)
    keeps_the_rules = question.symmetry is None and case.allows(tour)
    for motion in question.motions:
        case.image = question.grid.image_under(motion)
        if case.image and case.allows(tour):
            keeps_the_rules = True
    need(keeps_the_rules, "the tour breaks a rule")
    return tour


def check_document(document: Any) -> str | None:
    """Restate what the certificate shows. None if there is none."""
    need(
        type(document) is dict and document.get("format") in ("ktsat/1", "ktsat/2", "ktsat/3"),
        "not a ktsat document",
        BadInput,
    )
    question, certificate = Question(document.get("problem")), document.get("certificate")
    if certificate is None:
        return None
    status = document.get("status")  # A saved verdict of `ktsat check` calls either claim valid.
    if document.get("tour") is None and document.get("route") is None:
        need(status in ("impossible", "valid"), "the document has no tour, but its status is not impossible")
        check_certificate(question, certificate)
        return f"Proved: there is no {question}.{what_else_follows(question, document)}"
    need(status in ("found", "valid"), "the document has a tour, but its status is not found")
    need(document.get("route") is None, "the only tour must be written out as squares, with no route")
    has_a_second = document.get("second") is not None or document.get("unique") is False
    need(not has_a_second, "the document says both that the tour is the only one, and that there is a second")
    check_certificate(question, certificate, read_tour(question, document.get("tour")))
    return f"Proved: this is the only {question}."


def what_else_follows(question: Question, document: dict[str, Any]) -> str:
    """From a certificate that there is no tour, which holds."""
    if question.may_miss_squares:
        return f" Nor is there one with any {question.noun}s left out."
    step, squares = document.get("step"), document.get("squares")
    if step is None:
        return ""
    check_hint(question, document["certificate"], step)
    named = list(map(question.named, squares)) if type(squares) is list else []
    need(named == [walked(question.given)[step - 1]], "the hint's square is not that of its step")
    return f" It cannot be finished after step {step}."


def without_doubled_keys(members: list[tuple[str, Any]]) -> dict[str, Any]:
    """A person would read the first of two equal keys, and JSON's parser the last."""
    fields = dict(members)
    if len(fields) < len(members):
        ((key, _),) = Counter(key for key, _ in members).most_common(1)
        raise BadInput(f"the key {ascii(key)[:40]} stands twice in one object")
    return fields


def main(paths: list[str]) -> int:
    try:
        need(len(paths) == 1, "usage: python certificate_checker.py answer.json", BadInput)
        with open(paths[0], "rb") as file:
            verdict = check_document(json.load(file, object_pairs_hook=without_doubled_keys))
    except Fault as fault:
        print(f"Fault: {fault}.")
        return 1
    except (BadInput, OSError, ValueError, RecursionError, MemoryError) as error:
        print(f"Cannot check: {error}", file=sys.stderr)
        return 2
    print(verdict or "The document holds no certificate. checker.py verifies tours and weighings.")
    return 0 if verdict else 3


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
