"""Clues with long gaps between them. In reading order:

routes, flood   join the clues by short paths, so that they are in order
growth          lets those grow until they fill the board,
strands         by small changes
pins            turns moves to use or avoid into more clues
engine          makes ever more patient attempts
"""
