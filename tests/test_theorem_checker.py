"""The stand-alone checker of theorems: stored theorems pass, and forged ones fail for the right cause."""

import json
import random
import shutil
import subprocess
import sys
from functools import reduce
from operator import getitem

import pytest
from brute import ROOT
from test_theorem_statements import open_knight, said, schwenk

from ktsat import checker
from ktsat.theorem_checker import (
    BadInput,
    Board,
    Claim,
    Family,
    Fault,
    check_part,
    check_theorem,
    steady_from,
    stretched,
    weigh,
)

SAMPLES = ROOT / "tests/samples/ktsat-theorem-1"
TRUTH = {"closed": schwenk, "open": open_knight}
SIZES = [(m, n) for m in range(1, 24) for n in [*range(m, 24), 10**9, 10**9 + 1]]
LEAPS = [(0, 1), (1, 1), (1, 2), (1, 4), (2, 3)]


def sample(kind="closed"):
    return json.loads((SAMPLES / f"knight-{kind}.json").read_text())


def part_of(document, by, rows, cols=None):
    found = [each for each in document["parts"] if (each["by"], each.get("rows")) == (by, rows)]
    return next(each for each in found if cols in (None, each.get("cols")))


def theorem(leap, closed, *parts, extenders=(), **more):
    claim = {"format": "ktsat-theorem/1", "leap": list(leap), "closed": closed, "complete": False}
    return claim | {"extenders": list(extenders), "parts": list(parts)} | more


def periodic(rows, left, period, right, *proof):
    return {
        "by": "periodic",
        "rows": rows,
        "left": left,
        "period": period,
        "right": right,
        "proof": list(proof),
    }


def fails(document, cause, error=Fault):
    with pytest.raises(error, match=cause):
        check_theorem(document)


@pytest.mark.parametrize("kind", TRUTH)
def test_stored_theorems_hold(kind):
    table = check_theorem(sample(kind))
    assert table.is_complete
    for m, n in SIZES:
        assert table.has_tour(m, n) == table.has_tour(n, m) == TRUTH[kind](m, n)


def test_the_file_runs_alone(tmp_path):
    script = shutil.copy(ROOT / "ktsat/theorem_checker.py", tmp_path)

    def run(text):
        (tmp_path / "theorem.json").write_text(text)
        command = [sys.executable, "-I", "-S", script, "theorem.json"]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
        assert "Traceback" not in done.stderr
        return done.returncode, (done.stdout + done.stderr).splitlines()[-1]

    assert run(json.dumps(sample())) == (0, "  (c) m is 3 and n is 4, 6 or 8.")
    assert run(json.dumps(sample() | {"leap": [1, 4]}))[0] == 1
    assert run("[" * 100_000)[0] == 2


# Coverage


def test_a_missing_residue():
    document = sample()
    document["parts"].remove(part_of(document, "tour", 3, 12))
    fails(document, "claims to be complete, but no part settles 3x12")
    table = check_theorem(document | {"complete": False})
    assert [table.has_tour(3, n) for n in (398, 399, 400)] == [True, False, None]
    assert said(table).endswith("It is left open if m is 3 and n is at least 12 and congruent to 0 mod 4.")


def test_a_strip_needs_only_its_own_row():
    document = sample()
    document["parts"].remove(part_of(document, "tour", 3, 12))
    assert check_theorem(document | {"rows": 1001}).is_complete
    fails(document | {"rows": 1000}, "no part settles 1000x3")


def test_a_tour_that_grows_one_way_only():
    document = sample()
    part = part_of(document, "tour", 10, 10)
    del part["corner"]
    fails(document, "wider alone, or with taller and corner")
    del part["taller"]
    fails(document, "no part settles 16x16")


def test_parts_that_disagree():
    document = sample()
    document["parts"].append({"by": "proof", "rows": 1000, "cols": 3, "proof": []})
    fails(document, "contradict each other on 3x1000")


# The claim


@pytest.mark.parametrize("leap", [[1, 4], [2, 3], [0, 1], [1, 3]])
def test_a_wrong_piece(leap):
    fails(sample() | {"leap": leap}, "extender 0: .*(is no move|misses the hook)")


def test_open_passed_off_as_closed():
    open_tour = {key: part_of(sample("open"), "tour", 3, 4)[key] for key in ("by", "rows", "cols", "path")}
    assert check_theorem(theorem((1, 2), False, open_tour)).has_tour(4, 3)
    fails(theorem((1, 2), True, open_tour), "the tour does not close")
    fails(sample("open") | {"closed": True}, "the tour does not close")
    there_and_back = {"by": "tour", "rows": 1, "cols": 2, "path": {"from": [0, 0], "moves": "2"}}
    fails(theorem((0, 1), True, there_and_back), "the tour does not close")


