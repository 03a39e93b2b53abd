import numpy as np
import pytest
from brute import SYMMETRIC, maps_of, rectangle

import ktsat

KINDS = {
    "half-turn": lambda a, b, c, d: (a, d) == (-1, -1),
    "quarter-turn": lambda a, b, c, d: b * c == -1,
    "mirror": lambda a, b, c, d: a * d - b * c == -1,
}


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
        images = []
        for image in maps_of(case):
            (a, c), (b, d) = (np.subtract(image[each], image[0, 0]) for each in ((1, 0), (0, 1)))
            images += [image] * KINDS[symmetry](int(a), int(b), int(c), int(d))
        if not images:
            with pytest.raises(ktsat.InputError, match="no quarter-turn symmetry"):
                ktsat.solve(case.problem(), symmetry=symmetry)
            continue

        def is_symmetric(path, case=case, images=images):
            return any(
                case.moves(tuple(image[each] for each in path)) == case.moves(path) for image in images
            )

        result = ktsat.solve(case.problem(), symmetry=symmetry)
        assert (result.status == "found") == any(map(is_symmetric, case.numberings())), case
        assert result.tour is None or is_symmetric(tuple(result.tour))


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
