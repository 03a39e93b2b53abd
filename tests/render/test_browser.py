"""The HTML player and the puzzle's page, in Chromium and in Firefox."""

import base64
import os
import re

import networkx as nx
import pytest
from lab import CHROMIUM, FIREFOX, jupyterlab_on

import ktsat

try:
    from playwright.sync_api import expect
except ImportError:
    CHROMIUM = None
assert CHROMIUM or not os.environ.get("KTSAT_NEEDS_BROWSER"), "Chromium or Playwright is missing"
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium, and the browser group")


UPRIGHT, SIDEWAYS = (375, 667), (667, 320)


@pytest.fixture(scope="module")
def firefox(playwright):
    if not FIREFOX:
        assert not os.environ.get("KTSAT_NEEDS_BROWSER"), "Firefox is missing"
        pytest.skip("needs Firefox")
    return playwright.firefox.launch(channel="moz-firefox", executable_path=FIREFOX)


@pytest.fixture(
    params=["browser", pytest.param("firefox", marks=pytest.mark.slow)], ids=["chromium", "firefox"]
)
def open_page(request):
    """Each page has a storage of its own. An error in a script fails the test."""
    browser = request.getfixturevalue(request.param)
    errors, contexts = [], []

    def opened(size=(1200, 1100), **options):
        contexts.append(browser.new_context(viewport={"width": size[0], "height": size[1]}, **options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: errors.append(error))
        return page

    yield opened
    for context in contexts:
        context.close()
    assert errors == []


@pytest.fixture
def page(open_page):
    return open_page()


@pytest.fixture
def visit(tmp_path):
    def visited(page, value, name="page", **options):
        ktsat.save(value, tmp_path / f"{name}.html", **options)
        page.goto((tmp_path / f"{name}.html").as_uri())

    return visited


def is_firefox(page):
    return page.context.browser.browser_type.name == "firefox"


def tap(target):
    """Firefox makes no click of a touch that a program sends."""
    (target.click if is_firefox(target.page) else target.tap)()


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
    assert len(requests) == (0 if is_firefox(page) else 2)  # Firefox does not count the pages themselves.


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


def test_space_plays_after_a_click_and_presses_a_button_after_tab(page, visit):
    visit(page, ktsat.teach("warnsdorff"))
    for _ in range(3):
        page.keyboard.press("Tab")
    page.keyboard.press(" ")
    expect(page.locator("#note")).to_contain_text("Step 2 of")
    expect(page.locator("#play")).to_have_text("Play")
    page.get_by_text("Next").click()
    page.keyboard.press(" ")
    expect(page.locator("#play")).to_have_text("Pause")


def test_the_player_has_axes_and_shows_both_ends(page, visit):
    for size, numbers in (("8x8", {"0", "7"}), ("200x300", {"0", "150", "250"})):
        visit(page, ktsat.solve(size))
        page.keyboard.press("Home")
        texts = page.locator("#stage text:visible, .legend li").all_text_contents()
        assert numbers | {"start", "end"} <= set(map(str.strip, texts))
    tour = ktsat.solve("200x300", start=(50, 100), end=(150, 201))
    visit(page, tour)
    board = page.locator("canvas").bounding_box()
    for selector, (row, col) in (("circle", (50, 100)), ("path >> nth=-1", (150, 201))):
        x, y = middle(page.locator(f"canvas + svg {selector}").bounding_box())
        assert (x - board["x"]) / board["width"] == pytest.approx(col / 300, abs=0.01)
        assert (y - board["y"]) / board["height"] == pytest.approx(row / 200, abs=0.01)


def middle(box):
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


@pytest.mark.parametrize("size", [UPRIGHT, SIDEWAYS])
def test_on_a_phone_the_board_is_large_and_the_controls_can_be_touched(open_page, visit, size):
    page = open_page(size, has_touch=True, is_mobile=True)
    for value in (ktsat.puzzle("8x8"), ktsat.teach("warnsdorff")):
        visit(page, value)
        stage = page.locator("#stage").bounding_box()
        assert max(stage["width"], stage["height"]) > 0.9 * min(size)
        boxes = [each.bounding_box() for each in page.locator(".controls :is(button, input)").all()]
        assert len(boxes) >= 4
        for box in (stage, *boxes):
            assert min(box["width"], box["height"]) >= 44
            assert box["x"] + box["width"] <= size[0]
            assert box["y"] + box["height"] <= size[1]
    tap(page.get_by_text("Next"))
    expect(page.locator("#note")).to_contain_text("Step 2 of")


SMALLEST_TEXT = """() => Math.min(...[...document.querySelectorAll("svg text")]
  .filter((text) => text.getBoundingClientRect().width)
  .map((text) => parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a))"""


def test_on_a_phone_text_can_be_read_and_only_the_board_scrolls(open_page, visit):
    page = open_page((390, 720))
    answers = [ktsat.solve(board) for board in ("3x4x4", "3x30", "8x8", "14x14", nx.dodecahedral_graph())]
    for answer in (*answers, ktsat.prove("3x8", closed=True), ktsat.prove("4x20", closed=True)):
        visit(page, answer)
        assert page.evaluate(SMALLEST_TEXT) >= 11.95
        assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_a_wide_board_scrolls_to_the_step(open_page, visit):
    page = open_page((390, 720))
    visit(page, ktsat.solve("3x4x4"))
    for step in range(1, 49, 5):
        page.locator("#step").fill(str(step))
        assert 0 < middle(page.locator(".latest > .shown").bounding_box())[0] < 390


def test_a_lessons_counts_are_those_of_its_sentence(page, visit):
    lesson = ktsat.teach("warnsdorff")
    visit(page, lesson)
    page.locator("#step").fill("12")
    counts = page.locator(".spotlight:last-of-type > .shown text").all_text_contents()
    assert counts == [str(count) for *_, count in lesson.steps[11].onward]
    expect(page.locator("#note")).to_contain_text(f"the fewest onward moves, {min(counts)}")


# A puzzle

NAMES_AND_BOXES = (
    "(all) => all.map((it) => [it.ariaLabel.split(':')[0], it.getBoundingClientRect().toJSON()])"
)


def square(page, name):
    return page.locator(f'.square[aria-label^="{name}:"]')


def entered(page):
    return [text for text in page.locator(".square").all_text_contents() if text]


def write(page, numbers):
    """A click, and then the digits."""
    for name, number in numbers.items():
        square(page, name).dispatch_event("click")
        page.keyboard.type(str(number))


def posed(board="5x5", **question):
    return ktsat.Problem(ktsat.Board.rectangle(*map(int, board.split("x"))), **question)


@pytest.mark.parametrize(
    ("board", "question"),
    [
        ("6x6", {"closed": True, "symmetry": "quarter-turn"}),
        ("4x5", {"wrap": "mobius"}),
        ("3x3", {"piece": "king"}),
        ("3x3x4", {}),
        (ktsat.Board.rectangle(3, 3).without([(1, 1)]), {}),
        (nx.relabel_nodes(nx.dodecahedral_graph(), {0: "</script>", 1: "<img src=x>"}), {}),
    ],
)
def test_a_puzzle_is_solved_by_tapping_its_squares_in_order(open_page, visit, board, question):
    page = open_page(UPRIGHT, has_touch=True, is_mobile=True)
    puzzle = ktsat.puzzle(board, **question)
    visit(page, puzzle)
    boxes = dict(page.locator(".square").evaluate_all(NAMES_AND_BOXES))
    touch = page.mouse.click if is_firefox(page) else page.touchscreen.tap
    for name in puzzle.tour:
        touch(*middle(boxes[puzzle.problem.graph.label(name)]))
    expect(page.locator("#note")).to_contain_text("Solved!")


def test_a_puzzle_is_solved_by_keyboard_alone(page, visit):
    puzzle = ktsat.puzzle("5x5")
    visit(page, puzzle)
    page.keyboard.press("Tab")
    for key in ["ArrowUp", "ArrowLeft"] * 4:
        page.keyboard.press(key)
    steps = {name: step for step, name in enumerate(puzzle.tour, 1)}
    for row in range(5):
        for col in range(5):
            page.keyboard.type(str(steps[row, 4 - col if row % 2 else col]))
            page.keyboard.press("ArrowLeft" if row % 2 else "ArrowRight")
        page.keyboard.press("ArrowDown")
    expect(page.locator("#note")).to_contain_text("Solved!")


@pytest.mark.parametrize(
    ("question", "numbers", "words", "marked"),
    [
        ({}, {"2,2": 1}, "1 is repeated, at (0,0) and (2,2).", 2),
        ({}, {"0,1": 2}, "1 (at 0,0) and 2 (at 0,1) are not a knight's move apart.", 2),
        ({}, {"0,1": 37}, "37 (at 0,1) is out of range: use 1 to 36.", 1),
        ({}, {"0,1": 0}, "0 (at 0,1) is out of range", 1),
        ({"closed": True}, {"3,3": 36}, "36 (at 3,3) and 1 (at 0,0) are not a knight's move apart.", 2),
        ({"use": ["0,0:1,2"]}, {"1,2": 9}, "must follow each other", 2),
        ({"avoid": ["0,0:1,2"]}, {"1,2": 2}, "must not follow each other", 2),
        (
            {"magic": True},
            {"0,1": 36, "0,2": 34, "0,3": 32, "0,4": 30},
            "row 0 must be 111, and has come to 133",
            5,
        ),
        ({"symmetry": "half-turn"}, {"1,2": 2, "5,5": 20, "4,3": 9}, "half-turn symmetry is broken", 4),
    ],
)
def test_a_mistake_is_marked_and_said(page, visit, question, numbers, words, marked):
    visit(page, posed("6x6", start=(0, 0), **question))
    write(page, numbers)
    expect(page.locator("#note")).to_contain_text(words)
    expect(page.locator(".wrong")).to_have_count(marked)
    assert page.locator(".wrong").first.evaluate("(it) => getComputedStyle(it, '::after').content") == '"!"'
    page.keyboard.press("Delete")
    expect(page.locator("#note")).to_contain_text("No rule is broken")


def test_a_pause_begins_a_new_number(page, visit):
    visit(page, posed("6x6", start=(0, 0)))
    write(page, {"1,2": 3})
    page.wait_for_timeout(1300)
    page.keyboard.type("2")
    assert entered(page) == ["2"]
    page.keyboard.type("4")
    assert entered(page) == ["24"]


def test_a_page_is_printed_as_it_was_set(page, visit):
    if is_firefox(page):
        pytest.skip("Playwright cannot make Firefox print")
    visit(page, posed("6x6", start=(0, 0), clues={9: (4, 4)}))
    page.emulate_media(media="print")
    untouched = page.screenshot()
    page.emulate_media(media="screen")
    write(page, {"2,2": 9, "1,2": 2})
    page.emulate_media(media="print")
    assert page.screenshot() == untouched
    assert {"1", "9"} <= set(page.locator("#stage text:visible").all_text_contents())
    expect(page.locator(".square:visible")).to_have_count(0)


def test_a_full_board_is_solved_only_if_check_agrees(page, visit):
    for question in ({"closed": True, "symmetry": "half-turn"}, {"closed": True}, {"magic": True}):
        tour = ktsat.solve("6x6", start=(0, 0), closed=True).tour
        problem = posed("6x6", start=(0, 0), **question)
        visit(page, problem)
        page.locator(".square").evaluate_all(
            "(all, order) => order.forEach((at) => all[at].click())", tour.cells.tolist()
        )
        is_valid = ktsat.check(list(tour), problem).status == "valid"
        assert ("Solved!" in page.locator("#note").text_content()) == is_valid


def test_erasing_undoing_and_starting_again_by_touch(open_page, visit):
    page = open_page(SIDEWAYS, has_touch=True, is_mobile=True)
    visit(page, posed(start=(0, 0), clues={9: (4, 4)}))
    tap(square(page, "1,2"))
    page.locator("#number").fill("20")
    tap(square(page, "1,3"))
    tap(square(page, "4,4"))
    page.keyboard.type("5")
    page.keyboard.press("Delete")
    expect(page.locator("#note")).to_contain_text("9 (at 4,4) is given")
    tap(page.get_by_text("Counting up"))
    tap(square(page, "3,2"))
    assert entered(page) == ["2", "20", "8"]
    tap(square(page, "1,3"))
    for button, numbers in (
        ("Erase", ["2", "8"]),
        ("Start again", []),
        ("Undo", ["2", "8"]),
        ("Undo", ["2", "20", "8"]),
    ):
        tap(page.get_by_role("button", name=button))
        assert entered(page) == numbers
    for _ in range(5):
        page.keyboard.press("Control+z")
    assert entered(page) == []


def test_each_puzzle_keeps_its_own_work(page, visit):
    one, other = posed(start=(0, 0)), posed(start=(0, 4))
    visit(page, one)
    square(page, "1,2").click()
    page.reload()
    square(page, "2,4").click()
    visit(page, other)
    assert entered(page) == []
    square(page, "1,2").click()
    visit(page, one)
    assert entered(page) == ["2", "3"]
    for rubbish in ("{", "null", '{"numbers": [1]}'):
        page.evaluate(
            "(text) => Object.keys(localStorage).forEach((key) => (localStorage[key] = text))", rubbish
        )
        page.reload()
        expect(page.locator("#note")).to_contain_text("24 to go")


def test_undo_in_a_second_tab_takes_back_one_number(page, visit):
    visit(page, posed(start=(0, 0)))
    other = page.context.new_page()
    other.goto(page.url)
    square(other, "1,2").click()
    expect(square(page, "1,2")).to_have_text("2")
    for name in ("0,4", "2,3", "4,4", "3,2", "4,0", "2,1", "0,2"):
        square(page, name).click()
    expect(square(other, "0,2")).to_have_text("9")
    other.locator("#undo").click()
    expect(square(page, "0,2")).to_have_text("")
    assert sorted(entered(page)) == sorted(entered(other)) == list("2345678")

    page.locator("#restart").click()
    page.reload()
    page.locator("#undo").click()
    assert sorted(entered(page)) == list("2345678")


def test_work_that_was_stored_without_a_history_opens(page, visit):
    visit(page, posed(start=(0, 0)))
    work = {"numbers": [1, *[None] * 6, 2, *[None] * 17], "chosen": 7, "next": 3, "way": 1}
    page.evaluate("(work) => (localStorage[localStorage.key(0)] = JSON.stringify(work))", work)
    page.reload()
    assert entered(page) == ["2"]


def test_a_puzzle_is_played_where_storage_is_refused(page, tmp_path):
    ktsat.save(posed(start=(0, 0)), tmp_path / "page.html")
    page.set_content('<iframe sandbox="allow-scripts" width="600" height="800"></iframe>')
    page.locator("iframe").evaluate("(it, text) => (it.srcdoc = text)", (tmp_path / "page.html").read_text())
    frame = page.frame_locator("iframe")
    square(frame, "1,2").click()
    expect(square(frame, "1,2")).to_have_text("2")
    expect(frame.get_by_text("does not let the page keep your work")).to_be_visible()


@pytest.mark.slow
def test_a_notebook_that_is_not_trusted_shows_its_pictures(browser, tmp_path):
    page = browser.new_page(viewport={"width": 1200, "height": 1400})  # JupyterLab's own errors do not count.
    pytest.importorskip("jupyterlab")
    formats = pytest.importorskip("IPython.core.formatters").DisplayFormatter().format
    nbformat = pytest.importorskip("nbformat")
    cells = []
    for value in (ktsat.solve("5x5"), ktsat.teach("warnsdorff")):
        data = {kind: as_stored(each) for kind, each in formats(value)[0].items()}
        cells.append(nbformat.v4.new_code_cell("", outputs=[nbformat.v4.new_output("display_data", data)]))
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), tmp_path / "stored.ipynb")
    with jupyterlab_on(tmp_path / "stored.ipynb") as address:
        page.goto(address)
        pictures = page.locator('.jp-OutputArea img[src^="data:image/png"]:visible')
        expect(pictures).to_have_count(2)
        assert all(each.bounding_box()["width"] > 300 for each in pictures.all())
    page.set_content(data["text/html"])  # As it is where it is trusted.
    expect(page.locator("img")).to_be_hidden()
    expect(page.frame_locator("iframe").locator("#note")).to_contain_text("Step 1 of")


def as_stored(form):
    return base64.b64encode(form).decode() if isinstance(form, bytes) else form
