"""Finding proofs that there is no tour. docs/proofs.md gives their format, and explain/ puts them into words.

Each is a *weighing*, which is a Farkas certificate, or else cases that each have one. prover.py gives the order:

    obvious          one pass over the board: dead ends, colours, and the outer lines of a strip
    forced_moves     moves that every tour must make, and that close a loop early
    pieces, removal  squares whose removal leaves too many pieces
    hall_violators   squares with too few neighbours, and regions that no 2-factor can enter
    subtour_lp       the linear program whose dual values are a weighing
    splits           cases, in the order of `dissection`
"""
