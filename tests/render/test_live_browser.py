"""The live board in a real browser: on a bare page that is wired to a widget, and inside JupyterLab."""

import json
import os
import re

import pytest
from lab import CHROMIUM, jupyterlab_on

import ktsat

try:
    import jupyterlab  # noqa: F401
    from playwright.sync_api import expect
except ImportError:
    CHROMIUM = None
assert CHROMIUM or not os.environ.get("KTSAT_NEEDS_BROWSER"), "Chromium, Playwright or JupyterLab is missing"
pytestmark = pytest.mark.skipif(
    not CHROMIUM, reason="needs Chromium, the browser group and the notebook extra"
)

# What anywidget gives a module, with the kernel a function call away.
HOST = """async ([script, first]) => {
  const module = await import(URL.createObjectURL(new Blob([script], { type: "text/javascript" })));
  const listeners = {};
  const outbox = [];
  let answer = first;
  const on = (name, call) => (listeners[name] = call);
  const model = { get: () => answer, on, send: (event) => outbox.push(event) };
  module.default.render({ model, el: document.querySelector("#host") });
  const exchange = async () => {
    const [replies, news] = await window.kernel(outbox.splice(0));
    replies.forEach(listeners["msg:custom"]);
    if (news) {
      answer = JSON.parse(news);
      listeners["change:answer"]();
    }
    setTimeout(exchange, 10);
  };
  exchange();
}"""


@pytest.fixture
def page(browser):
    page = browser.new_page(viewport={"width": 1200, "height": 1100})
    yield page
    page.close()


@pytest.fixture
def phone(browser):
    page = browser.new_page(viewport={"width": 390, "height": 800}, has_touch=True, is_mobile=True)
    yield page
    page.close()


class Screen:
    """What a user sees of a live board, and does to it."""

    def __init__(self, page):
        self.page = page
        self.root = page.locator(".ktsat-live")
        self.headline = self.root.locator(".ktsat-headline")
        self.surface = self.root.locator(".ktsat-surface")
        self.cards = self.root.locator("figure")

    def control(self, name):
        return self.root.locator(f"[name={name}]")

    def settle(self):
        expect(self.root).to_have_attribute("aria-busy", "false")

    def mode(self, mode):
        self.control("mode").select_option(mode)
        self.settle()

    def undo(self):
        self.control("undo").click()
        self.settle()

    def texts(self):
        """Each text on the board, with where it stands on the screen."""
        return self.surface.evaluate(
            """(surface) => [...surface.querySelectorAll("text")].map((text) => {
              const box = text.getBoundingClientRect();
              return [text.textContent, box.x + box.width / 2, box.y + box.height / 2];
            })"""
        )

    def point(self, square):
        """Found as a user finds it: by the numbers on the axes."""
        texts = self.texts()
        top, left = min(y for *_, y in texts), min(x for _, x, _ in texts)
        cols = [(int(text), x) for text, x, y in texts if y < top + 1]
        rows = [(int(text), y) for text, x, y in texts if x < left + 1]
        side = (cols[-1][1] - cols[0][1]) / cols[-1][0]
        return cols[0][1] + square[1] * side, rows[0][1] + square[0] * side

    def written_on(self, square):
        x, y = self.point(square)
        near = (self.point((0, 1))[0] - self.point((0, 0))[0]) / 2
        return [text for text, at_x, at_y in self.texts() if abs(at_x - x) < near and abs(at_y - y) < near]

    def click(self, names):
        for point in [self.point(square) for square in squares(names)]:
            self.page.mouse.click(*point)
        self.settle()

    def tap(self, names):
        for square in squares(names):
            self.page.touchscreen.tap(*self.point(square))
        self.settle()


def squares(names):
    return [tuple(map(int, name.split(","))) for name in names.split()]


class Kernel:
    def __init__(self, live):
        self.live, self.shown, self.is_alive = live, live.answer, True
        self.replies = []
        live.send = self.replies.append

    def exchange(self, events):
        if not self.is_alive:
            return [], None
        self.replies.clear()
        for event in events:
            self.live._handle_custom_msg(event, [])
        before, self.shown = self.shown, self.live.answer
        return self.replies, None if before is self.shown else json.dumps(self.shown)


