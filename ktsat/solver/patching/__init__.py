"""Large boards: cover the nodes with cycles, merge the cycles, and mend what is left.

The hot loops, in reading order:

    kernel_graph              the move graph, and the moves chosen on it, as flat arrays
    alternating               the one search for a change to those moves
    cover, flow               two moves at every node
    merge                     join cycles that run side by side
    cycles, mend              join the rest
    annealing, steering       rework a finished tour, for a goal or for clues
    flood, routing, strands   join clues by short paths, and grow those into a tour

`covering.Cover`, `stitcher.Stitcher` and `growing.grown` put them together. The first two build on
`workbench.Workbench`, which holds the arrays. `twisted.TwistedStitcher` covers a board whose seam breaks the colours.
"""
