import re
import threading

import pytest

import ktsat


def test_a_slow_solve_never_overwrites_a_newer_answer():
    pytest.importorskip("anywidget", reason="the notebook extra is not installed")
    live = ktsat.explore("60x60", clues={900: (5, 5)}, symmetry="half-turn")
    live.question = live.question | {"rows": ["####"] * 4}
    assert live.wait(60).status == "impossible"
    assert (len(live.board), live.answer["question"]) == (16, live.question)
    live.question = live.question | {"piece": "rook"}
    assert live.wait(60) is None
    assert "Unknown piece" in live.answer["headline"]


def squares(names):
    return [tuple(map(int, name.split(","))) for name in names.split()]


class User:
    """It sends a live board the events that its script would."""

    def __init__(self, board, **question):
        pytest.importorskip("anywidget", reason="the notebook extra is not installed")
        self.live = ktsat.explore(board, **question)
        self.replies = []
        self.live.send = self.replies.append

    def do(self, kind, **details):
        """The refusal, if there is one."""
        self.live._handle_custom_msg({"kind": kind, "serial": len(self.replies) + 1, **details}, [])
        return self.replies[-1]["refusal"]

    def press(self, names):
        return " ".join(self.do("press", cell=list(square)) for square in squares(names)).strip()

    def remove(self, names):
        return self.do("paint", cells=squares(names), square=False)

    def sees(self):
        self.live.wait(60)
        return self.live.answer


def texts(svg):
    return re.findall(r"<text[^>]*>([^<]*)<", svg)


def test_the_start_is_marked_in_any_proof():
    for holes, start in (("0,0", (2, 2)), ("1,2 2,1", (0, 0))):
        user = User("6x6", start=start)
        user.remove(holes)
        assert "S" in texts(user.sees()["cards"][0]["board"])
        assert "S" in texts(user.live.result._repr_svg_())


@pytest.mark.slow
def test_a_square_in_two_regions_has_both_symbols():
    user = User("6x6", closed=True)
    user.remove("0,3 0,4 1,4 2,0 4,0 5,0")
    *_, card = user.sees()["cards"]
    for svg in (card["board"] + card["legend"], user.live.result._repr_svg_()):
        for mark in user.live.result.figures[-1].marks:
            assert texts(svg).count(mark.symbol) == len(mark.squares) + 1


@pytest.mark.slow
def test_every_case_has_a_card():
    user = User("6x6", closed=True)
    user.remove("0,1 0,2 0,4 1,5 2,3 4,1 4,3 5,5")
    cards = user.sees()["cards"]
    assert [card["caption"][:6] for card in cards] == ["Case 1", "Case 2"]
    assert all("unused moves" in card["legend"] for card in cards)


@pytest.mark.slow
def test_a_proof_on_a_large_board_is_also_seen_close_up():
    user = User(ktsat.Board.rectangle(50, 50).without([(1, 2), (2, 1)]), closed=True)
    whole, close = user.sees()["cards"]
    assert (whole["caption"], "Shown: rows 0" in close["caption"]) == ("", True)


def test_a_hint_is_about_the_next_step():
    user = User("5x5")
    user.do("mode", value="play")
    user.do("hint")
    assert user.sees()["headline"].startswith("Step 1 can be at")
    user.press("0,4 2,3 4,2 3,0 1,1 0,3 2,2 3,4 1,3 0,1 2,0 4,1 3,3 1,4 0,2 1,0 3,1")
    user.do("hint")
    assert user.sees()["headline"].startswith("Step 18 ")


@pytest.mark.slow
@pytest.mark.parametrize("closed", [False, True])
def test_hints_lead_through_a_puzzle(closed):
    puzzle = ktsat.puzzle("6x6", closed=closed)
    user = User(puzzle.problem)
    for step in range(len(user.live.path) + 1, 37):
        user.do("hint")
        name = "{},{}".format(*puzzle.tour[step - 1])
        assert user.sees()["headline"] == f"Step {step} must be at {name}."
        assert user.press(name) == ""
    assert list(user.live.wait(60).tour) == list(puzzle.tour)


def test_a_hint_blames_the_step_that_missed_a_clue():
    user = User("5x5", clues={1: (0, 0), 3: (0, 4)})
    user.press("2,1")
    user.do("hint")
    assert user.sees()["headline"] == "The tour cannot be finished after step 2, at 2,1."


def test_a_puzzle_opens_unsolved_and_guards_its_clues():
    user = User("6x6", clues={1: (0, 0), 3: (2, 4), 10: (2, 1)})
    assert "36" not in texts(user.sees()["cards"][0]["board"])
    assert user.live.result.status == "found"
    assert user.press("2,1") == "2,1 is kept for step 10, and this is step 2."
    assert user.press("1,2 3,3") == "Step 3 is given: it is at 2,4."
    assert user.press("2,4 5,5") == "5,5 is not a knight's move from 2,4."
    assert (user.live.wait(60), user.live.path) == (None, squares("0,0 1,2 2,4"))


def test_a_tour_by_hand_is_the_result_only_if_it_keeps_the_rules():
    user = User("3x4")
    user.do("mode", value="play")
    tour = "0,0 1,2 2,0 0,1 1,3 2,1 0,2 2,3 1,1 0,3 2,2 1,0"
    user.press(tour)
    result = user.live.wait(60)
    assert (result.status, result.evidence, list(result.tour)) == ("found", "checked", squares(tour))
    user.do("closed", value=True)
    assert user.live.wait(60) is None
    assert user.sees()["headline"].startswith("Every square is visited, but")