def show(page, board, **question):
    live = ktsat.explore(board, **question)
    screen = Screen(page)
    screen.kernel = Kernel(live)
    page.on("pageerror", lambda error: pytest.fail(str(error)))
    page.set_content('<meta name="viewport" content="width=device-width"><div id="host"></div>')
    page.add_style_tag(content=str(live._css))
    page.expose_function("kernel", lambda events: screen.kernel.exchange(events))
    page.evaluate(HOST, [str(live._esm), json.loads(json.dumps(screen.kernel.shown))])
    screen.settle()
    return live, screen


@pytest.mark.slow
def test_the_start_that_a_reason_names_is_marked(page):
    _, screen = show(page, "6x6")
    screen.click("0,0")
    screen.mode("start")
    screen.click("2,2")
    expect(screen.root.locator(".ktsat-reason")).to_contain_text("But (2,2) is light")
    assert screen.written_on((2, 2)) == ["S"]
    expect(screen.root.locator(".ktsat-legend")).to_contain_text("the start")


@pytest.mark.slow
def test_a_square_shows_each_of_its_regions(page):
    _, screen = show(page, "6x6")
    screen.click("0,3 0,4 1,4 2,0 4,0 5,0")
    screen.control("closed").check()
    screen.settle()
    screen.surface = screen.cards.last.locator(".ktsat-frame")
    for square in squares("1,1 3,0 3,2 5,1"):
        assert {"a", "b"} <= set(screen.written_on(square))


@pytest.mark.slow
def test_every_case_is_shown_with_its_legend(page):
    _, screen = show(page, "6x6")
    corner = screen.point((0, 0))
    screen.click("0,1 0,2 0,4 1,5 2,3 4,1 4,3 5,5")
    screen.control("closed").check()
    expect(screen.cards).to_contain_text(["Case 1", "Case 2"])
    for card in screen.cards.all():
        expect(card).to_be_in_viewport()
        expect(card.locator(".ktsat-legend text")).to_contain_text(["forced moves", "unused moves"])
    assert screen.point((0, 0)) == corner


@pytest.mark.slow
def test_a_hint_takes_the_click(page):
    live, screen = show(page, "5x5")
    screen.mode("play")
    screen.click("0,4 2,3 4,2 3,0 1,1 0,3 2,2 3,4 1,3 0,1 2,0 4,1 3,3 1,4 0,2 1,0 3,1")
    for step in range(18, 26):
        screen.control("hint").click()
        expect(screen.headline).to_contain_text(f"Step {step} ")
        marked = [(x, y) for text, x, y in screen.texts() if text == "•"]
        page.mouse.click(*marked[0])
        screen.settle()
    expect(screen.headline).to_have_text("You have found a tour.")
    assert (live.result.evidence, list(live.result.tour)) == ("checked", live.path)


@pytest.mark.slow
def test_a_puzzle_by_touch(phone):
    live, screen = show(phone, "6x6", clues={1: (0, 0), 3: (2, 4), 10: (2, 1)})
    assert screen.control("mode").input_value() == "play"
    assert [screen.written_on(square) for square in squares("2,1 1,2 5,5")] == [["10"], ["1"], []]
    screen.tap("2,1")
    expect(screen.headline).to_contain_text("kept for step 10")
    screen.tap("1,2")
    assert screen.written_on((2, 4)) == ["3"]
    screen.tap("3,3")
    expect(screen.headline).to_contain_text("Step 3 is given")
    screen.tap("2,4")
    assert live.path == squares("0,0 1,2 2,4")
    assert screen.control("undo").bounding_box()["height"] >= 44


@pytest.mark.slow
def test_a_drag_by_touch_and_a_large_game_on_a_phone(phone):
    live, screen = show(phone, "30x30")
    touch = phone.context.new_cdp_session(phone)
    for kind, names in (("touchStart", "2,3"), ("touchMove", "20,3"), ("touchEnd", "")):
        points = [dict(zip("xy", screen.point(square), strict=True)) for square in squares(names)]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        phone.wait_for_timeout(300)  # A finger that lifts in motion flings, and the next tap only stops that.
    expect(screen.headline).to_contain_text("881-square shape")
    screen.mode("play")
    screen.tap("0,11")
    screen.tap("1,13")
    screen.tap("0,15")  # The board has scrolled to bring it into sight.
    assert live.path == squares("0,11 1,13 0,15")
    assert screen.written_on((2, 16)) == ["7"]


