"""A picture drawn by the slopes of one tour: steep moves inside a ring, and flat ones outside it."""

import math

import ktsat

Square = tuple[int, int]


def slopes(side: int) -> ktsat.Result:
    def cost(a: Square, b: Square) -> int:
        """1 for a move of the wrong slope."""
        middle = (a[0] + b[0]) / 2, (a[1] + b[1]) / 2
        is_inside = side / 6 < math.dist(middle, ((side - 1) / 2,) * 2) < side / 2.7
        is_steep = abs(a[0] - b[0]) == 2
        return int(is_inside != is_steep)

    return ktsat.optimize(f"{side}x{side}", "cheapest", cost=cost, closed=True, time_limit=10)


if __name__ == "__main__":
    result = slopes(50)
    print(result.reason)
    ktsat.save(result, "slopes.svg", style="line")
