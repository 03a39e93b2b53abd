"""The proof about a remainder is written as strictly as any other."""

import pytest

from ktsat import certificate_checker

COLOURS = {"even": 1, "odd": -1, "hub": -1}
SPLIT = {"split": [[0, 0], [1, 2]]}
REGION = {"weight": 1, "squares": [[0, 0]]}


def check(proof):
    """An open tour of the 5x5 board cannot start on the rarer colour."""
    problem = {"rows": ["#####"] * 5, "leaps": [[1, 2]], "closed": False, "start": [0, 1]}
    certificate = {"cases": [{"by": "remainder", "proof": proof}]}
    document = {"format": "ktsat/2", "problem": problem, "status": "impossible", "certificate": certificate}
    return certificate_checker.check_document(document)


@pytest.mark.parametrize("proof", [[COLOURS], [SPLIT, COLOURS, COLOURS]])
def test_a_proper_proof(proof):
    assert check(proof).startswith("Proved")


@pytest.mark.parametrize(
    ("proof", "fault"),
    [
        ([COLOURS, {"nonsense": 1}], "left over after step 1"),
        ([SPLIT, COLOURS, COLOURS, COLOURS], "left over after step 3"),
        ([COLOURS | {"nonsense": 1}], "unknown key"),
        ([COLOURS | {"squares": [[0, 0, 1], [0, 0, -1]]}], "weighed twice"),
        ([COLOURS | {"regions": [REGION | {"nonsense": 1}]}], "unknown key"),
        ([COLOURS | {"regions": [REGION | {"squares": [[0, 0], [0, 0]]}]}], "a square twice"),
        ([SPLIT | {"even": 1}, COLOURS, COLOURS], "two nodes"),
        ([{"split": [[0, 0], [4, 4]]}, COLOURS, COLOURS], "no move"),
        ([{"split": ["hub", "hub"]}, COLOURS, COLOURS], "no move"),
    ],
)
def test_an_improper_proof(proof, fault):
    with pytest.raises(certificate_checker.Fault, match=fault):
        check(proof)
