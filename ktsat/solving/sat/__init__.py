"""The models for SAT solvers.

Number puzzles have a Boolean for each square and step.
Hard graphs have one for each edge: see covers.py and elimination.py.
"""