def test_a_game_outlives_modes_sizes_and_edits():
    user = User("5x5")
    user.do("mode", value="play")
    user.press("0,0 1,2 2,4")
    assert user.do("size", rows=0, cols=5).startswith("A side")
    user.do("size", rows=5, cols=5)
    for cols, left in ((7, 3), (4, 2)):
        user.do("size", rows=6, cols=cols)
        assert user.live.path == squares("0,0 1,2 2,4")[:left]
        user.do("undo")
    user.do("mode", value="edit")
    user.remove("1,2")
    assert user.live.path == [(0, 0)]
    user.do("undo")
    user.remove("4,4")
    user.do("mode", value="play")
    assert user.live.path == squares("0,0 1,2 2,4")
    user.do("undo")
    assert (user.live.path, len(user.live.board)) == (squares("0,0 1,2 2,4"), 25)
    user.do("mode", value="edit")
    user.do("undo")  # A step is taken back where it can be seen.
    assert (user.live.question["mode"], user.live.path) == ("play", squares("0,0 1,2"))
    for _ in range(2):
        user.do("undo")
    assert (user.live.path, user.sees()["can_undo"]) == ([], False)


def test_undo_brings_back_a_square_and_the_steps_after_it():
    puzzle = ktsat.puzzle("6x6")
    user, steps = User(puzzle.problem), puzzle.tour[:20]
    for square in steps[len(user.live.path) :]:
        assert user.do("press", cell=list(square)) == ""
    user.do("mode", value="edit")
    user.do("paint", cells=[steps[4]], square=False)
    user.do("mode", value="play")
    assert len(user.live.path) <= 4
    user.do("undo")
    assert (user.live.path, len(user.live.board)) == (steps, 36)


def test_undo_reaches_back_past_a_step_on_an_edited_board():
    user = User("5x5")
    user.do("mode", value="play")
    user.press("0,0 1,2 2,4 4,3")
    user.do("mode", value="edit")
    user.remove("2,4")
    user.do("mode", value="play")
    user.press("3,1")
    for _ in range(2):
        user.do("undo")
    assert user.live.path == squares("0,0 1,2 2,4 4,3")


def test_the_last_square_stays():
    user = User("1x2")
    assert user.remove("0,0 0,1") == "A board needs at least one square."
    assert len(user.live.board) == 2


def test_every_rule_can_be_removed_and_no_error_names_a_flag():
    rules = {
        "clues": {3: (0, 0)},
        "use": ["0,0:1,2"],
        "avoid": ["3,3:1,2"],
        "symmetry": "half-turn",
        "magic": True,
    }
    user = User("4x4", start=(1, 1), end=(2, 2), wrap="cylinder", **rules)
    user.do("closed", value=True)
    assert user.sees()["headline"].endswith("needs a start one move away.")
    user.do("undo")
    user.remove("0,1")
    assert user.sees()["headline"].endswith("so no tour of it can.")
    for keyword, _ in user.sees()["removable"]:
        user.do("remove", keyword=keyword)
    assert user.live.problem == ktsat.Problem(user.live.board)
    user.live.close()


@pytest.mark.parametrize("wrap", ["cylinder", "torus", "mobius", "klein"])
def test_play_crosses_every_seam(wrap):
    user = User("5x6", wrap=wrap, start=(0, 5))
    user.do("mode", value="play")
    taken = set()
    for row, col in user.live.board:
        if not user.press(f"{row},{col}"):
            taken.add((row, col))
            user.do("undo")
    assert taken == set(user.live.problem.neighbours((0, 5)))
    assert "left joins right" in user.sees()["cards"][0]["legend"]


def test_a_box_is_refused():
    with pytest.raises(ktsat.InputError, match="only a flat board"):
        User("3x3x3")


def test_a_puzzle_keeps_its_solution_until_it_is_asked_for():
    puzzle = ktsat.puzzle("5x5")
    user = User(puzzle.problem)

    def steps_shown():
        return {int(text) for text in texts(user.sees()["cards"][0]["board"])} - set(range(5))

    user.do("mode", value="edit")
    assert steps_shown() == {step for step, _ in puzzle.problem.clues} - set(range(5))
    assert user.sees()["offers_a_solution"]
    user.do("solution", value=True)
    assert steps_shown() == set(range(5, 26))
    user.do("mode", value="play")
    user.do("mode", value="start")
    assert len(steps_shown()) < 21


def test_a_rule_that_has_gone_has_no_button():
    user = User("6x6", start=(5, 5), use=["4,4:5,2"], avoid=["0,0:1,2"])
    assert [keyword for keyword, _ in user.sees()["removable"]] == ["start", "use", "avoid"]
    user.do("size", rows=5, cols=5)
    assert [keyword for keyword, _ in user.sees()["removable"]] == ["avoid"]


def test_chess_names_label_the_axes_and_the_buttons():
    answer = User("5x5", start="a1").sees()
    assert set("abcde") <= set(texts(answer["cards"][0]["board"]))
    assert answer["removable"] == [("start", "start a1")]


def test_a_hint_draws_no_step_after_the_one_that_went_wrong():
    user = User("5x5", start=(0, 0))
    user.do("mode", value="play")
    assert user.press("1,2 3,3 2,1 0,2 1,4 2,2") == ""
    user.do("hint")
    answer = user.sees()
    step = int(re.search(r"after step (\d+)", answer["headline"])[1])
    assert step < 7
    for card in answer["cards"]:
        assert not {str(later) for later in range(max(step + 1, 5), 8)} & set(texts(card["board"]))


def test_the_answer_of_a_search_goes_only_to_a_page_that_asks():
    user = User("5x5")
    user.sees()
    threads = []
    user.live.observe(lambda _: threads.append(threading.current_thread()), "answer")
    user.remove("0,0")
    assert user.live._idle.wait(60)
    assert not user.live.answer["is_final"]
    user.do("ping")
    assert user.live.answer["is_final"]
    assert set(threads) == {threading.current_thread()}
