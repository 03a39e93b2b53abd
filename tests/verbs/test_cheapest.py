"""The cheapest tour, against a brute force; and the weighing that bounds it."""

import json
import math
import random
from fractions import Fraction
from functools import cache
from pathlib import Path

import networkx as nx
import pytest
from brute import random_case, rectangle
from sweeps import quick_then_slow

import ktsat
from ktsat import checker


def random_costs(seed, choices=range(1, 101)):
    chance = random.Random(seed)
    of_move = cache(lambda move: chance.choice(choices))
    return lambda a, b: of_move(frozenset((a, b)))


def document_of(result, tmp_path):
    ktsat.save(result, tmp_path / "answer.json")
    return json.loads((tmp_path / "answer.json").read_text())


def is_shown(result):
    return {claim.kind: claim.checked for claim in result.claims} == {
        "tour": True,
        "value": True,
        "best": True,
    }


@pytest.mark.parametrize("seed", quick_then_slow(range(400), 60))
def test_it_agrees_with_brute_force(seed, tmp_path):
    chance = random.Random(seed)
    case = random_case(seed, clues=seed % 5 == 0)
    if seed % 2:
        rows, cols, leaps = chance.choice(
            [(4, 4, [(0, 1)]), (3, 5, [(0, 1)]), (3, 7, [(1, 2)]), (3, 3, [(0, 1), (1, 1)])]
        )
        case = rectangle(rows, cols, leaps=leaps, closed=seed % 4 == 1, start=chance.choice([None, (0, 0)]))
    cost = random_costs(seed, chance.choice([range(100), range(-5, 6), [0, 1], [0.1, 0.25, -2.5, 7], [3]]))
    problem = case.problem()
    moves = [move for move in ktsat.move_graph(problem).edges if set(move) != {case.start, case.end}]
    use, avoid = (
        [[move] for move in chance.sample(moves, 2)] if len(moves) > 8 and seed % 3 == 0 else ([], [])
    )
    tours = [case.moves(path) for path in case.numberings()]
    tours = [
        made for made in tours if made >= set(map(frozenset, use)) and made.isdisjoint(map(frozenset, avoid))
    ]
    result = ktsat.optimize(problem, "cheapest", cost=cost, use=use, avoid=avoid)
    if not tours:
        assert result.status == "impossible"
        return
    least = min(sum(Fraction(str(cost(*move))) for move in made) for made in tours)
    assert (result.value, result.bound, result.optimal) == (float(least), float(least), True)
    document = document_of(result, tmp_path)
    assert ktsat.check(document).claims == result.claims == ktsat.draw(document).claims
    if len(case.squares) > 1:
        shown = checker.least_cost(checker.Question(document["problem"]), document["weighing"])
        assert shown <= least and is_shown(result) == (shown == least)


@pytest.mark.parametrize("closed", [False, True])
def test_a_large_board_comes_near_its_bound(closed):
    result = ktsat.optimize("40x40", "cheapest", cost=random_costs(1), closed=closed, time_limit=4)
    assert is_shown(result) and result.bound <= result.value < 1.003 * result.bound


@pytest.mark.parametrize(
    ("board", "question"),
    [
        ("6x6x6", {}),
        ("21x21", {"piece": "king", "closed": True}),
        ("21x22", {"wrap": "klein", "start": (0, 0)}),
        ("22x22", {"closed": True, "symmetry": "half-turn"}),
        ("22x22", {"via": [(0, 0), (21, 21), (0, 21)]}),
    ],
)
def test_any_board_and_rule(board, question):
    result = ktsat.optimize(board, "cheapest", cost=random_costs(2), time_limit=2.5, **question)
    assert is_shown(result) and result.bound <= result.value < 1.3 * result.bound


def test_a_damaged_document_loses_its_claim(tmp_path):
    result = ktsat.optimize("24x24", "cheapest", cost=lambda a, b: abs(a[0] - b[0]), closed=True)
    document = document_of(result, tmp_path)
    assert result.optimal and is_shown(result)
    assert f"Proved: it costs {result.value}, and no tour costs less." in checker.check_document(document)
    weighing = document["weighing"] | {"squares": [[5, 5, 10**9]]}
    assert "less than" in checker.check_document(document | {"weighing": weighing})
    assert "Not checked: that it is the best" in ktsat.check(document | {"weighing": weighing}).reason
    assert ktsat.check(document | {"weighing": {"scale": 0}}).status == "faulty"
    assert ktsat.check(document | {"value": result.value - 1}).status == "faulty"
    del document["problem"]["costs"][7]
    with pytest.raises(checker.BadInput, match="no cost"):
        checker.check_document(document)
    with pytest.raises(ktsat.InputError, match="no cost"):
        ktsat.check(document)


def test_costs_that_no_decimal_holds():
    result = ktsat.optimize("5x5", "cheapest", cost=math.dist, piece="king", closed=True)
    assert (
        result.value == pytest.approx(24 + math.sqrt(2)) and result.bound <= result.value and is_shown(result)
    )


