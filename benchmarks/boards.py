"""The benchmark's boards, each made from a size and a seed."""

import math
import random
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from PIL import Image, ImageDraw, ImageFont

import ktsat
from ktsat.core.board import Array

Family = tuple[Callable[[int], Array], dict[str, Any]]  # What makes its board from a size, and its question.

KNIGHT = [(1, 2), (2, 1), (-1, 2), (-2, 1), (1, -2), (2, -1), (-1, -2), (-2, -1)]
MOTIONS: dict[str, Callable[[Array], Array]] = {
    "half-turn": np.flip,
    "quarter-turn": np.rot90,
    "mirror": np.fliplr,
}


def even_side(squares: float) -> int:
    return 2 * round(math.sqrt(squares) / 2)


def square(squares: int) -> Array:
    return np.ones((even_side(squares),) * 2, dtype=bool)


def strip(squares: int, width: int) -> Array:
    return np.ones((width, 2 * round(squares / width / 2)), dtype=bool)


def ring(squares: int, inner: float = 0.0) -> Array:
    """A disc, less a disc of `inner` times its radius."""
    side = even_side(squares * 4 / math.pi / (1 - inner**2))
    axis = np.arange(side) - (side - 1) / 2
    radius = np.hypot(axis[:, None], axis) / (side / 2)
    return np.asarray((radius <= 1) & (radius >= inner))


def in_blocks(coarse: Array) -> Array:
    """Each cell becomes 2x2 squares, which keeps the two colours level."""
    return np.asarray(np.kron(coarse, np.ones((2, 2), dtype=bool)))


