"""The rule that docs/architecture.md adds as its example, run from that page."""

import json
import re
import sys
import types
from pathlib import Path

import pytest
from brute import ROOT, rectangle

import ktsat
from ktsat import checker
from ktsat.core.rules import RULES


@pytest.fixture(autouse=True)
def early(monkeypatch):
    """One new file, one line in a list, and one key in the checker."""
    (source,) = re.findall(r"```python\n(.*?)```", (ROOT / "docs/architecture.md").read_text(), re.DOTALL)
    module = types.ModuleType("early")
    monkeypatch.setitem(sys.modules, "early", module)
    exec(source, vars(module))
    monkeypatch.setattr(checker, "KEYS", checker.KEYS | {"early"})
    RULES.append(module.Early)
    yield
    RULES.remove(module.Early)


def test_it_is_solved_as_a_brute_force_solves_it():
    case = rectangle(3, 4, start=(0, 0))
    tours = list(case.numberings())
    statuses = set()
    for square in case.squares:
        fitting = [tour for tour in tours if square in tour[:6]]
        result = ktsat.solve(case.problem(), early=square, unique=True)
        assert (result.status, result.unique) == ("found" if fitting else "impossible", len(fitting) == 1)
        assert not fitting or tuple(result.tour) in fitting
        statuses.add(result.status)
    assert statuses == {"found", "impossible"}


def test_it_has_its_flag_words_mask_and_document(cli):
    done = cli("solve 5x5 --start 0,0 --early c3 -o tour.json -o tour.txt")
    assert "from 0,0 with 2,2 in its first half." in done.out
    assert json.loads(Path("tour.json").read_text())["problem"]["early"] == [2, 2]
    assert "--early 2,2" in Path("tour.txt").read_text()
    assert ktsat.read("tour.json").early == ktsat.check("tour.txt").problem.early == (2, 2)
    assert "early" not in json.loads(cli("solve 5x5 --json").out)["problem"]


def test_the_verifier_holds_a_tour_to_it():
    tour = "1 4 7 10\n12 9 2 5\n3 6 11 8\n"
    assert ktsat.check(tour, early=(2, 1)).status == "valid"
    assert ktsat.check(tour, early=(0, 2)).reason == "Fault: 0,2 is not in the tour's first half."


def test_the_other_verbs_keep_it():
    case = rectangle(3, 4)
    fitting = [tour for tour in case.numberings() if (0, 1) in tour[:6]]
    assert set(ktsat.starts("3x4", early=(0, 1)).starts) == {tour[0] for tour in fitting}
    assert tuple(ktsat.optimize("3x4", "fewest-turns", early=(0, 1)).tour) in fitting
    assert tuple(ktsat.puzzle("3x4", early=(0, 1)).tour) in fitting
    assert ktsat.hint("3x4", start=(0, 0), early=(1, 0)).status == "impossible"


@pytest.mark.parametrize("closed", [False, True])
def test_each_numbering_that_keeps_it_is_counted_listed_and_drawn(closed):
    case = rectangle(3, 4, leaps=[(0, 1)], closed=closed)
    fitting = [tour for tour in case.numberings() if (0, 1) in tour[:6]]
    problem = case.problem().replace(early=(0, 1))
    counted = ktsat.count(problem)
    assert counted.value == len(fitting)
    assert closed or counted.closing == len([tour for tour in fitting if case.joined(tour[0], tour[-1])])
    assert counted.convention == "each numbering that fits the question is one tour"
    assert sorted(map(tuple, ktsat.tours(problem))) == sorted(fitting)
    assert set(map(tuple, ktsat.tours(problem, sample=5))) <= set(fitting)


@pytest.mark.parametrize("command", ["repair 5x5", "export 5x5 --to hcp"])
def test_a_verb_that_cannot_keep_it_says_so(cli, command):
    done = cli(f"{command} --early 2,2")
    assert done.code == 2
    assert "2,2 in its first half" in done.err