def test_closed_passed_off_as_open():
    fails(sample() | {"closed": False}, "colours rule out only closed tours")
    fails(theorem((1, 2), False, part_of(sample(), "proof", 3, 8)), "proves nothing")
    corner = {"squares": [[0, 0, 1]]}
    fails(theorem((1, 2), False, periodic(1, 1, 1, 0, corner)), "a single square is an open tour")
    fails(theorem((1, 2), False, {"by": "proof", "rows": 1, "cols": 1, "proof": [corner]}), "a single square")


def test_the_short_arguments():
    for leap in [(1, 3), (3, 6), (0, 3), (2, 2)]:
        table = check_theorem(theorem(leap, False, {"by": "apart"}))
        assert [table.has_tour(*size) for size in [(1, 1), (2, 1), (99, 99)]] == [None, False, False]
    for leap in [(0, 1), (1, 2), (3, 4)]:
        fails(theorem(leap, True, {"by": "apart"}), "does not keep neighbouring squares apart")
    fails(theorem((1, 3), True, {"by": "colours"}), "colours rule out only")


# Extenders


def test_an_extender_whose_end_misses_the_hook():
    document = sample()
    document["extenders"][0]["hooks"] = [[[0, -1], [1, -3]]]
    fails(document, r"extender 0: the end \(\d, \d\) of a path misses the hook")
    document["extenders"][0]["hooks"] = [[[1, -3], [0, -1]]]
    fails(document, r"extender 0: the start \(\d, \d\) of a path misses the hook")


def test_an_extender_too_short_for_the_leap():
    # One splice would do: each end steps into the new column. But the next must start a column earlier.
    hooks = [[[1, -2], "hub"], [[0, -2], "hub"]]
    paths = [{"from": [0, 0], "moves": ""}, {"from": [1, 0], "moves": ""}]
    extender = {"rows": 2, "cols": 1, "hooks": hooks, "paths": paths}
    fails(theorem((1, 2), False, extenders=[extender]), "does not make the hooks again")


def test_an_extender_must_cover_its_block():
    extender = sample()["extenders"][0]
    fails(theorem((1, 2), True, extenders=[extender | {"cols": 5}]), "only 12 of 15 squares")
    fails(theorem((1, 2), True, extenders=[extender | {"cols": 3}]), "a path leaves 3x3")


def test_two_paths_cannot_share_a_hook():
    document = sample("open")
    extender = next(each for each in document["extenders"] if len(each["hooks"]) == 2)
    extender["hooks"][1] = extender["hooks"][0][::-1]
    fails(document, "a hook is listed twice")


# The wazir's shifts are up, left, right and down.
ONE_MORE = {"rows": 1, "cols": 1, "hooks": [[[0, -1], "hub"]], "paths": [{"from": [0, 0], "moves": ""}]}
LOOP = {"rows": 2, "cols": 2, "hooks": [[[0, -1], [1, -1]]], "paths": [{"from": [0, 0], "moves": "231"}]}


def wazir_tour(rows, cols, moves, start=(0, 0), **growth):
    return {"by": "tour", "rows": rows, "cols": cols, "path": {"from": list(start), "moves": moves}, **growth}


def test_a_hook_at_the_hub():
    line = wazir_tour(1, 1, "", wider=0)
    assert check_theorem(theorem((0, 1), False, line, extenders=[ONE_MORE], rows=1, complete=True)).has_tour(
        9, 1
    )
    fails(theorem((0, 1), True, extenders=[ONE_MORE]), "is no move")
    both_ways = line | {"taller": 0, "corner": 0}
    fails(theorem((0, 1), False, both_ways, extenders=[ONE_MORE]), "share a hook")


def test_growing_both_ways():
    def family(tour, closed=True, extenders=(LOOP,)):
        return check_part(Claim({"leap": [0, 1], "closed": closed}), tour, list(extenders))

    growth = {"wider": 0, "taller": 0, "corner": 0}
    assert family(wazir_tour(2, 2, "231", **growth)) == Family(2, 2, 2, 2, True)
    with pytest.raises(Fault, match="the tour lacks a hook of the wider"):
        family(wazir_tour(2, 2, "132", (0, 1), **growth), closed=False)
    with pytest.raises(Fault, match="the tour lacks a hook of the taller"):
        family(wazir_tour(2, 2, "023", (1, 0), **growth), closed=False)
    hanging = LOOP | {"cols": 1, "hooks": [[[0, -1], "hub"], [[1, -1], "hub"]]}
    hanging["paths"] = [{"from": [0, 0], "moves": ""}, {"from": [1, 0], "moves": ""}]
    with pytest.raises(Fault, match="paths lack a hook of the corner"):
        family(wazir_tour(2, 2, "023", (1, 0), wider=0, taller=1, corner=1), False, [LOOP, hanging])


