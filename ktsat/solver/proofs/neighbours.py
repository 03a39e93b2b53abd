"""A set of squares with too few neighbours.

The *needy* squares want two moves each, and the *serving* squares can take only two each. Weigh the first
+1 and the second -1. A move between the two kinds is then worth nothing, and too few other moves are left.
"""

from __future__ import annotations

import numpy as np

from ktsat.core.board import Array
from ktsat.core.choices import Argument
from ktsat.core.figure import Figure, Mark
from ktsat.core.proof import Refutation
from ktsat.core.words import counted
from ktsat.solver.circuit_graph import Window
from ktsat.solver.proofs.flow import Flow
from ktsat.solver.proofs.general import explain_weighing
from ktsat.solver.proofs.terms import Terms, terms_of
from ktsat.solver.proofs.weighing import Weighing

_SENDERS_TRIED = 8


def too_few_neighbours(flow: Flow) -> Refutation | None:
    """The smallest of a few proofs, if the flow leaves some senders short."""
    weighings = []
    for sender in flow.short[:_SENDERS_TRIED].tolist():
        needy, serving = flow.reach(sender)
        weighings.append(competing(flow.window, needy, serving))
    if not weighings:
        return None
    return explain_shortage(min(weighings, key=lambda each: np.count_nonzero(each.weights)))


def competing(window: Window, needy: Array, serving: Array) -> Weighing:
    """A node that is both needy and serving weighs 0."""
    weighing = Weighing.blank(window)
    weighing.weights[needy] += 1
    weighing.weights[serving] -= 1
    return weighing


def explain_shortage(weighing: Weighing) -> Refutation:
    weighing.shrink()
    return _as_a_count(weighing) or explain_weighing(weighing)


def _as_a_count(weighing: Weighing) -> Refutation | None:
    """The argument in words, if a plain count of moves, without the hub, bears it out."""
    window = weighing.window
    weights = weighing.weights.copy()
    weights[window.size :] = 0
    needy = np.flatnonzero(weights > 0)
    serving = np.flatnonzero(weights < 0)
    worths = weights[window.tails[window.moves]] + weights[window.heads[window.moves]]
    others = int(worths[worths > 0].sum())
    served = 2 * len(serving)
    needy_ends = 0
    if not window.closed:
        # An end has one move fewer. One that is not given may lie on a needy square.
        at_given_ends = weights[window.ends].tolist()
        served -= at_given_ends.count(-1)
        needy_ends = 2 - len(at_given_ends) + at_given_ends.count(1)
    missing = 2 * len(needy) - needy_ends - served - others
    if missing <= 0:
        return None
    say = terms_of(window.graph)
    reason = f"{_demand(say, len(needy), needy_ends)} {_supply(say, len(serving), served, others)} "
    reason += f"That leaves them {missing:,} short."
    marks = (
        Mark("+", "these have too few neighbours", window.names(needy)),
        Mark("x", "the neighbours that they compete for", window.names(serving)),
    )
    figure = Figure(marks, window.drawn(np.flatnonzero(worths > 0)), moves_are="their other")
    return Refutation([weighing.step()], Argument.TOO_FEW_NEIGHBOURS, reason, (figure,))


def _demand(say: Terms, needy: int, needy_ends: int) -> str:
    verb = "need" if needy > 1 else "needs"
    words = f"A tour passes through a {say.square} by two {say.move}s, so the {counted(needy, say.square)} marked + "
    words += f"{verb} {2 * needy:,}"
    if needy_ends == 0:
        return f"{words}."
    ends_lie = "two ends lie" if needy_ends > 1 else "one end lies"
    return f"{words}, or {2 * needy - needy_ends:,} if the tour's {ends_lie} there."


def _supply(say: Terms, serving: int, served: int, others: int) -> str:
    words = f"The {counted(serving, say.square)} marked x can take at most {served:,} of those {say.move}s"
    if others == 0:
        return f"{words}, and they have no other neighbours."
    return f"{words}, and all their other {say.move}s supply only {others:,}."
