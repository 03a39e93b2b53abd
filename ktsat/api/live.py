"""The live board: a widget that solves again after every edit. Its other half is render/web/live.js."""

from __future__ import annotations

import threading
from typing import Any, Literal, TypedDict

import anywidget
import numpy as np
import traitlets

from ktsat.core.board import Array, Board, Square
from ktsat.core.budget import Budget
from ktsat.core.errors import InputError
from ktsat.core.figure import Figure, Move
from ktsat.core.grid_graph import GridGraph, as_grid
from ktsat.core.instance import Instance
from ktsat.core.piece import Piece
from ktsat.core.problem import Problem, fixed_steps
from ktsat.core.result import Result
from ktsat.formats.document import rows_of
from ktsat.render.html import asset, canvas_data, main_figure
from ktsat.render.scene import with_moves_of
from ktsat.solving.solver import settle
from ktsat.tasks.puzzles.hints import give_hint
from ktsat.verifying.tours import tour_fault

MAX_SIDE = 100
_TIME_LIMIT = 60.0  # Seconds, for each edit.


class _Question(TypedDict):
    """The state of the controls, which the browser sends after each edit."""

    rows: list[str]  # "#" is a square, and "." a hole.
    closed: bool
    piece: str
    start: list[int] | None
    mode: Literal["edit", "start", "play"]  # What a click does.
    path: list[int]  # The nodes visited in play.
    hint: bool


class _Answer(TypedDict):
    """What the browser shows. It is sent with the question that it answers."""

    board: dict[str, Any]
    headline: str
    reason: str


class LiveBoard(anywidget.AnyWidget):  # type: ignore[misc]
    """A board in a notebook. `board`, `problem`, `path` and `result` follow what it shows.

    Args:
        problem: The question to begin with.

    Raises:
        InputError: The board has more than 100 cells a side, or is a box, a graph or twisted.
    """

    _esm = asset("board.js") + asset("live.js")
    _css = asset("live.css")
    question = traitlets.Dict().tag(sync=True)
    answer = traitlets.Dict().tag(sync=True)

    # The budget of the latest edit. A widget that failed to start has none, but is closed all the same.
    _budget: Budget | None = None

    def __init__(self, problem: Problem) -> None:
        grid = problem.graph
        if not isinstance(grid, GridGraph) or grid.twists:
            raise InputError(
                "explore shows only a flat board, a cylinder or a torus: for a picture of this one, use ktsat.solve"
            )
        if max(grid.rows, grid.cols) > MAX_SIDE:
            raise InputError(
                f"a live board is limited to {MAX_SIDE} cells a side: use ktsat.solve for this one"
            )
        self.result: Result | None = None
        self._original, self._grid = problem, grid
        self._lock = threading.RLock()
        self._idle = threading.Event()
        bare_board = canvas_data(problem, Figure(), None, closed=False)
        super().__init__(question=_first_question(problem), answer={"board": bare_board})
        self.observe(self._ask, "question")
        self._ask()

    @property
    def board(self) -> Board:
        """The board as edited."""
        return _board_of(self.question)

    @property
    def problem(self) -> Problem:
        """The question as edited."""
        return _edited(self._original, self.question)

    @property
    def path(self) -> list[Square]:
        """The squares visited in play."""
        # Not `self.problem`, which raises while the piece is misspelt.
        graph = self._grid.on(self.board)
        return list(graph.names(_nodes_played(self.question)))

    def wait(self, seconds: float | None = None) -> Result | None:
        """Wait for the answer to the latest edit.

        Args:
            seconds: How long to wait at most. None waits until there is an answer.

        Returns:
            The answer; or None in play, after an edit that makes no question, or if the time ran out.
        """
        self._idle.wait(seconds)
        return self.result

    def close(self) -> None:
        """Stop any search, and take the widget off the screen."""
        self._cancel_search()
        super().close()

    def _cancel_search(self) -> None:
        if self._budget is not None:
            self._budget.cancelled.set()

    def _ask(self, _change: object = None) -> None:
        """Drop the search in hand, and begin one for the latest question."""
        with self._lock:
            self._cancel_search()
            self._budget = Budget(_TIME_LIMIT)
            self.result = None
            self._idle.clear()
            threading.Thread(target=self._work, args=(dict(self.question), self._budget), daemon=True).start()

    def _work(self, question: _Question, budget: Budget) -> None:
        result = None
        try:
            problem = _edited(self._original, question)
            if question["mode"] != "play":
                result = settle(problem, budget)
                answer = _shown(result)
            elif question["hint"]:
                answer = _hint(problem, _nodes_played(question), budget)
            else:
                answer = _progress(problem, _nodes_played(question))
        except Exception as error:  # In a thread, nothing else would ever tell the user.
            answer = _complaint(error, self.answer["board"])
        with self._lock:
            is_latest = budget is self._budget
            if is_latest:
                self.result = result
                self.answer = {**answer, "question": question}
                self._idle.set()


