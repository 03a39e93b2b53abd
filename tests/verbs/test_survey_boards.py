import csv
import itertools
import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import networkx as nx
import pytest

import ktsat


@pytest.fixture
def survey():
    with ThreadPoolExecutor(1) as executor:
        yield lambda *board, **options: ktsat.survey(*board, executor=executor, **options)


def table(path):
    with open(path, newline="") as file:
        return list(csv.DictReader(file))


def test_boxes_with_their_table_and_maps(survey, tmp_path):
    result = survey(layers="2..3", rows=3, cols="3..4", closed=True, csv=tmp_path / "all.csv")
    assert result.table == (
        ("2x3x3", "impossible"),
        ("2x3x4", "found"),
        ("3x3x3", "impossible"),
        ("3x3x4", "found"),
    )
    rows = table(tmp_path / "all.csv")
    assert all(row["name"] == "{layers}x{rows}x{cols}".format(**row) for row in rows)
    assert [figure.caption.split(".")[0] for figure in result.figures] == ["2 layers", "3 layers"]
    assert [{mark.symbol: mark.squares for mark in figure.marks} for figure in result.figures] == 2 * [
        {"x": ((3, 3),), "T": ((3, 4),)}
    ]


def test_a_survey_of_boxes_resumes_and_widens(survey, tmp_path):
    path = tmp_path / "boxes.jsonl"
    survey(layers=2, rows=2, cols="2..3", output=path)
    before = [json.loads(line)["stats"] for line in path.read_text().splitlines()]
    survey(layers="1..2", rows=2, cols="2..3", output=path)
    whole = path.read_text()
    lines = sorted(map(json.loads, whole.splitlines()), key=lambda line: line["survey"]["case"])
    assert [line["survey"]["name"] for line in lines] == ["1x2x2", "1x2x3", "2x2x2", "2x2x3"]
    assert [line["stats"] for line in lines[2:]] == before
    survey(layers="1..2", rows=2, cols="2..3", output=path)
    assert path.read_text() == whole
    with pytest.raises(ktsat.InputError, match="different survey"):
        survey(rows=2, cols="2..3", output=path)


def test_removals_from_a_cube_are_up_to_its_symmetries(survey):
    # Two corners of a cube share an edge, a face or nothing.
    names = [name for name, _ in survey(layers=2, rows=2, cols=2, remove=2).table]
    assert names == [f"2x2x2 less 0,0,0 {other}" for other in ("0,0,1", "0,1,1", "1,1,1")]
    (figure,) = survey("2x2x3", remove=1).figures
    assert sorted(figure.marks[0].squares) == list(itertools.product(range(2), range(2), range(3)))


@pytest.mark.parametrize("wrap", ["mobius", "klein"])
def test_twisted_boards_agree_with_solve(survey, wrap):
    for name, outcome in survey(rows="1..3", cols="2..4", closed=True, wrap=wrap).table:
        assert outcome == ktsat.solve(name, closed=True, wrap=wrap).status


def test_the_petersen_graph_is_hypohamiltonian(survey, tmp_path):
    for _ in range(2):
        result = survey(nx.petersen_graph(), remove=1, closed=True, output=tmp_path / "all.jsonl")
        assert result.table == tuple((f"graph less {node}", "found") for node in range(10))
    assert "The graph without each node" in str(result)


def test_several_networkx_graphs(survey, tmp_path):
    graphs = {"ring": nx.cycle_graph(5), "star": nx.star_graph(3), "arrow": nx.DiGraph([(0, 1)])}
    path = tmp_path / "graphs.jsonl"
    survey(masks={"star": graphs["star"]}, start=0, output=path)
    result = survey(masks=graphs, start=0, output=path)
    assert [outcome.split(":")[0] for _, outcome in result.table] == ["found", "impossible", "undecided"]
    assert len(path.read_text().splitlines()) == 3
    with pytest.raises(ktsat.InputError, match="different survey"):
        survey(masks=graphs, output=path)
    counts = survey(masks=map(nx.complete_graph, (4, 5)), closed=True, count=True)
    assert counts.table == (("0", "3"), ("1", "12"))


def test_a_folder_of_graph_files_and_masks(survey, tmp_path):
    folder = tmp_path / "boards"
    folder.mkdir()
    (folder / "a.col").write_text("p edge 3 2\ne 1 2\ne 2 3\n")
    (folder / "b.hcp").write_text("TYPE: HCP\nDIMENSION: 3\nEDGE_DATA_SECTION\n1 2\n2 3\n-1\n")
    (folder / "c.txt").write_text("####\n" * 6)
    survey(masks=folder, csv=tmp_path / "all.csv")
    cells = [(row["rows"], row["squares"], row["status"]) for row in table(tmp_path / "all.csv")]
    assert cells == [("", "3", "found"), ("", "3", "impossible"), ("6", "24", "found")]
    survey(masks=folder, layers=2, csv=tmp_path / "all.csv")
    graph, _, box = table(tmp_path / "all.csv")
    assert "`layers`" in graph["reason"]
    assert (box["layers"], box["rows"], box["status"]) == ("2", "3", "found")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"layers": "0..2", "rows": 2, "cols": 2}, "`layers` must be sizes from 1 up"),
        ({"layers": 2, "rows": 2, "cols": 2, "wrap": "torus"}, "`wrap"),
        ({"layers": "1..2000", "rows": "1..2000", "cols": "1..2000"}, "past the limit"),
        ({"layers": 1000, "rows": 1000, "cols": 1000}, "past the limit"),
        ({"layers": 100, "rows": 100, "cols": 100, "remove": 3}, "past the limit"),
        ({"board": "3x3", "layers": 3}, "`layers`"),
        ({"board": nx.path_graph(3), "pieces": ["zebra"]}, "`piece`"),
        ({"masks": nx.path_graph(3)}, "several boards"),
        ({"masks": []}, "no boards"),
    ],
)
def test_what_every_case_would_share_is_refused_at_once(options, cause):
    with pytest.raises(ktsat.InputError, match=cause):
        ktsat.survey(**options)


@pytest.mark.slow
def test_the_command_line_with_worker_processes(cli):
    done = cli("survey --layers 2..3 --rows 3 --cols 3..4 --closed -o boxes.jsonl -o boxes.svg --workers 1")
    assert (done.code, cli("check boxes.jsonl").code) == (0, 0)
    Path("ring.col").write_text("p edge 4 4\ne 1 2\ne 2 3\ne 3 4\ne 4 1\n")
    assert "4 cases: 4 with a tour" in cli("survey ring.col --remove 1 -o ring.png --workers 1").out
