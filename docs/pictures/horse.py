"""Draws models/shapes/horse.png, the silhouette of the README's line art: python docs/pictures/horse.py"""

from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw
from scipy.interpolate import CubicSpline

SIZE = 108, 130
ZOOM = 4

# Each part of an outline is a smooth curve through its points, and meets the next at a corner.
HEAD = [
    [(27, 104), (30, 91), (40, 78), (48, 67), (50, 56)],  # The chest.
    [(50, 56), (42, 60), (32, 61), (24, 67), (18, 71), (12, 69)],  # The jaw.
    [(12, 69), (19, 60)],  # The mouth.
    [(19, 60), (8, 66)],
    [(8, 66), (3, 61), (3, 54), (12, 41), (19, 28), (29, 18)],  # The nose and the brow.
    [(29, 18), (28, 9), (29, 1)],  # The ears.
    [(29, 1), (36, 6), (41, 13)],
    [(41, 13), (44, 6), (49, 1)],
    [(49, 1), (52, 7), (53, 14)],
    [(53, 14), (72, 22), (87, 42), (93, 70), (91, 104)],  # The neck.
]
EYE = (26, 30, 35, 37)
MANE = [(56, 25), (69, 33), (78, 48), (82, 70), (81, 95)]
FOOT = [(21, 103, 97, 112), (13, 112, 105, 127)]


def curve(points: list[tuple[int, int]]) -> list[tuple[float, float]]:
    spline = CubicSpline(np.linspace(0, 1, len(points)), points)
    return [(x, y) for x, y in spline(np.linspace(0, 1, 200)) * ZOOM]


def silhouette() -> Image.Image:
    picture = Image.new("1", (SIZE[0] * ZOOM, SIZE[1] * ZOOM), "white")
    pen = ImageDraw.Draw(picture)
    pen.polygon([point for part in HEAD for point in curve(part)], "black")
    pen.ellipse([each * ZOOM for each in EYE], "white")
    for x, y in curve(MANE):
        pen.ellipse((x - 2 * ZOOM, y - 2 * ZOOM, x + 2 * ZOOM, y + 2 * ZOOM), "white")
    for step in FOOT:
        pen.rounded_rectangle([each * ZOOM for each in step], 3 * ZOOM, "black")
    return picture


if __name__ == "__main__":
    silhouette().save(Path(__file__).parents[2] / "models/shapes/horse.png", optimize=True)
