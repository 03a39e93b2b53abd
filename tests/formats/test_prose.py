"""A text of prose is no mask, and a mask with titles is no prose."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import ktsat

TABLE = (
    "# Notes\n\nWhere these come from.\n\n| Files | Origin | Use |\n|---|---|---|\n| all | home | none |\n"
)
PROSE = {
    "table": TABLE,
    "rule": "Some words.\n\n---\n\nMore words.\n",
    "last rule": "Some words.\n\n___\n",
    "transition": "Some words.\n\n========\n\nMore words.\n",
    "aligned table": "Some words.\n\nName | Use\n:--- | ---:\nall | none\n",
    "underline": "Notes\n~~~~~\n\nSome words.\n",
    "code": "int main() {\n  if (ready) {\n    go();\n}\n}\n",
}


@pytest.mark.parametrize("text", PROSE.values(), ids=PROSE)
def test_prose_is_refused(text):
    with pytest.raises(ktsat.InputError, match="this is prose"):
        ktsat.parse(text)


@pytest.mark.parametrize("spelling", [{"hole": "."}, {"square": "#"}, {"size": "1x"}, {"invert": True}])
def test_options_for_the_masks_beside_it_do_not_make_it_one(spelling):
    with pytest.raises(ktsat.InputError, match="this is prose"):
        ktsat.parse(TABLE, **spelling)


@pytest.mark.parametrize(
    ("text", "spelling", "outline"),
    [
        ("---\n", {}, "1x3"),
        ("My board\n####\n", {}, "1x4"),
        ("My board\n...\n", {}, "1x3"),
        ("My board\n***\n***\n", {}, "2x3"),
        ("One\ntwo\nthree\n###\n###\nfour\n", {}, "2x3"),
        ("One\ntwo\nthree\n***\n***\n***\nfour\n", {}, "3x3"),
        ("Above\n######\nbelow\n", {"size": "2x"}, "2x3"),
        ("Above\n***\nbelow\n", {"square": "*"}, "1x3"),
        ("Above\nktsat: --open\n###\nbelow\n", {}, "1x3"),
    ],
)
def test_small_boards_among_words_are_read(text, spelling, outline):
    assert ktsat.parse(text, **spelling).board.outline == outline


@pytest.mark.parametrize("marks", ["#.", "10", "Xo", "*.", "#-"])
@pytest.mark.parametrize("rows", ["###", "#####", "##.#", "# # #", "###\n###", "###\n#.#"])
def test_titles_and_footers_change_no_mask(marks, rows):
    mask = rows.translate(str.maketrans("#.", marks)) + "\n"
    spelling = {"hole": "o"} if marks == "Xo" else {}
    board = ktsat.parse(mask, **spelling).board
    for around in ("Title\n{}Footer\n", "Title\n\n{}\nFooter\n", "One\ntwo\n{}", "One\ntwo\nthree\n{}"):
        assert ktsat.parse(around.format(mask), **spelling).board == board


def test_solve_and_survey_name_the_cause(cli):
    Path("masks").mkdir()
    Path("masks/NOTES.md").write_text(TABLE)
    Path("masks/ring.txt").write_text("###\n#.#\n###\n")
    done = cli("solve masks/NOTES.md")
    assert (done.code, done.out) == (2, "")
    assert "'|---|---|---|' on line 6" in done.err
    with ThreadPoolExecutor(1) as executor:
        outcomes = dict(ktsat.survey(masks="masks", executor=executor).table)
    assert outcomes["ring.txt"] == "found"
    assert outcomes["NOTES.md"].startswith("undecided: ")
    assert "this is prose" in outcomes["NOTES.md"]
