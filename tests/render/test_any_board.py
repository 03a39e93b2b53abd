"""Text, spreadsheets and pictures of boxes, graphs and wrapped boards."""

import csv
import re
from itertools import pairwise
from pathlib import Path
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pytest
from PIL import Image

import ktsat
from ktsat.render.drawing import BLUE

SVG = "{http://www.w3.org/2000/svg}"
ODD_NAMES = [
    "=1+1",
    "@a",
    "-x",
    "<b>&</script>",
    "\x1b[31mred",
    'a "b", c',
    "",
    "'q",
    "x" * 70,
    1,
    "1",
    -3,
    (1, 2),
]


def labels(svg):
    """Each text, and where it stands."""
    found = ElementTree.fromstring(svg).iter(f"{SVG}text")
    return [(each.text, float(each.get("x")), float(each.get("y"))) for each in found]


def words(svg):
    return " ".join(text for text, _, _ in labels(svg))


def step_discs(svg):
    """The centre of each step but the last, whose shape is a box."""
    groups = [each for each in ElementTree.fromstring(svg) if each.find(f"{SVG}circle") is not None]
    start, *_ = (each for each in groups if each.get("fill") == BLUE)
    middle, *_ = (each for each in groups if each.get("fill") == "#ffffff")
    return np.array([(float(each.get("cx")), float(each.get("cy"))) for each in (*start, *middle)])


def odd_ring():
    return nx.cycle_graph(ODD_NAMES)


# Boxes


def test_layers_are_printed_side_by_side_in_bands():
    tour = ktsat.solve("7x4x5").tour
    layers, heading = {}, []
    for line in str(tour).splitlines()[2:]:
        assert len(line) <= 100
        if line.startswith("layer"):
            heading = [int(number) for number in re.findall(r"layer (\d+)", line)]
            continue
        for layer, part in zip(heading, line.split("|"), strict=True):
            layers.setdefault(layer, []).append([int(step) for step in part.split()])
    assert 1 < len(heading) < 7
    assert [layers[layer] for layer in range(7)] == tour.to_grid().tolist()


def test_a_figure_marks_its_square_in_its_layer():
    assert "1  _ _ _ | 1  _ ! _ | 1  _ _ _" in str(ktsat.solve("3x3x3")).splitlines()


def test_each_step_is_drawn_in_its_layer_and_points_to_the_next():
    tour = ktsat.solve("3x3x4").tour
    svg = tour._repr_svg_()
    headings = [x for text, x, _ in labels(svg) if re.fullmatch(r"layer \d", text)]
    discs = step_discs(svg)
    assert (np.searchsorted(headings, discs[:, 0]) - 1).tolist() == [layer for layer, _, _ in tour[:-1]]
    for (x, y), (here, there) in zip(discs, pairwise(tour), strict=True):
        corner = [text for text, left, top in labels(svg) if 8 < left - x < 22 and 8 < top - y < 22]
        assert corner == ([] if here[0] == there[0] else [str(there[0])])


@pytest.mark.parametrize("name", ["box.txt", "box.csv"])
def test_a_saved_box_reads_back(tmp_path, name):
    box = ktsat.Board.box(3, 3, 4).without([(1, 1, 1)])
    for problem in (ktsat.Problem(box), ktsat.Problem(box, start=(2, 0, 1), clues={3: (0, 1, 1)})):
        ktsat.save(problem, tmp_path / name)
        assert ktsat.read(tmp_path / name) == problem


def test_large_boxes_are_shown_in_part():
    for thing in (
        ktsat.Board.box(100, 100, 100),
        ktsat.Board.box(50_000, 2, 3),
        ktsat.solve("21x21x21", closed=True),
    ):
        assert len(thing._repr_svg_()) < 300_000
        assert len(str(thing)) < 10_000
    assert "Shown: 6 of the 21 layers" in words(thing._repr_svg_())


# Graphs


def test_a_tour_prints_as_its_names():
    tour = ktsat.solve(nx.relabel_nodes(nx.cycle_graph(40), "town{}".format)).tour
    lines = str(tour).splitlines()[2:]
    assert len(lines) > 1
    assert " ".join(lines).split(" -> ") == list(tour)


