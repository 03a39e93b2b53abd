"""No three equal moves in a row, so that no four squares of the tour lie in one line."""

import itertools

import ktsat


def no_three_equal(side: int) -> ktsat.Model:
    model = ktsat.build_model(f"{side}x{side}", closed=True)
    for (row, col), (next_row, next_col) in model.graph.edges:
        line = [(row + far * (next_row - row), col + far * (next_col - col)) for far in range(4)]
        if line[-1] in model.graph:
            model.cp_model.add_bool_or([~model.uses(a, b) for a, b in itertools.pairwise(line)])
    return model


if __name__ == "__main__":
    print(ktsat.solve(no_three_equal(10)))
