"""The models for SAT solvers.

Number puzzles have a Boolean for each square and step.
Hard graphs have one for each edge: see subtour_cuts.py and vertex_elimination.py.
"""