def lettering(squares: int, text: str = "TOUR") -> Array:
    """Bold letters that stand on a bar, so that the board is in one piece."""
    height = round(math.sqrt(squares / 4 / 1.45))
    font = ImageFont.load_default(height)
    stroke = max(1, height // 14)
    _, _, right, bottom = map(int, font.getbbox(text, stroke_width=stroke))
    picture = Image.new("L", (right + 2 * stroke, bottom + height // 8))
    draw = ImageDraw.Draw(picture)
    draw.text((stroke, 0), text, font=font, fill=255, stroke_width=stroke)
    draw.rectangle((0, bottom - stroke, picture.width, picture.height), fill=255)
    return in_blocks(np.array(picture) > 127)


def flower(squares: int) -> Array:
    """Seven petals round a hollow centre."""
    side = even_side(squares / 4 / 0.42)
    axis = (np.arange(side) - (side - 1) / 2) / (side / 2)
    radius, angle = np.hypot(axis[:, None], axis), np.arctan2(axis[:, None], axis)
    return in_blocks((radius < 0.73 + 0.25 * np.cos(7 * angle)) & (radius > 0.2))


def silhouette(side: int, seed: int) -> Array:
    """A blot with a ragged coast and some islands, as a picture gives."""
    from scipy.ndimage import gaussian_filter

    axis = np.linspace(-1, 1, side)
    noise = gaussian_filter(np.random.default_rng(seed).normal(size=(side, side)), side / 60)
    return np.asarray(np.hypot(axis[:, None], axis) + noise / noise.std() / 9 < 0.75)


def maze(squares: int, lane: int, seed: int) -> Array:
    """A tree of lanes between walls two cells thick, which a knight cannot jump."""
    chance, pitch = random.Random(seed), lane + 2
    rooms = even_side(squares / (lane * pitch))
    cells = np.zeros((rooms * pitch - 2,) * 2, dtype=bool)
    seen, trail = {(0, 0)}, [(0, 0)]
    while trail:
        row, col = trail[-1]
        beside = [(row + 1, col), (row - 1, col), (row, col + 1), (row, col - 1)]
        fresh = [room for room in beside if room not in seen and min(room) >= 0 and max(room) < rooms]
        if not fresh:
            trail.pop()
            continue
        trail.append(chance.choice(fresh))
        seen.add(trail[-1])
        (top, bottom), (left, right) = sorted((row, trail[-1][0])), sorted((col, trail[-1][1]))
        cells[top * pitch : bottom * pitch + lane, left * pitch : right * pitch + lane] = True
    return cells


def planted(squares: int, holes: float, seed: int) -> Array:
    """Punch holes, then grow a circuit by detours over what is left. Its squares surely have a closed tour."""
    side = even_side(squares / (1 - holes) / (1 - 0.2 * holes / 0.44))
    chance, width = random.Random(seed), side + 4
    grid = np.pad(np.random.default_rng(seed).random((side, side)) >= holes, 2)
    free = bytearray(grid.tobytes())
    offsets = [r * width + c for r, c in KNIGHT]
    detours = {
        move: [(a, move - b) for a in offsets for b in offsets if move - a - b in offsets] for move in offsets
    }
    centre = (side // 2 + 2) * width + side // 2 + 2
    loop = [centre, centre + width + 2, centre + 3 * width + 3, centre + 2 * width + 1]
    used = bytearray(len(free))
    for cell in loop:
        free[cell], used[cell] = 0, 1
    moves = list(zip(loop, loop[1:] + loop[:1], strict=True))
    while moves:
        pick = chance.randrange(len(moves))
        moves[pick], moves[-1] = moves[-1], moves[pick]
        u, v = moves.pop()
        ways = [(u + a, u + b) for a, b in detours[v - u] if free[u + a] and free[u + b]]
        if ways:
            a, b = chance.choice(ways)
            free[a], free[b], used[a], used[b] = 0, 0, 1, 1
            moves += [(u, a), (a, b), (b, v)]
    return np.frombuffer(used, dtype=bool).reshape(width, width)[2:-2, 2:-2]


def random_holes(squares: int, holes: float, seed: int) -> Array:
    """As many holes on light squares as on dark ones, so that the colour count does not settle it."""
    cells = square(round(squares / (1 - holes)))
    colour = np.indices(cells.shape).sum(axis=0).ravel() % 2
    chance = np.random.default_rng(seed)
    for each in (0, 1):
        cells.flat[
            chance.choice(np.flatnonzero(colour == each), round(holes * cells.size / 2), replace=False)
        ] = False
    return cells


def trapped(squares: int, trap: str) -> Array:
    """A square board with level colours, and one flaw near its top left corner that rules out a closed tour."""
    cells = square(squares)
    if trap == "dead end":
        cells[1, 2] = False
    elif trap == "forced loop":
        for row, col in KNIGHT:
            cells[3 + row, 3 + col] = (3 + row, 3 + col) in ((1, 2), (2, 1))
    else:
        # A 6x6 wing behind a wall, with one square in the wall.
        cells[:8, 6:8] = cells[6:8, :8] = False
        cells[2, 6] = True
    colour = np.indices(cells.shape).sum(axis=0) % 2
    surplus = int((cells & (colour == 0)).sum() - (cells & (colour == 1)).sum())
    far = len(cells) - 4
    first = far if surplus > 0 else far - 1  # A square of the commoner colour.
    for index in range(abs(surplus)):
        cells[far, first - 2 * index] = False
    return cells


def odd_square(squares: int) -> Array:
    return np.ones((even_side(squares) + 1,) * 2, dtype=bool)


def upright(make: Callable[[int], Array]) -> Callable[[int], Array]:
    return lambda squares: make(squares).T


def strips(name: str, width: int, question: dict[str, Any]) -> dict[str, Family]:
    lying = partial(strip, width=width)
    return {name: (lying, question), f"{name}, upright": (upright(lying), question)}


CLOSED: dict[str, Any] = {"closed": True}
FAMILIES: dict[str, Family] = {
    "square": (square, CLOSED),
    "square, open": (odd_square, {}),
    "square, given ends": (square, {"start": (0, 0), "end": (6, 7)}),
    **strips("strip 3", 3, CLOSED),
    **strips("strip 4, open", 4, {}),
    **strips("strip 5", 5, CLOSED),
    **strips("strip 6", 6, CLOSED),
    "disc": (ring, CLOSED),
    "ring": (partial(ring, inner=0.6), CLOSED),
    "lettering": (lettering, CLOSED),
    "lettering, upright": (upright(lettering), CLOSED),
    "flower": (flower, CLOSED),
    **{f"maze {lane}": (partial(maze, lane=lane, seed=1), CLOSED) for lane in (4, 5, 6)},
    **{f"planted {holes}%": (partial(planted, holes=holes / 100, seed=1), CLOSED) for holes in (10, 30, 44)},
    **{
        f"random holes {holes}%": (partial(random_holes, holes=holes / 100, seed=1), CLOSED)
        for holes in (2, 10)
    },
    "torus, even": (square, CLOSED | {"wrap": "torus"}),
    "torus, odd": (odd_square, CLOSED | {"wrap": "torus"}),
    "giraffe": (square, CLOSED | {"piece": "giraffe"}),
    "zebra": (square, CLOSED | {"piece": "zebra"}),
    "no: odd square": (odd_square, CLOSED),
    "no: strip 4": (partial(strip, width=4), CLOSED),
    "no: forced loop": (partial(trapped, trap="forced loop"), CLOSED),
    "no: wing": (partial(trapped, trap="wing"), CLOSED),
}


def problem_of(family: str, squares: int, seed: int = 1) -> ktsat.Problem:
    make, question = FAMILIES[family]
    if isinstance(make, partial) and "seed" in make.keywords:
        make = partial(make, seed=seed)
    return ktsat.Problem(ktsat.Board(make(squares)), **question)


def warm_up() -> None:
    """Load every library that the benchmark can need."""
    for family, squares in (
        ("planted 44%", 60_000),
        ("maze 5", 100_000),
        ("no: strip 4", 5000),
        ("square", 100),
    ):
        ktsat.solve(problem_of(family, squares))
    ktsat.solve("3x8", closed=True)
