"""Draws the pictures of docs/proofs.md beside this file:  python docs/pictures/weighing.py"""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from ktsat import Board, Problem
from ktsat.core.board import Square
from ktsat.render import drawing as d
from ktsat.render.drawing import Boxes, Discs, Drawing, Labels, Lines, Point, Polygon
from ktsat.render.scene import View, axes_of
from ktsat.render.squares import Squares
from ktsat.render.svg import as_svg

# The weighing

BOARD = Board.rectangle(4, 4)
PROBLEM = Problem(BOARD)
SQUARES = PROBLEM.graph.names(PROBLEM.graph.nodes())
HUB = "hub"
Node = Square | str
Move = tuple[Node, Node]

CORNERS: list[Node] = [(0, 0), (0, 3), (3, 0), (3, 3)]
CENTRE: list[Node] = [(1, 1), (1, 2), (2, 1), (2, 2)]
REGIONS: dict[str, list[Node]] = {
    "A": [(0, 1), (1, 3), (3, 2), (2, 0)],
    "B": [(0, 2), (2, 3), (3, 1), (1, 0)],
}
SIDES = REGIONS["A"] + REGIONS["B"]
WEIGHTS: dict[Node, int] = {
    **dict.fromkeys(CORNERS, 1),
    **dict.fromkeys(CENTRE, -1),
    **dict.fromkeys(SIDES, 0),
    HUB: -1,
}
REGION_WEIGHT = 1

KNIGHT_MOVES: list[Move] = [(a, b) for a in SQUARES for b in PROBLEM.neighbours(a) if a < b]
HUB_MOVES: list[Move] = [(HUB, square) for square in SQUARES]


def terms(move: Move) -> list[int]:
    """What a move's worth is the sum of: its two ends, and each border that it crosses."""
    a, b = move
    borders = [REGION_WEIGHT for region in REGIONS.values() if (a in region) != (b in region)]
    return [WEIGHTS[a], WEIGHTS[b], *borders]


REQUIRED = 2 * (sum(WEIGHTS.values()) + REGION_WEIGHT * len(REGIONS))
AVAILABLE = sum(max(0, sum(terms(move))) for move in KNIGHT_MOVES + HUB_MOVES)


@dataclass(frozen=True)
class Kind:
    """Moves that are alike."""

    name: str
    moves: list[Move]

    @property
    def working(self) -> str:
        """How their worth comes about, such as "1 − 1 = 0"."""
        parts = terms(self.moves[0])
        written = " + ".join(signed(part) for part in parts).replace("+ −", "− ")
        return f"{written} = {signed(sum(parts))}"


def moves_between(tails: list[Node], heads: list[Node]) -> list[Move]:
    moves = KNIGHT_MOVES + HUB_MOVES
    forward = [(a, b) for a, b in moves if a in tails and b in heads]
    backward = [(b, a) for a, b in moves if b in tails and a in heads and (a, b) not in forward]
    return forward + backward


def signed(number: int) -> str:
    return str(number).replace("-", "−")


KINDS = [
    Kind("Corner to centre", moves_between(CORNERS, CENTRE)),
    Kind("Side to centre", moves_between(SIDES, CENTRE)),
    Kind("Side to side", moves_between(SIDES, SIDES)),
    Kind("Hub to corner", moves_between([HUB], CORNERS)),
    Kind("Hub to side", moves_between([HUB], SIDES)),
    Kind("Hub to centre", moves_between([HUB], CENTRE)),
]

# Its pictures. Lengths are in pixels.

MARGIN = 16
LARGE_SQUARE = 56
SMALL_SQUARE = 38
HUB_PLACE = (1.5, 5.0)  # As a row and a column: to the right of the board.
KINDS_ACROSS = 3


class Sketch:
    """The board, with the hub beside it."""

    def __init__(self, cell: int) -> None:
        self.cell = cell
        view = View.whole(BOARD)
        self.squares = Squares(BOARD.cells, view, cell, axes_of(PROBLEM.graph, view), corner=(0, 0), gap=0)
        self.drawing = Drawing(self.at(HUB)[0] + cell / 2, self.squares.height)
        self.drawing.add(*self.squares.chequers(strong_colours=False))
        self.drawing.add(self.squares.axes(least_size=0), self.squares.outline())

    def at(self, node: Node) -> Point:
        return self.squares.centre(HUB_PLACE if isinstance(node, str) else node)

    def regions(self) -> None:
        for (name, region), tint in zip(REGIONS.items(), d.TINTS, strict=False):
            boxes = [self.squares.box(square) for square in SQUARES if square in region]
            self.drawing.add(Boxes(boxes, tint))
            if self.cell == LARGE_SQUARE:
                self.drawing.add(Labels([((left + 8, top + 9), name) for left, top, _, _ in boxes], 12))

    def moves(self, moves: list[Move], colour: str, width: float) -> None:
        self.drawing.add(Lines([[self.at(a), self.at(b)] for a, b in moves], colour, width))

    def dots(self) -> None:
        self.drawing.add(Discs([self.at(square) for square in SQUARES], 6, d.INK))
        self.drawing.add(Discs([self.at(HUB)], 9, d.BLUE))
        self._name_hub()

    def weights(self, nodes: list[Node]) -> None:
        texts = [(self.at(node), signed(WEIGHTS[node])) for node in nodes]
        self.drawing.add(Discs([point for point, _ in texts], 0.28 * self.cell, d.PAPER, d.INK))
        self.drawing.add(Labels(texts, 0.32 * self.cell, bold=True))
        if HUB in nodes:
            self._name_hub()

    def _name_hub(self) -> None:
        x, y = self.at(HUB)
        self.drawing.add(Labels([((x, y + 0.55 * self.cell), HUB)], 12))


