"""An independent brute force, and random questions for it. It shares no code with ktsat."""

import random
from dataclasses import dataclass, field
from pathlib import Path

import ktsat

ROOT = Path(__file__).parent.parent
SHAPES = ROOT / "models" / "shapes"
PIECES = [[(1, 2)]] * 5 + [
    [(0, 1)],
    [(1, 2), (0, 1)],
    [(1, 1), (1, 2)],
    [(1, 3), (1, 2)],
    [(1, 1), (0, 2)],
    [(2, 3)],
]


@dataclass
class Case:
    rows: int
    cols: int
    squares: list
    leaps: list = field(default_factory=lambda: [(1, 2)])
    wrap: str | None = None
    closed: bool = False
    start: tuple | None = None
    end: tuple | None = None
    clues: dict = field(default_factory=dict)

    def joined(self, a, b):
        down, right = abs(a[0] - b[0]), abs(a[1] - b[1])

        def spans(gap, leap, size, wraps):
            return (gap - leap) % size == 0 or (gap + leap) % size == 0 if wraps else gap == leap

        return a != b and any(
            spans(down, x, self.rows, self.wrap == "torus") and spans(right, y, self.cols, self.wrap)
            for leap in self.leaps
            for x, y in (leap, leap[::-1])
        )

    def paths(self, allowed=bool):
        """Every path of distinct squares that keeps to the start and the clues."""
        near = {a: [b for b in self.squares if self.joined(a, b)] for a in self.squares}
        stack = [(square,) for square in ([self.start] if self.start else self.squares)]
        while stack:
            path = stack.pop()
            if self.clues.get(len(path), path[-1]) == path[-1] and allowed(path):
                yield path
                stack += [(*path, square) for square in near[path[-1]] if square not in path]

    def ends_well(self, path):
        closes = len(path) > 2 and self.joined(path[0], path[-1])
        return (
            (closes or not self.closed)
            and self.end in (None, path[-1])
            and len(path) >= max(self.clues, default=0)
        )

    def numberings(self):
        return (path for path in self.paths() if len(path) == len(self.squares) and self.ends_well(path))

    def solvable(self):
        return next(self.numberings(), None) is not None

    def accepts(self, tour):
        tour = list(tour)
        return (
            sorted(tour) == sorted(self.squares)
            and all(map(self.joined, tour, tour[1:]))
            and self.start in (None, tour[0])
            and all(tour[step - 1] == square for step, square in self.clues.items())
            and self.ends_well(tour)
        )

    def moves(self, path):
        return frozenset(map(frozenset, zip(path, path[1:] + path[: self.closed], strict=False)))

    def problem(self):
        cells = [[(r, c) in self.squares for c in range(self.cols)] for r in range(self.rows)]
        given = {key: getattr(self, key) for key in ("wrap", "closed", "start", "end", "clues")}
        return ktsat.Problem(ktsat.Board.from_array(cells), piece=self.leaps, **given)

    def turned(self):
        """Mirrored, and also transposed unless that would move a cylinder's seam."""
        swap = self.wrap != "cylinder"

        def image(square):
            return square and (self.rows - 1 - square[0], square[1])[:: -1 if swap else 1]

        size = (self.rows, self.cols)[:: -1 if swap else 1]
        clues = {step: image(square) for step, square in self.clues.items()}
        squares = [image(square) for square in self.squares]
        return Case(
            *size, squares, self.leaps, self.wrap, self.closed, image(self.start), image(self.end), clues
        )


def rectangle(rows, cols, **question):
    return Case(rows, cols, [(r, c) for r in range(rows) for c in range(cols)], **question)


# Small boards that have many symmetries, and many tours.
SYMMETRIC = [
    rectangle(*size, leaps=leaps, wrap=wrap, closed=closed)
    for closed in (False, True)
    for size, leaps, wrap in (
        ((4, 4), [(0, 1)], None),
        ((3, 4), [(0, 1)], "cylinder"),
        ((3, 3), [(0, 1), (1, 1)], None),
        ((3, 3), [(0, 1)], "torus"),
        ((2, 5), [(0, 1), (1, 1)], None),
        ((1, 10), [(0, 1), (0, 3)], None),
        ((3, 4), [(1, 2)], None),
    )
]


