"""The fixed vocabularies, apart from the code so that `--help` loads none of it."""

from enum import StrEnum
from typing import SupportsIndex, TypeVar

from ktsat.core.words import listed, quoted
from ktsat.runtime.errors import InputError

_NO_LIMIT = 10**18


class Choice(StrEnum):
    """One word of a vocabulary. To users it is that word: it equals it, prints as it and is stored as it."""

    def __repr__(self) -> str:
        return repr(self.value)


class Status(Choice):
    """How a question ended."""

    FOUND = "found"
    PARTIAL = "partial"  # A path that misses squares, as its goal allows.
    IMPOSSIBLE = "impossible"
    UNKNOWN = "unknown"
    COUNTED = "counted"
    REPAIRED = "repaired"
    SETTLED = "settled"  # Every case of a survey has its answer.
    POSED = "posed"  # A question that has not been put to the solver.
    # The three verdicts of `check`.
    VALID = "valid"
    FAULTY = "faulty"
    EMPTY = "empty"


# The statuses under which a result can hold a tour.
TOUR_STATUSES = (Status.FOUND, Status.PARTIAL, Status.REPAIRED)


class Evidence(Choice):
    """What an answer's status rests on. Its claims say what all the rest does."""

    CHECKED = "checked"  # A tour or proof that the verifier has passed.
    SOLVER = "solver"  # A solver's word.


class ClaimKind(Choice):
    """What an answer can say to be so. docs/concepts.md describes them."""

    TOUR = "tour"
    NO_TOUR = "no-tour"
    ONLY_ONE = "only-one"
    SECOND_TOUR = "second-tour"
    CUSTOM_RULES = "custom-rules"
    VALUE = "value"
    BEST = "best"
    FEWEST_CHANGES = "fewest-changes"
    NO_REPAIR = "no-repair"
    NEXT_STEP = "next-step"
    LOST_AFTER = "lost-after"
    COUNT = "count"
    STARTS = "starts"
    WHOLE_SURVEY = "whole-survey"
    THEOREM = "theorem"


class Argument(Choice):
    """The kinds of reason that a proof can give. docs/proofs.md describes them."""

    TOO_FEW_MOVES = "too-few-moves"
    TOO_MANY_MOVES = "too-many-moves"
    COLOUR_COUNT = "colour-count"
    IN_PIECES = "in-pieces"
    FORCED_LOOP = "forced-loop"
    TOO_MANY_PIECES = "too-many-pieces"
    TOO_FEW_NEIGHBOURS = "too-few-neighbours"
    WEIGHING = "weighing"
    CASES = "cases"


class Texture(Choice):
    """The look of a tour."""

    RANDOM = "random"
    LACE = "lace"


class Wrap(Choice):
    CYLINDER = "cylinder"
    TORUS = "torus"
    MOBIUS = "mobius"
    KLEIN = "klein"

    @property
    def joins_rows(self) -> bool:
        """Whether the top is joined to the bottom. Every wrap joins left to right."""
        return self in (Wrap.TORUS, Wrap.KLEIN)

    @property
    def twists(self) -> bool:
        """Whether left is joined to right upside down."""
        return self in (Wrap.MOBIUS, Wrap.KLEIN)

    @property
    def surface(self) -> str:
        """What the board is then called."""
        return {Wrap.MOBIUS: "Möbius strip", Wrap.KLEIN: "Klein bottle"}.get(self, self.value)


class EngineChoice(Choice):
    AUTO = "auto"
    CPSAT = "cpsat"


class SymmetryKind(Choice):
    HALF_TURN = "half-turn"
    QUARTER_TURN = "quarter-turn"
    MIRROR = "mirror"


class Goal(Choice):
    FEWEST_TURNS = "fewest-turns"
    FEWEST_CROSSINGS = "fewest-crossings"
    MOST_CROSSINGS = "most-crossings"
    CHEAPEST = "cheapest"
    LONGEST = "longest"
    LONGEST_UNCROSSED = "longest-uncrossed"

    @property
    def is_minimised(self) -> bool:
        return self in (Goal.FEWEST_TURNS, Goal.FEWEST_CROSSINGS, Goal.CHEAPEST)


# The goals whose paths may miss squares.
PARTIAL_GOALS = (Goal.LONGEST, Goal.LONGEST_UNCROSSED)


class Change(Choice):
    REMOVE = "remove"
    ADD = "add"
    EITHER = "either"


class ExportFormat(Choice):
    CPSAT = "cpsat"
    HCP = "hcp"
    GRAPHML = "graphml"


class Style(Choice):
    """How a picture shows a tour."""

    STEPS = "steps"
    PATH = "path"
    NUMBERS = "numbers"
    LINE = "line"


class Method(Choice):
    WARNSDORFF = "warnsdorff"
    DIAMONDS = "diamonds"


class TieBreak(Choice):
    OUTWARD = "outward"
    FIRST = "first"
    LOOK_AHEAD = "look-ahead"
    RANDOM = "random"


class Difficulty(Choice):
    """From the weakest set of deductions to the strongest."""

    EASY = "easy"
    MEDIUM = "medium"
    HARD = "hard"


class Paper(Choice):
    A4 = "a4"
    LETTER = "letter"


AnyChoice = TypeVar("AnyChoice", bound=Choice)


def choose(vocabulary: type[AnyChoice], what: str, word: object) -> AnyChoice:
    """The member that a user's word names. `what` is the vocabulary's name in the error."""
    for member in vocabulary:
        if isinstance(word, str) and word == member:
            return member
    raise InputError(f"unknown {what} {quoted(word)}: choose {listed(vocabulary, 'or')}")


def is_whole_number(value: object) -> bool:
    """Python's integers and NumPy's, but not True or False."""
    return isinstance(value, SupportsIndex) and not isinstance(value, bool)


def check_count(what: str, value: SupportsIndex, least: int = 1, most: int = _NO_LIMIT) -> int:
    """A user's number, as an integer within its bounds."""
    if is_whole_number(value) and least <= value.__index__() <= most:
        return int(value.__index__())
    bounds = f"from {least} up" if most == _NO_LIMIT else f"from {least} to {most:,}"
    raise InputError(f"{what} must be a whole number {bounds}, not {quoted(value)}")
