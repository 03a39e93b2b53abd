"""Textures: the look of a tour, changed by many small exchanges of moves, each of which leaves a valid tour.

The files, in reading order:

    web          the moves that may be made, numbered, with their images under the tour's symmetry
    circuits     the tour as a list, and the short list that one patch of the board sees of it
    patches      the board in random patches
    crossings    how many of the tour's moves cross each move
    exchanges    the hot loop: find an exchange, judge it, and make it
    stirring     sweeps over the board, patch by patch
    texturing    what each texture asks of those, and what the answer says
"""
