"""The rule of a Markdown table may have a single dash a cell, and then looks like a row of holes."""

import pytest

import ktsat

RING = "###\n#.#\n###\n"


@pytest.mark.parametrize(
    ("table", "plain"),
    [
        ("|#|#|#|\n|-|-|-|\n|#|.|#|\n|#|#|#|\n", RING),
        ("| # | # | # |\n| - | - | - |\n| # | . | # |\n| # | # | # |\n", RING),
        ("| | | |\n|-|-|-|\n|#|#|#|\n|#|.|#|\n|#|#|#|\n", RING),
        ("|   |   |   |\n| - | - | - |\n| # | # | # |\n| # | # | # |\n", "###\n###\n"),
        # Dashes are the holes of these.
        ("|#|#|#|\n|-|-|-|\n|#|-|#|\n", "###\n...\n#.#\n"),
        ("|#|#|#|\n|-|-|-|\n|#|#|#|\n", "###\n...\n###\n"),
    ],
)
def test_a_rule_of_single_dashes(table, plain):
    assert ktsat.parse(table) == ktsat.parse(plain)