# Questions


def _first_question(problem: Problem) -> _Question:
    return _Question(
        rows=rows_of(as_grid(problem.graph, "a live board").board),
        closed=problem.closed,
        piece=problem.piece.name,
        start=None if problem.start is None else list(problem.start),
        mode="edit",
        path=[],
        hint=False,
    )


def _board_of(question: _Question) -> Board:
    return Board([[mark == "#" for mark in row] for row in question["rows"]])


def _nodes_played(question: _Question) -> Array:
    return np.array(question["path"], dtype=np.int32)


def _edited(original: Problem, question: _Question) -> Problem:
    """The original question with the user's edits. A start, end, clue or move goes when its square does."""
    board = _board_of(question)
    start = _if_on(board, question["start"])
    end = _if_on(board, original.end)
    if end == start:
        end = None
    clues = [(step, square) for step, square in original.clues if square in board and step <= len(board)]
    graph = GridGraph(board, Piece(question["piece"]), original.wrap)
    return original.replace(
        board=board,
        closed=question["closed"],
        piece=question["piece"],
        start=start,
        end=end,
        clues=clues,
        use=_still_moves(original.use, graph),
        avoid=_still_moves(original.avoid, graph),
        reading=None,
    )


def _still_moves(moves: tuple[Move, ...], graph: GridGraph) -> list[Move]:
    """Those that the piece can make on the board as it is."""
    return [(a, b) for a, b in moves if a in graph.board and b in graph.squares_beside(a)]


def _if_on(board: Board, place: list[int] | Square | None) -> Square | None:
    """The square at this place, if the board has one there."""
    if place is None:
        return None
    row, col = place
    return (row, col) if (row, col) in board else None


# Answers


def _shown(result: Result) -> _Answer:
    scene = result._scene()
    figure = main_figure(scene)
    return _Answer(
        board=canvas_data(scene.problem, figure, scene.path, scene.path_closes),
        headline=scene.headline,
        reason=" ".join(words for words in (scene.reason, figure.caption) if words),
    )


def _hint(problem: Problem, played: Array, budget: Budget) -> _Answer:
    """The steps played become clues. The first of them takes the place of the start."""
    steps = list(enumerate(problem.graph.names(played), 1))
    start = None if steps else problem.start
    return _shown(give_hint(problem.replace(start=start, clues=[*steps, *problem.clues]), budget))


def _progress(problem: Problem, played: Array) -> _Answer:
    """How the game stands. The browser draws the path itself, so as not to wait for this."""
    is_tour = False
    if len(played) != problem.graph.size:
        headline = _words_underway(problem.instance, played.tolist())
    elif fault := tour_fault(problem.instance, played):
        headline = f"Every square is visited, but {fault}."
    else:
        headline = "You have found a tour."
        is_tour = True
    visited = problem.graph.names(played)
    clues_ahead = tuple((square, step) for step, square in fixed_steps(problem) if square not in visited)
    board = canvas_data(problem, with_moves_of(problem, Figure(numbers=clues_ahead)), None, closed=is_tour)
    return _Answer(board=board, headline=headline, reason="")


def _words_underway(instance: Instance, played: list[int]) -> str:
    graph = instance.graph
    if not played:
        return "Click a square to begin."
    so_far = f"{len(played)} of {graph.size} squares"
    if set(instance.allowed(graph.moves_from(np.array(played[-1:]))).heads.tolist()) <= set(played):
        return f"Stuck after {so_far}. Undo, or ask for a hint."
    return f"{so_far}. Yellow: the onward moves from each square in reach."


def _complaint(error: Exception, last_board: dict[str, Any]) -> _Answer:
    words = str(error) if isinstance(error, InputError) else f"a bug in ktsat: {error!r}"
    bare_board: dict[str, Any] = last_board | {
        "path": [],
        "marks": [],
        "forced": [],
        "unused": [],
        "numbers": [],
    }
    return _Answer(board=bare_board, headline=f"{words[0].upper()}{words[1:]}.", reason="")
