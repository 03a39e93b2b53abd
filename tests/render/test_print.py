"""Pictures as PDF and as TeX, and the letters that those and PNG bring with them."""

import io
import os
import re
import shutil
import subprocess
import sys
import xml.etree.ElementTree as ElementTree
from functools import cache
from pathlib import Path

import matplotlib
import networkx
import numpy as np
import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.t2CharStringPen import T2CharStringPen
from PIL import Image
from pypdf import PdfReader

import ktsat
from ktsat.cli.main import main
from ktsat.render import fonts
from ktsat.render.drawing import INK, Drawing, Lines, Pixels
from ktsat.render.pdf import Page, as_pdf, pdf_of_pages
from ktsat.render.png import as_png
from ktsat.render.tikz import as_tikz
from ktsat.runtime.errors import PictureWarning

pytestmark = pytest.mark.filterwarnings("error::ktsat.runtime.errors.PictureWarning")

THEOREM = Path(__file__).parent.parent / "samples" / "ktsat-theorem-1" / "knight-closed.json"
SPECIALS = r"\input{x} $&#^_~%<>| ^^5c -- ,,"
EUROPEAN = "Łódź Việt Κύκλος Ход • × → ♞"
KINDS = {
    "tour": ["solve", "5x5"],
    "proof": ["prove", "4x4"],
    "puzzle": ["puzzle", "5x5"],
    "lesson": ["teach", "warnsdorff", "5x5"],
    "count": ["count", "3x4"],
    "starts": ["starts", "3x4"],
    "survey": ["survey", "--rows", "3", "--cols", "3..4", "--workers", "1"],
    "theorem": ["draw", str(THEOREM)],
    "box": ["solve", "2x3x4"],
    "torus": ["solve", "4x4", "--wrap", "torus"],
    "pixels": ["solve", "130x130"],
}


@cache
def small_tour():
    return ktsat.solve("3x4")


def paragraph(text):
    drawing = Drawing(900)
    drawing.write(text, 15)
    return drawing


def text_of(pdf):
    return "\n".join(page.extract_text() for page in PdfReader(io.BytesIO(pdf)).pages)


def letters(text):
    """Readers differ in their spaces and order, and TeX curls apostrophes and joins f to i."""
    return sorted("".join(text.replace("’", "'").replace("ﬁ", "fi").replace("ﬀ", "ff").split()))


def text_of_svg(path):
    return " ".join(each.text for each in ElementTree.parse(path).findall(".//{*}text"))


def compiled(path, engine="pdflatex"):
    if not shutil.which(engine):
        assert not os.environ.get("KTSAT_NEEDS_TEX")
        pytest.skip(f"needs {engine}")
    command = [
        engine,
        "-interaction=nonstopmode",
        "-halt-on-error",
        "-no-shell-escape",
        "-jobname=out",
        path.name,
    ]
    run = subprocess.run(command, cwd=path.parent, capture_output=True, timeout=300)
    log = run.stdout.decode(errors="replace")
    assert run.returncode == 0, log
    assert "Missing character" not in (path.parent / "out.log").read_text(errors="replace")
    [page] = PdfReader(path.parent / "out.pdf").pages
    return page


@pytest.fixture
def machine_fonts(monkeypatch):
    """The machine has only the font files that are put in this set."""

    def forget():
        fonts.glyph_of.cache_clear()
        fonts._file_with.cache_clear()
        fonts._files_of_the_machine.cache_clear()

    files = set()
    monkeypatch.setattr("matplotlib.font_manager.findSystemFonts", lambda: files)
    forget()
    yield files
    forget()


