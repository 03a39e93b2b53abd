"""Euler's halves: the knight finishes the top half of the board before it enters the bottom."""

import itertools

import ktsat


def halves(side: int) -> ktsat.Model:
    model = ktsat.build_model(f"{side}x{side}")
    top = list(itertools.product(range(side // 2), range(side)))
    for square in top:
        model.cp_model.add(model.step(square) <= len(top))
    return model


if __name__ == "__main__":
    print(ktsat.solve(halves(8)))
