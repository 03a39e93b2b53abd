"""Knight's tours on any board: a tour, or a proof that there is none.

>>> import ktsat
>>> ktsat.solve("8x8", closed=True).status
'found'

What `__all__` lists is public. Each name is loaded when it is first used.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from ktsat.runtime.version import __version__ as __version__

# The module of each public name. The imports under TYPE_CHECKING say the same to type checkers and editors.
_HOMES = {
    "verbs.puzzle.booklet": ("booklet",),
    "verbs.check": ("check",),
    "verbs.count.count": ("count",),
    "verbs.count.tours": ("tours",),
    "verbs.starts": ("starts",),
    "verbs.optimize.optimize": ("optimize",),
    "verbs.repair.repair": ("repair",),
    "verbs.puzzle.hint": ("hint",),
    "verbs.teach.teach": ("teach",),
    "verbs.puzzle.puzzle": ("puzzle",),
    "verbs.export": ("export",),
    "verbs.explore.explore": ("explore",),
    "verbs.draw": ("draw",),
    "verbs.model": ("Model", "build_model", "move_graph"),
    "verbs.save": ("plot", "save"),
    "verbs.solve": ("prove", "solve"),
    "verbs.survey.survey": ("survey",),
    "verbs.theorem.theorem": ("theorem",),
    "core.board": ("Board",),
    "runtime.budget": ("Progress",),
    "core.claims": ("Claim",),
    "runtime.errors": ("InputError", "PictureWarning", "Undecided"),
    "core.piece": ("Piece",),
    "core.problem": ("Problem",),
    "core.proof": ("Proof",),
    "core.result": ("Result",),
    "core.tour": ("Tour",),
    "formats.reading": ("parse", "read"),
    "verbs.theorem.statement": ("Theorem",),
    "verbs.theorem.parts": ("TheoremPart",),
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
    from ktsat.core.board import Board
    from ktsat.core.claims import Claim
    from ktsat.core.piece import Piece
    from ktsat.core.problem import Problem
    from ktsat.core.proof import Proof
    from ktsat.core.result import Result
    from ktsat.core.tour import Tour
    from ktsat.formats.reading import parse, read
    from ktsat.runtime.budget import Progress
    from ktsat.runtime.errors import InputError, PictureWarning, Undecided
    from ktsat.verbs.check import check
    from ktsat.verbs.count.count import count
    from ktsat.verbs.count.tours import tours
    from ktsat.verbs.draw import draw
    from ktsat.verbs.explore.explore import explore
    from ktsat.verbs.export import export
    from ktsat.verbs.model import Model, build_model, move_graph
    from ktsat.verbs.optimize.optimize import optimize
    from ktsat.verbs.puzzle.booklet import booklet
    from ktsat.verbs.puzzle.hint import hint
    from ktsat.verbs.puzzle.puzzle import puzzle
    from ktsat.verbs.repair.repair import repair
    from ktsat.verbs.save import plot, save
    from ktsat.verbs.solve import prove, solve
    from ktsat.verbs.starts import starts
    from ktsat.verbs.survey.survey import survey
    from ktsat.verbs.teach.teach import teach
    from ktsat.verbs.theorem.parts import TheoremPart
    from ktsat.verbs.theorem.statement import Theorem
    from ktsat.verbs.theorem.theorem import theorem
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