def random_case(seed, clues=True):
    chance = random.Random(seed)
    leaps, wrap = chance.choice(PIECES), chance.choice([None, None, None, "cylinder", "torus"])
    sparse = leaps in ([(1, 2)], [(0, 1)]) and not wrap
    case = rectangle(
        chance.randint(3 if sparse else 1, 5), chance.randint(4 if sparse else 1, 5), leaps=leaps, wrap=wrap
    )
    size = min(len(case.squares) - chance.choice([0, 0, 1, 2]), 18 if sparse else 8)
    case.squares = sorted(chance.sample(case.squares, max(1, size)))
    case.closed = chance.random() < 0.4
    order = chance.sample(case.squares, len(case.squares))
    if chance.random() < 0.6:  # Borrowing from a real tour keeps many questions solvable.
        order = next(case.numberings(), order)
    if chance.random() < 0.4:
        case.start = order[0]
    if chance.random() < 0.3 and (not case.closed or (case.start and case.joined(order[0], order[-1]))):
        case.end = order[-1]
    if clues and len(order) > 3 and chance.random() < 0.35:
        steps = chance.sample(range(2, len(order)), chance.randint(1, 2))
        case.clues = {step: order[step - 1] for step in steps}
    return case


def maps_of(case):
    """Each rotation or reflection that keeps the board, as a mapping of its squares."""
    rows, cols = zip(*case.squares, strict=True)
    top, bottom = (0, case.rows - 1) if case.wrap == "torus" else (min(rows), max(rows))
    left, right = (0, case.cols - 1) if case.wrap else (min(cols), max(cols))
    for swap in (False, True)[: 1 + (case.wrap != "cylinder" and bottom - top == right - left)]:
        for down in (False, True):
            for across in (False, True):
                image = {
                    (r, c): (c - left + top, r - top + left) if swap else (r, c) for r, c in case.squares
                }
                image = {
                    k: (top + bottom - r if down else r, left + right - c if across else c)
                    for k, (r, c) in image.items()
                }
                if sorted(image.values()) == case.squares:
                    yield image


def brute_classes(case, directed=False, up_to_symmetry=False):
    """A key that is equal for tours which count as one, and for each key whether its tours close."""
    numbered = case.clues or case.end or (case.start and not case.closed)
    given = [each for each in (case.start, case.end, *case.clues.values()) if each and numbered]
    images = [each for each in maps_of(case) if all(each[square] == square for square in given)]

    def form(path):
        if numbered or (directed and not case.closed):
            return path
        return frozenset(zip(path, path[1:] + path[:1], strict=True)) if directed else case.moves(path)

    def key(path):
        return frozenset(
            form(tuple(each[square] for square in path)) for each in images[: None if up_to_symmetry else 1]
        )

    return key, {key(path): len(path) > 2 and case.joined(path[0], path[-1]) for path in case.numberings()}


def has_closed_tour(rows, cols):
    """Schwenk's theorem."""
    m, n = sorted((rows, cols))
    return not (m * n % 2 or m in (1, 2, 4) or (m == 3 and n in (4, 6, 8)))


def has_open_tour(rows, cols):
    m, n = sorted((rows, cols))
    return n == 1 or (m > 2 and (m, n) not in ((3, 3), (3, 5), (3, 6), (4, 4)))


# name: closed tours, open tours
SHAPE_COUNTS = {
    "puzzle_2": (1, 19),
    "puzzle_3": (0, 22),
    "puzzle_4": (2, 200),
    "ring_3x3": (1, 8),
    "cross_12": (2, 48),
    "cross_20": (2, 184),
    "strip_5_first_18": (1, 95),
    "strip_5_first_26": (0, 416),
    "3x9_less_one": (0, 496),
    "3x7_less_far_corners": (0, 0),
    "needs_split": (0, 546),
}


def shared(name):
    """A file that is not ours to ship."""
    import pytest

    path = ROOT.parent / "shared" / "boards" / name
    if not path.exists():
        pytest.skip(f"{name} is someone else's, and is not on this machine")
    return path
