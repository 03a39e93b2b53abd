"""A rule that is added to the list is read and written like those that ktsat has."""

import json
from dataclasses import dataclass
from pathlib import Path

import pytest

import ktsat
from ktsat.checker import KEYS
from ktsat.core.rules import RULES
from ktsat.core.rules.rule import Rule

GRID = "1 4 7 10\n12 9 2 5\n3 6 11 8\n"


@dataclass(frozen=True)
class LastRow(Rule):
    """The tour ends in a given row."""

    row: int

    keyword = "last_row"
    flag = "--last-row"

    @classmethod
    def read(cls, value, graph):
        return None if value is None else cls(value)

    @property
    def value(self):
        return self.row

    def stored(self, graph):
        return {"row": self.row}

    @classmethod
    def from_stored(cls, stored, graph):
        return stored["row"]

    @classmethod
    def add_option(cls, group):
        group.add_argument("--last-row")

    @classmethod
    def from_option(cls, parsed):
        return int(parsed)

    def options(self, graph):
        return ["--last-row", str(self.row)]

    def words(self):
        return f"its end in row {self.row}"

    def fault(self, walk):
        row, _ = walk.graph.name(walk.order[-1])
        return None if row == self.row else f"the tour ends in row {row}"

    def constrain(self, model):
        raise NotImplementedError("these tests solve nothing")


@pytest.fixture(autouse=True)
def one_more_rule(tmp_path, monkeypatch):
    monkeypatch.setattr("ktsat.checker.KEYS", KEYS | {"last_row"})
    monkeypatch.chdir(tmp_path)
    RULES.append(LastRow)
    yield
    RULES.remove(LastRow)


@pytest.mark.parametrize("name", ["question.txt", "question.json"])
def test_it_is_saved_and_read_back(name):
    ktsat.save(ktsat.parse("####\n####\n####", last_row=0), name)
    assert ktsat.read(name).rules == (LastRow(0),)
    assert ktsat.read(name, last_row=2).rules == (LastRow(2),)


def test_check_holds_a_tour_against_it(cli):
    assert ktsat.check(GRID, last_row=1).status == ktsat.check(GRID, "3x4", last_row=1).status == "valid"
    assert "ends in row 1" in ktsat.check(GRID, last_row=0).reason
    assert "ends in row 1" in ktsat.check("ktsat: --last-row 0\n" + GRID).reason
    Path("tour.txt").write_text(GRID)
    assert [cli(f"check tour.txt --last-row {row}").code for row in (0, 1)] == [1, 0]


def test_its_key_is_written_only_where_it_is_asked_for():
    standing = [
        "rows",
        "leaps",
        "wrap",
        "closed",
        "start",
        "end",
        "clues",
        "symmetry",
        "goal",
        "custom_rules",
    ]
    ktsat.save(ktsat.parse("##\n##"), "plain.json")
    ktsat.save(ktsat.parse("##\n##", last_row=0), "asked.json")
    assert list(json.loads(Path("plain.json").read_text())["problem"]) == standing
    document = json.loads(Path("asked.json").read_text())
    assert list(document["problem"]) == [*standing, "last_row"]

    document["problem"]["last_row"] = "top"
    with pytest.raises(ktsat.InputError, match="malformed: last_row cannot be 'top'"):
        ktsat.check(document)


def test_hcp_refuses_it_by_name():
    with pytest.raises(ktsat.InputError, match="TSPLIB cannot hold its end in row 1"):
        ktsat.export("3x4", "hcp", "board.hcp", last_row=1)
    assert not Path("board.hcp").exists()


@pytest.mark.parametrize("keyword", ["first_row", "custom_rules"])
@pytest.mark.parametrize("verb", [ktsat.parse, ktsat.check, ktsat.solve])
def test_other_keywords_are_refused(verb, keyword):
    with pytest.raises(TypeError, match=keyword):
        verb(GRID, **{keyword: 1})
