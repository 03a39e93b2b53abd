"""Knight's tours on any board: a tour, or a proof that there is none.

>>> import ktsat
>>> ktsat.solve("8x8", closed=True).status
'found'

What `__all__` lists is public. Each name is loaded when it is first used.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "1.0.0"

_HOMES = {
    "api.verbs": (
        "solve",
        "prove",
        "move_graph",
        "build_model",
        "count",
        "tours",
        "starts",
        "optimize",
        "repair",
        "puzzle",
        "hint",
        "teach",
        "explore",
    ),
    "core.board": ("Board",),
    "core.budget": ("Progress",),
    "api.checking": ("check",),
    "core.errors": ("InputError", "Undecided"),
    "formats.masks": ("read", "parse"),
    "api.exporting": ("export",),
    "api.surveys.running": ("survey",),
    "api.loading": ("draw",),
    "api.model": ("Model",),
    "core.piece": ("Piece",),
    "core.problem": ("Problem",),
    "core.proof": ("Proof",),
    "core.result": ("Result",),
    "api.saving": ("save",),
    "core.tour": ("Tour",),
}

__all__ = [
    "Board",
    "InputError",
    "Model",
    "Piece",
    "Problem",
    "Progress",
    "Proof",
    "Result",
    "Tour",
    "Undecided",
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
    "prove",
    "puzzle",
    "read",
    "repair",
    "save",
    "solve",
    "starts",
    "survey",
    "teach",
    "tours",
]

if TYPE_CHECKING:
    from ktsat.api.checking import check
    from ktsat.api.exporting import export
    from ktsat.api.loading import draw
    from ktsat.api.model import Model
    from ktsat.api.saving import save
    from ktsat.api.surveys.running import survey
    from ktsat.api.verbs import (
        build_model,
        count,
        explore,
        hint,
        move_graph,
        optimize,
        prove,
        puzzle,
        repair,
        solve,
        starts,
        teach,
        tours,
    )
    from ktsat.core.board import Board
    from ktsat.core.budget import Progress
    from ktsat.core.errors import InputError, Undecided
    from ktsat.core.piece import Piece
    from ktsat.core.problem import Problem
    from ktsat.core.proof import Proof
    from ktsat.core.result import Result
    from ktsat.core.tour import Tour
    from ktsat.formats.masks import parse, read
else:

    def __getattr__(name: str) -> Any:
        for module, names in _HOMES.items():
            if name in names:
                globals()[name] = getattr(import_module(f"ktsat.{module}"), name)
                return globals()[name]
        raise AttributeError(f"module 'ktsat' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
