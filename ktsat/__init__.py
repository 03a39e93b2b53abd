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
    "api": (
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
    "board": ("Board",),
    "budget": ("Progress",),
    "checking": ("check",),
    "errors": ("InputError", "Undecided"),
    "formats.masks": ("read", "parse"),
    "exporting": ("export",),
    "surveys.running": ("survey",),
    "loading": ("draw",),
    "models.model": ("Model",),
    "piece": ("Piece",),
    "problem": ("Problem",),
    "proof": ("Proof",),
    "result": ("Result",),
    "saving": ("save",),
    "tour": ("Tour",),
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
    from ktsat.api import (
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
    from ktsat.board import Board
    from ktsat.budget import Progress
    from ktsat.checking import check
    from ktsat.errors import InputError, Undecided
    from ktsat.exporting import export
    from ktsat.formats.masks import parse, read
    from ktsat.loading import draw
    from ktsat.models.model import Model
    from ktsat.piece import Piece
    from ktsat.problem import Problem
    from ktsat.proof import Proof
    from ktsat.result import Result
    from ktsat.saving import save
    from ktsat.surveys.running import survey
    from ktsat.tour import Tour
else:

    def __getattr__(name: str) -> Any:
        for module, names in _HOMES.items():
            if name in names:
                globals()[name] = getattr(import_module(f"ktsat.{module}"), name)
                return globals()[name]
        raise AttributeError(f"module 'ktsat' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