def framed(title: str, body: Drawing, caption: str) -> Drawing:
    """The body on its paper, between a title and a caption."""
    column = Drawing(body.width)
    column.write(title, 15, bold=True)
    column.place(body, 0, column.height + 8)
    column.height += 8
    column.write(caption, 13)
    page = Drawing(column.width + 2 * MARGIN, title=title)
    page.place(column, MARGIN, MARGIN)
    page.height += MARGIN
    return page


def graph_picture() -> Drawing:
    sketch = Sketch(LARGE_SQUARE)
    sketch.moves(HUB_MOVES, d.BLUE, 0.6)
    sketch.moves(KNIGHT_MOVES, d.INK, 2)
    sketch.dots()
    caption = (
        f"The knight has {len(KNIGHT_MOVES)} moves (thick lines). "
        f"The hub adds {len(HUB_MOVES)} more (thin lines), one to each square."
    )
    return framed("The move graph of open 4x4", sketch.drawing, caption)


def weights_picture() -> Drawing:
    sketch = Sketch(LARGE_SQUARE)
    sketch.regions()
    sketch.weights(list(WEIGHTS))
    caption = f"Each node shows its weight. The regions A and B weigh {REGION_WEIGHT} each."
    return framed("The weights and the regions", sketch.drawing, caption)


def kind_picture(kind: Kind) -> Drawing:
    sketch = Sketch(SMALL_SQUARE)
    sketch.regions()
    sketch.moves(kind.moves, d.INK, 1.6)
    ends = {node for move in kind.moves for node in move}
    sketch.weights([node for node in WEIGHTS if node in ends])
    picture = Drawing(sketch.drawing.width)
    picture.write(f"{kind.name}: {len(kind.moves)} moves", 13, bold=True)
    picture.add(Labels([((0, picture.height + 9), f"Each is worth {kind.working}.")], 13, centred=False))
    picture.place(sketch.drawing, 0, picture.height + 22)
    return picture


def worths_picture() -> Drawing:
    pictures = [kind_picture(kind) for kind in KINDS]
    width, height = pictures[0].width + MARGIN, pictures[0].height + MARGIN
    body = Drawing(KINDS_ACROSS * width - MARGIN)
    for index, picture in enumerate(pictures):
        row, col = divmod(index, KINDS_ACROSS)
        body.place(picture, col * width, row * height)
    caption = "A move is worth its two ends, plus the weight of each region that it enters or leaves."
    return framed("What each move is worth", body, caption)


def sums_picture() -> Drawing:
    """A number line, with an arrow over the totals that each argument allows."""
    totals = range(AVAILABLE - 3, REQUIRED + 4)
    spacing, arrows_at, line_at = 48, 32, 54
    x = {total: (index + 0.5) * spacing for index, total in enumerate(totals)}
    body = Drawing(spacing * len(totals), line_at + 24)
    ticks: list[list[Point]] = [[(x[total], line_at - 4), (x[total], line_at + 4)] for total in totals]
    body.add(Lines([[(0, line_at), (body.width, line_at)], *ticks], d.FAINT, 1))
    body.add(Labels([((x[total], line_at + 16), signed(total)) for total in totals], 13))
    for words, bound, tip, colour in (
        (f"available: at most {AVAILABLE}", x[AVAILABLE], 0, d.BLUE),
        (f"required: at least {REQUIRED}", x[REQUIRED], body.width, d.ALERT),
    ):
        neck = tip + (bound - tip) / 12
        body.add(
            Lines([[(bound, arrows_at), (neck, arrows_at)]], colour, 4),
            Polygon([(tip, arrows_at), (neck, arrows_at - 7), (neck, arrows_at + 7)], colour),
            Discs([(bound, arrows_at)], 6, colour),
            Labels([(((bound + tip) / 2, arrows_at - 20), words)], 14, bold=True),
        )
    return framed(
        "The total worth of a tour's moves", body, "No total is under both arrows, so there is no tour."
    )


def pictures() -> dict[str, Drawing]:
    return {
        "weighing-graph.svg": graph_picture(),
        "weighing-weights.svg": weights_picture(),
        "weighing-worths.svg": worths_picture(),
        "weighing-sums.svg": sums_picture(),
    }


if __name__ == "__main__":
    for file_name, drawing in pictures().items():
        Path(__file__).with_name(file_name).write_text(as_svg(drawing), encoding="utf-8", newline="\n")
