"""The searches for extenders and base tours, held against a brute force and a splice of the tests' own."""

from itertools import pairwise, product

import pytest
from brute import has_closed_tour, has_open_tour, rectangle

from ktsat.runtime.budget import Budget
from ktsat.runtime.errors import Undecided
from ktsat.verbs.theorem.corner_hooks import find_base, find_extender, offers_of
from ktsat.verbs.theorem.hook_model import HookModel
from ktsat.verbs.theorem.hooked_cycles import extender_from_cycles
from ktsat.verbs.theorem.hooks import Missing, path_in
from ktsat.verbs.theorem.strips import settle_row

WAZIR, KNIGHT, GIRAFFE, ZEBRA = (0, 1), (1, 2), (1, 4), (2, 3)


def spliced(leap, tour, cols, extender):
    """`tour` is a list that begins and ends with the hub, or with one square."""

    def placed(node):
        return node if node == "hub" else (node[0], node[1] + cols)

    for (one, other), path in zip(extender["hooks"], extender["paths"], strict=True):
        detour = [placed(square) for square in path_in(leap, path)]
        hook = (placed(one), placed(other))
        if hook not in pairwise(tour):
            tour = tour[::-1]
        after = list(pairwise(tour)).index(hook) + 1
        tour = tour[:after] + detour + tour[after:]
    return tour


def assert_grows(leap, closed, base, extender):
    squares, cols = path_in(leap, base["path"]), base["cols"]
    tour = [*squares, squares[0]] if closed else ["hub", *squares, "hub"]
    for _ in range(3):
        tour = spliced(leap, tour, cols, extender)
        cols += extender["cols"]
    case = rectangle(base["rows"], cols, leaps=[leap], closed=closed)
    assert case.accepts(tour[1:] if closed else tour[1:-1])


def has_corner_extender(leap, rows, cols):
    short, long = leap
    case = rectangle(rows, cols, leaps=[leap])
    again = frozenset({(0, cols - 1), (long, cols - 1 - short)})
    return any(
        case.joined((0, -1), path[0]) and case.joined((long, -1 - short), path[-1])
        for path in case.numberings()
        if again in case.moves(path)
    )


@pytest.mark.parametrize(
    ("leap", "rows", "cols"),
    [*product([WAZIR], (1, 2, 3), (1, 2, 3)), *product([KNIGHT], (2, 3), (1, 2, 3, 4, 5)), (KNIGHT, 4, 3)],
)
def test_a_small_extender_is_found_or_denied_as_by_brute_force(leap, rows, cols):
    found = find_extender(leap, rows, cols, Budget())
    assert found is not Missing.NOT_FOUND
    assert (found is not Missing.NONE) == has_corner_extender(leap, rows, cols)


@pytest.mark.parametrize(("closed", "has_tour"), [(True, has_closed_tour), (False, has_open_tour)])
def test_small_bases_are_found_or_denied_as_the_knights_theorems_say(closed, has_tour):
    for rows, cols in product(range(1, 6), range(1, 8)):
        found = find_base(KNIGHT, closed, rows, cols, Budget())
        assert found is not Missing.NOT_FOUND
        assert (found is not Missing.NONE) == has_tour(rows, cols)


@pytest.mark.parametrize(
    ("leap", "closed", "rows", "cols", "period"),
    [(WAZIR, True, 3, 2, 2), (KNIGHT, True, 3, 10, 4), (KNIGHT, False, 5, 5, 6), (GIRAFFE, True, 5, 24, 8)],
)
def test_a_base_grows_by_the_corner_hook(leap, closed, rows, cols, period):
    extender = find_extender(leap, rows, period, Budget())
    assert_grows(leap, closed, find_base(leap, closed, rows, cols, Budget(), wider=extender), extender)


def test_a_base_and_its_extender_have_the_hooks_to_grow_taller():
    wider, taller = (find_extender(KNIGHT, rows, 6, Budget(), takes_corner=True) for rows in (5, 7))
    base = find_base(KNIGHT, False, 5, 7, Budget(), wider=wider, taller=taller)
    for path in (base["path"], wider["paths"][0]):
        assert {(4, 0), (3, 2)} in map(set, pairwise(path_in(KNIGHT, path)))


def test_a_closed_tour_has_no_end_for_a_hub_hook():
    [extender] = settle_row(WAZIR, False, 1, range(1, 9), Budget()).extenders
    assert find_base(WAZIR, True, 1, 4, Budget(), wider=extender) is Missing.NONE


@pytest.mark.parametrize("count", [1, 2, 3, 4])
def test_four_rows_need_two_hooks_and_can_take_more(count):
    offers = offers_of(KNIGHT, False, 4, 12, Budget(), effort=1)
    extender = HookModel(KNIGHT, 4, 6, offers, count).solve(Budget(), conflicts=10_000)
    if count == 1:
        assert extender is Missing.NONE
    else:
        assert len(extender["hooks"]) == count
        assert_grows(KNIGHT, False, find_base(KNIGHT, False, 4, 12, Budget(), wider=extender), extender)


@pytest.mark.parametrize("cols", [4, 6, 8])
def test_the_cycles_of_a_block_become_an_extender(cols):
    offers = offers_of(KNIGHT, False, 4, 12, Budget(), effort=1)
    extender = extender_from_cycles(KNIGHT, 4, cols, offers, Budget(), tries=8)
    assert_grows(KNIGHT, False, find_base(KNIGHT, False, 4, 12, Budget(), wider=extender), extender)


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


@pytest.mark.parametrize(
    ("leap", "closed", "rows", "long"),
    [
        (WAZIR, False, 1, 8),
        (WAZIR, True, 2, 8),
        (KNIGHT, False, 3, 20),
        (KNIGHT, False, 4, 20),
        slow(GIRAFFE, False, 8, 40),
        slow(GIRAFFE, False, 5, 60),
        slow(ZEBRA, False, 12, 40),
        slow((3, 4), False, 24, 50),
        slow((1, 6), False, 7, 100),
    ],
)
def test_a_row_is_settled_from_some_length_on(leap, closed, rows, long):
    extenders, parts = settle_row(leap, closed, rows, range(1, long), Budget())
    reached = set()
    for part in parts:
        extender = extenders[part["wider"]]
        assert_grows(leap, closed, part, extender)
        reached.update(range(part["cols"], 2 * long, extender["cols"]))
    assert reached >= set(range(long, 2 * long))


def test_a_row_without_tours_gets_nothing():
    assert settle_row(KNIGHT, False, 2, range(1, 20), Budget()) == ([], [])
    assert settle_row(KNIGHT, False, 4, [], Budget()) == ([], [])


def test_a_seed_gives_one_answer():
    first, again = (settle_row(KNIGHT, False, 4, range(5, 16), Budget(seed=7)) for _ in range(2))
    assert first.parts
    assert first == again


def test_a_stopped_search_denies_nothing():
    budget = Budget()
    budget.cancelled.set()
    with pytest.raises(Undecided):
        find_extender(KNIGHT, 4, 6, budget)
    with pytest.raises(Undecided):
        settle_row(KNIGHT, False, 4, range(5, 16), budget)