def test_a_figure_lists_its_nodes_and_edges():
    text = str(ktsat.solve(nx.star_graph(["hub", "ash", "elm", "oak"])))
    assert re.search(r"^!  .*: ash, elm and oak$", text, re.MULTILINE)
    assert "edges: ash-hub, elm-hub and oak-hub" in text


def test_a_graph_prints_as_its_neighbours():
    assert str(ktsat.Problem(nx.path_graph("abc"))).splitlines() == [
        "ktsat: --open",
        "a: b",
        "b: a c",
        "c: b",
    ]


@pytest.mark.parametrize("has_pos", [True, False])
def test_nodes_stand_at_their_pos_or_else_at_their_row_and_column(has_pos):
    graph = nx.grid_2d_graph(3, 4)
    if has_pos:
        nx.set_node_attributes(graph, {(row, col): (row, col) for row, col in graph}, "pos")
    tour = ktsat.solve(graph).tour
    rows, cols = np.array(tour[:-1]).T
    wanted = np.stack([rows, -cols] if has_pos else [cols, rows], axis=1)
    svg = tour._repr_svg_()
    drawn = step_discs(svg)
    unit = np.ptp(drawn[:, 0]) / np.ptp(wanted[:, 0])
    assert (drawn - drawn[0]) / unit == pytest.approx(wanted - wanted[0], abs=0.01)
    assert {f"{row},{col}" for row, col in graph} <= {text for text, _, _ in labels(svg)}


def test_a_repaired_graph_is_drawn_on_the_graph_that_it_began_with():
    repair = ktsat.repair(nx.Graph(["xa", "ab", "bc", "cd", "da"]), closed=True)
    texts = labels(repair._repr_svg_())
    columns = {text: x for text, x, _ in reversed(texts)}
    assert [columns[str(step)] for step in range(1, 5)] == [columns[name] for name in repair.tour]


def test_nodes_at_one_place_are_still_drawn():
    graph = nx.cycle_graph(4)
    nx.set_node_attributes(graph, (1e308, -1e308), "pos")
    svg = ktsat.solve(graph)._repr_svg_()
    assert len(step_discs(svg)) == 3
    assert "nan" not in svg


def test_a_large_mesh_is_laid_out_with_short_edges():
    tour = ktsat.solve(nx.convert_node_labels_to_integers(nx.grid_2d_graph(24, 24))).tour
    svg = tour._repr_svg_()
    lines = [each for each in ElementTree.fromstring(svg) if each.get("stroke-width") == "1"]
    edges = np.array(re.findall(r"[\d.]+", lines[0].get("d")), dtype=float).reshape(-1, 2, 2)
    assert len(edges) == 2 * 24 * 23
    assert np.linalg.norm(edges[:, 0] - edges[:, 1], axis=1).max() < np.ptp(edges) / 8
    assert "the layout is rough" in words(svg)


def test_a_proof_about_a_large_graph_is_seen_close_up():
    graph = nx.cycle_graph(1000)
    graph.add_edges_from([(0, "ash"), (300, "elm"), (600, "oak")])
    text = words(ktsat.solve(graph)._repr_svg_())
    assert "Shown: 12 of the 1,003 nodes." in text
    assert {"ash", "999", "301"} <= set(text.split())


def test_names_stay_text(tmp_path):
    result = ktsat.solve(odd_ring(), closed=True, start="=1+1")
    for thing in (result, result.problem, ktsat.solve(nx.star_graph(ODD_NAMES))):
        assert str(thing).replace("\n", "").isprintable()
        for name in ("a.svg", "a.html", "a.csv"):
            ktsat.save(thing, tmp_path / name)
        assert "<b>&</script>" in words((tmp_path / "a.svg").read_text())
        assert "<b>" not in (tmp_path / "a.html").read_text()
        cells = [cell for row in csv.reader((tmp_path / "a.csv").read_text().splitlines()) for cell in row]
        assert "'=1+1" in cells
        assert {cell for cell in cells if cell.startswith(("=", "+", "-", "@"))} == {"-3"}


