import random

import numpy as np
import pytest
from brute import SYMMETRIC, maps_of, rectangle

import ktsat
from ktsat.solver import portfolio
from ktsat.solver.symmetry import engine as by_folding

KINDS = {
    "half-turn": lambda a, b, c, d: (a, d) == (-1, -1),
    "quarter-turn": lambda a, b, c, d: b * c == -1,
    "mirror": lambda a, b, c, d: a * d - b * c == -1,
}


def images_of(case, symmetry):
    """The maps of this kind that keep a board whose squares touch all four sides."""
    images = []
    for image in maps_of(rectangle(case.rows, case.cols, wrap=case.wrap)):
        (a, c), (b, d) = (np.subtract(image[each], image[0, 0]) for each in ((1, 0), (0, 1)))
        if KINDS[symmetry](a, b, c, d) and sorted(image[each] for each in case.squares) == case.squares:
            images.append(image)
    return images


def is_symmetric(case, images, path):
    return any(case.moves(tuple(image[each] for each in path)) == case.moves(path) for image in images)


@pytest.mark.parametrize("symmetry", KINDS)
def test_symmetric_tours_agree_with_brute_force(symmetry):
    for case in [
        *SYMMETRIC,
        rectangle(3, 7),
        rectangle(4, 3, start=(0, 0)),
        rectangle(2, 2, leaps=[(0, 1)], closed=True),
    ]:
        if case.rows == 1:
            continue
        images = images_of(case, symmetry)
        if not images:
            with pytest.raises(ktsat.InputError, match="no quarter-turn symmetry"):
                ktsat.solve(case.problem(), symmetry=symmetry)
            continue
        result = ktsat.solve(case.problem(), symmetry=symmetry)
        exists = any(is_symmetric(case, images, path) for path in case.numberings())
        assert (result.status == "found") == exists, case
        assert result.tour is None or is_symmetric(case, images, tuple(result.tour))


def symmetric_case(chance, symmetry):
    """A small board with this symmetry and few moves, which is large enough to be folded."""
    while True:
        rows = chance.randint(3, 5)
        cols = rows if symmetry == "quarter-turn" else chance.randint(3, 6)
        leaps = chance.choice(
            [[(1, 2)], [(0, 1)], [(0, 1)], [(1, 1), (1, 2)], [(0, 1), (2, 2)], [(0, 2), (1, 2)]]
        )
        wrap = chance.choice([None, None, None, "cylinder", "torus"])
        case = rectangle(rows, cols, leaps=leaps, wrap=wrap, closed=chance.random() < 0.6)
        if not images_of(case, symmetry):
            continue
        image, size = chance.choice(images_of(case, symmetry)), chance.randint(12, 17)
        while len(case.squares) > size:
            hole = chance.choice(case.squares)
            while hole in case.squares:
                case.squares.remove(hole)
                hole = image[hole]
        degrees = [sum(case.joined(a, b) for b in case.squares) for a in case.squares]
        fills_its_frame = [len(set(line)) for line in zip(*case.squares, strict=True)] == [rows, cols]
        if len(degrees) >= 12 and fills_its_frame and min(degrees) >= 2 and sum(degrees) <= 48:
            return case


def add_rules(chance, case):
    """Give the case some ends, and return moves to use and to avoid."""
    moves = [(a, b) for a in case.squares for b in case.squares if a < b and case.joined(a, b)]
    chance.shuffle(moves)
    if chance.random() < 0.3:
        case.start = moves[0][0]
        if case.closed:
            case.end = moves[0][1]
    elif not case.closed and chance.random() < 0.3:
        case.end = moves[0][0]
    return moves[1 : chance.choice([1, 1, 2, 3])], moves[3 : chance.choice([3, 3, 4, 5])]


def compare_with_brute_force(seed):
    chance = random.Random(seed)
    symmetry = chance.choice(list(KINDS))
    case = symmetric_case(chance, symmetry)
    use, avoid = add_rules(chance, case)
    images = images_of(case, symmetry)

    def fits(path):
        moves = case.moves(path)
        keeps_moves = moves >= set(map(frozenset, use)) and moves.isdisjoint(map(frozenset, avoid))
        return keeps_moves and is_symmetric(case, images, path)

    result = ktsat.solve(case.problem(), symmetry=symmetry, use=use, avoid=avoid)
    if result.status == "found":
        assert case.accepts(result.tour) and fits(tuple(result.tour)), seed
    else:
        assert result.status == "impossible" and not any(map(fits, case.numberings())), seed
    return result.stats["engine"], result.status


@pytest.mark.parametrize("small_up_to", [0, 300], ids=["as if large", "small"])
def test_folding_agrees_with_brute_force(small_up_to, monkeypatch):
    monkeypatch.setattr(portfolio, "SMALL_UP_TO", small_up_to)
    answers = {compare_with_brute_force(seed + small_up_to) for seed in range(24)}
    assert {("folding", "found"), ("parity", "impossible")} <= answers


