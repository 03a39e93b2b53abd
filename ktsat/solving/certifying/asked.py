"""Given steps in a row whose move clashes with the moves to use or avoid."""

from __future__ import annotations

from collections import defaultdict

from ktsat.core.certificate import Certification
from ktsat.core.instance import Instance
from ktsat.solving.certifying.wording import clash


def clash_with_moves(instance: Instance) -> Certification | None:
    """They make a move to avoid, or leave a square no room for its moves to use."""
    graph, node_of = instance.graph, dict(instance.given_steps())
    avoided = set(map(frozenset, instance.avoided_moves.pairs()))
    partners: dict[int, set[int]] = defaultdict(set)
    for a, b in instance.used_moves.pairs():
        partners[a].add(b)
        partners[b].add(a)
    if not avoided and not partners:
        return None
    for step, node in node_of.items():
        steps_beside = instance.steps_beside(step)
        beside = {other: node_of[other] for other in steps_beside if other in node_of}
        for other, neighbour in beside.items():
            if frozenset((node, neighbour)) in avoided:
                why = f"The tour must avoid the {graph.move_noun} from one to the other."
                return clash(graph, [(step, node), (other, neighbour)], {"by": "moves"}, why)
        others = partners[node] - set(beside.values())
        if len(beside) + len(others) > len(steps_beside):
            why = f"The tour must also join {graph.labels([node])} to {graph.labels(sorted(others))}, "
            why += f"which is too many {graph.move_noun}s for that {graph.noun}."
            return clash(graph, [(step, node), *beside.items()], {"by": "moves"}, why)
    return None