@pytest.mark.parametrize("name", ["tour.txt", "tour.csv"])
def test_saved_tours_read_back(tmp_path, name):
    path = tmp_path / name
    holed = ktsat.Board.box(7, 4, 5).without([(0, 0, 0), (6, 3, 4), (3, 1, 1), (3, 1, 2)])
    for board, question in ((holed, {}), ("6x4x1", {"piece": "wazir"}), ("5x6", {"wrap": "klein"})):
        tour = ktsat.solve(board, **question).tour
        ktsat.save(tour, path)
        assert ktsat.check(path).tour == tour
    tour = ktsat.solve(odd_ring(), closed=True).tour
    ktsat.save(tour, path)
    assert list(ktsat.check(path, odd_ring()).tour) == list(tour)


# Seams


def arrowheads(svg):
    """The middle of each, and the way that it points. Those of the legend come last."""
    heads = []
    for each in ElementTree.fromstring(svg):
        if re.fullmatch(r"M[\d. ]+z", each.get("d", "")):
            tip, *barbs = np.array(re.findall(r"[\d.]+", each.get("d")), dtype=float).reshape(3, 2)
            heads.append(tuple(np.sign(np.round(tip - np.mean(barbs, axis=0)))))
    return heads


@pytest.mark.parametrize("size", [(5, 6), (300, 400)])
@pytest.mark.parametrize("wrap", ["cylinder", "torus", "mobius", "klein"])
def test_arrows_say_which_edges_are_joined(size, wrap):
    svg = ktsat.Problem(ktsat.Board.rectangle(*size), wrap=wrap)._repr_svg_()
    twists, joins_rows = wrap in ("mobius", "klein"), wrap in ("torus", "klein")
    left, right, *others = arrowheads(svg)
    assert (left, right) == ((0, -1), (0, 1) if twists else (0, -1))
    assert ((1, 0) in others) == joins_rows == ("top joins bottom" in words(svg))
    assert ("upside down" in words(svg)) == twists


@pytest.mark.parametrize("wrap", ["cylinder", "mobius", "klein"])
def test_a_move_comes_in_where_the_seam_puts_it(wrap):
    rows, cols = 6, 7
    svg = ktsat.solve(f"{rows}x{cols}", wrap=wrap, closed=True)._repr_svg_()
    paths = [each for each in ElementTree.fromstring(svg) if "d" in each.attrib]
    left, top, cell = map(float, re.match(r"M(\S+) (\S+?)h(\S+?)v", paths[0].get("d")).groups())
    lines = " ".join(each.get("d") for each in paths if each.get("stroke-width", "1") != "1")
    points = np.array(re.findall(r"[\d.]+", lines), dtype=float).reshape(-1, 2)
    across, down = ((points - (left, top)) / cell).round(2).T
    inside = (down > 0) & (down < rows)
    leaving, entering = down[inside & (across == cols)], down[inside & (across == 0)]
    assert len(leaving) > 2
    assert sorted(entering) == pytest.approx(sorted(leaving if wrap == "cylinder" else rows - leaving))


# Every verb


@pytest.mark.slow
@pytest.mark.parametrize("board", ["3x3x4", "4x5 --wrap klein", "ring.hcp"])
@pytest.mark.parametrize("verb", ["solve", "starts", "hint", "teach warnsdorff", "puzzle", "repair"])
def test_every_answer_is_printed_and_drawn(cli, verb, board):
    edges = "".join(f"{a + 1} {b + 1}\n" for a, b in nx.dodecahedral_graph().edges)
    header = "TYPE: HCP\nDIMENSION: 20\nEDGE_DATA_FORMAT: EDGE_LIST\nEDGE_DATA_SECTION\n"
    Path("ring.hcp").write_text(header + edges + "-1\nEOF\n")
    outputs = "-o a.svg -o a.png -o a.html -o a.csv -o a.txt -o a.json"
    assert cli(f"{verb} {board} --verbose {outputs}").code in (0, 3)
    headline = ElementTree.parse("a.svg").find(f"{SVG}title").text
    assert headline in Path("a.html").read_text().replace("&#x27;", "'")
    assert len(Image.open("a.png").getcolors(1 << 20)) > 20
    assert cli("draw a.json -o b.svg").code == 0


@pytest.mark.slow
def test_a_million_cells_of_a_box_are_coloured_by_step(tmp_path):
    result = ktsat.solve("100x100x100")
    ktsat.save(result, tmp_path / "box.png")
    assert len(Image.open(tmp_path / "box.png").getcolors(1 << 20)) > 250
    assert len(result._repr_svg_()) < 300_000
    assert "too large for this screen" in str(result)