@pytest.mark.parametrize(
    ("board", "symmetry", "status"),
    [
        ("8x8", "half-turn", "found"),
        ("8x8", "quarter-turn", "impossible"),
        ("8x8", "mirror", "impossible"),
        ("6x6", "quarter-turn", "found"),
        ("14x14", "quarter-turn", "found"),
    ],
)
def test_published_symmetric_tours(board, symmetry, status):
    assert ktsat.solve(board, closed=True, symmetry=symmetry, time_limit=60).status == status


@pytest.mark.parametrize("side", [*range(6, 32, 2), 102, 104])
def test_a_quarter_turn_needs_a_side_of_4k_plus_2(side):
    result = ktsat.solve(f"{side}x{side}", closed=True, symmetry="quarter-turn")
    assert result.status == ("found" if side % 4 == 2 else "impossible")
    assert result.evidence == "checked"


@pytest.mark.parametrize(
    ("board", "question", "words"),
    [
        ("12x12", {"closed": True, "symmetry": "quarter-turn"}, "on by 36 steps, an even number"),
        ("8x8", {"closed": True, "symmetry": "mirror"}, "it leaves 8 squares in place"),
        ("8x8", {"symmetry": "half-turn"}, "middle square or middle move"),
        ("7x7", {"symmetry": "half-turn", "start": (0, 0), "end": (0, 6)}, "would be at its image (6,6)"),
    ],
)
def test_parity_gives_a_reason_and_a_certificate(board, question, words):
    result = ktsat.solve(board, **question)
    assert result.status == "impossible" and result.certificate.checked
    assert words in result.reason and result.figures


@pytest.mark.parametrize("board", ["7x7", "3x8", "4x100"])
@pytest.mark.parametrize("symmetry", ["half-turn", "mirror"])
def test_a_board_without_any_tour_gets_its_weighing(board, symmetry):
    assert ktsat.solve(board, closed=True, symmetry=symmetry).proof.checked


@pytest.mark.parametrize(
    ("board", "question"),
    [
        ("40x40", {"closed": True, "symmetry": "half-turn", "start": (30, 7), "end": (31, 9)}),
        ("40x40", {"closed": True, "symmetry": "half-turn", "use": [((3, 3), (4, 5)), ((19, 5), (21, 6))]}),
        ("30x30", {"closed": True, "symmetry": "quarter-turn", "avoid": [((3, 3), (4, 5))]}),
        ("31x31", {"symmetry": "half-turn", "end": (2, 4)}),
        ("31x31", {"symmetry": "half-turn", "closed": True, "wrap": "torus"}),
        ("21x30", {"closed": True, "symmetry": "mirror"}),
        ("30x21", {"closed": True, "symmetry": "mirror"}),
        ("30x30", {"symmetry": "mirror", "piece": "king"}),
        ("3x202", {"closed": True, "symmetry": "half-turn"}),
    ],
)
@pytest.mark.parametrize("tries_a_sector", [0, 2], ids=["on the folded graph", "in a sector"])
def test_large_boards_are_folded(board, question, tries_a_sector, monkeypatch):
    monkeypatch.setattr(by_folding, "_TRIES_A_SECTOR", tries_a_sector)
    result = ktsat.solve(board, **question)
    assert (result.status, result.stats["engine"]) == ("found", "folding")


@pytest.mark.parametrize(
    ("board", "question"),
    [
        ("30x30", {"closed": True, "symmetry": "quarter-turn"}),
        ("31x31", {"symmetry": "half-turn"}),
        ("31x30", {"closed": True, "symmetry": "mirror"}),
    ],
)
def test_a_few_clues_are_folded_too(board, question):
    planted = ktsat.solve(board, seed=1, **question).tour
    result = ktsat.solve(board, clues={step: planted[step - 1] for step in (90, 400, 760)}, **question)
    assert (result.status, result.stats["engine"]) == ("found", "folding")


def test_an_open_tour_does_not_end_inside_a_move_to_use():
    question = {"piece": "wazir", "wrap": "cylinder", "symmetry": "mirror"}
    result = ktsat.solve(
        "4x3", use=[((0, 0), (0, 2))], avoid=[((2, 0), (3, 0)), ((2, 1), (2, 2))], **question
    )
    assert abs(list(result.tour).index((0, 0)) - list(result.tour).index((0, 2))) == 1


def test_a_mirror_along_a_single_row_keeps_every_tour():
    assert ktsat.solve("1x20", piece=[(0, 1), (0, 3)], start=(0, 0), end=(0, 1), symmetry="mirror").tour