@pytest.mark.slow
def test_no_work_is_lost(page):
    live, screen = show(page, "6x6")
    screen.click("5,5")
    screen.mode("play")
    screen.click("0,0 1,2 2,4")
    work = live.question
    for text in ("6", "", "0", "101", "2.5"):
        screen.control("width").fill(text)
        page.keyboard.press("Enter")
        expect(screen.control("width")).to_have_value("6")
        screen.settle()
        assert live.question == work
    screen.mode("edit")
    screen.mode("play")
    screen.control("height").fill("7")
    page.keyboard.press("Tab")
    page.keyboard.type("8\n")
    expect(screen.headline).to_contain_text("3 of 55 squares")
    screen.undo()
    assert live.question == work
    screen.control("width").press("ArrowUp")
    expect(screen.headline).to_contain_text("3 of 41 squares")
    for _ in range(5):
        screen.undo()
    expect(screen.control("undo")).to_be_disabled()
    assert (screen.control("mode").input_value(), live.path, len(live.board)) == ("play", [], 36)


@pytest.mark.slow
def test_the_pointer_and_the_rules(page):
    live, screen = show(page, "8x8", symmetry="half-turn", end=(0, 1))
    page.mouse.click(*screen.point((0, 0)), button="right")
    page.mouse.move(*screen.point((7, 0)))
    page.mouse.down()
    page.mouse.move(*screen.point((7, 5)))
    page.mouse.up()
    expect(screen.headline).to_have_text("The board has no half-turn symmetry, so no tour of it can.")
    assert live.board == ktsat.Board.rectangle(8, 8).without((7, col) for col in range(6))
    for rule in ("symmetry", "end"):
        screen.root.get_by_role("button", name=re.compile(f"Remove .*{rule}")).click()
    expect(screen.headline).to_have_text("Found an open knight's tour of the 58-square shape.")


@pytest.mark.slow
def test_the_largest_board_shows_a_drag_before_the_kernel_hears_of_it(page):
    _, screen = show(page, "100x100", wrap="klein")
    screen.kernel.is_alive = False
    x, y = screen.point((50, 50))
    spot = {"x": x - 2, "y": y - 2, "width": 4, "height": 4}
    before = page.screenshot(clip=spot)
    page.mouse.move(*screen.point((50, 10)))
    page.mouse.down()
    page.mouse.move(*screen.point((50, 90)))
    assert page.screenshot(clip=spot) != before
    page.mouse.up()
    expect(screen.headline).to_contain_text("The kernel does not answer")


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
    with jupyterlab_on(tmp_path / "live.ipynb") as address:
        yield address


def test_the_live_board_in_jupyterlab(page, lab, tmp_path):
    def run(cell):
        page.locator(".jp-CodeCell .cm-content").nth(cell).click()
        page.keyboard.press("Control+Enter")
        return page.locator(".jp-CodeCell .jp-OutputArea").nth(cell)

    def point(row, col):
        screen.surface.scroll_into_view_if_needed()
        return screen.point((row, col))

    page.goto(lab)
    expect(page.get_by_text(re.compile(r"\| Idle"))).to_be_visible()
    run(0)
    screen = Screen(page)
    live, headline = screen.root, screen.headline
    expect(headline).to_contain_text("Impossible")
    expect(live.locator(".ktsat-reason")).to_contain_text("6 pieces")

    # Drag the last row away.
    page.mouse.move(*point(3, 0))
    page.mouse.down()
    page.mouse.move(*point(3, 3))
    page.mouse.up()
    expect(headline).to_have_text("Found an open knight's tour of the 12-square shape.")

    # The board has the focus, and Ctrl+S still saves.
    expect(screen.surface).to_be_focused()
    with page.expect_response(
        lambda response: response.request.method == "PUT" and "/contents/" in response.url
    ):
        page.keyboard.press("Control+s")
    assert "application/vnd.jupyter.widget-view" in (tmp_path / "live.ipynb").read_text()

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
    expect(headline).to_contain_text("open knight's tour of the 12-square shape from 0,0")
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
        screen.surface.press(key)
    expect(headline).to_contain_text("13-square shape")

    # A new column is all squares.
    live.locator("[name=width]").fill("5")
    page.keyboard.press("Enter")
    expect(headline).to_contain_text("17-square shape")

    # The board finds out about a restart when it next needs the kernel.
    page.locator('[data-command="notebook:restart-kernel"]').click()
    with page.expect_response(re.compile("/restart")):
        page.get_by_role("button", name=re.compile("Confirm Kernel Restart|^Restart$")).click()
    expect(page.get_by_text(re.compile(r"\| Idle"))).to_be_visible()
    page.mouse.click(*point(0, 0))
    expect(headline).to_contain_text("The kernel is gone")
    expect(screen.control("undo")).to_be_disabled()
