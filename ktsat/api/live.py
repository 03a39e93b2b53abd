"""The live board: a widget that solves again after every edit."""

from __future__ import annotations

import threading
from typing import Any

import anywidget
import numpy as np
import traitlets

from ktsat.core.board import Board, Square, squares_of
from ktsat.core.budget import Budget
from ktsat.core.errors import InputError
from ktsat.core.figure import Figure
from ktsat.core.problem import Problem, fixed_steps
from ktsat.core.result import Result
from ktsat.formats.document import rows_of
from ktsat.render.html import asset, canvas_data
from ktsat.render.scene import path_of
from ktsat.solving.solver import settle
from ktsat.tasks.puzzles.hints import give_hint
from ktsat.verifying.tours import tour_fault

MAX_SIDE = 100
_TIME_LIMIT = 60.0


class LiveBoard(anywidget.AnyWidget):  # type: ignore[misc]
    """`board`, `problem`, `path` and `result` follow what the widget shows."""

    _esm = asset("board.js") + asset("live.js")
    _css = asset("live.css")
    question = traitlets.Dict().tag(sync=True)
    answer = traitlets.Dict().tag(sync=True)

    def __init__(self, problem: Problem) -> None:
        if max(problem.board.cells.shape) > MAX_SIDE:
            raise InputError(
                f"a live board is limited to {MAX_SIDE} cells a side: use ktsat.solve for this one"
            )
        self._original, self._budget, self._lock = problem, Budget(), threading.RLock()
        self._idle = threading.Event()
        self.result: Result | None = None
        start = problem.start and list(problem.start)
        question = {
            "rows": rows_of(problem.board),
            "closed": problem.closed,
            "piece": problem.piece.name,
            "start": start,
        }
        question |= {"mode": "edit", "path": [], "hint": False}
        super().__init__(question=question, answer={"board": canvas_data(problem, Figure(), None, False)})
        self.observe(self._ask, "question")
        self._ask()

    @property
    def board(self) -> Board:
        return _board_of(self.question)

    @property
    def problem(self) -> Problem:
        return self._problem_of(self.question)

    @property
    def path(self) -> list[Square]:
        """The squares visited in play."""
        return list(squares_of(np.array(self.question["path"], dtype=int), len(self.question["rows"][0])))

    def wait(self, seconds: float | None = None) -> Result | None:
        """Wait for the answer to the latest edit."""
        self._idle.wait(seconds)
        return self.result

    def close(self) -> None:
        if hasattr(self, "_budget"):
            self._budget.cancelled.set()
        super().close()

    def _problem_of(self, question: dict[str, Any]) -> Problem:
        """A start, end or clue goes when its square does."""
        board, original = _board_of(question), self._original
        start = tuple(question["start"]) if question["start"] and tuple(question["start"]) in board else None
        end = original.end if original.end and original.end in board and original.end != start else None
        clues = [(step, square) for step, square in original.clues if square in board and step <= len(board)]
        changed = {
            "closed": question["closed"],
            "piece": question["piece"],
            "start": start,
            "end": end,
            "clues": clues,
        }
        return original.replace(board=board, reading=None, **changed)

    def _ask(self, _: object = None) -> None:
        with self._lock:
            self._budget.cancelled.set()
            self._budget, self.result = Budget(_TIME_LIMIT), None
            self._idle.clear()
            threading.Thread(target=self._work, args=(dict(self.question), self._budget), daemon=True).start()

    def _work(self, question: dict[str, Any], budget: Budget) -> None:
        result = None
        try:
            problem = self._problem_of(question)
            if question["mode"] == "play":
                answer = _in_play(problem, question, budget)
            else:
                answer = _shown(result := settle(problem, budget))
        except Exception as error:  # Nothing else would ever tell the user.
            words = str(error) if isinstance(error, InputError) else f"a bug in ktsat: {error!r}"
            empty = self.answer["board"] | {"path": [], "marks": [], "forced": [], "numbers": []}
            answer = {"board": empty, "headline": f"{words[0].upper()}{words[1:]}.", "reason": ""}
        with self._lock:
            if budget is self._budget:
                self.result, self.answer = result, answer | {"question": question}
                self._idle.set()


def _board_of(question: dict[str, Any]) -> Board:
    return Board([[mark == "#" for mark in row] for row in question["rows"]])


def _shown(result: Result) -> dict[str, Any]:
    figure = (result.figures or (Figure(),))[0]
    reason = " ".join(filter(None, (result.reason, figure.caption)))
    return {
        "board": canvas_data(result.problem, figure, *path_of(result)),
        "headline": result.headline,
        "reason": reason,
    }


def _in_play(problem: Problem, question: dict[str, Any], budget: Budget) -> dict[str, Any]:
    cells = np.array(question["path"], dtype=np.int32)
    path = squares_of(cells, problem.board.cols)
    if question["hint"]:
        return _shown(
            give_hint(
                problem.replace(
                    start=None if path else problem.start, clues=[*enumerate(path, 1), *problem.clues]
                ),
                budget,
            )
        )
    finished = len(path) == len(problem.board)
    fault = tour_fault(problem.instance, cells) if finished else None
    if finished:
        headline = f"Every square is visited, but {fault}." if fault else "You have found a tour."
    elif not path:
        headline = "Click a square to begin."
    elif set(problem.neighbours(path[-1])) <= set(path):
        headline = f"Stuck after {len(path)} of {len(problem.board)} squares. Undo, or ask for a hint."
    else:
        headline = f"{len(path)} of {len(problem.board)} squares. Yellow: the onward moves from each square in reach."
    figure = Figure(
        numbers=tuple((square, step) for step, square in fixed_steps(problem) if square not in path)
    )
    return {
        "board": canvas_data(problem, figure, None, finished and not fault),
        "headline": headline,
        "reason": "",
    }
