"""Symmetric tours: find one lap, over a half or a quarter of the squares, and unfold it.

A motion that maps a circuit onto itself acts on it in one of two ways. (The hub makes an open tour a circuit.)

    It slides it.       a ... b  a' ... b'       The lap's last square is a move from the image of its first.
    It reverses it.     a ... b  b' ... a'       The lap runs between two *pivots*.

A pivot is a square that stays in place, a move between a square and its image, or the hub.

The files, in reading order:

    orbits           a motion of the board: its images, its fixed squares, and its seams
    parity           which of the two ways counting leaves open, and the certificate if it leaves none
    laps             what a lap must do, and how it unfolds into a tour
    sectors          the quick search: a lap on a half or a quarter of the board, as on an ordinary grid
    quotient_graph   the complete search: a tour of the graph in which each square is one node with its images
    engine           takes turns at those
    step_maps        what a symmetry says about a tour's steps, for counts and puzzles
"""
