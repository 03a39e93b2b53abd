"""Symmetry: a rotation or reflection of the board must map the tour's moves onto themselves."""

from __future__ import annotations

import argparse
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ktsat.core.choices import SymmetryKind, choose
from ktsat.core.rules.rule import Constrainable, Rule, Walk
from ktsat.runtime.errors import InputError

if TYPE_CHECKING:
    from ortools.sat.python.cp_model import IntVar

    from ktsat.core.graph import MoveGraph, Symmetry
    from ktsat.core.symmetry import Motion

_FEWEST_FOR_PARITY = 5  # Nodes. On a shorter circuit, a slide and a reflection can be one map.


@dataclass(frozen=True)
class Symmetric(Rule):
    kind: SymmetryKind

    keyword = "symmetry"
    flag = "--symmetry"
    ignores_numbering = True

    @classmethod
    def read(cls, value: Any, graph: MoveGraph) -> Symmetric | None:
        if value is None:
            return None
        rule = cls(choose(SymmetryKind, "symmetry", value))
        motions = graph.motions()
        if not motions:
            raise InputError(f"a graph has no turns or mirrors to give it {rule.words()}: drop --symmetry")
        if not any(motion.kind is rule.kind for motion in motions):
            raise InputError(
                f"the board has no {rule.kind} symmetry, so no tour of it can", "drop --symmetry"
            )
        return rule

    @property
    def value(self) -> SymmetryKind:
        return self.kind

    @classmethod
    def add_option(cls, group: argparse._ArgumentGroup) -> None:
        group.add_argument(cls.flag, choices=(*SymmetryKind, "none"), help="the tour must have this symmetry")

    @classmethod
    def from_option(cls, parsed: Any) -> Any:
        return None if parsed == "none" else parsed

    def options(self, graph: MoveGraph) -> list[str]:
        return [self.flag, self.kind]

    def words(self) -> str:
        return f"{self.kind} symmetry"

    def motions(self, graph: MoveGraph) -> list[Motion]:
        """Those of the board that are of this kind. A tour needs only one of them."""
        return [each for each in graph.motions() if each.kind is self.kind and not each.turns_back]

    def symmetries(self, graph: MoveGraph) -> list[Symmetry]:
        """The same, as maps of the nodes."""
        from ktsat.core.graph import Symmetry

        return [Symmetry(motion.kind, motion.image) for motion in self.motions(graph)]

    def is_kept_by(self, symmetry: Symmetry, graph: MoveGraph) -> bool:
        return True  # The image of a symmetric tour has a symmetry of the same kind.

    def fault(self, walk: Walk) -> str | None:
        if any(_keeps(motion, walk) for motion in self.motions(walk.graph)):
            return None
        return f"the tour has no {self.words()}"

    def constrain(self, model: Constrainable) -> None:
        nodes, hub = model.graph.nodes(), model.graph.hub
        choices = []
        for motion in self.motions(model.graph):
            chosen = model.cp_model.new_bool_var("")
            choices.append(chosen)
            image = dict(zip(nodes.tolist(), motion.image(nodes).tolist(), strict=True))
            if hub in model.network:
                image[hub] = hub
            for a, b in model.network.edges:
                model.cp_model.add_bool_or(~chosen, ~model.uses(a, b), model.uses(image[a], image[b]))
            if not model.visits and len(image) >= _FEWEST_FOR_PARITY:
                self._limit_by_parity(model, image, chosen)
        model.cp_model.add_bool_or(choices)

    def _limit_by_parity(self, model: Constrainable, image: dict[int, int], chosen: IntVar) -> None:
        """Add what is implied, but beyond CP-SAT.

        A symmetry either slides a circuit along itself, fixing no node, or reflects it, fixing exactly two
        nodes or moves. Where a slide is ruled out, ask for those two.
        """
        graph = model.graph
        fixed = len([node for node in image if image[node] == node])
        if fixed >= graph.size:
            return
        period = 4 if self.kind is SymmetryKind.QUARTER_TURN else 2
        slide = len(image) // period  # By so many steps, each of which may have to change the colour.
        node = graph.first_node()
        colours_forbid = graph.changes_colour and (graph.colour(node) + slide) % 2 != graph.colour(
            image[node]
        )
        if not fixed and not colours_forbid:
            return
        if self.kind is SymmetryKind.QUARTER_TURN:
            model.cp_model.add_bool_or([~chosen])  # A reflection undoes itself, and a quarter turn does not.
        else:
            fixed_moves = [model.uses(a, b) for a, b in model.network.edges if image[a] == b]
            model.cp_model.add(sum(fixed_moves) + fixed == 2).only_enforce_if(chosen)


def _keeps(motion: Motion, walk: Walk) -> bool:
    """Whether the walk's image is the walk again, either way round, and if it is closed from any step."""
    import numpy as np

    order, image = walk.order, motion.image(walk.order)
    for candidate in (image, image[::-1]):
        if walk.closed:
            candidate = np.roll(candidate, -np.argmax(candidate == order[0]))
        if np.array_equal(candidate, order):
            return True
    return False
