"""The table of a theorem and its statement. The words are read back, and held against the families."""

import random
import re

import pytest

from ktsat.theorem_checker import BadInput, Claim, Family, Fault, Table

KNIGHT = {"leap": [1, 2], "closed": True}


def table_of(verdict, side=42, period=2, **claim):
    """The table of a function of m <= n that repeats from `side` on."""
    sizes = [(m, n) for n in range(1, side + period) for m in range(1, n + 1) if verdict(m, n) is not None]
    steps = [0] * side + [period] * period
    families = [Family(m, steps[m], n, steps[n], verdict(m, n)) for m, n in sizes]
    return Table(Claim(KNIGHT | claim), families)


def said(table, piece="knight"):
    return " ".join(line.strip() for line in table.statement(piece))


def schwenk(m, n):
    return m * n % 2 == 0 and (m >= 5 or (m == 3 and n >= 10))


def giraffe(m, n):
    five = m == 5 and (n in (24, 32, 34) or n >= 38)
    return m * n % 2 == 0 and (five or (m == 7 and n >= 16) or m >= 9)


def zebra(m, n):
    narrow = (m == 5 and (n == 16 or n >= 20)) or (m == 9 and n >= 20)
    return m * n % 2 == 0 and (narrow or (m in (10, 11) and n != 12) or m >= 13)


def open_knight(m, n):
    return n == 1 or (m >= 3 and (m, n) not in [(3, 3), (3, 5), (3, 6), (4, 4)])


# A reader of statements, which knows English and nothing of how they are made.


def numbers(words):
    return [int(each) for each in re.findall(r"\d+", words)]


def is_among(x, words):
    if re.match(r"not \d|neither |none of ", words):
        return x not in numbers(words)
    if words.startswith("at most "):
        return x <= int(words.removeprefix("at most "))
    tail = re.search(
        r"(?:(?:both )?at least (\d+) and )?(not )?(even|odd|congruent to (.*) mod (\d+))$", words
    )
    if tail:
        words = words[: tail.start()]
        least, negated, parity, named, modulus = tail.groups()
        residues = numbers(named) if named else [["even", "odd"].index(parity)]
        if (x % int(modulus or 2) in residues) != bool(negated) and x >= int(least or 0):
            return True
    for item in filter(None, re.split(", | or ", words)):
        assert re.fullmatch(r"\d+|\d+ to \d+|at least \d+", item), item
        bounds = numbers(item)
        if x >= bounds[0] and (item.startswith("at least") or x <= bounds[-1]):
            return True
    return False


def applies(case, m, n):
    if case == "m and n are both odd":
        return m * n % 2 == 1
    values = {"m": m, "n": n, "mn": m * n}
    conditions = [each.split(" is ", 1) for each in re.split(r",? and (?=(?:m|n|mn) is )", case)]
    return all(is_among(values[name], words) for name, words in conditions)


def any_applies(words, m, n):
    shared, *cases = re.split(r"(?:, or|,)? ?\((?:[a-z]|\d+)\) ", words)
    if shared and not applies(shared.removesuffix(" and"), m, n):
        return False
    return not cases or any(applies(case, m, n) for case in cases)


def read(statement, m, n):
    """The verdict that a statement gives. Exactly one of its sentences must speak of the size."""
    verdicts = []
    for sentence in statement.removesuffix(".").split(". "):
        opening, *rest = re.split(" (unless|if and only if|if) ", sentence)
        verdict = None if "left open" in opening else " has no" not in opening
        if not rest:
            verdicts.append(verdict)
        elif rest[0] != "if":
            verdicts.append(any_applies(rest[1], m, n) == (rest[0] != "unless"))
        elif any_applies(rest[1], m, n):
            verdicts.append(verdict)
    [verdict] = verdicts
    return verdict


def test_the_knight_gets_the_three_exceptions_of_schwenk():
    assert table_of(schwenk, side=10).statement("knight") == [
        "For m <= n, an m x n board has a closed knight tour unless",
        "  (a) m and n are both odd,",
        "  (b) m is 1, 2 or 4, or",
        "  (c) m is 3 and n is 4, 6 or 8.",
    ]


@pytest.mark.parametrize(
    ("verdict", "claim", "ending"),
    [
        (
            giraffe,
            {},
            "if and only if mn is even and (a) m is 5 and n is 24, 32, 34 or at least 38, "
            "(b) m is 7 and n is at least 16, or (c) m is at least 9.",
        ),
        (zebra, {}, "(c) m is 10 or 11, and n is not 12, or (d) m is at least 13."),
        (open_knight, {"closed": False}, "(c) m is 3 and n is 3, 5 or 6, or (d) m is 4 and n is 4."),
        (
            schwenk,
            {"rows": 3},
            "the 3 x n board has a closed knight tour if and only if n is at least 10 and even.",
        ),
        (giraffe, {"rows": 6}, "For n >= 1, the 6 x n board has no closed knight tour."),
        (lambda m, n: n == 1, {"closed": False}, "an open knight tour if and only if m is 1 and n is 1."),
        (lambda m, n: False, {}, "an m x n board has no closed knight tour."),
        (lambda m, n: True, {"closed": False}, "always has an open knight tour."),
        (lambda m, n: None, {}, "every size is left open."),
        (
            lambda m, n: None if m == 4 and n > 9 else schwenk(m, n),
            {},
            "open if m is 4 and n is at least 10.",
        ),
    ],
)
def test_known_tables_in_words(verdict, claim, ending):
    assert said(table_of(verdict, **claim)).endswith(ending)


