"""A whirling tour: every move goes anticlockwise round the centre of the board."""

import ktsat


def whirling(side: int) -> ktsat.Model:
    model = ktsat.build_model(f"{side}x{side}", closed=True)
    centre = (side - 1) / 2
    for ((row, col), (next_row, next_col)), taken in model.arcs.items():
        turn = (row - centre) * (next_col - centre) - (col - centre) * (next_row - centre)
        if turn <= 0:
            model.cp_model.add(taken == 0)
    return model


if __name__ == "__main__":
    print(ktsat.solve(whirling(8)))
    print(ktsat.count(whirling(8)))