def test_a_graphs_weights(cli):
    network = nx.complete_graph("abcde")
    nx.set_edge_attributes(network, 9, "weight")
    nx.add_cycle(network, "acebd", weight=0.5)
    nx.write_graphml(network, "graph.graphml")
    assert ktsat.optimize(network, "cheapest", closed=True).value == 2.5
    assert "It costs 2," in cli("optimize graph.graphml --goal cheapest -o answer.json").out
    assert "It costs 2.5," in cli("optimize answer.json --goal cheapest --closed").out
    assert ktsat.check("answer.json", network).status == "valid"
    del network["a"]["b"]["weight"]
    with pytest.raises(ktsat.InputError, match="a to b has no cost"):
        ktsat.optimize(network, "cheapest")
    assert ktsat.optimize(network, "cheapest", avoid=[("a", "b")]).value == 2


@pytest.mark.parametrize(
    ("heading", "row"),
    [
        ("", '"{},{}","{},{}",{}.5'),
        ("from row,from col,to row,to col,cost\r\n", "{},{},{},{},{}.5"),
        ("\ufeffvon;nach;Kosten\n", "{},{};{},{};{},5"),
        ("# A remark\n\n", "{},{}\t{},{}\t{}.5"),
        ("", "{},{} {},{} {}.5"),
        ("move, cost\n", "{},{}:{},{}, {}.5"),
    ],
)
def test_a_table_of_costs(heading, row, cli):
    cost = random_costs(3)
    rows = [row.format(*a, *b, cost(a, b)) for a, b in ktsat.move_graph("3x4").edges]
    Path("costs.csv").write_text(heading + "\n".join(rows), encoding="utf-8")
    expected = ktsat.optimize("3x4", "cheapest", cost=lambda a, b: cost(a, b) + 0.5).value
    assert f"It costs {expected}," in cli("optimize 3x4 --goal cheapest --costs costs.csv -o tour.txt").out
    assert cli("check tour.txt").code == 0


@pytest.mark.parametrize(
    ("cost", "words"),
    [
        (lambda a, b: math.inf, "finite number"),
        (lambda a, b: math.nan, "finite number"),
        (lambda a, b: None, "finite number"),
        (lambda a, b: "3", "finite number"),
        (lambda a, b: 10**400, "finite number"),
        (lambda a, b: a[0], "the same either way"),
        ({("a1", "a2"): 1}, "not a knight's move"),
        ({("a1", "b3"): 1}, "has no cost"),
        (7, "function"),
        (None, "needs costs"),
    ],
)
def test_bad_costs(cost, words):
    with pytest.raises(ktsat.InputError, match=words):
        ktsat.optimize("5x5", "cheapest", cost=cost)


@pytest.mark.parametrize(
    ("heading", "row"),
    [("Tolls\n\nfrom,to,cost,note", "{a},{b},{cost},paid"), ("weight;from;to", "{cost};{a};{b}")],
)
def test_a_heading_says_where_the_costs_are(cli, heading, row):
    moves = [("a1", "b1", 2), ("b1", "c1", 30), ("c1", "d1", 400)]
    Path("costs.csv").write_text(
        "\n".join([heading, *(row.format(a=a, b=b, cost=cost) for a, b, cost in moves)])
    )
    assert ktsat.optimize("1x4", "cheapest", piece="wazir", cost="costs.csv").value == 432


def test_bad_uses(cli):
    Path("costs.csv").write_text("a1;b3;2,5\na1;c2;1.200\n")
    assert "may part thousands" in cli("optimize 5x5 --goal cheapest --costs costs.csv").err
    Path("costs.csv").write_text("a1,b3,1O\n")
    assert "line 1" in cli("optimize 5x5 --goal cheapest --costs costs.csv").err
    Path("costs.csv").write_text("a1,b3,1\na1,c2\n")
    assert "line 2" in cli("optimize 5x5 --goal cheapest --costs costs.csv").err
    assert "costs are for the goal cheapest" in cli("optimize 5x5 --goal longest --costs costs.csv").err
    with pytest.raises(ktsat.InputError, match="past the limit"):
        ktsat.optimize("600x600", "cheapest", cost=math.dist)


@pytest.mark.parametrize(("sign", "constant"), [(1, 0), (-1, 7)])
def test_a_model_whose_objective_is_such_a_sum(sign, constant):
    model = ktsat.build_model("24x24", closed=True)
    steep = sum(abs(a[0] - b[0]) * taken for (a, b), taken in model.arcs.items())
    (model.cp_model.minimize if sign == 1 else model.cp_model.maximize)(sign * steep + constant)
    least = ktsat.optimize("24x24", "cheapest", cost=lambda a, b: abs(a[0] - b[0]), closed=True).value
    result = ktsat.solve(model)
    assert (result.value, result.optimal, result.value_of(steep)) == (sign * least + constant, True, least)
    assert is_shown(result) == (sign == 1)
