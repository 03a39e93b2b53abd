"""Whether a motion can slide a tour, or reverse it, by counting alone. `by_parity` in the checker agrees."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from ktsat.core.certificate import Certification
from ktsat.core.figure import Figure, Mark
from ktsat.core.instance import Instance
from ktsat.core.words import counted
from ktsat.solver.symmetry.orbits import Fold

PIVOTS = 2  # So many a reversed circuit has.


def swapped_moves_needed(instance: Instance, fold: Fold) -> int:
    """How many pivots are left to be moves, after the hub and the fixed squares."""
    hubs = 0 if instance.closed else 1
    return PIVOTS - hubs - len(fold.fixed)


def why_no_slide(instance: Instance, fold: Fold) -> str | None:
    """What keeps the motion from moving every square on along the tour, if anything does."""
    if not instance.closed:
        return "an open tour has ends"
    if len(fold.fixed) > 0:
        return f"it leaves {fold.graph.labels(fold.fixed[:1])} in place"
    steps = instance.size // fold.period
    if not fold.graph.changes_colour or fold.swaps_colours == (steps % 2 == 1):
        return None
    slide = f"that would move each square on by {counted(steps, 'step')}"
    if fold.swaps_colours:
        return (
            f"{slide}, an even number, and so to its own colour, but each square's image has the other colour"
        )
    return f"{slide}, an odd number, and so to the other colour, but each square's image has its own colour"


def why_no_reversal(instance: Instance, fold: Fold) -> str | None:
    """What keeps the motion from turning the tour round, if anything does."""
    if fold.period != 2:
        return "two reversals put every square back, and two quarter turns do not"
    needed = swapped_moves_needed(instance, fold)
    if needed < 0 or (needed > 0 and len(fold.swapped) < needed):
        return _wrong_pivots(instance, fold)
    if clash := _clashing_steps(instance, fold):
        return _words_of_clash(instance, fold, clash)
    return None


def _wrong_pivots(instance: Instance, fold: Fold) -> str:
    if instance.closed:
        pivots = "exactly two squares or moves of the tour"
    else:
        pivots = "only the tour's middle square or middle move"
    fixed = counted(len(fold.fixed), "square")
    if swapped_moves_needed(instance, fold) < 0:
        return f"that would leave {pivots} in place, but it leaves {fixed} in place"
    move = f"{fold.graph.mover}'s move"
    if len(fold.fixed) == 0 and len(fold.swapped) == 0:
        return f"that would leave {pivots} in place, but no square is its own image, or a {move} from it"
    swapped = counted(len(fold.swapped), move)
    return (
        f"that would leave {pivots} in place, but on the whole board it leaves {fixed} and {swapped} in place"
    )


def _clashing_steps(instance: Instance, fold: Fold) -> list[tuple[int, int]]:
    """Two given steps, with their nodes, that a reversal of an open tour cannot both keep. They may be one."""
    if instance.closed:
        return []
    given = instance.given_steps()
    step_of, node_of = {node: step for step, node in given}, dict(given)
    if min(len(step_of), len(node_of)) < len(given):
        return []  # The steps clash among themselves, which is a plainer reason.
    for step, node in given:
        opposite, image = instance.size + 1 - step, int(fold.image[node])
        if node_of.get(opposite, image) != image:
            return [(step, node), (opposite, node_of[opposite])]
        if step_of.get(image, opposite) != opposite:
            return [(step, node), (step_of[image], image)]
    return []


def _words_of_clash(instance: Instance, fold: Fold, clash: list[tuple[int, int]]) -> str:
    (step, node), (other_step, other_node) = clash
    graph = fold.graph
    return (
        f"step {step:,} is at {graph.labels([node])}, so step {instance.size + 1 - step:,} would be at its image "
        f"{graph.labels([fold.image[node]])}, but step {other_step:,} is at {graph.labels([other_node])}"
    )


def _rules_out(instance: Instance, fold: Fold) -> bool:
    if fold.moves_nothing:
        return False
    return why_no_slide(instance, fold) is not None and why_no_reversal(instance, fold) is not None


def parity_certification(instance: Instance, folds: list[Fold]) -> Certification | None:
    """The certificate, if parity rules out every one of these motions."""
    if not folds or not all(_rules_out(instance, fold) for fold in folds):
        return None
    return Certification(
        {"cases": [{"by": "parity", "motion": fold.motion.stored()} for fold in folds]},
        _reason(instance, folds),
        tuple(_figure(instance, fold) for fold in folds),
    )


def _reason(instance: Instance, folds: list[Fold]) -> str:
    if instance.closed:
        opening = "A symmetry of a closed tour either slides the tour along itself or reverses it."
    else:
        opening = "A symmetry of an open tour swaps its ends, and so reverses it."
    motions_by_obstacle: dict[str, list[str]] = {}
    for fold in folds:
        motions_by_obstacle.setdefault(_obstacle(instance, fold), []).append(fold.motion.words())
    sentences = [opening]
    for obstacle, (first, *others) in motions_by_obstacle.items():
        sentences.append(f"{first.capitalize()} {obstacle}.")
        sentences.extend(f"The same holds for {other}." for other in others)
    return " ".join(sentences)


def _obstacle(instance: Instance, fold: Fold) -> str:
    reversal = f"cannot reverse it: {why_no_reversal(instance, fold)}"
    if not instance.closed:
        return reversal
    return f"cannot slide it: {why_no_slide(instance, fold)}. It {reversal}"


def _figure(instance: Instance, fold: Fold) -> Figure:
    """The squares that the words speak of, or else one square and its image as an example."""
    graph, caption = fold.graph, fold.motion.words().capitalize()

    def mark(symbol: str, meaning: str, nodes: Iterable[int]) -> Mark:
        return Mark(symbol, meaning, graph.names(np.fromiter(nodes, np.int64)))

    clash = _clashing_steps(instance, fold)
    if len(fold.fixed) > 0 and not clash:
        return Figure((mark("=", "stays in place", fold.fixed),), caption=caption)
    node = clash[0][1] if clash else graph.first_node()
    image = int(fold.image[node])
    if image == node:
        return Figure((mark("=", "stays in place", [node]),), caption=caption)
    marks = (mark("A", "a square", [node]), mark("B", "its image", [image]))
    return Figure(marks, colours=instance.closed and graph.changes_colour, caption=caption)
