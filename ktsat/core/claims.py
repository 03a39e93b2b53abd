"""What an answer says to be so, and which of that the verifier has checked.

A result and a document make their claims under the same names, such as `unique` or `optimal`. So this one
reading serves both. Nothing here is stored as true: it is worked out from the witnesses each time.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from ktsat.core.certificate import Certificate, CostBound
from ktsat.core.choices import PARTIAL_GOALS, TOUR_STATUSES, ClaimKind, Goal, Status
from ktsat.core.goal_values import goal_value
from ktsat.core.problem import Problem, fixed_steps
from ktsat.core.tour import Tour

_WORDS = {
    ClaimKind.TOUR: "the tour",
    ClaimKind.NO_TOUR: "that there is no tour",
    ClaimKind.ONLY_ONE: "that it is the only one",
    ClaimKind.SECOND_TOUR: "that there is a second",
    ClaimKind.CUSTOM_RULES: "that it keeps the custom rules",
    ClaimKind.VALUE: "its value",
    ClaimKind.BEST: "that it is the best",
    ClaimKind.FEWEST_CHANGES: "that no smaller change of this kind works",
    ClaimKind.NO_REPAIR: "that there is no repair",
    ClaimKind.NEXT_STEP: "the hint",
    ClaimKind.LOST_AFTER: "the step after which it is lost",
    ClaimKind.COUNT: "the count",
    ClaimKind.STARTS: "the map of its ends",
    ClaimKind.WHOLE_SURVEY: "the whole survey",
    ClaimKind.THEOREM: "the theorem",
}


@dataclass(frozen=True)
class Claim:
    """One thing that an answer says to be so. ktsat makes these, for the `claims` of a result.

    Attributes:
        kind: Such as `"tour"`, `"no-tour"`, `"only-one"` or `"best"`.
        checked: Whether the verifier has passed a tour, proof or certificate that shows it.
        words: The claim in words, as they follow "Checked:" or "Not checked:".
        times: How many answers make it, in a verdict on a file of several.
    """

    kind: ClaimKind
    checked: bool
    words: str
    times: int = 1


def claim(kind: ClaimKind, checked: bool = False, words: str | None = None) -> Claim:
    return Claim(kind, checked, words or _WORDS[kind])


@dataclass(frozen=True)
class Answer:
    """What is said, beside the witnesses that have passed the verifier. Any value in `said` may be forged."""

    problem: Problem
    status: object
    said: Mapping[str, Any]  # A result's attributes, or a document's keys. Witnesses there are objects.
    tour: Tour | None = None
    has_a_proof: bool = False
    certificate: Certificate | None = None

    @property
    def shows_no_tour(self) -> bool:
        return self.tour is None and (self.has_a_proof or self.certificate is not None)

    @property
    def says_no_tour(self) -> bool:
        return self.shows_no_tour or self.status == Status.IMPOSSIBLE

    @property
    def says_only_one(self) -> bool:
        is_a_puzzle = self.said.get("difficulty") is not None
        is_certified = self.tour is not None and self.certificate is not None
        return bool(self.said.get("unique")) or is_a_puzzle or is_certified

    @property
    def says_a_second(self) -> bool:
        has_several = self.said.get("unique") is False and not self.says_no_tour
        return has_several or self.said.get("second") is not None

    @property
    def second(self) -> Tour | None:
        second = self.said.get("second")
        if self.tour is None or not isinstance(second, Tour):
            return None
        return second if second.checked and second.problem == self.tour.problem else None

    @property
    def is_a_repair(self) -> bool:
        return self.status == Status.REPAIRED

    @property
    def is_minimised(self) -> bool:
        return self.is_a_repair or (self.problem.goal is not None and self.problem.goal.is_minimised)

    @property
    def has_a_known_value(self) -> bool:
        """A model's own objective is not in the answer, so nothing can work it out."""
        return self.tour is not None and (self.is_a_repair or self.problem.goal is not None)

    def true_value(self) -> float:
        """The squares that a repair changes, or the tour's score for its goal."""
        assert self.tour is not None
        if self.is_a_repair:
            return sum(len(self.said.get(key) or ()) for key in ("remove", "add"))
        return goal_value(self.tour.problem.instance, self.tour.cells)


# What it claims


def claims_of(answer: Answer) -> tuple[Claim, ...]:
    found = [*_about_existence(answer), *_about_number(answer), *_about_value(answer), *_of_verbs(answer)]
    # A document may list claims that nothing else in it bears out, as a saved verdict does.
    kinds = {each.kind for each in found}
    return (*found, *(claim(kind) for kind in _listed_kinds(answer) or () if kind not in kinds))


def _about_existence(answer: Answer) -> Iterator[Claim]:
    said = answer.said
    if answer.tour is not None:
        is_whole = len(answer.tour) == len(answer.tour.problem.board)
        yield claim(ClaimKind.TOUR, True, None if is_whole else "the path")
        if answer.problem.custom_rules:
            yield claim(ClaimKind.CUSTOM_RULES)
    elif answer.says_no_tour:
        yield claim(ClaimKind.NO_TOUR, answer.shows_no_tour)
        if "remove" in said:
            yield claim(ClaimKind.NO_REPAIR)
        if said.get("step") is not None:
            is_shown = answer.certificate is not None and answer.certificate.lost_after == said["step"]
            yield claim(ClaimKind.LOST_AFTER, is_shown)
    elif answer.status in TOUR_STATUSES and not said.get("starts"):
        yield claim(ClaimKind.NEXT_STEP if "step" in said else ClaimKind.TOUR)


