"""Knight's tours on any board: a tour, or a proof that there is none.

>>> import ktsat
>>> ktsat.solve("8x8", closed=True).status
'found'

What `__all__` lists is public. Each name is loaded when it is first used.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from ktsat.core.version import __version__ as __version__

# The module of each public name. The imports under TYPE_CHECKING say the same to type checkers and editors.
_HOMES = {
    "api.booklet": ("booklet",),
    "api.checking": ("check",),
    "api.counting": ("count", "starts", "tours"),
    "api.designing": ("optimize", "puzzle", "repair"),
    "api.exporting": ("export",),
    "api.learning": ("explore", "hint", "teach"),
    "api.loading": ("draw",),
    "api.model": ("Model",),
    "api.saving": ("plot", "save"),
    "api.solving": ("build_model", "move_graph", "prove", "solve"),
    "api.surveys.survey": ("survey",),
    "api.theorems.theorem": ("theorem",),
    "core.board": ("Board",),
    "core.budget": ("Progress",),
    "core.claims": ("Claim",),
    "core.errors": ("InputError", "PictureWarning", "Undecided"),
    "core.piece": ("Piece",),
    "core.problem": ("Problem",),
    "core.proof": ("Proof",),
    "core.result": ("Result",),
    "core.tour": ("Tour",),
    "formats.reading": ("parse", "read"),
    "tasks.theorems.theorem": ("Theorem",),
    "tasks.theorems.why": ("TheoremPart",),
}

__all__ = [
    "Board",
    "Claim",
    "InputError",
    "Model",
    "PictureWarning",
    "Piece",
    "Problem",
    "Progress",
    "Proof",
    "Result",
    "Theorem",
    "TheoremPart",
    "Tour",
    "Undecided",
    "booklet",
    "build_model",
    "check",
    "count",
    "draw",
    "explore",
    "export",
    "hint",
    "move_graph",
    "optimize",
    "parse",
    "plot",
    "prove",
    "puzzle",
    "read",
    "repair",
    "save",
    "solve",
    "starts",
    "survey",
    "teach",
    "theorem",
    "tours",
]

if TYPE_CHECKING:
    from ktsat.api.booklet import booklet
    from ktsat.api.checking import check
    from ktsat.api.counting import count, starts, tours
    from ktsat.api.designing import optimize, puzzle, repair
    from ktsat.api.exporting import export
    from ktsat.api.learning import explore, hint, teach
    from ktsat.api.loading import draw
    from ktsat.api.model import Model
    from ktsat.api.saving import plot, save
    from ktsat.api.solving import build_model, move_graph, prove, solve
    from ktsat.api.surveys.survey import survey
    from ktsat.api.theorems.theorem import theorem
    from ktsat.core.board import Board
    from ktsat.core.budget import Progress
    from ktsat.core.claims import Claim
    from ktsat.core.errors import InputError, PictureWarning, Undecided
    from ktsat.core.piece import Piece
    from ktsat.core.problem import Problem
    from ktsat.core.proof import Proof
    from ktsat.core.result import Result
    from ktsat.core.tour import Tour
    from ktsat.formats.reading import parse, read
    from ktsat.tasks.theorems.theorem import Theorem
    from ktsat.tasks.theorems.why import TheoremPart
else:

    def __getattr__(name: str) -> Any:
        for module, names in _HOMES.items():
            if name in names:
                value = getattr(import_module(f"ktsat.{module}"), name)
                globals()[name] = value  # Python looks there first, so this runs once a name.
                return value
        raise AttributeError(f"module 'ktsat' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
