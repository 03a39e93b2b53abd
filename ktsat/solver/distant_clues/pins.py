"""Moves to use or avoid, turned into clues and ends, for the methods that know only clues.

A tour that meets the clues says about when each square can be visited. So each chain of used moves gets steps
in a row, from the step at which that tour visits one of its squares. It is a guess, and failure proves nothing.
"""

from __future__ import annotations

import random
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ktsat.core.board import Array
from ktsat.core.instance import Instance
from ktsat.core.rules.clues import Clues
from ktsat.core.rules.moves import Avoid, Use


def with_forced_ends(instance: Instance, chance: random.Random) -> Instance:
    """A node that the moves to avoid leave with one move must be an end. Guess which."""
    graph = instance.graph
    touched = np.unique(np.concatenate(instance.avoided_moves))
    if instance.closed or len(touched) == 0:
        return instance
    nodes, degrees = np.unique(instance.allowed(graph.moves_from(touched)).tails, return_counts=True)
    for node in np.setdiff1d(nodes[degrees == 1], instance.given_nodes()).tolist():
        guesses = []
        if instance.start is None:
            guesses.append(replace(instance, start=node))
        if instance.end is None:
            guesses.append(replace(instance, end=node))
        instance = chance.choice([guess for guess in guesses if _colours_agree(guess)] or [instance])
    return instance


def _colours_agree(instance: Instance) -> bool:
    """Where colours take turns, all odd steps have one colour."""
    graph = instance.graph
    parities = {int(graph.colour(node) + step) % 2 for step, node in instance.given_steps()}
    return not graph.changes_colour or len(parities) == 1


def without_used_moves(instance: Instance) -> Instance:
    return replace(instance, rules=tuple(rule for rule in instance.rules if not isinstance(rule, Use)))


def pinned(instance: Instance, guide: Array, chance: random.Random) -> Instance | None:
    """A question with clues in place of the moves to use, all of whose tours answer this one. None if they clash."""
    node_of = dict(instance.given_steps())
    given = set(node_of.values())
    steps_in_guide = np.zeros(instance.graph.span, dtype=np.int64)
    steps_in_guide[guide] = np.arange(1, len(guide) + 1)
    for chain in _chains(instance):
        anchor = next((node for node in chain if node in given), chance.choice(chain))
        ways = chance.sample([chain, chain[::-1]], 2)
        placings = (
            _steps_along(instance, way, int(steps_in_guide[anchor]) - way.index(anchor)) for way in ways
        )
        placing = next((each for each in placings if _fits(instance, each, node_of, given)), None)
        if placing is None:
            return None
        node_of |= placing
    start = node_of.pop(1, None)
    end = instance.end
    if end is not None or not instance.closed:
        end = node_of.pop(instance.size, None)
    clues = Clues.of({step: instance.graph.name(node) for step, node in node_of.items()})
    rules = tuple(rule for rule in (clues, instance.rule(Avoid)) if rule is not None)
    return replace(instance, start=start, end=end, rules=rules)


def _chains(instance: Instance) -> Iterator[list[int]]:
    """The nodes along each chain of used moves."""
    import networkx as nx

    network = nx.from_edgelist(instance.used_moves.pairs())
    for nodes in nx.connected_components(network):
        first = min(nodes, key=lambda node: (network.degree[node], node))
        yield list(nx.dfs_preorder_nodes(network, first))


def _steps_along(instance: Instance, chain: list[int], first_step: int) -> dict[int, int]:
    if instance.closed:
        return {(step - 1) % instance.size + 1: node for step, node in enumerate(chain, first_step)}
    return dict(enumerate(chain, first_step))


def _fits(instance: Instance, placing: dict[int, int], node_of: dict[int, int], given: set[int]) -> bool:
    """Whether each of these steps is free, or else is given to this very node."""
    for step, node in placing.items():
        is_free = 1 <= step <= instance.size and step not in node_of and node not in given
        if not is_free and node_of.get(step) != node:
            return False
    return True