def test_residues_are_named():
    table = table_of(lambda m, n: n % 4 in (1, 2) and n > 8, side=12, period=4, rows=2)
    assert said(table).endswith("if and only if n is at least 9 and congruent to 1 or 2 mod 4.")
    table = table_of(lambda m, n: n % 6 != 5, side=12, period=6, rows=2)
    assert said(table).endswith("unless n is congruent to 5 mod 6.")
    table = table_of(lambda m, n: n % 6 != 5 or None, side=12, period=6, rows=2)
    assert "if n is not congruent to 5 mod 6. It is left open if" in said(table)


def test_the_table_does_not_depend_on_its_parts():
    for table in (table_of(schwenk, side=10), table_of(schwenk, side=17, period=6)):
        assert (table.side, table.period) == (5, 2)
        assert (table.row(3).threshold, table.row(3).period) == (9, 2)
        assert (table.row(4).threshold, table.row(4).period) == (1, 1)
        assert said(table) == said(table_of(schwenk, side=11))
        assert table.has_tour(10**30, 3)
        assert table.has_tour(10**30 + 1, 10**20 + 1) is False
        assert table.row(1000).at(3)


def random_families(seed):
    """Families that agree with each other, since one is dropped if it disagrees with those before it."""
    chance = random.Random(seed)
    families = chance.choice([[], [Family(1, 2, 1, 2, False)]])
    steps = chance.choice([[0, 1], [0, 1, 2], [0, 0, 2, 4], [0, 1, 2, 3]])
    for _ in range(chance.choice([2, 10, 40])):
        rows, cols = chance.randint(1, 7), chance.randint(1, 14)
        family = Family(rows, chance.choice([0, *steps]), cols, chance.choice(steps), chance.random() < 0.6)
        try:
            Table(Claim(KNIGHT), [*families, family])
        except Fault:
            continue
        families.append(family)
    return families


def hold_against_families(seed):
    families = random_families(seed)
    strip = [None, None, 1 + seed % 11][seed % 3]
    claim = Claim(KNIGHT | {"rows": strip})
    lengths = range(1, 36)
    truth = {}
    for family in families:
        for m in lengths[family.rows - 1 :: family.row_step or 99]:
            for n in lengths[family.cols - 1 :: family.col_step or 99]:
                assert truth.setdefault((m, n), family.has_tour) == family.has_tour
                truth[n, m] = family.has_tour
    sizes = [(strip, n) for n in lengths] if strip else [(m, n) for n in lengths for m in lengths[:n]]
    partial = Table(claim, families)
    # Filling the gaps at random gives a complete table, which is worded in other ways.
    filled = table_of(lambda m, n: truth.get((m, n), seed % 2 == 0), side=16, period=12, rows=strip)
    for table, otherwise in ((partial, None), (filled, seed % 2 == 0)):
        statement = said(table)
        verdicts = [truth.get(size, otherwise) for size in sizes]
        assert [table.has_tour(*size) for size in sizes] == verdicts
        assert [read(statement, *size) for size in sizes] == verdicts, statement
        assert table.is_complete == (None not in verdicts)
    assert said(partial) == said(table_of(lambda *size: truth.get(size), side=16, period=12, rows=strip))


@pytest.mark.parametrize("seed", range(4))
def test_the_words_say_what_the_families_do(seed):
    hold_against_families(seed)


@pytest.mark.slow
def test_the_words_of_many_tables():
    for seed in range(4, 60):
        hold_against_families(seed)


def test_a_contradiction_far_out_is_found():
    families = [Family(3, 0, 1, 97, True), Family(3, 0, 2, 89, False)]
    with pytest.raises(Fault, match="contradict each other on 3x7567"):
        Table(Claim(KNIGHT), families)


def test_a_gap_far_out_is_found():
    # Every length but the multiples of both steps.
    families = [Family(3, 0, cols, step, True) for step in (97, 89) for cols in range(1, step)]
    table = Table(Claim(KNIGHT | {"rows": 3}), families)
    assert table.first_gap() == (3, 97 * 89)


def test_each_row_has_a_period_of_its_own():
    primes = [61, 67, 71, 73, 79, 83, 89, 97]
    table = Table(Claim(KNIGHT), [Family(rows, 0, 10, step, True) for rows, step in enumerate(primes, 1)])
    assert [table.row(rows).period for rows in range(1, 9)] == primes


@pytest.mark.parametrize(
    "families",
    [
        [Family(3, 0, 1, step, True) for step in (1999, 1997, 1993)],
        [Family(1, 1999, 1, 1997, True)],
        [Family(1, 97, 1, 101, True), Family(1, 1, 1, 1, True)],
        [Family(rows, 0, 1, step, True) for rows in range(1, 600) for step in (97, 101)],
    ],
)
def test_a_table_too_large_to_fill_is_refused(families):
    with pytest.raises(BadInput, match="past the limit"):
        Table(Claim(KNIGHT), families)
