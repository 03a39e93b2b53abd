"""A survey's map of sizes begins at the least sizes that were asked for."""

import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest

import ktsat
from ktsat.render.layout import PAGE, place
from ktsat.render.placement import Coarse


@pytest.fixture(scope="module")
def survey():
    with ThreadPoolExecutor(1) as executor:
        return ktsat.survey(rows="3..4", cols="3..4", executor=executor)


def test_in_text(survey):
    assert "Rows down, columns across.\n   3 4\n3  x T\n4  T x\nT  a tour\n" in str(survey)
    assert "Shown" not in str(survey)


def test_in_a_picture(survey, tmp_path):
    ktsat.save(survey, tmp_path / "map.svg")
    picture = (tmp_path / "map.svg").read_text()
    assert sorted(re.findall(r">(\d+)<", picture)) == ["3", "3", "4", "4"]
    assert "Shown" not in picture


def test_in_pixels(survey):
    placement = place(survey.problem, replace(PAGE, cells=1), figure=survey.figures[0])
    assert isinstance(placement, Coarse)
    names = survey.problem.graph.names(np.ravel(placement.patches[0].nodes))
    assert list(names) == [(3, 3), (3, 4), (4, 3), (4, 4)]


def test_the_holes_at_the_edge_of_a_board_stay():
    assert "   0 1 2\n0\n1 " in str(ktsat.solve("...\n.##\n.##\n"))


def test_cases_that_no_map_can_name_are_listed(tmp_path):
    with ThreadPoolExecutor(1) as executor:
        removals = ktsat.survey("4x6", remove=2, closed=True, executor=executor)
    names = [name for name, _ in removals.table]
    assert len(names) == sum(removals.tally.values()) > 60
    assert re.findall(r"4x6 less \S+ \S+", str(removals)) == names
    ktsat.save(removals, tmp_path / "cases.svg")
    assert re.findall(r">(4x6 less [^<]+)<", (tmp_path / "cases.svg").read_text()) == names