def _about_number(answer: Answer) -> Iterator[Claim]:
    if answer.says_only_one:
        yield claim(ClaimKind.ONLY_ONE, answer.certificate is not None)
    if answer.says_a_second:
        yield claim(ClaimKind.SECOND_TOUR, answer.second is not None)
    if answer.said.get("count") is not None:
        yield claim(ClaimKind.COUNT)


def _about_value(answer: Answer) -> Iterator[Claim]:
    said = answer.said
    if said.get("value") is not None:
        yield claim(ClaimKind.VALUE, answer.has_a_known_value)
    if not said.get("optimal") and said.get("bound") is None:
        return
    kind = ClaimKind.FEWEST_CHANGES if answer.is_a_repair else ClaimKind.BEST
    bound = said.get("bound")
    if bound is None and answer.has_a_known_value:
        bound = answer.true_value()
    is_evident = answer.has_a_known_value and type(bound) is int
    is_evident = is_evident and is_an_evident_bound(bound, answer.problem, answer.is_minimised)
    weighing = said.get("weighing")
    if isinstance(weighing, CostBound) and answer.has_a_known_value and type(bound) in (int, float):
        is_evident = weighing.shows(answer.problem, bound)  # type: ignore[arg-type]
    yield claim(kind, is_evident, None if said.get("optimal") else "its bound")


def is_an_evident_bound(bound: Any, problem: Problem, is_minimised: bool) -> bool:
    """Nothing is fewer than none, and no path is longer than a full tour."""
    if problem.goal is Goal.CHEAPEST:
        return False  # A cost may be negative.
    if is_minimised:
        return bool(bound <= 0)
    moves_of_a_tour = len(problem.board) if problem.closed else len(problem.board) - 1
    return problem.goal in PARTIAL_GOALS and bool(bound >= moves_of_a_tour)


def _of_verbs(answer: Answer) -> Iterator[Claim]:
    """Those for which no answer holds a witness."""
    for key, kind in (
        ("starts", ClaimKind.STARTS),
        ("tally", ClaimKind.WHOLE_SURVEY),
        ("statement", ClaimKind.THEOREM),
        ("by", ClaimKind.THEOREM),
    ):
        if answer.said.get(key):
            yield claim(kind)


def _listed_kinds(answer: Answer) -> list[ClaimKind] | None:
    """None if the list is malformed."""
    try:
        return list(dict.fromkeys(ClaimKind(each["kind"]) for each in answer.said.get("claims") or ()))
    except (TypeError, LookupError, ValueError):
        return None


# Whether it contradicts itself


def contradiction(answer: Answer) -> str | None:
    """The first thing that it says against its own witnesses, or against something else that it says."""
    if _listed_kinds(answer) is None:
        return "its list of claims is malformed"
    return _on_existence(answer) or _on_number(answer) or _on_value(answer)


def _on_existence(answer: Answer) -> str | None:
    said = answer.said
    counts_none = said.get("count") in (0, "0")
    if answer.tour is not None and (counts_none or said.get("tour_exists") is False):
        return "it holds a tour, but says that there is none"
    if not answer.says_no_tour:
        return None
    counts_some = said.get("count") is not None and not counts_none
    has_a_best = said.get("optimal") or said.get("value") is not None
    says_some = said.get("tour_exists") or said.get("starts") or answer.says_only_one or answer.says_a_second
    if counts_some or has_a_best or says_some:
        return "it says both that there is no tour, and that there is one"
    if said.get("step") is not None and not _names_its_square(
        answer.problem, said["step"], said.get("squares")
    ):
        return "the hint's square is not that of its step"
    return None


def _names_its_square(problem: Problem, step: Any, squares: Any) -> bool:
    names = [name for each, name in fixed_steps(problem) if each == step]
    return any(squares in ((name,), [problem.graph.stored(name)]) for name in names)


def _on_number(answer: Answer) -> str | None:
    if answer.says_only_one and answer.says_a_second:
        return "it says both that the tour is the only one, and that there is a second"
    first, second = answer.tour, answer.second
    if (
        first is not None
        and second is not None
        and first.problem.instance.are_one_tour(first.cells, second.cells)
    ):
        return "the second tour is the first again"
    return None


def _on_value(answer: Answer) -> str | None:
    value, bound = answer.said.get("value"), answer.said.get("bound")
    is_optimal = answer.said.get("optimal")
    if value is None and bound is None:
        return None
    if any(type(number) not in (int, float, type(None)) for number in (value, bound)):
        return "its value and its bound must be numbers"
    if answer.has_a_known_value:
        claimed, value = value, answer.true_value()
        if bound is not None and (bound > value if answer.is_minimised else bound < value):
            return "the tour beats its own bound"
        if claimed not in (None, value):
            return f"its value is {value:,}, and not what it says"
    if is_optimal and None not in (value, bound) and bound != value:
        return "it is called optimal, but does not meet its bound"
    return None


# Several answers, and the words


class Tally:
    """The claims of many answers. Equal ones are counted together."""

    def __init__(self) -> None:
        self._times = Counter[Claim]()

    def add(self, claims: Iterable[Claim]) -> None:
        for each in claims:
            self._times[replace(each, times=1)] += each.times

    def claims(self) -> tuple[Claim, ...]:
        return tuple(replace(each, times=times) for each, times in self._times.items())


def in_words(claims: Iterable[Claim], checked: bool) -> str | None:
    """A sentence that names those that were checked, or those that were not. None if there are none."""
    named = [
        each.words if each.times == 1 else f"{each.words} ({each.times:,} answers)"
        for each in claims
        if each.checked == checked
    ]
    if not named:
        return None
    return f"{'Checked' if checked else 'Not checked'}: {'; '.join(named)}."
