"""Counting, listing and sampling tours. In reading order:

- counter, listing and sampling are the three verbs. Only they know of boards; the rest see an `Instance`.
- conventions says when two tours count as one, and symmetries under which group.
- groups holds any group of permutations. shifts finds a wrapped board's, and automorphisms a graph's.
- tally splits a count into parts, circuits makes a graph of each, and methods chooses how to count it.
- folding makes the smaller graphs on which symmetric tours are counted, and winding gives directions to some.
- frontier teaches the sweep, which orders, plan, layers and sweep prepare and run.
- pairings teaches the join of a sweep's two halves, which joining runs.
- branching and stepping meet the tours one by one, search runs them, and enumerating holds them to the rules.
- subsets counts a small, dense graph.
- checkpoint and threads serve long counts.
"""
