"""Squares in order, written as a rule on steps. `via` asks the same, and also certifies a "no"."""

import itertools

import ktsat

STOPS = ["a1", "h8", "a8", "h1", "d4"]


def in_order(side: int, stops: list[str] | list[tuple[int, int]]) -> ktsat.Model:
    model = ktsat.build_model(f"{side}x{side}")
    for earlier, later in itertools.pairwise(stops):
        model.cp_model.add(model.step(earlier) < model.step(later))
    return model


if __name__ == "__main__":
    print(ktsat.solve(in_order(8, STOPS)))
    print(ktsat.solve("8x8", via=STOPS))
