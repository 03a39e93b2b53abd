"""`plot`, on matplotlib's axes."""

import io
import subprocess
import sys

import networkx as nx
import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

import ktsat
from ktsat.render.drawing import ALERT, BLUE, ramp, rgb


def colour_at(ax, x, y):
    canvas = FigureCanvasAgg(ax.figure)
    canvas.draw()
    across, up = ax.transData.transform((x, y))
    return tuple(np.asarray(canvas.buffer_rgba())[-1 - int(up), int(across), :3])


@pytest.mark.parametrize("question", [{}, {"wrap": "torus"}])
def test_x_is_the_column_and_y_the_row_in_any_subplot(question):
    figure = Figure((9, 5))
    for ax, size in zip(figure.subplots(1, 2), ("5x6", "9x7"), strict=True):
        result = ktsat.solve(size, **question)
        assert ktsat.plot(result, ax, style="path") is ax
        for (row, col), colour in ((result.tour[0], BLUE), (result.tour[-1], ALERT)):
            assert colour_at(ax, col, row) == rgb(colour)


def test_a_board_of_pixels_is_the_right_way_up_when_zoomed():
    result = ktsat.solve("130x140")
    ax = ktsat.plot(result, Figure().subplots())
    for step in (0, 9000, 18199):
        row, col = result.tour[step]
        ax.set(xlim=(col - 2, col + 2), ylim=(row + 2, row - 2))
        assert colour_at(ax, col, row) == pytest.approx(tuple(ramp(np.array(step / 18199))), abs=6)


@pytest.mark.parametrize("suffix", ["png", "svg", "pdf"])
def test_every_kind_of_answer_is_saved_by_matplotlib(suffix):
    answers = (
        ktsat.prove("4x4"),
        ktsat.solve("2x3x4"),
        ktsat.solve(nx.wheel_graph(6)),
        ktsat.Board.rectangle(130, 130),
    )
    sizes = []
    for shown in ((), answers):
        figure = Figure()
        for ax, answer in zip(figure.subplots(2, 2).flat, shown, strict=False):
            ktsat.plot(answer, ax, title=r"$x_1$ \\input")
        for ax in figure.axes:
            ax.set_axis_off()
        figure.savefig(file := io.BytesIO(), format=suffix, bbox_inches="tight")
        sizes.append(len(file.getvalue()))
    assert sizes[1] > 3 * sizes[0]


def test_several_axes_are_refused():
    with pytest.raises(ktsat.InputError, match="one of matplotlib's axes"):
        ktsat.plot(ktsat.solve("3x4"), Figure().subplots(1, 2))


@pytest.mark.slow
def test_matplotlib_loads_only_when_a_picture_needs_it(tmp_path):
    program = """
import sys, ktsat
answer = ktsat.solve("3x4")
for name in ("a.svg", "a.html", "a.tex", "a.txt"):
    ktsat.save(answer, name)
ktsat.plot
assert "matplotlib" not in sys.modules
ktsat.save(answer, "a.png")
assert "matplotlib.pyplot" not in sys.modules
assert ktsat.plot(answer) is sys.modules["matplotlib.pyplot"].gca()
"""
    subprocess.run([sys.executable, "-c", program], cwd=tmp_path, check=True)
