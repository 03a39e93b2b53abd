"""The HTML player, in a real browser."""

import os
import re
import shutil

import networkx as nx
import pytest

import ktsat

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
try:
    from playwright.sync_api import expect, sync_playwright
except ImportError:
    CHROMIUM = None
assert CHROMIUM or not os.environ.get("KTSAT_NEEDS_BROWSER"), "Chromium or Playwright is missing"
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium, and the browser extra")


@pytest.fixture
def page():
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=CHROMIUM).new_page(
            viewport={"width": 1200, "height": 1100}
        )
        expect.set_options(timeout=40_000)
        yield page


def test_the_player(page, tmp_path):
    lesson = ktsat.teach("warnsdorff")
    errors, requests = [], []
    ktsat.save(lesson, tmp_path / "lesson.html", title="<img src=x> & co")
    page.on("pageerror", lambda error: errors.append(error))
    page.on("request", lambda request: requests.append(request.url))
    page.goto((tmp_path / "lesson.html").as_uri())
    note = page.locator("#note")
    expect(page.locator("h1")).to_have_text("<img src=x> & co")
    first = page.locator("#stage").screenshot()
    for key, step in (("ArrowRight", 2), ("End", 64), ("ArrowLeft", 63), ("Home", 1)):
        page.keyboard.press(key)
        row, col = lesson.tour[step - 1]
        expect(note).to_contain_text(f"Step {step} of 64: {row},{col}. {lesson.steps[step - 1].why}")
    page.locator("#step").fill("30")
    page.get_by_text("Next").click()
    expect(note).to_contain_text("Step 31 of")
    assert page.locator("#stage").screenshot() != first
    page.locator("h1").click()
    page.keyboard.press(" ")
    expect(note).to_contain_text(re.compile("Step (3[3-9]|[4-6][0-9]) of"))
    page.get_by_role("button", name="Pause").click()
    paused = note.text_content()
    page.wait_for_timeout(1200)
    assert note.text_content() == paused
    ktsat.save(ktsat.solve("300x300"), tmp_path / "large.html")
    page.goto((tmp_path / "large.html").as_uri())
    page.keyboard.press("ArrowLeft")
    expect(note).to_contain_text("Step 89999 of")
    assert errors == []
    assert len(requests) == 2  # The two pages, and nothing that they fetch.


WHAT_SHOWS = """() => [
  [...document.querySelectorAll("#stage g")].map((group) => getComputedStyle(group).display),
  [...document.querySelectorAll("#stage canvas")].map((canvas) => canvas.toDataURL()),
]"""


@pytest.mark.slow
def test_the_player_on_any_board(page, tmp_path):
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    ring = nx.cycle_graph(["</script>", "<img src=x>", "a & b", "c", "d", "e"])
    for board in ("3x3x4", "30x30x30", ring, ktsat.move_graph("90x90")):
        tour = ktsat.solve(board).tour
        ktsat.save(tour, tmp_path / "tour.html")
        page.goto((tmp_path / "tour.html").as_uri())
        whole = page.evaluate(WHAT_SHOWS)
        for step in (1, 2, len(tour) // 2):
            page.locator("#step").fill(str(step))
            name = tour.problem.graph.label(tour[step - 1])
            expect(page.locator("#note")).to_have_text(f"Step {step} of {len(tour)}: {name}.")
        assert page.evaluate(WHAT_SHOWS) != whole
        page.keyboard.press("End")
        assert page.evaluate(WHAT_SHOWS) == whole
    assert errors == []
