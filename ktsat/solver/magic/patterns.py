"""The patterns that a search for a magic tour may assume.

Magic tours are so rare among tours that a search needs a guess at their shape. There are two, and they combine.

*Quartes.* Cut the board into 4x4 blocks. A quarte is four steps in a row that take one square from each row and
each column of a block, as the knight's diamonds and squares do. In a tour of quartes, the four lines through a
block meet the same quartes. So write a step in digits, as the number of its quarte and its place there: each
digit must then be magic on its own, and small digits go wrong far sooner than whole sums do. In a box, each
layer is cut into such blocks.

*Twins.* A symmetry of the board pairs each square with a twin, whose step is either half a tour later, or as
far from the end as the square's is from the start. That halves the depth of the search.

Nodes are known by their place in `graph.nodes()` here, and steps count from 0.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ktsat.core.board import Array
from ktsat.core.graph import MoveGraph
from ktsat.core.lines import all_lines

QUARTE = 4  # Steps in a quarte, and lines through a block.


@dataclass(frozen=True)
class Twins:
    """Where the tour has a node at a step, it has that node's twin at that step's twin."""

    of_node: Array
    of_step: Array
    slides: bool = False  # Whether twins are half a tour apart.


@dataclass(frozen=True)
class Pattern:
    strides: Array  # A row for each path that the tour may be made of. All are of one length.
    twins: Twins
    digits: Array  # A row for each part of a step that must be magic on its own, and a column for each step.


class Layout:
    """The moves and the lines of a small graph. Lines are numbered through the rows, the columns and any pillars."""

    def __init__(self, graph: MoveGraph) -> None:
        self.graph, self.size = graph, graph.size
        self.nodes = graph.nodes()
        self.beside = graph.adjacency()
        families = list(all_lines(graph))
        self.line_counts = [len(lines) for lines in families]
        self.row_count, self.column_count = self.line_counts[:2]
        lines_of = np.stack([lines.of(self.nodes) for lines in families], axis=1)
        self.row_of, self.column_of = lines_of.T[:2]
        self.lines_of = lines_of + np.cumsum([0, *self.line_counts[:-1]])
        self.lengths = np.concatenate([lines.lengths for lines in families])

    def indices(self, nodes: Array | int) -> Array:
        return np.asarray(np.searchsorted(self.nodes, nodes))

    def joined(self) -> Array:
        """For each two nodes, whether they are a move apart."""
        joined = np.zeros((self.size, self.size), dtype=bool)
        for node, beside in enumerate(self.beside):
            joined[node, beside] = True
        return joined

    def shares(self, total: int) -> Array | None:
        """What each line gets of a total that the lines of each axis share evenly; if they can."""
        counts = self.line_counts
        if any(total % count != 0 for count in counts):
            return None
        return np.repeat([total // count for count in counts], counts)


def patterns(layout: Layout) -> list[Pattern]:
    """Those whose digits can be shared out, the narrowest first. The last assumes nothing."""
    steps = np.arange(layout.size)
    single_steps, no_twins = steps[:, None], Twins(steps, steps)
    symmetric = list(_twins(layout))
    guesses = []
    for twins, quartes in _families_of_quartes(layout, [*symmetric, no_twins]):
        guesses.append(Pattern(quartes, twins, _digits(steps, twins, in_quartes=True)))
    for twins in symmetric:
        guesses.append(Pattern(single_steps, twins, _digits(steps, twins, in_quartes=False)))
    possible = [guess for guess in guesses if _can_be_shared(guess.digits, layout)]
    return [*possible, Pattern(single_steps, no_twins, np.array([steps + 1]))]


def _can_be_shared(digits: Array, layout: Layout) -> bool:
    return all(layout.shares(int(digit.sum())) is not None for digit in digits)


def _digits(steps: Array, twins: Twins, in_quartes: bool) -> Array:
    digits = []
    rest = steps
    if twins.slides:
        half, rest = np.divmod(steps, len(steps) // 2)
        digits.append(half)
    if in_quartes:
        quarte, place = np.divmod(rest, QUARTE)
        digits += [quarte, place // 2, place % 2]
    else:
        digits.append(rest + 1)
    return np.array(digits)


def _families_of_quartes(layout: Layout, all_twins: list[Twins]) -> Iterator[tuple[Twins, Array]]:
    """For each kind of twins, the quartes that close into a loop; and then all, if there are more."""
    quartes = _quartes(layout)
    is_loop = layout.joined()[quartes[:, 0], quartes[:, -1]]
    wider = []
    for twins in all_twins:
        is_chosen = is_loop.copy()
        if twins.slides:
            # With loops alone in a middle block, as on 12x12, the places cannot come out even.
            is_chosen |= _blocks_of(quartes[:, 0], layout) == _blocks_of(twins.of_node[quartes[:, 0]], layout)
        if is_chosen.any():
            yield twins, quartes[is_chosen]
        if not is_chosen.all():
            wider.append((twins, quartes))
    yield from wider


def _blocks_of(nodes: Array, layout: Layout) -> Array:
    """A number for the block of each node."""
    return np.asarray(
        layout.row_of[nodes] // QUARTE * layout.column_count + layout.column_of[nodes] // QUARTE
    )


def _quartes(layout: Layout) -> Array:
    """A row for each, in either direction. There are none unless the board is cut into whole blocks."""
    is_of_blocks = layout.row_count % QUARTE == 0 and layout.column_count % QUARTE == 0
    paths = []
    if is_of_blocks and layout.size % (2 * QUARTE) == 0:
        paths = [[node] for node in range(layout.size)]
    for _ in range(QUARTE - 1):
        paths = [[*path, node] for path in paths for node in _ways_on(path, layout)]
    return np.array(paths, dtype=np.int64).reshape(-1, QUARTE)


def _ways_on(path: list[int], layout: Layout) -> Iterator[int]:
    """The next nodes that stay in the path's block, and take a new row and a new column of it."""
    for node in layout.beside[path[-1]]:
        if all(
            line_of[node] // QUARTE == line_of[path[0]] // QUARTE and line_of[node] not in line_of[path]
            for line_of in (layout.row_of, layout.column_of)
        ):
            yield node


def _twins(layout: Layout) -> Iterator[Twins]:
    """Each way in which a symmetry that undoes itself might map a tour onto itself."""
    steps = np.arange(layout.size)
    for symmetry in layout.graph.symmetries()[1:]:
        twin = layout.indices(symmetry.image(layout.nodes))
        if not np.array_equal(twin[twin], steps):
            continue
        fixed = np.count_nonzero(twin == steps)
        if fixed == 0:
            sliding = Twins(twin, np.roll(steps, layout.size // 2), slides=True)
            if _colours_allow(sliding, layout):
                yield sliding
        # In its middle, a tour that runs back along its image has a node that is its own twin, or two twins.
        twins_meet = any(twin[node] in beside for node, beside in enumerate(layout.beside))
        if fixed == 1 or (fixed == 0 and twins_meet):
            yield Twins(twin, steps[::-1])


def _colours_allow(twins: Twins, layout: Layout) -> bool:
    graph = layout.graph
    if not graph.changes_colour:
        return True
    colour, twins_colour = graph.colour(layout.nodes[[0, twins.of_node[0]]])
    return bool((colour + twins.of_step[0]) % 2 == twins_colour)
