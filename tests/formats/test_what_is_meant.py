"""Files that could be taken for another board than their author meant. Each is read rightly, or refused."""

import json
import shutil
from itertools import pairwise
from pathlib import Path

import networkx as nx
import openpyxl
import pytest
from brute import ROOT

import ktsat

FILES = ROOT / "tests/files"


def test_a_game_gives_its_position():
    problem = ktsat.read(FILES / "position.pgn")
    assert (problem.board, problem.start) == (ktsat.Board.rectangle(8, 8), (7, 0))


@pytest.mark.parametrize(
    ("name", "settling"),
    [
        ("one_obstacle.txt", {"--hole X": 24, "--square X": 1}),
        ("star_holes.txt", {"--hole '*'": 13, "--square '*'": 3}),
        ("adjacency_matrix.txt", {"--adjacency": 8, "--square 1": 28}),
    ],
)
def test_an_ambiguous_file_is_refused_with_the_options_that_settle_it(cli, name, settling):
    refused = cli("solve", FILES / name)
    assert refused.code == 2
    for option, squares in settling.items():
        assert option in refused.err
        Path("answer.json").write_text(cli(f"solve {option} --json", FILES / name).out)
        assert len(ktsat.read("answer.json").board) == squares


def test_a_title_that_could_be_a_row():
    with pytest.raises(ktsat.InputError, match="could be a title or a row"):
        ktsat.read(FILES / "word_row.txt")
    assert len(ktsat.read(FILES / "word_row.txt", square="#BW").board) == 16
    assert len(ktsat.parse("BWBW\n\n" + "####\n" * 3).board) == 12


def test_no_row_passes_for_a_remark_behind_another():
    rows = ["o-o", "--o", "-oo", "ooo", "o-o", "ooo", "o-o"]
    labelled = "".join(f"{label}{row}\n" for label, row in zip("ABCDEFG", rows, strict=True))
    assert ktsat.parse(labelled).board == ktsat.parse("\n".join(rows)).board


def test_a_hash_is_a_square_however_few_there_are():
    assert list(ktsat.parse(".....\n..#..\n.....\n").board) == [(1, 2)]


def test_labels_under_an_empty_markdown_header():
    text = "|   |   |   |\n|---|---|---|\n|   | a | b |\n| 2 | # | . |\n| 1 | # | # |\n"
    assert ktsat.parse(text).board == ktsat.parse("#.\n##").board


def test_brackets_three_deep_are_a_box():
    board = ktsat.parse("[[[1, 0], [1, 1]], [[1, 0], [1, 1]]]").board
    assert (board.layers, len(board)) == (2, 6)


def test_tours_from_other_programs():
    table = ktsat.check(FILES / "markdown_open_row.md", "5x5")
    assert (table.status, table.tour[0], table.tour[-1]) == ("valid", (2, 2), (0, 4))
    assert ktsat.check(FILES / "tour_in_object.json", closed=True).status == "valid"


@pytest.mark.parametrize(("goal", "value"), [("fewest-turns", 35), ("fewest-crossings", 56)])
def test_the_value_of_anyones_tour(cli, goal, value):
    assert f"value is {value} " in cli(f"check --closed --goal {goal}", FILES / "tour_value.json").out


@pytest.mark.parametrize(
    ("name", "options", "circuits"),
    [("dimacs_bare_p.col", {}, 10), ("adjacency_matrix.txt", {"adjacency": True}, 7)],
)
def test_graphs(name, options, circuits):
    assert ktsat.count(ktsat.read(FILES / name, **options), closed=True).value == circuits


@pytest.mark.parametrize("write", [nx.to_graph6_bytes, nx.to_sparse6_bytes])
@pytest.mark.parametrize("header", [True, False])
@pytest.mark.parametrize("nodes", [5, 12, 62, 63, 80])
def test_graph6_and_sparse6(write, header, nodes):
    graph = nx.gnp_random_graph(nodes, 0.3, seed=nodes)
    board = ktsat.parse(write(graph, header=header).decode()).board
    assert list(board) == list(graph)
    assert set(map(frozenset, board.edges.tolist())) == set(map(frozenset, graph.edges))


def test_xml_says_its_own_encoding():
    assert set(ktsat.read(FILES / "latin2.graphml").board) == {"Łódź", "Płock", "Toruń"}


@pytest.mark.parametrize("name", ["far_cell.xlsx", "deep_name.json"])
def test_a_file_past_a_limit(cli, name):
    refused = cli("solve", FILES / name)
    assert (refused.code, "past the limit" in refused.err) == (2, True)


def test_a_document_says_how_its_board_was_read(cli):
    shutil.copy(FILES / "same_titled_and_indented.txt", "mask.txt")
    reading = ktsat.read("mask.txt").reading
    assert "dropped" in reading
    assert json.loads(cli("solve mask.txt --json").out)["reading"] == reading
    cli("solve mask.txt -q -o answer.json")
    assert json.loads(Path("answer.json").read_text())["reading"] == reading


def test_a_workbook_that_is_open_at_its_notes(cli):
    book = openpyxl.Workbook()
    book.active.title = "Notes"
    book.active.append(["Remember to check the corners"])
    book.create_sheet("Board").append(["#", "#", "#"])
    book.save("book.xlsx")
    refusal = cli("solve book.xlsx").err
    assert all(words in refusal for words in ("'Notes'", "'Board'", "with that one open"))


@pytest.mark.parametrize("verb", ["solve", "check", "draw"])
def test_leaps_written_as_floats(cli, verb):
    document = json.loads(cli("solve 3x4 --json").out)
    document["problem"]["leaps"] = [[1.0, 2.0]]
    Path("answer.json").write_text(json.dumps(document))
    assert "1.0" in cli(f"{verb} answer.json").err


@pytest.mark.parametrize(
    "text", ["[[NaN, 0, 1], [0, 1, 1], [1, 1, 1]]", "[[0, 1, 1], [1, 1, 1], [Infinity, 0, 1]]"]
)
def test_no_row_of_a_matrix_is_lost_for_a_word_in_it(text):
    with pytest.raises(ktsat.InputError, match=r"'(NaN|Infinity)'"):
        ktsat.parse(text)


def test_a_tour_in_a_terminals_colours(cli):
    Path("tour.txt").write_text(
        "".join(f"\x1b[1;32m{line}\x1b[0m\n" for line in cli("solve 3x4").out.splitlines())
    )
    assert cli("check tour.txt").code == 0


@pytest.mark.parametrize("form", ["[{}]", "// mine\n{}"])
def test_a_document_in_a_list_or_below_a_remark(cli, form):
    Path("answer.json").write_text(form.format(cli("solve 3x4 --json").out))
    assert "stand alone" in cli("check answer.json").err


def test_many_moves_on_a_line_of_options():
    tour = ktsat.solve("40x40").tour
    moves = " ".join(f"--use {a},{b}:{c},{d}" for (a, b), (c, d) in pairwise(tour))
    problem = ktsat.parse(f"ktsat: --closed {moves} --open\n" + f"{'#' * 40}\n" * 40)
    assert set(map(frozenset, problem.use)) == set(map(frozenset, pairwise(tour)))


@pytest.mark.parametrize("blank", ["\v", "\f", "\x1c", "\x85", "\u2028", "\xa0"])
def test_a_text_of_odd_blanks_is_empty(blank):
    with pytest.raises(ktsat.InputError, match="empty"):
        ktsat.parse(blank)