def font_of_blocks(path, characters, embedding=0):
    """It draws each character as a full square. Its outlines are PostScript's, like those of most Japanese fonts."""
    pen = T2CharStringPen(1000, None)
    pen.moveTo((0, 0))
    for corner in (1000, 0), (1000, 1000), (0, 1000):
        pen.lineTo(corner)
    pen.closePath()
    names = [".notdef", "block"]
    builder = FontBuilder(1000, isTTF=False)
    builder.setupGlyphOrder(names)
    builder.setupCharacterMap({ord(each): "block" for each in characters})
    builder.setupCFF("Blocks", {}, dict.fromkeys(names, pen.getCharString()), {})
    builder.setupHorizontalMetrics(dict.fromkeys(names, (1000, 0)))
    builder.setupHorizontalHeader()
    builder.setupNameTable({"familyName": "Blocks", "styleName": "Regular", "psName": "Blocks"})
    builder.setupPost()
    builder.setupOS2(fsType=embedding)
    builder.save(path)
    return str(path)


# PDF


def test_a_pdf_is_vector_with_the_text_of_the_svg(tmp_path):
    for name in "a.pdf", "a.svg":
        ktsat.save(small_tour(), tmp_path / name, title=SPECIALS)
    reader = PdfReader(tmp_path / "a.pdf", strict=True)
    [page] = reader.pages
    assert reader.metadata.title == SPECIALS
    assert not page.images
    assert SPECIALS in page.extract_text()
    assert letters(page.extract_text()) == letters(text_of_svg(tmp_path / "a.svg"))


def test_line_art_is_one_stroke_through_the_tour_at_its_real_width(tmp_path):
    ktsat.save(small_tour(), tmp_path / "a.pdf", style="line", width="180mm")
    [page] = PdfReader(tmp_path / "a.pdf").pages
    assert page.mediabox.width == pytest.approx(180 / 25.4 * 72, abs=0.01)
    operations = page.get_contents().operations
    assert [name for _, name in operations if name in (b"m", b"S", b"f", b"Tj")] == [b"m", b"S"]
    points = np.array([point for point, name in operations if name in (b"m", b"l")], dtype=float)
    squares = (points - points.min(axis=0)) / np.ptp(points, axis=0) * (3, 2)
    assert [(2 - round(y), round(x)) for x, y in squares] == [tuple(square) for square in small_tour().tour]


def test_pages_hold_their_drawings_where_they_were_placed():
    pages = [Page(600, 800), Page(300, 400)]
    pages[0].place(paragraph("first"), 0, 0)
    pages[1].place(paragraph("second"), 50, 100, scale=2)
    first, second = PdfReader(io.BytesIO(pdf_of_pages(pages))).pages
    assert first.extract_text().strip() == "first"
    assert list(second.mediabox) == [0, 0, 300, 400]
    matrices = [operands for operands, name in second.get_contents().operations if name == b"cm"]
    baseline = 100 + 2 * (1.4 / 2 + 0.35) * 15
    assert [list(each[4:]) for each in matrices] == [pytest.approx([50, 400 - baseline])]


def test_pixels_are_kept_exactly():
    colours = np.random.default_rng(1).integers(0, 256, (5, 7, 3), dtype=np.uint8)
    drawing = Drawing(70, 50)
    drawing.add(Pixels((0, 0, 70, 50), colours))
    [image] = PdfReader(io.BytesIO(as_pdf(drawing))).pages[0].images
    assert np.array_equal(image.image.convert("RGB"), colours)
    painted = Image.open(io.BytesIO(as_png(drawing)))
    assert np.array_equal(painted, colours.repeat(10, axis=0).repeat(10, axis=1))


def test_a_page_past_the_limit_is_shrunk_unless_its_width_was_given():
    assert PdfReader(io.BytesIO(as_pdf(Drawing(100, 100_000)))).pages[0].mediabox.height == 14_400
    for write in as_pdf, as_tikz:
        with pytest.raises(ktsat.InputError, match=r"25\.40 m long.*smaller width"):
            write(Drawing(100, 100_000, inches=1))


