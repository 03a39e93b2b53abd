"""The live board: a widget that solves again after every edit.

Its script, render/web/live.js, only shows `answer` and reports what the user does. The rest is in exploring/.
"""

from __future__ import annotations

import threading
from collections.abc import Iterator
from typing import Any

import anywidget
import traitlets

from ktsat.core.board import Board, Square
from ktsat.core.problem import Problem
from ktsat.core.result import Result
from ktsat.render.html import asset
from ktsat.runtime.budget import Budget
from ktsat.runtime.errors import InputError
from ktsat.verbs.explore.answers import Answer, answers_to, as_sentence
from ktsat.verbs.explore.edits import Editor, Event, Game
from ktsat.verbs.explore.question import (
    LiveQuestion,
    board_of,
    edited,
    first_question,
    is_a_puzzle,
    removable,
    size_of,
)

_TIME_LIMIT = 60.0  # Seconds, for each edit.


class LiveBoard(anywidget.AnyWidget):  # type: ignore[misc]
    """A board in a notebook. `board`, `problem`, `path` and `result` follow what it shows.

    Args:
        problem: The question to begin with.

    Raises:
        InputError: The board has more than 100 cells a side, or is a box or a graph.
    """

    _esm = asset("live_surface.js") + asset("live.js")
    _css = asset("live.css")
    question = traitlets.Dict().tag(sync=True)
    answer = traitlets.Dict().tag(sync=True)

    # The budget of the latest edit. A widget that failed to start has none, but is closed all the same.
    _budget: Budget | None = None

    def __init__(self, problem: Problem) -> None:
        self._first = first_question(problem)
        self.result: Result | None = None
        self._original = problem
        self._editor = Editor(problem)
        self._heard = 0  # The serial number of the latest event.
        self._lock = threading.RLock()
        self._idle = threading.Event()
        self._found: Answer | None = None  # By the search's thread, until the page or `wait` asks for it.
        super().__init__(question=self._first)
        self.observe(self._on_change, "question")
        self.on_msg(self._on_event)
        self._ask()

    @property
    def board(self) -> Board:
        """The board as edited."""
        return board_of(self._question)

    @property
    def problem(self) -> Problem:
        """The question as edited."""
        return edited(self._original, self._question)

    @property
    def path(self) -> list[Square]:
        """The squares visited in play."""
        question = self._question
        nodes = question["path"]
        if nodes or question["mode"] == "play":
            try:
                nodes = Game(edited(self._original, question), nodes).steps
            except InputError:  # While the piece is misspelt, say, no step can be judged.
                nodes = question["path"]
        _, width = size_of(question)
        return [divmod(node, width) for node in nodes]

    def wait(self, seconds: float | None = None) -> Result | None:
        """Wait for the answer to the latest edit.

        Args:
            seconds: How long to wait at most. None waits until there is an answer.

        Returns:
            The answer, or the tour that was finished by hand. None in the midst of play, after an edit that
            makes no question, or if the time ran out.
        """
        self._idle.wait(seconds)
        self._show_what_is_found()
        return self.result

    def close(self) -> None:
        """Stop any search, and take the widget off the screen."""
        self._cancel_search()
        super().close()

    @property
    def _question(self) -> LiveQuestion:
        return self._whole(self.question)

    def _whole(self, question: Any) -> LiveQuestion:
        """A program may set a question that lacks some keys."""
        whole: LiveQuestion = self._first | question
        return whole

    def _on_event(self, _widget: object, event: Event, _buffers: object) -> None:
        """Every event gets a reply, by which the script knows that the kernel lives."""
        with self._lock:
            before = after = self._question
            refusal = ""
            try:
                after = self._editor.after(before, event)
            except InputError as error:
                refusal = as_sentence(error)
            if after != before:
                self._heard = event["serial"]
                self.question = after
            self._show_what_is_found()
            self.send({"serial": event["serial"], "changed": after != before, "refusal": refusal})

    def _on_change(self, change: Any) -> None:
        with self._lock:
            self._editor.note(self._whole(change["old"]), self._whole(change["new"]))
            self._ask()

    def _cancel_search(self) -> None:
        if self._budget is not None:
            self._budget.cancelled.set()

    def _ask(self) -> None:
        """Drop the search in hand, and begin one for the latest question."""
        self._cancel_search()
        self._budget = Budget(_TIME_LIMIT)
        self._found = None
        self._idle.clear()
        answers = answers_to(self._original, self._question, self._budget)
        self._take(next(answers), self._budget)
        self._show_what_is_found()
        threading.Thread(target=self._search, args=(answers, self._budget), daemon=True).start()

    def _search(self, answers: Iterator[Answer], budget: Budget) -> None:
        for answer in answers:
            with self._lock:
                self._take(answer, budget)

    def _take(self, answer: Answer, budget: Budget) -> None:
        if budget is self._budget:
            self._found, self.result = answer, answer.result
            if answer.is_final:
                self._idle.set()

    def _show_what_is_found(self) -> None:
        """Never from the search's thread: some notebooks, such as Colab, drop what that sends."""
        with self._lock:
            if self._found is not None:
                self._show(self._found)
                self._found = None

    def _show(self, answer: Answer) -> None:
        question = self._question
        self.answer = {
            "question": question,
            "heard": self._heard,
            "headline": answer.headline,
            "reason": answer.reason,
            "cards": answer.cards,
            "is_final": answer.is_final,
            "removable": list(removable(self._original, question)),
            "offers_a_solution": is_a_puzzle(self._original, question) and question["mode"] != "play",
            "can_undo": self._editor.can_undo,
        }