@pytest.mark.parametrize(
    ("key", "cause"),
    [
        ("wider", "wider extender does not fit"),
        ("taller", "taller extender does not fit"),
        ("corner", "corner does not fit"),
    ],
)
def test_an_extender_of_another_height(key, cause):
    document = sample()
    part_of(document, "tour", 6, 6)[key] = part_of(document, "tour", 8, 8)["wider"]
    fails(document, cause)


# Periodic weighings


def test_a_margin_that_shrinks_with_length():
    def strip(block_weight):
        return theorem((1, 2), True, periodic(1, 1, 1, 0, {"squares": [[0, 0, 10**6], [0, 1, block_weight]]}))

    assert check_theorem(strip(0)).has_tour(1, 10**7) is False
    fails(strip(-1), "the margin of step 1 shrinks with length")


@pytest.mark.parametrize(
    ("leap", "rising", "cause"), [((1, 2), 2, "proves nothing on 3x4"), ((1, 4), 4, "shrinks with length")]
)
def test_a_period_too_short_for_the_leap(leap, rising, cause):
    # While the board is narrower than the leap, each further column seems to add to the margin.
    part = periodic(3, 1, 1, 0, {"squares": [[row, col, 1] for row in range(3) for col in range(2)]})
    margins = [ordinary_margin(leap, True, 3, 1 + k, stretched(part, k)[0], {}) for k in range(rising)]
    assert margins[0] > 0
    assert margins == sorted(set(margins))
    fails(theorem(leap, True, part), cause)


def test_a_weighing_must_hold_with_no_repeats():
    fails(
        theorem((1, 2), True, periodic(1, 1, 1, 0, {"squares": [[0, 1, 1]]})),
        "nothing on 1x1, with 0 repeats",
    )


def test_regions_that_are_none_on_the_shortest_board():
    # The wazir tours 2x2. A region that was empty there, or the whole of it, would "prove" otherwise.
    for cols in ([2], [0, 1]):
        region = {"weight": 1, "squares": [[row, col] for row in range(2) for col in cols]}
        fails(theorem((0, 1), True, periodic(2, 2, 1, 0, {"regions": [region]})), "proves nothing on 2x2")


@pytest.mark.parametrize("key", ["regions", "copied"])
@pytest.mark.parametrize(
    ("weight", "squares", "cause"),
    [
        (1, [], "a region needs squares"),
        (1, [[0, 0], [0, 1]], "no outside"),
        (1, [[0, 2]], "not a square of 1x2"),
        (-1, [[0, 0]], "positive integer weight"),
    ],
)
def test_forged_regions(key, weight, squares, cause):
    fails(theorem((1, 2), True, periodic(1, 1, 1, 0, {key: [{"weight": weight, "squares": squares}]})), cause)


def test_splits():
    split, lonely = {"split": [[0, 0], [1, 2]]}, {"squares": [[0, 0, 1]]}
    assert (
        check_theorem(theorem((1, 2), True, periodic(2, 3, 1, 0, split, lonely, lonely))).has_tour(2, 9)
        is False
    )
    fails(theorem((1, 2), True, periodic(2, 2, 1, 1, split, lonely, lonely)), "not a square of 2x2")
    fails(theorem((1, 2), True, periodic(2, 3, 1, 0, split, lonely)), "a case is missing")
    fails(
        theorem((1, 2), True, periodic(2, 3, 1, 0, split, split, lonely, lonely, lonely)), "already decided"
    )
    fails(theorem((1, 2), True, periodic(2, 3, 1, 0, lonely, lonely)), "left over")
    # With three rows the corner has two moves, so its weighing refutes only the case in which the move is unused.
    fails(theorem((1, 2), True, periodic(3, 3, 1, 0, split, lonely, lonely)), "step 2 proves nothing")


def ordinary_margin(leap, closed, rows, cols, step, decided):
    question = checker.Question({"rows": ["#" * cols] * rows, "leaps": [list(leap)], "closed": closed})
    available, required = checker.weigh(question, step, decided)
    return required - available


def random_weighing(chance, board, *region_keys):
    squares = [[row, col] for row in range(board.rows) for col in range(board.cols)]

    def some():
        return chance.sample(squares, chance.randint(1, min(len(squares) - 1, chance.choice([2, 99]))))

    step = {"squares": [[*square, chance.randint(-3, 3)] for square in some()]}
    for key in region_keys:
        step[key] = [{"weight": chance.randint(1, 3), "squares": some()} for _ in range(chance.randint(0, 2))]
    return step if board.claim.closed else step | {"hub": chance.randint(-2, 2)}


def random_decisions(chance, board):
    squares = [(row, col) for row in range(board.rows) for col in range(board.cols)]
    moves = [frozenset((a, b)) for a in squares for b in board.neighbours(a)]
    return {move: chance.random() < 0.5 for move in moves if chance.random() < 0.1}


