"""What a live board says and shows of its question."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from ktsat.checker import Fault
from ktsat.core.choices import Status
from ktsat.core.figure import Mark
from ktsat.core.problem import Problem
from ktsat.core.result import Result, stats_of
from ktsat.core.showing import Scene
from ktsat.render.live import Card, further_cards, game_card, scene_cards
from ktsat.runtime.budget import Budget
from ktsat.runtime.errors import InputError
from ktsat.solver.answers import settle
from ktsat.verbs.explore.edits import Game
from ktsat.verbs.explore.question import LiveQuestion, edited, is_a_puzzle, without_rules
from ktsat.verbs.puzzle.hint import hint_in_play, marks_of
from ktsat.verifier.gate import checked_tour

_THINKING = "Thinking…"


class Answer(NamedTuple):
    headline: str
    reason: str
    cards: list[Card]  # The first is the board that takes the clicks.
    result: Result | None = None
    is_final: bool = True


def answers_to(original: Problem, question: LiveQuestion, budget: Budget) -> Iterator[Answer]:
    """The first comes at once, and shows the edit. If that is not final, the next takes a search."""
    try:
        problem = edited(original, question)
        if question["mode"] == "play":
            is_unbegun_puzzle = bool(original.clues) and not question["path"]
            yield from _in_play(Game(problem, question["path"]), question["hint"], is_unbegun_puzzle, budget)
        else:
            yield Answer(_THINKING, "", scene_cards(Scene(problem, "")), is_final=False)
            result = settle(problem, budget)
            if result.tour is not None and is_a_puzzle(original, question) and not question["solution"]:
                yield Answer("This puzzle has a solution.", "", scene_cards(Scene(problem, "")), result)
            else:
                scene = result._scene()
                yield Answer(scene.headline, _reason_of(result, budget), scene_cards(scene), result)
    except Exception as error:  # In a thread, nothing else would ever tell the user.
        yield _complaint(error, original, question)


def _in_play(game: Game, wants_a_hint: bool, is_unbegun_puzzle: bool, budget: Budget) -> Iterator[Answer]:
    if len(game.steps) == game.problem.graph.size:
        finished = _finished(game, budget)
        if finished.result is not None or not wants_a_hint:
            yield finished
            return
    underway = Answer(_words_underway(game), "", [_card(game)])
    if wants_a_hint:
        yield underway._replace(headline=_THINKING, is_final=False)
        yield _hinted(game, budget)
    elif is_unbegun_puzzle:
        # It is solved out of sight, for `result` and to tell if it has no solution.
        yield underway._replace(is_final=False)
        result = settle(game.problem, budget)
        if result.status is Status.IMPOSSIBLE:
            underway = _beside_the_game(result, game, budget)
        yield underway._replace(result=result)
    else:
        yield underway


def _card(game: Game, marks: tuple[Mark, ...] = (), closes: bool = False) -> Card:
    return game_card(game.problem, game.order, game.choices(), marks, closes)


def _words_underway(game: Game) -> str:
    if not game.steps:
        return "Click a square to begin."
    so_far = f"{len(game.steps):,} of {game.problem.graph.size:,} squares"
    if not game.choices():
        return f"Stuck after {so_far}. Undo, or ask for a hint."
    return f"{so_far}. Click a yellow square for step {len(game.steps) + 1:,}."


def _finished(game: Game, budget: Budget) -> Answer:
    problem = game.problem
    try:
        tour = checked_tour(problem, game.order)
    except Fault as fault:
        return Answer(f"Every square is visited, but {fault}.", "", [_card(game)])
    result = Result(problem=problem, status=Status.FOUND, tour=tour, stats=stats_of("hand", budget))
    return Answer("You have found a tour.", "", [_card(game, closes=problem.closed)], result)


def _hinted(game: Game, budget: Budget) -> Answer:
    hint = hint_in_play(game.problem, game.problem.graph.names(game.order), budget)
    if hint.status is not Status.IMPOSSIBLE or hint.step is None:
        return _beside_the_game(hint, game, budget, marks_of(hint))
    # The steps after the one that went wrong would only be in the way of its reason.
    card = game_card(game.problem, game.order[: hint.step], {}, marks_of(hint), closes=False)
    answer = _beside_the_game(hint, game, budget, marks_of(hint))
    later = " The later steps are not drawn." if hint.step < len(game.steps) else ""
    return answer._replace(reason=answer.reason + later, cards=[card, *answer.cards[1:]])


def _beside_the_game(result: Result, game: Game, budget: Budget, marks: tuple[Mark, ...] = ()) -> Answer:
    """The game stays on the board, and the figures of a "no" follow it."""
    scene = result._scene()
    telling = tuple(
        figure for figure in scene.figures if figure.marks != marks or figure.forced or figure.colours
    )
    cards = [_card(game, marks), *further_cards(replace(scene, figures=telling))]
    return Answer(scene.headline, _reason_of(result, budget), cards)


def _complaint(error: Exception, original: Problem, question: LiveQuestion) -> Answer:
    try:
        cards = scene_cards(Scene(without_rules(original, question), ""))
    except InputError:  # Python has set rows that make no board.
        cards = []
    if not isinstance(error, InputError):
        return Answer(f"A bug in ktsat: {error!r}.", "", cards)
    return Answer(as_sentence(error), "Change the board or the piece, remove a rule, or Undo.", cards)


def as_sentence(error: InputError) -> str:
    words = error.cause
    return f"{words[:1].upper()}{words[1:]}."


def _reason_of(result: Result, budget: Budget) -> str:
    """A live board has no time limit that its user could raise."""
    if result.status is Status.UNKNOWN and budget.remaining <= 0:
        return "The time ran out first. ktsat.solve can take longer."
    return result._scene().reason or ""
