"""The live board inside a real JupyterLab."""

import json
import os
import re
import secrets
import shutil
import subprocess
import sys
import time

import pytest

import ktsat
from ktsat.core.figure import Figure
from ktsat.render.html import asset, canvas_data

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
try:
    import jupyterlab  # noqa: F401
    from playwright.sync_api import expect, sync_playwright
except ImportError:
    CHROMIUM = None
assert CHROMIUM or not os.environ.get("KTSAT_NEEDS_BROWSER"), "Chromium, Playwright or JupyterLab is missing"
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium, and the browser and notebook extras")


@pytest.fixture
def page():
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=CHROMIUM).new_page(
            viewport={"width": 1200, "height": 1100}
        )
        expect.set_options(timeout=40_000)
        yield page


@pytest.mark.slow
def test_the_live_board_knows_every_seam(page):
    script = (
        f"(board) => {{ {asset('board.js')}; return leapsOf(board).map((leap) => landing(board, 5, leap)); }}"
    )
    for wrap in ("cylinder", "torus", "mobius", "klein"):
        problem = ktsat.Problem(ktsat.Board.rectangle(5, 6), wrap=wrap)
        board = json.loads(json.dumps(canvas_data(problem, Figure(), None, closed=False)))
        assert set(page.evaluate(script, board)) - {None} == set(problem.graph.neighbours(5))


def write_notebook(path):
    sources = [
        "import ktsat\nlive = ktsat.explore('4x4')\nlive",
        "print('squares', len(live.board), 'start', live.problem.start, 'path', live.path)",
        "print('solving', flush=True)\nktsat.solve('150x150', engine='cpsat')",
        "print('alive', len(live.board))",
    ]
    cells = [
        {
            "cell_type": "code",
            "id": str(n),
            "metadata": {},
            "source": text,
            "outputs": [],
            "execution_count": None,
        }
        for n, text in enumerate(sources)
    ]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
    path.write_text(json.dumps({"cells": cells, "metadata": kernel, "nbformat": 4, "nbformat_minor": 5}))


@pytest.fixture
def lab(tmp_path):
    """The address of a notebook in a JupyterLab of our own."""
    write_notebook(tmp_path / "live.ipynb")
    token = secrets.token_hex()
    options = [
        "--no-browser",
        "--allow-root",
        "--ip=127.0.0.1",
        "--port=0",
        f"--IdentityProvider.token={token}",
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    homes = {f"JUPYTER_{name}_DIR": str(tmp_path / name) for name in ("CONFIG", "DATA", "RUNTIME")}
    server = subprocess.Popen(
        [sys.executable, "-m", "jupyterlab", *options],
        cwd=tmp_path,
        env=os.environ | homes,
        stderr=subprocess.DEVNULL,
    )
    try:
        while not list(tmp_path.glob("RUNTIME/jpserver-*-open.html")):
            assert server.poll() is None
            time.sleep(0.1)
        port = json.loads(next(tmp_path.glob("RUNTIME/jpserver-*.json")).read_text())["port"]
        yield f"http://127.0.0.1:{port}/lab/tree/live.ipynb?token={token}"
    finally:
        server.terminate()
        server.wait(60)


def test_the_live_board_in_jupyterlab(page, lab):
    def run(cell):
        page.locator(".jp-CodeCell .cm-content").nth(cell).click()
        page.keyboard.press("Control+Enter")
        return page.locator(".jp-CodeCell .jp-OutputArea").nth(cell)

    def point(row, col):
        canvas.scroll_into_view_if_needed()
        box = canvas.bounding_box()
        return box["x"] + (col + 0.5) * box["width"] / 4, box["y"] + (row + 0.5) * box["height"] / 4

    page.goto(lab)
    expect(page.get_by_text(re.compile(r"\| Idle"))).to_be_visible()
    run(0)
    live = page.locator(".ktsat-live")
    canvas, headline = live.locator("canvas"), live.locator(".ktsat-headline")
    expect(headline).to_contain_text("Impossible")
    expect(live.locator(".ktsat-reason")).to_contain_text("6 pieces")

    # Drag the last row away.
    page.mouse.move(*point(3, 0))
    page.mouse.down()
    page.mouse.move(*point(3, 3), steps=12)
    page.mouse.up()
    expect(headline).to_have_text("Found an open knight's tour of the 4x4 board (12 squares).")

    # Change the question, and undo that.
    live.locator("[name=closed]").check()
    expect(headline).to_contain_text("no closed knight's tour")
    live.locator("[name=piece]").fill("wazir")
    page.keyboard.press("Enter")
    expect(headline).to_contain_text("Found a closed wazir's tour")
    for _ in range(2):
        live.locator("[name=undo]").click()

    # Set the start, and play from there.
    live.locator("[name=mode]").select_option("start")
    page.mouse.click(*point(0, 0))
    expect(headline).to_contain_text("open knight's tour of the 4x4 board (12 squares) from 0,0")
    live.locator("[name=mode]").select_option("play")
    page.mouse.click(*point(2, 1))
    expect(headline).to_contain_text("2 of 12 squares")
    live.locator("[name=hint]").click()
    expect(headline).to_contain_text("cannot be finished after step 2")
    live.locator("[name=undo]").click()
    expect(headline).to_contain_text("1 of 12 squares")
    page.mouse.click(*point(1, 2))
    expect(headline).to_contain_text("2 of 12 squares")
    expect(run(1)).to_contain_text("squares 12 start (0, 0) path [(0, 0), (1, 2)]")

    # Interrupt a long solve.
    slow = run(2)
    expect(slow).to_contain_text("solving")
    page.wait_for_timeout(3000)
    page.locator('[data-command="notebook:interrupt-kernel"]').click()
    expect(slow).to_contain_text("KeyboardInterrupt")
    expect(run(3)).to_contain_text("alive 12")

    # Put a square back with the keyboard, whose cursor wraps from the top row to the bottom.
    live.locator("[name=mode]").select_option("edit")
    for key in ("ArrowUp", "ArrowUp", "Enter"):
        canvas.press(key)
    expect(headline).to_contain_text("4x4 board (13 squares)")

    # A new column is all squares.
    live.locator("[name=width]").fill("5")
    page.keyboard.press("Enter")
    expect(headline).to_contain_text("4x5 board (17 squares)")