@pytest.mark.slow
def test_another_process_writes_the_same_bytes(tmp_path):
    names = "a.pdf", "a.tex", "a.png"
    for seed in "12":
        (tmp_path / seed).mkdir()
        outputs = [f"--output={tmp_path / seed / name}" for name in names]
        command = [sys.executable, "-m", "ktsat", "solve", "3x4", "--title", EUROPEAN, *outputs]
        subprocess.run(command, check=True, capture_output=True, env={**os.environ, "PYTHONHASHSEED": seed})
    for name in names:
        assert (tmp_path / "1" / name).read_bytes() == (tmp_path / "2" / name).read_bytes()


# Letters


def test_european_letters_need_no_font_of_the_machine(machine_fonts):
    assert text_of(as_pdf(paragraph(EUROPEAN))).split() == EUROPEAN.split()
    assert as_png(paragraph("Ж")) != as_png(paragraph("Ю"))
    assert as_png(paragraph("e\u0301")) == as_png(paragraph("é"))


@pytest.mark.parametrize("write", [as_png, as_pdf, as_tikz])
def test_a_character_that_no_font_has_is_named_and_replaced(machine_fonts, write):
    with pytest.warns(PictureWarning, match=r"騎 \(U\+9A0E\), 馬 \(U\+99AC\), so") as caught:
        written = write(paragraph("a 騎 馬\ufe0f 騎"))
    assert len(caught) == 1
    assert written == write(paragraph("a ? ? ?"))


def test_a_font_of_the_machine_gives_what_is_missing(machine_fonts, tmp_path):
    (tmp_path / "a damaged.ttf").write_bytes(b"not a font")
    machine_fonts.update([str(tmp_path / "a damaged.ttf"), font_of_blocks(tmp_path / "b.otf", "騎馬")])
    assert text_of(as_pdf(paragraph("a 騎馬"))).strip() == "a 騎馬"
    assert r"a \ktsatchar{騎}\ktsatchar{馬}" in as_tikz(paragraph("a 騎馬"))
    dark = np.array(Image.open(io.BytesIO(as_png(paragraph("騎")))).convert("L")) < 128
    assert dark.sum() == pytest.approx((0.89 * 30) ** 2, rel=0.1)  # A full square, at twice the size.


def test_a_font_that_forbids_embedding_is_left_alone(machine_fonts, tmp_path):
    machine_fonts.add(font_of_blocks(tmp_path / "b.otf", "騎", embedding=2))
    with pytest.warns(PictureWarning, match="騎"):
        as_pdf(paragraph("騎"))


def test_a_script_that_runs_leftwards_is_ordered_but_in_tex():
    def ink(text):
        return np.array(Image.open(io.BytesIO(as_png(paragraph(text)))))

    assert np.array_equal(ink("פרש")[:, :15], ink("ש")[:, :15])  # The last letter stands at the left.
    with pytest.warns(PictureWarning, match="פ.*may read wrongly"):
        as_tikz(paragraph("פרש"))


def test_the_users_settings_for_matplotlib_change_no_byte():
    drawing = paragraph("Ход 12")
    drawing.add(Lines([[(0, 0), (90, 9), (200, 0)]], INK, 1))
    settings = {"font.family": "serif", "font.weight": "bold", "pdf.fonttype": 42, "path.sketch": (5, 9, 2)}
    usual = as_pdf(drawing), as_png(drawing)
    with matplotlib.rc_context(settings | {"text.usetex": True, "text.hinting": "force_autohint"}):
        assert (as_pdf(drawing), as_png(drawing)) == usual


def test_the_command_line_gives_a_warning_once_as_one_line(machine_fonts, tmp_path, capsys):
    outputs = [f"--output={tmp_path / name}" for name in ("a.pdf", "a.tex")]
    assert main(["solve", "3x4", "--quiet", "--title", "騎", *outputs]) == 0
    [line] = capsys.readouterr().err.splitlines()
    assert line.startswith("ktsat: no font on this machine can draw 騎")


