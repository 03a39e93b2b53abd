"""Number puzzles: a Boolean for each square and step that the clues leave possible. In reading order:

trellis              those candidates, and the links between them
deduction            strikes out what it can, and splits the rest into parts
sat_models           a part in a SAT solver
belief_propagation   which candidates are likely
guesses              short searches among those, in turns with one complete search
solutions            the whole puzzle's, from those of its parts
"""
