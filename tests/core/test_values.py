"""Values can be copied, compared and sent to another process."""

import pickle

import pytest
from brute import ROOT

import ktsat

SAMPLES = ROOT / "tests/samples/1.1.0"


def test_values_can_be_copied_compared_and_pickled():
    problem = ktsat.Problem(ktsat.Board.rectangle(5, 5), start="a5", clues={25: (2, 2)})
    assert (problem.start, problem.clues) == ((0, 0), ((25, (2, 2)),))
    assert problem.replace(clues=()) != problem
    assert len({problem, problem.replace(reading="from a file")}) == 1
    for result in (ktsat.solve(problem), ktsat.solve("4x4")):
        copied = pickle.loads(pickle.dumps(result))
        assert (copied, str(copied), copied.evidence) == (result, str(result), "checked")


@pytest.mark.parametrize(
    "name", ["theorem-strip.json", "prove-magic.json", "solve-box.json", "solve-graph.json"]
)
def test_an_opened_document_can_be_pickled(name):
    result = ktsat.draw(SAMPLES / name)
    copied = pickle.loads(pickle.dumps(result))
    assert (str(copied), copied.evidence) == (str(result), "checked")
