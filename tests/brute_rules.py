"""Small symmetric boards, and the brute force's answers on them under a symmetry, moves and magic sums."""

from collections import Counter
from dataclasses import replace
from functools import cache

from brute import SYMMETRIC, Case, maps_of, rectangle

WAZIR, KING = [(0, 1)], [(0, 1), (1, 1)]
KINDS = ("half-turn", "quarter-turn", "mirror")


def ring(rows, cols, **question):
    squares = [(r, c) for r in range(rows) for c in range(cols) if r in (0, rows - 1) or c in (0, cols - 1)]
    return Case(rows, cols, squares, **question)


# Among them are tours with two and four mirrors, and tours that a half turn reflects.
BOARDS = [
    *SYMMETRIC,
    *(
        make(*size, leaps=leaps, closed=closed)
        for closed in (False, True)
        for make, size, leaps in (
            (ring, (4, 4), KING),
            (ring, (3, 5), KING),
            (ring, (5, 5), WAZIR),
            (ring, (3, 4), [(0, 1), (1, 2)]),
            (ring, (3, 3), [(1, 2)]),
            (rectangle, (2, 3), KING),
            (rectangle, (3, 5), WAZIR),
        )
    ),
    ring(4, 4, leaps=[(0, 1), (3, 3)], closed=True),
    ring(4, 4, leaps=[(0, 1), (1, 3)], closed=True),
]


@cache
def numberings(board):
    return list(BOARDS[board].numberings())


def maps_by_kind(case):
    last_row, last_col = case.rows - 1, case.cols - 1
    kinds = {
        "half-turn": [lambda r, c: (last_row - r, last_col - c)],
        "quarter-turn": [],
        "mirror": [lambda r, c: (last_row - r, c), lambda r, c: (r, last_col - c)],
    }
    if case.rows == case.cols:
        kinds["quarter-turn"] += [lambda r, c: (c, last_row - r)]
        kinds["mirror"] += [lambda r, c: (c, r), lambda r, c: (last_col - c, last_row - r)]
    return {kind: [{each: move(*each) for each in case.squares} for move in kinds[kind]] for kind in kinds}


def image_of(moves, image):
    return {frozenset(image[square] for square in move) for move in moves}


@cache
def symmetric_numberings(board, kind):
    case = BOARDS[board]
    if kind is None:
        return numberings(board)
    images = maps_by_kind(case)[kind]
    has_it = cache(lambda moves: any(image_of(moves, image) == moves for image in images))
    return [path for path in numberings(board) if has_it(case.moves(path))]


def random_question(board, kind, chance):
    """Ends, clues and moves that some tour suggests, and the numberings that fit them."""
    case = replace(BOARDS[board])
    paths = symmetric_numberings(board, kind)
    path = chance.choice(paths or numberings(board) or [tuple(case.squares)])
    if chance.random() < 0.35:
        case.start = path[0]
    if chance.random() < 0.25 and (not case.closed or (case.start and case.joined(path[0], path[-1]))):
        case.end = path[-1]
    if chance.random() < 0.35:
        case.clues = {
            step: path[step - 1] for step in chance.sample(range(2, len(path)), chance.randint(1, 2))
        }
    every = {frozenset((a, b)) for a in case.squares for b in case.squares if case.joined(a, b)}
    made = sorted(every & case.moves(path), key=sorted)
    unmade = sorted(every - case.moves(path), key=sorted)
    use = set(chance.sample(made, min(len(made), chance.choice([0, 0, 1, 2]))))
    avoid = set(chance.sample(unmade, min(len(unmade), chance.choice([0, 0, 1, 3]))))
    if chance.random() < 0.4:  # So that a symmetry keeps them.
        image = chance.choice(list(maps_of(case)))
        use |= image_of(use, image)
        avoid = (avoid | image_of(avoid, image)) - use
    given = {1: case.start, len(path): case.end, **case.clues}
    paths = [
        path for path in paths if all(square in (None, path[step - 1]) for step, square in given.items())
    ]
    return (
        case,
        use,
        avoid,
        [path for path in paths if use <= case.moves(path) and not avoid & case.moves(path)],
    )


def is_magic(path):
    for axis in (0, 1):
        sums = Counter()
        for step, square in enumerate(path, 1):
            sums[square[axis]] += step
        if len(set(sums.values())) > 1:
            return False
    return True