def test_margins_agree_with_the_checker_of_single_boards():
    chance = random.Random(1)
    for _ in range(200):
        claim = Claim({"leap": list(chance.choice(LEAPS)), "closed": chance.random() < 0.5})
        board = Board(claim, chance.randint(1, 6), chance.randint(2, 7))
        step = random_weighing(chance, board, "regions") | {
            key: chance.randint(-2, 2) for key in ("even", "odd")
        }
        decided = random_decisions(chance, board)
        expected = ordinary_margin(claim.leap, claim.closed, board.rows, board.cols, step, decided)
        assert weigh(board, step, decided) == expected


@pytest.mark.parametrize("trials", [40, pytest.param(1000, marks=pytest.mark.slow)])
def test_a_margin_is_affine_from_where_the_checker_says(trials):
    chance = random.Random(trials)
    bent_just_before = 0
    for _ in range(trials):
        claim = Claim({"leap": list(chance.choice(LEAPS)), "closed": chance.random() < 0.5})
        rows, left, period, right = (chance.randint(*span) for span in [(2, 4), (1, 4), (1, 3), (0, 4)])
        step = random_weighing(chance, Board(claim, rows, left + period + right), "regions", "copied")
        decided = random_decisions(chance, Board(claim, rows, left))
        part = periodic(rows, left, period, right, step)
        steady = steady_from(claim, part, step)
        margins = [
            ordinary_margin(
                claim.leap, claim.closed, rows, left + k * period + right, *stretched(part, k), decided
            )
            for k in range(steady - 1, steady + 5)
        ]
        before, *gains = (margins[k + 1] - margins[k] for k in range(5))
        assert len(set(gains)) == 1
        bent_just_before += before != gains[0]
    assert bent_just_before > 0  # So no smaller number of repeats would do.


# Bad input


@pytest.mark.parametrize(
    "change",
    [
        {"format": "ktsat/1"},
        {"leap": [0, 0]},
        {"leap": [1, 2.0]},
        {"leap": [-1, 2]},
        {"closed": 1},
        {"rows": 0},
        {"rows": True},
        {"complete": None},
        {"parts": {}},
    ],
)
def test_no_readable_claim(change):
    with pytest.raises(BadInput):
        check_theorem(sample() | change)


WIDE_COPY = {"copied": [{"weight": 1, "squares": [[0, col] for col in range(1500)]}]}


@pytest.mark.parametrize(
    "change",
    [
        {"leap": [1, 10**9]},
        {"rows": 10**9},
        {"parts": [{"by": "colours"}] * 100_001},
        {"parts": [{"by": "proof", "rows": 10**9, "cols": 3, "proof": []}]},
        {"parts": [periodic(1, 1, 10**9, 0)]},
        {"parts": [periodic(1, 1, period, 0) for period in (997, 991, 983)]},
        {"parts": [periodic(1, 800, 1, 800, WIDE_COPY)]},
    ],
)
def test_past_a_limit(change):
    fails(sample() | change, "past the limit", BadInput)


def places_in(value, path=()):
    yield path
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from places_in(value[key], (*path, key))


def mutate(chance, document):
    *path, key = chance.choice(list(places_in(document))[1:])
    holder = reduce(getitem, path, document)
    value, roll = holder[key], chance.random()
    if roll < 0.15:
        del holder[key]
    elif roll < 0.35:
        holder[key] = chance.choice(
            [None, True, -1, 1.0, 10**30, "hub", "", [], {}, [[]], [0, 0], ["hub", "hub"]]
        )
    elif type(value) is int:
        holder[key] += chance.choice([-2, -1, 1, 2])
    elif type(value) is str and value:
        at = chance.randrange(len(value))
        holder[key] = value[:at] + chance.choice(["", *"012345678"]) + value[at + 1 :]
    else:
        holder[key] = json.loads(
            json.dumps(reduce(getitem, chance.choice(list(places_in(document))), document))
        )


@pytest.mark.parametrize("wanted", [3, pytest.param(40, marks=pytest.mark.slow)])
@pytest.mark.parametrize("kind", TRUTH)
def test_whatever_passes_after_a_mutation_is_true(kind, wanted):
    chance = random.Random(wanted)
    passed = refused = 0
    while passed < wanted:
        assert refused < 200 * wanted, "no mutant passes, so nothing is tested"
        original = sample(kind) | {"complete": False}
        document = sample(kind) | {"complete": False}
        mutate(chance, document)
        if all(document.get(key) == original[key] for key in ("parts", "extenders")):
            continue
        try:
            table = check_theorem(document)
        except (Fault, BadInput):
            refused += 1
            continue
        passed += 1
        assert table.statement()
        assert all(table.has_tour(m, n) in (None, TRUTH[kind](m, n)) for m, n in SIZES)
    assert refused > passed
