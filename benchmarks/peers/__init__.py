"""Other ways to find a tour. None imports ktsat, and each loads only its own library, as a rival's script would."""

from __future__ import annotations

import importlib
from collections.abc import Callable
from typing import NamedTuple

from peers.folding import by_folding
from peers.glance import is_hopeless
from peers.task import Circuit, Task


class Peer(NamedTuple):
    module: str
    function: str
    is_complete: bool  # Whether finding nothing means that there is no tour.
    for_puzzles: str | None = None  # Its function in steps.py.


# In the order in which they run. The likeliest to be the fastest come first, as `--race` stops the others by them.
PEERS = {
    "CaDiCaL": Peer("cuts", "solve", is_complete=True, for_puzzles="cadical"),
    "lean CP-SAT": Peer("circuit", "lean", is_complete=True, for_puzzles="lean_cp_sat"),
    "CP-SAT with LP": Peer("circuit", "with_lp", is_complete=True),
    "clingo": Peer("answer_sets", "solve", is_complete=True),
    "LKH": Peer("lkh", "solve", is_complete=False),
    "Warnsdorff": Peer("warnsdorff", "solve", is_complete=False),
}


def takes(name: str, task: Task) -> bool:
    if task.clues:
        return PEERS[name].for_puzzles is not None
    if name == "Warnsdorff":
        return not task.images and not task.used
    return True


def warm(name: str, task: Task) -> Callable[[], Circuit]:
    """`solve`, once its library is loaded and has run on a small graph."""
    if name == "Warnsdorff":
        from peers.warnsdorff import compiled

        return compiled(task)
    clique = [[other for other in range(6) if other != node] for node in range(6)]
    solve(name, Task(clique, clues=[(1, 0)] if task.clues else ()))
    return lambda: solve(name, task)


def solve(name: str, task: Task) -> Circuit:
    peer = PEERS[name]
    if task.clues and peer.for_puzzles:
        return _load("steps", peer.for_puzzles)(task)
    if peer.is_complete and is_hopeless(task):
        return None
    method = _load(peer.module, peer.function)
    if task.images:
        return by_folding(method, task)
    return method(task)


def _load(module: str, function: str) -> Callable[[Task], Circuit]:
    method: Callable[[Task], Circuit] = getattr(importlib.import_module(f"peers.{module}"), function)
    return method