# TeX


def test_no_text_becomes_a_command():
    every = "".join(map(chr, range(128))) + SPECIALS
    nodes = re.findall(r"^\\node.*? \{(.*)\};$", as_tikz(paragraph(every)), re.MULTILINE)
    commands = set(re.findall(r"\\([a-z]+)", "".join(nodes)))
    assert {name for name in commands if not name.startswith("text")} == {"kern", "symbol"}
    assert not re.search(r"(?<!\\)[%#&$_^~]", "".join(nodes))


def test_what_tex_cannot_hold_is_refused_by_name():
    noise = np.random.default_rng(1).integers(0, 256, (500, 500, 3), dtype=np.uint8)
    for shape in Lines([np.zeros((1_000_000, 2))], INK, 1), Pixels((0, 0, 500, 500), noise):
        drawing = Drawing(500, 500)
        drawing.add(shape)
        with pytest.raises(ktsat.InputError, match=r"too large for \.tex.*\.pdf"):
            as_tikz(drawing)


@pytest.mark.slow
@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_of_picture_has_the_same_words_and_size_in_each_format(kind, tmp_path):
    outputs = [f"--output={tmp_path / name}" for name in ("a.svg", "a.pdf", "a.tex")]
    assert main([*KINDS[kind], "--quiet", *outputs]) in (0, 1)
    expected = text_of_svg(tmp_path / "a.svg")
    [page] = PdfReader(tmp_path / "a.pdf").pages
    assert letters(page.extract_text()) == letters(expected)
    from_tex = compiled(tmp_path / "a.tex")
    if kind not in ("proof", "theorem"):  # TeX sets their prose itself.
        assert list(from_tex.mediabox) == pytest.approx(list(page.mediabox), abs=0.02)
    outlined = {ord("."): None, ord("•"): None}  # This reader sees an outline as two dots.
    assert letters(from_tex.extract_text().translate(outlined)) == letters(expected.translate(outlined))


@pytest.mark.slow
@pytest.mark.parametrize("engine", ["pdflatex", "lualatex"])
def test_names_stay_text_in_tex(engine, machine_fonts, tmp_path):
    machine_fonts.add(font_of_blocks(tmp_path / "b.otf", "騎"))
    names = [r"\par", "a_1", "}%", "騎", "Жук", "í"]
    ktsat.save(ktsat.solve(networkx.cycle_graph(names)), tmp_path / "a.tex", title=SPECIALS)
    page = compiled(tmp_path / "a.tex", engine)
    text = page.extract_text().replace(" ", "")
    for words in SPECIALS, *names[:3]:
        assert words.replace(" ", "") in text
    marked = [operands[1] for operands, name in page.get_contents().operations if name == b"BDC"]
    assert {each["/ActualText"] for each in marked} == set("騎Жук")


@pytest.mark.slow
def test_another_document_can_input_the_file_twice(tmp_path):
    ktsat.save(small_tour(), tmp_path / "picture.tex", title="Ход tour")
    (tmp_path / "a.tex").write_text(
        r"\documentclass{article}\usepackage{tikz}\begin{document}"
        r"Before \resizebox{3cm}{!}{\input{picture}} between \input{picture} after\end{document}"
    )
    words = re.findall("Before|tour|between|after", compiled(tmp_path / "a.tex").extract_text())
    assert words == ["Before", "tour", "between", "tour", "after"]


@pytest.mark.slow
def test_a_long_line_on_the_largest_page_compiles_whole(tmp_path):
    drawing = Drawing(100_000, 1000, has_paper=False)
    drawing.add(Lines([np.random.default_rng(1).uniform(0, (100_000, 1000), (1500, 2))], INK, 1))
    (tmp_path / "a.tex").write_text(as_tikz(drawing))
    operations = compiled(tmp_path / "a.tex").get_contents().operations
    assert len([name for _, name in operations if name == b"l"]) == 1499
